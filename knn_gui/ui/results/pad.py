"""A square to draw a new picture on. One can also be dropped on the window or pasted."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QWidget

from knn_gui.data.media.content import Album
from knn_gui.data.media.pictures import Pixels, resized
from knn_gui.language import tr
from knn_gui.ui.charts.figure import CENTER, Figure, write
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.theme import LIGHT, scaled
from knn_gui.ui.common.thumbnails import draw_thumbnail, image_of, is_ink, pixels_of
from knn_gui.ui.common.widgets import button
from knn_gui.ui.common.words import tooltip

SIDE = 128


def like_album(pixels: Pixels, album: Album) -> Pixels:
    """Dark strokes on white, as the album has them: where that is ink on black, cropped to fill the frame likewise."""
    sample = album.pixels(0)
    if sample is None or not is_ink(sample) or np.median(pixels) < 128:
        return pixels
    height, width, _ = sample.shape
    ink = (255 - pixels.mean(axis=2)).astype(np.uint8)
    ys, xs = np.nonzero(ink > 64)
    if len(ys):
        ink = ink[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1]
        lines = np.flatnonzero(sample.any(axis=(1, 2)))
        side = round(max(ink.shape) * height / max(1, len(lines)))
        ink = np.pad(ink, [((side - size) // 2, (side - size + 1) // 2) for size in ink.shape])
    return resized(np.ascontiguousarray(ink[..., None]), width, height, 1)


class _Sheet(Figure):
    stroked = Signal()

    def __init__(self) -> None:
        super().__init__(tr("Draw here"), "pad")
        self.title, self.saves = "", False
        self.strokes = QImage(SIDE, SIDE, QImage.Format.Format_RGB32)
        self.given: QImage | None = None  # shown until the first stroke
        self._last = QPointF()
        self._is_blank = True
        self.setToolTip(tooltip(tr("Draw with the mouse, or drop or paste a picture.")))
        self.setFixedSize(scaled(SIDE), scaled(SIDE))
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.wipe()

    def wipe(self) -> None:
        self.strokes.fill(Qt.GlobalColor.white)
        self.given, self._is_blank = None, True
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        draw_thumbnail(painter, area.adjusted(1, 1, -1, -1), self.given or self.strokes)
        if self._is_blank and not self.given:
            write(painter, area, self.accessibleName(), LIGHT.muted, CENTER)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.given:
            self.wipe()
        self._last = event.position() + QPointF(0.1, 0)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        with QPainter(self.strokes) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(Qt.GlobalColor.black, SIDE / 8, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
            painter.drawLine(self._last * SIDE / self.width(), event.position() * SIDE / self.width())
        self._last, self._is_blank = event.position(), False
        self.update()
        self.stroked.emit()


class Pad(QWidget):
    drawn = Signal(object)  # None once it is cleared

    def __init__(self, album: Album) -> None:
        super().__init__()
        self._album, self._sheet = album, _Sheet()
        self._own: list[Pixels] = []
        self._item: int | None = None
        self._sheet.stroked.connect(self._report)
        clear = button(tr("Clear"), self._clear, object_name="clear_pad")
        self.setLayout(row(self._sheet, column(clear, None), None))

    def show_item(self, item: int | None) -> None:
        """Only one that has just come from elsewhere: the point lags behind the strokes, and must not undo them."""
        is_new, self._item = item != self._item, item
        pixels = self._album.pixels(item) if is_new and item is not None else None
        if pixels is not None and not any(np.array_equal(pixels, own) for own in self._own):
            self._sheet.given = image_of(pixels)
            self._sheet.update()

    def _clear(self) -> None:
        self._sheet.wipe()
        self.drawn.emit(None)

    def _report(self) -> None:
        self._own = [like_album(pixels_of(self._sheet.strokes), self._album), *self._own[:200]]
        self.drawn.emit(self._own[0])
