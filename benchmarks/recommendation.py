"""Is Compare's recommendation good on rows it never saw? Ten 70/30 splits of seven tables."""

import warnings
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from sklearn.neighbors import NeighborhoodComponentsAnalysis

from benchmarks.harness import heading, line
from benchmarks.tables import public, split, without_classes
from knn_gui.learning.compare.ranking import rank
from knn_gui.learning.compare.trials import Plan
from knn_gui.learning.lmnn.training import finish, learn_rows
from knn_gui.learning.model import Model
from knn_gui.learning.prediction import predict
from knn_gui.learning.search import Index
from knn_gui.learning.settings import Settings
from knn_gui.learning.votes import count_votes
from knn_gui.pool import use_one_blas_thread

TABLES = ("wine", "seeds", "glass", "segmentation", "sonar", "balance-scale", "wdbc")
SPLITS = 10


def errors(table: str, seed: int) -> list[float]:
    whole = public(table)
    train, test = split(whole.labels, seed)
    dataset = without_classes(whole, test)
    plan = Plan(dataset)
    ranking = rank(plan, [trial for batch in plan.trials() for trial in batch])
    winners = []
    for settings in (Settings(), Settings(metric="lmnn"), ranking.recommended.settings):
        learned = finish(learn_rows(dataset, train, settings)) if settings.learned else None
        winners.append(predict(Model(dataset, train, settings, learned), test, settings).votes.winner)
    # NCA's map is scikit-learn's. The vote is ours, so that ties are broken alike for all.
    model = Model(dataset, train, Settings())
    with warnings.catch_warnings(action="ignore"):
        nca = NeighborhoodComponentsAnalysis(random_state=0).fit(model.points, whole.labels[train])
    found = Index(model.points, transform=nca.components_).search(model.encoder.points(dataset, test), 3)
    winners.insert(2, count_votes(whole.labels[train][found.rows], found.distances, "uniform").winner)
    return [*(float(np.mean(winner != whole.labels[test])) for winner in winners), ranking.fair_error]


def run() -> None:
    heading("Table", "Euclidean 3-NN", "LMNN", "NCA", "Recommended", "Its fair estimate")
    means = []
    with ProcessPoolExecutor(initializer=use_one_blas_thread) as pool:
        for table in TABLES:
            means.append(np.mean(list(pool.map(errors, [table] * SPLITS, range(SPLITS))), axis=0))
            line([table, *(f"{mean:.1%}" for mean in means[-1])])
    line(["Mean", *(f"{mean:.2%}" for mean in np.mean(means, axis=0))])
