"""The Euclidean-to-learned slider and its play button."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.layouts import row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.playback import PlayButton
from knn_gui.ui.common.widgets import described, label

PLAY_SECONDS = 4.0


class StrengthBar(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.document.changed, session.trainer.changed, even_hidden=True)
        tip = tr(
            "How much of the learned metric to use. Train LMNN or NCA first. At the Euclidean end the neighbors are"
            " Euclidean's own, but all distances are rescaled to the learned size, so that the picture does not jump."
        )
        self._slider = described(QSlider(Qt.Orientation.Horizontal), tr("Strength"), tip, "strength")
        self._slider.setRange(0, 100)
        self._slider.valueChanged.connect(self._slid)
        self._play = PlayButton(tr("Play from Euclidean to learned"), lambda: PLAY_SECONDS, self._ready, "play")
        self._play.reached.connect(self._set)
        self._end = label(wrap=False)
        self._end.setMinimumWidth(self.fontMetrics().horizontalAdvance(tr("{share:.0%} learned", share=0.99)) + 4)
        self._action = actions.play
        actions.play.triggered.connect(self._play.toggle)
        session.document.opened.connect(self._play.halt)
        self.setLayout(row(self._play, label(tr("Euclidean"), wrap=False), self._slider, self._end, grow=self._slider))

    def refresh(self) -> None:
        settings = self.session.document.settings
        usable = settings.linear and self.session.trainer.metric is not None
        self.setEnabled(usable)
        self._action.setEnabled(usable)
        partly = usable and settings.strength < 1
        self._end.setText(tr("{share:.0%} learned", share=settings.strength) if partly else tr("Learned"))
        with QSignalBlocker(self._slider):
            self._slider.setValue(round(100 * settings.strength) if usable else 0)

    def _ready(self) -> bool:
        session = self.session
        return not any(part.lane.busy for part in (session.viewer, session.after, session.scorer))

    def _slid(self, value: int) -> None:
        self._play.halt()
        self._set(value / 100)

    def _set(self, strength: float) -> None:
        self.session.document.change_settings(strength=round(strength, 2))
