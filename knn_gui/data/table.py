"""A table as it was read: named columns of cells, and every guess that went into reading it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path

import numpy as np

from knn_gui.arrays import Floats
from knn_gui.data.edits.edit import Edit
from knn_gui.data.media.pictures import Pictures, is_picture_name
from knn_gui.data.values.categories import Categories
from knn_gui.data.values.cells import Cells
from knn_gui.data.values.dates import is_date
from knn_gui.data.values.numbers import Numbers, is_missing, is_number, read_numbers, without_unit
from knn_gui.messages import Code, Message, Refusal

SAMPLE = 60
MOST_BANDS, MOST_MARKS = 6, 3


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"
    TEXT = "text"
    PICTURE = "picture"


@dataclass(frozen=True)
class Reading:
    """How to read a file. In a request None means "guess"; in a table it means "does not apply"."""

    header: bool | None = None
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    missing: str | None = None  # marks for a missing value, with commas between
    transpose: bool | None = None
    keep_totals: bool | None = None


GUESS = Reading()


@dataclass(frozen=True)
class Declared:
    """What a format such as ARFF says about a column."""

    kind: Kind | None = None
    is_class: bool = False
    ignored: bool = False
    date_format: str | None = None  # for strptime

    is_added: bool = False  # The file lacks it. It is blank as read, for the classes that the user gives.


@dataclass(frozen=True, eq=False)
class Saved:
    """What a column's cells meant when its project was saved. It overrules the reader, which may have changed since."""

    numbers: Numbers | None = None
    categories: Categories | None = None
    days: Floats | None = None


NOTHING_SAVED = Saved()


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: Cells
    decimal: str = "."
    declared: Declared = Declared()
    saved: Saved = NOTHING_SAVED
    missing: tuple[str, ...] = ()  # marks that count as an empty cell
    pictures: Pictures | None = None
    withheld: bool = False  # Its cells were emptied, to hand its project on without them.

    @cached_property
    def known(self) -> Cells:
        """The cells, with those that are marked as missing emptied."""
        return self.cells.without(self.missing)

    @cached_property
    def numbers(self) -> Numbers:
        if self.saved.numbers:
            return self.saved.numbers
        return read_numbers(self._bare[0], self.decimal, self.unit)

    @property
    def unit(self) -> str:
        """The measure, such as cm, that its numbers are in. Empty for bare numbers, percentages and money."""
        return self._bare[1]

    @cached_property
    def _bare(self) -> tuple[Cells, str]:
        return without_unit(self.known)

    @cached_property
    def categories(self) -> Categories:
        return self.saved.categories or Categories.of(self.known)

    @cached_property
    def kind(self) -> Kind:
        """What the cells look like, unless the file says what they are."""
        if self.declared.kind:
            return self.declared.kind
        filled = [cell for cell in self._bare[0].sample(SAMPLE) if not is_missing(cell)]
        if 2 * sum(map(is_date, filled)) > len(filled):
            return Kind.DATE
        if len(filled) > SAMPLE / 2 and not any(map(is_number, filled)):
            return Kind.CATEGORY
        if self._is_mostly_numbers():
            return Kind.CATEGORY if self.clashing_codes else Kind.NUMBER
        names = self.categories.names
        return Kind.DATE if 2 * sum(map(is_date, names[:SAMPLE])) > len(names[:SAMPLE]) else Kind.CATEGORY

    def _is_mostly_numbers(self) -> bool:
        numbers = self.numbers
        words, count = numbers.stray_rows, int(np.isfinite(numbers.values).sum())
        if numbers.bound_rows and self.distinct_numbers <= MOST_BANDS:  # such as 0, 1, 2 and >2
            words, count = [*words, *numbers.bound_rows], count - len(numbers.bound_rows)
        if len(words) <= max(2, count / 5):
            return len(words) < count
        # A word that keeps coming back, such as "unknown", stands for a missing measurement. Many are codes.
        is_measure = count > len(words) / 2 and self.distinct_numbers > 20
        return is_measure and len({self.cells[row].strip().casefold() for row in words[:1000]}) <= MOST_MARKS

    @cached_property
    def clashing_codes(self) -> list[str]:
        """Spellings such as 01, 1 and 001, which would be one number."""
        sample = self.cells.sample(200)
        if not any(re.fullmatch(r"0\d+", cell) for cell in sample) or np.nan_to_num(self.numbers.values % 1).any():
            return []
        spellings: dict[str, list[str]] = {}
        for name in filter(str.isdecimal, self.categories.names):
            spellings.setdefault(name.lstrip("0"), []).append(name)
        return next((names for names in spellings.values() if len(names) > 1), [])

    @property
    def names_pictures(self) -> bool:
        """Whether most of its cells are the names of picture files, which need not exist."""
        cells = self.cells.sample(SAMPLE) if self.kind is Kind.CATEGORY else []
        return 2 * sum(map(is_picture_name, cells)) > len(cells)

    def marking(self, marks: Sequence[str]) -> "Column":
        """With these marks for a missing value as well."""
        missing = tuple(dict.fromkeys([*self.missing, *marks]))
        return self if missing == self.missing else replace(self, missing=missing, saved=NOTHING_SAVED)

    @cached_property
    def distinct_numbers(self) -> int:
        ordered = np.sort(self.numbers.values[np.isfinite(self.numbers.values)])
        return int(np.count_nonzero(np.diff(ordered))) + min(1, len(ordered))

    @property
    def is_empty(self) -> bool:
        if self.kind is Kind.NUMBER:
            return bool(np.isnan(self.numbers.values).all())
        return all(map(is_missing, self.categories.names)) and len(self.categories.names) < 2


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    reading: Reading
    notices: tuple[Message, ...] = ()
    sheets: tuple[str, ...] = ()
    path: Path | None = None
    overruled: frozenset[str] = frozenset()  # the fields of `reading` that were given rather than guessed
    original: "Table | None" = None  # before the edits, if there are any
    edits: tuple[Edit, ...] = ()
    left_out: frozenset[int] = frozenset()  # rows that neither train nor are tested or classified
    drawn: bool = False  # made-up points on a sheet, which may have any number of rows and classes

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    def __bool__(self) -> bool:
        """A blank sheet is a table too."""
        return True

    @property
    def as_read(self) -> "Table":
        return self.original or self

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def has_layout(self) -> bool:
        """Whether it came from text or a sheet, where the header and the separator can be read more than one way."""
        return bool(self.reading.encoding or self.reading.sheet)

    @property
    def is_only_pictures(self) -> bool:
        """With their classes, as from a folder or an array."""
        return self.columns[0].pictures is not None and not self.has_layout

    @property
    def ends_in_blank_column(self) -> bool:
        """One that was added, and that no edit has touched."""
        last = len(self.columns) - 1
        return self.columns[last].declared.is_added and not any(last in edit.columns for edit in self.edits)

    def find(self, wanted: str) -> int:
        """The position of the column with this name, else with this number from 1."""
        for spelling in (str, name_key):
            names = [spelling(name) for name in self.names]
            if spelling(wanted) in names:
                return names.index(spelling(wanted))
        if wanted.strip().isdecimal() and 1 <= int(wanted) <= len(self.columns):
            return int(wanted) - 1
        raise Refusal(Code.NO_COLUMN(column=wanted, columns=self.names))


def name_key(name: str) -> str:
    """What is left of a column's name when case and spaces do not count."""
    return "".join(name.casefold().split())
