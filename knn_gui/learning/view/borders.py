"""The lines between the classes of a grid, by marching squares."""

import numpy as np

from knn_gui.arrays import Floats, Ints

_AROUND = [(up, across) for up in (-1, 0, 1) for across in (-1, 0, 1)]


def borders_of(classes: Ints) -> Floats:
    """Shape (segments, 2 ends, 2), as (across, up), with the cell [0, 0] at the origin. They reach the grid's edge."""
    grid = np.pad(classes, 2, "edge")
    corners = grid[1:-2, 1:-2], grid[1:-2, 2:-1], grid[2:-1, 2:-1], grid[2:-1, 1:-2]
    is_mixed = np.any([corner != corners[0] for corner in corners[1:]], axis=0)
    # The squares that a border runs through, each by its four corners in turn: shape (squares, 4, 2).
    starts: Ints = np.argwhere(is_mixed)[:, None] + np.array([(1, 1), (1, 2), (2, 2), (2, 1)])
    ends = np.roll(starts, -1, axis=1)
    is_crossed = grid[starts[..., 0], starts[..., 1]] != grid[ends[..., 0], ends[..., 1]]
    crossings = starts + (ends - starts) * _way_to_border(grid, starts, ends)[..., None]

    # Two crossings are joined. Where three or four are, the borders meet in their middle.
    is_plain = is_crossed.sum(axis=1) == 2
    joined = crossings[is_plain][is_crossed[is_plain]].reshape(-1, 2, 2)
    middles = (crossings * is_crossed[..., None]).sum(axis=1) / is_crossed.sum(axis=1, keepdims=True)
    square, side = np.nonzero(is_crossed & ~is_plain[:, None])
    meeting = np.stack([crossings[square, side], middles[square]], axis=1)
    return np.asarray(np.concatenate([joined, meeting])[..., ::-1] - 2)


def _way_to_border(grid: Ints, starts: Ints, ends: Ints) -> Floats:
    """As a share of each step. The cells around it count too, which turns a staircase into a slope."""

    def lead(cells: Ints, ours: Ints, theirs: Ints) -> Floats:
        around = np.array([grid[cells[..., 0] + up, cells[..., 1] + across] for up, across in _AROUND])
        return np.asarray(np.maximum((around == ours).sum(axis=0) - (around == theirs).sum(axis=0), 1.0))

    first, second = (grid[cells[..., 0], cells[..., 1]] for cells in (starts, ends))
    leads = lead(starts, first, second), lead(ends, second, first)
    return leads[0] / (leads[0] + leads[1])
