"""Which rows train and which are tested. The same seed gives the same folds in every release."""

import math
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Ints, first_copy, scramble
from knn_gui.data.dataset import Dataset
from knn_gui.learning.scoring.copies import copy_groups, find_copies, judge_copies, judge_overlap, united
from knn_gui.learning.settings import Validation
from knn_gui.messages import Code, Refusal
from knn_gui.work import UNWATCHED, Work

MOST_RETESTED = 3000  # rows, where a test is run again on altered values


@dataclass(frozen=True, eq=False)
class Split:
    """Ascending rows. Under leave-one-out the tested rows train too, and each is kept from being its own neighbor."""

    train: Ints
    test: Ints
    groups: Ints | None = None  # for every row of the dataset, if a tested row must not hear from its own group
    learned_from: Ints | None = None  # where those are fewer than the training rows

    @property
    def fitted(self) -> Ints:
        """The rows that the scaling and the metric come from."""
        return self.train if self.learned_from is None else self.learned_from

    @property
    def voters(self) -> int:
        """The fewest rows that any tested row can have as neighbors."""
        if self.groups is None:
            return len(self.train) - (self.test[0] in self.train)
        sizes = np.bincount(self.groups[self.train], minlength=self.groups.max() + 1)
        return len(self.train) - int(sizes[self.groups[self.test]].max())

    @property
    def unseen_groups(self) -> Ints | None:
        """Where tested rows train too: for every row, the group that nothing fitted for it may have seen."""
        if not len(self.test) or self.test[0] not in self.train:
            return None
        return np.arange(self.train[-1] + 1) if self.groups is None else self.groups

    def thinned_test(self, stride: int) -> Ints:
        """One in `stride` of the tested rows, whatever their order in the table."""
        return self.test[np.argsort(scramble(self.test))][::stride]


def retest_stride(splits: list[Split]) -> int:
    """The stride that leaves at most about MOST_RETESTED tested rows in all."""
    return 1 + sum(len(split.test) for split in splits) // MOST_RETESTED


def make_splits(dataset: Dataset, validation: Validation, work: Work = UNWATCHED, learned: bool = False) -> list[Split]:
    """Under leave-one-out a `learned` metric takes folds: a row hears from all others, by a metric new to it."""
    rows = dataset.labelled
    if validation.kind == "file":
        return [_second_file_split(dataset, validation.copies_together, work)]
    groups = row_groups(dataset, validation.copies_together, work)
    if validation.kind == "loo" and not learned:
        return [Split(rows, rows, groups)]
    labels, own_groups = dataset.labels[rows], None if groups is None else groups[rows]
    if validation.kind == "loo":
        usual = Validation()
        apart = len(rows) if own_groups is None else int(np.count_nonzero(np.bincount(own_groups)))
        folds = max(2, min(usual.folds, apart))
        fold = deal(labels, folds, usual.seed, own_groups)
        return [Split(rows, rows[fold == number], groups, rows[fold != number]) for number in range(folds)]
    if validation.kind == "folds":
        if validation.folds > len(rows):
            raise Refusal(Code.TOO_MANY_FOLDS(folds=validation.folds, rows=len(rows)))
        fold = deal(labels, validation.folds, validation.seed, own_groups)
        return [Split(rows[fold != number], rows[fold == number]) for number in range(validation.folds)]
    count = math.floor(validation.share * len(rows) + 1e-9)
    held = np.zeros(len(rows), bool)
    if 0 < count < len(rows):
        held[_held_out(labels, own_groups, count, validation)] = True
    if held.all() or not held.any():
        raise Refusal(Code.BAD_HOLDOUT(share=validation.share, rows=len(rows)))
    return [Split(rows[~held], rows[held])]


def row_groups(dataset: Dataset, copies_together: bool | None, work: Work = UNWATCHED) -> Ints | None:
    """For every row, a number that it shares with those that it must be tested with. None if there are no groups."""
    if copies_together is None:
        first = judge_copies(dataset, work).together
        return dataset.groups if first is None else copy_groups(dataset, first)
    if not copies_together:
        return dataset.groups
    return copy_groups(dataset, find_copies(dataset, work).near)


def groups_across_files(dataset: Dataset, work: Work = UNWATCHED) -> Ints:
    """With copies together, whichever file they are in. Folds never go by these: their metrics know only the table."""
    own = copy_groups(dataset, find_copies(dataset, work).near)
    return united(own, first_copy(dataset.identities(np.arange(len(dataset)))))


