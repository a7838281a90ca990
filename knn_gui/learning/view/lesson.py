"""What a learned linear map did to the features."""

from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Floats, blocks
from knn_gui.data.dataset import Dataset
from knn_gui.data.media.content import Album
from knn_gui.learning.encoders.contents import VectorEncoder
from knn_gui.learning.encoders.principal import principal_directions
from knn_gui.learning.learners.lmnn.problem import squared_lengths
from knn_gui.learning.learners.metric import LinearMap
from knn_gui.learning.model.index.exact import Index
from knn_gui.learning.model.search import Search
from knn_gui.learning.settings import Settings
from knn_gui.work import UNWATCHED, Work

LARGEST_HEAT_MAP = 200
PICTURED = 7  # leading directions


@dataclass(frozen=True, eq=False)
class MetricLesson:
    feature_shares: Floats
    names: list[str]  # of the rows of `matrix`
    weights: Floats  # of the same
    matrix: Floats  # M, cut to its weightiest coordinates if it is very large
    wrong_neighbors: tuple[int, int] | None  # over all rows, before and after
    pictures: Floats | None  # for pixels, shape (pictures, height, width): the weights, then leading directions


def metric_lesson(
    dataset: Dataset, search: Search, metric: LinearMap, settings: Settings, count_wrong: bool, work: Work = UNWATCHED
) -> MetricLesson:
    """A feature counts by M_ff times its variance: what it would add to a typical squared distance by itself."""
    mapping = metric.mapping(settings.strength, settings.dims)
    transform = mapping * settings.unit
    weights = squared_lengths(transform.T) * search.points[:: 1 + len(search.points) // 20_000].var(axis=0)
    kept = np.sort(np.argsort(-weights)[:LARGEST_HEAT_MAP])
    names = search.encoder.names(dataset)
    wrong = None
    if count_wrong:
        wrong = (
            _wrong_neighbors(search, metric.mapping(0.0), settings.k, work),
            _wrong_neighbors(search, transform, settings.k, work),
        )
    shares = search.encoder.per_feature(weights / (weights.sum() or 1.0))
    matrix = transform[:, kept].T @ transform[:, kept]
    return MetricLesson(shares, [names[at] for at in kept], weights[kept], matrix, wrong, _as_pictures(search, mapping))


def _as_pictures(search: Search, mapping: Floats) -> Floats | None:
    for place, expand in search.encoder.expanded:
        if isinstance(expand, VectorEncoder) and isinstance(album := expand.content, Album) and not album.is_pretrained:
            own = mapping[:, place]
            directions = (
                principal_directions(search.points[:: 1 + len(search.points) // 2000, place] @ own.T, PICTURED) @ own
            )
            if expand.basis is not None:
                own, directions = own @ expand.basis, directions @ expand.basis
            # Ink never reaches some pixels, and what LMNN gives those means nothing.
            spread = album.vectors(np.arange(0, album.count, 1 + album.count // 2000)).std(axis=0)
            stack = np.vstack([np.linalg.norm(own, axis=0), directions]) * spread
            return np.asarray(stack.reshape(-1, *album.shape).mean(axis=3))
    return None


def _wrong_neighbors(search: Search, mapping: Floats, k: int, work: Work) -> int:
    labels, own = search.labels, np.arange(len(search.rows))
    found = Index(search.points, transform=mapping).search(search.points, min(k, len(own) - 1), own, work.aside()).rows
    return sum(int((labels[found[part]] != labels[part, None]).sum()) for part in blocks(len(own), 200_000 // k))
