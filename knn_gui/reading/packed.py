"""A table inside gzip or a zip. The size limit holds before it is unpacked in full."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from knn_gui import limits
from knn_gui.messages import Code, Refusal
from knn_gui.work import Work

GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
PIECE = 4_000_000
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
_ASIDES = ("readme", "license", "licence", "index")


def unpacked(name: str, content: bytes, work: Work) -> tuple[str, bytes]:
    """The name and content of what is inside, or the same again if the file is not packed."""
    if content.startswith(GZIP):
        with unpacking(name), gzip.open(io.BytesIO(content)) as stream:
            return name.removesuffix(".gz"), _within_limit(stream, work)
    if not is_archive(content):
        return name, content
    with unpacking(name), zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = visible_members(archive)
        tables = [each for each in members if not _is_aside(PurePosixPath(each.filename))] or members
        if len(tables) != 1:
            raise Refusal(Code.NOT_ONE_TABLE(file=name, names=[each.filename for each in tables] or ["–"]))
        limits.check_bytes(tables[0].file_size)
        return tables[0].filename, archive.read(tables[0])


def is_archive(content: bytes) -> bool:
    """A zip that is no workbook. A damaged one is left to the workbook reader to refuse."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return content.startswith(ZIP) and not _WORKBOOK_PARTS & set(archive.namelist())
    except zipfile.BadZipFile:
        return False


def visible_members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    return [each for each in archive.infolist() if not (each.is_dir() or is_hidden(PurePosixPath(each.filename)))]


def is_hidden(path: PurePosixPath) -> bool:
    return any(part.startswith(".") or part in ("__MACOSX", "Thumbs.db", "desktop.ini") for part in path.parts)


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError) as fault:
        raise Refusal(Code.BAD_ARCHIVE(file=name)) from fault


def _is_aside(path: PurePosixPath) -> bool:
    return path.stem.lower() in _ASIDES or path.suffix.lower() in (".md", ".pdf", ".names", ".doc", ".docx")


def _within_limit(stream: gzip.GzipFile, work: Work) -> bytes:
    content = io.BytesIO()
    while piece := stream.read(PIECE):
        work.check()
        limits.check_bytes(content.tell() + len(piece))
        content.write(piece)
    return content.getvalue()
