"""What LMNN did around one row: where its targets and impostors are, before and after."""

from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.learning.inspection.case import Case
from knn_gui.learning.inspection.explanation import AROUND
from knn_gui.learning.inspection.surroundings import Surroundings, directions_of
from knn_gui.learning.learners.lmnn.problem import NO_TARGET
from knn_gui.learning.learners.metric import LinearMap
from knn_gui.learning.model.rule import Neighbors
from knn_gui.work import UNWATCHED, Work

IMPOSTORS_SHOWN = 80


@dataclass(frozen=True, eq=False)
class Margin:
    """Under one model."""

    surroundings: Surroundings
    is_target: Bools
    is_impostor: Bools
    target_radius: float
    shell_radius: float
    impostors: Ints  # all of them, shown or not


@dataclass(frozen=True, eq=False)
class RowLesson:
    before: Margin
    after: Margin


def row_lesson(before: Case, after: Case, final: LinearMap, work: Work = UNWATCHED) -> RowLesson | None:
    """`before` is Euclidean, and `after` has the `final` metric or a step on its way. None with no targets."""
    row = after.row
    if row is None or not len(targets := _targets(before, final, row, work)):
        return None
    label = int(after.dataset.labels[row])
    # At strength 0 the learned map is c·I, so its margin of 1 is 1/c in Euclidean distance.
    sides = [(before, 1 / final.even_scale()), (after, 1.0)]
    reached = [_within_margin(case, targets, margin, work) for case, margin in sides]
    shown = np.unique(np.concatenate([targets, *(_worth_showing(*each, label, after.settings.k) for each in reached)]))
    guide = directions_of(before, shown)
    margins = [
        _margin(case, found, shell, label, targets, shown, directions)
        for case, (found, shell), directions in zip(
            (before, after), reached, (guide, directions_of(after, shown, guide)), strict=True
        )
    ]
    return RowLesson(*margins)


def _targets(before: Case, metric: LinearMap, row: int, work: Work) -> Ints:
    """Those that LMNN pulled in or, for a row that it never saw, those that it would have: its nearest classmates."""
    place = int(np.searchsorted(metric.rows, row))
    if place < len(metric.rows) and metric.rows[place] == row:
        return np.asarray(metric.rows[metric.targets[place][metric.targets[place] != NO_TARGET]])
    label, count = before.dataset.labels[row], metric.targets.shape[1]
    if label not in before.search.labels:
        return np.empty(0, np.intp)
    found = before.nearest_until(lambda found: np.count_nonzero(found.labels == label) >= count, work)
    return np.asarray(found.rows[found.labels == label][:count])


def _within_margin(case: Case, targets: Ints, margin: float, work: Work) -> tuple[Neighbors, float]:
    """At least all rows up to the margin's outer edge, and the distance of that edge."""

    def shell(found: Neighbors) -> float:
        return float(np.hypot(found.distances[np.isin(found.rows, targets)].max(initial=0), margin))

    found = case.nearest_until(
        lambda found: np.isin(targets, found.rows).all() and found.distances[0, -1] >= shell(found), work
    )
    return found, shell(found)


def _worth_showing(found: Neighbors, shell: float, label: int, k: int) -> Ints:
    impostors = found.rows[(found.labels != label) & (found.distances < shell)]
    return np.append(found.rows[0, : k + AROUND], impostors[:IMPOSTORS_SHOWN])


def _margin(
    case: Case, found: Neighbors, shell: float, label: int, targets: Ints, shown: Ints, directions: Floats
) -> Margin:
    rule, unit = case.predictor.rule, case.settings.unit
    rows, distances, is_foreign = found.rows[0], found.distances[0], found.labels[0] != label
    voting = int(np.count_nonzero(rule.weighting(found.distances[:, : rule.k])))
    kept, is_target, is_impostor = np.isin(rows, shown), np.isin(rows, targets), is_foreign & (distances < shell)
    return Margin(
        Surroundings(rows[kept], distances[kept] * unit, directions[np.searchsorted(shown, rows[kept])], voting),
        is_target[kept],
        is_impostor[kept],
        float(distances[is_target].max(initial=0)) * unit,
        shell * unit,
        rows[is_impostor],
    )
