"""Each row's nearest rows among all, whatever their classes; and the rows that stand out by that."""

import math
from dataclasses import dataclass, replace

import numpy as np

from knn_gui.arrays import Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.values.categories import NONE
from knn_gui.learning.experiment import NO_CACHE, Cache, Experiment
from knn_gui.learning.model.rule import Answers, NoVote
from knn_gui.learning.model.search import Search, check_k
from knn_gui.learning.predictors import build_search
from knn_gui.learning.scoring.copies import copies_among, united
from knn_gui.learning.scoring.row_answers import Part
from knn_gui.work import UNWATCHED, Work

MOST_UNUSUAL = 20
COMPANY = 5  # rows, so that a pair of strangers does not hide each other
ALTERED_COPY = 0.35  # of the usual reach. A photo that was saved again, or a text with a word changed, is that near.


LONE_COPY = 0.6  # of the distance to the second nearest, for a photo that has lost much, as at half its size


def search_of_all(experiment: Experiment, work: Work = UNWATCHED, cache: Cache = NO_CACHE) -> Search:
    """Among all the table's rows. It knows none of their classes, and so outlasts the giving of one."""
    dataset, settings, metric = experiment.dataset, experiment.settings.for_search(), experiment.metric

    def build() -> Search:
        search = build_search(dataset, dataset.own_rows, settings, metric, work, dataset.fitted_rows)
        return replace(search, labels=np.full(len(search.rows), NONE, np.int16))

    rows = (dataset.features, dataset.own_rows_key) if dataset.is_mostly_unlabelled else dataset
    return cache.get(("all rows", rows, settings, metric), build, 2 * len(dataset) * dataset.width)


def nearest_rows(
    experiment: Experiment, rows: Ints, work: Work = UNWATCHED, cache: Cache = NO_CACHE, depth: int = 1
) -> Answers:
    """The k nearest of the table's rows, and up to `depth` if there are that many. No row finds itself."""
    dataset, k = experiment.dataset, experiment.settings.k
    dataset.check_settled()
    search = search_of_all(experiment, work.aside(), cache)
    others = len(search.rows) - bool((rows < len(dataset.table)).any())
    check_k(k, others, len(rows))
    points = search.encoder.row_queries(dataset, rows, work.aside())
    return NoVote(k).decide(search.neighbors(points, max(k, min(depth, others)), rows, work=work))


@dataclass(frozen=True, eq=False)
class Standouts:
    """Of one file's rows, held against the table's."""

    unusual: Ints  # the farthest from their nearest rows first
    copies: Ints  # the rows that have a copy or near copy, set by set
    spare: Ints  # those of them whose copy is an earlier row


def standouts_of(dataset: Dataset, parts: list[Part], angular: bool, work: Work = UNWATCHED) -> list[Standouts]:
    """The first part is of the table's own rows, and any other of the second file's."""
    everyone = np.concatenate([rows for rows, _ in parts])
    sets = np.arange(len(dataset))
    sets[everyone] = everyone[copies_among(dataset, everyone, work).near]
    if all(feature.content and feature.content.encoder != "pixels" for feature in dataset.features):
        sets = united(sets, _altered_copies(len(dataset), parts, angular))
    in_table = np.bincount(sets[dataset.own_rows], minlength=len(dataset))
    standouts = []
    for rows, answers in parts:
        apart = answers.around.distances[:, :COMPANY].mean(axis=1)
        unusual = rows[np.argsort(-apart, kind="stable")[: min(MOST_UNUSUAL, math.ceil(len(rows) / 5))]]
        copies = rows[in_table[sets[rows]] > (rows < len(dataset.table))]
        copies = copies[np.argsort(sets[copies], kind="stable")]
        standouts.append(Standouts(unusual, copies, copies[sets[copies] < copies]))
    return standouts


def _altered_copies(count: int, parts: list[Part], angular: bool) -> Ints:
    """For each row, the first that is that near, or itself. Models and words leave any other two rows far apart."""
    share, lone_share = np.array([ALTERED_COPY, LONE_COPY]) ** (
        2 if angular else 1
    )  # Cosine goes with a length's square.
    usual, first = np.median(parts[0][1].around.distances[:, -1]), np.arange(count)
    for rows, answers in parts:
        distances = answers.around.distances
        is_close = distances <= share * np.minimum(distances[:, -1:], usual)
        if distances.shape[1] > 1:
            is_close[:, 0] |= distances[:, 0] <= lone_share * np.minimum(distances[:, 1], usual)
        first[rows] = np.where(is_close, answers.around.rows, rows[:, None]).min(axis=1).clip(max=rows)
    return first
