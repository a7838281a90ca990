"""Which decimal mark each column uses, for the numbers that could be read two ways."""

from collections import Counter
from collections.abc import Iterator

from knn_gui.data.table import Reading
from knn_gui.data.values.cells import Cells
from knn_gui.data.values.numbers import is_number, proven_mark, read_number
from knn_gui.messages import Code, Message


def decimal_marks(
    columns: dict[str, Cells], native: set[str], reading: Reading, first: Reading
) -> tuple[str, dict[str, str], list[Message]]:
    """The file's mark, each column's, and a notice wherever nothing in the file settles it.

    The `native` columns hold a workbook's own numbers, which arrive with a point whatever its text cells use.
    A second file that settles nothing has the mark of the `first`, if it has its separator.
    """
    if reading.decimal:
        return reading.decimal, {name: "." if name in native else reading.decimal for name in columns}, []
    proven = {name: "." if name in native else proven_mark(_marked(cells)) for name, cells in columns.items()}
    votes = Counter(mark for name, mark in proven.items() if mark and name not in native)
    usual = votes.most_common(1)[0][0] if votes else _likeliest(columns, reading, first)
    notices = []
    for name, cells in columns.items():
        unsettled = cells.holds(",") if name in native else proven[name] is None and len(votes) != 1
        if unsettled and (cell := _ambiguous_cell(cells, "," if name in native else "")):
            plain_point = "." in cell and usual == "." and not votes and reading.delimiter != ";"
            if not plain_point and (number := read_number(cell)):
                value = number.value(proven[name] or usual)
                notices.append(Code.UNSURE_DECIMAL(column=name, cell=cell, value=f"{value:.15g}"))
    return usual, {name: mark or usual for name, mark in proven.items()}, notices


def _marked(cells: Cells) -> Iterator[str]:
    """The cells that could say something about the mark."""
    if cells.holds(".", ",") and any(map(is_number, cells.sample(200))):
        yield from cells


def _ambiguous_cell(cells: Cells, mark: str = "") -> str | None:
    marked = (cell for cell in _marked(cells) if mark in cell)
    return next((cell.strip() for cell in marked if (number := read_number(cell)) and number.ambiguous), None)


def _likeliest(columns: dict[str, Cells], reading: Reading, first: Reading) -> str:
    """Semicolons separate the cells in the countries that write a decimal comma."""
    if first.decimal and first.delimiter == reading.delimiter:
        return first.decimal
    commas = any(cells.holds(",") and _ambiguous_cell(cells) for cells in columns.values())
    return "," if reading.delimiter == ";" and commas else "."
