"""A fair estimate of how many guesses are right, from rows that were drawn at random and then answered."""

from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Ints, scramble
from knn_gui.data.dataset import Dataset
from knn_gui.data.edits.edit import Action
from knn_gui.data.values.categories import NONE

CHECKED_ROWS = 20
TAIL = 0.025  # on each side of the interval


@dataclass(frozen=True)
class Check:
    answered: int
    right: int
    skipped: int
    low: float  # The ends of the interval, for the share of all guesses that are right.
    high: float


def drawn_rows(dataset: Dataset) -> Ints:
    """In the order of the draw, so that any first few are a fair sample too. Each draw is another."""
    rows = dataset.unlabelled
    return rows[np.argsort(scramble(rows, 1 + len(dataset.table.edits)))[:CHECKED_ROWS]]


def rows_left(dataset: Dataset) -> Ints:
    """Those of the last draw that have been neither answered nor skipped."""
    drawn, guesses = _last_draw(dataset)
    return np.array([row for row in drawn if row not in guesses and row in dataset.unlabelled], np.intp)


def last_check(dataset: Dataset) -> Check | None:
    """Each answer is held against the guess that its row had until then. The interval is Clopper and Pearson's."""
    from scipy.special import betaincinv

    guesses = _last_draw(dataset)[1]
    merged = dict(dataset.roles.merges)
    verdicts = [
        merged.get(guess, guess).casefold() == dataset.actual_text(row).casefold()
        for row, guess in guesses.items()
        if dataset.labels[row] != NONE
    ]
    if not verdicts:
        return None
    right, wrong = sum(verdicts), len(verdicts) - sum(verdicts)
    low = float(betaincinv(right, wrong + 1, TAIL)) if right else 0.0
    high = float(betaincinv(right + 1, wrong, 1 - TAIL)) if wrong else 1.0
    return Check(len(verdicts), right, len(guesses) - len(verdicts), low, high)


def _last_draw(dataset: Dataset) -> tuple[tuple[int, ...], dict[int, str]]:
    """Its rows, and the guesses of those that have had their turn."""
    edits = [edit for edit in dataset.table.edits if edit.columns == (dataset.roles.label,)]
    start = next((at for at in reversed(range(len(edits))) if edits[at].action is Action.DRAW), None)
    if start is None:
        return (), {}
    return edits[start].rows, {edit.rows[0]: edit.cells[0][0] for edit in edits[start:] if edit.action is Action.CHECK}
