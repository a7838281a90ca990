"""From a file of any format to a table."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, zip_longest
from pathlib import Path

from knn_gui import limits
from knn_gui.data.edits.added import with_blank_column
from knn_gui.data.leaving_out import is_free_text
from knn_gui.data.media.pictures import Levels, is_picture_name
from knn_gui.data.missing import split_marks
from knn_gui.data.table import GUESS, Column, Declared, Kind, Reading, Table, name_key
from knn_gui.data.values.cells import Cells
from knn_gui.data.values.numbers import without_unit
from knn_gui.files import read_bytes
from knn_gui.messages import Code, Refusal
from knn_gui.reading.beside import KnownHeader
from knn_gui.reading.body import Body
from knn_gui.reading.decimals import decimal_marks
from knn_gui.reading.formats.arff import is_arff, read_arff
from knn_gui.reading.formats.arrays import is_array_file, read_arrays
from knn_gui.reading.formats.delimited.splitting import read_delimited
from knn_gui.reading.formats.foreign import refuse_foreign
from knn_gui.reading.formats.libsvm import is_libsvm, read_libsvm
from knn_gui.reading.formats.orange import with_orange_header
from knn_gui.reading.formats.parquet import is_parquet, parts_in, read_parquet, read_parts
from knn_gui.reading.formats.pictures import read_pictures, with_linked_pictures
from knn_gui.reading.formats.records import is_json, read_json
from knn_gui.reading.formats.texts import NO_SEPARATOR, holds_texts, read_texts
from knn_gui.reading.formats.workbook import is_workbook, read_workbook
from knn_gui.reading.layout import Layout, find_layout, name_columns
from knn_gui.reading.packed import Folder, folder_at, unpacked
from knn_gui.reading.source import Line, Source
from knn_gui.reading.text import OF_FILES, check_line_lengths, count_lines, detect_encoding, text_lines
from knn_gui.work import UNWATCHED, Work

HEAD_LINES = 300
_PROTECTION = re.compile(rb"(?<![^\0])'(?='* *[-=+@\t\r])")


def read_table(path: Path, reading: Reading = GUESS, work: Work = UNWATCHED, first: Table | None = None) -> Table:
    """A second file is read beside the `first`: it may have one column, and shares the marks for missing values."""
    with folder_at(path, work) as folder:
        table = _read_folder(folder, path.is_dir(), reading, work, first) if folder else None
    return replace(table or _read_file(path, reading, work, first), path=path.absolute())


def parse_table(
    name: str, content: bytes, reading: Reading = GUESS, work: Work = UNWATCHED, first: Table | None = None
) -> Table:
    limits.check_bytes(len(content))
    source = _open(*unpacked(name, content, work), reading, work, first)
    return _table_of(name, source, reading, work, first, may_be_export=content.startswith(codecs.BOM_UTF8))


def _read_folder(folder: Folder, is_on_disk: bool, reading: Reading, work: Work, first: Table | None) -> Table | None:
    """None for a zip that is rather one packed table."""
    names, parts = list(folder.sizes), parts_in(folder)
    pictures = sum(map(is_picture_name, names))
    if pictures > len(parts) and (is_on_disk or 2 * pictures > len(names)):
        return read_pictures(folder, _levels_of(first), work)
    if parts:
        return _table_of(folder.title, read_parts(folder, work.between(0, 0.5)), reading, work, first)
    if not is_on_disk:
        return None
    raise Refusal(
        Code.NOTHING_IN_FOLDER(file=folder.title, names=names) if names else Code.NO_PICTURES(file=folder.title)
    )


def _read_file(path: Path, reading: Reading, work: Work, first: Table | None) -> Table:
    levels = _levels_of(first)
    if is_picture_name(path.name) and path.is_file():
        return read_pictures(Folder.of_file(path), levels, work)
    if is_array_file(path):
        return read_arrays(path, levels, work)
    table = parse_table(path.name, read_bytes(path), reading, work, first)
    return with_linked_pictures(table, path.parent, levels, work)


def _levels_of(first: Table | None) -> Levels | None:
    return next((column.pictures.levels for column in first.columns if column.pictures), None) if first else None


def _table_of(
    name: str, source: Source, reading: Reading, work: Work, first: Table | None, may_be_export: bool = False
) -> Table:
    lines: Iterator[Line] = (line for line in source.lines if any(map(str.strip, line[1])))
    head = _head(lines)
    known = None
    if source.declared is None:
        layout = find_layout(head, source.reading.header)
        if first and source.reading.header is not False and (known := KnownHeader.find(head, layout.width, first)):
            layout = known.settle(layout, head)
    else:
        layout = Layout(head[0][1], 1, len(head[0][1]), [], [], [])
    width = max(layout.width, len(layout.header or []))
    limits.check_shape(0, width)
    _refuse_early(source, head, width)
    body = Body(layout, width, source.declared is not None, source.reading.delimiter)
    body.keep_totals, body.known = bool(reading.keep_totals), known
    cells = body.collect(head[layout.start :], lines, source, work.between(0, 0.5))
    names, naming_notices = name_columns(layout, cells)
    if source.reading.delimiter and may_be_export:
        cells = [_undefused(column) for column in cells]
        names = [name and _undefused(Cells(Cells.pack([name])))[0] for name in names]
    kept = [at for at in range(width) if names[at] is not None or _holds_anything(cells[at])]
    if not kept:
        raise Refusal(Code.ONE_COLUMN())
    named = {at: names[at] or f"column {at - kept[0] + 1}" for at in kept}
    bare = {named[at]: without_unit(cells[at])[0] for at in kept}
    native = {named[at] for at in kept if at in source.true_fractions}
    decimal, marks, decimal_notices = decimal_marks(bare, native, source.reading, first.reading if first else GUESS)
    declared = source.declared or {}
    missing = (*split_marks(reading.missing), *split_marks(first.reading.missing if first else None), *source.missing)
    columns = [
        Column(named[at], cells[at], marks[named[at]], declared.get(at, Declared()), missing=missing) for at in kept
    ]
    # Working out a column's kind reads its numbers, which is the other half of the work.
    for done, column in enumerate(columns):
        work.progress(0.5 + done / len(columns) / 2)
        _ = column.kind

    notices = [*source.notices, *source.found, *layout.notices, *naming_notices, *decimal_notices, *body.notices()]
    if skipped := sorted(layout.skipped + body.skipped):
        notices.append(Code.SKIPPED_LINES(lines=skipped))
    given = {field: value for field, value in vars(reading).items() if value is not None}
    asked = {field: given[field] for field in given.keys() & {"missing", "transpose", "keep_totals"}}
    header = source.reading.header if source.reading.delimiter == NO_SEPARATOR else layout.header is not None
    used = replace(source.reading, header=header, decimal=decimal, **asked)
    table = Table(name, tuple(columns), used, tuple(notices), source.sheets, None, frozenset(given))
    return table if first or len(columns) > 1 else _with_room_for_classes(table)


def _with_room_for_classes(table: Table) -> Table:
    """One column of anything but numbers, texts or pictures is rather a table whose separator was missed."""
    [column] = table.columns
    if not (column.kind in (Kind.NUMBER, Kind.TEXT) or column.names_pictures or is_free_text(column, 2)):
        raise Refusal(Code.ONE_COLUMN())
    return with_blank_column(table)


def _open(name: str, content: bytes, reading: Reading, work: Work, first: Table | None) -> Source:
    refuse_foreign(name, content)
    if is_parquet(content):
        return read_parquet(content, work.between(0, 0.5))
    if is_workbook(content):
        source = read_workbook(content, reading, work)
    else:
        source = _open_text(name, content, reading, work, first)
    if source.declared is not None:
        return source
    if reading.transpose:
        source = _transposed(source, work)
    return source if reading.header is False else with_orange_header(source, name.lower().endswith(".tab"))


def _open_text(name: str, content: bytes, reading: Reading, work: Work, first: Table | None) -> Source:
    if (encoding := reading.encoding or detect_encoding(content, OF_FILES)) is None:
        raise Refusal(Code.BINARY())
    # A short file is valid in several of the other encodings.
    is_sure = reading.encoding or encoding.lower().startswith(("utf", "ascii"))
    notices = () if is_sure else (Code.GUESSED_ENCODING(encoding=encoding),)
    reading = replace(reading, encoding=encoding)
    lines = partial(text_lines, content, encoding)
    head = list(islice(lines(), 2000))
    if not (holds_json := not reading.delimiter and is_json(name, head)):
        check_line_lengths(content)
    if is_arff(head):
        source = read_arff(lines(), count_lines(content), reading)
    elif holds_json:
        source = read_json("".join(lines()), reading, work, first)
    elif not reading.delimiter and is_libsvm(head, first):
        source = read_libsvm("".join(lines()), reading, first)
    elif reading.delimiter == NO_SEPARATOR or (not reading.delimiter and holds_texts(head, first)):
        source = read_texts(name, "".join(lines()), reading, first)
    else:
        top = next((name_key(line).strip('"') for line in head if line.strip()), "")
        if first and not reading.delimiter and top in map(name_key, first.names):
            reading = replace(reading, delimiter="\t", header=True)  # One column, whose cells may hold any separator.
        source = read_delimited(lines, count_lines(content), reading, work)
    return replace(source, notices=(*notices, *source.notices))


def _transposed(source: Source, work: Work) -> Source:
    """Lines much shorter than the longest are titles or notes."""
    lines, cells = [], 0
    for number, line in source.lines:
        work.check()
        cells += len(line)
        if any(map(str.strip, line)):
            lines.append((number, line, sum(map(bool, line))))
            limits.check_shape(max(len(line), cells // len(lines)), len(lines))
    longest = max((filled for _, _, filled in lines), default=0)
    notes = [number for number, _, filled in lines if filled == 1 and longest > 3]
    source.found.extend([Code.SKIPPED_LINES(lines=notes)] if notes else [])
    turned = zip_longest(*(line for number, line, _ in lines if number not in notes), fillvalue="")
    # Which of a workbook's columns hold its own numbers is no longer known; they have a point, and prove it.
    return replace(
        source, lines=enumerate(map(list, turned), 1), line_count=longest + 1, bulk=None, true_fractions=set()
    )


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


def _undefused(cells: Cells) -> Cells:
    """Without the apostrophes that an export put before formulas."""
    return cells.rewritten(_PROTECTION, b"") if cells.holds("'") else cells


def _holds_anything(cells: Cells) -> bool:
    return bool(cells.packed.strip(b"\0 \t"))
