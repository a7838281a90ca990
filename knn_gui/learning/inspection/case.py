"""One row, or one new point, put to one model."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.learning.model.predictor import Predictor
from knn_gui.learning.model.rule import Neighbors
from knn_gui.learning.model.search import Search
from knn_gui.learning.settings import Settings
from knn_gui.work import UNWATCHED, Work

FIRST_DEPTH, DEEPENING = 150, 8


@dataclass(frozen=True)
class NewPoint:
    """A made-up row. Its values are held as bytes, so that two can be compared."""

    packed: bytes
    origin: int | None = None  # the row that it is a change of, and takes the place of

    @property
    def values(self) -> Floats:
        return np.frombuffer(self.packed)


Subject = int | NewPoint


def row_behind(subject: Subject | None) -> int | None:
    """The row whose model speaks for it, and which has no vote on it."""
    return subject.origin if isinstance(subject, NewPoint) else subject


@dataclass(frozen=True, eq=False)
class Case:
    dataset: Dataset
    predictor: Predictor
    settings: Settings
    subject: Subject
    groups: Ints | None = None  # for every row, if the subject must not hear from its own group

    @property
    def search(self) -> Search:
        return self.predictor.search

    @property
    def row(self) -> int | None:
        return None if isinstance(self.subject, NewPoint) else self.subject

    @cached_property
    def values(self) -> Floats:
        subject = self.subject
        return subject.values if isinstance(subject, NewPoint) else self.dataset.values(np.array([subject]))[0]

    @cached_property
    def point(self) -> Floats:
        """Shape (1, coordinates). It has NaN only where the distance leaves a gap out."""
        point = self.search.encoder.queries(self.values[None])
        return (
            point if self.search.distance.can_leave_gaps_out else self.search.filled(point, self._own(1), self.groups)
        )

    @cached_property
    def voters(self) -> int:
        """How many rows could be its neighbors."""
        return self.search.voters_for(row_behind(self.subject), self.groups)

    def may_vote(self) -> Bools:
        """For every row, whether it could be one of its neighbors."""
        may_vote = np.zeros(len(self.dataset), bool)
        may_vote[self.search.rows] = True
        if (row := row_behind(self.subject)) is not None and self.groups is not None:
            may_vote &= self.groups != self.groups[row]
        return may_vote

    def nearest(self, depth: int, work: Work = UNWATCHED) -> Neighbors:
        found = self.search.neighbors(self.point, min(depth, self.voters), self._own(1), self.groups, work)
        return self.predictor.appraised(found, self.values[None], self._own(1))

    def nearest_until(self, is_enough: Callable[[Neighbors], object], work: Work = UNWATCHED) -> Neighbors:
        """Ever more of them, until they are enough or there are no others."""
        found = self.nearest(self.predictor.rule.k + FIRST_DEPTH, work)
        while found.depth < self.voters and not is_enough(found):
            found = self.nearest(found.depth * DEEPENING, work)
        return found

    def neighbors_with(self, values: Floats, depth: int, work: Work = UNWATCHED) -> Neighbors:
        """If it had other values, of shape (tries, features). The same rows are barred."""
        points = self.search.encoder.queries(values, work)
        return self.search.neighbors(points, min(depth, self.voters), self._own(len(values)), self.groups, work)

    def classes_with(self, values: Floats, work: Work = UNWATCHED) -> Ints:
        return self.predictor.answer(values, self._own(len(values)), self.groups, work).predicted

    def _own(self, count: int) -> Ints | None:
        row = row_behind(self.subject)
        return None if row is None else np.full(count, row)
