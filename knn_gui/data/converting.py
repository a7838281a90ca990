"""A second file's numbers and dates, in the terms of the training column."""

import numpy as np

from knn_gui.arrays import Floats
from knn_gui.data.features import check_values, date_notices, days_in, number_notices
from knn_gui.data.table import Column, Kind
from knn_gui.data.values.numbers import Written, are_fractions, read_measure
from knn_gui.data.values.units import conversion
from knn_gui.messages import Code, Message

MULTIPLES = ("k", "K", "M")


def converted_values(first: Column, other: Column, kind: Kind, notices: list[Message]) -> Floats:
    """A word is a missing value, even if the column holds nothing else."""
    if kind is Kind.DATE:
        values, strays = days_in(other, like=first)
        notices += date_notices(other, values)
    else:
        values, strays = _numbers(first, other, notices)
    check_values(other, kind, values, strays, notices)
    return values


def foreign_units(first: Column, other: Column) -> list[str]:
    """Those of the other column that cannot be converted to the first's. With no unit there, nothing is known."""
    usual = units_of(first)
    theirs = {*other.numbers.units, *(measure.unit for measure in _stray_measures(other).values())} - {""}
    return sorted(unit for unit in theirs if usual and not any(conversion(unit, own) for own in usual))


def units_of(column: Column) -> list[str]:
    return [column.unit] if column.unit else sorted(column.numbers.units - {""})


def _numbers(first: Column, other: Column, notices: list[Message]) -> tuple[Floats, list[int]]:
    notices += [notice for notice in number_notices(other) if notice.code is not Code.CONVERTED]
    values = _as_percents_of(first, other, notices) * (conversion(other.unit, first.unit) or 1.0)
    # Beside bare numbers, 62k may well mean thousands. It is not read as 62.
    measures = {row: each for row, each in _stray_measures(other).items() if first.unit or each.unit not in MULTIPLES}
    for row, measure in measures.items():
        values[row] = measure.value(other.decimal) * (conversion(measure.unit, first.unit) or 1.0)
    units = {measure.unit for measure in measures.values()} | (other.numbers.units if other.unit else set())
    if units and not units_of(first):
        notices.append(Code.NEW_UNITS(column=other.name, units=sorted(units)))
    elif changed := sorted(unit for unit in units if conversion(unit, first.unit) not in (None, 1)):
        notices.append(Code.CONVERTED(column=other.name, units=changed, usual=first.unit))
    return values, [row for row in other.numbers.stray_rows if row not in measures]


def _stray_measures(column: Column) -> dict[int, Written]:
    """By row: the cells with a unit that the rest of their column does not have."""
    return {row: measure for row in column.numbers.stray_rows if (measure := read_measure(column.cells[row]))}


def _as_percents_of(first: Column, other: Column, notices: list[Message]) -> Floats:
    """The other's numbers, with percentages written as the first column writes them."""
    ours, theirs = first.numbers, other.numbers
    if "%" in theirs.units and ours.units == {""} and are_fractions(ours.values):
        notices.append(Code.PERCENTS(column=other.name))
        return np.asarray(theirs.values / 100)
    if "%" in ours.units and theirs.units == {""} and (theirs.percents_divided or are_fractions(theirs.values)):
        notices.append(Code.PERCENTS(column=other.name))
        return np.asarray(theirs.values * 100)
    return theirs.values
