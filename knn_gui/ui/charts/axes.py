"""Axes, lines with their key, and bars, for the figures."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPolygonF

from knn_gui.arrays import Floats, Ints
from knn_gui.ui.charts.figure import CENTER, LEFT, RIGHT, Align, fill, stroke, width_of, write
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
    knee: float | None = None  # Above it the scale turns logarithmic, so that it can hold both 0 and a steep peak.

    @staticmethod
    def up_to(high: float, text: Callable[[float], str], title: str = "", most: int = 4) -> "Scale":
        return Scale(0, high, [(value, text(value)) for value in round_values(0, high, most)], title)

    @staticmethod
    def holding(highest: float, usual: float, text: Callable[[float], str]) -> "Scale":
        """From 0. A few values far above the `usual` ones must not flatten those."""
        if highest <= 3 * usual or usual <= 0:
            return Scale.up_to(1.08 * highest, text)
        knee = usual / 3
        powers = range(math.floor(math.log10(knee)), math.ceil(math.log10(highest)) + 1)
        sizes = (1, 3) if len(powers) < 5 else (1,)
        values = [value for power in powers for size in sizes if knee <= (value := size * 10.0**power) <= 1.2 * highest]
        return Scale(0, 1.2 * highest, [(value, text(value)) for value in (0, *values)], knee=knee)

    def share(self, values: Floats | Ints | float) -> Floats:
        def warp(values: Floats | Ints | float) -> Floats:
            if self.knee:
                return np.asarray(np.arcsinh(np.divide(values, self.knee)))
            return np.asarray(np.log(values) if self.logarithmic else values)

        return np.asarray((warp(values) - warp(self.low)) / (warp(self.high) - warp(self.low)))

    def value(self, share: float) -> float:
        if self.logarithmic:
            return float(self.low * (self.high / self.low) ** share)
        return self.low + share * (self.high - self.low)


@dataclass(frozen=True, eq=False)
class Line:
    name: str
    xs: Floats | Ints
    ys: Floats | Ints
    color: str | QColor
    dashed: bool = False


class Axes:
    """Drawn as it is made, with its lines, of which the first lies on top. `box` is what is left for the data."""

    def __init__(self, painter: QPainter, area: QRectF, across: Scale, up: Scale, lines: Sequence[Line] = ()) -> None:
        self._painter, self.across, self.up = painter, across, up
        line, area = scaled(16), _below_key(painter, area, lines)
        left = max((width_of(painter, text) for _, text in up.ticks), default=0) + 6 + (line if up.title else 0)
        box = self.box = area.adjusted(left, line / 2 + 2, -line, -line * (1 + bool(across.title)) - 4)
        reached = math.inf
        for value, text in up.ticks:
            y = self.at(across.low, value).y()
            stroke(painter, blend(theme().line, 0.7))
            painter.drawLine(QPointF(box.left(), y), QPointF(box.right(), y))
            if y < reached:
                write(painter, QRectF(area.left(), y - line / 2, left - 6, line), text, theme().muted, RIGHT)
                reached = y - 0.8 * line
        reached = -math.inf
        for value, text in across.ticks:
            width = width_of(painter, text)
            x = min(self.at(value, up.low).x(), area.right() - width / 2)
            if x - width / 2 > reached:
                write(painter, QRectF(x - width / 2, box.bottom() + 3, width, line), text, theme().muted, CENTER)
                reached = x + width / 2 + 4
        write(
            painter, QRectF(area.left(), area.bottom() - line, area.width(), line), across.title, theme().muted, CENTER
        )
        write_upright(painter, QRectF(area.left(), area.top(), line, area.height() - line), up.title)
        for each in reversed(lines):
            stroke(painter, each.color, 1.5 if each.dashed else 2, each.dashed)
            places = self.places(each.xs, each.ys)[:: 1 + len(each.xs) // 2000]
            painter.drawPolyline(QPolygonF([QPointF(*place) for place in places]))

    def at(self, x: float, y: float) -> QPointF:
        return QPointF(*self.places(np.array([x]), np.array([y]))[0])

    def places(self, xs: Floats | Ints, ys: Floats | Ints) -> Floats:
        box = self.box
        across, up = self.across.share(xs), self.up.share(ys)
        return np.column_stack([box.left() + across * box.width(), box.bottom() - up * box.height()])

    def x_at(self, point: QPointF) -> float:
        return self.across.value(min(1.0, max(0.0, (point.x() - self.box.left()) / self.box.width())))

    def mark_x(self, x: float) -> None:
        stroke(self._painter, theme().ink, 1, dashed=True)
        self._painter.drawLine(self.at(x, self.up.low), self.at(x, self.up.high))


def _below_key(painter: QPainter, area: QRectF, lines: Sequence[Line]) -> QRectF:
    """The names stand above the chart, where no line can cross them."""
    height, sample = scaled(16), scaled(14)
    x, bottom = area.right(), area.top()
    for line in (line for line in lines if line.name):
        width = min(width_of(painter, line.name), area.width() - sample - 4)
        if x + sample + 4 + width > area.right():
            x, bottom = area.left(), bottom + height
        stroke(painter, line.color, 1.5 if line.dashed else 2, line.dashed)
        painter.drawLine(QPointF(x, bottom - height / 2), QPointF(x + sample, bottom - height / 2))
        write(painter, QRectF(x + sample + 4, bottom - height, width, height), line.name, theme().ink)
        x += sample + 4 + width + scaled(12)
    return area.adjusted(0, bottom - area.top(), 0, 0)


def write_upright(painter: QPainter, place: QRectF, text: str, align: Align = CENTER) -> None:
    painter.save()
    painter.translate(place.bottomLeft())
    painter.rotate(-90)
    write(painter, QRectF(0, 0, place.height(), place.width()), text, theme().muted, align)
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
