"""A learned linear map as a sheet: the matrix, or the table in its space."""

from collections.abc import Iterator

import numpy as np

from knn_gui.arrays import Floats, blocks
from knn_gui.export.sheets import Cell, Sheet
from knn_gui.language import tr
from knn_gui.learning.encoders.encoder import Encoder
from knn_gui.learning.experiment import Experiment
from knn_gui.work import Work


def transformed_sheet(experiment: Experiment, work: Work) -> Sheet:
    """Every row in the learned space, where Euclidean distance is the model's distance."""
    dataset = experiment.dataset
    encoder, transform = _learned(experiment, work)

    def rows() -> Iterator[list[Cell]]:
        for block in blocks(len(dataset.table), 1000):
            own = np.arange(block.start, block.stop)
            for row, point in zip(own, encoder.points(dataset, own) @ transform.T, strict=True):
                yield [*point.tolist(), dataset.cell(int(row), dataset.roles.label)]

    names = [tr("Learned {number}", number=number + 1) for number in range(len(transform))]
    return Sheet([*names, dataset.label_name], rows(), len(dataset.table))


def matrix_sheet(experiment: Experiment, work: Work, squared: bool) -> Sheet:
    """L, which maps scaled features as Lx, or M = LᵀL."""
    encoder, transform = _learned(experiment, work)
    names = encoder.names(experiment.dataset)
    titles = names if squared else [tr("Learned {number}", number=number + 1) for number in range(len(transform))]
    lines = (transform[:, at] @ transform if squared else transform[at] for at in range(len(titles)))
    rows = ([title, *line.tolist()] for title, line in zip(titles, lines, strict=True))
    return Sheet(["M" if squared else "L", *names], rows, len(titles))


def _learned(experiment: Experiment, work: Work) -> tuple[Encoder, Floats]:
    search = experiment.predictor(work).search
    assert search.distance.transform is not None
    return search.encoder, search.distance.transform * experiment.settings.unit
