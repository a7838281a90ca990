"""One look at every pair of rows: the true objective, and the pairs that matter nearby. No n-by-n array is made."""

from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks, scramble
from knn_gui.learning.lmnn.problem import Problem, squared_lengths
from knn_gui.learning.search.nominators import FLOAT32_ERROR
from knn_gui.work import Work

ROWS_AT_ONCE = 256
PAIRS_AT_ONCE = 400_000


@dataclass(frozen=True, eq=False)
class Survey:
    objective: float
    impostors: int  # pairs of a row and one of its impostors
    pairs: Ints  # i · rows + l, for every l in or near the shell of i
    share: float  # under 1 if there were too many of those, and `pairs` is a random sample
    pull: float = 0.0  # with the ridge
    crowded_rows: int = 0  # that have an impostor


def survey(problem: Problem, transform: Floats, reach: float, most: int, ceiling: float, work: Work) -> Survey | None:
    """`reach` widens the shells, in squared distance. Gives up with None once the objective is past `ceiling`."""
    mapped = problem.points @ transform.T
    count, dimensions = mapped.shape
    shells = problem.shells(mapped)
    limits = (reach * shells.max(axis=0)).astype(np.float32)
    # One float32 product gives |a|² − 2a·b + |b|². The squares are shrunk to cover its rounding error.
    squares = squared_lengths(mapped) * (1 - 2 * (dimensions + 8) * FLOAT32_ERROR)
    left = np.column_stack([mapped, squares, np.ones(count)]).astype(np.float32)
    right = np.column_stack([-2 * mapped, np.ones(count), squares]).astype(np.float32)

    crowded = np.zeros(count, bool)

    def look(tile: tuple[slice, slice]) -> tuple[float, float, Ints]:
        ours, theirs = tile
        rough = left[ours] @ right[theirs].T
        row, other = np.divmod(np.flatnonzero(rough < limits[ours, None]), rough.shape[1])
        back, forth = np.divmod(np.flatnonzero(rough < limits[theirs]), rough.shape[1])
        rows = np.concatenate([row + ours.start, forth + theirs.start])
        others = np.concatenate([other + theirs.start, back + ours.start])
        distances = np.empty(len(rows))
        for part in blocks(len(rows), 100_000 // dimensions):
            distances[part] = squared_lengths(mapped.take(rows[part], axis=0) - mapped.take(others[part], axis=0))
        hinges = np.maximum(shells.take(rows, axis=1) - distances, 0).sum(axis=0)
        crowded[rows[hinges > 0]] = True
        weights = problem.counts[rows] * problem.counts[others]
        return problem.push * (hinges @ weights), weights @ (hinges > 0), rows * count + others

    objective = pull = problem.pull_cost(transform)
    impostors, share, held = 0.0, 1.0, 0
    found: list[Ints] = []
    tiles = _tiles(problem.class_ends)
    for batch in blocks(len(tiles), 32):
        for cost, intruders, pairs in work.aside().each(look, tiles[batch]):
            objective, impostors = objective + cost, impostors + intruders
            found.append(_sampled(pairs, share))
            held += len(found[-1])
            while held > most:
                share *= 0.7
                found = [_sampled(pairs, share) for pairs in found]
                held = sum(map(len, found))
        if objective > ceiling:
            return None
    return Survey(
        float(objective), round(impostors), np.concatenate(found), share, pull, int(problem.counts[crowded].sum())
    )


def _tiles(class_ends: Ints) -> list[tuple[slice, slice]]:
    """Blocks that cover each pair of rows from different classes once."""
    count, tiles = int(class_ends[-1]), []
    for start, end in zip([0, *class_ends[:-1].tolist()], class_ends[:-1].tolist(), strict=False):
        for ours in blocks(end - start, ROWS_AT_ONCE):
            for theirs in blocks(count - end, PAIRS_AT_ONCE // (ours.stop - ours.start)):
                tiles.append(
                    (slice(start + ours.start, start + ours.stop), slice(end + theirs.start, end + theirs.stop))
                )
    return tiles


def _sampled(pairs: Ints, share: float) -> Ints:
    return pairs if share == 1 else pairs[scramble(pairs) < np.uint64(share * 2.0**64)]
