"""Axes, lines with their names on them, and bars, for the figures."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPolygonF

from knn_gui.arrays import Floats, Ints
from knn_gui.ui.charts.figure import CENTER, LEFT, RIGHT, fill, stroke, width_of, write
from knn_gui.ui.common.theme import blend, scaled, theme

Ticks = Sequence[tuple[float, str]]


def round_values(low: float, high: float, most: int) -> list[float]:
    """At most about that many multiples of 1, 2 or 5 times a power of ten."""
    if not 1e-300 < high - low < math.inf:
        return []
    power = math.floor(math.log10((high - low) / most))
    step = next(size * 10.0**power for size in (1, 2, 5, 10, 20) if (high - low) / (size * 10.0**power) <= most)
    return [number * step for number in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)][: most + 1]


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ticks: Ticks
    title: str = ""
    logarithmic: bool = False

    @staticmethod
    def up_to(high: float, text: Callable[[float], str], title: str = "", most: int = 4) -> "Scale":
        return Scale(0, high, [(value, text(value)) for value in round_values(0, high, most)], title)

    def share(self, values: Floats | Ints | float) -> Floats:
        warp = np.log if self.logarithmic else np.asarray
        return np.asarray((warp(values) - warp(self.low)) / (warp(self.high) - warp(self.low)))

    def value(self, share: float) -> float:
        if self.logarithmic:
            return float(self.low * (self.high / self.low) ** share)
        return self.low + share * (self.high - self.low)


class Axes:
    """Drawn as it is made. `box` is what is left for the data."""

    def __init__(self, painter: QPainter, area: QRectF, across: Scale, up: Scale) -> None:
        self._painter, self.across, self.up = painter, across, up
        line = scaled(16)
        left = max((width_of(painter, text) for _, text in up.ticks), default=0) + 6 + (line if up.title else 0)
        box = self.box = area.adjusted(left, line / 2 + 2, -line, -line * (1 + bool(across.title)) - 4)
        self._taken: list[QRectF] = []
        self._lines: list[Floats] = []
        for value, text in up.ticks:
            y = self.at(across.low, value).y()
            stroke(painter, blend(theme().line, 0.7))
            painter.drawLine(QPointF(box.left(), y), QPointF(box.right(), y))
            write(painter, QRectF(area.left(), y - line / 2, left - 6, line), text, theme().muted, RIGHT)
        reached = -math.inf
        for value, text in across.ticks:
            x, width = self.at(value, up.low).x(), width_of(painter, text)
            if x - width / 2 > reached:
                write(painter, QRectF(x - width / 2, box.bottom() + 3, width, line), text, theme().muted, CENTER)
                reached = x + width / 2 + 4
        write(
            painter, QRectF(area.left(), area.bottom() - line, area.width(), line), across.title, theme().muted, CENTER
        )
        write_upright(painter, QRectF(area.left(), area.top(), line, area.height() - line), up.title)

    def at(self, x: float, y: float) -> QPointF:
        return QPointF(*self.places(np.array([x]), np.array([y]))[0])

    def places(self, xs: Floats | Ints, ys: Floats | Ints) -> Floats:
        box = self.box
        across, up = self.across.share(xs).clip(-1, 2), self.up.share(ys).clip(-1, 2)
        return np.column_stack([box.left() + across * box.width(), box.bottom() - up * box.height()])

    def x_at(self, point: QPointF) -> float:
        return self.across.value(min(1.0, max(0.0, (point.x() - self.box.left()) / self.box.width())))

    def line(self, xs: Floats | Ints, ys: Floats | Ints, color: str | QColor, dashed: bool = False) -> Floats:
        places = self.places(xs, ys)[:: 1 + len(xs) // 2000]
        self._painter.save()
        self._painter.setClipRect(self.box.adjusted(-3, -3, 3, 3))
        stroke(self._painter, color, 1.5 if dashed else 2, dashed)
        self._painter.drawPolyline(QPolygonF([QPointF(*place) for place in places]))
        self._painter.restore()
        self._lines.append(places)
        return places

    def name(self, places: Floats, text: str, color: str | QColor, along: float, above: bool = True) -> None:
        """Beside the line, near that share of the width, where the fewest lines and no other name are in the way."""
        box, height = self.box, scaled(15)
        width = min(width_of(self._painter, text, strong=True), box.width())
        spots = []
        for shift in (0, 0.15, -0.15, 0.3, -0.3, 0.45, -0.45, 0.6, -0.6):
            left = min(max(box.left() + (along + shift) * box.width() - width / 2, box.left()), box.right() - width)
            ys = np.interp(np.linspace(left, left + width, 24), places[:, 0], places[:, 1])
            for top in (ys.min() - height - 1, ys.max() + 1)[:: 1 if above else -1]:
                spots.append(QRectF(left, min(max(top, box.top() - height / 2), box.bottom() - height), width, height))
        if free := [spot for spot in spots if not any(spot.intersects(other) for other in self._taken)]:
            self._taken.append(min(free, key=self._crossings))
            write(self._painter, self._taken[-1], text, color, CENTER, strong=True)

    def _crossings(self, spot: QRectF) -> int:
        xs = np.linspace(spot.left(), spot.right(), 24)
        heights = (np.interp(xs, places[:, 0], places[:, 1]) for places in self._lines)
        return sum(bool(ys.min() < spot.bottom() - 2 and ys.max() > spot.top() + 2) for ys in heights)

    def mark_x(self, x: float) -> None:
        stroke(self._painter, theme().ink, 1, dashed=True)
        self._painter.drawLine(self.at(x, self.up.low), self.at(x, self.up.high))


def write_upright(painter: QPainter, place: QRectF, text: str) -> None:
    painter.save()
    painter.translate(place.bottomLeft())
    painter.rotate(-90)
    write(painter, QRectF(0, 0, place.height(), place.width()), text, theme().muted, CENTER)
    painter.restore()


@dataclass(frozen=True)
class Bar:
    name: str
    value: float
    text: str
    color: str | QColor
    margin: float = 0.0  # half of its interval


def draw_bars(painter: QPainter, area: QRectF, bars: Sequence[Bar], step: float, widest_name: float = 0.42) -> None:
    """A line for each, with its name on the left and its figure on the right."""
    if not bars:
        return
    left = min(max(width_of(painter, bar.name) for bar in bars), widest_name * area.width()) + 8
    right = max(width_of(painter, bar.text) for bar in bars) + 8
    unit = (area.width() - left - right) / (max(bar.value + bar.margin for bar in bars) or 1.0)
    for number, bar in enumerate(bars):
        line = QRectF(area.left(), area.top() + number * step, area.width(), step)
        write(painter, line.adjusted(0, 0, left - 8 - line.width(), 0), bar.name, theme().muted, LEFT)
        write(painter, line, bar.text, theme().muted, RIGHT)
        thickness = min(0.42 * step, scaled(12))
        start, middle = line.left() + left, line.center().y()
        fill(painter, QRectF(start, middle - thickness / 2, max(2.0, bar.value * unit), thickness), bar.color, 3)
        if bar.margin:
            stroke(painter, theme().ink)
            ends = (QPointF(start + max(0.0, bar.value + side * bar.margin) * unit, middle) for side in (-1, 1))
            painter.drawLine(*ends)
