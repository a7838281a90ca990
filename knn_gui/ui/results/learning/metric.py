"""What was learned: how much each feature counts, and M as a heat map."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QPushButton, QToolTip

from knn_gui.data.dataset import Dataset
from knn_gui.language import tr
from knn_gui.learning.view.lesson import MetricLesson
from knn_gui.session import Session
from knn_gui.ui.actions import Actions
from knn_gui.ui.common.layouts import column, holding, row, scrolling
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.plot import Plot
from knn_gui.ui.common.theme import scaled, theme
from knn_gui.ui.common.widgets import described, label
from knn_gui.ui.common.words import shortened, tooltip


class _NamedRows(Plot):
    """Shows as many of the weightiest features as there is room to name."""

    def __init__(self, name: str, across: str, object_name: str) -> None:
        super().__init__(name, across, "", object_name)
        self.box.invertY()
        self.getAxis("left").setStyle(tickLength=0, hideOverlappingLabels=False, textFillLimits=[(0, 9)])
        self.lesson: MetricLesson | None = None
        self.dataset: Dataset | None = None
        self.box.sigResized.connect(self._redraw_if_room_changed)
        self._drawn = 0

    @property
    def room(self) -> int:
        return max(3, int(self.box.height() / (self.fontMetrics().ascent() + 1)))

    def show_lesson(self, dataset: Dataset, lesson: MetricLesson) -> None:
        self.dataset, self.lesson, self._drawn = dataset, lesson, self.room
        self.plotItem.clear()
        self.draw(dataset, lesson)

    def draw(self, dataset: Dataset, lesson: MetricLesson) -> None:
        raise NotImplementedError

    def name_rows(self, names: list[str]) -> None:
        self.getAxis("left").setTicks([[(at + 0.5, name) for at, name in enumerate(names)]])
        self.getAxis("left").setWidth(max(map(self.fontMetrics().horizontalAdvance, names)) + 10)
        self.box.setYRange(0, len(names), padding=0)

    def _redraw_if_room_changed(self) -> None:
        if self.dataset and self.lesson and self.room != self._drawn:
            self.show_lesson(self.dataset, self.lesson)


class FeatureBars(_NamedRows):
    def __init__(self) -> None:
        super().__init__(tr("How much each feature counts"), tr("How much it counts (%)"), "feature_bars")

    def draw(self, dataset: Dataset, lesson: MetricLesson) -> None:
        order = np.argsort(-lesson.feature_shares, kind="stable")[: self.room]
        shares = 100 * lesson.feature_shares[order]
        self.addItem(
            pg.BarGraphItem(
                x0=0,
                y=np.arange(len(order)) + 0.5,
                height=0.72,
                width=shares,
                brush=theme().learned,
                pen=pg.mkPen(None),
            )
        )
        self.name_rows([shortened(dataset.features[at].name, 20) for at in order])
        self.box.setXRange(0, 1.05 * max(shares.max(), 1), padding=0)
        cut = tr("Weight (%), top {shown} of {count:,}", shown=len(order), count=len(dataset.features))
        self.name_axis("bottom", cut if len(order) < len(dataset.features) else tr("Weight (%)"))


class HeatMap(_NamedRows):
    def __init__(self) -> None:
        super().__init__(tr("The matrix M"), "M", "heat_map")
        self._kept = np.empty(0, np.intp)
        colors = pg.ColorMap([0, 0.5, 1], [theme().accent, theme().paper, theme().bad])
        self._table = colors.getLookupTable(nPts=255)
        self._scale = pg.ColorBarItem(colorMap=colors, interactive=False, width=scaled(9), colorMapMenu=False)
        self._scale.axis.setTextPen(theme().muted)
        self._scale.axis.setWidth(scaled(52))
        self._scale.layout.setContentsMargins(6, 0, 0, 0)
        self.plotItem.layout.addItem(self._scale, 2, 5)

    def draw(self, dataset: Dataset, lesson: MetricLesson) -> None:
        kept = self._kept = np.argsort(-lesson.weights, kind="stable")[: self.room]
        matrix = lesson.matrix[np.ix_(kept, kept)]
        largest = float(np.abs(matrix).max()) or 1.0
        self.addItem(pg.ImageItem(matrix, levels=(-largest, largest), lut=self._table))
        self._scale.setLevels((-largest, largest))
        self._scale.axis.setTicks([[(value, f"{value:.3g}") for value in (-0.8 * largest, 0, 0.8 * largest)]])
        self.name_rows([f"{shortened(lesson.names[at], 18)}  {number}" for number, at in enumerate(kept, 1)])
        self.getAxis("bottom").setTicks([[(at + 0.5, str(at + 1)) for at in range(0, len(kept), 1 + len(kept) // 10)]])
        self.box.setXRange(0, len(kept), padding=0)
        self.name_axis("bottom", tr("M, top {shown}", shown=len(kept)) if len(kept) < len(lesson.names) else "M")

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self.lesson:
            place, text = self.box.mapSceneToView(self.mapToScene(event.pos())), ""
            if min(place.x(), place.y()) >= 0 and max(place.x(), place.y()) < len(self._kept):
                one, other = self._kept[int(place.y())], self._kept[int(place.x())]
                text = f"{self.lesson.names[one]} × {self.lesson.names[other]}: {self.lesson.matrix[one, other]:.4g}"
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return bool(super().viewportEvent(event))


class MetricPage(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.tutor.changed)
        self._plots = FeatureBars(), HeatMap()
        self._words = label()
        self._words.setObjectName("wrong_neighbors")
        export = described(QPushButton(tr("Export")), tr("Export the learned metric"))
        export.setMenu(actions.learned_menu)
        note = label(
            tr("A weight is M's diagonal times the feature's variance. Enlarge this pane to see more."), muted=True
        )
        words = scrolling(holding(column(self._words, note, None, export)))
        words.setFixedWidth(scaled(165))
        layout = row(*self._plots, words)
        layout.setStretch(0, 4)
        layout.setStretch(1, 5)
        self.setLayout(layout)

    def refresh(self) -> None:
        lesson, view = self.session.tutor.lesson, self.session.tutor.view
        if lesson and view:
            for plot in self._plots:
                plot.show_lesson(view.dataset, lesson)
            text = ""
            if counts := lesson.wrong_neighbors:
                text = tr(
                    "Wrong-class neighbors among the {k} nearest, over the training rows: {before:,} → {after:,}.",
                    k=view.settings.k,
                    before=counts[0],
                    after=counts[1],
                )
            self._words.setText(text)
