"""Which features matter: what is lost when one at a time is shuffled among the tested rows."""

from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Bools, Floats, scramble
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.scoring.loss import Z_95
from knn_gui.learning.scoring.score import effective_count
from knn_gui.learning.scoring.splits import retest_stride, tested_groups
from knn_gui.work import UNWATCHED, Work

MOST_SHUFFLES, SHUFFLED_ROWS = 10, 8000


@dataclass(frozen=True, eq=False)
class Importance:
    """Per feature: the added loss per row, in the measure of the score, and half the width of its 95% interval."""

    loss: Floats
    margin: Floats

    @property
    def is_clear(self) -> Bools:
        return self.loss > self.margin

    @property
    def does_nothing(self) -> Bools:
        """Shuffling it lost nothing, or far less than luck could. The weightiest feature never counts as such."""
        idle = self.loss <= self.margin / 4
        idle[self.loss.argmax()] = False
        return idle


def feature_importance(experiment: Experiment, work: Work = UNWATCHED) -> Importance:
    """Each row is judged by the model that tests it. A large test is thinned."""
    dataset = experiment.dataset
    splits = experiment.splits(work)
    everyone = np.concatenate([split.test for split in splits])
    stride = retest_stride(splits)
    shuffles = int(np.clip(SHUFFLED_ROWS * stride // len(everyone), 2, MOST_SHUFFLES))

    def added_losses(number: int) -> Floats:
        """Shape (features, rows of the split)."""
        split, part = splits[number], work.part(number, len(splits))
        predictor = experiment.tester(split, number, part)
        rows = split.thinned_test(stride)

        def mean_losses(values: Floats) -> Floats:
            """`values` holds the rows one or more times over."""
            repeated = np.resize(rows, len(values))
            predicted = predictor.answer(values, repeated, split.groups, part.alone()).predicted
            losses = predictor.rule.losses(predicted, dataset.target.values[repeated])
            return np.asarray(losses.reshape(-1, len(rows)).mean(axis=0))

        own = dataset.values(rows)
        # Values come from all tested rows, since a fold by itself may be too small to shuffle.
        orders = [np.argsort(scramble(everyone, 1 + turn + shuffles * number)) for turn in range(shuffles)]
        donors = np.concatenate([everyone[order[: len(rows)]] for order in orders])

        def with_shuffled(at: int) -> Floats:
            values = np.tile(own, (shuffles, 1))
            values[:, at] = dataset.features[at].values[donors]
            return mean_losses(values)

        return np.subtract(list(part.each(with_shuffled, range(len(dataset.features)))), mean_losses(own))

    added = np.hstack([added_losses(number) for number in range(len(splits))])
    groups = tested_groups(dataset, experiment.validation, splits, work)
    count = min(added.shape[1], effective_count(len(everyone), None if groups is None else groups[everyone]))
    return Importance(added.mean(axis=1), Z_95 * added.std(axis=1) / np.sqrt(count))
