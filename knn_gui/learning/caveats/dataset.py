"""Notices that save people from wrong conclusions about a dataset."""

import numpy as np

from knn_gui.arrays import Floats, Ints, scramble
from knn_gui.data.dataset import Dataset
from knn_gui.data.guessing import FEW_GRADES, guess_task, holds_numbers
from knn_gui.data.roles import Task
from knn_gui.learning.encoders.encoder import fit_encoder
from knn_gui.learning.model.adjustment import MOST_TERMS
from knn_gui.learning.predictors import adjusting_terms
from knn_gui.learning.scoring.subjects import find_subject
from knn_gui.learning.settings import Settings
from knn_gui.messages import Code, Message
from knn_gui.work import UNWATCHED, Work

JUDGED_ROWS = 4000
DOMINANT_SHARE = 0.8


def dataset_notices(dataset: Dataset, work: Work = UNWATCHED) -> list[Message]:
    rows = dataset.labelled
    notices = []
    used = dataset.varying
    if constant := [feature.name for at, feature in enumerate(dataset.features) if at not in used]:
        notices.append(Code.CONSTANT(columns=constant))
    column = dataset.table.columns[dataset.roles.label]
    if holds_numbers(column) and not (dataset.roles.cuts or dataset.number):
        count = column.distinct_numbers
        if guess_task(column) is Task.NUMBER or count > max(FEW_GRADES, len(rows) / 2):
            notices.append(Code.MEASURED_CLASS(column=column.name, count=count))
        elif count > 4 and _is_a_scale(column.numbers.values):
            notices.append(Code.GRADED_CLASS(column=column.name))
    if len(rows) < 20:
        return notices
    sample = _shuffled(rows)[:JUDGED_ROWS]
    subject = find_subject(dataset, work) if dataset.roles.group is None else None
    if subject:
        is_overruled = subject.is_sure and not dataset.roles.group_guessed
        wording = Code.NOT_GROUPED if is_overruled else Code.PERHAPS_SUBJECTS
        notices.append(wording(column=dataset.table.names[subject.column]))
    for feature in dataset.features if len(used) > 1 else ():
        work.check()
        judged = feature.content is None and not (subject and feature.column == subject.column)
        if judged and _gives_away(feature.values[sample], dataset.labels[sample], feature.is_category):
            notices.append(Code.GIVEAWAY(column=feature.name))
    return notices


def adjusting_notices(dataset: Dataset) -> list[Message]:
    is_too_wide = dataset.can_adjust and not adjusting_terms(dataset, dataset.labelled)
    return [Code.TOO_WIDE_TO_ADJUST(limit=MOST_TERMS)] if is_too_wide else []


def scaling_notices(dataset: Dataset, settings: Settings) -> list[Message]:
    if settings.scaling != "none" or settings.learned or len(dataset.features) < 2:
        return []
    rows = dataset.fitted_rows
    encoder = fit_encoder(dataset, rows, "none", compact=True)
    spread = encoder.per_feature(encoder.variances(encoder.points(dataset, _shuffled(rows)[:JUDGED_ROWS])))
    if not spread.any():
        return []
    shares = (spread / spread.max()) ** (min(settings.order, 10) / 2)
    share = float(shares.max() / shares.sum())
    dominant = dataset.features[int(shares.argmax())].name
    return [Code.DOMINANT_FEATURE(column=dominant, share=int(100 * share) / 100)] if share >= DOMINANT_SHARE else []


def _shuffled(rows: Ints) -> Ints:
    return rows[np.argsort(scramble(rows))]


def _is_a_scale(values: Floats) -> bool:
    """Like grades, whose counts rise to one peak and fall away from it, and unlike the numbers of classes."""
    counts = np.unique(values[~np.isnan(values)], return_counts=True)[1]
    peak = int(counts.argmax())
    single = (np.diff(counts[: peak + 1]) >= 0).all() and (np.diff(counts[peak:]) <= 0).all()
    return bool(single and 3 * max(counts[0], counts[-1]) < counts[peak])


def _gives_away(values: Floats, labels: Ints, is_category: bool) -> bool:
    """Whether, with the rows sorted by this feature, the class changes hardly more often than it must."""
    known = ~np.isnan(values)
    if known.mean() < 0.5:  # Then whether the cell is filled at all is what could tell.
        values = np.nan_to_num(values, nan=np.inf)
    else:
        values, labels = values[known], labels[known]
    order = np.argsort(values, kind="stable")
    same_value, changes = values[order][1:] == values[order][:-1], np.diff(labels[order]) != 0
    sizes = np.bincount(labels)
    by_chance = len(labels) * (1 - ((sizes / len(labels)) ** 2).sum())
    necessary = np.count_nonzero(sizes) - 1
    if not necessary:
        return False
    repeats = np.count_nonzero(same_value)
    one_value_a_class = len(labels) - repeats <= 2 * (necessary + 1) and repeats >= 10
    if one_value_a_class or same_value.mean() >= (0.7 if is_category else 0.9):
        return bool(np.count_nonzero(changes & same_value) <= 0.02 * by_chance * same_value.mean())
    needless = np.count_nonzero(changes) - necessary
    return not is_category and necessary < by_chance / 1.8 and bool(needless <= 0.02 * by_chance)
