"""The 3D view's box: grid lines on the walls behind the points, and ticks and names along its outer edges."""

from collections.abc import Callable
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from knn_gui.arrays import Floats
from knn_gui.data.dataset import Dataset
from knn_gui.learning.view.projection import Projection
from knn_gui.ui.common.theme import Size, font, theme
from knn_gui.ui.scatter.ticks import axis_name, axis_ticks


class Frame:
    def __init__(self, dataset: Dataset, projection: Projection) -> None:
        self._count = projection.dimensions
        self.half = np.zeros(3)  # from the center to each wall
        self.half[: self._count] = projection.sides
        if self._count == 1:
            self.half[1] = 0.12
        self._names = [axis_name(dataset, projection, axis) for axis in range(self._count)]
        self._ticks: list[list[tuple[float, str]]] = [[], [], []]
        for axis, (low, high, side) in enumerate(zip(projection.low, projection.high, projection.sides, strict=True)):
            ticks = axis_ticks(dataset, projection, axis, low, high, round(2.5 + 3.5 * side))
            self._ticks[axis] = [((2 * (value - low) / (high - low) - 1) * side, text) for value, text in ticks]

    def corners(self) -> Floats:
        return np.asarray(np.array(list(product((-1, 1), repeat=3))) * self.half)

    def grid(self, eye: Floats) -> Floats:
        """The two ends of every line."""
        ends = []
        for wall in range(3) if self._count == 3 else (2,):
            for along, across in ((wall - 1, wall - 2), (wall - 2, wall - 1)):
                places = [-self.half[along], self.half[along], *(place for place, _ in self._ticks[along])]
                for place, side in product(places, (-1, 1)):
                    end = -np.copysign(self.half, eye)
                    end[along], end[across] = place, side * self.half[across]
                    ends.append(end)
        return np.array(ends, np.float32)

    def draw_labels(self, painter: QPainter, project: Callable[[Floats], Floats], bounds: QRectF) -> None:
        taken: list[QRectF] = []
        center = project(np.zeros((1, 3)))[0]
        plain, strong = font(Size.SMALL), font(Size.SMALL, strong=True)
        painter.setFont(plain)
        above_names = bounds.adjusted(0, 0, 0, 2 - painter.fontMetrics().height())
        for axis, name in enumerate(self._names):
            middle = self._edge(axis, project)
            spots = np.tile(middle, (len(self._ticks[axis]) + 2, 1))
            spots[:, axis] = [-self.half[axis], self.half[axis], *(place for place, _ in self._ticks[axis])]
            start, end, *ticks = project(spots)
            length = np.hypot(*(end - start))
            if not length > 25:  # seen end on, or behind the camera
                continue
            outward = np.array([end[1] - start[1], start[0] - end[0]]) / length
            outward *= np.copysign(1, outward @ ((start + end) / 2 - center))
            painter.setFont(plain)
            painter.setPen(QColor(theme().muted))
            depth = 0.0
            for spot, (_, text) in zip(ticks, self._ticks[axis], strict=True):
                place, reach = _beside(painter, text, spot + 5 * outward, outward)
                if above_names.contains(place) and not any(place.intersects(other) for other in taken):
                    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)
                    taken.append(place)
                    depth = max(depth, 2 * reach)
            painter.setFont(strong)
            painter.setPen(QColor(theme().ink))
            place, _ = _beside(painter, name, (start + end) / 2 + (depth + 7) * outward, outward)
            if axis == 1 and place.left() < bounds.left():  # No room beside the ticks, so it goes above them.
                place, _ = _beside(painter, name, min(start, end, key=lambda spot: spot[1]) - (0, 8), np.array([0, -1]))
            place.moveLeft(min(max(place.left(), bounds.left()), bounds.right() - place.width()))
            place.moveTop(min(max(place.top(), bounds.top()), bounds.bottom() - place.height()))
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter, name)
        painter.setFont(plain)

    def _edge(self, axis: int, project: Callable[[Floats], Floats]) -> Floats:
        """The middle of the edge to label: the lowest on screen for a level axis, the leftmost for an upright one."""
        middles = self.corners() * (np.arange(3) != axis)
        places = np.nan_to_num(project(middles))
        return np.asarray(middles[places[:, 0].argmin() if axis == 1 else places[:, 1].argmax()])


def _beside(painter: QPainter, text: str, spot: Floats, outward: Floats) -> tuple[QRectF, float]:
    """Where the text goes so as just to clear a line through `spot`, and how far its center is from that line."""
    metrics = painter.fontMetrics()
    place = QRectF(0, 0, metrics.horizontalAdvance(text) + 4, metrics.height() - 1)
    reach = (abs(outward[0]) * place.width() + abs(outward[1]) * place.height()) / 2
    place.moveCenter(QPointF(*(spot + reach * outward)))
    return place, float(reach)
