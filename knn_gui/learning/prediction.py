"""Classifies new rows, and sets the results beside the user's own columns."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Bools, Ints, blocks
from knn_gui.data.dataset import Dataset, about_rows
from knn_gui.data.export import Cell, Sheet
from knn_gui.language import tr
from knn_gui.learning.costs import class_costs
from knn_gui.learning.model import Model
from knn_gui.learning.search.index import Neighbors
from knn_gui.learning.settings import Settings
from knn_gui.learning.votes import Votes, count_votes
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


def transformed_sheet(model: Model, unit: float) -> Sheet:
    """Every row in the learned space, where Euclidean distance is the model's distance."""
    dataset, transform = model.dataset, model.transform
    assert transform is not None

    def rows() -> Iterator[list[Cell]]:
        for block in blocks(len(dataset.table), 1000):
            own = np.arange(block.start, block.stop)
            for row, point in zip(own, model.encoder.points(dataset, own) @ transform.T * unit, strict=True):
                yield [*point.tolist(), dataset.cell(int(row), dataset.roles.label)]

    names = [tr("Learned {number}", number=number + 1) for number in range(len(transform))]
    return Sheet([*names, dataset.label_name], rows(), len(dataset.table))


def matrix_sheet(model: Model, unit: float, squared: bool) -> Sheet:
    """L, which maps scaled features as Lx, or M = LᵀL."""
    assert model.transform is not None
    transform, names = model.transform * unit, model.encoder.names(model.dataset)
    titles = names if squared else [tr("Learned {number}", number=number + 1) for number in range(len(transform))]
    lines = (transform[:, at] @ transform if squared else transform[at] for at in range(len(titles)))
    rows = ([title, *line.tolist()] for title, line in zip(titles, lines, strict=True))
    return Sheet(["M" if squared else "L", *names], rows, len(titles))
