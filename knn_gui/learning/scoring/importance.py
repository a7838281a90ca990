"""Which features matter: what is lost when one at a time is shuffled among the tested rows."""

from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints, scramble
from knn_gui.data.dataset import Dataset
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.model.predictor import Predictor
from knn_gui.learning.model.shortlist import Shortlist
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
        predictor, rows = experiment.tester(split, number, part), split.thinned_test(stride)
        # Values come from all tested rows, since a fold by itself may be too small to shuffle.
        orders = [np.argsort(scramble(everyone, 1 + turn + shuffles * number)) for turn in range(shuffles)]
        donors = np.concatenate([everyone[order[: len(rows)]] for order in orders])
        swaps = _Swaps(dataset, predictor, np.tile(rows, shuffles), donors, split.groups, part.alone())
        losses = [swaps.losses(None), *part.each(swaps.losses, range(len(dataset.features)))]
        means = np.reshape(losses, (-1, shuffles, len(rows))).mean(axis=1)
        return np.asarray(means[1:] - means[0])

    added = np.hstack([added_losses(number) for number in range(len(splits))])
    groups = tested_groups(dataset, experiment.validation, splits, work)
    count = min(added.shape[1], effective_count(len(everyone), None if groups is None else groups[everyone]))
    return Importance(added.mean(axis=1), Z_95 * added.std(axis=1) / np.sqrt(count))


class _Swaps:
    """Rows that each take one feature's value from a donor. Safe to share."""

    def __init__(
        self, dataset: Dataset, predictor: Predictor, rows: Ints, donors: Ints, groups: Ints | None, work: Work
    ) -> None:
        self._predictor, self._rows, self._groups, self._work = predictor, rows, groups, work
        self._actual = dataset.target.values[rows]
        self._own, self._donated = dataset.values(rows), dataset.values(donors)
        search, k = predictor.search, predictor.rule.k
        self._shortlist = Shortlist.of(search, search.encoder.encode(self._own, work), k, rows, groups, work)
        if self._shortlist:
            self._donor_points = search.encoder.encode(self._donated, work)
            # A row with many gaps is compared on its other columns, so one value can change all of its point.
            self._is_plain = search.encoder.can_take_a_gap(np.vstack([self._own, self._donated]))[: len(rows)]

    def losses(self, feature: int | None) -> Floats:
        """Of each row, with its donor's value of that feature, or else as it is."""
        predictor, predicted = self._predictor, np.empty_like(self._actual)
        left = np.arange(len(self._rows))
        if self._shortlist and feature is not None:
            coordinates = np.flatnonzero(predictor.search.encoder.feature == feature)
            found, is_proven = self._shortlist.neighbors(
                coordinates, self._donor_points[:, coordinates], predictor.rule.k
            )
            known, left = left[is_proven & self._is_plain], left[~(is_proven & self._is_plain)]
            found = found[known]
            if predictor.appraiser:
                found = predictor.appraised(found, self._values(known, feature), self._rows[known])
            predicted[known] = predictor.rule.decide(found).predicted
        if len(left):
            values = self._values(left, feature)
            predicted[left] = predictor.answer(values, self._rows[left], self._groups, self._work).predicted
        return predictor.rule.losses(predicted, self._actual)

    def _values(self, places: Ints, feature: int | None) -> Floats:
        values = self._own[places]
        if feature is not None:
            values[:, feature] = self._donated[places, feature]
        return values
