"""What is said of the rows while they are being labelled: a guess for each, or else only its nearest rows."""

from dataclasses import replace

import numpy as np

from knn_gui.data.dataset import Dataset
from knn_gui.data.roles import Task
from knn_gui.data.values.categories import NONE
from knn_gui.learning.experiment import Cache, Experiment
from knn_gui.learning.labelling.similar import nearest_rows
from knn_gui.learning.model.sureness import WIDE
from knn_gui.learning.scoring.row_answers import Part, RowAnswers
from knn_gui.learning.settings import Settings
from knn_gui.work import Work

SIMILAR_ROWS = 5


def starting_k(dataset: Dataset) -> int:
    """A class that has one example so far would be outvoted by any larger k."""
    if dataset.roles.task is Task.NOTHING:
        return SIMILAR_ROWS
    return 1 if dataset.is_mostly_unlabelled else Settings().k


def for_guessing(experiment: Experiment) -> Experiment:
    """With no more voters than there are, and no promise, since no rows are tested to keep one by."""
    dataset, settings = experiment.dataset, experiment.settings
    if not len(dataset.labelled):
        return for_finding(experiment)
    guessing = replace(experiment.essentials(), settings=settings.changed(k=min(settings.k, len(dataset.labelled))))
    return guessing.as_far_as_trained()


def for_finding(experiment: Experiment) -> Experiment:
    """Its k is the number of similar rows to show. Only with nothing to predict is that all that k means."""
    dataset, k = experiment.dataset, experiment.settings.k
    k = k if dataset.roles.task is Task.NOTHING else max(k, SIMILAR_ROWS)
    settings = experiment.settings.changed(k=max(1, min(k, len(dataset.own_rows) - 1)), weights="uniform")
    return replace(experiment.essentials(), settings=settings).as_far_as_trained()


def guessed_parts(experiment: Experiment, work: Work, cache: Cache) -> list[Part]:
    """A row that has a class gets no guess. With no class at all there is a part for each file."""
    guessing, dataset = for_guessing(experiment), experiment.dataset
    if len(dataset.labelled):
        rows = guessing.untrained_rows()
        return [(rows, guessing.predict(rows, work, cache, WIDE))] if len(rows) else []
    files = [dataset.own_rows, *([np.arange(len(dataset.table), len(dataset))] if dataset.second else [])]
    key = "similar", dataset.features, dataset.own_rows_key, guessing.settings
    return cache.get(
        key,
        lambda: [
            (rows, nearest_rows(guessing, rows, work.part(at, len(files)), cache, WIDE))
            for at, rows in enumerate(files)
        ],
        len(dataset) * WIDE,
    )


def changed_guesses(before: RowAnswers, after: RowAnswers) -> int:
    """Among the rows that had a guess and still have one. Both must be of the same rows."""
    places = {name: label for label, name in enumerate(after.dataset.classes)}
    earlier = np.array([*(places.get(name, len(places)) for name in before.dataset.classes), NONE])[before.predicted]
    return int(np.count_nonzero((earlier != after.predicted) & (earlier != NONE) & (after.predicted != NONE)))
