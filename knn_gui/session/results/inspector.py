"""Explains the selected row by the model that tested it, with and without the learned metric."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from knn_gui.data.dataset import Dataset
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.scoring.gaps import error_with_only
from knn_gui.learning.view.explanation import Explanation
from knn_gui.messages import Message
from knn_gui.session.document.document import Document
from knn_gui.session.jobs.lanes import Job, Lane, Lanes
from knn_gui.session.results.predictors import ChosenPredictor, Predictors
from knn_gui.session.results.selection import Selection
from knn_gui.session.results.trainer import Trainer


@dataclass(frozen=True, eq=False)
class Inspection:
    dataset: Dataset
    chosen: ChosenPredictor
    explanation: Explanation
    baseline: Explanation | None  # Euclidean, beside a learned metric
    error_with_gaps: float | None = None  # tested with only the columns that the row has; it comes last


class Inspector(QObject):
    changed = Signal()

    def __init__(
        self, lanes: Lanes, document: Document, trainer: Trainer, selection: Selection, predictors: Predictors
    ) -> None:
        super().__init__(lanes)
        self.inspection: Inspection | None = None
        self.refusal: Message | None = None
        self.lane = Lane(lanes, self._show)
        self._selection, self._predictors = selection, predictors
        self._request: tuple[Experiment, int | bytes | None] | None = None
        for signal in (document.changed, trainer.changed, selection.changed):
            signal.connect(self._follow)

    def _follow(self) -> None:
        experiment, subject = request = self._predictors.experiment(), self._selection.subject
        if request == self._request:
            return
        self._request = request
        if subject is None:
            self.lane.stop()
            self._show(None)
        else:
            # A drag sends requests faster than they can be met, and some must get through.
            self.lane.start(lambda job: self._inspect(experiment, subject, job), self._show, patient=True)

    def _show(self, result: Inspection | Message | None) -> None:
        self.inspection = result if isinstance(result, Inspection) else None
        self.refusal = result if isinstance(result, Message) else None
        self.changed.emit()

    def _inspect(self, experiment: Experiment, subject: int | bytes, job: Job) -> Inspection:
        """On a worker thread."""
        dataset, row = experiment.dataset, subject if isinstance(subject, int) else None
        chosen, baseline = self._predictors.for_row(experiment, row, job.work), None
        explanation = chosen.explain(dataset, subject, job.work)
        if chosen.settings.learned:
            baseline = self._predictors.for_row(experiment.euclidean(), row, job.work).explain(
                dataset, subject, job.work
            )
        inspection, known = Inspection(dataset, chosen, explanation, baseline), ~np.isnan(explanation.values)
        if known.all() or not known.any():
            return inspection
        tested = replace(experiment, settings=chosen.settings, live=None).essentials()

        def test() -> float | None:
            job.post(self._show, inspection)  # The answer need not wait for it.
            return error_with_only(tested, known, job.work)

        return replace(inspection, error_with_gaps=self._predictors.cache.get((tested, known.tobytes()), test))
