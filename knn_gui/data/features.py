"""One column as a feature: a number for every row, whatever the cells held."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import compress

import numpy as np

from knn_gui import limits
from knn_gui.arrays import Floats, Ints
from knn_gui.data.media.content import Content, Texts
from knn_gui.data.table import Column, Kind
from knn_gui.data.values.categories import NONE, Categories
from knn_gui.data.values.compact import Compact
from knn_gui.data.values.dates import is_date, number_as_days, read_days
from knn_gui.data.values.units import conversion
from knn_gui.messages import Code, Message, Refusal

CONTENT_WIDTH = 300
FIRST_LOOK = 200  # rows, which mostly show already that a feature varies


@dataclass(frozen=True, eq=False)
class Feature:
    name: str
    column: int
    kind: Kind
    values: Compact  # numbers, days or category codes; NaN where missing
    categories: tuple[str, ...] = ()
    content: Content | None = None  # the texts or pictures, if the values are only their item numbers

    _digests: dict[bytes, bytes] = field(default_factory=dict, init=False)

    @property
    def is_category(self) -> bool:
        return self.kind is Kind.CATEGORY

    @property
    def width(self) -> int:
        """About how many coordinates it becomes, for estimates that are needed before any is made."""
        return CONTENT_WIDTH if self.content else len(self.categories) or 1

    @cached_property
    def span(self) -> tuple[float, float]:
        values = self.values[:]
        known = values[np.isfinite(values)]
        return (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)

    @cached_property
    def gaps(self) -> int:
        return int(np.isnan(self.values[:]).sum())

    def digest(self, rows: Ints, key: bytes) -> bytes:
        """Of those rows' values. It is kept under the `key`, which must stand for the rows."""
        if (digest := self._digests.get(key)) is None:
            digest = self._digests[key] = hashlib.sha256(self.as_bytes(rows)).digest()
        return digest

    def as_bytes(self, rows: Ints) -> bytes:
        values = self.values[rows]
        content = self.content.digest(values[~np.isnan(values)].astype(np.intp)) if self.content else b""
        return bytes(np.nan_to_num(values, nan=np.inf).astype("<f8").tobytes()) + content

    def varies_in(self, rows: Ints) -> bool:
        if len(rows) > FIRST_LOOK and self.varies_in(rows[:FIRST_LOOK]):
            return True
        values = self.values[rows]
        known = values[~np.isnan(values)]
        return bool(len(known) and (known.min() < known.max() or (self.is_category and len(known) < len(values))))

    def can_have(self, value: float) -> bool:
        """Whether a made-up row can have that value. An item of a text or a picture means nothing by itself."""
        if self.content or self.is_category:
            return math.isnan(value) or (self.is_category and value in range(len(self.categories)))
        return not math.isinf(value)

    def text(self, value: float) -> str:
        if np.isnan(value):
            return "?"
        if self.content:
            return self.content.texts[int(value)] if isinstance(self.content, Texts) else ""
        if self.is_category:
            return self.categories[int(value)]
        if self.kind is Kind.DATE and abs(value) < 700_000:
            return date_text(value)
        return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"


@dataclass(frozen=True, eq=False)
class Remarks:
    """What reading some columns has turned up."""

    own: list[Message] = field(default_factory=list)
    second: list[Message] = field(default_factory=list)  # about the second file
    coded_gaps: dict[int, list[str]] = field(default_factory=dict)  # for a code such as -999, the columns that hold it


def read_values(column: Column, kind: Kind, notices: list[Message]) -> Floats:
    """A training column of numbers or dates. Whatever is odd about it is added to `notices`."""
    if kind is Kind.DATE:
        values, strays = days_in(column)
        if np.isnan(values).all():
            raise Refusal(Code.UNCLEAR_DATES(column=column.name))
        notices += date_notices(column, values)
    else:
        values, strays = column.numbers.values, column.numbers.stray_rows
        notices += number_notices(column)
    if strays and np.isnan(values).all():
        raise Refusal(Code.NOT_NUMBERS(column=column.name))
    check_values(column, kind, values, strays, notices)
    return values


def number_notices(column: Column) -> list[Message]:
    numbers, notices = column.numbers, []
    units = sorted(numbers.units - {""})
    usual = column.unit or "".join(units[:1])
    if not all(conversion(unit, usual) for unit in units):
        notices.append(Code.MIXED_UNITS(column=column.name, units=units))
    elif converted := [unit for unit in units if conversion(unit, usual) != 1]:
        notices.append(Code.CONVERTED(column=column.name, units=converted, usual=usual))
    if numbers.percents_divided:
        notices.append(Code.PERCENTS(column=column.name))
    if numbers.bound_rows:
        notices.append(Code.BOUNDS(column=column.name, cells=_spellings(column, numbers.bound_rows)))
    return notices


def check_values(column: Column, kind: Kind, values: Floats, strays: list[int], notices: list[Message]) -> None:
    if (np.abs(values) > limits.MAGNITUDE).any():
        raise Refusal(Code.HUGE_NUMBERS(column=column.name))
    if strays:
        rows = [row + 1 for row in strays]
        wording = Code.STRAY_AMONG_DATES if kind is Kind.DATE else Code.STRAY_WORDS
        notices.append(wording(column=column.name, words=_spellings(column, strays), rows=rows))


def _spellings(column: Column, rows: list[int]) -> list[str]:
    return list(dict.fromkeys(column.cells[row].strip() for row in rows[:100]))


def codes_as_values(categories: Categories) -> Compact:
    return Compact(np.where(categories.codes == NONE, np.nan, categories.codes))


def days_in(column: Column, like: Column | None = None) -> tuple[Floats, list[int]]:
    """With the rows that hold a word. Dates that could be read two ways are read `like` those of another column."""
    names, codes = column.categories.names, column.categories.codes
    if (days := column.saved.days) is None:
        days = np.append(_days_of(names, column, like), np.nan)[codes]
    return days, np.flatnonzero(np.isnan(days) & (codes != NONE)).tolist()


def _days_of(names: Sequence[str], column: Column, like: Column | None) -> Floats:
    form = column.declared.date_format
    dated = np.array([bool(form) or is_date(name) for name in names], bool)
    dates = list(compress(names, dated))
    read = read_days(dates, form)
    if read is None and like:
        read = read_days([*dates, *filter(is_date, like.categories.names)], like.declared.date_format)
    if read is None:
        raise Refusal(Code.UNCLEAR_DATES(column=column.name))
    days = np.empty(len(names))
    days[dated] = read[: len(dates)]
    days[~dated] = np.array([number_as_days(name) for name in compress(names, ~dated)], float)
    return days


def date_notices(column: Column, days: Floats) -> list[Message]:
    for code, name in enumerate(column.categories.names):
        if name[0].isdigit() and number_as_days(name) is not None:
            day = days[np.argmax(column.categories.codes == code)]
            return [] if np.isnan(day) else [Code.NUMBERS_AS_DATES(column=column.name, cell=name, date=date_text(day))]
    return []


def date_text(days: float) -> str:
    return f"{datetime(1970, 1, 1, tzinfo=UTC) + timedelta(days=days):%Y-%m-%d %H:%M}".removesuffix(" 00:00")
