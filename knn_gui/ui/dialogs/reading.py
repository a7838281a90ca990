"""What both file dialogs are made of: the guesses as controls, and a preview of the result."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from knn_gui.data.table import Kind, Table
from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.common.fields import Choice
from knn_gui.ui.common.grid import Cell, Grid
from knn_gui.ui.common.layouts import column, holding, row
from knn_gui.ui.common.theme import theme
from knn_gui.ui.common.widgets import check_box, described, label, progress_bar
from knn_gui.ui.common.words import DECIMAL_TITLES, DELIMITER_TITLES, ENCODING_TITLES, encoding_title
from knn_gui.ui.dialogs.base import Dialog


class ReadingDialog(Dialog):
    """Follows the session's preview, which the caller has begun."""

    def __init__(self, parent: QWidget, session: Session, title: str, confirm: str) -> None:
        super().__init__(parent, title, confirm)
        self.session, self.draft = session, session.preview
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
            choice.chosen.connect(lambda value, field=field: self._ask(**{field: value}))
            self._fields[field] = holding(column(label(choice.accessibleName(), wrap=False), choice))
            self.guesses.addWidget(self._fields[field], 3 if field == "encoding" else 2)
        self._missing = described(
            QLineEdit(), tr("Marks for missing"), tr("Such as -999 or NA, with commas between."), "missing"
        )
        self._missing.setPlaceholderText("-999, NA")
        self._missing.editingFinished.connect(lambda: self._ask(missing=self._missing.text().strip() or None))
        self._transpose = check_box(
            tr("Cases stand in columns"), lambda on: self._ask(transpose=on or None), object_name="transpose"
        )
        self._totals = check_box(
            tr("Keep total rows"), lambda on: self._ask(keep_totals=on or None), object_name="keep_totals"
        )
        caption = label(tr("Marks for missing"), wrap=False)
        self.rare = holding(row(caption, self._missing, self._transpose, self._totals, grow=self._missing))
        self.bar = progress_bar(tr("Progress"))
        self.preview = Grid(tr("Preview"), "preview")
        self.status = label()
        self.status.setObjectName("dialog_status")
        self.draft.changed.connect(self.show_draft)
        self.draft.lane.changed.connect(self._show_progress)

    def show_draft(self) -> None:
        draft = self.draft
        options: dict[str, Mapping[Any, str]] = {
            "header": {True: tr("Column names"), False: tr("Data")},
            "delimiter": {mark: tr(title) for mark, title in DELIMITER_TITLES.items()},
            "decimal": {mark: tr(title) for mark, title in DECIMAL_TITLES.items()},
            "encoding": {name: tr(title) for name, title in ENCODING_TITLES.items()},
            "sheet": {name: name for name in draft.sheets},
        }
        # Pictures, arrays and Parquet have no layout to guess. A file that was refused may need another.
        has_layout = draft.table.has_layout if draft.table else draft.refusal is not None
        self.rare.setVisible(not draft.table.is_only_pictures if draft.table else has_layout)
        for field, choice in self._guesses.items():
            used, asked = getattr(draft.table.reading, field) if draft.table else None, getattr(draft.reading, field)
            guess = tr("Guess")
            if used is not None and asked is None:
                value = encoding_title(used) if field == "encoding" else options[field].get(used, used)
                guess = tr("{value} (guessed)", value=value) if draft.origin else value
            choice.offer({None: guess, **options[field]})
            choice.show_value(asked)
            is_workbook = bool(draft.sheets or (draft.table and draft.table.reading.sheet))
            applies = has_layout and (field in ("header", "decimal") or (field == "sheet") == is_workbook)
            self._fields[field].setVisible(applies)
            choice.setEnabled(draft.origin is not None)
        self._missing.setText(draft.reading.missing or "")
        self._transpose.setChecked(bool(draft.reading.transpose))
        self._totals.setChecked(bool(draft.reading.keep_totals))
        self._transpose.setVisible(has_layout)
        self._totals.setVisible(has_layout)
        for control in (self._missing, self._transpose, self._totals):
            control.setEnabled(draft.origin is not None)
        self._show_progress()

    def _ask(self, **changes: Any) -> None:
        if self.draft.origin and (reading := replace(self.draft.reading, **changes)) != self.draft.reading:
            self.draft.read(reading)

    def show_preview(self, table: Table | None, kinds: tuple[Kind, ...]) -> None:
        """Numbers appear as they were understood, so that a wrong decimal mark shows."""

        def cell(line: int, at: int) -> Cell:
            assert table is not None
            written = table.columns[at].cells[line]
            if (
                kinds[at] is not Kind.NUMBER
                or table.columns[at].kind is not Kind.NUMBER
                or re.fullmatch(r"\s*0\d+\s*", written)
            ):
                return Cell(written, left=True)
            value = table.columns[at].numbers.compact[line]
            return (
                Cell(f"{value:.15g}", tip=written) if math.isfinite(value) else Cell("?", ink=theme().bad, tip=written)
            )

        names = zip(table.names if table else (), kinds, strict=True)
        titles = [Cell(name, left=kind is not Kind.NUMBER) for name, kind in names]
        self.preview.fill(titles, len(table) if table else 0, cell)

    def can_confirm(self) -> bool:
        return self.draft.table is not None and not self.draft.lane.busy

    def done(self, result: int) -> None:
        self.draft.begin(None)
        super().done(result)

    def _show_progress(self) -> None:
        self.bar.setValue(round(100 * self.draft.lane.progress * self.draft.lane.busy))
        self.confirm.setEnabled(self.can_confirm())
