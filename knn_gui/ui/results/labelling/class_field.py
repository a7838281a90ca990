"""The field that a class's name is typed in."""

from PySide6.QtCore import QEvent, QObject, QStringListModel, Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from knn_gui.data.edits.edit import Action
from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.session.editor import as_spelled
from knn_gui.ui.common.widgets import described

LONGEST_NAME = 200
DIGIT_MS = 600  # A digit picks a class once it has stood alone for so long, and so has begun no name such as "2 for 1".


class ClassField(QLineEdit):
    """Enter gives the name to the selection. While it is empty, Enter and Undo are those of the review.

    It also takes what is typed where no other widget has a use for it, as in a plot or the gallery.
    """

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
        self._strays = _StrayLetters(self)
        self._pause = QTimer(self, singleShot=True, interval=DIGIT_MS)
        self._pause.timeout.connect(self.give)
        self.textChanged.connect(self._await_more)
        session.selection.changed.connect(self._drop_digit)

    @property
    def name(self) -> str:
        """The class that Enter would give. Empty while nothing is typed."""
        return self._picked or as_spelled(" ".join(self.text().split()), self._session.document.dataset)

    def offer(self, names: tuple[str, ...], prompt: str) -> None:
        if list(names) != self._names.stringList():
            self._names.setStringList(list(names))
        self.setPlaceholderText(prompt)

    def give(self) -> None:
        """While the next rows are being chosen there is none to give it to, and the name waits."""
        if (name := self.name) and self._session.selection.to_classify:
            self.clear()
            self._session.editor.give_class(name)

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
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._enter(event.isAutoRepeat())
        elif event.key() == Qt.Key.Key_Escape:
            self._close_completions()
            self.clear()
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self.window().installEventFilter(self._strays)
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.window().removeEventFilter(self._strays)
        self.clear()
        super().hideEvent(event)

    @property
    def _picked(self) -> str:
        """The class whose digit stands alone in the field."""
        if len(self.text()) != 1:
            return ""
        return {str(key): name for key, name in enumerate(self._session.editor.choices, 1)}.get(self.text(), "")

    def _await_more(self) -> None:
        if self._picked:
            self._pause.start()
        else:
            self._pause.stop()

    def _drop_digit(self) -> None:
        """It was meant for the row before."""
        if self._pause.isActive():
            self.clear()

    def _enter(self, is_held: bool) -> None:
        """A key that is held down must not accept guesses unseen."""
        if chosen := self._close_completions():
            self.setText(chosen)
        if self.name:
            self.give()
        elif not is_held:
            self._session.editor.review(Action.WRITE)

    def _close_completions(self) -> str:
        """Returns the one that was highlighted, if any."""
        completer = self.completer()
        if not (completer and (popup := completer.popup()) and popup.isVisible()):
            return ""
        popup.hide()
        return str(popup.currentIndex().data() or "")

    def _give_completion(self, name: str) -> None:
        if self.text() == name:
            self.give()


class _StrayLetters(QObject):
    """A key reaches the window itself only if no widget on its way has taken it."""

    def __init__(self, field: QLineEdit) -> None:
        super().__init__(field)
        self._field = field

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.text().isalnum()):
            return False
        if event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier):
            return False
        self._field.setFocus()
        self._field.insert(event.text())
        return True
