"""How the gallery groups the rows, and in what order."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from knn_gui.arrays import Ints
from knn_gui.data.values.categories import NONE
from knn_gui.language import later
from knn_gui.learning.scoring.row_answers import RowAnswers

UNSURE = -2  # in the place of a label
EXAMPLES = 3  # of a class's given rows, which lead its guessed ones


class Grouping(Enum):
    CLASS = later("Grouped by class")  # or by guess, for a row that has none
    GUESS = later("Grouped by guess")
    NONE = later("Not grouped")


class Order(Enum):
    DOUBT = later("Least sure first")
    SURENESS = later("Surest first")
    LISTED = later("In the table's order")


@dataclass(frozen=True, eq=False)
class Shelf:
    label: int  # also NONE or UNSURE
    rows: Ints
    given: int  # how many of them have that class of their own


def own_classes(answers: RowAnswers) -> Ints:
    """For each row, the class that its file or a person gave it."""
    dataset = answers.dataset
    labels = dataset.labels.copy()
    for row, name in answers.by_hand.items():
        labels[row] = dataset.classes.index(name) if name in dataset.classes else NONE
    return labels


def shelves_of(answers: RowAnswers, rows: Ints, grouping: Grouping, order: Order) -> list[Shelf]:
    """The rows that are not sure come first, on a shelf of their own, and those with no answer last."""
    dataset = answers.dataset
    if dataset.number or not len(dataset.labelled):
        return [Shelf(NONE, rows, 0)]
    own = own_classes(answers)
    if order is not Order.LISTED:
        doubt = (answers.doubt + 2 * answers.wrong)[rows]
        rows = rows[np.argsort(-doubt if order is Order.DOUBT else doubt, kind="stable")]
    if grouping is Grouping.NONE:
        return [Shelf(NONE, rows, 0)]
    guesses = np.where(answers.unsure & (own == NONE), UNSURE, answers.predicted)
    labels = np.where((own != NONE) & ((grouping is Grouping.CLASS) | (guesses == NONE)), own, guesses)
    labels = np.where(dataset.in_use, labels, NONE)[rows]
    by_label = np.argsort(labels.astype(np.int16), kind="stable")
    present, starts = np.unique(labels[by_label], return_index=True)
    shelves = []
    for label, members in zip(present.tolist(), np.split(rows[by_label], starts)[1:], strict=True):
        is_given = (own[members] == label) & (label >= 0)
        if order is not Order.LISTED and dataset.is_being_labelled:
            given = members[is_given]
            members = np.concatenate([given[:EXAMPLES], members[~is_given], given[EXAMPLES:]])
        shelves.append(Shelf(label, members, int(is_given.sum())))
    return sorted(shelves, key=lambda shelf: shelf.label == NONE)
