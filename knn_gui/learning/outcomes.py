"""One verdict for each row: that of the model that tested it or, for a new row, of the model of all rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.data.categories import NONE
from knn_gui.data.dataset import Dataset
from knn_gui.data.export import Cell, Sheet, original_rows
from knn_gui.language import tr
from knn_gui.learning.evaluation import Score
from knn_gui.learning.prediction import Prediction
from knn_gui.learning.search.index import Neighbors
from knn_gui.learning.settings import Settings
from knn_gui.learning.votes import Votes, class_shares


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Of some ascending rows, by one set of settings."""

    rows: Ints
    neighbors: Neighbors
    votes: Votes
    settings: Settings


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Each array has one entry per row of the dataset."""

    dataset: Dataset
    parts: tuple[Verdicts, ...]  # a later part overrules an earlier one
    far: Bools

    @staticmethod
    def of(score: Score | None, prediction: Prediction | None) -> "Outcomes":
        parts = []
        dataset = score.tested.dataset if score else prediction.dataset if prediction else None
        assert dataset is not None
        far = np.zeros(len(dataset), bool)
        if prediction:
            parts.append(Verdicts(prediction.rows, prediction.neighbors, prediction.votes, prediction.settings))
            far[prediction.rows] = prediction.far
        if score:
            parts.append(Verdicts(score.tested.rows, score.tested.neighbors, score.votes, score.settings))
        return Outcomes(dataset, tuple(parts), far)

    @cached_property
    def votes(self) -> Votes:
        """The winner is NONE for a row that only trains, or is left out."""
        count = len(self.dataset)
        votes = Votes(np.full(count, NONE), np.zeros(count), np.zeros(count, bool))
        for part in self.parts:
            votes.winner[part.rows], votes.share[part.rows] = part.votes.winner, part.votes.share
            votes.tied[part.rows] = part.votes.tied
        return votes

    @cached_property
    def wrong(self) -> Bools:
        actual, predicted = self.dataset.labels, self.votes.winner
        return np.asarray((predicted != actual) & (predicted != NONE) & (actual != NONE))

    def vote_of(self, row: int) -> tuple[Ints, Floats] | None:
        """The row's neighbors, and each class's share of their vote."""
        for part in reversed(self.parts):
            place = int(np.searchsorted(part.rows, row))
            if place < len(part.rows) and part.rows[place] == row:
                k = part.settings.k
                rows, distances = part.neighbors.rows[place, :k], part.neighbors.distances[place, :k]
                labels, classes = self.dataset.labels[rows][None], len(self.dataset.classes)
                return rows, class_shares(labels, distances[None], part.settings.weighting, classes)[0]
        return None


def outcome_sheet(
    outcomes: Outcomes, rows: Ints | None = None, shares: bool = False, about: Sequence[tuple[str, str]] = ()
) -> Sheet:
    """The user's columns, then the verdict. By default, every row of the last file; else `rows`, in that order."""
    dataset, votes = outcomes.dataset, outcomes.votes
    if rows is None:
        rows = np.arange(len(dataset) - len(dataset.inputs[-1]), len(dataset))
    table = dataset.inputs[-1] if len(rows) and dataset.is_second(int(rows.min())) else dataset.table
    added = [tr("predicted"), tr("vote share"), tr("neighbor rows"), tr("tie"), tr("far from training data")]
    added += [tr("share for {name}", name=name) for name in dataset.classes] * shares
    while set(added) & set(table.names):
        added = [f"{name} (k-NN)" for name in added]
    flag = {True: tr("yes"), False: tr("no")}
    offset = 0 if table is dataset.table else len(dataset.table)

    def own_cells() -> Iterator[Sequence[Cell]]:
        if np.array_equal(rows, offset + np.arange(len(table))):
            return original_rows(table)
        every = list(original_rows(table))
        columns = range(len(table.columns))
        return (
            every[row - offset] if row - offset < len(table) else [dataset.cell(row, at) for at in columns]
            for row in rows.tolist()
        )

    def lines() -> Iterator[list[Cell]]:
        for row, cells in zip(rows.tolist(), own_cells(), strict=True):
            if (vote := outcomes.vote_of(row)) is None:
                yield [*cells, *[""] * len(added)]
                continue
            # A spreadsheet would take 1,234 for a number and 1-2-3 for a date.
            neighbors = " | ".join(map(str, (vote[0] + 1).tolist()))
            verdict: list[Cell] = [dataset.classes[votes.winner[row]], round(float(votes.share[row]), 4), neighbors]
            flags = [flag[bool(votes.tied[row])], flag[bool(outcomes.far[row])]]
            yield [*cells, *verdict, *flags, *vote[1].round(4).tolist() * shares]

    return Sheet([*table.names, *added], lines(), len(rows), table.reading.decimal or ".", about)
