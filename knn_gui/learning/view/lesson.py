"""What LMNN did: to one row's surroundings, and to the features."""

from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints, blocks
from knn_gui.data.media.content import Album
from knn_gui.learning.encoders.contents import VectorEncoder
from knn_gui.learning.encoders.principal import principal_directions
from knn_gui.learning.learners.lmnn.problem import NO_TARGET, squared_lengths
from knn_gui.learning.learners.metric import LinearMap
from knn_gui.learning.model.index.exact import Index
from knn_gui.learning.model.search import Model
from knn_gui.learning.settings import Settings
from knn_gui.work import UNWATCHED, Work

NEAREST_SHOWN, IMPOSTORS_SHOWN = 60, 80
LARGEST_HEAT_MAP = 200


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


def row_lesson(model: Model, final: LinearMap, row: int, settings: Settings) -> RowLesson | None:
    """None for a row with no targets. The targets are the `final` metric's, and "before" is its strength 0."""
    learned = model.learned
    place = int(np.searchsorted(final.rows, row))
    if not isinstance(learned, LinearMap) or place == len(final.rows) or final.rows[place] != row:
        return None
    points = model.points[np.searchsorted(model.rows, final.rows)]
    steps = points - points[place]
    labels = model.dataset.labels[final.rows]
    targets = final.targets[place][final.targets[place] != NO_TARGET]
    if not len(targets):
        return None
    maps = [final.mapping(0.0), learned.mapping()]
    squares = [squared_lengths(steps @ mapping.T) for mapping in maps]
    nearest = [np.argsort(square, kind="stable")[: NEAREST_SHOWN + 1] for square in squares]
    impostors = [(labels != labels[place]) & (square < square[targets].max() + 1) for square in squares]
    for square, inside in zip(squares, map(np.flatnonzero, impostors), strict=True):
        nearest.append(inside[np.argsort(square[inside], kind="stable")[:IMPOSTORS_SHOWN]])
    shown = np.setdiff1d(np.concatenate([targets, *nearest]), [place])

    def surroundings(square: Floats, mapping: Floats, is_impostor: Bools) -> Surroundings:
        farthest = float(square[targets].max())
        k = min(settings.k, len(points) - 1)
        voters = Index(points, transform=mapping).search(points[[place]], k, np.array([place])).rows[0]
        return Surroundings(
            np.sqrt(square[shown] * settings.margin),
            is_impostor[shown],
            float(np.sqrt(farthest * settings.margin)),
            float(np.sqrt((farthest + 1) * settings.margin)),
            final.rows[is_impostor],
            int(np.count_nonzero(labels[voters] != labels[place])),
            _flattened(steps[shown] @ mapping.T, flat) * np.sqrt(square[shown] * settings.margin)[:, None],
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


def metric_lesson(model: Model, settings: Settings, count_wrong: bool, work: Work = UNWATCHED) -> MetricLesson:
    """A feature counts by M_ff times its variance: what it would add to a typical squared distance by itself."""
    assert model.transform is not None and isinstance(model.learned, LinearMap)
    transform = model.transform * settings.unit
    weights = squared_lengths(transform.T) * model.points[:: 1 + len(model.points) // 20_000].var(axis=0)
    kept = np.sort(np.argsort(-weights)[:LARGEST_HEAT_MAP])
    names = model.encoder.names(model.dataset)
    wrong = None
    if count_wrong:
        before, after = (
            _wrong_neighbors(model, mapping, settings.k, work) for mapping in (model.learned.mapping(0.0), transform)
        )
        wrong = (before, after)
    shares = model.encoder.per_feature(weights / (weights.sum() or 1.0), model.dataset)
    matrix = transform[:, kept].T @ transform[:, kept]
    return MetricLesson(shares, [names[at] for at in kept], weights[kept], matrix, wrong, _as_pictures(model))


def _as_pictures(model: Model, count: int = 7) -> Floats | None:
    assert model.transform is not None
    for place, embed in model.encoder.embedded:
        if isinstance(embed, VectorEncoder) and isinstance(album := embed.content, Album) and not album.is_pretrained:
            own = model.transform[:, place]
            directions = (
                principal_directions(model.points[:: 1 + len(model.points) // 2000, place] @ own.T, count) @ own
            )
            if embed.basis is not None:
                own, directions = own @ embed.basis, directions @ embed.basis
            # Ink never reaches some pixels, and what LMNN gives those means nothing.
            spread = album.vectors(np.arange(0, album.count, 1 + album.count // 2000)).std(axis=0)
            stack = np.vstack([np.linalg.norm(own, axis=0), directions]) * spread
            return np.asarray(stack.reshape(-1, *album.shape).mean(axis=3))
    return None


def _wrong_neighbors(model: Model, mapping: Floats, k: int, work: Work) -> int:
    labels, own = model.dataset.labels[model.rows], np.arange(len(model.rows))
    found = Index(model.points, transform=mapping).search(model.points, min(k, len(own) - 1), own, work.aside()).rows
    return sum(int((labels[found[part]] != labels[part, None]).sum()) for part in blocks(len(own), 200_000 // k))
