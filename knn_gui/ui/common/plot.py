"""The base of the flat plots: themed, labelled, and still unless a subclass lets it move."""

from collections.abc import Sequence
from html import escape
from itertools import count
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from knn_gui.ui.common.pictures import Pictured, paper
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.widgets import described


class Plot(pg.PlotWidget, Pictured):
    def __init__(self, name: str, across: str = "", up: str = "", object_name: str = "", **options: Any) -> None:
        super().__init__(background=theme().paper, enableMenu=False, **options)
        described(self, name, "", object_name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setMinimumSize(scaled(110), scaled(70))
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(2, 4, 10, 2)
        self.box = self.plotItem.getViewBox()
        self.box.setMouseEnabled(False, False)
        for side, title in (("bottom", across), ("left", up)):
            axis = self.getAxis(side)
            axis.setPen(blend(theme().muted, 0.7))
            axis.setTextPen(theme().muted)
            axis.setStyle(maxTickLevel=0, maxTextLevel=0, tickLength=4, tickFont=QApplication.font())
            axis.enableAutoSIPrefix(False)
            self.name_axis(side, title)

    def sizeHint(self) -> QSize:
        return QSize(scaled(260), scaled(120))

    def name_axis(self, side: str, title: str) -> None:
        self.getAxis(side).setLabel(escape(title), color=theme().ink)

    def add_key(self, columns: int = 2) -> None:
        """In a strip above the plot, where it can hide no data."""
        key = pg.LegendItem(labelTextColor=theme().ink, labelTextSize=f"{QApplication.font().pointSizeF()}pt")
        key.setColumnCount(columns)
        key.layout.setContentsMargins(0, 0, 0, 0)
        key.setMaximumHeight(scaled(20))
        key.setEnabled(False)
        self.plotItem.layout.removeItem(self.plotItem.titleLabel)
        self.plotItem.layout.addItem(key, 0, 0, 1, 3, Qt.AlignmentFlag.AlignRight)
        self.plotItem.layout.setRowFixedHeight(0, scaled(20))
        self.plotItem.legend = key

    def line(self, xs: Sequence[float] | Any, ys: Any, color: Any, name: str = "", **options: Any) -> None:
        pen = pg.mkPen(color, width=scaled(2), style=options.pop("style", Qt.PenStyle.SolidLine))
        self.addItem(pg.PlotCurveItem(xs, ys, pen=pen, name=escape(name) or None, antialias=True, **options))

    def mark_x(self, x: float) -> None:
        pen = pg.mkPen(theme().ink, style=Qt.PenStyle.DashLine)
        self.addItem(pg.InfiniteLine(x, pen=pen), ignoreBounds=True)

    def whole_ticks(self, low: int, high: int, side: str = "bottom", most: int = 8) -> None:
        steps = (size * 10**power for power in count() for size in (1, 2, 5))
        step = next(step for step in steps if (high - low) / step < most)
        values = sorted({low, *range(-(-low // step) * step, high + 1, step)})
        self.getAxis(side).setTicks([[(value, f"{value:,}") for value in values]])

    def picture(self) -> QImage:
        self.grab()  # A plot that was never shown has not been laid out.
        image = paper(self.width(), self.height())
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.render(painter, QRectF(self.rect()), self.viewport().rect())
        return image
