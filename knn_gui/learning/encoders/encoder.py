"""From values in the data's own units to the scaled points that distances are measured between."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints, blocks
from knn_gui.data.dataset import Dataset
from knn_gui.data.features import Feature
from knn_gui.data.media.content import Content
from knn_gui.learning.encoders.columns import CODE, COLUMN_ENCODERS, NUMBER, ColumnEncoder, with_rare_as_codes
from knn_gui.learning.encoders.contents import VectorEncoder, WordEncoder
from knn_gui.messages import Code, Refusal
from knn_gui.work import UNWATCHED, Work

MOST_FILLED = 0.25  # the share of a query's numbers that may take the median
MOST_KEPT = 4
Contents = Sequence[Content | None]  # for each feature, the texts or pictures that some values number


@dataclass(frozen=True, eq=False)
class Encoder:
    """Every feature's `ColumnEncoder`, end to end. Each array has one entry per coordinate."""

    feature_count: int  # also of those that are constant, and have no coordinate
    feature: Ints  # the one that it comes from
    category: Ints  # -1 for a number
    median: Floats
    offset: Floats
    scale: Floats
    ramps: Bools | None
    expanded: tuple[tuple[slice, Callable[[Floats], Floats]], ...]  # coordinates that a function of a column fills

    def __len__(self) -> int:
        return len(self.feature)

    @property
    def is_expanded(self) -> Bools:
        """Which coordinates are part of a vector."""
        is_expanded = np.zeros(len(self), bool)
        for place, _ in self.expanded:
            is_expanded[place] = True
        return is_expanded

    @property
    def plain_numbers(self) -> Bools:
        """Which coordinates are a whole number column, rather than a flag, a ramp or part of a vector."""
        plain = (self.category < 0) & ~self.is_expanded
        return plain if self.ramps is None else plain & ~self.ramps

    @property
    def coded(self) -> Bools:
        """Which coordinates hold a category's code. Only a compact encoder has any."""
        return np.asarray(self.category == CODE)

    @property
    def _numbers(self) -> Ints:
        """The features whose gaps are filled."""
        return np.unique(self.feature[(self.category == NUMBER) & ~self.is_expanded])

    def without_codes(self, points: Floats) -> Floats:
        """For a picture, where a code would pass for a size."""
        return points * ~self.coded if self.coded.any() else points

    def variances(self, points: Floats) -> Floats:
        """Shape (coordinates,). That of a code is about that of all the flags that it stands for."""
        variances = self.without_codes(points).var(axis=0)
        variances[self.coded] = (points[:, self.coded] > 0).mean(axis=0)
        return np.asarray(variances)

    def lack_known_words(self, points: Floats) -> Bools:
        """Which points have a text of which the training rows know no word."""
        last = [place.stop - 1 for place, expand in self.expanded if isinstance(expand, WordEncoder)]
        return np.asarray(points[:, last].any(axis=1))

    def blanks(self, values: Floats) -> Bools:
        """Shape (rows, coordinates): those of the numbers and categories that each row lacks."""
        return np.asarray(np.isnan(values)[:, self.feature] & ~self.is_expanded)

    def can_take_a_gap(self, values: Floats) -> Bools:
        """Which rows would have all their gaps filled as queries, even with one more from another of these rows."""
        gaps = np.isnan(values[:, self._numbers])
        return np.asarray(gaps.sum(axis=1) + gaps.any() <= MOST_FILLED * gaps.shape[1])

    def for_contents(self, contents: Contents) -> "Encoder":
        """For values that number other texts or pictures: each feature's own, or none to keep the training rows'."""
        expanded = []
        for place, expand in self.expanded:
            content = contents[self.feature[place.start]] if contents else None
            if content and isinstance(expand, VectorEncoder | WordEncoder):
                expand = replace(expand, content=content)
            expanded.append((place, expand))
        return replace(self, expanded=tuple(expanded))

    def encode(self, values: Floats, work: Work = UNWATCHED) -> Floats:
        """From shape (rows, features) to (rows, coordinates). A missing number takes the median."""
        return self._in_blocks(len(values), values.__getitem__, False, work)

    def points(self, dataset: Dataset, rows: Ints, work: Work = UNWATCHED) -> Floats:
        """The same for a dataset's rows, whose values are never all held at once."""
        return self._in_blocks(len(rows), lambda block: dataset.values(rows[block]), False, work)

    def queries(self, values: Floats, work: Work = UNWATCHED) -> Floats:
        """As `encode`, for rows that are to be classified. One that lacks over a quarter of its numbers keeps NaN."""
        return self._in_blocks(len(values), values.__getitem__, True, work)

    def row_queries(self, dataset: Dataset, rows: Ints, work: Work = UNWATCHED) -> Floats:
        return self._in_blocks(len(rows), lambda block: dataset.values(rows[block]), True, work)

    def names(self, dataset: Dataset) -> list[str]:
        """Of the coordinates, for a matrix. An explanation names columns instead: see `per_feature`."""
        first = np.searchsorted(self.feature, self.feature)
        counts = np.bincount(self.feature)
        names = []
        for at, (number, code) in enumerate(zip(self.feature, self.category, strict=True)):
            feature = dataset.features[number]
            if code >= 0:
                names.append(f"{feature.name} = {feature.categories[code]}")
            elif self.ramps is not None and self.ramps[at]:
                low, high = self.offset[at], self.offset[at] + self.scale[at]
                names.append(f"{feature.name} [{feature.text(low)}, {feature.text(high)}]")
            else:
                names.append(feature.name if counts[number] == 1 else f"{feature.name} {at - first[at] + 1}")
        for place, expand in self.expanded:
            if isinstance(expand, WordEncoder):
                names[place] = expand.names() or names[place]
        return names

    def per_feature(self, amounts: Floats) -> Floats:
        """Add up an amount per coordinate into an amount per feature."""
        return np.bincount(self.feature, amounts, self.feature_count).astype(float)

    def _in_blocks(self, count: int, values_of: Callable[[slice], Floats], keep_gaps: bool, work: Work) -> Floats:
        points = np.empty((count, len(self)))
        for block in blocks(count, 400_000 // max(len(self), self.feature_count)):
            work.check()
            points[block] = self._encode(values_of(block), keep_gaps)
        return points

    def _encode(self, values: Floats, keep_gaps: bool) -> Floats:
        points = np.ascontiguousarray(values[:, self.feature])
        if (self.category >= 0).any():
            points = np.where(self.category < 0, points, points == self.category)
        for place, expand in self.expanded:
            points[:, place] = expand(values[:, self.feature[place.start]])
        filled = np.isnan(points)
        if keep_gaps and filled.any():
            lacks_many = np.isnan(values[:, self._numbers]).mean(axis=1) > MOST_FILLED
            filled[lacks_many & ~filled.all(axis=1)] = False  # A row of nothing but gaps has nothing else to go by.
        np.copyto(points, self.median, where=filled)
        points -= self.offset
        with np.errstate(over="ignore"):  # A ramp between two close quartiles is steep.
            points /= self.scale
        if self.ramps is not None:
            np.clip(points, 0, 1, out=points, where=self.ramps)
        return points


# Giving a row a class changes none of these. They go with the features that they were fitted on.
_of_all_rows: WeakKeyDictionary[Feature, dict[object, Encoder]] = WeakKeyDictionary()


def fit_encoder(dataset: Dataset, rows: Ints, scaling: str, work: Work = UNWATCHED, compact: bool = False) -> Encoder:
    """It is learned from `rows` alone or, if most rows have no class, from all. A constant coordinate is dropped.

    A `compact` one keeps the rare values of a wide category as codes, which only a `CodedIndex` can search.
    """
    if not dataset.is_mostly_unlabelled:
        return _fit(dataset, rows, scaling, work, compact)
    known = _of_all_rows.setdefault(dataset.features[0], {})
    key = tuple(map(id, dataset.features)), dataset.own_rows_key, scaling, compact
    if (encoder := known.get(key)) is None:
        if len(known) >= MOST_KEPT:
            known.clear()
        encoder = known.setdefault(key, _fit(dataset, dataset.own_rows, scaling, work, compact))
    return encoder


def _fit(dataset: Dataset, rows: Ints, scaling: str, work: Work, compact: bool) -> Encoder:
    fitted: dict[int, ColumnEncoder] = {}
    for at, feature in enumerate(dataset.features):
        work.check()
        if coordinates := COLUMN_ENCODERS[feature.kind](feature, rows, scaling):
            is_coded = compact and feature.is_category
            fitted[at] = with_rare_as_codes(coordinates, feature.values[rows]) if is_coded else coordinates
    if not fitted:
        raise Refusal(Code.ALL_CONSTANT())
    parts = list(fitted.values())
    sizes = [len(part) for part in parts]
    ends = np.cumsum(sizes).tolist()
    ramps = np.repeat([part.ramps for part in parts], sizes)
    return Encoder(
        feature_count=len(dataset.features),
        feature=np.repeat(list(fitted), sizes),
        category=np.concatenate([part.category for part in parts]),
        median=np.concatenate([part.median for part in parts]),
        offset=np.concatenate([part.offset for part in parts]),
        scale=np.concatenate([part.scale for part in parts]),
        ramps=ramps if ramps.any() else None,
        expanded=tuple(
            (slice(end - len(part), end), part.expand) for part, end in zip(parts, ends, strict=True) if part.expand
        ),
    )
