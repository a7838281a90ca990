"""Each row's nearest rows among all, whatever their classes; and the rows that stand out by that."""

import math
from dataclasses import dataclass, replace

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.values.categories import NONE
from knn_gui.learning.experiment import NO_CACHE, Cache, Experiment
from knn_gui.learning.model.rule import Answers, NoVote
from knn_gui.learning.model.search import Search, check_k
from knn_gui.learning.predictors import build_search
from knn_gui.learning.scoring.copies import copy_reach
from knn_gui.work import UNWATCHED, Work

MOST_UNUSUAL = 20
COMPANY = 5  # rows, so that a pair of strangers does not hide each other
ALTERED_COPY = 0.35  # of the usual reach. A photo that was saved again, or a text with a word changed, is that near.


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

    @staticmethod
    def of(dataset: Dataset, search: Search, rows: Ints, answers: Answers, usual: float) -> "Standouts":
        distances = _lengths(search, answers)
        count = min(MOST_UNUSUAL, math.ceil(len(rows) / 5))
        unusual = rows[np.argsort(-distances[:, :COMPANY].mean(axis=1), kind="stable")[:count]]
        # Models and words leave every two rows far apart. Pixels and columns do not, and chance has its say.
        is_spacious = all(each.content and each.content.encoder != "pixels" for each in dataset.features)
        share = ALTERED_COPY if is_spacious else copy_reach(distances.shape[1], len(search.encoder))
        is_close = distances <= share * np.minimum(distances[:, -1:], usual)
        first = np.where(is_close, answers.around.rows, len(dataset)).min(axis=1)
        copies = np.flatnonzero(is_close[:, 0])
        copies = copies[np.argsort(np.minimum(first, rows)[copies], kind="stable")]
        return Standouts(unusual, rows[copies], rows[first < rows])


def standouts_of(dataset: Dataset, search: Search, parts: list[tuple[Ints, Answers]]) -> list[Standouts]:
    """The first part is of the table's own rows."""
    usual = float(np.median(_lengths(search, parts[0][1])[:, -1]))
    return [Standouts.of(dataset, search, rows, answers, usual) for rows, answers in parts]


def _lengths(search: Search, answers: Answers) -> Floats:
    """Cosine distance goes with the square of a length."""
    distances = answers.around.distances
    return np.sqrt(distances) if search.distance.angular else distances
