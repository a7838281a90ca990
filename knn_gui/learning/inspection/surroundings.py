"""The rows around one row, each at its true distance, for a picture with that row at its center."""

from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.learning.inspection.case import Case
from knn_gui.learning.inspection.explanation import Explanation
from knn_gui.learning.model.distances import norm, on_sphere

MOST_LEEWAY = 0.1  # of the ring beyond the last neighbor, as a share of its distance
FITTED_ROWS = 200


@dataclass(frozen=True, eq=False)
class Surroundings:
    """Nearest first."""

    rows: Ints
    distances: Floats
    directions: Floats  # shape (rows, 2); only rough, since the plane has fewer dimensions than the data
    voting: int  # how many of the first rows vote

    @property
    def votes(self) -> Bools:
        return np.arange(len(self.rows)) < self.voting

    @property
    def ring(self) -> float:
        """The radius that parts the rows that vote from the others."""
        last = float(self.distances[self.voting - 1])
        following = float(self.distances[self.voting]) if self.voting < len(self.rows) else np.inf
        return min((last + following) / 2, last * (1 + MOST_LEEWAY))


def surroundings_of(explanation: Explanation) -> Surroundings:
    rows = explanation.nearest.rows[0]
    return Surroundings(rows, explanation.distances, directions_of(explanation.case, rows), len(explanation.neighbors))


def directions_of(case: Case, rows: Ints, fitted: int = FITTED_ROWS) -> Floats:
    """In the plane that shows the first `fitted` of them best."""
    search = case.search
    point, others = case.point, search.points_of(rows)
    point = search.encoder.without_codes(np.where(np.isnan(point), others.mean(axis=0), point))
    others = search.encoder.without_codes(np.where(np.isnan(case.point), point, others))
    steps = (
        on_sphere(others, 0) - on_sphere(point, 1)
        if search.distance.angular
        else search.distance.mapped(others - point)
    )
    flat = _unit(steps)
    if flat.shape[1] > 2:
        first = flat[:fitted]
        flat = flat @ np.linalg.svd(first - first.mean(axis=0), full_matrices=False)[2][:2].T
    return _unit(np.pad(flat, ((0, 0), (0, 2 - flat.shape[1]))))


def _unit(steps: Floats) -> Floats:
    return np.asarray(steps / norm(steps, 2).clip(min=1e-300)[:, None])
