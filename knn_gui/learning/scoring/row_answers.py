"""One answer for each row of a dataset: that of the predictor that tested it or, for a new row, that of all rows."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints, Values
from knn_gui.data.dataset import Dataset
from knn_gui.data.values.categories import NONE
from knn_gui.learning.model.rule import Answers
from knn_gui.learning.model.sureness import likeliest_classes, nearest_and_rival

Part = tuple[Ints, Answers]  # some ascending rows, and their answers


@dataclass(frozen=True, eq=False)
class RowAnswers:
    """Each array has one entry per row of the dataset."""

    dataset: Dataset
    parts: tuple[Part, ...]
    predicted: Ints  # the look of the best guess, which for a class is its label; NONE for a row that has no answer
    values: Values  # the best guess itself
    wrong: Bools  # A row that is declined is neither right nor wrong.
    share: Floats
    tied: Bools
    far: Bools
    declined: Bools  # not sure enough for the promise, if there is one
    by_hand: Mapping[int, str] = field(default_factory=dict)  # the classes that a person gave to new rows

    @staticmethod
    def of(dataset: Dataset, *parts: Part, by_hand: Mapping[int, str] | None = None) -> "RowAnswers":
        """A later part overrules an earlier one."""
        count, target = len(dataset), dataset.target
        predicted, values, share = np.full(count, NONE), np.zeros(count, target.values.dtype), np.zeros(count)
        wrong, tied, far, declined = np.zeros((4, count), bool)
        for rows, answers in parts:
            predicted[rows], values[rows] = target.looks_of(answers.predicted), answers.predicted
            share[rows], tied[rows], far[rows] = answers.share, answers.tied, answers.far
            wrong[rows] = answers.are_wrong(target.values[rows])
            declined[rows] = answers.cut is not None and ~answers.sure
        wrong &= (dataset.labels != NONE) & ~declined
        return RowAnswers(dataset, parts, predicted, values, wrong, share, tied, far, declined, by_hand or {})

    @cached_property
    def unsure(self) -> Bools:
        """The rows that still need a person."""
        unsure = self.far | self.declined
        unsure[list(self.by_hand)] = False
        return unsure

    @cached_property
    def is_searched(self) -> Bools:
        """The rows that have neighbors. While no row has a class, they have no answer."""
        is_searched = np.zeros(len(self.dataset), bool)
        for rows, _ in self.parts:
            is_searched[rows] = True
        return is_searched

    @cached_property
    def nearest_distances(self) -> Floats:
        distances = np.full(len(self.dataset), np.nan)
        for rows, answers in self.parts:
            distances[rows] = answers.neighbors.distances[:, 0]
        return distances

    @cached_property
    def doubt(self) -> Floats:
        """To order rows by: 0 on a row of the class that it gets, 0.5 halfway to another, and more if it is far."""
        doubt = np.zeros(len(self.dataset))
        for rows, answers in self.parts:
            near, rival = nearest_and_rival(answers.around.labels, answers.around.distances, answers.predicted)
            doubt[rows] = np.divide(near, near + rival, out=np.full(len(rows), 0.5), where=near + rival > 0)
        return doubt + self.unsure

    @cached_property
    def is_given(self) -> Bools:
        """The rows that a person gave a class: new ones or, while the table is being labelled, its own."""
        dataset = self.dataset
        is_given = dataset.in_use & (dataset.labels != NONE) & ~self.is_searched & dataset.is_being_labelled
        is_given[list(self.by_hand)] = True
        return np.asarray(is_given)

    def given(self, row: int) -> str:
        """That class, or nothing."""
        return self.by_hand.get(row) or (self.dataset.actual_text(row) if self.is_given[row] else "")

    def text(self, row: int) -> str:
        """The best guess. Empty for a row that has none."""
        return "" if self.predicted[row] == NONE else self.dataset.target.text(self.values[row])

    def miss_text(self, row: int) -> str:
        """The predicted number less the actual one, as both are shown. Empty unless it has both."""
        number = self.dataset.number
        if number is None or self.predicted[row] == NONE:
            return ""
        predicted, actual = np.round([self.values[row], number.numbers[row]], number.decimals).tolist()
        return number.text(predicted - actual, "+")

    def neighbors_of(self, row: int) -> Ints:
        """Of a row that has an answer."""
        found = self._find(row)
        assert found is not None
        return np.asarray(found[0].neighbors.rows[found[1]])

    def ranges(self, rows: Ints) -> Floats:
        """Shape (rows, 2). NaN for a far row that has no number to check it, where it would pass for confidence."""
        ends = np.full((len(rows), 2), np.nan)
        for own, answers, places in self.parts_of(rows):
            ends[own] = np.nan if answers.ends is None else answers.ends[places]
        ends[self.far[rows] & (self.dataset.labels[rows] == NONE)] = np.nan
        return ends

    def range_of(self, row: int) -> tuple[float, float] | None:
        [[low, high]] = self.ranges(np.array([row])).tolist()
        return None if math.isnan(low) else (low, high)

    def parts_of(self, rows: Ints) -> Iterator[tuple[Bools, Answers, Ints]]:
        """For each part that holds some of the rows, in order: which of them, its answers, and their places there."""
        for own, answers in self.parts:
            places = np.searchsorted(own, rows)
            is_held = places < len(own)
            is_held[is_held] = own[places[is_held]] == rows[is_held]
            if is_held.any():
                yield is_held, answers, places[is_held]

    def classes_around(self, row: int) -> list[int]:
        """The row's best guess, and then the other classes among its nearest rows, the likeliest first."""
        if (found := self._find(row)) is None:
            return []
        answers, place = found
        if answers.predicted[place] == NONE:
            return []
        return list(dict.fromkeys([int(answers.predicted[place]), *likeliest_classes(answers.around.labels[place])]))

    def _find(self, row: int) -> tuple[Answers, int] | None:
        found = [(answers, int(places[0])) for _, answers, places in self.parts_of(np.array([row]))]
        return found[-1] if found else None
