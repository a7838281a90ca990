"""A k-NN model: training rows, their scaling, and a metric."""

from copy import copy
from typing import Any, cast

import numpy as np

from knn_gui import limits
from knn_gui.arrays import Bools, Floats, Ints, blocks, first_copy
from knn_gui.data.dataset import Dataset
from knn_gui.learning.encoders.encoder import fit_encoder
from knn_gui.learning.learners.metric import LinearMap
from knn_gui.learning.metrics import LearnedMetric, Space
from knn_gui.learning.model.index.coded import CodedIndex
from knn_gui.learning.model.index.exact import Index, Neighbors
from knn_gui.learning.settings import Settings
from knn_gui.messages import Code, ModelCode, Refusal
from knn_gui.work import UNWATCHED, Work

FAR_FACTOR = 2
LARGEST_SKIPPED_GROUP = 64


class Model:
    """k, the vote weights and the margin are not part of it: distances are for margin 1. Safe to share."""

    def __init__(
        self,
        dataset: Dataset,
        rows: Ints,
        settings: Settings,
        learned: LearnedMetric | None = None,
        work: Work = UNWATCHED,
        compact: bool = False,
    ) -> None:
        """A `compact` model gives the same neighbors, and saves the flags of a wide category if its metric is fixed."""
        self.dataset, self.rows, self.settings, self.learned = dataset, rows, settings.for_search(), learned
        if settings.learned and learned is None:
            lmnn = settings.learner.proven
            raise Refusal(Code.UNTRAINED() if lmnn else ModelCode.NOT_TRAINED(learner=settings.learner.title))
        self.encoder = fit_encoder(dataset, rows, settings.scaling, work, compact and not settings.learned)
        self.points = self.encoder.points(dataset, rows, work)
        self.transform = None
        if settings.learned and isinstance(learned, LinearMap):
            self.transform = learned.mapping(settings.strength, settings.dims)
        self._index = self._index_of(self.points, work)
        self._far_distance: float | None = None

    @property
    def space(self) -> Space | None:
        """Of a learned metric that is no linear map."""
        return None if isinstance(self._index, Index) else self._index

    def among(self, rows: Ints, work: Work = UNWATCHED) -> "Model":
        """The same distances, with only these ascending training rows to find."""
        part = copy(self)
        part.rows, part.points = rows, self.points[np.searchsorted(self.rows, rows)]
        part._index = self._index_of(part.points, work)
        return part

    def neighbors(self, points: Floats, k: int, own_rows: Ints | None = None, work: Work = UNWATCHED) -> Neighbors:
        """Rows of the dataset. If the points are rows themselves, `own_rows` keeps each from finding itself."""
        own = None
        if own_rows is not None:
            places = np.searchsorted(self.rows, own_rows).clip(max=len(self.rows) - 1)
            trains = self.rows[places] == own_rows
            own = np.where(trains, places, -1) if trains.any() else None
        check_k(k, len(self.rows) - (own is not None), len(points))
        found = self._index.search(points, k, own, work)
        for block in blocks(len(points), 200_000 // k):
            found.rows[block] = self.rows[found.rows[block]]
        return found

    def neighbors_of_rows(self, rows: Ints, k: int, work: Work = UNWATCHED) -> Neighbors:
        return self.neighbors(self.encoder.points(self.dataset, rows, work), k, rows, work)

    def neighbors_in_test(self, points: Floats, rows: Ints, k: int, groups: Ints | None, work: Work) -> Neighbors:
        """Of these rows, whose points may have been altered. None finds itself or, given `groups`, its own group."""
        if groups is None:
            return self.neighbors(points, k, rows, work)
        return self.neighbors_outside_group(points, k, groups, groups[rows], work)

    def neighbors_outside_group(self, points: Floats, k: int, groups: Ints, own: Ints, work: Work) -> Neighbors:
        """`groups` has the group of every row of the dataset, and `own` the one that each point must skip."""
        found = Neighbors(np.empty((len(points), k), np.int32), np.empty((len(points), k)))
        voter_groups = groups[self.rows]
        sizes = np.bincount(voter_groups, minlength=groups.max() + 1)[own]
        check_k(k, len(self.rows) - int(sizes.max()), len(points))
        # A small group is searched past. A large one would make that search too deep, and gets an index without it.
        if (small := sizes <= LARGEST_SKIPPED_GROUP).any():
            deep = self._index.search(points[small], k + int(sizes[small].max()), None, work)
            outsiders = np.argsort(voter_groups[deep.rows] == own[small, None], axis=1, kind="stable")[:, :k]
            found.rows[small] = self.rows[np.take_along_axis(deep.rows, outsiders, axis=1)]
            found.distances[small] = np.take_along_axis(deep.distances, outsiders, axis=1)
        for group in np.unique(own[~small]):
            members, others = own == group, voter_groups != group
            part = self._index_of(self.points[others], work).search(points[members], k, None, work.aside())
            found.rows[members], found.distances[members] = self.rows[others][part.rows], part.distances
        return found

    def are_far(self, nearest: Floats, work: Work = UNWATCHED) -> Bools:
        """Over twice the distance within which 95% of the training rows have another, different row."""
        if self._far_distance is None:
            distinct = self.points[first_copy(self.points) == np.arange(len(self.points))]
            sample = np.arange(0, len(distinct), 1 + len(distinct) // 500)
            gaps = self._index_of(distinct, work).search(distinct[sample], 1, sample, work.aside()).distances
            self._far_distance = FAR_FACTOR * float(np.quantile(gaps, 0.95))
        return nearest > self._far_distance

    def _index_of(self, points: Floats, work: Work) -> Index | Space:
        if self.settings.learned and self.transform is None:
            trained: Any = self.learned
            return cast(Space, trained.space(points, work.aside()))
        if self.encoder.coded.any():
            return CodedIndex(points, self.encoder.coded, self.settings.order, self.settings.angular)
        return Index(points, self.settings.order, self.settings.angular, self.transform)


def check_k(k: int, voters: int, queries: int) -> None:
    if k > voters:
        raise Refusal(Code.K_TOO_LARGE(k=k, rows=voters))
    if k * queries > limits.CELLS:
        raise Refusal(Code.TOO_MANY_NEIGHBORS(limit=limits.CELLS))
