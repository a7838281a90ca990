"""One LMNN problem with margin 1, in the coordinates that the solver works in.

With d(i, j) = |L(xᵢ − xⱼ)|², minimize  Σ d(i, j) + push · Σ max(0, 1 + d(i, j) − d(i, l)) + ridge
over L, where j runs over the target neighbors of i, and l over the rows of other classes.
"""

from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks, first_copy
from knn_gui.learning.encoders.principal import covariance, standard_units
from knn_gui.learning.model.index.exact import Index
from knn_gui.work import Work

NO_TARGET = -1
RIDGE = 1e-6


def find_targets(points: Floats, labels: Ints, count: int, transform: Floats | None, work: Work) -> Ints:
    """Each row's nearest rows of its own class, shape (rows, count). A small class is padded with NO_TARGET."""
    targets = np.full((len(points), count), NO_TARGET, np.int32)
    for label in np.flatnonzero(np.bincount(labels) > 1):
        members = np.flatnonzero(labels == label)
        own, k = points[members], min(count, len(members) - 1)
        found = Index(own, transform=transform).search(own, k, np.arange(len(members)), work)
        targets[members, :k] = members[found.rows]
    return targets


@dataclass(frozen=True, eq=False)
class Problem:
    """Rows are sorted by class, and copies of a row are merged into one with a count."""

    points: Floats  # centered and preconditioned: the caller's points times `basis`
    basis: Floats
    counts: Floats
    class_ends: Ints
    targets: Ints  # shape (rows, targets), padded with NO_TARGET
    pull: Floats  # C: the pull and the ridge together cost trace(L C Lᵀ)
    push: float

    @staticmethod
    def of(points: Floats, labels: Ints, targets: Ints, push: float, work: Work) -> "Problem":
        first = first_copy(np.column_stack([points, labels]))
        counts = np.bincount(first, minlength=len(points))
        kept = np.flatnonzero(counts)
        kept = kept[np.argsort(labels[kept], kind="stable")]
        place = np.empty(len(points), np.intp)
        place[kept] = np.arange(len(kept))
        present = targets[kept] != NO_TARGET
        own_targets = np.where(present, place[first[targets[kept]]], NO_TARGET)
        weights = counts[kept].astype(float)
        pair_count = float(weights @ present.sum(axis=1))

        # Standardizing first keeps the eigenproblem accurate whatever the units are.
        deviation = standard_units(points)
        standard = (points[kept] - points.mean(axis=0)) / deviation
        pull = RIDGE * pair_count * np.eye(len(deviation))
        for slot, has_target in zip(own_targets.T, present.T, strict=True):
            work.check()
            steps = standard[slot] - standard
            pull += (steps.T * (weights * has_target)) @ steps
        spread = covariance(standard, work)
        sizes, axes = np.linalg.eigh(pull + 0.1 * spread * np.trace(pull) / np.trace(spread))
        whiten = axes / np.sqrt(sizes / pair_count)
        class_ends = np.flatnonzero(np.diff(labels[kept], append=-1)) + 1
        basis = whiten / deviation[:, None]
        return Problem(standard @ whiten, basis, weights, class_ends, own_targets, whiten.T @ pull @ whiten, push)

    def inward(self, transform: Floats) -> Floats:
        """A map of the caller's points, as a map of these."""
        return np.linalg.solve(self.basis, transform.T).T

    def outward(self, transform: Floats) -> Floats:
        return transform @ self.basis.T

    def pull_cost(self, transform: Floats) -> float:
        return float(np.vdot(transform @ self.pull, transform))

    def shells(self, mapped: Floats) -> Floats:
        """1 + d(i, j), shape (targets, rows): a row of another class nearer to i than this is an impostor."""
        shells = np.empty(self.targets.shape[::-1])
        for rows in blocks(len(mapped), 100_000 // (len(shells) * mapped.shape[1])):
            steps = mapped[self.targets[rows].T] - mapped[rows]
            shells[:, rows] = 1 + np.einsum("tij,tij->ti", steps, steps)
        shells[self.targets.T == NO_TARGET] = -np.inf
        return shells


def squared_lengths(vectors: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", vectors, vectors))
