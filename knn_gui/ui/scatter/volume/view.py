"""The 3D scatter."""

import math
import operator

import numpy as np
from OpenGL import GL
from pyqtgraph import Vector
from pyqtgraph.opengl import GLLinePlotItem, GLMeshItem, GLViewWidget
from PySide6.QtCore import QEvent, QMarginsF, QPointF, QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeyEvent,
    QMatrix4x4,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtOpenGL import QOpenGLFramebufferObject
from PySide6.QtWidgets import QToolTip, QWidget

from knn_gui.arrays import Floats, Ints
from knn_gui.language import tr
from knn_gui.session.results.viewer import Side
from knn_gui.ui.charts.files import RATIO
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.widgets import described
from knn_gui.ui.scatter.annotations import Lasso, draw_annotations, hover_html, row_at
from knn_gui.ui.scatter.display import Tool, reset
from knn_gui.ui.scatter.points import MOVING_ROWS, Points
from knn_gui.ui.scatter.volume.frame import Frame
from knn_gui.ui.scatter.volume.markers import Markers

DISTANCE = 9.0
LABEL_ROOM = 36
REST_MS = 250  # without movement, before every row is drawn again
CLICK_PIXELS = 4
_BLENDED = {
    GL.GL_DEPTH_TEST: False,
    GL.GL_BLEND: True,
    "glBlendFuncSeparate": (GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA),
}
_TURNS = {Qt.Key.Key_Left: (1, 0), Qt.Key.Key_Right: (-1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
_ZOOMS = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1}


class Volume(GLViewWidget):
    def __init__(self, points: Points, object_name: str) -> None:
        super().__init__()
        described(self, tr("3D view"), "", object_name)
        self.setAccessibleDescription(tr("Drag or use the arrow keys to rotate. Right-drag pans, and the wheel zooms."))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setBackgroundColor(theme().paper)
        self.setMinimumSize(160, 120)
        self.points, self.insets, self.saves = points, QMarginsF(), False
        self._frame: Frame | None = None
        self._drawn: tuple[object, ...] = (None,)  # the projection first, then what else the points depend on
        self._camera, self._lasso = points.camera, Lasso()
        self._file_size: QSizeF | None = None
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)  # The right button pans.
        self._pressed_at = self._last_at = QPointF()
        self._shift = 0.0, 0.0
        self._dragged = False
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self.update)

        outline = blend(theme().ink, 0.5).getRgbF()
        self._grid = GLLinePlotItem(mode="lines", color=QColor(theme().line).getRgbF(), glOptions=_BLENDED)
        self._ball_lines = GLLinePlotItem(mode="lines", color=outline, glOptions=_BLENDED)
        self._markers = Markers()
        glass = QColor(theme().accent)
        glass.setAlphaF(0.08)
        self._ball = GLMeshItem(color=glass.getRgbF(), smooth=True, computeNormals=False, glOptions=_BLENDED)
        for depth, item in enumerate((self._grid, self._ball_lines, self._markers, self._ball)):
            item.setDepthValue(depth)
            self.addItem(item)
        self._ball.hide()
        self._overlay = _Overlay(self)
        points.changed.connect(self._follow)
        points.display.camera_moved.connect(self.follow)
        self._follow()

    def zoom_to(self, rows: Ints) -> None:
        places = self.points.in_volume(rows)
        x, y, z = at = (places.min(axis=0) + places.max(axis=0)) / 2
        reach = np.linalg.norm(places - at, axis=1).max(initial=0.02)
        self._camera.center, self._camera.zoom = (float(x), float(-z), float(y)), max(1.0, float(0.6 / reach))
        self.points.display.camera_moved.emit()

    def getViewport(self) -> tuple[int, int, int, int]:
        size = self._file_size or self.size()
        return 0, 0, round(size.width()), round(size.height())

    def viewMatrix(self) -> QMatrix4x4:
        """The second axis points up, as it does on the Map, and the third toward the viewer."""
        matrix: QMatrix4x4 = super().viewMatrix()
        matrix.rotate(90, 1, 0, 0)
        return matrix

    def projectionMatrix(self, region: tuple[int, ...], viewport: tuple[int, ...]) -> QMatrix4x4:
        """Centered in the room that the controls and the labels leave."""
        matrix, (across, up) = QMatrix4x4(), self._shift
        matrix.translate(2 * across / max(1, viewport[2]), 2 * up / max(1, viewport[3]), 0)
        matrix *= super().projectionMatrix(region, viewport)
        return matrix

    def project(self, places: Floats) -> Floats:
        """From the box to logical pixels."""
        area = self.getViewport()
        camera = np.array((self.projectionMatrix(area, area) * self.viewMatrix()).data()).reshape(4, 4)
        clip = places @ camera[:3] + camera[3]
        flat = clip[:, :2] / np.where(clip[:, 3:] > 1e-3, clip[:, 3:], np.nan)
        return np.asarray((flat * (1, -1) + 1) / 2 * area[2:])

    def to_screen(self, rows: Ints) -> Floats:
        return self.project(self.points.in_volume(rows))

    def draw_overlay(self, painter: QPainter) -> None:
        view, area = self.points.view, self._area()
        if view and self._frame:
            self._frame.draw_labels(painter, self.project, area)
            at = view.scene.volume.to_box(view.explanation.in_volume.at[None]) if view.explanation else None
            draw_annotations(painter, self.points, self.to_screen, area, None if at is None else self.project(at)[0])
            self._lasso.draw(painter)

    def draw_for_file(self, painter: QPainter, area: QRectF) -> None:
        """The points are an image, and the words are drawn over it."""
        self._rest.stop()
        self.grabFramebuffer()  # A view that was never shown has no context yet.
        self._file_size = area.size()
        self.follow()
        self.makeCurrent()
        size = (area.size() * RATIO).toSize()
        buffer = QOpenGLFramebufferObject(size)
        buffer.bind()
        GL.glViewport(0, 0, size.width(), size.height())
        self._paint_at(RATIO)
        image = buffer.toImage()
        buffer.release()
        del buffer
        self.doneCurrent()
        painter.save()
        painter.drawImage(area, image)
        painter.translate(area.topLeft())
        self.draw_overlay(painter)
        painter.restore()
        self._file_size = None
        self.follow()

    def paintGL(self) -> None:
        self._paint_at(self.devicePixelRatioF())

    def resizeGL(self, width: int, height: int) -> None:
        self._overlay.setGeometry(self.rect())
        self._thin_out()
        self._fit()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            row = row_at(self.points, self.to_screen, QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), hover_html(self.points, row), self)
            return True
        return bool(super().event(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = self._last_at = event.position()
        self._dragged = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons() or (
            not self._dragged and (event.position() - self._pressed_at).manhattanLength() <= CLICK_PIXELS
        ):
            return
        step, self._last_at, self._dragged = event.position() - self._last_at, event.position(), True
        panning = event.buttons() != Qt.MouseButton.LeftButton or bool(event.modifiers())
        if self.points.display.tool is Tool.LASSO and not panning:
            self._lasso.corners += [event.position()] if self._lasso.corners else [self._pressed_at, event.position()]
            self._overlay.update()
        else:
            self.turn(step.x(), step.y(), panning)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._lasso.corners:
            self._lasso.close(self.points, self.to_screen)
            self._overlay.update()
        elif not self._dragged and event.button() == Qt.MouseButton.LeftButton:
            self.points.pick(row_at(self.points, self.to_screen, event.position()))
        elif not self._dragged and event.button() == Qt.MouseButton.RightButton:
            self.parentWidget().customContextMenuRequested.emit(event.position().toPoint())

    def wheelEvent(self, event: QWheelEvent) -> None:
        # What is under the pointer stays there.
        before = self._camera.zoom
        self._magnify(event.angleDelta().y() / 120)
        shift = (event.position() - QRectF(self.rect()).center()) * (1 - self._camera.zoom / before)
        self.turn(shift.x(), shift.y(), panning=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _TURNS:
            across, up = _TURNS[key]
            self.turn(-10 * across, 10 * up, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif key in _ZOOMS:
            self._magnify(_ZOOMS[key])
        else:
            event.ignore()

    def turn(self, across: float, down: float, panning: bool = False) -> None:
        if panning:
            self.pan(across, down, 0, relative="view")
        else:
            self.orbit(-across / 2, down / 2)
        center = self.opts["center"]
        self._camera.center = center.x(), center.y(), center.z()
        self._camera.azimuth, self._camera.elevation = self.opts["azimuth"], self.opts["elevation"]
        self._thin_out()
        self.points.display.camera_moved.emit()

    def _magnify(self, notches: float) -> None:
        self._camera.zoom = min(200.0, max(0.3, self._camera.zoom * 1.15**notches))
        self._thin_out()
        self.points.display.camera_moved.emit()

    def _thin_out(self) -> None:
        """Draw only some of a big table's rows, until the picture has been at rest for a moment."""
        if self.points.sprites and len(self.points.sprites.rows) > MOVING_ROWS:
            self._rest.start()

    def follow(self) -> None:
        camera = self._camera
        self.opts.update(center=Vector(*camera.center), azimuth=camera.azimuth, elevation=camera.elevation)
        self._fit()
        if self._frame:
            eye = self.viewMatrix().inverted()[0].column(3)
            self._grid.setData(pos=self._frame.grid(np.array([eye.x(), eye.y(), eye.z()])))
        self.update()
        self._overlay.update()

    def _area(self) -> QRectF:
        return QRectF(*self.getViewport()).marginsRemoved(QMarginsF() if self._file_size else self.insets)

    def _fit(self) -> None:
        """The lens that just takes in the box and its labels, from any side. Zooming only narrows it."""
        half, area = self._frame.half if self._frame else np.ones(3), self._area()
        _, _, width, height = self.getViewport()
        across, up = half[:2]
        if self._camera.dimensions == 3:
            tilt = math.radians(14)
            across = 1.03 * math.hypot(half[0], half[2])
            up = 1.04 * (up * math.cos(tilt) + across * math.sin(tilt))
        room = max(40, area.width() - scaled(110)) / across, max(40, area.height() - scaled(LABEL_ROOM)) / up
        self._shift = scaled(26), height / 2 - area.center().y() + scaled(LABEL_ROOM) / 2
        self.opts["distance"] = DISTANCE
        self.opts["fov"] = 2 * math.degrees(math.atan(width / (min(room) * self._camera.zoom * DISTANCE)))

    def _paint_at(self, ratio: float) -> None:
        points = self.points
        if points.sprites:
            rows = points.sprites.rows[: MOVING_ROWS if points.gliding or self._rest.isActive() else None]
            self._markers.ratio = ratio
            self._markers.place(points.sprites, points.in_volume(rows))
        self.paint(region=self.getViewport(), viewport=self.getViewport())

    def _follow(self) -> None:
        view = self.points.view
        if view is None:
            return
        volume = view.scene.volume
        if self._drawn[0] is not volume:
            self._frame = Frame(view.dataset, volume)
            self._thin_out()
        if self._camera.dimensions != volume.dimensions and self.points.viewer.side is not Side.AFTER:
            self._camera.dimensions = volume.dimensions
            reset(self._camera)
        ball = view.explanation.in_volume.ball if view.explanation and not self.points.gliding else None
        drawn, self._drawn = self._drawn, (volume, self.points.sprites, ball, self.points.gliding)
        if not self.points.gliding and all(map(operator.is_, drawn, self._drawn)):
            self._overlay.update()  # A click changes only that, and a big table's points are slow to draw.
            return
        self._ball_lines.setVisible(ball is not None)
        self._ball.setVisible(ball is not None and len(ball.faces) > 0)
        if ball:
            self._ball_lines.setData(pos=volume.to_box(ball.lines).reshape(-1, 3))
            if len(ball.faces):
                self._ball.setMeshData(vertexes=volume.to_box(ball.vertices), faces=ball.faces)
        self.follow()


class _Overlay(QWidget):
    """Text and wide lines are drawn by the raster engine, which does both smoothly on every OpenGL profile."""

    def __init__(self, volume: Volume) -> None:
        super().__init__(volume)
        self._volume = volume
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._volume.draw_overlay(painter)
