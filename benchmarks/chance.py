"""Compare on random labels, where nothing can beat chance and LMNN cannot help."""

from concurrent.futures import ProcessPoolExecutor

import numpy as np

from benchmarks.harness import heading, line
from knn_gui.data.dataset import build_dataset
from knn_gui.data.reader import parse_table
from knn_gui.data.roles import guess_roles
from knn_gui.learning.compare.ranking import Verdict, rank
from knn_gui.learning.compare.trials import Plan
from knn_gui.pool import use_one_blas_thread

SEEDS, ROWS = 60, 60


def compare(seed: int) -> tuple[float, float, bool, bool]:
    random = np.random.default_rng(seed)
    lines = [",".join([*map(str, random.random(4)), random.choice(["a", "b"])]) for _ in range(ROWS)]
    table = parse_table("random.csv", "\n".join(lines).encode())
    plan = Plan(build_dataset(table, guess_roles(table)))
    ranking = rank(plan, [trial for batch in plan.trials() for trial in batch])
    assert ranking.duel is not None
    verdict = ranking.duel.verdict
    return ranking.entries[0].error, ranking.fair_error, verdict is Verdict.HELPED, verdict is Verdict.HURT


def run() -> None:
    with ProcessPoolExecutor(initializer=use_one_blas_thread) as pool:
        best, fair, helped, hurt = np.array(list(pool.map(compare, range(SEEDS)))).T
    heading("Tables", "Chance", "Best score", "Fair estimate", "“Helped”", "“Hurt”")
    means = [f"{each.mean():.1%} ± {each.std(ddof=1) / SEEDS**0.5:.1%}" for each in (best, fair)]
    line([SEEDS, "50%", *means, int(helped.sum()), int(hurt.sum())])
