"""Several selected rows: stepping through them, their pictures, and editing them."""

import numpy as np
from PySide6.QtWidgets import QPushButton

from knn_gui.data.values.categories import NONE
from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.charts.axes import Bar
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.symbols import class_color
from knn_gui.ui.common.widgets import ActionButton, action_tool, card, described, heading, label
from knn_gui.ui.common.words import row_count
from knn_gui.ui.results.bars import Bars
from knn_gui.ui.results.votes import RowStrip

MOST_PICTURES, MOST_CLASSES = 20, 6


class Stepper(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.selection.changed)
        self._place = label(muted=True, wrap=False, name="stepper")
        self._parts = (
            action_tool(actions.previous_row, "caret-left"),
            self._place,
            action_tool(actions.next_row, "caret-right"),
        )
        layout = row(*self._parts)
        layout.setSpacing(0)
        self.setLayout(layout)

    def refresh(self) -> None:
        selection = self.session.selection
        for part in self._parts:
            part.setVisible(selection.rows is not None)
        if (rows := selection.rows) is not None:
            place = 0 if selection.row is None else int(np.argmax(rows == selection.row)) + 1
            counted = f"{len(rows):,} {tr(selection.group.value)}"
            self._place.setText(tr("{place:,} of {rows}", place=place, rows=counted) if place else tr("One by one"))


class EditButtons(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.selection.changed, session.document.changed)
        self._relabel = described(QPushButton(tr("Change class") + "   "), tr("Change class"), "", "relabel")
        self._relabel.setMenu(actions.relabel_menu)
        self._leave_out = ActionButton(actions.leave_out, tr("Leave out"), "leave_out")
        self._bring_back = ActionButton(actions.bring_back, tr("Bring back"), "bring_back")
        self.setLayout(row(self._relabel, self._leave_out, self._bring_back, None))

    def refresh(self) -> None:
        selection, left_out = self.session.selection, self.session.document.dataset.table.left_out
        rows = selection.acted_on
        is_out = bool(rows) and left_out.issuperset(rows)
        self._relabel.setVisible(bool(rows))
        self._leave_out.setVisible(bool(rows) and not is_out and not selection.is_reviewing)
        self._bring_back.setVisible(is_out)


class GroupSection(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.selection.changed)
        self._heading = heading("")
        self._heading.setObjectName("group_title")
        self._classes, self._pictures = Bars(tr("Their classes"), "group_classes"), RowStrip("gallery")
        self._pictures.clicked.connect(session.selection.select_row)
        top = row(self._heading, None, Stepper(session, actions))
        self.setLayout(column(top, card(self._classes, self._pictures), EditButtons(session, actions)))

    def refresh(self) -> None:
        dataset, rows = self.session.document.dataset, self.session.selection.rows
        if rows is None:
            return
        self._heading.setText(row_count(len(rows)).upper())
        labels, sizes = np.unique(dataset.labels[rows], return_counts=True)
        largest = sorted(zip(labels.tolist(), sizes.tolist(), strict=True), key=lambda pair: -pair[1])[:MOST_CLASSES]
        names = [tr("(none)") if at == NONE else dataset.classes[at] for at, _ in largest]
        self._classes.show_bars(
            [Bar(name, size, f"{size:,}", class_color(at)) for name, (at, size) in zip(names, largest, strict=True)]
        )
        self._pictures.setVisible(dataset.has_pictures)
        self._pictures.show_rows(dataset, rows[:MOST_PICTURES].tolist() if dataset.has_pictures else [], [])
