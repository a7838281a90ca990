"""A forest as plain arrays, and neighbors by the leaves that rows share in it. No n-by-n array is made."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks
from knn_gui.learning.encoders.principal import leading_directions
from knn_gui.learning.learners.metric import LearnedMetric
from knn_gui.learning.model.index.exact import Nearest
from knn_gui.learning.model.search import Distance
from knn_gui.work import UNWATCHED, Work

if TYPE_CHECKING:
    from scipy.sparse import csr_array

LEAF = -1
WALKS_AT_ONCE = 60_000
PAIRS_AT_ONCE = 1_000_000
QUERIES_AT_ONCE = 5000
DRAWN_DIMENSIONS, DRAWN_FROM = 12, 700


@dataclass(frozen=True, eq=False)
class Forest(LearnedMetric):
    """The nodes of every tree, end to end and depth first, so that a node's left child comes right after it."""

    roots: Ints
    coordinate: Ints  # that each node splits on, or LEAF
    threshold: Floats  # a point goes right if it is above this
    right: Ints
    low: Floats  # per coordinate: the trees see (x − low) / span
    span: Floats

    def check(self) -> None:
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

    def distance(self, strength: float = 1.0, dims: int | None = None) -> Distance:
        return Distance(space=partial(Proximity, self))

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


class Proximity:
    """The rows that vote, sorted into the forest's leaves. Safe to share."""

    def __init__(self, forest: Forest, points: Floats, work: Work = UNWATCHED) -> None:
        self._forest, self._count = forest, len(points)
        leaves = forest.leaves(points, work)
        self._members = self._flags(leaves).T.tocsr()
        self._landmarks = leaves[:: 1 + len(points) // DRAWN_FROM].copy()

    def search(self, queries: Floats, k: int, own: Ints | None = None, work: Work = UNWATCHED) -> Nearest:
        """As `Index.search`: shape (queries, k), nearest first, and the earlier of equally near rows first."""
        found = Nearest(np.empty((len(queries), k), np.int32), np.empty((len(queries), k)))
        trees, count = len(self._forest.roots), self._count
        # One integer orders the rows by the trees that separate them from the query, and then by position.
        strangers = (trees * count + np.arange(count)).astype(np.int32 if (trees + 2) * count < 2**31 else np.int64)

        def search_part(part: slice) -> None:
            leaves = self._forest.leaves(queries[part], work.alone())
            for block in blocks(len(leaves), PAIRS_AT_ONCE // count):
                work.check()
                shared = (self._flags(leaves[block]) @ self._members).astype(strangers.dtype)
                keys = (shared * -count).toarray()
                keys += strangers
                if own is not None:
                    skipping = np.flatnonzero(own[part][block] >= 0)
                    keys[skipping, own[part][block][skipping]] = (trees + 1) * count
                keys.partition(k - 1, axis=1)
                apart, found.rows[part][block] = np.divmod(np.sort(keys[:, :k], axis=1), count)
                found.distances[part][block] = apart / trees

        work.do(search_part, list(blocks(len(queries), QUERIES_AT_ONCE)))
        return found

    def places(self, points: Floats, work: Work = UNWATCHED) -> Floats:
        """Shape (points, a few): along the leading singular vectors of the leaf flags of some training rows."""
        landmarks, axes = self._axes
        parts = (self._forest.leaves(points[part], work) for part in blocks(len(points), QUERIES_AT_ONCE))
        return np.vstack([(self._flags(leaves) @ landmarks) @ axes for leaves in parts])

    def contributions(self, point: Floats, neighbors: Floats) -> Floats:
        """Shape (coordinates,): each one's share of the splits that led the point and a neighbor to the same leaf."""
        leaves = self._forest.leaves(np.vstack([point, neighbors]))
        counts = self._forest.splits_passed(point, (leaves[1:] == leaves[0]).sum(axis=0).astype(float))
        return np.asarray(counts / (counts.sum() or 1.0))

    @cached_property
    def _axes(self) -> tuple["csr_array", Floats]:
        flags, trees = self._flags(self._landmarks), len(self._forest.roots)
        landmarks = flags.T.tocsr()
        near = (flags @ landmarks).toarray() / trees
        centered = near - near.mean(axis=0) - near.mean(axis=1)[:, None] + near.mean()
        directions = leading_directions(centered, DRAWN_DIMENSIONS)
        sizes = np.einsum("ij,ij->i", directions @ centered, directions)
        return landmarks, directions.T * (sizes > 1e-9) / np.sqrt(sizes.clip(min=1e-9)) / trees

    def _flags(self, leaves: Ints) -> "csr_array":
        """Shape (points, nodes), with a 1 at each point's leaf in each tree."""
        from scipy.sparse import csr_array

        starts = np.arange(len(leaves) + 1) * leaves.shape[1]
        shape = len(leaves), len(self._forest.coordinate)
        return csr_array((np.ones(leaves.size, np.int16), leaves.ravel(), starts.astype(np.int32)), shape)


def seen_by_trees(points: Floats, low: Floats, span: Floats) -> Floats:
    """scikit-learn splits float32 numbers, which could not tell very large or very small units apart."""
    with np.errstate(over="ignore"):
        return np.ascontiguousarray(((points - low) / span).clip(-1, 2), np.float32)
