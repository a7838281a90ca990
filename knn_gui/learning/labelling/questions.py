"""Chooses the rows whose class would teach the most: docs/methods.md, "Labelling by example"."""

from collections.abc import Collection

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks, sample_of
from knn_gui.learning.encoders.encoder import Encoder, fit_encoder
from knn_gui.learning.experiment import NO_CACHE, Cache, Experiment
from knn_gui.learning.model.distances import on_sphere
from knn_gui.learning.model.sureness import WIDE, nearest_and_rival
from knn_gui.learning.settings import Settings
from knn_gui.work import UNWATCHED, Work

MOST_ASKED = 1000
MOST_WEIGHED, LEAST_WEIGHED = 2000, 300  # rows, each against each
MOST_TERMS = 4e8  # rows² × coordinates, where no matrix product gives the distances
POWER_COST = 15  # of a term under a p other than 1, 2 or infinity
DOUBT_POWER = 4


def next_questions(
    experiment: Experiment, count: int, skipped: Collection[int] = (), work: Work = UNWATCHED, cache: Cache = NO_CACHE
) -> Ints:
    """Up to `count` rows with no class, the most telling first.

    Each is the row that would bring a class nearest to the most others, where a row counts the more, the closer two
    classes are to a tie for it. A learned metric has seen only the classes so far, so Euclidean distance stands in.
    """
    experiment = experiment.euclidean() if experiment.settings.learned else experiment
    dataset, settings = experiment.dataset, experiment.settings
    dataset.check_settled()
    rows = np.setdiff1d(dataset.unlabelled, list(skipped), assume_unique=True).astype(np.intp)
    if not len(rows):
        return rows
    encoder = fit_encoder(dataset, dataset.labelled, settings.scaling, work, compact=True)
    # Another sample for every round, so that a small class is not missed for good.
    rows = sample_of(rows, max(count, _affordable(settings, encoder)), seed=len(dataset.labelled))
    points = encoder.points(dataset, rows, work)
    near, weights = np.full(len(rows), np.inf), np.ones(len(rows))
    if len(dataset.labelled):
        search = experiment.search(work, cache)
        found = search.neighbors(points, min(WIDE, len(search.rows)), work=work.aside())
        near, rival = nearest_and_rival(found.labels, found.distances, found.labels[:, 0])
        if np.ptp(search.labels):
            weights = np.divide(near, rival, out=weights, where=rival > 0) ** DOUBT_POWER
    # The rest is bounded by the sample, and someone waits for it, so it does not pause for the window's repaints.
    distances = _between(points, encoder, settings)
    near = np.where(np.isinf(near), distances.max(), near)
    return rows[_greedy(distances, near, weights, min(count, len(rows)))]


def _greedy(distances: Floats, near: Floats, weights: Floats, count: int) -> list[int]:
    """The steps of weighted k-medoids. A choice changes the gains only through the rows that it comes nearer to."""

    def gains_from(rows: Ints) -> Floats:
        gains = np.zeros(len(near))
        for part in (rows[block] for block in blocks(len(rows), 100)):
            gains += weights[part] @ (near[part, None] - distances[part]).clip(min=0)
        return gains

    near, chosen = near.copy(), []
    gains = gains_from(np.arange(len(near)))
    for _ in range(count):
        chosen.append(best := int(gains.argmax()))
        nearer = np.flatnonzero(distances[:, best] < near)
        gains -= gains_from(nearer)
        near[nearer] = distances[nearer, best]
        gains += gains_from(nearer)
        gains[best] = -np.inf
    return chosen


def _affordable(settings: Settings, encoder: Encoder) -> int:
    if settings.order == 2:
        return MOST_WEIGHED
    cost = len(encoder) * (1 if settings.order in (1, np.inf) else POWER_COST)
    return int(np.clip(np.sqrt(MOST_TERMS / cost), LEAST_WEIGHED, MOST_WEIGHED))


def _between(points: Floats, encoder: Encoder, settings: Settings) -> Floats:
    """Shape (points, points). They only rank the questions, so a category's rare values count roughly."""
    plain = encoder.without_codes(points)
    plain = on_sphere(plain, 0) if settings.angular else plain - plain.mean(axis=0)
    size = float(np.abs(plain).max()) or 1.0  # so that no power overflows
    plain, distances = plain / size, np.empty((len(points), len(points)))
    for block in blocks(len(points), 200):
        distances[block] = size * _to_all(plain[block], plain, settings.order)
        for codes in points[:, encoder.coded].T:
            flags = (codes[block, None] != codes) * ((codes[block, None] > 0) * 1.0 + (codes > 0))
            distances[block] = np.hypot(distances[block], np.sqrt(flags))
    return distances**2 / 2 if settings.angular else distances


def _to_all(some: Floats, points: Floats, p: float) -> Floats:
    if p == 2:
        squares = np.einsum("ij,ij->i", some, some)[:, None] + np.einsum("ij,ij->i", points, points)
        return np.asarray(np.sqrt((squares - 2 * some @ points.T).clip(min=0)))
    from scipy.spatial.distance import cdist

    return np.asarray(cdist(some, points, "chebyshev") if p > 50 else cdist(some, points, "minkowski", p=p))
