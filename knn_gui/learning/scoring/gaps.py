"""How well rows are answered that have only some of their columns."""

from contextlib import suppress

import numpy as np

from knn_gui.arrays import Bools
from knn_gui.learning.encoders.encoder import MOST_FILLED
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.scoring.loss import Loss
from knn_gui.learning.scoring.retest import Retest, rows_by_gaps
from knn_gui.messages import Code, Message, Refusal
from knn_gui.work import UNWATCHED, Work


def retest_with_only(experiment: Experiment, known: Bools, work: Work = UNWATCHED) -> Retest | None:
    """None if there is no test, as before a learner's folds are trained."""
    with suppress(Refusal):
        return experiment.retests([known[None]], work)[0]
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
    commonest = rows_by_gaps(known, 1)[0]
    gaps = Code.ROWS_WITH_GAPS(count=len(commonest), known=int(known[commonest[0]].sum()), features=features)
    retest = retest_with_only(experiment, known[commonest[0]], work)
    return [Code.TESTED_WITH_GAPS(gaps=gaps, loss=Loss.plain(dataset).words(retest.error)) if retest else gaps]
