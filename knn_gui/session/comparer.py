"""Runs Compare, and holds its ranking for as long as the data stays the same."""

from dataclasses import asdict, replace

from PySide6.QtCore import QObject, Signal

from knn_gui.data.dataset import Dataset
from knn_gui.learning.compare.ranking import Ranking, rank
from knn_gui.learning.compare.trials import Plan, Trial
from knn_gui.learning.settings import Settings
from knn_gui.session.document import Document
from knn_gui.session.lanes import Job, Lane, Lanes
from knn_gui.session.scorer import Scored
from knn_gui.session.trainer import Trainer

Rankings = dict[bool, Ranking]  # by whether the error is balanced


class Comparer(QObject):
    changed = Signal()

    def __init__(self, lanes: Lanes, document: Document, trainer: Trainer) -> None:
        super().__init__(lanes)
        self.balanced = False
        self.complete = False
        self.lane = Lane(lanes)
        self._document, self._trainer = document, trainer
        self._rankings: Rankings = {}
        self._dataset: Dataset | None = None
        self._applied: Settings | None = None
        document.changed.connect(self._drop_if_outdated)

    @property
    def ranking(self) -> Ranking | None:
        return self._rankings.get(self.balanced)

    def start(self) -> None:
        dataset, seed = self._document.state.dataset, self._document.state.protocol.seed
        self._dataset, self._rankings, self.complete = dataset, {}, False
        self.lane.start(lambda job: self._compare(Plan(dataset, seed), job), self._finish)
        self.changed.emit()

    def set_balanced(self, balanced: bool) -> None:
        self.balanced = balanced
        self.changed.emit()

    def apply(self, settings: Settings) -> None:
        """An LMNN setting is trained too, since its score would otherwise be the Euclidean one."""
        document, self._applied = self._document, settings
        document.change_settings(**asdict(replace(settings, margin=document.state.settings.margin)))
        state = document.state
        if settings.learned and not document.store.for_test(state.dataset.roles, settings, state.protocol):
            self._trainer.start()

    def flatters(self, scored: Scored) -> bool:
        """Whether this is the score of settings that were picked from the ranking, on rows that ranked them."""
        applied, used = self._applied, scored.score.settings
        picked = applied is not None and replace(applied, margin=used.margin) == used
        return picked and self.ranking is not None and scored.state.protocol.kind != "file"

    def _compare(self, plan: Plan, job: Job) -> None:
        """On a worker thread."""
        trials: list[Trial] = []
        for batch in plan.trials(job.work):
            trials += batch
            job.post(self._accept, {balanced: rank(plan, trials, balanced) for balanced in (False, True)})

    def _accept(self, rankings: Rankings) -> None:
        self._rankings = rankings
        self.changed.emit()

    def _finish(self, _: None) -> None:
        self.complete = True
        self.changed.emit()

    def _drop_if_outdated(self) -> None:
        old, new = self._dataset, self._document.state.dataset
        if old and (old.table is not new.table or old.roles != new.roles):
            self._dataset, self._rankings, self.complete = None, {}, False
            self.lane.stop()
            self.changed.emit()
