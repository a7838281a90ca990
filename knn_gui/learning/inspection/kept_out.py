"""The rows that are near enough to vote on a tested row, but that the test keeps from it."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from knn_gui.arrays import Ints
from knn_gui.learning.inspection.case import row_behind
from knn_gui.learning.inspection.explanation import Explanation
from knn_gui.learning.model.search import Search
from knn_gui.work import UNWATCHED, Work

MOST_FOUND = 4


class Reason(Enum):
    GROUP = auto()
    COPY = auto()
    FOLD = auto()


@dataclass(frozen=True)
class KeptOut:
    row: int
    distance: float
    reason: Reason


def kept_out(
    explanation: Explanation, fellows: Search | None, together: Ints | None, work: Work = UNWATCHED
) -> list[KeptOut]:
    """The nearest few that are nearer than its last neighbor.

    `fellows` are the rows that were tested beside it and so did not train. `together` numbers the rows that the test
    keeps together, as groups or as copies.
    """
    case = explanation.case
    if (row := row_behind(case.subject)) is None:
        return []
    reach, groups = explanation.nearest.distances[0, len(explanation.neighbors) - 1], case.dataset.groups
    # Whatever a search with no groups finds within reach, and did not vote, was barred.
    searches = [(fellows, 0), (None if case.groups is None else case.search, len(explanation.neighbors))]
    kept = []
    for search, voters in searches:
        if search is None or not (depth := min(voters + MOST_FOUND, search.voters_for(row))):
            continue
        found = search.neighbors(case.point, depth, np.array([row]), work=work)
        for other, distance in zip(found.rows[0].tolist(), found.distances[0].tolist(), strict=True):
            if (distance < reach or distance == 0) and other not in explanation.nearest.rows:
                is_group, is_copy = (each is not None and each[other] == each[row] for each in (groups, together))
                if is_group or is_copy or search is fellows:
                    reason = Reason.GROUP if is_group else Reason.COPY if is_copy else Reason.FOLD
                    kept.append(KeptOut(other, distance * case.settings.unit, reason))
    return sorted(kept, key=lambda each: each.distance)[:MOST_FOUND]
