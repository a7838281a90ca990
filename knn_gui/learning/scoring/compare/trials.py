"""The settings that Compare tries, run under nested cross-validation.

An outer model leaves out one fold, and scores a candidate. An inner model leaves out two, and scores each of them
on behalf of the other. Choices are made from inner scores alone, so they never see the rows that then judge them.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints, Values, sample_of
from knn_gui.data.dataset import Dataset
from knn_gui.data.table import Kind
from knn_gui.learning.learners.interface import Effort
from knn_gui.learning.learners.metric import LearnedMetric
from knn_gui.learning.metrics import LEARNERS, METRICS
from knn_gui.learning.model.adjustment import Appraiser
from knn_gui.learning.model.rule import Neighbors, Rule
from knn_gui.learning.predictors import build_appraiser, build_rule, build_search
from knn_gui.learning.scoring.loss import Loss
from knn_gui.learning.scoring.score import effective_count
from knn_gui.learning.scoring.splits import deal, row_groups
from knn_gui.learning.settings import SCALINGS, WEIGHTS, Settings, has_soft_votes
from knn_gui.learning.training import suggested_sample, train_rows
from knn_gui.messages import Code, Refusal
from knn_gui.work import UNWATCHED, Work

KS = (1, 3, 5, 7, 9, 13, 17, 25, 50, 100)
PS = (1.5, 3.0)
FOLDS = 5
LEAST_ROWS = 15
WITNESS_K = 5
MOST_INNER_ROWS = 400  # of each fold, that an inner model is scored on
HOPELESS = 1.0  # standard errors behind the leader, after the first five folds
UNTRAINED_SHARE = 0.3  # of the time

Fit = tuple[int, int, int]  # a repeat, and the two folds that are left out; an outer fit names one twice


class Measure(Enum):
    ERROR = auto()
    BALANCED = auto()
    COST = auto()  # which without costs is the error
    SQUARED = auto()  # only for a number, whose other three are all the miss


@dataclass(frozen=True, eq=False)
class Trial:
    """One metric and scaling, with all its values of k and vote weights."""

    candidates: list[Settings]
    # Each of shape (candidates, repeats, FOLDS, FOLDS), summed over rows. [..., f, g] is the loss on fold g of the
    # model that left out folds f and g, so the diagonal holds the outer scores.
    losses: Mapping[Measure, Floats]
    witness: Ints  # shape (repeats, rows): the outer majority votes of about WITNESS_K neighbors


class _Standing(NamedTuple):
    """Of some trials after the first five folds, by one measure."""

    losses: Floats  # of each one's best candidate
    error: float  # the leader's standard error
    in_reach: Bools  # of the leader


class Plan:
    def __init__(
        self,
        dataset: Dataset,
        seed: int = 0,
        settings: Settings | None = None,
        work: Work = UNWATCHED,
        copies_together: bool | None = None,
    ) -> None:
        """Only the costs of `settings` count. Groups and copies stay in one fold, as in any other test."""
        dataset.check_learnable()
        self.dataset, self.seed, self.rows = dataset, seed, dataset.labelled
        count = len(self.rows)
        if count < LEAST_ROWS:
            raise Refusal(Code.TOO_FEW_TO_COMPARE(least=LEAST_ROWS))
        self.labels = dataset.labels[self.rows]
        self.base = Settings(costs=settings.costs, balanced=settings.balanced) if settings else Settings()
        self._rule = build_rule(dataset, self.base)
        self.costs, self.loss = self._rule.costs, Loss.of(dataset, self.base)
        self.repeats = 3 if count <= 100 else 2 if count <= 500 else 1
        groups = row_groups(dataset, copies_together, work)
        own_groups = None if groups is None else groups[self.rows]
        self.effective_count = effective_count(count, own_groups)
        self.folds = [deal(self.labels, FOLDS, seed + repeat, own_groups) for repeat in range(self.repeats)]
        self.sizes = np.array([np.bincount(fold) for fold in self.folds])  # shape (repeats, FOLDS)
        self.class_sizes = np.bincount(self.labels)
        rarity = count / np.count_nonzero(self.class_sizes) / self.class_sizes[self.labels]
        stakes = np.ones(count) if self.costs is None else self.costs[self.labels]
        # What missing each row adds to each measure.
        self.weights = {Measure.ERROR: np.ones(count), Measure.BALANCED: rarity, Measure.COST: stakes}
        if dataset.number:
            self.weights = {measure: np.ones(count) for measure in Measure}
        self.ks = possible_ks(self.sizes)
        self.dropped = 0  # settings that were given up after the first five folds
        self._appraisers: dict[tuple[bytes, bool], Appraiser] = {}

    def standard_error(self, loss: float, measure: Measure, rows: int) -> float:
        """Of a mean loss over that many rows.

        A row of any weight is taken to be as likely to be missed, and misses to deviate by about their mean.
        """
        if self.loss is Loss.MISS:
            return loss / math.sqrt(rows)
        weights = self.weights[measure]
        missed = min(1.0, loss / float(weights.mean()))
        return math.sqrt(max(0.0, missed * float(np.mean(weights**2)) - loss**2) / rows)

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
                if refusal.message.code is not Code.TOO_FEW_TO_LEARN:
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
        cost, balanced = (self._standing(trials, done, measure) for measure in (Measure.COST, Measure.BALANCED))
        # Passes take most of the time, so more of them must show a gain.
        passes = np.array([trial.candidates[0].passes for trial in trials])
        with_fewer = np.array([cost.losses[passes < most].min(initial=np.inf) for most in passes])
        worthwhile = cost.losses < with_fewer - cost.error / 2
        hopeful = (cost.in_reach | balanced.in_reach) & worthwhile
        if keep_best:
            hopeful[np.where(worthwhile, cost.losses, np.inf).argmin()] = True
        return [trial for trial, kept in zip(trials, hopeful, strict=True) if kept]

    def _standing(self, trials: list[Trial], done: Sequence[Trial], measure: Measure) -> _Standing:
        count = len(self.rows)
        least = np.array([trial.losses[measure][:, 0].trace(axis1=1, axis2=2).min() for trial in (*done, *trials)])
        leader, own = least.min() / count, least[len(done) :] / count
        error, one_row = self.standard_error(leader, measure, count), leader if self.loss is Loss.MISS else 1
        return _Standing(own, error, own <= leader + HOPELESS * error + one_row / count)

    def _blank(self, family: Settings) -> Trial:
        candidates = variants(family, self.ks)
        if self.dataset.can_adjust:
            candidates += [replace(each, adjust=False) for each in candidates]
        losses = {measure: np.zeros((len(candidates), self.repeats, FOLDS, FOLDS)) for measure in self.weights}
        return Trial(candidates, losses, np.zeros((self.repeats, len(self.rows)), np.int16))

    def _run(self, trials: list[Trial], fits: list[Fit], work: Work) -> None:
        work.sized(len(self.rows)).do(lambda fit: self._fit(trials, fit, work.alone()), fits)

    def _fit(self, trials: list[Trial], fit: Fit, work: Work) -> None:
        """Each fit fills cells of the trials that no other touches, so fits can run side by side."""
        repeat, one, other = fit
        fold = self.folds[repeat]
        train, target = self.rows[(fold != one) & (fold != other)], self.dataset.target
        most = len(fold) if one == other else MOST_INNER_ROWS
        tested = {each: sample_of(np.flatnonzero(fold == each), most) for each in (one, other)}
        held = np.union1d(tested[one], tested[other])
        test = self.rows[held]
        effort = Effort.FULL if one == other else Effort.ROUGH
        metrics = self._train([trial.candidates[0] for trial in trials], train, effort, work)
        for trial, metric in zip(trials, metrics, strict=True):
            search = build_search(self.dataset, train, trial.candidates[0], metric, work)
            found = search.neighbors(search.encoder.row_queries(self.dataset, test, work), self.ks[-1], work=work)
            if one == other and not self.dataset.number:
                trial.witness[repeat, held] = Rule(WITNESS_K, self._rule.classes).decide(found).predicted
            misses = target.misses(self._predicted(trial, found, train, test), target.values[test])
            for scored, left_out in {(one, other), (other, one)}:
                stands_for = (fold[held] == scored) * (self.sizes[repeat, scored] / len(tested[scored]))
                for measure, weights in self.weights.items():
                    losses = misses**2 if measure is Measure.SQUARED else misses
                    trial.losses[measure][:, repeat, left_out, scored] = losses @ (weights[held] * stands_for)

    def _predicted(self, trial: Trial, found: Neighbors, train: Ints, test: Ints) -> Values:
        """Shape (candidates, tested rows)."""
        as_needed = {True: found, False: found}
        if self.dataset.number:
            values = self.dataset.values(test)
            as_needed = {adjust: self._appraiser(train, adjust).appraise(found, values) for adjust in (True, False)}
        rules = ((replace(self._rule, k=each.k, weighting=each.weighting), each.adjust) for each in trial.candidates)
        return np.array([rule.decide(as_needed[adjust]).predicted for rule, adjust in rules])

    def _appraiser(self, train: Ints, adjust: bool) -> Appraiser:
        """Every trial of one fit has the same."""
        key = train.tobytes(), adjust
        if key not in self._appraisers:
            appraiser = build_appraiser(self.dataset, train, adjust)
            assert appraiser is not None
            self._appraisers[key] = appraiser
        return self._appraisers[key]

    def _train(self, wanted: list[Settings], rows: Ints, effort: Effort, work: Work) -> list[LearnedMetric | None]:
        """Settings that differ only in strength share a training, and so do those that stop after fewer passes."""
        if not wanted[0].learned:
            return [None] * len(wanted)
        keys = [settings.for_training().changed(passes=1) for settings in wanted]
        by_pass: dict[Settings, dict[int, LearnedMetric]] = {}
        for key in dict.fromkeys(keys):
            passes = max(settings.passes for settings, own in zip(wanted, keys, strict=True) if own == key)
            steps = train_rows(self.dataset, rows, key.changed(passes=passes), work, effort)
            by_pass[key] = {step.linear.last.pass_number if step.linear else 1: step for step in steps}
        return [by_pass[key][min(each.passes, len(by_pass[key]))] for each, key in zip(wanted, keys, strict=True)]


def possible_ks(sizes: Ints) -> list[int]:
    """`sizes` are the folds', shape (repeats, FOLDS). An inner model lacks two of them."""
    return [k for k in KS if k <= np.sort(sizes)[:, :-2].sum(axis=1).min()]


