"""What LMNN did: to one row's surroundings, and to the features."""

from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints, blocks
from knn_gui.data.dataset import Dataset
from knn_gui.data.media.content import Album
from knn_gui.learning.encoders.contents import VectorEncoder
from knn_gui.learning.encoders.principal import principal_directions
from knn_gui.learning.learners.lmnn.problem import NO_TARGET, squared_lengths
from knn_gui.learning.learners.metric import LinearMap
from knn_gui.learning.model.index.exact import Index
from knn_gui.learning.model.search import Search
from knn_gui.learning.settings import Settings
from knn_gui.work import UNWATCHED, Work

NEAREST_SHOWN, IMPOSTORS_SHOWN = 60, 80
LARGEST_HEAT_MAP = 200
PICTURED = 7  # leading directions


@dataclass(frozen=True, eq=False)
class Surroundings:
    """The shown rows at their true distances from the selected row, under one metric."""

    distances: Floats
    is_impostor: Bools
    target_radius: float
    shell_radius: float
    impostors: Ints  # all of them, shown or not
    wrong_neighbors: int
    places: Floats  # shape (rows, 2): at those distances, in about their true directions


@dataclass(frozen=True, eq=False)
class RowLesson:
    row: int
    rows: Ints
    angles: Floats  # They only spread the rows out, and are the same before and after.
    is_target: Bools
    before: Surroundings
    after: Surroundings


@dataclass(frozen=True, eq=False)
class MetricLesson:
    feature_shares: Floats
    names: list[str]  # of the rows of `matrix`
    weights: Floats  # of the same
    matrix: Floats  # M, cut to its weightiest coordinates if it is very large
    wrong_neighbors: tuple[int, int] | None  # over all rows, before and after
    pictures: Floats | None  # for pixels, shape (pictures, height, width): the weights, then leading directions


def row_lesson(search: Search, current: LinearMap, final: LinearMap, row: int, settings: Settings) -> RowLesson | None:
    """None for a row with no targets. The targets are the `final` metric's, and "before" is its strength 0."""
    place = int(np.searchsorted(final.rows, row))
    if place == len(final.rows) or final.rows[place] != row:
        return None
    points = search.points_of(final.rows)
    steps = points - points[place]
    labels = search.labels[np.searchsorted(search.rows, final.rows)]
    targets = final.targets[place][final.targets[place] != NO_TARGET]
    if not len(targets):
        return None
    maps = [final.mapping(0.0), current.mapping()]
    squares = [squared_lengths(steps @ mapping.T) for mapping in maps]
    nearest = [np.argsort(square, kind="stable")[: NEAREST_SHOWN + 1] for square in squares]
    impostors = [(labels != labels[place]) & (square < square[targets].max() + 1) for square in squares]
    for square, inside in zip(squares, map(np.flatnonzero, impostors), strict=True):
        nearest.append(inside[np.argsort(square[inside], kind="stable")[:IMPOSTORS_SHOWN]])
    shown = np.setdiff1d(np.concatenate([targets, *nearest]), [place])

    def surroundings(square: Floats, mapping: Floats, is_impostor: Bools) -> Surroundings:
        distances, farthest = np.sqrt(square[shown]) * settings.unit, float(square[targets].max())
        k = min(settings.k, len(points) - 1)
        voters = Index(points, transform=mapping).search(points[[place]], k, np.array([place])).rows[0]
        return Surroundings(
            distances,
            is_impostor[shown],
            float(np.sqrt(farthest) * settings.unit),
            float(np.sqrt(farthest + 1) * settings.unit),
            final.rows[is_impostor],
            int(np.count_nonzero(labels[voters] != labels[place])),
            _flattened(steps[shown] @ mapping.T, flat) * distances[:, None],
        )

    flat = _directions(steps[shown]) if steps.shape[1] > 2 else np.pad(steps[shown], ((0, 0), (0, 2 - steps.shape[1])))
    order = np.argsort(np.arctan2(flat[:, 1], flat[:, 0]))
    angles = 2 * np.pi * np.argsort(order) / len(shown)
    before, after = map(surroundings, squares, maps, impostors)
    return RowLesson(row, final.rows[shown], angles, np.isin(shown, targets), before, after)


def _directions(steps: Floats) -> Floats:
    """Shape (rows, 2): the steps in the plane that shows their directions best."""
    unit = steps / np.linalg.norm(steps, axis=1, keepdims=True).clip(min=1e-300)
    flat = unit @ np.linalg.svd(unit, full_matrices=False)[2][:2].T
    return np.pad(flat, ((0, 0), (0, 2 - flat.shape[1])))


def _flattened(steps: Floats, guide: Floats) -> Floats:
    """Unit vectors in a plane, turned to lie as near as they can to the `guide`, so that two sides can be compared."""
    flat = _directions(steps)
    left, _, right = np.linalg.svd(flat.T @ guide)
    flat = flat @ left @ right
    return np.asarray(flat / np.linalg.norm(flat, axis=1, keepdims=True).clip(min=1e-300))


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
