"""From the trials to a ranking, a recommendation, a fair estimate of it, and a verdict on LMNN."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.language import tr
from knn_gui.learning.compare.trials import FOLDS, Plan, Trial
from knn_gui.learning.evaluation import wilson_interval
from knn_gui.learning.metrics import METRICS
from knn_gui.learning.settings import SCALINGS, WEIGHTS, Settings

LEVEL = 0.05
LOPSIDED = 3
# Standard errors that the recommendation may give up for being simpler, and for needing no training.
NEAR_ENOUGH, WORTH_TRAINING = 0.2, 0.75
SUSPECT_SHARE = 0.9


class Verdict(StrEnum):
    HELPED = "helped"
    HURT = "hurt"
    UNCLEAR = "unclear"


@dataclass(frozen=True)
class Entry:
    settings: Settings
    error: float
    interval: tuple[float, float]
    like_best: bool  # the data cannot tell it from the best


@dataclass(frozen=True)
class Duel:
    """The best LMNN setting against the best other one, each chosen without the rows that score it."""

    verdict: Verdict
    lmnn_error: float
    other_error: float
    p_value: float

    def sentence(self) -> str:
        figures = {"lmnn": self.lmnn_error, "other": self.other_error, "p": max(self.p_value, 0.001)}
        words = {
            Verdict.HELPED: tr("LMNN helped:"),
            Verdict.HURT: tr("LMNN hurt:"),
            Verdict.UNCLEAR: tr("LMNN made no difference that this much data can show:"),
        }[self.verdict]
        sign = "\xa0<\xa0" if self.p_value < 0.001 else "\xa0"
        return f"{words} " + tr(
            "{lmnn:.1%} with it, {other:.1%} without, on rows that had no say in the settings (p-value{sign}{p:.3f}).",
            sign=sign,
            **figures,
        )


@dataclass(frozen=True)
class Suspect:
    row: int
    predicted: int
    share: float  # of the tries in which its neighbors outvoted its class


@dataclass(frozen=True, eq=False)
class Ranking:
    balanced: bool
    repeats: int
    entries: list[Entry]  # best first
    recommended: Entry
    fair_error: float
    duel: Duel | None  # None until LMNN has been tried
    suspects: list[Suspect]
    lopsided: bool


def rank(plan: Plan, trials: Sequence[Trial], balanced: bool = False) -> Ranking:
    candidates = [settings for trial in trials for settings in trial.candidates]
    losses = np.concatenate([trial.losses[int(balanced)] for trial in trials])
    count, sizes = len(plan.rows), plan.fold_sizes
    outer = np.diagonal(losses, axis1=2, axis2=3)
    errors = outer.sum(axis=2).mean(axis=1) / count
    by_fold = (outer / sizes).reshape(len(candidates), -1)
    chooser = _Chooser(candidates, len(trials[0].candidates) // len(WEIGHTS))
    is_lmnn = chooser.is_lmnn

    # Repeat every choice inside each outer fold, and score what it chose on the fold it never saw.
    nested = np.zeros((3, plan.repeats, FOLDS))
    for repeat, fold in np.ndindex(plan.repeats, FOLDS):
        inner = np.delete(losses[:, repeat, fold] / sizes, fold, axis=1)
        steadied = chooser.steadied(inner)
        chosen = [
            chooser.recommend(inner, count - int(sizes[fold]), FOLDS - 1),
            int(np.where(is_lmnn, steadied, np.inf).argmin()),
            int(np.where(is_lmnn, np.inf, steadied).argmin()),
        ]
        nested[:, repeat, fold] = outer[chosen, repeat, fold]
    fair, with_lmnn, without = (nested.sum(axis=2).mean(axis=1) / count).tolist()
    duel = None
    if is_lmnn.any():
        p_value = float(corrected_t_test(((nested[1] - nested[2]) / sizes).reshape(1, -1), FOLDS)[0])
        verdict = Verdict.UNCLEAR if p_value >= LEVEL else Verdict.HELPED if with_lmnn < without else Verdict.HURT
        duel = Duel(verdict, with_lmnn, without, p_value)

    present = plan.class_sizes[plan.class_sizes > 0]
    # Balanced error leans on the small classes, so it is as uncertain as the plain error of fewer rows would be.
    effective = max(1, round(len(present) ** 2 / (1 / present).sum())) if balanced else count
    order = np.lexsort((chooser.complexity, errors.round(12)))
    like_best = _like(by_fold, int(order[0]), FOLDS)
    entries = [
        Entry(settings, float(error), wilson_interval(error * effective, effective), bool(alike))
        for settings, error, alike in zip(candidates, errors, like_best, strict=True)
    ]
    recommended = entries[chooser.recommend(by_fold, count, FOLDS, like_best)]
    lopsided = bool(present.max() >= LOPSIDED * present.min())
    ranked = [entries[at] for at in order]
    return Ranking(balanced, plan.repeats, ranked, recommended, fair, duel, _suspects(plan, trials), lopsided)


def corrected_t_test(differences: Floats, folds: int) -> Floats:
    """Two-sided p-values by Nadeau and Bengio, whose variance allows for the overlap of the training sets."""
    from scipy.special import stdtr

    count = differences.shape[1]
    means = np.abs(differences.mean(axis=1))
    spreads = np.sqrt(differences.var(axis=1, ddof=1) * (1 / count + 1 / (folds - 1)))
    return np.asarray(2 * stdtr(count - 1, -means / np.maximum(spreads, 1e-12)))


def _like(by_fold: Floats, best: int, folds: int) -> Bools:
    return corrected_t_test(by_fold - by_fold[best], folds) >= LEVEL


class _Chooser:
    def __init__(self, candidates: list[Settings], k_count: int) -> None:
        self._k_count = k_count
        self.is_lmnn: Bools = np.array([settings.learned for settings in candidates])
        self.complexity: Ints = np.argsort(sorted(range(len(candidates)), key=lambda at: _complexity(candidates[at])))

    def steadied(self, by_fold: Floats) -> Floats:
        """Each error, averaged with those of the next smaller and larger k, so that a lucky k does not win."""
        errors = np.pad(by_fold.mean(axis=1).reshape(-1, self._k_count), ((0, 0), (1, 1)), mode="edge")
        return np.asarray(0.5 * errors[:, 1:-1] + 0.25 * (errors[:, :-2] + errors[:, 2:])).ravel()

    def recommend(self, by_fold: Floats, rows: int, folds: int, like_best: Bools | None = None) -> int:
        """The simplest of those that cannot be told from the best, and that give up next to nothing against it."""
        if like_best is None:
            like_best = _like(by_fold, int(by_fold.mean(axis=1).argmin()), folds)
        errors = np.where(like_best, self.steadied(by_fold), np.inf)
        least = errors.min()
        standard_error = np.sqrt(least * max(0.0, 1 - least) / rows) + 1e-12
        untrained = np.where(self.is_lmnn, np.inf, errors)
        if untrained.min() <= least + WORTH_TRAINING * standard_error:
            errors = untrained
        near = errors <= errors.min() + NEAR_ENOUGH * standard_error
        return int(np.where(near, self.complexity, len(errors)).argmin())


def _complexity(settings: Settings) -> tuple[float, ...]:
    return (
        list(METRICS).index(settings.metric),
        settings.passes,
        -settings.strength,
        list(SCALINGS).index(settings.scaling),
        list(WEIGHTS).index(settings.weights),
        abs(settings.k - 4.9),
    )


def _suspects(plan: Plan, trials: Sequence[Trial]) -> list[Suspect]:
    """Rows that are outvoted nearly every time, among the trials whose errors are close to the lowest."""
    errors = np.array([np.mean(trial.witness != plan.labels) for trial in trials])
    sound = [trial.witness for trial, error in zip(trials, errors, strict=True) if error <= 1.5 * errors.min() + 0.02]
    tries = np.vstack(sound)
    shares = (tries != plan.labels).mean(axis=0)
    found = np.flatnonzero(shares >= SUSPECT_SHARE)
    found = found[np.argsort(-shares[found], kind="stable")][:1000]
    return [Suspect(int(plan.rows[at]), int(np.bincount(tries[:, at]).argmax()), float(shares[at])) for at in found]
