"""A column's numbers in as few bytes as hold them exactly. Pixels, counts and flags take a quarter of the usual."""

from typing import Any

import numpy as np

from knn_gui.arrays import Floats

FIRST_LOOK = 100  # values, which mostly show already that they need all their digits


class Compact:
    """Whatever is taken from it is float64 again, so no sum is ever done in less."""

    def __init__(self, values: Floats) -> None:
        self._values = _narrowed(values)

    # Without this, NumPy would take it for a sequence, and walk through it item by item.
    def __array__(self, dtype: None = None, copy: bool | None = None) -> Floats:
        return self._values.astype(np.float64, copy=bool(copy))

    def __len__(self) -> int:
        return len(self._values)

    def __getitem__(self, rows: Any) -> Any:
        return self._values[rows].astype(np.float64, copy=False)


def _narrowed(values: Floats) -> Floats:
    def fit(some: Floats, kind: type[np.floating]) -> bool:
        with np.errstate(over="ignore", under="ignore"):
            return bool(((some.astype(kind) == some) | np.isnan(some)).all())

    kinds = (kind for kind in (np.float16, np.float32) if fit(values[:FIRST_LOOK], kind) and fit(values, kind))
    return values.astype(next(kinds, np.float64), copy=False)
