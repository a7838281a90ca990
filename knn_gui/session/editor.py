"""Turns what the user does to rows into edits of the table."""

import math
from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace

from knn_gui.arrays import Floats
from knn_gui.data.dataset import Dataset
from knn_gui.data.edits.edit import Action, Edit
from knn_gui.data.edits.reloading import Place
from knn_gui.data.table import NOTHING_SAVED, Kind
from knn_gui.data.values.categories import LONGEST_CODE, NONE
from knn_gui.data.values.cells import Cells
from knn_gui.messages import Code
from knn_gui.project import revising
from knn_gui.session.document.document import Document
from knn_gui.session.questions import Questions
from knn_gui.session.results.scorer import Scorer
from knn_gui.session.results.selection import Group, Selection

DIGIT_KEYS, MOST_RIVALS = 9, 4


class Editor:
    def __init__(self, document: Document, scorer: Scorer, selection: Selection, questions: Questions) -> None:
        self._document, self._scorer, self._selection, self._questions = document, scorer, selection, questions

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

    def rename_class(self, old: str, new: str) -> None:
        """Another class's name joins the two."""
        dataset = self._document.dataset
        new = new if new.casefold() == old.casefold() else as_spelled(new, dataset)
        if new not in ("", "?", old):
            self._document.change_rows(lambda project, work: revising.with_class_renamed(project, old, new, work))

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
    def likeliest(self) -> list[str]:
        """The class that the neighbors suggest for the row under review, and then the others around it."""
        selection, outcome = self._selection, self._scorer.outcome
        if selection.is_questioning or not selection.is_reviewing:
            return self._questions.likeliest
        if selection.row is None or outcome is None or selection.row >= len(outcome.dataset):
            return []
        labels = outcome.answers.classes_around(selection.row)
        if selection.group is Group.DOUBTFUL:
            labels = [selection.suggestions.get(selection.row, NONE), *labels]
        return [] if NONE in labels else [outcome.dataset.classes[label] for label in dict.fromkeys(labels)]

    @property
    def choices(self) -> list[str]:
        """The classes that the digit keys give to the row under review. A few keep their keys from row to row."""
        selection, dataset = self._selection, self._document.dataset if self._document.is_open else None
        if not selection.is_reviewing or dataset is None:
            return []
        made_up = self.new_classes
        every = [*(dataset.classes[label] for label in dataset.classes_in_use), *made_up]
        if selection.is_questioning and any(name[0].isdecimal() for name in every):
            return []  # There a digit begins the name that is being typed.
        if len(every) <= DIGIT_KEYS:
            return every
        return [*made_up[: DIGIT_KEYS - MOST_RIVALS], *self.likeliest[1 : 1 + MOST_RIVALS]]

    @property
    def new_classes(self) -> list[str]:
        """Those that a person has given to new rows, and that no training row has yet."""
        project = self._document.project
        return [name for name in dict.fromkeys(project.by_hand.values()) if name not in project.dataset.classes]

    def review(self, action: Action) -> None:
        """WRITE accepts the suggestion. Then on to the next row."""
        selection = self._selection
        if not selection.is_reviewing:
            return
        if action is Action.WRITE:
            for name in self.likeliest[:1]:
                self.give_class(name)
        elif action is Action.KEEP and selection.is_questioning:
            self._questions.skip()
        else:
            if action is Action.LEAVE_OUT or selection.group is Group.DOUBTFUL:
                self.mark(action, selection.acted_on)
            self._go_on()

    def give_class(self, name: str) -> None:
        """To the selection. A review then goes on, and a table's first class is followed by the first questions."""
        selection, dataset = self._selection, self._document.dataset
        name = as_spelled(name, dataset)
        if selection.is_questioning and name == "?":  # which a table takes for no class
            self._questions.skip()
            return
        if selection.is_questioning:
            self._questions.answer(name)
            return
        is_first = name and selection.acted_on and not len(dataset.labelled) and not dataset.table.drawn
        self.relabel(selection.to_classify, name)
        if is_first:
            self._questions.start()
        elif selection.is_reviewing:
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
        if selection.is_questioning:
            self._questions.go_on()
        elif selection.rows is None or selection.row == selection.rows[-1]:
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


def as_spelled(name: str, dataset: Dataset) -> str:
    """A typed name that differs from one class only in letter case is that class."""
    alike = [other for other in dataset.classes if other.casefold() == name.casefold() and len(name) > LONGEST_CODE]
    return alike[0] if len(alike) == 1 and not dataset.roles.keep_case else name
