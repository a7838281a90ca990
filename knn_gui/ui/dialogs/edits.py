"""The edits in order. Any of them can be reverted."""

from PySide6.QtWidgets import QWidget

from knn_gui.data.edits.edit import Action, Edit
from knn_gui.data.table import Table
from knn_gui.language import later, tr
from knn_gui.session import Session
from knn_gui.ui.common.grid import Cell, Grid
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.widgets import button, label
from knn_gui.ui.dialogs.base import Dialog

TITLES = {
    Action.WRITE: later("Changed"),
    Action.ADD: later("Added"),
    Action.LEAVE_OUT: later("Left out"),
    Action.BRING_BACK: later("Brought back"),
    Action.KEEP: later("Kept as it is"),
    Action.RENAME: later("Renamed"),
    Action.DRAW: later("Drawn for a check"),
    Action.CHECK: later("Checked against its guess"),
}


def edit_words(table: Table, edit: Edit) -> list[str]:
    rows = ", ".join(str(row + 1) for row in edit.rows[:6])
    if len(edit.rows) > 6:
        rows += f" … ({len(edit.rows):,})"
    names = table.as_read.names
    cells = ", ".join(
        f"{names[at]} → {cell}" for at, cell in zip(edit.columns, edit.cells[0] if edit.cells else (), strict=True)
    )
    return [tr(TITLES[edit.action]), rows, "" if len(set(edit.cells)) > 1 or edit.action is Action.DRAW else cells]


class _Edits(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.document.changed)
        self._listed: tuple[Edit, ...] = ()
        self._grid = Grid(tr("Edits"), "edits")
        self._grid.picked.connect(self._enable)
        self._grid.horizontalHeader().setStretchLastSection(True)
        self._revert = button(tr("Revert this edit"), self._revert_current, object_name="revert")
        self._revert_all = button(tr("Revert all"), session.editor.revert_all, object_name="revert_all")
        note = label(tr("Edits are kept in the project. The source file is never written."), muted=True)
        self.setLayout(column(note, self._grid, row(self._revert, self._revert_all, None), grow=self._grid))

    def refresh(self) -> None:
        table = self.session.document.dataset.table
        self._listed = table.edits
        top = [Cell(title, left=True) for title in (tr("Edit"), tr("Rows"), tr("Cells"))]
        self._grid.fill(
            top, len(table.edits), lambda line, at: Cell(edit_words(table, table.edits[line])[at], left=True)
        )
        self._revert_all.setEnabled(bool(table.edits))
        self._enable()

    def _enable(self) -> None:
        self._revert.setEnabled(self._grid.currentIndex().isValid())

    def _revert_current(self) -> None:
        self.session.editor.revert(self._listed[self._grid.currentIndex().row()])


class EditsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Edits"))
        content = _Edits(session)
        self.lay_out(content, grow=content, size=(560, 380))
