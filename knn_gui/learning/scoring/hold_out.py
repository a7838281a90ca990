"""Runs a test: finds each tested row's neighbors by a search that was built without it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knn_gui.arrays import blocks, sample_of
from knn_gui.data.dataset import Dataset, about_rows
from knn_gui.learning.learners.metric import LearnedMetric
from knn_gui.learning.model.rule import Neighbors
from knn_gui.learning.model.search import check_k
from knn_gui.learning.predictors import build_search
from knn_gui.learning.scoring.score import HeldOut
from knn_gui.learning.scoring.splits import Split, make_splits, tested_groups
from knn_gui.learning.settings import Settings, Validation
from knn_gui.messages import Code, Message
from knn_gui.work import UNWATCHED, Work


def hold_out(
    dataset: Dataset,
    settings: Settings,
    validation: Validation,
    metrics: Sequence[LearnedMetric] | None = None,
    depth: int = 1,
    work: Work = UNWATCHED,
    most: int | None = None,
) -> HeldOut:
    """Finds at least k neighbors, and `depth` if there are that many. A learner needs one of `metrics` per split.

    Given `most`, only a sample of the rows is tested.
    """
    splits = make_splits(dataset, validation, work, settings.learned)
    rows = np.sort(np.concatenate([split.test for split in splits]))
    voters = min(split.voters for split in splits)
    if most and most < len(rows):
        rows = sample_of(rows, most)
        splits = [replace(split, test=np.intersect1d(split.test, rows)) for split in splits]
    check_k(settings.k, voters, len(rows))
    depth = max(settings.k, min(depth, voters))
    shape = len(rows), depth
    found = Neighbors(np.empty(shape, np.int32), np.empty(shape), np.empty(shape, np.int16))
    zero_rows: set[int] = set()
    target, guessing_loss = dataset.target, 0.0
    for number, split in enumerate(splits):
        if not len(split.test):
            continue
        search = build_search(dataset, split.train, settings, metrics[number] if metrics else None, work, split.fitted)
        points = search.encoder.row_queries(dataset, split.test, work)
        part = search.neighbors(points, depth, split.test, split.groups, work.part(number, len(splits)))
        places = np.searchsorted(rows, split.test)
        for block in blocks(len(places), 200_000 // depth):
            work.check()
            found.rows[places[block]], found.distances[places[block]] = part.rows[block], part.distances[block]
            found.labels[places[block]] = part.labels[block]
        guessing_loss += float(target.misses(target.guesses(split.train, split.test), target.values[split.test]).sum())
        zero_rows.update(split.test[search.without_direction(points)].tolist())
        zero_rows.update(split.train[search.without_direction(search.points)].tolist())

        del search, points  # The next split's need the room.
    notices = _unseen_categories(dataset, splits[0]) if validation.kind in ("first", "holdout") else []
    notices += about_rows(dataset, Code.ZERO_VECTORS, np.array(sorted(zero_rows), np.intp))
    if validation.kind == "first" and (uneven := _uneven_classes(dataset, splits[0])):
        notices.append(Code.UNEVEN_FIRST_ROWS(names=uneven))
    groups = tested_groups(dataset, validation, splits, work)
    return HeldOut(
        dataset, splits, rows, found, None if groups is None else groups[rows], guessing_loss, tuple(notices)
    )


def _uneven_classes(dataset: Dataset, split: Split) -> list[str]:
    """Those that never train, or whose number among the tested rows is over three deviations from its due."""
    tested, trained = (
        np.bincount(dataset.labels[rows], minlength=len(dataset.classes)) for rows in (split.test, split.train)
    )
    share = len(split.test) / (len(split.test) + len(split.train))
    due = share * (tested + trained)
    uneven = (np.abs(tested - due) > 3 * np.sqrt(due * (1 - share)) + 0.5) | ((trained == 0) & (tested > 0))
    return [dataset.classes[label] for label in np.flatnonzero(uneven)]


def _unseen_categories(dataset: Dataset, split: Split) -> list[Message]:
    notices = []
    for feature in (feature for feature in dataset.features if feature.is_category):
        tested = feature.values[split.test]
        unseen = np.unique(tested[~np.isin(tested, feature.values[split.train]) & ~np.isnan(tested)])
        if len(unseen):
            notices.append(Code.UNSEEN_CATEGORIES(column=feature.name, names=list(map(feature.text, unseen))))
    return notices
