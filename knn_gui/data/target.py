"""What is predicted: a class, or a number."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from knn_gui import limits
from knn_gui.arrays import Floats, Ints, Values
from knn_gui.data.table import Column, Kind
from knn_gui.data.values.categories import NONE

# A look is a color and a shape. Those of the classes are their labels, and the shades of the color scale follow.
FIRST_SHADE, SHADES = limits.CLASSES, 64
PARTS = 5  # that a number is cut into, wherever classes are needed
SCALE_ENDS = 0.02, 0.98  # quantiles, so that one outlier does not give all other rows one color


ROUNDING = 1e-14  # of a number


def miss_sizes(predicted: Values | float, actual: Values) -> Floats:
    """The mean of equal numbers can differ from them in its last digit, which is no miss."""
    sizes = np.abs(predicted - actual)
    return np.where(sizes <= ROUNDING * np.abs(actual), 0.0, sizes)


FEW_NUMBERS, MOST_COLORED = 6, 20


@dataclass(frozen=True, eq=False)
class Target:
    """Classes. A row's *value* is its label, and so is its look."""

    names: tuple[str, ...]
    labels: Ints  # for each row, a position in `names`, or NONE. Folds are dealt by them, and LMNN learns from them.

    @property
    def values(self) -> Values:
        return self.labels

    @cached_property
    def looks(self) -> Ints:
        return self.looks_of(self.values)

    def looks_of(self, values: Values) -> Ints:
        return values

    def text(self, value: float) -> str:
        """Empty for no value."""
        return "" if value == NONE else self.names[int(value)]

    def as_given(self, values: Values) -> Values:
        """As a program gets them: the names of classes, or numbers."""
        return np.array([*self.names, None], object)[values]

    def guess(self, rows: Ints) -> float:
        """The best answer that needs no features, going by these rows."""
        return int(np.bincount(self.labels[rows]).argmax())

    def guesses(self, train: Ints, test: Ints) -> Values | float:
        """For the tested rows, which may be among those that train."""
        return self.guess(train)

    def misses(self, predicted: Values | float, actual: Values) -> Floats:
        """How wrong each answer is. `predicted` may have a leading axis."""
        return np.asarray(predicted != actual, float)


@dataclass(frozen=True, eq=False)
class NumberTarget(Target):
    """Its `names` and `labels` are those of its fifths."""

    numbers: Floats  # NaN for a row that has none
    scale: tuple[float, float]  # the numbers at the ends of the color scale
    decimals: int  # that tell its numbers apart
    unit: str

    @staticmethod
    def of(numbers: Floats, training: Floats, unit: str = "") -> "NumberTarget":
        """`training` holds those of the numbers that it may go by. They must not all be the same."""
        low, high = np.quantile(training, SCALE_ENDS).tolist()
        if low == high:
            low, high = float(training.min()), float(training.max())
        decimals = max(0, round(2.6 - math.log10(high - low)))
        cuts = even_cuts(training, PARTS)
        labels = np.where(np.isnan(numbers), NONE, np.searchsorted(cuts, numbers, side="right")).astype(np.int32)
        return NumberTarget(range_names(cuts), labels, numbers, _rounded_ends(low, high), decimals, unit)

    @property
    def values(self) -> Values:
        return self.numbers

    def looks_of(self, values: Values) -> Ints:
        low, high = self.scale
        shades = ((np.nan_to_num(values).clip(low, high) - low) / (high - low) * (SHADES - 1)).round()
        return np.where(np.isnan(values), NONE, FIRST_SHADE + shades.astype(np.int32))

    def text(self, value: float, sign: str = "") -> str:
        if math.isnan(value):
            return ""
        is_readable = self.decimals < 7 and abs(value) < 1e13
        return format(value, f"{sign}z,.{self.decimals}f" if is_readable else f"{sign}.4g")

    def as_given(self, values: Values) -> Values:
        return values

    def guess(self, rows: Ints) -> float:
        return float(np.median(self.numbers[rows]))

    def guesses(self, train: Ints, test: Ints) -> Values | float:
        """A row that trains too gets the median of the others."""
        if test[0] not in train:
            return self.guess(train)
        ordered = np.sort(self.numbers[train])
        own, middle = (
            np.searchsorted(ordered, self.numbers[test]),
            np.array([[len(train) // 2 - 1], [(len(train) - 1) // 2]]),
        )
        return np.asarray(ordered[middle + (middle >= own)].mean(axis=0))

    def misses(self, predicted: Values | float, actual: Values) -> Floats:
        return miss_sizes(predicted, actual)

    def with_unit(self, text: str) -> str:
        if self.unit in ("$", "£", "¥"):
            return self.unit + text
        return text + self.unit if self.unit in ("", "%") else f"{text}\xa0{self.unit}"


def coloring(column: Column, rows: int) -> Target:
    """Any column as colors: a scale for a measurement, else one for each of the commonest values.

    Of the `rows`, those past the column's end have none.
    """
    beyond = 0, rows - len(column.cells)
    if column.kind is Kind.NUMBER and column.distinct_numbers > FEW_NUMBERS:
        numbers = column.numbers.values
        return NumberTarget.of(np.pad(numbers, beyond, constant_values=np.nan), numbers[~np.isnan(numbers)])
    values = column.categories.tidied(keep_case=False)
    rare = np.argsort(-values.counts(), kind="stable")[MOST_COLORED:]
    values = values.without({values.names[code] for code in rare.tolist()})
    return Target(values.names, np.pad(values.codes, beyond, constant_values=NONE))


def even_cuts(numbers: Floats, parts: int) -> tuple[float, ...]:
    """Ascending numbers among these, which cut them into about equal parts. Ties can leave fewer, but at least two."""
    cuts = np.unique(np.quantile(numbers, np.arange(1, parts) / parts, method="higher"))
    above_least = cuts[cuts > numbers.min()].tolist()
    return tuple(above_least or [float(numbers[numbers > numbers.min()].min())])


def proposed_cuts(numbers: Floats, parts: int) -> tuple[float, ...]:
    """Even cuts, as round as they can be without moving more than a few rows."""
    ordered, cuts = np.sort(numbers), set()
    for cut in even_cuts(ordered, parts):
        for digits in (*range(1, 7), 12):
            rounded = float(f"{cut:.{digits}g}")
            below, below_rounded = np.searchsorted(ordered, [cut, rounded])
            if abs(below - below_rounded) <= 0.03 * len(ordered) and 0 < below_rounded < len(ordered):
                break
        cuts.add(rounded)
    return tuple(sorted(cuts))


def range_names(cuts: Sequence[float]) -> tuple[str, ...]:
    marks = [f"{cut:.12g}" for cut in cuts]
    return (f"< {marks[0]}", *(f"≥ {low}, < {high}" for low, high in pairwise(marks)), f"≥ {marks[-1]}")


def _rounded_ends(low: float, high: float) -> tuple[float, float]:
    step = 10.0 ** math.floor(math.log10((high - low) / 4))
    return math.floor(low / step) * step, math.ceil(high / step) * step
