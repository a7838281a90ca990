"""The Euclidean-to-learned slider and its play button."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.actions import Actions
from knn_gui.ui.common.layouts import row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.playback import PlayButton
from knn_gui.ui.common.widgets import described, label

PLAY_SECONDS = 4.0


def _in_words(strength: float) -> str:
    return f"{tr('Strength')} {strength:.2f}"


class StrengthBar(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.document.changed, session.trainer.changed)
        tip = tr("Strength: how much of the learned metric to use. The neighbors and the score follow. Train first.")
        self._slider = described(QSlider(Qt.Orientation.Horizontal), tr("Strength"), tip, "strength")
        self._slider.setRange(0, 100)
        self._slider.valueChanged.connect(self._slid)
        self._play = PlayButton(tr("Play from Euclidean to learned"), lambda: PLAY_SECONDS, self._ready, "play")
        self._play.reached.connect(self._set)
        self._value = label(wrap=False, muted=True)
        self._value.setMinimumWidth(self.fontMetrics().horizontalAdvance(_in_words(0)) + 2)
        self._action = actions.play
        actions.play.triggered.connect(self._play.toggle)
        session.document.opened.connect(self._play.halt)
        ends = label(tr("Euclidean"), wrap=False), label(tr("Learned"), wrap=False)
        self.setLayout(row(self._play, ends[0], self._slider, ends[1], self._value, grow=self._slider))

    def refresh(self) -> None:
        settings = self.session.document.state.settings
        usable = settings.learned and self.session.trainer.metric is not None
        self.setEnabled(usable)
        self._action.setEnabled(usable)
        self._value.setText(_in_words(settings.strength if usable else 0))
        with QSignalBlocker(self._slider):
            self._slider.setValue(round(100 * settings.strength) if usable else 0)

    def _ready(self) -> bool:
        return not (self.session.viewer.lane.busy or self.session.scorer.lane.busy)

    def _slid(self, value: int) -> None:
        self._play.halt()
        self._set(value / 100)

    def _set(self, strength: float) -> None:
        self.session.document.change_settings(strength=round(strength, 2))
