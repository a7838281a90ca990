"""A row at the center, and the rows around it at their true distances."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QPainter

from knn_gui.arrays import Bools, Floats
from knn_gui.data.dataset import Dataset
from knn_gui.language import tr
from knn_gui.learning.inspection.explanation import Explanation
from knn_gui.learning.inspection.surroundings import Surroundings
from knn_gui.session import Session
from knn_gui.ui.charts.figure import Figure, stroke
from knn_gui.ui.common.symbols import Style, draw_symbol
from knn_gui.ui.common.theme import scaled, see_through, theme
from knn_gui.ui.common.thumbnails import draw_thumbnail, subject_image, thumbnail
from knn_gui.ui.common.words import distance_text, row_name
from knn_gui.ui.scatter.annotations import LONGEST_NAME, PICK_PIXELS, draw_selected, own_marker, row_html
from knn_gui.ui.scatter.labels import Labels

MARKER, PICTURE = 10, 40
SMALLER = 0.68  # a picture of a row that does not matter, beside one that does
MOST_NAMED, MOST_SPREAD = 15, 90
MOST_PICTURES, NEXT_PICTURES = 30, 12  # in all, and past the last voter; the rows beyond are markers
FEW_SPOKES = 7  # With more, a name on one would lie across others, and so stands at its end.
RING_CLEARANCE = 1.5  # pixels, so that a row that is all but tied with the last voter is still seen to be outside
_TURNS = np.radians(np.outer(np.arange(61), [3, -3]).ravel()[1:])


@dataclass(frozen=True, eq=False)
class Drawn:
    """Where everything went, in pixels. A row that is out of sight is at NaN."""

    dataset: Dataset
    surroundings: Surroundings
    center: QPointF
    per_unit: float
    ring: float
    places: Floats
    side: float  # of a marker or a picture


class Orbit(Figure):
    """A subclass lays the rows out with `arrange`, draws its own rings, and then calls `draw_rows`."""

    has_ring = False  # around the voters, each of which must then be in sight and plainly inside it

    def __init__(self, session: Session, title: str, object_name: str) -> None:
        super().__init__(title, object_name)
        self.session = session
        self.drawn: Drawn | None = None
        self.names: dict[str, QRectF] = {}  # as last drawn
        self._arranged_for: tuple[object, ...] = ()
        self._images: list[QImage | None] = []
        self.setMouseTracking(True)

    def arrange(self, dataset: Dataset, around: Surroundings, area: QRectF, reach: float) -> Drawn:
        """So that the distance `reach` just fits. Rows that would cover each other are turned about the center."""
        key = around, area, reach
        if self.drawn is None or key != self._arranged_for:
            room = max(20.0, min(area.width(), area.height()) / 2)
            side = min(scaled(PICTURE), room / 4) if dataset.has_pictures else scaled(MARKER)
            per_unit = (room - side / 2 - 2) / (reach or 1.0)
            radii, votes = (around.distances * per_unit).clip(max=1e5), around.votes
            ring = around.ring * per_unit
            if self.has_ring:
                least = 1.1 * side + scaled(6)  # A copy of the row stands beside it rather than under it.
                ring = max(ring, least + scaled(7))
                radii = np.where(votes, radii.clip(least, ring - RING_CLEARANCE), radii.clip(min=ring + RING_CLEARANCE))
            pictured = min(MOST_PICTURES, around.voting + NEXT_PICTURES) * dataset.has_pictures
            sizes = np.where(
                np.arange(len(radii)) < pictured, np.where(votes, 1.25, 1.25 * SMALLER) * side, scaled(MARKER + 2)
            )
            steps = _spread(radii, np.arctan2(*around.directions.T[::-1]), votes, sizes)
            places = np.column_stack([steps.real, -steps.imag]) + area.center().toTuple()
            places[radii > room * 1.001] = np.nan
            self.drawn = Drawn(dataset, around, area.center(), per_unit, ring, places, side)
            self._arranged_for = key
            self._images = [thumbnail(dataset, row) for row in around.rows[:pictured].tolist()]
        return self.drawn

    def draw_rows(self, painter: QPainter, area: QRectF, explanation: Explanation, matters: Bools) -> None:
        """Those that do not matter are pale. Those that vote have a spoke to the center, and are named."""
        assert self.drawn is not None
        drawn, labels = self.drawn, Labels(painter, area)
        seen = np.flatnonzero(np.isfinite(drawn.places[:, 0]))
        spokes = seen[drawn.surroundings.votes[seen]]
        is_crowded = len(spokes) > FEW_SPOKES
        stroke(painter, see_through(theme().ink, 0.3 if is_crowded else 0.85), 1.1)
        for place in drawn.places[spokes]:
            painter.drawLine(drawn.center, QPointF(*place))
        for at in seen[np.lexsort((-seen, matters[seen]))].tolist():
            self._draw_row(painter, drawn, at, bool(matters[at]))
        if image := subject_image(explanation.case):
            place = _square(drawn.center, 1.15 * drawn.side)
            draw_thumbnail(painter, place, image, own_marker(explanation)[0])
            stroke(painter, theme().ink, 2)
            painter.drawRoundedRect(place.adjusted(-3, -3, 3, 3), 5, 5)
        else:
            draw_selected(painter, drawn.center, *own_marker(explanation), scaled(9))
        labels.keep_clear(drawn.center, max(0.65 * drawn.side, scaled(13)))
        for place in drawn.places[seen[matters[seen]][:MOST_SPREAD]]:
            labels.keep_clear(QPointF(*place), 0.55 * drawn.side)
        for at in spokes[:MOST_NAMED].tolist():
            end = QPointF(*drawn.places[at])
            on_spoke = [drawn.center + (end - drawn.center) * share for share in (0.6, 0.72, 0.48, 0.8, 0.38)]
            name = row_name(drawn.dataset, int(drawn.surroundings.rows[at]), LONGEST_NAME)
            labels.put(name, end, 0.55 * drawn.side, end - drawn.center, [] if is_crowded else on_spoke)
        self.names = labels.written

    def _draw_row(self, painter: QPainter, drawn: Drawn, at: int, matters: bool) -> None:
        row, place = int(drawn.surroundings.rows[at]), QPointF(*drawn.places[at])
        label = int(drawn.dataset.labels[row])
        if at < len(self._images) and (image := self._images[at]):
            painter.setOpacity(1.0 if matters else 0.6)
            draw_thumbnail(painter, _square(place, drawn.side * (1 if matters else SMALLER)), image, label)
            painter.setOpacity(1.0)
        else:
            draw_symbol(
                painter,
                place,
                label,
                scaled(MARKER + 1 if matters else MARKER - 1),
                Style.SOLID if matters else Style.FADED,
            )

    def _place_at(self, at: QPointF) -> int | None:
        if self.drawn is None:
            return None
        gaps = np.nan_to_num(np.hypot(*(self.drawn.places - at.toTuple()).T), nan=np.inf)
        if gaps.min() <= max(scaled(PICK_PIXELS), 0.55 * self.drawn.side):
            return int(gaps.argmin())
        pointed_at = next((name for name, place in self.names.items() if place.contains(at)), None)
        if pointed_at is None:
            return None
        named = {
            row_name(self.drawn.dataset, row, LONGEST_NAME): place
            for place, row in enumerate(self.drawn.surroundings.rows[:MOST_SPREAD].tolist())
        }
        return named.get(pointed_at)

    def tip_at(self, at: QPointF) -> str:
        if self.drawn is None or (place := self._place_at(at)) is None:
            return ""
        dataset, around = self.drawn.dataset, self.drawn.surroundings
        row = int(around.rows[place])
        distance = tr("Distance: {distance}", distance=distance_text(around.distances[place]))
        return f"{row_html(dataset, row, int(dataset.labels[row]))}<p><b>{distance}</b></p>"

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_on_row = self._place_at(event.position()) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_on_row else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        place = self._place_at(event.position())
        if self.drawn and place is not None and event.button() == Qt.MouseButton.LeftButton:
            self.session.selection.pick(self.drawn.dataset, int(self.drawn.surroundings.rows[place]))


def _spread(radii: Floats, angles: Floats, has_spokes: Bools, sizes: Floats) -> NDArray[np.complex128]:
    """Each row's step from the center. It is turned as little as keeps it clear of the rows and spokes before it."""
    steps = np.asarray(radii * np.exp(1j * angles))
    order = np.argsort(~has_spokes, kind="stable")[:MOST_SPREAD]
    between_spokes = min(0.55, math.pi / max(1, int(has_spokes.sum())))
    for done, at in enumerate(order.tolist()[1:], 1):
        tries, others = radii[at] * np.exp(1j * (angles[at] + _TURNS))[:, None], steps[order[:done]]
        clearance = (2 * np.abs(tries - others) / (sizes[at] + sizes[order[:done]])).min(axis=1)
        if has_spokes[at]:
            clearance = np.minimum(clearance, np.abs(np.angle(tries * others.conj())).min(axis=1) / between_spokes)
        steps[at] = tries[clearance.clip(max=1).argmax(), 0]
    return steps


def _square(center: QPointF, side: float) -> QRectF:
    return QRectF(center - QPointF(side, side) / 2, QSizeF(side, side))
