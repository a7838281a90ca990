"""Compare's recommendation on rows it never saw, beside a random forest. Five 70/30 splits of ten tables."""

import time

import numpy as np

from benchmarks.harness import QUICK, heading, in_fresh_process, line
from benchmarks.tables import distinct, split, without_classes
from knn_gui.data.dataset import Dataset
from knn_gui.learning.compare.ranking import Ranking, rank
from knn_gui.learning.compare.trials import Plan
from knn_gui.learning.model import Model
from knn_gui.learning.settings import Settings

TABLES = ("wine", "seeds", "glass", "segmentation", "sonar", "wdbc", "credit-g", "winequality", "raisin", "adult")
SPLITS = 5


def compared(table: str, seed: int) -> tuple[Dataset, np.ndarray, np.ndarray, Ranking, float]:
    """By released names alone. Returns the data without its test classes, those rows and classes, and the seconds."""
    whole = distinct(table, 1000)
    test = whole.labelled[split(whole.labels[whole.labelled], seed)[1]]
    dataset, began = without_classes(whole, test), time.process_time()
    plan = Plan(dataset)
    ranking = rank(plan, [trial for batch in plan.trials() for trial in batch])
    return dataset, test, whole.labels[test], ranking, time.process_time() - began


def seconds(table: str) -> float:
    return compared(table, 0)[-1]


def errors(table: str, seed: int) -> list[float]:
    from sklearn.ensemble import RandomForestClassifier

    from knn_gui.learning.experiment import Experiment

    dataset, test, actual, ranking, spent = compared(table, seed)
    winners = [
        Experiment(dataset, each).trained().predict(test).votes.winner
        for each in (Settings(), ranking.recommended.settings)
    ]
    model = Model(dataset, dataset.labelled, Settings())
    forest = RandomForestClassifier(300, random_state=0).fit(model.points, dataset.labels[model.rows])
    winners.append(forest.predict(model.encoder.points(dataset, test)))
    return [*(float(np.mean(winner != actual)) for winner in winners), ranking.fair_error, spent]


def run() -> None:
    heading("Table", "Euclidean 3-NN", "Recommended", "Random forest", "Fair estimate", "Time, against the release")
    means, times = [], []
    for table in TABLES[:4] if QUICK else TABLES:
        results = np.array([in_fresh_process(errors, table, seed) for seed in range(1 if QUICK else SPLITS)])
        means.append(results[:, :-1].mean(axis=0))
        times.append((results[0, -1], in_fresh_process(seconds, table, release=True)))
        line([table, *(f"{mean:.1%}" for mean in means[-1]), f"{times[-1][0] / times[-1][1]:.2f}"])
    ours, released = np.sum(times, axis=0)
    line(["All", *(f"{mean:.2%}" for mean in np.mean(means, axis=0)), f"{ours / released:.2f}"])
