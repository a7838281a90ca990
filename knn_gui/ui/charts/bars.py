"""A few named bars, as a small widget."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from knn_gui.ui.charts.axes import Bar, draw_bars
from knn_gui.ui.charts.figure import Figure
from knn_gui.ui.common.theme import scaled

STEP = 21


class Bars(Figure):
    def __init__(self, name: str, object_name: str) -> None:
        super().__init__(name, object_name)
        self.title, self.saves = "", False
        self.show_bars(())

    def show_bars(self, bars: Sequence[Bar]) -> None:
        self.bars = bars
        self.setAccessibleDescription("; ".join(f"{bar.name}: {bar.text}" for bar in bars))
        self.setFixedHeight(scaled(STEP) * len(bars))
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        draw_bars(painter, area, self.bars, scaled(STEP), 0.5)
