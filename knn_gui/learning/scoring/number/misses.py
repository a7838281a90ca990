"""How far the predicted numbers of a test are off."""

import math
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.data.target import miss_sizes
from knn_gui.learning.model.rule import Answers
from knn_gui.learning.scoring.loss import Z_95

LARGEST_SHARE, LEAST_LARGEST, MOST_LARGEST = 0.1, 5, 100


@dataclass(frozen=True)
class Misses:
    mae: float
    rmse: float
    r2: float | None  # None if all tested rows have one number
    coverage: float | None  # the share of the true numbers that lie in their range, if there are ranges

    @staticmethod
    def of(answers: Answers, actual: Floats) -> "Misses":
        sizes = miss_sizes(answers.predicted, actual)
        squares, variance = float(np.mean(sizes**2)), float(actual.var())
        return Misses(
            mae=float(sizes.mean()),
            rmse=math.sqrt(squares),
            r2=1 - squares / variance if np.ptp(actual) and variance else None,
            coverage=None if answers.ends is None else 1 - float(answers.are_wrong(actual).mean()),
        )


def largest_misses(sizes: Floats) -> Ints:
    """The positions of the largest tenth, the largest first."""
    count = min(MOST_LARGEST, max(LEAST_LARGEST, round(LARGEST_SHARE * len(sizes))), int(np.count_nonzero(sizes)))
    # The window asks for these on its own thread, so only the few that can be among them are sorted.
    large = np.flatnonzero(sizes >= np.partition(sizes, -count)[-count])
    return large[np.argsort(-sizes[large], kind="stable")[:count]]


def mean_interval(mean: float, deviation: float, count: float) -> tuple[float, float]:
    """The 95% interval of a mean miss, taken on a logarithmic scale, since misses are skewed and never negative."""
    factor = math.exp(Z_95 * deviation / mean / math.sqrt(count)) if mean else 1.0
    return mean / factor, mean * factor
