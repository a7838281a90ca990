"""Finds a table's rows again in a later version of it, by what their cells mean rather than how they are written."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress

import numpy as np

from knn_gui.arrays import Floats
from knn_gui.data.features import read_values
from knn_gui.data.leaving_out import reason_to_leave_out
from knn_gui.data.table import Column, Kind, Table
from knn_gui.data.values.categories import LONGEST_CODE
from knn_gui.data.values.numbers import is_missing, read_number
from knn_gui.messages import Code, Refusal
from knn_gui.work import Work

FRACTION_BITS = 30  # about nine digits: a spreadsheet drops some of the rest when it saves
LONGEST_EXACT = 1e15  # A longer number, such as an account's, is told from its neighbors only as text.


def meanings(*columns: Column) -> list[Floats]:
    """For each version of a column, a number per row that is equal where the cells mean the same, as 6 and 6.0 do."""
    kinds = {column.kind for column in columns}
    if kinds == {Kind.DATE}:
        with suppress(Refusal):
            return [_comparable(read_values(column, Kind.DATE, [])) for column in columns]
    if kinds == {Kind.NUMBER} and not any((np.abs(each.numbers.values) >= LONGEST_EXACT).any() for each in columns):
        return [_comparable(_rounded(column.numbers.values)) for column in columns]
    folds_case = any(len(name) > LONGEST_CODE for column in columns for name in column.categories.names)
    codes: dict[str | float, float] = {"": 0.0}

    def meaning(name: str, decimal: str) -> str | float:
        if (number := read_number(name)) and abs(number.value(decimal)) < LONGEST_EXACT:
            return number.value(decimal)
        return "" if is_missing(name) else name.casefold() if folds_case else name

    def coded(column: Column) -> Floats:
        by_name = [codes.setdefault(meaning(name, column.decimal), len(codes)) for name in column.categories.names]
        return np.array([*by_name, 0.0])[column.categories.codes]

    return [coded(column) for column in columns]


def recognize_rows(
    old: Table, new: Table, places: Mapping[int, int], written: Mapping[int, Collection[int]], work: Work
) -> dict[int, int]:
    """Where each row of `old` is in `new`, for those that are there.

    A row is known by all its cells; else by an id; else by the cells that the user has not `written` over, since the
    file may have had the same correction; else by its place. `places` gives each column's position in `new`.
    """
    reasons = {at: reason_to_leave_out(old, at) for at in places}
    # A counter is numbered afresh whenever rows come or go, and so tells nothing.
    telling = [at for at, reason in reasons.items() if reason not in (Code.LEFT_OUT_COUNTER, Code.LEFT_OUT_WITHHELD)]
    ids = [at for at in telling if reasons[at] is Code.LEFT_OUT_ID and not _counts_up(old.columns[at])]
    contents = [at for at in telling if reasons[at] is not Code.LEFT_OUT_ID]
    ours, theirs = np.zeros((len(old), len(old.columns))), np.zeros((len(new), len(old.columns)))
    for at in telling:
        work.check()
        ours[:, at], theirs[:, at] = meanings(old.columns[at], new.columns[places[at]])

    found = _unmoved(ours, theirs) if telling else {}

    def match(rows: Collection[int], columns: list[int]) -> None:
        """Copies go in order."""
        work.check()
        wanted = [row for row in rows if row not in found]
        if not (wanted and columns):
            return
        taken = set(found.values())
        free = [row for row in reversed(range(len(new))) if row not in taken]
        candidates = defaultdict(list)
        for row, cells in zip(free, theirs[np.ix_(free, columns)], strict=True):
            candidates[cells.tobytes()].append(row)
        for row, cells in zip(wanted, ours[np.ix_(wanted, columns)], strict=True):
            if alike := candidates.get(cells.tobytes()):
                found[row] = alike.pop()

    everyone = range(len(old))
    match(everyone, telling)
    match(everyone, ids)
    # Where the ids hold, a row whose id is gone is gone, however like it a new row may be.
    ids_hold = bool(ids) and 2 * len(found) > min(len(old), len(new))
    unknown = [row for row in everyone if not ids_hold or not set(ids).isdisjoint(written.get(row, ()))]
    match(unknown, contents)
    rows_by_untouched = defaultdict(list)
    for row in (row for row in unknown if row in written):
        rows_by_untouched[tuple(at for at in contents if at not in written[row])].append(row)
    for untouched, rows in rows_by_untouched.items():
        match(rows, list(untouched))
    return found | _changed_in_place(unknown, found, ours[:, contents], theirs[:, contents])


def _changed_in_place(rows: list[int], found: dict[int, int], ours: Floats, theirs: Floats) -> dict[int, int]:
    """Those of the rows that stand between the same two rows as before, with most of their cells the same."""
    around, taken, changed = found | {-1: -1, len(ours): len(theirs)}, set(found.values()), {}
    for row in rows:
        if row not in found and row - 1 in around and around.get(row + 1) == around[row - 1] + 2:
            place = around[row - 1] + 1
            if place not in taken and 2 * np.count_nonzero(ours[row] == theirs[place]) > ours.shape[1]:
                changed[row] = place
    return changed


def _unmoved(ours: Floats, theirs: Floats) -> dict[int, int]:
    """The rows before the first difference and after the last. So a row that has changed is not taken for its copy."""
    shared = min(len(ours), len(theirs))

    def run_length(these: Floats, those: Floats) -> int:
        return int(np.argmax(np.append((these != those).any(axis=1), True)))

    leading = run_length(ours[:shared], theirs[:shared])
    trailing = run_length(ours[::-1][: shared - leading], theirs[::-1][: shared - leading])
    ends = {len(ours) - back: len(theirs) - back for back in range(1, trailing + 1)}
    return {row: row for row in range(leading)} | ends


def _counts_up(column: Column) -> bool:
    return column.numbers.compact[:3].tolist() in ([0, 1, 2], [1, 2, 3])


def _rounded(values: Floats) -> Floats:
    """A large number, such as a time, keeps all its whole digits."""
    fraction, exponent = np.frexp(values)
    rounded = np.ldexp(np.round(np.ldexp(fraction, FRACTION_BITS)), exponent - FRACTION_BITS)
    return np.where(np.abs(values) >= 2**20, values.round(3), rounded)


def _comparable(values: Floats) -> Floats:
    """A gap then equals a gap, and −0 has the bytes of 0."""
    return np.where(np.isnan(values), np.inf, values + 0.0)
