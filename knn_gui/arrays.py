"""Names for the kinds of array that the layers pass around."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.signedinteger[Any]]
Bools = NDArray[np.bool_]
Values = NDArray[Any]  # of a target: the labels of classes, or numbers


def blocks(count: int, size: int) -> Iterator[slice]:
    """Cut range(count) into slices of `size`, or of one item if `size` is less than that."""
    size = max(1, size)
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def scramble(numbers: Ints, seed: int = 0) -> NDArray[np.uint64]:
    """SplitMix64 of each number. Unlike numpy's generators, it can never change between releases."""
    golden = 0x9E3779B97F4A7C15
    bits = (numbers.astype(np.uint64) + np.uint64(1)) * np.uint64(golden) + np.uint64(seed * (2**32 + 1) % 2**64)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def sample_of(rows: Ints, most: int, seed: int = 0) -> Ints:
    """At most that many of these ascending rows, whatever their order in the table. A sample of it is itself."""
    return rows if len(rows) <= most else np.sort(rows[np.argpartition(scramble(rows, seed), most)[:most]])


def parts_of(groups: Ints, count: int) -> Ints:
    """For each item, one of `count` parts, dealt at random with every group kept whole."""
    present = np.flatnonzero(np.bincount(groups))
    part = np.zeros(present[-1] + 1, np.int8)
    part[present[np.argsort(scramble(present))]] = np.arange(len(present)) % count
    return part[groups]


def first_copy(rows: Floats) -> Ints:
    """For each row, the position of the first row that equals it. NaN equals NaN."""
    keys = np.empty(len(rows), np.uint64)
    salts = scramble(np.arange(rows.shape[1]))
    for block in blocks(len(rows), 200_000 // rows.shape[1]):
        bits = (rows[block].astype(np.float64) + 0.0).view(np.uint64)
        keys[block] = scramble((bits ^ salts).view(np.int64)).sum(axis=1)
    order = np.argsort(keys, kind="stable")
    starts = np.r_[True, keys[order][1:] != keys[order][:-1]]
    first = np.empty(len(rows), np.intp)
    first[order] = order[starts][np.cumsum(starts) - 1]
    # Equal hashes only nominate: the values decide.
    copies = np.flatnonzero(first != np.arange(len(rows)))
    ours, theirs = rows[copies], rows[first[copies]]
    clashes = copies[((ours != theirs) & ~(np.isnan(ours) & np.isnan(theirs))).any(axis=1)]
    first[clashes] = clashes
    return first
