"""Tests a model. One search serves every k and both vote weightings, which then only recount."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints, blocks
from knn_gui.data.dataset import Dataset
from knn_gui.learning.lmnn.learned import Learned
from knn_gui.learning.model import Model, check_k
from knn_gui.learning.search import Neighbors
from knn_gui.learning.settings import Protocol, Settings
from knn_gui.learning.splits import Split, make_splits
from knn_gui.learning.votes import Votes, count_votes, winners_by_k
from knn_gui.messages import Code, Message
from knn_gui.work import UNWATCHED, Work

Z_95 = 1.959963984540054


@dataclass(frozen=True, eq=False)
class Tested:
    """The neighbors of every tested row, each from the model that tested it. Distances are for margin 1."""

    dataset: Dataset
    splits: list[Split]
    rows: Ints  # ascending
    neighbors: Neighbors
    neighbor_labels: Ints
    largest_class_errors: int
    notices: tuple[Message, ...]
    _errors_by_k: dict[str, Ints] = field(default_factory=dict)

    @property
    def depth(self) -> int:
        return int(self.neighbor_labels.shape[1])

    def errors_by_k(self, weights: str) -> Ints:
        """The number of errors for k = 1, 2 and so on."""
        if weights not in self._errors_by_k:
            winners = winners_by_k(self.neighbor_labels, self.neighbors.distances, weights)
            self._errors_by_k[weights] = np.count_nonzero(winners != self.dataset.labels[self.rows], axis=1)
        return self._errors_by_k[weights]

    def score(self, settings: Settings) -> "Score":
        k, count = settings.k, len(self.dataset.classes)
        votes = count_votes(self.neighbor_labels[:, :k], self.neighbors.distances[:, :k], settings.weights)
        actual = self.dataset.labels[self.rows]
        confusion = np.bincount(actual * count + votes.winner, minlength=count**2).reshape(count, count)
        return Score(self, settings, actual, votes, confusion)


@dataclass(frozen=True, eq=False)
class Score:
    tested: Tested
    settings: Settings
    actual: Ints
    votes: Votes
    confusion: Ints  # a row per actual class

    @property
    def count(self) -> int:
        return len(self.actual)

    @property
    def errors(self) -> int:
        return self.count - int(self.confusion.trace())

    @property
    def wrong(self) -> Bools:
        return np.asarray(self.actual != self.votes.winner)

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.errors, self.count)

    @property
    def precision(self) -> Floats:
        """NaN for a class that was never predicted."""
        return _shares(self.confusion.diagonal(), self.confusion.sum(axis=0))

    @property
    def recall(self) -> Floats:
        """NaN for a class that was never tested."""
        return _shares(self.confusion.diagonal(), self.confusion.sum(axis=1))

    def rows_in_cell(self, actual: int, predicted: int) -> Ints:
        return np.asarray(self.tested.rows[(self.actual == actual) & (self.votes.winner == predicted)])


def run_test(
    dataset: Dataset,
    settings: Settings,
    protocol: Protocol,
    metrics: Sequence[Learned] | None = None,
    depth: int = 1,
    work: Work = UNWATCHED,
) -> Tested:
    """Finds at least k neighbors, and `depth` if there are that many. LMNN needs one of `metrics` per split."""
    splits = make_splits(dataset, protocol)
    rows = np.sort(np.concatenate([split.test for split in splits]))
    voters = min(split.voters for split in splits)
    check_k(settings.k, voters, len(rows))
    depth = max(settings.k, min(depth, voters))
    found = Neighbors(np.empty((len(rows), depth), np.int32), np.empty((len(rows), depth)))
    labels = np.empty((len(rows), depth), np.int16)
    zero_rows: set[int] = set()
    largest_class_errors = 0
    for number, split in enumerate(splits):
        model = Model(dataset, split.train, settings, metrics[number] if metrics else None, work)
        points = model.encoder.points(dataset, split.test, work)
        part = model.neighbors(points, depth, split.test, work.part(number, len(splits)))
        places = np.searchsorted(rows, split.test)
        for block in blocks(len(places), 200_000 // depth):
            work.check()
            found.rows[places[block]], found.distances[places[block]] = part.rows[block], part.distances[block]
            labels[places[block]] = dataset.labels[part.rows[block]]
        largest = np.bincount(dataset.labels[split.train]).argmax()
        largest_class_errors += int(np.count_nonzero(dataset.labels[split.test] != largest))
        if settings.angular:
            zero_rows.update(split.test[~points.any(axis=1)].tolist(), split.train[~model.points.any(axis=1)].tolist())

    notices = _unseen_categories(dataset, splits[0]) if protocol.kind in ("first", "holdout") else []
    if zero_rows:
        notices.append(Code.ZERO_VECTORS(rows=dataset.numbers(np.array(sorted(zero_rows))).tolist()))
    if protocol.kind == "first" and (uneven := _uneven_classes(dataset, splits[0])):
        notices.append(Code.UNEVEN_FIRST_ROWS(names=uneven))
    if protocol.kind == "loo" and settings.learned:
        notices.append(Code.OPTIMISTIC())
    return Tested(dataset, splits, rows, found, labels, largest_class_errors, tuple(notices))


def wilson_interval(errors: float, count: int) -> tuple[float, float]:
    center = (errors + Z_95**2 / 2) / (count + Z_95**2)
    half = Z_95 * math.sqrt(max(0.0, errors * (count - errors)) / count + Z_95**2 / 4) / (count + Z_95**2)
    return max(0.0, center - half), min(1.0, center + half)


def _shares(parts: Ints, wholes: Ints) -> Floats:
    return np.asarray(np.divide(parts, wholes, out=np.full(len(parts), np.nan), where=wholes > 0))


def _uneven_classes(dataset: Dataset, split: Split) -> list[str]:
    """Those that never train, or whose number among the tested rows is over three deviations from its due."""
    tested, trained = (
        np.bincount(dataset.labels[rows], minlength=len(dataset.classes)) for rows in (split.test, split.train)
    )
    share = len(split.test) / (len(split.test) + len(split.train))
    due = share * (tested + trained)
    uneven = (np.abs(tested - due) > 3 * np.sqrt(due * (1 - share)) + 0.5) | ((trained == 0) & (tested > 0))
    return [dataset.classes[label] for label in np.flatnonzero(uneven)]


def _unseen_categories(dataset: Dataset, split: Split) -> list[Message]:
    notices = []
    for feature in (feature for feature in dataset.features if feature.is_category):
        tested = feature.values[split.test]
        unseen = np.unique(tested[~np.isin(tested, feature.values[split.train]) & ~np.isnan(tested)])
        if len(unseen):
            notices.append(Code.UNSEEN_CATEGORIES(column=feature.name, names=list(map(feature.text, unseen))))
    return notices
