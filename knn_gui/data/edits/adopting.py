"""Makes training rows of those rows of a second file that a person has given a class."""

from collections.abc import Mapping

import numpy as np

from knn_gui.data.dataset import Dataset
from knn_gui.data.edits.edit import Action, Edit
from knn_gui.data.table import Column, Kind
from knn_gui.messages import Code, Refusal

_Line = tuple[tuple[str, ...], tuple[bytes, ...]]  # a row's cells, and the picture in each


def adopting(dataset: Dataset, classes: Mapping[int, str]) -> tuple[list[Edit], list[int]]:
    """The edits that give the table these rows with these classes, and the rows that they add.

    A row that was added before is not added again, and takes its new class if that has changed.
    """
    if not classes:
        return [], []
    table, roles = dataset.table, dataset.roles
    columns, edits = _shared_columns(dataset), []
    added_before = _added_lines(dataset, columns)
    new: dict[_Line, int] = {}
    for row, name in sorted(classes.items()):
        line = _line(dataset, row, columns)
        if (twin := added_before.get(line)) is None:
            new.setdefault(line, row)
        elif _given(dataset, twin).casefold() != name.casefold():
            edits.append(Edit.fill([twin], roles.label, roles.cell_for(name)))
    if new:
        rows = tuple(range(len(table), len(table) + len(new)))
        cells = tuple((*cells, roles.cell_for(classes[row])) for (cells, _), row in new.items())
        pictures = tuple((*files, b"") for _, files in new)
        has_pictures = any(map(any, pictures))
        edits.append(Edit(Action.ADD, rows, (*columns, roles.label), cells, pictures if has_pictures else ()))
    return edits, list(new.values())


def check_adopted(old: Dataset, new: Dataset, rows: list[int]) -> None:
    """Among other cells, a cell can be read another way. Neither the added rows nor the earlier ones may change."""
    assert old.second is not None
    places = np.r_[np.arange(len(old.table)), rows].astype(np.intp)
    for before, after in zip(old.features, new.features, strict=True):
        is_measured = before.kind in (Kind.NUMBER, Kind.DATE)
        if is_measured and not np.allclose(before.values[places], after.values[: len(places)], 1e-12, 0, True):
            raise Refusal(Code.NOT_ADDED(column=before.name, file=old.second.table.name))


def _given(dataset: Dataset, row: int) -> str:
    """A number as it was typed."""
    return dataset.cell(row, dataset.roles.label) if dataset.number else dataset.actual_text(row)


def _shared_columns(dataset: Dataset) -> list[int]:
    assert dataset.second is not None
    pairs = enumerate(zip(dataset.table.columns, dataset.second.matches, strict=True))
    return [at for at, (own, match) in pairs if match is not None and at != dataset.roles.label and not own.withheld]


def _added_lines(dataset: Dataset, columns: list[int]) -> dict[_Line, int]:
    lines = {}
    for edit in dataset.table.edits:
        if edit.action is Action.ADD and set(columns) <= set(edit.columns):
            places = [edit.columns.index(at) for at in columns]
            for number, row in enumerate(edit.rows):
                files = tuple(edit.pictures[number][at] if edit.pictures else b"" for at in places)
                lines[tuple(edit.cells[number][at] for at in places), files] = row
    return lines


def _line(dataset: Dataset, row: int, columns: list[int]) -> _Line:
    second, own_row = dataset.second, row - len(dataset.table)
    assert second is not None
    numbers = {feature.column: feature.values[row] for feature in dataset.features if feature.kind is Kind.NUMBER}
    cells, files = [], []
    for at in columns:
        column, other = dataset.table.columns[at], second.table.columns[second.matches[at] or 0]
        cell = other.known[own_row]
        if at in numbers and not (_are_written_alike(column, other) and other.numbers.compact[own_row] == numbers[at]):
            cell = _as_written_in(column, float(numbers[at]))
        cells.append(cell)
        files.append(other.pictures.file(own_row) if other.pictures and column.pictures else b"")
    return tuple(cells), tuple(files)


def _are_written_alike(one: Column, other: Column) -> bool:
    return (
        one.decimal == other.decimal and one.numbers.units == other.numbers.units and not other.numbers.percents_divided
    )


def _as_written_in(column: Column, value: float) -> str:
    if np.isnan(value):
        return ""
    unit = "%" if "%" in column.numbers.units else f" {column.unit}".rstrip()
    return f"{value:.15g}".replace(".", column.decimal) + unit
