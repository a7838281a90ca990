"""Text with a separator between cells, or with columns aligned by spaces."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from knn_gui.data.table import Reading
from knn_gui.data.values.numbers import is_missing, is_number
from knn_gui.messages import Code, Message, Refusal
from knn_gui.reading.formats.bulk import Bulk
from knn_gui.reading.source import Line, Source

SPACE = "space"  # any run of white space
ALIGNED = "aligned"  # tabs, or two spaces or more, so that a cell can hold single spaces
DELIMITERS = [",", ";", "\t", "|", ALIGNED, SPACE, "，", ":"]
_WORDS = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_PHRASES = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+(?: \S+)*)')
_TORN = re.compile(r'[;\t|"]|\s\s|[,，](\S|$)|\d [-.\d]|^\d+ |\w \d+$')
_SINGLE_QUOTED = re.compile(r"\s*'[^']*'\s*")
SNIFFED_LINES = 60
SNIFFED_CELLS = 40


def read_delimited(lines: Iterator[str], line_count: int, reading: Reading) -> Source:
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
    quote = _quote(head, delimiter)
    bulk = Bulk(chain(head, lines), delimiter, quote)
    found: list[Message] = []
    rows = _watching_quotes(split(bulk, delimiter, quote, lambda: bulk.taken), delimiter, found)
    return Source(rows, line_count, used, notices=notices, bulk=bulk, found=found)


def _watching_quotes(rows: Iterator[Line], delimiter: str, found: list[Message]) -> Iterator[Line]:
    """Two stray quotation marks make one cell of all the rows between them."""
    for number, cells in rows:
        if not found and "\n" in "".join(cells):
            inner = [line for cell in cells for line in cell.split("\n")[1:]]
            whole = [line for line in inner if line.count(delimiter) == len(cells) - 1 > 0]
            if 2 * len(whole) >= len(inner) and any(
                is_number(cell) for line in inner for cell in line.split(delimiter)
            ):
                found.append(Code.SWALLOWED_ROWS(line=number, count=len(inner)))
        yield number, cells


def split(
    lines: Iterable[str], delimiter: str, quote: str = '"', taken: Callable[[], int] = lambda: 0
) -> Iterator[Line]:
    """`taken` counts the lines so far that went another way, which keep their numbers."""
    if delimiter in (SPACE, ALIGNED):
        pattern = _WORDS if delimiter == SPACE else _PHRASES
        for number, line in enumerate(lines, 1):
            if delimiter == SPACE and '"' not in line:
                yield number, line.split()
            else:
                yield number, [bare or quoted.replace('""', '"') for quoted, bare in pattern.findall(line)]
        return
    # An unclosed quote swallows the lines after it, and so would swallow this last one.
    last = "\uffff"
    reader = csv.reader(chain(lines, [last]), delimiter=delimiter, quotechar=quote, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            if cells == [last]:
                return
            several_lines = reader.line_num + taken() > start
            if several_lines and any(_swallows_rows(cell, delimiter, last, len(cells)) for cell in cells):
                break
            yield start, cells
            start = reader.line_num + taken() + 1
    except csv.Error as fault:
        raise Refusal(Code.BAD_QUOTES(line=start)) from fault
    raise Refusal(Code.BAD_QUOTES(line=start))


def _swallows_rows(cell: str, delimiter: str, last: str, width: int) -> bool:
    """Whether a quoted cell runs to the end of the file, or holds what looks like whole rows of numbers."""
    inner = [line.split(delimiter) for line in cell.split("\n")[1:]]
    rows = [cells for cells in inner if len(cells) >= max(width, 2) and 2 * sum(map(is_number, cells)) >= len(cells)]
    return cell.endswith(last) or (bool(rows) and len(rows) == len(inner))


def _quote(head: list[str], delimiter: str) -> str:
    """Single quotes count as quotes where most lines wrap a cell in them."""
    wrapped = sum(any(map(_SINGLE_QUOTED.fullmatch, line.split(delimiter))) for line in head)
    return "'" if 2 * wrapped > len(head) and not any('"' in line for line in head) else '"'


def _guess_delimiter(head: list[str]) -> tuple[str, tuple[Message, ...]]:
    rows = {delimiter: _sniffed_rows(head, delimiter) for delimiter in DELIMITERS}
    fit = {delimiter: _fit(rows[delimiter], delimiter) for delimiter in DELIMITERS}
    best = max(DELIMITERS, key=fit.__getitem__)
    rivals = [other for other in DELIMITERS if fit[other] > 0.95 * fit[best] and rows[other][-1] != rows[best][-1]]
    if rivals and not {best, rivals[0]} <= {"\t", ALIGNED, SPACE}:
        return best, (Code.UNSURE_DELIMITER(chosen=repr(best), other=repr(rivals[0])),)
    return best, ()


def _sniffed_rows(head: list[str], delimiter: str) -> list[list[str]]:
    rows = []
    try:
        for _, cells in split(head, delimiter):
            if any(map(str.strip, cells)):
                rows.append(cells)
    except Refusal:
        pass  # The head may end inside a quoted cell. The full read reports a real fault.
    return rows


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
