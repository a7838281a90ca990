"""Which rows some settings fixed and broke against their baseline, and whether that is more than luck."""

import math
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.learning.scoring.score import Score

LEVEL = 0.05


@dataclass(frozen=True, eq=False)
class Gain:
    fixed: Ints
    broken: Ints
    by_cost: bool  # rather than by rows
    net: float  # above 0 for a gain
    p_value: float

    @staticmethod
    def of(score: Score, baseline: Score) -> "Gain":
        changed = score.wrong != baseline.wrong
        savings = (baseline.losses - score.losses)[changed]
        fixed, broken = score.rows[changed & baseline.wrong], score.rows[changed & score.wrong]
        by_cost = score.costs is not None
        groups = score.held_out.groups
        if groups is not None:  # A group's rows change together, and are one piece of evidence.
            savings = np.bincount(groups[changed], savings)
            savings = savings[savings != 0]
        is_weighted = by_cost or bool((np.abs(savings) > 1).any())
        return Gain(fixed, broken, by_cost, float(savings.sum()), mcnemar(savings, is_weighted))

    @property
    def is_clear(self) -> bool:
        return self.p_value < LEVEL


def mcnemar(savings: Floats, weighted: bool) -> float:
    """Two-sided and exact: how often fair coins would split the changed rows at least this unevenly.

    `savings` is what each of them saved, below 0 for a broken one. Weighted by those, the sum is taken to be normal.
    """
    from scipy.special import bdtr, ndtr  # scipy.stats has the same, and takes far longer to import.

    if weighted and len(savings):
        return float(2 * ndtr(-abs(savings.sum()) / math.sqrt(savings @ savings)))
    fewer = min(np.count_nonzero(savings > 0), np.count_nonzero(savings < 0))
    return min(1.0, float(2 * bdtr(fewer, len(savings), 0.5)))
