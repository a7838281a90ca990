"""Makes one change cost one repaint of the window, and keeps the workers out of its way."""

import time

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer

from knn_gui.session import Session

LAYOUT_DEPTH = 5
LONGEST_HOLD = 0.04  # seconds


class BeforePainting(QObject):
    """A filter, since an override of `event` would hold Python's lock while Qt paints."""

    def __init__(self, window: QObject, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._held_since: float | None = None
        self._again = QTimer(self, singleShot=True, interval=3)
        self._again.timeout.connect(self._ask_again)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:
            return False
        if self._should_wait():
            self._again.start()
            return True
        self._held_since = None
        self._session.lanes.priority.wake()
        # A change of size climbs one nested layout per turn of the loop, and each turn would paint again.
        for _ in range(LAYOUT_DEPTH):
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        return False

    def _should_wait(self) -> bool:
        """After an edit, as in a drag, the new picture is a moment away. Painting the old one would only delay it."""
        viewer, now = self._session.viewer, time.monotonic()
        if not (viewer.lane.busy and viewer.view and viewer.view.dataset is not self._session.document.dataset):
            return False
        self._held_since = self._held_since or now
        return now < self._held_since + LONGEST_HOLD

    def _ask_again(self) -> None:
        QCoreApplication.postEvent(self._window, QEvent(QEvent.Type.UpdateRequest))
