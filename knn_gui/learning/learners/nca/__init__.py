"""Neighborhood components analysis: a linear map under which a row's random neighbor is likely of its class."""

from collections.abc import Iterator

import numpy as np

from knn_gui.arrays import Floats
from knn_gui.language import later
from knn_gui.learning.encoders.principal import standard_units
from knn_gui.learning.learners.interface import Effort, Examples, Learner, Option, Options
from knn_gui.learning.learners.metric import LinearMap
from knn_gui.learning.learners.nca.fit import ROUNDS, fit_nca, nca_seconds
from knn_gui.work import Work

VECTOR_UNIT = 0.125  # A vector of length 1 then spreads as 64 standardized numbers do.


ROUGH_ROUNDS = 3


def _fit(examples: Examples, options: Options, work: Work, effort: Effort) -> Iterator[LinearMap]:
    """It learns on numbers with deviation 1, whatever the scaling."""
    points = examples.points
    units = np.where(examples.is_number, standard_units(points), 1.0)
    units[examples.is_vector] = VECTOR_UNIT
    points /= units
    rounds = ROUGH_ROUNDS if effort is Effort.ROUGH else ROUNDS
    return (metric.in_units(units) for metric in fit_nca(points, examples.labels, options["decay"], work, rounds))


def _by_nearness(distances: Floats) -> Floats:
    """exp(−distance), as in the training. Only the ratios count, so the nearest gets 1."""
    return np.exp(np.maximum(distances[:, :1] - distances, -700))


NCA = Learner(
    "nca",
    "NCA",
    later("NCA learns a map under which the rows near each row are likely to be of its class."),
    (
        Option(
            "decay",
            later("Simplicity"),
            later("Weight decay: how much a large map costs. Raise it if the metric learns noise."),
            1.0,
            (0, 1e6),
            slide=(0.1, 30),
        ),
    ),
    _fit,
    LinearMap,
    soft=_by_nearness,
    trials=({}, {"scaling": "quartiles", "decay": 0.3}),
    handicap=0.3,
    seconds=lambda rows, width, options: nca_seconds(rows, width),
)
