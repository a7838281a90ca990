"""How neighbors decide a class."""

from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints, blocks

EQUAL_VOTES = 1e-11


@dataclass(frozen=True, eq=False)
class Votes:
    """One entry per query."""

    winner: Ints
    share: Floats
    tied: Bools


def vote_weights(distances: Floats, weights: str) -> Floats:
    """Equal, or in proportion to 1/d. Where some neighbors are at distance 0, only they vote."""
    if weights == "uniform":
        return np.ones_like(distances)
    return np.divide(distances[:, :1], distances, out=np.ones_like(distances), where=distances > 0)


def count_votes(labels: Ints, distances: Floats, weights: str) -> Votes:
    """Both arrays have shape (queries, k), nearest first. A tie goes to the tied class with the nearest member."""
    winner, share, tied = np.empty(len(labels), np.int32), np.empty(len(labels)), np.empty(len(labels), bool)
    classes = int(labels.max(initial=0)) + 1
    for block in blocks(len(labels), 100_000 // max(classes, labels.shape[1])):
        own, votes = labels[block], vote_weights(distances[block], weights)
        cells = own + classes * np.arange(len(own))[:, None]
        class_votes = np.bincount(cells.ravel(), votes.ravel())[cells]
        most = class_votes.max(axis=1)
        leading = class_votes >= most[:, None] * (1 - EQUAL_VOTES)
        winner[block] = own[np.arange(len(own)), leading.argmax(axis=1)]
        share[block] = most / votes.sum(axis=1)
        tied[block] = (leading & (own != winner[block, None])).any(axis=1)
    return Votes(winner, share, tied)


def winners_by_k(labels: Ints, distances: Floats, weights: str) -> Ints:
    """The winners of `count_votes` for every k at once, shape (k, queries), by adding one neighbor at a time."""
    winners = np.empty(labels.shape[::-1], np.int16)
    classes, most_k = int(labels.max(initial=0)) + 1, labels.shape[1]
    for block in blocks(len(labels), min(8192, 2_000_000 // max(classes, most_k))):
        own, votes = labels[block].T.copy(), vote_weights(distances[block], weights).T.copy()
        cells = own + classes * np.arange(own.shape[1])
        nearest = np.empty(classes * own.shape[1], np.int32)  # where each class first turns up
        for place in reversed(range(most_k)):
            nearest[cells[place]] = place
        tally = np.zeros(len(nearest))
        leader, most = cells[0].copy(), np.zeros(own.shape[1])
        for place, cell in enumerate(cells):
            tally[cell] = total = tally[cell] + votes[place]
            level = (total >= most * (1 - EQUAL_VOTES)) & (nearest[cell] < nearest[leader])
            np.copyto(leader, cell, where=level | (total * (1 - EQUAL_VOTES) > most))
            np.maximum(most, total, out=most)
            winners[place, block] = leader - cells[0] + own[0]
    return winners
