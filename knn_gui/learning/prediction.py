"""Classifies new rows, and sets the results beside the user's own columns."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Bools, Ints, blocks
from knn_gui.data.dataset import Dataset
from knn_gui.data.export import Cell, Sheet, original_rows
from knn_gui.language import tr
from knn_gui.learning.costs import class_costs
from knn_gui.learning.model import Model
from knn_gui.learning.search import Neighbors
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

    def notices(self) -> list[Message]:
        dataset, far = self.dataset, self.rows[self.far]
        in_first = far < len(dataset.table)
        own, added = dataset.numbers(far[in_first]).tolist(), dataset.numbers(far[~in_first]).tolist()
        notices = [Code.FAR_ROWS(rows=own)] if own else []
        if added:
            notices.append(Code.IN_FILE(file=dataset.inputs[-1].name, notice=Code.FAR_ROWS(rows=added)))
        return notices


def predict(model: Model, rows: Ints, settings: Settings, work: Work = UNWATCHED) -> Prediction:
    found = model.neighbors_of_rows(rows, settings.k, work)
    votes = count_votes(
        model.dataset.labels[found.rows], found.distances, settings.weighting, class_costs(model.dataset, settings)
    )
    return Prediction(model.dataset, rows, found, votes, model.are_far(found.distances[:, 0], work))


def prediction_sheet(prediction: Prediction) -> Sheet:
    """Every row of the file that was classified. Those that needed no class have nothing added."""
    dataset, votes = prediction.dataset, prediction.votes
    table = dataset.inputs[-1]
    place = np.full(len(table), -1)
    place[dataset.numbers(prediction.rows) - 1] = np.arange(len(prediction.rows))
    added = [tr("predicted"), tr("vote share"), tr("neighbor rows"), tr("tie"), tr("far from training data")]
    while set(added) & set(table.names):
        added = [f"{name} (k-NN)" for name in added]
    flag = {True: tr("yes"), False: tr("no")}

    def rows() -> Iterator[list[Cell]]:
        for cells, at in zip(original_rows(table), place, strict=True):
            if at < 0:
                yield [*cells, *[""] * len(added)]
                continue
            # A spreadsheet would take 1,234 for a number and 1-2-3 for a date.
            neighbors = " | ".join(map(str, (prediction.neighbors.rows[at] + 1).tolist()))
            verdict: list[Cell] = [dataset.classes[votes.winner[at]], round(float(votes.share[at]), 4), neighbors]
            yield [*cells, *verdict, flag[bool(votes.tied[at])], flag[bool(prediction.far[at])]]

    return Sheet([*table.names, *added], rows(), len(table), table.reading.decimal or ".")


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
