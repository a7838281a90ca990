"""From the trials to a ranking, a recommendation, a fair estimate of it, and a verdict on each learner."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from knn_gui.arrays import Floats
from knn_gui.language import later, tr
from knn_gui.learning.metrics import LEARNERS
from knn_gui.learning.scoring.compare.choice import LEVEL, Chooser, corrected_t_test, like, steadied
from knn_gui.learning.scoring.compare.trials import FOLDS, Measure, Plan, Trial
from knn_gui.learning.scoring.doubts import Doubt, find_doubts
from knn_gui.learning.scoring.loss import Loss
from knn_gui.learning.scoring.number.misses import mean_interval
from knn_gui.learning.scoring.score import wilson_interval
from knn_gui.learning.settings import Settings
from knn_gui.work import UNWATCHED, Work

LOPSIDED = 3
OUTVOTED_TRIES, MOST_DOUBTS = 0.9, 1000


class Verdict(StrEnum):
    HELPED = "helped"
    HURT = "hurt"
    UNCLEAR = "unclear"


_HEADLINES = {
    Verdict.HELPED: later("{learner} helped:"),
    Verdict.HURT: later("{learner} hurt:"),
    Verdict.UNCLEAR: later("{learner} made no clear difference:"),
}


@dataclass(frozen=True)
class Entry:
    settings: Settings
    error: float  # balanced, if the ranking is; for a number, the mean miss
    interval: tuple[float, float]  # of that error
    like_best: bool  # the data cannot tell it from the best
    cost: float  # per row; with no costs, the plain error


@dataclass(frozen=True)
class Duel:
    """A learner's best setting against the best untrained one, each chosen without the rows that score it."""

    verdict: Verdict
    loss_with: float
    loss_without: float
    p_value: float
    learner: str
    loss: Loss

    def headline(self) -> str:
        learner = tr(LEARNERS[self.learner].title) if self.learner in LEARNERS else self.learner
        return tr(_HEADLINES[self.verdict], learner=learner)

    def sentence(self) -> str:
        with_it, without = self.loss.words(self.loss_with), self.loss.figure(self.loss_without)
        p_value = "\xa0<\xa00.001" if self.p_value < 0.001 else f"\xa0{self.p_value:.3f}"
        return f"{self.headline()} " + tr(
            "{with_it} with it, {without} without, on rows that had no say in the settings (p-value{p_value}).",
            with_it=with_it,
            without=without,
            p_value=p_value,
        )


@dataclass(frozen=True, eq=False)
class Ranking:
    balanced: bool
    repeats: int
    entries: list[Entry]  # best first
    recommended: Entry
    fair_error: float
    doubts: list[Doubt]
    lopsided: bool
    loss: Loss
    fair_cost: float
    duels: list[Duel]  # one for each learner so far
    dropped: int  # settings that were given up as hopeless, and are not among the entries

    @property
    def by_cost(self) -> bool:
        return self.loss is Loss.COST

    def why_not_first(self) -> str:
        """Why the recommendation is not the best entry, by the steps of `Chooser.recommend`. Empty if it is."""
        if self.recommended == self.entries[0]:
            return ""
        lead = self._steadied(self.entries[0]) - self._steadied(self.recommended)
        if lead > 1e-12:
            return tr("It is not first, but holds up better at nearby k, and the data cannot tell the two apart.")
        if lead < -1e-12:
            return tr("It is not first, but the first is the best of many more tries, and leads by less than luck.")
        return tr("It is not first, but is simpler, and the data cannot tell the two apart.")

    def _steadied(self, entry: Entry) -> float:
        family = replace(entry.settings, k=1)
        run = sorted(
            (each.settings.k, each.cost if self.by_cost else each.error)
            for each in self.entries
            if replace(each.settings, k=1) == family
        )
        return float(steadied(np.array([[loss for _, loss in run]]))[[k for k, _ in run].index(entry.settings.k)])


def rankings(plan: Plan, work: Work = UNWATCHED) -> Iterator[tuple[Ranking, Ranking | None]]:
    """By the measure in force and, for classes, by balanced error, each time that more settings have been tried."""
    trials: list[Trial] = []
    for batch in plan.trials(work):
        trials += batch
        yield rank(plan, trials), None if plan.dataset.number else rank(plan, trials, balanced=True)


