"""The table of learners. The docks, the flags, Compare and the project format all follow it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Protocol

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.language import later
from knn_gui.learning.learners.forest.fit import TREES, fit_forest, forest_seconds
from knn_gui.learning.learners.forest.trees import Forest
from knn_gui.learning.learners.lmnn.fit import fit_lmnn, lmnn_seconds
from knn_gui.learning.learners.metric import TOLERANCE, LinearMap
from knn_gui.learning.learners.nca.fit import ROUNDS, fit_nca, nca_seconds
from knn_gui.learning.model.distances import METRICS, Metric
from knn_gui.learning.model.index.exact import Neighbors
from knn_gui.work import UNWATCHED, Work

ROUGH_TOLERANCE = 0.03
ROUGH_TREES = 40


class Effort(Enum):
    ROUGH = auto()  # the model only ranks settings
    FULL = auto()
    WATCHED = auto()  # its steps will be shown


class LearnedMetric(Protocol):
    """What a learner yields: a frozen dataclass of arrays and numbers, so that a project can hold it."""

    @property
    def rows(self) -> Ints: ...

    @property
    def finished(self) -> bool: ...


class Space(Protocol):
    """The rows that vote, under a metric that is no linear map. Such a result has the method `space(points, work)`."""

    def search(self, queries: Floats, k: int, own: Ints | None = None, work: Work = UNWATCHED) -> Neighbors:
        """As `Index.search`."""

    def embed(self, points: Floats, work: Work = UNWATCHED) -> Floats:
        """Shape (points, any): coordinates to draw."""

    def contributions(self, point: Floats, neighbors: Floats) -> Floats:
        """Shape (coordinates,): each one's share in making these rows neighbors."""


Options = Mapping[str, float]
Soft = Callable[[Floats], Floats]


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
    trains: bool = True  # a new value needs a new training


@dataclass(frozen=True)
class Learner:
    name: str
    title: str
    purpose: str
    options: tuple[Option, ...]
    # Takes points (rows, coordinates) and labels (rows,). Yields the metric after each step, the last one finished.
    fit: Callable[[Floats, Ints, Options, Work, Effort], Iterator[LearnedMetric]]
    result: type[Any] = LinearMap  # which is a linear map
    proven: bool = False  # its steps have targets, impostors and a lower bound
    standardized: bool = False  # it learns on numbers with deviation 1, whatever the scaling
    soft: Soft | None = None  # its own vote weights, from distances of shape (queries, k)
    trials: tuple[Mapping[str, Any], ...] = ({},)  # the changes of settings that Compare tries
    handicap: float = 1.0  # in Compare, in standard errors: what its best trial is taken to owe to luck
    seconds: Callable[[int, int, Options], float] = lambda rows, width, options: 0.0

    @property
    def linear(self) -> bool:
        """Whether it has a matrix, a ball, a strength and dimensions."""
        return issubclass(self.result, LinearMap)


LEARNERS: dict[str, Learner] = {}
DEFAULT_LEARNER = "lmnn"


def register(learner: Learner) -> None:
    LEARNERS[learner.name] = learner
    METRICS.setdefault(learner.name, Metric(learner.title, 2.0, learned=True))


def all_options() -> dict[str, Option]:
    return {option.name: option for learner in LEARNERS.values() for option in learner.options}


def _fit_lmnn(points: Floats, labels: Ints, options: Options, work: Work, effort: Effort) -> Iterator[LinearMap]:
    tolerance = ROUGH_TOLERANCE if effort is Effort.ROUGH else TOLERANCE
    push, targets, passes = options["push"], int(options["targets"]), int(options["passes"])
    return fit_lmnn(points, labels, push, targets, passes, work, tolerance, effort is Effort.WATCHED)


register(
    Learner(
        "lmnn",
        "LMNN",
        later("LMNN pulls each row's nearest classmates in, and pushes the other classes out past a margin."),
        (
            Option(
                "margin",
                later("Margin"),
                later("The gap to keep around each row, in squared distance. It sets the unit, and changes no class."),
                1.0,
                (1e-9, 1e9),
                slide=(0.1, 10),
                trains=False,
            ),
            Option(
                "push",
                later("Push"),
                later("How much pushing impostors out counts against pulling targets in."),
                1.0,
                (1e-6, 1e6),
                slide=(0.1, 10),
            ),
            Option(
                "targets",
                later("Targets"),
                later("How many rows of its own class each row is pulled toward. It is separate from k."),
                3,
                (1, 50),
                slide=(1, 20),
                whole=True,
            ),
            Option(
                "passes",
                later("Passes"),
                later("Each further pass picks the targets again, under the metric learned so far."),
                1,
                (1, 50),
                whole=True,
                rare=True,
            ),
        ),
        _fit_lmnn,
        proven=True,
        trials=tuple({"passes": passes, "strength": strength} for passes in (1, 3, 6) for strength in (0.25, 0.5, 1.0)),
        seconds=lambda rows, width, options: lmnn_seconds(rows, width) * options["passes"],
    )
)


def _fit_nca(points: Floats, labels: Ints, options: Options, work: Work, effort: Effort) -> Iterator[LinearMap]:
    return fit_nca(points, labels, options["decay"], work, ROUNDS // 2 if effort is Effort.ROUGH else ROUNDS)


def _by_nearness(distances: Floats) -> Floats:
    """exp(−distance), as in the training. Only the ratios count, so the nearest gets 1."""
    return np.exp(np.maximum(distances[:, :1] - distances, -700))


register(
    Learner(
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
        _fit_nca,
        standardized=True,
        soft=_by_nearness,
        trials=({}, {"scaling": "quartiles", "decay": 0.3}),
        handicap=0.3,
        seconds=lambda rows, width, options: nca_seconds(rows, width),
    )
)


def _fit_forest(points: Floats, labels: Ints, options: Options, work: Work, effort: Effort) -> Iterator[Forest]:
    trees = int(options["trees"])
    return fit_forest(
        points, labels, min(trees, ROUGH_TREES) if effort is Effort.ROUGH else trees, work, options["randomness"]
    )


def _by_shared_leaves(distances: Floats) -> Floats:
    return 1 - distances


register(
    Learner(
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
        _fit_forest,
        result=Forest,
        soft=_by_shared_leaves,
        trials=({"trees": 200, "randomness": 0.5},),
        handicap=0.0,
        seconds=lambda rows, width, options: forest_seconds(rows, width, int(options["trees"])),
    )
)
