"""Small made-up tables of two features, to draw on."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.language import later

SHAPES = {
    "moons": later("Moons"),
    "circles": later("Circles"),
    "stripes": later("Stripes"),
    "blobs": later("Blobs"),
    "blank": later("Blank sheet"),
}


@dataclass(frozen=True)
class Shape:
    name: str
    rows: int = 150
    noise: float = 0.2

    def csv(self) -> bytes:
        """The same for the same settings. A blank sheet has one point for each class to start from."""
        if self.name == "blank":
            return b"x,y,class\n-1,-1,A\n1,-1,B\n0,1,C\n"
        random = np.random.default_rng(7)
        classes, place = _RECIPES[self.name]
        labels = np.arange(self.rows) % classes
        along, jitter = random.random((self.rows, 3))[:, 0], np.random.default_rng(8).normal(size=(self.rows, 2))
        points = place(labels, along, self.noise * jitter)
        lines = (f"{x:.3f},{y:.3f},{'ABC'[label]}\n" for (x, y), label in zip(points, labels, strict=True))
        return ("x,y,class\n" + "".join(lines)).encode()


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
