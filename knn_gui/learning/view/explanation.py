"""Why one row, or one new point, gets its class from one model."""

import math
from dataclasses import dataclass, replace

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.data.values.categories import NONE
from knn_gui.learning.costs import class_costs
from knn_gui.learning.model.distances import on_sphere
from knn_gui.learning.model.index.coded import as_flags
from knn_gui.learning.model.rule import EQUAL_VOTES, class_shares, decide, vote_weights
from knn_gui.learning.model.search import Model, check_k
from knn_gui.learning.settings import Settings
from knn_gui.learning.view.ball import Ball, cone, norm_ball
from knn_gui.learning.view.projection import Projection
from knn_gui.learning.view.scene import Scene, way_back
from knn_gui.work import UNWATCHED, Work


@dataclass(frozen=True, eq=False)
class Place:
    """Where the point and its ball are in one projection."""

    at: Floats
    ball: Ball | None


NOWHERE = Place(np.empty(0), None)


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
    class_shares: Floats
    majority: int  # the class that would have won, had the costs no say
    no_known_word: bool  # in its text


def placed(explanation: Explanation, scene: Scene) -> Explanation:
    model = scene.model
    point = model.encoder.encode(explanation.values[None])[0]
    points = model.points[np.searchsorted(model.rows, explanation.neighbors)]
    in_volume, in_plane = (_place(model, each, point, points) for each in (scene.volume, scene.plane))
    return replace(explanation, in_volume=in_volume, in_plane=in_plane)


def explain_vote(
    model: Model, settings: Settings, subject: int | Floats, groups: Ints | None = None, work: Work = UNWATCHED
) -> Explanation:
    """With no places. Given `groups`, a row does not hear from its own group, as in its test."""
    dataset, k, costs = model.dataset, settings.k, class_costs(model.dataset, settings)
    row = subject if isinstance(subject, int) else None
    values = dataset.values(np.array([subject]))[0] if isinstance(subject, int) else subject
    point = model.encoder.encode(values[None])
    voters = len(model.rows) - (row is not None and row in model.rows)
    if row is not None and groups is not None:
        voters = int(np.count_nonzero(groups[model.rows] != groups[row]))
    check_k(k, voters, 1)
    if row is None:
        found = model.neighbors(point, min(k + 1, voters), None, work)
    else:
        found = model.neighbors_in_test(point, np.array([row]), min(k + 1, voters), groups, work)
    rows, distances = found.rows[0, :k], found.distances[0, :k]
    labels = dataset.labels[rows]
    shares = class_shares(labels[None], distances[None], settings.weighting, len(dataset.classes))
    votes = decide(shares, labels[None], costs)
    weights = vote_weights(distances[None], settings.weighting)[0]
    totals = shares[0] * (1.0 if costs is None else costs)
    leaders = np.flatnonzero(totals >= totals.max() * (1 - EQUAL_VOTES)).tolist()
    repeats = np.r_[False, np.diff(found.distances[0]) == 0, False]
    is_new = row is None or dataset.is_second(row) or dataset.labels[row] == NONE
    points = model.points[np.searchsorted(model.rows, rows)]
    no_known_word = bool(model.encoder.lack_known_words(point)[0])
    return Explanation(
        settings=settings,
        row=row,
        values=values,
        actual=NONE if row is None else int(dataset.labels[row]),
        predicted=int(votes.winner[0]),
        share=float(votes.share[0]),
        rivals=[label for label in leaders if label != votes.winner[0]],
        far=bool(is_new and model.are_far(distances[:1], work)[0]) or no_known_word,
        neighbors=rows,
        distances=distances * settings.unit,
        vote_shares=weights / weights.sum(),
        equally_far=(repeats[:-1] | repeats[1:])[:k],
        left_out=int(found.rows[0, k]) if repeats[k] else None,
        feature_shares=model.encoder.per_feature(_coordinate_shares(model, point, points), dataset),
        in_volume=NOWHERE,
        in_plane=NOWHERE,
        class_shares=shares[0],
        majority=int(decide(shares, labels[None]).winner[0]),
        no_known_word=no_known_word,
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
    if model.space is not None:
        return model.space.contributions(point[0], neighbors)
    coded = model.encoder.coded
    if coded.any():
        shared = neighbors[:, coded] == point[:, coded]
        terms = _term_shares(
            model, as_flags(point.repeat(len(neighbors), axis=0), coded, shared), as_flags(neighbors, coded, True)
        )
        terms[: len(coded)][coded] += terms[len(coded) :]
        return terms[: len(coded)]
    return _term_shares(model, point, neighbors)


def _term_shares(model: Model, point: Floats, neighbors: Floats) -> Floats:
    steps, p = neighbors - point, model.settings.order
    if model.settings.angular:
        steps = (on_sphere(neighbors, 0) - on_sphere(point, 1))[:, :-2]
    elif model.transform is not None and len(model.dataset.features) > 1:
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
