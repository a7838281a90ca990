"""Decides which one model speaks for a row, and keeps the recent ones."""

from dataclasses import dataclass, replace

import numpy as np

from knn_gui.data.dataset import Dataset
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.learners.metric import LinearMap
from knn_gui.learning.metrics import LearnedMetric
from knn_gui.learning.model.search import Model
from knn_gui.learning.scoring.splits import Split, make_splits
from knn_gui.learning.settings import Settings, Validation
from knn_gui.messages import Refusal
from knn_gui.session.document.document import Document
from knn_gui.session.jobs.cache import ResultCache
from knn_gui.session.results.trainer import Trainer
from knn_gui.work import Work


@dataclass(frozen=True)
class Setup:
    """A snapshot of all that a model depends on. Two are equal if they give the same models."""

    dataset: Dataset
    settings: Settings
    validation: Validation
    metric: LearnedMetric | None = None  # of all rows
    test_metrics: tuple[LearnedMetric, ...] | None = None

    @staticmethod
    def of(experiment: Experiment) -> "Setup":
        return Setup(
            experiment.dataset, experiment.settings, experiment.validation, experiment.metric, experiment.test_metrics
        )

    def euclidean(self) -> "Setup":
        return Setup(self.dataset, self.settings.euclidean(), self.validation)


@dataclass(frozen=True, eq=False)
class Fitted:
    model: Model
    settings: Settings  # Euclidean, while there is no learned metric to use
    split: Split
    fold: int | None  # from 0; None for the model of all labelled rows
    is_test: bool  # whether it is the model that tested the row


class Models:
    def __init__(self, document: Document, trainer: Trainer) -> None:
        self.cache = ResultCache()
        self._document, self._trainer = document, trainer
        document.opened.connect(self.cache.clear)

    def setup(self, settings: Settings | None = None) -> Setup:
        """Of the present settings, with the metric that is being learned; or of other settings."""
        project = self._document.project
        if settings is not None:
            return Setup.of(replace(project, settings=settings))
        return replace(Setup.of(project), metric=self._trainer.metric if project.settings.learned else None)

    def of_all_rows(self, setup: Setup, work: Work, step: int | None = None) -> Fitted:
        """On a worker thread. `step` goes back in the history of a linear map."""
        rows = setup.dataset.labelled
        return self._fit(setup, Split(rows, rows[:0]), None, setup.metric, False, step, work)

    def for_row(self, setup: Setup, row: int | None, work: Work) -> Fitted:
        """On a worker thread. The model that tested the row, and so gave the verdict that the score counts."""
        dataset, validation = setup.dataset, setup.validation.essentials()
        try:
            splits = (
                []
                if row is None
                else self.cache.get((dataset, validation), lambda: make_splits(dataset, validation, work))
            )
        except Refusal:
            splits = []  # The score says why.
        for fold, split in enumerate(splits):
            if np.any(split.test == row):
                metric = setup.test_metrics[fold] if setup.test_metrics else None
                return self._fit(setup, split, None if validation.uses_all_rows else fold, metric, True, None, work)
        return self.of_all_rows(setup, work)

    def _fit(
        self,
        setup: Setup,
        split: Split,
        fold: int | None,
        metric: LearnedMetric | None,
        is_test: bool,
        step: int | None,
        work: Work,
    ) -> Fitted:
        dataset = setup.dataset
        settings = setup.settings.euclidean() if setup.settings.learned and metric is None else setup.settings

        def fit() -> Model:
            shown = metric.up_to(step) if isinstance(metric, LinearMap) else metric
            return Model(dataset, split.train, settings, shown, work, compact=True)

        key = dataset, None if fold is None else (setup.validation, fold), settings.for_search(), metric, step
        width = sum(400 if feature.content else len(feature.categories) or 1 for feature in dataset.features)
        return Fitted(self.cache.get(key, fit, 2 * len(dataset) * width), settings, split, fold, is_test)
