"""The way back to earlier choices and edits."""

import time
from collections.abc import Hashable

from knn_gui.project import Project

MOST_UNDONE = 100
ONE_GESTURE_SECONDS = 1.0


class History:
    def __init__(self) -> None:
        self.past: list[Project] = []
        self.future: list[Project] = []
        self._gesture: Hashable = None
        self._when = 0.0

    def record(self, before: Project, gesture: Hashable = None) -> None:
        """Quick changes with the same `gesture`, as from one drag, are undone together."""
        now = time.monotonic()
        if gesture is None or gesture != self._gesture or now > self._when + ONE_GESTURE_SECONDS:
            self.past = [*self.past[1 - MOST_UNDONE :], before]
        self.future, self._gesture, self._when = [], gesture, now

    def move(self, present: Project, back: bool) -> Project:
        source, target = (self.past, self.future) if back else (self.future, self.past)
        if not source:
            return present
        self._gesture = None
        target.append(present)
        return source.pop()
