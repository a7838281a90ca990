"""Chooses the sureness below which rows go unanswered: docs/methods.md, "A promise"."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints, parts_of
from knn_gui.messages import Code, Refusal

LOWEST, HIGHEST = 0.5, 0.999  # that can be promised
RISK = 0.1  # that a bound is above the truth
PARTS = 10
MOST_HEADS = 1000
NEVER = math.inf  # the cut that answers no row


def check_promise(share: float | None) -> None:
    if share is not None and not LOWEST <= share <= HIGHEST:
        raise Refusal(Code.BAD_SETTING(name="sure", low=f"{LOWEST:g}", high=f"{HIGHEST:g}", value=share))


def promise_words(share: float) -> str:
    return f"{100 * share:.6g}%"


@dataclass(frozen=True, eq=False)
class Heads:
    """The ways to answer only the surest of some rows. Each array has one entry per way, the shortest first."""

    cuts: Floats  # the last row's sureness
    rows: Ints
    right: Floats  # how many independent answers they are worth, right and wrong
    wrong: Floats

    def bounds(self) -> Floats:
        """The share of right answers that each can promise, by the one-sided binomial bound of Clopper and Pearson."""
        from scipy.special import betaincinv

        return np.asarray(betaincinv(self.right, self.wrong + 1, RISK))

    def cut_for(self, share: float) -> float:
        """That of the longest whose bound reaches the share."""
        from scipy.special import betainc

        hopeful = np.flatnonzero(self.right > share * (self.right + self.wrong))
        keeping = hopeful[betainc(self.right[hopeful], self.wrong[hopeful] + 1, share) <= RISK]
        return float(self.cuts[keeping[-1]]) if len(keeping) else NEVER


@dataclass(frozen=True, eq=False)
class Lineup:
    """Tested rows, the surest first and the far ones last."""

    places: Ints  # among the tested rows
    sureness: Floats
    right: Bools
    group: Ints  # numbered from 0, in no order
    rank_in_group: Ints  # from 0

    @staticmethod
    def of(sureness: Floats, right: Bools, groups: Ints | None) -> "Lineup":
        places = np.argsort(-sureness, kind="stable")
        group, rank = places if groups is None else groups[places], np.zeros(len(places), np.intp)
        if groups is not None:
            by_group = np.argsort(group, kind="stable")
            rank[by_group] = np.arange(len(group)) - np.searchsorted(group[by_group], group[by_group])
        return Lineup(places, sureness[places], right[places], group, rank)

    @cached_property
    def part(self) -> Ints:
        """Each row's, with a group kept whole."""
        return parts_of(self.group, PARTS)

    @cached_property
    def heads(self) -> Heads:
        return self._heads(np.ones(len(self.right), bool))

    @cached_property
    def heads_without_part(self) -> list[Heads]:
        return [self._heads(self.part != part) for part in range(PARTS)]

    @cached_property
    def offers(self) -> tuple[Floats, Floats]:
        """For each head, its share of the rows, and the most that can be promised while answering at least those."""
        return self.heads.rows / len(self.right), np.maximum.accumulate(self.heads.bounds()[::-1])[::-1]

    def right_shares(self) -> tuple[Floats, Floats]:
        """The share of the rows that is answered, and the share of those that is right, for every cut."""
        ends = _ends_of_ties(self.sureness)
        return (ends + 1) / len(self.right), np.cumsum(self.right)[ends] / (ends + 1)

    def cuts_for(self, share: float) -> tuple[float, Floats]:
        """The cut for new rows, and for each tested row one that was chosen without its part.

        Both answer nothing unless both answer something: a promise is made only where a fair score can show it.
        """
        cut, fair = self.heads.cut_for(share), np.full(len(self.right), NEVER)
        if cut == NEVER:
            return NEVER, fair
        own_cuts = np.array([heads.cut_for(share) for heads in self.heads_without_part])[self.part]
        if not (self.sureness >= own_cuts).any():
            return NEVER, fair
        fair[self.places] = own_cuts
        return cut, fair

    def best_promise(self) -> float | None:
        """In whole percents or, past 99, in tenths."""
        highest = self.offers[1].max(initial=0.0)
        steps = [*range(round(1000 * HIGHEST), 990, -1), *range(990, round(1000 * LOWEST) - 1, -10)]
        shares = (step / 1000 for step in steps if step / 1000 <= highest)
        return next((share for share in shares if self.cuts_for(share)[0] != NEVER), None)

    def _heads(self, kept: Bools) -> Heads:
        kept = kept & np.isfinite(self.sureness)
        sureness, right = self.sureness[kept], np.cumsum(self.right[kept])
        ends = _ends_of_ties(sureness)
        wrong = ends + 1 - right[ends]
        # While the next rows are all right, a longer head is only better.
        ends = ends[(np.diff(wrong, append=len(sureness) + 1) > 0) & (right[ends] > 0)]
        if len(ends) > MOST_HEADS:
            ends = ends[np.unique(np.geomspace(1, len(ends), MOST_HEADS).round().astype(np.intp)) - 1]
        # Kish's effective count over the real one. A group's row of rank r adds 2r + 1 to the sum of squared sizes.
        worth = (ends + 1) / np.cumsum(2 * self.rank_in_group[kept] + 1)[ends]
        return Heads(sureness[ends], ends + 1, worth * right[ends], worth * (ends + 1 - right[ends]))


@dataclass(frozen=True, eq=False)
class Promise:
    share: float  # of the answers that are to be right
    cut: float  # for new rows
    lineup: Lineup  # of the rows that chose it

    @property
    def is_made(self) -> bool:
        return self.cut != NEVER


def _ends_of_ties(sureness: Floats) -> Ints:
    """A cut cannot part two rows that are equally sure."""
    return np.flatnonzero(np.r_[sureness[1:] != sureness[:-1], True][: len(sureness)])
