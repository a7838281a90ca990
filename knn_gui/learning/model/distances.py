"""The formulas of the fixed distances."""

import math

import numpy as np

from knn_gui.arrays import Floats


def norm(differences: Floats, p: float) -> Floats:
    """The p-norm along the last axis, without overflow or underflow. Every reported distance comes from here."""
    if p == 2:
        with np.errstate(over="ignore", under="ignore"):
            lengths: Floats = np.sqrt(np.einsum("...i,...i->...", differences, differences))
        unsafe = (lengths < 1e-140) | np.isinf(lengths)
        if unsafe.any():
            lengths[unsafe] = _norm_relative_to_largest(np.abs(differences[unsafe]), p)
        return lengths
    sizes = np.abs(differences)
    if p == 1:
        return np.asarray(np.einsum("...i->...", sizes))
    return np.asarray(sizes.max(axis=-1)) if math.isinf(p) else _norm_relative_to_largest(sizes, p)


def raise_to(values: Floats, p: float, spare: Floats) -> None:
    """In place, overwriting `spare` too. The orders that Compare tries avoid the general power, which is slow."""
    if p == 3:
        values *= np.square(values, out=spare)
    elif p == 1.5:
        values *= np.sqrt(values, out=spare)
    else:
        np.power(values, p, out=values)


def _norm_relative_to_largest(sizes: Floats, p: float) -> Floats:
    """It uses `sizes` up."""
    largest = sizes.max(axis=-1)
    with np.errstate(under="ignore"):
        ratios = sizes / np.where(largest > 0, largest, 1.0)[..., None]
        raise_to(ratios, p, sizes)
    return np.asarray(largest * np.einsum("...i->...", ratios) ** (1 / p))


def on_sphere(points: Floats, zero_axis: int) -> Floats:
    """Unit vectors, between which cosine distance is half the squared Euclidean distance.

    Zero rows go on an extra axis, at right angles to all others. Training rows use axis 0 of the two and
    queries axis 1, so two zero rows are at distance 1 as well.
    """
    lengths = norm(points, 2)
    extra = np.zeros((len(points), 2))
    extra[lengths == 0, zero_axis] = 1.0
    return np.hstack([points / np.where(lengths > 0, lengths, 1.0)[:, None], extra])
