"""What it costs to miss a row of each class."""

from dataclasses import replace

import numpy as np

from knn_gui.arrays import Floats
from knn_gui.data.dataset import Dataset
from knn_gui.learning.settings import Settings
from knn_gui.messages import Code, Refusal


def class_costs(dataset: Dataset, settings: Settings) -> Floats | None:
    """Shape (classes,), or None where every mistake costs the same.

    Balanced costs give every class the same total, so that the cost per row is the mean of the classes' errors.
    """
    if not settings.has_costs:
        return None
    dataset.check_classes("--cost")
    costs = np.ones(len(dataset.classes))
    if settings.balanced:
        sizes = np.bincount(dataset.labels[dataset.labelled], minlength=len(costs))
        np.divide(sizes.sum() / max(1, np.count_nonzero(sizes)), sizes, out=costs, where=sizes > 0)
    for name, cost in settings.costs:
        costs[find_class(dataset, name)] = cost
    return costs


def find_class(dataset: Dataset, name: str) -> int:
    """By its name as written, else whatever its case and spaces, and with >= for ≥."""
    if name in dataset.classes:
        return dataset.classes.index(name)
    alike = [at for at, other in enumerate(dataset.classes) if _as_typed(other) == _as_typed(name)]
    if len(alike) != 1:
        raise Refusal(Code.NO_CLASS_NAMED(name=name, names=dataset.classes))
    return alike[0]


def _as_typed(name: str) -> str:
    return "".join(name.replace("≥", ">=").casefold().split())


def suited(settings: Settings, dataset: Dataset) -> Settings:
    """Without the costs of classes that the dataset does not have, nor any choice that only a number has."""
    if dataset.number:
        return replace(settings, costs=(), balanced=False)
    return replace(settings, costs=tuple(pair for pair in settings.costs if _has_class(dataset, pair[0])), adjust=True)


def _has_class(dataset: Dataset, name: str) -> bool:
    try:
        find_class(dataset, name)
    except Refusal:
        return False
    return True
