"""One verdict for each row: that of the model that tested it or, for a new row, of the model of all rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.values.categories import NONE
from knn_gui.learning.model.index.exact import Neighbors
from knn_gui.learning.model.predictor import Prediction
from knn_gui.learning.model.rule import Votes, class_shares
from knn_gui.learning.scoring.score import Score
from knn_gui.learning.settings import Settings


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Of some ascending rows, by one set of settings."""

    rows: Ints
    neighbors: Neighbors
    votes: Votes
    settings: Settings


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Each array has one entry per row of the dataset."""

    dataset: Dataset
    parts: tuple[Verdicts, ...]  # a later part overrules an earlier one
    far: Bools

    @staticmethod
    def of(score: Score | None, prediction: Prediction | None) -> "Outcomes":
        parts = []
        dataset = score.dataset if score else prediction.dataset if prediction else None
        assert dataset is not None
        far = np.zeros(len(dataset), bool)
        if prediction:
            parts.append(Verdicts(prediction.rows, prediction.neighbors, prediction.votes, prediction.settings))
            far[prediction.rows] = prediction.far
        if score:
            parts.append(Verdicts(score.rows, score.held_out.neighbors, score.votes, score.settings))
        return Outcomes(dataset, tuple(parts), far)

    @cached_property
    def votes(self) -> Votes:
        """The winner is NONE for a row that only trains, or is left out."""
        count = len(self.dataset)
        votes = Votes(np.full(count, NONE), np.zeros(count), np.zeros(count, bool))
        for part in self.parts:
            votes.winner[part.rows], votes.share[part.rows] = part.votes.winner, part.votes.share
            votes.tied[part.rows] = part.votes.tied
        return votes

    @cached_property
    def wrong(self) -> Bools:
        actual, predicted = self.dataset.labels, self.votes.winner
        return np.asarray((predicted != actual) & (predicted != NONE) & (actual != NONE))

    def vote_of(self, row: int) -> tuple[Ints, Floats] | None:
        """The row's neighbors, and each class's share of their vote."""
        for part in reversed(self.parts):
            place = int(np.searchsorted(part.rows, row))
            if place < len(part.rows) and part.rows[place] == row:
                k = part.settings.k
                rows, distances = part.neighbors.rows[place, :k], part.neighbors.distances[place, :k]
                labels, classes = self.dataset.labels[rows][None], len(self.dataset.classes)
                return rows, class_shares(labels, distances[None], part.settings.weighting, classes)[0]
        return None
