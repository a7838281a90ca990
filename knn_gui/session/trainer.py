"""Trains LMNN on all rows and then on the folds, and hands each metric to the document."""

from PySide6.QtCore import QObject, Signal

from knn_gui.learning.lmnn.learned import Learned
from knn_gui.learning.lmnn.store import Key
from knn_gui.learning.lmnn.training import learn_folds, learn_rows
from knn_gui.learning.splits import make_splits
from knn_gui.session.document import Document
from knn_gui.session.lanes import Job, Lane, Lanes
from knn_gui.session.state import State


class Trainer(QObject):
    started = Signal()
    changed = Signal()

    def __init__(self, lanes: Lanes, document: Document) -> None:
        super().__init__(lanes)
        self.fold: tuple[int, int] | None = None  # which is being trained, of how many
        self.lane = Lane(lanes)
        self._document = document
        self._live: Learned | None = None
        self._training: State | None = None
        self.lane.changed.connect(self._note_end)
        document.opened.connect(self._abandon)
        document.changed.connect(self._stop_if_outdated)

    @property
    def metric(self) -> Learned | None:
        """The metric of all rows for the present settings, as far as it has been learned."""
        state = self._document.state
        return self._live or self._document.store.for_all_rows(state.dataset.roles, state.settings)

    def start(self) -> None:
        document = self._document
        document.change_settings(metric="lmnn", strength=document.state.settings.strength or 1.0)
        state = document.state
        keyed = state.dataset.roles, state.settings
        known = document.store.for_all_rows(*keyed)
        # With nothing left to learn, Train starts over: people press it again to watch.
        only_folds = known is not None and known.finished and not document.store.for_test(*keyed, state.protocol)
        self._training, self._live, self.fold = state, None, None
        self.lane.start(lambda job: self._train(state, only_folds, job), self._keep_folds)
        self.started.emit()
        self.changed.emit()

    def stop(self) -> None:
        self.lane.stop()

    def _train(self, state: State, only_folds: bool, job: Job) -> tuple[Key, tuple[Learned, ...]]:
        """On a worker thread."""
        dataset, settings = state.dataset, state.settings
        splits = [] if state.protocol.uses_all_rows else make_splits(dataset, state.protocol)
        share = 0.0 if only_folds else 1 / (1 + 0.5 * len(splits))
        if not only_folds:
            work = job.work.between(0, share)
            for learned in learn_rows(dataset, dataset.labelled, settings, work, measure_before=True):
                job.post(self._step, learned)
        metrics: list[Learned] = []
        if splits:
            job.post(self._count_fold, (1, len(splits)))
            for learned in learn_folds(dataset, splits, settings, job.work.between(share, 1)):
                metrics.append(learned)
                job.post(self._count_fold, (min(len(metrics) + 1, len(splits)), len(splits)))
        return _key(state), tuple(metrics)

    def _step(self, learned: Learned) -> None:
        self._live = learned
        if learned.finished:
            self._keep_live()
        self.changed.emit()

    def _count_fold(self, fold: tuple[int, int]) -> None:
        self.fold = fold
        self.changed.emit()

    def _keep_folds(self, result: tuple[Key, tuple[Learned, ...]]) -> None:
        if result[1]:
            self._document.keep(*result)

    def _keep_live(self) -> None:
        learned, state, self._live = self._live, self._training, None
        if learned and state:
            known = self._document.store.for_all_rows(state.dataset.roles, state.settings)
            if not (known and known.finished):
                self._document.keep(Key.of(state.dataset.roles, state.settings), (learned,))

    def _note_end(self) -> None:
        if not self.lane.busy:
            self._keep_live()
            self._training, self.fold = None, None
        self.changed.emit()

    def _abandon(self) -> None:
        self._live = None
        self.stop()

    def _stop_if_outdated(self) -> None:
        if self._training and _key(self._training) != _key(self._document.state):
            self.stop()


def _key(state: State) -> Key:
    return Key.of(state.dataset.roles, state.settings, state.protocol)
