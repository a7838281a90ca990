"""The settings of a model and of its test. An impossible one cannot be constructed."""

import math
from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from typing import Any

from knn_gui.language import later, tr
from knn_gui.learning.metrics import DEFAULT_LEARNER, LEARNERS, Learner, all_options
from knn_gui.learning.model.distances import METRICS
from knn_gui.learning.model.rule import Weighting
from knn_gui.messages import Code, ModelCode, Refusal

# Every metric takes the WEIGHTS. Soft votes need a learner that has a weighting of its own.
WEIGHTS = {"uniform": later("Equal"), "distance": later("By distance")}
ALL_WEIGHTS = WEIGHTS | {"soft": later("Soft")}
SCALINGS = {
    "minmax": later("Min-max"),
    "standard": later("Standard"),
    "none": later("None"),
    "quartiles": later("Quartiles"),
}
TESTS = {
    "folds": later("Cross-validation"),
    "holdout": later("Random hold-out"),
    "first": later("First rows"),
    "loo": later("Leave-one-out"),
    "file": later("Second file"),
}


@dataclass(frozen=True)
class Settings:
    k: int = 3
    metric: str = "euclidean"
    p: float = 2.0
    weights: str = "uniform"
    scaling: str = "minmax"
    margin: float = 1.0
    push: float = 1.0
    targets: int = 3
    passes: int = 1
    strength: float = 1.0
    dims: int | None = None
    sample: int | None = None  # a learner learns from at most this many rows
    extra: tuple[tuple[str, float], ...] = ()  # the learners' options that have no field here, where not the default
    costs: tuple[tuple[str, float], ...] = ()  # what missing a row of a class costs, where that is given
    balanced: bool = False  # the other classes cost by their rarity, rather than 1

    def __post_init__(self) -> None:
        _check_choice("metric", self.metric, METRICS)
        _check_choice("weights", self.weights, ALL_WEIGHTS)
        _check_choice("scaling", self.scaling, SCALINGS)
        _check_range("k", self.k, 1, 1_000_000)
        _check_range("p", self.p, 1, math.inf)
        _check_range("strength", self.strength, 0, 1)
        _check_range("dims", 1 if self.dims is None else self.dims, 1, 5_000)
        _check_range("sample", 10 if self.sample is None else self.sample, 10, 1_000_000)
        for name, option in all_options().items():
            _check_range(name, self.option(name), *option.limits)
        for _, cost in self.costs:
            _check_range("cost", cost, 1e-6, 1e6)
        if self.learned:
            _check_choice("metric", self.metric, LEARNERS)
        if self.weights == "soft" and not has_soft_votes(self.metric):
            able = [name for name in LEARNERS if has_soft_votes(name)]
            raise Refusal(ModelCode.NO_SOFT_VOTES(metric=self.metric, learners=able))

    @property
    def order(self) -> float:
        return METRICS[self.metric].p or self.p

    @property
    def learned(self) -> bool:
        return METRICS[self.metric].learned

    @property
    def learner(self) -> Learner:
        """The metric's own or, beside a fixed metric, the one that Train would pick."""
        return LEARNERS[self.metric if self.learned else DEFAULT_LEARNER]

    @property
    def linear(self) -> bool:
        """Whether the metric is a learned linear map, and so has a strength and dimensions."""
        return self.learned and self.learner.linear

    @property
    def angular(self) -> bool:
        return METRICS[self.metric].angular

    @property
    def unit(self) -> float:
        """The margin only sets the unit, so models are built for margin 1 and their distances multiplied by this."""
        return math.sqrt(self.options().get("margin", 1.0)) if self.learned else 1.0

    @property
    def weighting(self) -> Weighting:
        return self.learner.soft if self.weights == "soft" and self.learner.soft else self.weights

    def option(self, name: str) -> Any:
        """A field, or any learner's option."""
        return getattr(self, name) if name in _FIELDS else dict(self.extra).get(name, all_options()[name].default)

    def options(self) -> dict[str, float]:
        """The learner's own."""
        return {option.name: self.option(option.name) for option in self.learner.options}

    def changed(self, **changes: Any) -> "Settings":
        """Like `replace`, for the learners' options too. Soft votes give way to a metric that has none."""
        own = {name: value for name, value in changes.items() if name in _FIELDS}
        extra = dict(own.pop("extra", self.extra)) | {name: changes[name] for name in changes.keys() - _FIELDS}
        if self.weights == "soft" and not has_soft_votes(own.get("metric", self.metric)):
            own.setdefault("weights", "distance")
        unusual = sorted((name, value) for name, value in extra.items() if value != all_options()[name].default)
        return replace(self, **own, extra=tuple(unusual))

    def for_training(self) -> "Settings":
        """Only what changes the metric that is learned."""
        kept = {option.name: self.option(option.name) for option in self.learner.options if option.trains}
        return Settings(metric=self.learner.name, scaling=self.scaling, sample=self.sample).changed(**kept)

    def for_search(self) -> "Settings":
        """Only what changes the order of a row's neighbors."""
        if self.linear:
            return replace(self.for_training(), strength=self.strength, dims=self.dims)
        if self.learned:
            return self.for_training()
        return Settings(metric=self.metric, scaling=self.scaling, p=2.0 if METRICS[self.metric].p else self.p)

    def euclidean(self) -> "Settings":
        return self.changed(metric="euclidean")

    def metric_title(self) -> str:
        title = tr(METRICS[self.metric].title)
        return title if METRICS[self.metric].p else f"{title} p = {self.p:g}"

    def short_title(self) -> str:
        return tr(self.learner.title) if self.learned else self.metric_title()

    def applicable(self) -> list[str]:
        """The names of the settings that have an effect under this metric, costs apart."""
        names = ["k", "metric", *["p"] * (METRICS[self.metric].p is None), "weights", "scaling"]
        if self.learned:
            names += [*self.options(), *["strength", "dims"] * self.linear, "sample"]
        return names

    def flags(self, complete: bool = False) -> list[str]:
        """The command-line flags that give these settings: k, the metric, and whatever else is not the default.

        The `complete` list has the defaults too, so that it overrules a project's own settings.
        """
        flags, default = [], Settings()
        for name in self.applicable():
            value = self.option(name)
            if complete or value != default.option(name) or name in ("k", "metric"):
                flags += [flag_name(name), "all" if value is None else str(value).removesuffix(".0")]
        costs = ["balanced"] * self.balanced + [f"{name}={str(cost).removesuffix('.0')}" for name, cost in self.costs]
        for cost in costs or ["none"] * complete:
            # Apart from its flag, a class such as -1 would be taken for a flag itself.
            flags += [f"--cost={cost}"] if cost.startswith("-") else ["--cost", cost]
        return flags


