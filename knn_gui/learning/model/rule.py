"""From neighbors to answers. Nothing else decides a class or a number: docs/methods.md, "Neighbors and votes"."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints, Values, blocks
from knn_gui.data.target import miss_sizes
from knn_gui.data.values.categories import NONE
from knn_gui.learning.model.sureness import WIDE, sureness_of

EQUAL_STAKES = 1e-11  # Stakes that differ by less than this share are tied.
CLOSE_RACE = 0.999
HAIR = 1e-9

Weighting = Callable[[Floats], Floats]  # from distances to votes, both of shape (queries, k)


def equal_votes(distances: Floats) -> Floats:
    return np.ones_like(distances)


def votes_by_distance(distances: Floats) -> Floats:
    """They go as 1/d. Where some neighbors are at distance 0, only they vote."""
    return np.divide(distances[:, :1], distances, out=np.ones_like(distances), where=distances > 0)


@dataclass(frozen=True, eq=False)
class Neighbors:
    """Each array has shape (queries, depth), nearest first. Distances are for margin 1."""

    rows: Ints
    distances: Floats
    labels: Ints
    counts_as: Floats | None = None  # where a number is predicted, once an `Appraiser` has seen them

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, queries: slice | Ints) -> "Neighbors":
        return self._part(queries)

    @property
    def depth(self) -> int:
        return int(self.rows.shape[1])

    def nearest(self, k: int) -> "Neighbors":
        return self._part((slice(None), slice(k)))

    def _part(self, places: slice | Ints | tuple[slice, slice]) -> "Neighbors":
        counts_as = None if self.counts_as is None else self.counts_as[places]
        return Neighbors(self.rows[places], self.distances[places], self.labels[places], counts_as)


@dataclass(frozen=True, eq=False)
class Rule:
    """It is cheap: another rule can answer from the same neighbors, if they are at least k deep."""

    k: int
    classes: int
    weighting: Weighting = equal_votes
    costs: Floats | None = None  # of missing a row of each class; None where all cost the same

    def shares(self, neighbors: Neighbors) -> Floats:
        """Each class's share of the vote, shape (queries, classes)."""
        labels, votes = neighbors.labels[:, : self.k], self.weighting(neighbors.distances[:, : self.k])
        cells = labels + self.classes * np.arange(len(labels))[:, None]
        totals = np.bincount(cells.ravel(), votes.ravel(), len(labels) * self.classes).reshape(-1, self.classes)
        return np.asarray(totals / votes.sum(axis=1, keepdims=True))

    def share_of(self, neighbors: Neighbors, label: int) -> Floats:
        """One column of `shares`, at a cost that does not grow with the classes."""
        votes = self.weighting(neighbors.distances[:, : self.k])
        is_for = neighbors.labels[:, : self.k] == label
        return np.asarray((votes * is_for).sum(axis=1) / votes.sum(axis=1))

    def decide(self, neighbors: Neighbors) -> "Answers":
        voters, count = neighbors.nearest(self.k), len(neighbors)
        predicted, share, tied = np.empty(count, np.int32), np.empty(count), np.empty(count, bool)
        for block in blocks(count, 100_000 // max(self.classes, self.k)):
            shares, labels = self.shares(voters[block]), voters.labels[block].T.copy()
            queries = np.arange(len(shares))
            predicted[block], tied[block] = _winners(shares[queries, labels] * self.cost_of(labels), labels)
            share[block] = shares[queries, predicted[block]]
        unflagged = np.zeros(count, bool)
        return Answers(self, voters, neighbors.nearest(WIDE), predicted, share, tied, unflagged, unflagged)

    def decide_every_k(self, neighbors: Neighbors) -> Values:
        """The predicted classes for k = 1, 2 and so on, shape (depth, queries), by adding one vote at a time."""
        predicted = np.empty((neighbors.depth, len(neighbors)), np.int16)
        for block in blocks(len(neighbors), min(8192, 2_000_000 // max(self.classes, neighbors.depth))):
            labels = neighbors.labels[block].T.copy()
            votes = self.weighting(neighbors.distances[block]).T * self.cost_of(labels)
            starts = self.classes * np.arange(labels.shape[1])  # Each query has a run of stakes, one per class.
            stakes, leader = np.zeros(self.classes * len(starts)), labels[0].copy()
            for place, voted in enumerate(labels):
                stakes[starts + voted] = total = stakes[starts + voted] + votes[place]
                # The lead can change only where another class has just drawn level.
                races = np.flatnonzero((voted != leader) & (total >= CLOSE_RACE * stakes[starts + leader]))
                if len(races):
                    so_far = labels[: place + 1, races]
                    leader[races], _ = _winners(stakes[starts[races] + so_far], so_far)
                predicted[place, block] = leader
        return predicted

    def cost_of(self, labels: Ints) -> Floats | float:
        return 1.0 if self.costs is None else self.costs[labels]

    def losses(self, predicted: Values, actual: Values) -> Floats:
        """0 for a right answer, else the cost of the class that was missed. `predicted` may have a leading axis."""
        return np.asarray((predicted != actual) * self.cost_of(actual))


@dataclass(frozen=True, eq=False)
class MeanRule(Rule):
    """For a number: the weighted mean of what the neighbors count as. It has no classes, and so no ties."""

    def decide(self, neighbors: Neighbors) -> "Answers":
        voters, count = neighbors.nearest(self.k), len(neighbors)
        assert voters.counts_as is not None
        means, spreads = np.empty(count), np.empty(count)
        for block in blocks(count, 100_000 // self.k):
            votes, numbers = self.weighting(voters.distances[block]), voters.counts_as[block]
            means[block] = np.average(numbers, axis=1, weights=votes)
            spreads[block] = np.average(np.abs(numbers - means[block, None]), axis=1, weights=votes)
        unflagged = np.zeros(count, bool)
        return Answers(self, voters, voters, means, np.ones(count), unflagged, unflagged, unflagged, spread=spreads)

    def decide_every_k(self, neighbors: Neighbors) -> Values:
        assert neighbors.counts_as is not None
        means = np.empty((neighbors.depth, len(neighbors)))
        for block in blocks(len(neighbors), 200_000 // neighbors.depth):
            votes = self.weighting(neighbors.distances[block])
            means[:, block] = ((votes * neighbors.counts_as[block]).cumsum(axis=1) / votes.cumsum(axis=1)).T
        return means

    def losses(self, predicted: Values, actual: Values) -> Floats:
        return miss_sizes(predicted, actual)


@dataclass(frozen=True, eq=False)
class NoVote(Rule):
    """For rows that are only to be found, and have no class to give."""

    classes: int = 0

    def shares(self, neighbors: Neighbors) -> Floats:
        return np.zeros((len(neighbors), 0))

    def decide(self, neighbors: Neighbors) -> "Answers":
        count = len(neighbors)
        nothing, no = np.full(count, NONE, np.int32), np.zeros(count, bool)
        return Answers(self, neighbors.nearest(self.k), neighbors.nearest(WIDE), nothing, np.zeros(count), no, no, no)


@dataclass(frozen=True, eq=False)
class Answers:
    """Each array has one entry per query. A rule leaves `far`, `directionless`, `cut` and `ends` unset."""

    rule: Rule
    neighbors: Neighbors  # the k that voted
    around: Neighbors  # those that its sureness rests on, as far as the search found them
    predicted: Values
    share: Floats  # of the vote, for that class
    tied: Bools
    far: Bools  # from all training rows
    directionless: Bools  # zero in every coordinate, under cosine
    cut: Floats | float | None = None  # under a promise, the least sureness that is answered
    spread: Floats | None = None  # for a number, how far the neighbors lie from their mean, on average
    ends: Floats | None = None  # of its range, shape (queries, 2), if enough rows were tested to set one

    @cached_property
    def sureness(self) -> Floats:
        """A far row has none, whatever its neighbors say."""
        return np.where(self.far, -np.inf, sureness_of(self.around.labels, self.around.distances, self.predicted))

    @cached_property
    def sure(self) -> Bools:
        return ~self.far if self.cut is None else self.sureness >= self.cut

    def are_wrong(self, actual: Values) -> Bools:
        """A number counts as wrong if it lies outside its range. A row with no actual value is the caller's to skip."""
        if self.spread is None:
            return np.asarray(self.predicted != actual)
        low, high = (-np.inf, np.inf) if self.ends is None else self.ends.T
        slack = HAIR * np.abs(actual)  # Rounding must not put an exact answer outside a range of no width.
        return np.asarray((actual < low - slack) | (actual > high + slack))

    def shares(self, queries: slice | Ints = slice(None)) -> Floats:
        return self.rule.shares(self.neighbors[queries])

    def untied_shares(self) -> Floats:
        """With a hair more for a predicted class that is level with another, for callers that take the largest."""
        shares = self.shares()
        is_level = np.count_nonzero(np.abs(shares - self.share[:, None]) < HAIR / 2, axis=1) > 1
        shares[is_level, self.predicted[is_level]] += HAIR
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def _winners(stakes: Floats, labels: Ints) -> tuple[Ints, Bools]:
    """The class with the largest stake, cost × share, and whether it is tied. Of tied classes the nearest wins.

    Both have shape (k, queries), with the nearest first: each neighbor's class, and that class's stake.
    """
    leading = stakes >= stakes.max(axis=0) * (1 - EQUAL_STAKES)
    winners = labels[leading.argmax(axis=0), np.arange(labels.shape[1])]
    return winners, (leading & (labels != winners)).any(axis=0)
