"""Why one row, or one new point, gets its class from one model."""

import math
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.data.categories import NONE
from knn_gui.learning.metrics import on_sphere
from knn_gui.learning.model import Model, check_k
from knn_gui.learning.settings import Settings
from knn_gui.learning.view.ball import Ball, cone, norm_ball
from knn_gui.learning.view.projection import Projection
from knn_gui.learning.view.scene import Scene, way_back
from knn_gui.learning.votes import EQUAL_VOTES, count_votes, vote_weights
from knn_gui.work import UNWATCHED, Work


@dataclass(frozen=True, eq=False)
class Place:
    """Where the point and its ball are in one projection."""

    at: Floats
    ball: Ball | None


@dataclass(frozen=True, eq=False)
class Explanation:
    settings: Settings
    row: int | None  # None for a new point
    values: Floats
    actual: int
    predicted: int
    share: float
    rivals: list[int]  # other classes with as many votes
    far: bool
    neighbors: Ints
    distances: Floats
    vote_shares: Floats
    equally_far: Bools  # as another neighbor, or as the first row left out
    left_out: int | None  # a row as near as the last neighbor, which lost by coming later in the table
    feature_shares: Floats  # of the distance, averaged over the neighbors
    in_volume: Place
    in_plane: Place


def explain(scene: Scene, settings: Settings, subject: int | Floats, work: Work = UNWATCHED) -> Explanation:
    """`subject` is a row, or the values of a new point."""
    model, k = scene.model, settings.k
    dataset = model.dataset
    row = subject if isinstance(subject, int) else None
    values = dataset.values(np.array([subject]))[0] if isinstance(subject, int) else subject
    point = model.encoder.encode(values[None])
    voters = len(model.rows) - (row is not None and row in model.rows)
    check_k(k, voters, 1)
    found = model.neighbors(point, min(k + 1, voters), None if row is None else np.array([row]), work)
    rows, distances = found.rows[0, :k], found.distances[0, :k]
    labels = dataset.labels[rows]
    votes = count_votes(labels[None], distances[None], settings.weights)
    weights = vote_weights(distances[None], settings.weights)[0]
    totals = np.bincount(labels, weights)
    leaders = np.flatnonzero(totals >= totals.max() * (1 - EQUAL_VOTES)).tolist()
    repeats = np.r_[False, np.diff(found.distances[0]) == 0, False]
    is_new = row is None or dataset.is_second(row) or dataset.labels[row] == NONE
    points = model.points[np.searchsorted(model.rows, rows)]
    return Explanation(
        settings=settings,
        row=row,
        values=values,
        actual=NONE if row is None else int(dataset.labels[row]),
        predicted=int(votes.winner[0]),
        share=float(votes.share[0]),
        rivals=[label for label in leaders if label != votes.winner[0]],
        far=bool(is_new and model.are_far(distances[:1], work)[0]),
        neighbors=rows,
        distances=distances * settings.unit,
        vote_shares=weights / weights.sum(),
        equally_far=(repeats[:-1] | repeats[1:])[:k],
        left_out=int(found.rows[0, k]) if repeats[k] else None,
        feature_shares=model.encoder.per_feature(_coordinate_shares(model, point, points), dataset),
        in_volume=_place(model, scene.volume, point[0], points),
        in_plane=_place(model, scene.plane, point[0], points),
    )


def _place(model: Model, projection: Projection, point: Floats, neighbors: Floats) -> Place:
    at, back = projection.place(point), way_back(model, projection)
    if back is None:
        return Place(at, None)
    if model.settings.angular:
        ball, center = cone(point, neighbors), projection.offset
    else:
        steps = neighbors - point
        ball, center = (
            norm_ball(steps if model.transform is None else steps @ model.transform.T, model.settings.order),
            at,
        )
    return Place(at, ball and ball.mapped(back, center))


def _coordinate_shares(model: Model, point: Floats, neighbors: Floats) -> Floats:
    """Each coordinate's term in the sum behind the distance, as a share of that sum."""
    steps, p = neighbors - point, model.settings.order
    if model.settings.angular:
        steps = (on_sphere(neighbors, 0) - on_sphere(point, 1))[:, :-2]
    elif model.transform is not None:
        # M mixes the features. Its symmetric root, on standardized features, gives back one term for each.
        spread = model.points[:: 1 + len(model.points) // 1000].std(axis=0)
        spread[spread == 0] = 1.0
        _, sizes, axes = np.linalg.svd(model.transform * spread, full_matrices=False)
        steps = (steps / spread) @ axes.T * sizes @ axes
    sizes = np.abs(steps[steps.any(axis=1)])
    if not len(sizes):
        return np.zeros(steps.shape[1])
    sizes /= sizes.max(axis=1, keepdims=True)
    with np.errstate(under="ignore"):
        terms = (sizes > 1 - 1e-12).astype(float) if math.isinf(p) else sizes**p
    return np.asarray((terms / terms.sum(axis=1, keepdims=True)).mean(axis=0))
