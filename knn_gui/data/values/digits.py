"""Reads cells such as -12.5 straight from their bytes, many times quicker than float() and with the same result."""

import numpy as np

from knn_gui.arrays import Floats
from knn_gui.data.values.cells import starts_in

# Up to here the digits and the power of ten are both exact floats, so their quotient is correctly rounded.
MOST_DIGITS = 15
_POWERS = np.array([10**power for power in range(MOST_DIGITS + 1)], float)


def short_decimals(packed: bytes) -> Floats:
    """NaN for a cell of over 16 bytes, or that is not an optional minus and digits with at most one point."""
    starts = starts_in(packed)
    sizes = np.diff(starts) - 1
    width = 8 if sizes.max() <= 8 else 16
    padded = bytes(width) + packed
    # A column per cell, aligned at its end, with zero bytes above a short one.
    windows = np.ndarray((len(padded) - width + 1,), f"V{width}", padded, strides=(1,))
    marks = windows[starts[1:] - 1].view(np.uint8).reshape(-1, width).T.copy()
    from_end = np.arange(width, 0, -1, dtype=np.int8)[:, None]
    marks *= from_end <= np.minimum(sizes, width).astype(np.int8)
    digits, is_point = marks - np.uint8(ord("0")), marks == ord(".")
    negative = np.frombuffer(padded, np.uint8)[width:].take(starts[:-1]) == ord("-")
    is_digit = digits < 10
    count, points = is_digit.sum(axis=0, dtype=np.int8), is_point.sum(axis=0, dtype=np.int8)
    fits = (count + points + negative == sizes) & (points <= 1) & (count > 0) & (count <= MOST_DIGITS)

    # Join neighboring digits, then neighboring pairs, and so on, each time in the narrowest type that holds them.
    whole, base = digits * is_digit, 10 - 9 * is_point.view(np.uint8)
    for kind in (np.uint8, np.uint16, np.uint32, np.int64)[: width.bit_length() - 1]:
        shift = base[1::2].astype(kind)
        whole, base = whole[::2] * shift + whole[1::2], base[::2] * shift
    values = whole[0] / _POWERS.take((is_point * (from_end - 1)).sum(axis=0, dtype=np.int8), mode="clip")
    values *= 1 - 2 * negative.view(np.int8)
    values[~fits] = np.nan
    return np.asarray(values)
