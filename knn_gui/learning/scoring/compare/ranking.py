"""From the trials to a ranking, a recommendation, a fair estimate of it, and a verdict on each learner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from knn_gui.arrays import Floats
from knn_gui.language import tr
from knn_gui.learning.metrics import LEARNERS
from knn_gui.learning.scoring.compare.choice import LEVEL, Chooser, corrected_t_test, like
from knn_gui.learning.scoring.compare.trials import BALANCED, COST, ERROR, FOLDS, Plan, Trial
from knn_gui.learning.scoring.score import wilson_interval
from knn_gui.learning.settings import Settings
from knn_gui.work import UNWATCHED, Work

LOPSIDED = 3
SUSPECT_SHARE = 0.9


class Verdict(StrEnum):
    HELPED = "helped"
    HURT = "hurt"
    UNCLEAR = "unclear"


@dataclass(frozen=True)
class Entry:
    settings: Settings
    error: float  # balanced, if the ranking is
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
    by_cost: bool

    def sentence(self) -> str:
        words = {
            Verdict.HELPED: tr("{learner} helped:", learner=self.title),
            Verdict.HURT: tr("{learner} hurt:", learner=self.title),
            Verdict.UNCLEAR: tr("{learner} made no difference that this much data can show:", learner=self.title),
        }[self.verdict]
        with_it, without = (
            f"{loss:.3f}" if self.by_cost else f"{loss:.1%}" for loss in (self.loss_with, self.loss_without)
        )
        p_value = "\xa0<\xa00.001" if self.p_value < 0.001 else f"\xa0{self.p_value:.3f}"
        if self.by_cost:
            with_it = tr("{cost} cost per row", cost=with_it)
        return f"{words} " + tr(
            "{with_it} with it, {without} without, on rows that had no say in the settings (p-value{p_value}).",
            with_it=with_it,
            without=without,
            p_value=p_value,
        )

    @property
    def title(self) -> str:
        return tr(LEARNERS[self.learner].title) if self.learner in LEARNERS else self.learner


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
    suspects: list[Suspect]
    lopsided: bool
    by_cost: bool
    fair_cost: float
    duels: list[Duel]  # one for each learner so far
    dropped: int  # settings that were given up as hopeless, and are not among the entries


def rankings(plan: Plan, work: Work = UNWATCHED) -> Iterator[tuple[Ranking, Ranking]]:
    """By the measure in force and by balanced error, each time that more settings have been tried."""
    trials: list[Trial] = []
    for batch in plan.trials(work):
        trials += batch
        yield rank(plan, trials), rank(plan, trials, balanced=True)


def rank(plan: Plan, trials: Sequence[Trial], balanced: bool = False) -> Ranking:
    """By cost per row, which without costs is the error, or else by balanced error."""
    candidates = [settings for trial in trials for settings in trial.candidates]
    losses = np.concatenate([trial.losses for trial in trials], axis=1)
    measure, shown = (BALANCED, BALANCED) if balanced else (COST, ERROR)
    by_cost = plan.costs is not None and not balanced
    count = len(plan.rows)
    outer = np.diagonal(losses, axis1=3, axis2=4)  # shape (measures, candidates, repeats, FOLDS)
    means = outer.sum(axis=3).mean(axis=2) / count
    by_fold = (outer[measure] / plan.sizes).reshape(len(candidates), -1)
    chooser = Chooser(candidates, len(plan.ks), plan.weights[measure])

    # Repeat every choice inside each outer fold, and score what it chose on the fold it never saw.
    kinds = np.array([settings.metric if settings.learned else "" for settings in candidates])
    learners = [name for name in LEARNERS if name in kinds]
    nested = np.zeros((len(losses), 2 + len(learners), plan.repeats, FOLDS))
    for repeat, fold in np.ndindex(plan.repeats, FOLDS):
        sizes = plan.sizes[repeat]
        inner = np.delete(losses[measure, :, repeat, fold] / sizes, fold, axis=1)
        steadied = chooser.steadied(inner)
        chosen = [chooser.recommend(inner, count - int(sizes[fold]), FOLDS - 1)]
        chosen += [int(np.where(kinds == kind, steadied, np.inf).argmin()) for kind in ("", *learners)]
        nested[:, :, repeat, fold] = outer[:, chosen, repeat, fold]
    fair = nested[:, 0].sum(axis=2).mean(axis=1) / count
    untrained, *trained = nested[measure, 1:]
    duels = [_duel(plan, name, own, untrained, by_cost) for name, own in zip(learners, trained, strict=True)]

    present = plan.class_sizes[plan.class_sizes > 0]
    # Balanced error leans on the small classes, so it is as uncertain as the plain error of fewer rows would be.
    effective = max(1, round(len(present) ** 2 / (1 / present).sum())) if balanced else count
    order = np.lexsort((chooser.complexity, means[measure].round(12)))
    like_best = like(by_fold, int(order[0]), FOLDS)
    entries = [
        Entry(settings, float(error), wilson_interval(error * effective, effective), bool(alike), float(cost))
        for settings, error, alike, cost in zip(candidates, means[shown], like_best, means[COST], strict=True)
    ]
    return Ranking(
        balanced=balanced,
        repeats=plan.repeats,
        entries=[entries[at] for at in order],
        recommended=entries[chooser.recommend(by_fold, count, FOLDS)],
        fair_error=float(fair[shown]),
        suspects=_suspects(plan, trials),
        lopsided=bool(present.max() >= LOPSIDED * present.min()) and plan.costs is None,
        by_cost=by_cost,
        fair_cost=float(fair[COST]),
        duels=duels,
        dropped=plan.dropped,
    )


def _duel(plan: Plan, learner: str, own: Floats, untrained: Floats, by_cost: bool) -> Duel:
    """Both arrays hold summed losses, shape (repeats, FOLDS)."""
    with_it, without = (float(each.sum(axis=1).mean()) / len(plan.rows) for each in (own, untrained))
    p_value = float(corrected_t_test(((own - untrained) / plan.sizes).reshape(1, -1), FOLDS)[0])
    verdict = Verdict.UNCLEAR if p_value >= LEVEL else Verdict.HELPED if with_it < without else Verdict.HURT
    return Duel(verdict, with_it, without, p_value, learner, by_cost)


def _suspects(plan: Plan, trials: Sequence[Trial]) -> list[Suspect]:
    """Rows that are outvoted nearly every time, among the trials whose errors are close to the lowest."""
    errors = np.array([np.mean(trial.witness != plan.labels) for trial in trials])
    sound = [trial.witness for trial, error in zip(trials, errors, strict=True) if error <= 1.5 * errors.min() + 0.02]
    tries = np.vstack(sound)
    shares = (tries != plan.labels).mean(axis=0)
    found = np.flatnonzero(shares >= SUSPECT_SHARE)
    found = found[np.argsort(-shares[found], kind="stable")][:1000]
    return [Suspect(int(plan.rows[at]), int(np.bincount(tries[:, at]).argmax()), float(shares[at])) for at in found]
