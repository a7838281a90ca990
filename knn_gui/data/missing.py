"""Marks for a missing value: those that the user declares, and those that look like one."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knn_gui.arrays import Floats
from knn_gui.data.edits.applying import edited
from knn_gui.data.roles import Roles
from knn_gui.data.table import Column, Kind, Table
from knn_gui.data.values.numbers import is_missing, is_number

_CODE = re.compile(r"-1|-?(9{2,}|9{2,}[78]|8{3,}|7{3,})(\.9+)?|-9|-[12]00+")
SURE_CODES = (-99, -999, -9999)


def split_marks(text: str | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(mark.strip() for mark in (text or "").split(",") if mark.strip()))


def with_missing(table: Table, marks: Sequence[str]) -> Table:
    """The table with these marks as well, in every column. Its cells stay as written."""
    original = table.as_read
    known = split_marks(original.reading.missing)
    if set(marks) <= set(known):
        return table
    columns = tuple(column.marking(marks) for column in original.columns)
    reading = replace(original.reading, missing=",".join(dict.fromkeys([*known, *marks])))
    marked = replace(original, columns=columns, reading=reading, overruled=original.overruled | {"missing"})
    return edited(marked, table.edits)


def sure_codes(values: Floats, training: Floats) -> list[int]:
    """Those of -99, -999 and -9999 among the values that lie far outside the training column's other numbers."""
    present = [code for code in SURE_CODES if (values == code).any()]
    others = training[~np.isin(training, SURE_CODES) & ~np.isnan(training)] if present else training[:0]
    if len(others) < 4 or not (spread := np.ptp(others)):
        return []

    def is_far(code: int) -> bool:
        gap = (others.min() - code) / spread
        # Where nothing else is negative it takes less. One -99 among balances up to thousands may still be true.
        return bool(gap > 0.5 or (others.min() >= 0 and (gap > 0.1 or np.count_nonzero(training == code) > 1)))

    return list(filter(is_far, present))


def class_marks(table: Table, roles: Roles) -> list[str]:
    """The cells of the class column that stand for no class: marks among numbers, or that the number columns use."""
    column = table.columns[roles.label]
    if roles.keep_codes:
        return []
    names = column.categories.names
    marks = [name for name in names if is_missing(name) or name == "." or (name == "-" and "+" not in names)]
    others = (name for name in names if name not in marks)
    if len(names) - len(marks) < 2:
        return []
    if all(map(is_number, others)):
        return [*marks, *map(str, sure_codes(column.numbers.values, column.numbers.values))]
    in_use = _marks_among_numbers(table, column) if marks else set()
    return [mark for mark in marks if mark.casefold() in in_use]


def category_marks(column: Column, training: Column) -> list[str]:
    """NA and its like, in a feature. Among codes of two capitals such as EU, NA is one of them."""
    marks = list(filter(is_missing, column.categories.names))
    others = (name for name in training.categories.names if not is_missing(name))
    if "NA" in marks and all(re.fullmatch("[A-Z]{2}", name) for name in others):
        marks.remove("NA")
    return marks


def without_category_marks(column: Column, training: Column) -> Column:
    if not (marks := category_marks(column, training)):
        return column
    return replace(column, saved=replace(column.saved, categories=column.categories.without(marks)))


def _marks_among_numbers(table: Table, classes: Column) -> set[str]:
    return {
        column.cells[row].strip().casefold()
        for column in table.columns
        if column.kind is Kind.NUMBER and column is not classes
        for row in np.flatnonzero(np.isnan(column.numbers.values))[:1000].tolist()
    }


def far_out_code(values: Floats) -> str | None:
    """A number such as 999 that repeats, far from all the others, and yet could be a true value."""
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
