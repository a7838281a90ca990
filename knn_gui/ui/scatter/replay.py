"""The training's steps, to play or to drag through."""

import math

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.common.layouts import row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.playback import PlayButton
from knn_gui.ui.common.widgets import described, label

SECONDS_PER_STEP, LONGEST_REPLAY = 0.7, 20.0


class Replay(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.after.changed, session.trainer.changed, session.document.changed)
        tip = tr("Go back to an earlier step. The picture follows; the score stays that of the finished metric.")
        self._slider = described(QSlider(Qt.Orientation.Horizontal), tr("Training step"), tip, "step")
        self._slider.setPageStep(1)
        self._slider.valueChanged.connect(self._scrub)
        self._play = PlayButton(tr("Replay the training"), self._seconds, lambda: not session.after.lane.busy, "replay")
        self._play.reached.connect(lambda share: self._slider.setValue(math.floor(share * self._slider.maximum())))
        self._place = label(wrap=False, name="step_number")
        self._place.setMinimumWidth(
            self.fontMetrics().horizontalAdvance(tr("Step {step} of {steps}", step=88, steps=88))
        )
        self.setLayout(row(self._play, self._slider, self._place, grow=self._slider))

    def play(self) -> None:
        self.catch_up()
        self._play.setChecked(True)

    def refresh(self) -> None:
        metric, step = self.session.trainer.metric, self.session.after.step
        self.setEnabled(not self.session.trainer.lane.busy)
        if linear := metric.linear if metric else None:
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
