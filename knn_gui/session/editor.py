"""Turns what the user does to rows into edits of the table."""

import math
from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace

from knn_gui.arrays import Floats
from knn_gui.data.dataset import Dataset
from knn_gui.data.edits.edit import Action, Edit
from knn_gui.data.edits.reloading import Place
from knn_gui.data.table import NOTHING_SAVED, Kind
from knn_gui.data.values.categories import NONE
from knn_gui.data.values.cells import Cells
from knn_gui.messages import Code
from knn_gui.project import revising
from knn_gui.session.document.document import Document
from knn_gui.session.results.scorer import Scorer
from knn_gui.session.results.selection import Group, Selection

DIGIT_KEYS, MOST_RIVALS = 9, 4


class Editor:
    def __init__(self, document: Document, scorer: Scorer, selection: Selection) -> None:
        self._document, self._scorer, self._selection = document, scorer, selection

    def apply(self, edit: Edit, gesture: Hashable = None, shown: Dataset | None = None) -> None:
        """An edit with the same `gesture` as the last takes its place, so that one drag is one edit.

        Its rows and columns are those of the dataset that is `shown`, which may lag behind the document's.
        """
        made_on = shown or self._document.dataset
        if edit.rows or edit.action is Action.RENAME:
            self._document.change_rows(lambda project, work: revising.with_edit(project, edit, made_on, work), gesture)

    def revert(self, edit: Edit) -> None:
        shown = self._document.dataset
        self._document.change_rows(lambda project, work: revising.without_edit(project, edit, shown, work))

    def revert_all(self) -> None:
        self._document.change_rows(revising.without_edits)

    def settle(self, conflicts: Collection[Place], keep_edits: bool) -> None:
        shown = self._document.dataset
        self._document.change_rows(
            lambda project, work: revising.with_conflicts_settled(project, conflicts, keep_edits, shown, work)
        )

    def relabel(self, rows: Sequence[int], name: str, gesture: Hashable = None, shown: Dataset | None = None) -> None:
        """A second file is never edited. The class given to a row of it is kept beside it, as a person's answer."""
        dataset = shown or self._document.dataset
        if dataset.number and not self._is_a_number(name, dataset.roles.label, dataset):
            return
        own = [row for row in rows if not dataset.is_second(row)]
        self.apply(Edit.fill(own, dataset.roles.label, dataset.roles.cell_for(name)), gesture, shown)
        if new := [row for row in rows if dataset.is_second(row)]:
            self._document.change_answers(lambda project, _: revising.with_hand_answers(project, new, name, dataset))

    def adopt_answers(self) -> None:
        self._document.change_rows(revising.with_answers_adopted)

    def write(self, row: int, at: int, text: str, shown: Dataset | None = None) -> None:
        dataset = shown or self._document.dataset
        if dataset.roles.kinds[at] is not Kind.NUMBER or self._is_a_number(text, at, dataset):
            self.apply(Edit.fill([row], at, text), shown=dataset)

    def mark(self, action: Action, rows: Sequence[int], gesture: Hashable = None) -> None:
        self.apply(Edit.mark(action, rows), gesture)

    def move(self, row: int, values: Floats, gesture: Hashable) -> None:
        columns = tuple(feature.column for feature in self._document.dataset.features)
        self.apply(Edit(Action.WRITE, (row,), columns, (self._cells(values),)), gesture)

    def add_points(self, points: Sequence[Floats], name: str, gesture: Hashable = None) -> None:
        dataset = self._document.dataset
        columns = [*(feature.column for feature in dataset.features), dataset.roles.label]
        lines = [[*self._cells(point), dataset.roles.cell_for(name)] for point in points]
        self.apply(Edit.add(len(dataset.table), columns, lines), gesture)

    @property
    def suggestion(self) -> int:
        """The class that the neighbors suggest for the row under review."""
        selection, results = self._selection, self._scorer.results
        if not selection.is_reviewing or selection.row is None or results is None:
            return NONE
        if selection.row >= len(results.dataset):
            return NONE
        if selection.group is Group.DOUBTFUL:
            return selection.suggestions.get(selection.row, NONE)
        return int(results.answers.predicted[selection.row])

    @property
    def choices(self) -> list[str]:
        """The classes that the digit keys give to the row under review. A few keep their keys from row to row."""
        selection, results = self._selection, self._scorer.results
        if not selection.is_reviewing or selection.row is None or results is None:
            return []
        classes, made_up = results.dataset.classes, self.new_classes
        every = [*(classes[label] for label in results.dataset.classes_in_use), *made_up]
        if len(every) <= DIGIT_KEYS:
            return every
        suggestion = self.suggestion
        rivals = [classes[label] for label in results.answers.classes_around(selection.row) if label != suggestion]
        return [*made_up[: DIGIT_KEYS - MOST_RIVALS], *rivals[:MOST_RIVALS]]

    @property
    def new_classes(self) -> list[str]:
        """Those that a person has given to new rows, and that no training row has yet."""
        project = self._document.project
        return [name for name in dict.fromkeys(project.by_hand.values()) if name not in project.dataset.classes]

    def review(self, action: Action) -> None:
        """WRITE accepts the suggestion. Then on to the next row."""
        selection, suggestion, results = self._selection, self.suggestion, self._scorer.results
        if not selection.is_reviewing or selection.row is None:
            return
        if action is Action.WRITE and results and suggestion != NONE:
            self.relabel([selection.row], results.dataset.classes[suggestion])
        elif action is Action.LEAVE_OUT or (action is Action.KEEP and selection.group is Group.DOUBTFUL):
            self.mark(action, selection.acted_on)
        self._go_on()

    def give_class(self, name: str) -> None:
        """To the selection. A review then goes on."""
        self.relabel(self._selection.to_classify, name)
        if self._selection.is_reviewing:
            self._go_on()

    def _is_a_number(self, text: str, at: int, dataset: Dataset) -> bool:
        """Or blank. A slip of the finger is refused, since it would pass for a missing value."""
        column = dataset.table.columns[at]
        typed = replace(column, cells=Cells(Cells.pack([text, *column.cells.sample(20)])), saved=NOTHING_SAVED)
        if is_word := 0 in typed.numbers.stray_rows:
            self._document.refuse(Code.NOT_A_NUMBER(text=text[:40], column=column.name))
        return not is_word

    def _go_on(self) -> None:
        """After the last row, the review ends."""
        selection = self._selection
        if selection.rows is None or selection.row == selection.rows[-1]:
            selection.select_row(None)
        else:
            selection.step(True)

    def _cells(self, values: Floats) -> tuple[str, ...]:
        """To a ten-thousandth of each feature's range, with its column's decimal mark."""
        dataset, cells = self._document.dataset, []
        for feature, value in zip(dataset.features, values.tolist(), strict=True):
            step = 10.0 ** math.floor(math.log10(feature.span[1] - feature.span[0] or 1)) / 10_000
            text = f"{round(value / step) * step:.12g}"
            cells.append(text.replace(".", dataset.table.columns[feature.column].decimal))
        return tuple(cells)
