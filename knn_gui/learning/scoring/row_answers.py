"""One answer for each row of a dataset: that of the predictor that tested it or, for a new row, that of all rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints, Values
from knn_gui.data.dataset import Dataset
from knn_gui.data.values.categories import NONE
from knn_gui.learning.model.rule import Answers
from knn_gui.learning.model.sureness import rank_weights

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

    def shares_of(self, row: int) -> Floats:
        """Each class's share of the vote, for a row that has an answer."""
        found = self._find(row)
        assert found is not None
        return np.asarray(found[0].shares(slice(found[1], found[1] + 1))[0])

    def range_of(self, row: int) -> tuple[float, float] | None:
        """None for a far row, for which it would pass for confidence, unless the row's own number can check it."""
        is_unchecked = self.far[row] and self.dataset.labels[row] == NONE
        if is_unchecked or (found := self._find(row)) is None or found[0].ends is None:
            return None
        low, high = found[0].ends[found[1]].tolist()
        return low, high

    def classes_around(self, row: int) -> list[int]:
        """The row's best guess, and then the other classes among its nearest rows, the likeliest first."""
        if (found := self._find(row)) is None:
            return []
        answers, place = found
        labels = answers.around.labels[place]
        weights = np.bincount(labels, rank_weights(len(labels)))
        order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
        return list(dict.fromkeys([int(answers.predicted[place]), *order.tolist()]))

    def _find(self, row: int) -> tuple[Answers, int] | None:
        for rows, answers in reversed(self.parts):
            place = int(np.searchsorted(rows, row))
            if place < len(rows) and rows[place] == row:
                return answers, place
        return None
