"""Compare's recommendation on rows it never saw, beside a random forest. Five 70/30 splits of ten tables."""

import time

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from benchmarks.harness import QUICK, heading, in_fresh_process, line
from benchmarks.tables import distinct, split, without_classes
from knn_gui.learning.encoders.encoder import fit_encoder
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.scoring.compare.ranking import rank
from knn_gui.learning.scoring.compare.trials import Plan
from knn_gui.learning.settings import Settings

TABLES = ("wine", "seeds", "glass", "segmentation", "sonar", "wdbc", "credit-g", "winequality", "raisin", "adult")
SPLITS = 5


def measure(table: str, seed: int) -> list[float]:
    """The errors of 3-NN, the recommendation and the forest; the fair estimate; Compare's and the forest's seconds."""
    whole = distinct(table, 1000)
    train, test = (whole.labelled[part] for part in split(whole.labels[whole.labelled], seed))
    dataset, began = without_classes(whole, test), time.process_time()
    plan = Plan(dataset)
    ranking = rank(plan, [trial for batch in plan.trials() for trial in batch])
    comparing = time.process_time() - began
    predicted = [
        Experiment(dataset, settings).trained().predict(test).predicted
        for settings in (Settings(), ranking.recommended.settings)
    ]

    encoder, began = fit_encoder(dataset, train, "minmax"), time.process_time()
    forest = RandomForestClassifier(300, random_state=0).fit(encoder.points(dataset, train), dataset.labels[train])
    predicted.append(forest.predict(encoder.points(dataset, test)))
    errors = [float(np.mean(each != whole.labels[test])) for each in predicted]
    return [*errors, ranking.fair_error, comparing, time.process_time() - began]


def run() -> None:
    heading("Table", "Euclidean 3-NN", "Recommended", "Random forest", "Fair estimate", "Time, against one forest")
    means = []
    for table in TABLES[:4] if QUICK else TABLES:
        means.append(
            np.mean([in_fresh_process(measure, table, seed) for seed in range(1 if QUICK else SPLITS)], axis=0)
        )
        *errors, comparing, growing = means[-1]
        line([table, *(f"{error:.1%}" for error in errors), f"{comparing / growing:.0f}"])
    *errors, comparing, growing = np.mean(means, axis=0)
    line(["All", *(f"{error:.2%}" for error in errors), f"{comparing / growing:.0f}"])
