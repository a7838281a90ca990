"""Guesses the separator, which may be the spaces that align columns, and splits the lines at it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice

from knn_gui.data.table import Reading
from knn_gui.data.values.numbers import is_missing, is_number
from knn_gui.messages import Code, Message, Refusal
from knn_gui.reading.formats.delimited.bulk import Bulk
from knn_gui.reading.formats.delimited.quotes import Dialect, OpenQuote, QuoteJudge
from knn_gui.reading.source import Line, Source
from knn_gui.work import UNWATCHED, Work

SPACE = "space"  # any run of white space
ALIGNED = "aligned"  # tabs, or two spaces or more, so that a cell can hold single spaces
USUAL = (",", ";", "\t", "|")
DELIMITERS = [*USUAL, ALIGNED, SPACE, "，", ":"]
_WORDS = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_PHRASES = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+(?: \S+)*)')
_TORN = re.compile(r'[;\t|"]|\s\s|[,，](\S|$)|\d [-.\d]|^\d+ |\w \d+$')
_SINGLE_QUOTED = re.compile(r"\s*'[^']*'\s*")
SNIFFED_LINES = 60
SNIFFED_CELLS = 40


def read_delimited(all_lines: Callable[[], Iterator[str]], line_count: int, reading: Reading, work: Work) -> Source:
    """`all_lines` starts at the top each time."""
    lines = all_lines()
    head: list[str] = []
    filled = 0
    for line in lines:
        head.append(line)
        filled += bool(line.strip(" \t\n,;"))
        if filled == SNIFFED_LINES:
            break
    delimiter = reading.delimiter
    if head and (hint := re.fullmatch(r'"?sep=(.)"?[,;]*\n?', head[0], re.IGNORECASE)):
        head[0], delimiter = "\n", delimiter or hint[1]
    notices: tuple[Message, ...] = ()
    if delimiter is None:
        delimiter, notices = _guess_delimiter(head)
    delimiter = {"tab": "\t", "\\t": "\t", " ": SPACE}.get(delimiter, delimiter)
    if delimiter not in DELIMITERS and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise Refusal(Code.BAD_DELIMITER(delimiter=repr(delimiter)))
    used = Reading(reading.header, delimiter, reading.decimal, reading.encoding)
    dialect = Dialect(delimiter, _quote(head, delimiter))
    bulk = Bulk(chain(head, lines), delimiter, dialect.quote)
    splitter = _Splitter(bulk, dialect, QuoteJudge(dialect, all_lines, work))
    return Source(splitter.rows(), line_count, used, notices=notices, bulk=bulk, found=splitter.found)


@dataclass
class _Splitter:
    lines: Bulk
    dialect: Dialect
    judge: QuoteJudge
    found: list[Message] = field(default_factory=list)
    _count: int = 0  # of the lines that came here, rather than being taken in bulk
    _start: int | None = None  # the number of the line on which the record began, while the CSV reader is at it
    _mended: list[str] | None = None  # the cells of that line, if its quote is stray

    def rows(self) -> Iterator[Line]:
        return self._between_spaces() if self.dialect.delimiter in (SPACE, ALIGNED) else self._records()

    def _between_spaces(self) -> Iterator[Line]:
        is_space = self.dialect.delimiter == SPACE
        pattern = _WORDS if is_space else _PHRASES
        for number, line in enumerate(self.lines, 1):
            if is_space and '"' not in line:
                yield number, line.split()
            else:
                yield number, [bare or quoted.replace('""', '"') for quoted, bare in pattern.findall(line)]

    def _records(self) -> Iterator[Line]:
        strays = []
        for cells in self.dialect.reader(self._fed_lines()):
            assert self._start is not None
            number, self._start = self._start, None
            if self._mended:
                cells, self._mended = self._mended, None
                strays.append(number)
            yield number, cells
        if strays:
            self.found.append(Code.STRAY_QUOTES(lines=strays))

    def _fed_lines(self) -> Iterator[str]:
        """The CSV reader asks for a second line of one record only if the first has left a quote open."""
        is_judged = False
        for line in self.lines:
            self._count += 1
            if self._start is None:
                self._start, is_judged = self._count + self.lines.taken, False
            yield line
            if self._start is not None and not is_judged:
                is_judged = True
                verdict, swallowed = self.judge.judge(line, self.lines.peek())
                if verdict is OpenQuote.STRAY:
                    self._mended, _ = self.dialect.alone(line)
                    yield self.dialect.quote  # which ends the record here
                elif verdict is OpenQuote.UNCLEAR and not self.found:
                    self.found.append(Code.SWALLOWED_ROWS(line=self._start, count=swallowed))
        if self._start is not None:
            raise Refusal(Code.BAD_QUOTES(line=self._start))


def _quote(head: list[str], delimiter: str) -> str:
    """Single quotes count as quotes where most lines wrap a cell in them."""
    wrapped = sum(any(map(_SINGLE_QUOTED.fullmatch, line.split(delimiter))) for line in head)
    return "'" if 2 * wrapped > len(head) and not any('"' in line for line in head) else '"'


def _guess_delimiter(head: list[str]) -> tuple[str, tuple[Message, ...]]:
    rows = {delimiter: sniffed_rows(head, delimiter) for delimiter in DELIMITERS}
    fit = {delimiter: _fit(rows[delimiter], delimiter) for delimiter in DELIMITERS}
    if any(_sets_off_prose(rows[delimiter]) for delimiter in USUAL) and not _has_decimal_commas(rows[SPACE]):
        fit[SPACE] = fit[ALIGNED] = 0.0  # The texts only happen to have equally many words.
    best = max(DELIMITERS, key=fit.__getitem__)
    rivals = [other for other in DELIMITERS if fit[other] > 0.95 * fit[best] and rows[other][-1] != rows[best][-1]]
    if rivals and not {best, rivals[0]} <= {"\t", ALIGNED, SPACE}:
        return best, (Code.UNSURE_DELIMITER(chosen=repr(best), other=repr(rivals[0])),)
    return best, ()


def sniffed_rows(head: list[str], delimiter: str) -> list[list[str]]:
    dialect, rows = Dialect(delimiter), []
    splitter = _Splitter(Bulk(iter(head), delimiter, dialect.quote), dialect, QuoteJudge(dialect, head.copy, UNWATCHED))
    with suppress(Refusal):  # The head may end inside a quoted cell. The full read reports a real fault.
        for _, cells in splitter.rows():
            if any(map(str.strip, cells)):
                rows.append(cells)
    return rows


def _sets_off_prose(rows: list[list[str]]) -> bool:
    """Whether the last rows are equally long, and most have several words in one cell and something in another."""

    def is_prose(cell: str) -> bool:
        words = cell.split()[:SNIFFED_CELLS]
        is_wordy = len(words) > 1 and 2 * sum(any(map(str.isalpha, word)) for word in words) >= len(words)
        return is_wordy and '"' not in cell  # or the separator may have stood inside quotes

    def sets_off(row: list[str]) -> bool:
        return sum(bool(cell.strip()) for cell in row) > 1 and any(map(is_prose, row[:SNIFFED_CELLS]))

    last = rows[len(rows) // 4 :]  # below any title
    return len(set(map(len, last))) == 1 and 2 * sum(map(sets_off, last)) > len(last)


def _has_decimal_commas(rows: list[list[str]]) -> bool:
    return all(any("," in cell and is_number(cell) for cell in row) for row in rows[len(rows) // 4 :])


def _fit(rows: list[list[str]], delimiter: str) -> float:
    """High when the rows are equally long and their cells look whole."""
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths:
        return 0.0
    width, count = max(widths.items(), key=lambda pair: (pair[1], pair[0]))
    alike = [cells for cells in rows if len(cells) == width][-12:]
    cells = [cell.strip() for row in alike for cell in islice(row, SNIFFED_CELLS)]
    wholeness = sum(map(_wholeness, cells)) / len(cells)
    # Spaces and colons also turn up inside cells, so they must earn their place.
    return (count / len(rows)) ** 2 * wholeness * {SPACE: 0.9, ALIGNED: 0.93, ":": 0.5}.get(delimiter, 1.0)


def _wholeness(cell: str) -> float:
    if is_number(cell):
        return 0.7 if " " in cell else 1.0
    return 0.3 if _TORN.search(cell) else 0.95 if is_missing(cell) else 0.9
