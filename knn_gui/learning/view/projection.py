"""Linear maps from a model's scaled points to the two or three axes on screen."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from knn_gui.arrays import Floats
from knn_gui.data.dataset import Dataset
from knn_gui.language import tr
from knn_gui.learning.encoders.principal import principal_directions, standard_units
from knn_gui.learning.model.search import Search
from knn_gui.work import Work

FITTED_CELLS = 2_000_000
THINNEST_SIDE = 0.25
HALF_SHEET = 3.0, 2.0
MOST_NAMED, LEAST_NAMED = 2, 0.25  # features of an axis, and the weight that each needs beside the heaviest


class AxisKind(StrEnum):
    FEATURES = "features"
    COMPONENTS = "components"
    LEARNED = "learned"


@dataclass(frozen=True, eq=False)
class Projection:
    """coordinates = points @ matrix + offset. Feature axes are in the data's own units."""

    kind: AxisKind
    features: tuple[int, ...]  # one per axis, if the axes are features
    matrix: Floats
    offset: Floats
    share: float  # of the total variance
    coordinates: Floats  # of every row
    low: Floats
    high: Floats
    sides: Floats  # the box's proportions on screen; the longest side is 1
    heaviest: tuple[tuple[int, ...], ...] = ()  # for each axis that mixes the features, those that weigh most in it
    lift: Callable[[Floats], Floats] | None = None  # comes before the matrix, under a metric that is no linear map

    @property
    def dimensions(self) -> int:
        return len(self.offset)

    def axis_name(self, dataset: Dataset, axis: int) -> str:
        if self.kind is AxisKind.FEATURES:
            return dataset.features[self.features[axis]].name
        if self.kind is AxisKind.LEARNED:
            return tr("Learned {number}", number=axis + 1)
        return tr("Component {number}", number=axis + 1)

    def place(self, points: Floats) -> Floats:
        """From shape (points, coordinates) or (coordinates,)."""
        if self.lift is not None:
            points = self.lift(np.atleast_2d(points)).reshape(*points.shape[:-1], -1)
        return points @ self.matrix + self.offset

    def to_box(self, coordinates: Floats) -> Floats:
        """Into a 3D box around the origin, whose half-sides are `sides`. Missing axes are 0."""
        boxed = np.zeros((*coordinates.shape[:-1], 3), np.float32)
        scale = 2 * self.sides / (self.high - self.low)
        boxed[..., : self.dimensions] = ((coordinates - (self.high + self.low) / 2) * scale).clip(-1e6, 1e6)
        return boxed

    def from_box(self, boxed: Floats) -> Floats:
        coordinates = boxed.astype(float)
        own = coordinates[..., : self.dimensions]
        own[:] = own * (self.high - self.low) / (2 * self.sides) + (self.high + self.low) / 2
        return coordinates


def onto_features(dataset: Dataset, search: Search, points: Floats, features: tuple[int, ...]) -> Projection:
    """A category's axis has its values at 1, 2, 3 and so on, and an empty or unseen one at 0."""
    encoder = search.encoder
    matrix, offset, units = np.zeros((len(encoder), len(features))), np.zeros(len(features)), np.ones(len(features))
    for axis, feature in enumerate(features):
        own = np.flatnonzero(encoder.feature == feature)
        if not len(own):
            offset[axis] = dataset.features[feature].span[0] + dataset.features[feature].is_category
        elif dataset.features[feature].is_category:
            matrix[own, axis] = np.where(encoder.coded[own], 1, encoder.category[own] + 1)
            units[axis] = len(dataset.features[feature].categories) if encoder.coded[own].any() else len(own)
        else:
            # Ramps add up to the number again, as far as the training rows reach.
            matrix[own, axis], units[axis] = encoder.scale[own], encoder.scale[own].mean()
            offset[axis] = encoder.offset[own[0]]
    variances = encoder.variances(_fitted(search.points))
    share = float(variances[np.isin(encoder.feature, features)].sum() / (variances.sum() or 1.0))
    coordinates = points @ matrix + offset
    shown = coordinates[dataset.in_use]
    if dataset.table.drawn and not (len(shown) and len(dataset.table.as_read)):
        shown = np.vstack([shown, sheet_corners(len(features))])
    low, high = _padded(shown)
    # True proportions keep a sphere round, unless they would squeeze an axis flat.
    sides = (high - low) / units / ((high - low) / units).max()
    sides = sides if sides.min() >= THINNEST_SIDE else np.ones(len(features))
    return Projection(AxisKind.FEATURES, features, matrix, offset, share, coordinates, low, high, sides)


