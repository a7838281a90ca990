"""A table that asks for a cell only when it is on screen, so its size does not matter."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QIcon, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QApplication, QHeaderView, QTableView, QWidget

from knn_gui.data.dataset import Dataset
from knn_gui.data.values.categories import NONE
from knn_gui.export.sheets import as_pasted
from knn_gui.ui.charts.figure import LEFT, RIGHT
from knn_gui.ui.common.symbols import class_icon
from knn_gui.ui.common.theme import font, scaled
from knn_gui.ui.common.widgets import described
from knn_gui.ui.common.words import tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
NO_PARENT = QModelIndex()
MEASURED_ROWS, MEASURED_COLUMNS = 12, 40
WRAPPED_WIDTH = 360
GAP = "\N{EM SPACE}"


@dataclass(frozen=True)
class Cell:
    text: str = ""
    icon: QIcon | None = None
    ink: str | None = None
    paper: QColor | None = None
    bold: bool = False
    left: bool = False
    tip: str = ""
    editable: str | None = None  # the text to edit, if it can be edited
    struck: bool = False

    wraps: bool = False  # onto the several lines that its row then has


def class_cell(dataset: Dataset, label: int, bold: bool = False) -> Cell:
    return Cell() if label == NONE else Cell(dataset.classes[label], class_icon(label), bold=bold, left=True)


def _font(cell: Cell) -> QFont:
    made = font(strong=cell.bold)
    made.setStrikeOut(cell.struck)
    return made


_ROLES: dict[int, Callable[[Cell], Any]] = {
    Role.DisplayRole: lambda cell: " ".join(cell.text[: 1000 if cell.wraps else 200].split()),
    Role.DecorationRole: lambda cell: cell.icon,
    Role.ForegroundRole: lambda cell: cell.ink and QColor(cell.ink),
    Role.BackgroundRole: lambda cell: cell.paper,
    Role.FontRole: lambda cell: _font(cell) if cell.bold or cell.struck else None,
    Role.EditRole: lambda cell: cell.editable,
    Role.TextAlignmentRole: lambda cell: LEFT if cell.left else RIGHT,
    Role.ToolTipRole: lambda cell: tooltip(cell.tip or (cell.text if len(cell.text) > 12 else "")),
}


class _Model(QAbstractTableModel):
    def __init__(self, parent: "Grid") -> None:
        super().__init__(parent)
        self._grid = parent
        self.rows = 0
        self.top: Sequence[Cell] = ()
        self.side: Sequence[Cell] = ()
        self.cell: Callable[[int, int], Cell] = lambda row, column: Cell()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return self.rows

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.top)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        return self._shown(self.cell(index.row(), index.column()), index.column(), role) if role in _ROLES else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        may_edit = self._grid.editable and index == self._grid.currentIndex()
        return flags | Qt.ItemFlag.ItemIsEditable if may_edit and self.data(index, Role.EditRole) is not None else flags

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if value != self.data(index, Role.EditRole):
            self._grid.typed.emit(index.row(), index.column(), value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        cells = self.top if orientation == Qt.Orientation.Horizontal else self.side
        if role not in _ROLES or section >= len(cells):
            return None
        return self._shown(cells[section], section, role) if cells is self.top else _ROLES[role](cells[section])

    def gap_after(self, column: int) -> str:
        """Keeps a number off the words of the next column, with which it would read as one phrase."""
        following = next((at for at in range(column + 1, len(self.top)) if not self._grid.isColumnHidden(at)), column)
        return GAP if self.top[following].left and not self.top[column].left else ""

    def _shown(self, cell: Cell, column: int, role: int) -> Any:
        value = _ROLES[role](cell)
        return value + self.gap_after(column) if role == Role.DisplayRole else value


class Grid(QTableView):
    picked = Signal(int, int)  # by a click or the keyboard
    typed = Signal(int, int, str)
    typing_ended = Signal()

    def __init__(self, name: str, object_name: str = "") -> None:
        super().__init__()
        described(self, name, "", object_name)
        self.editable = False
        self.hidden: set[int] = set()  # columns
        self._leading: int | None = None
        self._model = _Model(self)
        self.setModel(self._model)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setWordWrap(False)
        self.setShowGrid(False)
        self.setIconSize(QSize(scaled(14), scaled(14)))
        self.setMinimumHeight(scaled(44))
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setHighlightSections(False)
            header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
            header.setMinimumSectionSize(12)
            header.setIconSize(self.iconSize())
            header.setSectionsClickable(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.verticalHeader().setMaximumWidth(scaled(130))
        self.clicked.connect(self._report)
        self.fill([], 0, self._model.cell)

    def fill(
        self,
        top: Sequence[Cell],
        rows: int,
        cell: Callable[[int, int], Cell],
        side: Sequence[Cell] = (),
        hidden: Collection[int] = (),
    ) -> None:
        self.lead_with(None)
        model = self._model
        new_columns = [each.text for each in top] != [each.text for each in model.top] or not model.rows
        place = self.horizontalScrollBar().value(), self.verticalScrollBar().value()
        model.beginResetModel()
        model.top, model.side, model.rows, model.cell = top, side, rows, lru_cache(4000)(cell)
        model.endResetModel()
        self.horizontalScrollBar().setValue(place[0])
        self.verticalScrollBar().setValue(place[1])
        self.verticalHeader().setVisible(bool(side))
        for column in {*self.hidden, *hidden}:
            self.setColumnHidden(column, column in hidden)
        self.hidden = set(hidden)
        for column in range(min(len(top), MEASURED_COLUMNS)):
            width = self._width(column)
            self.setColumnWidth(column, width if new_columns else max(width, self.columnWidth(column)))

    def redraw(self, cell: Callable[[int, int], Cell]) -> None:
        """Other cells in the same rows and columns. Unlike `fill`, it disturbs neither the selection nor a click."""
        self._model.cell = lru_cache(4000)(cell)
        self.viewport().update()

    def lead_with(self, column: int | None) -> None:
        """Shows it right after the first, and all others in their order."""
        header = self.horizontalHeader()
        if self._leading is not None and self._leading < header.count():
            header.moveSection(header.visualIndex(self._leading), self._leading)
        if column is not None:
            header.moveSection(header.visualIndex(column), 1)
        self._leading = column

    def make_room(self, column: int, rows: Sequence[int]) -> None:
        """For rows that may need more than the first few, by which a column is measured."""
        self.setColumnWidth(column, max(self.columnWidth(column), self._width(column, rows)))

    @property
    def top(self) -> Sequence[Cell]:
        return self._model.top

    @property
    def is_typed_in(self) -> bool:
        """Filling it now would throw the typed text away."""
        return self.state() == QAbstractItemView.State.EditingState

    def commitData(self, editor: QWidget) -> None:
        if self.is_typed_in:  # Enter commits a moment later, by when a save may have done so already.
            super().commitData(editor)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        self.typing_ended.emit()

    def cell(self, row: int, column: int) -> Cell:
        return self._model.cell(row, column)

    def show_current(self, row: int | None) -> None:
        if row is None:
            self.selectionModel().clear()
        else:
            index = self._model.index(row, max(0, self.currentIndex().column(), self.columnAt(0)))
            flags = QItemSelectionModel.SelectionFlag
            self.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)

    def copy_rows(self, rows: Sequence[int] | None = None) -> None:
        """With the header, for a spreadsheet."""
        model = self._model
        columns = [at for at in range(len(model.top)) if not self.isColumnHidden(at)]
        lines = [[*([Cell()] if model.side else []), *(model.top[at] for at in columns)]]
        for row in range(model.rows) if rows is None else rows:
            lines.append([*model.side[row : row + 1], *(model.cell(row, at) for at in columns)])
        QApplication.clipboard().setText(as_pasted([cell.text for cell in line] for line in lines))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex()
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_rows(None if self._model.rows <= 1000 else [max(0, before.row())])
            return
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) or self.currentIndex() != before:
            self._report(self.currentIndex())

    def _report(self, index: QModelIndex) -> None:
        if index.isValid():
            self.picked.emit(index.row(), index.column())

    def _width(self, column: int, others: Sequence[int] = ()) -> int:
        model, measure = self._model, self.fontMetrics().horizontalAdvance
        rows = {*range(min(model.rows, MEASURED_ROWS)), model.rows - 1, *others} - {-1}
        cells = [model.top[column], *(model.cell(row, column) for row in rows)]
        widest = max(
            measure(cell.text[:60]) * (7 / 6 if cell.bold else 1) + (self.iconSize().width() + 8 if cell.icon else 0)
            for cell in cells
        )
        if any(cell.wraps for cell in cells):
            return scaled(WRAPPED_WIDTH)
        return min(scaled(340), round(widest) + measure(model.gap_after(column)) + scaled(18))


class SteadyGrid(Grid):
    """Its rows stay where they are when its height changes, as when a message below it comes or goes.

    Scrolled to its end, a plain view keeps its last row at its lower edge instead.
    """

    _laid_out_rows = 0

    def __init__(self, name: str, object_name: str = "") -> None:
        super().__init__(name, object_name)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)

    def updateGeometries(self) -> None:
        bar, rows = self.verticalScrollBar(), self.verticalHeader().count()
        top, has_same_rows, self._laid_out_rows = bar.value(), rows == self._laid_out_rows, rows
        super().updateGeometries()
        if has_same_rows and 0 < bar.maximum() < top:
            bar.setMaximum(top)
            bar.setValue(top)
