"""Frozen dataclasses to JSON and arrays, and back. Type hints say what a sound file may hold."""

import io
import math
import zipfile
from collections.abc import Collection, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.data.cells import END, Cells
from knn_gui.messages import CODES, Message
from knn_gui.work import Work

Json = dict[str, Any]
Value = TypeVar("Value")
_ARRAY_KINDS: dict[object, str] = {Floats: "f", Ints: "i", Bools: "b"}
_hints = cache(get_type_hints)


def require(condition: object) -> None:
    if not condition:
        raise ValueError("inconsistent project")


class Writer:
    def __init__(self, archive: zipfile.ZipFile, work: Work) -> None:
        self._archive, self._work = archive, work

    def dump(self, value: Any, without: Collection[str] = ()) -> Any:
        """An array goes into the archive, and its name into the JSON. `without` names fields to leave out."""
        if isinstance(value, np.ndarray):
            return self._array(value)
        if isinstance(value, Cells):
            return self._array(np.frombuffer(value.packed, np.uint8))
        if isinstance(value, Message):
            return {"code": value.code.name, "values": self.dump(value.values)}
        if isinstance(value, Enum):
            return value.value
        if is_dataclass(value):
            names = [field.name for field in fields(value) if field.init and field.name not in without]
            return {name: self.dump(getattr(value, name)) for name in names}
        if isinstance(value, Mapping):
            return {key: self.dump(item) for key, item in value.items()}
        if isinstance(value, tuple | list | frozenset):
            return [self.dump(item) for item in (sorted(value) if isinstance(value, frozenset) else value)]
        if isinstance(value, float | np.floating):
            return float(value) if math.isfinite(value) else str(value)  # JSON has no infinity.
        return value.item() if isinstance(value, np.generic) else value

    def _array(self, array: NDArray[Any]) -> str:
        self._work.check()
        name = f"arrays/{len(self._archive.filelist)}.npy"
        with self._archive.open(name, "w", force_zip64=array.nbytes > 2**30) as file:
            np.save(file, array, allow_pickle=False)
        return name


class Reader:
    """Raises ValueError, or the like, at anything that a sound file cannot hold."""

    def __init__(self, archive: zipfile.ZipFile, work: Work, finite: bool = False) -> None:
        """With `finite`, an array may hold no NaN or infinity."""
        self._archive, self._work, self._finite = archive, work, finite

    def load(self, kind: type[Value], stored: Any) -> Value:
        """A field that the file lacks, being newer than the file, takes its default."""
        return cast(Value, self._load(kind, stored))

    def _load(self, kind: Any, stored: Any) -> Any:
        origin, parts = get_origin(kind), get_args(kind)
        if origin in (UnionType, Union):
            [other] = [part for part in parts if part is not NoneType]
            return None if stored is None and NoneType in parts else self._load(other, stored)
        if kind in _ARRAY_KINDS or (origin or kind) in (np.ndarray, NDArray):
            return self._array(stored, _ARRAY_KINDS.get(kind, "fiub"))
        if origin in (tuple, list, frozenset):
            require(isinstance(stored, list))
            kinds = parts if origin is tuple and ... not in parts else parts[:1] * len(stored)
            return origin(self._load(part, item) for part, item in zip(kinds, stored, strict=True))
        if origin in (dict, Mapping):
            return {self._load(parts[0], key): self._load(parts[1], item) for key, item in stored.items()}
        if kind is Cells:
            packed = self._array(stored, "u").tobytes()
            require(packed.decode().endswith(END))
            return Cells(packed)
        if kind is Message:
            return _message(stored)
        if is_dataclass(kind) and isinstance(kind, type):
            return kind(**{name: self._load(_hints(kind)[name], item) for name, item in stored.items()})
        if kind is float:
            require(type(stored) in (int, float) or stored in ("inf", "-inf", "nan"))
            return float(stored)
        require(type(stored) is kind or issubclass(kind, Enum))
        return kind(stored)

    def _array(self, name: str, kinds: str) -> NDArray[Any]:
        self._work.check()
        array: NDArray[Any] = np.load(io.BytesIO(self._archive.read(name)), allow_pickle=False)
        require(array.dtype.kind in kinds and (not self._finite or np.isfinite(array).all()))
        return array


def _message(stored: Json) -> Message:
    values = {name: _message(item) if isinstance(item, dict) else item for name, item in stored["values"].items()}
    message = Message(CODES[stored["code"]], values)
    require(str(message))  # It must have the fields that its words need.
    return message