def sheet_corners(features: int) -> Floats:
    """Shape (2, features): the lowest and the highest values of a blank sheet."""
    return np.outer([-1.0, 1.0], np.resize(HALF_SHEET, features))


def onto_components(
    dataset: Dataset,
    search: Search,
    points: Floats,
    kind: AxisKind,
    count: int,
    unit: float,
    guide: Floats | None,
    work: Work,
) -> Projection:
    """The leading principal directions, turned if need be to lie as near as they can to the `guide`'s places."""
    transform = (
        search.distance.transform * unit if kind is AxisKind.LEARNED and search.distance.transform is not None else None
    )
    encoder, lift = search.encoder, None
    fitted = encoder.without_codes(_fitted(search.points))
    unseen = encoder.variances(_fitted(search.points))[encoder.coded].sum() if encoder.coded.any() else 0.0
    if kind is AxisKind.LEARNED and search.space is not None:
        lift = search.space.places
        points = lift(points, work)
        fitted = points[search.rows]
    mapped = fitted if transform is None else fitted @ transform.T
    directions = principal_directions(mapped, count, work)
    share = float((mapped @ directions.T).var(axis=0).sum() / (mapped.var(axis=0).sum() + unseen or 1.0))
    directions = encoder.without_codes(directions)
    matrix = (directions if transform is None else directions @ transform).T
    offset = -fitted.mean(axis=0) @ matrix
    coordinates = points @ matrix + offset
    if guide is not None:
        deviations = guide[search.rows, : len(offset)] - guide[search.rows, : len(offset)].mean(axis=0)
        left, _, right = np.linalg.svd(coordinates[search.rows].T @ deviations)
        matrix, offset, coordinates = matrix @ left @ right, offset @ left @ right, coordinates @ left @ right
    low, high = _padded(coordinates[dataset.in_use])
    lengths = np.maximum(high - low, THINNEST_SIDE * np.ptp(coordinates[dataset.in_use], axis=0).max())
    low, high = (high + low - lengths) / 2, (high + low + lengths) / 2
    heaviest = _heaviest(search, None if lift else matrix, coordinates) if len(dataset.features) > 1 else ()
    return Projection(kind, (), matrix, offset, share, coordinates, low, high, lengths / lengths.max(), heaviest, lift)


def _heaviest(search: Search, matrix: Floats | None, coordinates: Floats) -> tuple[tuple[int, ...], ...]:
    """By the variance that each feature gives an axis by itself or, with no `matrix`, by its correlation with it."""
    some = slice(0, None, 1 + len(search.rows) // 2000)
    points = search.encoder.without_codes(search.points[some])
    units = standard_units(points)
    if matrix is None:
        loadings = ((points - points.mean(axis=0)) / units).T @ coordinates[search.rows[some]]
    else:
        loadings = matrix * units[:, None]
    heaviest = []
    for loading in loadings.T:
        weights = search.encoder.per_feature((loading / (np.abs(loading).max() or 1.0)) ** 2)
        leading = np.argsort(-weights, kind="stable")[:MOST_NAMED]
        heaviest.append(tuple(leading[weights[leading] > LEAST_NAMED * weights.max()].tolist()))
    return tuple(heaviest)


def _fitted(points: Floats) -> Floats:
    return points[:: 1 + points.size // FITTED_CELLS] if len(points) > 1000 else points


def _padded(coordinates: Floats) -> tuple[Floats, Floats]:
    low, high = coordinates.min(axis=0), coordinates.max(axis=0)
    pad = np.where(high > low, 0.03 * (high - low), np.maximum(np.abs(high), 1.0) / 2)
    return low - pad, high + pad
