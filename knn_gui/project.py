"""The saved project: a versioned zip of JSON and arrays. docs/project-format.md describes it."""

import io
import json
import zipfile
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knn_gui import __version__
from knn_gui.data import limits
from knn_gui.data.cells import Cells
from knn_gui.data.dataset import Dataset, build_dataset
from knn_gui.data.files import read_bytes, replacing
from knn_gui.data.matching import SecondFile
from knn_gui.data.roles import Roles
from knn_gui.data.table import Column, Declared, Kind, Reading, Table
from knn_gui.learning.lmnn.learned import Learned, Step
from knn_gui.learning.lmnn.store import Key, Store
from knn_gui.learning.settings import Protocol, Settings
from knn_gui.messages import Code, Message, Refusal
from knn_gui.work import UNWATCHED, Work

SUFFIX = ".knn"
FORMAT = "knn-gui project"
VERSION = 1
MANIFEST = "project.json"
# A project holds up to two files, each within the limit, and metrics besides.
LARGEST_IN_FILES = 3

Json = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Project:
    dataset: Dataset
    settings: Settings = field(default_factory=Settings)
    protocol: Protocol = field(default_factory=Protocol)
    store: Store = field(default_factory=Store)


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def save_project(project: Project, path: Path, work: Work = UNWATCHED) -> None:
    dataset = project.dataset
    inputs = [table.path for table in dataset.inputs if table.path]
    with (
        replacing(path, inputs) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        writer = _Writer(archive, work)
        second = dataset.second
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "written_by": __version__,
            "table": writer.table(dataset.table),
            "second": second
            and {"table": writer.table(second.table), "matches": second.matches, "by_position": second.by_position},
            "roles": _roles_to_json(dataset.roles),
            "settings": _settings_to_json(project.settings),
            "protocol": asdict(project.protocol),
            "metrics": [writer.entry(key, metrics) for key, metrics in project.store.entries],
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1, allow_nan=False))


def load_project(path: Path, work: Work = UNWATCHED) -> Project:
    damaged = Refusal(Code.DAMAGED_PROJECT(file=path.name))
    try:
        with zipfile.ZipFile(io.BytesIO(read_bytes(path))) as archive:
            limits.check_bytes(sum(entry.file_size for entry in archive.infolist()) // LARGEST_IN_FILES)
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] != FORMAT or manifest["version"] < 1:
                raise damaged
            if manifest["version"] > VERSION:
                raise Refusal(Code.NEWER_PROJECT(file=path.name, version=manifest["version"]))
            return _Reader(archive, work).project(manifest)
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        RuntimeError,
    ) as fault:
        raise damaged from fault


class _Writer:
    def __init__(self, archive: zipfile.ZipFile, work: Work) -> None:
        self._archive, self._work = archive, work

    def array(self, array: NDArray[Any]) -> str:
        self._work.check()
        name = f"arrays/{len(self._archive.filelist)}.npy"
        with self._archive.open(name, "w") as file:
            np.save(file, array, allow_pickle=False)
        return name

    def table(self, table: Table) -> Json:
        columns = [
            {
                "name": column.name,
                "decimal": column.decimal,
                "declared": asdict(column.declared),
                "cells": self.array(np.frombuffer(column.cells.packed, np.uint8)),
            }
            for column in table.columns
        ]
        notices = [{"code": notice.code.name, "values": notice.values} for notice in table.notices]
        return {"name": table.name, "reading": asdict(table.reading), "notices": notices, "columns": columns}

    def entry(self, key: Key, metrics: tuple[Learned, ...]) -> Json:
        return {
            "roles": _roles_to_json(key.roles),
            "settings": _settings_to_json(key.settings),
            "protocol": key.protocol and asdict(key.protocol),
            "learned": [self._learned(learned) for learned in metrics],
        }

    def _learned(self, learned: Learned) -> Json:
        return {
            "steps": [self._step(step) for step in learned.steps],
            "before": learned.before and self._step(learned.before),
            "finished": learned.finished,
            "rows": self.array(learned.rows.astype(np.int32)),
            "targets": self.array(learned.targets),
            "spread": self.array(learned.spread),
            "reduction": None if learned.reduction is None else self.array(learned.reduction),
        }

    def _step(self, step: Step) -> Json:
        return {**vars(step), "transform": self.array(step.transform)}


