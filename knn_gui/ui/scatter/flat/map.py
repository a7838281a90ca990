"""The Map: a flat view with the decision regions, or the predicted surface, behind the points."""

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QFontMetrics,
    QHideEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPolygonF,
    QResizeEvent,
    QShowEvent,
    QTransform,
)

from knn_gui.arrays import Floats, Ints
from knn_gui.data.target import FIRST_SHADE
from knn_gui.data.values.categories import NONE
from knn_gui.language import tr
from knn_gui.learning.view.projection import Projection
from knn_gui.learning.view.regions import Regions, Window
from knn_gui.session.results.viewer import Side
from knn_gui.ui.charts.axes import write_upright
from knn_gui.ui.charts.figure import ARROWS, CENTER, RIGHT, stroke, width_of, write
from knn_gui.ui.common.symbols import class_color, plain_looks
from knn_gui.ui.common.theme import Size, blend, font, scaled, see_through, theme
from knn_gui.ui.scatter.flat.drawing import Drawing
from knn_gui.ui.scatter.flat.view import FlatView
from knn_gui.ui.scatter.points import Points
from knn_gui.ui.scatter.ticks import axis_ticks, axis_title

FAINTEST, CLEAREST = 0.08, 0.2  # the tint of a vote that is split in half, and of a unanimous one
SURFACE_TINT = 0.34  # of a predicted number, whose shades are closer than the colors of classes
MOST_SLACK = 1.15  # of the plot, in lengths of the data's box
MOST_BORDERS = 12_000  # segments; past it the regions are specks, which lines would bury


