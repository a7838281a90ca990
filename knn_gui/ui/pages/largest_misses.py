"""The tested rows whose numbers are missed by most, for Evaluate."""

import numpy as np

from knn_gui.arrays import Ints
from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.session.results.outcome import Results
from knn_gui.session.results.selection import Group, rows_of
from knn_gui.ui.common.grid import Cell, Grid
from knn_gui.ui.common.layouts import column
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.widgets import label
from knn_gui.ui.common.words import row_name


class LargestMisses(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.scorer.changed, session.selection.changed)
        self._results: Results | None = None
        self._rows: Ints = np.empty(0, np.intp)
        title = label(tr("The largest misses"), strong=True)
        self._grid = Grid(title.text(), "largest_misses")
        self._grid.picked.connect(self._pick)
        self.setLayout(column(title, self._grid, grow=self._grid))

    def refresh(self) -> None:
        results = self.session.scorer.results
        if results is None or not results.score.misses:
            return
        if results is not self._results:
            self._fill(results)
        places = np.flatnonzero(self._rows == self.session.selection.row)
        self._grid.show_current(int(places[0]) if len(places) else None)

    def _fill(self, results: Results) -> None:
        dataset, answers = results.dataset, results.answers
        self._results, self._rows = results, rows_of(Group.MISSES, results)
        rows = self._rows.tolist()

        def cell(line: int, at: int) -> Cell:
            row = rows[line]
            texts = row_name(dataset, row, 14), answers.miss_text(row), dataset.actual_text(row), answers.text(row)
            return Cell(texts[at], left=not at)

        top = [Cell(tr("Row"), left=True), Cell(tr("Off by")), Cell(tr("Actual")), Cell(tr("Predicted"))]
        self._grid.fill(top, len(rows), cell)

    def _pick(self, line: int) -> None:
        if self._results:
            self.session.selection.pick(self._results.dataset, int(self._rows[line]))
