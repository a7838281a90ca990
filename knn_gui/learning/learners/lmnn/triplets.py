"""The working set: the triplets (i, j, l) that the solver minimizes over between surveys.

A pair (i, l) stands for one triplet per target j of i, so arrays over triplets have shape (targets, pairs).
"""

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.learning.learners.lbfgs import Objective
from knn_gui.learning.learners.lmnn.edges import edges_between
from knn_gui.learning.learners.lmnn.problem import NO_TARGET, Problem
from knn_gui.work import Work

NEVER_ACTIVE = -1e30  # the hinge of a target that a small class does not have


class Triplets:
    def __init__(self, problem: Problem, pairs: Ints, share: float, work: Work) -> None:
        """`pairs` holds i · rows + l, ascending. If they are a sample, each stands for 1 / `share` pairs."""
        self.problem, self.pairs, self.share, self._work = problem, pairs, share, work
        count, slots = problem.targets.shape
        rows, others = np.divmod(pairs, count)
        self.caps = problem.push / share * problem.counts[rows] * problem.counts[others]
        self.anchors: Floats = np.zeros((slots, len(pairs)))

        # Every distance needed is an edge of one graph: first the edges to targets, then the pairs.
        sizes = np.bincount(rows, minlength=count)
        involved = np.flatnonzero(sizes)
        targets = problem.targets[involved].T
        self._margins = np.where(targets == NO_TARGET, NEVER_ACTIVE, 1.0)
        heads = np.concatenate([np.tile(involved, slots), rows])
        tails = np.concatenate([np.maximum(targets, 0).ravel(), others])
        self._edges = edges_between(problem.points, heads, tails, work)
        self._sizes = sizes[involved]
        self._starts = np.cumsum(self._sizes) - self._sizes

    def hinges(self, transform: Floats) -> Floats:
        """1 + d(i, j) − d(i, l) for every triplet."""
        return self._hinges(transform.T @ transform, self._margins)

    def slopes(self, hinges: Floats, width: float) -> Floats:
        """The slope of each smoothed hinge, from 0 to 1. At a hinge of exactly 0 it is the triplet's anchor."""
        slopes = hinges * (1 / width)
        slopes += self.anchors
        return np.asarray(slopes.clip(0, 1, out=slopes))

    def push_matrix(self, weights: Floats) -> Floats:
        """Σ αA, with A = (xᵢ − xⱼ)(xᵢ − xⱼ)ᵀ − (xᵢ − xₗ)(xᵢ − xₗ)ᵀ."""
        to_targets = np.add.reduceat(weights, self._starts, axis=1).ravel()
        return self._edges.scatter(np.concatenate([to_targets, -np.add.reduce(weights)]))

    def loss(self, transform: Floats, width: float) -> tuple[float, Floats]:
        return self.smoothed(width)(transform)

    def smoothed(self, width: float, precision: type[np.floating] = np.float64) -> Objective:
        """The augmented Lagrangian over these triplets with its gradient.

        Single precision is enough to steer by. The objective and the bound that are reported never come from here.
        """
        margins, anchors, caps = (
            each.astype(precision, copy=False) for each in (self._margins / width, self.anchors, self.caps)
        )
        constant = float((np.square(self.anchors) @ self.caps).sum()) / 2

        zero, half, one = (np.array(each, precision) for each in (0, 0.5, 1))  # quicker than Python's numbers

        def loss(transform: Floats) -> tuple[float, Floats]:
            metric = transform.T.dot(transform)
            unclipped = self._hinges((metric / width).astype(precision), margins)
            unclipped += anchors
            slopes = np.minimum(np.maximum(unclipped, zero), one)
            weights = slopes * caps
            # A hinge smoothed to the slope s = clip(u) costs width · s · (u − s/2).
            slopes *= half
            unclipped -= slopes
            unclipped *= weights
            value = float(np.vdot(metric, self.problem.pull)) + width * (float(unclipped.sum()) - constant)
            return value, 2 * transform.dot(self.problem.pull + self.push_matrix(weights))

        return loss

    def _hinges(self, metric: Floats, margins: Floats) -> Floats:
        self._work.check()
        lengths, split = self._edges.lengths(metric), margins.size
        hinges = (lengths[:split].reshape(margins.shape) + margins).repeat(self._sizes, axis=1)
        hinges -= lengths[split:]
        return np.asarray(hinges)
