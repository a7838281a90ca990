"""The parts of the commands' reports, as JSON-ready values."""

from typing import Any

import numpy as np

from knn_gui.arrays import Ints
from knn_gui.data.categories import NONE
from knn_gui.data.dataset import Dataset
from knn_gui.learning.advice import dataset_advice, scaling_advice
from knn_gui.learning.encoding import fit_encoder
from knn_gui.learning.lmnn.learned import Learned
from knn_gui.learning.search import Neighbors
from knn_gui.learning.votes import Votes
from knn_gui.messages import Message
from knn_gui.project import Project
from knn_gui.work import Work

Report = dict[str, Any]


def overview(project: Project, notices: list[Message], work: Work) -> Report:
    dataset, settings = project.dataset, project.settings
    used = sorted(set(fit_encoder(dataset, dataset.labelled, "none").feature.tolist()))
    everything = [*dataset.notices, *dataset_advice(dataset, work), *scaling_advice(dataset, settings), *notices]
    return {
        "notices": list(map(str, everything)),
        "rows": len(dataset.labelled),
        "label": dataset.label_name,
        "features": [dataset.features[at].name for at in used],
        "classes": dataset.classes,
        "reading": {name: value for name, value in vars(dataset.table.reading).items() if value is not None},
        "model": settings.flags(),
    }


def prediction_rows(dataset: Dataset, rows: Ints, neighbors: Neighbors, votes: Votes, unit: float) -> list[Report]:
    names = np.array(dataset.classes, dtype=object)
    columns = {
        "row": dataset.numbers(rows),
        "predicted": names[votes.winner],
        "neighbors": neighbors.rows + 1,
        "distances": neighbors.distances * unit,
        "vote_share": votes.share,
        "tie": votes.tied,
    }
    lines = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [
        dict(zip(columns, line, strict=True)) | ({} if label == NONE else {"actual": dataset.classes[label]})
        for line, label in zip(lines, dataset.labels[rows].tolist(), strict=True)
    ]


def lmnn_details(project: Project, learned: Learned) -> Report:
    dataset, settings = project.dataset, project.settings
    return {
        "objective": learned.last.objective * settings.margin,
        "lower_bound": learned.last.bound * settings.margin,
        "gap": learned.last.gap,
        "impostors": learned.last.impostors,
        "coordinates": fit_encoder(dataset, dataset.labelled, "none").names(dataset),
        "transform": (learned.mapping() * settings.unit).tolist(),
        "mapping": (learned.mapping(settings.strength, settings.dims) * settings.unit).tolist(),
    }
