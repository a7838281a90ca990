"""Collects a table's data rows into columns, setting aside the lines that are not data, such as totals."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from knn_gui import limits
from knn_gui.data.values.cells import END, Cells
from knn_gui.data.values.numbers import is_missing, read_number
from knn_gui.messages import Code, Message, Refusal
from knn_gui.reading.beside import KnownHeader
from knn_gui.reading.formats.delimited.bulk import rows_at_once
from knn_gui.reading.formats.delimited.splitting import ALIGNED, SPACE
from knn_gui.reading.layout import Layout, is_value
from knn_gui.reading.source import Line, Source
from knn_gui.work import Work

_RULE = re.compile(r"[-=+:| ]{3,}")
FOOTER_LINES = 12
_TOTAL = re.compile(r"((grand|sub) ?)?(totals?|sum|summe|gesamt)\W*|[合总小]计|总和", re.IGNORECASE)
_MEAN = re.compile(r"(average|avg|mean|mittelwert)\W*|平均[值数]?|均值", re.IGNORECASE)
_SPREAD = re.compile(
    r"(st(d|andard)?\W*(dev(iation)?|err(or)?)|std|s\.?d|variance|median)\W*|标准差|中位数", re.IGNORECASE
)
# By itself, Max is more likely someone's name.
_WEAK = re.compile(r"(min(imum)?|max(imum)?|count|n|range|var|sem?|cv|\d\d%)\W*|最[大小]值", re.IGNORECASE)


@dataclass
class Body:
    """Mutable while the rows arrive."""

    layout: Layout
    width: int
    plain: bool  # the format leaves no room for notes among the rows
    delimiter: str | None
    rows: int = 0
    skipped: list[int] = field(default_factory=list)
    short: list[int] = field(default_factory=list)
    _parts: list[io.BytesIO] = field(default_factory=list)
    keep_totals: bool = False
    known: KnownHeader | None = None  # of a second file
    totals: list[str] = field(default_factory=list)  # the names of the summary rows that were left out

    def notices(self) -> list[Message]:
        notices = [Code.SUMMARY_ROWS(names=self.totals)] if self.totals else []
        if self.short:
            notices.append(Code.SHORT_LINES(lines=self.short))
        return notices

    def collect(self, head: list[Line], rest: Iterator[Line], source: Source, work: Work) -> list[Cells]:
        if source.columns is not None:
            return source.columns
        self._parts = [io.BytesIO() for _ in range(self.width)]
        batch = list(head)
        for line in rest:
            batch.append(line)
            while source.bulk and (columns := source.bulk.take(self.width, FOOTER_LINES, self._is_data)):
                self._add(batch)
                self._add_columns(columns)
                batch = []
                work.progress(min(1.0, self.rows / source.line_count))
            if len(batch) >= FOOTER_LINES + rows_at_once(self.width):
                self._add(batch[:-FOOTER_LINES])
                batch = batch[-FOOTER_LINES:]
                work.progress(min(1.0, line[0] / source.line_count))
        while not self.plain and len(batch) > 1:
            if names := [] if self.keep_totals else summary_names(batch, self.layout.numeric, self.rows > 0):
                self.totals[:0], batch = names, batch[: -len(names)]
            elif self._is_footer(batch):
                self.skipped.append(batch.pop()[0])
            else:
                break
        self._add(batch)
        if not self.rows:
            raise Refusal(Code.EMPTY())
        return [Cells(part.getvalue()) for part in self._parts]

    def _add(self, lines: list[Line]) -> None:
        header: Sequence[str | None] = self.layout.header or [None]
        rows = []
        for number, cells in lines:
            unusual = len(cells) != self.width or cells[0] == header[0] or not cells[-1] or cells[-1].endswith("-")
            if unusual and not self.plain and self._is_note(cells):
                self.skipped.append(number)
            else:
                rows.append(cells if len(cells) == self.width else self._fitted(number, cells))
        if rows:
            self._add_columns([Cells.pack(column) for column in zip(*rows, strict=True)])

    def _add_columns(self, columns: list[bytes]) -> None:
        self.rows += columns[0].count(0)
        limits.check_shape(self.rows, self.width)
        for part, column in zip(self._parts, columns, strict=True):
            part.write(column)

    def _is_data(self, columns: list[bytes]) -> bool:
        """Whether none of these rows is blank, or one that `_add` would look at twice."""
        first, last = (column.decode().split(END)[:-1] for column in (columns[0], columns[-1]))
        name = self.layout.header[0] if self.layout.header else None
        return name not in first and all(map(str.strip, last)) and b"-\0" not in columns[-1]

    def _is_note(self, cells: list[str]) -> bool:
        """A comment, a rule, the header again, or a lone remark where a number belongs."""
        filled = [(column, cell.strip()) for column, cell in enumerate(cells) if cell.strip()]
        texts = [cell for _, cell in filled]
        if texts == [name for name in self.layout.header or [] if name] or all(map(_RULE.fullmatch, texts)):
            return True
        if is_value(texts[0]) or is_missing(texts[0]):
            return False
        if texts[0].startswith(("#", "//")) and (len(cells) != self.width or len(texts) == 1):
            return True
        return len(texts) == 1 and self.width > 2 and (filled[0][0] in self.layout.numeric or len(cells) == 1)

    def _is_footer(self, batch: list[Line]) -> bool:
        cells = batch[-1][1]
        column, first = next((column, cell.strip()) for column, cell in enumerate(cells) if cell.strip())
        repeated = any(column < len(other) and other[column].strip() == first for _, other in batch[:-1])
        if repeated or is_value(first) or is_missing(first) or (self.known and self.known.is_row(cells)):
            return False
        wordy = not any(map(is_value, cells[: self.width])) and bool(self.layout.numeric)
        return wordy and self.width > 1 and sum(bool(cell.strip()) for cell in cells) <= self.width / 2 and column == 0

    def _fitted(self, number: int, cells: list[str]) -> list[str]:
        if any(map(str.strip, cells[self.width :])):
            filled = [cell for cell in cells if cell.strip()]
            if self.delimiter == "\t" and len(filled) == self.width:
                return filled  # Extra tabs only lined the columns up.
            raise Refusal(Code.LONG_LINE(line=number, found=len(cells), count=self.width))
        if len(cells) < self.layout.width:
            words = [cells[at] for at in self.layout.numeric if at < len(cells) and not is_value(cells[at])]
            # Between spaces an empty cell leaves no trace, so any of the numbers could be the missing one.
            untraceable = self.delimiter in (SPACE, ALIGNED) and self.layout.width - 1 in self.layout.numeric
            if untraceable or not all(map(is_missing, words)):
                raise Refusal(Code.SHIFTED_LINE(line=number, count=len(cells), expected=self.layout.width))
            self.short.append(number)
        return (cells + [""] * self.width)[: self.width]


def summary_names(lines: Sequence[Line], numeric: Sequence[int], is_part: bool) -> list[str]:
    """The name of each of the last lines that sum up the ones before. `is_part` if there were more before these."""
    found: list[tuple[int, str]] = []
    for _, cells in reversed(lines[1:]):
        named = ((at, cell.strip()) for at, cell in enumerate(cells))
        name = next(
            (pair for pair in named if any(p.fullmatch(pair[1]) for p in (_TOTAL, _MEAN, _SPREAD, _WEAK))), None
        )
        before = lines[: len(lines) - len(found) - 1]
        if name is None or any(name[0] < len(other) and other[name[0]].strip() == name[1] for _, other in before):
            break
        found.insert(0, name)
    names = [name for _, name in found]
    if all(map(_WEAK.fullmatch, names)):
        return []
    if len(found) == 1 and _MEAN.fullmatch(names[0]) and found[0][0] not in numeric:
        # One row of the class "average" is not the mean of the others.
        return names if is_part or not all(map(str.strip, lines[-1][1])) or _is_mean(lines, numeric) else []
    return names


def _is_mean(lines: Sequence[Line], numeric: Sequence[int]) -> bool:
    close = []
    for at in numeric:
        cells = [read_number(cells[at]) if at < len(cells) else None for _, cells in lines]
        *others, last = [number.value(".") for number in cells if number] or [0.0]
        if others and cells[-1]:
            close.append(abs(last - sum(others) / len(others)) <= 0.03 * (max(others) - min(others)))
    return bool(close) and all(close)
