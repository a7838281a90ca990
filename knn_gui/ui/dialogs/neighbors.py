"""All the selected row's neighbors, with their values."""

import numpy as np
from PySide6.QtWidgets import QWidget

from knn_gui.data.values.categories import NONE
from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.common.grid import Cell, Grid, class_cell
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.widgets import button, label
from knn_gui.ui.common.words import cell_text, percent, row_number
from knn_gui.ui.dialogs.base import Dialog

LEADING_COLUMNS = 4


class _Neighbors(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.inspector.changed)
        self._grid = Grid(tr("Neighbors"), "neighbors")
        self._grid.activated.connect(self._visit)
        self._note = label(muted=True)
        copy = button(tr("Copy"), self._grid.copy_rows, tr("Copy the list, for a spreadsheet."), "copy_neighbors")
        self.setLayout(column(self._grid, row(self._note, copy, grow=self._note), grow=self._grid))

    def refresh(self) -> None:
        """The subject comes first, and so do the features that mattered most."""
        if (inspection := self.session.inspector.inspection) is None:
            self._grid.fill([], 0, lambda row, column: Cell())
            self._note.setText(tr("Click a point or a row to see which neighbors gave it its class."))
            return
        dataset, explanation = inspection.dataset, inspection.explanation
        order = np.argsort(-explanation.feature_shares, kind="stable").tolist()

        def cell(line: int, at: int) -> Cell:
            row = explanation.row if line == 0 else int(explanation.neighbors[line - 1])
            if at == 1:
                return class_cell(dataset, NONE if row is None else int(dataset.labels[row]), line == 0)
            if at >= LEADING_COLUMNS:
                number = order[at - LEADING_COLUMNS]
                feature = dataset.features[number]
                if row is None or (feature.content and dataset.roles.grid):
                    text = feature.text(explanation.values[number])
                else:
                    text = cell_text(dataset.cell(row, feature.column))
                return Cell(text, bold=line == 0, left=feature.content is not None)
            if at == 0:
                return Cell(tr("new") if row is None else row_number(dataset, row), bold=line == 0)
            if line == 0:
                return Cell()
            if at == 3:
                return Cell(percent(explanation.vote_shares[line - 1], 0))
            distance = f"{explanation.distances[line - 1]:.4g}"
            return Cell(f"{distance} {tr('(tie)')}" if explanation.equally_far[line - 1] else distance)

        top = [Cell(tr("Row")), Cell(tr("Class"), left=True), Cell(tr("Distance")), Cell(tr("Vote"))]
        for at in order:
            name = dataset.features[at].name
            top.append(Cell(name, tip=f"{name}: {percent(explanation.feature_shares[at], 0)}"))
        self._grid.fill(top, len(explanation.neighbors) + 1, cell)
        note = tr("Double-click a neighbor to explain it in turn.")
        if explanation.left_out is not None:
            note += " " + tr("Row {row} is as near as the last one, but comes later.", row=explanation.left_out + 1)
        self._note.setText(note)

    def _visit(self) -> None:
        line, inspection = self._grid.currentIndex().row(), self.session.inspector.inspection
        if inspection and 0 < line <= len(inspection.explanation.neighbors):
            self.session.selection.pick(inspection.dataset, int(inspection.explanation.neighbors[line - 1]))


class NeighborsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Neighbors"))
        content = _Neighbors(session)
        self.lay_out(content, grow=content, size=(760, 340))
