"""The settings that Compare tries. The learners' come from their table."""

from collections.abc import Sequence
from dataclasses import replace

from knn_gui.data.dataset import Dataset
from knn_gui.data.table import Kind
from knn_gui.learning.metrics import LEARNERS, METRICS
from knn_gui.learning.settings import SCALINGS, WEIGHTS, Settings, has_soft_votes
from knn_gui.learning.training import suggested_sample

KS = (1, 3, 5, 7, 9, 13, 17, 25, 50, 100)
PS = (1.5, 3.0)


def families(dataset: Dataset, base: Settings) -> tuple[list[Settings], list[list[Settings]]]:
    """Every metric and scaling: the untrained ones, and a list for each learner. Cheap ones come first."""
    has_numbers = any(feature.kind in (Kind.NUMBER, Kind.DATE) for feature in dataset.features)
    scalings = list(SCALINGS) if has_numbers else [base.scaling]  # Only numbers are scaled.
    untrained = [
        replace(base, metric=name, p=p, scaling=scaling)
        for name, metric in sorted(METRICS.items(), key=lambda pair: (pair[1].p != 2, pair[1].p is None))
        for p in ((2.0,) if metric.p else PS)
        for scaling in scalings
        if not metric.learned and (scaling != "quartiles" or name in ("euclidean", "manhattan"))
    ]
    learned = []
    for name, learner in reversed(LEARNERS.items()):
        own = [base.changed(metric=name, **changes) for changes in learner.trials]
        sample = min(filter(None, (suggested_sample(dataset, family) for family in own)), default=None)
        learned.append([replace(family, sample=sample) for family in own if family.scaling in scalings])
    return untrained, learned


def variants(family: Settings, ks: Sequence[int]) -> list[Settings]:
    """Every k under each way of voting. A learner with a weighting of its own votes that way alone."""
    weightings = ["soft"] if has_soft_votes(family.metric) else WEIGHTS
    return [replace(family, k=k, weights=weights) for weights in weightings for k in ks]
