"""Reading on trial, which changes nothing on screen: a dialog's live preview, and pasted text."""

from PySide6.QtCore import QObject, Signal

from knn_gui.data.edits.reloading import as_asked
from knn_gui.data.roles import Roles
from knn_gui.data.table import GUESS, Reading, Table
from knn_gui.language import tr
from knn_gui.messages import Message
from knn_gui.reading.pasting import as_new_rows
from knn_gui.session.document.document import Document
from knn_gui.session.document.origin import Origin
from knn_gui.session.jobs.lanes import Job, Lane, Lanes


class ReadingPreview(QObject):
    changed = Signal()

    def __init__(self, lanes: Lanes) -> None:
        super().__init__(lanes)
        self.lane = Lane(lanes, self._refuse)
        self.begin(None)

    def begin(
        self, origin: Origin | None, table: Table | None = None, roles: Roles | None = None, first: Table | None = None
    ) -> None:
        """From a table that has been read already, or else by reading the origin. With neither, let go of both."""
        self.lane.stop()
        self.origin, self.table, self.roles, self._first = origin, table, roles, first
        self.refusal: Message | None = None
        self.sheets = table.sheets if table else ()
        self.reading = as_asked(table) if table else GUESS
        if origin and not table:
            self.read(GUESS)

    def read(self, reading: Reading) -> None:
        origin, first = self.origin, self._first
        assert origin is not None

        def task(job: Job) -> tuple[Table, Roles | None]:
            # Known even if this sheet is refused, so that another can be chosen.
            job.post(self._list_sheets, origin.sheets())
            table = origin.read(reading, job.work, first)
            return (table, None) if first else origin.first_roles(table)

        self.reading = reading
        self.lane.start(task, self._accept)

    def _list_sheets(self, sheets: tuple[str, ...]) -> None:
        self.sheets = sheets

    def _accept(self, result: tuple[Table, Roles | None]) -> None:
        (self.table, self.roles), self.refusal = result, None
        self.changed.emit()

    def _refuse(self, message: Message) -> None:
        self.table, self.roles, self.refusal = None, None, message
        self.changed.emit()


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
