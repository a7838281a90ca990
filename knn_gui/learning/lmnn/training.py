"""Released ways to train LMNN. `knn_gui.learning.training` does the same for every learner."""

from collections.abc import Iterator
from dataclasses import replace

from knn_gui.arrays import Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.learning.lmnn.fit import MOST_FEATURES, fit_lmnn
from knn_gui.learning.lmnn.learned import TOLERANCE, Learned
from knn_gui.learning.settings import Settings
from knn_gui.learning.splits import Split
from knn_gui.learning.training import (
    SLOW_SECONDS,
    finish,
    suggested_sample,
    train_folds,
    training_notices,
    training_points,
)
from knn_gui.work import UNWATCHED, Work

__all__ = [
    "MOST_FEATURES",
    "SLOW_SECONDS",
    "finish",
    "learn",
    "learn_folds",
    "learn_rows",
    "suggested_sample",
    "training_notices",
]


def learn(
    points: Floats,
    labels: Ints,
    settings: Settings,
    work: Work = UNWATCHED,
    tolerance: float = TOLERANCE,
    measure_before: bool = False,
) -> Iterator[Learned]:
    """Yields the metric so far after every step. The last one is marked finished."""
    return fit_lmnn(points, labels, settings.push, settings.targets, settings.passes, work, tolerance, measure_before)


def learn_rows(
    dataset: Dataset,
    rows: Ints,
    settings: Settings,
    work: Work = UNWATCHED,
    tolerance: float = TOLERANCE,
    measure_before: bool = False,
) -> Iterator[Learned]:
    rows, points = training_points(dataset, rows, settings, work)
    for learned in learn(points, dataset.labels[rows], settings, work, tolerance, measure_before):
        yield replace(learned, rows=rows)


def learn_folds(dataset: Dataset, splits: list[Split], settings: Settings, work: Work = UNWATCHED) -> Iterator[Learned]:
    metrics = train_folds(dataset, splits, settings.changed(metric="lmnn"), work)
    return (metric for metric in metrics if isinstance(metric, Learned))
