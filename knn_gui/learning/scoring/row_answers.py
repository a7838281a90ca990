"""One answer for each row of a dataset: that of the predictor that tested it or, for a new row, that of all rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.values.categories import NONE
from knn_gui.learning.model.rule import Answers

Part = tuple[Ints, Answers]  # some ascending rows, and their answers


@dataclass(frozen=True, eq=False)
class RowAnswers:
    """Each array has one entry per row of the dataset."""

    dataset: Dataset
    parts: tuple[Part, ...]
    predicted: Ints  # NONE for a row that only trains, or is left out
    share: Floats
    tied: Bools
    far: Bools

    @staticmethod
    def of(dataset: Dataset, *parts: Part) -> "RowAnswers":
        """A later part overrules an earlier one, though a far row stays far."""
        count = len(dataset)
        predicted, share = np.full(count, NONE), np.zeros(count)
        tied, far = np.zeros(count, bool), np.zeros(count, bool)
        for rows, answers in parts:
            predicted[rows], share[rows], tied[rows] = answers.predicted, answers.share, answers.tied
            far[rows] |= answers.far
        return RowAnswers(dataset, parts, predicted, share, tied, far)

    @cached_property
    def wrong(self) -> Bools:
        actual = self.dataset.labels
        return np.asarray((self.predicted != actual) & (self.predicted != NONE) & (actual != NONE))

    def vote_of(self, row: int) -> tuple[Ints, Floats] | None:
        """The row's neighbors, and each class's share of their vote."""
        for rows, answers in reversed(self.parts):
            place = int(np.searchsorted(rows, row))
            if place < len(rows) and rows[place] == row:
                return answers.neighbors.rows[place], answers.shares(slice(place, place + 1))[0]
        return None
