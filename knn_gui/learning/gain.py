"""Which rows a metric fixed and broke against Euclidean distance, and whether that is more than luck."""

import math
from dataclasses import dataclass

from knn_gui.arrays import Ints
from knn_gui.learning.evaluation import Score

LEVEL = 0.05
MOST_EXACT = 1000


@dataclass(frozen=True, eq=False)
class Gain:
    fixed: Ints
    broken: Ints

    @staticmethod
    def of(score: Score, baseline: Score) -> "Gain":
        rows = score.tested.rows
        return Gain(rows[baseline.wrong & ~score.wrong], rows[score.wrong & ~baseline.wrong])

    @property
    def p_value(self) -> float:
        """McNemar's test, two-sided: how often fair coins would split the changed rows at least this unevenly."""
        changed, fewer = len(self.fixed) + len(self.broken), min(len(self.fixed), len(self.broken))
        if changed > MOST_EXACT:
            return min(1.0, math.erfc((changed - 2 * fewer - 1) / math.sqrt(2 * changed)))
        return min(1.0, 2 * sum(math.comb(changed, count) for count in range(fewer + 1)) / (1 << changed))

    @property
    def is_clear(self) -> bool:
        return self.p_value < LEVEL
