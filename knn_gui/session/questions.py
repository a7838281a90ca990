"""Labelling by example: asks about a handful of rows at a time, or about a random draw, and takes the answers."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from knn_gui.arrays import Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.edits.edit import Action, Edit
from knn_gui.data.edits.reloading import has_same_cells
from knn_gui.data.values.categories import NONE
from knn_gui.learning.experiment import Cache
from knn_gui.learning.labelling.checking import drawn_rows, rows_left
from knn_gui.learning.labelling.questions import next_questions
from knn_gui.learning.model.sureness import likeliest_classes
from knn_gui.project import revising
from knn_gui.project.contents import Project
from knn_gui.session.document.document import Document
from knn_gui.session.document.history import Step
from knn_gui.session.jobs.lanes import Lane, Lanes
from knn_gui.session.results.inspector import Inspector
from knn_gui.session.results.selection import Group, Selection
from knn_gui.work import Work

HANDFUL = 5


class _Answered(NamedTuple):
    step: Step
    rows: Ints
    group: Group
    row: int


class Questions(QObject):
    changed = Signal()
    ran_out = Signal()

    def __init__(
        self, lanes: Lanes, document: Document, selection: Selection, inspector: Inspector, cache: Cache
    ) -> None:
        super().__init__(lanes)
        self.lane = Lane(lanes)
        self.is_choosing = False  # the next rows
        self._document, self._selection, self._inspector, self._cache = document, selection, inspector, cache
        self._skipped: set[int] = set()
        self._answered: list[_Answered] = []
        self._subject: object = None  # the rows and the column that those two are about
        document.changed.connect(self._follow_document)
        document.touched.connect(self._follow_undo)
        selection.changed.connect(self._give_way)
        self.lane.changed.connect(self._note_end)

    @property
    def is_asking(self) -> bool:
        return self.is_choosing or self._selection.is_questioning

    @property
    def likeliest(self) -> list[str]:
        """The selected row's guess, and then the other classes around it. Empty until that row has been looked at."""
        inspection, row = self._inspector.inspection, self._selection.row
        if inspection is None or row is None or inspection.explanation.row != row:
            return []
        explanation = inspection.explanation
        if not explanation.has_vote or inspection.dataset.number:
            return []
        labels = dict.fromkeys([explanation.predicted, *likeliest_classes(explanation.nearest.labels[0])])
        return [inspection.dataset.classes[label] for label in labels]

    def start(self) -> None:
        """The rows that were skipped get another chance."""
        self._skipped = set()
        self._ask()

    def check(self) -> None:
        """One that was broken off goes on."""
        self._document.when_settled(self._draw)

    def answer(self, name: str) -> None:
        """For the row in question."""
        roles = self._document.dataset.roles
        if (row := self._selection.row) is not None:
            self._conclude(row, [Edit.fill([row], roles.label, roles.cell_for(name))])

    def skip(self) -> None:
        if (row := self._selection.row) is not None:
            self._skipped.add(row)
            self._conclude(row, [])

    def go_on(self) -> None:
        selection = self._selection
        if selection.rows is not None and selection.row != selection.rows[-1]:
            selection.step(True)
        elif selection.group is Group.ASKED:
            self._ask()
        else:
            selection.select_row(None)

    def stop(self) -> None:
        self._stop_choosing()
        self.lane.stop()

    def _conclude(self, row: int, edits: list[Edit]) -> None:
        """In a check, the guess that the row had is kept too."""
        selection, shown = self._selection, self._document.dataset
        if selection.group is Group.DRAWN and shown.labels[row] == NONE and (likeliest := self.likeliest):
            guess = Edit.fill([row], shown.roles.label, shown.roles.cell_for(likeliest[0]))
            edits = [replace(guess, action=Action.CHECK), *edits]
        if edits and selection.rows is not None:
            self._apply(edits, shown)
            self._answered.append(_Answered(self._document.history.past[-1], selection.rows, selection.group, row))
        self.go_on()

    def _apply(self, edits: list[Edit], shown: Dataset) -> None:
        def revise(project: Project, work: Work) -> Project:
            for edit in edits:
                project = revising.with_edit(project, edit, shown, work)
            return project

        self._document.change_rows(revise)

    def _ask(self) -> None:
        self._selection.select_row(None)
        self.is_choosing = True
        self.changed.emit()
        self._document.when_settled(self._choose)

    def _choose(self) -> None:
        experiment, skipped = self._document.project.essentials(), frozenset(self._skipped)
        if experiment.dataset.number:
            self._stop_choosing()
        if not self.is_choosing:
            return

        def show(rows: Ints) -> None:
            self._stop_choosing()
            if not has_same_cells(experiment.dataset.table, self._document.dataset.table):
                return
            if len(rows):
                self._selection.select_rows(rows, Group.ASKED)
            else:
                self.ran_out.emit()

        self.lane.start(lambda job: next_questions(experiment, HANDFUL, skipped, job.work, self._cache), show)

    def _draw(self) -> None:
        dataset = self._document.dataset
        if dataset.number or not len(dataset.labelled):
            return
        if len(rows := rows_left(dataset)):
            self._selection.select_rows(rows, Group.DRAWN)
        elif len(rows := drawn_rows(dataset)):
            self._apply([replace(Edit.fill(rows, dataset.roles.label, ""), action=Action.DRAW)], dataset)
            self._answered.append(_Answered(self._document.history.past[-1], rows[:0], Group.DRAWN, NONE))
            self._selection.select_rows(rows, Group.DRAWN)

    def _stop_choosing(self) -> None:
        if self.is_choosing:
            self.is_choosing = False
            self.changed.emit()

    def _give_way(self) -> None:
        """To whatever the user selects meanwhile."""
        selection = self._selection
        if self.is_choosing and (selection.all_rows or selection.point is not None):
            self.stop()

    def _note_end(self) -> None:
        if not self.lane.busy and self._document.is_settled:
            self._stop_choosing()

    def _follow_document(self) -> None:
        dataset = self._document.dataset
        subject = dataset.table.as_read.columns[0].cells, dataset.roles.label
        if subject != self._subject:
            self._subject, self._skipped, self._answered = subject, set(), []

    def _follow_undo(self) -> None:
        """Taking an answer back asks its question again."""
        if not (self._answered and self._document.history.future[-1:] == [self._answered[-1].step]):
            return
        _, rows, group, row = self._answered.pop()
        if self.is_asking or group is Group.DRAWN:
            self.stop()
            self._selection.select_rows(rows, group)
            self._selection.select_row(None if row == NONE else row)
