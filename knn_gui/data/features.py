"""One column as a feature: a number for every row, whatever the cells held."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property

import numpy as np

from knn_gui import limits
from knn_gui.arrays import Floats
from knn_gui.data.media.content import Content, Texts
from knn_gui.data.missing import far_out_code
from knn_gui.data.table import Column, Kind
from knn_gui.data.values.categories import NONE, Categories
from knn_gui.data.values.dates import is_date, read_days
from knn_gui.data.values.numbers import are_fractions
from knn_gui.messages import Code, Message, Refusal

CONTENT_WIDTH = 300


@dataclass(frozen=True, eq=False)
class Feature:
    name: str
    column: int
    kind: Kind
    values: Floats  # numbers, days or category codes; NaN where missing
    categories: tuple[str, ...] = ()
    content: Content | None = None  # the texts or pictures, if the values are only their item numbers

    @property
    def is_category(self) -> bool:
        return self.kind is Kind.CATEGORY

    @property
    def width(self) -> int:
        """About how many coordinates it becomes, for estimates that are needed before any is made."""
        return CONTENT_WIDTH if self.content else len(self.categories) or 1

    @cached_property
    def span(self) -> tuple[float, float]:
        known = self.values[np.isfinite(self.values)]
        return (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)

    def text(self, value: float) -> str:
        if np.isnan(value):
            return "?"
        if self.content:
            return self.content.texts[int(value)] if isinstance(self.content, Texts) else ""
        if self.is_category:
            return self.categories[int(value)]
        if self.kind is Kind.DATE and abs(value) < 700_000:
            return f"{datetime(1970, 1, 1, tzinfo=UTC) + timedelta(days=value):%Y-%m-%d %H:%M}".removesuffix(" 00:00")
        return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"


def in_units_of(first: Column, other: Column, values: Floats, notices: list[Message]) -> Floats:
    """The `values` of a second file's column, with percentages written as the first file writes them."""
    ours, theirs = first.numbers, other.numbers
    if "%" in theirs.units and ours.units == {""} and are_fractions(ours.values):
        notices.append(Code.PERCENTS(column=other.name))
        return values / 100
    if "%" in ours.units and theirs.units == {""} and (theirs.percents_divided or are_fractions(values)):
        notices.append(Code.PERCENTS(column=other.name))
        return values * 100
    if ours.units - {""} and (new := theirs.units - ours.units - {""}):
        notices.append(Code.OTHER_UNITS(column=other.name, units=sorted(new), usual=sorted(ours.units - {""})))
    return values


def read_values(column: Column, kind: Kind, notices: list[Message]) -> Floats:
    """A column of numbers or dates. Whatever is odd about it is added to `notices`."""
    if kind is Kind.DATE:
        values, strays = _days(column)
    else:
        values, strays = column.numbers.values, column.numbers.stray_rows
        if len(units := column.numbers.units - {""}) > 1:
            notices.append(Code.MIXED_UNITS(column=column.name, units=sorted(units)))
        if column.numbers.percents_divided:
            notices.append(Code.PERCENTS(column=column.name))
        if code := far_out_code(values):
            notices.append(Code.MISSING_CODE(column=column.name, code=code))
        if codes := _merging_codes(column):
            notices.append(Code.MERGING_CODES(column=column.name, codes=codes))
    if strays and np.isnan(values).all():
        raise Refusal(Code.NOT_NUMBERS(column=column.name))
    if (np.abs(values) > limits.MAGNITUDE).any():
        raise Refusal(Code.HUGE_NUMBERS(column=column.name))
    if strays:
        words = list(dict.fromkeys(column.cells[row].strip() for row in strays[:100]))
        notices.append(Code.STRAY_WORDS(column=column.name, words=words, rows=[row + 1 for row in strays]))
    return values


def _merging_codes(column: Column) -> list[str]:
    """Spellings such as 01, 1 and 001, which are one number."""
    if not any(re.fullmatch(r"0\d+", cell) for cell in column.cells.sample(200)):
        return []
    spellings: dict[str, list[str]] = {}
    for name in filter(str.isdecimal, column.categories.names):
        spellings.setdefault(name.lstrip("0"), []).append(name)
    return next((names for names in spellings.values() if len(names) > 1), [])


def codes_as_values(categories: Categories) -> Floats:
    return np.where(categories.codes == NONE, np.nan, categories.codes)


def _days(column: Column) -> tuple[Floats, list[int]]:
    if (saved := column.saved.days) is not None:
        return saved, np.flatnonzero(np.isnan(saved) & (column.categories.codes != NONE)).tolist()
    names = column.categories.names
    form = column.declared.date_format
    dated = np.array([*(bool(form) or is_date(name) for name in names), False])
    days = read_days([name for name, is_one in zip(names, dated, strict=False) if is_one], form)
    if days is None or not dated.any():
        raise Refusal(Code.UNCLEAR_DATES(column=column.name))
    by_code = np.full(len(dated), np.nan)
    by_code[dated] = days
    codes = column.categories.codes
    return by_code[codes], np.flatnonzero(~dated[codes] & (codes != NONE)).tolist()
