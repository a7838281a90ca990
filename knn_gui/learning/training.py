"""Trains any learner on a dataset's rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.features import Feature
from knn_gui.learning.encoders.encoder import Encoder, fit_encoder
from knn_gui.learning.learners.metric import TOLERANCE, LinearMap
from knn_gui.learning.learners.nca.fit import standard_units
from knn_gui.learning.metrics import Effort, LearnedMetric
from knn_gui.learning.scoring.splits import Split, stratified_sample
from knn_gui.learning.settings import Settings
from knn_gui.messages import Code, Message, ModelCode, Refusal
from knn_gui.work import UNWATCHED, Work

Result = TypeVar("Result", bound=LearnedMetric)
SLOW_SECONDS = 60
MOST_VALUES = 1000
VECTOR_UNIT = 0.125  # A vector of length 1 then spreads as 64 standardized numbers do.
LEAST_SPAN = 1e-145  # A linear metric grows with 1 / span², which must stay a number.


def _prepare(dataset: Dataset, rows: Ints, settings: Settings, work: Work) -> tuple[Ints, Floats, Encoder]:
    encoder = fit_encoder(dataset, rows, settings.scaling, work)
    if settings.sample and settings.sample < len(rows):
        rows = rows[stratified_sample(dataset.labels[rows], settings.sample, seed=0)]
    points = encoder.points(dataset, rows, work)
    _check_spans(dataset, encoder, points)
    return rows, points, encoder


def train_rows(
    dataset: Dataset, rows: Ints, settings: Settings, work: Work = UNWATCHED, effort: Effort = Effort.FULL
) -> Iterator[LearnedMetric]:
    """Yields the metric so far after every step. The last one is marked finished."""
    rows, points, encoder = _prepare(dataset, rows, settings, work)
    learner, units = settings.learner, None
    if learner.standardized:
        units = np.where(encoder.plain_numbers, standard_units(points), 1.0)
        for place, _ in encoder.embedded:
            units[place] = VECTOR_UNIT
        points /= units
    step: Any
    for step in learner.fit(points, dataset.labels[rows], settings.options(), work, effort):
        metric = step if units is None else step.in_units(units)
        if isinstance(metric, LinearMap) and not np.isfinite(metric.last.transform).all():
            raise Refusal(ModelCode.NO_METRIC(learner=learner.title))
        yield replace(metric, rows=rows)


def train_folds(
    dataset: Dataset, splits: list[Split], settings: Settings, work: Work = UNWATCHED
) -> Iterator[LearnedMetric]:
    """One metric per split, each from nothing: a warm start from the model of all rows would leak the test rows."""

    def train_one(split: Split) -> LearnedMetric:
        metric = finish(train_rows(dataset, split.train, settings, work if len(splits) == 1 else work.alone()))
        return replace(metric, steps=(metric.last,)) if isinstance(metric, LinearMap) else metric

    return work.sized(len(dataset)).each(train_one, splits)


def finish(steps: Iterator[Result]) -> Result:
    return next(metric for metric in steps if metric.finished)


def suggested_sample(dataset: Dataset, settings: Settings) -> int | None:
    """A number of rows to learn from, if learning from all of them would take many minutes with the folds."""
    width = sum(200 if feature.content else len(feature.categories) or 1 for feature in dataset.features)

    def seconds(rows: int) -> float:
        return settings.learner.seconds(rows, width, settings.options())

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
    maps = [metric for metric in metrics if isinstance(metric, LinearMap)]
    sizes = np.bincount(dataset.labels[dataset.labelled])
    if learner.proven and (lone := [dataset.classes[label] for label in np.flatnonzero(sizes == 1)]):
        notices.append(Code.LONE_CLASSES(names=lone))
    if settings.sample and settings.sample < len(dataset.labelled):
        wording = Code.SAMPLED if learner.proven else ModelCode.LEARNED_FROM_SAMPLE
        notices.append(wording(learner=learner.title, sample=settings.sample))
    if maps and (reduction := maps[0].reduction) is not None:
        wording = Code.REDUCED if learner.proven else ModelCode.ON_COMPONENTS
        notices.append(wording(learner=learner.title, kept=len(reduction), count=reduction.shape[1]))
    if learner.proven and (gap := max((each.last.gap for each in maps if each.finished), default=0)) > TOLERANCE:
        notices.append(Code.OPEN_GAP(gap=gap))
    return notices


def _check_spans(dataset: Dataset, encoder: Encoder, points: Floats) -> None:
    spans = np.ptp(points, axis=0)
    if len(tiny := np.flatnonzero((spans > 0) & (spans < LEAST_SPAN))):
        raise Refusal(ModelCode.TINY_NUMBERS(column=dataset.features[encoder.feature[tiny[0]]].name))
