"""The one selection that every view shares. It is outside undo."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from knn_gui.arrays import Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.learning.view.regions import typical_values
from knn_gui.session.document import Document
from knn_gui.session.scorer import Scorer


class Selection(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, document: Document, scorer: Scorer) -> None:
        super().__init__(parent)
        self.row: int | None = None
        self.point: Floats | None = None  # the values of a new point, selected instead of a row
        self.copied_row: int | None = None  # that the new point began as; None if it began as a typical row
        self.group: Ints | None = None  # rows picked together, as by a cell of the confusion matrix
        self._document, self._scorer = document, scorer
        scorer.changed.connect(self._drop_group)

    def select_row(self, row: int | None) -> None:
        if row is None or (self.group is not None and row not in self.group):
            self.group = None
        self.row, self.point = row, None
        self.changed.emit()

    def pick(self, shown: Dataset, row: int | None) -> None:
        """From a view, which may still show the dataset before this one."""
        if shown is self._document.state.dataset:
            self.select_row(row)

    def select_group(self, rows: Ints | None, explained: int = 0) -> None:
        """`explained` is a position among the rows."""
        self.group = rows if rows is not None and len(rows) else None
        self.select_row(self.row if self.group is None else int(self.group[explained]))

    def place_point(self, values: Floats | None = None) -> None:
        """With no values, the point begins as a copy of the selected row, or else as a typical row."""
        dataset = self._document.state.dataset
        if self.point is None:
            self.copied_row = self.row
        if values is None and self.point is None:
            values = typical_values(dataset)
            if self.row is not None:
                own = dataset.values(np.array([self.row]))[0]
                is_category = [feature.is_category for feature in dataset.features]
                values = np.where(np.isnan(own) & ~np.array(is_category), values, own)
        self.row, self.group, self.point = None, None, self.point if values is None else values
        self.changed.emit()

    def step(self, forward: bool) -> None:
        """To the next row of the group if there is one, else to the next error. It wraps around."""
        scored, rows = self._scorer.scored, self.group
        if rows is None and scored and not self._scorer.stale:
            rows = scored.score.tested.rows[scored.score.wrong]
        if rows is None or not len(rows):
            return
        rows = rows if forward else rows[::-1]
        if self.row is None:
            place = 0
        elif self.row in rows:
            place = int(np.argmax(rows == self.row)) + 1
        else:
            place = int(np.count_nonzero(rows < self.row if forward else rows > self.row))
        self.select_row(int(rows[place % len(rows)]))

    def carry_over(self, old: Dataset | None, new: Dataset) -> None:
        """To another dataset, in which only a row of the same file still means the same."""
        same_file = old is not None and old.table is new.table
        if old and same_file and self.row is not None and old.is_second(self.row):
            same_file = old.second is new.second
        self.group = None
        self.select_row(self.row if same_file else None)

    def _drop_group(self) -> None:
        # A group comes from one result, and means nothing beside the next.
        if self.group is not None and self._scorer.stale:
            self.group = None
            self.changed.emit()
