"""Runs the candidate settings under nested cross-validation.

An outer model leaves out one fold, and scores a candidate. An inner model leaves out two, and scores each of them
on behalf of the other. Choices are made from inner scores alone, so they never see the rows that then judge them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.learning.costs import class_costs
from knn_gui.learning.learners.metric import LinearMap
from knn_gui.learning.metrics import Effort, LearnedMetric
from knn_gui.learning.model.rule import count_votes
from knn_gui.learning.model.search import Model
from knn_gui.learning.scoring.compare.candidates import KS, families, variants
from knn_gui.learning.scoring.splits import deal, row_groups
from knn_gui.learning.settings import Settings
from knn_gui.learning.training import train_rows
from knn_gui.messages import Code, ModelCode, Refusal
from knn_gui.work import UNWATCHED, Work

FOLDS = 5
LEAST_ROWS = 15
WITNESS_K = 5
ERROR, BALANCED, COST = range(3)  # the measures, along the first axis of a trial's losses
HOPELESS = 1.0  # standard errors behind the leader, after the first five folds
UNTRAINED_SHARE = 0.3  # of the time

Fit = tuple[int, int, int]  # a repeat, and the two folds that are left out; an outer fit names one twice


@dataclass(frozen=True, eq=False)
class Trial:
    """One metric and scaling, with all its values of k and vote weights."""

    candidates: list[Settings]
    # Shape (measures, candidates, repeats, FOLDS, FOLDS), summed over rows. [..., f, g] is the loss on fold g of the
    # model that left out folds f and g, so the diagonal holds the outer scores.
    losses: Floats
    witness: Ints  # shape (repeats, rows): the outer majority votes of about WITNESS_K neighbors


class Plan:
    def __init__(
        self, dataset: Dataset, seed: int = 0, settings: Settings | None = None, work: Work = UNWATCHED
    ) -> None:
        """Only the costs of `settings` count. A group, and a row with its copies, always stay in one fold."""
        self.dataset, self.seed, self.rows = dataset, seed, dataset.labelled
        count = len(self.rows)
        if count < LEAST_ROWS:
            raise Refusal(Code.TOO_FEW_TO_COMPARE(least=LEAST_ROWS))
        self.labels = dataset.labels[self.rows]
        self.base = Settings(costs=settings.costs, balanced=settings.balanced) if settings else Settings()
        self.costs = class_costs(dataset, self.base)
        self.repeats = 3 if count <= 100 else 2 if count <= 1000 else 1
        groups = row_groups(dataset, True, work)
        if groups is None or len(np.unique(groups[self.rows])) < LEAST_ROWS:
            groups = dataset.groups  # So few different rows are all that there is, rather than copies.
        own_groups = None if groups is None else groups[self.rows]
        self.folds = [deal(self.labels, FOLDS, seed + repeat, own_groups) for repeat in range(self.repeats)]
        self.sizes = np.array([np.bincount(fold) for fold in self.folds])  # shape (repeats, FOLDS)
        self.class_sizes = np.bincount(self.labels)
        rarity = count / np.count_nonzero(self.class_sizes) / self.class_sizes[self.labels]
        stakes = np.ones(count) if self.costs is None else self.costs[self.labels]
        self.weights = np.stack([np.ones(count), rarity, stakes])  # what missing each row adds to each measure
        self.ks = [k for k in KS if k <= count - np.sort(self.sizes)[:, -2:].sum(axis=1).max()]
        self.dropped = 0  # settings that were given up after the first five folds

    def trials(self, work: Work = UNWATCHED) -> Iterator[list[Trial]]:
        """Yields each batch of trials as it finishes, cheap ones first."""
        untrained, learned = families(self.dataset, self.base)
        self.dropped = 0
        done: list[Trial] = []
        for number, family in enumerate(untrained):
            if batch := self._race(
                [family], done, False, work.between(0, UNTRAINED_SHARE).part(number, len(untrained))
            ):
                done += batch
                yield batch
        for number, own in enumerate(learned):
            try:
                batch = self._race(own, done, True, work.between(UNTRAINED_SHARE, 1).part(number, len(learned)))
            except Refusal as refusal:
                # A fold can leave a tiny table with one class. The other results still stand.
                if refusal.message.code not in (Code.NO_TARGETS, ModelCode.TOO_FEW_TO_LEARN):
                    raise
            else:
                done += batch
                yield batch

    def _race(self, rivals: list[Settings], done: Sequence[Trial], keep_best: bool, work: Work) -> list[Trial]:
        """A learner keeps its best trial however that fares, since it is owed a verdict."""
        trials = [self._blank(family) for family in rivals]
        pairs = list(combinations_with_replacement(range(FOLDS), 2))
        fits = [(repeat, one, other) for repeat in range(self.repeats) for one, other in pairs]
        first = [(0, fold, fold) for fold in range(FOLDS)]
        self._run(trials, first, work.between(0, len(first) / len(fits)))
        hopeful = self._hopeful(trials, done, keep_best)
        self.dropped += sum(len(trial.candidates) for trial in trials if trial not in hopeful)
        if hopeful:
            self._run(hopeful, [fit for fit in fits if fit not in first], work.between(len(first) / len(fits), 1))
        return hopeful

    def _hopeful(self, trials: list[Trial], done: Sequence[Trial], keep_best: bool) -> list[Trial]:
        """Those that could still lead, by the measure in force or by balanced error."""
        count, measures = len(self.rows), [COST, BALANCED]
        least = np.array(
            [np.trace(trial.losses[measures, :, 0], axis1=2, axis2=3).min(axis=1) / count for trial in (*done, *trials)]
        )
        leader = least.min(axis=0)
        errors = np.array([standard_error(leader[at], self.weights[each], count) for at, each in enumerate(measures)])
        own = least[len(done) :]
        hopeful = (own <= leader + HOPELESS * errors + 1 / count).any(axis=1)
        # Passes take most of the time, so more of them must show a gain.
        passes = np.array([trial.candidates[0].passes for trial in trials])
        fewer = np.array([own[passes < most, 0].min(initial=np.inf) for most in passes])
        worthwhile = own[:, 0] < fewer - errors[0] / 2
        hopeful &= worthwhile
        hopeful[np.where(worthwhile, own[:, 0], np.inf).argmin()] |= keep_best
        return [trial for trial, kept in zip(trials, hopeful, strict=True) if kept]

    def _blank(self, family: Settings) -> Trial:
        candidates = variants(family, self.ks)
        losses = np.zeros((len(self.weights), len(candidates), self.repeats, FOLDS, FOLDS))
        return Trial(candidates, losses, np.zeros((self.repeats, len(self.rows)), np.int16))

    def _run(self, trials: list[Trial], fits: list[Fit], work: Work) -> None:
        work.sized(len(self.rows)).do(lambda fit: self._fit(trials, fit, work.alone()), fits)

    def _fit(self, trials: list[Trial], fit: Fit, work: Work) -> None:
        """Each fit fills cells of the trials that no other touches, so fits can run side by side."""
        repeat, one, other = fit
        fold = self.folds[repeat]
        held = (fold == one) | (fold == other)
        train, test = self.rows[~held], self.rows[held]
        effort = Effort.FULL if one == other else Effort.ROUGH
        metrics = self._train([trial.candidates[0] for trial in trials], train, effort, work)
        for trial, metric in zip(trials, metrics, strict=True):
            model = Model(self.dataset, train, trial.candidates[0], metric, work, compact=True)
            found = model.neighbors_of_rows(test, self.ks[-1], work)
            labels, distances = self.dataset.labels[found.rows], found.distances
            winners = [
                count_votes(labels[:, : each.k], distances[:, : each.k], each.weighting, self.costs).winner
                for each in trial.candidates
            ]
            wrong = np.array(winners) != self.labels[held]
            for scored, left_out in {(one, other), (other, one)}:
                trial.losses[:, :, repeat, left_out, scored] = (
                    self.weights[:, held] * (fold[held] == scored)
                ) @ wrong.T
            if one == other:
                witnesses = labels[:, :WITNESS_K], distances[:, :WITNESS_K]
                trial.witness[repeat, held] = count_votes(*witnesses, "uniform").winner

    def _train(self, wanted: list[Settings], rows: Ints, effort: Effort, work: Work) -> list[LearnedMetric | None]:
        """Settings that differ only in strength share a training, and so do those that stop after fewer passes."""
        if not wanted[0].learned:
            return [None] * len(wanted)
        keys = [replace(settings.for_training(), passes=1) for settings in wanted]
        by_pass: dict[Settings, dict[int, LearnedMetric]] = {}
        for key in dict.fromkeys(keys):
            passes = max(settings.passes for settings, own in zip(wanted, keys, strict=True) if own == key)
            steps = train_rows(self.dataset, rows, replace(key, passes=passes), work, effort)
            by_pass[key] = {step.last.pass_number if isinstance(step, LinearMap) else 1: step for step in steps}
        return [by_pass[key][min(each.passes, len(by_pass[key]))] for each, key in zip(wanted, keys, strict=True)]


def standard_error(loss: float, weights: Floats, rows: int) -> float:
    """Of a mean loss over `rows` rows, if a row of any weight is as likely to be missed."""
    missed = min(1.0, loss / float(weights.mean()))
    return float(np.sqrt(max(0.0, missed * float(np.mean(weights**2)) - loss**2) / rows))
