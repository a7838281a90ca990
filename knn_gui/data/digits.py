"""Reads cells such as -12.5 straight from their bytes, many times quicker than float() and with the same result."""

import numpy as np

from knn_gui.arrays import Floats
from knn_gui.data.cells import Cells

# Up to here the digits and the power of ten are both exact floats, so their quotient is correctly rounded.
MOST_DIGITS = 15
_POWERS = np.array([10**power for power in range(MOST_DIGITS + 3)], float)


def short_decimals(cells: Cells, rows: slice) -> Floats:
    """NaN for every cell that is not an optional minus, and up to MOST_DIGITS digits with at most one point."""
    raw, starts = np.frombuffer(cells.packed, np.uint8), cells.starts[rows.start : rows.stop + 1].astype(np.intp)
    sizes = np.diff(starts) - 1
    width = int(np.clip(sizes.max(), 1, MOST_DIGITS + 2))
    # A column per cell, aligned at its end, with zero bytes above a short one.
    from_end = np.arange(width, 0, -1, dtype=np.int8)[:, None]
    marks = np.stack([raw.take(starts[1:] - (1 + back), mode="clip") for back in range(width, 0, -1)])
    marks *= from_end <= sizes.clip(max=width).astype(np.int8)
    digits, is_point, negative = marks - np.uint8(ord("0")), marks == ord("."), raw[starts[:-1]] == ord("-")
    is_digit = digits < 10
    count, points = is_digit.sum(axis=0, dtype=np.int8), is_point.sum(axis=0, dtype=np.int8)
    fits = (count + points + negative == sizes) & (points <= 1) & (count > 0) & (count <= MOST_DIGITS)

    whole = np.zeros(len(sizes), np.int64)
    for digit, base in zip(digits * is_digit, 10 - 9 * is_point.view(np.uint8), strict=True):
        whole *= base
        whole += digit
    values = whole / _POWERS.take((is_point * (from_end - 1)).sum(axis=0, dtype=np.int8), mode="clip")
    return np.where(fits, values * (1 - 2 * negative.view(np.int8)), np.nan)
