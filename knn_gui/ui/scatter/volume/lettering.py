"""The ticks and titles along the outer edges of the 3D view's box. None is written over another."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from knn_gui.arrays import Floats
from knn_gui.ui.charts.figure import CENTER, width_of, write
from knn_gui.ui.common.theme import scaled, theme
from knn_gui.ui.scatter.volume.frame import Frame

ToScreen = Callable[[Floats], Floats]  # from the box to the screen
LINE = 15
SHORTEST_EDGE = 25  # on screen; a shorter one is seen end on
UPRIGHT_AXIS = 1
STEEP = 0.45  # the sine of an edge's slope on screen
SLIDES, PUSHES = (0, 0.25, -0.25, 0.5, -0.5), (0, 1, -1, 2, -2, 3)  # of a title: in its edge's lengths, and in lines


class Lettering(NamedTuple):
    """What was written, and where."""

    titles: list[tuple[str, QRectF]]
    ticks: list[tuple[str, QRectF]]


class _Edge(NamedTuple):
    axis: int
    start: Floats
    end: Floats
    outward: Floats
    ticks: list[tuple[str, QRectF]]
    depth: float  # of its ticks


def draw_lettering(painter: QPainter, frame: Frame, project: ToScreen, bounds: QRectF) -> Lettering:
    edges = [edge for axis in range(frame.count) if (edge := _edge(painter, frame, axis, project))]
    all_ticks = [tick for edge in edges for tick in edge.ticks]
    drawn = Lettering([], [])
    for edge in edges:
        lines = [line for line in frame.titles[edge.axis] if line]
        is_upright = edge.axis == UPRIGHT_AXIS
        longest = 0.9 * bounds.height() if is_upright else bounds.width() * (0.46 if frame.count == 3 else 0.9)
        length = min(longest, max(width_of(painter, line, strong=not at) for at, line in enumerate(lines)) + 4)
        size = QSizeF(length, len(lines) * scaled(LINE))
        spots = _title_spots(edge, size.transposed() if is_upright else size, bounds)
        if free := [spot for spot in spots if not _hits(spot, drawn.titles)]:
            place = min(free, key=lambda spot: _hits(spot, all_ticks))
            _write_title(painter, place, lines, is_upright)
            drawn.titles.append((": ".join(lines), place))
    for text, place in all_ticks:
        if bounds.contains(place) and not _hits(place.adjusted(-3, 0, 3, 0), [*drawn.titles, *drawn.ticks]):
            write(painter, place, text, theme().muted, CENTER)
            drawn.ticks.append((text, place))
    return drawn


def _edge(painter: QPainter, frame: Frame, axis: int, project: ToScreen) -> _Edge | None:
    """The one to letter: the lowest on screen for a level axis, and the leftmost for the upright one."""
    middles = frame.corners() * (np.arange(3) != axis)
    places = np.nan_to_num(project(middles))
    middle = middles[places[:, 0].argmin() if axis == UPRIGHT_AXIS else places[:, 1].argmax()]
    spots = np.tile(middle, (len(frame.ticks[axis]) + 2, 1))
    spots[:, axis] = [-frame.half[axis], frame.half[axis], *(place for place, _ in frame.ticks[axis])]
    start, end, *tick_spots = project(spots)
    if not (length := np.hypot(*(end - start))) > SHORTEST_EDGE:
        return None
    outward = np.array([end[1] - start[1], start[0] - end[0]]) / length
    outward *= np.copysign(1, outward @ ((start + end) / 2 - project(np.zeros((1, 3)))[0]))
    sizes = {text: QSizeF(width_of(painter, text) + 3, scaled(LINE) - 1) for _, text in frame.ticks[axis]}
    ticks = [
        (text, _beside(sizes[text], spot + 5 * outward, outward))
        for spot, (_, text) in zip(tick_spots, frame.ticks[axis], strict=True)
    ]
    return _Edge(
        axis, start, end, outward, ticks, max((2 * _reach(size, outward) for size in sizes.values()), default=0)
    )


def _title_spots(edge: _Edge, size: QSizeF, bounds: QRectF) -> Iterator[QRectF]:
    """The best first: at the middle of its edge, just beyond the ticks."""
    for push, slide in product(PUSHES, SLIDES):
        along = (edge.start + edge.end) / 2 + slide * (edge.end - edge.start)
        spot = along + (edge.depth + 7 + push * scaled(LINE)) * edge.outward
        place = _beside(size, spot, edge.outward)
        if edge.axis != UPRIGHT_AXIS and abs(edge.outward[0]) > STEEP:  # Centered, a long one would stand far off.
            place.moveCenter(QPointF(*(spot + np.sign(edge.outward) * size.toTuple() / 2)))
        place.moveLeft(min(max(place.left(), bounds.left() + 2), bounds.right() - place.width() - 2))
        place.moveTop(min(max(place.top(), bounds.top()), bounds.bottom() - place.height()))
        yield place


def _write_title(painter: QPainter, place: QRectF, lines: list[str], is_upright: bool) -> None:
    painter.save()
    painter.translate(place.bottomLeft() if is_upright else place.topLeft())
    painter.rotate(-90 if is_upright else 0)
    for at, line in enumerate(lines):
        room = QRectF(0, at * scaled(LINE), place.height() if is_upright else place.width(), scaled(LINE))
        write(painter, room, line, theme().muted if at else theme().ink, CENTER, strong=not at)
    painter.restore()


def _hits(place: QRectF, others: list[tuple[str, QRectF]]) -> int:
    return sum(place.intersects(other) for _, other in others)


def _reach(size: QSizeF, outward: Floats) -> float:
    """From the center of a text of that size to its farthest corner, in that direction."""
    return float(abs(outward[0]) * size.width() + abs(outward[1]) * size.height()) / 2


def _beside(size: QSizeF, spot: Floats, outward: Floats) -> QRectF:
    """Where a text goes so as just to clear a line through `spot`."""
    place = QRectF(QPointF(), size)
    place.moveCenter(QPointF(*(spot + _reach(size, outward) * outward)))
    return place
