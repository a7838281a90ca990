"""How sure an answer is, more finely than its share of k votes can say. It ranks rows, and is no probability."""

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints, blocks

WIDE = 20  # the neighbors that it looks at, whatever k is
CLOSE = 5


def rank_weights(depth: int) -> Floats:
    """Of the nearest, the second nearest and so on. They add up to 1."""
    weights = 1 / (np.arange(1, depth + 1) + 2)
    return np.asarray(weights / weights.sum())


def likeliest_classes(labels: Ints) -> list[int]:
    """Those among one row's nearest rows, by their weight."""
    weights = np.bincount(labels, rank_weights(len(labels)))
    return list(np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)].tolist())


def sureness_of(labels: Ints, distances: Floats, predicted: Ints) -> Floats:
    """From 0 to 2: the answer's share of the nearest rows, plus how much nearer its class is than the others are.

    `labels` and `distances` have shape (queries, depth), nearest first.
    """
    sureness = np.empty(len(predicted))
    for block in blocks(len(predicted), 2000):
        agrees = labels[block] == predicted[block, None]
        same, other = _mean_of_nearest(distances[block], agrees), _mean_of_nearest(distances[block], ~agrees)
        ratio = np.divide(other, same + other, out=np.full(len(same), 0.5), where=same + other > 0)
        sureness[block] = agrees @ rank_weights(agrees.shape[1]) + ratio
    return sureness.round(12)  # so that rows with the same neighbors are level, however many are worked out at once


def nearest_and_rival(labels: Ints, distances: Floats, classes: Ints) -> tuple[Floats, Floats]:
    """The distance to the nearest row of each query's class, and to that of any other. The last one stands in."""
    agrees, last = labels == classes[:, None], distances[:, -1:]
    return np.where(agrees, distances, last).min(axis=1), np.where(agrees, last, distances).min(axis=1)


def _mean_of_nearest(distances: Floats, members: Bools) -> Floats:
    """Of the first few members. One that is not among these neighbors is at least as far as the last of them."""
    counted = members & (members.cumsum(axis=1, dtype=np.int8) <= CLOSE)
    lacking = CLOSE - counted.sum(axis=1)
    return np.asarray((np.einsum("ij,ij->i", distances, counted) + lacking * distances[:, -1]) / CLOSE)
