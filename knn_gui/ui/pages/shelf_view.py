"""Pictures on shelves, to select and to drag from one to another. Only those in sight are ever drawn."""

import time
from bisect import bisect_right
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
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

from knn_gui.arrays import Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.values.categories import NONE
from knn_gui.language import tr
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.learning.view.shelves import UNSURE, Shelf, own_classes
from knn_gui.reading.formats.images import KEPT_SIDE
from knn_gui.ui.charts.figure import ARROWS, CENTER, RIGHT, fill, stroke, width_of, write
from knn_gui.ui.common.icons import glyph_image
from knn_gui.ui.common.symbols import class_color, draw_symbol
from knn_gui.ui.common.theme import Size, blend, scaled, see_through, theme
from knn_gui.ui.common.thumbnails import thumbnail
from knn_gui.ui.common.widgets import described
from knn_gui.ui.common.words import shortened
from knn_gui.ui.scatter.annotations import row_html

GAP, HEADER = 6, 28
FOLDED_LINES = 2
DECODING_SECONDS = 0.02  # of one repaint; the other pictures follow in the next
MOST_KEPT_BYTES = 60_000_000
EDGE, EDGE_STEP = 30, 14  # A drag that is this near the top or the bottom scrolls so far, again and again.


@dataclass(frozen=True, eq=False)
class _Placed:
    shelf: Shelf
    top: int  # of its header, if it has one
    tiles_top: int
    bottom: int
    shown: Ints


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
        self._answers: RowAnswers | None = None
        self._own: Ints = np.empty(0, np.intp)
        self._side, self._across = side, 1
        self._placed: list[_Placed] = []
        self._unfolded: set[str] = set()
        self._marked: set[int] = set()
        self._anchor: int | None = None  # where a range that Shift selects begins
        self._current: int | None = None
        self._images: dict[int, QImage | None] = {}
        self._pressed: tuple[QPointF, int] | None = None
        self._dragged_to: QPointF | None = None
        self._tick = glyph_image("check-bold", QColor(theme().on_accent), 48)
        self._scrolling = QTimer(self, interval=20)
        self._scrolling.timeout.connect(self._scroll_at_edge)

    @property
    def dataset(self) -> Dataset | None:
        return self._answers.dataset if self._answers else None

    def show_shelves(self, answers: RowAnswers | None, shelves: list[Shelf], from_top: bool = False) -> None:
        old = self.dataset
        if not (old and answers and old.features is answers.dataset.features):
            self._images, self._pressed = {}, None
        if not (old and answers and old.table.as_read is answers.dataset.table.as_read):
            self._unfolded, self._anchor, self._current, from_top = set(), None, None, True
        self._answers, self.shelves = answers, shelves
        self._own = own_classes(answers) if answers else self._own[:0]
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
        for placed in self._placed:
            if row in placed.shelf.rows[len(placed.shown) :]:
                self._toggle(placed.shelf)
        if place := self.place_of(row):
            bar, beyond = self.verticalScrollBar(), place.bottom() + GAP - self.viewport().height()
            bar.setValue(bar.value() + round(min(max(0, beyond), place.top() - scaled(HEADER))))

    def title_of(self, shelf: Shelf) -> tuple[str, str]:
        """Its name, and its counts."""
        assert self.dataset is not None
        if shelf.label < 0:
            return tr("Not sure") if shelf.label == UNSURE else tr("No class"), f"{len(shelf.rows):,}"
        given, guessed = shelf.given, len(shelf.rows) - shelf.given
        counts = [tr("{count:,} given", count=given)] * bool(given) + [tr("{count:,} guessed", count=guessed)] * bool(
            guessed
        )
        return self.dataset.classes[shelf.label], " · ".join(counts)

    # Places, in the viewport

    def place_of(self, row: int) -> QRectF | None:
        for placed in self._placed:
            for at in np.flatnonzero(placed.shown == row).tolist():
                return self._tile(placed, at)
        return None

    def header_of(self, shelf: Shelf) -> QRectF:
        placed = self._placed[self.shelves.index(shelf)]
        return QRectF(
            0, placed.top - self.verticalScrollBar().value(), self.viewport().width(), placed.tiles_top - placed.top
        )

    def _tile(self, placed: _Placed, at: int) -> QRectF:
        step, (line, place) = self._side + GAP, divmod(at, self._across)
        top = placed.tiles_top + line * step - self.verticalScrollBar().value()
        return QRectF(GAP / 2 + place * step, top + GAP / 2, self._side, self._side)

    def _placed_at(self, at: QPointF) -> _Placed | None:
        y = at.y() + self.verticalScrollBar().value()
        number = bisect_right(self._placed, y, key=lambda placed: placed.bottom)
        return self._placed[number] if number < len(self._placed) and y >= 0 else None

    def _row_at(self, at: QPointF) -> int | None:
        if (placed := self._placed_at(at)) is None:
            return None
        step, y = self._side + GAP, at.y() + self.verticalScrollBar().value() - placed.tiles_top
        number = int(y // step) * self._across + int(at.x() // step)
        is_on_tile = y >= 0 and 0 <= at.x() < self._across * step and number < len(placed.shown)
        return int(placed.shown[number]) if is_on_tile else None

    def _lay_out(self) -> None:
        step, top, self._placed = self._side + GAP, 0, []
        self._across = max(1, self.viewport().width() // step)
        has_headers = [shelf.label for shelf in self.shelves] != [NONE]
        for shelf in self.shelves:
            is_whole = len(self.shelves) == 1 or self.title_of(shelf)[0] in self._unfolded
            shown = shelf.rows if is_whole else shelf.rows[: FOLDED_LINES * self._across]
            tiles_top = top + scaled(HEADER) * has_headers
            bottom = tiles_top + -(-len(shown) // self._across) * step
            self._placed.append(_Placed(shelf, top, tiles_top, bottom, shown))
            top = bottom
        bar = self.verticalScrollBar()
        bar.setRange(0, max(0, top - self.viewport().height()))
        bar.setPageStep(self.viewport().height())
        bar.setSingleStep(step // 3)
        self.viewport().update()

    def _can_fold(self, shelf: Shelf) -> bool:
        return len(self.shelves) > 1 and len(shelf.rows) > FOLDED_LINES * self._across

    def _toggle(self, shelf: Shelf) -> None:
        self._unfolded ^= {self.title_of(shelf)[0]}
        self._lay_out()

    # Drawing

    def paintEvent(self, event: QPaintEvent) -> None:
        start, height = self.verticalScrollBar().value(), self.viewport().height()
        deadline, step, target = time.monotonic() + DECODING_SECONDS, self._side + GAP, self._target()
        with QPainter(self.viewport()) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(event.rect(), theme().paper)
            for placed in self._placed:
                if placed.bottom < start or placed.top > start + height:
                    continue
                if placed is target:
                    area = QRectF(0, placed.top - start, self.viewport().width(), placed.bottom - placed.top)
                    fill(painter, area, blend(theme().accent, 0.14), 6)
                if placed.tiles_top > placed.top:
                    self._draw_header(painter, placed)
                first = max(0, (start - placed.tiles_top) // step) * self._across
                last = ((start + height - placed.tiles_top) // step + 1) * self._across
                for at in range(first, min(last, len(placed.shown))):
                    self._draw_tile(painter, self._tile(placed, at), int(placed.shown[at]), placed.shelf, deadline)
            if self._dragged_to is not None:
                self._draw_drag(painter, self._dragged_to, target)

    def _draw_header(self, painter: QPainter, placed: _Placed) -> None:
        shelf, line = placed.shelf, self.header_of(placed.shelf).adjusted(GAP / 2, 4, -GAP, 0)
        name, counts = self.title_of(shelf)
        if self._can_fold(shelf):
            link = tr("Show all") if len(placed.shown) < len(shelf.rows) else tr("Show fewer")
            write(painter, line, link, theme().accent, RIGHT)
            line.setRight(line.right() - width_of(painter, link) - GAP)
        if shelf.label >= 0:
            draw_symbol(painter, QPointF(line.left() + scaled(6), line.center().y()), shelf.label, scaled(10))
            line.setLeft(line.left() + scaled(18))
        width = min(width_of(painter, name, Size.BODY, True), line.width() - width_of(painter, counts) - 2 * GAP)
        write(
            painter,
            QRectF(line.left(), line.top(), width, line.height()),
            name,
            theme().ink,
            size=Size.BODY,
            strong=True,
        )
        write(painter, line.adjusted(width + 2 * GAP, 0, 0, 0), counts, theme().muted)

    def _draw_tile(self, painter: QPainter, place: QRectF, row: int, shelf: Shelf, deadline: float) -> None:
        assert self._answers is not None
        answers, dataset, is_marked = self._answers, self._answers.dataset, row in self._marked
        if is_marked:
            fill(painter, place.adjusted(-2, -2, 2, 2), theme().accent, 6)
            place = place.adjusted(4, 4, -4, -4)
        painter.setOpacity(1.0 if dataset.in_use[row] else 0.25)
        if image := self._image(dataset, row, deadline):
            side = min(image.width(), image.height())
            painter.drawImage(place, image, QRectF((image.width() - side) / 2, (image.height() - side) / 2, side, side))
        else:
            fill(painter, place, blend(theme().ink, 0.06), 4)
        painter.setOpacity(1.0)
        look = int(dataset.looks[row] if dataset.scale or dataset.color_column else self._own[row])
        if look != NONE:
            stroke(painter, class_color(look), 3)
            painter.drawRoundedRect(place.adjusted(1, 1, -1, -1), 3, 3)
        if is_marked:  # The accent alone could be taken for a class's frame.
            tick = QRectF(place.left() - 4, place.top() - 4, scaled(18), scaled(18))
            fill(painter, tick, theme().accent, 5)
            painter.drawImage(tick.adjusted(3, 3, -3, -3), self._tick)
        guess = NONE if dataset.number else int(answers.predicted[row])
        if guess not in (NONE, shelf.label, look):  # which its shelf does not tell
            corner = place.bottomRight() - QPointF(scaled(10), scaled(10))
            fill(
                painter,
                QRectF(corner - QPointF(scaled(8), scaled(8)), corner + QPointF(scaled(8), scaled(8))),
                theme().paper,
                5,
            )
            draw_symbol(painter, corner, guess, scaled(10))

    def _draw_drag(self, painter: QPainter, at: QPointF, target: _Placed | None) -> None:
        text = f"{len(self._marked):,}"
        text += f" → {shortened(self.title_of(target.shelf)[0], 24)}" if target else ""
        place = QRectF(at.x() + 12, at.y() + 12, width_of(painter, text, strong=True) + 16, scaled(22))
        fill(painter, place, see_through(theme().accent, 0.92), 6)
        write(painter, place, text, theme().on_accent, CENTER, strong=True)

    def _image(self, dataset: Dataset, row: int, deadline: float) -> QImage | None:
        if row not in self._images:
            if time.monotonic() > deadline:
                QTimer.singleShot(0, self.viewport(), self.viewport().update)
                return None
            while len(self._images) > MOST_KEPT_BYTES // (3 * KEPT_SIDE**2) + 2 * self._in_sight():
                del self._images[next(iter(self._images))]
            self._images[row] = thumbnail(dataset, row)
        self._images[row] = image = self._images.pop(row)  # so that those out of sight go first
        return image

    def _in_sight(self) -> int:
        return self._across * (self.viewport().height() // (self._side + GAP) + 2)

    # The mouse and the keys

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            row, answers = self._row_at(QPointF(event.pos())), self._answers
            tip = row_html(answers.dataset, row, answers) if answers and row is not None else ""
            QToolTip.showText(event.globalPos(), tip, self)
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        at, row = event.position(), self._row_at(event.position())
        placed, keys = self._placed_at(at), event.modifiers()
        if placed and self.header_of(placed.shelf).contains(at):
            if self._can_fold(placed.shelf):
                self._toggle(placed.shelf)
        elif row is None:
            self._select(set(), None)
        elif keys & Qt.KeyboardModifier.ShiftModifier:
            self._select_up_to(row)
        elif keys & Qt.KeyboardModifier.ControlModifier:
            self._select(self._marked ^ {row}, row)
        else:
            self._pressed = at, row
            if row not in self._marked:  # One of several may be about to be dragged, with all of them.
                self._select({row}, row)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None or not any(shelf.label >= 0 for shelf in self.shelves):
            return
        if (
            self._dragged_to is not None
            or (event.position() - self._pressed[0]).manhattanLength() > QApplication.startDragDistance()
        ):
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
        row = self._row_at(QPointF(event.pos())) if event.reason() == QContextMenuEvent.Reason.Mouse else self._current
        if row is not None:
            if row not in self._marked:
                self._select({row}, row)
            self.menu_wanted.emit(event.globalPos())
        elif (placed := self._placed_at(QPointF(event.pos()))) and placed.shelf.label >= 0:
            self.class_menu_wanted.emit(event.globalPos(), placed.shelf.label)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        rows, key = self._shown_rows(), Qt.Key(event.key())
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self._select({row for shelf in self.shelves for row in shelf.rows.tolist()}, self._current)
        elif key in ARROWS and rows:
            row = rows[0] if self._current not in rows else self._beside(self._current, rows, *ARROWS[key])
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self._select_up_to(row)
            else:
                self._select({row}, row)
            self.reveal(row)
        else:
            super().keyPressEvent(event)

    def _beside(self, row: int, rows: list[int], across: int, down: int) -> int:
        """Up and down keep to the column, as far as the next line is long."""
        lines = [
            placed.shown[at : at + self._across]
            for placed in self._placed
            for at in range(0, len(placed.shown), self._across)
        ]
        if across:
            return rows[min(max(0, rows.index(row) + across), len(rows) - 1)]
        number = next(number for number, line in enumerate(lines) if row in line)
        place, line = int(np.argmax(lines[number] == row)), lines[min(max(0, number + down), len(lines) - 1)]
        return int(line[min(place, len(line) - 1)])

    def _shown_rows(self) -> list[int]:
        return [row for placed in self._placed for row in placed.shown.tolist()]

    def _select(self, rows: set[int], anchor: int | None) -> None:
        self._marked, self._anchor, self._current = rows, anchor, anchor
        self.picked.emit(np.array(sorted(rows), np.intp))
        self.viewport().update()

    def _select_up_to(self, row: int) -> None:
        rows = self._shown_rows()
        anchor = self._anchor if self._anchor in rows else row
        first, last = sorted((rows.index(anchor), rows.index(row)))
        self._select(set(rows[first : last + 1]), anchor)
        self._current = row

    def _target(self) -> _Placed | None:
        """The class that the dragged rows are over. A slip within their own shelf moves nothing."""
        if (
            self._pressed is None
            or self._dragged_to is None
            or not self.viewport().rect().contains(self._dragged_to.toPoint())
        ):
            return None
        placed = self._placed_at(self._dragged_to)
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
