"""Files inside something else: a folder, a zip, or gzip. The size limit holds before one is unpacked in full."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from knn_gui import limits
from knn_gui.data.media.pictures import SUFFIXES
from knn_gui.files import files_in, reason_of
from knn_gui.messages import Code, Refusal
from knn_gui.reading.text import OF_ZIP_NAMES, detect_encoding
from knn_gui.work import Work

GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
PIECE = 4_000_000
# What zipfile and gzip raise on damage. A password or an unknown method is a RuntimeError.
UNPACKING_FAULTS = OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile
_UTF8_FLAG = 0x800
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
_ASIDES = ("readme", "license", "licence", "index")


@dataclass(frozen=True)
class Folder:
    """A folder or a zip, less its hidden files."""

    title: str
    sizes: dict[str, int]  # by each file's path within it, with forward slashes
    open: Callable[[str], IO[bytes]]

    @staticmethod
    def of_file(path: Path) -> "Folder":
        return Folder(path.name, {path.name: path.stat().st_size}, lambda _: path.open("rb"))

    def read(self, name: str) -> bytes:
        limits.check_bytes(self.sizes[name])
        with self.open(name) as file:
            return file.read()


@contextmanager
def folder_at(path: Path, work: Work) -> Iterator[Folder | None]:
    """None for what is neither a folder nor a zip."""
    if path.is_dir():
        try:
            yield _on_disk(path, work)
        except OSError as fault:
            raise Refusal(Code.UNREADABLE(file=path.name, reason=reason_of(fault))) from fault
    elif path.suffix.lower() == ".zip" and path.is_file() and zipfile.is_zipfile(path):
        with _zipped(path.name, path) as folder:
            yield folder
    else:
        yield None


def unpacked(name: str, content: bytes, work: Work) -> tuple[str, bytes]:
    """The name and content of what is inside, or the same again if the file is not packed."""
    if content.startswith(GZIP):
        with _unpacking(name), gzip.open(io.BytesIO(content)) as stream:
            return name.removesuffix(".gz"), _within_limit(stream, work)
    if not is_archive(content):
        return name, content
    with _zipped(name, io.BytesIO(content)) as folder:
        tables = [each for each in folder.sizes if not _is_aside(PurePosixPath(each))] or list(folder.sizes)
        if len(tables) != 1:
            raise Refusal(Code.NOT_ONE_TABLE(file=name, names=tables or ["–"]))
        return tables[0], folder.read(tables[0])


def is_archive(content: bytes) -> bool:
    """A zip that is no workbook. A damaged one is left to the workbook reader to refuse."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return content.startswith(ZIP) and not _WORKBOOK_PARTS & set(archive.namelist())
    except UNPACKING_FAULTS:
        return False


def _on_disk(path: Path, work: Work) -> Folder:
    sizes = {}
    for file in files_in(path):
        work.check()
        if not _is_hidden(name := PurePosixPath(file.relative_to(path).as_posix())):
            sizes[str(name)] = 0
            with suppress(OSError):  # Opening it will fail too, and then it is named.
                sizes[str(name)] = file.stat().st_size
        if len(sizes) > limits.PICTURES:
            raise Refusal(Code.TOO_MANY_PICTURES(limit=limits.PICTURES))
    return Folder(path.resolve().name, sizes, lambda name: (path / name).open("rb"))


@contextmanager
def _zipped(title: str, file: Path | IO[bytes]) -> Iterator[Folder]:
    with _unpacking(title):
        with zipfile.ZipFile(file) as archive:  # which reads every name without the flag as cp437
            unflagged = [each.orig_filename for each in archive.infolist() if not each.flag_bits & _UTF8_FLAG]
        names = dict.fromkeys(name for path in unflagged for name in path.split("/") if not name.isascii())
        encoding = detect_encoding("\n".join(names).encode("cp437"), OF_ZIP_NAMES)
        with zipfile.ZipFile(file, metadata_encoding=encoding) as archive:
            members = {}
            for member in archive.infolist():
                name = member.filename.replace("\\", "/")
                if not (name.endswith("/") or _is_hidden(path := PurePosixPath(name.lstrip("/")))):
                    members[str(path)] = member
            sizes = {name: member.file_size for name, member in members.items()}
            yield Folder(title, sizes, lambda name: archive.open(members[name]))


@contextmanager
def _unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except UNPACKING_FAULTS as fault:
        raise Refusal(Code.BAD_ARCHIVE(file=name)) from fault


def _is_hidden(path: PurePosixPath) -> bool:
    return any(part.startswith(".") or part in ("__MACOSX", "Thumbs.db", "desktop.ini") for part in path.parts)


def _is_aside(path: PurePosixPath) -> bool:
    return path.stem.lower() in _ASIDES or path.suffix.lower() in (".md", ".pdf", ".names", ".doc", ".docx", *SUFFIXES)


def _within_limit(stream: gzip.GzipFile, work: Work) -> bytes:
    content = io.BytesIO()
    while piece := stream.read(PIECE):
        work.check()
        limits.check_bytes(content.tell() + len(piece))
        content.write(piece)
    return content.getvalue()
