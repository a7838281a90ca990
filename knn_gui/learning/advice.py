"""Notices that save people from wrong conclusions about a dataset."""

import numpy as np

from knn_gui.arrays import Floats, Ints, first_copy, scramble
from knn_gui.data.dataset import Dataset
from knn_gui.data.table import Kind
from knn_gui.learning.encoding import fit_encoder
from knn_gui.learning.settings import Settings
from knn_gui.messages import Code, Message
from knn_gui.work import UNWATCHED, Work

JUDGED_ROWS = 4000
DOMINANT_SHARE = 0.8
MANY_DUPLICATES = 0.1


def dataset_advice(dataset: Dataset, work: Work = UNWATCHED) -> list[Message]:
    rows = dataset.labelled
    notices = []
    used = set(fit_encoder(dataset, rows, "none", work).feature.tolist())
    if constant := [feature.name for at, feature in enumerate(dataset.features) if at not in used]:
        notices.append(Code.CONSTANT(columns=constant))
    column = dataset.table.columns[dataset.roles.label]
    if column.kind is Kind.NUMBER:
        fractional = bool((np.nan_to_num(column.numbers.values) % 1).any())
        count = column.distinct_numbers
        if count > (8 if fractional else 30) or (count > 5 and count > len(rows) / 2):
            notices.append(Code.MEASURED_CLASS(column=column.name, count=count))
    if len(rows) < 20:
        return notices
    sample = _shuffled(rows)[:JUDGED_ROWS]
    if len(used) > 1:
        for feature in dataset.features:
            work.check()
            if _gives_away(feature.values[sample], dataset.labels[sample], feature.is_category):
                notices.append(Code.GIVEAWAY(column=feature.name))
    work.check()
    if (share := float(np.mean(first_copy(dataset.values(rows)) != np.arange(len(rows))))) >= MANY_DUPLICATES:
        notices.append(Code.DUPLICATES(share=share))
    return notices


def scaling_advice(dataset: Dataset, settings: Settings) -> list[Message]:
    if settings.scaling != "none" or settings.learned or len(dataset.features) < 2:
        return []
    rows = dataset.labelled
    encoder = fit_encoder(dataset, rows, "none")
    spread = encoder.per_feature(encoder.points(dataset, _shuffled(rows)[:JUDGED_ROWS]).var(axis=0), dataset)
    if not spread.any():
        return []
    shares = (spread / spread.max()) ** (min(settings.order, 10) / 2)
    share = float(shares.max() / shares.sum())
    dominant = dataset.features[int(shares.argmax())].name
    return [Code.DOMINANT_FEATURE(column=dominant, share=int(100 * share) / 100)] if share >= DOMINANT_SHARE else []


def _shuffled(rows: Ints) -> Ints:
    return rows[np.argsort(scramble(rows))]


def _gives_away(values: Floats, labels: Ints, is_category: bool) -> bool:
    """Whether, with the rows sorted by this feature, the class changes hardly more often than it must."""
    values = np.nan_to_num(values, nan=np.inf)
    order = np.argsort(values, kind="stable")
    same_value, changes = values[order][1:] == values[order][:-1], np.diff(labels[order]) != 0
    sizes = np.bincount(labels)
    by_chance = len(labels) * (1 - ((sizes / len(labels)) ** 2).sum())
    necessary = np.count_nonzero(sizes) - 1
    if same_value.mean() >= (0.7 if is_category else 0.9):
        return bool(np.count_nonzero(changes & same_value) <= 0.02 * by_chance)
    needless = np.count_nonzero(changes) - necessary
    return not is_category and necessary < by_chance / 4 and bool(needless <= 0.02 * by_chance)
