"""The textbook picture of LMNN around the selected row: its targets, its impostors and the margin, all labelled."""

import math

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF
from PySide6.QtGui import QPainter

from knn_gui.arrays import Floats
from knn_gui.language import tr
from knn_gui.learning.inspection.margin import Margin
from knn_gui.session import Session
from knn_gui.ui.charts.figure import CENTER, Align, fill, stroke, width_of, write
from knn_gui.ui.common.theme import blend, scaled, see_through, theme
from knn_gui.ui.neighbors.orbit import Drawn, Orbit
from knn_gui.ui.scatter.display import Mode

MOST_ARROWS = 12


class CloseUp(Orbit):
    mode = Mode.CLOSE_UP

    def __init__(self, session: Session, before: bool) -> None:
        super().__init__(session, tr("Close-up"), "close_up_before" if before else "close_up_after")
        self.title, self.insets, self._before = "", QMarginsF(), before
        session.after.changed.connect(self.follow)

    def follow(self) -> None:
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        view = self.session.after.view
        area = area if self.for_file else area.marginsRemoved(self.insets)
        if view is None or view.lesson is None or view.explanation is None:
            self.drawn = None
            has_row = self.session.selection.row is not None
            text = (
                tr("This row has no classmates to pull in.") if has_row else tr("Select a row to see its surroundings.")
            )
            write(painter, area, text, theme().muted, CENTER)
            return
        side = view.lesson.before if self._before else view.lesson.after
        around = side.surroundings
        # Each side is zoomed to its own margin, so that its targets can be told apart. The bar gives the scale.
        reach = max(1.18 * side.shell_radius, around.ring)
        drawn = self.arrange(view.dataset, around, area.adjusted(0, scaled(12), 0, -scaled(18)), reach)
        for radius, color, dashed in (
            (side.shell_radius, blend(theme().accent, 0.1), True),
            (side.target_radius, theme().paper, False),
        ):
            stroke(painter, theme().accent if dashed else theme().muted, 1, dashed)
            painter.setBrush(blend(color, 1))
            painter.drawEllipse(drawn.center, radius * drawn.per_unit, radius * drawn.per_unit)
        impostors = drawn.places[side.is_impostor]
        for place in impostors[:: 1 + len(impostors) // MOST_ARROWS]:
            _draw_arrow(painter, place, place - drawn.center.toTuple(), max(scaled(9), 0.6 * drawn.side))
        self.draw_rows(painter, area, view.explanation, side.is_target | side.is_impostor | around.votes)
        self._draw_labels(painter, area, side, drawn)

    def _draw_labels(self, painter: QPainter, area: QRectF, side: Margin, drawn: Drawn) -> None:
        per_unit = drawn.per_unit
        inner, count = area.adjusted(8, 0, -8, -4), len(side.impostors)
        across = (side.shell_radius + side.target_radius) / 2 * per_unit * math.sqrt(0.5)
        in_margin = np.array([[drawn.center.x() + across, drawn.center.y() - across]])
        _call_out(painter, inner, Align.AlignTop | Align.AlignRight, tr("margin"), in_margin)
        targets = tr("targets, pulled in")
        _call_out(painter, inner, Align.AlignBottom | Align.AlignLeft, targets, drawn.places[side.is_target])
        impostors = tr("impostors: {count:,}, pushed out", count=count) if count else tr("no impostor")
        _call_out(painter, inner, Align.AlignBottom | Align.AlignRight, impostors, drawn.places[side.is_impostor])
        length = 10.0 ** math.floor(math.log10(60 / per_unit))
        length *= next(size for size in (5, 2, 1) if size * length * per_unit <= 60.01)
        start = inner.topLeft() + QPointF(0, scaled(9))
        stroke(painter, theme().muted)
        painter.drawLine(start, start + QPointF(length * per_unit, 0))
        beside = QRectF(start.x() + length * per_unit + 4, inner.top(), 80, scaled(18))
        write(painter, beside, f"{length:g}", theme().muted)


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
