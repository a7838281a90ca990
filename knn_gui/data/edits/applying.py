"""Applies edits to a table as it was read. The file itself is never written."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from knn_gui import limits
from knn_gui.data.edits.edit import Action, Edit
from knn_gui.data.table import NOTHING_SAVED, Column, Table
from knn_gui.data.values.cells import END, Cells


def edited(table: Table, edits: Sequence[Edit]) -> Table:
    """The table as it was read, with exactly these edits.

    A row whose ADD was reverted keeps its number, empty and left out, if a later row was added after it.
    """
    original = table.as_read
    if not edits:
        return original
    added = {row for edit in edits if edit.action is Action.ADD for row in edit.rows}
    length = max(len(original), max(added, default=-1) + 1)
    limits.check_shape(length, len(original.columns))
    vacant = set(range(len(original), length)) - added
    names = original.names
    written: dict[int, dict[int, str]] = {}
    left_out: set[int] = set()
    for edit in edits:
        if edit.action is Action.LEAVE_OUT:
            left_out.update(row for row in edit.rows if row < length)
        elif edit.action is Action.BRING_BACK:
            left_out.difference_update(edit.rows)
        elif edit.action is Action.RENAME:
            names[edit.columns[0]] = edit.cells[0][0]
        elif edit.action in (Action.WRITE, Action.ADD):
            for row, line in zip(edit.rows, edit.cells, strict=True):
                for column, cell in zip(edit.columns, line, strict=True):
                    if row < length and row not in vacant:
                        written.setdefault(column, {})[row] = cell
    columns = tuple(
        _with_added_pictures(_changed(column, names[at], written.get(at, {}), length), at, edits)
        for at, column in enumerate(original.columns)
    )
    return replace(
        original, columns=columns, original=original, edits=tuple(edits), left_out=frozenset(left_out | vacant)
    )


def _with_added_pictures(column: Column, at: int, edits: Sequence[Edit]) -> Column:
    files = {
        row: line[edit.columns.index(at)]
        for edit in edits
        if edit.pictures and at in edit.columns
        for row, line in zip(edit.rows, edit.pictures, strict=True)
    }
    if not files or (pictures := column.pictures) is None:
        return column
    return replace(
        column, pictures=pictures.extended([files.get(row, b"") for row in range(len(pictures), max(files) + 1)])
    )


def _changed(column: Column, name: str, written: Mapping[int, str], length: int) -> Column:
    """An untouched column stays the same object, so that it is not parsed again."""
    if not written and length == len(column.cells):
        return column if name == column.name else replace(column, name=name)
    cells = Cells(column.cells.packed + END.encode() * (length - len(column.cells)))
    parts, done = [], 0
    for row in sorted(written):
        parts += [cells.packed_between(slice(done, row)), Cells.pack([written[row].replace(END, "")])]
        done = row + 1
    parts.append(cells.packed_between(slice(done, length)))
    return replace(column, name=name, cells=Cells(b"".join(parts)), saved=NOTHING_SAVED)
