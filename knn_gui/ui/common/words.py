"""Phrases and number formats that more than one panel uses."""

import codecs
import math
import re
from collections import deque
from contextlib import suppress
from html import escape

from knn_gui.data.dataset import Dataset
from knn_gui.data.table import Kind, Table
from knn_gui.data.target import NumberTarget
from knn_gui.language import later, tr, tr_count
from knn_gui.learning.scoring.loss import Loss
from knn_gui.learning.scoring.score import Score
from knn_gui.reading.formats.delimited.splitting import ALIGNED, SPACE
from knn_gui.reading.formats.texts import NO_SEPARATOR
from knn_gui.session.jobs.lanes import Lane

DELIMITER_TITLES = {
    ",": later("Comma"),
    ";": later("Semicolon"),
    "\t": later("Tab"),
    "|": later("Vertical bar"),
    ALIGNED: later("Aligned columns"),
    SPACE: later("Spaces"),
    "，": later("Full-width comma"),
    ":": later("Colon"),
    NO_SEPARATOR: later("One text on each line"),
}
DECIMAL_TITLES = {".": later("Decimal point"), ",": later("Decimal comma")}
ENCODING_TITLES = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "cp1252": later("Western (Windows-1252)"),
    "cp1250": later("Central European (Windows-1250)"),
    "cp1257": later("Baltic (Windows-1257)"),
    "cp1254": later("Turkish (Windows-1254)"),
    "cp1253": later("Greek (Windows-1253)"),
    "cp1251": later("Cyrillic (Windows-1251)"),
    "cp1255": later("Hebrew (Windows-1255)"),
    "cp1256": later("Arabic (Windows-1256)"),
    "cp874": later("Thai (Windows-874)"),
    "gb18030": later("Simplified Chinese (GBK)"),
    "big5": later("Traditional Chinese (Big5)"),
    "cp932": later("Japanese (Shift JIS)"),
    "cp949": later("Korean (EUC-KR)"),
}
KIND_TITLES = {
    Kind.NUMBER: later("Number"),
    Kind.CATEGORY: later("Category"),
    Kind.DATE: later("Date"),
    Kind.TEXT: later("Free text"),
    Kind.PICTURE: later("Picture"),
}
_shortened_last: deque[tuple[str, str]] = deque(maxlen=40)  # each beside its whole text


def percent(share: float, places: int = 1) -> str:
    """Never rounded to 0% or 100% unless it is that."""
    if math.isnan(share):
        return "–"
    least = 10.0 ** -(places + 2)
    if 1e-12 < share < least / 2:
        return f"<{least:.{places}%}"
    return f">{1 - least:.{places}%}" if 1 - least / 2 <= share < 1 - 1e-12 else f"{share:.{places}%}"


def at_most(share: float) -> str:
    """Rounded up, for a bound that must stay true."""
    return f"{math.ceil(share * 10_000) / 10_000:.2%}"


def shortened(text: str, most: int) -> str:
    """Cut in the middle, since long names often differ only at the end."""
    line = " ".join(text.split())
    if len(line) <= most:
        return line
    short = f"{line[: most // 2]}…{line[-(most - most // 2 - 1) :]}"
    _shortened_last.append((short, line))
    return short


def whole_names(text: str) -> str:
    """A tooltip with the names that have just been shortened for this plain or rich text."""
    if "…" not in text:
        return ""
    names = [whole for short, whole in _shortened_last if short in text or escape(short) in text]
    return tooltip("\n".join(dict.fromkeys(names)))


def tooltip(text: str) -> str:
    """Qt reads a tooltip as HTML whenever it looks like HTML, and wraps it only then."""
    return "<qt>" + escape(text[:2000]).replace("\n", "<br>") + "</qt>" if text else ""


def row_number(dataset: Dataset, row: int) -> str:
    return tr("new {number}", number=row - len(dataset.table) + 1) if dataset.is_second(row) else str(row + 1)


def number_beside_name(dataset: Dataset, row: int) -> str:
    """Nothing for a row with no name, which goes by its number already."""
    return tr("row {number}", number=row_number(dataset, row)) if dataset.name(row) else ""


