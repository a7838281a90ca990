"""Learns an LMNN metric from arrays, in one pass or several."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.learning.encoders.principal import covariance, principal_directions
from knn_gui.learning.learners.interface import check_learnable
from knn_gui.learning.learners.lmnn.problem import Problem, find_targets
from knn_gui.learning.learners.lmnn.solver import solve
from knn_gui.learning.learners.lmnn.survey import survey
from knn_gui.learning.learners.metric import TOLERANCE, LinearMap, TrainingStep
from knn_gui.work import UNWATCHED, Work

MOST_FEATURES = 200


def fit_lmnn(
    points: Floats,
    labels: Ints,
    push: float = 1.0,
    target_count: int = 3,
    passes: int = 1,
    work: Work = UNWATCHED,
    tolerance: float = TOLERANCE,
    measure_before: bool = False,
) -> Iterator[LinearMap]:
    """`points` has shape (rows, coordinates) and `labels` (rows,).

    Yields the metric so far, for margin 1, after every step. The last one is marked finished.
    """
    check_learnable(points, labels, "LMNN")
    work = work.sized(len(points))
    reduction = None
    if points.shape[1] > MOST_FEATURES:
        reduction = principal_directions(points, min(MOST_FEATURES, len(points) - 1), work)
        points = (points - points.mean(axis=0)) @ reduction.T
    targets = find_targets(points, labels, target_count, None, work.aside())
    first = problem = Problem.of(points, labels, targets, push, work)
    learned = LinearMap((), targets, covariance(points, work), reduction, rows=np.arange(len(points)))
    start: Floats = np.eye(points.shape[1])
    for number in range(1, passes + 1):
        if number > 1:
            start = learned.last.transform
            targets = find_targets(points, labels, target_count, start, work.aside())
            if np.array_equal(np.sort(targets), np.sort(learned.targets)):
                break
            problem = Problem.of(points, labels, targets, push, work)
        for step in solve(problem, start, tolerance, work.aside(), rescale=number == 1):
            learned = replace(learned, steps=(*learned.steps, replace(step, pass_number=number)), targets=targets)
            yield learned
            closed = math.log(max(step.gap, tolerance)) / math.log(tolerance)
            work.part(number - 1, passes).progress(closed)
    if measure_before:
        learned = replace(learned, before=_measure(first, learned.even_scale() * np.eye(len(start)), work))
    yield replace(learned, finished=True)


def lmnn_seconds(rows: int, width: int) -> float:
    """Of one pass, fitted to the benchmarks. Surveys grow with the rows squared, the working set with the rows."""
    width = min(MOST_FEATURES, width)
    return rows**2 * (1e-8 + 3e-10 * width) + rows * width * 2e-5


def _measure(problem: Problem, transform: Floats, work: Work) -> TrainingStep:
    found = survey(problem, problem.inward(transform), 1.0, 100_000, math.inf, work)
    assert found is not None  # There is no ceiling to pass.
    return TrainingStep(transform, found.objective, 0.0, found.impostors, 1, found.pull, found.crowded_rows)
