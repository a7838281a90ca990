"""Chooses the one predictor that speaks for a row, and keeps the searches of the recent ones."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from knn_gui.data.dataset import Dataset
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.inspection.case import Case, Subject
from knn_gui.learning.inspection.explanation import Explanation
from knn_gui.learning.inspection.kept_out import KeptOut, kept_out
from knn_gui.learning.labelling.guesses import for_finding, for_guessing
from knn_gui.learning.labelling.similar import search_of_all
from knn_gui.learning.learners.metric import LearnedMetric
from knn_gui.learning.model.adjustment import Appraiser
from knn_gui.learning.model.predictor import Predictor
from knn_gui.learning.model.rule import NoVote
from knn_gui.learning.model.search import Search
from knn_gui.learning.predictors import build_appraiser, build_rule, build_search
from knn_gui.learning.scoring.splits import Split, make_splits, tested_groups
from knn_gui.learning.settings import Settings
from knn_gui.messages import Refusal
from knn_gui.session.document.document import Document
from knn_gui.session.jobs.cache import ResultCache
from knn_gui.session.results.trainer import Trainer
from knn_gui.work import Work


@dataclass(frozen=True, eq=False)
class ChosenPredictor:
    predictor: Predictor
    settings: Settings  # Euclidean, while there is no learned metric to use
    metric: LearnedMetric | None
    split: Split
    fold: int | None  # from 0; None for the predictor of all labelled rows
    is_test: bool  # whether it is the one that tested the row

    def case(self, dataset: Dataset, subject: Subject) -> Case:
        dataset.check_settled()
        return Case(dataset, self.predictor, self.settings, subject, self.split.groups)


class Predictors:
    def __init__(self, document: Document, trainer: Trainer) -> None:
        self.cache = ResultCache()
        self._document, self._trainer = document, trainer
        document.opened.connect(self.cache.clear)

    def experiment(self, settings: Settings | None = None) -> Experiment:
        """Of the present settings, with the metric that is being learned; or of other settings."""
        project = self._document.project
        if settings is not None:
            return replace(project, settings=settings).essentials()
        live = self._trainer.metric if project.settings.learned else None
        return replace(project.essentials(), live=live)

    def of_all_rows(self, experiment: Experiment, work: Work, step: int | None = None) -> ChosenPredictor:
        """On a worker thread. `step` goes back in the history of a linear map."""
        dataset, rows = experiment.dataset, experiment.dataset.labelled
        if not len(rows):
            return self.of_similar_rows(experiment, work)
        if dataset.is_being_labelled:
            experiment = replace(
                experiment, settings=experiment.settings.changed(k=min(experiment.settings.k, len(rows)))
            )
        return self._build(experiment, Split(rows, rows[:0]), None, experiment.metric, step, work)

    def of_similar_rows(self, experiment: Experiment, work: Work) -> ChosenPredictor:
        """On a worker thread. It finds rows among all, and has no vote."""
        finding, rows = for_finding(experiment), experiment.dataset.own_rows
        predictor = Predictor(search_of_all(finding, work, self.cache), NoVote(finding.settings.k))
        return ChosenPredictor(predictor, finding.settings, finding.metric, Split(rows, rows[:0]), None, False)

    def for_row(self, experiment: Experiment, row: int | None, work: Work) -> ChosenPredictor:
        """On a worker thread. The one that tested the row, and so gave the answer that the score counts."""
        dataset, validation, metrics = experiment.dataset, experiment.validation.essentials(), experiment.test_metrics
        if dataset.needs_more_points:  # Too few rows to build on. With any other open question, `case` refuses later.
            dataset.check_settled()
        if dataset.is_being_labelled:  # No row is tested, and one that has its class needs no vote.
            is_given = row is not None and row in dataset.labelled
            return (
                self.of_similar_rows(experiment, work) if is_given else self.of_all_rows(for_guessing(experiment), work)
            )
        splits = []
        if row is not None:
            with suppress(Refusal):  # The score says why.
                key = dataset, validation, bool(metrics)
                splits = self.cache.get(key, lambda: make_splits(dataset, validation, work, learned=bool(metrics)))
        for number, split in enumerate(splits):
            if np.any(split.test == row):
                fold = None if len(split.fitted) == len(dataset.labelled) else number
                return self._build(experiment, split, fold, metrics[number] if metrics else None, None, work)
        rows = dataset.labelled
        return self._build(experiment, Split(rows, rows[:0]), None, experiment.finished_metric, None, work)

    def kept_out(
        self, experiment: Experiment, chosen: ChosenPredictor, explanation: Explanation, work: Work
    ) -> list[KeptOut]:
        """On a worker thread."""
        if not chosen.is_test:
            return []
        dataset, validation, search = experiment.dataset, experiment.validation.essentials(), chosen.predictor.search

        def build_fellows() -> Search:
            rows = chosen.split.test
            return search.over(rows, dataset.labels[rows], search.encoder.points(dataset, rows, work), work)

        is_held_out = len(search.rows) < len(dataset.labelled)
        fellows = self.cache.get(("fellows", search), build_fellows) if is_held_out else None
        together = self.cache.get(
            ("together", dataset, validation), lambda: tested_groups(dataset, validation, [chosen.split], work)
        )
        return kept_out(explanation, fellows, together, work)

    def _appraiser(self, experiment: Experiment, split: Split, fold: int | None, work: Work) -> Appraiser | None:
        dataset, adjust = experiment.dataset, experiment.settings.adjust
        if dataset.number is None or not len(split.test):
            return experiment.appraiser(work, self.cache)
        return self.cache.get(
            ("appraiser", dataset, adjust, experiment.validation.essentials(), fold),
            lambda: build_appraiser(dataset, split.train, adjust, split.unseen_groups, work),
            10 * len(dataset),
        )

    def _build(
        self,
        experiment: Experiment,
        split: Split,
        fold: int | None,
        metric: LearnedMetric | None,
        step: int | None,
        work: Work,
    ) -> ChosenPredictor:
        dataset, settings = experiment.dataset, experiment.settings
        if settings.learned and metric is None:
            settings = settings.euclidean()

        rule, is_test = build_rule(dataset, settings), len(split.test) > 0
        appraiser = self._appraiser(experiment, split, fold, work)
        if fold is None and step is None:
            search = Experiment(dataset, settings, live=metric).search(work, self.cache)
            return ChosenPredictor(Predictor(search, rule, appraiser=appraiser), settings, metric, split, fold, is_test)

        def build() -> tuple[Search, LearnedMetric | None]:
            shown = metric.linear.up_to(step) if metric and metric.linear and step is not None else metric
            return build_search(dataset, split.train, settings, shown, work, split.fitted), shown

        key = dataset, None if fold is None else (experiment.validation, fold), settings.for_search(), metric, step
        search, shown = self.cache.get(key, build, 2 * len(dataset) * dataset.width)
        return ChosenPredictor(Predictor(search, rule, appraiser=appraiser), settings, shown, split, fold, is_test)
