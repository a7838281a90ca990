"""From points to their neighbors among the training rows."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from knn_gui import limits
from knn_gui.arrays import Bools, Floats, Ints, blocks
from knn_gui.learning.encoders.encoder import Encoder
from knn_gui.learning.model.index.coded import CodedIndex
from knn_gui.learning.model.index.exact import Index, Nearest
from knn_gui.learning.model.rule import Neighbors
from knn_gui.messages import Code, Refusal
from knn_gui.work import UNWATCHED, Work

FILLING_ROWS = 10
SMALL_GROUP = 64


class Space(Protocol):
    """The training points under a metric that no formula gives."""

    def search(self, queries: Floats, k: int, own: Ints | None = None, work: Work = UNWATCHED) -> Nearest:
        """As `Index.search`."""

    def places(self, points: Floats, work: Work = UNWATCHED) -> Floats:
        """Shape (points, any): where to draw them."""

    def contributions(self, point: Floats, neighbors: Floats) -> Floats:
        """Shape (coordinates,): each one's share in making these rows neighbors."""


@dataclass(frozen=True, eq=False)
class Distance:
    """A p-norm or the angle, after a linear `transform` if there is one. Or else that of a `space` of the points."""

    p: float = 2.0
    angular: bool = False
    transform: Floats | None = None
    space: Callable[[Floats, Work], Space] | None = None

    @property
    def is_learned(self) -> bool:
        return self.transform is not None or self.space is not None

    @property
    def can_leave_gaps_out(self) -> bool:
        """A learned metric mixes the coordinates, and an angle in a few of them says little."""
        return not (self.is_learned or self.angular)

    def mapped(self, points: Floats) -> Floats:
        return points if self.transform is None else points @ self.transform.T

    def index(self, points: Floats, coded: Bools, work: Work) -> Index | Space:
        if self.space:
            return self.space(points, work.aside())
        if coded.any():
            return CodedIndex(points, coded, self.p, self.angular)
        return Index(points, self.p, self.angular, self.transform)


