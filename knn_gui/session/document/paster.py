"""Reads pasted text in the background, to tell rows for the open table from a table of its own."""

from PySide6.QtCore import QObject, Signal

from knn_gui.language import tr
from knn_gui.reading.pasting import as_new_rows
from knn_gui.session.document.document import Document
from knn_gui.session.document.origin import Origin
from knn_gui.session.jobs.lanes import Lane, Lanes


class Paster(QObject):
    read = Signal(object, object, object)  # the text's Origin; its rows as a SecondFile, or None; the Dataset they fit

    def __init__(self, lanes: Lanes, document: Document) -> None:
        super().__init__(lanes)
        self.lane = Lane(lanes)
        self._document = document
        document.opened.connect(self.lane.stop)

    def paste(self, text: str) -> None:
        name, content = tr("Clipboard"), text.encode("utf-8-sig", "replace")
        shown = self._document.dataset if self._document.is_open else None
        self.lane.start(
            lambda job: as_new_rows(name, content, shown, job.work) if shown else None,
            lambda rows: self.read.emit(Origin(name, content), rows, shown),
        )
