"""One model's picture of every row. The 3D view and the Map both draw this."""

from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.learning.model.search import Search
from knn_gui.learning.view.projection import AxisKind, Projection, in_frame_of, onto_components, onto_features
from knn_gui.work import UNWATCHED, Work


@dataclass(frozen=True)
class AxisChoice:
    kind: AxisKind
    features: tuple[int, ...]  # the ones to show whenever the kind is FEATURES

    @staticmethod
    def suited_to(dataset: Dataset) -> "AxisChoice":
        plain = [at for at, feature in enumerate(dataset.features) if feature.content is None]
        by_use = sorted(plain, key=lambda at: dataset.features[at].is_category)
        return AxisChoice(
            AxisKind.FEATURES if len(plain) == len(dataset.features) <= 3 else AxisKind.COMPONENTS, tuple(by_use[:3])
        )

    def exist_in(self, dataset: Dataset) -> bool:
        plain = {at for at, feature in enumerate(dataset.features) if feature.content is None}
        return set(self.features) <= plain and (bool(self.features) or self.kind is not AxisKind.FEATURES)


@dataclass(frozen=True, eq=False)
class Scene:
    dataset: Dataset
    search: Search
    volume: Projection
    plane: Projection
    positions: Floats  # of every row, in the volume's box
    held_out: Ints  # rows that this model tests rather than trains on


def build_scene(
    dataset: Dataset,
    search: Search,
    axes: AxisChoice,
    unit: float,
    held_out: Ints,
    previous: Scene | None = None,
    work: Work = UNWATCHED,
) -> Scene:
    """Aligned to `previous`, so that the picture moves no more than it must."""
    rows = np.arange(len(dataset))
    points = search.filled(search.encoder.row_queries(dataset, rows, work), rows, work=work.aside())
    kind = AxisKind.COMPONENTS if axes.kind is AxisKind.LEARNED and not search.distance.is_learned else axes.kind
    if previous is not None and previous.dataset is not dataset:
        previous = None

    def project(count: int, earlier: Projection | None) -> Projection:
        if kind is AxisKind.FEATURES:
            return onto_features(dataset, search, points, axes.features[:count])
        guide = None
        if earlier is not None and (kind is AxisKind.LEARNED or (earlier.kind is kind and len(held_out))):
            guide = earlier.to_box(earlier.coordinates)[:, : earlier.dimensions].astype(float)
        projection = onto_components(search, points, kind, count, unit, guide, work)
        # A fold's components are near those of all rows, and the same frame keeps the picture still.
        if earlier is not None and len(held_out) and kind is AxisKind.COMPONENTS and projection.turned:
            fits = np.abs(earlier.to_box(projection.coordinates)).max() < 1.2
            return in_frame_of(projection, earlier) if fits else projection
        return projection

    volume = project(3, previous.volume if previous else None)
    plane = project(2, previous.plane if previous else None)
    return Scene(dataset, search, volume, plane, volume.to_box(volume.coordinates), held_out)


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
