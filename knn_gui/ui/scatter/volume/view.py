"""The 3D scatter."""

import math
import operator

import numpy as np
from OpenGL import GL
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
from knn_gui.learning.view.ball import Ball
from knn_gui.session.results.viewer import Side, View
from knn_gui.ui.charts.figure import sharpness, write
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.widgets import described
from knn_gui.ui.scatter.annotations import PICK_PIXELS, Lasso, draw_annotations, hover_html, row_at, rows_near
from knn_gui.ui.scatter.display import Tool, reset
from knn_gui.ui.scatter.points import MOVING_ROWS, Points
from knn_gui.ui.scatter.volume.drop_lines import draw_drop_lines
from knn_gui.ui.scatter.volume.frame import Frame
from knn_gui.ui.scatter.volume.lettering import LINE, Lettering, draw_lettering
from knn_gui.ui.scatter.volume.markers import Markers

DISTANCE = 7.0
MOST_ZOOM = 200.0
ALL_AROUND = np.arange(0.0, 180.0, 3)
MOST_DROP_LINES = 15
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
        self.setAccessibleDescription(
            tr("Drag or use the arrow keys to rotate. The wheel zooms, and right-drag then pans.")
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setBackgroundColor(theme().paper)
        self.setMinimumSize(160, 120)
        self.points, self.insets, self.saves = points, QMarginsF(), False
        self.frame: Frame | None = None
        self.lettering, self.names = Lettering([], []), dict[str, QRectF]()  # as last drawn
        self._drawn: tuple[object, ...] = (None,)  # the projection first, then what else the points depend on
        self._camera, self._lasso = points.camera, Lasso()
        self._file_size: QSizeF | None = None
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)  # The right button pans.
        self._pressed_at = self._last_at = QPointF()
        self._shift, self._focal_length = (0.0, 0.0), 1.0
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
        if self.frame:
            places, count = self.points.in_volume(rows), self.frame.count
            low, high = places.min(axis=0), places.max(axis=0)
            self._look_at((low + high) / 2, float((self.frame.half / (0.8 * (high - low) + 0.02))[:count].min()))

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
        return self.project(self._in_view(rows))

    def draw_overlay(self, painter: QPainter) -> None:
        view, area = self.points.view, self._area()
        if view is None or (frame := self.frame) is None:
            return
        self.lettering = draw_lettering(painter, frame, self.project, area)
        if frame.zoom > 1 and not self._file_size:
            note = QRectF(area.left() + 14, area.top(), area.width() - 28, scaled(LINE))
            write(painter, note, tr("Zoomed in, so some rows are outside the box. Ctrl+0 shows all."), theme().muted)
        at = None
        if view.explanation and view.in_volume:
            row, neighbors = view.explanation.row, view.explanation.neighbors
            own = (
                view.scene.volume.to_box(view.in_volume.at[None])
                if row is None
                else self.points.in_volume(np.array([row]))
            )
            places = frame.in_view(np.vstack([own, self.points.in_volume(neighbors[:MOST_DROP_LINES])]))
            draw_drop_lines(painter, frame, self.project, places)
            at = self.project(places[:1])[0]
        self.names = draw_annotations(painter, self.points, self.to_screen, area, at)
        self._lasso.draw(painter)

    def draw_for_file(self, painter: QPainter, area: QRectF) -> None:
        """The points are an image, and the words are drawn over it."""
        self._rest.stop()
        self.grabFramebuffer()  # A view that was never shown has no context yet.
        self._file_size = area.size()
        self.follow()
        self.makeCurrent()
        ratio = sharpness(painter)
        size = (area.size() * ratio).toSize()
        buffer = QOpenGLFramebufferObject(size)
        buffer.bind()
        GL.glViewport(0, 0, size.width(), size.height())
        self._paint_at(ratio)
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
        """The row that is under the pointer stays there, or else the place at the depth of the box's center."""
        near = rows_near(self.points, self.to_screen, event.position(), 4 * PICK_PIXELS)
        away = event.position() - QPointF(*self.project(np.zeros((1, 3)))[0])
        self._magnify(
            event.angleDelta().y() / 120,
            self._in_view(np.array(near[:1]))[0] if near else self._in_box(away.x(), away.y()),
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _TURNS:
            across, up = _TURNS[key]
            self.turn(-10 * across, 10 * up, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif key in _ZOOMS:
            self._magnify(_ZOOMS[key], np.zeros(3))
        else:
            event.ignore()

    def turn(self, across: float, down: float, panning: bool = False) -> None:
        camera = self._camera
        if not panning:
            camera.azimuth, camera.elevation = (
                camera.azimuth - across / 2,
                min(90.0, max(-90.0, camera.elevation + down / 2)),
            )
        if self.frame:
            self._look_at(self.frame.center - panning * self._in_box(across, down) / camera.zoom, camera.zoom)

    def _magnify(self, notches: float, still: Floats) -> None:
        if frame := self.frame:
            zoom = min(MOST_ZOOM, max(1.0, frame.zoom * 1.15**notches))
            self._look_at(frame.center + still * (1 / frame.zoom - 1 / zoom), zoom)

    def _look_at(self, center: Floats, zoom: float) -> None:
        x, y, z = center.tolist()
        self._camera.center, self._camera.zoom = (x, y, z), min(MOST_ZOOM, max(1.0, zoom))
        self._thin_out()
        self.points.display.camera_moved.emit()

    def _in_box(self, across: float, down: float) -> Floats:
        """A step on the screen as one in the box."""
        right, up, _ = np.array(self.viewMatrix().data()).reshape(4, 4)[:3, :3].T
        return np.asarray((across * right - down * up) * DISTANCE / self._focal_length)

    def _in_view(self, rows: Ints) -> Floats:
        places = self.points.in_volume(rows)
        return self.frame.in_view(places) if self.frame else places

    def _thin_out(self) -> None:
        """Draw only some of a big table's rows, until the picture has been at rest for a moment."""
        if self.points.sprites and len(self.points.sprites.rows) > MOVING_ROWS:
            self._rest.start()

    def follow(self) -> None:
        camera, view = self._camera, self.points.view
        self.opts.update(azimuth=camera.azimuth, elevation=camera.elevation, distance=DISTANCE)
        if view:
            self.frame = frame = Frame(view.dataset, view.scene.volume, camera)
            self._fit()
            eye = self.viewMatrix().inverted()[0].column(3)
            self._grid.setData(pos=frame.grid(np.array([eye.x(), eye.y(), eye.z()])))
            self._markers.cue = 1 / float(np.hypot(frame.half[0], frame.half[2])) * 1.3 if frame.count == 3 else 0.0
            self._place_ball(view, frame)
        self.update()
        self._overlay.update()

    def _area(self) -> QRectF:
        return QRectF(*self.getViewport()).marginsRemoved(QMarginsF() if self._file_size else self.insets)

    def _fit(self) -> None:
        """The lens that just takes in the box and its lettering, however it is turned about its upright axis."""
        if (frame := self.frame) is None:
            return
        camera, (_, _, width, height) = self._camera, self.getViewport()
        lines = 1 + any(makeup for _, makeup in frame.titles)
        left, below = scaled(46 + LINE * lines), scaled(26 + LINE * lines)
        room = self._area().adjusted(left, scaled(LINE + 2), -scaled(30), -below)
        azimuths = np.append(ALL_AROUND if frame.count == 3 else [], camera.azimuth)
        across, low, high = frame.outline(azimuths, camera.elevation, DISTANCE)
        self._focal_length = min(
            max(40.0, room.width()) / max(2 * across, 0.05), max(40.0, room.height()) / max(high - low, 0.02)
        )
        self._shift = (
            room.center().x() - width / 2,
            height / 2 - room.center().y() - self._focal_length * (low + high) / 2,
        )
        self.opts["fov"] = 2 * math.degrees(math.atan(width / 2 / self._focal_length))

    def _place_ball(self, view: View, frame: Frame) -> None:
        ball, to_box = self._shown_ball(view), view.scene.volume.to_box
        self._ball_lines.setVisible(ball is not None)
        self._ball.setVisible(ball is not None and len(ball.faces) > 0)
        if ball:
            self._ball_lines.setData(pos=frame.zoomed(to_box(ball.lines).reshape(-1, 3)))
            if len(ball.faces):
                self._ball.setMeshData(vertexes=frame.zoomed(to_box(ball.vertices)), faces=ball.faces)

    def _shown_ball(self, view: View) -> Ball | None:
        return view.in_volume.ball if view.in_volume and not self.points.gliding else None

    def _paint_at(self, ratio: float) -> None:
        points = self.points
        if points.sprites:
            rows = points.sprites.rows[: MOVING_ROWS if points.gliding or self._rest.isActive() else None]
            self._markers.ratio = ratio
            self._markers.place(points.sprites, self._in_view(rows))
        self.paint(region=self.getViewport(), viewport=self.getViewport())

    def _follow(self) -> None:
        view = self.points.view
        if view is None:
            return
        volume = view.scene.volume
        if self._drawn[0] is not volume:
            self._thin_out()
        is_current = view.dataset.table.as_read is self.points.session.document.dataset.table.as_read
        if is_current and self._camera.dimensions != volume.dimensions and self.points.viewer.side is not Side.AFTER:
            self._camera.dimensions = volume.dimensions
            reset(self._camera)
        drawn, self._drawn = self._drawn, (volume, self.points.sprites, self._shown_ball(view), self.points.gliding)
        if self.points.gliding or not all(map(operator.is_, drawn, self._drawn)):
            self.follow()
        else:
            self._overlay.update()  # A click changes only that, and a big table's points are slow to draw.


class _Overlay(QWidget):
    """Text and wide lines are drawn by the raster engine, which does both smoothly on every OpenGL profile."""

    def __init__(self, volume: Volume) -> None:
        super().__init__(volume)
        self._volume = volume
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._volume.draw_overlay(painter)
