"""Tells a stray quotation mark, which would make one cell of the rows below it, from a quoted text of several lines."""

import csv
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import chain, islice

from knn_gui import limits
from knn_gui.data.values.numbers import is_missing, is_number
from knn_gui.work import Work

JUDGED_LINES = 200
NEARLY_ALL = 0.9
AFTER_THE_END = "\uffff"  # An open quote swallows this made-up last line, which shows that it was never closed.

# The module's own limit, which holds for the whole process, is 131,072 characters.
csv.field_size_limit(max(csv.field_size_limit(), limits.MEGABYTES * 1_000_000))


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quote: str = '"'

    def reader(self, lines: Iterable[str], strict: bool = False) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self.delimiter, quotechar=self.quote, skipinitialspace=True, strict=strict)

    def alone(self, line: str) -> tuple[list[str], bool]:
        """Its cells, with a quote that it never closes as plain text; and whether it has such a one."""
        cells = next(self.reader([line, AFTER_THE_END]))
        if not (cells and cells[-1].endswith(AFTER_THE_END)):
            return cells, False
        rest = self.quote + cells.pop().removesuffix(AFTER_THE_END).removesuffix("\n")
        return cells + rest.split(self.delimiter), True


class OpenQuote(Enum):
    PROPER = auto()
    STRAY = auto()
    UNCLEAR = auto()


@dataclass(frozen=True)
class _Columns:
    """What the rows that no quote has swallowed hold."""

    width: int
    numeric: list[int]
    known: dict[int, set[str]]  # the values of the columns that keep to a few, as the class does
    with_gaps: set[int]


class QuoteJudge:
    def __init__(self, dialect: Dialect, all_lines: Callable[[], Iterable[str]], work: Work) -> None:
        self._dialect, self._all_lines, self._work = dialect, all_lines, work

    def judge(self, line: str, below: Iterator[str]) -> tuple[OpenQuote, int]:
        """The quote that this line leaves open, and how many of the lines below it swallows."""
        span, record = self._span(line, below)
        alone = [self._dialect.alone(each) for each in span[:JUDGED_LINES] if each.strip()]
        if record is None and len(alone) > 1 and alone[-1][1]:
            alone.pop()  # What seemed to close the quote opens another.
        rows = [cells for cells, _ in alone]
        if len(rows[0]) < 2 or 2 * sum(len(row) == len(rows[0]) for row in rows) <= len(rows):
            return OpenQuote.PROPER, len(span) - 1
        return self._verdict(rows, record), len(span) - 1

    def _span(self, line: str, below: Iterator[str]) -> tuple[list[str], list[str] | None]:
        """The lines that make up its record, and the record unless the quote is closed wrongly or never."""
        span: list[str] = []

        def noted() -> Iterator[str]:
            for each in chain([line], below):
                span.append(each)
                yield each

        try:
            return span, next(self._dialect.reader(noted(), strict=True))
        except csv.Error:
            return span, None

    def _verdict(self, rows: list[list[str]], record: list[str] | None) -> OpenQuote:
        columns = self._columns
        fitting = [row for row in rows if len(row) == columns.width and self._has_numbers(row)]
        has_evidence = True
        if record and len(record) == columns.width:  # It reads as one row too, so it takes more to say it is several.
            outside = [at for at in columns.known if "\n" not in record[at]]
            fitting = self._with_known_values(fitting, rows[0], outside)
            has_evidence = bool(columns.numeric or outside)
        if len(fitting) >= NEARLY_ALL * len(rows) and fitting[0] is rows[0] and has_evidence:
            return OpenQuote.STRAY
        swallowed = sum(row is not rows[0] for row in fitting)
        return OpenQuote.UNCLEAR if swallowed and 2 * swallowed >= len(rows) - 1 else OpenQuote.PROPER

    def _has_numbers(self, row: list[str]) -> bool:
        return all(
            is_number(row[at].strip(self._dialect.quote)) or self._is_gap(row, at) for at in self._columns.numeric
        )

    def _with_known_values(self, rows: list[list[str]], first: list[str], columns: list[int]) -> list[list[str]]:
        """In a sorted table a whole class may be swallowed. It repeats, and stands beside a known one."""
        for at in columns:
            known, values = self._columns.known[at], [row[at].strip() for row in rows if row is not first]
            if not known.isdisjoint(values):
                known = known | {value for value, count in Counter(values).items() if count > 1}
            rows = [row for row in rows if row is first or row[at].strip() in known or self._is_gap(row, at)]
        return rows

    def _is_gap(self, row: list[str], at: int) -> bool:
        return at in self._columns.with_gaps and is_missing(row[at])

    @cached_property
    def _columns(self) -> _Columns:
        """It takes a pass over the whole file, which only a quote with lines like rows behind it calls for."""
        records = filter(any, self._dialect.reader(self._all_lines()))
        batch = list(islice(records, JUDGED_LINES))
        width = Counter(map(len, batch)).most_common(1)[0][0] if batch else 0
        counts: list[Counter[str]] = [Counter() for _ in range(width)]
        batch = [record for record in batch if len(record) == width][1:]  # The first may be the header.
        while batch:
            self._work.check()
            whole = [record for record in batch if len(record) == width]
            for at, count in enumerate(counts):
                if len(count) <= limits.CLASSES:
                    count.update(record[at].strip() for record in whole)
            batch = list(islice(records, JUDGED_LINES))
        filled = [
            Counter({value: times for value, times in count.items() if not is_missing(value)}) for count in counts
        ]
        return _Columns(
            width,
            numeric=[at for at, count in enumerate(filled) if count and _are_numbers(count)],
            known={at: set(count) for at, count in enumerate(filled) if _keeps_to_few(count)},
            with_gaps={at for at in range(width) if len(filled[at]) < len(counts[at])},
        )


def _are_numbers(count: Counter[str]) -> bool:
    return sum(times for value, times in count.items() if is_number(value)) >= NEARLY_ALL * count.total()


def _keeps_to_few(count: Counter[str]) -> bool:
    """Whether a further row is unlikely to bring a new value, going by how few values were seen only once."""
    once = sum(times == 1 for times in count.values())
    return 0 < len(count) <= limits.CLASSES and once <= (1 - NEARLY_ALL) * count.total()
