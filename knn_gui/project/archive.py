"""Writes and reads the zip."""

import hashlib
import io
import json
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from knn_gui import __version__, limits
from knn_gui.data.building import build_dataset
from knn_gui.data.matching import SecondFile
from knn_gui.data.media.content import PICTURE_ENCODERS, TEXT_ENCODERS
from knn_gui.data.media.pretrained import MODELS
from knn_gui.data.media.vectors import remember
from knn_gui.files import read_bytes, replacing
from knn_gui.learning.scoring.promise import HIGHEST, LOWEST
from knn_gui.messages import Code, Refusal
from knn_gui.project import automatic
from knn_gui.project.bookmark import BOOKMARK
from knn_gui.project.choices import PICK, ROLES, SETTINGS, VALIDATION
from knn_gui.project.comparisons import COMPARISON
from knn_gui.project.contents import Encoded, HandAnswer, Handover, Project
from knn_gui.project.forms import (
    FLAG,
    NUMBER,
    TEXT,
    WHOLE,
    Arrays,
    Json,
    array,
    list_of,
    maybe,
    one_of,
    pair,
    record,
    require,
)
from knn_gui.project.metrics import read_store, write_store
from knn_gui.project.migrations import VERSION, migrated
from knn_gui.project.sources import SourceFile, digest_of
from knn_gui.project.tables import read_table, used_kinds, write_table
from knn_gui.work import UNWATCHED, Work

SUFFIX = ".knn"
FORMAT = "knn-gui project"
MANIFEST = "project.json"
# A project holds up to two files, each within the limit, their values, and metrics besides.
LARGEST_IN_FILES = 6
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError),
    *(AttributeError, RuntimeError, SyntaxError, OverflowError),
)


class Maker(Enum):
    WINDOW = auto()
    TRAIN = auto()


@dataclass(frozen=True, eq=False)
class ProjectFile:
    project: Project
    made_by: Maker | None  # None for the formats that did not say
    stands_in_for: SourceFile | None  # of a recovery file: the saved project whose unsaved work it holds
    digest: str


_MAKER = maybe(one_of({"window": Maker.WINDOW, "train": Maker.TRAIN}))
_MATCHES = list_of(maybe(WHOLE))
_VECTORS = list_of(record(Encoded, {"encoder": TEXT, "digests": array("i"), "vectors": array("f")}))
# The parts of a project that can be read without its table.
_PARTS = record(
    dict,
    {
        "settings": SETTINGS,
        "protocol": VALIDATION,
        "picks": list_of(PICK),
        "comparison": maybe(COMPARISON),
        "promise": maybe(NUMBER),
        "hand_answers": list_of(record(HandAnswer, {"row": WHOLE, "column": TEXT, "name": TEXT})),
        "notes": TEXT,
        "handover": record(Handover, {"title": TEXT, "cost_unit": TEXT, "columns": list_of(pair(TEXT, TEXT))}),
        "pinned": maybe(SETTINGS),
        "bookmark": maybe(BOOKMARK),
        "conflicts": list_of(pair(WHOLE, WHOLE)),
    },
    validation="protocol",
)


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def save_project(
    project: Project,
    path: Path,
    work: Work = UNWATCHED,
    *,
    made_by: Maker | None = Maker.WINDOW,
    stands_in_for: SourceFile | None = None,
    over: str | None = None,
    private: bool = False,
) -> str:
    """Returns the new file's digest. With `over`, a file that is at the path is replaced only if it has that digest."""
    with replacing(path, project.input_paths(), private) as draft:
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            arrays = Arrays(archive, work)
            manifest = {
                "format": FORMAT,
                "version": VERSION,
                "written_by": __version__,
                "made_by": _MAKER.write(made_by, arrays),
                "stands_in_for": stands_in_for and stands_in_for.to_json(path),
                **_write(project, path, arrays),
            }
            archive.writestr(MANIFEST, json.dumps(manifest, indent=1, allow_nan=False))
        digest = digest_of(draft)
        if over is not None and digest_of(path) not in ("", over):
            raise Refusal(Code.CHANGED_ON_DISK(file=path.name))
    return digest


def load_project(path: Path, work: Work = UNWATCHED) -> Project:
    return open_project(path, work).project


