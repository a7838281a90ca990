"""What LMNN did around one row: where its targets and impostors are, before and after."""

import math
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints, scramble
from knn_gui.learning.inspection.case import Case
from knn_gui.learning.inspection.surroundings import directions_of
from knn_gui.learning.learners.lmnn.problem import NO_TARGET
from knn_gui.learning.learners.metric import LinearMap
from knn_gui.learning.model.rule import Neighbors
from knn_gui.learning.model.search import Search
from knn_gui.work import UNWATCHED, Work

IMPOSTORS_SHOWN = 200  # under each metric
JUDGED_ROWS, JUDGED_DEPTH = 100, 2000


@dataclass(frozen=True)
class EuclideanStart:
    """What can be said of LMNN's task before any training."""

    margin: float  # as a distance
    example: int  # a row with a typical number of impostors


@dataclass(frozen=True, eq=False)
class Margin:
    """Under one metric, and in its unit. The arrays are for the rows of the lesson."""

    distances: Floats
    votes: Bools
    is_impostor: Bools
    target_radius: float
    shell_radius: float  # the margin's outer edge
    impostors: int  # all of them, shown or not


@dataclass(frozen=True, eq=False)
class RowLesson:
    row: int
    rows: Ints  # around it: every row that matters under either metric, led by those that do before learning
    directions: Floats  # shape (rows, 2); only rough, and the same under both metrics
    is_target: Bools
    before: Margin
    after: Margin | None


def euclidean_start(search: Search, target_count: int, push: float, work: Work = UNWATCHED) -> EuclideanStart:
    """Euclidean distance has no unit for the margin to be in. It gets the one at which LMNN's cost is lowest.

    With squared distances times s, the cost is s·pull + push·Σ[1 − s·gap]₊. Its slope is zero where the gaps below
    1/s add up to pull / push.
    """
    judged = np.argsort(scramble(search.rows))[:JUDGED_ROWS]
    depth = min(JUDGED_DEPTH, len(search.rows) - 1)
    found = search.neighbors(search.points[judged], depth, search.rows[judged], work=work)
    squares, is_foreign = found.distances**2, found.labels != search.labels[judged, None]
    is_target = ~is_foreign & ((~is_foreign).cumsum(axis=1) <= target_count)

    by_row = zip(squares, is_foreign, is_target, strict=True)
    gaps = np.sort(np.concatenate([np.subtract.outer(own[far], own[near]).ravel() for own, far, near in by_row]))
    enough = gaps[(gaps > 0) & (gaps.cumsum() >= squares[is_target].sum() / push)]
    margin = float(enough[0] if len(enough) else squares.max()) or 1.0

    shells = (squares * is_target).max(axis=1, keepdims=True) + margin
    impostors = (is_foreign & (squares < shells)).sum(axis=1)
    crowded = np.flatnonzero((impostors > 0) & is_target.any(axis=1))
    crowded = crowded[np.argsort(impostors[crowded], kind="stable")]
    example = crowded[len(crowded) // 2] if len(crowded) else is_target.any(axis=1).argmax()
    return EuclideanStart(math.sqrt(margin), int(search.rows[judged[example]]))


def targets_of(before: Case, count: int, metric: LinearMap | None, work: Work = UNWATCHED) -> Ints:
    """Those that LMNN pulled in or, for a row that it has not seen, those that it would: its nearest classmates."""
    label = before.dataset.labels[before.row]
    if metric is not None and len(place := np.flatnonzero(metric.rows == before.row)):
        own = metric.targets[place[0]]
        pulled = metric.rows[own[own != NO_TARGET]]
        # While a drawing is trained again, its last metric may know of rows that are gone or have another class.
        if np.isin(pulled, before.search.rows[before.search.labels == label]).all():
            return np.asarray(pulled)
    if label not in before.search.labels:
        return np.empty(0, np.intp)
    found = before.nearest_until(lambda found: np.count_nonzero(found.labels == label) >= count, work)
    return np.asarray(found.rows[found.labels == label][:count])


def row_lesson(before: Case, after: Case | None, targets: Ints, margin: float, work: Work = UNWATCHED) -> RowLesson:
    """`before` is Euclidean, with that `margin`. `after` has a learned metric, in whose own unit the margin is 1."""
    assert before.row is not None
    sides = [_Reach(before, targets, margin, work), *([_Reach(after, targets, 1.0, work)] if after else [])]
    first = _in_order([targets, sides[0].worth_showing()])
    rows = _in_order([first, sides[-1].worth_showing()])
    margins = [side.margin_of(rows) for side in sides]
    directions = directions_of(before, rows, fitted=len(first))
    return RowLesson(before.row, rows, directions, np.isin(rows, targets), margins[0], margins[1] if after else None)


def _in_order(parts: list[Ints]) -> Ints:
    return np.array(list(dict.fromkeys(np.concatenate(parts).tolist())), np.intp)


class _Reach:
    """All rows up to the margin's outer edge, under one metric."""

    def __init__(self, case: Case, targets: Ints, margin: float, work: Work) -> None:
        def to_last_target(found: Neighbors) -> float:
            return float(found.distances[np.isin(found.rows, targets)].max(initial=0))

        def is_enough(found: Neighbors) -> bool:
            is_past_margin = found.distances[0, -1] >= math.hypot(to_last_target(found), margin)
            return bool(is_past_margin and np.isin(targets, found.rows).all())

        self._case, self._work = case, work
        found, rule = case.nearest_until(is_enough, work), case.predictor.rule
        self._target_radius = to_last_target(found)
        self._shell = math.hypot(self._target_radius, margin)
        self._voters = found.rows[0, : np.count_nonzero(rule.weighting(found.distances[:, : rule.k]))]
        self._impostors = found.rows[(found.labels != case.dataset.labels[case.row]) & (found.distances < self._shell)]

    def worth_showing(self) -> Ints:
        return np.append(self._voters[:IMPOSTORS_SHOWN], self._impostors[:IMPOSTORS_SHOWN])

    def margin_of(self, rows: Ints) -> Margin:
        found = self._case.nearest_until(lambda found: np.isin(rows, found.rows).all(), self._work)
        order, unit = np.argsort(found.rows[0]), self._case.settings.unit
        distances = found.distances[0, order[np.searchsorted(found.rows[0], rows, sorter=order)]]
        return Margin(
            distances * unit,
            np.isin(rows, self._voters),
            np.isin(rows, self._impostors),
            self._target_radius * unit,
            self._shell * unit,
            len(self._impostors),
        )
