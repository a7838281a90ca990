"""Notices when the table's source has changed on disk."""

from contextlib import suppress

from PySide6.QtCore import QObject, QTimer, Signal

from knn_gui.project.sources import SourceFile
from knn_gui.session.document.document import Document
from knn_gui.session.jobs.lanes import Job, Lane, Lanes

LOOK_MS = 2000


class SourceWatcher(QObject):
    """It asks, since the system's own notices miss a file that is replaced, or that lies on a share."""

    changed = Signal()

    def __init__(self, lanes: Lanes, document: Document) -> None:
        super().__init__(lanes)
        self.has_changed = False
        self.lane = Lane(lanes)
        self._document = document
        self._source: SourceFile | None = None
        self._stamp: object = None  # the size and time at which the source was last read through
        self._timer = QTimer(self, interval=LOOK_MS)
        self._timer.timeout.connect(self._glance)
        document.changed.connect(self._follow)

    def look(self) -> None:
        """Whatever the size and time say, since a folder's tell nothing of its subfolders."""
        self._stamp = None
        self._glance()

    def _follow(self) -> None:
        if (source := self._document.project.source) is not self._source:
            self.lane.stop()
            self._source = source
            self._note((None, False))
            self._timer.start()
            if self._document.origin is None:  # It was read some time ago, unlike a table that is opened itself.
                self._glance()

    def _glance(self) -> None:
        source, known = self._source, (self._stamp, self.has_changed)
        if source is None or self.lane.busy:
            return

        def glance(_: Job) -> tuple[object, bool]:
            with suppress(OSError):
                status = source.path.stat()
                stamp = status.st_size, status.st_mtime_ns
                return known if stamp == known[0] else (stamp, source.has_changed())
            return None, False

        self.lane.start(glance, self._note)

    def _note(self, found: tuple[object, bool]) -> None:
        before = self.has_changed
        self._stamp, self.has_changed = found
        if self.has_changed != before:
            self.changed.emit()
