"""Keeps the score, the new rows' classes and the notices in step with the document."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from knn_gui.arrays import Ints
from knn_gui.data import limits
from knn_gui.learning.advice import dataset_advice, scaling_advice
from knn_gui.learning.evaluation import Score, run_test
from knn_gui.learning.lmnn.learned import Learned
from knn_gui.learning.lmnn.training import training_notices
from knn_gui.learning.model import Model
from knn_gui.learning.prediction import Prediction, predict
from knn_gui.learning.settings import Settings
from knn_gui.messages import Message
from knn_gui.session.document import Document
from knn_gui.session.lanes import Job, Lane, Lanes
from knn_gui.session.recent import Recent
from knn_gui.session.state import State
from knn_gui.work import Work

DEPTHS = (25, 50, 100, 200)  # Searching this deep lets k move with no new search.


@dataclass(frozen=True)
class Request:
    state: State
    fold_metrics: tuple[Learned, ...] | None
    metric: Learned | None  # of all rows


@dataclass(frozen=True, eq=False)
class Scored:
    """The score arrives first. The fields with defaults follow."""

    state: State
    score: Score
    errors_by_k: Ints
    euclidean_errors_by_k: Ints | None = None  # only beside another metric
    prediction: Prediction | None = None  # of every row that does not train
    predicted_with: Settings | None = None
    notices: tuple[Message, ...] = ()

    @property
    def awaits_training(self) -> bool:
        """Whether the Euclidean score stands in for LMNN's."""
        return self.state.settings.learned and not self.score.settings.learned


class Scorer(QObject):
    changed = Signal()

    def __init__(self, lanes: Lanes, document: Document) -> None:
        super().__init__(lanes)
        self.scored: Scored | None = None
        self.stale = False
        self.refusal: Message | None = None  # why the present settings have no score
        self.lane = Lane(lanes, self._refuse)
        self._lanes, self._document = lanes, document
        self._request: Request | None = None
        self._recent = Recent()
        document.opened.connect(self._forget)
        document.changed.connect(self._follow)

    def _forget(self) -> None:
        self.scored, self._recent = None, Recent()

    def _follow(self) -> None:
        state, store = self._document.state, self._document.store
        request = Request(state, None, None)
        if state.settings.learned:
            keyed = state.dataset.roles, state.settings
            request = Request(state, store.for_test(*keyed, state.protocol), store.for_all_rows(*keyed))
        if request != self._request:
            self._request, self.stale, self.refusal = request, True, None
            self.lane.start(lambda job: self._score(request, job), self._accept)
            self.changed.emit()

    def _accept(self, scored: Scored) -> None:
        self.scored, self.stale = scored, False
        self.changed.emit()

    def _refuse(self, message: Message) -> None:
        self.refusal = message
        self.changed.emit()
        self._lanes.refused.emit(message)

    def _score(self, request: Request, job: Job) -> Scored:
        """On a worker thread."""
        state, recent, work = request.state, self._recent, job.work
        dataset, settings = state.dataset, effective(state.settings, request.fold_metrics)
        score = _test(state, settings, request.fold_metrics, recent, work)
        scored = Scored(state, score, score.tested.errors_by_k(settings.weights))
        if len(dataset) * len(dataset.features) > 100_000:
            job.post(self._accept, scored)
        work = work.aside()
        if settings.metric != "euclidean":
            baseline = _test(state, settings.euclidean(), None, recent, work).tested
            scored = replace(scored, euclidean_errors_by_k=baseline.errors_by_k(settings.weights))
        notices = [*recent.get(dataset, lambda: dataset_advice(dataset, work)), *score.tested.notices]
        notices += recent.get((dataset, settings.for_search()), lambda: scaling_advice(dataset, settings))
        if state.settings.learned:
            metrics = [metric for metric in (request.metric, *(request.fold_metrics or ())) if metric]
            notices += training_notices(dataset, state.settings, metrics)
        if len(dataset.labelled) < len(dataset):
            settings = effective(state.settings, request.metric)
            model = Model(dataset, dataset.labelled, settings, request.metric, work)
            prediction = predict(model, np.delete(np.arange(len(dataset)), dataset.labelled), settings, work)
            scored = replace(scored, prediction=prediction, predicted_with=settings)
            notices += prediction.notices()
        return replace(scored, notices=tuple(notices))


def effective(settings: Settings, learned: object) -> Settings:
    """Until there is a learned metric, Euclidean distance stands in for it."""
    return settings.euclidean() if settings.learned and not learned else settings


def _test(state: State, settings: Settings, metrics: tuple[Learned, ...] | None, recent: Recent, work: Work) -> Score:
    dataset, protocol = state.dataset, state.protocol.essentials()
    depth = next((depth for depth in DEPTHS if depth >= settings.k), settings.k)
    depth = max(settings.k, min(depth, limits.CELLS // len(dataset)))
    key = dataset, settings.for_search(), protocol, metrics, depth
    tested = recent.get(key, lambda: run_test(dataset, settings, protocol, metrics, depth, work), len(dataset) * depth)
    if settings.k > tested.depth:
        tested = run_test(dataset, settings, protocol, metrics, depth, work)  # which refuses, and says why
    return tested.score(settings)
