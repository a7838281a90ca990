"""IDX, .npy and .npz files: pictures, or vectors made elsewhere, with their labels. Nothing is unpickled."""

import io
import math
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knn_gui import limits
from knn_gui.arrays import blocks
from knn_gui.data.edits.added import ADDED, USUAL_NAME
from knn_gui.data.media.pictures import Levels, Pictures, as_bytes
from knn_gui.data.table import Column, Declared, Kind, Reading, Table
from knn_gui.data.values.cells import Cells
from knn_gui.files import read_bytes
from knn_gui.messages import Code, Refusal
from knn_gui.reading.formats.images import finite_range, levels_for
from knn_gui.reading.packed import UNPACKING_FAULTS, unpacked
from knn_gui.reading.source import as_text
from knn_gui.work import Work

Array = NDArray[Any]
_NAME = re.compile(r".*(\.np[yz]|idx\d?([-.]ubyte)?)(\.gz)?", re.IGNORECASE)
_IDX_TYPES = {8: ">u1", 9: ">i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}
_LABEL_WORDS = {"y", "label", "labels", "target", "targets", "class", "classes"}
# How the name of a file of rows turns into that of its labels.
_PARTNERS = (
    (r"images([-.])idx3", r"labels\1idx1"),
    (r"images|vectors|features|data|embeddings", "labels"),
    (r"(?<![a-z])[xX](?![a-z])", "y"),
)


def is_array_file(path: Path) -> bool:
    return _NAME.fullmatch(path.name) is not None


def read_arrays(path: Path, levels: Levels | None, work: Work) -> Table:
    """Several arrays of rows in one .npz, such as x_train and x_test, are joined in order of size."""
    arrays = _load(path, work)
    rows = [name for name in arrays if _holds_rows(arrays[name])]
    for are_labels in (_is_label_name, lambda name: _is_one_hot(arrays[name])):
        rows = [name for name in rows if not (arrays[name].ndim == 2 and are_labels(name))] or rows
    if not rows:
        raise Refusal(Code.BAD_ARRAY(file=path.name))
    rows.sort(key=lambda name: -len(arrays[name]))
    labels = {name: array for name, array in arrays.items() if name not in rows} or _beside(path, work)
    rows = [name for name in rows if arrays[name].shape[1:] == arrays[rows[0]].shape[1:]]
    classes = [label for name in rows for label in _labels_of(name, len(arrays[name]), labels)]
    values = arrays[rows[0]] if len(rows) == 1 else np.concatenate([arrays[name] for name in rows])
    limits.check_shape(len(values), 1)
    if values.size > limits.CELLS:
        limits.check_shape(len(values), min(limits.COLUMNS, 1 + values.size // len(values)))
    if values.ndim == 2:
        table = _of_vectors(path.name, values, classes, work)
    else:
        table = _of_pictures(path.name, values, classes, levels)
    if not labels:
        notice = Code.NO_LABELS(file=path.name, example=_partner_names(path)[0])
        return Table(table.name, table.columns, table.reading, (notice,))
    return table


def _load(path: Path, work: Work) -> dict[str, Array]:
    content = read_bytes(path)
    try:
        if path.suffix.lower() == ".npz":
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                limits.check_bytes(sum(entry.file_size for entry in archive.infolist()))
                return {name.removesuffix(".npy"): _npy(archive.read(name)) for name in archive.namelist()}
        content = unpacked(path.name, content, work)[1]
        return {"": _npy(content) if content.startswith(b"\x93NUMPY") else _idx(content)}
    except (LookupError, MemoryError, OverflowError, SyntaxError, TypeError, TokenError, *UNPACKING_FAULTS) as fault:
        raise Refusal(Code.BAD_ARRAY(file=path.name)) from fault


def _npy(content: bytes) -> Array:
    return np.asarray(np.load(io.BytesIO(content), allow_pickle=False))


def _idx(content: bytes) -> Array:
    """Two zero bytes, the type, the number of dimensions, and their sizes, all big-endian."""
    shape = np.frombuffer(content, ">u4", content[3], 4).tolist()
    return np.frombuffer(content, _IDX_TYPES[content[2]], math.prod(shape), 4 + 4 * len(shape)).reshape(shape)


def _holds_rows(array: Array) -> bool:
    return 2 <= array.ndim <= 4 and array.dtype.kind in "fiub" and array.size > len(array) > 0


def _is_label_name(name: str) -> bool:
    return not _LABEL_WORDS.isdisjoint(re.split(r"[\W_]", name.lower()))


def _is_one_hot(array: Array) -> bool:
    """A row of zeros has no class."""
    return (
        _holds_rows(array) and array.ndim == 2 and bool(np.isin(array, (0, 1)).all() and array.sum(axis=1).max() == 1)
    )


def _partner_names(path: Path) -> list[str]:
    names = [re.sub(pattern, other, path.name) for pattern, other in _PARTNERS]
    return [name for name in (*names, f"{path.stem}_labels.npy", "labels.npy") if name != path.name]


def _beside(path: Path, work: Work) -> dict[str, Array]:
    partner = next((other for name in _partner_names(path) if (other := path.with_name(name)).is_file()), None)
    return _load(partner, work) if partner else {}


def _labels_of(name: str, count: int, labels: dict[str, Array]) -> list[str]:
    if not labels:
        return [""] * count
    lengths = {other: len(array) if _holds_rows(array) else array.size for other, array in labels.items()}
    if not (as_long := [other for other, length in lengths.items() if length == count]):
        raise Refusal(Code.LABELS_DIFFER(labels=max(lengths.values()), rows=count))
    if not (fitting := [other for other in as_long if labels[other].size == count or _is_one_hot(labels[other])]):
        raise Refusal(Code.NOT_ONE_LABEL())
    parts = set(re.split(r"[\W_]", name))

    def likeness(other: str) -> tuple[bool, int]:
        return _is_label_name(other), len(parts.intersection(re.split(r"[\W_]", other.lower())))

    array = labels[max(fitting, key=likeness)]
    if _holds_rows(array):
        return [str(row.argmax()) if row.any() else "" for row in array]
    if array.dtype.kind == "f":  # By way of its shortest text, so that a float32 0.1 stays 0.1.
        array = array.astype(str).astype(float)
    values = array.ravel().tolist()
    return [as_text(value.decode(errors="replace") if isinstance(value, bytes) else value) for value in values]


def _of_pictures(title: str, values: Array, classes: list[str], levels: Levels | None) -> Table:
    stack = values[..., None] if values.ndim == 3 else values
    if stack.shape[3] not in (1, 3, 4):
        stack = np.moveaxis(stack, 1, 3)  # Channels came first.
    if stack.shape[3] not in (1, 3, 4):
        raise Refusal(Code.BAD_ARRAY(file=title))
    stack = stack[..., :3]
    if stack.dtype == np.uint8 and stack.max() >= 64:
        pictures = Pictures(np.ascontiguousarray(stack))
    else:
        parts = [stack[part] for part in blocks(len(stack), 2000)]
        levels = levels or levels_for(map(finite_range, parts)) or (0.0, 1.0)
        pictures = Pictures(np.concatenate([as_bytes(part, *levels) for part in parts]), levels=levels)
    return picture_table(title, map(str, range(1, len(stack) + 1)), pictures, classes)


def _of_vectors(title: str, values: Array, classes: list[str], work: Work) -> Table:
    limits.check_shape(len(values), values.shape[1] + 1)

    def column(at: int) -> Column:
        cells = (values[:, at] + 0).astype(str).tolist()
        return Column(f"x{at + 1}", Cells(Cells.pack(cells)), declared=Declared(Kind.NUMBER))

    columns = Work(work.progress).each(column, range(values.shape[1]))
    return Table(title, (*columns, class_column(classes)), Reading(header=True, decimal="."))


def picture_table(title: str, names: Iterable[str], pictures: Pictures, classes: Iterable[str]) -> Table:
    named = Column("picture", Cells(Cells.pack(names)), declared=Declared(Kind.PICTURE), pictures=pictures)
    return Table(title, (named, class_column(classes)), Reading(header=True))


def class_column(classes: Iterable[str]) -> Column:
    cells = Cells(Cells.pack(classes))
    is_blank = len(cells.packed) == len(cells)
    return Column(USUAL_NAME, cells, declared=ADDED if is_blank else Declared(Kind.CATEGORY, is_class=True))
