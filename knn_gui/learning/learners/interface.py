"""What a learner is given, and what it says of itself. Shared code asks what one can do, never which it is."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.language import later
from knn_gui.learning.learners.metric import LearnedMetric, LinearMap
from knn_gui.learning.model.rule import Weighting
from knn_gui.messages import Code, Refusal
from knn_gui.work import Work

Options = Mapping[str, float]


class Effort(Enum):
    ROUGH = auto()  # the model only ranks settings
    FULL = auto()
    WATCHED = auto()  # its steps will be shown


@dataclass(frozen=True, eq=False)
class Examples:
    points: Floats  # shape (rows, coordinates); the learner's own copy, which it may change
    labels: Ints
    is_number: Bools  # per coordinate: a whole number column
    is_vector: Bools  # per coordinate: part of a text's or a picture's vector
    # Where a number is predicted, shape (rows, 2): itself, and what adjusting leaves of it.
    numbers: Floats | None = None


@dataclass(frozen=True)
class Option:
    """A learner's own setting. Its flag is --name."""

    name: str
    title: str
    tip: str
    default: float
    limits: tuple[float, float]
    slide: tuple[float, float] | None = None  # the useful part of the range, for a slider
    whole: bool = False
    rare: bool = False  # behind "More"
    sets_unit: bool = False  # Its root only multiplies the distances, so a new value needs no new training.


# A learner that takes this numbers its steps by pass, so that one training serves every smaller count.
PASSES = Option(
    "passes",
    later("Passes"),
    later("Each further pass picks the targets again, under the metric learned so far."),
    1,
    (1, 50),
    whole=True,
    rare=True,
)


@dataclass(frozen=True)
class Learner:
    name: str
    title: str
    purpose: str
    options: tuple[Option, ...]
    fit: Callable[[Examples, Options, Work, Effort], Iterator[LearnedMetric]]  # after each step, the last finished
    result: type[LearnedMetric]
    has_targets: bool = False  # it pulls target neighbors in, and pushes impostors out
    has_bound: bool = False  # each step proves a lower bound
    needs_classes: bool = True  # or else it can learn from a number itself
    soft: Weighting | None = None  # its own votes
    trials: tuple[Mapping[str, float | str], ...] = ({},)  # the changes of settings that Compare tries
    handicap: float = 1.0  # in Compare, in standard errors: what its best trial is taken to owe to luck
    seconds: Callable[[int, int, Options], float] = lambda rows, width, options: 0.0

    @property
    def linear(self) -> bool:
        """Whether it has a matrix, a ball, a strength and dimensions."""
        return issubclass(self.result, LinearMap)

    def gap(self, metric: LearnedMetric | None) -> float | None:
        """How far from the optimum its metric can be, if it proves that."""
        return metric.linear.last.gap if self.has_bound and metric and metric.linear else None


def check_learnable(points: Floats, labels: Ints, learner: str) -> None:
    """For a learner that brings classmates together."""
    sizes = np.bincount(labels)
    if np.count_nonzero(sizes) < 2 or sizes.max() < 2:
        raise Refusal(Code.TOO_FEW_TO_LEARN(learner=learner))
    if not np.ptp(points, axis=0).any():
        raise Refusal(Code.ALL_CONSTANT())
