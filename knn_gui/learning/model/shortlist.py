"""The neighbors of points that each differ in one feature from a point whose nearest rows are known.

On a wide table one feature hardly reorders those rows, and what it adds to each distance can be worked out from its own
coordinates. Trying every feature then takes time in proportion to their number, rather than to its square.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.learning.model.rule import Neighbors
from knn_gui.learning.model.search import Search
from knn_gui.work import Work

SPARE_ROWS = 60
LEAST_FEATURES = 30  # With fewer, a search is as quick, and a shortlist proves little.
LARGEST_P = 4  # Past it, taking one power from a sum of them would leave only rounding.
NOISE = 1e-12


@dataclass(frozen=True, eq=False)
class Shortlist:
    """A distance's p-th power is called its amount here, since the amounts of coordinates add up."""

    search: Search
    points: Floats
    places: Ints  # shape (points, rows listed): ascending positions among the search's rows
    amounts: Floats

    @staticmethod
    def of(search: Search, points: Floats, k: int, own: Ints, groups: Ints | None, work: Work) -> "Shortlist | None":
        """None where it would not pay, or the distance is no sum. `own` and `groups` are `Search.neighbors`'s."""
        distance, encoder = search.distance, search.encoder
        is_sum = not (distance.space or distance.angular or encoder.coded.any()) and distance.p <= LARGEST_P
        count = min(2 * k + SPARE_ROWS, search.fewest_voters(groups))
        if not is_sum or encoder.feature_count < LEAST_FEATURES or count <= k:
            return None
        found = search.neighbors(points, count, own, groups, work)
        order = np.argsort(found.rows, axis=1)
        rows, distances = np.take_along_axis(found.rows, order, 1), np.take_along_axis(found.distances, order, 1)
        with np.errstate(over="ignore", under="ignore"):
            return Shortlist(search, points, np.searchsorted(search.rows, rows), np.power(distances, distance.p))

    def neighbors(self, coordinates: Ints, moved: Floats, k: int) -> tuple[Neighbors, Bools]:
        """With each point's `coordinates` at those in `moved`, and whether no unlisted row could be among them."""
        with np.errstate(all="ignore"):  # What overflows is not proven.
            changes, least = self._changes(coordinates, moved)
            amounts, farthest = self.amounts + changes, self.amounts.max(axis=1)
            amounts[amounts < NOISE * self.amounts] = 0
            # Single precision makes ties of what only rounding has told apart. Of those the earlier row leads.
            keys: Ints = (amounts / farthest[:, None]).astype(np.float32).view(np.int32).astype(np.int64)
            keys <<= 32
            keys += np.arange(keys.shape[1])
            keys.partition(k - 1, axis=1)
            nearest = np.sort(keys[:, :k], axis=1) & 0xFFFFFFFF
            places, amounts = np.take_along_axis(self.places, nearest, 1), np.take_along_axis(amounts, nearest, 1)
            is_proven = (amounts[:, -1] < (farthest + least) * (1 - 1e-6)) & np.isfinite(farthest + least)
            distances = amounts ** (1 / self.search.distance.p)
        return Neighbors(self.search.rows[places], distances, self.search.labels[places]), is_proven

    def _changes(self, coordinates: Ints, moved: Floats) -> tuple[Floats, Floats]:
        """What the move adds to each listed amount, and the least that it could add to any row's."""
        before, p = self.points[:, coordinates], self.search.distance.p
        steps, common = moved - before, np.zeros(len(moved))
        if self._metric is not None:
            # |L(q + δ − x)|² − |L(q − x)|² is δ·M(2q + δ) − 2δ·Mx.
            rows = self._metric[coordinates]
            common = np.einsum("ij,ij->i", steps, 2 * self.points @ rows.T + steps @ rows[:, coordinates])
        changes, least = np.zeros_like(self.amounts) + common[:, None], common
        for at, column in enumerate(self._columns[coordinates]):
            # It rises or falls all along the column, so it is least at one of its ends.
            values = np.hstack([column[self.places], np.tile([column.min(), column.max()], (len(moved), 1))])
            if self._metric is None:
                added = np.abs(moved[:, at, None] - values) ** p - np.abs(before[:, at, None] - values) ** p
            else:
                added = -2 * steps[:, at, None] * values
            changes += added[:, :-2]
            least = least + added[:, -2:].min(axis=1)
        return changes, least

    @cached_property
    def _metric(self) -> Floats | None:
        transform = self.search.distance.transform
        return None if transform is None else transform.T @ transform

    @cached_property
    def _columns(self) -> Floats:
        """Shape (coordinates, rows): x or, under a learned map, Mx."""
        return self.search.points.T if self._metric is None else self._metric @ self.search.points.T
