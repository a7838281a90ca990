"""Why one row, or one new point, gets its class from one model."""

import math
from dataclasses import dataclass, replace

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.values.categories import NONE
from knn_gui.learning.model.distances import on_sphere
from knn_gui.learning.model.index.coded import as_flags
from knn_gui.learning.model.predictor import Predictor
from knn_gui.learning.model.search import Search, check_k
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
    tied: bool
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
    search = scene.search
    query, own = search.encoder.queries(explanation.values[None]), explanation.row
    point = search.filled(query, None if own is None else np.array([own]))[0]
    # Where gaps are left out of the distance, no ball around the point's place holds just its neighbors.
    has_ball = not (search.distance.can_leave_gaps_out and np.isnan(query).any())
    points = search.points_of(explanation.neighbors) if has_ball else None
    in_volume, in_plane = (_place(search, each, point, points) for each in (scene.volume, scene.plane))
    return replace(explanation, in_volume=in_volume, in_plane=in_plane)


def explain_vote(
    dataset: Dataset,
    predictor: Predictor,
    settings: Settings,
    subject: int | Floats,
    groups: Ints | None = None,
    work: Work = UNWATCHED,
) -> Explanation:
    """Of a row, or of a new point's values; with no places. Given `groups`, a row does not hear from its own."""
    search, rule, k = predictor.search, predictor.rule, predictor.rule.k
    row = subject if isinstance(subject, int) else None
    values = dataset.values(np.array([subject]))[0] if isinstance(subject, int) else subject
    own, voters = None if row is None else np.array([row]), search.voters_for(row, groups)
    check_k(k, voters, 1)
    point = search.encoder.queries(values[None])
    if not search.distance.can_leave_gaps_out:
        point = search.filled(point, own, groups, work)
    # One more than vote, to tell whether the last of them only won a tie.
    found = search.neighbors(point, min(k + 1, voters), own, groups, work)
    answers = rule.decide(found)
    rows, distances = answers.neighbors.rows[0], answers.neighbors.distances[0]
    votes = rule.weighting(answers.neighbors.distances)[0]
    repeats = np.r_[False, np.diff(found.distances[0]) == 0, False]
    is_new = row is None or dataset.is_second(row) or dataset.labels[row] == NONE
    nearest = np.where(np.isnan(point), 0.0, search.points_of(rows))
    shares = _coordinate_shares(search, np.nan_to_num(point), nearest)
    shares = search.encoder.per_feature(shares) * ~np.isnan(values)  # It can differ only in what it has.
    shares /= shares.sum() or 1.0
    no_known_word = bool(search.encoder.lack_known_words(point)[0])
    return Explanation(
        settings=settings,
        row=row,
        values=values,
        actual=NONE if row is None else int(dataset.labels[row]),
        predicted=int(answers.predicted[0]),
        share=float(answers.share[0]),
        tied=bool(answers.tied[0]),
        far=no_known_word or bool(is_new and search.are_far(values[None], point, found, work)[0]),
        neighbors=rows,
        distances=distances * settings.unit,
        vote_shares=votes / votes.sum(),
        equally_far=(repeats[:-1] | repeats[1:])[:k],
        left_out=int(found.rows[0, k]) if repeats[k] else None,
        feature_shares=shares,
        in_volume=NOWHERE,
        in_plane=NOWHERE,
        class_shares=answers.shares()[0],
        majority=int(replace(rule, costs=None).decide(found).predicted[0]),
        no_known_word=no_known_word,
    )


def _place(search: Search, projection: Projection, point: Floats, neighbors: Floats | None) -> Place:
    at, back = projection.place(point), way_back(search, projection)
    if back is None or neighbors is None:
        return Place(at, None)
    if search.distance.angular:
        ball, center = cone(point, neighbors), projection.offset
    else:
        ball, center = norm_ball(search.distance.mapped(neighbors - point), search.distance.p), at
    return Place(at, ball and ball.mapped(back, center))


def _coordinate_shares(search: Search, point: Floats, neighbors: Floats) -> Floats:
    """Each coordinate's term in the sum behind the distance, as a share of that sum."""
    if search.space is not None:
        return search.space.contributions(point[0], neighbors)
    coded = search.encoder.coded
    if coded.any():
        shared = neighbors[:, coded] == point[:, coded]
        terms = _term_shares(
            search, as_flags(point.repeat(len(neighbors), axis=0), coded, shared), as_flags(neighbors, coded, True)
        )
        terms[: len(coded)][coded] += terms[len(coded) :]
        return terms[: len(coded)]
    return _term_shares(search, point, neighbors)


def _term_shares(search: Search, point: Floats, neighbors: Floats) -> Floats:
    steps, p = neighbors - point, search.distance.p
    if search.distance.angular:
        steps = (on_sphere(neighbors, 0) - on_sphere(point, 1))[:, :-2]
    elif search.distance.transform is not None and search.encoder.feature_count > 1:
        # M mixes the features. Its symmetric root, on standardized features, gives back one term for each.
        spread = search.points[:: 1 + len(search.points) // 1000].std(axis=0)
        spread[spread == 0] = 1.0
        _, sizes, axes = np.linalg.svd(search.distance.transform * spread, full_matrices=False)
        steps = (steps / spread) @ axes.T * sizes @ axes
    sizes = np.abs(steps[steps.any(axis=1)])
    if not len(sizes):
        return np.zeros(steps.shape[1])
    sizes /= sizes.max(axis=1, keepdims=True)
    with np.errstate(under="ignore"):
        terms = (sizes > 1 - 1e-12).astype(float) if math.isinf(p) else sizes**p
    return np.asarray((terms / terms.sum(axis=1, keepdims=True)).mean(axis=0))
