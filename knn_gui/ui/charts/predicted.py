"""Predicted against actual: each tested row is a point, and a perfect answer lies on the diagonal."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from knn_gui.arrays import Floats, Ints
from knn_gui.language import tr
from knn_gui.learning.scoring.score import Score
from knn_gui.ui.charts.axes import Axes, Line, Scale, round_values
from knn_gui.ui.charts.figure import Figure, stroke
from knn_gui.ui.common.sentences import coverage_sentence
from knn_gui.ui.common.symbols import class_color
from knn_gui.ui.common.theme import blend, scaled, see_through, theme
from knn_gui.ui.common.words import row_title, shortened, tooltip

MOST_DRAWN, MOST_EXTREME = 2500, 200
NEAR_PIXELS = 9


class PredictedChart(Figure):
    clicked = Signal(object, int)  # the dataset and the row

    def __init__(self) -> None:
        super().__init__(tr("Predicted against actual"), "predicted_against_actual")
        self.hint = tr("Click a point to select its row.")
        self.axes: Axes | None = None
        self.selected: int | None = None
        self._score: Score | None = None
        self._drawn: Ints = np.empty(0, np.intp)  # positions among the tested rows
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_score(self, score: Score) -> None:
        """Of many rows it draws a sample, and the largest misses, which a sample would hide."""
        self._score, self._drawn = score, np.arange(score.count)
        self.subtitle = coverage_sentence(score)
        if score.count > MOST_DRAWN:
            largest = np.argpartition(-score.losses, MOST_EXTREME)[:MOST_EXTREME]
            self._drawn = np.union1d(self._drawn[:: 1 + score.count // MOST_DRAWN], largest)
            self.subtitle = f"{self.subtitle} {tr('A sample, and the largest misses.')}".strip()
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if (score := self._score) is None:
            return
        actual, predicted, dataset = score.actual, score.answers.predicted, score.dataset
        low, high = _ends(score)
        ticks = [(value, f"{value:,.10g}") for value in round_values(low, high, 5)]
        across = Scale(low, high, ticks, tr("actual {column}", column=shortened(dataset.label_name, 24)))
        diagonal = Line("", np.array([low, high]), np.array([low, high]), blend(theme().muted, 0.6), dashed=True)
        axes = self.axes = Axes(painter, area, across, Scale(low, high, ticks, tr("predicted")), [diagonal])
        size = scaled(7 if len(self._drawn) <= 600 else 4.5)
        looks = dataset.looks[score.rows[self._drawn]].tolist()
        painter.setPen(Qt.PenStyle.NoPen)
        colors = {look: see_through(class_color(look), 0.8) for look in set(looks)}
        for (x, y), look in zip(self._places().tolist(), looks, strict=True):
            painter.setBrush(colors[look])
            painter.drawEllipse(QPointF(x, y), size / 2, size / 2)
        for at in np.flatnonzero(score.rows == self.selected) if not self.for_file else ():
            stroke(painter, theme().ink, 2)
            painter.drawEllipse(axes.at(actual[at], predicted[at]), scaled(7), scaled(7))

    def tip_at(self, at: QPointF) -> str:
        if (score := self._score) is None or (place := self._place_at(at)) is None:
            return ""
        text, row = score.dataset.target.text, int(score.rows[place])
        figures = {"actual": text(score.actual[place]), "predicted": text(score.answers.predicted[place])}
        return tooltip(tr("{row} is {actual}, and gets {predicted}.", row=row_title(score.dataset, row), **figures))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        place = self._place_at(event.position())
        if self._score and place is not None and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self._score.dataset, int(self._score.rows[place]))

    def _places(self) -> Floats:
        assert self._score and self.axes
        return self.axes.places(self._score.actual[self._drawn], self._score.answers.predicted[self._drawn])

    def _place_at(self, at: QPointF) -> int | None:
        if self.axes is None:
            return None
        gaps = np.hypot(*(self._places() - at.toTuple()).T)
        return int(self._drawn[gaps.argmin()]) if gaps.min() <= scaled(NEAR_PIXELS) else None


def _ends(score: Score) -> tuple[float, float]:
    """Of both axes."""
    numbers = np.concatenate([score.actual, score.answers.predicted])
    margin = 0.03 * (np.ptp(numbers) or abs(numbers[0]) or 1.0)
    return float(numbers.min() - margin), float(numbers.max() + margin)
