"""The metrics on offer, fixed and learned. The docks, the flags, Compare and the project format follow these tables."""

import math
from dataclasses import dataclass

from knn_gui.language import later
from knn_gui.learning.learners.forest import FOREST
from knn_gui.learning.learners.interface import Learner, Option
from knn_gui.learning.learners.lmnn import LMNN
from knn_gui.learning.learners.nca import NCA


@dataclass(frozen=True)
class Metric:
    title: str
    p: float | None  # the order of the norm; None leaves it to the user
    angular: bool = False  # only the direction of a row counts
    learned: bool = False


METRICS = {
    "euclidean": Metric(later("Euclidean"), 2.0),
    "manhattan": Metric(later("Manhattan"), 1.0),
    "minkowski": Metric(later("Minkowski"), None),
    "chebyshev": Metric(later("Chebyshev"), math.inf),
    "cosine": Metric(later("Cosine"), 2.0, angular=True),
}
LEARNERS: dict[str, Learner] = {}
DEFAULT_LEARNER = LMNN.name


def register(learner: Learner) -> None:
    LEARNERS[learner.name] = learner
    METRICS[learner.name] = Metric(learner.title, 2.0, learned=True)


def all_options() -> dict[str, Option]:
    return {option.name: option for learner in LEARNERS.values() for option in learner.options}


register(LMNN)
register(NCA)
register(FOREST)
