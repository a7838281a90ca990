"""Quick ways to find a few candidates among which the nearest rows are certain to be.

Each takes centered points no larger than 1. `nominate` returns, per query, the positions of every row that is
within `slack` of being among its k nearest, padded with NOBODY. In queries that have `gaps`, a NaN coordinate is
left out of the distance.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks
from knn_gui.learning.model.distances import norm, raise_to

NOBODY = np.iinfo(np.int32).max
FLOAT32_ERROR = 2.0**-23
LARGEST_DIRECT_P = 24  # Past this, powers leave the range of float32, and the largest difference stands in.
SCAN_BLOCK = 1_000_000
MOST_TREE_DIMENSIONS = 7


class Nominator(Protocol):
    batch: int  # how many queries to give it at once

    def nominate(self, queries: Floats, k: int, slack: Floats) -> Ints: ...


class Proxies(NamedTuple):
    """The points come in parts, once, since all of them in double precision would double an index's memory."""

    rows: int
    width: int
    parts: Iterator[tuple[slice, Floats]]


def choose_nominator(points: Proxies, p: float, query_count: int, gaps: bool = False) -> Nominator:
    if points.rows * query_count * points.width < 20_000:
        return Everyone(points.rows)
    if points.width <= MOST_TREE_DIMENSIONS and points.rows > 1000 and query_count > 200 and not gaps:
        return Tree(np.concatenate([part for _, part in points.parts]), p)
    return ProductScan(points, gaps) if p == 2 else FeatureScan(points, p, gaps)


class Everyone:
    batch = 1000

    def __init__(self, count: int) -> None:
        self._rows = np.arange(count)

    def nominate(self, queries: Floats, k: int, slack: Floats) -> Ints:
        return np.tile(self._rows, (len(queries), 1))


class Tree:
    """A k-d tree, which wins in few dimensions."""

    batch = 1024

    def __init__(self, points: Floats, p: float) -> None:
        from scipy.spatial import KDTree

        self._tree = KDTree(points, leafsize=24, balanced_tree=False, compact_nodes=False)
        self._p, self._reach = _stand_in(p, points.shape[1])
        self._underflow = 0.0 if math.isinf(self._p) else 1e-300 ** (1 / self._p)

    def nominate(self, queries: Floats, k: int, slack: Floats) -> Ints:
        count = self._tree.n
        found = np.full((len(queries), 0), NOBODY)
        pending, wanted = np.arange(len(queries)), k + 1
        while len(pending):
            wanted = min(wanted, count)
            distances, rows = (
                np.reshape(part, (-1, wanted)) for part in self._tree.query(queries[pending], wanted, p=self._p)
            )
            limit = distances[:, k - 1] * self._reach + slack[pending] + self._underflow
            found = np.pad(found, ((0, 0), (0, wanted - found.shape[1])), constant_values=NOBODY)
            found[pending] = np.where(distances <= limit[:, None], rows, NOBODY)
            pending = pending[(distances[:, -1] <= limit) & (wanted < count)]
            wanted *= 3
        return found


