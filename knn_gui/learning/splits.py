"""Which rows train and which are tested. The same seed gives the same folds in every release."""

import math
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Ints, scramble
from knn_gui.data.categories import NONE
from knn_gui.data.dataset import Dataset
from knn_gui.learning.settings import Protocol
from knn_gui.messages import Code, Refusal


@dataclass(frozen=True, eq=False)
class Split:
    """Ascending rows. Under leave-one-out they are the same rows, and each is kept from being its own neighbor."""

    train: Ints
    test: Ints

    @property
    def voters(self) -> int:
        return len(self.train) - (self.test is self.train)


def make_splits(dataset: Dataset, protocol: Protocol) -> list[Split]:
    rows = dataset.labelled
    if protocol.kind == "loo":
        return [Split(rows, rows)]
    if protocol.kind == "file":
        return [Split(rows, _second_file_rows(dataset))]
    if protocol.kind == "folds":
        if protocol.folds > len(rows):
            raise Refusal(Code.TOO_MANY_FOLDS(folds=protocol.folds, rows=len(rows)))
        fold = deal(dataset.labels[rows], protocol.folds, protocol.seed)
        return [Split(rows[fold != number], rows[fold == number]) for number in range(protocol.folds)]
    count = math.floor(protocol.share * len(rows) + 1e-9)
    if not 0 < count < len(rows):
        raise Refusal(Code.BAD_HOLDOUT(share=protocol.share, rows=len(rows)))
    held = (
        np.arange(count) if protocol.kind == "first" else stratified_sample(dataset.labels[rows], count, protocol.seed)
    )
    return [Split(np.delete(rows, held), rows[held])]


def deal(labels: Ints, folds: int, seed: int) -> Ints:
    """A fold for each row, dealt like cards from a deck that is sorted by class."""
    fold = np.empty(len(labels), np.intp)
    fold[_deck(labels, seed)] = np.arange(len(labels)) % folds
    return fold


def stratified_sample(labels: Ints, count: int, seed: int) -> Ints:
    """`count` ascending positions, with each class's share kept to within one row."""
    return np.sort(_deck(labels, seed)[(2 * np.arange(count) + 1) * len(labels) // (2 * count)])


def _deck(labels: Ints, seed: int) -> Ints:
    """Positions grouped by class and shuffled within it. Classes go by first appearance, so names do not matter."""
    positions = np.arange(len(labels))
    first_seen = np.full(labels.max() + 1, len(labels))
    np.minimum.at(first_seen, labels, positions)
    shuffled = np.argsort(scramble(positions, seed))
    rank = np.argsort(np.argsort(first_seen)).astype(np.int16)
    return shuffled[np.argsort(rank[labels[shuffled]], kind="stable")]


def _second_file_rows(dataset: Dataset) -> Ints:
    if dataset.second is None:
        raise Refusal(Code.NO_SECOND())
    rows: Ints = dataset.new_rows[dataset.labels[dataset.new_rows] != NONE]
    if not len(rows):
        raise Refusal(Code.SECOND_UNLABELLED(file=dataset.second.table.name, column=dataset.label_name))
    return rows
