"""Placing rows around one at the center, each at its true distance."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPainter

from knn_gui.arrays import Bools, Floats
from knn_gui.ui.charts.figure import stroke
from knn_gui.ui.common.theme import theme
from knn_gui.ui.common.thumbnails import draw_thumbnail

MOST_SPREAD = 90
_TURNS = np.radians(np.outer(np.arange(61), [3, -3]).ravel()[1:])


def spread(radii: Floats, directions: Floats, has_spokes: Bools, sizes: Floats) -> NDArray[np.complex128]:
    """Each row's step from the center. It is turned as little as keeps it clear of the rows and spokes before it."""
    angles = np.arctan2(directions[:, 1], directions[:, 0])
    steps = np.asarray(radii * np.exp(1j * angles), np.complex128)
    order = np.argsort(~has_spokes, kind="stable")[:MOST_SPREAD]
    between_spokes = min(0.55, math.pi / max(1, int(has_spokes.sum())))
    for done, at in enumerate(order.tolist()[1:], 1):
        tries, others = radii[at] * np.exp(1j * (angles[at] + _TURNS))[:, None], steps[order[:done]]
        clearance = (2 * np.abs(tries - others) / (sizes[at] + sizes[order[:done]])).min(axis=1)
        if has_spokes[at]:
            clearance = np.minimum(clearance, np.abs(np.angle(tries * others.conj())).min(axis=1) / between_spokes)
        steps[at] = tries[clearance.clip(max=1).argmax(), 0]
    return steps


def square_at(center: QPointF, side: float) -> QRectF:
    return QRectF(center - QPointF(side, side) / 2, QSizeF(side, side))


def draw_center(painter: QPainter, center: QPointF, image: QImage, label: int, side: float) -> None:
    place = square_at(center, side)
    draw_thumbnail(painter, place, image, label)
    stroke(painter, theme().ink, 2)
    painter.drawRoundedRect(place.adjusted(-3, -3, 3, 3), 5, 5)
