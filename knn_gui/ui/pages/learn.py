"""Learn: what did the metric change? Before and after side by side, the steps, and the matrix."""

import math

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSlider

from knn_gui.export.description import brief_words, metric_words
from knn_gui.language import tr
from knn_gui.learning.settings import Settings
from knn_gui.session import Session
from knn_gui.ui.charts.matrix import MatrixChart
from knn_gui.ui.charts.steps import CostChart, ImpostorChart
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.layouts import column, holding, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.playback import PlayButton
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import ActionButton, Segments, button, card, described, label, styled, tool_button
from knn_gui.ui.common.words import error_count
from knn_gui.ui.neighbors.close_up import CloseUp
from knn_gui.ui.scatter.canvas import Canvas
from knn_gui.ui.scatter.captions import show_caption
from knn_gui.ui.scatter.display import Display, Mode

SECONDS_PER_STEP, LONGEST_REPLAY = 0.7, 20.0
LEAST_HEIGHT_FOR_CHARTS = 2.7  # times their own; on a lower page the pictures need the room


class LearnPage(Panel):
    def __init__(self, session: Session, actions: Actions, display: Display) -> None:
        signals = session.after.changed, session.before.changed, session.scorer.changed, session.trainer.changed
        super().__init__(session, *signals, session.document.changed, display.changed)
        self.needs(session.analyses.lesson)
        self._display = display
        self._row: int | None = None
        titles = {Mode.VOLUME: tr("3D"), Mode.MAP: tr("Map"), Mode.CLOSE_UP: tr("Close-up")}
        self._modes = Segments(
            {mode: tool_button(title, text=title, object_name=f"learn_{mode}") for mode, title in titles.items()}
        )
        self._modes.chosen.connect(self._choose_mode)
        self._close_up = False
        tip = tr("Keep the present settings on the left, and change those on the right: k = 1 beside k = 25, say.")
        self._pin = button(tr("Pin on the left"), self._toggle_pin, tip, "pin")
        self._titles = [label(strong=True, name=f"{side}_title") for side in ("before", "after")]
        self._scores = [label(muted=True, name=f"{side}_score") for side in ("before", "after")]
        self.canvases: list[Canvas] = []
        for viewer, title, score in zip((session.before, session.after), self._titles, self._scores, strict=True):
            top = column(title, score)
            top.setSpacing(0)
            top.setContentsMargins(10, 6, 10, 2)
            self.canvases.append(
                Canvas(session, viewer, display, CloseUp(session, viewer is session.before), top, None)
            )
            actions.reset_view.triggered.connect(self.canvases[-1].map.refit)
        self._modes.buttons[Mode.VOLUME].setEnabled(Mode.VOLUME in self.canvases[0].views)
        self._caption = label(muted=True, name="learn_caption")
        self._scrubber = Scrubber(session)
        self._cost, self._impostors, self._matrix = CostChart(), ImpostorChart(), MatrixChart()
        charts = row(self._cost, self._impostors, self._matrix)
        for at, stretch in enumerate((5, 3, 4)):
            charts.setStretch(at, stretch)
        self._charts = holding(charts)
        self._charts.setFixedHeight(min(scaled(190), 215))
        self._purpose = label(name="invitation")
        self._train = styled(ActionButton(actions.train, tr("Train"), "learn_train"), "primary")
        self._invitation = holding(row(self._purpose, self._train, grow=self._purpose, margin=4))
        sides = row(*(card(canvas, margin=3) for canvas in self.canvases))
        for at in range(2):
            sides.setStretch(at, 1)
        layout = column(
            row(self._modes, self._pin, self._scrubber, grow=self._scrubber),
            sides,
            self._caption,
            self._charts,
            self._invitation,
            grow=sides,
        )
        layout.setContentsMargins(12, 10, 12, 0)
        self.setLayout(layout)
        actions.zoom_in.triggered.connect(self.canvases[1].zoom_to_selection)

    def replay(self) -> None:
        self._scrubber.catch_up()
        self._scrubber.play.setChecked(True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.mark_dirty()

    def refresh(self) -> None:
        session, view = self.session, self.session.after.view
        settings, pinned = session.document.settings, session.document.project.pinned
        metric = session.trainer.metric if settings.learned else None
        has_close_up = bool(metric) and settings.learner.has_targets and pinned is None
        if (row := session.selection.row) != self._row:  # Selecting a row zooms in on it, and deselecting out again.
            self._row, self._close_up = row, row is not None and (self._row is None or self._close_up)
        mode = Mode.CLOSE_UP if self._close_up and has_close_up else self._display.learn_mode
        self._modes.buttons[Mode.CLOSE_UP].setEnabled(has_close_up)
        for canvas in self.canvases:
            canvas.show_mode(mode)
        self._modes.show_value(self.canvases[0].mode)
        self._pin.setText(tr("Unpin") if pinned else tr("Pin on the left"))
        self._show_titles(pinned)
        if view:
            is_of_vote = mode is Mode.CLOSE_UP and view.is_tested
            models = (
                tr("Lines lead to the rows that voted when it was tested.")
                if is_of_vote
                else tr("Both pictures are of models that have seen every row.")
            )
            show_caption(self._caption, view, self.canvases[0].mode, models)
        linear = metric.linear if metric else None
        is_linear = linear is not None and pinned is None
        self._charts.setVisible(is_linear and self.height() > LEAST_HEIGHT_FOR_CHARTS * self._charts.height())
        self._invitation.setVisible(not is_linear and pinned is None)
        self._purpose.setText(tr(settings.learner.purpose))
        self._train.setVisible(metric is None)
        if linear:
            self._impostors.setVisible(settings.learner.has_targets)
            for chart in (self._cost, self._impostors):
                chart.show_steps(linear, settings, session.after.step)
            self._matrix.show_lesson(session.analyses.lesson.result)

    def _show_titles(self, pinned: Settings | None) -> None:
        session, results = self.session, self.session.scorer.current
        before, after = session.before.view, session.after.view
        if not (before and after):
            return
        left = (results.baseline or results.score) if results else None
        left = left if left and left.settings == before.settings else None
        if pinned:
            titles = [brief_words(view.settings) for view in (before, after)]
            titles[0] = tr("Pinned: {settings}", settings=titles[0])
        else:
            name = metric_words(after.settings)
            right = tr("After: {metric}", metric=name) if after.settings.learned else tr("Now: {metric}", metric=name)
            if after.step_number is not None:
                right = tr("At step {step}: {metric}", step=after.step_number, metric=name)
            titles = [tr("Before: {metric}", metric=tr("Euclidean")), right]
        is_scored = results and after.step_number is None and results.score.settings == after.settings
        for at, score in enumerate((left, results.score if results and is_scored else None)):
            self._titles[at].setText(titles[at])
            self._scores[at].setText(tr("{count} wrong when tested", count=error_count(score)) if score else " ")

    def _choose_mode(self, mode: str) -> None:
        self._close_up = mode == Mode.CLOSE_UP
        if not self._close_up:
            self._display.change(learn_mode=Mode(mode))
        self.mark_dirty()

    def _toggle_pin(self) -> None:
        document = self.session.document
        document.attach(pinned=None if document.project.pinned else document.settings)


class Scrubber(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.after.changed, session.trainer.changed, session.document.changed)
        tip = tr("Go back to an earlier step. The picture follows; the score stays that of the finished metric.")
        self._slider = described(QSlider(Qt.Orientation.Horizontal), tr("Training step"), tip, "step")
        self._slider.setPageStep(1)
        self._slider.setMaximumWidth(scaled(200))
        self._slider.valueChanged.connect(self._scrub)
        self.play = PlayButton(tr("Replay the training"), self._seconds, lambda: not session.after.lane.busy, "replay")
        self.play.reached.connect(lambda share: self._slider.setValue(math.floor(share * self._slider.maximum())))
        self._place = label(muted=True, wrap=False, name="step_number")
        self.setLayout(row(None, self.play, self._slider, self._place, grow=self._slider))

    def refresh(self) -> None:
        metric, step = self.session.trainer.metric, self.session.after.step
        linear = metric.linear if metric else None
        has_steps = linear is not None and self.session.document.settings.learned
        for part in (self.play, self._slider, self._place):
            part.setVisible(has_steps)
        self.setEnabled(not self.session.trainer.lane.busy)
        if linear:
            last = len(linear.history) - 1
            step = last if step is None else min(step, last)
            with QSignalBlocker(self._slider):
                self._slider.setRange(0, last)
                self._slider.setValue(step)
            first = linear.first_number
            self._place.setText(tr("Step {step} of {steps}", step=first + step, steps=first + last))

    def _seconds(self) -> float:
        return min(LONGEST_REPLAY, SECONDS_PER_STEP * (self._slider.maximum() + 1))

    def _scrub(self, step: int) -> None:
        self.session.after.scrub(None if step == self._slider.maximum() else step)
