"""The selected row's neighbors, inside a ring that holds exactly those that vote."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QPainter

from knn_gui.arrays import Floats
from knn_gui.data.dataset import Dataset
from knn_gui.language import tr, tr_count
from knn_gui.learning.inspection.explanation import Explanation
from knn_gui.learning.inspection.surroundings import Surroundings
from knn_gui.session import Session
from knn_gui.session.results.inspector import Inspection
from knn_gui.ui.charts.figure import Figure, stroke
from knn_gui.ui.common.symbols import Style, draw_symbol
from knn_gui.ui.common.theme import blend, scaled, see_through, theme
from knn_gui.ui.common.thumbnails import draw_thumbnail, subject_image, thumbnail
from knn_gui.ui.common.words import distance_text, row_name
from knn_gui.ui.neighbors.orbit import MOST_SPREAD, draw_center, spread, square_at
from knn_gui.ui.scatter.annotations import LONGEST_NAME, PICK_PIXELS, draw_selected, own_marker, row_html
from knn_gui.ui.scatter.labels import Labels

NEAREST_EDGE, FARTHEST_EDGE = 1.15, 1.7  # of the picture, in radii of the ring
MARKER, PICTURE = 10, 56
SMALLER = 0.68  # a picture of a row that does not vote, beside one that does
MOST_NAMED = 15
MOST_PICTURES, NEXT_PICTURES = 30, 12  # in all, and past the last voter; the rows beyond are markers
FEW_SPOKES = 7  # With more, a name on one would lie across others, and so stands at its end.
RING_CLEARANCE = 1.5  # pixels, so that a row that is all but tied with the last voter is still seen to be outside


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


class Ring(Figure):
    def __init__(self, session: Session) -> None:
        super().__init__(tr("Its neighbors"), "ring")
        self.session, self.saves = session, False
        self._inspection: Inspection | None = None
        self.drawn: Drawn | None = None
        self.names: dict[str, QRectF] = {}  # as last drawn
        self._arranged_for: tuple[object, ...] = ()
        self._images: list[QImage | None] = []
        self.setMouseTracking(True)

    def show_inspection(self, inspection: Inspection) -> None:
        self._inspection, voting = inspection, inspection.surroundings.voting
        self.subtitle = tr_count(
            "Distances are true. The ring holds the one that votes.",
            "Distances are true. The ring holds the {count:,} that vote.",
            voting,
        )
        if not inspection.explanation.has_vote:
            self.subtitle = tr("Distances are true. The ring holds the nearest {count:,}.", count=voting)
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if (inspection := self._inspection) is None:
            return
        around = inspection.surroundings
        farthest = float(around.distances[-1])
        reach = min(max(farthest, NEAREST_EDGE * around.ring), FARTHEST_EDGE * around.ring) or farthest
        drawn = self._arrange(inspection.dataset, around, area.adjusted(0, 4, 0, 0), reach)
        stroke(painter, theme().ink, 1, dashed=True)
        painter.setBrush(blend(theme().muted, 0.06))
        painter.drawEllipse(drawn.center, drawn.ring, drawn.ring)
        self._draw_rows(painter, area, drawn, inspection.explanation)

    def _arrange(self, dataset: Dataset, around: Surroundings, area: QRectF, reach: float) -> Drawn:
        """So that the distance `reach` just fits. Rows that would cover each other are turned about the center."""
        key = around, area, reach
        if self.drawn is None or key != self._arranged_for:
            room = max(20.0, min(area.width(), area.height()) / 2)
            side = (
                min(scaled(PICTURE), room / (3 if around.voting <= FEW_SPOKES else 4))
                if dataset.has_pictures
                else scaled(MARKER)
            )
            per_unit = (room - side / 2 - 2) / (reach or 1.0)
            radii, votes = (around.distances * per_unit).clip(max=1e5), around.votes
            least = 1.1 * side + scaled(6)  # A copy of the row stands beside it rather than under it.
            ring = max(around.ring * per_unit, least + scaled(7))
            radii = np.where(votes, radii.clip(least, ring - RING_CLEARANCE), radii.clip(min=ring + RING_CLEARANCE))
            spare = (2 * math.pi * ring / (1.25 * side) - around.voting) / SMALLER  # places around the ring
            following = min(NEXT_PICTURES, max(0, int(0.8 * spare)))
            pictured = min(MOST_PICTURES, around.voting + following) * dataset.has_pictures
            sizes = np.where(
                np.arange(len(radii)) < pictured, np.where(votes, 1.25, 1.25 * SMALLER) * side, scaled(MARKER + 2)
            )
            steps = spread(radii, around.directions, votes, sizes)
            places = np.column_stack([steps.real, -steps.imag]) + area.center().toTuple()
            places[radii > room * 1.001] = np.nan
            self.drawn = Drawn(dataset, around, area.center(), per_unit, ring, places, side)
            self._arranged_for = key
            self._images = [thumbnail(dataset, row) for row in around.rows[:pictured].tolist()]
        return self.drawn

    def _draw_rows(self, painter: QPainter, area: QRectF, drawn: Drawn, explanation: Explanation) -> None:
        """Those that vote have a spoke to the center, and are named. The others are pale."""
        votes, labels = drawn.surroundings.votes, Labels(painter, area)
        seen = np.flatnonzero(np.isfinite(drawn.places[:, 0]))
        spokes = seen[votes[seen]]
        is_crowded = len(spokes) > FEW_SPOKES
        stroke(painter, see_through(theme().ink, 0.3 if is_crowded else 0.85), 1.1)
        for place in drawn.places[spokes]:
            painter.drawLine(drawn.center, QPointF(*place))
        for at in seen[np.lexsort((-seen, votes[seen]))].tolist():
            self._draw_row(painter, drawn, at, bool(votes[at]))
        if image := subject_image(explanation.case):
            draw_center(painter, drawn.center, image, own_marker(explanation)[0], 1.15 * drawn.side)
        else:
            draw_selected(painter, drawn.center, *own_marker(explanation), scaled(9))
        labels.keep_clear(drawn.center, max(0.65 * drawn.side, scaled(13)))
        for place in drawn.places[spokes[:MOST_SPREAD]]:
            labels.keep_clear(QPointF(*place), 0.55 * drawn.side)
        for at in spokes[:MOST_NAMED].tolist():
            end = QPointF(*drawn.places[at])
            on_spoke = [drawn.center + (end - drawn.center) * share for share in (0.6, 0.72, 0.48, 0.8, 0.38)]
            name = row_name(drawn.dataset, int(drawn.surroundings.rows[at]), LONGEST_NAME)
            labels.put(name, end, 0.55 * drawn.side, end - drawn.center, [] if is_crowded else on_spoke)
        self.names = labels.written

    def _draw_row(self, painter: QPainter, drawn: Drawn, at: int, votes: bool) -> None:
        row, place = int(drawn.surroundings.rows[at]), QPointF(*drawn.places[at])
        label = int(drawn.dataset.looks[row])
        if at < len(self._images) and (image := self._images[at]):
            painter.setOpacity(1.0 if votes else 0.6)
            draw_thumbnail(painter, square_at(place, drawn.side * (1 if votes else SMALLER)), image, label)
            painter.setOpacity(1.0)
        else:
            draw_symbol(
                painter,
                place,
                label,
                scaled(MARKER + 1 if votes else MARKER - 1),
                Style.SOLID if votes else Style.FADED,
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
        return f"{row_html(dataset, row)}<p><b>{distance}</b></p>"

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_on_row = self._place_at(event.position()) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_on_row else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        place = self._place_at(event.position())
        if self.drawn and place is not None and event.button() == Qt.MouseButton.LeftButton:
            self.session.selection.pick(self.drawn.dataset, int(self.drawn.surroundings.rows[place]))
