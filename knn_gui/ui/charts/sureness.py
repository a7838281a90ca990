"""Right answers against the share of the rows that is answered. Dragging along it sets the promise."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from knn_gui.language import tr
from knn_gui.learning.scoring.curves import Trade
from knn_gui.learning.scoring.promise import promise_words
from knn_gui.learning.scoring.score import Score
from knn_gui.ui.charts.axes import Axes, Line, Scale, round_values
from knn_gui.ui.charts.figure import CENTER, Figure, fill, stroke, width_of, write
from knn_gui.ui.common.theme import blend, scaled, see_through, theme

_ANSWERED = [(share, f"{share:.0%}") for share in (0, 0.25, 0.5, 0.75, 1)]
SHAKY_START = 0.05  # of the rows; one mistake among so few would stretch the scale
EVERY_ROW = 0.99


class SurenessChart(Figure):
    promised = Signal(object)  # a share, or None to answer every row

    def __init__(self) -> None:
        super().__init__(tr("How many rows can it take over?"), "sureness_curve")
        self.hint = tr("Drag the point to set the promise.")
        self.axes: Axes | None = None
        self._shown: tuple[Score, Trade] | None = None
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_trade(self, score: Score, trade: Trade) -> None:
        self._shown = score, trade
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if self._shown is None:
            return
        score, trade = self._shown
        # The point is the score's own, whose cuts were chosen without the rows that they judge. It may be off the line.
        answered = score.answered_count / score.count
        right = 1 - score.answered_errors / max(1, score.answered_count)
        steady = trade.right[trade.answered >= SHAKY_START]
        lowest = min(float(steady.min()), right, score.promise.share if score.promise else 1.0)
        low = max(0.0, lowest - max(0.01, 0.15 * (1 - lowest)))
        start = 0 if trade.right.min() >= low else int(np.flatnonzero(trade.right < low)[-1]) + 1
        lines = [Line("", trade.answered[start:], trade.right[start:], theme().accent)]
        if score.promise:
            name = tr("promised: {share}", share=promise_words(score.promise.share))
            lines.append(Line(name, np.array([0.0, 1.0]), np.full(2, score.promise.share), theme().ink, dashed=True))
        ticks = [(share, f"{100 * share:.4g}%") for share in round_values(low, 1, 4)]
        across = Scale(0, 1, _ANSWERED, tr("rows answered, surest first"))
        axes = self.axes = Axes(painter, area, across, Scale(low, 1, ticks, tr("right answers")), lines)
        rest = QRectF(axes.at(answered, 1), axes.at(1, low))
        fill(painter, rest, see_through(theme().muted, 0.1))
        if width_of(painter, words := tr("left to a person")) < rest.width():
            write(painter, rest.adjusted(0, rest.height() - scaled(18), 0, 0), words, theme().muted, CENTER)
        stroke(painter, theme().accent, 2.5)
        painter.setBrush(blend(theme().paper, 1))
        painter.drawEllipse(axes.at(answered, right), scaled(6), scaled(6))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (self._shown and self.axes and event.buttons() == Qt.MouseButton.LeftButton):
            return
        answered = self.axes.x_at(QPointF(event.position()))
        self.promised.emit(None if answered > EVERY_ROW else self._shown[1].promise_for(answered))
