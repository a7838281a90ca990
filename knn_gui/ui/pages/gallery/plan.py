"""Where each shelf and each picture stands, from the top of the first shelf."""

from bisect import bisect_right
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from knn_gui.arrays import Ints
from knn_gui.data.values.categories import NONE
from knn_gui.learning.view.shelves import Shelf
from knn_gui.ui.common.theme import scaled

GAP, HEADER = 6, 28
FOLDED_LINES = 2


@dataclass(frozen=True, eq=False)
class Placed:
    shelf: Shelf
    header: QRectF  # of no height where there is none
    bottom: int
    shown: Ints
    can_fold: bool

    @property
    def is_folded(self) -> bool:
        return len(self.shown) < len(self.shelf.rows)

    @property
    def area(self) -> QRectF:
        return QRectF(self.header.topLeft(), QPointF(self.header.right(), self.bottom))


class Plan:
    def __init__(self, shelves: list[Shelf], unfolded: Collection[Shelf], width: int, side: int) -> None:
        self._side, self.step = side, side + GAP
        self.across = max(1, width // self.step)
        self.placed: list[Placed] = []
        self.height = 0
        header_height = 0 if [shelf.label for shelf in shelves] == [NONE] else scaled(HEADER)
        few = FOLDED_LINES * self.across
        for shelf in shelves:
            can_fold = len(shelves) > 1 and len(shelf.rows) > few
            shown = shelf.rows[:few] if can_fold and shelf not in unfolded else shelf.rows
            header = QRectF(0, self.height, width, header_height)
            self.height += header_height + -(-len(shown) // self.across) * self.step
            self.placed.append(Placed(shelf, header, self.height, shown, can_fold))

    @cached_property
    def shown_rows(self) -> Ints:
        return np.concatenate([np.empty(0, np.intp), *(placed.shown for placed in self.placed)])

    def position_of(self, row: int | None) -> int | None:
        """Among the shown rows."""
        return next(iter(np.flatnonzero(self.shown_rows == row).tolist()), None) if row is not None else None

    def place_of(self, row: int) -> QRectF | None:
        for placed in self.placed:
            for at in np.flatnonzero(placed.shown == row).tolist():
                return self._tile(placed, at)
        return None

    def tiles_within(self, placed: Placed, area: QRectF) -> Iterator[tuple[int, QRectF]]:
        """Its rows on the lines that the area touches, each with its place."""
        first, last = (int((y - placed.header.bottom()) // self.step) for y in (area.top(), area.bottom()))
        for at in range(max(0, first) * self.across, min((last + 1) * self.across, len(placed.shown))):
            yield int(placed.shown[at]), self._tile(placed, at)

    def placed_at(self, at: QPointF) -> Placed | None:
        number = bisect_right(self.placed, at.y(), key=lambda placed: placed.bottom)
        return self.placed[number] if number < len(self.placed) and at.y() >= 0 else None

    def row_at(self, at: QPointF) -> int | None:
        if (placed := self.placed_at(at)) is None:
            return None
        line, place = int((at.y() - placed.header.bottom()) // self.step), int(at.x() // self.step)
        number = line * self.across + place
        is_on_tile = line >= 0 and 0 <= place < self.across and number < len(placed.shown)
        return int(placed.shown[number]) if is_on_tile else None

    def beside(self, position: int, across: int, down: int) -> int:
        """The row next to that shown one. Up and down keep to the column, as far as the next line is long."""
        rows = self.shown_rows
        if down:
            ends = np.cumsum([len(placed.shown) for placed in self.placed])
            starts = np.concatenate([np.arange(*shelf, self.across) for shelf in pairwise([0, *ends])] + [ends[-1:]])
            line = int(np.searchsorted(starts, position, "right")) - 1
            next_line = min(max(0, line + down), len(starts) - 2)
            position = min(starts[next_line] + position - starts[line], starts[next_line + 1] - 1)
        return int(rows[min(max(0, position + across), len(rows) - 1)])

    def _tile(self, placed: Placed, at: int) -> QRectF:
        line, place = divmod(at, self.across)
        top = placed.header.bottom() + line * self.step
        return QRectF(place * self.step + GAP / 2, top + GAP / 2, self._side, self._side)
