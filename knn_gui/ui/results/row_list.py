"""Some rows by name, each with its class or number and, if it has one, its picture. A click or the keys go to one."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QResizeEvent

from knn_gui.data.dataset import Dataset
from knn_gui.data.media.pictures import is_picture_name
from knn_gui.data.values.categories import NONE
from knn_gui.ui.charts.figure import ARROWS, RIGHT, Figure, fill, width_of, write
from knn_gui.ui.common.symbols import draw_symbol
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.thumbnails import draw_thumbnail, thumbnail
from knn_gui.ui.common.words import row_name
from knn_gui.ui.scatter.annotations import row_html

LINE, PICTURE_LINE = 18, 38
GALLERY_COLUMNS, TILE_COLUMNS = 5, 3


class RowList(Figure):
    clicked = Signal(object, int)  # the dataset and the row

    def __init__(self, name: str, object_name: str) -> None:
        super().__init__(name, object_name)
        self.title, self.saves = "", False
        self.rows: list[int] = []
        self.current = 0
        self.marks_current = False  # even without the keys
        self._dataset: Dataset | None = None
        self._notes: list[str] = []
        self._images: list[QImage | None] = []
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_rows(self, dataset: Dataset, rows: list[int], notes: list[str] | None = None) -> None:
        self._dataset, self.rows, self._notes, self.current = dataset, rows, notes or [""] * len(rows), 0
        self._images = [thumbnail(dataset, row) for row in rows] if dataset.has_pictures else []
        self.setAccessibleDescription("; ".join(row_name(dataset, row) for row in rows))
        self._fit()
        self.setVisible(bool(rows))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def place_of(self, at: int) -> QRectF:
        height = scaled(PICTURE_LINE if self._images else LINE)
        return QRectF(0, at * height, self.width(), height)

    def draw(self, painter: QPainter, _area: QRectF) -> None:
        for at, row in enumerate(self.rows):
            assert self._dataset is not None
            if at == self.current and (self.marks_current or self.hasFocus()):
                fill(painter, self.place_of(at), blend(theme().accent, 0.12), 4)
            self.draw_row(painter, self._dataset, row, at)

    def draw_row(self, painter: QPainter, dataset: Dataset, row: int, at: int) -> None:
        line, label, name = self.place_of(at), int(dataset.looks[row]), row_name(dataset, row)
        class_name = dataset.color_text(row)
        write(painter, line, self._notes[at], theme().muted, RIGHT)
        line.setRight(line.right() - width_of(painter, self._notes[at]) - 6)
        if self._images:
            if image := self._images[at]:
                draw_thumbnail(painter, QRectF(1, line.top() + 1, line.height() - 3, line.height() - 3), image, label)
            line.setLeft(line.height() + 4)
            write(painter, line.adjusted(0, 0, 0, -scaled(16)), name, theme().accent)
            write(painter, line.adjusted(0, scaled(14), 0, 0), class_name, theme().muted)
            return
        draw_symbol(painter, QPointF(scaled(6), line.center().y()), label, scaled(9))
        line.setLeft(scaled(16))
        width = min(width_of(painter, name), line.width() - min(width_of(painter, class_name) + 6, 0.4 * line.width()))
        write(painter, QRectF(line.left(), line.top(), width, line.height()), name, theme().accent)
        write(painter, line.adjusted(width + 6, 0, 0, 0), class_name, theme().muted)

    def tip_at(self, at: QPointF) -> str:
        if (place := self._place_at(at)) is None or (dataset := self._dataset) is None:
            return ""
        return row_html(dataset, self.rows[place])

    def go_to_current(self) -> None:
        if self.rows:
            self.clicked.emit(self._dataset, self.rows[self.current])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (place := self._place_at(event.position())) is not None:
            self.current = place
            self.go_to_current()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.go_to_current()
        elif key in ARROWS and self.rows:
            self.current = (self.current + sum(ARROWS[key])) % len(self.rows)
            self.update()
        else:
            event.ignore()

    def _fit(self) -> None:
        self.setFixedHeight(round(self.place_of(len(self.rows) - 1).bottom()) if self.rows else 0)

    def _place_at(self, at: QPointF) -> int | None:
        return next((place for place in range(len(self.rows)) if self.place_of(place).contains(at)), None)


class NeighborList(RowList):
    """Pictures are tiles, large enough to be held against the row's own."""

    def place_of(self, at: int) -> QRectF:
        if not self._images:
            return super().place_of(at)
        width = self.width() / TILE_COLUMNS
        height = min(width, scaled(100)) + 2 * scaled(15)
        return QRectF(at % TILE_COLUMNS * width, at // TILE_COLUMNS * height, width, height)

    def draw_row(self, painter: QPainter, dataset: Dataset, row: int, at: int) -> None:
        if not self._images:
            super().draw_row(painter, dataset, row, at)
            return
        tile, label, line = self.place_of(at), int(dataset.looks[row]), scaled(15)
        side = tile.height() - 2 * line - 5
        if image := self._images[at]:
            draw_thumbnail(painter, QRectF(tile.left() + 1, tile.top() + 1, side, side), image, label)
        below = QRectF(tile.left(), tile.top() + side + 3, side + 2, line)
        name = row_name(dataset, row)
        write(painter, below, name.rpartition(".")[0] if is_picture_name(name) else name, theme().accent)
        if label != NONE:
            draw_symbol(painter, QPointF(below.left() + scaled(6), below.bottom() + line / 2), label, scaled(9))
        write(painter, below.adjusted(scaled(15) * (label != NONE), line, 0, line), self._notes[at], theme().muted)


class Gallery(RowList):
    """The pictures alone, each in a frame of its class's color."""

    def place_of(self, at: int) -> QRectF:
        step = scaled(47)
        return QRectF(at % GALLERY_COLUMNS * step, at // GALLERY_COLUMNS * step, step, step)

    def draw_row(self, painter: QPainter, dataset: Dataset, row: int, at: int) -> None:
        if image := self._images[at]:
            draw_thumbnail(painter, self.place_of(at).adjusted(1, 1, -3, -3), image, int(dataset.looks[row]))
