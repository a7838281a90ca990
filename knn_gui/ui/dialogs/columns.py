"""How the table is read: every guess, and each column's type, over a live preview."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit, QWidget

from knn_gui.data.edits.reloading import has_same_cells
from knn_gui.data.roles import Roles
from knn_gui.data.table import Kind
from knn_gui.language import tr
from knn_gui.learning.settings import Settings
from knn_gui.session import Session
from knn_gui.ui.common.fields import Choice
from knn_gui.ui.common.layouts import row
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import check_box, described, label
from knn_gui.ui.common.words import KIND_TITLES
from knn_gui.ui.dialogs.column_list import ColumnList
from knn_gui.ui.dialogs.reading import ReadingDialog


class ColumnsDialog(ReadingDialog):
    def __init__(self, parent: QWidget, session: Session, guarded: Callable[[Callable[[], object]], None]) -> None:
        """`guarded` carries out a step that would discard unsaved work, if the user agrees."""
        super().__init__(parent, session, tr("Columns and reading"), tr("OK"))
        self._guarded = guarded
        self._label = Choice(
            tr("Predict"), tr("The column that holds the classes, or the number."), object_name="dialog_label"
        )
        tip = tr("Otherwise “Yes” and “yes” are one class or category.")
        self._keep_case = check_box(
            tr("Keep names apart that differ only in letter case"), lambda _: None, tip, "keep_case"
        )
        tip = tr("If the number columns are the pixels of a picture: its width and height, such as 8x8.")
        self._grid = described(QLineEdit(), tr("Picture size"), tip, "picture_size")
        self._grid.setValidator(QRegularExpressionValidator(r"([1-9]\d{0,3}x[1-9]\d{0,3})?", self))
        self._grid.setFixedWidth(scaled(70))
        self._columns = ColumnList((tr("Column"), tr("Type")), "columns")
        self._columns.edited.connect(self._show_kinds)
        roles = row(
            label(tr("Predict"), wrap=False),
            self._label,
            label(tr("Picture size"), wrap=False),
            self._grid,
            self._keep_case,
            grow=self._label,
        )
        lists = row(self._columns, self.preview, grow=self.preview)
        self.lay_out(self.guesses, self.rare, self.bar, roles, lists, self.status, grow=lists, size=(1040, 580))
        self.show_draft()

    def show_draft(self) -> None:
        super().show_draft()
        draft = self.draft
        table, roles = draft.table, draft.roles
        names, kinds = table.names if table else [], [list(Kind).index(kind) for kind in roles.kinds] if roles else []
        self._columns.fill(names, [tr(KIND_TITLES[kind]) for kind in Kind], kinds, roles.used if roles else None)
        self._label.offer(dict(enumerate(names)))
        self._label.show_value(roles and roles.label)
        self._keep_case.setChecked(bool(roles and roles.keep_case))
        self._grid.setText("{}x{}".format(*roles.grid) if roles and roles.grid else "")
        self._show_kinds()
        notices = [str(draft.refusal)] if draft.refusal else [*map(str, table.notices[:4])] if table else []
        if draft.origin is None:
            notices.insert(0, tr("A project keeps its table as it was read. Only the columns' roles can change."))
        self.status.setText("\n".join(notices))

    def accept(self) -> None:
        document, table, roles, origin = self.session.document, self.draft.table, self._roles(), self.draft.origin
        if table is None or roles is None:
            return
        if document.is_open and has_same_cells(table, document.dataset.table):
            if roles != document.roles:
                document.change_roles(roles)
        elif origin:
            settings = document.settings if document.is_open and origin == document.origin else Settings()
            self._guarded(lambda: document.open_as(origin, lambda _: (table, roles), settings))
        super().accept()

    def _roles(self) -> Roles | None:
        roles = self.draft.roles
        if roles is None:
            return None
        roles = roles if self._label.value == roles.label else roles.with_label(self._label.value)
        kinds = tuple(list(Kind)[choice] for choice in self._columns.choices)
        size = self._grid.text().split("x")
        grid = (int(size[0]), int(size[1])) if len(size) == 2 and size[1] else None
        roles = roles if kinds[roles.label] is roles.kinds[roles.label] else replace(roles, task=None)
        return replace(roles, grid=grid, used=self._columns.ticked, kinds=kinds, keep_case=self._keep_case.isChecked())

    def _show_kinds(self) -> None:
        self.show_preview(self.draft.table, tuple(list(Kind)[choice] for choice in self._columns.choices))
