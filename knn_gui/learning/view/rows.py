"""Which rows to list: searching, sorting, and the groups that are worth a look."""

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.edits.edit import Action
from knn_gui.data.table import Column, Kind
from knn_gui.language import tr
from knn_gui.learning.scoring.copies import find_copies
from knn_gui.work import UNWATCHED, Work


def reviewed_rows(dataset: Dataset) -> set[int]:
    """Those that the user has kept, relabelled or left out."""
    edits, given = dataset.table.edits, (Action.WRITE, (dataset.roles.label,))
    decided = (edit for edit in edits if edit.action is Action.KEEP or (edit.action, edit.columns) == given)
    return {row for edit in decided for row in edit.rows} | dataset.table.left_out


def copy_rows(dataset: Dataset, work: Work = UNWATCHED) -> tuple[Ints, Ints]:
    """Every row that has a copy or near copy, set by set; and those of them that are not the first of their set."""
    first, rows = find_copies(dataset, work).near, dataset.labelled
    order = np.argsort(first, kind="stable")
    return rows[order[np.bincount(first)[first[order]] > 1]], rows[first != np.arange(len(rows))]


def rows_holding(dataset: Dataset, text: str, work: Work = UNWATCHED) -> Bools:
    """Whether any of a row's cells holds the text, whatever its case."""
    wanted, parts = text.casefold(), []
    for table in dataset.inputs:
        found = np.zeros(len(table), bool)
        for column in table.columns:
            found |= _cells_holding(column, wanted, work)
        parts.append(found)
    return np.concatenate(parts)


def sort_keys(dataset: Dataset, column: int, in_second: bool = False) -> Floats:
    """For every row: numbers by value, other cells by their letters. `in_second` for a column of that file alone."""
    first, second = dataset.table, dataset.second
    match = column if in_second else second.matches[column] if second else None
    own = None if in_second else first.columns[column]
    other = second.table.columns[match] if second and match is not None else None
    columns = [(own, len(first)), (other, len(dataset) - len(first))]
    present = [each for each, _ in columns if each]
    if present[0].kind is Kind.NUMBER:
        return np.concatenate([each.numbers.values if each else np.full(size, np.nan) for each, size in columns])
    places = {
        name: at
        for at, name in enumerate(sorted({n for each in present for n in each.categories.names}, key=str.casefold))
    }

    def ranks(each: Column) -> Floats:
        return np.array([*(places[name] for name in each.categories.names), np.nan])[each.categories.codes]

    return np.concatenate([ranks(each) if each else np.full(size, np.nan) for each, size in columns])


def rows_named(dataset: Dataset, text: str, most: int, work: Work = UNWATCHED) -> list[int]:
    """The best matches: rows with that very name, with that number, with it in their name, or in any cell."""
    wanted = " ".join(text.casefold().split())
    if column := dataset.name_columns[0]:  # as the card writes it: "id 855167"
        wanted = wanted.removeprefix(f"{column.name.casefold()} ")
    exact: list[int] = []
    partly: list[int] = []
    for column, start in zip(dataset.name_columns, (0, len(dataset.table)), strict=False):
        for row in (start + np.flatnonzero(_cells_holding(column, wanted, work))).tolist() if column else ():
            if len(exact) >= most:
                break
            (exact if dataset.name(row).casefold() == wanted else partly).append(row)
    number = wanted.removeprefix(tr("Row {number}", number="").casefold()).strip()
    numbered = (
        [int(number) - 1] if number.isdecimal() and len(number) < 10 and 0 < int(number) <= len(dataset.table) else []
    )
    found = [*exact, *numbered, *partly[:most]]
    if not found:
        found = np.flatnonzero(rows_holding(dataset, wanted, work))[:most].tolist()
    return list(dict.fromkeys(found))[:most]


def _cells_holding(column: Column, wanted: str, work: Work) -> Bools:
    found, done = np.zeros(len(column.cells), bool), 0
    for page in column.cells.pages():
        work.check()
        if wanted in "\0".join(page).casefold():
            found[done : done + len(page)] = [wanted in cell.casefold() for cell in page]
        done += len(page)
    return found
