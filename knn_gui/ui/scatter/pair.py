"""Before and after, side by side: one figure, and one animation of the learning."""

from collections.abc import Generator

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QFrame, QWidget

from knn_gui.data.target import NumberTarget
from knn_gui.export.description import brief_words, metric_words
from knn_gui.language import tr
from knn_gui.learning.scoring.score import Score
from knn_gui.learning.settings import Settings
from knn_gui.messages import Code
from knn_gui.session import Session
from knn_gui.session.results.viewer import View, Viewer
from knn_gui.ui.charts.figure import Drawable, write_lines
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.symbols import Style
from knn_gui.ui.common.theme import Size, scaled, theme
from knn_gui.ui.common.widgets import described, label, show_text, styled
from knn_gui.ui.common.words import error_count, row_title
from knn_gui.ui.neighbors.close_up import CloseUp
from knn_gui.ui.scatter.canvas import Canvas
from knn_gui.ui.scatter.captions import picture_caption
from knn_gui.ui.scatter.display import Display, Mode

MOST_STEPS, BETWEEN_STEPS = 12, 6  # of an animation: the steps that it shows, and the frames that lead to each
FIRST_MS, MOVING_MS, STEP_MS, LAST_MS = 1500, 60, 400, 3000


class Half(QFrame):
    def __init__(self, session: Session, viewer: Viewer, display: Display) -> None:
        super().__init__()
        side = viewer.side.name.lower()
        self.title, self.score = label(strong=True, name=f"{side}_title"), label(muted=True, name=f"{side}_score")
        self.title.setMinimumHeight(self.title.fontMetrics().height())
        top = column(self.title, self.score)
        top.setSpacing(0)
        top.setContentsMargins(10, 6, 10, 2)
        self.canvas = Canvas(session, viewer, display, CloseUp, None, None)
        self.body = column(top, self.canvas, grow=self.canvas, margin=3)
        self.body.setSpacing(0)
        styled(self, "card").setLayout(self.body)

    def draw_for_file(self, painter: QPainter, area: QRectF) -> None:
        top = write_lines(painter, area, self.title.text(), theme().ink, Size.BODY, strong=True)
        top += write_lines(painter, area.adjusted(0, top, 0, 0), self.score.text(), theme().muted)
        if not self.canvas.isHidden():
            self.canvas.draw_for_file(painter, area.adjusted(0, top, 0, 0))


