"""The legend of a number: its name, and its colors from one end of the scale to the other."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QLinearGradient, QPainter

from knn_gui.data.target import FIRST_SHADE, SHADES, NumberTarget
from knn_gui.ui.charts.figure import width_of, write
from knn_gui.ui.common.symbols import class_color
from knn_gui.ui.common.theme import scaled, theme
from knn_gui.ui.common.words import shortened

LENGTH, THICKNESS = 150, 9


def draw_color_scale(painter: QPainter, place: QRectF, name: str, number: NumberTarget) -> float:
    """On one line, from the left. Returns where it ends. An end that some rows lie beyond says so."""
    low, high = number.scale
    start = ("≤ " if np.nanmin(number.numbers) < low else "") + f"{low:,.10g}"
    end = ("≥ " if np.nanmax(number.numbers) > high else "") + f"{high:,.10g}"
    gap, name = scaled(6), shortened(name, 22)
    words = sum(width_of(painter, text) + gap for text in (name, start, end)) + gap
    length, rest = min(scaled(LENGTH), max(scaled(30), place.width() - words)), QRectF(place)

    def put(text: str, color: str) -> None:
        write(painter, rest, text, color)
        rest.setLeft(rest.left() + width_of(painter, text) + gap)

    put(name, theme().ink)
    put(start, theme().muted)
    bar = QRectF(rest.left(), rest.center().y() - scaled(THICKNESS) / 2, length, scaled(THICKNESS))
    shades = QLinearGradient(bar.topLeft(), bar.topRight())
    for shade in range(SHADES):
        shades.setColorAt(shade / (SHADES - 1), class_color(FIRST_SHADE + shade))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(shades)
    painter.drawRoundedRect(bar, 3, 3)
    rest.setLeft(bar.right() + gap)
    put(end, theme().muted)
    return rest.left()
