"""One model's picture of every row. The 3D view and the Map both draw this."""

from dataclasses import dataclass, replace

import numpy as np

from knn_gui.arrays import Floats, sample_of, scramble
from knn_gui.data.dataset import Dataset
from knn_gui.data.target import Target
from knn_gui.data.values.compact import Compact
from knn_gui.learning.model.search import Search
from knn_gui.learning.predictors import build_search
from knn_gui.learning.settings import Settings
from knn_gui.learning.view.projection import AxisKind, Projection, onto_components, onto_features, sheet_corners
from knn_gui.work import UNWATCHED, Work


@dataclass(frozen=True)
class AxisChoice:
    kind: AxisKind
    features: tuple[int, ...]  # the ones to show whenever the kind is FEATURES

    @staticmethod
    def suited_to(dataset: Dataset) -> "AxisChoice":
        if dataset.table.drawn:  # It keeps its sheet, whatever is on it.
            return AxisChoice(AxisKind.FEATURES, tuple(range(len(dataset.features)))[:3])
        plain = dataset.varying_columns
        shows_all = 0 < len(plain) == len(dataset.varying) <= 3
        measured = [at for at in plain if not dataset.features[at].is_category]
        # A predicted surface can be read only over the table's own columns.
        if dataset.number and len(measured) >= 2 and len(plain) == len(dataset.varying) > 3:
            return AxisChoice(AxisKind.FEATURES, tuple(dict.fromkeys([*_most_telling(dataset, measured), *plain]))[:3])
        by_use = sorted(plain, key=lambda at: dataset.features[at].is_category)
        return AxisChoice(AxisKind.FEATURES if shows_all else AxisKind.COMPONENTS, tuple(by_use[:3]))

    def exist_in(self, dataset: Dataset) -> bool:
        is_possible = set(self.features) <= set(dataset.varying_columns)
        return is_possible and (bool(self.features) or self.kind is not AxisKind.FEATURES)


@dataclass(frozen=True, eq=False)
class Scene:
    dataset: Dataset
    search: Search
    volume: Projection
    plane: Projection
    positions: Floats  # of every row, in the volume's box
    fitted: Search  # whose rows gave the axes: the same, or that of all rows while most have no class


def build_scene(
    dataset: Dataset, search: Search, axes: AxisChoice, unit: float, guide: Scene | None = None, work: Work = UNWATCHED
) -> Scene:
    """A learned space has no orientation of its own. It is turned to lie as near as it can to the `guide`."""
    rows = np.arange(len(dataset))
    points = search.filled(search.encoder.row_queries(dataset, rows, work), rows, work=work.aside())
    kind = AxisKind.COMPONENTS if axes.kind is AxisKind.LEARNED and not search.distance.is_learned else axes.kind

    def project(count: int, like: Projection | None) -> Projection:
        if kind is AxisKind.FEATURES:
            return onto_features(dataset, search, points, axes.features[:count])
        places = like.to_box(like.coordinates).astype(float) if like and kind is AxisKind.LEARNED else None
        return onto_components(dataset, search, points, kind, count, unit, places, work)

    volume = project(3, guide.volume if guide else None)
    plane = project(2, guide.plane if guide else None)
    return Scene(dataset, search, volume, plane, volume.to_box(volume.coordinates), search)


def _most_telling(dataset: Dataset, features: list[int]) -> list[int]:
    """Up to three: each goes most with what those before it leave of the number. By ranks, in a sample of the rows."""
    rows = sample_of(dataset.labelled, 300)
    rows = rows[np.argsort(scramble(rows))]  # or equal values would be ranked by a table that is sorted by the number
    values = np.array([*(dataset.features[at].values[rows] for at in features), dataset.target.values[rows]])
    ranks = values.argsort(axis=1, kind="stable").argsort(axis=1) - (len(rows) - 1) / 2
    chosen: list[int] = []
    while len(chosen) < min(3, len(features)):
        directions = ranks[:-1] / np.linalg.norm(ranks[:-1], axis=1, keepdims=True).clip(min=1e-6)
        strengths = np.abs(directions @ ranks[-1])
        strengths[chosen] = -1
        chosen.append(best := int(strengths.argmax()))
        ranks -= np.outer(ranks @ directions[best], directions[best])
    return [features[at] for at in chosen]


def sheet_search(dataset: Dataset) -> Search:
    """For the picture of a drawing that has no model yet: a search among the corners of a blank sheet."""
    corners = sheet_corners(len(dataset.features))
    features = tuple(
        replace(feature, values=Compact(values)) for feature, values in zip(dataset.features, corners.T, strict=True)
    )
    rows = np.arange(len(corners))
    return build_search(
        replace(dataset, features=features, target=Target(dataset.classes, rows)), rows, Settings(scaling="none")
    )


def way_back(search: Search, projection: Projection) -> Floats | None:
    """If the axes show all that the metric measures, the matrix from its space to theirs. Else None."""
    transform = search.distance.transform
    if search.space is not None or search.encoder.coded.any():
        return None
    if transform is None:
        whole = len(search.encoder) <= projection.dimensions and _rank(projection.matrix) == len(search.encoder)
        return projection.matrix if whole else None
    if len(transform) > projection.dimensions:
        return None
    if projection.kind is not AxisKind.LEARNED and not len(transform) == len(search.encoder) == _rank(
        projection.matrix
    ):
        return None
    # A direction that LMNN has all but dropped makes the ball very long, but it must stay finite.
    spread = search.points[:1000].std(axis=0) + 1e-300
    left, sizes, right = np.linalg.svd(transform * spread, full_matrices=False)
    if not sizes[0]:  # The map sends every row to one point.
        return None
    return np.asarray((left / np.maximum(sizes, 1e-5 * sizes[0])) @ (right * spread) @ projection.matrix)


def _rank(matrix: Floats) -> int:
    return int(np.linalg.matrix_rank(matrix / np.maximum(np.abs(matrix).max(axis=0), 1e-300)))