class _Reader:
    """Raises ValueError, or the like, at anything that a sound file cannot hold."""

    def __init__(self, archive: zipfile.ZipFile, work: Work) -> None:
        self._archive, self._work = archive, work

    def project(self, manifest: Json) -> Project:
        table, second = self._table(manifest["table"]), None
        if stored := manifest["second"]:
            second = SecondFile(self._table(stored["table"]), tuple(stored["matches"]), stored["by_position"])
        roles = _roles_from_json(manifest["roles"])
        _require(len(roles.kinds) == len(table.columns) and min(roles.used | {roles.label}) >= 0)
        dataset = build_dataset(table, roles, second, self._work)
        entries = tuple(self._entry(entry, len(table)) for entry in manifest["metrics"])
        return Project(
            dataset, _settings_from_json(manifest["settings"]), Protocol(**manifest["protocol"]), Store(entries)
        )

    def _array(self, name: str, kind: str) -> NDArray[Any]:
        self._work.check()
        array: NDArray[Any] = np.load(io.BytesIO(self._archive.read(name)), allow_pickle=False)
        _require(array.dtype.kind == kind and (kind != "f" or bool(np.isfinite(array).all())))
        return array

    def _table(self, stored: Json) -> Table:
        columns = []
        for column in stored["columns"]:
            declared = {**column["declared"], "kind": column["declared"]["kind"] and Kind(column["declared"]["kind"])}
            packed = self._array(column["cells"], "u").tobytes()
            _require(packed.decode().endswith("\0") and isinstance(column["name"], str))
            columns.append(Column(column["name"], Cells(packed), column["decimal"], Declared(**declared)))
        _require(len({len(column.cells) for column in columns}) == 1)
        limits.check_shape(len(columns[0].cells), len(columns))
        notices = tuple(Message(Code[notice["code"]], notice["values"]) for notice in stored["notices"])
        _require(all(map(str, notices)))
        return Table(str(stored["name"]), tuple(columns), Reading(**stored["reading"]), notices)

    def _entry(self, entry: Json, row_count: int) -> tuple[Key, tuple[Learned, ...]]:
        protocol = entry["protocol"] and Protocol(**entry["protocol"])
        key = Key(_roles_from_json(entry["roles"]), _settings_from_json(entry["settings"]), protocol)
        _require(len(entry["learned"]) == (protocol.folds if protocol and protocol.kind == "folds" else 1))
        return key, tuple(self._learned(stored, row_count) for stored in entry["learned"])

    def _learned(self, stored: Json, row_count: int) -> Learned:
        learned = Learned(
            tuple(map(self._step, stored["steps"])),
            self._array(stored["rows"], "i"),
            self._array(stored["targets"], "i"),
            self._array(stored["spread"], "f"),
            None if stored["reduction"] is None else self._array(stored["reduction"], "f"),
            bool(stored["finished"]),
            stored["before"] and self._step(stored["before"]),
        )
        _require({step.transform.shape for step in learned.steps} == {learned.spread.shape})
        _require(learned.rows.max() < row_count and learned.targets.max() < len(learned.rows) == len(learned.targets))
        return learned

    def _step(self, stored: Json) -> Step:
        figures = (
            float(stored["objective"]),
            float(stored["bound"]),
            int(stored["impostors"]),
            int(stored["pass_number"]),
        )
        return Step(self._array(stored["transform"], "f"), *figures)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("inconsistent project")


def _roles_to_json(roles: Roles) -> Json:
    return {**asdict(roles), "used": sorted(roles.used)}


def _roles_from_json(stored: Json) -> Roles:
    stored = {name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()}
    return Roles(**{**stored, "used": frozenset(stored["used"]), "kinds": tuple(map(Kind, stored["kinds"]))})


def _settings_to_json(settings: Settings) -> Json:
    # JSON has no infinity.
    return {**asdict(settings), "p": settings.p if np.isfinite(settings.p) else "inf"}


def _settings_from_json(stored: Json) -> Settings:
    _require(all(isinstance(stored[name], int) for name in ("k", "targets", "passes")))
    return Settings(**{**stored, "p": float(stored["p"])})
