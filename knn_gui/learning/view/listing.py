"""Every tested or classified row with its outcome, to be filtered and sorted."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.data.categories import NONE
from knn_gui.data.dataset import Dataset
from knn_gui.learning.evaluation import Score
from knn_gui.learning.prediction import Prediction

OUTCOME_COLUMNS = 5  # row, actual, predicted, vote share and remarks; the features follow


@dataclass(frozen=True, eq=False)
class Listing:
    """One entry per row of the dataset."""

    dataset: Dataset
    predicted: Ints  # NONE for a row that only trains
    share: Floats
    tied: Bools
    far: Bools

    @staticmethod
    def of(score: Score, prediction: Prediction | None) -> "Listing":
        count = len(score.tested.dataset)
        listing = Listing(score.tested.dataset, np.full(count, NONE), np.zeros(count), *np.zeros((2, count), bool))
        results = [(prediction.rows, prediction.votes)] if prediction else []
        for rows, votes in [*results, (score.tested.rows, score.votes)]:
            listing.predicted[rows], listing.share[rows], listing.tied[rows] = votes.winner, votes.share, votes.tied
        if prediction:
            listing.far[prediction.rows] = prediction.far
        return listing

    @cached_property
    def wrong(self) -> Bools:
        actual = self.dataset.labels
        return np.asarray((self.predicted != actual) & (self.predicted != NONE) & (actual != NONE))

    def select(self, errors_only: bool, new_only: bool, group: Ints | None, column: int, descending: bool) -> Ints:
        rows = np.arange(len(self.dataset)) if group is None else np.sort(group)
        if errors_only:
            rows = rows[self.wrong[rows]]
        if new_only:
            rows = rows[(rows >= len(self.dataset.table)) | (self.dataset.labels[rows] == NONE)]
        if column == 0:
            return rows[::-1] if descending else rows
        if column >= OUTCOME_COLUMNS:
            keys = self.dataset.features[column - OUTCOME_COLUMNS].values[rows]
        else:
            remarks = 4.0 * self.wrong + 2 * self.far + self.tied
            keys = np.asarray((self.dataset.labels, self.predicted, self.share, -remarks)[column - 1][rows], float)
        return rows[np.argsort(-keys if descending else keys, kind="stable")]
