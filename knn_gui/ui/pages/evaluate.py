"""Evaluate: how good is it, and where does it fail?"""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QStackedWidget, QWidget

from knn_gui.data.dataset import Dataset
from knn_gui.data.values.categories import NONE
from knn_gui.language import later, tr, tr_count
from knn_gui.learning.caveats.picks import Picked
from knn_gui.session import Session
from knn_gui.session.results.outcome import Results
from knn_gui.session.results.selection import Group
from knn_gui.ui.charts.confusion import ClassTable, ConfusionChart
from knn_gui.ui.charts.curves import KChart, TradeChart
from knn_gui.ui.charts.importance import ImportanceChart
from knn_gui.ui.charts.predicted import PredictedChart
from knn_gui.ui.charts.sureness import SurenessChart
from knn_gui.ui.common.fields import Choice
from knn_gui.ui.common.layouts import column, holding, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import LinkText, Segments, Veil, link, progress_bar, tool_button
from knn_gui.ui.common.words import shortened, time_left
from knn_gui.ui.pages.largest_misses import LargestMisses

MOST_PAIRS = 5
MOST_LONG_PAIRS = 3
SURENESS, ROC, PRECISION = range(3)
MANY_CLASSES = 12  # Past it, or sooner in large type, the confusion matrix takes the whole left side.
# Each quarter's row and column in the grid, and how many of each it spans.
EVEN_PLACES = (0, 0, 1, 1), (0, 1, 1, 1), (1, 0, 1, 1), (1, 1, 1, 1)
WIDE_PLACES = (0, 0, 3, 1), (0, 1, 1, 1), (1, 1, 1, 1), (2, 1, 1, 1)


