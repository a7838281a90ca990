"""Writes and reads the zip."""

import io
import json
import zipfile
import zlib
from pathlib import Path

from knn_gui import __version__
from knn_gui.data import limits
from knn_gui.data.dataset import build_dataset
from knn_gui.data.files import read_bytes, replacing
from knn_gui.data.matching import SecondFile
from knn_gui.data.media.content import PICTURE_ENCODERS, TEXT_ENCODERS
from knn_gui.data.media.pretrained import MODELS, remember
from knn_gui.data.roles import Roles
from knn_gui.learning.picks import Pick
from knn_gui.learning.settings import Protocol, Settings
from knn_gui.messages import Code, Refusal
from knn_gui.project.codec import Json, Reader, Writer, require
from knn_gui.project.contents import Comparison, Encoded, Project
from knn_gui.project.metrics import dump_store, load_store
from knn_gui.project.sources import SourceFile
from knn_gui.project.tables import dump_table, load_table, used_kinds
from knn_gui.work import UNWATCHED, Work

SUFFIX = ".knn"
FORMAT = "knn-gui project"
VERSION = 2
MANIFEST = "project.json"
# A project holds up to two files, each within the limit, their values, and metrics besides.
LARGEST_IN_FILES = 6
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, AttributeError, RuntimeError)


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def save_project(project: Project, path: Path, work: Work = UNWATCHED) -> None:
    with (
        replacing(path, project.input_paths()) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        manifest = _manifest(project, path, Writer(archive, work))
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1, allow_nan=False))


def load_project(path: Path, work: Work = UNWATCHED) -> Project:
    try:
        with zipfile.ZipFile(io.BytesIO(read_bytes(path))) as archive:
            limits.check_bytes(sum(entry.file_size for entry in archive.infolist()) // LARGEST_IN_FILES)
            manifest = json.loads(archive.read(MANIFEST))
            require(manifest["format"] == FORMAT and manifest["version"] >= 1)
            if manifest["version"] > VERSION:
                raise Refusal(Code.NEWER_PROJECT(file=path.name, version=manifest["version"]))
            return _project(_from_version_1(manifest) if manifest["version"] == 1 else manifest, path, archive, work)
    except _DAMAGE as fault:
        raise Refusal(Code.DAMAGED_PROJECT(file=path.name)) from fault


def _manifest(project: Project, path: Path, writer: Writer) -> Json:
    dataset, kinds = project.dataset, used_kinds(project.dataset)
    source = project.source or SourceFile.of(dataset.table.path)
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "written_by": __version__,
        "table": dump_table(writer, dataset.table, kinds),
        "source": source and source.to_json(path),
        "second": None,
        "roles": writer.dump(dataset.roles),
        "settings": writer.dump(project.settings),
        "protocol": writer.dump(project.protocol),
        "metrics": dump_store(writer, project.store),
        "picks": writer.dump(project.picks),
        "comparison": writer.dump(project.comparison),
        "notes": project.notes,
        "vectors": [
            writer.dump(Encoded(content.encoder, content.digests, content.encoded))
            for content in (feature.content for feature in dataset.features)
            if content and content.is_pretrained
        ],
    }
    if second := dataset.second:
        matched = {match: kinds[at] for at, match in enumerate(second.matches) if match is not None and at in kinds}
        source = project.second_source or SourceFile.of(second.table.path)
        manifest["second"] = writer.dump(second, ["table"]) | {
            "table": dump_table(writer, second.table, matched),
            "source": source and source.to_json(path),
        }
    return manifest


def _project(manifest: Json, path: Path, archive: zipfile.ZipFile, work: Work) -> Project:
    reader = Reader(archive, work)
    table, second, second_source = load_table(reader, manifest["table"]), None, None
    if stored := manifest["second"]:
        matches = tuple(None if match is None else reader.load(int, match) for match in stored["matches"])
        second = SecondFile(load_table(reader, stored["table"]), matches, reader.load(bool, stored["by_position"]))
        second_source = stored["source"] and SourceFile.from_json(stored["source"], path)
    roles = reader.load(Roles, manifest["roles"])
    require(len(roles.kinds) == len(table.columns) and min(roles.used | {roles.label, roles.group or 0}) >= 0)
    require(roles.picture_encoder in PICTURE_ENCODERS and roles.text_encoder in TEXT_ENCODERS)
    for encoded in (Reader(archive, work, finite=True).load(Encoded, each) for each in manifest["vectors"]):
        require(encoded.vectors.shape == (len(encoded.digests), MODELS[encoded.encoder].dimensions))
        remember(encoded.encoder, encoded.digests, encoded.vectors)
    dataset = build_dataset(table, roles, second, work)
    return Project(
        dataset,
        reader.load(Settings, manifest["settings"]).changed(),  # which knows every option's name
        reader.load(Protocol, manifest["protocol"]),
        load_store(Reader(archive, work, finite=True), manifest["metrics"], dataset, work),
        tuple(reader.load(Pick, pick) for pick in manifest["picks"]),
        manifest["comparison"] and reader.load(Comparison, manifest["comparison"]),
        reader.load(str, manifest["notes"]),
        manifest["source"] and SourceFile.from_json(manifest["source"], path),
        second_source,
    )


def _from_version_1(manifest: Json) -> Json:
    """It knew a source by name alone, which is enough to keep an export from overwriting one beside the project."""

    def source(table: Json) -> Json:
        return {"relative": table["name"], "absolute": table["name"], "digest": ""}

    second = manifest["second"] and manifest["second"] | {"source": source(manifest["second"]["table"])}
    return manifest | {
        "second": second,
        "source": source(manifest["table"]),
        "picks": [],
        "comparison": None,
        "notes": "",
        "vectors": [],
    }