_FIELDS = frozenset(field.name for field in fields(Settings))


def has_soft_votes(metric: str) -> bool:
    return metric in LEARNERS and LEARNERS[metric].soft is not None


def flag_name(setting: str) -> str:
    return ("-" if len(setting) == 1 else "--") + setting


@dataclass(frozen=True)
class Validation:
    """Which rows are tested, and by models of which other rows."""

    kind: str = "folds"
    folds: int = 5
    share: float = 0.2
    seed: int = 0
    copies_together: bool = False  # a row's copies and near copies count as its group

    def __post_init__(self) -> None:
        _check_choice("test", self.kind, TESTS)
        _check_range("folds", self.folds, 2, 1_000_000)
        _check_range("holdout", self.share, 0, 1)
        _check_range("seed", self.seed, 0, 2**31 - 1)

    @property
    def uses_all_rows(self) -> bool:
        """Whether the rows are tested by the model of all labelled rows."""
        return self.kind in ("loo", "file")

    def essentials(self) -> "Validation":
        """Without the fields that this kind of test ignores."""
        needed = {"folds": ("folds", "seed"), "holdout": ("share", "seed"), "first": ("share",)}.get(self.kind, ())
        return Validation(self.kind, **{name: getattr(self, name) for name in (*needed, "copies_together")})

    def title(self) -> str:
        if self.kind == "folds":
            return tr("{folds}-fold cross-validation", folds=self.folds)
        return tr(TESTS[self.kind]) + ("" if self.uses_all_rows else f" ({100 * self.share:g}%)")


def _check_range(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise Refusal(Code.BAD_SETTING(name=name, low=f"{low:,.10g}", high=f"{high:,.10g}", value=value))


def _check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise Refusal(Code.BAD_CHOICE(name=name, choices=list(choices)))
