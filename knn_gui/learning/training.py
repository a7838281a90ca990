"""Trains any learner on a dataset's rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.features import Feature
from knn_gui.learning.encoders.encoder import Encoder, fit_encoder
from knn_gui.learning.learners.interface import Effort, Examples
from knn_gui.learning.learners.metric import TOLERANCE, LearnedMetric
from knn_gui.learning.predictors import build_appraiser
from knn_gui.learning.scoring.splits import Split, stratified_sample
from knn_gui.learning.settings import Settings
from knn_gui.messages import Code, Message, Refusal
from knn_gui.work import UNWATCHED, Work

Result = TypeVar("Result", bound=LearnedMetric)
SLOW_SECONDS = 60
MOST_VALUES = 1000
LEAST_SPAN = 1e-145  # A linear metric grows with 1 / span², which must stay a number.


def train_rows(
    dataset: Dataset, rows: Ints, settings: Settings, work: Work = UNWATCHED, effort: Effort = Effort.FULL
) -> Iterator[LearnedMetric]:
    """Yields the metric so far after every step, the last one finished. All rows set the scaling, even for a sample."""
    encoder = fit_encoder(dataset, rows, settings.scaling, work)
    if settings.sample and settings.sample < len(rows):
        rows = rows[stratified_sample(dataset.labels[rows], settings.sample, seed=0)]
    points = encoder.points(dataset, rows, work)
    _check_spans(dataset, encoder, points)
    appraiser = None if settings.learner.needs_classes else build_appraiser(dataset, rows, True, work=work)
    numbers = np.column_stack([appraiser.numbers[rows], appraiser.unexplained(rows)]) if appraiser else None
    examples = Examples(points, dataset.labels[rows], encoder.plain_numbers, encoder.is_expanded, numbers)
    for metric in settings.learner.fit(examples, settings.own_options(), work, effort):
        if metric.linear and not np.isfinite(metric.linear.last.transform).all():
            raise Refusal(Code.NO_METRIC(learner=settings.learner.title))
        yield replace(metric, rows=rows)


def train_folds(
    dataset: Dataset, splits: list[Split], settings: Settings, work: Work = UNWATCHED
) -> Iterator[LearnedMetric]:
    """One metric per split, each from nothing: a warm start from the model of all rows would leak the test rows."""

    def train_one(split: Split) -> LearnedMetric:
        metric = finish(train_rows(dataset, split.fitted, settings, work if len(splits) == 1 else work.alone()))
        return replace(metric.linear, steps=(metric.linear.last,)) if metric.linear else metric  # No fold is replayed.

    return work.sized(len(dataset)).each(train_one, splits)


def finish(steps: Iterator[Result]) -> Result:
    return next(metric for metric in steps if metric.finished)


def suggested_sample(dataset: Dataset, settings: Settings) -> int | None:
    """A number of rows to learn from, if learning from all of them would take many minutes with the folds."""

    def seconds(rows: int) -> float:
        return settings.learner.seconds(rows, dataset.width, settings.own_options())

    rows = min(len(dataset.labelled), settings.sample or len(dataset))
    if seconds(rows) < SLOW_SECONDS:
        return None
    sample = next((size for size in (20_000, 10_000, 5_000) if seconds(size) < SLOW_SECONDS / 4), 2_000)
    return sample if sample < rows else None


def too_wide_to_learn(dataset: Dataset) -> Feature | None:
    """A category whose thousands of flags would keep any learner busy for many minutes."""
    widest = max(dataset.features, key=lambda feature: len(feature.categories))
    return widest if len(widest.categories) > MOST_VALUES and len(dataset.labelled) > 2 * MOST_VALUES else None


def training_notices(dataset: Dataset, settings: Settings, metrics: Sequence[LearnedMetric]) -> list[Message]:
    learner, notices = settings.learner, []
    sizes = np.bincount(dataset.labels[dataset.labelled])
    if dataset.number and learner.needs_classes:
        notices.append(Code.LEARNED_FROM_FIFTHS(learner=learner.title, column=dataset.label_name))
    if learner.has_targets and (lone := [dataset.classes[label] for label in np.flatnonzero(sizes == 1)]):
        notices.append(Code.LONE_CLASSES(names=lone))
    if settings.sample and settings.sample < len(dataset.labelled):
        notices.append(Code.LEARNED_FROM_SAMPLE(learner=learner.title, sample=settings.sample))
    linear = metrics[0].linear if metrics else None
    if linear and linear.reduction is not None:
        kept, count = linear.reduction.shape
        notices.append(Code.ON_COMPONENTS(learner=learner.title, kept=kept, count=count))
    gap = max((learner.gap(metric) or 0 for metric in metrics if metric.finished), default=0)
    if gap > TOLERANCE:
        notices.append(Code.OPEN_GAP(learner=learner.title, gap=gap))
    return notices


def _check_spans(dataset: Dataset, encoder: Encoder, points: Floats) -> None:
    spans = np.ptp(points, axis=0)
    if len(tiny := np.flatnonzero((spans > 0) & (spans < LEAST_SPAN))):
        raise Refusal(Code.TINY_NUMBERS(column=dataset.features[encoder.feature[tiny[0]]].name))
