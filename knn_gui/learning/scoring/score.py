"""Tests a model. One search serves every k, vote weighting and cost, which then only recount."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints, blocks
from knn_gui.data.dataset import Dataset, about_rows
from knn_gui.learning.costs import class_costs
from knn_gui.learning.metrics import LearnedMetric
from knn_gui.learning.model.index.exact import Neighbors
from knn_gui.learning.model.rule import Votes, Weighting, class_shares, count_votes, winners_by_k
from knn_gui.learning.model.search import Model, check_k
from knn_gui.learning.scoring.splits import Split, make_splits
from knn_gui.learning.settings import Settings, Validation
from knn_gui.messages import Code, Message, ModelCode
from knn_gui.work import UNWATCHED, Work

Z_95 = 1.959963984540054


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The neighbors of every tested row, each from the model that tested it. Distances are for margin 1."""

    dataset: Dataset
    splits: list[Split]
    rows: Ints  # ascending
    neighbors: Neighbors
    neighbor_labels: Ints
    largest_class_errors: int
    notices: tuple[Message, ...]
    _errors_by_k: dict[Weighting, Ints] = field(default_factory=dict)

    @property
    def depth(self) -> int:
        return int(self.neighbor_labels.shape[1])

    @cached_property
    def folds(self) -> Ints:
        """For each tested row, the position of its split."""
        folds = np.empty(len(self.rows), np.intp)
        for number, split in enumerate(self.splits):
            folds[np.searchsorted(self.rows, split.test)] = number
        return folds

    def errors_by_k(self, weights: Weighting) -> Ints:
        """The number of errors for k = 1, 2 and so on."""
        if weights not in self._errors_by_k:
            winners = winners_by_k(self.neighbor_labels, self.neighbors.distances, weights)
            self._errors_by_k[weights] = np.count_nonzero(winners != self.dataset.labels[self.rows], axis=1)
        return self._errors_by_k[weights]

    def score(self, settings: Settings) -> "Score":
        k, count, costs = settings.k, len(self.dataset.classes), class_costs(self.dataset, settings)
        votes = count_votes(self.neighbor_labels[:, :k], self.neighbors.distances[:, :k], settings.weighting, costs)
        actual = self.dataset.labels[self.rows]
        confusion = np.bincount(actual * count + votes.winner, minlength=count**2).reshape(count, count)
        return Score(self, settings, actual, votes, confusion, costs)


