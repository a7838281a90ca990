"""The textbook picture of LMNN around one row: its targets, its impostors and the margin, counted in a key."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QHideEvent, QMouseEvent, QPainter, QShowEvent

from knn_gui.arrays import Floats
from knn_gui.data.dataset import Dataset
from knn_gui.data.values.categories import NONE
from knn_gui.language import tr, tr_count
from knn_gui.learning.inspection.margin import Margin, RowLesson
from knn_gui.session.results.viewer import Side, View
from knn_gui.ui.charts.figure import RIGHT, Figure, stroke, width_of, write, write_lines
from knn_gui.ui.common.symbols import draw_symbol
from knn_gui.ui.common.theme import blend, scaled, see_through, theme
from knn_gui.ui.common.thumbnails import draw_thumbnail, thumbnail
from knn_gui.ui.common.words import distance_text
from knn_gui.ui.neighbors.orbit import draw_center, spread, square_at
from knn_gui.ui.scatter.annotations import PICK_PIXELS, row_html
from knn_gui.ui.scatter.display import Mode
from knn_gui.ui.scatter.points import Points

EDGE, EDGE_ALONE = 1.45, 1.12  # of the picture, in radii of the margin; alone, it needs no room to push rows out to
MARKER, PICTURE, MOST_PICTURES = 9, 30, 8
CROWD = 40  # Past so many rows, their markers are smaller.
KEY_LINES = 4


class _Radii(NamedTuple):
    """In radii of the margin, so that two metrics with different units can share a picture."""

    of_rows: dict[int, float]
    of_targets: float

    @staticmethod
    def of(lesson: RowLesson, margin: Margin) -> "_Radii":
        radii = (margin.distances / margin.shell_radius).tolist()
        return _Radii(dict(zip(lesson.rows.tolist(), radii, strict=True)), margin.target_radius / margin.shell_radius)


class CloseUp(Figure):
    """Both halves draw the same rows in the same directions, so that the eye can follow each."""

    mode = Mode.CLOSE_UP

    def __init__(self, points: Points) -> None:
        self._is_before = points.viewer.side is Side.BEFORE
        super().__init__(tr("Close-up"), "close_up_before" if self._is_before else "close_up_after")
        self.title, self.insets = "", QMarginsF()
        self.places = np.empty((0, 2))  # of the lesson's rows, as last drawn
        self.center, self.shell = QPointF(), 0.0
        self._points, self._viewer = points, points.session.after
        self._view: View | None = None
        self._earlier: _Radii | None = None  # which the rows glide from
        self._turned: tuple[object, NDArray[np.complex128]] | None = None
        self._viewer.changed.connect(self.follow)
        points.changed.connect(self.follow)
        self.setMouseTracking(True)

    @property
    def lesson(self) -> RowLesson | None:
        return self._view.lesson if self._view else None

    @property
    def margin(self) -> Margin | None:
        if (lesson := self.lesson) is None:
            return None
        return lesson.before if self._is_before else lesson.after or lesson.before

    def follow(self) -> None:
        view, old, margin = self._viewer.view, self._view, self.margin
        if view is not old:
            self._view, self._earlier = view, None
            if view and view.lesson and old and old.lesson and margin and view.lesson.row == old.lesson.row:
                self._earlier = _Radii.of(old.lesson, margin)
        self.update()

    def key(self) -> list[str]:
        """What was measured, in this metric's unit."""
        lesson, margin = self.lesson, self.margin
        if self._view is None or lesson is None or margin is None:
            return []
        targets = tr_count(
            "{count:,} target, {distance} away ({metric})",
            "{count:,} targets, within {distance} ({metric})",
            int(lesson.is_target.sum()),
            distance=distance_text(margin.target_radius),
            metric=tr("Euclidean") if margin is lesson.before else self._view.settings.short_title(),
        )
        impostors = tr_count("{count:,} impostor", "{count:,} impostors", margin.impostors)
        if margin is not lesson.before:
            impostors = tr("{impostors}; before, {before:,}", impostors=impostors, before=lesson.before.impostors)
        if (drawn := int(margin.is_impostor.sum())) < margin.impostors:
            impostors += " " + tr("({count:,} drawn)", count=drawn)
        # The two metrics have different units, and only this ratio compares them.
        edge, times = distance_text(margin.shell_radius), margin.shell_radius / (margin.target_radius or math.nan)
        shell = tr("Margin to {distance}", distance=edge)
        if times < 1000:
            shell = tr("Margin to {distance}: {times:.1f} × as far", distance=edge, times=times)
        return [targets, shell, impostors, tr("Lines to the rows that vote")]

    def draw(self, painter: QPainter, area: QRectF) -> None:
        area = area if self.for_file else area.marginsRemoved(self.insets)
        view, lesson, margin = self._view, self.lesson, self.margin
        if view is None or lesson is None or margin is None:
            self.places = np.empty((0, 2))
            text = tr("This row has no classmates to pull in.") if view and view.request.with_lesson else ""
            write_lines(painter, area.adjusted(10, 10, -10, 0), text, theme().muted)
            return
        key_area = QRectF(area.left() + 10, area.bottom() - scaled(17) * KEY_LINES - 6, area.width() - 20, scaled(17))
        room = max(30.0, min(area.width(), key_area.top() - area.top()) / 2 - scaled(14))
        edge = EDGE if self._is_before or lesson.after else EDGE_ALONE
        self.center, self.shell = QPointF(area.center().x(), (area.top() + key_area.top()) / 2), room / edge

        radii, target_radius = self._radii_now(lesson, margin)
        self._draw_margin(painter, self.center, self.shell, target_radius * self.shell)
        has_pictures = view.dataset.has_pictures
        ways = self._ways(lesson, scaled(PICTURE if has_pictures else MARKER + 5))
        steps = ways * radii.clip(max=edge) * self.shell
        self.places = np.column_stack([steps.real, -steps.imag]) + self.center.toTuple()
        # A row that merely votes under the other metric has no part in this half.
        is_drawn = lesson.is_target | margin.votes | lesson.before.is_impostor | (lesson.after or margin).is_impostor
        self.places[~is_drawn] = np.nan
        is_far = is_drawn & (radii > edge)
        stroke(painter, see_through(theme().ink, 0.7 if margin.votes.sum() <= 15 else 0.25), 1.1)
        painter.drawLines([QLineF(self.center, QPointF(*place)) for place in self.places[margin.votes]])
        for at in np.flatnonzero(is_far).tolist():
            _draw_chevron(painter, QPointF(*self.places[at]), complex(ways[at]).conjugate())
        self._draw_rows(painter, view.dataset, lesson, margin)
        self._draw_key(painter, key_area, int(view.dataset.looks[lesson.row]), bool(is_far.any()))

    def tip_at(self, at: QPointF) -> str:
        view, lesson, margin = self._view, self.lesson, self.margin
        if view is None or lesson is None or margin is None or (place := self._place_at(at)) is None:
            return ""
        row = int(lesson.rows[place])
        lines = [tr("Distance: {distance}", distance=distance_text(margin.distances[place]))]
        if lesson.is_target[place] or margin.is_impostor[place]:
            lines.insert(0, tr("A target") if lesson.is_target[place] else tr("An impostor"))
        return f"{row_html(view.dataset, row)}<p><b>{'<br>'.join(lines)}</b></p>"

    def showEvent(self, event: QShowEvent) -> None:
        self._viewer.watch(id(self), True, with_lesson=True)
        self.follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self._viewer.watch(id(self), False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_on_row = self._place_at(event.position()) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_on_row else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        place = self._place_at(event.position())
        if self._view and self.lesson and place is not None and event.button() == Qt.MouseButton.LeftButton:
            self._points.session.selection.pick(self._view.dataset, int(self.lesson.rows[place]))

    def _place_at(self, at: QPointF) -> int | None:
        if self.lesson is None or len(self.places) != len(self.lesson.rows):
            return None
        gaps = np.nan_to_num(np.hypot(*(self.places - at.toTuple()).T), nan=np.inf)
        return int(gaps.argmin()) if gaps.min() <= scaled(PICK_PIXELS) else None

    def _radii_now(self, lesson: RowLesson, margin: Margin) -> tuple[Floats, float]:
        end, progress = _Radii.of(lesson, margin), self._points.progress
        start = self._earlier if self._earlier and progress < 1 else end
        beyond = 1.05 * EDGE  # A row that ends far away must still be seen to move.
        ends = np.array(list(end.of_rows.values())).clip(max=beyond)
        starts = np.array([start.of_rows.get(row, radius) for row, radius in end.of_rows.items()]).clip(max=beyond)
        return starts + progress * (ends - starts), start.of_targets + progress * (end.of_targets - start.of_targets)

    def _ways(self, lesson: RowLesson, size: float) -> NDArray[np.complex128]:
        """Unit steps, turned as little as keeps the rows apart before learning."""
        key = lesson, round(self.shell)
        if self._turned is None or self._turned[0] != key:
            radii = (lesson.before.distances / lesson.before.shell_radius).clip(1e-3, EDGE) * self.shell
            steps = spread(radii, lesson.directions, lesson.is_target, np.full(len(radii), size))
            self._turned = key, steps / radii
        return self._turned[1]

    def _draw_margin(self, painter: QPainter, center: QPointF, outer: float, inner: float) -> None:
        stroke(painter, theme().accent, 1.2, dashed=True)
        painter.setBrush(blend(theme().accent, 0.12))
        painter.drawEllipse(center, outer, outer)
        stroke(painter, theme().muted)
        painter.setBrush(blend(theme().paper, 1))
        painter.drawEllipse(center, inner, inner)

    def _draw_rows(self, painter: QPainter, dataset: Dataset, lesson: RowLesson, margin: Margin) -> None:
        """The center comes before its targets, which may have been pulled in very close to it."""
        is_drawn = np.isfinite(self.places[:, 0])
        for at in np.flatnonzero(is_drawn & ~lesson.is_target)[::-1].tolist():
            self._draw_row(painter, dataset, lesson, margin, at)
        self._draw_center(painter, dataset, lesson.row)
        for at in np.flatnonzero(lesson.is_target).tolist():
            self._draw_row(painter, dataset, lesson, margin, at)

    def _draw_row(self, painter: QPainter, dataset: Dataset, lesson: RowLesson, margin: Margin, at: int) -> None:
        row, place = int(lesson.rows[at]), QPointF(*self.places[at])
        label, image = int(dataset.looks[row]), thumbnail(dataset, row) if at < MOST_PICTURES else None
        size = scaled(MARKER) * (1 if len(lesson.rows) <= CROWD or lesson.is_target[at] else 0.65)
        if image:
            draw_thumbnail(painter, square_at(place, scaled(PICTURE)), image, label)
        else:
            draw_symbol(painter, place, label, size)
        if lesson.is_target[at] or margin.is_impostor[at]:
            _draw_role(painter, place, bool(lesson.is_target[at]), scaled(PICTURE / 1.3) if image else size)

    def _draw_center(self, painter: QPainter, dataset: Dataset, row: int) -> None:
        if image := thumbnail(dataset, row):
            draw_center(painter, self.center, image, int(dataset.looks[row]), scaled(PICTURE))
        else:
            draw_symbol(painter, self.center, int(dataset.looks[row]), 1.5 * scaled(MARKER))

    def _draw_key(self, painter: QPainter, line: QRectF, label: int, has_far_rows: bool) -> None:
        size = scaled(MARKER - 2)
        for number, text in enumerate(self.key()):
            place = line.translated(0, number * line.height())
            at = QPointF(place.left() + size, place.center().y())
            if number == 1:
                self._draw_margin(painter, at, size, size / 3)
            elif number == 3:
                stroke(painter, see_through(theme().ink, 0.7), 1.1)
                painter.drawLine(at - QPointF(size, 0), at + QPointF(size, 0))
            else:
                draw_symbol(painter, at, NONE if number else label, size)
                _draw_role(painter, at, number == 0, size)
            write(painter, place.adjusted(2 * size + 6, 0, 0, 0), text, theme().ink)
        if has_far_rows:
            text = tr("farther out")
            corner = QRectF(line.left(), line.top() - line.height(), line.width(), line.height())
            write(painter, corner, text, theme().muted, RIGHT)
            _draw_chevron(
                painter, QPointF(corner.right() - width_of(painter, text) - 2.2 * size - 6, corner.center().y()), 1
            )


def _draw_role(painter: QPainter, at: QPointF, is_target: bool, size: float) -> None:
    """A target has a ring, and an impostor a box."""
    if is_target:
        stroke(painter, theme().accent, scaled(18) / 10)
        painter.drawEllipse(at, 0.95 * size, 0.95 * size)
    else:
        stroke(painter, theme().ink, 1)
        painter.drawRect(square_at(at, 1.55 * size))


def _draw_chevron(painter: QPainter, place: QPointF, way: complex) -> None:
    """Beyond a row that stands at the picture's edge, since it is farther out than that."""
    tip, arm = complex(place.x(), place.y()) + way * scaled(13), way * scaled(4)
    corners = (tip - arm * (1 + 1j), tip, tip - arm * (1 - 1j))
    stroke(painter, theme().muted, 1.3)
    painter.drawPolyline([QPointF(corner.real, corner.imag) for corner in corners])
