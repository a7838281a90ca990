"""What was done about copies, or could not be."""

import numpy as np

from knn_gui.data.dataset import Dataset
from knn_gui.learning.scoring.copies import judge_copies, judge_overlap
from knn_gui.learning.scoring.score import Score
from knn_gui.messages import Code, Message
from knn_gui.work import UNWATCHED, Work

MANY_REPEATS, LEAST_ROWS = 0.1, 20
COPIES = (Code.COPIES_TOGETHER, Code.COPIES_VOTE, Code.PERHAPS_COPIES, Code.HONEST_REPEATS)


def copy_notices(dataset: Dataset, copies_together: bool | None, work: Work = UNWATCHED) -> list[Message]:
    """For a test on the table's own rows."""
    if copies_together:
        return []
    judgement = judge_copies(dataset, work)
    if (first := judgement.together) is not None:
        count = int(np.count_nonzero(first != np.arange(len(first))))
        return [Code.COPIES_TOGETHER(count=count) if copies_together is None else Code.COPIES_VOTE()]
    if len(dataset.labelled) < LEAST_ROWS:
        return []
    if judgement.unclear >= MANY_REPEATS and copies_together is None:
        return [Code.PERHAPS_COPIES(share=judgement.unclear)]
    return [Code.HONEST_REPEATS(share=judgement.honest)] if judgement.honest >= MANY_REPEATS else []


def overlap_notices(score: Score, copies_together: bool | None, work: Work = UNWATCHED) -> list[Message]:
    """For a test on a second file."""
    if copies_together:
        return []
    dataset, rows = score.dataset, score.dataset.second_labelled
    overlap, notices = judge_overlap(dataset, work), []
    if score.count < len(rows):
        notices.append(Code.NOT_COUNTED(count=len(rows) - score.count, file=dataset.inputs[-1].name))
    seen = (overlap.sure | overlap.unclear)[np.isin(rows, score.rows)]
    if seen.all():
        notices.append(Code.ALL_TESTED_ON_TRAINING(count=score.count))
    elif copies_together is not None and overlap.sure.any():
        notices.append(Code.COUNTED_AS_CHOSEN(count=int(seen.sum())))
    elif seen.any() and score.misses:
        loss = score.loss.words(float(score.losses[~seen].mean()))
        notices.append(Code.NUMBERS_TESTED_ON_TRAINING(count=int(seen.sum()), loss=loss))
    elif seen.any():
        errors, others = int(score.wrong[~seen].sum()), int((~seen).sum())
        notices.append(
            Code.TESTED_ON_TRAINING(count=int(seen.sum()), errors=errors, others=others, share=errors / others)
        )
    return notices
