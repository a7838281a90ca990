"""Runs the candidate settings under nested cross-validation.

An outer model leaves out one fold, and scores a candidate. An inner model leaves out two, and scores each of them
on behalf of the other. Choices are made from inner scores alone, so they never see the rows that then judge them.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.learning.lmnn.learned import TOLERANCE, Learned
from knn_gui.learning.lmnn.training import learn_rows, suggested_sample
from knn_gui.learning.metrics import METRICS
from knn_gui.learning.model import Model
from knn_gui.learning.settings import SCALINGS, WEIGHTS, Settings
from knn_gui.learning.splits import deal
from knn_gui.learning.votes import winners_by_k
from knn_gui.messages import Code, Refusal
from knn_gui.work import UNWATCHED, Work

FOLDS = 5
KS = (1, 3, 5, 7, 9, 13, 17, 25)
PS = (1.5, 3.0)
STRENGTHS = (0.25, 0.5, 1.0)
PASSES = (1, 3, 6)
INNER_TOLERANCE = 0.03  # Inner models only rank candidates, and are most of the work.
LEAST_ROWS = 15
WITNESS_K = 5


@dataclass(frozen=True, eq=False)
class Trial:
    """One metric and scaling, with all its values of k and vote weights."""

    candidates: list[Settings]
    # Shape (2, candidates, repeats, FOLDS, FOLDS): summed plain and class-balanced loss. [..., f, g] is the loss on
    # fold g of the model that left out folds f and g, so the diagonal holds the outer scores.
    losses: Floats
    witness: Ints  # shape (repeats, rows): the outer predictions with about WITNESS_K neighbors


class Plan:
    def __init__(self, dataset: Dataset, seed: int = 0) -> None:
        self.dataset, self.seed, self.rows = dataset, seed, dataset.labelled
        count = len(self.rows)
        if count < LEAST_ROWS:
            raise Refusal(Code.TOO_FEW_TO_COMPARE(least=LEAST_ROWS))
        self.labels = dataset.labels[self.rows]
        self.repeats = 3 if count <= 300 else 2 if count <= 1000 else 1
        self.folds = [deal(self.labels, FOLDS, seed + repeat) for repeat in range(self.repeats)]
        self.fold_sizes = np.bincount(self.folds[0])
        self.class_sizes = np.bincount(self.labels)
        self._weights = np.stack(
            [np.ones(count), count / np.count_nonzero(self.class_sizes) / self.class_sizes[self.labels]]
        )
        self._ks = [k for k in KS if k <= count - 2 * self.fold_sizes.max()]

    def trials(self, work: Work = UNWATCHED) -> Iterator[list[Trial]]:
        """Yields each batch of trials as it finishes, cheap ones first."""
        plain = [
            Settings(metric=name, p=p, scaling=scaling)
            for name, metric in sorted(METRICS.items(), key=lambda pair: (pair[1].p != 2, pair[1].p is None))
            for p in ((2.0,) if metric.p else PS)
            for scaling in SCALINGS
            if not metric.learned
        ]
        for number, settings in enumerate(plain):
            yield self._run([settings], work.between(0, 0.3).part(number, len(plain)))
        lmnn = Settings(metric="lmnn", passes=max(PASSES))
        lmnn = replace(lmnn, sample=suggested_sample(self.dataset, lmnn))
        variants = [replace(lmnn, passes=passes, strength=strength) for passes in PASSES for strength in STRENGTHS]
        try:
            yield self._run(variants, work.between(0.3, 1))
        except Refusal as refusal:
            # A fold can leave a tiny table with one class. The other results still stand.
            if refusal.message.code is not Code.NO_TARGETS:
                raise

    def _run(self, families: list[Settings], work: Work) -> list[Trial]:
        variants = [(k, weights) for weights in WEIGHTS for k in self._ks]
        trials = [
            Trial(
                [replace(family, k=k, weights=weights) for k, weights in variants],
                np.zeros((2, len(variants), self.repeats, FOLDS, FOLDS)),
                np.zeros((self.repeats, len(self.rows)), np.int16),
            )
            for family in families
        ]
        fits = [
            (repeat, *pair) for repeat in range(self.repeats) for pair in combinations_with_replacement(range(FOLDS), 2)
        ]
        for _ in work.sized(len(self.rows)).each(lambda fit: self._fit(families, trials, *fit, work.alone()), fits):
            pass
        return trials

    def _fit(
        self, families: list[Settings], trials: list[Trial], repeat: int, one: int, other: int, work: Work
    ) -> None:
        """Each fit fills cells of the trials that no other touches, so fits can run side by side."""
        fold = self.folds[repeat]
        held = (fold == one) | (fold == other)
        train, test = self.rows[~held], self.rows[held]
        by_pass: dict[int, Learned] = {}
        if families[-1].learned:
            for learned in learn_rows(
                self.dataset, train, families[-1], work, TOLERANCE if one == other else INNER_TOLERANCE
            ):
                by_pass[learned.last.pass_number] = learned
        for family, trial in zip(families, trials, strict=True):
            model = Model(self.dataset, train, family, by_pass.get(min(family.passes, len(by_pass))), work)
            found = model.neighbors_of_rows(test, self._ks[-1], work)
            labels = self.dataset.labels[found.rows]
            winners = np.vstack(
                [winners_by_k(labels, found.distances, weights)[np.array(self._ks) - 1] for weights in WEIGHTS]
            )
            wrong = winners != self.labels[held]
            for scored, left_out in {(one, other), (other, one)}:
                trial.losses[:, :, repeat, left_out, scored] = (
                    self._weights[:, held] * (fold[held] == scored)
                ) @ wrong.T
            if one == other:
                trial.witness[repeat, held] = winners[np.searchsorted(self._ks, WITNESS_K, side="right") - 1]