class Pair(QWidget, Drawable):
    """Before any training, the right half says what Train will do."""

    def __init__(self, session: Session, display: Display) -> None:
        super().__init__()
        described(self, tr("Before and after"), "", "before_and_after")
        self._session, self.saves = session, False
        self._is_between_steps = False  # in a recording
        self.before, self.after = (Half(session, viewer, display) for viewer in (session.before, session.after))
        self._plan = label(name="invitation")
        self._plan.setContentsMargins(10, 4, 10, 8)
        self._plan.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.after.body.addWidget(self._plan)
        layout = row()
        for half in (self.before, self.after):
            layout.addWidget(half, 1)
        self.setLayout(layout)

    @property
    def canvases(self) -> list[Canvas]:
        return [self.before.canvas, self.after.canvas]

    def show_mode(self, mode: Mode) -> None:
        session, view = self._session, self._session.after.view
        settings, pinned = session.document.settings, session.document.project.pinned
        self.saves = bool(pinned or (view and view.settings.learned))  # Until then there is no after.
        shows_task = not self.saves and settings.learner.has_targets and mode is not Mode.CLOSE_UP
        self.before.canvas.show_mode(mode)
        self.after.canvas.show_mode(Mode.CLOSE_UP if shows_task else mode)
        self.after.canvas.setVisible(self.saves or shows_task)
        self.after.body.setStretchFactor(self._plan, self.after.canvas.isHidden())
        plan, dataset = _plan(settings, in_full=not shows_task), session.document.dataset
        if dataset.number and settings.learner.needs_classes:
            plan += f" {Code.LEARNED_FROM_FIFTHS(learner=settings.learner.title, column=dataset.label_name)}"
        show_text(self._plan, "" if self.saves else plan)
        for canvas, side in zip(self.canvases, (tr("left side"), tr("right side")), strict=True):
            canvas.setAccessibleName(f"{canvas.current.accessibleName()} ({side})")
        self._show_titles(pinned)

    def draw_for_file(self, painter: QPainter, area: QRectF) -> None:
        gap = scaled(20)
        left = QRectF(area.left(), area.top(), (area.width() - gap) / 2, area.height())
        self.before.draw_for_file(painter, left)
        self.after.draw_for_file(painter, left.translated(left.width() + gap, 0))

    def caption(self) -> str:
        view = self._session.after.view
        return picture_caption(view, self.after.canvas.mode, reassuring=False) if view else ""

    def settings_shown(self) -> Settings | None:
        return self.after.canvas.settings_shown()

    def classes_shown(self) -> list[tuple[int, Style, str]]:
        return self.after.canvas.classes_shown()

    def scale_shown(self) -> tuple[str, NumberTarget] | None:
        return self.after.canvas.scale_shown()

    @property
    def is_animated(self) -> bool:
        project = self._session.document.project
        return bool(project.metric and project.metric.linear and not self._session.trainer.lane.busy)

    def frames(self) -> Generator[int | None, None, None]:
        viewer, canvas, metric = self._session.after, self.after.canvas, self._session.document.project.metric
        last = len(metric.linear.history) - 1 if metric and metric.linear else 0
        # The early steps change the most.
        steps = np.unique(np.r_[0, np.geomspace(1, max(1, last), MOST_STEPS).round().clip(max=last)].astype(int))
        try:
            for step in steps.tolist():
                self._is_between_steps = True
                viewer.scrub(None if step == last else step)
                while viewer.lane.busy:
                    yield None
                self.after.title.setText(tr("Learning…"))  # A step's figures hold only once the rows have arrived.
                self.after.score.setText(" ")
                for frame in range(1, BETWEEN_STEPS if step and canvas.points.gliding else 0):
                    canvas.points.hold(frame / BETWEEN_STEPS)
                    yield MOVING_MS
                canvas.points.hold(None)
                while not all(each.map.is_refined for each in self.canvases):
                    yield None
                self._is_between_steps = False
                self._show_titles(self._session.document.project.pinned)
                yield LAST_MS if step == last else STEP_MS if step else FIRST_MS
        finally:
            self._is_between_steps = False
            canvas.points.hold(None)
            viewer.scrub(None)
            self._show_titles(self._session.document.project.pinned)

    def _show_titles(self, pinned: Settings | None) -> None:
        before, after, results = self._session.before.view, self._session.after.view, self._session.scorer.current
        if not (before and after) or self._is_between_steps:
            return
        scores = [each for each in (results.score, results.baseline) if each] if results else []
        for half, view in ((self.before, before), (self.after, after)):
            score = next((each for each in scores if each.settings == view.settings), None)
            half.score.setText(_when_tested(score) if score else " ")
        left, right = (
            tr("Before: {metric}", metric=tr("Euclidean")),
            tr("After: {metric}", metric=metric_words(after.settings)),
        )
        if pinned:
            left, right = tr("Pinned: {settings}", settings=brief_words(before.settings)), brief_words(after.settings)
        elif not after.settings.learned:
            right = tr("What Train will do")
            self.after.score.setText(" " if self.after.canvas.isHidden() else about_row(after))
        if after.step_number is not None:
            right = tr("At step {step}: {metric}", step=after.step_number, metric=metric_words(after.settings))
            self.after.score.setText(_at_step(after))
        self.before.title.setText(left)
        self.after.title.setText(right)


def about_row(view: View) -> str:
    """Which row the Close-up is about."""
    if view.lesson is None:
        return " "
    name = row_title(view.dataset, view.lesson.row, 24)
    is_selected = view.request.subject == view.lesson.row
    return tr("At the center: {row}", row=name) if is_selected else tr("At the center, as an example: {row}", row=name)


def _when_tested(score: Score) -> str:
    if score.misses:
        return tr("Off by {miss} on average when tested", miss=score.loss.figure(score.cost))
    return tr("{count} wrong when tested", count=error_count(score))


def _at_step(view: View) -> str:
    metric = view.chosen.metric.linear if view.chosen.metric else None
    if metric is None or metric.last.crowded_rows is None:
        return " "
    return tr(
        "Rows with an impostor: {crowded:,} of {count:,}", crowded=metric.last.crowded_rows, count=len(metric.rows)
    )


def _plan(settings: Settings, in_full: bool) -> str:
    if not settings.learner.has_targets:
        return tr(settings.learner.purpose)
    if not in_full:
        return tr(
            "It learns a distance that pulls each row's targets in, and pushes its impostors out past the margin."
        )
    steps = [
        tr("1. It takes each row's nearest classmates as its targets."),
        tr("2. It lays a margin around them. Rows of other classes inside it are impostors."),
        tr("3. It stretches and squeezes the space, to pull the targets in and push the impostors out."),
    ]
    return "\n\n".join(steps)
