"""How a cloud of points spreads: its deviations and its principal directions."""

import numpy as np

from knn_gui.arrays import Floats, blocks
from knn_gui.work import UNWATCHED, Work

WIDEST_EXACT = 400


def covariance(points: Floats, work: Work = UNWATCHED) -> Floats:
    mean = points.mean(axis=0)
    total = np.zeros((points.shape[1], points.shape[1]))
    for block in blocks(len(points), 500_000 // points.shape[1]):
        work.check()
        centered = points[block] - mean
        total += centered.T @ centered
    return total / len(points)


def leading_directions(spread: Floats, count: int) -> Floats:
    """The leading eigenvectors of a covariance matrix, as rows, each signed so that its largest entry is positive."""
    directions = np.linalg.eigh(spread)[1].T[::-1][:count]
    return _signed(directions)


def principal_directions(points: Floats, count: int, work: Work = UNWATCHED) -> Floats:
    """Up to `count` orthonormal rows. Very wide tables use subspace iteration, which needs no square matrix."""
    if points.shape[1] <= WIDEST_EXACT:
        return leading_directions(covariance(points, work), count)
    centered = points - points.mean(axis=0)
    width = min(count + 20, len(points))
    basis = np.random.default_rng(0).standard_normal((points.shape[1], width))
    for _ in range(6):
        image = np.zeros_like(basis)
        for block in blocks(len(points), 500_000 // points.shape[1]):
            work.check()
            image += centered[block].T @ (centered[block] @ basis)
        basis = np.linalg.qr(image)[0]
    return _signed(leading_directions(covariance(centered @ basis, work), count) @ basis.T)


def _signed(directions: Floats) -> Floats:
    largest = directions[np.arange(len(directions)), np.abs(directions).argmax(axis=1)]
    return np.asarray(directions * np.sign(largest)[:, None])


def standard_units(points: Floats) -> Floats:
    """Each coordinate's deviation, shape (coordinates,), or 1 where it is constant."""
    spans = np.ptp(points, axis=0)
    spans[spans == 0] = 1.0
    deviations = ((points - points[0]) / spans).std(axis=0) * spans  # No square of a tiny unit underflows.
    return np.where(deviations > 0, deviations, 1.0)
