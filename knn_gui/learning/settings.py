"""The settings of a model and of its test. An impossible one cannot be constructed."""

import math
from collections.abc import Collection
from dataclasses import dataclass, fields, replace

from knn_gui.language import later, tr
from knn_gui.learning.metrics import METRICS
from knn_gui.messages import Code, Refusal

WEIGHTS = {"uniform": later("Equal"), "distance": later("By distance")}
SCALINGS = {"minmax": later("Min-max"), "standard": later("Standard"), "none": later("None")}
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
    sample: int | None = None  # LMNN learns from at most this many rows

    def __post_init__(self) -> None:
        _check_choice("metric", self.metric, METRICS)
        _check_choice("weights", self.weights, WEIGHTS)
        _check_choice("scaling", self.scaling, SCALINGS)
        _check_range("k", self.k, 1, 1_000_000)
        _check_range("p", self.p, 1, math.inf)
        _check_range("margin", self.margin, 1e-9, 1e9)
        _check_range("push", self.push, 1e-6, 1e6)
        _check_range("targets", self.targets, 1, 50)
        _check_range("passes", self.passes, 1, 50)
        _check_range("strength", self.strength, 0, 1)
        _check_range("dims", 1 if self.dims is None else self.dims, 1, 5_000)
        _check_range("sample", 10 if self.sample is None else self.sample, 10, 1_000_000)

    @property
    def order(self) -> float:
        return METRICS[self.metric].p or self.p

    @property
    def learned(self) -> bool:
        return METRICS[self.metric].learned

    @property
    def angular(self) -> bool:
        return METRICS[self.metric].angular

    @property
    def unit(self) -> float:
        """The margin only sets the unit, so models are built for margin 1 and their distances multiplied by this."""
        return math.sqrt(self.margin) if self.learned else 1.0

    def for_training(self) -> "Settings":
        """Only what changes the metric that LMNN learns."""
        kept = {name: getattr(self, name) for name in ("scaling", "push", "targets", "passes", "sample")}
        return Settings(metric="lmnn", **kept)

    def for_search(self) -> "Settings":
        """Only what changes the order of a row's neighbors."""
        if self.learned:
            return replace(self.for_training(), strength=self.strength, dims=self.dims)
        return Settings(metric=self.metric, scaling=self.scaling, p=2.0 if METRICS[self.metric].p else self.p)

    def euclidean(self) -> "Settings":
        return replace(self, metric="euclidean")

    def metric_title(self) -> str:
        title = tr(METRICS[self.metric].title)
        return title if METRICS[self.metric].p else f"{title} p = {self.p:g}"

    def flags(self) -> list[str]:
        """The command-line flags that give these settings: k, the metric, and whatever else is not the default."""
        meant = replace(self.for_search(), k=self.k, weights=self.weights, margin=self.margin if self.learned else 1)
        flags = []
        for field in fields(self):
            value = getattr(meant, field.name)
            if value != field.default or field.name in ("k", "metric"):
                flags += [("-" if len(field.name) == 1 else "--") + field.name, str(value).removesuffix(".0")]
        return flags


@dataclass(frozen=True)
class Protocol:
    """Which rows are tested, and by models of which other rows."""

    kind: str = "folds"
    folds: int = 5
    share: float = 0.2
    seed: int = 0

    def __post_init__(self) -> None:
        _check_choice("test", self.kind, TESTS)
        _check_range("folds", self.folds, 2, 1_000_000)
        _check_range("holdout", self.share, 0, 1)
        _check_range("seed", self.seed, 0, 2**31 - 1)

    @property
    def uses_all_rows(self) -> bool:
        """Whether the rows are tested by the model of all labelled rows."""
        return self.kind in ("loo", "file")

    def essentials(self) -> "Protocol":
        """Without the fields that this kind of test ignores."""
        needed = {"folds": ("folds", "seed"), "holdout": ("share", "seed"), "first": ("share",)}.get(self.kind, ())
        return Protocol(self.kind, **{name: getattr(self, name) for name in needed})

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
