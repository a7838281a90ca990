"""What each neighbor counts as, where a number is predicted: docs/methods.md, "Predicting a number"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks, parts_of, sample_of
from knn_gui.data.values.compact import Compact
from knn_gui.learning.model.rule import Neighbors
from knn_gui.work import UNWATCHED, Work

MOST_TERMS = 500
MOST_FLAGS = 30  # of one category: its commonest values
FITTED_ROWS = 4000
PARTS = 10
PENALTIES = np.geomspace(0.01, 1000, 16)
REACH = 0.5  # How far past the training rows a line is followed, in lengths of their range.


@dataclass(frozen=True, eq=False)
class Terms:
    """Those that one column gives the additive model: a line that can bend at the quartiles, or a flag per value."""

    feature: int
    marks: Floats  # where each line starts, or the category that each flag stands for
    ends: tuple[float, float] | None = None  # of a number
    deviation: float = 1.0
    median: float = np.nan

    @staticmethod
    def of_numbers(feature: int, values: Floats, bends: bool) -> "Terms | None":
        known = np.sort(values[~np.isnan(values)])
        if not len(known) or (span := float(known[-1] - known[0])) == 0:
            return None
        low, *quartiles, high = np.interp(np.linspace(0, len(known) - 1, 5), np.arange(len(known)), known).tolist()
        inner = sorted({each for each in quartiles if low < each < high}) if bends else []
        ends = low - REACH * span, high + REACH * span
        return Terms(
            feature, np.array([ends[0], *inner]), ends, span * float(((known - low) / span).std()), quartiles[1]
        )

    @staticmethod
    def of_categories(feature: int, values: Floats) -> "Terms | None":
        counts = np.bincount(values[~np.isnan(values)].astype(np.intp))
        common = np.argsort(-counts, kind="stable")[:MOST_FLAGS]
        common = common[(counts[common] > 0) & (counts[common] < len(values))]
        return Terms(feature, common.astype(float)) if len(common) else None

    def of(self, values: Floats) -> Floats:
        """With a last axis for the terms. A missing number takes the median."""
        if self.ends is None:
            return np.asarray(values[..., None] == self.marks, float)
        filled = np.where(np.isnan(values), self.median, values).clip(*self.ends)
        # NumPy is slow along a short last axis, so the terms are worked out along the first.
        terms = np.add.outer(-self.marks, filled).clip(min=0) / self.deviation
        return np.asarray(np.moveaxis(terms, 0, -1))


@dataclass(frozen=True, eq=False)
class AdditiveModel:
    """Ridge regression on the `terms`. Rows go by their numbers in the dataset.

    Where training rows are tested themselves, there is a further fit without each part of them.
    """

    columns: Sequence[Compact]  # each feature's values, for every row
    terms: list[Terms]
    slopes: list[Floats]  # for each of the `terms`, shape (fits, its terms). Fit 0 is that of all training rows.
    fit_without: Ints  # for every row, the fit that has not seen it

    @staticmethod
    def fit(
        columns: Sequence[Compact],
        terms: list[Terms],
        numbers: Floats,
        rows: Ints,
        groups: Ints | None = None,
        work: Work = UNWATCHED,
    ) -> "AdditiveModel":
        """`groups` has a number for every row, if a training row needs a fit that has seen none of its group."""

        fit_without = np.zeros(len(numbers), np.intp)
        if groups is not None:
            fit_without[rows] = 1 + parts_of(groups[rows], PARTS)
        fitted, width = sample_of(rows, FITTED_ROWS), sum(len(each.marks) for each in terms)
        # The moments of the parts add up, so that every fit costs only a small system of equations.
        moments, unit = np.zeros((fit_without.max() + 1, width + 2, width + 2)), np.abs(numbers[fitted]).max() or 1.0
        for part, own in enumerate(moments):
            members = fitted[fit_without[fitted] == part]
            for some in (members[block] for block in blocks(len(members), 400_000 // width)):
                work.check()
                sides = np.column_stack([np.ones(len(some)), _design(columns, terms, some), numbers[some] / unit])
                own += sides.T @ sides
        seen = [moments[np.arange(len(moments)) != part].sum(axis=0) for part in range(1, len(moments))]
        slopes = unit * np.array([_ridge(each) for each in (moments.sum(axis=0), *seen)])

        starts = np.cumsum([len(each.marks) for each in terms])[:-1]
        return AdditiveModel(columns, terms, np.split(slopes, starts, axis=1), fit_without)

    def __reduce__(self) -> tuple[type["AdditiveModel"], tuple[object, ...]]:
        """Without the totals, which joblib could load into memory that cannot be written."""
        return AdditiveModel, (self.columns, self.terms, self.slopes, self.fit_without)

    @cached_property
    def _totals(self) -> Floats:
        """Shape (rows, fits): f(x), or NaN until a row is asked about."""
        return np.full((len(self.fit_without), len(self.slopes[0])), np.nan)

    def totals(self, rows: Ints, fits: Ints | int = 0) -> Floats:
        """f(x) of these rows. A few queries need it for few, so each row's is worked out when it is first wanted."""
        totals, is_wanted = self._totals, np.zeros(len(self.fit_without), bool)
        is_wanted[rows] = True
        new, slopes = np.flatnonzero(is_wanted & np.isnan(totals[:, -1])), np.hstack(self.slopes)
        for some in (new[block] for block in blocks(len(new), 400_000 // slopes.shape[1])):
            totals[some] = _design(self.columns, self.terms, some) @ slopes.T
        return np.asarray(totals[rows, fits])

    def adjustments(self, values: Floats, neighbors: Ints, own: Ints | None) -> Floats:
        """f(query) − f(neighbor), shape (queries, depth). A column that a query lacks adjusts nothing."""
        fits = np.zeros(len(values), np.intp) if own is None else self.fit_without[own]
        adjustments = -self.totals(neighbors, fits[:, None])
        for terms, slopes in zip(self.terms, self.slopes, strict=True):
            ours = values[:, terms.feature]
            lacking = np.isnan(ours)
            adjustments += (np.einsum("qt,qt->q", terms.of(ours), slopes[fits]) * ~lacking)[:, None]
            if lacking.any():
                theirs = terms.of(self.columns[terms.feature][neighbors[lacking]])
                adjustments[lacking] += np.einsum("qnt,qt->qn", theirs, slopes[fits[lacking]])
        return adjustments

    def reasons(self, values: Floats, neighbors: Ints, own: int | None) -> Floats:
        """The same for one query, split by column: shape (neighbors, features)."""
        reasons, fit = np.zeros((len(neighbors), len(values))), 0 if own is None else self.fit_without[own]
        for terms, slopes in zip(self.terms, self.slopes, strict=True):
            if not np.isnan(ours := values[terms.feature]):
                differences = terms.of(np.array([ours])) - terms.of(self.columns[terms.feature][neighbors])
                reasons[:, terms.feature] = differences @ slopes[fit]
        return reasons


@dataclass(frozen=True, eq=False)
class Appraiser:
    """Gives neighbors the numbers that they count as: their own, plus what the model makes of their differences."""

    numbers: Floats  # for every row
    least: float  # that any may count as
    model: AdditiveModel | None

    @staticmethod
    def fit(
        columns: Sequence[Compact],
        terms: list[Terms],
        numbers: Floats,
        rows: Ints,
        groups: Ints | None = None,
        work: Work = UNWATCHED,
    ) -> "Appraiser":
        """As `AdditiveModel.fit`. With no terms it adjusts nothing."""
        model = AdditiveModel.fit(columns, terms, numbers, rows, groups, work) if terms else None
        return Appraiser(numbers, least_answer(numbers[rows]), model)

    def unexplained(self, rows: Ints) -> Floats:
        """What the model leaves of these training rows' numbers."""
        return self.numbers[rows] - self.model.totals(rows) if self.model else self.numbers[rows]

    def appraise(self, found: Neighbors, values: Floats, own: Ints | None = None) -> Neighbors:
        return replace(found, counts_as=self.counts_as(found.rows, values, own))

    def counts_as(self, neighbors: Ints, values: Floats, own: Ints | None = None) -> Floats:
        """`values` are those of the queries, and `own` names the rows that those stand for."""
        numbers = self.numbers[neighbors]
        if self.model:
            for block in blocks(len(values), 200_000 // neighbors.shape[1]):
                numbers[block] += self.model.adjustments(
                    values[block], neighbors[block], None if own is None else own[block]
                )
        return numbers.clip(min=self.least)


def least_answer(training: Floats) -> float:
    """A target that is never negative gets no negative answer."""
    return 0.0 if training.min() >= 0 else -np.inf


def choose_terms(
    columns: Sequence[Compact], numbers: Sequence[int], categories: Sequence[int], rows: Ints
) -> list[Terms]:
    """For those of the columns that are numbers or categories. Of many, the lines stay straight; too many give none."""
    rows = sample_of(rows, FITTED_ROWS)
    flags = [Terms.of_categories(at, columns[at][rows]) for at in categories]
    room = MOST_TERMS - sum(len(each.marks) for each in flags if each)
    if len(numbers) > room:
        return []
    lines = [Terms.of_numbers(at, columns[at][rows], bends=4 * len(numbers) <= room) for at in numbers]
    return [each for each in (*lines, *flags) if each]


def _design(columns: Sequence[Compact], terms: list[Terms], rows: Ints) -> Floats:
    """Shape (rows, all terms)."""
    return np.vstack([each.of(columns[each.feature][rows]).T for each in terms]).T


def _ridge(moments: Floats) -> Floats:
    """The slopes, from the sums of products of (1, the terms, y). Generalized cross-validation picks the penalty."""
    count = moments[0, 0]
    if count < 3:
        return np.zeros(len(moments) - 2)
    centered = moments[1:, 1:] - np.outer(moments[0, 1:], moments[0, 1:]) / count
    sizes, axes = np.linalg.eigh(centered[:-1, :-1])
    sizes, reached = sizes.clip(min=0), axes.T @ centered[:-1, -1]
    shrunk = 1 / (sizes + PENALTIES[:, None])
    squares = (centered[-1, -1] - (reached**2 * shrunk * (2 - sizes * shrunk)).sum(axis=1)).clip(min=0)
    # Counted once, the degrees of freedom let a model of few rows fit their noise (Kim and Gu, 2004).
    freedom = count - 1 - 1.4 * (sizes * shrunk).sum(axis=1)
    errors = np.where(freedom > 0, squares / freedom.clip(min=1e-9) ** 2, np.inf)
    return np.asarray(axes @ (reached * shrunk[errors.argmin() if (freedom > 0).any() else -1]))
