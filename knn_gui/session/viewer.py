"""Decides which one model is in view, and keeps its scene and the selection's explanation up to date."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from knn_gui.arrays import Floats
from knn_gui.data.dataset import Dataset
from knn_gui.learning.lmnn.learned import Learned
from knn_gui.learning.model import Model
from knn_gui.learning.settings import Settings
from knn_gui.learning.splits import Split, make_splits
from knn_gui.learning.view.explanation import Explanation, explain
from knn_gui.learning.view.lesson import RowLesson, row_lesson
from knn_gui.learning.view.projection import Space
from knn_gui.learning.view.regions import Slice, typical_values
from knn_gui.learning.view.scene import Axes, Scene, build_scene
from knn_gui.messages import Message, Refusal
from knn_gui.session.document import Document
from knn_gui.session.lanes import Job, Lane, Lanes
from knn_gui.session.recent import Recent
from knn_gui.session.scorer import effective
from knn_gui.session.selection import Selection
from knn_gui.session.state import State
from knn_gui.session.trainer import Trainer


@dataclass(frozen=True)
class Request:
    state: State
    axes: Axes
    subject: int | bytes | None  # a row, or a new point's values
    metric: Learned | None
    fold_metrics: tuple[Learned, ...] | None
    teaching: bool
    step: int | None


@dataclass(frozen=True, eq=False)
class View:
    request: Request
    settings: Settings  # of the model in view
    fold: int | None  # from 0; None for the model of all labelled rows
    scene: Scene
    section: Slice
    explanation: Explanation | None
    refusal: Message | None  # why the selection has no explanation
    lesson: RowLesson | None

    @property
    def dataset(self) -> Dataset:
        return self.request.state.dataset

    @property
    def step_number(self) -> int | None:
        """What the scrubber calls the step in view; None for the latest."""
        metric, step = self.request.metric, self.request.step
        return None if metric is None or step is None else metric.first_number + step


class Viewer(QObject):
    changed = Signal()  # the view
    options_changed = Signal()

    def __init__(self, lanes: Lanes, document: Document, trainer: Trainer, selection: Selection) -> None:
        super().__init__(lanes)
        self.view: View | None = None
        self.axes = Axes(Space.COMPONENTS, ())
        self.learned_axes = True  # whether the learned space replaces `axes` whenever there is one
        self.teaching = False  # the Learning tab is open, so the model of all rows is in view
        self.step: int | None = None  # of the training, from 0 for "before"; None for the latest
        self.hidden_classes: frozenset[int] = frozenset()
        self.mark_errors = False
        self.lane = Lane(lanes)
        self._document, self._trainer, self._selection = document, trainer, selection
        self._request: Request | None = None
        self._dataset: Dataset | None = None
        self._recent = Recent()
        trainer.started.connect(self._watch_training)
        for signal in (document.changed, trainer.changed, selection.changed):
            signal.connect(self._follow)

    @property
    def stale(self) -> bool:
        return self.view is None or self.view.request != self._request

    def choose_axes(self, axes: Axes) -> None:
        if axes.space is not Space.LEARNED:
            self.axes = axes
        if self.view and self.view.settings.learned:
            self.learned_axes = axes.space is Space.LEARNED
        self._follow()

    def teach(self, teaching: bool) -> None:
        self.teaching, self.step = teaching, None
        self._follow()

    def scrub(self, step: int | None) -> None:
        self.step = step
        self._follow()

    def hide_classes(self, hidden: frozenset[int]) -> None:
        self.hidden_classes = hidden
        self.options_changed.emit()

    def set_mark_errors(self, marked: bool) -> None:
        self.mark_errors = marked
        self.options_changed.emit()

    def _watch_training(self) -> None:
        self.learned_axes, self.step = True, None

    def _follow(self) -> None:
        if self._document.history is None:
            return
        state, selection = self._document.state, self._selection
        if state.dataset is not self._dataset:
            self._adopt(state.dataset)
        last = self._request
        metric = fold_metrics = None
        if state.settings.learned:
            metric = self._trainer.metric
            if not self._trainer.lane.busy:
                fold_metrics = self._document.store.for_test(state.dataset.roles, state.settings, state.protocol)
        if last is None or metric is not last.metric:
            self.step = None
        axes = replace(self.axes, space=Space.LEARNED) if self.learned_axes and metric else self.axes
        subject = selection.row if selection.point is None else selection.point.tobytes()
        request = Request(state, axes, subject, metric, fold_metrics, self.teaching, self.step)
        if request != last:
            self._request = request
            # A drag or a training sends requests faster than they can be met, and some must get through.
            patient = last is not None and last.state.dataset is state.dataset
            self.lane.start(lambda job: self._look(request, job), self._accept, patient)

    def _adopt(self, dataset: Dataset) -> None:
        old, self._dataset, self._recent = self._dataset, dataset, Recent()
        same_table = old is not None and old.table is dataset.table
        if not (old and same_table and old.roles.features == dataset.roles.features):
            self.axes, self.learned_axes = Axes.suited_to(dataset), True
        if not (old and same_table and old.classes == dataset.classes):
            self.hidden_classes = frozenset()
        self._selection.carry_over(old, dataset)

    def _accept(self, view: View) -> None:
        self.view = view
        self.changed.emit()

    def _look(self, request: Request, job: Job) -> View:
        """On a worker thread."""
        recent, previous, dataset = self._recent, self.view, request.state.dataset
        fold, split = _testing_split(request, recent)
        settings = effective(request.state.settings, request.metric)
        metric = request.metric if fold is None or not request.fold_metrics else request.fold_metrics[fold]
        step = request.step if fold is None else None

        def fit() -> Model:
            return Model(dataset, split.train, settings, metric and metric.up_to(step), job.work)

        key = dataset, None if fold is None else (request.state.protocol, fold), settings.for_search(), metric, step
        model = recent.get(key, fit, len(dataset) * len(dataset.features))
        if previous and (previous.scene.model, previous.request.axes, previous.settings.unit) == (
            model,
            request.axes,
            settings.unit,
        ):
            scene = previous.scene
        else:
            scene = build_scene(
                model, request.axes, settings.unit, split.test, previous.scene if previous else None, job.work
            )

        subject: int | Floats | None
        subject = np.frombuffer(request.subject) if isinstance(request.subject, bytes) else request.subject
        explanation = refusal = lesson = None
        try:
            explanation = None if subject is None else explain(scene, settings, subject, job.work)
        except Refusal as refused:
            refusal = refused.message
        if request.teaching and request.metric and isinstance(subject, int):
            lesson = row_lesson(model, request.metric, subject, settings)
        anchor = explanation.values if explanation else recent.get(dataset, lambda: typical_values(dataset))
        return View(request, settings, fold, scene, Slice(scene, anchor), explanation, refusal, lesson)


def _testing_split(request: Request, recent: Recent) -> tuple[int | None, Split]:
    """The fold that tested the selected row, if its model is the one to show. Else all rows, with none held out."""
    dataset, protocol, row = request.state.dataset, request.state.protocol, request.subject
    lacks_fold_metrics = request.metric and not request.fold_metrics
    if isinstance(row, int) and not (protocol.uses_all_rows or lacks_fold_metrics or request.teaching):
        try:
            splits = recent.get((dataset, protocol), lambda: make_splits(dataset, protocol))
        except Refusal:
            splits = []  # The scorer says why.
        for fold, split in enumerate(splits):
            if row in split.test:
                return fold, split
    return None, Split(dataset.labelled, np.empty(0, np.intp))
