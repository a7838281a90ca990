"""The range around a predicted number, set from the misses of tested rows: docs/methods.md, "The range"."""

import math
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Floats, Ints, parts_of, sample_of
from knn_gui.learning.model.rule import Answers

COVERED = 0.9  # the share of the true numbers that a range is to hold
PARTS = 10
RANGING_ROWS = 1000  # that set the range of new rows, so that a prediction needs no test of a whole large table


@dataclass(frozen=True)
class Ranges:
    """A range reaches `factor` × (the neighbors' spread + `floor`) to either side."""

    factor: float
    floor: float
    least: float  # that an end can be

    @staticmethod
    def fit(spreads: Floats, misses: Floats, least: float) -> "Ranges | None":
        """None if the rows are too few."""
        # A new row is as likely to take any one place among these as another.
        place = math.ceil(COVERED * (len(misses) + 1) - 1e-9)
        if place > len(misses):
            return None
        floor = float(spreads.mean()) or 1.0
        return Ranges(float(np.partition(misses / (spreads + floor), place - 1)[place - 1]), floor, least)

    def ends(self, predicted: Floats, spreads: Floats) -> Floats:
        """Shape (answers, 2)."""
        reach = self.factor * (spreads + self.floor)
        return np.column_stack([(predicted - reach).clip(min=self.least), predicted + reach])


def fair_ranges(
    rows: Ints, answers: Answers, misses: Floats, groups: Ints | None, least: float
) -> tuple[Ranges | None, Floats | None]:
    """The ranges for new rows, and for each tested row the ends of one that was set without its part.

    There are none unless there are both: a range is given only where a fair score can show how often it holds.
    """
    spreads, ends = answers.spread, np.empty((len(misses), 2))
    assert spreads is not None
    parts = parts_of(np.arange(len(misses)) if groups is None else groups, PARTS)
    for own in (parts == part for part in range(parts.max() + 1)):
        if (others := Ranges.fit(spreads[~own], misses[~own], least)) is None:
            return None, None
        ends[own] = others.ends(answers.predicted[own], spreads[own])
    ranging = np.searchsorted(rows, sample_of(rows, RANGING_ROWS))
    return Ranges.fit(spreads[ranging], misses[ranging], least), ends
