"""The true objective, from all pairs of rows, and the pairs that matter nearby. No n-by-n array is made."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks, scramble
from knn_gui.learning.learners.lmnn.problem import Problem, squared_lengths
from knn_gui.learning.learners.lmnn.tiles import Tile, tiles_of
from knn_gui.learning.model.index.nominators import FLOAT32_ERROR
from knn_gui.work import Work

FLOOD, STRIDE = 10, 16  # Of a tile with over FLOOD near pairs to a row, one in STRIDE is judged first.
LEAST_ROWS_TO_TRIM, TRIMMED_VARIANCE = 1000, 0.002


@dataclass(frozen=True, eq=False)
class Survey:
    objective: float
    impostors: int  # pairs of a row and one of its impostors
    pairs: Ints  # i · rows + l, for every l in or near the shell of i
    share: float  # under 1 if there were too many of those, and `pairs` is a random sample
    pull: float  # with the ridge
    crowded_rows: int  # that have an impostor
    extent: float  # about the largest squared distance of a row from the center


def survey(problem: Problem, transform: Floats, reach: float, most: int, ceiling: float, work: Work) -> Survey | None:
    """`reach` widens the shells, in squared distance. Gives up with None once the objective is past `ceiling`."""
    mapped = problem.points @ transform.T
    count, dimensions = mapped.shape
    shells = problem.shells(mapped)
    outer = shells.max(axis=0)
    limits = (reach * outer).astype(np.float32)
    left, right = _factors(mapped)
    crowded, everyone = np.zeros(count, bool), np.arange(count)

    def look(tile: Tile) -> tuple[float, float, Ints]:
        ours, theirs = tile
        rough = left[ours] @ right[theirs].T
        forth, back = np.flatnonzero(rough < limits[ours, None]), np.flatnonzero(rough < limits[theirs])
        # Where a step has gone far wrong, a few of the pairs are enough to show it.
        if len(forth) > FLOOD * count and (some := judge(tile, rough, forth[::STRIDE], back[::STRIDE]))[0] > ceiling:
            return some
        return judge(tile, rough, forth, back)

    def judge(tile: Tile, rough: Floats, forth: Ints, back: Ints) -> tuple[float, float, Ints]:
        """The push and the impostors among these places of a tile, and their pairs."""
        ours, theirs = tile
        places = np.concatenate([forth, back])
        rows, others = np.divmod(places, rough.shape[1])
        rows, others = everyone[ours].take(rows), everyone[theirs].take(others)
        rows[len(forth) :], others[len(forth) :] = others[len(forth) :], rows[len(forth) :].copy()
        pairs = rows * count + others

        inside = rough.take(places) < outer.take(rows)
        rows, others = rows[inside], others[inside]
        distances = np.empty(len(rows))
        for part in blocks(len(rows), 32_000 // dimensions):
            steps = mapped.take(rows[part], axis=0)
            steps -= mapped.take(others[part], axis=0)
            distances[part] = squared_lengths(steps)
        hinges = np.maximum(shells.take(rows, axis=1) - distances, 0).sum(axis=0)
        crowded[rows[hinges > 0]] = True
        weights = problem.counts[rows] * problem.counts[others]
        return problem.push * (hinges @ weights), weights @ (hinges > 0), pairs

    objective = pull = problem.pull_cost(transform)
    impostors, share, held = 0.0, 1.0, 0
    found: list[Ints] = []
    tiles = tiles_of(problem.class_ends, mapped, limits)
    while batch := list(islice(tiles, 32)):
        for cost, intruders, pairs in work.aside().each(look, batch):
            objective, impostors = objective + cost, impostors + intruders
            if objective > ceiling:
                return None
            found.append(_sampled(pairs, share))
            held += len(found[-1])
            while held > most:
                share *= 0.7
                found = [_sampled(pairs, share) for pairs in found]
                held = sum(map(len, found))
    crowded_rows, extent = int(problem.counts[crowded].sum()), float(left[:, -2].max())
    return Survey(float(objective), round(impostors), np.concatenate(found), share, pull, crowded_rows, extent)


def _factors(mapped: Floats) -> tuple[Floats, Floats]:
    """Two float32 matrices whose product |a|² − 2a·b + |b|² is just under each squared distance, never over it."""
    if len(mapped) >= LEAST_ROWS_TO_TRIM:
        # A learned map has few directions that count. Leaving out the others only brings rows nearer.
        sample = mapped[:: len(mapped) // 1000]
        sizes, axes = np.linalg.eigh(sample.T @ sample)
        mapped = mapped @ axes[:, np.cumsum(sizes) >= TRIMMED_VARIANCE * sizes.sum()]
    count, dimensions = mapped.shape
    left, right = np.ones((2, count, dimensions + 2), np.float32)
    left[:, :-2] = mapped
    right[:, :-2] = -2 * left[:, :-2]
    # The squares are shrunk to cover the product's rounding error.
    left[:, -2] = right[:, -1] = squared_lengths(mapped) * (1 - 2 * (dimensions + 8) * FLOAT32_ERROR)
    return left, right


def _sampled(pairs: Ints, share: float) -> Ints:
    return pairs if share == 1 else pairs[scramble(pairs) < np.uint64(share * 2.0**64)]
