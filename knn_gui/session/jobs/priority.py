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


_on_this_thread = threading.local()


def _give_way_while_importing(event: str, _details: tuple[object, ...]) -> None:
    """A library that a job loads runs Python for up to a second, with none of the job's own checks in between."""
    if event in ("import", "exec") and (priority := getattr(_on_this_thread, "priority", None)):
        priority.give_way()


sys.addaudithook(_give_way_while_importing)


class MainThreadPriority(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._main_is_idle = threading.Event()
        self._main_is_idle.set()
        self._busy_since = self._free_until = 0.0
        dispatcher = QAbstractEventDispatcher.instance()
        self._connections = [dispatcher.awake.connect(self.wake), dispatcher.aboutToBlock.connect(self._rest)]

    def enlist(self) -> None:
        """On a worker thread, when it starts. Only Linux can also give drawing the cores first, thread by thread."""
        _on_this_thread.priority = self
        if sys.platform == "linux":
            os.nice(4)  # Any more, and other programs would starve the work.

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
