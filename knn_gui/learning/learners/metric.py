"""What a learner yields: any learned metric, and the linear map that most of them are."""

from dataclasses import dataclass, replace

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.learning.encoders.principal import leading_directions
from knn_gui.learning.model.search import Distance

TOLERANCE = 1e-3


@dataclass(frozen=True, eq=False, kw_only=True)
class LearnedMetric:
    """A frozen dataclass of arrays and numbers, so that a project can hold it."""

    rows: Ints  # that it learned from
    finished: bool = False

    @property
    def linear(self) -> "LinearMap | None":
        """Itself, if it has a matrix and steps to show."""
        return None

    def distance(self, strength: float = 1.0, dims: int | None = None) -> Distance:
        raise NotImplementedError

    def check(self) -> None:
        """Raise ValueError unless the parts fit together, as those from a damaged project may not."""


@dataclass(frozen=True, eq=False)
class TrainingStep:
    """The best metric so far, for margin 1."""

    transform: Floats
    objective: float
    bound: float
    impostors: int
    pass_number: int = 1
    pull: float | None = None  # the part of the objective that is not the push, where that is known
    crowded_rows: int | None = None  # rows with an impostor; `impostors` counts pairs

    @property
    def gap(self) -> float:
        """How far above the optimum the objective can be, as a share of it (or of one margin, if that is more)."""
        return max(0.0, self.objective - self.bound) / max(self.objective, 1.0)


@dataclass(frozen=True, eq=False)
class LinearMap(LearnedMetric):
    steps: tuple[TrainingStep, ...]
    targets: Ints  # in the last pass, as positions in `rows`
    spread: Floats  # the covariance of those rows, after `reduction`
    reduction: Floats | None  # principal directions, as rows, if there were too many features
    before: TrainingStep | None = None  # strength 0, measured with the first pass's targets

    @property
    def linear(self) -> "LinearMap":
        return self

    def distance(self, strength: float = 1.0, dims: int | None = None) -> Distance:
        return Distance(transform=self.mapping(strength, dims))

    def check(self) -> None:
        width = len(self.spread)
        maps_fit = bool(self.steps) and all(step.transform.shape == (width, width) for step in self.history)
        reduction_fits = self.reduction is None or (self.reduction.ndim == 2 and len(self.reduction) == width)
        targets_fit = self.targets.max(initial=-1) < len(self.rows) == len(self.targets)
        if not (maps_fit and reduction_fits and targets_fit and self.spread.shape == (width, width)):
            raise ValueError("inconsistent metric")

    @property
    def last(self) -> TrainingStep:
        return self.steps[-1]

    @property
    def history(self) -> tuple[TrainingStep, ...]:
        """The steps to replay, led by "before" once that has been measured."""
        return (self.before, *self.steps) if self.before else self.steps

    @property
    def first_number(self) -> int:
        """Of the first step in the history. "Before" is 0, so that measuring it renumbers nothing."""
        return 0 if self.before else 1

    def up_to(self, step: int) -> "LinearMap":
        """As it stood at that place in its history."""
        return replace(self, steps=self.history[: step + 1], before=None)

    def in_units(self, units: Floats) -> "LinearMap":
        """What was learned on points / units, as a metric of the points themselves."""
        if self.reduction is not None:
            return replace(self, reduction=self.reduction / units)
        steps = tuple(replace(step, transform=step.transform / units) for step in self.steps)
        before = self.before and replace(self.before, transform=self.before.transform / units)
        return replace(self, steps=steps, before=before, spread=self.spread * np.outer(units, units))

    def even_scale(self) -> float:
        """The c for which c·I gives the rows the same total variance as the learned map does."""
        transform = self.last.transform
        variance = max(0.0, np.vdot(transform @ self.spread, transform))  # Rounding can take none to less.
        return float(np.sqrt(variance / np.trace(self.spread))) or 1.0

    def mapping(self, strength: float = 1.0, dims: int | None = None) -> Floats:
        """The matrix that maps scaled points: (1 − s)·c·I + s·M^½, cut to its `dims` leading principal directions."""
        # At full strength L gives the same distances as M^½, and keeps its accuracy when the units differ wildly.
        matrix = self.last.transform
        if strength < 1:
            _, sizes, axes = np.linalg.svd(matrix)
            matrix = (axes.T * (strength * sizes)) @ axes + (1 - strength) * self.even_scale() * np.eye(len(axes))
        if dims is not None and dims < len(matrix):
            matrix = leading_directions(matrix @ self.spread @ matrix.T, dims) @ matrix
        return matrix if self.reduction is None else matrix @ self.reduction
