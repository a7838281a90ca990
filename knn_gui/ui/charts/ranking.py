"""Compare's best setting of each metric, with its interval."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from knn_gui.export.description import metric_words
from knn_gui.language import tr
from knn_gui.learning.metrics import METRICS
from knn_gui.learning.scoring.compare.ranking import Entry, Ranking
from knn_gui.learning.scoring.loss import Loss
from knn_gui.learning.settings import ALL_WEIGHTS, SCALINGS
from knn_gui.ui.charts.axes import Bar, draw_bars
from knn_gui.ui.charts.figure import Figure
from knn_gui.ui.common.sentences import measure_title
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.words import loss_words


def ranking_titles(ranking: Ranking) -> list[str]:
    interval = tr("95% interval") if ranking.loss is Loss.MISS else tr("Rows wrong, 95% interval")
    return ["", measure_title(ranking), "k", tr("Metric"), tr("Votes"), tr("Scaling"), interval]


def ranking_line(ranking: Ranking, entry: Entry) -> list[str]:
    settings, mark = entry.settings, "≈" if entry.like_best else ""
    plain = Loss.MISS if ranking.loss is Loss.MISS else Loss.WRONG
    return [
        "★" if entry == ranking.recommended else mark,
        f"{entry.cost:.3f}" if ranking.by_cost else loss_words(entry.error, plain),
        str(settings.k),
        metric_words(settings),
        tr(ALL_WEIGHTS[settings.weights]),
        tr(SCALINGS[settings.scaling]),
        "–".join(loss_words(end, plain) for end in entry.interval),
    ]


class BestChart(Figure):
    clicked = Signal(object)  # Settings

    def __init__(self) -> None:
        super().__init__(tr("The best of each metric"), "intervals")
        self._entries: list[Entry] = []
        self._bars: list[Bar] = []
        self._first = QRectF()
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_ranking(self, ranking: Ranking) -> None:
        best: dict[str, Entry] = {}
        for entry in ranking.entries:
            best.setdefault(entry.settings.metric, entry)
        self._entries, self._bars, self.subtitle = list(best.values()), [], measure_title(ranking)
        for entry in self._entries:
            loss = entry.cost if ranking.by_cost else entry.error
            color = blend(theme().accent, 1 if entry.like_best else 0.35)
            margin = 0.0 if ranking.by_cost else (entry.interval[1] - entry.interval[0]) / 2
            title = tr(METRICS[entry.settings.metric].title)
            self._bars.append(Bar(title, loss, loss_words(loss, ranking.loss), color, margin))
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        shown = self._bars[: max(1, int(area.height() / scaled(17)))]
        self._first = QRectF(
            area.topLeft(), QPointF(area.right(), area.top() + min(scaled(28), area.height() / max(1, len(shown))))
        )
        draw_bars(painter, area, shown, self._first.height())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        line = (event.position().y() - self._first.top()) / max(1.0, self._first.height())
        if 0 <= line < len(self._entries) and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self._entries[int(line)].settings)
