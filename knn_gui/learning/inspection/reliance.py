"""Which rows each row votes for, and which of those it leads to a wrong class."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Bools, Ints, blocks
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.work import UNWATCHED, Work


@dataclass(frozen=True, eq=False)
class Reliance:
    """The counts have one entry per row of the dataset."""

    answers: RowAnswers
    votes_for: Ints
    misleads: Ints  # rows that wrongly get its class, with its vote; none for a number

    @staticmethod
    def of(answers: RowAnswers, work: Work = UNWATCHED) -> "Reliance":
        count = len(answers.dataset)
        votes_for, misleads = np.zeros(count, np.intp), np.zeros(count, np.intp)
        for _, voters, votes, misleading in _ballots(answers):
            work.check()
            votes_for += np.bincount(voters[votes], minlength=count)
            misleads += np.bincount(voters[misleading], minlength=count)
        return Reliance(answers, votes_for, misleads)

    def rows_relying_on(self, row: int, only_misled: bool) -> Ints:
        found = [
            rows[((voters == row) & (misleading if only_misled else votes)).any(axis=1)]
            for rows, voters, votes, misleading in _ballots(self.answers)
        ]
        return np.sort(np.concatenate(found))


def _ballots(answers: RowAnswers) -> Iterator[tuple[Ints, Ints, Bools, Bools]]:
    """Some rows, their neighbors, which of those have a vote, and which of the votes mislead."""
    is_counted = np.zeros(len(answers.dataset), bool)
    for rows, part in reversed(answers.parts):  # A later part overrules an earlier one.
        for block in blocks(len(rows), 1_000_000 // part.rule.k):
            some, neighbors = rows[block], part.neighbors[block]
            votes = (part.rule.weighting(neighbors.distances) > 0) & ~is_counted[some, None]
            misleading = votes & answers.wrong[some, None] & (neighbors.labels == answers.predicted[some, None])
            yield some, neighbors.rows, votes, misleading
        is_counted[rows] = True
