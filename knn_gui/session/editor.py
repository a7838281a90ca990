"""Turns what the user does to rows into edits of the table."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from knn_gui.arrays import Floats
from knn_gui.data.categories import NONE
from knn_gui.data.cells import Cells
from knn_gui.data.edits import Action, Edit
from knn_gui.data.table import NOTHING_SAVED, Kind
from knn_gui.messages import ModelCode
from knn_gui.session.document import Document
from knn_gui.session.scorer import Scorer
from knn_gui.session.selection import Group, Selection


class Editor:
    def __init__(self, document: Document, scorer: Scorer, selection: Selection) -> None:
        self._document, self._scorer, self._selection = document, scorer, selection
        self._gesture: Hashable = None
        self._before_gesture: tuple[Edit, ...] = ()

    def apply(self, edit: Edit, gesture: Hashable = None) -> None:
        """An edit with the same `gesture` as the last takes its place, so that one drag is one edit."""
        if gesture is None or gesture != self._gesture:
            self._gesture, self._before_gesture = gesture, self._document.recipe.edits
        if edit.rows or edit.action is Action.RENAME:
            self._document.change_edits((*self._before_gesture, edit), gesture)

    def revert(self, place: int) -> None:
        edits = self._document.recipe.edits
        self._document.change_edits((*edits[:place], *edits[place + 1 :]))

    def relabel(self, rows: Sequence[int], name: str, gesture: Hashable = None) -> None:
        self.apply(Edit.fill(rows, self._document.roles.label, self._cell_for(name)), gesture)

    def write(self, row: int, at: int, text: str) -> None:
        """A slip of the finger in a column of numbers is refused, since it would pass for a missing value."""
        column = self._document.dataset.table.columns[at]
        typed = replace(column, cells=Cells(Cells.pack([text, *column.cells.sample(20)])), saved=NOTHING_SAVED)
        if self._document.roles.kinds[at] is Kind.NUMBER and 0 in typed.numbers.stray_rows:
            self._document.refuse(ModelCode.NOT_A_NUMBER(text=text[:40], column=column.name))
        else:
            self.apply(Edit.fill([row], at, text))

    def mark(self, action: Action, rows: Sequence[int], gesture: Hashable = None) -> None:
        self.apply(Edit.mark(action, rows), gesture)

    def move(self, row: int, values: Floats, gesture: Hashable) -> None:
        columns = tuple(feature.column for feature in self._document.dataset.features)
        self.apply(Edit(Action.WRITE, (row,), columns, (self._cells(values),)), gesture)

    def add_points(self, points: Sequence[Floats], name: str, gesture: Hashable = None) -> None:
        document = self._document
        earlier = self._before_gesture if gesture is not None and gesture == self._gesture else document.recipe.edits
        added = [row for edit in earlier if edit.action is Action.ADD for row in edit.rows]
        first = max(len(document.dataset.table.as_read), max(added, default=0) + 1)
        columns = [*(feature.column for feature in document.dataset.features), document.roles.label]
        self.apply(Edit.add(first, columns, [[*self._cells(each), self._cell_for(name)] for each in points]), gesture)

    @property
    def suggestion(self) -> int:
        """The class that the neighbors suggest for the row under review."""
        selection, scored = self._selection, self._scorer.scored
        if not selection.is_reviewing or selection.row is None or scored is None:
            return NONE
        if selection.group is Group.DOUBTFUL:
            return selection.suggestions.get(selection.row, NONE)
        return int(scored.outcomes.votes.winner[selection.row])

    def review(self, verdict: Action) -> None:
        """WRITE accepts the suggestion. Then on to the next row; after the last, the review ends."""
        selection, suggestion = self._selection, self.suggestion
        if not selection.is_reviewing or selection.row is None or selection.rows is None:
            return
        if verdict is Action.WRITE and suggestion != NONE:
            self.relabel([selection.row], self._document.dataset.classes[suggestion])
        elif verdict is Action.LEAVE_OUT or (verdict is Action.KEEP and selection.group is Group.DOUBTFUL):
            self.mark(verdict, [selection.row])
        if selection.row == selection.rows[-1]:
            selection.select_row(None)
        else:
            selection.step(True)

    def _cell_for(self, name: str) -> str:
        """A merged class is written as one of its members, so that it outlasts the merging."""
        return next((member for member, merged in self._document.roles.merges if merged == name), name)

    def _cells(self, values: Floats) -> tuple[str, ...]:
        """To a ten-thousandth of each feature's range, with its column's decimal mark."""
        dataset, cells = self._document.dataset, []
        for feature, value in zip(dataset.features, values.tolist(), strict=True):
            step = float(f"1e{f'{(feature.span[1] - feature.span[0]) or 1:e}'.split('e')[1]}") / 10_000
            text = f"{round(value / step) * step:.12g}"
            cells.append(text.replace(".", dataset.table.columns[feature.column].decimal))
        return tuple(cells)