def rank(plan: Plan, trials: Sequence[Trial], balanced: bool = False) -> Ranking:
    """By cost per row, which without costs is the error, or else by balanced error."""
    candidates = [settings for trial in trials for settings in trial.candidates]
    measure = Measure.BALANCED if balanced else Measure.COST
    shown = Measure.BALANCED if balanced else Measure.ERROR
    loss, count = Loss.WRONG if balanced else plan.loss, len(plan.rows)
    losses = {each: np.concatenate([trial.losses[each] for trial in trials]) for each in plan.weights}
    outer = {each: np.diagonal(losses[each], axis1=2, axis2=3) for each in plan.weights}  # (candidates, repeats, FOLDS)
    means = {each: _per_row(outer[each], plan) for each in plan.weights}
    by_fold = (outer[measure] / plan.sizes).reshape(len(candidates), -1)
    chooser = Chooser(candidates, len(plan.ks), lambda loss, rows: plan.standard_error(loss, measure, rows))

    # Every choice is made again inside each outer fold, and scored on the fold that it never saw.
    def nested(choose: Callable[[Floats, int], int]) -> dict[Measure, Floats]:
        """Summed losses of shape (repeats, FOLDS). `choose` takes the inner mean losses, and the rows behind them."""
        chosen = np.empty((1, plan.repeats, FOLDS), np.intp)
        for repeat, fold in np.ndindex(plan.repeats, FOLDS):
            sizes = plan.sizes[repeat]
            inner = np.delete(losses[measure][:, repeat, fold] / sizes, fold, axis=1)
            chosen[0, repeat, fold] = choose(inner, count - int(sizes[fold]))
        return {each: np.take_along_axis(outer[each], chosen, axis=0)[0] for each in plan.weights}

    def best_of(allowed: list[bool]) -> Floats:
        return nested(lambda inner, _: int(np.where(allowed, chooser.steadied(inner), np.inf).argmin()))[measure]

    fair = nested(lambda inner, rows: chooser.recommend(inner, rows, FOLDS - 1))
    untrained = best_of([not settings.learned for settings in candidates])
    duels = [
        _duel(plan, name, best_of(own), untrained, loss)
        for name in LEARNERS
        if any(own := [settings.metric == name for settings in candidates])
    ]

    present = plan.class_sizes[plan.class_sizes > 0]
    # Balanced error leans on the small classes, so it is as uncertain as the plain error of fewer rows would be.
    effective = max(1, round(len(present) ** 2 / (1 / present).sum())) if balanced else count
    independent = effective * plan.effective_count / count
    order = np.lexsort((chooser.complexity, means[measure].round(12)))
    like_best = like(by_fold, int(order[0]), FOLDS)

    def interval(at: int) -> tuple[float, float]:
        error = float(means[shown][at])
        if loss is not Loss.MISS:
            return wilson_interval(error, independent)
        return mean_interval(error, math.sqrt(max(0.0, means[Measure.SQUARED][at] - error**2)), independent)

    entries = [
        Entry(settings, float(means[shown][at]), interval(at), bool(like_best[at]), float(means[Measure.COST][at]))
        for at, settings in enumerate(candidates)
    ]
    return Ranking(
        balanced=balanced,
        repeats=plan.repeats,
        entries=[entries[at] for at in order],
        recommended=entries[chooser.recommend(by_fold, count, FOLDS)],
        fair_error=float(_per_row(fair[shown], plan)),
        doubts=[] if loss is Loss.MISS else _doubts(plan, trials),
        lopsided=bool(present.max() >= LOPSIDED * present.min()) and plan.loss is Loss.WRONG,
        loss=loss,
        fair_cost=float(_per_row(fair[Measure.COST], plan)),
        duels=duels,
        dropped=plan.dropped,
    )


def _per_row(losses: Floats, plan: Plan) -> Floats:
    """From sums whose last two axes are the repeats and the folds."""
    return np.asarray(losses.sum(axis=-1).mean(axis=-1) / len(plan.rows))


def _duel(plan: Plan, learner: str, own: Floats, untrained: Floats, loss: Loss) -> Duel:
    """Both arrays hold summed losses, shape (repeats, FOLDS)."""
    with_it, without = float(_per_row(own, plan)), float(_per_row(untrained, plan))
    p_value = float(corrected_t_test(((own - untrained) / plan.sizes).reshape(1, -1), FOLDS)[0])
    verdict = Verdict.UNCLEAR
    if p_value < LEVEL:
        verdict = Verdict.HELPED if with_it < without else Verdict.HURT
    return Duel(verdict, with_it, without, p_value, learner, loss)


def _doubts(plan: Plan, trials: Sequence[Trial]) -> list[Doubt]:
    """Rows that are outvoted nearly every time, among the trials whose errors are close to the lowest."""
    errors = np.array([np.mean(trial.witness != plan.labels) for trial in trials])
    sound = [trial.witness for trial, error in zip(trials, errors, strict=True) if error <= 1.5 * errors.min() + 0.02]
    return find_doubts(plan.rows, plan.labels, np.vstack(sound).T, OUTVOTED_TRIES, agreeing=False)[:MOST_DOUBTS]
