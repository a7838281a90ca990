"""Makes workers give way while the main thread handles events.

Painting calls into Python thousands of times, and each call would queue behind a worker for Python's lock.
"""

import os
import sys
import threading
import time

from PySide6.QtCore import QAbstractEventDispatcher, QObject, Slot

LONGEST_WAIT = 0.25
WORKERS_TURN = 0.01  # after each wait, so that a picture in constant motion slows the work but cannot halt it


def lower_priority() -> None:
    """Of this thread and those it starts, so that drawing gets the cores first. Only Linux sets it per thread."""
    if sys.platform == "linux":
        os.nice(4)  # Any more, and other programs would starve the work.


class MainThreadPriority(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._main_is_idle = threading.Event()
        self._main_is_idle.set()
        self._busy_since = self._free_until = 0.0
        dispatcher = QAbstractEventDispatcher.instance()
        self._connections = [dispatcher.awake.connect(self.wake), dispatcher.aboutToBlock.connect(self._rest)]

    def give_way(self) -> None:
        """On a worker thread."""
        now = time.monotonic()
        if self.is_claimed and self._free_until < now < self._busy_since + LONGEST_WAIT:
            self._main_is_idle.wait(self._busy_since + LONGEST_WAIT - now)
            self._free_until = time.monotonic() + WORKERS_TURN

    def close(self) -> None:
        while self._connections:
            QObject.disconnect(self._connections.pop())
        self._rest()

    @property
    def is_claimed(self) -> bool:
        return not self._main_is_idle.is_set()

    @Slot()
    def wake(self) -> None:
        """GLib's event loop says that it is awake only after the events, so the window calls this before it paints."""
        if self._main_is_idle.is_set():
            self._busy_since = time.monotonic()
            self._main_is_idle.clear()

    @Slot()
    def _rest(self) -> None:
        self._main_is_idle.set()
