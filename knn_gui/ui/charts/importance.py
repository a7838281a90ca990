"""Which features matter."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from knn_gui.language import later, tr
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.scoring.importance import Importance
from knn_gui.learning.scoring.loss import Loss
from knn_gui.ui.charts.axes import Bar, draw_bars
from knn_gui.ui.charts.figure import CENTER, Figure, write
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.words import tooltip

_SUBTITLES = {
    Loss.WRONG: later("Added error when a feature is shuffled"),
    Loss.COST: later("Added cost per row when a feature is shuffled"),
    Loss.MISS: later("Added miss when a feature is shuffled"),
}


class ImportanceChart(Figure):
    def __init__(self) -> None:
        super().__init__(tr("Which features matter"), "importance")
        self.bars: list[Bar] = []
        self.waiting = ""
        tip = tr(
            "The line is the 95% interval. A pale bar may be luck. Two features that say the same can hide each other."
        )
        self.setToolTip(tooltip(tip))

    def show_importance(self, experiment: Experiment | None, importance: Importance | None) -> None:
        self.bars, self.subtitle = [], ""
        if experiment and importance:
            kind = Loss.of(experiment.dataset, experiment.settings)
            self.subtitle = tr(_SUBTITLES[kind])
            for at in np.argsort(-importance.loss, kind="stable")[:60]:
                loss, color = float(importance.loss[at]), blend(theme().accent, 1 if importance.is_clear[at] else 0.35)
                size = kind.figure(abs(loss))
                text = ("-" if loss < 0 and size.strip("0.%") else "+") + size
                self.bars.append(
                    Bar(experiment.dataset.features[at].name, max(0.0, loss), text, color, float(importance.margin[at]))
                )
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        area = area.adjusted(0, 4, 0, 0)
        shown = self.bars[: max(1, int(area.height() / scaled(19)))]
        draw_bars(painter, area, shown, min(scaled(28), area.height() / max(1, len(shown))))
        if not shown:
            write(painter, area, self.waiting, theme().muted, CENTER)
