"""Spreadsheets: xlsx, xls and ods."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetMetadata,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from knn_gui import limits
from knn_gui.data.table import Reading
from knn_gui.messages import Code, Message, Refusal
from knn_gui.reading.packed import ZIP, is_archive
from knn_gui.reading.source import Line, Source, as_text, library_faults
from knn_gui.work import Work

__all__ = ["OLE", "ZIP", "is_workbook", "read_workbook", "sheet_names"]

OLE = b"\xd0\xcf\x11\xe0"
HEAD_ROWS = 200
# A few cells past this many empty rows or columns are not part of the table.
GAP_ROWS, GAP_COLUMNS, MOST_STRAYS = 100, 20, 5

Row = tuple[int, list[Any]]


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, OLE)) and not is_archive(content)


def sheet_names(content: bytes) -> tuple[str, ...]:
    """Empty for a file that is not a workbook."""
    if not is_workbook(content):
        return ()
    with _opened(content) as book:
        return tuple(sheet.name for sheet in _worksheets(book))


def read_workbook(content: bytes, reading: Reading, work: Work) -> Source:
    with _opened(content) as book:
        sheets = _worksheets(book)
        names = tuple(sheet.name for sheet in sheets)
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or list(names)
        name, unopened = (_named(reading.sheet, names), []) if reading.sheet else _likeliest(book, visible, work)
        if (sheet := _sheet(book, name)) is None:
            raise Refusal(Code.FAR_CELL(sheet=name, cell=_farthest_cell(content)))
    fractions: set[int] = set()
    found: list[Message] = [Code.FAR_CELL(sheet=other, cell=_farthest_cell(content)) for other in unopened]

    def lines() -> Iterator[Line]:
        with library_faults(Code.BAD_WORKBOOK, CalamineError):
            for number, row in _without_strays(sheet, _merged_rows(sheet), found, work):
                fractions.update(at for at, cell in enumerate(row) if isinstance(cell, float) and cell % 1)
                yield number, [as_text(cell) for cell in row]

    others = [other for other in visible if other != name]
    notices = (Code.OTHER_SHEETS(sheet=name, sheets=others),) if others and not reading.sheet else ()
    used = Reading(reading.header, None, reading.decimal, None, name)
    return Source(lines(), sheet.height + 1, used, None, names, notices, fractions, found=found)


@contextmanager
def _opened(content: bytes) -> Iterator[CalamineWorkbook]:
    with library_faults(Code.BAD_WORKBOOK, CalamineError, zipfile.BadZipFile):
        if content.startswith(ZIP):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                limits.check_bytes(sum(entry.file_size for entry in archive.infolist()))
        yield CalamineWorkbook.from_filelike(io.BytesIO(content))


def _worksheets(book: CalamineWorkbook) -> list[SheetMetadata]:
    return [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]


def _sheet(book: CalamineWorkbook, name: str) -> CalamineSheet | None:
    """None if it reaches so far that the library will not lay it out."""
    try:
        with suppress(MergedCellsNotSupported):
            return book.get_sheet_by_name(name, load_merged_cells=True)
        return book.get_sheet_by_name(name, load_merged_cells=False)  # of an ods file
    except CalamineError as fault:
        if "limit" in str(fault):
            return None
        raise


def _named(wanted: str, names: tuple[str, ...]) -> str:
    for name in sorted(names, key=lambda name: name != wanted):
        if name.casefold() == wanted.casefold():
            return name
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise Refusal(Code.NO_SHEET(sheet=wanted, sheets=names))


def _likeliest(book: CalamineWorkbook, names: list[str], work: Work) -> tuple[str, list[str]]:
    """The first sheet with at least half the cells of the fullest, which passes over cover sheets.

    Then those that could not be opened.
    """
    if not names:
        raise Refusal(Code.EMPTY())
    if len(names) == 1:
        return names[0], []
    sizes = dict(zip(names, work.alone().each(lambda name: _filled_cells(book, name), names), strict=True))
    most = max(size or 0 for size in sizes.values())
    chosen = next(name for name, size in sizes.items() if 2 * (size or 0) >= most)
    return chosen, [name for name, size in sizes.items() if size is None]


def _filled_cells(book: CalamineWorkbook, name: str) -> float | None:
    if (sheet := _sheet(book, name)) is None:
        return None
    counts = [len(row) - row.count("") for row in sheet.to_python(nrows=HEAD_ROWS)]
    goes_on = any(counts[-10:])
    return sum(counts) * (sheet.height / len(counts) if goes_on else 1)


def _merged_rows(sheet: CalamineSheet) -> Iterator[Row]:
    """A merged cell fills its range, unless it is a title or a note that has its line to itself."""
    left = sheet.start[1] if sheet.start else 0
    starting: dict[int, list[tuple[int, int, int]]] = {}
    with suppress(MergedCellsNotSupported):
        for (top, first), (bottom, last) in sheet.merged_cell_ranges:
            starting.setdefault(top, []).append((bottom, first - left, last - left))
    running: list[tuple[int, int, int, Any]] = []
    for at, row in enumerate(sheet.iter_rows() if sheet.height else ()):
        if running or at in starting:
            alone = len(row) - row.count("") == 1 and not any(bottom >= at for bottom, *_ in running)
            for bottom, first, last in starting.get(at, ()):
                if 0 <= first < len(row) and not (alone and last > first):
                    running.append((bottom, first, min(last, len(row) - 1), row[first]))
            running = [each for each in running if each[0] >= at]
            for _, first, last, value in running:
                row[first : last + 1] = [value] * (last + 1 - first)
        yield at + 1, row


def _without_strays(sheet: CalamineSheet, rows: Iterator[Row], found: list[Message], work: Work) -> Iterator[Row]:
    """The rows that hold anything, less a few cells far to the right of the table or far below it."""

    def filled(rows: Iterator[Row]) -> Iterator[Row]:
        for number, row in rows:
            if number % 10_000 == 0:
                work.check()
            if row.count("") < len(row):
                yield number, row

    def names(number: int, row: list[Any], start: int) -> list[str]:
        return [_cell_name(number, left + at) for at in range(start, len(row)) if row[at] != ""]

    left = sheet.start[1] if sheet.start else 0
    rest = filled(rows)
    head = list(islice(rest, HEAD_ROWS))
    width = _table_width([row for _, row in head])
    strays: list[str] = []
    beyond: list[Row] = []  # past a gap, and not yet known to be more of the table
    last = head[0][0] if head else 0
    for number, row in chain(head, rest):
        strays += names(number, row, width)
        if len(strays) > MOST_STRAYS:
            raise Refusal(Code.FAR_CELL(sheet=sheet.name, cell=strays[0]))
        beyond.append((number, row[:width]))
        if number - last <= GAP_ROWS or sum(len(cells) - cells.count("") for _, cells in beyond) > min(2, width - 1):
            yield from beyond
            beyond, last = [], number
    if strays := strays + [name for number, row in beyond for name in names(number, row, 0)]:
        found.append(Code.STRAY_CELLS(cells=strays))


def _table_width(rows: list[list[Any]]) -> int:
    used = sorted(at for row in rows for at, cell in enumerate(row) if cell != "")
    for place in range(max(1, len(used) - MOST_STRAYS), len(used)):
        if used[place] - used[place - 1] > GAP_COLUMNS:
            return used[place - 1] + 1
    return len(rows[0]) if rows and len(rows[0]) - used[-1] <= GAP_COLUMNS else max(used, default=0) + 1


def _cell_name(number: int, column: int) -> str:
    from xlsxwriter.utility import xl_col_to_name

    return f"{xl_col_to_name(column)}{number}"


def _farthest_cell(content: bytes) -> str:
    """In any sheet of an xlsx file, by the area that it spans."""
    cells = [(b"?", b"")]
    if content.startswith(ZIP):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
                cells += re.findall(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>', archive.read(name))
    return b"".join(max(cells, key=lambda cell: 26 ** len(cell[0]) * int(cell[1] or 0))).decode()
