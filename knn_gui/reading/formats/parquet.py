"""Parquet, a batch of rows at a time: one file, or a folder of parts."""

import io
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from knn_gui import limits
from knn_gui.data.table import Reading
from knn_gui.data.values.categories import natural_order
from knn_gui.messages import Code, Refusal
from knn_gui.reading.formats.nested import Flattener
from knn_gui.reading.packed import Folder
from knn_gui.reading.source import Source, as_text, library_faults
from knn_gui.work import Work

if TYPE_CHECKING:
    from arro3.core import Array, DataType

SUFFIXES = (".parquet", ".parq", ".pq")
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def is_parquet(content: bytes) -> bool:
    return content.startswith(b"PAR1") and b"\0" in content[:4096]


def parts_in(folder: Folder) -> list[str]:
    """In order. Spark and its like start the names of their own records with an underscore."""
    names = (name for name in folder.sizes if name.lower().endswith(SUFFIXES) and "/_" not in f"/{name}")
    return sorted(names, key=natural_order)


def read_parquet(content: bytes, work: Work) -> Source:
    return _read(iter([("", content)]), 1, work)


def read_parts(folder: Folder, work: Work) -> Source:
    parts = parts_in(folder)
    limits.check_bytes(sum(folder.sizes[name] for name in parts))
    return _read(((name, folder.read(name)) for name in parts), len(parts), work)


def _read(parts: Iterator[tuple[str, bytes]], count: int, work: Work) -> Source:
    from arro3.io import read_parquet as batches_of

    flattener, size = Flattener(as_text), 0
    names_by_part: dict[str, list[str]] = {}
    for done, (part, content) in enumerate(parts):
        with library_faults(Code.BAD_PARQUET, Exception):
            batches, constants = batches_of(io.BytesIO(content)), _partition(part)
            names_by_part[part] = names = list(batches.schema.names)
            if set(names) != set(names_by_part[first := next(iter(names_by_part))]):
                raise Refusal(Code.PARTS_DIFFER(file=part, other=first))
            for batch in batches:
                work.progress(done / count)
                size += batch.nbytes
                limits.check_bytes(size)
                added = [(name, [value] * batch.num_rows) for name, value in constants.items() if name not in names]
                flattener.add([*zip(names, map(_values, batch.columns), strict=True), *added], batch.num_rows)
    notices = [Code.JOINED_PARTS(files=list(names_by_part))] if count > 1 else []
    return flattener.source(Reading(True, None, "."), notices)


def _partition(part: str) -> dict[str, str]:
    """A table that is split by a column keeps that column only in its folders' names, such as kind=oak."""
    pairs = (name.split("=", 1) for name in PurePosixPath(part).parent.parts if "=" in name)
    return {unquote(name): "" if value == _NO_PARTITION else unquote(value) for name, value in pairs}


def _values(column: "Array") -> list[Any]:
    """A float32 goes by way of its shortest text, or 0.13 would come as 0.12999999523162842."""
    from arro3.core import DataType

    if DataType.is_dictionary(column.type) and (plain := column.type.value_type):
        column = column.cast(plain)
    if DataType.is_map(column.type):
        return [dict(pairs or ()) for pairs in column.to_pylist()]
    textual = _with_floats_as(column.type, DataType.large_string())
    if textual != column.type:
        column = column.cast(textual).cast(_with_floats_as(column.type, DataType.float64()))
    return list(column.to_pylist())


def _with_floats_as(own: "DataType", wanted: "DataType") -> "DataType":
    """The type with another in the place of each narrow float, at any depth."""
    from arro3.core import DataType

    if DataType.is_float32(own) or DataType.is_float16(own):
        return wanted
    if DataType.is_struct(own):
        return DataType.struct([field.with_type(_with_floats_as(field.type, wanted)) for field in own.fields])
    if (item := own.value_field) is not None and (changed := _with_floats_as(item.type, wanted)) != item.type:
        return DataType.large_list(item.with_type(changed))
    return own
