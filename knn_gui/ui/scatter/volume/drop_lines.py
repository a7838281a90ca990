"""Lines from the selected rows down to the floor of the 3D view, where their depth can be read."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from knn_gui.arrays import Floats
from knn_gui.ui.charts.figure import fill, stroke
from knn_gui.ui.common.theme import see_through, theme
from knn_gui.ui.scatter.volume.frame import Frame
from knn_gui.ui.scatter.volume.lettering import ToScreen


def draw_drop_lines(painter: QPainter, frame: Frame, project: ToScreen, places: Floats) -> None:
    """The first of the `places` is the selected row's, and gets the strongest line."""
    if frame.count < 3:
        return
    feet = places * (1, 0, 1) - (0, frame.half[1], 0)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for number, (top, foot) in enumerate(zip(project(places), project(feet), strict=True)):
        if np.isfinite(top).all():
            color = see_through(theme().ink, 0.25 if number else 0.65)
            stroke(painter, color, 1, dashed=True)
            painter.drawLine(QPointF(*top), QPointF(*foot))
            fill(painter, QRectF(foot[0] - 3.5, foot[1] - 1.5, 7, 3), color, 2)
