"""Tables made from folders and zips of pictures, and the pictures that a table's cells name."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, TypeVar

from knn_gui import limits
from knn_gui.data.media.pictures import Levels, Pictures, is_picture_name
from knn_gui.data.table import Column, Declared, Kind, Table
from knn_gui.messages import Code, Message, Refusal
from knn_gui.reading.formats.arrays import picture_table
from knn_gui.reading.formats.images import PICTURE_FAULTS, Oversized, levels_for, shrunk, value_range
from knn_gui.reading.packed import UNPACKING_FAULTS, Folder, folder_at
from knn_gui.work import Work

Result = TypeVar("Result")
SAMPLED_CELLS = 200
LONGEST_NAME = 250  # Asking for a longer one is an error.


@dataclass(frozen=True)
class _Shrunk:
    files: list[bytes]  # empty for one that cannot be read
    levels: Levels | None
    oversized: list[str]

    @property
    def notices(self) -> list[Message]:
        limit = {"pixels": limits.PIXELS, "megabytes": limits.MEGABYTES}
        return [Code.OVERSIZED_PICTURES(files=self.oversized, **limit)] if self.oversized else []


def read_pictures(folder: Folder, levels: Levels | None, work: Work) -> Table:
    """A picture's class is the folder that holds it. A loose one has none."""
    if len(folder.sizes) > limits.PICTURES:
        raise Refusal(Code.TOO_MANY_PICTURES(limit=limits.PICTURES))
    names = sorted(folder.sizes)
    small = _shrink_all(names, partial(_open_member, folder), levels, work)
    files = {PurePosixPath(name): file for name, file in zip(names, small.files, strict=True) if file}
    if not files:
        raise Refusal(small.notices[0] if small.oversized else Code.NO_PICTURES(file=folder.title))
    first, shared = next(iter(files)), 0  # how many folders hold every picture
    while all(len(path.parts) > shared + 1 and path.parts[shared] == first.parts[shared] for path in files):
        shared += 1
    classes = [path.parts[-2] if len(path.parts) > shared + 1 else "" for path in files]
    table = picture_table(folder.title, map(str, files), Pictures.of_files(list(files.values()), small.levels), classes)
    notices = small.notices
    if broken := sorted(set(names) - set(map(str, files)) - set(small.oversized)):
        notices.append(Code.SKIPPED_FILES(files=broken))
    return replace(table, notices=tuple(notices))


def with_linked_pictures(table: Table, folder: Path, levels: Levels | None, work: Work) -> Table:
    """The first column whose cells name picture files, relative to `folder`, gets those pictures."""
    at = next((at for at, column in enumerate(table.columns) if _finds_pictures(column, folder)), None)
    if at is None:
        return table
    column = table.columns[at]
    if len(table) > limits.PICTURES:
        return replace(table, notices=(*table.notices, Code.TOO_MANY_PICTURES(limit=limits.PICTURES)))
    small = _shrink_all([_as_path(cell) for cell in column.cells], partial(_open_linked, folder), levels, work)
    notices = [*table.notices, *small.notices]
    if absent := [row + 1 for row, file in enumerate(small.files) if not file]:
        notices.append(Code.ABSENT_PICTURES(rows=absent))
    linked = replace(column, declared=Declared(Kind.PICTURE), pictures=Pictures.of_files(small.files, small.levels))
    return replace(table, columns=(*table.columns[:at], linked, *table.columns[at + 1 :]), notices=tuple(notices))


@contextmanager
def originals_of(table: Table, path: Path, work: Work) -> Iterator[Callable[[str], IO[bytes]]]:
    """Opens the file behind a cell of the table's pictures. The table was read from `path`."""
    if not table.is_only_pictures or is_picture_name(path.name):
        yield lambda cell: _open_linked(path.parent, _as_path(cell))
        return
    with folder_at(path, work) as folder:
        if folder is None:
            raise Refusal(Code.NO_ORIGINALS(file=path.name))
        yield folder.open


def _shrink_all(names: Sequence[str], opener: Callable[[str], IO[bytes]], levels: Levels | None, work: Work) -> _Shrunk:
    """With no `levels` given, they are set by these pictures."""
    oversized: dict[str, None] = {}

    def attempt(read: Callable[[IO[bytes]], Result], name: str) -> Result | None:
        try:
            with opener(name) as file:
                return read(file)
        except Oversized:
            oversized[name] = None
        except (*PICTURE_FAULTS, *UNPACKING_FAULTS):
            pass
        return None

    work = Work(work.progress)  # one at a time
    levels = levels or levels_for(work.between(0, 0.1).each(partial(attempt, value_range), names))
    files = work.between(0.1, 1).each(partial(attempt, partial(shrunk, levels=levels)), names)
    return _Shrunk([file or b"" for file in files], levels, list(oversized))


def _open_member(folder: Folder, name: str) -> IO[bytes]:
    if is_picture_name(name) and folder.sizes[name] > limits.MEGABYTES * 1_000_000:
        raise Oversized
    return folder.open(name)


def _open_linked(folder: Path, name: str) -> IO[bytes]:
    if not (is_picture_name(name) and (folder / name).is_file()):
        raise FileNotFoundError(name)
    return (folder / name).open("rb")


def _finds_pictures(column: Column, folder: Path) -> bool:
    if not column.names_pictures:
        return False
    named = (_as_path(cell) for cell in column.cells.sample(SAMPLED_CELLS) if len(cell.encode()) < LONGEST_NAME)
    return any((folder / name).is_file() for name in named)


def _as_path(cell: str) -> str:
    """A cell never reaches out to another machine, as //server/share would on Windows."""
    path = cell.strip().replace("\\", "/")
    return "" if path.startswith("//") else path
