"""The base of a panel that follows the session."""

from typing import Any

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from knn_gui.session import Session
from knn_gui.session.jobs.on_demand import OnDemand


class Panel(QWidget):
    """Signals only mark it dirty. One `refresh` follows, and only once the panel can be seen."""

    def __init__(self, session: Session, *signals: SignalInstance, even_hidden: bool = False) -> None:
        super().__init__()
        self.session = session
        self._dirty, self._even_hidden, self._is_queued = True, even_hidden, False
        self._analyses: list[OnDemand[Any, Any]] = []
        for signal in signals:
            signal.connect(self.mark_dirty)
        if even_hidden:
            self.mark_dirty()

    def refresh(self) -> None:
        raise NotImplementedError

    def needs(self, *analyses: OnDemand[Any, Any]) -> None:
        """These are worked out for as long as the panel is shown."""
        self._analyses += analyses
        for analysis in analyses:
            analysis.changed.connect(self.mark_dirty)
            analysis.lane.changed.connect(self.mark_dirty)

    def mark_dirty(self) -> None:
        self._dirty = True
        if (self._even_hidden or self.isVisible()) and not self._is_queued:
            self._is_queued = True
            self.session.lanes.turns.add(self._take_turn, self)

    def _take_turn(self) -> None:
        self._is_queued = False
        self.catch_up()

    def catch_up(self) -> None:
        if self._dirty and self.session.document.is_open:
            self._dirty = False
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        for analysis in self._analyses:
            analysis.watch(id(self), True)
        self.catch_up()
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        for analysis in self._analyses:
            analysis.watch(id(self), False)
        super().hideEvent(event)
