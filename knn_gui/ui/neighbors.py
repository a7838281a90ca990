"""The Neighbors dock: why the selected row or the new point got its class."""

from html import escape

import numpy as np

from knn_gui.data.categories import NONE
from knn_gui.data.dataset import Dataset
from knn_gui.language import tr
from knn_gui.learning.view.explanation import Explanation
from knn_gui.session import Session
from knn_gui.session.viewer import View
from knn_gui.ui.actions import Actions
from knn_gui.ui.common.grid import Cell, Grid, class_cell
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.symbols import class_html
from knn_gui.ui.common.theme import blend, theme
from knn_gui.ui.common.widgets import ActionButton, Veil, label, show_text
from knn_gui.ui.common.words import metric_words, percent, row_number, row_title, shortened

LEADING_COLUMNS = 4


class NeighborsPanel(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.viewer.changed, session.viewer.lane.changed, even_hidden=True)
        self._actions = actions
        self._view: View | None = None
        self._sentence, self._details = label(rich=True), label(muted=True)
        self._sentence.setObjectName("why")
        self._details.setObjectName("why_details")
        self._grid = Grid(tr("Neighbors"), "neighbors")
        self._grid.activated.connect(self._visit)
        self._veil = Veil(self._grid)
        buttons = row(
            ActionButton(actions.new_point, tr("New point"), "new_point"),
            ActionButton(actions.classify, tr("Classify a file…"), "classify"),
            None,
            ActionButton(actions.copy_neighbors, tr("Copy"), "copy_neighbors"),
        )
        self.setLayout(column(self._sentence, self._details, self._grid, buttons, grow=self._grid, margin=5))
        actions.copy_neighbors.triggered.connect(self._copy)

    def refresh(self) -> None:
        view = self.session.viewer.view
        self._veil.set_stale(self.session.viewer.stale)
        if view is self._view:
            return
        self._view, explanation = view, view.explanation if view else None
        self._actions.copy_neighbors.setEnabled(explanation is not None)
        if view is None or explanation is None:
            hint = tr("Click a point or a row to see which neighbors gave it its class.")
            self._sentence.setText(escape(str(view.refusal)) if view and view.refusal else hint)
            show_text(self._details, "")
            self._grid.fill([], 0, lambda row, column: Cell())
            return
        self._sentence.setText(_sentence(view.dataset, explanation))
        show_text(
            self._details, " ".join(filter(None, [_source(view, explanation), _makeup(view.dataset, explanation)]))
        )
        self._list(view.dataset, explanation)

    def _list(self, dataset: Dataset, explanation: Explanation) -> None:
        """The subject comes first, and the features that made up most of the distance come first."""
        order = np.argsort(-explanation.feature_shares, kind="stable").tolist()
        shade = blend(theme().accent, 0.1)

        def cell(line: int, at: int) -> Cell:
            row = explanation.row if line == 0 else int(explanation.neighbors[line - 1])
            if at == 1:
                made = class_cell(dataset, NONE if row is None else int(dataset.labels[row]), line == 0)
                return Cell(made.text, made.icon, paper=shade, bold=True, left=True) if line == 0 else made
            if at >= LEADING_COLUMNS:
                feature = dataset.features[order[at - LEADING_COLUMNS]]
                value = explanation.values[order[at - LEADING_COLUMNS]]
                text = feature.text(value) if row is None else dataset.cell(row, feature.column)
            elif at == 0:
                text = tr("new") if row is None else row_number(dataset, row)
            elif line == 0:
                text = ""
            elif at == 2:
                text = f"{explanation.distances[line - 1]:.4g}" + f" {tr('(tie)')}" * bool(
                    explanation.equally_far[line - 1]
                )
            else:
                text = percent(explanation.vote_shares[line - 1], 0)
            return Cell(text, paper=shade, bold=True) if line == 0 else Cell(text)

        top = [Cell(title) for title in (tr("Row"), tr("Class"), tr("Distance"), tr("Vote"))]
        for at in order:
            name, share = dataset.features[at].name, percent(explanation.feature_shares[at], 0)
            top.append(Cell(name, tip=tr("{name}: {share} of the distance", name=name, share=share)))
        self._grid.fill(top, len(explanation.neighbors) + 1, cell)

    def _visit(self) -> None:
        line, view = self._grid.currentIndex().row(), self._view
        if line > 0 and view and view.explanation:
            self.session.selection.pick(view.dataset, int(view.explanation.neighbors[line - 1]))

    def _copy(self) -> None:
        self._grid.copy_rows()


def _sentence(dataset: Dataset, explanation: Explanation) -> str:
    k, winner = len(explanation.neighbors), explanation.predicted
    words = {
        "subject": f"<b>{tr('The new point') if explanation.row is None else row_title(dataset, explanation.row)}</b>",
        "name": class_html(winner, dataset.classes[winner]),
    }
    if explanation.settings.weights == "uniform":
        parts = [tr("{subject} gets {name} by {votes} of {k} votes.", votes=round(explanation.share * k), k=k, **words)]
    else:
        share = escape(percent(explanation.share, 0))
        parts = [tr("{subject} gets {name} by {share} of the weighted vote.", share=share, **words)]
    if explanation.rivals:
        rivals = ", ".join(class_html(rival, dataset.classes[rival], 14) for rival in explanation.rivals[:3])
        parts.append(
            tr(
                "It ties with {rivals}, and has the nearer neighbor.",
                rivals=rivals + "…" * (len(explanation.rivals) > 3),
            )
        )
    if explanation.actual == winner:
        parts.append(f"<span style='color:{theme().good}'>{tr('Correct.')}</span>")
    elif explanation.actual != NONE:
        name = class_html(explanation.actual, dataset.classes[explanation.actual])
        parts.append(f"<span style='color:{theme().bad}'>{tr('Wrong: it is {name}.', name=name)}</span>")
    if explanation.far:
        parts.append(
            f"<b style='color:{theme().bad}'>{tr('It is far from all training rows, so this is a guess.')}</b>"
        )
    return " ".join(parts)


def _source(view: View, explanation: Explanation) -> str:
    metric, protocol, row = metric_words(view.settings), view.request.state.protocol, explanation.row
    if view.fold is not None and protocol.kind == "folds":
        source = tr("{metric}, tested in fold {fold}.", metric=metric, fold=view.fold + 1)
    elif view.fold is not None:
        source = tr("{metric}, tested as a held-out row.", metric=metric)
    elif row is not None and protocol.kind != "loo" and row in view.scene.model.rows:
        source = tr("{metric}, fitted on all rows: not the model behind the score.", metric=metric)
    else:
        source = tr("{metric}, fitted on all rows.", metric=metric)
    if explanation.left_out is not None:
        source += " " + tr("Row {row} is as near as the last one, but comes later.", row=explanation.left_out + 1)
    return source


def _makeup(dataset: Dataset, explanation: Explanation) -> str:
    shares = explanation.feature_shares
    leading = [at for at in np.argsort(-shares, kind="stable")[:3] if shares[at] >= 0.005]
    listed = ", ".join(f"{shortened(dataset.features[at].name, 22)} ({percent(shares[at], 0)})" for at in leading)
    return tr("Share of the distance: {features}.", features=listed) if leading else ""
