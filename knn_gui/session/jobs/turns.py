"""Spreads the main thread's own work over turns of the event loop, so that no turn keeps the user waiting.

A result's arrival, and each panel's catching up with it, is a step here. The window paints once all have been taken.
"""

import time
from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot
from shiboken6 import isValid

TURN_SECONDS = 0.008  # after which no further step is begun


class Turns(QObject):
    _wanted = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.busy = False
        self._steps: deque[tuple[Callable[[], object], QObject]] = deque()
        self._wanted.connect(self._take_turn, Qt.ConnectionType.QueuedConnection)

    def add(self, step: Callable[[], object], owner: QObject) -> None:
        """Steps are taken in order, the first ahead of the next input, but none whose owner is gone by then."""
        self._steps.append((step, owner))
        if not self.busy:
            self.busy = True
            self._wanted.emit()

    def close(self) -> None:
        self._steps.clear()

    @Slot()
    def _take_turn(self) -> None:
        """The next is asked for first, so that the steps go on though one of them fails or opens a dialog."""
        end, self.busy = time.monotonic() + TURN_SECONDS, bool(self._steps)
        if self.busy:
            self._wanted.emit()
        while self._steps and time.monotonic() < end:
            step, owner = self._steps.popleft()
            if isValid(owner):
                step()


def soon(owner: QObject, act: Callable[[], object]) -> None:
    """On the next turn of the loop. `QTimer.singleShot` would keep `act` for good if its owner went first."""
    timer = QTimer(owner, singleShot=True)

    def fire() -> None:
        timer.deleteLater()
        act()

    timer.timeout.connect(fire)
    timer.start(0)
