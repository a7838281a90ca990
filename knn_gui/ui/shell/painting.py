"""Makes one change cost one repaint of the window, and keeps the workers out of its way."""

import time

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer

from knn_gui.session import Session

LAYOUT_DEPTH = 5
LONGEST_HOLD = 0.04  # seconds, for a picture that a worker is making
LONGEST_SPREAD = 0.25  # for the panels to catch up


class BeforePainting(QObject):
    """A filter, since an override of `event` would hold Python's lock while Qt paints."""

    def __init__(self, window: QObject, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._held_since: float | None = None
        self._again = QTimer(self, singleShot=True, interval=1)
        self._again.timeout.connect(self._ask_again)

        self._just_painted = QTimer(self, singleShot=True, interval=0)  # No turn of the loop paints twice.

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:
            return False
        if self._just_painted.isActive() or self._should_wait():
            self._again.start()
            return True
        self._held_since = None
        self._just_painted.start()
        self._session.lanes.priority.wake()
        # A change of size climbs one nested layout per turn of the loop, and each turn would paint again.
        for _ in range(LAYOUT_DEPTH):
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        return False

    def _should_wait(self) -> bool:
        """Half the panels must not show a new result beside the old one in the others.

        After an edit, as in a drag, the new picture is a moment away. Painting the old one would only delay it.
        """
        viewer, now = self._session.viewer, time.monotonic()
        is_outdated = viewer.lane.busy and viewer.view and viewer.view.dataset is not self._session.document.dataset
        patience = LONGEST_SPREAD if self._session.lanes.turns.busy else LONGEST_HOLD if is_outdated else 0
        self._held_since = self._held_since or now
        return now < self._held_since + patience

    def _ask_again(self) -> None:
        QCoreApplication.postEvent(self._window, QEvent(QEvent.Type.UpdateRequest))
