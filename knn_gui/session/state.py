"""What the user has chosen, frozen so that a job can run on it, and the way back to earlier choices."""

import time
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path

from knn_gui.data.dataset import Dataset
from knn_gui.data.files import read_bytes
from knn_gui.data.reader import parse_table, read_table
from knn_gui.data.table import Reading, Table
from knn_gui.learning.settings import Protocol, Settings
from knn_gui.work import Work

MOST_UNDONE = 100
ONE_GESTURE_SECONDS = 1.0


@dataclass(frozen=True)
class State:
    dataset: Dataset
    settings: Settings
    protocol: Protocol


@dataclass(frozen=True)
class Origin:
    """Where a table can be read again from: a file, or pasted text."""

    name: str
    source: Path | bytes

    @staticmethod
    def of(path: Path) -> "Origin":
        return Origin(path.name, path)

    def content(self) -> bytes:
        return read_bytes(self.source) if isinstance(self.source, Path) else self.source

    def read(self, reading: Reading, work: Work) -> Table:
        if isinstance(self.source, Path):
            return read_table(self.source, reading, work)
        return parse_table(self.name, self.source, reading, work)


class History:
    def __init__(self, first: State) -> None:
        self.present = first
        self.past: list[State] = []
        self.future: list[State] = []
        self._gesture: Hashable = None
        self._when = 0.0

    def record(self, state: State, gesture: Hashable = None) -> None:
        """Quick changes with the same `gesture`, as from one drag of a slider, are undone together."""
        now = time.monotonic()
        if gesture is None or gesture != self._gesture or now > self._when + ONE_GESTURE_SECONDS:
            self.past = [*self.past[1 - MOST_UNDONE :], self.present]
        self.present, self.future, self._gesture, self._when = state, [], gesture, now

    def undo(self) -> None:
        self._move(self.past, self.future)

    def redo(self) -> None:
        self._move(self.future, self.past)

    def _move(self, source: list[State], target: list[State]) -> None:
        if source:
            target.append(self.present)
            self.present, self._gesture = source.pop(), None
