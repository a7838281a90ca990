"""Neighbors give each class a share of the vote. A separate rule turns the shares into a decision."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints, blocks

EQUAL_VOTES = 1e-11

Weighting = str | Callable[[Floats], Floats]  # "uniform", "distance", or a learner's own function of the distances


@dataclass(frozen=True, eq=False)
class Votes:
    """One entry per query."""

    winner: Ints
    share: Floats  # the winner's
    tied: Bools


def vote_weights(distances: Floats, weights: Weighting) -> Floats:
    """Shape (queries, k). By distance they go as 1/d, and where some neighbors are at distance 0, only they vote."""
    if weights == "uniform":
        return np.ones_like(distances)
    if isinstance(weights, str):
        return np.divide(distances[:, :1], distances, out=np.ones_like(distances), where=distances > 0)
    soft = weights(distances)
    return np.where(soft[:, :1] > 0, soft, 1.0)  # With no neighbor near enough to count, all count alike.


def class_shares(labels: Ints, distances: Floats, weights: Weighting, classes: int) -> Floats:
    """From neighbors of shape (queries, k) to shares of shape (queries, classes), which sum to 1."""
    votes = vote_weights(distances, weights)
    cells = labels + classes * np.arange(len(labels))[:, None]
    totals = np.bincount(cells.ravel(), votes.ravel(), len(labels) * classes).reshape(len(labels), classes)
    return np.asarray(totals / votes.sum(axis=1, keepdims=True))


def decide(shares: Floats, labels: Ints, costs: Floats | None = None) -> Votes:
    """The class with the largest cost × share. A tie goes to the tied class with the nearest member.

    `shares` has shape (queries, classes), `labels` (queries, k) with the nearest first, and `costs` (classes,).
    """
    queries = np.arange(len(labels))
    stakes = shares if costs is None else shares * costs[: shares.shape[1]]
    leading = stakes >= stakes.max(axis=1, keepdims=True) * (1 - EQUAL_VOTES)
    nearest_leader = np.take_along_axis(leading, labels, axis=1).argmax(axis=1)
    winner = labels[queries, nearest_leader]
    return Votes(winner, shares[queries, winner], leading.sum(axis=1) > 1)


def count_votes(labels: Ints, distances: Floats, weights: Weighting, costs: Floats | None = None) -> Votes:
    """`class_shares` and then `decide`, a block of queries at a time. Both arrays have shape (queries, k)."""
    votes = Votes(np.empty(len(labels), np.int32), np.empty(len(labels)), np.empty(len(labels), bool))
    classes = int(labels.max(initial=0)) + 1
    for block in blocks(len(labels), 100_000 // max(classes, labels.shape[1])):
        part = decide(class_shares(labels[block], distances[block], weights, classes), labels[block], costs)
        votes.winner[block], votes.share[block], votes.tied[block] = part.winner, part.share, part.tied
    return votes


def winners_by_k(labels: Ints, distances: Floats, weights: Weighting, costs: Floats | None = None) -> Ints:
    """The winners of `count_votes` for every k at once, shape (k, queries), by adding one neighbor at a time."""
    winners = np.empty(labels.shape[::-1], np.int16)
    classes, most_k = int(labels.max(initial=0)) + 1, labels.shape[1]
    for block in blocks(len(labels), min(8192, 2_000_000 // max(classes, most_k))):
        own, votes = labels[block].T.copy(), vote_weights(distances[block], weights).T.copy()
        if costs is not None:
            votes *= costs[own]
        cells = own + classes * np.arange(own.shape[1])  # each query has a run of cells, one per class
        nearest = np.empty(classes * own.shape[1], np.int32)  # where each class first turns up
        for place in reversed(range(most_k)):
            nearest[cells[place]] = place
        tally = np.zeros(len(nearest))
        leader, most = cells[0].copy(), np.zeros(own.shape[1])
        for place, cell in enumerate(cells):
            tally[cell] = total = tally[cell] + votes[place]
            wins_tie = (total >= most * (1 - EQUAL_VOTES)) & (nearest[cell] < nearest[leader])
            is_ahead = total * (1 - EQUAL_VOTES) > most
            np.copyto(leader, cell, where=wins_tie | is_ahead)
            np.maximum(most, total, out=most)
            winners[place, block] = leader - cells[0] + own[0]
    return winners
