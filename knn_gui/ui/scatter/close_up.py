"""The textbook picture of LMNN around the selected row: its targets, its impostors and the margin, all labelled."""

import math

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from knn_gui.arrays import Floats
from knn_gui.language import tr
from knn_gui.learning.view.lesson import RowLesson, Surroundings
from knn_gui.session import Session
from knn_gui.ui.charts.figure import CENTER, Align, Figure, fill, stroke, width_of, write
from knn_gui.ui.common.symbols import Style, draw_symbol
from knn_gui.ui.common.theme import blend, scaled, see_through, theme
from knn_gui.ui.scatter.annotations import PICK_PIXELS, draw_selected

MOST_ARROWS = 12


class CloseUp(Figure):
    def __init__(self, session: Session, before: bool) -> None:
        super().__init__(tr("Close-up"), "close_up_before" if before else "close_up_after")
        self.title, self.insets = "", QMarginsF()
        self._session, self._before = session, before
        self._places: Floats = np.empty((0, 2))
        session.after.changed.connect(self.update)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        view = self._session.after.view
        area = area if self.for_file else area.marginsRemoved(self.insets)
        if view is None or (lesson := view.lesson) is None:
            self._places = np.empty((0, 2))
            has_row = self._session.selection.row is not None
            text = tr("LMNN did not learn from this row.") if has_row else tr("Select a row to see its surroundings.")
            write(painter, area, text, theme().muted, CENTER)
            return
        side = lesson.before if self._before else lesson.after
        # Each side is zoomed to its own margin, so that its targets can be told apart. The bar gives the scale.
        center, per_unit = area.center(), min(area.width(), area.height() - scaled(36)) / 2 / (1.22 * side.shell_radius)
        painter.setClipRect(area)
        for radius, color, dashed in (
            (side.shell_radius, blend(theme().accent, 0.1), True),
            (side.target_radius, theme().paper, False),
        ):
            stroke(painter, theme().accent if dashed else theme().muted, 1, dashed)
            painter.setBrush(blend(color, 1))
            painter.drawEllipse(center, radius * per_unit, radius * per_unit)
        places = self._places = (side.places * (per_unit, -per_unit)).clip(-1e5, 1e5) + center.toTuple()
        labels, size = view.dataset.labels[lesson.rows].tolist(), scaled(9)
        matters = lesson.is_target | side.is_impostor
        for at in np.argsort(matters, kind="stable").tolist():
            if lesson.is_target[at]:
                stroke(painter, theme().ink, 1.1)
                painter.drawLine(center, QPointF(*places[at]))
            draw_symbol(painter, QPointF(*places[at]), labels[at], size, Style.SOLID if matters[at] else Style.FADED)
        impostors = np.flatnonzero(side.is_impostor)
        for at in impostors[:: 1 + len(impostors) // MOST_ARROWS]:
            _draw_arrow(painter, places[at], side.places[at] * (1, -1), size)
        draw_selected(painter, center, int(view.dataset.labels[lesson.row]), 0.8 * size)
        self._draw_labels(painter, area, lesson, side, per_unit)

    def _draw_labels(
        self, painter: QPainter, area: QRectF, lesson: RowLesson, side: Surroundings, per_unit: float
    ) -> None:
        inner, count = area.adjusted(8, 0, -8, -4), len(side.impostors)
        across = (side.shell_radius + side.target_radius) / 2 * per_unit * math.sqrt(0.5)
        in_margin = np.array([[area.center().x() + across, area.center().y() - across]])
        _call_out(painter, inner, Align.AlignTop | Align.AlignRight, tr("margin"), in_margin)
        targets = tr("targets, pulled in")
        _call_out(painter, inner, Align.AlignBottom | Align.AlignLeft, targets, self._places[lesson.is_target])
        impostors = tr("impostors: {count:,}, pushed out", count=count) if count else tr("no impostor")
        _call_out(painter, inner, Align.AlignBottom | Align.AlignRight, impostors, self._places[side.is_impostor])
        length = 10.0 ** math.floor(math.log10(60 / per_unit))
        length *= next(size for size in (5, 2, 1) if size * length * per_unit <= 60.01)
        start = inner.topLeft() + QPointF(0, scaled(9))
        stroke(painter, theme().muted)
        painter.drawLine(start, start + QPointF(length * per_unit, 0))
        beside = QRectF(start.x() + length * per_unit + 4, inner.top(), 80, scaled(18))
        write(painter, beside, f"{length:g}", theme().muted)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        view, gaps = self._session.after.view, np.hypot(*(self._places - event.position().toTuple()).T)
        is_drawn = view and view.lesson and len(view.lesson.rows) == len(gaps)
        if view and view.lesson and is_drawn and event.button() == Qt.MouseButton.LeftButton:
            row = int(view.lesson.rows[gaps.argmin()]) if gaps.min() <= scaled(PICK_PIXELS) else None
            self._session.selection.pick(view.dataset, row)


def _draw_arrow(painter: QPainter, place: Floats, outward: Floats, size: float) -> None:
    way = complex(*outward) / (abs(complex(*outward)) or 1)
    start, tip = (complex(*place) + way * size * reach for reach in (0.9, 2.2))
    stroke(painter, theme().ink, 1.1)
    for end in (start, tip - way * (4 + 3j), tip - way * (4 - 3j)):
        painter.drawLine(QPointF(tip.real, tip.imag), QPointF(end.real, end.imag))


def _call_out(painter: QPainter, area: QRectF, corner: Align, text: str, places: Floats) -> None:
    """In a corner, with a line to the nearest of the places."""
    width = min(width_of(painter, text) + 6, area.width() * (0.58 if corner & Align.AlignRight else 0.42))
    place = QRectF(area.right() - width if corner & Align.AlignRight else area.left(), area.top(), width, scaled(18))
    if corner & Align.AlignBottom:
        place.moveBottom(area.bottom())
    if len(places):
        nearest = places[np.hypot(*(places - place.center().toTuple()).T).argmin()]
        stroke(painter, see_through(theme().ink, 0.45))
        painter.drawLine(
            QPointF(place.center().x(), place.top() if corner & Align.AlignBottom else place.bottom()),
            QPointF(*nearest),
        )
    fill(painter, place, see_through(theme().paper, 0.85), 3)
    write(painter, place, text, theme().ink, CENTER)
