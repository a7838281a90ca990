"""The test again, with some of the tested rows' columns blanked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Bools, Ints, first_copy
from knn_gui.data.dataset import Dataset
from knn_gui.learning.model.adjustment import least_answer
from knn_gui.learning.model.predictor import Predictor
from knn_gui.learning.model.rule import Answers
from knn_gui.learning.scoring.number.ranges import Ranges
from knn_gui.learning.scoring.splits import Split, retest_stride
from knn_gui.work import UNWATCHED, Work


@dataclass(frozen=True)
class Retest:
    error: float  # the share of errors, or the mean miss
    ranges: Ranges | None  # for a number, those of rows with such gaps


def retests(
    dataset: Dataset,
    splits: list[Split],
    tester: Callable[[Split, int, Work], Predictor],
    patterns: Sequence[Bools],
    work: Work = UNWATCHED,
) -> list[Retest]:
    """One for each pattern of known features, shape (any, features), whose lines the tested rows take in turn.

    A large test is thinned.
    """
    stride, target = retest_stride(splits), dataset.target
    tested = [split.thinned_test(stride) for split in splits]
    found: list[list[Answers]] = [[] for _ in patterns]
    for number, (split, rows) in enumerate(zip(splits, tested, strict=True)):
        predictor, values = tester(split, number, work), dataset.values(rows)
        for known, answers in zip(patterns, found, strict=True):
            blanked = np.where(np.resize(known, values.shape), values, np.nan)
            answers.append(predictor.answer(blanked, rows, split.groups, work))

    def retest(parts: list[Answers]) -> Retest:
        misses = target.misses(
            np.concatenate([each.predicted for each in parts]), target.values[np.concatenate(tested)]
        )
        spreads = [each.spread for each in parts if each.spread is not None]
        least = least_answer(target.values[dataset.labelled])
        return Retest(float(misses.mean()), Ranges.fit(np.concatenate(spreads), misses, least) if spreads else None)

    return list(map(retest, found))


def rows_by_gaps(known: Bools, most: int) -> list[Ints]:
    """The rows that lack the same features, the commonest way first. Past `most` ways, the others share a list."""
    gapped = np.flatnonzero(~known.all(axis=1))
    if not len(gapped):
        return []
    first = first_copy(known[gapped].astype(np.float32))
    sizes = np.bincount(first)
    ways = np.argsort(-sizes, kind="stable")[: min(most, np.count_nonzero(sizes))]
    lists = [*(gapped[first == way] for way in ways), gapped[~np.isin(first, ways)]]
    return [rows for rows in lists if len(rows)]
