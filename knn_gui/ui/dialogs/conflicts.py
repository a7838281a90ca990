"""The cells that both the user and the source have changed, with both values to choose from."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QWidget

from knn_gui.data.edits.reloading import Place
from knn_gui.data.table import Table
from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.common.grid import Cell, Grid
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.widgets import button, label, link
from knn_gui.ui.dialogs.base import Dialog


class _Conflicts(Panel):
    all_settled = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.document.changed)
        self._table: Table | None = None
        self._listed: tuple[Place, ...] = ()
        self._grid = Grid(tr("Your edits and the file"), "conflicts")
        self._grid.setSelectionMode(Grid.SelectionMode.ExtendedSelection)
        self._grid.selectionModel().selectionChanged.connect(self._enable)
        self._mine = button(tr("Keep mine"), lambda: self._settle(True), object_name="keep_mine")
        self._theirs = button(tr("Take the file's"), lambda: self._settle(False), object_name="take_theirs")
        every = link(tr("Select all"), self._grid.selectAll, object_name="select_all")
        note = label(tr("The buttons act on the selected lines."), muted=True)
        self.setLayout(column(note, self._grid, row(self._mine, self._theirs, None, every), grow=self._grid))

    def refresh(self) -> None:
        project = self.session.document.project
        table, conflicts = project.dataset.table, project.conflicts
        if not conflicts:
            self.all_settled.emit()
            return
        if (table, conflicts) == (self._table, self._listed):  # Filling it again would undo the user's selection.
            return

        def cell(line: int, at: int) -> Cell:
            row, place = conflicts[line]
            mine, theirs = (version.columns[place].cells[row] for version in (table, table.as_read))
            return Cell((str(row + 1), table.columns[place].name, mine, theirs)[at], left=True)

        is_first = self._table is None
        self._table, self._listed = table, conflicts
        titles = tr("Row"), tr("Column"), tr("Yours"), tr("The file's")
        self._grid.fill([Cell(title, left=True) for title in titles], len(conflicts), cell)
        self._grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        if is_first:
            self._grid.selectAll()
        self._enable()

    def _chosen(self) -> list[Place]:
        return [self._listed[index.row()] for index in self._grid.selectionModel().selectedRows()]

    def _enable(self) -> None:
        for each in (self._mine, self._theirs):
            each.setEnabled(self._grid.selectionModel().hasSelection())

    def _settle(self, keep_edits: bool) -> None:
        self.session.editor.settle(self._chosen(), keep_edits)
        self._grid.clearSelection()


class ConflictsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Your edits and the file"))
        content = _Conflicts(session)
        # Queued, since it may be in the midst of showing.
        content.all_settled.connect(self.close, Qt.ConnectionType.QueuedConnection)
        self.lay_out(content, grow=content, size=(560, 340))
