"""A forest as plain arrays, which is all that a project needs to hold."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks
from knn_gui.work import UNWATCHED, Work

if TYPE_CHECKING:
    from knn_gui.learning.learners.forest.proximity import Proximity

LEAF = -1
WALKS_AT_ONCE = 60_000


@dataclass(frozen=True, eq=False)
class Forest:
    """The nodes of every tree, end to end and depth first, so that a node's left child comes right after it."""

    rows: Ints
    roots: Ints
    coordinate: Ints  # that each node splits on, or LEAF
    threshold: Floats  # a point goes right if it is above this
    right: Ints
    low: Floats  # per coordinate: the trees see (x − low) / span
    span: Floats
    finished: bool = False

    def __post_init__(self) -> None:
        """Every walk must end, even in a damaged project."""
        count, splits = len(self.coordinate), np.flatnonzero(self.coordinate != LEAF)
        sound = (
            len(self.threshold) == len(self.right) == count
            and LEAF <= self.coordinate.min() <= self.coordinate.max() < len(self.low) == len(self.span)
            and 0 <= self.roots.min() <= self.roots.max() < count
            and ((splits < self.right[splits]) & (self.right[splits] < count)).all()
        )
        if not sound:
            raise ValueError("inconsistent forest")

    def space(self, points: Floats, work: Work = UNWATCHED) -> "Proximity":
        from knn_gui.learning.learners.forest.proximity import Proximity

        return Proximity(self, points, work)

    def leaves(self, points: Floats, work: Work = UNWATCHED) -> Ints:
        """From shape (points, coordinates) to the node where each ends in each tree, shape (points, trees)."""
        leaves = np.empty((len(points), len(self.roots)), np.int32)
        scaled = seen_by_trees(points, self.low, self.span)
        # A few trees at a time stay in the processor's cache.
        for trees in blocks(len(self.roots), WALKS_AT_ONCE // len(points)):
            for rows in blocks(len(points), WALKS_AT_ONCE):
                work.check()
                ends = np.tile(self.roots[trees], rows.stop - rows.start)
                for _ in self._descend(scaled[rows], ends):
                    pass
                leaves[rows, trees] = ends.reshape(rows.stop - rows.start, -1)
        return leaves

    def splits_passed(self, point: Floats, weights: Floats) -> Floats:
        """Per coordinate, the splits on the point's way through the trees, each counted with its tree's weight."""
        counts = np.zeros(len(self.low))
        for trees, coordinates in self._descend(seen_by_trees(point[None], self.low, self.span), self.roots.copy()):
            counts += np.bincount(coordinates, weights[trees], len(counts))
        return counts

    def _descend(self, scaled: Floats, nodes: Ints) -> Iterator[tuple[Ints, Ints]]:
        """Moves `nodes`, an equal run for each point, down to the leaves. Yields who splits on what at each level."""
        walks = np.arange(len(nodes))
        starts = walks // (len(nodes) // len(scaled)) * scaled.shape[1]
        while len(walks):
            walks = walks[self.coordinate.take(nodes.take(walks)) != LEAF]
            here = nodes.take(walks)
            coordinates = self.coordinate.take(here)
            yield walks, coordinates
            above = scaled.take(starts.take(walks) + coordinates) > self.threshold.take(here)
            nodes[walks] = np.where(above, self.right.take(here), here + 1)


def seen_by_trees(points: Floats, low: Floats, span: Floats) -> Floats:
    """scikit-learn splits float32 numbers, which could not tell very large or very small units apart."""
    with np.errstate(over="ignore"):
        return np.ascontiguousarray(((points - low) / span).clip(-1, 2), np.float32)
