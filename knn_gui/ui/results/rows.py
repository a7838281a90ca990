"""The Rows tab: actual against predicted for each row."""

import numpy as np
from PySide6.QtCore import Qt

from knn_gui.arrays import Ints
from knn_gui.data.categories import NONE
from knn_gui.language import tr
from knn_gui.learning.view.listing import OUTCOME_COLUMNS, Listing
from knn_gui.session import Session
from knn_gui.session.scorer import Scored
from knn_gui.ui.actions import Actions
from knn_gui.ui.common.grid import Cell, Grid, class_cell
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.theme import theme
from knn_gui.ui.common.widgets import ActionButton, Veil, button, check_box, label
from knn_gui.ui.common.words import metric_words, percent, row_number


class RowsTab(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.scorer.changed, session.selection.changed)
        self._scored: Scored | None = None
        self._listing: Listing | None = None
        self._rows: Ints = np.empty(0, np.intp)
        self._group: Ints | None = None
        self._filters: object = None
        self._errors_only = check_box(tr("Errors only"), lambda _: self.mark_dirty(), object_name="errors_only")
        tip = tr("The rows of the second file, and those with no class.")
        self._new_only = check_box(tr("New rows only"), lambda _: self.mark_dirty(), tip, "new_only")
        self._count = label(muted=True)
        self._ungroup = button(tr("Show all"), lambda: session.selection.select_group(None), object_name="show_all")
        self._export = ActionButton(actions.export, tr("Export predictions…"), "export")
        self._grid = Grid(tr("Rows"), "rows")
        self._header = self._grid.horizontalHeader()
        self._header.setSectionsClickable(True)
        self._header.setSortIndicatorShown(True)
        self._header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        self._header.sortIndicatorChanged.connect(self.mark_dirty)
        self._grid.picked.connect(self._pick)
        self._veil = Veil(self._grid)
        steps = (
            ActionButton(actions.previous_error, tr("Previous")),
            ActionButton(actions.next_error, tr("Next error"), "next_error"),
        )
        top = row(self._errors_only, self._new_only, self._count, self._ungroup, *steps, self._export, grow=self._count)
        self.setLayout(column(top, self._grid, grow=self._grid, margin=5))
        session.document.opened.connect(self._reset)

    def show_new_rows(self) -> None:
        self._errors_only.setChecked(False)
        self._new_only.setChecked(True)
        self.mark_dirty()

    def refresh(self) -> None:
        scored, selection = self.session.scorer.scored, self.session.selection
        self._veil.set_stale(self.session.scorer.stale)
        dataset = self.session.document.state.dataset
        has_new = len(dataset.labelled) < len(dataset)
        self._new_only.setVisible(has_new)
        self._export.setVisible(has_new)
        self._ungroup.setVisible(selection.group is not None)
        if scored is None:
            self._scored = self._listing = self._filters = None
            self._count.clear()
            self._grid.fill([], 0, lambda row, column: Cell())
            return
        if scored is not self._scored or self._listing is None:
            self._scored, self._listing = scored, Listing.of(scored.score, scored.prediction)
        listing, column = self._listing, self._header.sortIndicatorSection()
        column = column if 0 <= column < OUTCOME_COLUMNS + len(listing.dataset.features) else 0
        order = column, self._header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        ticks = self._errors_only.isChecked(), self._new_only.isChecked() and has_new
        if (listing, ticks, order) != self._filters or selection.group is not self._group:
            self._filters, self._group = (listing, ticks, order), selection.group
            self._rows = listing.select(*ticks, selection.group, *order)
            if ticks[1] and order == (0, False):
                # The file that was just classified comes first.
                self._rows = np.roll(self._rows, int(np.count_nonzero(self._rows >= len(listing.dataset.table))))
            self._fill(listing, self._rows)
        places = np.flatnonzero(self._rows == (-1 if selection.row is None else selection.row))
        self._grid.show_current(int(places[0]) if len(places) else None)

    def _fill(self, listing: Listing, rows: Ints) -> None:
        dataset = listing.dataset

        def cell(line: int, at: int) -> Cell:
            row = int(rows[line])
            if at >= OUTCOME_COLUMNS:
                return Cell(dataset.cell(row, dataset.features[at - OUTCOME_COLUMNS].column))
            if at < 3:
                labels = dataset.labels if at == 1 else listing.predicted
                return class_cell(dataset, int(labels[row])) if at else Cell(row_number(dataset, row))
            if listing.predicted[row] == NONE:
                return Cell(tr("not tested") * (at == 4), ink=theme().muted)
            if at == 3:
                return Cell(percent(listing.share[row], 0))
            flags = ((listing.wrong, tr("wrong")), (listing.tied, tr("tie")), (listing.far, tr("far")))
            return Cell(", ".join(word for flag, word in flags if flag[row]), ink=theme().bad)

        titles = [tr("Row"), tr("Actual"), tr("Predicted"), tr("Vote"), tr("Remarks")]
        self._grid.fill([*map(Cell, titles), *(Cell(feature.name) for feature in dataset.features)], len(rows), cell)
        count = tr("{shown:,} of {count:,} rows", shown=len(rows), count=len(dataset))
        self._count.setText(f"{count} · {self._models()}")

    def _models(self) -> str:
        """Tested and new rows can differ in their metric while LMNN is only partly trained."""
        assert self._scored is not None
        tested, new = self._scored.score.settings, self._scored.predicted_with
        if new is None or new == tested:
            return metric_words(tested)
        return tr("tested: {tested}; new: {new}", tested=metric_words(tested), new=metric_words(new))

    def _pick(self, line: int) -> None:
        if self._listing:
            self.session.selection.pick(self._listing.dataset, int(self._rows[line]))

    def _reset(self) -> None:
        self._new_only.setChecked(False)
        self._header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
