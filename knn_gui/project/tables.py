"""A table in a project: its cells as they were read, its edits, and what the cells in use meant."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from knn_gui import limits
from knn_gui.data.dataset import Dataset
from knn_gui.data.edits.applying import edited
from knn_gui.data.edits.edit import Action, Edit
from knn_gui.data.features import days_in
from knn_gui.data.media.pictures import Pictures
from knn_gui.data.table import NOTHING_SAVED, Column, Declared, Kind, Reading, Saved, Table
from knn_gui.data.values.categories import NONE, Categories
from knn_gui.data.values.cells import END, Cells
from knn_gui.data.values.compact import Compact
from knn_gui.data.values.numbers import Numbers
from knn_gui.messages import Refusal
from knn_gui.project.forms import (
    FLAG,
    NUMBER,
    TEXT,
    WHOLE,
    Arrays,
    Form,
    Json,
    array,
    list_of,
    maybe,
    one_of,
    pair,
    record,
    require,
)
from knn_gui.project.notices import NOTICE

KIND = one_of(
    {"number": Kind.NUMBER, "category": Kind.CATEGORY, "date": Kind.DATE, "text": Kind.TEXT, "picture": Kind.PICTURE}
)
_BYTES = array("u")


def _read_cells(name: str, arrays: Arrays) -> Cells:
    packed = _BYTES.read(name, arrays).tobytes()
    require(not packed or packed.decode().endswith(END))
    return Cells(packed)


_COLUMN = record(
    Column,
    {
        "name": TEXT,
        "cells": Form(lambda cells, arrays: arrays.add(np.frombuffer(cells.packed, np.uint8)), _read_cells),
        "withheld": FLAG,
        "decimal": TEXT,
        "missing": list_of(TEXT),
        "declared": record(
            Declared,
            {"kind": maybe(KIND), "is_class": FLAG, "ignored": FLAG, "date_format": maybe(TEXT), "is_added": FLAG},
        ),
        "pictures": maybe(
            record(Pictures, {"content": _BYTES, "ends": maybe(array("i")), "levels": maybe(pair(NUMBER, NUMBER))})
        ),
    },
)
_READING = {
    "header": maybe(FLAG),
    "delimiter": maybe(TEXT),
    "decimal": maybe(TEXT),
    "encoding": maybe(TEXT),
    "sheet": maybe(TEXT),
    "missing": maybe(TEXT),
    "transpose": maybe(FLAG),
    "keep_totals": maybe(FLAG),
}
_AS_READ = record(
    Table,
    {
        "name": TEXT,
        "sheets": list_of(TEXT),
        "drawn": FLAG,
        "reading": record(Reading, _READING),
        "overruled": list_of(one_of({key: key for key in _READING}), frozenset),
        "notices": list_of(NOTICE),
        "columns": list_of(_COLUMN),
    },
)
_ACTION = one_of(
    {
        "write": Action.WRITE,
        "add": Action.ADD,
        "leave out": Action.LEAVE_OUT,
        "bring back": Action.BRING_BACK,
        "keep": Action.KEEP,
        "rename": Action.RENAME,
        "draw": Action.DRAW,
        "check": Action.CHECK,
    }
)
_FILE = Form(
    lambda file, arrays: arrays.add(np.frombuffer(file, np.uint8)) if file else None,
    lambda name, arrays: b"" if name is None else _BYTES.read(name, arrays).tobytes(),
)
_EDITS = list_of(
    record(
        Edit,
        {
            "action": _ACTION,
            "rows": list_of(WHOLE),
            "columns": list_of(WHOLE),
            "cells": list_of(list_of(TEXT)),
            "pictures": list_of(list_of(_FILE)),
        },
    )
)
_NUMBERS = record(
    lambda values, **remarks: Numbers(Compact(values), **remarks),
    {
        "values": array("f", finite=False),
        "stray_rows": list_of(WHOLE, list),
        "units": list_of(TEXT, frozenset),
        "percents_divided": FLAG,
        "bound_rows": list_of(WHOLE, list),
    },
)
_CATEGORIES = record(Categories, {"names": list_of(TEXT), "codes": array("i"), "merged": list_of(TEXT)})
_MEANING = record(
    Saved, {"numbers": maybe(_NUMBERS), "categories": maybe(_CATEGORIES), "days": maybe(array("f", finite=False))}
)
_MEANINGS = list_of(maybe(_MEANING))


def used_kinds(dataset: Dataset) -> dict[int, Kind]:
    """How each column that the model depends on is read."""
    roles = dataset.roles
    kinds = {at: roles.kinds[at] for at in roles.features}
    kinds[roles.label] = Kind.NUMBER if roles.cuts else Kind.CATEGORY
    return kinds if roles.group is None else kinds | {roles.group: Kind.CATEGORY}


def write_table(table: Table, kinds: Mapping[int, Kind], arrays: Arrays) -> Json:
    """The meaning of the columns in `kinds` is kept, so that a better reader never changes a saved result."""
    meanings = [_meaning(column, kinds.get(at)) for at, column in enumerate(table.columns)]
    return {
        **_AS_READ.write(table.as_read, arrays),
        "edits": _EDITS.write(table.edits, arrays),
        "meanings": _MEANINGS.write([None if meaning is NOTHING_SAVED else meaning for meaning in meanings], arrays),
    }


def read_table(stored: Json, arrays: Arrays) -> Table:
    original: Table = _AS_READ.read(stored, arrays)
    edits = _EDITS.read(stored["edits"], arrays)
    require(len({len(column.cells) for column in original.columns}) == 1)
    require(len(original) > 0 or original.drawn)
    limits.check_shape(len(original), len(original.columns))
    for edit in edits:
        require(min(edit.rows + edit.columns, default=0) >= 0 and max(edit.columns, default=0) < len(original.columns))
    table = edited(original, edits)
    columns = [
        column if meaning is None else replace(column, saved=_checked(meaning, len(table)))
        for column, meaning in zip(table.columns, _MEANINGS.read(stored["meanings"], arrays), strict=True)
    ]
    # Where no edit touched a column, its meaning holds for the table as read too, and so outlasts further edits.
    pairs = zip(original.columns, columns, strict=True)
    kept = tuple(replace(old, saved=new.saved) if old.cells is new.cells else old for old, new in pairs)
    original = replace(original, columns=kept)
    return replace(table, columns=tuple(columns), original=original) if edits else original


def _meaning(column: Column, kind: Kind | None) -> Saved:
    if kind is Kind.NUMBER:
        return replace(column.saved, numbers=column.numbers)
    if kind in (Kind.CATEGORY, Kind.TEXT):
        return replace(column.saved, categories=column.categories)
    if kind is Kind.DATE:
        with suppress(Refusal):  # A second file's dates may be clear only beside the first's.
            return replace(column.saved, days=days_in(column)[0])
    return column.saved


def _checked(saved: Saved, rows: int) -> Saved:
    if numbers := saved.numbers:
        require(
            numbers.values.shape == (rows,)
            and all(0 <= row < rows for row in (*numbers.stray_rows, *numbers.bound_rows))
        )
    if categories := saved.categories:
        codes = categories.codes
        require(codes.shape == (rows,) and bool(((codes >= NONE) & (codes < len(categories.names))).all()))
    require(saved.days is None or (saved.days.shape == (rows,) and not np.isinf(saved.days).any()))
    return saved
