"""How well rows are classified that have only some of their columns."""

from contextlib import suppress

import numpy as np

from knn_gui.arrays import Bools, first_copy
from knn_gui.learning.encoders.encoder import MOST_FILLED
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.scoring.loss import Loss
from knn_gui.learning.scoring.splits import retest_stride
from knn_gui.messages import Code, Message, Refusal
from knn_gui.work import UNWATCHED, Work


def error_with_only(experiment: Experiment, known: Bools, work: Work = UNWATCHED) -> float | None:
    """The experiment's own test, thinned if it is large, with the features that are not `known` blanked.

    It is the share of errors, or the mean miss. None if there is no such test, as before a learner's folds are trained.
    """
    dataset, wrong = experiment.dataset, []
    with suppress(Refusal):
        splits = experiment.splits(work)
        stride = retest_stride(splits)
        for number, split in enumerate(splits):
            rows = split.thinned_test(stride)
            values = np.where(known, dataset.values(rows), np.nan)
            answers = experiment.tester(split, number, work).answer(values, rows, split.groups, work)
            wrong.append(dataset.target.misses(answers.predicted, dataset.target.values[rows]))
        return float(np.concatenate(wrong).mean())
    return None


def gap_notices(experiment: Experiment, work: Work = UNWATCHED) -> list[Message]:
    """About the commonest way in which a second file's rows lack many columns, or those that the file lacks."""
    dataset = experiment.dataset
    if dataset.second is None:
        return []
    rows, features, lacks_columns = dataset.new_rows, len(dataset.features), dataset.second.lacking(dataset.roles)
    counts = dataset.known_counts(rows)
    rows = rows[(counts > 0) & (counts < features * (1 if lacks_columns else 1 - MOST_FILLED))]
    if not len(rows):
        return []
    known = ~np.isnan(dataset.values(rows))
    sizes = np.bincount(first_copy(known.astype(np.float32)))
    commonest = known[sizes.argmax()]
    gaps = Code.ROWS_WITH_GAPS(count=int(sizes.max()), known=int(commonest.sum()), features=features)
    error = error_with_only(experiment, commonest, work)
    return [gaps if error is None else Code.TESTED_WITH_GAPS(gaps=gaps, loss=Loss.plain(dataset).words(error))]
