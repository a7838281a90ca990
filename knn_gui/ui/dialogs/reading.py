"""What both file dialogs are made of: the guesses as controls, and a preview of the result."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from knn_gui.data.table import Kind, Table
from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.common.fields import Choice
from knn_gui.ui.common.grid import Cell, Grid
from knn_gui.ui.common.layouts import column, holding, row
from knn_gui.ui.common.theme import scaled, theme
from knn_gui.ui.common.widgets import label, progress_bar
from knn_gui.ui.common.words import DECIMAL_TITLES, DELIMITER_TITLES, ENCODING_TITLES


class DraftDialog(QDialog):
    """Follows the session's draft, which the caller has begun."""

    def __init__(self, parent: QWidget, session: Session, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.session, self.draft = session, session.draft
        names = {
            "header": tr("First row"),
            "delimiter": tr("Separator"),
            "decimal": tr("Decimal mark"),
            "encoding": tr("Encoding"),
            "sheet": tr("Sheet"),
        }
        self._guesses = {field: Choice(name, object_name=field) for field, name in names.items()}
        self._fields: dict[str, QWidget] = {}
        self.guesses = row()
        for field, choice in self._guesses.items():
            choice.chosen.connect(
                lambda value, field=field: self.draft.read(replace(self.draft.reading, **{field: value}))
            )
            self._fields[field] = holding(column(label(choice.accessibleName(), wrap=False), choice))
            self.guesses.addWidget(self._fields[field], 1)
        self.bar = progress_bar(tr("Progress"))
        self.preview = Grid(tr("Preview"), "preview")
        self.status = label()
        self.status.setObjectName("dialog_status")
        self.buttons = QDialogButtonBox()
        self.buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        self.confirm = self.buttons.addButton(tr("OK"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.confirm.setObjectName("confirm")
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.draft.changed.connect(self.show_draft)
        self.draft.lane.changed.connect(self._show_progress)
        self.resize(min(scaled(900), parent.width() - 40), min(scaled(540), parent.height() - 30))

    def show_draft(self) -> None:
        draft = self.draft
        options: dict[str, Mapping[Any, str]] = {
            "header": {True: tr("Column names"), False: tr("Data")},
            "delimiter": {mark: tr(title) for mark, title in DELIMITER_TITLES.items()},
            "decimal": {mark: tr(title) for mark, title in DECIMAL_TITLES.items()},
            "encoding": ENCODING_TITLES,
            "sheet": {name: name for name in draft.sheets},
        }
        for field, choice in self._guesses.items():
            used, asked = getattr(draft.table.reading, field) if draft.table else None, getattr(draft.reading, field)
            guess = tr("Guess")
            if used is not None and asked is None:
                guess = (
                    tr("{value} (guessed)", value=options[field].get(used, used))
                    if draft.origin
                    else options[field].get(used, used)
                )
            choice.offer({None: guess, **options[field]})
            choice.show_value(asked)
            is_workbook = bool(draft.sheets or (draft.table and draft.table.reading.sheet))
            applies = field in ("header", "decimal") or (field == "sheet") == is_workbook
            self._fields[field].setVisible(applies)
            choice.setEnabled(draft.origin is not None)
        self._show_progress()

    def show_preview(self, table: Table | None, kinds: tuple[Kind, ...]) -> None:
        """Numbers appear as they were understood, so that a wrong decimal mark shows."""

        def cell(line: int, at: int) -> Cell:
            assert table is not None
            written = table.columns[at].cells[line]
            if kinds[at] is not Kind.NUMBER or table.columns[at].kind is not Kind.NUMBER:
                return Cell(written, left=True)
            value = table.columns[at].numbers.values[line]
            return (
                Cell(f"{value:.15g}", tip=written) if math.isfinite(value) else Cell("?", ink=theme().bad, tip=written)
            )

        self.preview.fill([*map(Cell, table.names)] if table else [], len(table) if table else 0, cell)

    def can_confirm(self) -> bool:
        return self.draft.table is not None and not self.draft.lane.busy

    def done(self, result: int) -> None:
        self.draft.begin(None)
        super().done(result)

    def _show_progress(self) -> None:
        self.bar.setValue(round(100 * self.draft.lane.progress * self.draft.lane.busy))
        self.confirm.setEnabled(self.can_confirm())
