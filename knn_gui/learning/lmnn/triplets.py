"""The working set: the triplets (i, j, l) that the solver minimizes over between surveys.

A pair (i, l) stands for one triplet per target j of i, so arrays over triplets have shape (targets, pairs).
"""

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks
from knn_gui.learning.lmnn.problem import NO_TARGET, Problem
from knn_gui.work import Work

EDGE_CELLS_AT_ONCE = 32_000
NEVER_ACTIVE = -1e30  # the hinge of a target that a small class does not have


class Triplets:
    def __init__(self, problem: Problem, pairs: Ints, share: float, work: Work) -> None:
        """`pairs` holds i · rows + l, ascending. If they are a sample, each stands for 1 / `share` pairs."""
        self.problem, self.pairs, self.share, self._work = problem, pairs, share, work
        count, slots = problem.targets.shape
        rows, others = np.divmod(pairs, count)
        self.caps = problem.push / share * problem.counts[rows] * problem.counts[others]
        self.anchors = np.zeros((slots, len(pairs)))

        # Every distance needed is an edge of one graph: first the edges to targets, then the pairs.
        sizes = np.bincount(rows, minlength=count)
        involved = np.flatnonzero(sizes)
        targets = problem.targets[involved].T
        self._margins = np.where(targets == NO_TARGET, NEVER_ACTIVE, 1.0)
        self._heads = np.concatenate([np.tile(involved, slots), rows])
        self._tails = np.concatenate([np.maximum(targets, 0).ravel(), others])
        self._sizes = sizes[involved]
        self._starts = np.cumsum(self._sizes) - self._sizes
        work.check()
        self._order = np.argsort(self._heads, kind="stable")
        pointers = np.concatenate([[0], np.cumsum(np.bincount(self._heads, minlength=count))])
        from scipy.sparse import csr_array  # Not at the top, where it would slow the start by a fifth.

        self._graph = csr_array((np.zeros(len(self._heads)), self._tails[self._order], pointers), (count, count))

    def hinges(self, transform: Floats) -> Floats:
        """1 + d(i, j) − d(i, l) for every triplet."""
        mapped = self.problem.points @ transform.T
        lengths = np.empty(len(self._heads))
        for part in blocks(len(lengths), EDGE_CELLS_AT_ONCE // mapped.shape[1]):
            self._work.check()
            steps = mapped.take(self._heads[part], axis=0)
            steps -= mapped.take(self._tails[part], axis=0)
            np.einsum("ij,ij->i", steps, steps, out=lengths[part])
        split = self._margins.size
        hinges = np.repeat(lengths[:split].reshape(self._margins.shape) + self._margins, self._sizes, axis=1)
        hinges -= lengths[split:]
        return hinges

    def slopes(self, hinges: Floats, width: float) -> Floats:
        """The slope of each smoothed hinge, from 0 to 1. At a hinge of exactly 0 it is the triplet's anchor."""
        slopes = hinges * (1 / width)
        slopes += self.anchors
        return np.asarray(slopes.clip(0, 1, out=slopes))

    def loss(self, transform: Floats, width: float) -> tuple[float, Floats]:
        """The augmented Lagrangian over these triplets, and its gradient."""
        hinges = self.hinges(transform)
        weights = self.slopes(hinges, width)
        moved = weights - self.anchors
        weights *= self.caps
        pushed = np.vdot(weights, hinges) - width / 2 * (np.square(moved, out=moved) @ self.caps).sum()
        gradient = 2 * transform @ (self.problem.pull + self.push_matrix(weights))
        return self.problem.pull_cost(transform) + float(pushed), gradient

    def push_matrix(self, weights: Floats) -> Floats:
        """Σ αA, with A = (xᵢ − xⱼ)(xᵢ − xⱼ)ᵀ − (xᵢ − xₗ)(xᵢ − xₗ)ᵀ, through the Laplacian of the graph."""
        self._work.check()
        points = self.problem.points
        edges = np.concatenate([np.add.reduceat(weights, self._starts, axis=1).ravel(), -weights.sum(axis=0)])
        self._graph.data = edges.take(self._order)
        degrees = np.bincount(self._heads, edges, len(points)) + np.bincount(self._tails, edges, len(points))
        self._work.check()
        half = points.T @ (points * (degrees / 2)[:, None] - self._graph @ points)
        return np.asarray(half + half.T)
