"""Small made-up tables of two features, to draw on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.data.table import Column, Declared, Kind, Reading, Table
from knn_gui.data.values.cells import Cells
from knn_gui.language import later

BLANK = "blank"
SHAPES = {
    "moons": later("Moons"),
    "circles": later("Circles"),
    "stripes": later("Stripes"),
    "blobs": later("Blobs"),
    BLANK: later("Blank sheet"),
}


@dataclass(frozen=True)
class Shape:
    name: str
    rows: int = 150
    noise: float = 0.2
    useless: int = 0  # further columns of random numbers

    def points(self) -> tuple[Floats, Ints]:
        """Shape (rows, 2), and their classes. The same for the same settings."""
        if self.name == BLANK:
            return np.empty((0, 2)), np.empty(0, np.intp)
        classes, place = _RECIPES[self.name]
        labels = np.arange(self.rows) % classes
        along = np.random.default_rng(7).random((self.rows, 3))[:, 0]
        jitter = np.random.default_rng(8).normal(size=(self.rows, 2))
        return place(labels, along, self.noise * jitter), labels

    def table(self) -> Table:
        points, labels = self.points()
        useless = np.random.default_rng(9).uniform(-1.5, 1.5, (self.useless, len(points)))
        numbers = {"x": points[:, 0], "y": points[:, 1]}
        numbers |= {f"random {number}": values for number, values in enumerate(useless, 1)}
        columns = [_column(name, map("{:.3f}".format, values), Kind.NUMBER) for name, values in numbers.items()]
        columns.append(_column("class", (ascii_uppercase[label] for label in labels), Kind.CATEGORY))
        return Table(self.name, tuple(columns), Reading(header=True, decimal="."), drawn=True)


def _column(name: str, cells: Iterable[str], kind: Kind) -> Column:
    return Column(name, Cells(Cells.pack(cells)), declared=Declared(kind))


def _ring(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _moons(labels: Ints, along: Floats, jitter: Floats) -> Floats:
    side = 1 - 2 * labels[:, None]
    return np.asarray(side * (_ring(np.pi * along) - (0.5, 0.25)) + 1.25 * jitter)


def _circles(labels: Ints, along: Floats, jitter: Floats) -> Floats:
    return np.asarray(_ring(2 * np.pi * along) * (1 - 0.55 * labels[:, None]) + 0.7 * jitter)


def _stripes(labels: Ints, along: Floats, jitter: Floats) -> Floats:
    across = 0.13 * (labels - 1) + 0.09 * jitter[:, 0]
    return np.asarray(np.column_stack([6 * along - 3, across]) @ np.array([[0.8, 0.6], [-0.6, 0.8]]))


def _blobs(labels: Ints, along: Floats, jitter: Floats) -> Floats:
    return np.asarray(_ring(2 * np.pi * labels / 3 + 0.5) + 2.5 * jitter)


_RECIPES: dict[str, tuple[int, Callable[[Ints, Floats, Floats], Floats]]] = {
    "moons": (2, _moons),
    "circles": (2, _circles),
    "stripes": (3, _stripes),
    "blobs": (3, _blobs),
}
