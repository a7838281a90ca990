"""Which rows a metric fixed and broke against Euclidean distance, and whether that is more than luck."""

import math
from dataclasses import dataclass

from knn_gui.arrays import Floats, Ints
from knn_gui.learning.scoring.score import Score

LEVEL = 0.05
MOST_EXACT = 1000


@dataclass(frozen=True, eq=False)
class Gain:
    fixed: Ints
    broken: Ints
    savings: Floats | None = None  # with costs, what each of those rows saved; a broken one saved less than nothing

    @staticmethod
    def of(score: Score, baseline: Score) -> "Gain":
        rows, changed = score.rows, score.wrong != baseline.wrong
        savings = None if score.costs is None else (baseline.losses - score.losses)[changed]
        return Gain(rows[changed & baseline.wrong], rows[changed & score.wrong], savings)

    @property
    def net(self) -> float:
        """Above 0 for a gain, by the measure in force."""
        return len(self.fixed) - len(self.broken) if self.savings is None else float(self.savings.sum())

    @property
    def p_value(self) -> float:
        """McNemar's test, two-sided: how often fair coins would split the changed rows at least this unevenly.

        With costs each coin weighs what its row does, and their sum is taken to be normal.
        """
        changed, fewer = len(self.fixed) + len(self.broken), min(len(self.fixed), len(self.broken))
        if self.savings is not None and changed:
            return math.erfc(abs(self.net) / math.sqrt(2 * float(self.savings @ self.savings)))
        if changed > MOST_EXACT:
            return min(1.0, math.erfc((changed - 2 * fewer - 1) / math.sqrt(2 * changed)))
        return min(1.0, 2 * sum(math.comb(changed, count) for count in range(fewer + 1)) / (1 << changed))

    @property
    def is_clear(self) -> bool:
        return self.p_value < LEVEL
