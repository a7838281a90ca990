"""Writes rows to CSV or xlsx so that a spreadsheet shows them as they are and runs none of them."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from math import isfinite
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from knn_gui.arrays import blocks
from knn_gui.data.edits.added import without_blank_column
from knn_gui.data.table import Column, Kind, Table
from knn_gui.data.values.cells import PAGE
from knn_gui.data.values.numbers import is_number
from knn_gui.files import replacing
from knn_gui.language import tr
from knn_gui.messages import Code, Refusal
from knn_gui.work import UNWATCHED, Work

XLSX_COLUMNS, XLSX_ROWS, XLSX_CHARACTERS = 16_384, 1_048_576, 32_767
_FORMULA = re.compile(r"[\t\r]|'*\s*[-=+@]")
_NOT_PLAIN = re.compile(rb"\0(?!-?(?!0\d)[\d.,]{1,15}\0|\Z)")  # among packed cells; the others are all bare numbers
_BARE_NUMBER = re.compile(r"\s*-?(?!0\d|\d{16})[\d.,]+([eE][-+]?\d+)?\s*")


@dataclass(slots=True)  # Millions are made, and a frozen one takes three times as long.
class Amount:
    """A number from the user's file: CSV repeats its text, and xlsx stores its value."""

    text: str
    value: float


Cell = str | float | Amount


@dataclass(frozen=True)
class Sheet:
    header: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    row_count: int
    decimal: str = "."
    about: Sequence[tuple[str, str]] = ()  # facts for a second sheet of a workbook


def original_cells(column: Column) -> Iterator[Cell]:
    if column.kind is not Kind.NUMBER:
        return iter(column.cells)

    def page(rows: slice) -> Iterator[Cell]:
        values, packed = column.numbers.compact[rows], column.cells.packed_between(rows)
        are_amounts = np.isfinite(values).all() and not _NOT_PLAIN.search(b"\0" + packed)
        return map(Amount if are_amounts else _amount, column.cells.between(rows), values.tolist())

    return chain.from_iterable(map(page, blocks(len(column.cells), PAGE)))


def original_cell(column: Column, row: int) -> Cell:
    return _amount(column.cells[row], column.numbers.compact[row]) if column.kind is Kind.NUMBER else column.cells[row]


def _amount(cell: str, value: float) -> Cell:
    # As a number, 007, 12% or a 20-digit account would not show as it was written.
    return Amount(cell, value) if _BARE_NUMBER.fullmatch(cell) and isfinite(value) else cell


def cleaned_sheet(table: Table) -> Sheet:
    """With its edits, and without the rows that are left out. Every other cell is as it was written."""
    table = without_blank_column(table)
    every = zip(*map(original_cells, table.columns), strict=True)
    rows = (cells for row, cells in enumerate(every) if row not in table.left_out)
    return Sheet(table.names, rows, len(table) - len(table.left_out), table.reading.decimal or ".")


def write_sheet(path: Path, sheet: Sheet, inputs: Iterable[Path] = (), work: Work = UNWATCHED) -> None:
    write = {".csv": _write_csv, ".xlsx": _write_xlsx}.get(path.suffix.lower())
    if write is None:
        raise Refusal(Code.EXPORT_TYPE(file=path.name))

    def rows() -> Iterator[Sequence[Cell]]:
        yield sheet.header
        for done, row in enumerate(sheet.rows):
            if done % 100 == 0:
                work.progress(done / sheet.row_count)
            yield row

    with replacing(path, inputs) as draft:
        write(draft, rows(), sheet)


def is_own_workbook(path: Path) -> bool:
    """Whether it is an export of predictions that no other program has saved since, and so holds nobody's work.

    Ours names this program on its second sheet, keeps its texts in their cells, and has XlsxWriter's version stamp.
    """
    try:
        with zipfile.ZipFile(path) as book:
            return (
                "xl/sharedStrings.xml" not in book.namelist()
                and b"<AppVersion>12.0000<" in book.read("docProps/app.xml")
                and b"<t>knn-gui " in book.read("xl/worksheets/sheet2.xml")
            )
    except (OSError, KeyError, zipfile.BadZipFile):
        return False


def as_pasted(rows: Iterable[Iterable[str]]) -> str:
    """For the clipboard, from which a spreadsheet takes tab-separated text."""
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(_defused, row) for row in rows)
    return text.getvalue()


def cell_words(cell: Cell, decimal: str) -> str:
    if isinstance(cell, Amount):
        return cell.text
    return cell if isinstance(cell, str) else repr(float(cell)).removesuffix(".0").replace(".", decimal)


def _defused(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and cell.strip() != "-" and not is_number(cell) else cell


def _write_csv(path: Path, rows: Iterator[Sequence[Cell]], sheet: Sheet) -> None:
    decimal = sheet.decimal

    def as_text(cell: Cell) -> str:
        return _defused(cell) if isinstance(cell, str) else cell_words(cell, decimal)

    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";" if decimal == "," else ",").writerows(map(as_text, row) for row in rows)


def _write_xlsx(path: Path, rows: Iterator[Sequence[Cell]], sheet: Sheet) -> None:
    """The library would silently cut what a workbook cannot hold."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if len(sheet.header) > XLSX_COLUMNS or sheet.row_count >= XLSX_ROWS:
        raise Refusal(Code.PAST_WORKBOOK(columns=XLSX_COLUMNS, rows=XLSX_ROWS))
    try:
        with (
            TemporaryDirectory() as scratch,
            Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}) as book,
        ):
            page, bold, line = book.add_worksheet(), book.add_format({"bold": True}), 0
            page.freeze_panes(1, 0)
            for column, name in enumerate(sheet.header):
                page.set_column(column, column, min(40, max(10, len(name) + 4)))
            for line, row in enumerate(rows):
                for column, cell in enumerate(row):
                    if not isinstance(cell, str):
                        page.write_number(line, column, cell.value if isinstance(cell, Amount) else cell)
                    elif len(cell) > XLSX_CHARACTERS:
                        raise Refusal(Code.LONG_CELL(row=line, column=sheet.header[column], limit=XLSX_CHARACTERS))
                    elif cell:
                        page.write_string(line, column, cell, None if line else bold)
            page.autofilter(0, 0, line, len(sheet.header) - 1)
            if sheet.about:
                page = book.add_worksheet(tr("Model"))
                page.set_column(0, 0, 18)
                for line, (name, fact) in enumerate(sheet.about):
                    page.write_string(line, 0, name, bold)
                    page.write_string(line, 1, fact)
    except FileCreateError as fault:
        raise fault.args[0] from fault
