"""Runs Compare, and hands its growing results to the document."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from knn_gui.learning.caveats.picks import Picked
from knn_gui.learning.scoring.compare.ranking import Ranking, rankings
from knn_gui.learning.settings import Settings
from knn_gui.project.contents import Comparison, Project, Subject
from knn_gui.session.document.document import Document
from knn_gui.session.jobs.lanes import Job, Lane, Lanes
from knn_gui.session.results.trainer import Trainer


class Comparer(QObject):
    changed = Signal()

    def __init__(self, lanes: Lanes, document: Document, trainer: Trainer) -> None:
        super().__init__(lanes)
        self.balanced = False
        self.lane = Lane(lanes)
        self._document, self._trainer = document, trainer
        self._subject: Subject | None = None
        self._growing: Comparison | None = None
        self.lane.changed.connect(self._keep)
        document.opened.connect(self._abandon)
        document.changed.connect(self._stop_if_outdated)

    @property
    def comparison(self) -> Comparison | None:
        """About the present rows and costs."""
        project = self._document.project
        if self.lane.busy:
            return self._growing
        return project.comparison if project.ranking else None

    @property
    def ranking(self) -> Ranking | None:
        if (comparison := self.comparison) is None:
            return None
        return comparison.balanced if self.balanced and comparison.balanced else comparison.ranking

    def start(self) -> None:
        self._document.when_settled(self._start)

    def _start(self) -> None:
        project = self._document.project
        self._subject, self._growing = project.subject, None
        self.lane.start(lambda job: self._compare(project, job), self._finish)

    def set_balanced(self, balanced: bool) -> None:
        self.balanced = balanced
        self.changed.emit()

    def apply(self, settings: Settings) -> None:
        """A learner is trained too, since its score would otherwise be the Euclidean one."""
        document = self._document
        document.change_settings(Picked.SETTINGS, **settings.in_unit_of(document.settings).values())
        if document.project.awaits_training:
            self._trainer.start()

    def _compare(self, project: Project, job: Job) -> None:
        """On a worker thread."""
        for ranking, balanced in rankings(project.plan(job.work), job.work):
            job.post(self._accept, Comparison(ranking, project.subject, balanced, complete=False))

    def _accept(self, comparison: Comparison) -> None:
        self._growing = comparison
        self.changed.emit()

    def _finish(self, _: None) -> None:
        self._growing = self._growing and replace(self._growing, complete=True)
        self._keep()

    def _keep(self) -> None:
        if not self.lane.busy and (comparison := self._growing):
            self._growing = None
            self._document.attach(comparison=comparison)
        self.changed.emit()

    def _abandon(self) -> None:
        self._growing = None
        self.lane.stop()

    def _stop_if_outdated(self) -> None:
        if self.lane.busy and self._subject != self._document.project.subject:
            self.lane.stop()
