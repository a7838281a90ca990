"""Copies the original pictures into a folder for each class. No file is ever moved or written over."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import IO

from knn_gui.data.dataset import Dataset
from knn_gui.data.media.pictures import is_picture_name
from knn_gui.data.table import Column, Table
from knn_gui.files import reason_of, refusal_to_write
from knn_gui.language import tr
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.messages import Code, Message, Refusal
from knn_gui.reading.formats.pictures import originals_of
from knn_gui.reading.packed import UNPACKING_FAULTS
from knn_gui.work import Work

LONGEST_NAME = 100  # bytes
# On Windows, most programs cannot open a longer path. Two names and what numbers them must fit into what is left.
LONGEST_PATH = 259 if os.name == "nt" else 1000
LEAST_NAME, NUMBER_AND_KIND = 8, 16
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f]|^\.')  # A leading point would hide it.
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³])(?= *(\.|$))", re.IGNORECASE)  # of Windows


@dataclass
class Sorted:
    path: Path
    counts: dict[str, int] = field(default_factory=dict)  # of the pictures in each folder
    missing: list[str] = field(default_factory=list)

    @property
    def notices(self) -> list[Message]:
        return [Code.MISSING_ORIGINALS(files=self.missing)] if self.missing else []


def picture_files(table: Table) -> Column | None:
    """The column that names them. Pictures from an array have no files."""
    named = (column for column in table.columns if column.pictures)
    return next((column for column in named if any(map(is_picture_name, column.cells.sample(10)))), None)


def can_sort(dataset: Dataset) -> bool:
    return dataset.number is None and picture_files(dataset.inputs[-1]) is not None


def check_sortable(dataset: Dataset, source: Path | None, target: Path) -> None:
    """The pictures are those of the last file, which was read from `source`."""
    dataset.check_classes("--sort-into")
    table = dataset.inputs[-1]
    if picture_files(table) is None:
        raise Refusal(Code.NO_PICTURE_FILES(file=table.name))
    if source is None or (table.is_only_pictures and not source.exists()):
        raise Refusal(Code.NO_ORIGINALS(file=table.name))
    if target.is_file():
        raise Refusal(Code.NOT_A_FOLDER(file=target.name))
    if source.is_dir() and target.resolve().is_relative_to(source.resolve()):
        raise Refusal(Code.SORTS_INTO_SOURCE(folder=source.name))


def sort_pictures(answers: RowAnswers, source: Path | None, target: Path, work: Work) -> Sorted:
    """Those of the last file. A given class goes before a guess. The rows that are not sure have a folder too."""
    dataset, table = answers.dataset, answers.dataset.inputs[-1]
    check_sortable(dataset, source, target)
    column, start = picture_files(table), len(dataset) - len(table)
    assert column is not None and source is not None
    rows = [row for row in range(len(table)) if dataset.in_focus[start + row] and row not in table.left_out]
    folders, done = _Folders(target, dataset.classes), Sorted(target)
    with originals_of(table, source, work.aside()) as open_original:
        for number, row in enumerate(rows):
            work.progress(number / len(rows))
            cell = column.cells[row]
            # A row that was added from another folder may share its name with a different picture of this one.
            if row >= len(table.as_read) or (original := _read(open_original, cell)) is None:
                done.missing.append(cell.strip() or str(row + 1))
                continue
            name = folders.add(_class_of(answers, start + row), PureWindowsPath(cell.strip()).name, *original)
            done.counts[name] = done.counts.get(name, 0) + 1
    return done


def empty_folder(chosen: Path, title: str) -> Path:
    """The chosen one if it is, or else a new one in it, so that no earlier sorting mixes with this one."""
    try:
        if not chosen.exists() or all(each.name.startswith(".") for each in chosen.iterdir()):
            return chosen
        return next(chosen / name for name in _numbered(safe_name(title)) if not (chosen / name).exists())
    except OSError as fault:
        raise refusal_to_write(chosen.name, fault) from fault


def holds_sorting(folder: Path, dataset: Dataset) -> bool:
    with suppress(OSError):  # The copying will say why.
        return any((folder / _folder_name(name, folder)).is_dir() for name in dataset.classes)
    return False


def unsure_folder() -> str:
    return safe_name(tr("not sure"))


def safe_name(name: str, room: int = LONGEST_NAME) -> str:
    """For a file or a folder on Windows, macOS and Linux alike, in at most that many characters."""
    name = _FORBIDDEN.sub("_", unicodedata.normalize("NFC", name).strip())[: max(LEAST_NAME, room)]
    name = name.encode(errors="replace")[:LONGEST_NAME].decode(errors="ignore").replace("?", "_").rstrip(". ") or "_"
    return f"_{name}" if _DEVICE.match(name) else name


def _room_in(folder: Path) -> int:
    return LONGEST_PATH - len(str(folder.absolute())) - NUMBER_AND_KIND


def _folder_name(class_name: str, target: Path) -> str:
    return safe_name(class_name, _room_in(target) // 2)


def _numbered(stem: str, suffix: str = "") -> Iterator[str]:
    return (stem + suffix if copy == 1 else f"{stem} ({copy}){suffix}" for copy in count(1))


def _class_of(answers: RowAnswers, row: int) -> str | None:
    dataset = answers.dataset
    given = answers.given(row) or ("" if dataset.is_second(row) else dataset.actual_text(row))
    return given or (None if answers.unsure[row] else answers.text(row) or None)


def _read(open_original: Callable[[str], IO[bytes]], cell: str) -> tuple[bytes, float | None] | None:
    """Its content and, unless it is in a zip, when it was changed last."""
    try:
        with open_original(cell) as file:
            changed = None
            with suppress(OSError):
                changed = os.fstat(file.fileno()).st_mtime
            return file.read(), changed
    except (KeyError, *UNPACKING_FAULTS):
        return None


class _Folders:
    """Two names count as one if they differ only in letter case, as they do on most disks."""

    def __init__(self, target: Path, classes: Iterable[str]) -> None:
        self._target = target
        self._names: dict[str | None, str] = {None: unsure_folder()}
        for name in classes:  # in their order, so that a class has the same folder whichever rows are sorted
            self._name_for(name)
        self._earlier: dict[str, dict[str, Path]] = {}  # for each folder, the files that it had already
        self._taken: set[tuple[str, str]] = set()

    def add(self, class_name: str | None, file_name: str, content: bytes, changed: float | None) -> str:
        """Returns the folder's name. A picture that is there from an earlier copying is not written again."""
        folder = self._target / self._name_for(class_name)
        try:
            if folder.name not in self._earlier:
                folder.mkdir(parents=True, exist_ok=True)
                self._earlier[folder.name] = {_key(each.name): each for each in folder.iterdir()}
            stem, point, kind = file_name.rpartition(".")
            stem, suffix = (stem, point + safe_name(kind)) if point else (kind, "")
            for name in _numbered(safe_name(stem, _room_in(folder)), suffix):
                if self._put(folder / name, content, changed):
                    break
        except OSError as fault:
            raise Refusal(Code.SORTING_STOPPED(folder=folder.name, reason=reason_of(fault))) from fault
        return folder.name

    def _put(self, path: Path, content: bytes, changed: float | None) -> bool:
        folder, key = path.parent.name, _key(path.name)
        if (folder, key) in self._taken:
            return False
        if earlier := self._earlier[folder].get(key):
            if not (earlier.is_file() and earlier.stat().st_size == len(content) and earlier.read_bytes() == content):
                return False
        else:
            _write_new(path, content, changed)
        self._taken.add((folder, key))
        return True

    def _name_for(self, class_name: str | None) -> str:
        if class_name not in self._names:
            taken = set(map(_key, self._names.values()))
            self._names[class_name] = next(
                name for name in _numbered(_folder_name(class_name or "", self._target)) if _key(name) not in taken
            )
        return self._names[class_name]


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _write_new(path: Path, content: bytes, changed: float | None) -> None:
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()  # Half a picture would pass for a whole one.
        raise
    if changed is not None:
        with suppress(OSError):
            os.utime(path, (changed, changed))
