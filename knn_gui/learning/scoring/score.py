"""The score of a test. One search serves every k, vote weighting and cost, which then only recount."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints, Values, blocks
from knn_gui.data.dataset import Dataset
from knn_gui.data.values.categories import NONE
from knn_gui.learning.learners.metric import LearnedMetric
from knn_gui.learning.model.rule import Answers, Neighbors, Rule
from knn_gui.learning.predictors import build_appraiser, build_rule, build_search
from knn_gui.learning.scoring.loss import Z_95, Loss
from knn_gui.learning.scoring.number.misses import Misses, mean_interval
from knn_gui.learning.scoring.number.ranges import Ranges
from knn_gui.learning.scoring.promise import Lineup, Promise
from knn_gui.learning.scoring.splits import Split
from knn_gui.learning.settings import Settings
from knn_gui.messages import Message
from knn_gui.work import UNWATCHED, Work


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The neighbors of every tested row, each from the search that was built without it."""

    dataset: Dataset
    splits: list[Split]
    rows: Ints  # ascending
    neighbors: Neighbors
    groups: Ints | None  # of those rows
    guessing_loss: float  # of always giving the commonest class, or the median, summed over the rows
    notices: tuple[Message, ...]
    _cost_by_k: dict[object, Floats] = field(default_factory=dict)
    _appraised: dict[bool, Neighbors] = field(default_factory=dict)

    @property
    def depth(self) -> int:
        return self.neighbors.depth

    @cached_property
    def effective_count(self) -> float:
        return effective_count(len(self.rows), self.groups)

    @cached_property
    def folds(self) -> Ints:
        """For each tested row, the position of its split."""
        folds = np.empty(len(self.rows), np.intp)
        for number, split in enumerate(self.splits):
            folds[np.searchsorted(self.rows, split.test)] = number
        return folds

    @cached_property
    def actual(self) -> Values:
        return self.dataset.target.values[self.rows]

    def appraised(self, adjust: bool, work: Work = UNWATCHED) -> Neighbors:
        """For a number, with what each counts as by a model that has not seen the tested row."""
        if self.dataset.number is None:
            return self.neighbors
        if adjust not in self._appraised:
            self._appraised[adjust] = replace(self.neighbors, counts_as=self._counts_as(adjust, work))
        return self._appraised[adjust]

    def cost_by_k(self, rule: Rule, adjust: bool) -> Floats:
        """The loss per row for k = 1, 2 and so on. It is kept, since a new k leaves it as it is."""
        key = rule.weighting, adjust, None if rule.costs is None else rule.costs.tobytes()
        if key not in self._cost_by_k:
            self._cost_by_k[key] = _cost_by_k(rule, self.appraised(adjust), self.actual)
        return self._cost_by_k[key]

    def score(self, settings: Settings, work: Work = UNWATCHED) -> "Score":
        return Score(self, settings, build_rule(self.dataset, settings).decide(self.appraised(settings.adjust, work)))

    def _counts_as(self, adjust: bool, work: Work) -> Floats:
        dataset, counts_as = self.dataset, np.empty(self.neighbors.rows.shape)
        for split in self.splits:
            appraiser = build_appraiser(dataset, split.train, adjust, split.unseen_groups, work)
            assert appraiser is not None
            for block in blocks(len(split.test), 400_000 // max(self.depth, len(dataset.features))):
                rows = split.test[block]
                places = np.searchsorted(self.rows, rows)
                counts_as[places] = appraiser.counts_as(self.neighbors.rows[places], dataset.values(rows), rows)
        return counts_as


@dataclass(frozen=True, eq=False)
class Score:
    """Its errors, costs and `confusion` count every row's best guess. Under a promise only some are `answered`.

    For a number, its `cost` is the mean miss, and `misses` stands in the place of all that is about classes.
    """

    held_out: HeldOut
    settings: Settings
    answers: Answers
    promise: Promise | None = None
    ranges: Ranges | None = None  # for new rows

    @property
    def dataset(self) -> Dataset:
        return self.held_out.dataset

    @property
    def rows(self) -> Ints:
        return self.held_out.rows

    @property
    def actual(self) -> Values:
        return self.held_out.actual

    @property
    def loss(self) -> Loss:
        return Loss.of(self.dataset, self.settings)

    @cached_property
    def misses(self) -> Misses | None:
        return Misses.of(self.answers, self.actual) if self.dataset.number else None

    @cached_property
    def confusion(self) -> Ints:
        """A row per actual class."""
        return _confusion(self.actual, self.answers.predicted, len(self.dataset.classes))

    @property
    def costs(self) -> Floats | None:
        return self.answers.rule.costs

    @property
    def count(self) -> int:
        return len(self.actual)

    @property
    def errors(self) -> int:
        return int(np.count_nonzero(self.wrong))

    @property
    def wrong(self) -> Bools:
        return self.answers.are_wrong(self.actual)

    @property
    def answered(self) -> Bools:
        return self.answers.sure if self.promise else np.ones(self.count, bool)

    @property
    def wrongly_answered(self) -> Bools:
        return self.wrong & self.answered

    @cached_property
    def answered_confusion(self) -> Ints:
        if self.promise is None:
            return self.confusion
        return _confusion(self.actual[self.answered], self.answers.predicted[self.answered], len(self.confusion))

    @property
    def answered_count(self) -> int:
        return int(np.count_nonzero(self.answered))

    @property
    def answered_errors(self) -> int:
        return int(np.count_nonzero(self.wrongly_answered))

    @property
    def unanswered_by_class(self) -> Ints:
        return np.asarray((self.confusion - self.answered_confusion).sum(axis=1))

    @cached_property
    def lineup(self) -> Lineup:
        return Lineup.of(self.answers.sureness, ~self.wrong, self.held_out.groups)

    @property
    def rarest_class(self) -> int:
        """Of those that were tested."""
        sizes = self.confusion.sum(axis=1)
        return int(np.where(sizes > 0, sizes, np.inf).argmin())

    @property
    def interval(self) -> tuple[float, float]:
        """Of the share of errors, or of the mean miss."""
        return self.interval_around(self.cost if self.misses else self.errors / self.count)

    def interval_around(self, loss: float) -> tuple[float, float]:
        count = self.held_out.effective_count
        return mean_interval(loss, float(self.losses.std()), count) if self.misses else wilson_interval(loss, count)

    @property
    def guessing_cost(self) -> float:
        return self.held_out.guessing_loss / self.count

    @property
    def precision(self) -> Floats:
        """NaN for a class that was never predicted."""
        return _shares(self.answered_confusion.diagonal(), self.answered_confusion.sum(axis=0))

    @property
    def recall(self) -> Floats:
        """NaN for a class that was never tested."""
        return _shares(self.answered_confusion.diagonal(), self.confusion.sum(axis=1))

    @property
    def f1(self) -> Floats:
        """The harmonic mean of precision and recall. NaN for a class that was neither tested nor predicted."""
        counts = self.answered_confusion
        return _shares(2 * counts.diagonal(), counts.sum(axis=0) + self.confusion.sum(axis=1))

    @property
    def losses(self) -> Floats:
        """What each tested row cost: 0 if it was right, else its class's cost, or 1; or by how much it was missed."""
        return self.answers.rule.losses(self.answers.predicted, self.actual)

    @property
    def cost(self) -> float:
        """Per row. With no costs it is the share of errors."""
        return float(self.losses.mean())

    @cached_property
    def majority_cost(self) -> float:
        """Per row, had the costs no say in the decisions."""
        rule = self.answers.rule
        majority = replace(rule, costs=None).decide(self.answers.neighbors)
        return float(rule.losses(majority.predicted, self.actual).mean())

    @cached_property
    def constant_answer(self) -> tuple[int, float]:
        """The one class that is cheapest to give every tested row, and what that costs per row."""
        stakes = self.confusion.sum(axis=1) * self.answers.rule.cost_of(np.arange(len(self.confusion)))
        return int(stakes.argmax()), float(stakes.sum() - stakes.max()) / self.count

    def cost_by_k(self) -> Floats:
        return self.held_out.cost_by_k(self.answers.rule, self.settings.adjust)

    def training_cost_by_k(self, metrics: Sequence[LearnedMetric] | None, work: Work = UNWATCHED) -> Floats:
        """The same on some training rows, each of which is its own nearest neighbor, as when a model overfits."""
        train = self.held_out.splits[0].fitted
        search = build_search(self.dataset, train, self.settings, metrics[0] if metrics else None, work)
        some = slice(0, None, 1 + len(train) // 1000)
        found = search.neighbors(search.points[some], min(self.held_out.depth, len(train)), work=work)
        if appraiser := build_appraiser(self.dataset, train, self.settings.adjust, work=work):
            found = appraiser.appraise(found, self.dataset.values(train[some]))
        return _cost_by_k(self.answers.rule, found, self.dataset.target.values[train[some]])

    def confused_pairs(self, most: int) -> list[tuple[int, int, int]]:
        """Two classes, and how many rows of either got the other. The most confused first."""
        both_ways = np.triu(self.answered_confusion + self.answered_confusion.T, 1)
        ones, others = np.nonzero(both_ways)
        order = np.argsort(-both_ways[ones, others], kind="stable")[:most]
        return [(int(ones[at]), int(others[at]), int(both_ways[ones[at], others[at]])) for at in order]

    def rows_in_cell(self, actual: int, predicted: int) -> Ints:
        """A `predicted` of NONE is the column of the rows that are not answered."""
        given = np.where(self.answered, self.answers.predicted, NONE)
        return np.asarray(self.rows[(self.actual == actual) & (given == predicted)])


def effective_count(rows: int, groups: Ints | None) -> float:
    """How many independent rows these are worth, if those of one group are right or wrong together (Kish)."""
    return rows if groups is None else rows**2 / float(np.square(np.bincount(groups), dtype=float).sum())


def wilson_interval(share: float, count: float) -> tuple[float, float]:
    errors = share * count
    center = (errors + Z_95**2 / 2) / (count + Z_95**2)
    half = Z_95 * math.sqrt(max(0.0, errors * (count - errors)) / count + Z_95**2 / 4) / (count + Z_95**2)
    return max(0.0, center - half), min(1.0, center + half)


def _confusion(actual: Ints, predicted: Ints, classes: int) -> Ints:
    return np.bincount(actual * classes + predicted, minlength=classes**2).reshape(classes, classes)


def _cost_by_k(rule: Rule, neighbors: Neighbors, actual: Values) -> Floats:
    totals = np.zeros(neighbors.depth)
    for block in blocks(len(actual), 1_000_000 // neighbors.depth):
        totals += rule.losses(rule.decide_every_k(neighbors[block]), actual[block]).sum(axis=1)
    return totals / len(actual)


def _shares(parts: Ints, wholes: Ints) -> Floats:
    return np.asarray(np.divide(parts, wholes, out=np.full(len(parts), np.nan), where=wholes > 0))
