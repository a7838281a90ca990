"""Makes plain columns of typed values that may be records or lists, as JSON and Parquet have them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from typing import Any

import numpy as np

from knn_gui import limits
from knn_gui.data.table import Reading
from knn_gui.data.values.cells import END, Cells, starts_in
from knn_gui.messages import Code, Message, Refusal
from knn_gui.reading.source import Source

Place = tuple[str | int, ...]  # the names and item numbers that lead to a value
_LISTS = list, tuple
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\ufffd]")


class Flattener:
    """A record gives a column for each field, and lists of one length a column for each item.

    Lists of different lengths, and bytes that are no text, give none: no cell could stand for them.
    """

    def __init__(self, as_text: Callable[[Any], str]) -> None:
        self._as_text = as_text
        self._rows = 0
        self._packed: dict[Place, bytearray] = {}
        self._ends: dict[Place, int] = {}  # how many rows each column has so far
        self._lengths: dict[Place, int] = {}
        self._unusable: list[Place] = []

    def add(self, columns: Iterable[tuple[str, Sequence[Any]]], rows: int) -> None:
        """Each column comes with its name, which another may have too."""
        seen: Counter[str] = Counter()
        for name, values in columns:
            self._add((name + END * seen[name],), values)  # `_name` drops the NULs that keep them apart.
            seen[name] += 1
        self._rows += rows
        limits.check_shape(self._rows, len(self._packed))

    def source(self, reading: Reading, notices: Sequence[Message] = ()) -> Source:
        # A null where other rows have a record or a list is no column of its own.
        parents = {place[:depth] for place in self._packed for depth in range(1, len(place))}
        places = [place for place, packed in self._packed.items() if place not in parents or packed.strip(b"\0")]
        columns = [Cells(bytes(self._padded(place))) for place in places]
        notices = list(notices)
        long_lists = [place for place, length in self._lengths.items() if length > 1 and place in parents]
        if vectors := [_name(place) for place in long_lists if place[:-1] not in long_lists]:
            notices.append(Code.LISTS_AS_VECTORS(columns=vectors))
        if unusable := list(map(_name, self._unusable)):
            if len(places) < 2:
                raise Refusal(Code.UNUSABLE_COLUMNS(columns=unusable))
            notices.append(Code.UNUSABLE_COLUMNS(columns=unusable))
        header = iter([(0, list(map(_name, places)))])
        return Source(header, self._rows, reading, {}, notices=tuple(notices), columns=_without_blank_rows(columns))

    def _add(self, place: Place, values: Sequence[Any]) -> None:
        if len(place) > limits.NESTING:
            raise Refusal(Code.TOO_DEEP(limit=limits.NESTING))
        if place in self._unusable:
            return
        types = set(map(type, values))
        if dict in types:
            records = [value if isinstance(value, dict) else {} for value in values]
            for field in dict.fromkeys(field for record in records for field in record):
                self._add((*place, str(field)), [record.get(field) for record in records])
        if types.intersection(_LISTS):
            self._add_lists(place, [value if isinstance(value, _LISTS) else () for value in values])
        if bytes in types:  # Some writers keep plain text that way.
            values = [(value or b"").decode(errors="replace") for value in values]
            if any(map(_UNPRINTABLE.search, filter(None, values))):
                self._give_up(place)
        if types.intersection((dict, *_LISTS)):
            values = [None if isinstance(value, (dict, *_LISTS)) else value for value in values]
            if values.count(None) == len(values):
                return
        if place not in self._unusable:
            self._padded(place).extend(Cells.pack(map(self._as_text, values)))
            self._ends[place] += len(values)

    def _add_lists(self, place: Place, lists: list[Sequence[Any]]) -> None:
        """An empty list is a missing one."""
        if not (lengths := set(map(len, lists)) - {0}):
            return
        length = self._lengths.setdefault(place, max(lengths))
        if lengths != {length}:
            self._give_up(place)
            return
        limits.check_shape(0, length)
        for number, items in enumerate(zip(*(each or [None] * length for each in lists), strict=True), 1):
            self._add((*place, number), items)

    def _give_up(self, place: Place) -> None:
        self._unusable = [*(other for other in self._unusable if other[: len(place)] != place), place]
        self._packed = {other: packed for other, packed in self._packed.items() if other[: len(place)] != place}

    def _padded(self, place: Place) -> bytearray:
        """Its cells so far, with an empty one for each row that lacked it."""
        packed = self._packed.setdefault(place, bytearray())
        limits.check_shape(self._rows, len(self._packed))
        packed.extend(END.encode() * (self._rows - self._ends.get(place, 0)))
        self._ends[place] = self._rows
        return packed


def _name(place: Place) -> str:
    return Cells(Cells.pack([".".join(map(str, place)).replace(END, "")]))[0]  # which mends what UTF-8 cannot hold


def _without_blank_rows(columns: list[Cells]) -> list[Cells]:
    filled = np.zeros(len(columns[0]) if columns else 0, bool)
    for cells in columns:
        filled |= np.diff(starts_in(cells.packed)) > 1
        if len(filled) and filled.all():
            return columns
    if not filled.any():
        raise Refusal(Code.EMPTY())
    return [Cells(Cells.pack(compress(cells, filled))) for cells in columns]
