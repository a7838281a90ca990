"""The Euclidean-to-learned slider and its play button, under Explore once there is a metric to use."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.layouts import row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.playback import PlayButton
from knn_gui.ui.common.widgets import described, label
from knn_gui.ui.scatter.display import Display

PLAY_SECONDS = 4.0


class StrengthBar(Panel):
    def __init__(self, session: Session, actions: Actions, display: Display) -> None:
        super().__init__(session, session.document.changed, session.trainer.changed, display.changed, even_hidden=True)
        self._display = display
        tip = tr(
            "How much of the learned metric to use. At the Euclidean end the neighbors are Euclidean's own, but all"
            " distances are rescaled to the learned size, so that the picture does not jump."
        )
        self._slider = described(QSlider(Qt.Orientation.Horizontal), tr("Strength"), tip, "strength")
        self._slider.setRange(0, 100)
        self._slider.valueChanged.connect(self._slid)
        self._play = PlayButton(tr("Play from Euclidean to learned"), lambda: PLAY_SECONDS, self._ready, "play")
        self._play.reached.connect(self._set)
        self._end = label(wrap=False)
        self._end.setMinimumWidth(self.fontMetrics().horizontalAdvance(tr("{share:.0%} learned", share=0.99)) + 4)
        self._action = actions.play
        actions.play.triggered.connect(self._toggle)
        session.document.opened.connect(self._play.halt)
        self.setLayout(row(self._play, label(tr("Euclidean"), wrap=False), self._slider, self._end, grow=self._slider))
        self.setContentsMargins(12, 4, 14, 8)
        self.hide()

    def refresh(self) -> None:
        settings = self.session.document.settings
        usable = settings.linear and self.session.trainer.metric is not None
        self.setVisible(usable and self._display.page == "explore")
        self._action.setEnabled(usable)
        partly = usable and settings.strength < 1
        self._end.setText(tr("{share:.0%} learned", share=settings.strength) if partly else tr("Learned"))
        with QSignalBlocker(self._slider):
            self._slider.setValue(round(100 * settings.strength))

    def _toggle(self) -> None:
        self._display.change(page="explore")
        self.catch_up()
        self._play.toggle()

    def _ready(self) -> bool:
        session = self.session
        return not any(part.lane.busy for part in (session.viewer, session.scorer))

    def _slid(self, value: int) -> None:
        self._play.halt()
        self._set(value / 100)

    def _set(self, strength: float) -> None:
        self.session.document.change_settings(strength=round(strength, 2))
