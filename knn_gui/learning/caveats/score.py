"""What can make a score or an answer mislead. The caveats stand beside the score, in Compare and in the report."""

from dataclasses import replace

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.data.classes import cut_into_classes, merged
from knn_gui.data.dataset import Dataset, about_rows
from knn_gui.data.edits.reloading import written_cells
from knn_gui.data.missing import class_marks
from knn_gui.data.values.categories import NONE
from knn_gui.learning.model.rule import Answers
from knn_gui.learning.scoring.promise import Promise, promise_words
from knn_gui.learning.scoring.score import Score
from knn_gui.messages import Code, Message

RARE_SHARE, MOSTLY_MISSED = 0.35, 0.5
_ABOUT_PROMISE = Code.PROMISE_TOO_HIGH, Code.NO_PROMISE, Code.PROMISE_MISSED
# These hold for a drawing too. The other notices find fault with data, which there is as its maker wants it.
ABOUT_CHOICES = frozenset(
    {Code.PICKED_SETTINGS, Code.PICKED_K, Code.PICKED_COST, Code.PICKED_FEATURES, Code.FOCUSED, *_ABOUT_PROMISE}
)
# What the product cannot put right by itself.
CAVEATS = frozenset(
    {
        *(Code.GIVEAWAY, Code.PERHAPS_COPIES, Code.PERHAPS_SUBJECTS, Code.MEASURED_CLASS, Code.UNEVEN_FIRST_ROWS),
        *(Code.DOMINANT_FEATURE, Code.MISSING_CODE, Code.MISSING_CLASS, Code.SWALLOWED_ROWS, Code.RARE_CLASS),
        *(Code.TESTED_ON_TRAINING, Code.ALL_TESTED_ON_TRAINING, Code.RELABELLED, Code.LEFT_OUT_ROWS),
        *(Code.PICKED_SETTINGS, Code.PICKED_K, Code.PICKED_COST, Code.PICKED_FEATURES),
        *(Code.OTHER_UNITS, Code.NOT_ENGLISH, Code.LOOKALIKE_CLASSES, Code.RENUMBERED, Code.NUMBERS_TESTED_ON_TRAINING),
        *(*_ABOUT_PROMISE, Code.CHOSEN_ROWS),
    }
)
OVERRULED = frozenset({Code.COPIES_VOTE, Code.NOT_GROUPED, Code.COUNTED_AS_CHOSEN, Code.BY_PIXELS, Code.MARKS_KEPT})
# What it has put right, or was told not to. These stand beside the score too, but quietly.
QUIET_LINES = OVERRULED | {
    *(Code.COPIES_TOGETHER, Code.GROUPED, Code.NOT_COUNTED, Code.CODE_IS_MISSING, Code.MARK_IS_NO_CLASS),
    *(Code.CODES_KEPT_APART, Code.ROWS_WITH_GAPS, Code.TESTED_WITH_GAPS, Code.GUESSED_ENCODING),
    *(Code.ROWS_WITHOUT_PICTURE, Code.OVERSIZED_PICTURES, Code.FOCUSED),
    *(Code.LEARNED_FROM_FIFTHS, Code.NO_RANGE, Code.TOO_WIDE_TO_ADJUST),
}


def score_notices(score: Score) -> list[Message]:
    if score.misses:
        return [*score.held_out.notices, *_edit_notices(score), *([] if score.ranges else [Code.NO_RANGE()])]
    about_promise = [*promise_notices(score.promise), *_missed_promise(score)] if score.promise else []
    return [*about_promise, *score.held_out.notices, *_rare_class(score), *_edit_notices(score)]


def promise_notices(promise: Promise) -> list[Message]:
    if promise.is_made:
        return []
    if (best := promise.lineup.best_promise()) is None:
        return [Code.NO_PROMISE()]
    return [Code.PROMISE_TOO_HIGH(share=promise_words(promise.share), best=promise_words(best), offer=best)]


def answer_notices(dataset: Dataset, rows: Ints, answers: Answers) -> list[Message]:
    """About new rows."""
    far = about_rows(dataset, Code.FAR_ROWS, rows[answers.far])
    return far + about_rows(dataset, Code.ZERO_VECTORS, rows[answers.directionless])


