"""Tells the rows that are unlike any training row: docs/methods.md, "Unlike any known row"."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints, blocks, first_copy, sample_of
from knn_gui.learning.encoders.contents import WordEncoder
from knn_gui.learning.encoders.encoder import Contents, Encoder
from knn_gui.learning.model.distances import norm
from knn_gui.learning.model.rule import Neighbors
from knn_gui.learning.model.search import Search
from knn_gui.work import UNWATCHED, Work

USUAL_SHARE = 0.95
MEASURED_ROWS = 1000
TRIED_VOTERS = 3
ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class FarTest:
    """It has its own search, since a forest, quartiles, an angle or a learned map can hide how far a row is."""

    search: Search  # Euclidean, among all training rows, with min-max scaling
    groups: Ints | None  # for every row, if a training row must not count its copies and its group
    reach: float  # within which nearly all training rows have another

    @staticmethod
    def fit(search: Search, values: Callable[[Ints], Floats], groups: Ints | None, work: Work = UNWATCHED) -> "FarTest":
        is_first = first_copy(search.points) == np.arange(len(search.points))
        distinct = search if is_first.all() else search.among(is_first, work)
        if groups is not None and np.ptp(groups[distinct.rows]) == 0:
            groups = None
        if len(distinct.rows) < 2:
            return FarTest(search, groups, 0.0)
        rows = sample_of(distinct.rows, MEASURED_ROWS)
        points, unseen = _as_known(search.encoder, values(rows), True, work)
        comparable = np.isfinite(unseen)
        found = distinct.neighbors(points[comparable], 1, rows[comparable], groups, work)
        distances = np.hypot(found.distances[:, 0], unseen[comparable])
        distances = np.sort(distances[distances > 0])  # A row with gaps can equal another in all that it has.
        # A new row is as likely to take any one place among these as another.
        place = min(len(distances), math.ceil(USUAL_SHARE * (len(distances) + 1)))
        return FarTest(search, groups, float(distances[place - 1]) if place else 0.0)

    def are_far(
        self,
        values: Floats,
        voters: Neighbors,
        own: Ints | None = None,
        contents: Contents = (),
        work: Work = UNWATCHED,
    ) -> Bools:
        """`own` names the training rows that the values stand for. A row with a voter in reach needs no search."""
        points, unseen = _as_known(self.search.encoder.for_contents(contents), values, own is not None, work)
        limit, far = self.reach * (1 + ROUNDING), np.ones(len(points), bool)
        for rows in voters.rows.T[:TRIED_VOTERS]:
            left = np.flatnonzero(far)
            for part in (left[block] for block in blocks(len(left), 400_000 // points.shape[1])):
                far[part] = np.hypot(self._distances(points[part], rows[part]), unseen[part]) > limit
        if len(left := np.flatnonzero(far & (unseen <= limit))):
            found = self.search.neighbors(points[left], 1, None if own is None else own[left], self.groups, work)
            far[left] = np.hypot(found.distances[:, 0], unseen[left]) > limit
        return far

    def _distances(self, points: Floats, rows: Ints) -> Floats:
        """From each point to its row. Two codes that differ count as two flags, which is the most that they can."""
        steps, coded = np.nan_to_num(points - self.search.points_of(rows)), self.search.encoder.coded
        steps[:, coded] = math.sqrt(2) * (steps[:, coded] != 0)
        return norm(steps, 2)


def _as_known(encoder: Encoder, values: Floats, are_training: bool, work: Work) -> tuple[Floats, Floats]:
    """Points with NaN for their gaps, and how far each lies outside the space of the training rows.

    That is the part of a text which no coordinate holds. It is infinite for a row that has nothing to be compared on.
    """
    points, unseen = encoder.encode(values, work), np.zeros(len(values))
    points[encoder.blanks(values)] = np.nan
    for place, expand in encoder.expanded:
        if isinstance(expand, WordEncoder):
            kept = expand.kept_lengths(values[:, encoder.feature[place.start]], are_training)
            points[:, place] *= kept[:, None]
            unseen += np.where(kept > 0, 1 - kept**2, np.inf)
    unseen[np.isnan(values[:, np.unique(encoder.feature)]).all(axis=1)] = np.inf
    return points, np.sqrt(unseen.clip(min=0))
