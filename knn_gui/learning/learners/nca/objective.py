"""Row i picks row j with probability proportional to exp(−‖Lxᵢ − Lxⱼ‖). NCA minimizes

Σᵢ −log P(i picks a row of its own class)  +  decay · ‖L‖².
"""

from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks
from knn_gui.work import UNWATCHED, Work

PAIRS_AT_ONCE = 120_000
SMOOTHING = 1e-4  # added to a squared distance, whose root would have no slope at 0
FARTHEST = 60  # past the nearest row; exp(−more) would leave the range of float32


@dataclass(frozen=True, eq=False)
class Objective:
    """The first `pickers` rows pick among all the others. Each stands for `weight` rows of the whole table."""

    points: Floats  # shape (rows, coordinates), centered
    labels: Ints
    pickers: int
    weight: float
    decay: float
    work: Work = UNWATCHED

    def __call__(self, transform: Floats) -> tuple[float, Floats]:
        """The cost and its gradient, which has the shape of the transform."""
        mapped = self.points @ transform.T.astype(self.points.dtype)
        squares = np.einsum("ij,ij->i", mapped, mapped)
        cost, by_point = 0.0, np.zeros_like(mapped)
        for block in blocks(self.pickers, max(16, PAIRS_AT_ONCE // len(mapped))):
            self.work.check()
            distances = mapped[block] @ (-2 * mapped.T)
            distances += squares
            distances += squares[block, None] + SMOOTHING
            np.sqrt(distances.clip(min=SMOOTHING, out=distances), out=distances)
            np.fill_diagonal(distances[:, block], np.inf)
            missed, slopes = self._missed(distances, block)
            cost += missed
            # A distance grows along the unit vector between its two points.
            slopes /= distances
            by_point[block] += slopes.sum(axis=1)[:, None] * mapped[block] - slopes @ mapped
            by_point += slopes.sum(axis=0)[:, None] * mapped - slopes.T @ mapped[block]
        gradient = self.weight * (by_point.T @ self.points) + 2 * self.decay * transform
        return self.weight * cost + self.decay * float(np.vdot(transform, transform)), gradient

    def _missed(self, distances: Floats, block: slice) -> tuple[float, Floats]:
        """−log P(own class) summed over the block, and its slope in each distance."""
        chances = distances.min(axis=1, keepdims=True) - distances
        np.exp(chances.clip(min=-FARTHEST, out=chances), out=chances)
        np.fill_diagonal(chances[:, block], 0)
        own = chances * (self.labels[block, None] == self.labels)
        own_total, total = own.sum(axis=1, keepdims=True), chances.sum(axis=1, keepdims=True)
        # A row with no classmate to pick can teach nothing.
        own_total, total = (np.where(own_total > 0, each, np.inf) for each in (own_total, total))
        own /= own_total
        chances /= total
        own -= chances
        counted = np.isfinite(total)
        return float(np.log(total[counted] / own_total[counted]).sum(dtype=float)), own
