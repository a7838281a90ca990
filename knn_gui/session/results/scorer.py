"""Keeps the score, the new rows' answers and the notices in step with the document."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QObject, Signal

from knn_gui.arrays import Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.edits.adopting import adopting
from knn_gui.data.guessing import label_rivals
from knn_gui.data.values.categories import NONE
from knn_gui.learning.caveats.score import ABOUT_CHOICES, answer_notices
from knn_gui.learning.experiment import Cache, Experiment
from knn_gui.learning.inspection.explanation import Explanation
from knn_gui.learning.inspection.reliance import Reliance
from knn_gui.learning.scoring.doubts import Doubt, doubts_of
from knn_gui.learning.scoring.gain import Gain
from knn_gui.learning.scoring.gaps import gap_notices
from knn_gui.learning.scoring.retest import Retest
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.learning.scoring.score import Score
from knn_gui.learning.view.rows import reviewed_rows
from knn_gui.messages import Message, Refusal
from knn_gui.project.contents import Project
from knn_gui.session.document.document import Document
from knn_gui.session.jobs.lanes import Job, Lane, Lanes
from knn_gui.session.results.trainer import Trainer

DEPTHS = (25, 50, 100, 200)  # Searching this deep lets k move with no new search.
QUICK_CELLS = 100_000


@dataclass(frozen=True, eq=False)
class Results:
    """On a large table the score arrives first, and the fields with defaults follow."""

    project: Project
    score: Score
    answers: RowAnswers
    cost_by_k: Floats
    baseline: Score | None = None  # of the pinned settings, or else Euclidean beside another metric
    baseline_by_k: Floats | None = None
    gain: Gain | None = None
    reliance: Reliance | None = None
    notices: tuple[Message, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    rivals: tuple[int, ...] = ()  # other columns that could be the one to predict
    to_adopt: int = 0  # of the rows that a person has answered, how many do not train with that class yet
    is_whole: bool = False

    @property
    def dataset(self) -> Dataset:
        return self.project.dataset

    @property
    def experiment(self) -> Experiment:
        """The one that was scored."""
        return replace(self.project, settings=self.score.settings).essentials()

    @cached_property
    def fair_loss(self) -> float | None:
        """Compare's estimate, where that is the figure to quote in place of the score's own."""
        return None if self.awaits_training else self.project.fair_loss

    @property
    def awaits_training(self) -> bool:
        """Whether the Euclidean score stands in for the learner's."""
        return self.project.settings.learned and not self.score.settings.learned

    @property
    def left_to_person(self) -> Ints:
        """The second file's rows that are not sure, and have no answer of a person's yet."""
        rows = self.project.open_rows
        return rows[self.answers.unsure[rows]]

    def declines(self, explanation: Explanation) -> bool:
        """Whether the promise leaves that row or point without an answer."""
        promise, row = self.score.promise, explanation.row
        if promise is None or not self._is_about(explanation):
            return False
        if row is not None and self.answers.predicted[row] != NONE:
            return bool(self.answers.declined[row])
        return explanation.sureness < promise.cut

    def range_of(self, explanation: Explanation, with_gaps: Retest | None) -> tuple[float, float] | None:
        """Around the number that it predicts. A new point with gaps has none until those have been tested."""
        ranges, row, estimate = self.score.ranges, explanation.row, explanation.estimate
        if ranges is None or estimate is None or not self._is_about(explanation):
            return None
        if row is not None and self.answers.predicted[row] != NONE:
            return self.answers.range_of(row)
        if np.isnan(explanation.values).any():
            ranges = with_gaps.ranges if with_gaps else None
        if ranges is None or explanation.far:
            return None
        low, high = ranges.ends(np.array([estimate.predicted]), np.array([estimate.spread]))[0].tolist()
        return low, high

    def _is_about(self, explanation: Explanation) -> bool:
        return explanation.case.dataset is self.dataset and explanation.settings == self.score.settings