def tested_groups(dataset: Dataset, validation: Validation, splits: list[Split], work: Work = UNWATCHED) -> Ints | None:
    """Those of a test. Its splits name them only where a search must skip them."""
    is_searched_past = validation.kind in ("loo", "file")
    return splits[0].groups if is_searched_past else row_groups(dataset, validation.copies_together, work)


def deal(labels: Ints, folds: int, seed: int, groups: Ints | None = None) -> Ints:
    """A fold for each row, dealt like cards from a deck that is sorted by class. A group is dealt as one."""
    if groups is not None and np.bincount(groups).max() > 1:
        return _deal_groups(labels, groups, folds, seed)
    fold = np.empty(len(labels), np.intp)
    fold[_deck(labels, seed)] = np.arange(len(labels)) % folds
    return fold


def stratified_sample(labels: Ints, count: int, seed: int) -> Ints:
    """`count` ascending positions, with each class's share kept to within one row."""
    return np.sort(_deck(labels, seed)[(2 * np.arange(count) + 1) * len(labels) // (2 * count)])


def _deal_groups(labels: Ints, groups: Ints, folds: int, seed: int) -> Ints:
    """Large groups first, each to the fold that has the fewest rows of its class so far, then the fewest rows."""
    first, group, sizes = _numbered(groups)
    if len(sizes) < folds:
        raise Refusal(Code.TOO_FEW_GROUPS(folds=folds, count=len(sizes)))
    shuffled = _deck(labels[first], seed)
    order = shuffled[np.argsort(-sizes[shuffled], kind="stable")]
    held, totals = np.zeros((labels.max() + 1, folds), np.int64), np.zeros(folds, np.int64)
    fold = np.empty(len(sizes), np.intp)
    is_new_kind = (np.diff(labels[first[order]]) != 0) | (np.diff(sizes[order]) != 0)
    for run in np.split(order, np.flatnonzero(is_new_kind) + 1):
        # Groups of one class and size each raise their fold's load by the same step, so a run is dealt at once.
        label, size = labels[first[run[0]]], sizes[run[0]]
        loads, step = held[label] * (len(labels) + 1) + totals, size * (len(labels) + 2)
        turns = min(len(run), len(run) // folds + np.ptp(loads) // step + 2)
        fold[run] = np.argsort((loads[:, None] + step * np.arange(turns)).ravel(), kind="stable")[: len(run)] // turns
        added = size * np.bincount(fold[run], minlength=folds)
        held[label] += added
        totals += added
    return fold[group]


def _held_out(labels: Ints, groups: Ints | None, count: int, validation: Validation) -> Ints:
    """The positions of `count` rows, or of whole groups that hold about as many."""
    if groups is None:
        return np.arange(count) if validation.kind == "first" else stratified_sample(labels, count, validation.seed)
    first, group, sizes = _numbered(groups)
    if validation.kind == "first":
        chosen = np.arange(np.searchsorted(np.cumsum(sizes), count) + 1)
    else:
        chosen = stratified_sample(labels[first], max(1, round(len(sizes) * count / len(labels))), validation.seed)
    return np.flatnonzero(np.isin(group, chosen))


def _numbered(groups: Ints) -> tuple[Ints, Ints, Ints]:
    """Each group's first row, each row's group, and each group's size. Groups go by first appearance."""
    _, first, group = np.unique(groups, return_index=True, return_inverse=True)
    group = np.argsort(np.argsort(first))[group]
    return np.sort(first), group, np.bincount(group)


def _deck(labels: Ints, seed: int) -> Ints:
    """Positions grouped by class and shuffled within it. Classes go by first appearance, so names do not matter."""
    positions = np.arange(len(labels))
    first_seen = np.full(labels.max() + 1, len(labels))
    np.minimum.at(first_seen, labels, positions)
    shuffled = np.argsort(scramble(positions, seed))
    rank = np.argsort(np.argsort(first_seen)).astype(np.int16)
    return shuffled[np.argsort(rank[labels[shuffled]], kind="stable")]


def _second_file_split(dataset: Dataset, copies_together: bool | None, work: Work) -> Split:
    """Rows that surely are training rows are not tested, unless there are no others."""
    if dataset.second is None:
        raise Refusal(Code.NO_SECOND())
    if not len(tested := dataset.second_labelled):
        raise Refusal(Code.SECOND_UNLABELLED(file=dataset.second.table.name, column=dataset.label_name))
    if copies_together is not None:
        return Split(
            dataset.labelled, tested, groups_across_files(dataset, work) if copies_together else dataset.groups
        )
    seen = judge_overlap(dataset, work).sure
    return Split(dataset.labelled, tested if seen.all() else tested[~seen], dataset.groups)
