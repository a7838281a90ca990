"""Search where some coordinates hold a category's code, and stand for one 0/1 flag per value. Code 0 is no value."""

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints, blocks
from knn_gui.learning.model.distances import on_sphere
from knn_gui.learning.model.index.exact import Index, Nearest
from knn_gui.learning.model.index.nominators import NOBODY
from knn_gui.work import UNWATCHED, Work

CANDIDATES_AT_ONCE = 200_000


def as_flags(points: Floats, coded: Bools, shared: Bools | bool) -> Floats:
    """Each code as a flag in one of two coordinates: its own where `shared`, else a further one at the end.

    Against a row whose flags are all in their own places, that gives the same distance as all the flags would,
    if `shared` says where the two have the same code.
    """
    present = points[:, coded] > 0
    flags = np.hstack([points, present & ~np.asarray(shared)])
    flags[:, np.flatnonzero(coded)] = present & shared
    return flags


class CodedIndex(Index):
    """The nearest rows either share a code with the query, or are the nearest were no code shared."""

    def __init__(self, points: Floats, coded: Bools, p: float = 2.0, angular: bool = False) -> None:
        super().__init__(as_flags(points, coded, True), p, angular)
        self._coded, self._codes = coded, points[:, coded]
        self._by_code = np.argsort(self._codes.T, axis=1)
        self._sorted_codes = np.take_along_axis(self._codes.T, self._by_code, axis=1)

    def search(self, queries: Floats, k: int, own: Ints | None = None, work: Work = UNWATCHED) -> Nearest:
        found = super().search(as_flags(queries, self._coded, False), k, own, work)
        codes = queries[:, self._coded]
        starts, ends = (
            np.array([np.searchsorted(*pair, side) for pair in zip(self._sorted_codes, codes.T, strict=True)])
            for side in ("left", "right")
        )
        counts = (ends - starts) * (codes.T > 0)  # shape (coded coordinates, queries)

        def search_block(block: slice) -> None:
            candidates = np.hstack([found.rows[block], *self._sharers(starts[:, block], counts[:, block])])
            if own is not None:
                candidates[candidates == own[block, None]] = NOBODY
            candidates.sort(axis=1)
            candidates[:, 1:][candidates[:, 1:] == candidates[:, :-1]] = NOBODY
            candidates.sort(axis=1)

            def distances(places: Ints, rows: Ints) -> Floats:
                flags = as_flags(queries[block][places], self._coded, codes[block][places] == self._codes[rows])
                return self._distances(on_sphere(flags, 1) if self._angular else flags, self._points[rows])

            found.rows[block], found.distances[block] = self._rank(candidates, k, distances, work)

        widest = k + int(counts.max(axis=1, initial=0).sum())
        work.aside().do(search_block, list(blocks(len(queries), CANDIDATES_AT_ONCE // widest)))
        return found

    def _sharers(self, starts: Ints, counts: Ints) -> list[Ints]:
        """For each coded coordinate, the rows with each query's code, padded with NOBODY."""
        sharers = []
        for rows, start, count in zip(self._by_code, starts, counts, strict=True):
            slots = np.arange(count.max())
            sharers.append(np.where(slots < count[:, None], rows.take(start[:, None] + slots, mode="clip"), NOBODY))
        return sharers
