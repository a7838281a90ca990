"""Which rows some settings fixed and broke against their baseline, and whether that is more than luck."""

import math
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Floats, Ints, Values
from knn_gui.learning.scoring.loss import Loss
from knn_gui.learning.scoring.score import Score

LEVEL = 0.05


@dataclass(frozen=True, eq=False)
class Gain:
    fixed: Ints  # for a number, the rows that it misses by less
    broken: Ints
    by_cost: bool  # rather than by rows
    net: float  # above 0 for a gain
    p_value: float

    @staticmethod
    def of(score: Score, baseline: Score) -> "Gain":
        savings: Values = baseline.losses - score.losses
        # A mean of the same neighbors in another order differs in its last digits.
        changed = np.abs(savings) > 1e-9 * np.maximum(score.losses, baseline.losses)
        fixed, broken = score.rows[changed & (savings > 0)], score.rows[changed & (savings < 0)]
        savings = savings[changed]
        by_cost = score.costs is not None
        groups = score.held_out.groups
        if groups is not None:  # A group's rows change together, and are one piece of evidence.
            savings = np.bincount(groups[changed], savings)
            savings = savings[savings != 0]
        is_weighted = score.loss is not Loss.WRONG or bool((np.abs(savings) > 1).any())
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
