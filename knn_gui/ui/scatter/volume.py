"""The 3D scatter."""

import math
import operator

import numpy as np
from OpenGL import GL
from pyqtgraph import Vector
from pyqtgraph.opengl import GLLinePlotItem, GLMeshItem, GLViewWidget
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QImage,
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
from knn_gui.ui.common.pictures import RATIO
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.widgets import described
from knn_gui.ui.scatter.annotations import draw_annotations, hover_html, row_at
from knn_gui.ui.scatter.frame import Frame
from knn_gui.ui.scatter.markers import Markers
from knn_gui.ui.scatter.stage import MOVING_ROWS, Stage

DISTANCE, ELEVATION = 9.0, 14
LABEL_ROOM = 38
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
    def __init__(self, stage: Stage) -> None:
        super().__init__()
        described(self, tr("3D view"), "", "scatter")
        self.setAccessibleDescription(tr("Drag or use the arrow keys to rotate. Right-drag pans, and the wheel zooms."))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setBackgroundColor(theme().paper)
        self.setMinimumSize(160, 120)
        self._stage = stage
        self._frame: Frame | None = None
        self._drawn: tuple[object, ...] = (None,)  # the projection first, then what else the points depend on
        self._dimensions, self._zoom = 0, 1.0
        self._pressed_at = self._last_at = QPointF()
        self._dragged = False
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self.update)

        outline = blend(theme().ink, 0.5).getRgbF()
        self._grid = GLLinePlotItem(mode="lines", color=QColor(theme().grid).getRgbF(), glOptions=_BLENDED)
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
        stage.changed.connect(self._follow)
        self._follow()

    def reset_view(self) -> None:
        flat = self._dimensions < 3
        self._zoom = 1.0
        self.opts.update(center=Vector(0, 0, 0), distance=DISTANCE)
        self.opts.update(elevation=0 if flat else ELEVATION, azimuth=-90 if flat else -62)
        self._redraw()

    def zoom_to(self, center: Floats, rows: Ints) -> None:
        volume = self._stage.projection(False)
        x, y, z = at = volume.to_box(center)
        reach = np.linalg.norm(volume.to_box(volume.coordinates[rows]) - at, axis=1).max(initial=0.02)
        self.opts["center"], self._zoom = Vector(x, -z, y), max(1.0, float(0.85 / reach))
        self._redraw()

    def viewMatrix(self) -> QMatrix4x4:
        """The second axis points up, as it does on the Map, and the third toward the viewer."""
        matrix: QMatrix4x4 = super().viewMatrix()
        matrix.rotate(90, 1, 0, 0)
        return matrix

    def projectionMatrix(self, region: tuple[int, ...], viewport: tuple[int, ...]) -> QMatrix4x4:
        """Raised a little, since the labels hang below the box."""
        matrix = QMatrix4x4()
        matrix.translate(0, scaled(LABEL_ROOM) / max(1, self.height()), 0)
        matrix *= super().projectionMatrix(region, viewport)
        return matrix

    def project(self, places: Floats) -> Floats:
        """From the box to logical pixels."""
        area = self.getViewport()
        camera = np.array((self.projectionMatrix(area, area) * self.viewMatrix()).data()).reshape(4, 4)
        clip = places @ camera[:3] + camera[3]
        flat = clip[:, :2] / np.where(clip[:, 3:] > 1e-3, clip[:, 3:], np.nan)
        return np.asarray((flat * (1, -1) + 1) / 2 * (self.width(), self.height()))

    def to_screen(self, rows: Ints) -> Floats:
        return self.project(self._stage.in_volume(rows))

    def draw_overlay(self, painter: QPainter) -> None:
        view = self._stage.view
        if view and self._frame:
            self._frame.draw_labels(painter, self.project, QRectF(self.rect()))
            if view.explanation:
                point = self.project(view.scene.volume.to_box(view.explanation.in_volume.at[None]))[0]
                draw_annotations(painter, self._stage, self.to_screen, point)

    def snapshot(self) -> QImage:
        self._rest.stop()
        self.grabFramebuffer()  # A view that was never shown has no context yet.
        self.makeCurrent()
        size = QSize(self.width() * RATIO, self.height() * RATIO)
        buffer = QOpenGLFramebufferObject(size)
        buffer.bind()
        GL.glViewport(0, 0, size.width(), size.height())
        self._paint_at(RATIO)
        image = buffer.toImage()
        buffer.release()
        del buffer
        self.doneCurrent()
        image.setDevicePixelRatio(RATIO)
        with QPainter(image) as painter:
            self.draw_overlay(painter)
        return image

    def paintGL(self) -> None:
        self._paint_at(self.devicePixelRatioF())

    def resizeGL(self, width: int, height: int) -> None:
        self._overlay.setGeometry(self.rect())
        self._thin_out()
        self._fit()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            row = row_at(self._stage, self.to_screen, QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), "" if row is None else hover_html(self._stage, row, False), self)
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
        self.turn(step.x(), step.y(), panning)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._dragged and event.button() == Qt.MouseButton.LeftButton:
            self._stage.pick(row_at(self._stage, self.to_screen, event.position()))
        elif not self._dragged and event.button() == Qt.MouseButton.RightButton:
            self.customContextMenuRequested.emit(event.position().toPoint())

    def wheelEvent(self, event: QWheelEvent) -> None:
        # What is under the pointer stays there.
        before = self._zoom
        self._magnify(event.angleDelta().y() / 120)
        shift = (event.position() - QRectF(self.rect()).center()) * (1 - self._zoom / before)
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
        self._thin_out()
        self._redraw()

    def _magnify(self, notches: float) -> None:
        self._zoom = min(200.0, max(0.3, self._zoom * 1.15**notches))
        self._thin_out()
        self._redraw()

    def _thin_out(self) -> None:
        """Draw only some of a big table's rows, until the picture has been at rest for a moment."""
        if self._stage.sprites and len(self._stage.sprites.rows) > MOVING_ROWS:
            self._rest.start()

    def _redraw(self) -> None:
        self._fit()
        if self._frame:
            eye = self.viewMatrix().inverted()[0].column(3)
            self._grid.setData(pos=self._frame.grid(np.array([eye.x(), eye.y(), eye.z()])))
        self.update()
        self._overlay.update()

    def _fit(self) -> None:
        """The lens that just takes in the box and its labels, from any side. Zooming only narrows it."""
        half = self._frame.half if self._frame else np.ones(3)
        across, up = half[:2]
        if self._dimensions == 3:
            across = 1.05 * math.hypot(half[0], half[2])
            up = 1.02 * (up * math.cos(math.radians(ELEVATION)) + across * math.sin(math.radians(ELEVATION)))
        room = max(40, self.width() - scaled(190)) / across, max(40, self.height() - scaled(LABEL_ROOM)) / up
        self.opts["fov"] = 2 * math.degrees(math.atan(self.width() / (min(room) * self._zoom * DISTANCE)))

    def _paint_at(self, ratio: float) -> None:
        stage = self._stage
        if stage.sprites:
            rows = stage.sprites.rows[: MOVING_ROWS if stage.gliding or self._rest.isActive() else None]
            self._markers.ratio = ratio
            self._markers.place(stage.sprites, stage.in_volume(rows))
        self.paint(region=self.getViewport(), viewport=self.getViewport())

    def _follow(self) -> None:
        view = self._stage.view
        if view is None:
            return
        volume = view.scene.volume
        if self._drawn[0] is not volume:
            self._frame = Frame(view.dataset, volume)
            self._thin_out()
        if self._dimensions != volume.dimensions:
            self._dimensions = volume.dimensions
            self.reset_view()
        ball = view.explanation.in_volume.ball if view.explanation and not self._stage.gliding else None
        drawn, self._drawn = self._drawn, (volume, self._stage.sprites, ball, self._stage.gliding)
        if not self._stage.gliding and all(map(operator.is_, drawn, self._drawn)):
            self._overlay.update()  # A click changes only that, and a big table's points are slow to draw.
            return
        self._ball_lines.setVisible(ball is not None)
        self._ball.setVisible(ball is not None and len(ball.faces) > 0)
        if ball:
            self._ball_lines.setData(pos=volume.to_box(ball.lines).reshape(-1, 3))
            if len(ball.faces):
                self._ball.setMeshData(vertexes=volume.to_box(ball.vertices), faces=ball.faces)
        self._redraw()


class _Overlay(QWidget):
    """Text and wide lines are drawn by the raster engine, which does both smoothly on every OpenGL profile."""

    def __init__(self, volume: Volume) -> None:
        super().__init__(volume)
        self._volume = volume
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._volume.draw_overlay(painter)
