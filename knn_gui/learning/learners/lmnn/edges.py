"""The two sums that LMNN spends its time on, over fixed edges between rows, each edge a difference δ of two points."""

from typing import Protocol

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks
from knn_gui.work import Work

MOST_DIRECT_PRODUCTS = 1_500_000  # edges × dimensions²
RUN = 8
CELLS_IN_CACHE = 100_000
CELLS_PER_TASK = 4_000_000


class Edges(Protocol):
    """Each sum is taken in the precision of its argument."""

    def lengths(self, metric: Floats) -> Floats:
        """δᵀMδ, shape (edges,)."""

    def scatter(self, weights: Floats) -> Floats:
        """Σ weight · δδᵀ, shape (dimensions, dimensions)."""


def edges_between(points: Floats, heads: Ints, tails: Ints, work: Work) -> Edges:
    if len(heads) * points.shape[1] ** 2 <= MOST_DIRECT_PRODUCTS:
        return Differences(points, heads, tails)
    return Graph(points, heads, tails, work)


class Differences:
    """Every δ written out, which takes the fewest calls while there are few."""

    def __init__(self, points: Floats, heads: Ints, tails: Ints) -> None:
        steps = (points.take(heads, axis=0) - points.take(tails, axis=0)).T
        self._steps: dict[object, Floats] = {
            np.dtype(kind): steps.astype(kind, order="C") for kind in (np.float32, np.float64)
        }
        self._ones = {kind: np.ones(len(each), each.dtype) for kind, each in self._steps.items()}

    def lengths(self, metric: Floats) -> Floats:
        steps = self._steps[metric.dtype]
        return np.asarray(self._ones[metric.dtype].dot(metric.dot(steps) * steps))

    def scatter(self, weights: Floats) -> Floats:
        steps = self._steps[weights.dtype]
        return np.asarray((steps * weights).dot(steps.T))


class Graph:
    """Multiplies each row by M once, so that an edge costs one dot product. Long sums run side by side."""

    def __init__(self, points: Floats, heads: Ints, tails: Ints, work: Work) -> None:
        from scipy.sparse import csr_array  # Not at the top, where it would slow the start by a fifth.

        count, width = points.shape
        self._points, self._tails, self._work = points, tails, work
        self._extended: Floats = np.empty(0, np.float16)
        self._order = np.argsort(heads, kind="stable")
        sizes = np.bincount(heads, minlength=count)
        self._starts = np.concatenate([[0], np.cumsum(sizes)])
        work.check()
        # A head's edges are cut into runs of equal length, so that one batched product measures many runs.
        runs = -(-sizes // RUN)
        padding = (np.cumsum(runs) - runs) * RUN - self._starts[:-1]
        self._places = np.empty(len(heads), np.intp)
        self._places[self._order] = np.arange(len(heads)) + np.repeat(padding, sizes)
        self._run_heads = np.repeat(np.arange(count), runs)
        self._run_tails = np.zeros((len(self._run_heads), RUN), np.intp)
        self._run_tails.ravel()[self._places] = tails

        self._row_blocks = list(blocks(count, CELLS_PER_TASK // (width * (8 + len(heads) // count))))
        self._matrices = {}
        for rows in self._row_blocks:
            work.check()
            own = self._order[self._starts[rows.start] : self._starts[rows.stop]]
            pointers = self._starts[rows.start : rows.stop + 1] - self._starts[rows.start]
            shape = rows.stop - rows.start, count
            self._matrices[rows.start] = csr_array((np.zeros(len(own), np.float32), tails[own], pointers), shape)

    def lengths(self, metric: Floats) -> Floats:
        # (x, 1, xᵀMx) · (−2My, yᵀMy, 1) is the squared distance from x to y.
        extended, doubled = self._with_two_more(metric.dtype), -2 * metric
        images = np.empty_like(extended)
        images[:, -1] = 1
        lengths = np.empty((len(self._run_heads), RUN, 1), extended.dtype)

        def map_rows(rows: slice) -> None:
            np.matmul(extended[rows, :-2], doubled, out=images[rows, :-2])
            extended[rows, -1] = images[rows, -2] = np.einsum("ij,ij->i", extended[rows, :-2], images[rows, :-2]) / -2

        def measure(runs: slice) -> None:
            heads, tails, own = self._run_heads[runs], self._run_tails[runs], lengths[runs]
            for part in blocks(len(heads), CELLS_IN_CACHE // (RUN * extended.shape[1])):
                np.matmul(extended.take(tails[part], axis=0), images.take(heads[part], axis=0)[..., None], own[part])

        self._work.do(map_rows, self._row_blocks)
        self._work.do(measure, list(blocks(len(lengths), CELLS_PER_TASK // (RUN * extended.shape[1]))))
        return lengths.take(self._places)

    def scatter(self, weights: Floats) -> Floats:
        """Through the Laplacian of the graph."""
        extended = self._with_two_more(weights.dtype)
        as_tail = np.bincount(self._tails, weights, len(extended)).astype(extended.dtype)

        def half_of(rows: slice) -> Floats:
            matrix, own = self._matrices[rows.start], extended[rows, :-2]
            matrix.data = weights.take(self._order[self._starts[rows.start] : self._starts[rows.stop]])
            sums = matrix @ extended
            degrees = sums[:, -2] + as_tail[rows]
            return np.asarray(own.T @ (own * (degrees / 2)[:, None] - sums[:, :-2]), float)

        half = np.asarray(sum(self._work.each(half_of, self._row_blocks)))
        return np.asarray(half + half.T)

    def _with_two_more(self, precision: np.dtype[np.floating]) -> Floats:
        """The points and two columns of ones. Only the latest precision is kept, for the memory."""
        if self._extended.dtype != precision:
            self._extended = np.ones((len(self._points), self._points.shape[1] + 2), precision)
            self._extended[:, :-2] = self._points
        return self._extended
