"""The field that a class's name is typed in."""

from PySide6.QtCore import QEvent, QStringListModel, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCompleter, QLineEdit

from knn_gui.data.edits.edit import Action
from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.common.widgets import described

LONGEST_NAME = 200


class ClassField(QLineEdit):
    """Enter gives the name to the selection. While it is empty, Enter, the digits and Undo are those of the review."""

    def __init__(self, session: Session, object_name: str) -> None:
        super().__init__()
        described(self, tr("Class"), tr("Type a class, new or known, and press Enter."), object_name)
        self.setMaxLength(LONGEST_NAME)
        self._session, self._names = session, QStringListModel(self)
        completer = QCompleter(self._names, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.setCompleter(completer)
        # A click on a completion gives it. Queued, since the completion is only then in the field.
        completer.activated.connect(self._give_completion, Qt.ConnectionType.QueuedConnection)

    def offer(self, names: tuple[str, ...], prompt: str) -> None:
        if list(names) != self._names.stringList():
            self._names.setStringList(list(names))
        self.setPlaceholderText(prompt)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            if event.key() == Qt.Key.Key_Escape and self.text():
                event.accept()
                return True
            keys = QKeySequence.StandardKey
            if not self.text() and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        editor, typed = self._session.editor, event.text()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._enter(event.isAutoRepeat())
        elif event.key() == Qt.Key.Key_Escape:
            self.clear()
        elif not self.text() and typed.isdecimal() and 0 < int(typed) <= len(editor.choices):
            editor.give_class(editor.choices[int(typed) - 1])
        else:
            super().keyPressEvent(event)

    def _enter(self, is_held: bool) -> None:
        """A key that is held down must not accept guesses unseen."""
        completer = self.completer()
        if completer and (popup := completer.popup()) and popup.isVisible():
            is_chosen = popup.currentIndex().isValid()
            popup.hide()
            if is_chosen:
                self.setText(popup.currentIndex().data())
        if self.text().strip():
            self._give()
        elif not is_held:
            self._session.editor.review(Action.WRITE)

    def _give_completion(self, name: str) -> None:
        if self.text() == name:
            self._give()

    def _give(self) -> None:
        """While the next rows are being chosen there is none to give it to, and the name waits."""
        if self._session.selection.to_classify:
            name = " ".join(self.text().split())
            self.clear()
            self._session.editor.give_class(name)
