"""t-SNE (van der Maaten and Hinton, 2008), with the exact gradient, which is quick enough for a few thousand rows.

It is our own because openTSNE has no wheels for ARM, and scikit-learn's can be neither watched nor stopped.
"""

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks
from knn_gui.work import UNWATCHED, Work

PAIRS_AT_ONCE = 150_000
MOMENTUM, LEAST_GAIN, LONGEST_STEP = 0.8, 0.01, 5.0


def affinities(distances: Floats, perplexity: float) -> Floats:
    """Each row's chances of picking its neighbors, by a Gaussian so wide that it in effect picks among that many."""
    squares = distances**2 - distances[:, :1] ** 2
    low, high = np.full((2, len(squares), 1), [[[-40.0]], [[40.0]]])  # logarithms of the Gaussian's precision
    for _ in range(30):
        middle = (low + high) / 2
        exponents = np.minimum(squares * np.exp(middle), 700)
        weights = np.exp(-exponents)
        total = weights.sum(axis=1, keepdims=True)
        is_too_wide = np.log(total) + (weights * exponents).sum(axis=1, keepdims=True) / total > np.log(perplexity)
        low, high = np.where(is_too_wide, middle, low), np.where(is_too_wide, high, middle)
    return np.asarray(weights / total)


class Tsne:
    """`neighbors` and `chances` have shape (rows, neighbors), and `places` (rows, 2)."""

    def __init__(self, neighbors: Ints, chances: Floats, places: Floats, work: Work = UNWATCHED) -> None:
        self.places, self._work = places, work
        self._neighbors, self._joint = neighbors, (chances / (2 * len(chances))).astype(np.float32)
        self._velocity, self._gains = np.zeros_like(places), np.ones_like(places)

    def step(self, exaggeration: float) -> None:
        gradient = self.gradient(exaggeration)
        self._gains = np.where(gradient * self._velocity < 0, self._gains + 0.2, self._gains * 0.8 + LEAST_GAIN)
        velocity = MOMENTUM * self._velocity - len(gradient) / exaggeration * self._gains * gradient
        self._velocity = velocity / np.maximum(np.linalg.norm(velocity, axis=1, keepdims=True) / LONGEST_STEP, 1)
        self.places = self.places + self._velocity
        self.places -= self.places.mean(axis=0)

    def gradient(self, exaggeration: float = 1.0) -> Floats:
        """Of a quarter of the Kullback-Leibler divergence."""
        places = self.places.astype(np.float32)
        return np.asarray(exaggeration * self._pulls(places) - self._pushes(places), float)

    def _pulls(self, places: Floats) -> Floats:
        steps = [axis[:, None] - axis.take(self._neighbors) for axis in places.T.copy()]
        strengths = self._joint / (1 + steps[0] ** 2 + steps[1] ** 2)
        forces = (strengths * step for step in steps)
        return np.column_stack(
            [force.sum(axis=1) - np.bincount(self._neighbors.ravel(), force.ravel(), len(places)) for force in forces]
        )

    def _pushes(self, places: Floats) -> Floats:
        """A block of rows meets itself and the rows after it, so that each pair is worked out about once."""
        squares, ones = np.einsum("ij,ij->i", places, places), np.ones(len(places), np.float32)
        left, right = np.column_stack([places, ones, squares]), np.vstack([-2 * places.T, 1 + squares, ones])
        counted = left[:, :3].T.copy()  # Sums over these come with the sum of their weights.
        sums, total = np.zeros_like(counted), 0.0
        for block in blocks(len(places), PAIRS_AT_ONCE // len(places)):
            self._work.check()
            rest, size = slice(block.start, None), block.stop - block.start
            kernel = left[block] @ right[:, rest]
            np.divide(1, kernel, out=kernel)
            kernel[:, :size] = np.triu(kernel[:, :size], 1)
            total += 2 * float((kernel @ ones[rest]).sum())
            kernel *= kernel
            sums[:, block] += counted[:, rest] @ kernel.T
            sums[:, rest] += counted[:, block] @ kernel
        return np.asarray((sums[2] * places.T - sums[:2]).T / total)
