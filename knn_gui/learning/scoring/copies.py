"""Finds rows that are copies of each other, or nearly so."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from knn_gui.arrays import Floats, Ints, first_copy
from knn_gui.data.dataset import Dataset
from knn_gui.learning.encoders.encoder import fit_encoder
from knn_gui.learning.model.index.exact import Index
from knn_gui.work import UNWATCHED, Work

DEPTH = 20
CLOSEST_SHARE = 0.1  # of the usual distance to the last of DEPTH neighbors
BY_CHANCE = 0.01
MOST_SEARCHED = 5e9  # rows² × coordinates; past it, only exact copies are found


@dataclass(frozen=True, eq=False)
class Copies:
    """For each row that can train, the position among those rows of the first one that it repeats, or its own."""

    exact: Ints
    near: Ints  # exact copies too


def find_copies(dataset: Dataset, work: Work = UNWATCHED) -> Copies:
    known = _known(dataset)
    if not known:
        known.append(_find(dataset, work.aside()))
    return known[0]


@lru_cache(maxsize=1)
def _known(dataset: Dataset) -> list[Copies]:
    """The folds, the warnings and Compare all ask about the latest dataset."""
    return []


def _find(dataset: Dataset, work: Work) -> Copies:
    rows = dataset.labelled
    exact = first_copy(dataset.identities(rows))
    distinct = np.flatnonzero(exact == np.arange(len(rows)))
    if len(distinct) < 12:
        return Copies(exact, exact)
    if len(distinct) ** 2 * dataset.width > MOST_SEARCHED:
        return Copies(exact, exact)
    encoder = fit_encoder(dataset, rows, "minmax", work)
    leader = np.arange(len(rows))
    leader[distinct] = distinct[_near_copies(encoder.points(dataset, rows[distinct], work), work)]
    return Copies(exact, leader[exact])


def _near_copies(points: Floats, work: Work) -> Ints:
    """For each of these different points, the first of those that are far closer to it than chance allows."""
    count, depth = len(points), min(DEPTH, len(points) // 3)
    found = Index(points).search(points, depth, np.arange(count), work)
    # Among points spread evenly in d dimensions, a share f of that distance holds depth·f^d others.
    share = min(CLOSEST_SHARE, (BY_CHANCE / depth) ** (1 / points.shape[1]))
    reach = share * np.minimum(found.distances[:, -1], np.median(found.distances[:, -1]))
    row, place = np.nonzero(found.distances <= reach[:, None])
    return joined(count, row, found.rows[row, place])


def joined(count: int, ones: Ints, others: Ints) -> Ints:
    """For each of `count` items, the first item of its group, where each pair (one, other) is in one group."""
    if not len(ones):
        return np.arange(count)
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    group = connected_components(coo_array((np.ones(len(ones)), (ones, others)), (count, count)), directed=False)[1]
    return np.asarray(np.unique(group, return_index=True)[1][group])
