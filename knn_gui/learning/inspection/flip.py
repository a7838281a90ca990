"""The fewest and smallest changes that give a row another class: docs/methods.md, "What would change the answer"."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.learning.inspection.case import Case
from knn_gui.learning.model.search import Search
from knn_gui.work import UNWATCHED, Work

DONORS, NEAR_CANDIDATES, FAR_CANDIDATES = 8, 24, 200
MOST_CHANGES = 15  # More would explain nothing.
TRIED_COLUMNS = 30  # of a donor in one round: those in which it differs most
TRIED_VALUES = 40
POOL_DEPTH = 12  # beyond k, around the row and around each donor


@dataclass(frozen=True)
class Change:
    feature: int
    source: int  # a row of the class to reach that has the new value


@dataclass(frozen=True, eq=False)
class Flip:
    label: int
    values: Floats  # of all features, with the changes made
    changes: tuple[Change, ...]


def find_flip(
    case: Case, wanted: int | None = None, locked: Collection[int] = (), work: Work = UNWATCHED
) -> Flip | None:
    """To the `wanted` class, or else to any other than it has. Every step is checked against the case's own model."""
    free = np.zeros(len(case.values), bool)
    free[[at for at in case.dataset.varying_columns if at not in locked]] = True
    present = int(case.classes_with(case.values[None], work)[0])
    if not free.any() or wanted == present:
        return None
    donors = _donors(case, present, wanted, free, work)
    if not len(donors) or (found := _borrow(case, donors, free, work)) is None:
        return None
    label, values = found
    classmates = case.search.rows[case.search.labels == label]
    values = _without_needless(case, values, label, work)
    for at in _changed(case, values):
        values = _shrunk(case, values, at, label, classmates, work)
    values = _without_needless(case, values, label, work)
    features = case.dataset.features
    changes = (
        Change(at, int(classmates[np.argmax(features[at].values[classmates] == values[at])]))
        for at in _changed(case, values)
    )
    return Flip(label, values, tuple(changes))


