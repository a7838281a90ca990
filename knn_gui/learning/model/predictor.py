"""Classifies new rows, and sets the results beside the user's own columns."""

from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Bools, Ints
from knn_gui.data.dataset import Dataset, about_rows
from knn_gui.learning.costs import class_costs
from knn_gui.learning.model.index.exact import Neighbors
from knn_gui.learning.model.rule import Votes, count_votes
from knn_gui.learning.model.search import Model
from knn_gui.learning.settings import Settings
from knn_gui.messages import Code, Message
from knn_gui.work import UNWATCHED, Work


@dataclass(frozen=True, eq=False)
class Prediction:
    dataset: Dataset
    rows: Ints
    neighbors: Neighbors
    votes: Votes
    far: Bools
    settings: Settings
    zero: Bools | None  # under cosine, the rows that have no direction

    def notices(self) -> list[Message]:
        dataset, notices = self.dataset, []
        for wording, marked in ((Code.FAR_ROWS, self.far), (Code.ZERO_VECTORS, self.zero)):
            rows = self.rows[:0] if marked is None else self.rows[marked]
            notices += about_rows(dataset, wording, rows)
        return notices


def predict(model: Model, rows: Ints, settings: Settings, work: Work = UNWATCHED) -> Prediction:
    dataset = model.dataset
    points = model.encoder.points(dataset, rows, work)
    found = model.neighbors(points, settings.k, rows, work)
    votes = count_votes(dataset.labels[found.rows], found.distances, settings.weighting, class_costs(dataset, settings))
    zero = np.asarray(~points.any(axis=1)) if settings.angular else None
    far = model.are_far(found.distances[:, 0], work) | model.encoder.lack_known_words(points)
    return Prediction(dataset, rows, found, votes, far, settings, zero)
