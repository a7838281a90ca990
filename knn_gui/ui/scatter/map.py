"""The Map: a flat view with the decision regions behind the points. It needs no OpenGL."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QHelpEvent, QHideEvent, QImage, QKeyEvent, QPainter, QPen, QPolygonF, QShowEvent
from PySide6.QtWidgets import QToolTip

from knn_gui.arrays import Floats, Ints
from knn_gui.language import tr
from knn_gui.learning.view.regions import Window
from knn_gui.ui.common.plot import Plot
from knn_gui.ui.common.theme import scaled, theme
from knn_gui.ui.scatter.annotations import PICK_PIXELS, draw_annotations, hover_html, row_at
from knn_gui.ui.scatter.axes import axis_name, axis_ticks
from knn_gui.ui.scatter.layers import marker_layer, region_image
from knn_gui.ui.scatter.stage import MOVING_ROWS, Stage

_NUDGES = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class _Box(pg.ViewBox):
    """A drag moves the selection if it starts on it, and otherwise the Map."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.map: Map | None = None
        self._carrying = False

    def mouseClickEvent(self, event: Any) -> None:
        if self.map and event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            (self.map.place_point if event.double() else self.map.pick)(event.scenePos())

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if self.map and event.isStart():
            self._carrying = axis is None and self.map.is_on_selection(event.buttonDownScenePos())
        if self.map and self._carrying:
            event.accept()
            self.map.place_point(event.scenePos())
        elif event.button() != Qt.MouseButton.RightButton:
            super().mouseDragEvent(event, axis)