def open_project(path: Path, work: Work = UNWATCHED) -> ProjectFile:
    content = read_bytes(path)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            limits.check_bytes(sum(entry.file_size for entry in archive.infolist()) // LARGEST_IN_FILES)
            manifest = json.loads(archive.read(MANIFEST))
            require(manifest["format"] == FORMAT and manifest["version"] >= 1)
            if manifest["version"] > VERSION:
                raise Refusal(Code.NEWER_PROJECT(file=path.name, version=manifest["version"]))
            is_automatic = manifest["version"] >= automatic.FIRST_VERSION
            manifest, arrays = migrated(manifest), Arrays(archive, work)
            project = _read(manifest, path, arrays, work)
            return ProjectFile(
                project if is_automatic else automatic.under_automatic_rules(project, work.aside()),
                _MAKER.read(manifest["made_by"], arrays),
                _source(manifest["stands_in_for"], path),
                hashlib.sha256(content).hexdigest(),
            )
    except _DAMAGE as fault:
        raise Refusal(Code.DAMAGED_PROJECT(file=path.name)) from fault


def title_of(recovery_file: Path) -> str:
    """The name of the project or table whose work it holds, found without opening it. Empty if it is damaged."""
    with suppress(OSError, *_DAMAGE), zipfile.ZipFile(recovery_file) as archive:
        manifest = json.loads(archive.read(MANIFEST))
        saved = _source(manifest.get("stands_in_for"), recovery_file)
        return saved.path.name if saved else str(manifest["table"]["name"])
    return ""


def _write(project: Project, path: Path, arrays: Arrays) -> Json:
    dataset, kinds = project.dataset, used_kinds(project.dataset)
    vectors = [Encoded(content.encoder, content.digests, content.encoded) for content in dataset.pretrained_contents]
    manifest = {
        "table": write_table(dataset.table, kinds, arrays),
        "source": project.source and project.source.to_json(path),
        "second": None,
        "roles": ROLES.write(dataset.roles, arrays),
        **_PARTS.write(project, arrays),
        "metrics": write_store(project.store, arrays),
        "vectors": _VECTORS.write(vectors, arrays),
    }
    if second := dataset.second:
        matched = {match: kinds[at] for at, match in enumerate(second.matches) if match is not None and at in kinds}
        manifest["second"] = {
            "table": write_table(second.table, matched, arrays),
            "source": project.second_source and project.second_source.to_json(path),
            "matches": _MATCHES.write(second.matches, arrays),
            "by_position": second.by_position,
            "partial": second.partial,
        }
    return manifest


def _read(manifest: Json, path: Path, arrays: Arrays, work: Work) -> Project:
    table, second, second_source = read_table(manifest["table"], arrays), None, None
    if stored := manifest["second"]:
        matches, by_position = _MATCHES.read(stored["matches"], arrays), FLAG.read(stored["by_position"], arrays)
        second = SecondFile(
            read_table(stored["table"], arrays), matches, by_position, FLAG.read(stored["partial"], arrays)
        )
        second_source = _source(stored["source"], path)
    roles = ROLES.read(manifest["roles"], arrays)
    require(len(roles.kinds) == len(table.columns) and min(roles.used | {roles.label, roles.group or 0}) >= 0)
    require(all(0 <= (at or 0) < len(table.columns) for at in (roles.name, roles.color)))
    require(roles.picture_encoder in (None, *PICTURE_ENCODERS) and roles.text_encoder in TEXT_ENCODERS)
    parts = _PARTS.read(manifest, arrays)
    require(all(0 <= row < len(table.as_read) and 0 <= at < len(table.columns) for row, at in parts["conflicts"]))
    require(all(second and 0 <= answer.row < len(second.table) for answer in parts["hand_answers"]))
    require(parts["promise"] is None or LOWEST <= parts["promise"] <= HIGHEST)
    for encoded in _VECTORS.read(manifest["vectors"], arrays):
        require(encoded.vectors.shape == (len(encoded.digests), MODELS[encoded.encoder].dimensions))
        remember(encoded.encoder, encoded.digests, encoded.vectors)
    dataset = build_dataset(table, roles, second, work, excused=lambda _objection: True)
    store = read_store(manifest["metrics"], dataset, arrays, work)
    return Project(dataset, store=store, source=_source(manifest["source"], path), second_source=second_source, **parts)


def _source(stored: Json | None, project: Path) -> SourceFile | None:
    return None if stored is None else SourceFile.from_json(stored, project)
