"""Marks for a missing value: those that the user declares, and those that look like one."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knn_gui.arrays import Floats
from knn_gui.data.edits.applying import edited
from knn_gui.data.table import NOTHING_SAVED, Table

_CODE = re.compile(r"-1|-?(9{2,}|9{2,}[78]|8{3,}|7{3,})(\.9+)?|-9|-[12]00+")


def split_marks(text: str | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(mark.strip() for mark in (text or "").split(",") if mark.strip()))


def with_missing(table: Table, marks: Sequence[str]) -> Table:
    """The table with these marks as well, in every column. Its cells stay as written."""
    original = table.as_read
    known = split_marks(original.reading.missing)
    if set(marks) <= set(known):
        return table
    columns = tuple(
        replace(column, missing=tuple(dict.fromkeys([*column.missing, *marks])), saved=NOTHING_SAVED)
        for column in original.columns
    )
    reading = replace(original.reading, missing=",".join(dict.fromkeys([*known, *marks])))
    marked = replace(original, columns=columns, reading=reading, overruled=original.overruled | {"missing"})
    return edited(marked, table.edits)


def far_out_code(values: Floats) -> str | None:
    """A number such as -999 that repeats, far from all the others."""
    for end in (np.fmin.reduce(values), np.fmax.reduce(values)):
        if not _CODE.fullmatch(text := f"{end:.12g}") or np.count_nonzero(values == end) < 2:
            continue
        others = values[(values != end) & ~np.isnan(values)]
        if len(others) < 4 or not (spread := np.ptp(others)):
            continue
        is_only_negative = end < -1 and others.min() >= 0
        if is_only_negative or np.abs(others - end).min() > (spread if end != -1 else max(2, spread / 4)):
            return text
    return None
