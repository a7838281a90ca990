"""Pictures on shelves, to select and to drag from one to another. Only those in sight are ever drawn."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QImage,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame, QToolTip

from knn_gui.data.dataset import Dataset
from knn_gui.language import tr
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.learning.view.shelves import Shelf
from knn_gui.reading.formats.images import KEPT_SIDE
from knn_gui.session.jobs.turns import soon
from knn_gui.ui.charts.figure import ARROWS, fill
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.thumbnails import thumbnail
from knn_gui.ui.common.widgets import described
from knn_gui.ui.pages.gallery.drawing import ShelfDrawing
from knn_gui.ui.pages.gallery.plan import GAP, HEADER, Placed, Plan
from knn_gui.ui.scatter.annotations import row_html

DECODING_SECONDS = 0.02  # of one repaint; the other pictures follow in the next
MOST_KEPT_BYTES = 60_000_000
EDGE, EDGE_STEP = 30, 14  # A drag that is this near the top or the bottom scrolls so far, again and again.


class ShelfView(QAbstractScrollArea):
    picked = Signal(object)  # the rows to select
    moved = Signal(object, int)  # rows, and the class that they were dropped on
    menu_wanted = Signal(QPoint)
    class_menu_wanted = Signal(QPoint, int)

    def __init__(self, side: int) -> None:
        super().__init__()
        described(self, tr("Gallery"), "", "shelves")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # Or its coming would move every tile.
        self.shelves: list[Shelf] = []
        self._drawing: ShelfDrawing | None = None
        self._side, self._plan = side, Plan([], (), 0, side)
        self._unfolded: set[str] = set()  # by name, which outlasts a new class
        self._marked: set[int] = set()
        self._anchor: int | None = None  # where a range that Shift selects begins
        self._current: int | None = None
        self._images: dict[int, QImage | None] = {}
        self._pressed: tuple[QPointF, int] | None = None
        self._dragged_to: QPointF | None = None
        self._scrolling = QTimer(self, interval=20)
        self._scrolling.timeout.connect(self._scroll_at_edge)

    @property
    def dataset(self) -> Dataset | None:
        return self._drawing.answers.dataset if self._drawing else None

    def show_shelves(self, answers: RowAnswers | None, shelves: list[Shelf], from_top: bool = False) -> None:
        old = self.dataset
        if not (old and answers and old.features is answers.dataset.features):
            self._images, self._pressed = {}, None
        if not (old and answers and old.table.as_read is answers.dataset.table.as_read):
            self._unfolded, self._anchor, self._current, from_top = set(), None, None, True
        self._drawing, self.shelves = ShelfDrawing(answers) if answers else None, shelves
        self.setAccessibleDescription("; ".join(" ".join(self.title_of(shelf)) for shelf in shelves[:30]))
        self._lay_out()
        if from_top:
            self.verticalScrollBar().setValue(0)

    def set_side(self, side: int) -> None:
        bar = self.verticalScrollBar()
        share, self._side = bar.value() / max(1, bar.maximum()), side
        self._lay_out()
        bar.setValue(round(share * bar.maximum()))

    def mark(self, rows: list[int], follow: bool) -> None:
        """With `follow`, a single row that is new is scrolled into sight."""
        if (marked := set(rows)) != self._marked:
            self._marked = marked
            if len(rows) == 1 and rows[0] != self._current:
                self._anchor = self._current = rows[0]
                if follow:
                    self.reveal(rows[0])
            self.viewport().update()

    def reveal(self, row: int) -> None:
        for placed in self._plan.placed:
            if row in placed.shelf.rows[len(placed.shown) :]:
                self._toggle(placed.shelf)
        if place := self.place_of(row):
            bar, beyond = self.verticalScrollBar(), place.bottom() + GAP - self.viewport().height()
            bar.setValue(bar.value() + round(min(max(0, beyond), place.top() - scaled(HEADER))))

    def title_of(self, shelf: Shelf) -> tuple[str, str]:
        assert self._drawing is not None
        return self._drawing.title_of(shelf)

    def place_of(self, row: int) -> QRectF | None:
        """In the viewport, as is `header_of`."""
        place = self._plan.place_of(row)
        return None if place is None else place.translated(-self._scrolled)

    def header_of(self, shelf: Shelf) -> QRectF:
        return self._plan.placed[self.shelves.index(shelf)].header.translated(-self._scrolled)

    @property
    def _scrolled(self) -> QPointF:
        """What leads from a point of the viewport to that of the plan."""
        return QPointF(0, self.verticalScrollBar().value())

    def _lay_out(self) -> None:
        unfolded = {shelf for shelf in self.shelves if self.title_of(shelf)[0] in self._unfolded}
        self._plan = Plan(self.shelves, unfolded, self.viewport().width(), self._side)
        bar = self.verticalScrollBar()
        bar.setRange(0, max(0, self._plan.height - self.viewport().height()))
        bar.setPageStep(self.viewport().height())
        bar.setSingleStep(self._plan.step // 3)
        self.viewport().update()

    def _toggle(self, shelf: Shelf) -> None:
        self._unfolded ^= {self.title_of(shelf)[0]}
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(event.rect(), theme().paper)
            if self._drawing:
                painter.translate(-self._scrolled)
                self._draw(painter, self._drawing, QRectF(self.viewport().rect()).translated(self._scrolled))

    def _draw(self, painter: QPainter, drawing: ShelfDrawing, sight: QRectF) -> None:
        deadline, target, is_whole = time.monotonic() + DECODING_SECONDS, self._target(), True
        for placed in self._plan.placed:
            if not placed.area.intersects(sight):
                continue
            if placed is target:
                fill(painter, placed.area, blend(theme().accent, 0.14), 6)
            if placed.header.height():
                drawing.header(painter, placed)
            for row, place in self._plan.tiles_within(placed, sight):
                is_late = row not in self._images and time.monotonic() > deadline
                image = None if is_late else self._image(drawing.answers.dataset, row)
                is_whole &= not is_late
                drawing.tile(painter, place, row, placed.shelf, image, row in self._marked)
        if not is_whole:
            soon(self.viewport(), self.viewport().update)
        if self._dragged_to is not None:
            drawing.drag(painter, self._dragged_to + self._scrolled, len(self._marked), target)

    def _image(self, dataset: Dataset, row: int) -> QImage | None:
        if row not in self._images:
            while len(self._images) > MOST_KEPT_BYTES // (3 * KEPT_SIDE**2) + 2 * self._in_sight():
                del self._images[next(iter(self._images))]
            self._images[row] = thumbnail(dataset, row)
        self._images[row] = image = self._images.pop(row)  # so that those out of sight go first
        return image

    def _in_sight(self) -> int:
        return self._plan.across * (self.viewport().height() // self._plan.step + 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            row, drawing = self._plan.row_at(self._scrolled + event.pos()), self._drawing
            tip = row_html(drawing.answers.dataset, row, drawing.answers) if drawing and row is not None else ""
            QToolTip.showText(event.globalPos(), tip, self)
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        at, keys = event.position() + self._scrolled, event.modifiers()
        placed, row = self._plan.placed_at(at), self._plan.row_at(at)
        if placed and placed.header.contains(at):
            if placed.can_fold:
                self._toggle(placed.shelf)
        elif row is None:
            self._select(set(), None)
        elif keys & Qt.KeyboardModifier.ShiftModifier:
            self._select_up_to(row)
        elif keys & Qt.KeyboardModifier.ControlModifier:
            self._select(self._marked ^ {row}, row)
        else:
            self._pressed = event.position(), row
            if row not in self._marked:  # One of several may be about to be dragged, with all of them.
                self._select({row}, row)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None or not any(shelf.label >= 0 for shelf in self.shelves):
            return
        way = (event.position() - self._pressed[0]).manhattanLength()
        if self._dragged_to is not None or way > QApplication.startDragDistance():
            self._dragged_to = event.position()
            self._scrolling.start()
            self._scroll_at_edge()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, target, was_dragged = self._pressed, self._target(), self._dragged_to is not None
        self._end_drag()
        if target:
            self.moved.emit(np.array(sorted(self._marked), np.intp), target.shelf.label)
        elif pressed and not was_dragged and len(self._marked) > 1:
            self._select({pressed[1]}, pressed[1])

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        at = self._scrolled + event.pos()
        row = self._plan.row_at(at) if event.reason() == QContextMenuEvent.Reason.Mouse else self._current
        if row is not None:
            if row not in self._marked:
                self._select({row}, row)
            self.menu_wanted.emit(event.globalPos())
        elif (placed := self._plan.placed_at(at)) and placed.shelf.label >= 0:
            self.class_menu_wanted.emit(event.globalPos(), placed.shelf.label)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        rows, key = self._plan.shown_rows, Qt.Key(event.key())
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self._select({row for shelf in self.shelves for row in shelf.rows.tolist()}, self._current)
        elif key in ARROWS and len(rows):
            position = self._plan.position_of(self._current)
            row = int(rows[0]) if position is None else self._plan.beside(position, *ARROWS[key])
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self._select_up_to(row)
            else:
                self._select({row}, row)
            self.reveal(row)
        else:
            super().keyPressEvent(event)

    def _select(self, rows: set[int], anchor: int | None) -> None:
        self._marked, self._anchor, self._current = rows, anchor, anchor
        self.picked.emit(np.array(sorted(rows), np.intp))
        self.viewport().update()

    def _select_up_to(self, row: int) -> None:
        anchor = row if self._plan.position_of(self._anchor) is None else self._anchor
        first, last = sorted(self._plan.position_of(each) or 0 for each in (anchor, row))
        self._select(set(self._plan.shown_rows[first : last + 1].tolist()), anchor)
        self._current = row

    def _target(self) -> Placed | None:
        """The class that the dragged rows are over. A slip within their own shelf moves nothing."""
        at = self._dragged_to
        if self._pressed is None or at is None or not self.viewport().rect().contains(at.toPoint()):
            return None
        placed = self._plan.placed_at(at + self._scrolled)
        return placed if placed and placed.shelf.label >= 0 and self._pressed[1] not in placed.shelf.rows else None

    def _scroll_at_edge(self) -> None:
        if self._dragged_to is None or not self.isVisible():
            self._end_drag()
            return
        y, bar = self._dragged_to.y(), self.verticalScrollBar()
        bar.setValue(bar.value() + EDGE_STEP * ((y > self.viewport().height() - EDGE) - (y < EDGE)))
        self.viewport().update()

    def _end_drag(self) -> None:
        self._pressed = self._dragged_to = None
        self._scrolling.stop()
        self.viewport().update()
