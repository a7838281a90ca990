"""Works out what the metric in view has learned, while the Learning tab is open."""

from PySide6.QtCore import QObject, Signal

from knn_gui.learning.view.lesson import MetricLesson, metric_lesson
from knn_gui.session.lanes import Job, Lane, Lanes
from knn_gui.session.viewer import View, Viewer


class Tutor(QObject):
    changed = Signal()

    def __init__(self, lanes: Lanes, viewer: Viewer) -> None:
        super().__init__(lanes)
        self.lesson: MetricLesson | None = None
        self.view: View | None = None  # that the lesson is about
        self.lane = Lane(lanes)
        self._viewer = viewer
        self._asked: object = None
        viewer.changed.connect(self._follow)

    def _follow(self) -> None:
        view = self._viewer.view
        if view is None or not (view.request.teaching and view.settings.learned):
            self._asked = self.lesson = self.view = None
            self.lane.stop()
            self.changed.emit()
        elif self._asked != (view.scene.model, view.settings):
            self._asked = view.scene.model, view.settings
            self.lane.start(lambda job: self._study(view, job), self._accept)

    def _study(self, view: View, job: Job) -> tuple[View, MetricLesson]:
        """On a worker thread. Counting wrong-class neighbors takes two whole searches, so it comes last."""
        model, metric = view.scene.model, view.request.metric
        quick = view, metric_lesson(model, view.settings, False, job.work)
        if not (metric and metric.finished):
            return quick
        job.post(self._accept, quick)
        return view, metric_lesson(model, view.settings, True, job.work)

    def _accept(self, result: tuple[View, MetricLesson]) -> None:
        self.view, self.lesson = result
        self.changed.emit()
