"""The open project: opening it, changing it, and telling whether it holds unsaved work."""

import time
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from knn_gui.data.dataset import Dataset
from knn_gui.data.edits.reloading import as_asked, has_same_cells
from knn_gui.data.matching import SecondFile, match_columns
from knn_gui.data.roles import Roles
from knn_gui.data.table import GUESS, Table
from knn_gui.learning.caveats.picks import Picked
from knn_gui.learning.costs import suited
from knn_gui.learning.settings import Settings, Validation
from knn_gui.messages import Message, Refusal
from knn_gui.project import revising
from knn_gui.project.bookmark import Bookmark
from knn_gui.project.contents import Project
from knn_gui.project.sources import SourceFile
from knn_gui.reading.shapes import Shape
from knn_gui.session.document.history import Change, History, State, Step
from knn_gui.session.document.origin import LEAVE_ONE_OUT, Opened, Origin, new_project
from knn_gui.session.jobs.lanes import Job, Lane, Lanes
from knn_gui.work import UNWATCHED, Work

ONE_GESTURE_SECONDS = 1.0
ATTACHED = "store", "comparison", "notes", "handover", "pinned"  # the parts of a project that undo leaves alone
Revision = Callable[[Project, Work], Project]


class Document(QObject):
    opened = Signal()
    changed = Signal()
    touched = Signal()  # The user has changed something, which a worker may still be working out.
    reloaded = Signal()
    second_added = Signal()
    typing_ends = Signal()  # Widgets hand over whatever is being typed.
    open_refused = Signal(object, object)  # the Message and the Origin
    open_held = Signal(object, object)  # the Origin, and a function that puts it in the place of the newer work

    def __init__(self, lanes: Lanes) -> None:
        super().__init__(lanes)
        self.opened_from: Origin | None = None  # unlike `origin`, also a project, and never changed by a reload
        self.revision = 0  # counts the user's changes
        self.take_bookmark: Callable[[], Bookmark | None] = lambda: None
        self.history = History(lanes)
        self.history.changed.connect(self._follow)
        self.history.refused.connect(lanes.refused)
        self.loading = Lane(lanes, lambda message: self.open_refused.emit(message, self._opening))
        self._lanes = lanes
        self._project: Project | None = None
        self._kept: Project | None = None  # as it was opened or last saved
        self._file: SourceFile | None = None
        self._file_source: Path | None = None  # of the table in that file
        self._opening: Origin | None = None
        self._awaiting: list[tuple[list[Step], Callable[[], object]]] = []  # each act, after these steps
        self._burst: tuple[Hashable, object, float] = None, None, 0.0

    @property
    def is_open(self) -> bool:
        return self._project is not None

    @property
    def project(self) -> Project:
        """Without the changes that are still on their way: `when_settled` waits for those."""
        assert self._project is not None
        return self._project

    @property
    def to_save(self) -> Project:
        return replace(self.project, bookmark=self.take_bookmark())

    @property
    def dataset(self) -> Dataset:
        return self.project.dataset

    @property
    def settings(self) -> Settings:
        return self.project.settings

    @property
    def roles(self) -> Roles:
        """With the changes that are still on their way."""
        asked = [step.roles for step in self.history.waiting if step.roles]
        fitting = [roles for roles, shown in asked if has_same_cells(shown.table, self.dataset.table)]
        fitting = [roles for roles in fitting if len(roles.kinds) == len(self.dataset.table.columns)]
        return fitting[-1] if fitting else self.dataset.roles

    @property
    def origin(self) -> Origin | None:
        return self.history.present.origin if self.history.present else None

    @property
    def file(self) -> SourceFile | None:
        """The saved project, as this window last read or wrote it. On another table the work is a new project."""
        if self._file is None:
            return None
        sources = [_source_path(self.project), *(step.reads for step in self.history.waiting if step.reads)]
        return self._file if sources[-1] == self._file_source else None

    @property
    def path(self) -> Path | None:
        return self.file.path if self.file else None

    @property
    def is_sample(self) -> bool:
        return self.path is None and self.origin is not None and self.origin.is_sample

    @property
    def shape(self) -> Shape | None:
        """The made-up shape that the table came from, if it did."""
        return self.origin.source if self.origin and isinstance(self.origin.source, Shape) else None

    @property
    def title(self) -> str:
        return self.origin.title if self.origin else self.dataset.table.name

    @property
    def is_settled(self) -> bool:
        return not self.history.waiting

    @property
    def modified(self) -> bool:
        """Whether closing would lose work. Turning k on a table that is no project yet is none."""
        now, kept = self.project, self._kept
        if kept is None or any(step.by_hand or not self.is_sample for step in self.history.waiting):
            return True
        if now.comparison is not kept.comparison or now.notes != kept.notes:
            return True
        if self._file:
            parts: tuple[str, ...] = ("dataset", "settings", "validation", "store", "conflicts", "pinned")
            parts += ("promise", "hand_answers", "handover")
            return any(getattr(now, part) != getattr(kept, part) for part in parts)
        if now.dataset.table.edits or now.dataset.second:
            return True
        has_new_roles = replace(now.dataset.roles, only=(), color=None) != replace(
            kept.dataset.roles, only=(), color=None
        )
        has_new_marks = now.dataset.table.reading.missing != kept.dataset.table.reading.missing
        return not self.is_sample and (
            has_new_roles or has_new_marks or now.settings.has_costs or bool(now.store.entries)
        )

    @property
    def matching_project(self) -> Path | None:
        """The saved project, if it holds the data as it is now."""
        if self._kept is None or self._kept.dataset is not self.dataset:
            return None
        # No flag leads back to the automatic rule for copies.
        rules = self._kept.validation.copies_together, self.project.validation.copies_together
        return None if rules[0] is not None and rules[1] is None else self.path

    def when_settled(self, act: Callable[[], object]) -> None:
        """For what must include every change so far, even one that is being typed: a save, an export, a training."""
        self.typing_ends.emit()
        self._awaiting.append((self.history.waiting, act))
        self._act_if_settled()

    # Opening

    def open(self, origin: Origin) -> None:
        self._load(origin.open, origin)

    def open_as(
        self,
        origin: Origin,
        read: Callable[[Job], tuple[Table, Roles]],
        settings: Settings,
        validation: Validation = LEAVE_ONE_OUT,
    ) -> None:
        """Open a table with roles, settings and a test that the caller has chosen."""

        def opened(job: Job) -> Opened:
            project = new_project(*read(job), settings, origin.source_file(), job.work)
            return Opened(replace(project, validation=validation), unsaved=not origin.is_sample)

        self._load(opened, origin)

    def note_saved(self, project: Project, file: SourceFile) -> None:
        self._kept, self._file, self._file_source = project, file, _source_path(project)

    # Changing

    def change_settings(self, pick: Picked | None = None, /, **changes: object) -> None:
        def revise(project: Project, _: Work) -> Project:
            changed = replace(project, settings=suited(project.settings.changed(**changes), project.dataset))
            return changed.picking(pick) if pick else changed

        self._choose(revise, tuple(changes))

    def change_validation(self, **changes: Any) -> None:
        self._choose(
            lambda project, _: replace(project, validation=replace(project.validation, **changes)), tuple(changes)
        )

    def change_promise(self, share: float | None) -> None:
        def revise(project: Project, _: Work) -> Project:
            return project if project.dataset.number else replace(project, promise=share)

        self._choose(revise, "promise")

    def change_roles(self, roles: Roles, pick: Picked | None = None) -> None:
        shown = self.dataset
        if (
            not max(roles.label, roles.group or 0, roles.name or 0, roles.color or 0, *roles.used)
            < len(roles.kinds)
            == len(shown.table.columns)
        ):
            return  # A control still showed the columns of the table before.

        def revise(project: Project, work: Work) -> Project:
            changed = revising.with_roles(project, roles, shown, work)
            return changed.picking(pick) if pick else changed

        waiting = [step for step in self.history.waiting if step.roles]
        if len(waiting) == 1 and roles == shown.roles:  # Going back need not wait, as for an encoder's minutes.
            self.history.give_up(waiting[0])
        else:
            self._add(Step(_of_project(revise), roles=(roles, shown)))

    def add_class_column(self, name: str | None) -> None:
        """For classes that the user is to give or, with no name, to have nothing to predict."""
        self._add(Step(_of_project(lambda project, work: revising.with_new_column(project, name, work))))

    def focus_on(self, names: Iterable[str]) -> None:
        """With no names, on all classes again."""
        self.change_roles(replace(self.roles, only=tuple(names)))

    def change_second(self, second: SecondFile | None, as_test: bool = False, shown: Dataset | None = None) -> None:
        """`shown` is the dataset that its columns were matched to."""
        matched_to = shown or self.dataset
        change = _of_project(lambda project, work: revising.with_second(project, second, as_test, matched_to, work))
        self._add(Step(change, by_hand=True, landed=self.second_added.emit) if second else Step(change))

    def read_second(self, origin: Origin) -> None:
        """With its columns matched as they are guessed to."""

        def revise(project: Project, work: Work) -> Project:
            shown = project.dataset
            table = origin.read(GUESS, work.between(0, 0.5), shown.table)
            second = match_columns(shown.table, shown.roles, table)
            return revising.with_second(project, second, False, shown, work.between(0.5, 1))

        self._add(Step(_of_project(revise), by_hand=True, landed=self.second_added.emit))

    def change_rows(self, revise: Revision, gesture: Hashable = None) -> None:
        """For the `Editor`."""
        self._add(Step(_of_project(revise), gesture=gesture, by_hand=True))

    def change_answers(self, revise: Revision) -> None:
        """For the `Editor` too. A person's answers make no new dataset, and so show at once."""
        self._add(Step(_of_project(revise), slow=False, by_hand=True))

    def declare_missing(self, mark: str) -> None:
        self._add(Step(_of_project(lambda project, work: revising.with_missing_mark(project, mark, work))))

    def reload(self, origin: Origin, **reading: Any) -> None:
        """The same settings, columns and edits on a table that is read afresh, perhaps with more of its `Reading`."""

        def change(state: State, work: Work) -> State:
            source, asked = origin.source_file(), replace(as_asked(state.project.dataset.table), **reading)
            table = origin.read(asked, work.between(0, 0.8))
            return State(revising.on_table(state.project, table, source, work.between(0.8, 1)), origin)

        if origin.is_sample:  # A slider remakes a shape many times over.
            self._add(Step(change, gesture=self._gesture("reshape")))
        else:
            self._add(Step(change, reads=origin.path, landed=self.reloaded.emit))

    def try_again(self) -> None:
        """The change that was refused last, as once its model may be downloaded."""
        if step := self.history.last_refused:
            self._add(replace(step, gesture=None, result=None, is_done=False))

    def attach(self, **results: Any) -> None:
        """Any of the ATTACHED parts."""
        if results.keys() & {"notes", "handover", "pinned"}:  # Of these, only they are the user's own change.
            self.revision += 1
        self._project = replace(self.project, **results)
        self.changed.emit()

    def undo(self) -> None:
        self._travel(back=True)

    def redo(self) -> None:
        self._travel(back=False)

    def refuse(self, message: Message) -> None:
        # The controls go back to the state that still holds.
        self.changed.emit()
        self._lanes.refused.emit(message)

    def _load(self, read: Callable[[Job], Opened], origin: Origin) -> None:
        revision = self.revision

        def prepare(job: Job) -> Opened:
            opened = read(job)
            dataset = opened.project.dataset
            _ = dataset.fingerprint, dataset.varying  # here, rather than on the main thread
            return opened

        def arrive(opened: Opened) -> None:
            """The caller has asked about the work that there was then, but not about any done since."""
            self.typing_ends.emit()
            if self._awaiting or (self.revision != revision and self.modified):
                self.open_held.emit(origin, partial(self._adopt, opened, origin))
            else:
                self._adopt(opened, origin)

        self._opening = origin
        self.loading.start(prepare, arrive)

    def _adopt(self, opened: Opened, origin: Origin) -> None:
        self._project, self._kept = opened.project, None if opened.unsaved else opened.project
        self._file, self._file_source = opened.file, _source_path(opened.project)
        self.opened_from, self._awaiting = origin, []
        self.history.begin(State(opened.project, None if origin.project_path else origin))
        self.opened.emit()
        self.changed.emit()

    def _choose(self, revise: Revision, names: Hashable) -> None:
        if (old := self._project) is None:
            return
        try:
            new = revise(old, UNWATCHED)
        except Refusal as refusal:
            self.refuse(refusal.message)
            return
        if (new.settings, new.validation, new.promise) != (old.settings, old.validation, old.promise):
            self._add(Step(_of_project(revise), slow=False, gesture=self._gesture(names)))

    def _gesture(self, name: Hashable) -> object:
        """The same while changes of that name follow each other quickly, as from a slider."""
        (last_name, gesture, when), now = self._burst, time.monotonic()
        gesture = gesture if name == last_name and now < when + ONE_GESTURE_SECONDS else object()
        self._burst = name, gesture, now
        return gesture

    def _add(self, step: Step) -> None:
        self.revision += 1
        self.history.add(step)
        self.touched.emit()

    def _travel(self, back: bool) -> None:
        self.revision += 1
        self.history.move(back)
        self.touched.emit()

    def _follow(self) -> None:
        assert self.history.present is not None
        attached = {part: getattr(self.project, part) for part in ATTACHED}
        self._project = replace(self.history.present.project, **attached)
        self.changed.emit()
        self._act_if_settled()

    def _act_if_settled(self) -> None:
        """Later changes are not waited for, or a busy user's save might never come."""
        while self._awaiting and set(self._awaiting[0][0]).isdisjoint(self.history.waiting):
            _, act = self._awaiting.pop(0)
            act()


def _source_path(project: Project) -> Path | None:
    return project.source.path if project.source else None


def _of_project(revise: Revision) -> Change:
    return lambda state, work: State(revise(state.project, work), state.origin)
