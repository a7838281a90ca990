"""The Summary tab: the error beside its baselines, the confusion matrix, and error against k."""

from html import escape
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QSplitter

from knn_gui.language import tr
from knn_gui.learning.evaluation import Score
from knn_gui.session import Session
from knn_gui.session.scorer import Scored
from knn_gui.ui.common.grid import Cell, Grid
from knn_gui.ui.common.layouts import column, holding, scrolling
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.plot import Plot
from knn_gui.ui.common.symbols import class_icon
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.widgets import Veil, label, progress_bar, show_text
from knn_gui.ui.common.words import baseline_words, error_count, metric_words, percent, shortened


class ErrorCurve(Plot):
    clicked = Signal(int)

    def __init__(self, clickable: bool = True) -> None:
        super().__init__(
            tr("Error against k"), tr("k (click to set)") if clickable else "k", tr("Error (%)"), "error_curve"
        )
        self.add_key()
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._most = 1
        self.scene().sigMouseClicked.connect(self._click)

    def show_scored(self, scored: Scored) -> None:
        self.plotItem.clear()
        score, self._most = scored.score, len(scored.errors_by_k)
        curves = [(scored.errors_by_k, theme().learned if score.settings.learned else theme().accent, score.settings)]
        if scored.euclidean_errors_by_k is not None:
            curves.insert(
                0, (scored.euclidean_errors_by_k, blend(theme().muted, 0.7).name(), score.settings.euclidean())
            )
        for errors, color, settings in curves:
            name = "LMNN" if settings.learned else settings.metric_title()
            self.line(np.arange(1, len(errors) + 1), 100 * errors / score.count, color, name)
        self.mark_x(score.settings.k)
        self.whole_ticks(1, self._most)
        highest = max(1, *(errors.max() for errors, _, _ in curves)) * 100 / score.count
        self.box.setRange(xRange=(0.6, 1.04 * self._most), yRange=(-0.03 * highest, 1.08 * highest), padding=0)

    def _click(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(min(self._most, max(1, round(self.box.mapSceneToView(event.scenePos()).x()))))


class SummaryTab(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.scorer.changed, session.trainer.lane.changed, even_hidden=True)
        self._scored: Scored | None = None
        self._score, self._standing_in, self._context = label(rich=True), label(rich=True), label()
        self._score.setObjectName("score")
        self._standing_in.setObjectName("score_note")
        self._context.setObjectName("score_context")
        self._model, self._bar = label(muted=True), progress_bar(tr("Scoring progress"))
        figures = holding(column(self._score, self._context, self._model))
        self._confusion = Grid(tr("Confusion matrix"), "confusion")
        self._confusion.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self._confusion.picked.connect(self._select_cell)
        matrix = holding(
            column(
                label(tr("Actual (rows) against predicted (columns)"), muted=True),
                self._confusion,
                grow=self._confusion,
            )
        )
        self._curve = ErrorCurve()
        self._curve.clicked.connect(self._set_k)
        self._veils = [Veil(part) for part in (figures, self._confusion, self._curve)]

        splitter = QSplitter()
        splitter.setChildrenCollapsible(False)
        words = scrolling(holding(column(self._standing_in, figures, self._bar, None)))
        words.setMinimumWidth(scaled(150))
        splitter.addWidget(words)
        for stretching in (matrix, self._curve):
            splitter.addWidget(stretching)
            splitter.setStretchFactor(splitter.count() - 1, 1)
        splitter.setSizes([scaled(215), 350, 280])
        self.setLayout(column(splitter, margin=5))
        session.scorer.lane.changed.connect(self._show_progress)

    def refresh(self) -> None:
        scorer = self.session.scorer
        scored = scorer.scored
        for veil in self._veils:
            veil.set_stale(scorer.stale)
        note = ""
        if scorer.refusal:
            note = escape(str(scorer.refusal))
        elif scored and scored.awaits_training:
            training = self.session.trainer.lane.busy
            note = (
                tr("Euclidean result, while LMNN trains.") if training else tr("Euclidean result. Train to apply LMNN.")
            )
        show_text(self._standing_in, note and f"<b style='color:{theme().bad}'>{note}</b>")
        self._show_progress()
        if scored is None:
            self._score.setText("" if scorer.refusal else tr("Scoring…"))
            for text in (self._context, self._model):
                text.clear()
            self._confusion.fill([], 0, lambda row, column: Cell())
            self._curve.plotItem.clear()
        elif scored is not self._scored:
            self._show(scored)
        self._scored = scored

    def _show(self, scored: Scored) -> None:
        score, protocol = scored.score, scored.state.protocol
        figure = (
            f"<b style='font-size:{2 * self.font().pointSize()}pt'>{escape(percent(score.errors / score.count))}</b>"
        )
        self._score.setText(tr("{share} error", share=figure) + "<br>" + error_count(score))
        self._context.setText("\n".join(baseline_words(scored, self.session.comparer.flatters(scored))))
        self._model.setText(f"{metric_words(score.settings)}, k = {score.settings.k}\n{protocol.title()}")
        self._confusion.fill(*confusion_table(score))
        self._curve.show_scored(scored)

    def _show_progress(self) -> None:
        lane = self.session.scorer.lane
        self._bar.setVisible(lane.busy and 0 < lane.progress < 1 and self.session.scorer.stale)
        self._bar.setValue(round(100 * lane.progress))

    def _set_k(self, k: int) -> None:
        self.session.document.change_settings(k=k)

    def _select_cell(self, actual: int, predicted: int) -> None:
        scored = self._scored
        if scored and not self.session.scorer.stale and max(actual, predicted) < len(scored.score.confusion):
            self.session.selection.select_group(scored.score.rows_in_cell(actual, predicted))


def confusion_table(score: Score) -> tuple[list[Cell], int, Any, list[Cell]]:
    """With recall as a last column and precision as a last row."""
    classes, counts, precision, recall = score.tested.dataset.classes, score.confusion, score.precision, score.recall
    count, sizes = len(classes), counts.sum(axis=1)
    zero = Cell("0", ink=theme().muted)

    def cell(actual: int, predicted: int) -> Cell:
        if count in (actual, predicted):
            share = None if actual == predicted else precision[predicted] if actual == count else recall[actual]
            return Cell() if share is None else Cell(percent(share, 0), ink=theme().muted)
        if not (rows := int(counts[actual, predicted])):
            return zero
        words = {"count": rows, "actual": classes[actual], "predicted": classes[predicted]}
        tip = tr("Rows of {actual} predicted as {predicted}: {count:,}. Click to select them.", **words)
        tint = blend(theme().accent if actual == predicted else theme().bad, 0.14 + 0.16 * rows / max(1, sizes[actual]))
        return Cell(str(rows), paper=tint, tip=tip)

    # Long names would push the matrix out of sight. The symbols and tooltips still name the columns.
    named = sum(len(name) + 5 for name in classes) <= 26 or max(map(len, classes)) <= 2
    top = [Cell(name * named, class_icon(at), tip=name) for at, name in enumerate(classes)]
    side = [Cell(shortened(name, 16), class_icon(at), left=True, tip=name) for at, name in enumerate(classes)]
    top.append(Cell(tr("Recall"), tip=tr("Of the rows that are in this class, the share predicted as it.")))
    side.append(
        Cell(tr("Precision"), left=True, tip=tr("Of the rows predicted as this class, the share that are in it."))
    )
    return top, count + 1, cell, side
