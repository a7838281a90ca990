"""What the Map and Clusters share: a flat picture of the rows to pan, zoom, click and lasso. It needs no OpenGL."""

import math

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QWheelEvent

from knn_gui.arrays import Floats, Ints
from knn_gui.ui.charts.figure import Figure, sharpness
from knn_gui.ui.common.symbols import blank_image, draw_symbol
from knn_gui.ui.scatter.annotations import Lasso, draw_annotations, hover_html, row_at
from knn_gui.ui.scatter.display import Tool
from knn_gui.ui.scatter.points import MOVING_ROWS, Points
from knn_gui.ui.scatter.sprites import Sprites

CLICK_PIXELS = 4
MOST_STAMPED = 6000
MOST_AS_VECTORS = 5000


class FlatView(Figure):
    def __init__(self, points: Points, name: str, object_name: str) -> None:
        super().__init__(name, object_name)
        self.title, self.points = "", points
        self.insets = QMarginsF()  # what lies over its edges
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.names: dict[str, QRectF] = {}  # as last drawn
        self._lasso = Lasso()
        self._pressed_at = self._last_at = QPointF()
        self._dragged = False
        self._file_area: QRectF | None = None
        self._layer: tuple[object, QImage] | None = None
        points.changed.connect(self.follow)
        points.display.camera_moved.connect(self.follow)

    # What a subclass supplies

    def bounds(self) -> tuple[Floats, Floats, float | None]:
        """The lowest and highest corner of the picture, and how many units across are as long as one unit up."""
        raise NotImplementedError

    def places(self, rows: Ints) -> Floats:
        """Shape (rows, 2), in the picture's units."""
        raise NotImplementedError

    def margins(self) -> QMarginsF:
        return QMarginsF()

    def layer_key(self) -> object:
        """Changes whenever the rows' places do."""
        raise NotImplementedError

    # From the picture's units to pixels and back

    def area(self) -> QRectF:
        return self._file_area.marginsRemoved(self.margins()) if self._file_area else self.room_on_screen()

    def room_on_screen(self) -> QRectF:
        return QRectF(self.rect()).marginsRemoved(self.insets + self.margins())

    def window_shown(self) -> tuple[Floats, Floats]:
        """Its lowest corner and its size."""
        (low, high, aspect), area, camera = self.bounds(), self.area(), self.points.camera
        size = high - low
        if aspect:
            shape = np.array([max(1.0, area.width()) * aspect, max(1.0, area.height())])
            size = shape * (size / shape).max()
        center, size = (low + high) / 2 + size * camera.flat_shift, size / camera.flat_zoom
        return center - size / 2, size

    def project(self, places: Floats) -> Floats:
        area, (low, size) = self.area(), self.window_shown()
        if places.shape[1] < 2:
            places = np.pad(places, ((0, 0), (0, 2 - places.shape[1])))
        shares = (places - low) / size
        return np.asarray((shares * (area.width(), -area.height()) + (area.left(), area.bottom())).clip(-1e6, 1e6))

    def place_at(self, position: QPointF) -> Floats:
        area, (low, size) = self.area(), self.window_shown()
        offset = np.array([position.x() - area.left(), area.bottom() - position.y()])
        return np.asarray(low + offset / (max(1.0, area.width()), max(1.0, area.height())) * size)

    def to_screen(self, rows: Ints) -> Floats:
        return self.project(self.places(rows))

    def zoom_to(self, rows: Ints) -> None:
        camera, places = self.points.camera, self.places(rows)
        if not len(places := places[np.isfinite(places).all(axis=1)]):
            return
        camera.flat_zoom, camera.flat_shift = 1.0, (0, 0)
        low, size = self.window_shown()
        shares = (places - low) / size - 0.5
        camera.flat_shift = tuple((shares.min(axis=0) + shares.max(axis=0)) / 2)
        camera.flat_zoom = float(np.clip(0.45 / (np.ptp(shares, axis=0).max() + 1e-3), 1, 50))
        self.points.display.camera_moved.emit()

    # Drawing

    def follow(self) -> None:
        self.update()

    def draw_for_file(self, painter: QPainter, area: QRectF) -> None:
        self._file_area, self.for_file = area, True
        painter.save()
        self.draw(painter, area)
        painter.restore()
        self._file_area, self.for_file = None, False

    def draw_rows(self, painter: QPainter, new_point: Floats | None) -> None:
        points, area = self.points, self.area()
        if (sprites := points.sprites) is None:
            return
        painter.save()
        painter.setClipRect(area)
        if self.for_file and len(sprites.rows) <= MOST_AS_VECTORS:
            for place, sprite in zip(self.to_screen(sprites.rows), sprites.sprite.tolist(), strict=True):
                if np.isfinite(place).all():
                    draw_symbol(
                        painter, QPointF(*place), sprites.kinds[sprite][0], sprites.size, sprites.kinds[sprite][1]
                    )
        else:
            ratio = sharpness(painter) if self.for_file else self.devicePixelRatioF()
            key = sprites, self.layer_key(), np.concatenate(self.window_shown()).tobytes(), area, ratio
            if points.gliding or self._layer is None or self._layer[0] != key:
                places = self.to_screen(sprites.rows[: MOVING_ROWS if points.gliding else None])
                self._layer = (None if points.gliding else key), _marker_layer(sprites, places, area, ratio)
            painter.drawImage(QPointF(), self._layer[1])
        self.names = draw_annotations(painter, points, self.to_screen, area, new_point)
        self._lasso.draw(painter)
        painter.restore()

    def forget_layers(self) -> None:
        self._layer = None

    # The mouse

    def tip_at(self, at: QPointF) -> str:
        return hover_html(self.points, self.row_at(at))

    def row_at(self, at: QPointF) -> int | None:
        return row_at(self.points, self.to_screen, at)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = self._last_at = event.position()
        self._dragged = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if not event.buttons() or not (self._dragged or (at - self._pressed_at).manhattanLength() > CLICK_PIXELS):
            return
        if event.buttons() == Qt.MouseButton.LeftButton and self.points.display.tool is Tool.LASSO:
            self._lasso.corners += [at] if self._dragged else [self._pressed_at, at]
            self.update()
        else:
            self._shift(at - self._last_at)
        self._last_at, self._dragged = at, True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._lasso.corners:
            self._lasso.close(self.points, self.to_screen)
            self.update()
        elif not self._dragged and event.button() == Qt.MouseButton.LeftButton:
            self.points.pick(self.row_at(event.position()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        # What is under the pointer stays there.
        camera = self.points.camera
        before, camera.flat_zoom = (
            camera.flat_zoom,
            min(1e4, max(0.2, camera.flat_zoom * 1.15 ** (event.angleDelta().y() / 120))),
        )
        self._shift((event.position() - self.area().center()) * (1 - camera.flat_zoom / before))

    def _shift(self, step: QPointF) -> None:
        camera, area = self.points.camera, self.area()
        across, up = camera.flat_shift
        camera.flat_shift = (
            across - step.x() / max(1.0, area.width()) / camera.flat_zoom,
            up + step.y() / max(1.0, area.height()) / camera.flat_zoom,
        )
        self.points.display.camera_moved.emit()


def _marker_layer(sprites: Sprites, places: Floats, area: QRectF, ratio: float) -> QImage:
    """`places` are those of the first rows of the sprites, in logical pixels."""
    image = blank_image(max(1, math.ceil(area.right() * ratio)), max(1, math.ceil(area.bottom() * ratio)), 1)
    inside = ((places >= (area.left(), area.top())) & (places <= (area.right(), area.bottom()))).all(axis=1)
    shown = _uncovered(places, np.flatnonzero(inside), area)
    sheet, cell = sprites.sheet(ratio), math.ceil(sprites.side * ratio)
    stamps = [
        sheet.copy(number % sprites.across * cell, number // sprites.across * cell, cell, cell)
        for number in range(len(sprites.kinds))
    ]
    corners = np.round(places[shown] * ratio - cell / 2).astype(int).tolist()
    with QPainter(image) as painter:
        for (x, y), sprite in zip(corners, sprites.sprite[shown].tolist(), strict=True):
            painter.drawImage(x, y, stamps[sprite])
    image.setDevicePixelRatio(ratio)
    return image


def _uncovered(places: Floats, shown: Ints, area: QRectF) -> Ints:
    """Where markers pile up, the last in each small square hides the others anyway. A lone row is always kept."""
    square = 1.5
    while len(shown) > MOST_STAMPED:
        squares = (places[shown] / square).astype(np.intp)
        last = np.full((int(area.right() / square) + 1, int(area.bottom() / square) + 1), -1)
        last[squares[:, 0], squares[:, 1]] = shown
        shown, square = np.sort(last[last >= 0]), square * 1.3
    return shown
