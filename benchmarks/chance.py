"""Compare on random labels, where nothing can beat chance and LMNN cannot help."""

from concurrent.futures import ProcessPoolExecutor

import numpy as np

from benchmarks.harness import heading, line
from knn_gui.data.building import build_dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.learning.scoring.compare.ranking import Verdict, rank
from knn_gui.learning.scoring.compare.trials import Plan
from knn_gui.pool import use_one_blas_thread
from knn_gui.reading.reader import parse_table

SEEDS, ROWS = 60, 60


def compare(equal_sizes: bool, seed: int) -> tuple[float, float, bool, bool]:
    random = np.random.default_rng(seed)
    labels = random.permutation(["a", "b"] * (ROWS // 2)) if equal_sizes else random.choice(["a", "b"], ROWS)
    lines = [",".join([*map(str, random.random(4)), label]) for label in labels]
    table = parse_table("random.csv", "\n".join(lines).encode())
    plan = Plan(build_dataset(table, guess_roles(table)))
    ranking = rank(plan, [trial for batch in plan.trials() for trial in batch])
    verdict = next(duel.verdict for duel in ranking.duels if duel.learner == "lmnn")
    return ranking.entries[0].error, ranking.fair_error, verdict is Verdict.HELPED, verdict is Verdict.HURT


def run() -> None:
    heading("Labels", "Tables", "Best score", "Fair estimate", "“Helped”", "“Hurt”")
    for title, equal_sizes in (("Shuffled", True), ("Coin flips", False)):
        with ProcessPoolExecutor(initializer=use_one_blas_thread) as pool:
            best, fair, helped, hurt = np.array(list(pool.map(compare, [equal_sizes] * SEEDS, range(SEEDS)))).T
        means = [f"{each.mean():.1%} ± {each.std(ddof=1) / SEEDS**0.5:.1%}" for each in (best, fair)]
        line([title, SEEDS, *means, int(helped.sum()), int(hurt.sum())])
