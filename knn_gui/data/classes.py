"""From a column to classes: as written, cut into ranges, or merged under one name."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from knn_gui import limits
from knn_gui.arrays import Ints
from knn_gui.data.both_files import BothFiles
from knn_gui.data.edits.edit import Action
from knn_gui.data.missing import class_marks
from knn_gui.data.table import Column, Table
from knn_gui.data.target import range_names
from knn_gui.data.values.categories import NONE, Categories
from knn_gui.data.values.numbers import is_missing, is_number
from knn_gui.messages import Code, Refusal

# A drawing always has these, so that their colors do not depend on which is drawn first.
FIRST_DRAWN = Categories(("A", "B"), np.empty(0, np.int32))


def read_classes(files: BothFiles) -> tuple[tuple[str, ...], Ints]:
    """Their names, and each row's position among those."""
    column, other = _class_columns(files)
    too_many = Refusal(Code.TOO_MANY_CLASSES(column=column.name, limit=limits.CLASSES))
    if not files.roles.cuts and len(column.categories.names) > 10 * limits.CLASSES:
        raise too_many
    own, both = _ranges(files, column, other) if files.roles.cuts else files.categories(column, other, are_classes=True)
    if files.table.drawn and not files.roles.cuts:
        own, both = (FIRST_DRAWN.extended(each, keep_case=True) for each in (own, both))
    elif not files.table.as_read.columns[files.roles.label].categories.names:
        own, both = _in_order_given(own, both, files.table, files.roles.label)
    own, both = merged(own, files.roles.merges), merged(both, files.roles.merges)
    if len(both.names) > limits.CLASSES:
        raise too_many
    kept = np.delete(own.codes, list(files.table.left_out))
    if files.table.drawn and np.count_nonzero(np.bincount(kept[kept != NONE])) < 2:
        files.notices.append(Code.DRAW_MORE())
    if own.names and all(map(is_number, own.names)) and (code := files.unsure_code(column.numbers.values)):
        files.notices.append(Code.MISSING_CLASS(column=column.name, code=code))
    if alike := own.lookalikes():
        files.notices.append(Code.LOOKALIKE_CLASSES(names=alike))
    if unseen := both.names[len(own.names) :]:
        files.second_notices.append(Code.UNSEEN_CLASSES(names=unseen))
    return both.names, both.codes


def focus_of(classes: Sequence[str], labels: Ints, table: Table, only: Collection[str]) -> tuple[int, ...]:
    """The positions of those classes. None unless they leave something to tell apart, and something aside."""
    if not only:
        return ()
    present = np.setdiff1d(np.delete(labels[: len(table)], list(table.left_out)), NONE).tolist()
    focus = tuple(label for label in present if classes[label] in only)
    return focus if 2 <= len(focus) < len(present) else ()


def cut_into_classes(column: Column, cuts: Sequence[float]) -> Categories:
    """A number that equals a cut goes above it. A cell may also name its range, as a corrected class does."""
    names, values = range_names(cuts), column.numbers.values
    codes = np.where(np.isnan(values), NONE, np.searchsorted(cuts, values, side="right")).astype(np.int32)
    for row in (*column.numbers.stray_rows, *column.numbers.bound_rows):
        if (cell := column.cells[row].strip()) in names:
            codes[row] = names.index(cell)
        elif re.match(r"<\s*-?\d", cell) and not np.isnan(values[row]):  # <5 lies below a cut at 5.
            codes[row] = np.searchsorted(cuts, values[row], side="left")
    return Categories(names, codes)


def check_cut(column: Column, classes: Categories) -> None:
    if not (classes.codes != NONE).any():
        raise Refusal(Code.NOT_NUMBERS(column=column.name))
    if np.count_nonzero(classes.counts()) < 2 and column.distinct_numbers > 1:
        low, high = np.nanmin(column.numbers.values), np.nanmax(column.numbers.values)
        raise Refusal(Code.ONE_SIDED_CUT(column=column.name, low=float(low), high=float(high)))


def merged(classes: Categories, merges: Sequence[tuple[str, str]]) -> Categories:
    """Each pair is a class and the name that it goes by. A merged class stands where its first member did."""
    shown = [dict(merges).get(name, name) for name in classes.names]
    place = {name: code for code, name in enumerate(dict.fromkeys(shown))}
    recode = np.array([*(place[name] for name in shown), NONE], np.int32)
    return Categories(tuple(place), recode[classes.codes])


def _class_columns(files: BothFiles) -> tuple[Column, Column | None]:
    """Of both files, with the marks that stand for no class emptied."""
    column, other = files.table.columns[files.roles.label], files.match(files.roles.label)
    if marks := class_marks(files.table, files.roles):
        files.notices.append(Code.MARK_IS_NO_CLASS(column=column.name, marks=marks))
    if other and not files.roles.keep_codes:
        known = set(map(str.casefold, column.categories.names))
        unknown = [name for name in other.categories.names if is_missing(name) and name.casefold() not in known]
        other = other.marking([*marks, *unknown])
    return column.marking(marks), other


def _in_order_given(own: Categories, both: Categories, table: Table, at: int) -> tuple[Categories, Categories]:
    """For a column that the user fills from nothing, so that a new class changes no other's color or key."""
    edits = (edit for edit in table.edits if edit.action is Action.WRITE and at in edit.columns)
    written = dict.fromkeys(edit.cells[0][edit.columns.index(at)].strip().casefold() for edit in edits)
    place = {name: number for number, name in enumerate(written)}
    order = sorted(own.names, key=lambda name: place.get(name.casefold(), len(place)))
    return own.in_order(order), both.in_order([*order, *both.names[len(order) :]])


def _ranges(files: BothFiles, column: Column, other: Column | None) -> tuple[Categories, Categories]:
    own = cut_into_classes(column, files.roles.cuts)
    check_cut(column, own)
    more = np.full(len(files.second.table) if files.second else 0, NONE, np.int32)
    if other:
        more = cut_into_classes(other, files.roles.cuts).codes
    return own, Categories(own.names, np.concatenate([own.codes, more]))
