"""The base of a panel that follows the session."""

from PySide6.QtCore import QTimer, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from knn_gui.session import Session


class Panel(QWidget):
    """Signals only mark it dirty. One `refresh` follows, and only once the panel can be seen."""

    def __init__(self, session: Session, *signals: SignalInstance, even_hidden: bool = False) -> None:
        super().__init__()
        self.session = session
        self._dirty, self._even_hidden = True, even_hidden
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.catch_up)
        for signal in signals:
            signal.connect(self.mark_dirty)

    def refresh(self) -> None:
        raise NotImplementedError

    def mark_dirty(self) -> None:
        self._dirty = True
        if self.isVisible() or self._even_hidden:
            self._soon.start()

    def catch_up(self) -> None:
        if self._dirty and self.session.document.history:
            self._dirty = False
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.catch_up()
        super().showEvent(event)
