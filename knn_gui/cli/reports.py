"""What the commands' reports share, as JSON-ready values."""

import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

from knn_gui.arrays import Ints
from knn_gui.data.categories import NONE
from knn_gui.data.dataset import Dataset
from knn_gui.data.roles import label_candidates
from knn_gui.learning.advice import varying_features
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.search.index import Neighbors
from knn_gui.learning.settings import Settings
from knn_gui.learning.training import suggested_sample, too_wide_to_learn
from knn_gui.learning.votes import Votes, class_shares
from knn_gui.messages import Code, Message, ModelCode

Report = dict[str, Any]


def overview(experiment: Experiment, notices: Iterable[Message]) -> Report:
    dataset = experiment.dataset
    used = varying_features(dataset)
    names = dataset.table.names
    return {
        "notices": list(dict.fromkeys(map(str, [*dataset.notices, *notices]))),
        "rows": len(dataset.labelled),
        "label": dataset.label_name,
        "label_candidates": [names[at] for at in label_candidates(dataset.table)],
        "features": [dataset.features[at].name for at in used],
        "classes": dataset.classes,
        "reading": {name: value for name, value in vars(dataset.table.reading).items() if value is not None},
        "model": experiment.settings.flags(),
    }


def prediction_rows(
    dataset: Dataset, rows: Ints, neighbors: Neighbors, votes: Votes, settings: Settings, **more: Any
) -> list[Report]:
    """`more` holds further keys, each with an array of one value per row."""
    names = np.array(dataset.classes, dtype=object)
    labels = dataset.labels[neighbors.rows]
    columns = {
        "row": dataset.numbers(rows),
        "predicted": names[votes.winner],
        "neighbors": neighbors.rows + 1,
        "distances": neighbors.distances * settings.unit,
        "vote_share": votes.share,
        "shares": class_shares(labels, neighbors.distances, settings.weighting, len(names)),
        "tie": votes.tied,
        **more,
    }
    lines = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [
        dict(zip(columns, line, strict=True)) | ({} if label == NONE else {"actual": dataset.classes[label]})
        for line, label in zip(lines, dataset.labels[rows].tolist(), strict=True)
    ]


def warn_if_slow(experiment: Experiment) -> list[Message]:
    """On standard error at once, since the report would come too late."""
    if wide := too_wide_to_learn(experiment.dataset):
        notice = ModelCode.TOO_MANY_VALUES(column=wide.name, count=len(wide.categories))
        print(f"\r{notice} Use --ignore.", file=sys.stderr)
        return [notice]
    sample = suggested_sample(experiment.dataset, experiment.settings)
    if sample is None:
        return []
    notice = Code.SLOW_TRAINING(rows=len(experiment.dataset.labelled), sample=sample)
    print(f"\r{notice} Use --sample {sample}.", file=sys.stderr)
    return [notice]
