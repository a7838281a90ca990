"""The settings of a model and of its test. An impossible one cannot be constructed."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace

from knn_gui.language import later, tr
from knn_gui.learning.learners.interface import PASSES, Learner, Options
from knn_gui.learning.metrics import DEFAULT_LEARNER, LEARNERS, METRICS, all_options
from knn_gui.learning.model.rule import Weighting, equal_votes, votes_by_distance
from knn_gui.messages import Code, Refusal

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
    strength: float = 1.0
    dims: int | None = None
    sample: int | None = None  # a learner learns from at most this many rows
    options: tuple[tuple[str, float], ...] = ()  # the learners' own, where they are not the default
    costs: tuple[tuple[str, float], ...] = ()  # what missing a row of a class costs, where that is given
    balanced: bool = False  # the other classes cost by their rarity, rather than 1
    adjust: bool = True  # a neighbor's number, for how it differs from the row

    def __post_init__(self) -> None:
        _check_choice("metric", self.metric, METRICS)
        _check_choice("weights", self.weights, ALL_WEIGHTS)
        _check_choice("scaling", self.scaling, SCALINGS)
        _check_range("k", self.k, 1, 1_000_000)
        _check_range("p", self.p, 1, math.inf)
        _check_range("strength", self.strength, 0, 1)
        _check_range("dims", 1 if self.dims is None else self.dims, 1, 5_000)
        _check_range("sample", 10 if self.sample is None else self.sample, 10, 1_000_000)
        for name, value in self.options:
            _check_range(name, value, *all_options()[name].limits)
        for _, cost in self.costs:
            _check_range("cost", cost, 1e-6, 1e6)
        if self.weights == "soft" and not has_soft_votes(self.metric):
            able = [name for name in LEARNERS if has_soft_votes(name)]
            raise Refusal(Code.NO_SOFT_VOTES(metric=self.metric, learners=able))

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
    def has_costs(self) -> bool:
        return bool(self.costs) or self.balanced

    @property
    def angular(self) -> bool:
        return METRICS[self.metric].angular

    @property
    def squared_unit(self) -> float:
        """A margin only sets the unit. Metrics are learned for margin 1, and their objective is multiplied by this."""
        options = self.learner.options if self.learned else ()
        return math.prod((self.option(option.name) for option in options if option.sets_unit), start=1.0)

    @property
    def unit(self) -> float:
        """What their distances are multiplied by."""
        return math.sqrt(self.squared_unit)

    @property
    def passes(self) -> int:
        return int(self.option(PASSES.name)) if self.learned and PASSES in self.learner.options else 1

    @property
    def weighting(self) -> Weighting:
        if self.weights == "soft" and self.learner.soft:
            return self.learner.soft
        return votes_by_distance if self.weights == "distance" else equal_votes

    def option(self, name: str) -> float:
        """Of any learner."""
        return dict(self.options).get(name, all_options()[name].default)

    def own_options(self) -> Options:
        return {option.name: self.option(option.name) for option in self.learner.options}

    def values(self) -> dict[str, object]:
        """Every field and option, as `changed` takes them."""
        fields = {name: value for name, value in vars(self).items() if name != "options"}
        return fields | {name: self.option(name) for name in all_options()}

    def changed(self, **changes: object) -> "Settings":
        """Like `replace`, for the learners' options too. Soft votes give way to a metric that has none."""
        fields = vars(self).copy()
        fields.update(self.options, **changes)
        options = {name: fields.pop(name) for name in fields.keys() - vars(self).keys()}
        fields["options"] = tuple(sorted(pair for pair in options.items() if pair[1] != all_options()[pair[0]].default))
        if self.weights == "soft" and "weights" not in changes and not has_soft_votes(fields["metric"]):
            fields["weights"] = "distance"
        return Settings(**fields)

    def in_unit_of(self, other: "Settings") -> "Settings":
        return self.changed(**{name: other.option(name) for name, each in all_options().items() if each.sets_unit})

    def for_training(self) -> "Settings":
        """Only what changes the metric that is learned."""
        kept = {option.name for option in self.learner.options if not option.sets_unit}
        options = tuple((name, value) for name, value in self.options if name in kept)
        return Settings(metric=self.learner.name, scaling=self.scaling, sample=self.sample, options=options)

    def for_search(self) -> "Settings":
        """Only what changes the order of a row's neighbors."""
        if self.linear:
            return replace(self.for_training(), strength=self.strength, dims=self.dims)
        if self.learned:
            return self.for_training()
        return Settings(metric=self.metric, scaling=self.scaling, p=2.0 if METRICS[self.metric].p else self.p)

    def euclidean(self) -> "Settings":
        return self.changed(metric="euclidean")

    def short_title(self) -> str:
        title = tr(METRICS[self.metric].title)
        return title if METRICS[self.metric].p else f"{title} p = {self.p:g}"

    def applicable(self) -> list[str]:
        """The names of the settings that have an effect under this metric, apart from costs and adjusting."""
        names = ["k", "metric"] if METRICS[self.metric].p else ["k", "metric", "p"]
        names += ["weights", "scaling"]
        if self.learned:
            names += self.own_options()
            names += ["strength", "dims", "sample"] if self.linear else ["sample"]
        return names

    def flags(self, complete: bool = False) -> list[str]:
        """The command-line flags that give these settings: k, the metric, and whatever else is not the default.

        The `complete` list has the defaults too, so that it overrules a project's own settings.
        """
        flags, values, defaults = [], self.values(), Settings().values()
        for name in self.applicable():
            if complete or values[name] != defaults[name] or name in ("k", "metric"):
                flags += [flag_name(name), "all" if values[name] is None else str(values[name]).removesuffix(".0")]
        if not self.adjust:
            flags.append("--no-adjust")
        costs = [f"{name}={str(cost).removesuffix('.0')}" for name, cost in self.costs]
        if self.balanced:
            costs.insert(0, "balanced")
        if complete and not costs:
            costs.append("none")
        for cost in costs:
            # Apart from its flag, a class such as -1 would be taken for a flag itself.
            flags += [f"--cost={cost}"] if cost.startswith("-") else ["--cost", cost]
        return flags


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
    copies_together: bool | None = None  # Whether a row's copies count as its group. None leaves it to `judge_copies`.

    def __post_init__(self) -> None:
        _check_choice("test", self.kind, TESTS)
        _check_range("folds", self.folds, 2, 1_000_000)
        _check_range("holdout", self.share, 0, 1)
        _check_range("seed", self.seed, 0, 2**31 - 1)

    def for_learning(self) -> "Validation | None":
        """The splits that a learner is trained on. None if the metric of all rows serves."""
        if self.kind == "loo":
            return Validation(copies_together=self.copies_together)
        return None if self.kind == "file" else self.essentials()

    def on_table(self) -> "Validation":
        """Itself or, in the place of a second file, leave-one-out."""
        return Validation("loo", copies_together=self.copies_together) if self.kind == "file" else self

    def essentials(self) -> "Validation":
        """Without the fields that this kind of test ignores."""
        needed = {"folds": ("folds", "seed"), "holdout": ("share", "seed"), "first": ("share",)}.get(self.kind, ())
        return Validation(self.kind, **{name: getattr(self, name) for name in (*needed, "copies_together")})

    def title(self) -> str:
        if self.kind == "folds":
            return tr("{folds}-fold cross-validation", folds=self.folds)
        return tr(TESTS[self.kind]) + ("" if self.kind in ("loo", "file") else f" ({100 * self.share:g}%)")


def _check_range(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise Refusal(Code.BAD_SETTING(name=name, low=f"{low:,.10g}", high=f"{high:,.10g}", value=value))


def _check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise Refusal(Code.BAD_CHOICE(name=name, choices=list(choices)))
