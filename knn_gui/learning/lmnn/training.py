"""Learns a metric from points or from a dataset's rows, in one pass or several."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.learning.encoding import fit_encoder
from knn_gui.learning.lmnn.learned import TOLERANCE, Learned, Step
from knn_gui.learning.lmnn.problem import Problem, find_targets
from knn_gui.learning.lmnn.solver import solve
from knn_gui.learning.lmnn.survey import survey
from knn_gui.learning.principal import covariance, principal_directions
from knn_gui.learning.settings import Settings
from knn_gui.learning.splits import Split, stratified_sample
from knn_gui.messages import Code, Message, Refusal
from knn_gui.work import UNWATCHED, Work

MOST_FEATURES = 200
SLOW_SECONDS = 60


def learn(
    points: Floats,
    labels: Ints,
    settings: Settings,
    work: Work = UNWATCHED,
    tolerance: float = TOLERANCE,
    measure_before: bool = False,
) -> Iterator[Learned]:
    """Yields the metric so far after every step. The last one is marked finished."""
    sizes, work = np.bincount(labels), work.sized(len(points))
    if np.count_nonzero(sizes) < 2 or sizes.max() < 2:
        raise Refusal(Code.NO_TARGETS())
    if not np.ptp(points, axis=0).any():
        raise Refusal(Code.ALL_CONSTANT())
    reduction = None
    if points.shape[1] > MOST_FEATURES:
        reduction = principal_directions(points, min(MOST_FEATURES, len(points) - 1), work)
        points = (points - points.mean(axis=0)) @ reduction.T
    targets = find_targets(points, labels, settings.targets, None, work.aside())
    first = problem = Problem.of(points, labels, targets, settings.push, work)
    learned = Learned((), np.arange(len(points)), targets, covariance(points, work), reduction)
    start: Floats = np.eye(points.shape[1])
    for number in range(1, settings.passes + 1):
        if number > 1:
            start = learned.last.transform
            targets = find_targets(points, labels, settings.targets, start, work.aside())
            if np.array_equal(np.sort(targets), np.sort(learned.targets)):
                break
            problem = Problem.of(points, labels, targets, settings.push, work)
        for step in solve(problem, start, tolerance, work.aside(), rescale=number == 1):
            learned = replace(learned, steps=(*learned.steps, replace(step, pass_number=number)), targets=targets)
            yield learned
            closed = math.log(max(step.gap, tolerance)) / math.log(tolerance)
            work.part(number - 1, settings.passes).progress(closed)
    if measure_before:
        learned = replace(learned, before=_measure(first, learned.even_scale() * np.eye(len(start)), work))
    yield replace(learned, finished=True)


def learn_rows(
    dataset: Dataset,
    rows: Ints,
    settings: Settings,
    work: Work = UNWATCHED,
    tolerance: float = TOLERANCE,
    measure_before: bool = False,
) -> Iterator[Learned]:
    encoder = fit_encoder(dataset, rows, settings.scaling, work)
    if settings.sample and settings.sample < len(rows):
        rows = rows[stratified_sample(dataset.labels[rows], settings.sample, seed=0)]
    points = encoder.points(dataset, rows, work)
    for learned in learn(points, dataset.labels[rows], settings, work, tolerance, measure_before):
        yield replace(learned, rows=rows)


def learn_folds(dataset: Dataset, splits: list[Split], settings: Settings, work: Work = UNWATCHED) -> Iterator[Learned]:
    """One metric per split, each from nothing: a warm start from the model of all rows would leak the test rows."""

    def learn_one(split: Split) -> Learned:
        learned = finish(learn_rows(dataset, split.train, settings, work if len(splits) == 1 else work.alone()))
        return replace(learned, steps=(learned.last,))

    return work.sized(len(dataset)).each(learn_one, splits)


def finish(steps: Iterator[Learned]) -> Learned:
    return next(learned for learned in steps if learned.finished)


def suggested_sample(dataset: Dataset, settings: Settings) -> int | None:
    """A number of rows to learn from, if learning from all of them would take many minutes with the folds."""
    width = min(MOST_FEATURES, sum(len(feature.categories) or 1 for feature in dataset.features))

    def seconds(rows: int) -> float:
        # Surveys grow with the square of the rows, and the working set with the rows. Fitted to the benchmarks.
        return rows**2 * (1e-8 + 3e-10 * width) + rows * width * 2e-5

    rows = min(len(dataset.labelled), settings.sample or len(dataset))
    if seconds(rows) * settings.passes < SLOW_SECONDS:
        return None
    sample = next((size for size in (20_000, 10_000, 5_000) if seconds(size) * settings.passes < 15), 2_000)
    return sample if sample < rows else None


def training_notices(dataset: Dataset, settings: Settings, metrics: list[Learned]) -> list[Message]:
    notices = []
    sizes = np.bincount(dataset.labels[dataset.labelled])
    if lone := [dataset.classes[label] for label in np.flatnonzero(sizes == 1)]:
        notices.append(Code.LONE_CLASSES(names=lone))
    if settings.sample and settings.sample < len(dataset.labelled):
        notices.append(Code.SAMPLED(sample=settings.sample))
    if metrics and (reduction := metrics[0].reduction) is not None:
        notices.append(Code.REDUCED(kept=len(reduction), count=reduction.shape[1]))
    if (gap := max((learned.last.gap for learned in metrics if learned.finished), default=0)) > TOLERANCE:
        notices.append(Code.OPEN_GAP(gap=gap))
    return notices


def _measure(problem: Problem, transform: Floats, work: Work) -> Step:
    found = survey(problem, problem.inward(transform), 1.0, 100_000, math.inf, work)
    assert found is not None  # There is no ceiling to pass.
    return Step(transform, found.objective, 0.0, found.impostors)
