"""The open table with its settings and learned metrics: opening, changing, undoing and saving."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from knn_gui.data.dataset import Dataset, build_dataset
from knn_gui.data.matching import SecondFile
from knn_gui.data.roles import Roles, guess_roles
from knn_gui.data.samples import is_sample
from knn_gui.data.table import GUESS, Table
from knn_gui.learning.lmnn.learned import Learned
from knn_gui.learning.lmnn.store import Key, Store
from knn_gui.learning.settings import Protocol, Settings
from knn_gui.messages import Message, Refusal
from knn_gui.project import Project, is_project, load_project, save_project
from knn_gui.session.lanes import Job, Lane, Lanes
from knn_gui.session.state import History, Origin, State


class Document(QObject):
    """New data replaces the old only once it has been read and found usable."""

    opened = Signal()  # another table; `changed` follows
    changed = Signal()
    open_refused = Signal(object, object)  # a Message, and the Origin that could be read another way or None
    saved = Signal()

    def __init__(self, lanes: Lanes) -> None:
        super().__init__(lanes)
        self.history: History | None = None
        self.store = self._saved_store = Store()
        self.origin: Origin | None = None  # None for a project's table
        self.path: Path | None = None  # of the project
        self._saved_dataset: Dataset | None = None
        self._opening: Origin | None = None
        self._wanted_roles: Roles | None = None
        self._lanes = lanes
        self.loading = Lane(lanes, self._refuse_open)
        self.rebuilding = Lane(lanes, self._refuse_change)
        self.saving = Lane(lanes)

    @property
    def state(self) -> State:
        assert self.history is not None
        return self.history.present

    @property
    def roles(self) -> Roles:
        """As last asked for, so that quick ticks add up while the dataset is still being built."""
        return self._wanted_roles if self._wanted_roles and self.rebuilding.busy else self.state.dataset.roles

    @property
    def has_unsaved_training(self) -> bool:
        return self.store is not self._saved_store and not is_sample(self.state.dataset.table.path)

    @property
    def matching_project(self) -> Path | None:
        """The saved project, if it holds the data as it is now."""
        return self.path if self._saved_dataset is self.state.dataset else None

    def open(self, origin: Origin) -> None:
        path = origin.source if isinstance(origin.source, Path) and is_project(origin.source) else None

        def read(job: Job) -> Project:
            if path:
                return load_project(path, job.work)
            table = origin.read(GUESS, job.work.between(0, 0.9))
            return _fitting(build_dataset(table, guess_roles(table), None, job.work), Settings(), Protocol())

        self._load(read, None if path else origin, path)

    def open_as(self, origin: Origin, read: Callable[[Job], tuple[Table, Roles]], settings: Settings) -> None:
        """Open a table with roles and settings that the caller has chosen."""
        self._load(lambda job: _fitting(build_dataset(*read(job), None, job.work), settings, Protocol()), origin, None)

    def change_settings(self, **changes: Any) -> None:
        self._change(lambda state: replace(state, settings=replace(state.settings, **changes)), tuple(changes))

    def change_protocol(self, **changes: Any) -> None:
        self._change(lambda state: replace(state, protocol=replace(state.protocol, **changes)), tuple(changes))

    def change_roles(self, roles: Roles) -> None:
        self._rebuild(roles, self.state.dataset.second, None)

    def change_second(self, second: SecondFile | None, as_test: bool = False) -> None:
        self._rebuild(self.roles, second, as_test)

    def undo(self) -> None:
        self._travel(History.undo)

    def redo(self) -> None:
        self._travel(History.redo)

    def keep(self, key: Key, metrics: tuple[Learned, ...]) -> None:
        self.store = self.store.adding(key, metrics)
        self.changed.emit()

    def save(self, path: Path) -> None:
        project = Project(self.state.dataset, self.state.settings, self.state.protocol, self.store)

        def note(_: None) -> None:
            if project.dataset.table is self.state.dataset.table:
                self.path, self._saved_store, self._saved_dataset = path.absolute(), project.store, project.dataset
                self.saved.emit()

        self.saving.start(lambda job: save_project(project, path, job.work), note, patient=True)

    def _load(self, read: Callable[[Job], Project], origin: Origin | None, path: Path | None) -> None:
        def adopt(project: Project) -> None:
            self.history = History(State(project.dataset, project.settings, project.protocol))
            self.store = self._saved_store = project.store
            self.origin, self.path, self._saved_dataset = origin, path and path.absolute(), project.dataset
            self.rebuilding.stop()
            self.opened.emit()
            self.changed.emit()

        self._opening = origin
        self.loading.start(read, adopt)

    def _change(self, change: Callable[[State], State], gesture: tuple[str, ...] | None) -> None:
        if self.history is None:
            return
        try:
            state = change(self.state)
        except Refusal as refusal:
            self._refuse_change(refusal.message)
            return
        if state != self.state:
            self.history.record(state, gesture)
            self.changed.emit()

    def _rebuild(self, roles: Roles, second: SecondFile | None, as_test: bool | None) -> None:
        def with_dataset(dataset: Dataset, state: State) -> State:
            kind = state.protocol.kind
            if as_test is not None:
                kind = "file" if as_test else "folds" if kind == "file" else kind
            return State(dataset, state.settings, replace(state.protocol, kind=kind))

        table, self._wanted_roles = self.state.dataset.table, roles
        self.rebuilding.start(
            lambda job: build_dataset(table, roles, second, job.work),
            lambda dataset: self._change(partial(with_dataset, dataset), None),
        )

    def _travel(self, move: Callable[[History], None]) -> None:
        if self.history:
            self.rebuilding.stop()
            move(self.history)
            self.changed.emit()

    def _refuse_open(self, message: Message) -> None:
        self.open_refused.emit(message, self._opening)

    def _refuse_change(self, message: Message) -> None:
        # The controls go back to the state that still holds.
        self.changed.emit()
        self._lanes.refused.emit(message)


def _fitting(dataset: Dataset, settings: Settings, protocol: Protocol) -> Project:
    """Even a tiny table gets a score with no further click."""
    rows = len(dataset.labelled)
    if rows < protocol.folds:
        protocol = replace(protocol, kind="loo")
    voters = rows - -(-rows // protocol.folds)
    return Project(dataset, replace(settings, k=max(1, min(settings.k, voters))), protocol)
