"""Grows a scikit-learn random forest, a few trees at a time, and keeps only its splits."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from knn_gui.arrays import Floats, Ints, Values, blocks
from knn_gui.learning.learners.forest.proximity import LEAF, Forest, seen_by_trees
from knn_gui.messages import Code, Refusal
from knn_gui.work import UNWATCHED, Work

if TYPE_CHECKING:
    from sklearn.tree._tree import Tree

TREES = 300
ROWS_TIMES_TREES = 100_000  # in one batch, which is as long as Stop has to wait
LEAF_ROWS = 2  # at least, for a number

# What scikit-learn is to fit, and its two forests for that: the usual one, and the one with random cuts.
_Growing = tuple[tuple[Floats, Values], list[Callable[..., Any]]]


def fit_forest(
    points: Floats, answers: Values, trees: int = TREES, work: Work = UNWATCHED, random_cuts: float = 0.0
) -> Iterator[Forest]:
    """`points` has shape (rows, coordinates). `answers` are labels (rows,), or else numbers (rows, any).

    Yields the forest so far, then the finished one.

    The share `random_cuts` of the trees are extremely randomized: they cut at random places, and see every row.
    """
    from sklearn import config_context

    low, span = points.min(axis=0), np.ptp(points, axis=0)
    if not span.any():
        raise Refusal(Code.ALL_CONSTANT())
    span = np.where(span > 0, span, 1.0)
    scaled = seen_by_trees(points, low, span)
    examples, kinds = (_for_numbers if answers.ndim == 2 else _for_classes)(scaled, answers)
    usual = trees - round(random_cuts * trees)

    def grow(batch: slice) -> list[tuple[Ints, Floats, Ints]]:
        forest = kinds[batch.start >= usual](batch.stop - batch.start, random_state=batch.start)
        with config_context(skip_parameter_validation=True, assume_finite=True):
            forest.fit(*examples)
        return [_splits(tree.tree_) for tree in forest.estimators_]

    grown: list[tuple[Ints, Floats, Ints]] = []
    shown = 0
    size = min(80, ROWS_TIMES_TREES // len(points))
    batches = [
        *blocks(usual, size),
        *(slice(usual + each.start, usual + each.stop) for each in blocks(trees - usual, size)),
    ]
    for batch in work.sized(len(points)).each(grow, batches):
        grown += batch
        if len(grown) >= 2 * shown or len(grown) == trees:
            shown = len(grown)
            sizes = [len(tree[0]) for tree in grown]
            roots = (np.cumsum(sizes) - sizes).astype(np.int32)
            coordinate, threshold, right = map(np.concatenate, zip(*grown, strict=True))
            right += np.repeat(roots, sizes)
            yield Forest(
                roots, coordinate, threshold, right, low, span, rows=np.arange(len(points)), finished=shown == trees
            )


def forest_seconds(rows: int, width: int, trees: int) -> float:
    return trees * rows * math.log2(rows + 1) * math.sqrt(width) * 2e-8


def _for_classes(scaled: Floats, labels: Ints) -> _Growing:
    from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

    # Classes go by first appearance, so that their names do not matter.
    _, first, codes = np.unique(labels, return_index=True, return_inverse=True)
    codes = np.argsort(np.argsort(first))[codes]
    # scikit-learn warns where most rows have a class of their own. Each row twice means the same to a tree.
    if 2 * (codes.max() + 1) > len(codes):
        scaled, codes = scaled.repeat(2, axis=0), codes.repeat(2)
    return (scaled, codes), [RandomForestClassifier, ExtraTreesClassifier]


def _for_numbers(scaled: Floats, numbers: Floats) -> _Growing:
    from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor

    # Each column counts alike, whatever its unit. One that varies only by rounding counts for nothing.
    centered = (numbers - numbers.mean(axis=0)) / (np.ptp(numbers[:, 0]) or 1.0)
    unitless = centered / centered.std(axis=0).clip(min=1e-3)
    # A split tries most of a few coordinates. Of many it tries fewer, so that the time grows as that for classes does.
    width = scaled.shape[1]
    tried = max(1, int(min(0.75 * width, 3 * math.sqrt(width))))
    kinds = RandomForestRegressor, ExtraTreesRegressor
    return (scaled, unitless), [partial(kind, min_samples_leaf=LEAF_ROWS, max_features=tried) for kind in kinds]


def _splits(tree: "Tree") -> tuple[Ints, Floats, Ints]:
    coordinate = np.where(tree.children_left < 0, LEAF, tree.feature).astype(np.int32)
    return coordinate, tree.threshold.copy(), tree.children_right.astype(np.int32)