class Map(FlatView):
    def __init__(self, points: Points, object_name: str = "map") -> None:
        super().__init__(points, tr("Map"), object_name)
        self.setAccessibleDescription(tr("Double-click to place a new point. Drag it, or move it with the arrow keys."))
        self._mapper = points.session.mappers[points.viewer]
        self._drawing = Drawing(self)
        self._frame: tuple[object, Projection] | None = None
        self._regions: tuple[Regions, QImage, QPainterPath] | None = None
        self._margin: tuple[Projection | None, float] = None, 0
        self._ask_soon = QTimer(self, singleShot=True, interval=0)
        self._ask_soon.timeout.connect(self._ask)
        self._mapper.changed.connect(self.update)

    @property
    def settled(self) -> bool:
        return not self._ask_soon.isActive()

    @property
    def is_refined(self) -> bool:
        return self.settled and not self._mapper.busy

    def bounds(self) -> tuple[Floats, Floats, float | None]:
        """On a table's own axes the frame stays as it was while rows are drawn, until the view is reset."""
        view = self.points.view
        if view is None:
            return np.zeros(2), np.ones(2), None
        plane = view.scene.plane
        own_axes = (
            view.dataset.table.as_read,
            view.dataset.second,
            view.dataset.roles.features,
            view.dataset.focus,
            view.settings.scaling,
            plane.features,
        )
        key = own_axes if plane.features else plane
        if self._frame is None or self._frame[0] != key:
            self._frame = key, plane
        plane = self._frame[1]
        pad = (plane.high - plane.low) * (0.3 if 0 < len(view.dataset.table.as_read) < 6 else 0.0)
        if plane.dimensions < 2:
            return np.r_[plane.low - pad, -1], np.r_[plane.high + pad, 1], None
        per_unit = plane.sides / (plane.high - plane.low)
        aspect = per_unit[1] / per_unit[0] if self.points.display.true_proportions else None
        return plane.low - pad, plane.high + pad, aspect

    def area(self) -> QRectF:
        """True proportions leave room to spare along one axis, of which a table's own axes take only a little."""
        room, view = super().area(), self.points.view
        slack = np.full(
            2, MOST_SLACK if view and view.scene.plane.features and len(view.dataset.table.as_read) else np.inf
        )
        if self.for_file:  # The regions are known only as far as the screen shows them.
            slack = np.minimum(slack, self._slack(self.room_on_screen()))
        width, height = room.size().toTuple() * np.minimum(1.0, slack / self._slack(room))
        return QRectF(room.center().x() - width / 2, room.center().y() - height / 2, width, height)

    def refit(self) -> None:
        self._frame = None

    def places(self, rows: Ints) -> Floats:
        return self.points.in_plane(rows)

    def margins(self) -> QMarginsF:
        return QMarginsF(self._left_margin(), 2, 8, scaled(36)) if self._has_axes() else QMarginsF(14, 2, 14, 4)

    def layer_key(self) -> object:
        return self.points.view and self.points.view.scene

    def follow(self) -> None:
        super().follow()
        if self._drawing.is_under_way:
            self._ask()  # before the repaint, so that the regions keep up with the mouse
        elif self.isVisible() and not self._ask_soon.isActive():
            self._ask_soon.start()

    def draw(self, painter: QPainter, _area: QRectF) -> None:
        if (view := self.points.view) is None or self.area().isEmpty():
            return
        painter.save()
        painter.setClipRect(self.area())
        self._draw_regions(painter)
        if view.explanation and view.in_plane and (ball := view.in_plane.ball) and not self.points.gliding:
            stroke(painter, theme().ink, scaled(14) / 10, dashed=True)
            # The regions count the row's own vote, and so may have another color here than its test gave.
            results = self.points.session.scorer.results
            is_blank = self._mapper.has_blanks and results and results.declines(view.explanation)
            tint = SURFACE_TINT if view.dataset.number else 0 if is_blank else 0.13
            painter.setBrush(see_through(blend(class_color(view.explanation.predicted), tint), 0.88))
            painter.drawPolygon(QPolygonF([QPointF(*place) for place in self.project(ball.vertices)]))
        painter.restore()
        self._draw_axes(painter)
        self.draw_rows(painter, self._drawing.selection_at())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._drawing.begin(event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not self._drawing.has_brush:
            self._drawing.place_point(event.position())
            self._drawing.carry_point()
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._drawing.go_on(event.position()):
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._drawing.end():
            super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        at, key = self._drawing.selection_at(), Qt.Key(event.key())
        if key in ARROWS and at is not None:
            self._drawing.place_point(QPointF(*(at + 5 * np.array(ARROWS[key]))))
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.follow()

    def showEvent(self, event: QShowEvent) -> None:
        self._ask_soon.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._ask_soon.stop()
        self.forget_layers()
        self._mapper.show(None)

    def _slack(self, room: QRectF) -> Floats:
        """The room's width and height, in those of the data's box when that just fits it."""
        low, high, aspect = self.bounds()
        if not aspect or room.isEmpty():
            return np.ones(2)
        pixels_per_unit = np.array([room.width() * aspect, room.height()]) / (high - low)
        return np.asarray(pixels_per_unit / pixels_per_unit.min())

    def _left_margin(self) -> float:
        """With room for the ticks of a column of large numbers."""
        view = self.points.view
        if view is None or view.scene.plane.dimensions < 2:
            return scaled(60)
        plane, measure = view.scene.plane, QFontMetrics(font(Size.SMALL)).horizontalAdvance
        if self._margin[0] is not plane:
            ticks = axis_ticks(view.dataset, plane, 1, plane.low[1], plane.high[1], 8)
            widest = max((measure(text) for _, text in ticks), default=0)
            self._margin = plane, min(scaled(100), max(scaled(60), widest + scaled(16) + 10))
        return self._margin[1]

    def _has_axes(self) -> bool:
        """The numbers of a drawing mean nothing to a hall."""
        view = self.points.view
        is_presented = self.points.display.presenting and self.points.viewer.side is Side.EXPLORE
        return not (is_presented and view and view.dataset.table.drawn and view.scene.plane.features)

    def _draw_axes(self, painter: QPainter) -> None:
        assert self.points.view is not None
        dataset, plane = self.points.view.dataset, self.points.view.scene.plane
        area, (low, size), line = self.area(), self.window_shown(), scaled(16)
        stroke(painter, theme().line)
        painter.drawRect(area)
        if not self._has_axes():
            return
        reached = 0.0
        for value, text in axis_ticks(
            dataset, plane, 0, low[0], low[0] + size[0], max(3, round(area.width() / scaled(70)))
        ):
            x, width = self.project(np.array([[value, 0.0]]))[0, 0], width_of(painter, text)
            if reached < x - width / 2 < area.right() + 8 - width:
                write(painter, QRectF(x - width / 2, area.bottom() + 2, width, line), text, theme().muted, CENTER)
                reached = x + width / 2 + 4
        name = QRectF(area.left(), area.bottom() + line + 2, area.width(), line)
        write(painter, name, axis_title(dataset, plane, 0), theme().muted, CENTER)
        if plane.dimensions < 2:
            return
        left = area.left() - self.margins().left()
        for value, text in axis_ticks(
            dataset, plane, 1, low[1], low[1] + size[1], max(2, round(area.height() / scaled(60)))
        ):
            y = self.project(np.array([[0.0, value]]))[0, 1]
            beside = QRectF(left + line + 4, y - line / 2, area.left() - left - line - 8, line)
            write(painter, beside, text, theme().muted, RIGHT)
        write_upright(painter, QRectF(left + 4, area.top(), line, area.height()), axis_title(dataset, plane, 1))

    def _draw_regions(self, painter: QPainter) -> None:
        regions, drawn_for, view = self._mapper.regions, self._mapper.drawn_for, self.points.view
        if regions is None or drawn_for is None or view is None:
            return
        # Outdated regions stay only where the axes still mean the same.
        same_file = (
            drawn_for.dataset.table.as_read is view.dataset.table.as_read
            and drawn_for.dataset.roles == view.dataset.roles
        )
        features = view.scene.plane.features
        same_axes = same_file and bool(features) and features == drawn_for.scene.plane.features
        if not same_axes and (drawn_for.scene is not view.scene or self.points.gliding):
            return
        if self._regions is None or self._regions[0] is not regions:
            self._regions = regions, region_image(regions), _border_path(regions)
        window = regions.window
        corners = [[window.left, window.bottom + window.height], [window.left + window.width, window.bottom]]
        top_left, bottom_right = (QPointF(*corner) for corner in self.project(np.array(corners)))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setOpacity(0.5 if self._mapper.stale and drawn_for.settings != view.settings else 1.0)
        place = QRectF(top_left, bottom_right)
        painter.drawImage(place, self._regions[1])
        from_shares = QTransform.fromTranslate(place.left(), place.bottom()).scale(place.width(), -place.height())
        stroke(painter, see_through(theme().ink, 0.9), scaled(10) / 10)  # Qt draws a line of one pixel far faster.
        painter.drawPath(from_shares.map(self._regions[2]))
        painter.setOpacity(1.0)

    def _ask(self) -> None:
        area, (low, size) = self.area(), self.window_shown()
        if self.isVisible() and not area.isEmpty():
            self._mapper.show(Window(*low.tolist(), *size.tolist()), area.width() / area.height())


def _border_path(regions: Regions) -> QPainterPath:
    """In shares of the regions' window."""
    window, path = regions.window, QPainterPath()
    if len(regions.borders) <= MOST_BORDERS:
        for start, end in ((regions.borders - (window.left, window.bottom)) / (window.width, window.height)).tolist():
            path.moveTo(*start)
            path.lineTo(*end)
    return path


def region_image(regions: Regions) -> QImage:
    """The clearer the vote, the stronger the tint. A slight blur turns the grid's steps into smooth boundaries."""
    classes = regions.classes
    looks, places = np.unique(plain_looks(classes), return_inverse=True)
    colors = np.array([blend(class_color(look), 1).getRgb() for look in looks.tolist()], np.float32)
    paper = np.array(blend(theme().paper, 1).getRgb(), np.float32)
    clarity = (2 * regions.shares - 1).clip(0, 1)
    tint = ((FAINTEST + (CLEAREST - FAINTEST) * clarity) * (0.7 if theme().dark else 1)).astype(np.float32)
    tint[classes == NONE] = 0
    tint[classes >= FIRST_SHADE] *= SURFACE_TINT / CLEAREST
    pixels = paper + (colors - paper).take(places.reshape(classes.shape), axis=0) * tint[..., None]
    padded = np.pad(pixels, ((1, 1), (1, 1), (0, 0)), "edge")
    across = padded[:, :-2] + 2 * padded[:, 1:-1] + padded[:, 2:]
    smooth = ((across[:-2] + 2 * across[1:-1] + across[2:]) / 16 + 0.5)[::-1].astype(np.uint8)
    return QImage(smooth.tobytes(), classes.shape[1], classes.shape[0], QImage.Format.Format_RGBX8888).copy()
