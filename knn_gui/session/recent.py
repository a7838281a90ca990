"""A small cache of costly results, shared by the jobs of one lane."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Value = TypeVar("Value")
MOST_ENTRIES = 16
MOST_NUMBERS = 30_000_000


class Recent:
    def __init__(self) -> None:
        self._entries: dict[Hashable, tuple[Any, int]] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], Value], numbers: int = 0) -> Value:
        """`numbers` is roughly how many the value holds. The two latest values are kept whatever their size."""
        with self._lock:
            entry = self._entries.get(key)
        value: Value = entry[0] if entry else make()
        with self._lock:
            entries = self._entries
            entries.pop(key, None)
            entries[key] = value, numbers
            while len(entries) > MOST_ENTRIES or (
                len(entries) > 2 and sum(size for _, size in entries.values()) > MOST_NUMBERS
            ):
                del entries[next(iter(entries))]
        return value
