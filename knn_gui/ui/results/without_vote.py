"""The rows that came close to voting: the next nearest, and nearer ones that the test kept out."""

from PySide6.QtWidgets import QWidget

from knn_gui.data.dataset import Dataset
from knn_gui.language import later, tr
from knn_gui.learning.inspection.kept_out import MOST_FOUND, Reason
from knn_gui.session import Session
from knn_gui.session.results.inspector import Inspection
from knn_gui.ui.common.layouts import column
from knn_gui.ui.common.widgets import LinkText, label, show_text
from knn_gui.ui.common.words import distance_text, row_name, shortened
from knn_gui.ui.results.row_list import NeighborList

NEXT_NEAREST = 2


class WithoutVote(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._dataset: Dataset | None = None
        self._kept_out = {reason: LinkText(f"kept_out_{reason.name.lower()}", self._visit) for reason in Reason}
        self._heading, self._next = (
            label(muted=True, name="next_title"),
            NeighborList(tr("Next nearest, with no vote"), "next_nearest"),
        )
        self._next.clicked.connect(session.selection.pick)
        layout = column(*self._kept_out.values(), self._heading, self._next)
        layout.setSpacing(2)
        self.setLayout(layout)

    def show_inspection(self, inspection: Inspection) -> None:
        dataset, around = inspection.dataset, inspection.surroundings
        self._dataset = dataset
        group = "" if dataset.roles.group is None else shortened(dataset.table.names[dataset.roles.group], 20)
        sentences = {
            Reason.COPY: tr("Nearer, but kept from voting as a copy of it:"),
            Reason.GROUP: tr("Nearer, but kept from voting for having the same {column}:", column=group),
            Reason.FOLD: tr("Nearer, but kept from voting for being tested in the same fold:"),
        }
        for reason, line in self._kept_out.items():
            rows = [each for each in inspection.kept_out if each.reason is reason]
            links = {
                str(each.row): f"{row_name(dataset, each.row, 20)} ({distance_text(each.distance)})" for each in rows
            }
            line.show_links(links, sentences[reason], ", ", later("{links}, …") if len(rows) == MOST_FOUND else "")
        following = slice(around.voting, around.voting + NEXT_NEAREST)
        self._next.show_rows(
            dataset, around.rows[following].tolist(), list(map(distance_text, around.distances[following]))
        )
        heading = tr("Next nearest, with their distances") if dataset.number else self._next.accessibleName()
        if inspection.explanation.lost_by_order is not None:
            heading = tr("As near, but later in the table, so with no vote")
        show_text(self._heading, heading if self._next.rows else "")
        self.show()

    def _visit(self, row: str) -> None:
        if self._dataset:
            self._session.selection.pick(self._dataset, int(row))
