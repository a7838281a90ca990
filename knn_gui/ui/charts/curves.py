"""The trade between catching a class and false alarms, and the error against k."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from knn_gui.arrays import Floats
from knn_gui.language import tr
from knn_gui.learning.scoring.curves import Curve
from knn_gui.learning.scoring.loss import Loss
from knn_gui.learning.scoring.score import Score
from knn_gui.session.results.outcome import Results
from knn_gui.ui.charts.axes import Axes, Line, Scale
from knn_gui.ui.charts.figure import CENTER, Figure, stroke, write
from knn_gui.ui.common.sentences import baseline_title
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.words import shortened

_SHARES = [(0.0, "0%"), (0.5, "50%"), (1.0, "100%")]


class TradeChart(Figure):
    traded = Signal(object, int, float)  # the dataset of the curve, which may be an old one; a class; its cost

    def __init__(self) -> None:
        super().__init__(tr("Catching a class"), "trade_curve")
        self.hint = tr("Drag the point to set its cost.")
        self.as_precision = False
        self.axes: Axes | None = None
        self._score: Score | None = None
        self._curve: Curve | None = None
        self._places: Floats = np.empty((0, 2))
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_curve(self, score: Score, curve: Curve | None) -> None:
        self._score, self._curve = score, curve
        if curve:
            self.title = tr("Catching {name}", name=shortened(score.dataset.classes[curve.label], 14))
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        score, curve = self._score, self._curve
        if score is None or curve is None:
            write(painter, area, tr("No row of this class was tested.") if score else "", theme().muted, CENTER)
            return
        hits, flagged = score.confusion[curve.label, curve.label], score.confusion[:, curve.label].sum()
        recall = hits / curve.caught[-1]
        if self.as_precision:
            titles = tr("caught (recall)"), tr("flags that are right (precision)")
            xs, ys, size = curve.recall, curve.precision, curve.average_precision
            now = recall, hits / flagged if flagged else 1.0
            chance = np.full(2, curve.caught[-1] / score.count)
        else:
            titles = tr("other rows wrongly flagged"), tr("caught")
            xs, ys, size = curve.false_rate, curve.recall, curve.roc_area
            now = (flagged - hits) / curve.false_alarms[-1], recall
            chance = np.array([0.0, 1.0])
        lines = [
            Line(tr("area {area:.3f}", area=size), xs, ys, theme().accent),
            Line(tr("guessing"), np.array([0.0, 1.0]), chance, blend(theme().muted, 0.5), dashed=True),
        ]
        axes = self.axes = Axes(painter, area, Scale(0, 1, _SHARES, titles[0]), Scale(0, 1, _SHARES, titles[1]), lines)
        self._places = axes.places(xs, ys)
        stroke(painter, theme().accent, 2.5)
        painter.setBrush(blend(theme().paper, 1))
        painter.drawEllipse(axes.at(*now), scaled(6), scaled(6))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        score, curve, is_dragged = self._score, self._curve, event.buttons() == Qt.MouseButton.LeftButton
        if score and curve and is_dragged and len(self._places) == len(curve.caught):
            nearest = int(np.hypot(*(self._places - event.position().toTuple()).T).argmin())
            self.traded.emit(score.dataset, curve.label, curve.cost_for(nearest))


class KChart(Figure):
    clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__(tr("Error against k"), "error_curve")
        self.hint = tr("Click to set k.")
        self.axes: Axes | None = None
        self._results: Results | None = None
        self._training: Floats | None = None
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_results(self, results: Results, training: Floats | None) -> None:
        self._results, self._training = results, training
        self.title = tr("{measure} against k", measure=results.score.loss.title)
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if (results := self._results) is None:
            return
        curves = [
            (tr("tested rows"), results.cost_by_k, theme().accent, False),
            (tr("training rows"), self._training, theme().muted, True),
            (baseline_title(results), results.baseline_by_k, blend(theme().muted, 0.6).name(), False),
        ]
        lines = [
            Line(name, np.arange(1, len(ys) + 1), ys, color, dashed)
            for name, ys, color, dashed in curves
            if ys is not None
        ]
        most, k = max(2, *(len(line.xs) for line in lines)), results.score.settings.k
        ticks = [(each, f"{each:,}") for each in (1, 3, 10, 30, 100, 300, 1000, 10_000) if each <= most]
        # Where nearly every row votes the error soars, which would flatten the part that matters.
        least = (1e-3 * results.score.guessing_cost or 1.0) if results.score.misses else 0.01
        highest, usual = (max(least, *(float(line.ys[:end].max()) for line in lines)) for end in (most, max(30, k)))
        text = (lambda share: f"{100 * share:.3g}%") if results.score.loss is Loss.WRONG else "{:,.10g}".format
        up = Scale.holding(highest, usual, text)
        self.axes = Axes(painter, area, Scale(1, most, ticks, "k", logarithmic=True), up, lines)
        self.axes.mark_x(k)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.axes and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(round(self.axes.x_at(QPointF(event.position()))))