class ProductScan:
    """Euclidean distances to every row from one float32 matrix product."""

    def __init__(self, points: Proxies, gaps: bool = False) -> None:
        width, self._gaps = points.width, gaps
        # Each product first repacks all the rows, which on a wide table pays only for more queries.
        self.batch = max(16, min(3, 1 + width // 32) * SCAN_BLOCK // points.rows)
        # Below the coordinates stand their squares: summed, or each by itself so that a query can leave some out.
        self._columns = np.empty((2 * width if gaps else width + 1, points.rows), np.float32)
        self._error = (len(self._columns) + 7) * FLOAT32_ERROR
        for block, part in points.parts:
            self._columns[:width, block] = part.T
            self._columns[width:, block] = np.square(part).T if gaps else np.einsum("ij,ij->i", part, part)

    def nominate(self, queries: Floats, k: int, slack: Floats) -> Ints:
        width, extended = queries.shape[1], np.ones((len(queries), len(self._columns)), np.float32)
        if self._gaps:
            extended[:, width:], queries = ~np.isnan(queries), np.nan_to_num(queries)
        extended[:, :width] = -2 * queries
        squares = np.einsum("ij,ij->i", queries, queries)

        def limit(kth: Floats) -> Floats:
            # A score is off by at most error·(|q| + |x|)², and |x| ≤ |q| + d. So it is off by 8·error·|q|² +
            # 2·error·d², and one far outlier does not loosen the bound for all the other rows.
            fixed = 8 * self._error * squares + 1e-36
            distance = np.sqrt(np.maximum(kth + squares + fixed, 0) / (1 - 2 * self._error)) + slack
            return np.asarray(distance**2 * (1 + 2 * self._error) + fixed - squares)

        return lowest(extended @ self._columns, k, limit)


class FeatureScan:
    """Any other norm, summed one feature at a time in float32 tiles that stay in the processor's cache."""

    TILE = 8192

    def __init__(self, points: Proxies, p: float, gaps: bool = False) -> None:
        self.batch, self._gaps = max(12, 100_000 // points.rows), gaps
        self._p, self._reach = _stand_in(p, points.width)
        self._columns = np.empty((points.width, points.rows), np.float32)
        for block, part in points.parts:
            self._columns[:, block] = part.T

    def nominate(self, queries: Floats, k: int, slack: Floats) -> Ints:
        p, (dimensions, count) = self._p, self._columns.shape
        single = np.ascontiguousarray(queries.T, np.float32)[:, :, None]
        scores = np.empty((len(queries), count), np.float32)
        with np.errstate(under="ignore", over="ignore"):
            for tile in blocks(count, self.TILE):
                scores[:, tile] = self._tile(single, self._columns[:, tile])
        power = 1.0 if math.isinf(p) else p
        relative = 1 + (dimensions + 16) * FLOAT32_ERROR
        absolute = 2 * FLOAT32_ERROR * norm(np.nan_to_num(queries), p) + (dimensions * 1e-37) ** (1 / power)

        def limit(kth: Floats) -> Floats:
            distance = (kth ** (1 / power) + absolute) * relative * self._reach + slack
            return np.asarray((distance * relative + absolute) ** power)

        return lowest(scores, k, limit)

    def _tile(self, queries: Floats, columns: Floats) -> Floats:
        p = self._p
        total = np.zeros((queries.shape[1], columns.shape[1]), np.float32)
        term, spare = np.empty_like(total), np.empty_like(total)
        combine = np.maximum if math.isinf(p) else np.add
        for query, column in zip(queries, columns, strict=True):
            np.abs(np.subtract(query, column, out=term), out=term)
            if self._gaps:
                np.fmax(term, 0, out=term)
            if 1 < p < math.inf:
                raise_to(term, p, spare)
            combine(total, term, out=total)
        return total


def _stand_in(p: float, dimensions: int) -> tuple[float, float]:
    """The order to search with, and how many times larger the true distance can be."""
    return (p, 1.0) if p <= LARGEST_DIRECT_P else (math.inf, dimensions ** (1 / p))


def lowest(scores: Floats, k: int, limit: Callable[[Floats], Floats]) -> Ints:
    """Per row, the positions of the scores under `limit` of the k-th lowest, in about one pass over the scores."""
    queries, count = scores.shape
    depth = max(1, min(32, count // (8 * k)))
    groups = count // depth
    # Column c belongs to group c mod groups. The k-th lowest of the groups' minima is at least the k-th lowest score.
    stacked = scores[:, : depth * groups].reshape(queries, depth, groups)
    minima = np.hstack([stacked.min(axis=1), scores[:, depth * groups :]])
    with np.errstate(over="ignore"):
        bound = limit(np.partition(minima, k - 1, axis=1)[:, k - 1].astype(float)).astype(np.float32)
    bound = np.nextafter(bound, np.inf)
    query, group = np.divmod(np.flatnonzero(minima <= bound[:, None]), minima.shape[1])
    loose = group >= groups
    members = stacked[query, :, np.minimum(group, groups - 1)] <= bound[query, None]
    members[loose] = np.arange(depth) == 0
    hit, layer = np.divmod(np.flatnonzero(members), depth)
    query = query[hit]
    counts = np.bincount(query, minlength=queries)
    found = np.full((queries, counts.max()), NOBODY)
    slots = np.arange(len(query)) - (np.cumsum(counts) - counts)[query]
    found[query, slots] = np.where(loose[hit], group[hit] + (depth - 1) * groups, layer * groups + group[hit])
    return found
