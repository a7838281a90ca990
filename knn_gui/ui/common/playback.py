"""A play button that runs from 0 to 1 in a given time."""

import time
from collections.abc import Callable

from PySide6.QtCore import QSize, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QToolButton

from knn_gui.ui.common.icons import icon
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import described


class PlayButton(QToolButton):
    reached = Signal(float)

    def __init__(self, name: str, seconds: Callable[[], float], ready: Callable[[], bool], object_name: str) -> None:
        """Frames are skipped while `ready` says that the last one has not been shown yet."""
        super().__init__()
        described(self, name, name, object_name)
        self._seconds, self._ready, self._began = seconds, ready, 0.0
        self._timer = QTimer(self, interval=50)
        self._timer.timeout.connect(self._tick)
        self.setCheckable(True)
        self.setIcon(icon("play-fill", "pause-fill"))
        self.setIconSize(QSize(scaled(14), scaled(14)))
        self.toggled.connect(self._toggle)

    def halt(self) -> None:
        self.setChecked(False)

    def hideEvent(self, event: QHideEvent) -> None:
        self.halt()
        super().hideEvent(event)

    def _toggle(self, playing: bool) -> None:
        self._timer.stop()
        if playing:
            self._began = time.monotonic() + 0.5  # time for the picture to go back to the start
            self._timer.start()
            self.reached.emit(0.0)

    def _tick(self) -> None:
        if not self.isEnabled():
            self.halt()
        elif self._ready():
            share = min(1.0, max(0.0, time.monotonic() - self._began) / self._seconds())
            self.setChecked(share < 1)
            self.reached.emit(share)
