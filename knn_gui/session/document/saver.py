"""Saves the project with every change so far, and never over what another window or program has saved since."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from knn_gui.messages import Code, Message, Refusal
from knn_gui.project.archive import save_project
from knn_gui.project.sources import SourceFile
from knn_gui.session.document.document import Document
from knn_gui.session.jobs.lanes import Job, Lane, Lanes


class Saver(QObject):
    saved = Signal(object)  # the Path
    contested = Signal(object, object)  # the Message, and the Path of a file that has changed on disk

    def __init__(self, lanes: Lanes, document: Document) -> None:
        super().__init__(lanes)
        self.lane = Lane(lanes)
        self._document = document
        self._asked = 0  # saves that wait for the document's changes
        # What this window last read or wrote at each path. The jobs keep it, since one may follow another at once.
        self._digests: dict[Path, str] = {}
        document.opened.connect(self._start_afresh)

    @property
    def busy(self) -> bool:
        return self._asked > 0 or self.lane.busy

    def save(self, path: Path, regardless: bool = False) -> None:
        """`regardless` of whether the file has changed on disk."""
        self._asked += 1
        self._document.when_settled(lambda: self._write(path.absolute(), regardless))

    def _write(self, path: Path, regardless: bool) -> None:
        project, digests = self._document.to_save, self._digests

        def write(job: Job) -> str | Message:
            try:
                digests[path] = save_project(project, path, job.work, over=None if regardless else digests.get(path))
            except Refusal as refusal:
                if refusal.message.code is Code.CHANGED_ON_DISK:
                    return refusal.message
                raise
            return digests[path]

        def note(outcome: str | Message) -> None:
            if digests is not self._digests:  # Another project has been opened.
                return
            if isinstance(outcome, Message):
                self.contested.emit(outcome, path)
            else:
                self._document.note_saved(project, SourceFile(path, outcome))
                self.saved.emit(path)

        self._asked -= 1
        self.lane.enqueue(write, note)

    def _start_afresh(self) -> None:
        file = self._document.file
        self._asked, self._digests = 0, {file.path: file.digest} if file else {}
