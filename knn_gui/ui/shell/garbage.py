"""Collects garbage on the main thread, since a Qt object must not be destroyed on a worker."""

import gc
import sys

from PySide6.QtCore import QTimer

LOOK_MS = 1000
MANY_MODULES = 40


class GarbageCollector(QTimer):
    def __init__(self) -> None:
        super().__init__(interval=LOOK_MS)
        self._modules = 0
        self.timeout.connect(self._look)
        self.start()

    def _look(self) -> None:
        # A library stays for good. Going through all its objects would take a tenth of a second, again and again.
        if len(sys.modules) > self._modules + MANY_MODULES:
            self._modules = len(sys.modules)
            gc.freeze()
        are_due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if are_due[0]:
            gc.collect(2 if all(are_due) else int(are_due[1]))
