"""Writes names beside the points of a picture, each where it covers no other name and no point that matters."""

import cmath
from collections.abc import Iterator, Sequence
from itertools import chain

from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from knn_gui.ui.charts.figure import CENTER, fill, stroke, width_of, write
from knn_gui.ui.common.theme import scaled, see_through, theme

GAPS = (2, 16, 34, 56)  # between a point's marker and its name; past the first, a line joins them
TURNS = (0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6)  # in twelfths, from the direction that is asked for


class Labels:
    def __init__(self, painter: QPainter, area: QRectF) -> None:
        self._painter, self._area = painter, area
        self._taken: list[QRectF] = []
        self.written: dict[str, QRectF] = {}

    def keep_clear(self, at: QPointF, radius: float) -> None:
        self._taken.append(QRectF(at, at) + QMarginsF(radius, radius, radius, radius))

    def put(
        self, text: str, at: QPointF, radius: float, away: QPointF, spots: Sequence[QPointF] = (), strong: bool = False
    ) -> None:
        """On the first of the `spots` that is free, or else beside the point's marker. With no room it is left out."""
        painter = self._painter
        size = QSizeF(width_of(painter, text, strong=strong) + 4, scaled(15))
        for center, start in chain(((spot, None) for spot in spots), _around(at, radius, away, size)):
            place = QRectF(center - QPointF(size.width(), size.height()) / 2, size)
            if self._area.contains(place) and not any(map(place.intersects, self._taken)):
                if start is not None:
                    stroke(painter, see_through(theme().ink, 0.35))
                    edge = QPointF(
                        min(max(start.x(), place.left()), place.right()),
                        min(max(start.y(), place.top()), place.bottom()),
                    )
                    painter.drawLine(start, edge)
                fill(painter, place, see_through(theme().paper, 0.88), 3)
                write(painter, place, text, theme().ink, CENTER, strong=strong)
                self._taken.append(place)
                self.written[text] = place
                return


def _around(at: QPointF, radius: float, away: QPointF, size: QSizeF) -> Iterator[tuple[QPointF, QPointF | None]]:
    """Centers for a name of that size, each with the start of its line if it needs one."""
    first = cmath.phase(complex(away.x(), away.y()))
    for gap in GAPS:
        for turn in TURNS:
            way = cmath.rect(1, first + turn * cmath.pi / 6)
            across, down = way.real / max(abs(way.real), abs(way.imag)), way.imag / max(abs(way.real), abs(way.imag))
            reach = radius + scaled(gap)
            center = at + QPointF(across * (reach + size.width() / 2), down * (reach + size.height() / 2))
            yield center, None if gap == GAPS[0] else at + QPointF(way.real, way.imag) * radius
