"""Learns an NCA metric from arrays: by L-BFGS on all pairs, or on a large table by Adam on mini-batches."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knn_gui.arrays import Floats, Ints, scramble
from knn_gui.learning.encoders.principal import covariance, principal_directions
from knn_gui.learning.learners.interface import check_learnable
from knn_gui.learning.learners.lbfgs import Lbfgs
from knn_gui.learning.learners.metric import LinearMap, TrainingStep
from knn_gui.learning.learners.nca.objective import Objective
from knn_gui.work import UNWATCHED, Work

MOST_COORDINATES = 300
MOST_FOR_ALL_PAIRS = 3000
ROUNDS, STEPS_PER_ROUND = 10, 5
FLAT = 1e-6  # A smaller share of the cost is lost in float32's rounding.
BATCH, CANDIDATES = 256, 5000


def fit_nca(
    points: Floats, labels: Ints, decay: float = 1.0, work: Work = UNWATCHED, rounds: int = ROUNDS
) -> Iterator[LinearMap]:
    """`points` has shape (rows, coordinates), with deviations near 1, and `labels` (rows,).

    Yields the metric so far after every round, from L = I. The last one is marked finished.
    """
    check_learnable(points, labels, "NCA")
    points, reduction = points - points.mean(axis=0), None
    if points.shape[1] > MOST_COORDINATES:
        reduction = principal_directions(points, min(MOST_COORDINATES, len(points) - 1), work)
        points = points @ reduction.T
    no_targets = np.empty((len(points), 0), np.int32)
    learned = LinearMap((), no_targets, covariance(points, work), reduction, rows=np.arange(len(points)))
    descend = _on_all_pairs if len(points) <= MOST_FOR_ALL_PAIRS else _on_batches
    for done, (transform, cost) in enumerate(descend(points.astype(np.float32), labels, decay, rounds, work.aside())):
        step = TrainingStep(transform, cost, 0.0, 0)
        learned = replace(learned, steps=(*learned.steps, step))
        yield learned
        work.progress(done / rounds)
    if len(learned.steps) > 1:
        learned = replace(learned, before=learned.steps[0], steps=learned.steps[1:])
    yield replace(learned, finished=True)


def nca_seconds(rows: int, width: int) -> float:
    pairs = min(rows**2 * ROUNDS * STEPS_PER_ROUND, BATCH * CANDIDATES * ROUNDS * _batches_per_round(width))
    return pairs * (1e-8 + 1e-10 * min(width, MOST_COORDINATES))


def _batches_per_round(width: int) -> int:
    """A small map has little to learn, and soon only follows the noise of the batches."""
    return min(30, max(10, width**2 // 8))


def _on_all_pairs(
    points: Floats, labels: Ints, decay: float, rounds: int, work: Work
) -> Iterator[tuple[Floats, float]]:
    objective = Objective(points, labels, len(points), 1.0, decay, work)
    transform: Floats = np.eye(points.shape[1])
    latest = transform, objective(transform)

    def remembering(trial: Floats) -> tuple[float, Floats]:
        """A round starts where the last one ended, and need not work that out again."""
        nonlocal latest
        if trial is not latest[0]:
            latest = trial, objective(trial)
        return latest[1]

    minimizer = Lbfgs(transform.size)
    yield transform, remembering(transform)[0]
    for _ in range(rounds):
        transform, settled = minimizer.minimize(remembering, transform, STEPS_PER_ROUND, FLAT)
        yield transform, remembering(transform)[0]
        if settled:
            return


def _on_batches(points: Floats, labels: Ints, decay: float, rounds: int, work: Work) -> Iterator[tuple[Floats, float]]:
    """The cost is estimated on one fixed sample, so that the rounds can be compared."""
    candidates = min(CANDIDATES * rounds // ROUNDS, len(points))  # A rough fit also looks at fewer rows.

    def sampled(seed: int, pickers: int) -> Objective:
        order = scramble(np.arange(len(points)), seed)
        rows = np.argpartition(order, candidates - 1)[:candidates]
        rows = rows[np.argsort(order[rows])]
        return Objective(points[rows], labels[rows], pickers, len(points) / pickers, decay, work)

    transform: Floats = np.eye(points.shape[1])
    mean, square = np.zeros((2, *transform.shape))
    batches = _batches_per_round(len(transform))
    judge, steps = sampled(0, 2 * BATCH), rounds * batches
    yield transform, judge(transform)[0]
    for step in range(1, steps + 1):
        gradient = sampled(step, BATCH)(transform)[1]
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient**2 - square)
        direction = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-12)
        rate = 0.4 / math.sqrt(len(transform)) * (1 - (step - 1) / steps)
        transform = transform - rate * direction
        if step % batches == 0:
            yield transform, judge(transform)[0]
