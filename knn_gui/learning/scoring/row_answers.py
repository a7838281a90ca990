"""One answer for each row of a dataset: that of the predictor that tested it or, for a new row, that of all rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints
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
    predicted: Ints  # the best guess; NONE for a row that only trains, or is left out
    share: Floats
    tied: Bools
    far: Bools
    declined: Bools  # not sure enough for the promise, if there is one
    by_hand: Mapping[int, str] = field(default_factory=dict)  # the classes that a person gave to new rows

    @staticmethod
    def of(dataset: Dataset, *parts: Part, by_hand: Mapping[int, str] | None = None) -> "RowAnswers":
        """A later part overrules an earlier one."""
        count = len(dataset)
        predicted, share = np.full(count, NONE), np.zeros(count)
        tied, far, declined = np.zeros((3, count), bool)
        for rows, answers in parts:
            predicted[rows], share[rows], tied[rows] = answers.predicted, answers.share, answers.tied
            far[rows], declined[rows] = answers.far, answers.cut is not None and ~answers.sure
        return RowAnswers(dataset, parts, predicted, share, tied, far, declined, by_hand or {})

    @cached_property
    def wrong(self) -> Bools:
        """A row that is declined is neither right nor wrong."""
        actual = self.dataset.labels
        return np.asarray((self.predicted != actual) & (self.predicted != NONE) & (actual != NONE) & ~self.declined)

    @cached_property
    def unsure(self) -> Bools:
        """The rows that still need a person."""
        unsure = self.far | self.declined
        unsure[list(self.by_hand)] = False
        return unsure

    def vote_of(self, row: int) -> tuple[Ints, Floats] | None:
        """The row's neighbors, and each class's share of their vote."""
        if (found := self._find(row)) is None:
            return None
        answers, place = found
        return answers.neighbors.rows[place], answers.shares(slice(place, place + 1))[0]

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