@dataclass(frozen=True, eq=False)
class Search:
    """The costly half of a predictor. k, the votes, the costs and the margin are no part of it. Safe to share."""

    encoder: Encoder
    distance: Distance
    rows: Ints  # ascending: the numbers that the training rows go by
    labels: Ints
    points: Floats
    index: Index | Space
    _euclidean: list["Search"] = field(default_factory=list, init=False)  # once it has been asked for

    @property
    def space(self) -> Space | None:
        return None if isinstance(self.index, Index) else self.index

    def points_of(self, rows: Ints) -> Floats:
        return self.points[np.searchsorted(self.rows, rows)]

    def among(self, kept: Bools, work: Work = UNWATCHED) -> "Search":
        """The same distances, with only some of the training rows to find."""
        return self.over(self.rows[kept], self.labels[kept], self.points[kept], work)

    def over(self, rows: Ints, labels: Ints, points: Floats, work: Work = UNWATCHED) -> "Search":
        """The same distances, with these ascending rows to find."""
        index = self.distance.index(points, self.encoder.coded, work)
        return replace(self, rows=rows, labels=labels, points=points, index=index)

    def neighbors(
        self, points: Floats, k: int, own: Ints | None = None, groups: Ints | None = None, work: Work = UNWATCHED
    ) -> Neighbors:
        """If the points stand for rows, `own` names those, and none finds itself.

        Given `groups` as well, a number for every row, none finds a row of its own group.
        A point with NaN coordinates is compared on those that it has.
        """
        if not self.distance.can_leave_gaps_out:
            points = self.filled(points, own, groups, work.aside())
        if own is not None and groups is not None:
            found = self._outside_groups(points, k, groups, groups[own], work)
        else:
            skipped = None if own is None else self._places_of(own)
            check_k(k, len(self.rows) - (skipped is not None), len(points))
            found = self.index.search(points, k, skipped, work)
        labels = np.empty(found.rows.shape, self.labels.dtype)
        for block in blocks(len(points), 200_000 // k):
            labels[block], found.rows[block] = self.labels[found.rows[block]], self.rows[found.rows[block]]
        return Neighbors(found.rows, found.distances, labels)

    def filled(
        self, points: Floats, own: Ints | None = None, groups: Ints | None = None, work: Work = UNWATCHED
    ) -> Floats:
        """Each NaN takes the mean of the rows that are nearest in the other coordinates, by Euclidean distance."""
        if not len(gapped := np.flatnonzero(np.isnan(points).any(axis=1))):
            return points
        voters = len(self.rows) if own is None else self.fewest_voters(groups)
        count, own = max(1, min(FILLING_ROWS, voters)), None if own is None else own[gapped]
        found = self._as_euclidean(work).neighbors(points[gapped], count, own, groups, work)
        means = sum(self.points_of(rows) for rows in found.rows.T) / count
        points = points.copy()
        points[gapped] = np.where(np.isnan(points[gapped]), means, points[gapped])
        return points

    def voters_for(self, row: int | None, groups: Ints | None = None) -> int:
        """How many neighbors the row can have. A new point, None, can have all."""
        if row is None:
            return len(self.rows)
        return int(np.count_nonzero(self.rows != row if groups is None else groups[self.rows] != groups[row]))

    def fewest_voters(self, groups: Ints | None) -> int:
        """That any row can have."""
        return len(self.rows) - (1 if groups is None else int(np.bincount(groups[self.rows]).max()))

    def without_direction(self, points: Floats) -> Bools:
        """Which points are zero, where only the angle counts."""
        return np.asarray(~points.any(axis=1)) if self.distance.angular else np.zeros(len(points), bool)

    def _as_euclidean(self, work: Work) -> "Search":
        if not self._euclidean:
            index = Distance().index(self.points, self.encoder.coded, work)
            self._euclidean.append(replace(self, distance=Distance(), index=index))
        return self._euclidean[0]

    def _places_of(self, rows: Ints) -> Ints | None:
        """Each one's position among the training rows, or -1. None if none of them trains."""
        places = np.searchsorted(self.rows, rows).clip(max=len(self.rows) - 1)
        trains = self.rows[places] == rows
        return np.where(trains, places, -1) if trains.any() else None

    def _outside_groups(self, points: Floats, k: int, groups: Ints, own: Ints, work: Work) -> Nearest:
        """`own` is the group that each point must skip."""
        found = Nearest(np.empty((len(points), k), np.int32), np.empty((len(points), k)))
        voter_groups = groups[self.rows]
        sizes = np.bincount(voter_groups, minlength=groups.max() + 1)[own]
        check_k(k, len(self.rows) - int(sizes.max()), len(points))
        # A small group is searched past. A large one would make that search too deep, and gets an index without it.
        small = sizes <= max(SMALL_GROUP, math.isqrt(len(self.rows)))
        bands, done = np.log2(k + sizes).astype(int), 0  # so that a few large groups do not deepen every search
        for band in np.unique(bands[small]):
            in_band = np.flatnonzero(small & (bands == band))
            depth = k + int(sizes[in_band].max())
            for part in (in_band[block] for block in blocks(len(in_band), 4_000_000 // depth)):
                deep = self.index.search(
                    points[part], depth, None, work.between(done / len(own), (done + len(part)) / len(own))
                )
                outsiders = np.argsort(voter_groups[deep.rows] == own[part, None], axis=1, kind="stable")[:, :k]
                found.rows[part] = np.take_along_axis(deep.rows, outsiders, axis=1)
                found.distances[part] = np.take_along_axis(deep.distances, outsiders, axis=1)
                done += len(part)
        for group in np.unique(own[~small]):
            members, others = own == group, voter_groups != group
            rest = self.among(others, work).index.search(points[members], k, None, work.aside())
            found.rows[members], found.distances[members] = np.flatnonzero(others)[rest.rows], rest.distances
        return found


def check_k(k: int, voters: int, queries: int) -> None:
    if k > voters:
        raise Refusal(Code.K_TOO_LARGE(k=k, rows=voters))
    if k * queries > limits.CELLS:
        raise Refusal(Code.TOO_MANY_NEIGHBORS(limit=limits.CELLS))
