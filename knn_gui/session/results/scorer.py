"""Keeps the score, the new rows' answers and the notices in step with the document."""

from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from knn_gui.data.edits.adopting import adopting
from knn_gui.data.edits.edit import Action
from knn_gui.data.guessing import label_rivals
from knn_gui.learning.caveats.dataset import scaling_notices
from knn_gui.learning.caveats.score import ABOUT_CHOICES, answer_notices
from knn_gui.learning.experiment import Cache
from knn_gui.learning.inspection.reliance import Reliance
from knn_gui.learning.labelling.checking import last_check
from knn_gui.learning.labelling.guesses import changed_guesses, for_guessing, guessed_parts
from knn_gui.learning.labelling.similar import standouts_of
from knn_gui.learning.scoring.doubts import doubts_of
from knn_gui.learning.scoring.gain import Gain
from knn_gui.learning.scoring.gaps import gap_notices
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.learning.scoring.score import Score
from knn_gui.learning.view.rows import reviewed_rows
from knn_gui.messages import Message, Refusal
from knn_gui.project.contents import Project
from knn_gui.session.document.document import Document
from knn_gui.session.jobs.lanes import Job, Lane, Lanes
from knn_gui.session.results.outcome import Guesses, Outcome, Results
from knn_gui.session.results.trainer import Trainer

DEPTHS = (25, 50, 100, 200)  # Searching this deep lets k move with no new search.
QUICK_CELLS = 100_000


class Scorer(QObject):
    changed = Signal()

    def __init__(self, lanes: Lanes, document: Document, trainer: Trainer, cache: Cache) -> None:
        super().__init__(lanes)
        self.outcome: Outcome | None = None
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
    def results(self) -> Results | None:
        return self.outcome if isinstance(self.outcome, Results) else None

    @property
    def guesses(self) -> Guesses | None:
        return self.outcome if isinstance(self.outcome, Guesses) else None

    @property
    def current(self) -> Results | None:
        return None if self.stale else self.results

    @property
    def current_outcome(self) -> Outcome | None:
        return None if self.stale else self.outcome

    def _forget(self) -> None:
        self.outcome = self.before_reload = None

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
        elif project.dataset.is_being_labelled:
            earlier = self.outcome = self.guesses
            self.lane.start(lambda job: self._guess(project, earlier, job), self._accept)
        else:
            last = self.results
            is_recount = last is not None and last.is_whole and last.project.essentials() == project.essentials()
            self.lane.start(lambda job: self._score(project, is_recount, job), self._accept)
        self.changed.emit()

    def _accept(self, outcome: Outcome) -> None:
        self.outcome, self.stale = outcome, False
        if (old := self.before_reload) and (results := self.results):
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
            self.outcome = None
        self.changed.emit()
        if not is_expected:
            self._lanes.refused.emit(message)

    def _guess(self, project: Project, earlier: Guesses | None, job: Job) -> Guesses:
        """On a worker thread."""
        dataset, cache, work = project.dataset, self._cache, job.work
        dataset.check_settled()
        has_classes = len(dataset.labelled) > 0
        if not has_classes and len(dataset) > 5000:  # Table need not wait for every row's neighbors.
            job.post(self._accept, Guesses(project, RowAnswers.of(dataset)))
        parts, guessing = guessed_parts(project, work, cache), for_guessing(project)
        answers = RowAnswers.of(dataset, *parts, by_hand=project.by_hand)
        key = "standouts", dataset.features, dataset.own_rows_key, guessing.settings
        angular = guessing.settings.angular
        standouts = [] if has_classes else cache.get(key, lambda: standouts_of(dataset, parts, angular, work.aside()))
        notices = (*project.reload_notices(), *scaling_notices(dataset, guessing.settings))
        changed = (
            changed_guesses(earlier.answers, answers) if earlier and _is_answered(earlier.project, project) else None
        )
        return Guesses(
            project,
            answers,
            tuple(standouts),
            last_check(dataset),
            changed,
            notices=notices,
            to_adopt=_to_adopt(project),
            is_whole=True,
        )

    def _score(self, project: Project, is_recount: bool, job: Job) -> Results:
        """On a worker thread. A recount finds its searches in the cache, and so has no early result to show."""
        dataset, cache, work = project.dataset, self._cache, job.work
        depths = DEPTHS[2:] if len(dataset) <= 2000 else DEPTHS
        depth = next((depth for depth in depths if depth >= project.settings.k), project.settings.k)

        def tested(with_far: bool) -> Results:
            score = project.as_far_as_trained(for_test=True).score(work, cache, depth, with_far)
            answers = RowAnswers.of(dataset, (score.rows, score.answers), by_hand=project.by_hand)
            return Results(project, answers, score, score.cost_by_k())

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
            to_adopt=_to_adopt(project),
            is_whole=True,
        )


def _to_adopt(project: Project) -> int:
    return sum(len(edit.rows) for edit in adopting(project.dataset, project.by_hand)[0])


def _is_answered(before: Project, after: Project) -> bool:
    """Whether one giving of a class is all that lies between two projects that both have guesses."""
    old, new = before.dataset, after.dataset
    edits = new.table.edits[len(old.table.edits) :]
    is_one = [edit.action for edit in edits].count(Action.WRITE) == 1
    return is_one and old.features is new.features and before.settings == after.settings and len(old.labelled) > 0