class Scorer(QObject):
    changed = Signal()

    def __init__(self, lanes: Lanes, document: Document, trainer: Trainer, cache: Cache) -> None:
        super().__init__(lanes)
        self.results: Results | None = None
        self.stale = False
        self.refusal: Message | None = None  # why the present settings have no score
        self.before_reload: Score | None = None
        self.lane = Lane(lanes, self._refuse)
        self._lanes, self._document, self._trainer, self._cache = lanes, document, trainer, cache
        self._request: object = None
        document.opened.connect(self._forget)
        document.reloaded.connect(self._remember)
        document.changed.connect(self._follow)
        trainer.lane.changed.connect(self._follow)

    @property
    def current(self) -> Results | None:
        return None if self.stale else self.results

    def _forget(self) -> None:
        self.results = self.before_reload = None

    def _remember(self) -> None:
        self.before_reload = self.current.score if self.current else None

    def _follow(self) -> None:
        project = self._document.project
        # While a drawing retrains by itself, the old score pales rather than give way to the Euclidean one.
        waits = project.awaits_training and self._trainer.automatic and self._trainer.lane.busy
        request = (
            None
            if waits
            else (
                project.essentials(),
                project.promise,
                project.hand_answers,
                project.picks,
                project.comparison,
                project.conflicts,
                project.pinned,
                project.baseline(),
            )
        )
        if request == self._request:
            return
        self._request, self.stale, self.refusal = request, True, None
        if waits:
            self.lane.stop()
        else:
            last = self.results
            is_recount = last is not None and last.is_whole and last.project.essentials() == project.essentials()
            self.lane.start(lambda job: self._score(project, is_recount, job), self._accept)
        self.changed.emit()

    def _accept(self, results: Results) -> None:
        self.results, self.stale = results, False
        old = self.before_reload
        if old:
            is_undone = old.dataset is results.dataset
            if is_undone or old.settings.euclidean() != results.score.settings.euclidean():
                self.before_reload = None
        self.changed.emit()

    def _refuse(self, message: Message) -> None:
        dataset = self._document.dataset
        # A question, or a drawing with too few points so far, is no fault. It is said in the place of the score.
        is_expected = message == dataset.open_question or dataset.table.drawn
        self.refusal = message
        if dataset.open_question or is_expected:
            self.results = None
        self.changed.emit()
        if not is_expected:
            self._lanes.refused.emit(message)

    def _score(self, project: Project, is_recount: bool, job: Job) -> Results:
        """On a worker thread. A recount finds its searches in the cache, and so has no early result to show."""
        dataset, cache, work = project.dataset, self._cache, job.work
        depths = DEPTHS[2:] if len(dataset) <= 2000 else DEPTHS
        depth = next((depth for depth in depths if depth >= project.settings.k), project.settings.k)

        def tested(with_far: bool) -> Results:
            score = project.as_far_as_trained(for_test=True).score(work, cache, depth, with_far)
            answers = RowAnswers.of(dataset, (score.rows, score.answers), by_hand=project.by_hand)
            return Results(project, score, answers, score.cost_by_k())

        if not is_recount and (len(dataset) * len(dataset.features) > QUICK_CELLS or len(dataset) > 5000):
            job.post(self._accept, tested(with_far=False))
        results = tested(with_far=True)
        score, work = results.score, work.aside()
        if (other := replace(project, settings=score.settings).baseline()) and not other.awaits_training:
            with suppress(Refusal):  # A pinned k may be too large for the rows that are left.
                baseline = other.score(work, cache, depth)
                has_own_curve = baseline.settings.changed(k=score.settings.k).flags() != score.settings.flags()
                by_k = baseline.cost_by_k() if has_own_curve else None
                results = replace(results, baseline=baseline, baseline_by_k=by_k, gain=Gain.of(score, baseline))
        notices, answers = project.notices(score, work, cache), results.answers
        if len(rows := project.untrained_rows()):
            predicting = project.as_far_as_trained()
            new = predicting.predict(rows, work, cache, depth)
            notices += answer_notices(dataset, rows, new)
            notices += cache.get(("gaps", predicting.essentials()), lambda: gap_notices(predicting, work))
            answers = RowAnswers.of(dataset, (rows, new), *answers.parts, by_hand=answers.by_hand)
        if score.costs is not None:
            _ = score.majority_cost  # here, rather than on the main thread
        if dataset.table.drawn:
            notices = [notice for notice in notices if notice.code in ABOUT_CHOICES]
        doubts, reviewed = project.ranking.doubts if project.ranking else doubts_of(score), reviewed_rows(dataset)
        return replace(
            results,
            answers=answers,
            reliance=Reliance.of(answers, work),
            notices=tuple({str(notice): notice for notice in notices}.values()),
            doubts=tuple(doubt for doubt in doubts if doubt.row not in reviewed and not dataset.is_second(doubt.row)),
            rivals=tuple(label_rivals(dataset.table, dataset.roles)),
            to_adopt=sum(len(edit.rows) for edit in adopting(dataset, answers.by_hand)[0]),
            is_whole=True,
        )
