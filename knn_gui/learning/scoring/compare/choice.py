"""The rule that recommends one of the compared settings."""

from collections.abc import Callable, Sequence

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.learning.metrics import METRICS
from knn_gui.learning.settings import ALL_WEIGHTS, SCALINGS, Settings

LEVEL = 0.05
UNTRAINED_HANDICAP = 1.0  # standard errors: about what the best of hundreds of settings owes to luck
UNADJUSTED_HANDICAP = 0.5  # more, since a plain mean cannot follow a new row past its neighbors


def corrected_t_test(differences: Floats, folds: int) -> Floats:
    """Two-sided p-values by Nadeau and Bengio, whose variance allows for the overlap of the training sets.

    `differences` has shape (comparisons, folds × repeats).
    """
    from scipy.special import stdtr

    count = differences.shape[1]
    means = np.abs(differences.mean(axis=1))
    spreads = np.sqrt(differences.var(axis=1, ddof=1) * (1 / count + 1 / (folds - 1)))
    return np.asarray(2 * stdtr(count - 1, -means / np.maximum(spreads, 1e-12)))


def like(by_fold: Floats, best: int, folds: int) -> Bools:
    return corrected_t_test(by_fold - by_fold[best], folds) >= LEVEL


def steadied(runs: Floats) -> Floats:
    """Each loss in these runs of rising k, averaged with those on either side, so that a lucky k does not win."""
    losses = np.pad(runs, ((0, 0), (1, 1)), mode="edge")
    return np.asarray(0.5 * losses[:, 1:-1] + 0.25 * (losses[:, :-2] + losses[:, 2:])).ravel()


class Chooser:
    """Its methods take mean losses of shape (candidates, folds). Candidates come in runs of `k_count` rising k."""

    def __init__(
        self, candidates: Sequence[Settings], k_count: int, standard_error: Callable[[float, int], float]
    ) -> None:
        """`standard_error` takes a mean loss, and the rows behind it."""
        self._k_count, self._standard_error = k_count, standard_error
        self._handicaps = np.array(list(map(_handicap, candidates)))
        self.complexity: Ints = np.argsort(sorted(range(len(candidates)), key=lambda at: _complexity(candidates[at])))

    def steadied(self, by_fold: Floats) -> Floats:
        return steadied(by_fold.mean(axis=1).reshape(-1, self._k_count))

    def recommend(self, by_fold: Floats, rows: int, folds: int) -> int:
        """The lowest loss after the handicaps, or else the simplest setting that does no worse in any fold."""
        losses = np.where(like(by_fold, int(by_fold.mean(axis=1).argmin()), folds), self.steadied(by_fold), np.inf)
        leader = (losses + self._handicaps * self._standard_error(losses.min(), rows)).argmin()
        as_good = (by_fold <= by_fold[leader] + 1e-12).all(axis=1) & (losses <= losses[leader] + 1e-12)
        return int(np.where(as_good, self.complexity, len(losses)).argmin())


def _handicap(settings: Settings) -> float:
    own = settings.learner.handicap if settings.learned else UNTRAINED_HANDICAP
    return own if settings.adjust else own + UNADJUSTED_HANDICAP


def _complexity(settings: Settings) -> tuple[float, ...]:
    return (
        list(METRICS).index(settings.metric),
        settings.passes,
        -settings.strength,
        not settings.adjust,
        list(SCALINGS).index(settings.scaling),
        list(ALL_WEIGHTS).index(settings.weights),
        abs(settings.k - 4.9),
    )
