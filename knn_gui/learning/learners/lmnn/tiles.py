"""Cuts the pairs of rows from different classes into tiles, and leaves out those that cannot hold an impostor.

Two rows are at least as far apart as their shadows on a line. On the line through the centers of two large classes,
most of one's rows lie out of reach of most of the other's, however many dimensions there are.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks

ROWS_AT_ONCE = 256
PAIRS_AT_ONCE = 200_000
LEAST_PAIRS_TO_SIFT = 250_000  # of two classes

Rows = slice | Ints
Tile = tuple[Rows, Rows]


def tiles_of(class_ends: Ints, mapped: Floats, limits: Floats) -> Iterator[Tile]:
    """Each pair is in at most one, and in one if its squared distance is under the limit of either row."""
    classes = [slice(start, end) for start, end in pairwise([0, *class_ends.tolist()])]
    sizes = np.diff(class_ends, prepend=0)
    for at, ours in enumerate(classes[:-1]):
        start = ours.stop
        for other in (at + 1 + np.flatnonzero(sizes[at] * sizes[at + 1 :] >= LEAST_PAIRS_TO_SIFT)).tolist():
            yield from _whole(ours, slice(start, classes[other].start))
            yield from _sifted(ours, classes[other], mapped, limits)
            start = classes[other].stop
        yield from _whole(ours, slice(start, len(mapped)))


def _whole(ours: slice, theirs: slice) -> Iterator[Tile]:
    for rows in blocks(ours.stop - ours.start, ROWS_AT_ONCE):
        for others in blocks(theirs.stop - theirs.start, PAIRS_AT_ONCE // (rows.stop - rows.start)):
            yield _shifted(rows, ours.start), _shifted(others, theirs.start)


def _sifted(ours: slice, theirs: slice, mapped: Floats, limits: Floats) -> Iterator[Tile]:
    line = mapped[theirs].mean(axis=0) - mapped[ours].mean(axis=0)
    line /= np.linalg.norm(line) or 1.0
    own, other = mapped[ours] @ line, mapped[theirs] @ line
    own_tips, other_tips = own + _reach(limits[ours], own), other - _reach(limits[theirs], other)
    order = np.argsort(own + own_tips)
    for block in blocks(len(order), ROWS_AT_ONCE):
        rows = order[block]
        near = theirs.start + np.flatnonzero((other <= own_tips[rows].max()) | (other_tips <= own[rows].max()))
        for others in blocks(len(near), PAIRS_AT_ONCE // len(rows)):
            yield ours.start + rows, near[others]


def _reach(limits: Floats, shadows: Floats) -> Floats:
    """With room for the rounding of both."""
    return np.asarray(np.sqrt(limits.clip(min=0), dtype=float) * (1 + 1e-6) + 1e-9 * np.abs(shadows).max())


def _shifted(rows: slice, by: int) -> slice:
    return slice(rows.start + by, rows.stop + by)
