"""What puts a score in doubt. These notices stand beside the score, in Compare and in the report."""

from collections.abc import Iterable

import numpy as np

from knn_gui.arrays import Ints, first_copy
from knn_gui.data.dataset import Dataset, about_rows
from knn_gui.learning.model.rule import Answers
from knn_gui.learning.scoring.score import Score
from knn_gui.messages import Code, MediaCode, Message, ModelCode

RARE_SHARE, MOSTLY_MISSED = 0.35, 0.5
CAVEATS = frozenset(
    {
        *(Code.GIVEAWAY, Code.DUPLICATES, Code.MEASURED_CLASS, Code.UNEVEN_FIRST_ROWS),
        *(Code.DOMINANT_FEATURE, Code.MISSING_CODE, Code.MISSING_CLASS, Code.SWALLOWED_ROWS),
        *(ModelCode.NEAR_COPIES, ModelCode.REPEATED_SUBJECTS, ModelCode.HAS_SEEN_ROWS, ModelCode.RARE_CLASS),
        *(ModelCode.TESTED_ON_TRAINING, ModelCode.ALL_TESTED_ON_TRAINING, ModelCode.RELABELLED),
        *(ModelCode.PICKED_SETTINGS, ModelCode.PICKED_K, ModelCode.PICKED_COST, ModelCode.PICKED_FEATURES),
        *(ModelCode.LEFT_OUT_ROWS, MediaCode.PIXELS_SUIT_LITTLE),
    }
)
COPIES = (Code.DUPLICATES, ModelCode.NEAR_COPIES)
ABOUT_COPIES = (*COPIES, ModelCode.TESTED_ON_TRAINING, ModelCode.ALL_TESTED_ON_TRAINING)


def caveats(notices: Iterable[Message]) -> list[Message]:
    return [notice for notice in notices if notice.code in CAVEATS]


def score_notices(score: Score) -> list[Message]:
    return [*_overlap(score), *_rare_class(score)]


def answer_notices(dataset: Dataset, rows: Ints, answers: Answers) -> list[Message]:
    """About new rows."""
    far = about_rows(dataset, Code.FAR_ROWS, rows[answers.far])
    return far + about_rows(dataset, Code.ZERO_VECTORS, rows[answers.directionless])


def _overlap(score: Score) -> list[Message]:
    """Rows of a test file that are training rows too."""
    dataset, rows = score.dataset, score.rows
    if not dataset.is_second(int(rows[0])):
        return []
    first = first_copy(dataset.identities(np.concatenate([dataset.labelled, rows])))
    seen = first[-len(rows) :] < len(dataset.labelled)
    if not seen.any():
        return []
    if seen.all():
        return [ModelCode.ALL_TESTED_ON_TRAINING(count=len(rows))]
    others = {"errors": int(score.wrong[~seen].sum()), "others": int((~seen).sum())}
    share = others["errors"] / others["others"]
    return [ModelCode.TESTED_ON_TRAINING(count=int(seen.sum()), share=share, **others)]


def _rare_class(score: Score) -> list[Message]:
    """The largest of the classes that are rare and mostly missed, unless costs have been set."""
    sizes = score.confusion.sum(axis=1)
    is_rare = (sizes >= 5) & (sizes < RARE_SHARE * score.count) & (2 * sizes < sizes.max())
    missed = np.flatnonzero(is_rare & (score.confusion.diagonal() < MOSTLY_MISSED * sizes))
    if score.costs is not None or not len(missed):
        return []
    label = missed[sizes[missed].argmax()]
    counts = {"missed": int(sizes[label] - score.confusion[label, label]), "count": int(sizes[label])}
    return [ModelCode.RARE_CLASS(name=score.dataset.classes[label], **counts)]
