"""The selected row's neighbors, inside a ring that holds exactly those that vote."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from knn_gui.language import tr, tr_count
from knn_gui.session import Session
from knn_gui.session.results.inspector import Inspection
from knn_gui.ui.charts.figure import stroke
from knn_gui.ui.common.theme import blend, theme
from knn_gui.ui.neighbors.orbit import Orbit

NEAREST_EDGE, FARTHEST_EDGE = 1.15, 1.7  # of the picture, in radii of the ring


class Ring(Orbit):
    has_ring = True

    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Its neighbors"), "ring")
        self.saves = False
        self._inspection: Inspection | None = None

    def show_inspection(self, inspection: Inspection) -> None:
        self._inspection, voting = inspection, inspection.surroundings.voting
        self.subtitle = tr_count(
            "Distances are true. The ring holds the one that votes.",
            "Distances are true. The ring holds the {count:,} that vote.",
            voting,
        )
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if (inspection := self._inspection) is None:
            return
        around = inspection.surroundings
        farthest = float(around.distances[-1])
        reach = min(max(farthest, NEAREST_EDGE * around.ring), FARTHEST_EDGE * around.ring) or farthest
        drawn = self.arrange(inspection.dataset, around, area.adjusted(0, 4, 0, 0), reach)
        stroke(painter, theme().ink, 1, dashed=True)
        painter.setBrush(blend(theme().muted, 0.06))
        painter.drawEllipse(drawn.center, drawn.ring, drawn.ring)
        self.draw_rows(painter, area, inspection.explanation, around.votes)
