"""Neighbors by the leaves that rows share. No n-by-n array is made."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from knn_gui.arrays import Floats, Ints, blocks
from knn_gui.learning.encoders.principal import leading_directions
from knn_gui.learning.learners.forest.trees import Forest
from knn_gui.learning.model.index.exact import Neighbors
from knn_gui.work import UNWATCHED, Work

PAIRS_AT_ONCE = 1_000_000
QUERIES_AT_ONCE = 5000
DRAWN_DIMENSIONS, DRAWN_FROM = 12, 700


class Proximity:
    """The rows that vote, sorted into the forest's leaves. Safe to share."""

    def __init__(self, forest: Forest, points: Floats, work: Work = UNWATCHED) -> None:
        self._forest, self._count = forest, len(points)
        leaves = forest.leaves(points, work)
        self._members = self._flags(leaves).T.tocsr()
        self._landmarks = leaves[:: 1 + len(points) // DRAWN_FROM].copy()

    def search(self, queries: Floats, k: int, own: Ints | None = None, work: Work = UNWATCHED) -> Neighbors:
        """As `Index.search`: shape (queries, k), nearest first, and the earlier of equally near rows first."""
        found = Neighbors(np.empty((len(queries), k), np.int32), np.empty((len(queries), k)))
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

    def embed(self, points: Floats, work: Work = UNWATCHED) -> Floats:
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
    def _axes(self) -> tuple[csr_array, Floats]:
        flags, trees = self._flags(self._landmarks), len(self._forest.roots)
        landmarks = flags.T.tocsr()
        near = (flags @ landmarks).toarray() / trees
        centered = near - near.mean(axis=0) - near.mean(axis=1)[:, None] + near.mean()
        directions = leading_directions(centered, DRAWN_DIMENSIONS)
        sizes = np.einsum("ij,ij->i", directions @ centered, directions)
        return landmarks, directions.T * (sizes > 1e-9) / np.sqrt(sizes.clip(min=1e-9)) / trees

    def _flags(self, leaves: Ints) -> csr_array:
        """Shape (points, nodes), with a 1 at each point's leaf in each tree."""
        starts = np.arange(len(leaves) + 1) * leaves.shape[1]
        shape = len(leaves), len(self._forest.coordinate)
        return csr_array((np.ones(leaves.size, np.int16), leaves.ravel(), starts.astype(np.int32)), shape)
