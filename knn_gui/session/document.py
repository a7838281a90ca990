"""The open project: opening, changing, undoing, reloading and saving it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from knn_gui.data.dataset import Dataset, build_dataset
from knn_gui.data.editing import edited
from knn_gui.data.edits import Edit
from knn_gui.data.matching import SecondFile
from knn_gui.data.missing import with_missing
from knn_gui.data.reloading import as_asked
from knn_gui.data.roles import Roles
from knn_gui.data.shapes import Shape
from knn_gui.data.table import GUESS, Reading, Table
from knn_gui.learning.picks import Picked
from knn_gui.learning.settings import Settings
from knn_gui.messages import Message, Refusal
from knn_gui.project import Project, load_project, save_project
from knn_gui.project.sources import SourceFile
from knn_gui.session.history import History
from knn_gui.session.lanes import Job, Lane, Lanes
from knn_gui.session.origin import Origin, new_project, suited
from knn_gui.work import Work


@dataclass(frozen=True, eq=False)
class Recipe:
    """What the next dataset is made of. Changes add up here while the last one is still being built."""

    table: Table
    edits: tuple[Edit, ...]
    roles: Roles
    second: SecondFile | None
    marks: tuple[str, ...] = ()  # further ones for a missing value
    as_test: bool | None = None  # whether the second file becomes the test, if it has changed
    pick: Picked | None = None

    def build(self, work: Work) -> Dataset:
        table = self.table if self.edits == self.table.edits else edited(self.table, self.edits)
        second = self.second and replace(self.second, table=with_missing(self.second.table, self.marks))
        return build_dataset(with_missing(table, self.marks), self.roles, second if self.marks else self.second, work)


class Document(QObject):
    opened = Signal()
    changed = Signal()
    saved = Signal()
    reloaded = Signal()
    open_refused = Signal(object, object)  # the Message and the Origin

    def __init__(self, lanes: Lanes) -> None:
        super().__init__(lanes)
        self.origin: Origin | None = None
        self.path: Path | None = None
        self.history = History()
        self._refused: Recipe | None = None
        self.loading = Lane(lanes, lambda message: self.open_refused.emit(message, self._opening))
        self.rebuilding = Lane(lanes, self._refuse_recipe)
        self.saving = Lane(lanes)
        self._lanes = lanes
        self._project: Project | None = None
        self._kept: Project | None = None  # as it was opened or last saved
        self._opening: Origin | None = None
        self._recipe: Recipe | None = None

    @property
    def is_open(self) -> bool:
        return self._project is not None

    @property
    def project(self) -> Project:
        assert self._project is not None
        return self._project

    @property
    def dataset(self) -> Dataset:
        return self.project.dataset

    @property
    def settings(self) -> Settings:
        return self.project.settings

    @property
    def recipe(self) -> Recipe:
        """With the changes that are still on their way."""
        if self._recipe and self.rebuilding.busy:
            return self._recipe
        return Recipe(self.dataset.table, self.dataset.table.edits, self.dataset.roles, self.dataset.second)

    @property
    def roles(self) -> Roles:
        return self.recipe.roles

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
    def modified(self) -> bool:
        """Whether closing would lose work. Turning k on a table that is no project yet is none."""
        now, kept = self.project, self._kept
        if kept is None:
            return True
        own_work = now.comparison is not kept.comparison or now.notes != kept.notes
        if self.path:
            same = now.dataset is kept.dataset and (now.settings, now.protocol) == (kept.settings, kept.protocol)
            return own_work or not same or now.store is not kept.store
        if own_work or now.dataset.table.edits or now.dataset.second:
            return True
        chosen = now.dataset.roles != kept.dataset.roles or now.settings.costs or now.store.entries
        return bool(chosen) and not self.is_sample

    @property
    def matching_project(self) -> Path | None:
        """The saved project, if it holds the data as it is now."""
        return self.path if self._kept and self._kept.dataset is self.dataset else None

    def open(self, origin: Origin) -> None:
        def read(job: Job) -> Project:
            if origin.project_path:
                return load_project(origin.project_path, job.work)
            table = origin.read(GUESS, job.work.between(0, 0.8))
            return new_project(table, origin.first_roles(table), Settings(), job.work.between(0.8, 1))

        self._load(read, origin)

    def open_as(self, origin: Origin, read: Callable[[Job], tuple[Table, Roles]], settings: Settings) -> None:
        """Open a table with roles and settings that the caller has chosen."""
        self._load(lambda job: new_project(*read(job), settings, job.work), origin)

    def reload(self, origin: Origin, reading: Reading | None = None) -> None:
        """The same settings, columns and edits on a table that is read afresh. It can be undone."""
        project = self.project

        def read(job: Job) -> Project:
            table = origin.read(reading or as_asked(project.dataset.table), job.work.between(0, 0.8))
            return project.on_table(table, job.work.between(0.8, 1))

        def adopt(new: Project) -> None:
            self.rebuilding.stop()
            self.origin = origin
            if not origin.is_sample:
                self.reloaded.emit()
            self._change(lambda now: self._with_dataset(new.dataset, replace(now, source=new.source)))

        self._opening = None
        self.loading.start(read, adopt)

    def change_settings(self, pick: Picked | None = None, /, **changes: Any) -> None:
        def change(project: Project) -> Project:
            changed = replace(project, settings=project.settings.changed(**changes))
            return changed.picking(pick) if pick else changed

        self._change(change, tuple(changes))

    def change_protocol(self, **changes: Any) -> None:
        self._change(lambda project: replace(project, protocol=replace(project.protocol, **changes)), tuple(changes))

    def change_roles(self, roles: Roles, pick: Picked | None = None, gesture: Hashable = None) -> None:
        # A control may still show the columns of the table before.
        if max(roles.label, roles.group or 0, *roles.used) < len(roles.kinds) == len(self.recipe.table.columns):
            self.rebuild(replace(self.recipe, roles=roles, pick=pick), gesture)

    def change_second(self, second: SecondFile | None, as_test: bool = False) -> None:
        self.rebuild(replace(self.recipe, second=second, as_test=as_test))

    def change_edits(self, edits: Sequence[Edit], gesture: Hashable = None) -> None:
        self.rebuild(replace(self.recipe, edits=tuple(edits)), gesture)

    def declare_missing(self, mark: str) -> None:
        self.rebuild(replace(self.recipe, marks=(*self.recipe.marks, mark)))

    def rebuild(self, recipe: Recipe, gesture: Hashable = None) -> None:
        def build(job: Job) -> tuple[Dataset, SourceFile | None]:
            dataset = recipe.build(job.work)
            _ = dataset.fingerprint  # here, rather than on the main thread
            return dataset, SourceFile.of(
                recipe.second.table.path
            ) if recipe.as_test is not None and recipe.second else None

        def apply(built: tuple[Dataset, SourceFile | None], project: Project) -> Project:
            if recipe.as_test is not None:
                kind = (
                    "file" if recipe.as_test else "folds" if project.protocol.kind == "file" else project.protocol.kind
                )
                project = replace(project, protocol=replace(project.protocol, kind=kind), second_source=built[1])
            project = self._with_dataset(built[0], project)
            return project.picking(recipe.pick) if recipe.pick else project

        self._recipe = recipe
        self.rebuilding.start(build, lambda built: self._change(partial(apply, built), gesture), gesture is not None)

    def try_again(self) -> None:
        """The change that was refused last, as once its model may be downloaded."""
        if self._refused and self._refused.table.as_read is self.dataset.table.as_read:
            self.rebuild(self._refused)

    def attach(self, **results: Any) -> None:
        """Learned metrics, Compare's results or notes. Undo leaves these alone."""
        self._project = replace(self.project, **results)
        self.changed.emit()

    def undo(self) -> None:
        self._travel(back=True)

    def redo(self) -> None:
        self._travel(back=False)

    def save(self, path: Path) -> None:
        project, history = self.project, self.history

        def note(_: None) -> None:
            if history is self.history:
                self.path, self._kept = path.absolute(), project
                self.saved.emit()

        self.saving.enqueue(lambda job: save_project(project, path, job.work), note)

    def _load(self, read: Callable[[Job], Project], origin: Origin) -> None:
        def prepare(job: Job) -> Project:
            project = read(job)
            _ = project.dataset.fingerprint
            return project

        def adopt(project: Project) -> None:
            is_only_here = origin.recovered or isinstance(origin.source, bytes)
            self._project, self._kept, self.history = project, None if is_only_here else project, History()
            self.origin = None if origin.project_path else origin
            self.path = origin.project_path.absolute() if origin.project_path and not origin.recovered else None
            self.rebuilding.stop()
            self.opened.emit()
            self.changed.emit()

        self._opening = origin
        self.loading.start(prepare, adopt)

    def _with_dataset(self, dataset: Dataset, project: Project) -> Project:
        return replace(project, dataset=dataset, settings=suited(project.settings, dataset))

    def _change(self, change: Callable[[Project], Project], gesture: Hashable = None) -> None:
        if (old := self._project) is None:
            return
        try:
            new = change(old)
        except Refusal as refusal:
            self.refuse(refusal.message)
            return
        if new.dataset is not old.dataset or (new.settings, new.protocol) != (old.settings, old.protocol):
            self.history.record(old, gesture)
            self._project = new
            self.changed.emit()

    def _travel(self, back: bool) -> None:
        if now := self._project:
            self.rebuilding.stop()
            self._project = self.history.move(now, back)
            self.attach(store=now.store, comparison=now.comparison, notes=now.notes)

    def _refuse_recipe(self, message: Message) -> None:
        self._refused = self._recipe
        self.refuse(message)

    def refuse(self, message: Message) -> None:
        # The controls go back to the state that still holds.
        self.changed.emit()
        self._lanes.refused.emit(message)
