"""Rows whose class looks wrong, because their neighbors outvote it."""

from typing import NamedTuple

import numpy as np

from knn_gui.arrays import Ints
from knn_gui.learning.scoring.score import Score

WITNESSES, OUTVOTED = 7, 0.7


class Doubt(NamedTuple):
    row: int
    suggested: int
    share: float  # of the opinions


def find_doubts(rows: Ints, actual: Ints, opinions: Ints, least: float, agreeing: bool) -> list[Doubt]:
    """Those with at least that share of opinions against their class, the clearest first.

    `opinions` has shape (rows, any), and holds classes. If they must be `agreeing`, only the commonest counts.
    """
    against = (opinions != actual[:, None]).mean(axis=1)
    places = np.flatnonzero(against >= least)
    suggested, count = _commonest(opinions[places])
    shares = count / opinions.shape[1] if agreeing else against[places]
    order = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares >= least)]
    return list(map(Doubt, rows[places[order]].tolist(), suggested[order].tolist(), shares[order].tolist()))


def doubts_of(score: Score) -> list[Doubt]:
    """Without Compare's many tries, the opinions are the classes of each tested row's nearest few."""
    if score.misses:
        return []
    witnesses = score.held_out.neighbors.nearest(WITNESSES)
    return find_doubts(score.rows, score.actual, witnesses.labels, OUTVOTED, agreeing=True)


def _commonest(labels: Ints) -> tuple[Ints, Ints]:
    """In each line, the commonest label (the lowest of equals) and its count."""
    ordered, places = np.sort(labels, axis=1), np.arange(labels.shape[1])
    starts_run = np.diff(ordered, axis=1, prepend=-1) != 0
    lengths = places + 1 - np.maximum.accumulate(np.where(starts_run, places, 0), axis=1)
    return ordered[np.arange(len(labels)), lengths.argmax(axis=1)], lengths.max(axis=1)
