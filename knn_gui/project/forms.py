"""The forms that values take in a project: JSON, with arrays beside it in the zip.

A form writes a value and reads it back. Reading raises ValueError, or the like, at what no sound file can hold.
"""

import io
import math
import zipfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knn_gui.work import Work

Json = dict[str, Any]


class Arrays:
    """The members of the zip that the JSON names."""

    def __init__(self, archive: zipfile.ZipFile, work: Work) -> None:
        self._archive, self._work = archive, work

    def add(self, array: NDArray[Any]) -> str:
        self._work.check()
        name = f"arrays/{len(self._archive.filelist)}.npy"
        with self._archive.open(name, "w", force_zip64=array.nbytes > 2**30) as file:
            np.save(file, array, allow_pickle=False)
        return name

    def get(self, name: str) -> NDArray[Any]:
        self._work.check()
        return np.asarray(np.load(io.BytesIO(self._archive.read(name)), allow_pickle=False))


@dataclass(frozen=True)
class Form:
    write: Callable[[Any, Arrays], Any]
    read: Callable[[Any, Arrays], Any]


def require(condition: object) -> None:
    if not condition:
        raise ValueError("inconsistent project")


def _plain(kind: type) -> Form:
    def read(stored: Any, _: Arrays) -> Any:
        require(type(stored) is kind)
        return stored

    return Form(lambda value, _: kind(value), read)


def _write_number(value: float, _: Arrays) -> float | str:
    return float(value) if math.isfinite(value) else str(value)  # JSON has no infinity.


def _read_number(stored: Any, _: Arrays) -> float:
    require(type(stored) in (int, float) or stored in ("inf", "-inf", "nan"))
    return float(stored)


FLAG, WHOLE, TEXT = _plain(bool), _plain(int), _plain(str)
NUMBER = Form(_write_number, _read_number)


def maybe(form: Form) -> Form:
    return Form(
        lambda value, arrays: None if value is None else form.write(value, arrays),
        lambda stored, arrays: None if stored is None else form.read(stored, arrays),
    )


def list_of(form: Form, into: Callable[[Iterable[Any]], Any] = tuple) -> Form:
    def write(items: Any, arrays: Arrays) -> list[Any]:
        return [form.write(item, arrays) for item in (sorted(items) if isinstance(items, frozenset) else items)]

    def read(stored: Any, arrays: Arrays) -> Any:
        require(isinstance(stored, list))
        return into(form.read(item, arrays) for item in stored)

    return Form(write, read)


def pair(*forms: Form) -> Form:
    return Form(
        lambda items, arrays: [form.write(item, arrays) for form, item in zip(forms, items, strict=True)],
        lambda stored, arrays: tuple(form.read(item, arrays) for form, item in zip(forms, stored, strict=True)),
    )


def one_of(by_name: Mapping[str, object]) -> Form:
    names = {value: name for name, value in by_name.items()}
    return Form(lambda value, _: names[value], lambda stored, _: by_name[stored])


def array(kinds: str, finite: bool = True) -> Form:
    """`kinds` holds NumPy's letters for the types that it may have."""

    def read(name: str, arrays: Arrays) -> NDArray[Any]:
        values = arrays.get(name)
        require(values.dtype.kind in kinds)
        require(not finite or values.dtype.kind != "f" or np.isfinite(values).all())
        return values

    return Form(lambda values, arrays: arrays.add(values), read)


def record(make: Callable[..., Any], keys: Mapping[str, Form], **fields: str) -> Form:
    """An object under the file's own `keys`, which never change once they are released.

    Each is held in the field of the same name, unless `field="key"` says otherwise. So renaming a field takes such an
    argument here, and no migration.
    """
    field_of = {key: key for key in keys} | {key: field for field, key in fields.items()}

    def write(value: object, arrays: Arrays) -> Json:
        return {key: form.write(getattr(value, field_of[key]), arrays) for key, form in keys.items()}

    def read(stored: Json, arrays: Arrays) -> Any:
        return make(**{field_of[key]: form.read(stored[key], arrays) for key, form in keys.items()})

    return Form(write, read)
