"""A small cache of costly results, shared by all jobs."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from knn_gui.learning.experiment import Cache

Value = TypeVar("Value")
MOST_ENTRIES = 64
MOST_NUMBERS = 25_000_000


class ResultCache(Cache):
    def __init__(self) -> None:
        self._entries: dict[Hashable, tuple[Any, int]] = {}
        self._lock = threading.Lock()

    def clear(self) -> None:
        self._entries = {}

    def get(self, key: tuple[object, ...], make: Callable[[], Value], numbers: int = 0) -> Value:
        """`numbers` is roughly how many the value holds. The two latest values are kept whatever their size."""
        entries = self._entries  # A job that outlasts `clear` leaves nothing behind.
        with self._lock:
            entry = entries.get(key)
        value: Value = entry[0] if entry else make()
        with self._lock:
            entries.pop(key, None)
            entries[key] = value, numbers
            while len(entries) > MOST_ENTRIES or (
                len(entries) > 2 and sum(size for _, size in entries.values()) > MOST_NUMBERS
            ):
                del entries[next(iter(entries))]
        return value
