"""Explains the selected row by the model that tested it, beside the pinned settings or those with no learning."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from knn_gui.data.dataset import Dataset
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.inspection.case import Subject, row_behind
from knn_gui.learning.inspection.differences import Differences, differences_of
from knn_gui.learning.inspection.explanation import Explanation, explain
from knn_gui.learning.inspection.kept_out import KeptOut
from knn_gui.learning.inspection.surroundings import Surroundings, surroundings_of
from knn_gui.learning.model.rule import NoVote
from knn_gui.learning.scoring.gaps import retest_with_only
from knn_gui.learning.scoring.retest import Retest
from knn_gui.messages import Message, Refusal
from knn_gui.session.document.document import Document
from knn_gui.session.jobs.lanes import Job, Lane, Lanes
from knn_gui.session.results.predictors import ChosenPredictor, Predictors
from knn_gui.session.results.selection import Selection
from knn_gui.session.results.trainer import Trainer


class _Request(NamedTuple):
    experiment: Experiment
    baseline: Experiment | None
    is_pinned: bool
    subject: Subject | None
    in_detail: bool


@dataclass(frozen=True, eq=False)
class Inspection:
    dataset: Dataset
    chosen: ChosenPredictor
    explanation: Explanation
    surroundings: Surroundings
    kept_out: list[KeptOut]
    baseline: Explanation | None
    is_pinned: bool  # whether the baseline has the pinned settings
    differences: Differences | None  # only while they are shown
    with_gaps: Retest | None = None  # tested with only the columns that the row has; it comes last


class Inspector(QObject):
    changed = Signal()

    def __init__(
        self, lanes: Lanes, document: Document, trainer: Trainer, selection: Selection, predictors: Predictors
    ) -> None:
        super().__init__(lanes)
        self.inspection: Inspection | None = None
        self.refusal: Message | None = None
        self.lane = Lane(lanes, self._show)
        self._document, self._selection, self._predictors = document, selection, predictors
        self._request: _Request | None = None
        self._watchers: set[object] = set()
        for signal in (document.changed, trainer.changed, selection.changed):
            signal.connect(self._follow)

    def watch_details(self, watcher: object, watching: bool) -> None:
        (self._watchers.add if watching else self._watchers.discard)(watcher)
        if watching and self._document.is_open:
            self._follow()

    def _follow(self) -> None:
        project, subject = self._document.project, self._selection.subject
        is_compared = (project.pinned or project.settings.learned) and not project.dataset.is_being_labelled
        baseline = project.baseline() if is_compared else None
        request = _Request(
            self._predictors.experiment(), baseline, project.pinned is not None, subject, bool(self._watchers)
        )
        if request == self._request:
            return
        self._request = request
        if subject is None:
            self.lane.stop()
            self._show(None)
        else:
            # A drag sends requests faster than they can be met, and some must get through.
            self.lane.start(lambda job: self._inspect(request, subject, job), self._show, patient=True)

    def _show(self, result: Inspection | Message | None) -> None:
        self.inspection = result if isinstance(result, Inspection) else None
        self.refusal = result if isinstance(result, Message) else None
        self.changed.emit()

    def _inspect(self, request: _Request, subject: Subject, job: Job) -> Inspection:
        """On a worker thread."""
        experiment, predictors, work = request.experiment, self._predictors, job.work
        dataset, row = experiment.dataset, row_behind(subject)
        chosen = predictors.for_row(experiment, row, work)
        case = chosen.case(dataset, subject)
        far_test = None if isinstance(case.predictor.rule, NoVote) else experiment.far_test(work, predictors.cache)
        explanation, baseline = explain(case, work, far_test), None
        if request.baseline:
            with suppress(Refusal):  # A pinned k may be too large for the rows that are left.
                other = predictors.for_row(request.baseline, row, work)
                # Until a learner is trained, Euclidean distance stands in for it on either side.
                if other.settings == request.baseline.settings != chosen.settings:
                    baseline = explain(other.case(dataset, subject), work, far_test)
        inspection = Inspection(
            dataset,
            chosen,
            explanation,
            surroundings_of(explanation),
            predictors.kept_out(experiment, chosen, explanation, work),
            baseline,
            request.is_pinned,
            differences_of(explanation, work) if request.in_detail else None,
        )
        known = ~np.isnan(explanation.values)
        if known.all() or not known.any() or dataset.is_being_labelled:
            return inspection
        tested = replace(experiment, settings=chosen.settings, live=None).essentials()

        def test() -> Retest | None:
            job.post(self._show, inspection)  # The answer need not wait for it.
            return retest_with_only(tested, known, work)

        return replace(inspection, with_gaps=predictors.cache.get((tested, known.tobytes()), test))
