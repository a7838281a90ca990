"""Data, settings and a test in; learned metrics, scores and predictions out.

The command line, the window and the Python interface are all thin over this.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from knn_gui import limits
from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.learning.caveats.copies import copy_notices, overlap_notices
from knn_gui.learning.caveats.dataset import adjusting_notices, dataset_notices, scaling_notices
from knn_gui.learning.caveats.picks import Pick, Picked
from knn_gui.learning.caveats.score import score_notices
from knn_gui.learning.costs import class_costs
from knn_gui.learning.learners.interface import Effort
from knn_gui.learning.learners.metric import LearnedMetric
from knn_gui.learning.model.adjustment import Appraiser, least_answer
from knn_gui.learning.model.far import TRIED_VOTERS, FarTest
from knn_gui.learning.model.predictor import Predictor
from knn_gui.learning.model.rule import Answers
from knn_gui.learning.model.search import Search, check_k
from knn_gui.learning.model.sureness import WIDE
from knn_gui.learning.predictors import build_appraiser, build_rule, build_search
from knn_gui.learning.scoring.hold_out import hold_out
from knn_gui.learning.scoring.number.ranges import RANGING_ROWS, Ranges, fair_ranges
from knn_gui.learning.scoring.promise import Promise, check_promise
from knn_gui.learning.scoring.retest import Retest, retests, rows_by_gaps
from knn_gui.learning.scoring.score import Score
from knn_gui.learning.scoring.splits import Split, make_splits, row_groups
from knn_gui.learning.settings import Settings, Validation
from knn_gui.learning.store import Key, Store
from knn_gui.learning.training import finish, train_folds, train_rows, training_notices
from knn_gui.messages import Code, Message, Refusal
from knn_gui.work import UNWATCHED, Work

Value = TypeVar("Value")


class Cache:
    """Keeps nothing. The window passes one that does, so that going back to a setting costs no search."""

    def get(self, key: tuple[object, ...], make: Callable[[], Value], numbers: int = 0) -> Value:
        """`numbers` is roughly how many the value holds."""
        return make()


class Keeping(Cache):
    """Keeps everything, for one run of a command, or one loaded model."""

    def __init__(self) -> None:
        self._values: dict[object, Any] = {}

    def get(self, key: tuple[object, ...], make: Callable[[], Value], numbers: int = 0) -> Value:
        if key not in self._values:
            self._values[key] = make()
        value: Value = self._values[key]
        return value


NO_CACHE = Cache()
MOST_GAP_PATTERNS = 8  # that each get a test of their own
_TOO_FEW_TO_TEST = Code.K_TOO_LARGE, Code.TOO_MANY_FOLDS, Code.TOO_FEW_GROUPS, Code.BAD_HOLDOUT


@dataclass(frozen=True)
class Experiment:
    dataset: Dataset
    settings: Settings = field(default_factory=Settings)
    validation: Validation = field(default_factory=Validation)
    store: Store = field(default_factory=Store)
    picks: tuple[Pick, ...] = ()
    live: LearnedMetric | None = None  # stands in for the stored metric of all rows, as while that is being learned
    promise: float | None = None  # the least share of its answers that is to be right; it leaves the other rows open

    def __post_init__(self) -> None:
        check_promise(self.promise)
        if self.promise is not None:
            self.dataset.check_classes("--sure")

    def essentials(self) -> "Experiment":
        """Only what its predictors depend on, so that two are equal if they give the same best guesses."""
        keys = self.key(), self.key(for_test=True), self.for_calibration().key(for_test=True)
        store = self.store.only(*keys) if self.settings.learned else Store()
        return Experiment(self.dataset, self.settings, self.validation, store, live=self.live)

    def flags(self, complete: bool = False) -> list[str]:
        """Those of the task, the settings, and the promise."""
        flags = model_flags(self.dataset, self.settings, complete)
        return flags if self.promise is None and not complete else [*flags, "--sure", str(self.promise or "none")]

    @property
    def is_calibrated(self) -> bool:
        """Whether new rows need something that is set from tested ones: a promise's cut, or a number's range."""
        return self.promise is not None or self.dataset.number is not None

    def for_calibration(self) -> Self:
        """The one whose tested rows set that. A second file is there to check it, and has no say."""
        if not self.is_calibrated or self.validation.kind != "file":
            return self
        return replace(self, validation=self.validation.on_table())

    # What has been learned

    def key(self, for_test: bool = False) -> Key:
        """Of the metric of all rows, or of those that the test needs."""
        return Key.of(
            self.dataset.roles, self.settings, self.validation if for_test else None, self.dataset.fingerprint
        )

    @cached_property
    def metric(self) -> LearnedMetric | None:
        """Of all rows, for exactly these rows and settings. It may be unfinished."""
        if not self.settings.learned:
            return None
        metrics = self.store.find(self.key())
        return self.live or (metrics[0] if metrics else None)

    @cached_property
    def test_metrics(self) -> tuple[LearnedMetric, ...] | None:
        """One finished metric per split."""
        metrics = self.store.find(self.key(for_test=True)) if self.settings.learned else None
        return metrics if metrics and all(metric.finished for metric in metrics) else None

    @property
    def finished_metric(self) -> LearnedMetric | None:
        """Only such a one gives answers. A stopped training is there to be looked at."""
        return self.metric if self.metric and self.metric.finished else None

    @property
    def awaits_training(self) -> bool:
        return self.settings.learned and not (self.test_metrics and self.for_calibration().test_metrics)

    @property
    def can_predict(self) -> bool:
        if not self.settings.learned:
            return True
        return bool(self.finished_metric and (not self.is_calibrated or self.for_calibration().test_metrics))

    def keeping(self, key: Key, metrics: tuple[LearnedMetric, ...]) -> Self:
        return replace(self, store=self.store.adding(key, metrics))

    # Training

    def train_steps(self, work: Work = UNWATCHED) -> Iterator[LearnedMetric]:
        """The metric of all rows, after each step."""
        self.dataset.check_learnable()
        return train_rows(self.dataset, self.dataset.labelled, self.settings, work, Effort.WATCHED)

    def train_splits(self, work: Work = UNWATCHED) -> Iterator[LearnedMetric]:
        return train_folds(self.dataset, self.splits(work), self.settings, work)

    def trained(self, work: Work = UNWATCHED) -> Self:
        """Ready to classify new rows."""
        self.check(len(self.dataset.labelled))
        experiment, share = self, 0.3 if self.is_calibrated else 1.0
        if self.settings.learned and not self.finished_metric:
            experiment = self.keeping(self.key(), (finish(self.train_steps(work.between(0, share))),))
        if not self.is_calibrated or (self.promise is None and not self.settings.learned):
            return experiment
        return replace(experiment, store=experiment.for_calibration().trained_for_test(work.between(share, 1)).store)

    def trained_for_test(self, work: Work = UNWATCHED) -> Self:
        """Ready to be scored."""
        self.check(min(split.voters for split in self.splits(work)))
        if not self.awaits_training:
            return self
        if self.validation.kind == "file":
            return self.trained(work)
        return self.keeping(self.key(for_test=True), tuple(self.train_splits(work)))

    def check(self, voters: int) -> None:
        """Refuse before a training, rather than after it."""
        self.dataset.check_learnable()
        check_k(self.settings.k, voters, 1)
        class_costs(self.dataset, self.settings)

    # Results

    def splits(self, work: Work = UNWATCHED) -> list[Split]:
        self.dataset.check_learnable()
        return make_splits(self.dataset, self.validation, work, self.settings.learned)

    def tester(self, split: Split, number: int, work: Work = UNWATCHED) -> Predictor:
        """The predictor that tests the split at that place among the `splits`."""
        metric = self.test_metrics[number] if self.test_metrics else None
        search = build_search(self.dataset, split.train, self.settings, metric, work, split.fitted)
        appraiser = build_appraiser(self.dataset, split.train, self.settings.adjust, split.unseen_groups, work)
        return Predictor(search, build_rule(self.dataset, self.settings), appraiser=appraiser)

    def euclidean(self) -> Self:
        """The baseline."""
        return replace(self, settings=self.settings.euclidean())

    def as_far_as_trained(self, for_test: bool = False) -> Self:
        """Itself, or Euclidean while it lacks a metric that new rows need, or else that the test does."""
        return self.euclidean() if (self.awaits_training if for_test else not self.can_predict) else self

    def score(self, work: Work = UNWATCHED, cache: Cache = NO_CACHE, depth: int = 1, with_far: bool = False) -> Score:
        """`depth` neighbors are found if there are that many, so that k can go so far with no new search.

        Its answers say which rows are far only `with_far`, or under a promise.
        """
        if self.dataset.number:
            return self._with_fair_ranges(self._best_guesses(work, cache, depth, with_far), work, cache, depth)
        if self.promise is None:
            return self._best_guesses(work, cache, depth, with_far)
        score = self._best_guesses(work, cache, max(depth, WIDE), True)
        if self.validation.kind == "file":
            promise = self.promised(work.aside(), cache, depth)
            return replace(score, answers=replace(score.answers, cut=promise.cut), promise=promise)
        cut, fair_cuts = score.lineup.cuts_for(self.promise)
        promise = Promise(self.promise, cut, score.lineup)
        return replace(score, answers=replace(score.answers, cut=fair_cuts), promise=promise)

    def promised(self, work: Work = UNWATCHED, cache: Cache = NO_CACHE, depth: int = 1) -> Promise:
        promise = self.for_calibration().score(work, cache, depth).promise
        assert promise is not None
        return promise

    def ranges(self, work: Work = UNWATCHED, cache: Cache = NO_CACHE, depth: int = 1) -> Ranges | None:
        """For new rows. None for classes, and where too few rows can be tested."""
        if self.dataset.number is None:
            return None
        tested = self.for_calibration()

        def fit() -> Ranges | None:
            try:
                sample = tested._best_guesses(work, cache, depth, False, RANGING_ROWS)
                return tested._with_fair_ranges(sample, work, cache, depth).ranges
            except Refusal as refusal:
                if refusal.message.code not in _TOO_FEW_TO_TEST:
                    raise
                return None

        return cache.get(("ranges", tested.essentials()), fit)

    def with_ranges(
        self, answers: Answers, values: Floats, work: Work = UNWATCHED, cache: Cache = NO_CACHE, depth: int = 1
    ) -> Answers:
        """For new rows with these values. One with gaps gets its range from tested rows with the same gaps."""
        if (ranges := self.ranges(work, cache, depth)) is None or answers.spread is None:
            return answers
        ends, known = ranges.ends(answers.predicted, answers.spread), ~np.isnan(values)
        if lists := rows_by_gaps(known, MOST_GAP_PATTERNS):
            patterns = [known[rows[:RANGING_ROWS]] for rows in lists]
            key = "ranges with gaps", self.essentials(), *(each.tobytes() for each in patterns)
            for rows, retest in zip(lists, cache.get(key, lambda: self.retests(patterns, work)), strict=True):
                ends[rows] = (retest.ranges or ranges).ends(answers.predicted[rows], answers.spread[rows])
        return replace(answers, ends=ends)

    def retests(self, patterns: Sequence[Bools], work: Work = UNWATCHED) -> list[Retest]:
        tested = self.for_calibration() if self.dataset.number else self
        return retests(self.dataset, tested.splits(work), tested.tester, patterns, work)

    def search(self, work: Work = UNWATCHED, cache: Cache = NO_CACHE) -> Search:
        """Among all rows that have a class."""
        dataset, settings, metric = self.dataset, self.settings.for_search(), self.metric
        return cache.get(
            ("search", dataset, settings, metric),
            lambda: build_search(dataset, dataset.labelled, settings, metric, work),
            2 * len(dataset) * dataset.width,
        )

    def predictor(self, work: Work = UNWATCHED, cache: Cache = NO_CACHE) -> Predictor:
        self.dataset.check_settled()
        rule = build_rule(self.dataset, self.settings)
        return Predictor(self.search(work, cache), rule, appraiser=self.appraiser(work, cache))

    def appraiser(self, work: Work = UNWATCHED, cache: Cache = NO_CACHE) -> Appraiser | None:
        """Of all training rows."""
        dataset, adjust = self.dataset, self.settings.adjust
        return cache.get(
            ("appraiser", dataset, adjust), lambda: build_appraiser(dataset, dataset.labelled, adjust, work=work)
        )

    def far_test(self, work: Work = UNWATCHED, cache: Cache = NO_CACHE) -> FarTest:
        """It depends on the dataset alone."""
        dataset = self.dataset

        def fit() -> FarTest:
            search = Experiment(dataset).search(work, cache)
            return FarTest.fit(search, dataset.values, row_groups(dataset, None, work), work.aside())

        return cache.get(("far test", dataset), fit, 2 * len(dataset) * dataset.width)

    def predict(self, rows: Ints, work: Work = UNWATCHED, cache: Cache | None = None, depth: int = 1) -> Answers:
        """For rows of the dataset that do not train. `depth` is as for the score, whose search a promise needs."""
        cache = cache or Keeping()
        around = 1 if self.dataset.number or (self.promise is None and depth < WIDE) else WIDE

        def best_guesses() -> Answers:
            predictor = replace(self.predictor(work, cache), far_test=self.far_test(work, cache))
            return predictor.predict(self.dataset.values(rows), work=work, depth=around)

        key = "new rows", self.essentials(), rows.tobytes(), around
        answers = cache.get(key, best_guesses, len(rows) * max(around, self.settings.k))
        if self.dataset.number:
            return self.with_ranges(answers, self.dataset.values(rows), work.aside(), cache, depth)
        return answers if self.promise is None else replace(answers, cut=self.promised(work.aside(), cache, depth).cut)

    def untrained_rows(self) -> Ints:
        """Those of either file that are in use and do not train."""
        return np.setdiff1d(np.flatnonzero(self.dataset.in_use), self.dataset.labelled, assume_unique=True)

    def _with_fair_ranges(self, score: Score, work: Work, cache: Cache, depth: int) -> Score:
        if self.validation.kind == "file":
            answers = self.with_ranges(score.answers, self.dataset.values(score.rows), work.aside(), cache, depth)
            return replace(score, answers=answers, ranges=self.ranges(work.aside(), cache, depth))
        least = least_answer(self.dataset.target.values[self.dataset.labelled])
        ranges, ends = fair_ranges(score.rows, score.answers, score.losses, score.held_out.groups, least)
        return replace(score, answers=replace(score.answers, ends=ends), ranges=ranges)

    def _best_guesses(self, work: Work, cache: Cache, depth: int, with_far: bool, most: int | None = None) -> Score:
        dataset, settings, metrics = self.dataset, self.settings, self.test_metrics
        dataset.check_learnable()
        if self.awaits_training:
            raise Refusal(Code.NOT_TRAINED(learner=settings.learner.title))
        depth = max(settings.k, min(depth, limits.CELLS // len(dataset)))
        validation = self.validation.essentials()
        most = most if most and most < len(dataset.labelled) else None
        key = dataset, settings.for_search(), validation, metrics, most
        held_out = cache.get(
            (*key, depth),
            lambda: hold_out(dataset, settings, validation, metrics, depth, work, most),
            len(dataset) * depth,
        )
        check_k(settings.k, held_out.depth, 1)
        score = held_out.score(settings, work.aside())
        if not with_far:
            return score

        def far() -> Bools:
            own = None if validation.kind == "file" else score.rows
            values, voters = dataset.values(score.rows), score.answers.neighbors
            return self.far_test(work, cache).are_far(values, voters, own, work=work.aside())

        far_key = "far rows", *key, min(settings.k, TRIED_VOTERS)
        return replace(score, answers=replace(score.answers, far=cache.get(far_key, far)))

    # What to beware of

    def picking(self, what: Picked) -> Self:
        """With the present value of that choice marked as made by looking at the tested rows."""
        validation = Validation() if what is Picked.SETTINGS else self.validation  # Compare never sees a second file.
        pick = Pick.of(what, self.dataset, self.settings, validation)
        return replace(self, picks=(*(other for other in self.picks if other.what is not what), pick))

    def stands(self, pick: Pick) -> bool:
        return pick.stands(self.dataset, self.settings, self.validation)

    def notices(self, score: Score | None = None, work: Work = UNWATCHED, cache: Cache = NO_CACHE) -> list[Message]:
        """All that there is to say beyond `dataset.notices`: about the model and, given a score, about the test."""
        dataset, settings = self.dataset, self.settings
        notices = list(cache.get(("notices", dataset), lambda: dataset_notices(dataset, work)))
        notices += cache.get(("scaling", dataset, settings.for_search()), lambda: scaling_notices(dataset, settings))
        if dataset.number and settings.adjust:
            notices += cache.get(("adjusting", dataset), lambda: adjusting_notices(dataset))
        if settings.learned:
            metrics = [metric for metric in (self.metric, *(self.test_metrics or ())) if metric]
            notices += training_notices(dataset, settings, metrics)
        if score is not None:
            together = self.validation.copies_together
            on_file = self.validation.kind == "file"
            notices += overlap_notices(score, together, work) if on_file else copy_notices(dataset, together, work)
            notices += score_notices(score)
            notices += [pick.warning() for pick in self.picks if self.stands(pick)]
        return notices


def model_flags(dataset: Dataset, settings: Settings, complete: bool = False) -> list[str]:
    """As `Settings.flags`, led by the task if that is a number."""
    if dataset.number is None:
        return settings.flags(complete)
    return ["--task", "number", *settings.flags(complete), *(["--adjust"] if complete and settings.adjust else [])]