def families(dataset: Dataset, base: Settings) -> tuple[list[Settings], list[list[Settings]]]:
    """Every metric and scaling: the untrained ones, and a list for each learner. Cheap ones come first."""
    has_numbers = any(feature.kind in (Kind.NUMBER, Kind.DATE) for feature in dataset.features)
    scalings = list(SCALINGS) if has_numbers else [base.scaling]  # Only numbers are scaled.
    untrained = [
        replace(base, metric=name, p=p, scaling=scaling)
        for name, metric in sorted(METRICS.items(), key=lambda pair: (pair[1].p != 2, pair[1].p is None))
        for p in ((2.0,) if metric.p else PS)
        for scaling in scalings
        if not metric.learned and (scaling != "quartiles" or name in ("euclidean", "manhattan"))
    ]
    learned = []
    for name, learner in reversed(LEARNERS.items()):
        own = [base.changed(metric=name, **changes) for changes in learner.trials]
        sample = min(filter(None, (suggested_sample(dataset, family) for family in own)), default=None)
        learned.append([replace(family, sample=sample) for family in own if family.scaling in scalings])
    return untrained, learned


def variants(family: Settings, ks: Sequence[int]) -> list[Settings]:
    """Every k under each way of voting. A learner with a weighting of its own votes that way alone."""
    weightings = ["soft"] if has_soft_votes(family.metric) else WEIGHTS
    return [replace(family, k=k, weights=weights) for weights in weightings for k in ks]