def _missed_promise(score: Score) -> list[Message]:
    assert score.promise is not None
    right = 1 - score.answered_errors / max(1, score.answered_count)
    if right >= score.promise.share:
        return []
    # Rounded down, so that it never reads as the promise itself.
    return [Code.PROMISE_MISSED(share=promise_words(score.promise.share), right=f"{int(1000 * right) / 1000:.1%}")]


def _rare_class(score: Score) -> list[Message]:
    """The largest of the classes that are rare and mostly missed, unless costs have been set."""
    sizes = score.confusion.sum(axis=1)
    is_rare = (sizes >= 5) & (sizes < RARE_SHARE * score.count) & (2 * sizes < sizes.max())
    missed = np.flatnonzero(is_rare & (score.confusion.diagonal() < MOSTLY_MISSED * sizes))
    if score.costs is not None or not len(missed):
        return []
    label = missed[sizes[missed].argmax()]
    counts = {"missed": int(sizes[label] - score.confusion[label, label]), "count": int(sizes[label])}
    return [Code.RARE_CLASS(name=score.dataset.classes[label], **counts)]


def classes_as_read(dataset: Dataset) -> Ints:
    """For each row of the file, its class before any edit. One that no longer exists comes after the others."""
    roles = dataset.roles
    column = dataset.table.as_read.columns[roles.label].marking(class_marks(dataset.table, roles))
    own = cut_into_classes(column, roles.cuts) if roles.cuts else column.categories.tidied(roles.keep_case)
    present = replace(own, names=dataset.classes)
    return present.extended(merged(own, roles.merges), roles.keep_case).codes


def _predicted_as_read(score: Score, before: Ints) -> Ints:
    """The same neighbors vote again with the classes that the file gave them, where it gave them any."""
    rule, neighbors = score.answers.rule, score.answers.neighbors
    labels = score.dataset.labels.copy()
    labels[: len(before)] = np.where(before == NONE, labels[: len(before)], before)
    classes = max(rule.classes, int(labels.max()) + 1)
    costs = None if rule.costs is None else np.pad(rule.costs, (0, classes - rule.classes), constant_values=1)
    as_read = replace(neighbors, labels=labels[neighbors.rows])
    return replace(rule, classes=classes, costs=costs).decide(as_read).predicted


def _edit_notices(score: Score) -> list[Message]:
    """Rows that are changed to agree with their neighbors, or left out, raise the score by themselves."""
    dataset = score.dataset
    if not dataset.table.edits or dataset.is_second(int(score.rows[0])):
        return []
    if dataset.number:
        numbers = dataset.table.as_read.columns[dataset.roles.label].numbers.values
        return [*_renumbered(dataset, numbers), *_left_out(dataset, ~np.isnan(numbers))]
    if dataset.has_chosen_rows:
        return [Code.CHOSEN_ROWS()]
    labels = classes_as_read(dataset)
    return [*_relabelled(score, labels), *_left_out(dataset, labels != NONE)]


def _relabelled(score: Score, before: Ints) -> list[Message]:
    rows = score.rows
    judged = rows < len(before)
    judged[judged] = before[rows[judged]] != NONE
    then = before[rows[judged]]
    changed = np.count_nonzero(then != score.actual[judged]) + np.count_nonzero(~judged & (rows < len(before)))
    if not (changed and len(then)):
        return []
    errors = int(np.count_nonzero(then != _predicted_as_read(score, before)[judged]))
    return [Code.RELABELLED(changed=int(changed), count=errors, rows=len(then), share=errors / len(then))]


def _renumbered(dataset: Dataset, before: Floats) -> list[Message]:
    written = [row for row, at in written_cells(dataset.table.edits) if at == dataset.roles.label and row < len(before)]
    changed = np.count_nonzero(~np.isclose(dataset.target.values[written], before[written], 0, 0, equal_nan=True))
    return [Code.RENUMBERED(count=int(changed), column=dataset.label_name)] if changed else []


def _left_out(dataset: Dataset, had_value: Bools) -> list[Message]:
    count = sum(row < len(had_value) and had_value[row] for row in dataset.table.left_out)
    return [Code.LEFT_OUT_ROWS(count=int(count))] if count else []