def _donors(case: Case, present: int, wanted: int | None, free: Bools, work: Work) -> Ints:
    """The nearest rows of a class to reach whose free cells would give it that class, or failing those any."""

    def serves(labels: Ints) -> Bools:
        return np.asarray(labels != present if wanted is None else labels == wanted)

    def convincing(rows: Ints) -> Ints:
        classes = case.classes_with(_offered(case, rows, free), work)
        return np.asarray(rows[classes == case.dataset.labels[rows]])

    everyone = case.search.rows[serves(case.search.labels)]
    enough = min(NEAR_CANDIDATES, len(everyone))
    found = case.nearest_until(lambda found: np.count_nonzero(serves(found.labels)) >= enough, work)
    if not len(near := found.rows[serves(found.labels)][:NEAR_CANDIDATES]):
        return np.asarray(near)
    donors = convincing(near)
    if len(donors) < DONORS:  # as where the class is rare around the row, or columns are locked
        far = np.setdiff1d(everyone[:: 1 + len(everyone) // FAR_CANDIDATES], near)
        far = convincing(far) if len(far) else far
        donors = np.append(donors, far[np.argsort(_sizes(case, _offered(case, far, free)).sum(axis=1))])
    return np.asarray((donors if len(donors) else near)[:DONORS])


def _offered(case: Case, donors: Ints, free: Bools) -> Floats:
    """The row's values, with all that each donor has to give."""
    theirs = case.dataset.values(donors)
    return np.where(free & ~np.isnan(theirs), theirs, case.values)


def _borrow(case: Case, donors: Ints, free: Bools, work: Work) -> tuple[int, Floats] | None:
    """From each donor a cell at a time, always the one that helps most, until the first of them changes the class."""
    offered, labels = _offered(case, donors, free), case.dataset.labels[donors]
    pool, reached = _pool(case, offered, work), np.tile(case.values, (len(donors), 1))
    to_give = _sizes(case, offered)
    for _ in range(MOST_CHANGES):
        largest = np.argsort(-to_give, axis=1, kind="stable")[:, :TRIED_COLUMNS]
        donor, place = np.nonzero(np.take_along_axis(to_give, largest, axis=1))
        if not len(donor):
            break
        column, tries = largest[donor, place], reached[donor]
        tries[np.arange(len(tries)), column] = offered[donor, column]
        if len(flipped := np.flatnonzero(case.classes_with(tries, work) == labels[donor])):
            best = flipped[_sizes(case, tries[flipped]).sum(axis=1).argmin()]
            return int(labels[donor[best]]), tries[best]
        lead = _lead(case, pool, tries, labels[donor], work)
        for number in np.unique(donor):
            best = np.where(donor == number, lead, -np.inf).argmax()
            reached[number], to_give[number, column[best]] = tries[best], 0
    return None


def _pool(case: Case, offered: Floats, work: Work) -> Search:
    """The few rows that lie along the way, among which progress is measured."""
    found = case.neighbors_with(np.vstack([case.values, offered]), case.predictor.rule.k + POOL_DEPTH, work)
    return case.search.among(np.isin(case.search.rows, found.rows), work)


def _lead(case: Case, pool: Search, tries: Floats, labels: Ints, work: Work) -> Floats:
    """From -1 to 1: how much nearer a majority's worth of the class to reach is than as many other rows."""
    found = pool.neighbors(pool.encoder.queries(tries), len(pool.rows), work=work)
    is_wanted, majority = found.labels == labels[:, None], case.predictor.rule.k // 2 + 1

    def mean_distance(members: Bools) -> Floats:
        counted = members & (members.cumsum(axis=1) <= majority)
        return np.asarray((found.distances * counted).sum(axis=1) / counted.sum(axis=1).clip(min=1))

    ours, theirs = mean_distance(is_wanted), mean_distance(~is_wanted)
    return np.asarray((theirs - ours) / (theirs + ours).clip(min=1e-300))


def _without_needless(case: Case, values: Floats, label: int, work: Work) -> Floats:
    while len(changed := _changed(case, values)) > 1:
        tries = np.tile(values, (len(changed), 1))
        tries[np.arange(len(changed)), changed] = case.values[changed]
        if not (holds := case.classes_with(tries, work) == label).any():
            break
        values = tries[holds.argmax()]
    return values


def _shrunk(case: Case, values: Floats, at: int, label: int, classmates: Ints, work: Work) -> Floats:
    """With that number as near to its old value as will do, among the values that the class really has."""
    feature, old = case.dataset.features[at], case.values[at]
    if feature.is_category or np.isnan(old):
        return values
    real = np.unique(feature.values[classmates])
    real = real[(real != old) & (real >= min(old, values[at])) & (real <= max(old, values[at]))]
    real = real if values[at] > old else real[::-1]
    while len(real) > 1:  # The last of them is always known to do.
        places = np.unique(np.linspace(0, len(real) - 1, TRIED_VALUES).round().astype(int))
        tries = np.tile(values, (len(places), 1))
        tries[:, at] = real[places]
        first = int(np.argmax(case.classes_with(tries, work) == label))
        values, real = tries[first], real[places[first - 1] + 1 if first else 0 : places[first] + 1]
    return values


def _changed(case: Case, values: Floats) -> list[int]:
    """The largest change first."""
    sizes = _sizes(case, values[None])[0]
    return list(np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)].tolist())


def _sizes(case: Case, values: Floats) -> Floats:
    """Of each change, as a share of its column's range. Another category counts in full, and so does a filled gap."""
    features = case.dataset.features
    spans = np.array([np.nan if each.is_category else each.span[1] - each.span[0] or 1.0 for each in features])
    sizes = np.nan_to_num(np.abs(values - case.values) / spans, nan=1.0).clip(min=1e-300)
    return np.where((values == case.values) | np.isnan(values), 0.0, sizes)
