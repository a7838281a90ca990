"""A table that is being read on trial, for a dialog's live preview. It changes nothing on screen."""

from PySide6.QtCore import QObject, Signal

from knn_gui.data.edits.reloading import as_asked
from knn_gui.data.roles import Roles
from knn_gui.data.table import GUESS, Reading, Table
from knn_gui.messages import Message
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

        def task(job: Job) -> tuple[Table, Roles]:
            # Known even if this sheet is refused, so that another can be chosen.
            job.post(self._list_sheets, origin.sheets())
            table = origin.read(reading, job.work, first)
            return table, origin.first_roles(table)

        self.reading = reading
        self.lane.start(task, self._accept)

    def _list_sheets(self, sheets: tuple[str, ...]) -> None:
        self.sheets = sheets

    def _accept(self, result: tuple[Table, Roles]) -> None:
        (self.table, self.roles), self.refusal = result, None
        self.changed.emit()

    def _refuse(self, message: Message) -> None:
        self.table, self.roles, self.refusal = None, None, message
        self.changed.emit()