class Map(Plot):
    def __init__(self, stage: Stage) -> None:
        super().__init__(tr("Map"), object_name="map", viewBox=_Box())
        self.setAccessibleDescription(tr("Double-click to place a new point. Drag it, or move it with the arrow keys."))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.box.map = self
        self.box.setMouseEnabled(True, True)
        self._stage, self._mapper = stage, stage.session.mapper
        self._plane: object = None
        self._axes: object = None
        self._moved_by_user = False
        self._even = True
        self._markers: tuple[object, QImage] | None = None
        self._regions: tuple[object, QImage] | None = None
        self._ask_soon = QTimer(self, singleShot=True, interval=30)
        self._ask_soon.timeout.connect(self._ask)
        self.box.sigRangeChangedManually.connect(self._note_user_moved)
        self.box.sigRangeChanged.connect(self._reframe)
        self.box.sigResized.connect(self._refit)
        stage.changed.connect(self._follow)
        self._mapper.changed.connect(self.viewport().update)

    @property
    def settled(self) -> bool:
        return not self._ask_soon.isActive()

    def forget_layers(self) -> None:
        self._markers = self._regions = None

    def reset_view(self) -> None:
        if self._stage.view is None:
            return
        plane, self._moved_by_user = self._stage.projection(True), False
        flat = plane.dimensions == 2
        per_unit = plane.sides / (plane.high - plane.low)
        self.box.setAspectLocked(flat and self._even, per_unit[0] / per_unit[-1])
        up = (plane.low[1], plane.high[1]) if flat else (-1, 1)
        self.box.setRange(xRange=(plane.low[0], plane.high[0]), yRange=up, padding=0.02)
        self.plotItem.showAxis("left", flat)

    def keep_proportions(self, even: bool) -> None:
        """With them a Euclidean ball is round. Without them the rows fill the Map."""
        self._even = even
        self.reset_view()

    def zoom_to(self, center: Floats, rows: Ints) -> None:
        plane = self._stage.projection(True)
        reach = 1.8 * np.abs((plane.coordinates[rows] - center) / (plane.high - plane.low)).max(initial=0.005)
        ranges = zip(center - reach * (plane.high - plane.low), center + reach * (plane.high - plane.low), strict=True)
        self._moved_by_user = True
        self.box.setRange(**dict(zip(("xRange", "yRange"), ranges, strict=False)), padding=0)

    def project(self, places: Floats) -> Floats:
        """From the axes' units to logical pixels."""
        area, (across, up) = self._area(), self.box.viewRange()
        ys = places[:, 1] if places.shape[1] > 1 else np.zeros(len(places))
        xs = area.left() + (places[:, 0] - across[0]) / (across[1] - across[0]) * area.width()
        return np.column_stack([xs, area.bottom() - (ys - up[0]) / (up[1] - up[0]) * area.height()]).clip(-1e6, 1e6)

    def to_screen(self, rows: Ints) -> Floats:
        return self.project(self._stage.in_plane(rows))

    def pick(self, position: QPointF) -> None:
        if not self.is_on_selection(position) or self._stage.session.selection.point is None:
            self._stage.pick(row_at(self._stage, self.to_screen, position))

    def place_point(self, position: QPointF) -> None:
        view, session = self._stage.view, self._stage.session
        if view and view.section.exists and view.dataset is session.document.state.dataset:
            area, (across, up) = self._area(), self.box.viewRange()
            x = across[0] + (position.x() - area.left()) / area.width() * (across[1] - across[0])
            y = up[0] + (area.bottom() - position.y()) / area.height() * (up[1] - up[0])
            session.selection.place_point(view.section.values_at(np.array([[x, y]]))[0])

    def is_on_selection(self, position: QPointF) -> bool:
        at = self._selection_at()
        return at is not None and bool(np.hypot(*(at - position.toTuple())) <= 1.5 * scaled(PICK_PIXELS))

    def snapshot(self) -> QImage:
        self._follow(even_hidden=True)
        return self.picture()

    def drawForeground(self, painter: QPainter, _exposed: QRectF) -> None:
        stage, area = self._stage, self._area()
        if stage.view is None or stage.sprites is None or self._plane is not stage.view.scene.plane:
            return
        painter.save()
        painter.setClipRect(area)
        self._draw_regions(painter)
        explanation = stage.view.explanation
        if explanation and (ball := explanation.in_plane.ball) and not stage.gliding:
            glass = QColor(theme().ink)
            glass.setAlphaF(0.07)
            painter.setPen(QPen(QColor(theme().ink), 1.2))
            painter.setBrush(glass)
            painter.drawPolygon(QPolygonF([QPointF(*place) for place in self.project(ball.vertices)]))
        ratio = painter.device().devicePixelRatioF()
        drawn = stage.sprites, self._plane, self.box.viewRange(), area, ratio
        if stage.gliding or self._markers is None or self._markers[0] != drawn:
            places = self.to_screen(stage.sprites.rows[: MOVING_ROWS if stage.gliding else None])
            self._markers = (None if stage.gliding else drawn), marker_layer(stage.sprites, places, area, ratio)
        painter.drawImage(QPoint(0, 0), self._markers[1])
        draw_annotations(painter, stage, self.to_screen, self._selection_at())
        painter.restore()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            row = row_at(self._stage, self.to_screen, QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), "" if row is None else hover_html(self._stage, row, True), self)
            return True
        return bool(super().viewportEvent(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        at, key = self._selection_at(), Qt.Key(event.key())
        if key in _NUDGES and at is not None:
            self.place_point(QPointF(*(at + 5 * np.array(_NUDGES[key]))))
        else:
            event.ignore()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._ask_soon.stop()
        self.forget_layers()
        self._mapper.show(None)

    def _area(self) -> QRectF:
        return QRectF(self.box.mapRectToScene(self.box.rect()))

    def _selection_at(self) -> Floats | None:
        explanation = self._stage.view.explanation if self._stage.view else None
        return None if explanation is None else np.asarray(self.project(explanation.in_plane.at[None])[0])

    def _draw_regions(self, painter: QPainter) -> None:
        regions, drawn_for, view = self._mapper.regions, self._mapper.drawn_for, self._stage.view
        if regions is None or drawn_for is None or view is None or drawn_for.dataset is not view.dataset:
            return
        # Outdated regions stay, paled, only where the axes still mean the same.
        same_features = bool(view.scene.plane.features) and view.scene.plane.features == drawn_for.scene.plane.features
        if not same_features and (drawn_for.scene is not view.scene or self._stage.gliding):
            return
        if self._regions is None or self._regions[0] is not regions:
            self._regions = regions, region_image(regions.classes)
        window = regions.window
        corners = [[window.left, window.bottom + window.height], [window.left + window.width, window.bottom]]
        top_left, bottom_right = (QPointF(*corner) for corner in self.project(np.array(corners)))
        painter.setOpacity(0.5 if self._mapper.stale else 1.0)
        painter.drawImage(QRectF(top_left, bottom_right), self._regions[1])
        painter.setOpacity(1.0)

    def _follow(self, even_hidden: bool = False) -> None:
        view = self._stage.view
        if view is None or not (self.isVisible() or even_hidden):
            return
        plane = view.scene.plane
        if plane is not self._plane:
            axes, self._plane = (view.dataset, plane.space, plane.features), plane
            if axes != self._axes or not self._moved_by_user:
                self.reset_view()
            self._axes = axes
            for axis in range(plane.dimensions):
                self.name_axis(("bottom", "left")[axis], axis_name(view.dataset, plane, axis))
        self._reframe()
        self.viewport().update()

    def _note_user_moved(self) -> None:
        self._moved_by_user = True

    def _refit(self) -> None:
        if not self._moved_by_user:
            self.reset_view()

    def _reframe(self) -> None:
        view = self._stage.view
        if view is None:
            return
        area, plane = self._area(), view.scene.plane
        for axis, side, room in [(0, "bottom", area.width() / 65), (1, "left", area.height() / 32)][: plane.dimensions]:
            low, high = self.box.viewRange()[axis]
            ticks = axis_ticks(view.dataset, plane, axis, low, high, max(3, round(room)))
            self.getAxis(side).setTicks([ticks])
        if self.isVisible() and not self._ask_soon.isActive():
            self._ask_soon.start()

    def _ask(self) -> None:
        area, (across, up) = self._area(), self.box.viewRange()
        window = Window(across[0], up[0], across[1] - across[0], up[1] - up[0])
        self._mapper.show(window, max(area.width(), 1) / max(area.height(), 1))
