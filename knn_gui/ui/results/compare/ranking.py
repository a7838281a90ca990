"""Compare's ranking as sentences, as a table and as a plot, and its list of doubtful rows."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from knn_gui.language import tr
from knn_gui.learning.compare.ranking import Entry, Ranking
from knn_gui.learning.settings import SCALINGS, WEIGHTS
from knn_gui.messages import Code
from knn_gui.session import Session
from knn_gui.ui.common.grid import Cell, Grid, class_cell
from knn_gui.ui.common.plot import Plot
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.words import metric_words, percent, row_number, settings_words


def measure_title(ranking: Ranking) -> str:
    return tr("Balanced error") if ranking.balanced else tr("Error")


def findings(ranking: Ranking) -> list[str]:
    figures = {"score": percent(ranking.recommended.error), "fair": percent(ranking.fair_error)}
    lines = [
        tr("Recommended: {settings}.", settings=settings_words(ranking.recommended.settings)),
        tr(
            "It scores {score} here, but was picked for that. Fair estimate for new rows: {fair}.",
            **figures,
        ),
        tr("{count} settings, {repeats} × 5 folds.", count=len(ranking.entries), repeats=ranking.repeats),
    ]
    return lines[:2] + [str(Code.LOPSIDED())] * (ranking.lopsided and not ranking.balanced) + lines[2:]


def ranking_titles(ranking: Ranking) -> list[str]:
    return ["", measure_title(ranking), "k", tr("Metric"), tr("Votes"), tr("Scaling"), tr("95% interval")]


def ranking_line(ranking: Ranking, entry: Entry) -> list[str]:
    settings = entry.settings
    return [
        "★" if entry is ranking.recommended else "≈" * entry.like_best,
        percent(entry.error),
        str(settings.k),
        metric_words(settings),
        tr(WEIGHTS[settings.weights]),
        tr(SCALINGS[settings.scaling]),
        "–".join(map(percent, entry.interval)),
    ]


class RankingGrid(Grid):
    def __init__(self, session: Session) -> None:
        super().__init__(tr("Ranking"), "ranking")
        self._session = session
        self._entries: list[Entry] = []
        self.clicked.connect(self._apply)
        self.activated.connect(self._apply)

    def show_ranking(self, ranking: Ranking | None) -> None:
        entries = self._entries = ranking.entries if ranking else []

        def cell(line: int, at: int) -> Cell:
            assert ranking is not None
            entry = entries[line]
            ink = None if entry.like_best else theme().muted
            return Cell(ranking_line(ranking, entry)[at], ink=ink, bold=entry is ranking.recommended, left=at == 3)

        self.fill([*map(Cell, ranking_titles(ranking))] if ranking else [], len(entries), cell)

    def mark_current(self) -> None:
        current = replace(self._session.document.state.settings, margin=1.0)
        if not self.hasFocus():
            scrolled = self.verticalScrollBar().value()
            self.show_current(next((at for at, entry in enumerate(self._entries) if entry.settings == current), None))
            self.verticalScrollBar().setValue(scrolled)

    def _apply(self) -> None:
        self._session.comparer.apply(self._entries[self.currentIndex().row()].settings)


class IntervalPlot(Plot):
    clicked = Signal(object)  # Settings

    def __init__(self) -> None:
        super().__init__(tr("Compared settings"), tr("Error (%)"), "", "intervals")
        self.box.invertY()
        self.getAxis("left").setStyle(tickLength=0, hideOverlappingLabels=False, textFillLimits=[(0, 9)])
        self._ranking: Ranking | None = None
        self._shown: list[Entry] = []
        self.box.sigResized.connect(self._draw)
        self.scene().sigMouseClicked.connect(self._click)

    def show_ranking(self, ranking: Ranking | None) -> None:
        self._ranking = ranking
        self._draw()

    def _draw(self) -> None:
        self.plotItem.clear()
        if (ranking := self._ranking) is None:
            self._shown = []
            self.getAxis("left").setTicks([[]])
            return
        best: dict[tuple[str, float, str], Entry] = {}
        for entry in ranking.entries:
            best.setdefault((entry.settings.metric, entry.settings.p, entry.settings.scaling), entry)
        room = max(3, int(self.box.height() / self.fontMetrics().height()))
        # LMNN is what people came to ask about, so it keeps its place however it ranks.
        kept = sorted(best.values(), key=lambda entry: not entry.settings.learned)[:room]
        shown = self._shown = sorted(kept, key=lambda entry: entry.error)
        for at, entry in enumerate(shown):
            color = blend(theme().learned if entry.settings.learned else theme().accent, 1 if entry.like_best else 0.45)
            self.line(100 * np.array(entry.interval), [at, at], color)
            self.addItem(
                pg.ScatterPlotItem(
                    [100 * entry.error], [at], size=scaled(8), brush=color, pen=None, useCache=False, antialias=True
                )
            )
        names = [
            f"{'LMNN' if each.learned else each.metric_title()}, {tr(SCALINGS[each.scaling]).lower()}, k = {each.k}"
            for each in (entry.settings for entry in shown)
        ]
        self.getAxis("left").setTicks([list(enumerate(names))])
        self.getAxis("left").setWidth(max(map(self.fontMetrics().horizontalAdvance, names)) + 10)
        self.name_axis("bottom", f"{measure_title(ranking)} (%)")
        right = 105 * max(entry.interval[1] for entry in shown)
        self.box.setRange(xRange=(-0.02 * right, right), yRange=(-0.6, len(shown) - 0.4), padding=0)

    def _click(self, event: Any) -> None:
        at = round(self.box.mapSceneToView(event.scenePos()).y())
        if event.button() == Qt.MouseButton.LeftButton and 0 <= at < len(self._shown):
            self.clicked.emit(self._shown[at].settings)


class SuspectsGrid(Grid):
    def __init__(self, session: Session) -> None:
        super().__init__(tr("Doubtful rows"), "suspects")
        self._session = session
        self._rows = np.empty(0, np.intp)
        self.picked.connect(self._select)
        session.selection.changed.connect(self._follow)

    def show_ranking(self, ranking: Ranking | None) -> None:
        suspects, dataset = ranking.suspects if ranking else [], self._session.document.state.dataset
        self._rows = np.array([suspect.row for suspect in suspects], np.intp)

        def cell(line: int, at: int) -> Cell:
            suspect = suspects[line]
            if at in (1, 2):
                return class_cell(dataset, suspect.predicted if at == 2 else int(dataset.labels[suspect.row]))
            return Cell(percent(suspect.share, 0) if at else row_number(dataset, suspect.row))

        titles = tr("Row"), tr("Its class"), tr("Neighbors say"), tr("Tries lost")
        self.fill([*map(Cell, titles)] if ranking else [], len(suspects), cell)

    def _select(self, line: int) -> None:
        if self._session.comparer.ranking:
            self._session.selection.select_group(self._rows, line)

    def _follow(self) -> None:
        places = np.flatnonzero(self._rows == self._session.selection.row)
        self.show_current(int(places[0]) if len(places) else None)
