"""The exact order of neighbors, ties included."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints, blocks, first_copy
from knn_gui.learning.model.distances import norm, on_sphere
from knn_gui.learning.model.index.nominators import NOBODY, Everyone, Nominator, Proxies, choose_nominator
from knn_gui.work import UNWATCHED, Work

TIE = 2e-12  # Distances closer than this share of their size are equal.
COSINE_TIE = 1e-12  # For cosine it is an amount, not a share.
RANKED_AT_ONCE = 150_000
FARTHEST_FOR_FLOAT32 = 1e12
HARMLESS_COPIES = 32
MANY_QUERIES = 200


@dataclass(frozen=True, eq=False)
class Nearest:
    """Shape (queries, k), nearest first. Equal distances are exactly equal here, and the earlier row leads."""

    rows: Ints  # positions among the index's points
    distances: Floats


class Index:
    """Training points to search under a p-norm, after a linear `transform` or by angle. Safe to share."""

    def __init__(self, points: Floats, p: float = 2.0, angular: bool = False, transform: Floats | None = None) -> None:
        self._points = on_sphere(points, 0) if angular else points
        self._p, self._angular, self._transform = p, angular, transform
        some = np.sort(self._points[:: max(1, len(points) // 100)], axis=0)
        self._center: Floats = some[len(some) // 2].copy()
        self._size = 1.0
        extents = (np.abs(self._proxy(self._points[block])).max() for block in self._blocks(len(points)))
        self._size = float(max(extents)) or 1.0
        # Rounding in the map grows with the size of its input, even where its output is small.
        self._gain = 1.0 if transform is None else float(np.linalg.norm(transform))
        self._prepared: dict[tuple[int, bool, bool], tuple[Ints, Nominator]] = {}

    def search(self, queries: Floats, k: int, own: Ints | None = None, work: Work = UNWATCHED) -> Nearest:
        """The k nearest training rows of each query. `own` gives a row that each query must skip, or -1.

        Under a plain p-norm a query may have NaN coordinates, which are left out of its distances.
        """
        if not np.isnan(queries).any():
            return self._search(queries, k, own, False, work)
        found = Nearest(np.empty((len(queries), k), np.int32), np.empty((len(queries), k)))
        gaps = np.isnan(queries)
        pattern = first_copy(gaps.astype(np.float32))
        is_whole = np.asarray(~gaps.any(axis=1))
        is_common = ~is_whole & (np.bincount(pattern)[pattern] > MANY_QUERIES)

        def put(members: Bools, index: Index, columns: Bools | slice, have_gaps: bool, work: Work) -> None:
            if members.any():
                skipped = None if own is None else own[members]
                part = index._search(queries[members][:, columns], k, skipped, have_gaps, work)
                found.rows[members], found.distances[members] = part.rows, part.distances

        put(is_whole, self, slice(None), False, work.between(0, float(is_whole.mean())))
        put(~is_whole & ~is_common, self, slice(None), True, work.between(float(is_whole.mean()), 1))
        # In a few columns many rows are copies, whose ties only an index of just those columns keeps in check.
        for first in np.unique(pattern[is_common]):
            known = ~gaps[first]
            put(pattern == first, Index(self._points[:, known], self._p), known, False, work.aside())
        return found

    def _search(self, queries: Floats, k: int, own: Ints | None, gaps: bool, work: Work) -> Nearest:
        queries = on_sphere(queries, 1) if self._angular else queries
        wanted = min(k + (own is not None), len(self._points))
        kept, nominator = self._prepare(wanted, len(queries), gaps)
        found = Nearest(np.empty((len(queries), k), np.int32), np.empty((len(queries), k)))

        def search_block(block: slice) -> None:
            proxies = self._proxy(queries[block])
            centered = queries[block] - self._center
            reach = norm(np.nan_to_num(centered) if gaps else centered, 2) * (self._gain / self._size) + 1
            slack = 1e-10 * queries.shape[1] * reach + (3 * math.sqrt(COSINE_TIE) / self._size if self._angular else 0)
            far = (np.abs(proxies) > FARTHEST_FOR_FLOAT32).any()
            candidates = (Everyone(len(kept)) if far else nominator).nominate(proxies, wanted, slack)
            candidates = np.where(candidates == NOBODY, NOBODY, kept.take(candidates, mode="clip"))
            if own is not None:
                candidates[candidates == own[block, None]] = NOBODY
            candidates.sort(axis=1)

            def distances(places: Ints, rows: Ints) -> Floats:
                return self._distances(queries[block].take(places, axis=0), self._points.take(rows, axis=0))

            found.rows[block], found.distances[block] = self._rank(candidates, k, distances, work)

        work.do(search_block, list(blocks(len(queries), min(nominator.batch, 1 + 200_000 // k))))
        return found

    def _proxy(self, points: Floats) -> Floats:
        centered = points - self._center
        mapped = centered if self._transform is None else centered @ self._transform.T
        if self._size != 1:
            mapped /= self._size
        return mapped

    def _blocks(self, count: int) -> Iterator[slice]:
        """Of rows that stay in the processor's cache."""
        return blocks(count, max(64, 30_000 // self._points.shape[1]))

    def _prepare(self, wanted: int, query_count: int, gaps: bool) -> tuple[Ints, Nominator]:
        key = (wanted, query_count > MANY_QUERIES, gaps)
        if (prepared := self._prepared.get(key)) is None:
            kept = self._without_spare_copies(wanted) if query_count > MANY_QUERIES else np.arange(len(self._points))
            width = self._points.shape[1] if self._transform is None else len(self._transform)
            parts = ((block, self._proxy(self._points[kept[block]])) for block in self._blocks(len(kept)))
            prepared = kept, choose_nominator(Proxies(len(kept), width, parts), self._p, query_count, gaps)
            self._prepared = {key: prepared}
        return prepared

    def _without_spare_copies(self, wanted: int) -> Ints:
        """Only the first few copies of a point can be anyone's neighbors. The rest would only flood the ties."""
        sums = np.sort(self._points @ np.sqrt(np.arange(self._points.shape[1]) + np.pi))  # Copies have equal sums.
        if not (sums[HARMLESS_COPIES:] == sums[:-HARMLESS_COPIES]).any():
            return np.arange(len(sums))
        first = first_copy(self._points)
        order = np.argsort(first, kind="stable")
        copy_number = np.arange(len(first)) - np.searchsorted(first[order], first[order])
        return np.sort(order[copy_number < wanted])

    def _rank(
        self, candidates: Ints, k: int, measure: Callable[[Ints, Ints], Floats], work: Work
    ) -> tuple[Ints, Floats]:
        """`candidates` holds ascending rows for each query, then NOBODY. `measure` takes queries and their rows."""
        real = candidates != NOBODY
        width = int(real.sum(axis=1).max())
        candidates, real = candidates[:, :width], real[:, :width]
        query, rows = np.nonzero(real)[0], candidates[real]
        exact = np.empty(len(rows))
        for part in blocks(len(rows), RANKED_AT_ONCE // self._points.shape[1]):
            work.check()
            exact[part] = measure(query[part], rows[part])
        distances = np.full(candidates.shape, np.finfo(float).max)
        distances[real] = exact

        order = np.argsort(distances, axis=1)
        distances = np.take_along_axis(distances, order, axis=1)
        farther = np.diff(distances, axis=1) > (COSINE_TIE if self._angular else TIE * distances[:, :-1])
        if not farther[:, :k].all():
            # Each run of equal distances is named by where it starts, and put in order of row.
            start = np.zeros(distances.shape, np.int64)
            start[:, 1:] = np.maximum.accumulate(farther * np.arange(1, width), axis=1)
            order = np.sort(start * width + order, axis=1)[:, :k] % width
            distances = np.take_along_axis(distances, start[:, :k], axis=1)
        return np.take_along_axis(candidates, order[:, :k], axis=1), distances[:, :k]

    def _distances(self, queries: Floats, points: Floats) -> Floats:
        # The map comes after the subtraction, so that a copy of a row is at distance exactly 0.
        points -= queries
        lengths = norm(points if self._transform is None else points @ self._transform.T, self._p)
        if (have_gaps := np.isnan(lengths)).any():
            lengths[have_gaps] = norm(np.nan_to_num(points[have_gaps]), self._p)
        if not self._angular:
            return lengths
        cosine_distances = lengths**2 / 2
        return np.where(cosine_distances < COSINE_TIE, 0.0, cosine_distances)