def numbered_row(dataset: Dataset, row: int) -> str:
    if dataset.is_second(row):
        return tr("Row {number} of the second file", number=row - len(dataset.table) + 1)
    return tr("Row {number}", number=row + 1)


def row_name(dataset: Dataset, row: int, most: int = 40) -> str:
    """For a list or a plot."""
    return shortened(dataset.name(row), most) or numbered_row(dataset, row)


def row_title(dataset: Dataset, row: int, most: int = 60) -> str:
    """As its name, but a bare number is led by its column's: "id 855167"."""
    is_second = dataset.is_second(row)
    column = dataset.name_columns[is_second]
    if column and dataset.inputs[is_second].reading.header and dataset.name(row).isdecimal():
        return f"{shortened(column.name, 20)} {row_name(dataset, row, most)}"
    return row_name(dataset, row, most)


def distance_text(distance: float) -> str:
    if 0 < distance < 1000:
        return f"{distance:#.3g}".removesuffix(".")
    return f"{distance:,.0f}" if distance < 1e7 else f"{distance:.3g}"


def reading_words(table: Table) -> str:
    """Nothing where there was nothing to guess."""
    if not table.has_layout:
        return ""
    reading, parts = table.reading, []
    if reading.sheet:
        parts.append(tr("Sheet “{name}”", name=shortened(reading.sheet, 24)))
    if reading.delimiter:
        parts.append(
            tr(DELIMITER_TITLES[reading.delimiter]) if reading.delimiter in DELIMITER_TITLES else reading.delimiter
        )
    parts.append(tr("With header") if reading.header else tr("No header"))
    if reading.decimal:
        parts.append(tr(DECIMAL_TITLES[reading.decimal]))
    if reading.encoding:
        parts.append(encoding_title(reading.encoding))
    return " · ".join(parts)


def encoding_title(name: str) -> str:
    """An encoding goes by many names."""
    with suppress(LookupError, ValueError):
        name = codecs.lookup(name).name.removesuffix("-sig")
    return tr(ENCODING_TITLES[name]) if name in ENCODING_TITLES else name.upper()


def menu_text(text: str, most: int = 50) -> str:
    """A menu or a button would swallow an ampersand."""
    return shortened(text, most).replace("&", "&&")


def cell_text(cell: str) -> str:
    """A long number is rounded, since it could otherwise be cut in the middle."""
    return f"{float(cell):.6g}" if len(cell) > 9 and re.fullmatch(r"-?\d{0,6}\.\d+([eE][-+]?\d+)?", cell) else cell


def error_count(score: Score) -> str:
    # "E of N" has no thousands marks, so that scripts can read it.
    return tr("{errors} of {count}", errors=score.errors, count=score.count)


def answered_count(score: Score) -> str:
    return tr("{errors} of {count}", errors=score.answered_count, count=score.count)


def loss_words(loss: float, kind: Loss) -> str:
    if kind is Loss.COST:
        return f"{loss:.2f}" if loss >= 0.1 else f"{loss:.2g}"
    return percent(loss) if kind is Loss.WRONG else kind.figure(loss)


def loss_phrase(loss: float, kind: Loss) -> str:
    return kind.phrase(loss_words(loss, kind))


def briefly(number: float) -> str:
    """To three digits, for a small cell."""
    number = float(f"{number:.3g}")
    size, letter = next(
        ((size, letter) for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")) if abs(number) >= size), (1, "")
    )
    return f"{number / size:.3g}{letter}"


def range_words(number: NumberTarget, ends: tuple[float, float]) -> str:
    return tr("{low} to {high}", low=number.text(ends[0]), high=number.text(ends[1]))


def time_left(lane: Lane) -> str:
    if (seconds := lane.seconds_left) is None:
        return ""
    if seconds < 55:
        return tr("About {seconds} s left.", seconds=5 * math.ceil(seconds / 5))
    return tr("About {minutes} min left.", minutes=round(seconds / 60))


def row_count(count: int) -> str:
    return tr_count("{count:,} row", "{count:,} rows", count)
