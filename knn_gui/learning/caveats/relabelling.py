"""What edits did to a score: rows that are changed to agree with their neighbors raise it by themselves."""

from dataclasses import replace

import numpy as np

from knn_gui.arrays import Ints
from knn_gui.data.classes import cut_into_classes, merged
from knn_gui.data.dataset import Dataset
from knn_gui.data.values.categories import NONE
from knn_gui.learning.scoring.score import Score
from knn_gui.messages import Message, ModelCode


def classes_as_read(dataset: Dataset) -> Ints:
    """For each row of the file, its class before any edit. One that no longer exists comes after the others."""
    roles = dataset.roles
    column = dataset.table.as_read.columns[roles.label]
    own = cut_into_classes(column, roles.cuts) if roles.cuts else column.categories.tidied(roles.keep_case)
    present = replace(own, names=dataset.classes)
    return present.extended(merged(own, roles.merges), roles.keep_case).codes


def _winners_as_read(score: Score, before: Ints) -> Ints:
    """The same neighbors vote again with the classes that the file gave them, where it gave them any."""
    rule, neighbors = score.answers.rule, score.answers.neighbors
    labels = score.dataset.labels.copy()
    labels[: len(before)] = np.where(before == NONE, labels[: len(before)], before)
    classes = max(rule.classes, int(labels.max()) + 1)
    costs = None if rule.costs is None else np.pad(rule.costs, (0, classes - rule.classes), constant_values=1)
    return (
        replace(rule, classes=classes, costs=costs).decide(replace(neighbors, labels=labels[neighbors.rows])).predicted
    )


def edit_notices(score: Score) -> list[Message]:
    dataset, rows = score.dataset, score.rows
    if not dataset.table.edits or dataset.is_second(int(rows[0])):
        return []
    before = classes_as_read(dataset)
    notices = []
    judged = rows < len(before)
    judged[judged] = before[rows[judged]] != NONE
    then = before[rows[judged]]
    changed = np.count_nonzero(then != score.actual[judged]) + np.count_nonzero(~judged & (rows < len(before)))
    if changed and len(then):
        errors = int(np.count_nonzero(then != _winners_as_read(score, before)[judged]))
        notices.append(
            ModelCode.RELABELLED(changed=int(changed), count=errors, rows=len(then), share=errors / len(then))
        )
    if left_out := sum(row < len(before) and before[row] != NONE for row in dataset.table.left_out):
        notices.append(ModelCode.LEFT_OUT_ROWS(count=int(left_out)))
    return notices
