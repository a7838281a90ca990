"""Trains the chosen learner on all rows and then on the folds, and hands each metric to the document."""

import time

from PySide6.QtCore import QObject, Signal

from knn_gui.data.dataset import Dataset
from knn_gui.data.table import Kind
from knn_gui.learning.encoders.encoder import fit_encoder
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.learners.metric import LearnedMetric
from knn_gui.learning.store import Key
from knn_gui.messages import Message, Refusal
from knn_gui.session.document.document import Document
from knn_gui.session.jobs.lanes import Job, Lane, Lanes

MOST_SELF_TRAINING = 1000


class Trainer(QObject):
    started = Signal()
    changed = Signal()

    def __init__(self, lanes: Lanes, document: Document) -> None:
        super().__init__(lanes)
        self.fold: tuple[int, int] | None = None  # which is being trained, of how many
        self.seconds: float | None = None  # that the last training took
        self.automatic = False  # the running training follows a drawing, and nobody is watching its steps
        self.lane = Lane(lanes, self._refuse)
        self._lanes, self._document = lanes, document
        self._live: LearnedMetric | None = None
        self._training: Experiment | None = None
        self._last_trained: Experiment | None = None
        self._tried: Key | None = None
        self.lane.changed.connect(self._note_end)
        document.opened.connect(self._abandon)
        document.changed.connect(self._follow)

    @property
    def metric(self) -> LearnedMetric | None:
        """The metric of all rows for the present settings, as far as it has been learned."""
        return self._live or self._document.project.metric or (self._stand_in() if self.automatic else None)

    @property
    def outdated(self) -> LearnedMetric | None:
        """One for the present settings that was learned before the rows changed."""
        project = self._document.project
        metrics = project.store.find(project.key().on_any_rows()) if project.settings.learned else None
        return metrics[0] if metrics else None

    def start(self) -> None:
        self._document.when_settled(self._start)

    def _start(self) -> None:
        settings = self._document.settings
        self._document.change_settings(metric=settings.learner.name, strength=settings.strength or 1.0)
        self._begin(automatic=False)
        self.started.emit()
        self.changed.emit()

    def stop(self) -> None:
        self._tried = self._document.project.key(for_test=True)
        self.lane.stop()

    def _stand_in(self) -> LearnedMetric | None:
        """A drawing's last metric, unless an edit changed the coordinates, as by making a column constant."""
        last, project = self._last_trained, self._document.project
        if last is None or last.key().on_any_rows() != project.key().on_any_rows():
            return None
        return last.metric if _coordinates(last) == _coordinates(project) else None

    def _begin(self, automatic: bool) -> None:
        project = self._document.project
        # With nothing left to learn, Train starts over: people press it again to watch.
        only_folds = bool(project.finished_metric and project.awaits_training and not project.dataset.is_being_labelled)
        self._training, self._live, self.fold, self.automatic = project, None, None, automatic
        self._tried, began = project.key(for_test=True), time.monotonic()

        def keep(metrics: tuple[LearnedMetric, ...]) -> None:
            self.seconds = time.monotonic() - began
            if metrics:
                self._keep(project.for_calibration().key(for_test=True), metrics)

        self.lane.start(lambda job: self._train(project.for_calibration(), only_folds, job), keep)

    def _train(self, experiment: Experiment, only_folds: bool, job: Job) -> tuple[LearnedMetric, ...]:
        """On a worker thread."""
        is_tested = experiment.validation.for_learning() and not experiment.dataset.is_being_labelled
        count = len(experiment.splits(job.work)) if is_tested else 0
        share = 0.0 if only_folds else 1 / (1 + 0.5 * count)
        for step in () if only_folds else experiment.train_steps(job.work.between(0, share)):
            job.post(self._step, step)
        metrics: list[LearnedMetric] = []
        if count:
            job.post(self._count_fold, (1, count))
            for metric in experiment.train_splits(job.work.between(share, 1)):
                metrics.append(metric)
                job.post(self._count_fold, (min(len(metrics) + 1, count), count))
        return tuple(metrics)

    def _step(self, metric: LearnedMetric) -> None:
        if metric.finished or not self.automatic:
            self._live = metric
            if metric.finished:
                self._keep_live()
            self.changed.emit()

    def _count_fold(self, fold: tuple[int, int]) -> None:
        self.fold = fold
        if self.automatic and self._is_outdated():  # The folds of a drawing that has moved on are of no use.
            self._begin(automatic=True)
        self.changed.emit()

    def _keep(self, key: Key, metrics: tuple[LearnedMetric, ...]) -> None:
        self._document.attach(store=self._document.project.store.adding(key, metrics))

    def _keep_live(self) -> None:
        metric, experiment, self._live = self._live, self._training, None
        if metric and experiment:
            known = self._document.project.store.find(experiment.key())
            if not (known and known[0].finished):
                self._last_trained = experiment.keeping(experiment.key(), (metric,))
                self._keep(experiment.key(), (metric,))

    def _note_end(self) -> None:
        if not self.lane.busy:
            self._keep_live()
            self._training, self.fold = None, None
            self._follow()
            self.automatic = self.automatic and self.lane.busy
        self.changed.emit()

    def _refuse(self, message: Message) -> None:
        self._live = None
        if not self.automatic:
            self._lanes.refused.emit(message)

    def _abandon(self) -> None:
        self._live = self._last_trained = self._tried = self.seconds = None
        self.lane.stop()

    def _is_outdated(self) -> bool:
        return self._training is not None and self._training.key(True) != self._document.project.key(True)

    def _follow(self) -> None:
        project = self._document.project
        if project.metric:
            self._last_trained = project
        if self._training and self._is_outdated():
            only_rows = self._training.key(True).on_any_rows() == project.key(True).on_any_rows()
            if not (self.automatic and only_rows):
                self.lane.stop()
        elif not self.lane.busy and project.awaits_training and self._tried != project.key(for_test=True):
            was_trained = self.outdated is not None and project.metric is None
            if was_trained and can_draw_on(project.dataset) and len(project.dataset) <= MOST_SELF_TRAINING:
                self._begin(automatic=True)


def _coordinates(experiment: Experiment) -> list[int]:
    """The feature that each one comes from."""
    dataset = experiment.dataset
    try:
        return list(fit_encoder(dataset, dataset.labelled, experiment.settings.scaling).feature)
    except Refusal:
        return []


def can_draw_on(dataset: Dataset) -> bool:
    return [feature.kind for feature in dataset.features] == [Kind.NUMBER, Kind.NUMBER]
