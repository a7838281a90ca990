"""A table in a project: its cells as they were read, its edits, and what the cells in use meant."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from knn_gui.data import limits
from knn_gui.data.categories import NONE
from knn_gui.data.dataset import Dataset
from knn_gui.data.editing import edited
from knn_gui.data.edits import Edit
from knn_gui.data.features import read_values
from knn_gui.data.table import NOTHING_SAVED, Column, Kind, Saved, Table
from knn_gui.project.codec import Json, Reader, Writer, require

_DERIVED = ("columns", "path", "original", "left_out")


def used_kinds(dataset: Dataset) -> dict[int, Kind]:
    """How each column that the model depends on is read."""
    roles = dataset.roles
    kinds = {at: roles.kinds[at] for at in roles.features}
    kinds[roles.label] = Kind.NUMBER if roles.cuts else Kind.CATEGORY
    return kinds if roles.group is None else kinds | {roles.group: Kind.CATEGORY}


def dump_table(writer: Writer, table: Table, kinds: Mapping[int, Kind]) -> Json:
    """The meaning of the columns in `kinds` is kept, so that a better reader never changes a saved result."""
    meanings = [_meaning(column, kinds.get(at)) for at, column in enumerate(table.columns)]
    return writer.dump(table, _DERIVED) | {  # type: ignore[no-any-return]
        "columns": [writer.dump(column, ["saved"]) for column in table.as_read.columns],
        "meanings": [None if meaning is NOTHING_SAVED else writer.dump(meaning) for meaning in meanings],
    }


def load_table(reader: Reader, stored: Json) -> Table:
    stored = dict(stored)
    edits = [reader.load(Edit, edit) for edit in stored.pop("edits", [])]
    meanings = stored.pop("meanings", [None] * len(stored["columns"]))
    original = reader.load(Table, stored)
    require(len({len(column.cells) for column in original.columns}) == 1)
    limits.check_shape(len(original), len(original.columns))
    for edit in edits:
        require(min(edit.rows + edit.columns, default=0) >= 0 and max(edit.columns, default=0) < len(original.columns))
    table = edited(original, edits)
    columns = [
        column if meaning is None else replace(column, saved=_checked(reader.load(Saved, meaning), len(table)))
        for column, meaning in zip(table.columns, meanings, strict=True)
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
        return replace(column.saved, days=read_values(column, kind, []))
    return column.saved


def _checked(saved: Saved, rows: int) -> Saved:
    if numbers := saved.numbers:
        require(numbers.values.shape == (rows,) and all(0 <= row < rows for row in numbers.stray_rows))
    if categories := saved.categories:
        codes = categories.codes
        require(codes.shape == (rows,) and codes.min() >= NONE and codes.max() < len(categories.names))
    require(saved.days is None or (saved.days.shape == (rows,) and not np.isinf(saved.days).any()))
    return saved
