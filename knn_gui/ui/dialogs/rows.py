"""Exporting rows: which rows, and which columns under what names, over a preview."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QDropEvent, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from knn_gui.export.columns import ExportColumn, Offer, check_titles
from knn_gui.export.results import answer_lines
from knn_gui.export.sheets import cell_words
from knn_gui.language import tr, tr_count
from knn_gui.messages import Code, Refusal
from knn_gui.session import Session
from knn_gui.ui.common.fields import Choice, finish_typing, form
from knn_gui.ui.common.grid import Cell, Grid
from knn_gui.ui.common.layouts import column, holding, row
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import button, described, label, link
from knn_gui.ui.common.words import shortened, tooltip
from knn_gui.ui.dialogs.base import Dialog

PREVIEWED_ROWS, PREVIEWED_COLUMNS = 20, 40
COLUMN, TITLE = range(2)
SOURCE = Qt.ItemDataRole.UserRole


class ColumnPicker(QTreeWidget):
    """Every column on offer. The ticked ones are written, in this order and under these names."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        described(self, tr("Columns"), "", "export_columns")
        self.setHeaderLabels([tr("Column"), tr("Name in the file")])
        self.setRootIsDecorated(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setDragDropMode(QTreeWidget.DragDropMode.InternalMove)
        self.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.itemDoubleClicked.connect(self.rename)
        # Up and Down then move the one that was just ticked.
        self.itemChanged.connect(lambda item: self.setCurrentItem(item))
        self.itemChanged.connect(self.edited)

    @property
    def chosen(self) -> list[ExportColumn]:
        """A name that was wiped out is the usual one again."""
        items = filter(None, map(self.topLevelItem, range(self.topLevelItemCount())))
        ticked = (item for item in items if item.checkState(COLUMN) == Qt.CheckState.Checked)
        return [(item.data(COLUMN, SOURCE), item.text(TITLE).strip() or item.text(COLUMN)) for item in ticked]

    def fill(self, offer: Offer, chosen: Sequence[ExportColumn]) -> None:
        ticked = dict(chosen)
        others = [(source, title) for source, title in offer.titles.items() if source not in ticked]
        with QSignalBlocker(self):
            self.clear()
            for source, title in (*chosen, *others):
                item = QTreeWidgetItem(self, [offer.titles[source], title])
                item.setData(COLUMN, SOURCE, source)
                item.setSizeHint(COLUMN, QSize(0, scaled(22)))
                item.setToolTip(COLUMN, tooltip(offer.titles[source]))
                item.setCheckState(COLUMN, Qt.CheckState.Checked if source in ticked else Qt.CheckState.Unchecked)
                item.setFlags((item.flags() | Qt.ItemFlag.ItemIsEditable) & ~Qt.ItemFlag.ItemIsDropEnabled)
        self.setCurrentIndex(self.model().index(0, COLUMN))

    def rename(self) -> None:
        if item := self.currentItem():
            self.editItem(item, TITLE)

    def shift(self, by: int) -> None:
        at = self.currentIndex().row()
        if 0 <= at + by < self.topLevelItemCount() and (item := self.takeTopLevelItem(at)):
            self.insertTopLevelItem(at + by, item)
            self.setCurrentItem(item)
            self.edited.emit()

    def dropEvent(self, event: QDropEvent) -> None:
        super().dropEvent(event)
        self.edited.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_F2:
            self.rename()
        else:
            super().keyPressEvent(event)


class RowsDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        offers: Mapping[Offer, str],
        save: Callable[[Offer, list[ExportColumn]], bool],
    ) -> None:
        """`save` asks where to, and says whether the user went through with it."""
        super().__init__(parent, tr("Export rows"), tr("Export…"))
        self._session, self._save = session, save
        self._shape = session.document.project.handover.columns  # empty for the usual one
        self._which = Choice(tr("Rows"), "", offers, "exported_rows")
        self._which.chosen.connect(self._fill)
        self._picker = picker = ColumnPicker()
        picker.edited.connect(self._note_edit)
        self._preview, self._status = Grid(tr("Preview"), "export_preview"), label(name="export_status")
        self._preview.setSelectionMode(Grid.SelectionMode.NoSelection)
        shares = link(tr("Add each class's share of the vote"), self._add_shares, "", "with_shares")
        shapes = row(
            button(tr("The id and the answer"), lambda: self._take(self._offer.id_and_answer()), "", "id_and_answer"),
            button(tr("The usual columns"), lambda: self._take(()), "", "usual_columns"),
            None,
            shares,
        )
        tools = row(
            button(tr("Up"), lambda: picker.shift(-1), object_name="column_up"),
            button(tr("Down"), lambda: picker.shift(1), object_name="column_down"),
            button(tr("Rename"), picker.rename, object_name="column_rename"),
            None,
        )
        left = holding(column(picker, tools, grow=picker))
        left.setFixedWidth(scaled(390))
        sides = row(left, self._preview, grow=self._preview)
        self.lay_out(form(self._which), shapes, sides, self._status, grow=sides, size=(1060, 580))
        shares.setVisible(bool(self._offer.shares()))
        session.scorer.changed.connect(self._show_preview)
        self._fill()

    def accept(self) -> None:
        finish_typing()
        if not self._problem() and self._save(self._offer, self._picker.chosen):
            document = self._session.document
            if self._shape != document.project.handover.columns:
                document.attach(handover=replace(document.project.handover, columns=self._shape))
            super().accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter ends a new name, and exports nothing."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or not self._picker.isAncestorOf(
            self.focusWidget()
        ):
            super().keyPressEvent(event)

    @property
    def _offer(self) -> Offer:
        offer: Offer = self._which.value
        return offer

    def _take(self, shape: Sequence[ExportColumn]) -> None:
        self._shape = tuple(shape)
        self._fill()

    def _add_shares(self) -> None:
        chosen = dict(self._picker.chosen)
        self._take([*chosen.items(), *(each for each in self._offer.shares() if each[0] not in chosen)])

    def _fill(self) -> None:
        self._picker.fill(self._offer, self._offer.fitted(self._shape) or self._offer.usual())
        self._show_preview()

    def _note_edit(self) -> None:
        chosen = self._picker.chosen
        self._shape = () if chosen == self._offer.usual() else tuple(chosen)
        self._show_preview()

    def _problem(self) -> str:
        try:
            check_titles(self._picker.chosen)
        except Refusal as refusal:
            return str(refusal.message)
        return "" if self._picker.chosen else tr("Tick at least one column.")

    def _show_preview(self) -> None:
        offer, results, chosen = self._offer, self._session.scorer.current_outcome, self._picker.chosen
        shown, lines, remarks = chosen[:PREVIEWED_COLUMNS], [], []
        if lacking := offer.lacking(self._shape):
            remarks.append(str(Code.EXPORT_LACKS(column=lacking[0][1], file=shortened(offer.table.name, 40))))
        if results and results.dataset is offer.dataset:
            sources = [source for source, _ in shown]
            lines = list(answer_lines(results.answers, offer.table, offer.rows[:PREVIEWED_ROWS], sources))
            remarks += filter(None, [_about_unsure(int(results.answers.unsure[offer.rows].sum()), dict(chosen))])
        decimal = offer.table.reading.decimal or "."
        self._preview.fill(
            [Cell(title, left=True) for _, title in shown],
            len(lines),
            lambda line, at: Cell(cell_words(lines[line][at], decimal), left=True),
        )
        self._status.setText(self._problem() or " ".join(remarks))
        self.confirm.setEnabled(not self._problem())


def _about_unsure(count: int, chosen: Mapping[str, str]) -> str:
    if not count or not chosen.keys() & {"predicted", "sure_answer"}:
        return ""
    if "predicted" not in chosen:
        return tr_count(
            "{count:,} row is not sure, and is left blank. Tick “predicted” for its best guess.",
            "{count:,} rows are not sure, and are left blank. Tick “predicted” for their best guesses.",
            count,
        )
    text = tr_count(
        "{count:,} row is not sure, and holds only a best guess.",
        "{count:,} rows are not sure, and hold only a best guess.",
        count,
    )
    is_marked = chosen.keys() & {"sure", "sure_answer", "answered_by", "far"}
    return text if is_marked else f"{text} " + tr("Tick “sure” to let the reader tell them from the others.")
