"""Breiman's proximity: two rows are as far apart as the share of a random forest's trees that separate them."""

from collections.abc import Iterator

import numpy as np

from knn_gui.arrays import Floats
from knn_gui.language import later
from knn_gui.learning.learners.forest.fit import TREES, fit_forest, forest_seconds
from knn_gui.learning.learners.forest.proximity import Forest
from knn_gui.learning.learners.interface import Effort, Examples, Learner, Option, Options
from knn_gui.work import Work

ROUGH_TREES = 40


def _fit(examples: Examples, options: Options, work: Work, effort: Effort) -> Iterator[Forest]:
    trees = int(options["trees"])
    if effort is Effort.ROUGH:
        trees = min(trees, ROUGH_TREES)
    answers = examples.labels if examples.numbers is None else examples.numbers
    return fit_forest(examples.points, answers, trees, work, options["randomness"])


def _by_shared_leaves(distances: Floats) -> Floats:
    """Where no neighbor shares a leaf, all count alike."""
    return np.where(distances[:, :1] < 1, 1 - distances, 1.0)


FOREST = Learner(
    "forest",
    later("Forest"),
    later("A random forest makes two rows neighbors if its trees often put them in the same leaf."),
    (
        Option(
            "trees",
            later("Trees"),
            later("More trees give steadier neighbors, and take longer."),
            TREES,
            (1, 2000),
            slide=(10, 1000),
            whole=True,
        ),
        Option(
            "randomness",
            later("Random cuts"),
            later("The share of trees that cut at random places, which gives smoother neighborhoods."),
            0.0,
            (0, 1),
            rare=True,
        ),
    ),
    _fit,
    Forest,
    needs_classes=False,
    soft=_by_shared_leaves,
    trials=({"trees": 200, "randomness": 0.5},),
    handicap=0.0,
    seconds=lambda rows, width, options: forest_seconds(rows, width, int(options["trees"])),
)
