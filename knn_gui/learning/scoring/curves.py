"""What the shares of the vote say beyond the decisions: ROC and precision-recall, and how sure is sure."""

import math
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks
from knn_gui.learning.scoring.promise import HIGHEST, LOWEST
from knn_gui.learning.scoring.score import Score

SURENESS = (0.9, 0.7, 0.0)  # the least share of the vote in each band


@dataclass(frozen=True, eq=False)
class Curve:
    """One class against the rest. Point i flags the rows whose share for the class is at least `thresholds[i]`."""

    label: int
    thresholds: Floats  # descending from infinity, where nothing is flagged
    caught: Ints  # rows of the class among them
    false_alarms: Ints

    @property
    def recall(self) -> Floats:
        return np.asarray(self.caught / self.caught[-1])

    @property
    def false_rate(self) -> Floats:
        return np.asarray(self.false_alarms / self.false_alarms[-1])

    @property
    def precision(self) -> Floats:
        """Where nothing is flagged, that of the next point."""
        precision = self.caught[1:] / (self.caught + self.false_alarms)[1:]
        return np.concatenate([precision[:1], precision])

    @property
    def roc_area(self) -> float:
        """How often a row of the class has a larger share than a row of another, with ties as halves."""
        return float(np.trapezoid(self.recall, self.false_rate))

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.recall) @ self.precision[1:])

    def cost_for(self, point: int) -> float:
        """The cost of missing the class, against 1 for another, at which two classes are decided as at that point."""
        edges = np.r_[1.0, self.thresholds[1:], 0.0]
        threshold = min(max((edges[point] + edges[point + 1]) / 2, 0.001), 0.999)
        return float(f"{(1 - threshold) / threshold:.3g}")


@dataclass(frozen=True, eq=False)
class Trade:
    """Right answers against the share of the tested rows that is answered, the surest first."""

    answered: Floats
    right: Floats
    offered: Floats  # ascending shares of the rows that a promise can be made on
    promises: Floats  # the most that can be promised for each
    best: float | None  # that can be kept at all

    def promise_for(self, answered: float) -> float:
        """In tenths of a percent: the highest that answers about that share of the rows."""
        share = float(np.interp(answered, self.offered, self.promises)) if len(self.offered) else 0.0
        return min(self.best or HIGHEST, max(LOWEST, math.floor(1000 * share) / 1000))


@dataclass(frozen=True)
class Band:
    least: float
    rows: int
    right: int


def class_curve(score: Score, label: int) -> Curve | None:
    """None unless rows both of the class and of others were tested."""
    members = score.actual == label
    if members.all() or not members.any():
        return None
    rule, voters = score.answers.rule, score.answers.neighbors
    parts = blocks(score.count, 500_000 // rule.k)
    shares = np.concatenate([rule.share_of(voters[part], label) for part in parts]).round(12)
    order = np.argsort(-shares, kind="stable")
    ends = np.flatnonzero(np.r_[np.diff(shares[order]) != 0, True])
    caught = np.cumsum(members[order])[ends]
    return Curve(label, np.r_[np.inf, shares[order][ends]], np.r_[0, caught], np.r_[0, ends + 1 - caught])


def trade_of(score: Score) -> Trade:
    choosing = score.promise.lineup if score.promise else score.lineup
    return Trade(*score.lineup.right_shares(), *choosing.offers, choosing.best_promise())


def sureness(score: Score) -> list[Band]:
    """How often the predictions were right, by the share of the vote that the predicted class had."""
    band = np.searchsorted(-np.array(SURENESS), -score.answers.share - 1e-9)
    rows, right = (np.bincount(each, minlength=len(SURENESS)) for each in (band, band[~score.wrong]))
    return [Band(least, int(rows[at]), int(right[at])) for at, least in enumerate(SURENESS)]
