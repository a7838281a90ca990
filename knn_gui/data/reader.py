"""From a file of any format to a table."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from knn_gui.data import limits
from knn_gui.data.body import Body
from knn_gui.data.cells import Cells
from knn_gui.data.decimals import decimal_marks
from knn_gui.data.files import read_bytes
from knn_gui.data.formats.arff import is_arff, read_arff
from knn_gui.data.formats.delimited import read_delimited
from knn_gui.data.formats.orange import with_orange_header
from knn_gui.data.formats.source import Line, Source
from knn_gui.data.formats.text import count_lines, guess_encoding, text_lines
from knn_gui.data.formats.workbook import is_workbook, read_workbook
from knn_gui.data.layout import Layout, find_layout
from knn_gui.data.naming import name_columns
from knn_gui.data.table import GUESS, Column, Declared, Reading, Table
from knn_gui.data.units import without_unit
from knn_gui.messages import Code, Refusal
from knn_gui.work import UNWATCHED, Work

HEAD_LINES = 300


def read_table(path: Path, reading: Reading = GUESS, work: Work = UNWATCHED) -> Table:
    return replace(parse_table(path.name, read_bytes(path), reading, work), path=path.absolute())


def parse_table(name: str, content: bytes, reading: Reading = GUESS, work: Work = UNWATCHED) -> Table:
    source = _open(name, content, reading, work)
    lines: Iterator[Line] = (line for line in source.lines if any(map(str.strip, line[1])))
    head = _head(lines)
    if source.declared is None:
        layout = find_layout(head, reading.header)
    else:
        layout = Layout(head[0][1], 1, len(head[0][1]), [], [], [])
    width = max(layout.width, len(layout.header or []))
    limits.check_shape(0, width)
    _refuse_early(source, head, width)
    body = Body(layout, width, source.declared is not None, source.reading.delimiter)
    cells = body.collect(head[layout.start :], lines, source, work.between(0, 0.5))
    names, naming_notices = name_columns(layout, cells)
    kept = [at for at in range(width) if names[at] is not None or _holds_anything(cells[at])]
    if len(kept) < 2:
        raise Refusal(Code.ONE_COLUMN())
    named = {at: names[at] or f"column {at - kept[0] + 1}" for at in kept}
    bare = {named[at]: without_unit(cells[at])[0] for at in kept}
    native = {named[at] for at in kept if at in source.true_fractions}
    decimal, marks, decimal_notices = decimal_marks(bare, native, source.reading)
    declared = source.declared or {}
    columns = [Column(named[at], cells[at], marks[named[at]], declared.get(at, Declared())) for at in kept]
    # Working out a column's kind reads its numbers, which is the other half of the work.
    for done, column in enumerate(columns):
        work.progress(0.5 + done / len(columns) / 2)
        _ = column.kind

    notices = [*source.notices, *layout.notices, *naming_notices, *decimal_notices]
    if skipped := sorted(layout.skipped + body.skipped):
        notices.append(Code.SKIPPED_LINES(lines=skipped))
    if body.short:
        notices.append(Code.SHORT_LINES(lines=body.short))
    used = replace(source.reading, header=layout.header is not None, decimal=decimal)
    overruled = frozenset(field for field, value in vars(reading).items() if value is not None)
    return Table(name, tuple(columns), used, tuple(notices), source.sheets, None, overruled)


def _open(name: str, content: bytes, reading: Reading, work: Work) -> Source:
    limits.check_bytes(len(content))
    if is_workbook(content):
        return read_workbook(content, reading, work)
    encoding = reading.encoding or guess_encoding(content)
    reading = replace(reading, encoding=encoding)
    lines = text_lines(content, encoding)
    head = list(islice(lines, 2000))
    if is_arff(head):
        return read_arff(chain(head, lines), count_lines(content), reading)
    source = read_delimited(chain(head, lines), count_lines(content), reading)
    return source if reading.header is False else with_orange_header(source, name.lower().endswith(".tab"))


def _head(lines: Iterator[Line]) -> list[Line]:
    head = []
    for line in islice(lines, HEAD_LINES):
        head.append(line)
        if len(line[1]) > 2 * limits.COLUMNS:
            limits.check_shape(0, len(line[1]))
    if not head:
        raise Refusal(Code.EMPTY())
    return head


def _refuse_early(source: Source, head: list[Line], width: int) -> None:
    """Refuse at once a file whose lines, if they are like its first ones, are far too many."""
    if len(head) == HEAD_LINES and source.reading.delimiter:
        lines_per_row = (head[-1][0] - head[-101][0]) / 100
        limits.check_shape(int(source.line_count / lines_per_row / 1.1), width)


def _holds_anything(cells: Cells) -> bool:
    return bool(cells.packed.strip(b"\0 \t"))
