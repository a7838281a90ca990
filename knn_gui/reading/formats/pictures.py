"""Tables made from folders and zips of pictures, and the pictures that a table's cells name."""

import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO

from knn_gui import limits
from knn_gui.data.media.pictures import SUFFIXES, Pictures, shrunk
from knn_gui.data.table import Column, Declared, Kind, Table
from knn_gui.data.values.cells import Cells
from knn_gui.messages import Code, Refusal
from knn_gui.reading.formats.arrays import is_array_file, picture_table, read_arrays
from knn_gui.reading.packed import is_hidden, unpacking, visible_members
from knn_gui.work import Work

Opener = Callable[[str], IO[bytes]]


def read_media(path: Path, work: Work) -> Table | None:
    """None for any other kind of file."""
    if path.is_dir():
        names = []
        for file in path.rglob("*"):
            if not is_hidden(name := PurePosixPath(file.relative_to(path).as_posix())) and file.is_file():
                names.append(str(name))
                _check_count(len(names))
        return _from_files(path.resolve().name, names, lambda name: (path / name).open("rb"), work)
    if not path.is_file():
        return None
    if _is_picture(path.name):
        return _from_files(path.name, [path.name], lambda _: path.open("rb"), work)
    if is_array_file(path):
        return read_arrays(path, work)
    if path.suffix.lower() == ".zip" and zipfile.is_zipfile(path):
        with unpacking(path.name), zipfile.ZipFile(path) as archive:
            members = {each.filename: each for each in visible_members(archive)}
            if 2 * sum(map(_is_picture, members)) > len(members):
                _check_count(len(members))
                limits.check_bytes(max(each.file_size for each in members.values()))
                return _from_files(path.name, list(members), archive.open, work)
    return None


def with_linked_pictures(table: Table, folder: Path, work: Work) -> Table:
    """The first column whose cells name picture files, relative to `folder`, gets those pictures."""
    at = next((at for at, column in enumerate(table.columns) if _names_pictures(column, folder)), None)
    if at is None:
        return table
    column = table.columns[at]
    if len(table) > limits.PICTURES:
        return replace(table, notices=(*table.notices, Code.TOO_MANY_PICTURES(limit=limits.PICTURES)))
    files = _shrink_all([_as_path(cell) for cell in column.cells], lambda name: _open_file(folder / name), work)
    absent = [row + 1 for row, file in enumerate(files) if not file]
    linked = replace(column, declared=Declared(Kind.PICTURE), pictures=Pictures.of_files(files))
    notices = (*table.notices, Code.ABSENT_PICTURES(rows=absent)) if absent else table.notices
    return replace(table, columns=(*table.columns[:at], linked, *table.columns[at + 1 :]), notices=notices)


def _from_files(title: str, names: list[str], opener: Opener, work: Work) -> Table:
    """A picture's class is the folder that holds it. A loose one has none."""
    names.sort()
    files = dict(zip(names, _shrink_all(names, opener, work), strict=True))
    if not (paths := [PurePosixPath(name) for name in names if files[name]]):
        raise Refusal(Code.NO_PICTURES(file=title))
    shared = 0  # folders that hold every picture
    while all(len(path.parts) > shared + 1 and path.parts[shared] == paths[0].parts[shared] for path in paths):
        shared += 1
    classes = [path.parts[-2] if len(path.parts) > shared + 1 else "" for path in paths]
    table = picture_table(title, map(str, paths), Pictures.of_files([files[str(path)] for path in paths]), classes)
    skipped = [name for name in names if not files[name]]
    return replace(table, notices=(Code.SKIPPED_FILES(files=skipped),)) if skipped else table


def _shrink_all(names: list[str], opener: Opener, work: Work) -> list[bytes]:
    def shrink(name: str) -> bytes:
        try:
            with opener(name) as file:
                return shrunk(file, name)
        except (OSError, zipfile.BadZipFile):
            return b""

    # One at a time: silencing Pillow's warnings is not safe across threads.
    return list(Work(work.progress).each(shrink, names))


def _open_file(path: Path) -> IO[bytes]:
    if not (_is_picture(path.name) and path.is_file()):
        raise FileNotFoundError(path)
    return path.open("rb")


def _names_pictures(column: Column, folder: Path) -> bool:
    if column.kind is not Kind.CATEGORY:
        return False
    cells: Cells = column.cells
    named = [_as_path(cell) for cell in cells.sample(20) if _is_picture(cell) and len(cell) < 250]
    return 2 * len(named) > min(20, len(cells)) and any((folder / name).is_file() for name in named)


def _as_path(cell: str) -> str:
    """A cell never reaches out to another machine, as //server/share would on Windows."""
    path = cell.strip().replace("\\", "/")
    return "" if path.startswith("//") else path


def _is_picture(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def _check_count(files: int) -> None:
    if files > limits.PICTURES:
        raise Refusal(Code.TOO_MANY_PICTURES(limit=limits.PICTURES))