@dataclass(frozen=True, eq=False)
class Score:
    held_out: HeldOut
    settings: Settings
    actual: Ints
    votes: Votes
    confusion: Ints  # a row per actual class
    costs: Floats | None  # of missing a row of each class

    @property
    def dataset(self) -> Dataset:
        return self.held_out.dataset

    @property
    def rows(self) -> Ints:
        return self.held_out.rows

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

    @property
    def f1(self) -> Floats:
        """The harmonic mean of precision and recall. NaN for a class that was neither tested nor predicted."""
        return _shares(2 * self.confusion.diagonal(), self.confusion.sum(axis=0) + self.confusion.sum(axis=1))

    @property
    def losses(self) -> Floats:
        """What each tested row cost: 0 if it was right, else its class's cost, or 1."""
        return self.losses_of(self.votes.winner)

    @property
    def cost(self) -> float:
        """Per row. With no costs it is the share of errors."""
        return float(self.losses.mean())

    @cached_property
    def majority_cost(self) -> float:
        """Per row, had the costs no say in the decisions."""
        majority = self.held_out.score(self.settings.changed(costs=(), balanced=False))
        return float(self.losses_of(majority.votes.winner).mean())

    @cached_property
    def constant_answer(self) -> tuple[int, float]:
        """The one class that is cheapest to give every tested row, and what that costs per row."""
        stakes = self.confusion.sum(axis=1) * (1.0 if self.costs is None else self.costs)
        return int(stakes.argmax()), float(stakes.sum() - stakes.max()) / self.count

    def losses_of(self, winners: Ints) -> Floats:
        """`winners` has a class for each tested row along its last axis."""
        return np.asarray((winners != self.actual) * (1.0 if self.costs is None else self.costs[self.actual]))

    def cost_by_k(self) -> Floats:
        """The cost per row for k = 1, 2 and so on."""
        tested, weighting = self.held_out, self.settings.weighting
        if self.costs is None:
            return np.asarray(tested.errors_by_k(weighting) / self.count)
        winners = winners_by_k(tested.neighbor_labels, tested.neighbors.distances, weighting, self.costs)
        return np.array([self.losses_of(line).mean() for line in winners])

    def training_cost_by_k(self, metrics: Sequence[LearnedMetric] | None, work: Work = UNWATCHED) -> Floats:
        """The same on some training rows, each of which is its own nearest neighbor, as when a model overfits."""
        dataset, train = self.dataset, self.held_out.splits[0].train
        model = Model(dataset, train, self.settings, metrics[0] if metrics else None, work, compact=True)
        places = np.arange(0, len(train), 1 + len(train) // 1000)
        found = model.neighbors(model.points[places], self.held_out.depth, None, work)
        actual = dataset.labels[train[places]]
        winners = winners_by_k(dataset.labels[found.rows], found.distances, self.settings.weighting, self.costs)
        return np.asarray(((winners != actual) * (1.0 if self.costs is None else self.costs[actual])).mean(axis=1))

    def shares(self, places: slice | Ints = slice(None)) -> Floats:
        """Each class's share of the vote for the tested rows at these places, shape (rows, classes)."""
        tested, k = self.held_out, self.settings.k
        labels, distances = tested.neighbor_labels[places, :k], tested.neighbors.distances[places, :k]
        return class_shares(labels, distances, self.settings.weighting, len(tested.dataset.classes))

    def rows_in_cell(self, actual: int, predicted: int) -> Ints:
        return np.asarray(self.rows[(self.actual == actual) & (self.votes.winner == predicted)])


def run_test(
    dataset: Dataset,
    settings: Settings,
    validation: Validation,
    metrics: Sequence[LearnedMetric] | None = None,
    depth: int = 1,
    work: Work = UNWATCHED,
) -> HeldOut:
    """Finds at least k neighbors, and `depth` if there are that many. A learner needs one of `metrics` per split."""
    splits = make_splits(dataset, validation, work)
    rows = np.sort(np.concatenate([split.test for split in splits]))
    voters = min(split.voters for split in splits)
    check_k(settings.k, voters, len(rows))
    depth = max(settings.k, min(depth, voters))
    found = Neighbors(np.empty((len(rows), depth), np.int32), np.empty((len(rows), depth)))
    labels = np.empty((len(rows), depth), np.int16)
    zero_rows: set[int] = set()
    largest_class_errors = 0
    for number, split in enumerate(splits):
        model = Model(dataset, split.train, settings, metrics[number] if metrics else None, work, compact=True)
        points = model.encoder.points(dataset, split.test, work)
        part = model.neighbors_in_test(points, split.test, depth, split.groups, work.part(number, len(splits)))
        places = np.searchsorted(rows, split.test)
        for block in blocks(len(places), 200_000 // depth):
            work.check()
            found.rows[places[block]], found.distances[places[block]] = part.rows[block], part.distances[block]
            labels[places[block]] = dataset.labels[part.rows[block]]
        largest = np.bincount(dataset.labels[split.train]).argmax()
        largest_class_errors += int(np.count_nonzero(dataset.labels[split.test] != largest))
        if settings.angular:
            zero_rows.update(split.test[~points.any(axis=1)].tolist(), split.train[~model.points.any(axis=1)].tolist())

    notices = _unseen_categories(dataset, splits[0]) if validation.kind in ("first", "holdout") else []
    notices += about_rows(dataset, Code.ZERO_VECTORS, np.array(sorted(zero_rows), np.intp))
    if validation.kind == "first" and (uneven := _uneven_classes(dataset, splits[0])):
        notices.append(Code.UNEVEN_FIRST_ROWS(names=uneven))
    if validation.kind == "loo" and settings.learned:
        learner = settings.learner
        notices.append(Code.OPTIMISTIC() if learner.proven else ModelCode.HAS_SEEN_ROWS(learner=learner.title))
    return HeldOut(dataset, splits, rows, found, labels, largest_class_errors, tuple(notices))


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
