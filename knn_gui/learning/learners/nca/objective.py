"""Row i picks row j with probability proportional to exp(−‖Lxᵢ − Lxⱼ‖). NCA minimizes

Σᵢ −log P(i picks a row of its own class)  +  decay · ‖L‖².
"""

from typing import NamedTuple

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks
from knn_gui.work import UNWATCHED, Work

PAIRS_AT_ONCE = 200_000
SMOOTHING = 1e-4  # added to a squared distance, whose root would have no slope at 0
FARTHEST = 60  # past the nearest row; exp(−more) would leave the range of float32


class _Block(NamedTuple):
    pickers: Ints
    classes: list[tuple[slice, slice]]  # each one's place among these pickers, and among all rows


class Objective:
    """The first `pickers` rows pick among all the others. Each stands for `weight` rows of the whole table.

    The time goes to passes over all pairs. So the rows are sorted by class, which makes a row's classmates a slice,
    and all that is the same along a row of pairs is left to the matrix products.
    """

    def __init__(
        self, points: Floats, labels: Ints, pickers: int, weight: float, decay: float, work: Work = UNWATCHED
    ) -> None:
        """`points` has shape (rows, coordinates), and is centered."""
        order = np.argsort(labels, kind="stable")
        self._points, labels = points[order], labels[order]
        self._weight, self._decay, self._work = weight, decay, work
        picking = np.flatnonzero(order < pickers)
        self._blocks = [
            _Block(picking[block], _class_places(labels[picking[block]], labels))
            for block in blocks(pickers, max(16, PAIRS_AT_ONCE // len(points)))
        ]

    def __call__(self, transform: Floats) -> tuple[float, Floats]:
        """The cost and its gradient, which has the shape of the transform."""
        mapped = self._points @ transform.T.astype(self._points.dtype)
        squares, ones = np.einsum("ij,ij->i", mapped, mapped), np.ones(len(mapped), mapped.dtype)
        # (x, 1, |x|²) · (−2y, |y|², 1) is the squared distance from x to y.
        left = np.column_stack([mapped, ones, squares])
        right = np.vstack([-2 * mapped.T, squares + SMOOTHING, ones])
        counted = left[:, :-1].copy()  # Sums over these come with the sum of their weights.
        cost, sums = 0.0, np.zeros_like(counted)
        room = np.empty((2, len(self._blocks[0].pickers), len(mapped)), mapped.dtype)
        for block in self._blocks:
            self._work.check()
            distances, slopes = room[:, : len(block.pickers)]
            np.matmul(left[block.pickers], right, out=distances)
            np.sqrt(np.maximum(distances, SMOOTHING, out=distances), out=distances)
            missed, factors = _missed(distances, block, ones, slopes)
            cost += missed
            slopes /= distances  # A distance grows along the unit vector between its two points.
            sums[block.pickers] += factors * (slopes @ counted)
            sums += slopes.T @ (factors * counted[block.pickers])
        by_point = sums[:, -1:] * mapped - sums[:, :-1]
        gradient = self._weight * (by_point.T @ self._points) + 2 * self._decay * transform
        return self._weight * cost + self._decay * float(np.vdot(transform, transform)), gradient


def _missed(distances: Floats, block: _Block, ones: Floats, chances: Floats) -> tuple[float, Floats]:
    """−log P(own class) summed over the block. Its slope in each distance is left in `chances`, less a row's factor."""
    themselves = np.arange(len(distances)), block.pickers
    distances[themselves] = np.inf
    np.subtract(distances.min(axis=1, keepdims=True), distances, out=chances)
    np.exp(np.maximum(chances, -FARTHEST, out=chances), out=chances)
    chances[themselves] = 0
    total = chances @ ones
    own = np.concatenate([chances[pickers, mates] @ ones[mates] for pickers, mates in block.classes])
    can_teach = own > 0  # A row with no classmate to pick cannot.
    odds = np.divide(total, own, out=np.ones_like(own), where=can_teach)
    for pickers, mates in block.classes:
        chances[pickers, mates] *= 1 - odds[pickers, None]
    return float(np.log(odds).sum(dtype=float)), (can_teach / -total)[:, None]


def _class_places(some: Ints, every: Ints) -> list[tuple[slice, slice]]:
    """Of each class among `some`, in both of these ascending labels."""
    classes = np.unique(some)

    def places(labels: Ints) -> list[slice]:
        starts, stops = np.searchsorted(labels, classes), np.searchsorted(labels, classes, "right")
        return list(map(slice, starts.tolist(), stops.tolist()))

    return list(zip(places(some), places(every), strict=True))