class EvaluatePage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.scorer.changed, session.selection.changed)
        analyses = session.analyses
        self.needs(analyses.curves, analyses.importance)
        self._results: Results | None = None
        self._confusion, self._classes = ConfusionChart(), ClassTable()
        self._confusion.picked.connect(self._select_cell)
        self._pairs = LinkText("confused_pairs", self._select_pair)
        self._stack = QStackedWidget()
        for view in (self._confusion, self._classes):
            self._stack.addWidget(view)
        self._views = views = _segments(
            {0: (tr("Matrix"), "show_matrix"), 1: (tr("Precision, recall, F1"), "show_classes")}
        )
        views.chosen.connect(self._stack.setCurrentIndex)
        self._trade, self._k, self._importance = TradeChart(), KChart(), ImportanceChart()
        self._trade.traded.connect(self._set_cost)
        self._k.clicked.connect(lambda k: session.document.change_settings(Picked.K, k=k))
        self._class = Choice(tr("Class"), tr("The class to catch, against all the others."), object_name="curve_class")
        self._class.chosen.connect(analyses.choose_curve)
        self._sureness, self._curves = SurenessChart(), QStackedWidget()
        self._sureness.promised.connect(session.promise)
        for chart in (self._sureness, self._trade):
            self._curves.addWidget(chart)
        self._chosen_kind: int | None = None  # Until the user chooses, it is the one that sets what is in force.
        self._kinds = _segments(
            {
                SURENESS: (tr("Sureness"), "show_sureness"),
                ROC: ("ROC", "show_roc"),
                PRECISION: (tr("Precision"), "show_precision"),
            }
        )
        self._kinds.chosen.connect(self._choose_curve_kind)
        self._kinds.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        for signal in (self._sureness.promised, self._trade.traded):
            signal.connect(self._hold_curve_kind)
        kinds = row(self._kinds, self._class, grow=self._class)
        kinds.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self._bar = progress_bar(tr("Progress"))
        self._stop = link(tr("Stop"), analyses.importance.stop, object_name="stop_importance")
        self._again = link(tr("Work it out"), analyses.importance.restart, object_name="restart_importance")
        self._untick = link("", self._untick_idle, object_name="untick_idle")
        footer = holding(row(self._untick, self._again, self._bar, self._stop, None, grow=self._bar))
        footer.setFixedHeight(scaled(20))
        self._predicted = PredictedChart()
        self._predicted.clicked.connect(session.selection.pick)
        # The upper two quarters, for either kind of target.
        self._of_classes = (
            holding(column(self._stack, self._pairs, row(views, None), grow=self._stack)),
            holding(column(self._curves, kinds, grow=self._curves)),
        )
        self._of_number = self._predicted, LargestMisses(session)
        for part in self._of_number:
            part.hide()
        self._quarters: list[QWidget] = [
            *(holding(column(*pair)) for pair in zip(self._of_classes, self._of_number, strict=True)),
            self._k,
            holding(column(self._importance, footer, grow=self._importance)),
        ]
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(18, 16, 18, 10)
        self._grid.setHorizontalSpacing(28)
        self._grid.setVerticalSpacing(14)
        self._is_wide: bool | None = None
        self._arrange(False)
        self._veil, self._importance_veil = Veil(self), Veil(self._importance)

    def refresh(self) -> None:
        scorer, curves, importance = self.session.scorer, self.session.analyses.curves, self.session.analyses.importance
        self._veil.set_stale(scorer.stale)
        if (results := scorer.results) is None:
            return
        if results is not self._results:
            self._show(results)
        self._predicted.selected = self.session.selection.row
        self._predicted.update()
        self._show_curve_kind(results)
        if curves.input and curves.result:
            about, label = curves.input
            self._k.show_results(about, curves.result.training_cost_by_k)
            if curves.result.trade:
                self._sureness.show_trade(about.score, curves.result.trade)
                self._trade.show_curve(about.score, curves.result.curve)
                self._class.show_value(about.dataset.classes[label])
        self._importance.waiting = (
            f"{tr('Shuffling the features…')} {time_left(importance.lane)}" if importance.lane.busy else ""
        )
        if is_alone := len(results.dataset.features) < 2:
            self._importance.waiting = tr("There is only one feature.")
        self._importance.show_importance(importance.input, None if is_alone else importance.result)
        self._importance_veil.set_stale(importance.stale and importance.result is not None and not is_alone)
        self._bar.setValue(round(100 * importance.lane.progress))
        for part in (self._bar, self._stop):
            part.setVisible(importance.lane.busy)
        self._again.setVisible(importance.stopped)
        idle = 0 if importance.stale or importance.result is None else int(importance.result.does_nothing.sum())
        self._untick.setText(tr_count("Untick the one that does nothing", "Untick the {count:,} that do nothing", idle))
        self._untick.setAccessibleName(self._untick.text())
        self._untick.setVisible(idle > 0)

    def _show(self, results: Results) -> None:
        self._results, dataset, score = results, results.dataset, results.score
        is_wide = scaled(len(dataset.classes_in_use) * 10) > MANY_CLASSES * 10
        self._arrange(is_wide)
        # With one feature, that chart has nothing to show.
        self._quarters[-1].setVisible(not is_wide or len(dataset.features) > 1)
        self._grid.setRowStretch(2, 0 if self._quarters[-1].isHidden() or not is_wide else 9)
        shown, idle = (self._of_number, self._of_classes) if score.misses else (self._of_classes, self._of_number)
        for part in (*idle, *shown):  # in this order, or for a moment both would enlarge the window
            part.setVisible(part in shown)
        if score.misses:
            self._predicted.show_score(score)
            return
        self._confusion.show_score(score)
        self._classes.show_score(score)
        self._views.buttons[1].setText(tr("Precision, recall") if score.promise else tr("Precision, recall, F1"))
        self._class.offer({dataset.classes[label]: dataset.classes[label] for label in dataset.classes_in_use})
        self._show_pairs(results)

    def _show_pairs(self, results: Results) -> None:
        """Long names take a line for each pair, and leave room for fewer."""
        classes, pairs = results.dataset.classes, results.score.confused_pairs(MOST_PAIRS)
        are_long = any(len(classes[label]) > 14 for pair in pairs for label in pair[:2])
        links = {
            f"{one} {other}": f"{shortened(classes[one], 24)} ↔ {shortened(classes[other], 24)} ({count:,})"
            for one, other, count in (pairs[:MOST_LONG_PAIRS] if are_long else pairs)
        }
        self._pairs.show_links(links, between="<br>" if are_long else " · ", sentence=later("Most confused: {links}"))

    def _arrange(self, wide: bool) -> None:
        if wide != self._is_wide:
            self._is_wide = wide
            places = WIDE_PLACES if wide else EVEN_PLACES
            for quarter, place in zip(self._quarters, places, strict=True):
                self._grid.removeWidget(quarter)
                self._grid.addWidget(quarter, *place)
            for at, stretch in enumerate((13, 10)):
                self._grid.setRowStretch(at, stretch)
            for at, stretch in enumerate((5, 3) if wide else (1, 1)):
                self._grid.setColumnStretch(at, stretch)

    def _choose_curve_kind(self, kind: int) -> None:
        self._chosen_kind = kind
        self.mark_dirty()

    def _hold_curve_kind(self) -> None:
        """A chart must not give way to another while it is being dragged."""
        self._chosen_kind = next(kind for kind, button in self._kinds.buttons.items() if button.isChecked())

    def _show_curve_kind(self, results: Results) -> None:
        usual = ROC if results.score.costs is not None and not results.score.promise else SURENESS
        kind = usual if self._chosen_kind is None else self._chosen_kind
        self._kinds.show_value(kind)
        self._curves.setCurrentWidget(self._sureness if kind == SURENESS else self._trade)
        self._class.setVisible(kind != SURENESS)
        self._trade.as_precision = kind == PRECISION
        self._trade.update()

    def _select_cell(self, actual: int, predicted: int) -> None:
        if self._results and self._results is self.session.scorer.current:
            pair = None if predicted in (actual, NONE) else (actual, predicted)
            self.session.selection.select_rows(self._results.score.rows_in_cell(actual, predicted), Group.CELL, pair)

    def _select_pair(self, labels: str) -> None:
        if self._results and self._results is self.session.scorer.current:
            score, (one, other) = self._results.score, map(int, labels.split())
            rows = np.union1d(score.rows_in_cell(one, other), score.rows_in_cell(other, one))
            self.session.selection.select_rows(rows, Group.PAIR, (one, other))

    def _set_cost(self, dataset: Dataset, label: int, cost: float) -> None:
        document = self.session.document
        if dataset is document.dataset:
            costs = ((dataset.classes[label], cost),) if cost != 1 else ()
            document.change_settings(Picked.COST, costs=costs, balanced=False)

    def _untick_idle(self) -> None:
        document, importance = self.session.document, self.session.analyses.importance
        if importance.result and not importance.stale:
            features = [document.dataset.features[at] for at in np.flatnonzero(importance.result.does_nothing)]
            columns = [feature.column for feature in features if not (feature.content and document.roles.grid)]
            document.change_roles(document.roles.with_use(columns, False), Picked.FEATURES)


def _segments(titles: dict[int, tuple[str, str]]) -> Segments:
    made = Segments({key: tool_button(title, text=title, object_name=name) for key, (title, name) in titles.items()})
    made.show_value(next(iter(titles)))
    return made
