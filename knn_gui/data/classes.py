"""Classes that the user makes from a column: numbers cut into ranges, and classes merged under one name."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from knn_gui.data.table import Column
from knn_gui.data.values.categories import NONE, Categories
from knn_gui.messages import Code, Refusal


def range_names(cuts: Sequence[float]) -> tuple[str, ...]:
    marks = [f"{cut:.12g}" for cut in cuts]
    return (f"< {marks[0]}", *(f"≥ {low}, < {high}" for low, high in pairwise(marks)), f"≥ {marks[-1]}")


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
