"""Numbers as people write them: decimal commas, thousands marks, signs, percent, currency and units."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Floats, blocks
from knn_gui.data.values.cells import PAGE, Cells
from knn_gui.data.values.compact import Compact
from knn_gui.data.values.digits import short_decimals
from knn_gui.data.values.units import MEASURE, conversion

_MISSING = {"", "?", "na", "n/a", "n.a.", "nan", "null", "<na>"}
_SPREADSHEET_ERROR = re.compile(r"#(n/a|div/0!|value!|ref!|name\?|num!|null!|spill!|calc!)|err:\d+")
_UNIT = r"%|‰|[A-Z]{0,2}[$€£¥₹₩₽₺¢]|元|USD|EUR|GBP|CHF|CNY|RMB|JPY|kr\.?|zł"
_WRITTEN = re.compile(
    rf"'?(?P<open>\()?(?P<sign>[-+])?\s*(?P<before>{_UNIT})?\s*(?P<late_sign>[-+])?"
    rf"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?P<power>[eE][-+]?\d+)?(?P<last_sign>-)?\s*(?P<after>{_UNIT})?(?(open)\))"
)
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?P<group>[{other}' ])(\d{{3}}(?P=group))*\d{{3}}|[1-9]\d?(,\d\d)+,\d{{3}})([{mark}]\d*)?"
    )
    for mark, other in (".,", ",.")
}
_LOOKALIKES = str.maketrans("−–’", "--'")
_BOUND = re.compile(r"\s*[<>≤≥＜＞]=?")


@dataclass(frozen=True)
class Written:
    """What a cell means under each decimal mark that it fits."""

    by_mark: dict[str, float]
    unit: str

    @property
    def ambiguous(self) -> bool:
        return len(set(self.by_mark.values())) > 1

    def value(self, mark: str) -> float:
        return self.by_mark.get(mark, next(iter(self.by_mark.values())))


@dataclass(frozen=True, eq=False)
class Numbers:
    compact: Compact  # NaN where a cell is missing or a stray word
    stray_rows: list[int]
    units: frozenset[str]  # "" stands for bare numbers
    percents_divided: bool  # by 100, to match the fractions beside them
    bound_rows: list[int]  # with a cell such as >2.5, which counts as its number

    @property
    def values(self) -> Floats:
        """Of the whole column. For some rows, `compact` is quicker."""
        return np.asarray(self.compact[:])


def is_missing(cell: str) -> bool:
    word = cell.strip().lower()
    return word in _MISSING or _SPREADSHEET_ERROR.fullmatch(word) is not None


def read_number(cell: str) -> Written | None:
    match = _WRITTEN.fullmatch(unicodedata.normalize("NFKC", cell).translate(_LOOKALIKES).strip())
    if match is None:
        return None
    sign = -1 if match["open"] or "-" in (match["sign"], match["late_sign"], match["last_sign"]) else 1
    by_mark = {
        mark: sign * float(re.sub(rf"[^\d{mark}]", "", match["digits"]).replace(",", ".") + (match["power"] or ""))
        for mark, pattern in _DIGITS.items()
        if pattern.fullmatch(match["digits"])
    }
    if not by_mark or not all(map(math.isfinite, by_mark.values())):
        return None
    return Written(by_mark, match["before"] or match["after"] or "")


def is_number(cell: str) -> bool:
    return read_number(cell) is not None


def proven_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark of the first cell that fits only one, as 0,5 does and 1,234 does not."""
    for cell in cells:
        if ("." in cell or "," in cell) and (number := read_number(cell)) and len(number.by_mark) == 1:
            return next(iter(number.by_mark))
    return None


def read_numbers(cells: Cells, mark: str, unit: str = "") -> Numbers:
    """`mark` settles only the cells that could be read two ways. `unit` is that of the bare numbers."""
    # float() takes 1_000, and would take the thousands mark of 1.234 for a decimal point.
    quick = not cells.holds("_") and (mark == "." or not cells.holds("."))
    plain = Cells(cells.packed.replace(b",", b".")) if quick and mark == "," else cells
    parts: list[Floats] = [np.empty(0)]
    strays: list[int] = []
    percents: list[int] = []
    bounds: list[int] = []
    units: set[str] = set()
    for rows in blocks(len(cells), PAGE):
        start = rows.start
        values = _plain_numbers(plain, rows) if quick else np.full(rows.stop - start, np.nan)
        odd = np.flatnonzero(~np.isfinite(values)).tolist()
        if len(odd) < len(values):
            units.add("")
        written = cells.between(rows) if odd else []
        meanings = {cell: _among_numbers(cell, unit) for cell in {written[row] for row in odd}}
        units.update(number.unit for number in meanings.values() if number)
        words = {cell for cell, number in meanings.items() if not number and not is_missing(cell)}
        values[odd] = [number.value(mark) if (number := meanings[written[row]]) else np.nan for row in odd]
        strays += [start + row for row in odd if written[row] in words]
        percents += [start + row for row in odd if (number := meanings[written[row]]) and number.unit == "%"]
        bounds += [start + row for row in odd if meanings[written[row]] and _BOUND.match(written[row])]
        parts.append(values)
    values = np.concatenate(parts)
    if divided := units == {"", "%"} and are_fractions(np.delete(values, percents)):
        values[percents] /= 100
    found = frozenset(each or unit for each in ({""} if divided else units))
    return Numbers(Compact(values), strays, found, divided, bounds)


def read_measure(cell: str) -> Written | None:
    """A number with any unit after it."""
    match = MEASURE.fullmatch(cell.strip())
    number = match and read_number(match[1])
    return Written(number.by_mark, match[2]) if match and number else None


def _among_numbers(cell: str, unit: str) -> Written | None:
    """What only a column of numbers lets a cell mean: >2.5 is 2.5, and among centimeters 5 mm is 0.5."""
    bare = cell[bound.end() :] if (bound := _BOUND.match(cell)) else cell
    if (number := read_number(bare)) or not unit:
        return number
    if (measure := read_measure(bare)) and (factor := conversion(measure.unit, unit)):
        return Written({mark: value * factor for mark, value in measure.by_mark.items()}, measure.unit)
    return None


def are_fractions(bare: Floats) -> bool:
    """Whether these numbers would write 12% as 0.12, as a workbook's percent cells do, rather than as 12."""
    known = np.abs(bare[np.isfinite(bare) & (bare != 0)])
    return bool(len(known)) and bool(np.median(known) <= 1)


def _plain_numbers(cells: Cells, rows: slice) -> Floats:
    values = short_decimals(cells.packed_between(rows))
    if others := np.flatnonzero(np.isnan(values)).tolist():
        page = cells.between(rows)
        values[others] = [_plain_number(page[row]) for row in others]
    return values


def _plain_number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan


def without_unit(cells: Cells) -> tuple[Cells, str]:
    """The cells less that unit, and the unit. It is "" unless the column is one measure, unlike 1st, 2nd, 3rd."""
    filled = [cell for cell in cells.sample(60) if not is_missing(cell)]
    units = Counter(match[2] for cell in filled if (match := MEASURE.fullmatch(cell)) and not is_number(cell))
    if not units:
        return cells, ""
    [(unit, _)] = units.most_common(1)
    count = sum(count for other, count in units.items() if conversion(other, unit))
    if count < max(len(filled) / 2, 0.8 * sum(not is_number(cell) for cell in filled)):
        return cells, ""
    ending = re.compile(rb"(?<=\d)(?: |\xc2\xa0)?" + re.escape(unit.encode()) + rb" *(?=\0)")
    return cells.rewritten(ending, b""), unit
