"""Getting about among the rows: Back, Forward, and a field that finds one."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from knn_gui.data.dataset import Dataset
from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.layouts import column, row, scroll_to
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.widgets import action_tool, card, described, label
from knn_gui.ui.common.words import number_beside_name
from knn_gui.ui.results.row_list import RowList


class Finder(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.document.changed)
        self.needs(session.analyses.found)
        self._is_entered = False  # Enter came before the matches did.
        self._listed: list[int] | None = None
        self._field = described(QLineEdit(), tr("Find a row"), actions.find.statusTip(), "find_row")
        self._field.setPlaceholderText(tr("Find a row (Ctrl+F)"))
        self._field.textEdited.connect(self._seek)
        self._field.returnPressed.connect(self._enter)
        self._field.installEventFilter(self)
        self._matches = RowList(tr("Matching rows"), "found_rows")
        self._matches.marks_current = True
        self._matches.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._matches.clicked.connect(self._go_to)
        self._nothing = label(tr("No row has that name, number or cell."), muted=True, name="none_found")
        self._results = card(self._matches, self._nothing, margin=8)
        back = action_tool(actions.back, "caret-left", tr("Back"), "back")
        line = row(
            back, action_tool(actions.forward, "caret-right", object_name="forward"), self._field, grow=self._field
        )
        line.setSpacing(2)
        self.setLayout(column(line, self._results))
        self._results.hide()

    def take_keys(self) -> None:
        self.show()
        self._field.setFocus()
        self._field.selectAll()
        scroll_to(self._field)

    def refresh(self) -> None:
        found, sought = self.session.analyses.found, self.session.analyses.sought
        if sought != self._field.text().strip():
            self._field.setText(sought)
        if not sought:
            self._results.hide()
        elif found.input and found.result is not None and not found.stale:
            if found.result is not self._listed:
                dataset, self._listed = found.input[0], found.result
                numbers = [number_beside_name(dataset, row) for row in found.result]
                self._matches.show_rows(dataset, found.result, numbers)
            self._nothing.setVisible(not found.result)
            self._results.show()
            if self._is_entered:
                self._is_entered = False
                self._matches.go_to_current()

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        """While something is typed, Up and Down move among the matches, and Esc clears it."""
        if not isinstance(event, QKeyEvent) or not self._field.text():
            return False
        is_pressed = event.type() == QEvent.Type.KeyPress
        if event.key() == Qt.Key.Key_Escape:
            event.accept()
            if is_pressed:
                self._seek("")
            return True
        if is_pressed and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._matches.keyPressEvent(event)
            return True
        return False

    def _seek(self, text: str) -> None:
        self._is_entered = False
        self.session.analyses.seek(text.strip())
        self.mark_dirty()

    def _enter(self) -> None:
        self._is_entered = bool(self.session.analyses.sought)
        self.mark_dirty()

    def _go_to(self, dataset: Dataset, row: int) -> None:
        self._seek("")
        self.setFocus()  # out of the field, so that the window's own keys work again
        self.session.selection.pick(dataset, row)
