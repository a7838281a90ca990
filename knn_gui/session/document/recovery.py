"""Keeps unsaved work in a file, so that it outlives a crash.

Each window holds a lock beside its own file. The system frees the lock of a process that was killed, and only a
file whose lock is free is offered back. The files hold whole tables, so only their owner can read them.
"""

import uuid
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from knn_gui.project.archive import SUFFIX, save_project
from knn_gui.session.document.document import Document
from knn_gui.session.document.origin import Origin
from knn_gui.session.document.saver import Saver
from knn_gui.session.jobs.lanes import Job, Lane, Lanes

if TYPE_CHECKING:
    from filelock import BaseFileLock

QUIET_MS = 1500  # after a change, before it is written


class Recovery(QObject):
    def __init__(self, lanes: Lanes, document: Document, saver: Saver, folder: Path | None) -> None:
        super().__init__(lanes)
        self.lane = Lane(lanes, lambda _message: None)  # A full disk must not interrupt the work.
        self.offered: Path | None = None
        self._document, self._folder = document, folder
        self._file = folder and folder / f"{uuid.uuid4().hex}{SUFFIX}"
        self._locks: dict[Path, BaseFileLock] = {}
        self._soon = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._soon.timeout.connect(self._write)
        document.opened.connect(self._take_over)
        for signal in (document.changed, saver.saved):
            signal.connect(self._follow)

    def find_orphan(self) -> Path | None:
        """The latest file that no window holds. This window then holds it, so that no other offers it too."""
        with suppress(OSError):
            files = sorted(
                self._folder.glob(f"*{SUFFIX}") if self._folder else (), key=lambda file: -file.stat().st_mtime
            )
            self.offered = next((file for file in files if file not in self._locks and self._lock(file)), None)
        return self.offered

    def recover(self) -> None:
        if self.offered:
            self._document.open(Origin(self.offered.name, self.offered, recovered=True))

    def discard_offer(self) -> None:
        self._remove(self.offered)
        self.offered = None

    def close(self) -> None:
        self._soon.stop()
        self._remove(self._file)
        for lock in self._locks.values():
            lock.release()

    def _take_over(self) -> None:
        """Once opened, the recovered file is this window's own, and stays until its work is saved or given up."""
        if (origin := self._document.opened_from) and self.offered and origin.source == self.offered:
            self.lane.stop()
            self._remove(self._file)
            self._file, self.offered = self.offered, None

    def _follow(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _write(self) -> None:
        file, project, modified = self._file, self._document.to_save, self._document.modified
        if file is None or (not modified and file not in self._locks) or not self._lock(file):
            return

        saved = self._document.file

        def write(job: Job) -> None:
            if modified:
                save_project(project, file, job.work, stands_in_for=saved, private=True)
            else:
                file.unlink(missing_ok=True)

        self.lane.start(write, lambda _: None, patient=True)

    def _lock(self, file: Path) -> bool:
        from filelock import FileLock

        with suppress(OSError):  # Timeout is one.
            if file not in self._locks:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.parent.chmod(0o700)  # which also hides any file that an earlier release left there
                lock = FileLock(file.with_suffix(".lock"), timeout=0)
                lock.acquire()
                self._locks[file] = lock
        return file in self._locks

    def _remove(self, file: Path | None) -> None:
        if file in self._locks:
            with suppress(OSError):
                file.unlink(missing_ok=True)
                self._locks.pop(file).release()
                file.with_suffix(".lock").unlink(missing_ok=True)
