"""How one column becomes coordinates. Each way is fitted on the training rows alone."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.data.features import Feature
from knn_gui.data.media.content import Texts
from knn_gui.data.table import Kind
from knn_gui.learning.encoders.contents import VectorEncoder, WordEncoder

NUMBER = -1  # in `category`, for a coordinate that is no category's flag
CODE = -2  # and for one that holds a category's code plus 1, or 0, in place of a flag for each rare value
MOST_FLAGS, RARE_SHARE = 40, 0.005


@dataclass(frozen=True, eq=False)
class ColumnEncoder:
    """Makes one column's coordinates; every array has shape (coordinates,).

    A coordinate starts as the column's value, as the 0/1 flag of one category, or as one number of `expand`.
    A missing one takes `median`. It is then (x − offset) / scale, and a ramp is cut off at 0 and 1.
    """

    category: Ints
    median: Floats
    offset: Floats
    scale: Floats
    ramps: bool = False
    expand: Callable[[Floats], Floats] | None = None  # from values (rows,) to (rows, coordinates)

    def __len__(self) -> int:
        return len(self.category)


def number_encoder(feature: Feature, rows: Ints, scaling: str) -> ColumnEncoder | None:
    """One scaled coordinate, or a ramp for each stretch between quartiles. None if the column is constant."""
    values = feature.values[rows]
    known = np.sort(values[~np.isnan(values)])
    if not len(known) or known[0] == known[-1]:
        return None
    low, span = known[0], known[-1] - known[0]
    median = (known[(len(known) - 1) // 2] + known[len(known) // 2]) / 2
    if scaling == "quartiles":
        knots = np.unique(np.quantile(known, [0, 0.25, 0.5, 0.75, 1]))
        count = len(knots) - 1
        return ColumnEncoder(np.full(count, NUMBER), np.full(count, median), knots[:-1], np.diff(knots), ramps=True)
    offset, scale = (0.0, 1.0) if scaling == "none" else (low, span)
    if scaling == "standard":
        # Taken on a 0-to-1 scale, so that neither tiny units nor a large offset can spoil the deviation.
        unit = (np.where(np.isnan(values), median, values) - low) / span
        offset, scale = low + unit.mean() * span, unit.std() * span or span
    return ColumnEncoder(np.array([NUMBER]), np.array([median]), np.array([offset]), np.array([scale]))


def category_encoder(feature: Feature, rows: Ints, scaling: str) -> ColumnEncoder | None:
    """An unscaled 0/1 flag for each value that some of the rows have and others lack."""
    values = feature.values[rows]
    counts = np.bincount(values[~np.isnan(values)].astype(np.intp))
    codes = np.flatnonzero((counts > 0) & (counts < len(rows)))
    return ColumnEncoder(codes, np.zeros(len(codes)), np.zeros(len(codes)), np.ones(len(codes))) if len(codes) else None


def with_rare_as_codes(flags: ColumnEncoder, values: Floats) -> ColumnEncoder:
    """Of a category with many values, so that it takes a few coordinates. `values` are the training rows'."""
    counts = np.bincount(values[~np.isnan(values)].astype(np.intp))[flags.category]
    is_rare = counts <= max(20, RARE_SHARE * len(values))
    if np.count_nonzero(is_rare) <= MOST_FLAGS:
        return flags
    common, rare = flags.category[~is_rare], flags.category[is_rare]

    def expand(values: Floats) -> Floats:
        return np.column_stack([values[:, None] == common, np.where(np.isin(values, rare), values + 1, 0)])

    count = len(common) + 1
    return ColumnEncoder(np.append(common, CODE), np.zeros(count), np.zeros(count), np.ones(count), expand=expand)


def content_encoder(feature: Feature, rows: Ints, scaling: str) -> ColumnEncoder | None:
    """A text's or a picture's vector, which no scaling touches. It weighs about as much as one category column."""
    assert feature.content is not None
    values, content = feature.values[rows], feature.content
    items = values[~np.isnan(values)].astype(np.intp)
    if not len(items):
        return None
    expand: WordEncoder | VectorEncoder | None
    if isinstance(content, Texts) and not content.is_pretrained:
        expand = WordEncoder.fit(content, items)
    else:
        expand = VectorEncoder.fit(content, items)
    if expand is None:
        return None
    count = len(expand)
    return ColumnEncoder(np.full(count, NUMBER), np.zeros(count), np.zeros(count), np.ones(count), expand=expand)


COLUMN_ENCODERS: dict[Kind, Callable[[Feature, Ints, str], ColumnEncoder | None]] = {
    Kind.NUMBER: number_encoder,
    Kind.DATE: number_encoder,
    Kind.CATEGORY: category_encoder,
    Kind.TEXT: content_encoder,
    Kind.PICTURE: content_encoder,
}
