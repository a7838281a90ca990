"""A list of columns with a choice beside each. Only the current line has a real combo box, so thousands are fine."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from knn_gui.ui.common.fields import Choice
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import described
from knn_gui.ui.common.words import shortened, tooltip


class ColumnList(QTreeWidget):
    edited = Signal()

    def __init__(self, headings: tuple[str, str], object_name: str) -> None:
        super().__init__()
        described(self, headings[0], "", object_name)
        self.setHeaderLabels(headings)
        self.setRootIsDecorated(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setFixedWidth(scaled(310))
        self.choices: list[int] = []  # for each line, a position among the titles
        self._titles: Sequence[str] = ()
        self._items: list[QTreeWidgetItem] = []
        self.currentItemChanged.connect(self._move_editor)
        self.itemChanged.connect(self.edited)

    @property
    def ticked(self) -> frozenset[int]:
        return frozenset(at for at, item in enumerate(self._items) if item.checkState(0) == Qt.CheckState.Checked)

    def fill(
        self, names: Sequence[str], titles: Sequence[str], choices: Sequence[int], ticked: frozenset[int] | None
    ) -> None:
        self.choices, self._titles = list(choices), titles
        with QSignalBlocker(self):
            self.clear()
            self._items = [QTreeWidgetItem(self, [shortened(name, 80)]) for name in names]
            for at, item in enumerate(self._items):
                item.setToolTip(0, tooltip(names[at]))
                self._caption(at)
                if ticked is not None:
                    item.setCheckState(0, Qt.CheckState.Checked if at in ticked else Qt.CheckState.Unchecked)
        if names:
            self.setCurrentItem(self._items[0])

    def _caption(self, line: int) -> None:
        self._items[line].setText(1, f"{shortened(self._titles[self.choices[line]], 60)}")

    def _move_editor(self, item: QTreeWidgetItem | None, previous: QTreeWidgetItem | None) -> None:
        if previous is not None:
            self.removeItemWidget(previous, 1)
        if item is not None:
            editor = Choice(self.headerItem().text(1), "", dict(enumerate(self._titles)), "column_choice")
            editor.show_value(self.choices[self.indexOfTopLevelItem(item)])
            editor.chosen.connect(self._choose)
            self.setItemWidget(item, 1, editor)

    def _choose(self, choice: int) -> None:
        line = self.currentIndex().row()
        self.choices[line] = choice
        self._caption(line)
