"""Explains the selected row by the model that tested it, with and without the learned metric."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, Signal

from knn_gui.arrays import Floats
from knn_gui.data.dataset import Dataset
from knn_gui.learning.view.explanation import Explanation, explain_vote
from knn_gui.messages import Message
from knn_gui.session.document.document import Document
from knn_gui.session.jobs.lanes import Job, Lane, Lanes
from knn_gui.session.results.models import Fitted, Models, Setup
from knn_gui.session.results.selection import Selection
from knn_gui.session.results.trainer import Trainer


@dataclass(frozen=True, eq=False)
class Inspection:
    dataset: Dataset
    fitted: Fitted
    explanation: Explanation
    baseline: Explanation | None  # Euclidean, beside a learned metric


def subject_of(subject: int | bytes) -> int | Floats:
    return np.frombuffer(subject) if isinstance(subject, bytes) else subject


class Inspector(QObject):
    changed = Signal()

    def __init__(
        self, lanes: Lanes, document: Document, trainer: Trainer, selection: Selection, models: Models
    ) -> None:
        super().__init__(lanes)
        self.inspection: Inspection | None = None
        self.refusal: Message | None = None
        self.lane = Lane(lanes, self._show)
        self._selection, self._models = selection, models
        self._request: tuple[Setup, int | bytes | None] | None = None
        for signal in (document.changed, trainer.changed, selection.changed):
            signal.connect(self._follow)

    def _follow(self) -> None:
        setup, subject = request = self._models.setup(), self._selection.subject
        if request == self._request:
            return
        self._request = request
        if subject is None:
            self.lane.stop()
            self._show(None)
        else:
            # A drag sends requests faster than they can be met, and some must get through.
            self.lane.start(lambda job: self._inspect(setup, subject, job), self._show, patient=True)

    def _show(self, result: Inspection | Message | None) -> None:
        self.inspection = result if isinstance(result, Inspection) else None
        self.refusal = result if isinstance(result, Message) else None
        self.changed.emit()

    def _inspect(self, setup: Setup, subject: int | bytes, job: Job) -> Inspection:
        """On a worker thread."""

        def explained(setup: Setup) -> tuple[Fitted, Explanation]:
            fitted = self._models.for_row(setup, subject if isinstance(subject, int) else None, job.work)
            return fitted, explain_vote(
                fitted.model, fitted.settings, subject_of(subject), fitted.split.groups, job.work
            )

        fitted, explanation = explained(setup)
        baseline = explained(setup.euclidean())[1] if fitted.settings.learned else None
        return Inspection(setup.dataset, fitted, explanation, baseline)
