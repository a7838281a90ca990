"""Spreadsheets: xlsx, xls and ods."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from python_calamine import CalamineError, CalamineWorkbook, SheetMetadata, SheetTypeEnum, SheetVisibleEnum

from knn_gui.data import limits
from knn_gui.data.formats.source import Line, Source
from knn_gui.data.table import Reading
from knn_gui.messages import Code, Refusal
from knn_gui.work import Work

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, OLE))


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
        name = _named(reading.sheet, names) if reading.sheet else _likeliest(book, visible, work)
        sheet = book.get_sheet_by_name(name)
    limits.check_shape(sheet.height - 100, sheet.width)  # Titles and a header do not count as rows.
    fractions: set[int] = set()

    def lines() -> Iterator[Line]:
        for number, row in enumerate(sheet.iter_rows() if sheet.height else (), 1):
            fractions.update(at for at, cell in enumerate(row) if isinstance(cell, float) and cell % 1)
            yield number, [_as_text(cell) for cell in row]

    others = [other for other in visible if other != name]
    notices = (Code.OTHER_SHEETS(sheet=name, sheets=others),) if others and not reading.sheet else ()
    used = Reading(reading.header, None, reading.decimal, None, name)
    return Source(lines(), sheet.height, used, None, names, notices, fractions)


@contextmanager
def _opened(content: bytes) -> Iterator[CalamineWorkbook]:
    try:
        if content.startswith(ZIP):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                limits.check_bytes(sum(entry.file_size for entry in archive.infolist()))
        yield CalamineWorkbook.from_filelike(io.BytesIO(content))
    except (CalamineError, zipfile.BadZipFile) as fault:
        raise Refusal(Code.BAD_WORKBOOK(reason=str(fault))) from fault


def _worksheets(book: CalamineWorkbook) -> list[SheetMetadata]:
    return [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]


def _named(wanted: str, names: tuple[str, ...]) -> str:
    for name in sorted(names, key=lambda name: name != wanted):
        if name.casefold() == wanted.casefold():
            return name
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise Refusal(Code.NO_SHEET(sheet=wanted, sheets=names))


def _likeliest(book: CalamineWorkbook, names: list[str], work: Work) -> str:
    """The first sheet that holds at least half as many cells as the fullest, which passes over cover sheets."""
    if not names:
        raise Refusal(Code.EMPTY())
    if len(names) == 1:
        return names[0]
    sizes = list(work.alone().each(lambda name: _filled_cells(book, name), names))
    return next(name for name, size in zip(names, sizes, strict=True) if 2 * size >= max(sizes))


def _filled_cells(book: CalamineWorkbook, name: str) -> float:
    sheet = book.get_sheet_by_name(name)
    rows = sheet.to_python(nrows=200)
    return sum(cell != "" for row in rows for cell in row) * sheet.height / max(1, len(rows))


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell).replace("\0", "")
