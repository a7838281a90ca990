"""Each row's nearest rows among all, whatever their classes; and the rows that stand out by that."""

import math
from dataclasses import dataclass, replace

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.media.pictures import resized
from knn_gui.data.table import Kind
from knn_gui.data.values.categories import NONE
from knn_gui.learning.experiment import NO_CACHE, Cache, Experiment
from knn_gui.learning.model.index.exact import Index
from knn_gui.learning.model.rule import Answers, NoVote
from knn_gui.learning.model.search import Search, check_k
from knn_gui.learning.model.sureness import WIDE
from knn_gui.learning.predictors import build_search
from knn_gui.learning.scoring.copies import copies_among, united
from knn_gui.learning.scoring.row_answers import Part
from knn_gui.work import UNWATCHED, Work

MOST_UNUSUAL = 20
COMPANY = 5  # rows, so that a pair of strangers does not hide each other
ALTERED_COPY = 0.35  # of the usual reach. A photo that was cropped, or a text with a word changed, is that near.


RESIZED_COPY, TINY_SIDE = 0.15, 8  # The photo model sees a lower resolution as a change, and so few pixels do not.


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
        share = ALTERED_COPY**2 if angular else ALTERED_COPY  # Cosine goes with a length's square.
        found = [(rows, answers.around.rows, answers.around.distances) for rows, answers in parts]
        sets = united(sets, _first_within(len(dataset), found, share), _resized_copies(dataset, everyone, work))
    in_table = np.bincount(sets[dataset.own_rows], minlength=len(dataset))
    standouts = []
    for rows, answers in parts:
        apart = answers.around.distances[:, :COMPANY].mean(axis=1)
        unusual = rows[np.argsort(-apart, kind="stable")[: min(MOST_UNUSUAL, math.ceil(len(rows) / 5))]]
        copies = rows[in_table[sets[rows]] > (rows < len(dataset.table))]
        copies = copies[np.argsort(sets[copies], kind="stable")]
        standouts.append(Standouts(unusual, copies, copies[sets[copies] < copies]))
    return standouts


def _first_within(count: int, found: list[tuple[Ints, Ints, Floats]], share: float) -> Ints:
    """For each row, the first one within that share of its reach, or itself. `found` has rows, neighbors, distances."""
    usual, first = np.median(found[0][2][:, -1]), np.arange(count)
    for rows, neighbors, distances in found:
        is_close = distances <= share * np.minimum(distances[:, -1:], usual)
        first[rows] = np.where(is_close, neighbors, rows[:, None]).min(axis=1).clip(max=rows)
    return first


def _resized_copies(dataset: Dataset, rows: Ints, work: Work) -> Ints:
    def tiny(row: int) -> Floats | None:
        pixels = dataset.picture(row)
        return None if pixels is None else resized(pixels, TINY_SIDE, TINY_SIDE, 3).ravel().astype(float)

    is_of_pictures = [feature.kind for feature in dataset.features] == [Kind.PICTURE]
    shrunk = dict(zip(rows.tolist(), work.each(tiny, rows.tolist()), strict=True)) if is_of_pictures else {}
    known = {row: point for row, point in shrunk.items() if point is not None}
    if len(known) < 2:
        return np.arange(len(dataset))
    rows, points = np.array([*known]), np.array([*known.values()])
    found = Index(points).search(points, min(WIDE, len(rows) - 1), np.arange(len(rows)), work)
    return _first_within(len(dataset), [(rows, rows[found.rows], found.distances)], RESIZED_COPY)
