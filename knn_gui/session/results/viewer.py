"""Keeps one picture's scene, and the selection's place in it, up to date for as long as the picture is shown."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np
from PySide6.QtCore import QObject, Signal

from knn_gui.data.dataset import Dataset
from knn_gui.learning.costs import suited
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.settings import Settings
from knn_gui.learning.view.explanation import Explanation, placed
from knn_gui.learning.view.lesson import RowLesson, row_lesson
from knn_gui.learning.view.projection import AxisKind
from knn_gui.learning.view.regions import Slice, typical_values
from knn_gui.learning.view.scene import AxisChoice, Scene, build_scene
from knn_gui.messages import Refusal
from knn_gui.session.document.document import Document
from knn_gui.session.jobs.lanes import Job, Lane, Lanes
from knn_gui.session.results.predictors import ChosenPredictor, Predictors
from knn_gui.session.results.selection import Selection
from knn_gui.session.results.trainer import Trainer, can_draw_on


class Side(Enum):
    EXPLORE = auto()  # the model that tested the selected row
    BEFORE = auto()  # on all rows: Euclidean, or the pinned settings
    AFTER = auto()  # on all rows: the present settings


@dataclass(frozen=True)
class Request:
    experiment: Experiment
    axes: AxisChoice
    subject: int | bytes | None  # a row, or a new point's values
    step: int | None


@dataclass(frozen=True, eq=False)
class View:
    request: Request
    chosen: ChosenPredictor
    scene: Scene
    section: Slice
    explanation: Explanation | None
    lesson: RowLesson | None

    @property
    def dataset(self) -> Dataset:
        return self.request.experiment.dataset

    @property
    def settings(self) -> Settings:
        return self.chosen.settings

    @property
    def step_number(self) -> int | None:
        """What the charts call the step in view; None for the latest."""
        metric, step = self.request.experiment.metric, self.request.step
        return metric.linear.first_number + step if metric and metric.linear and step is not None else None


class Viewer(QObject):
    changed = Signal()

    def __init__(
        self,
        lanes: Lanes,
        document: Document,
        trainer: Trainer,
        selection: Selection,
        predictors: Predictors,
        side: Side,
    ) -> None:
        super().__init__(lanes)
        self.side = side
        self.view: View | None = None
        self.axes = AxisChoice(AxisKind.COMPONENTS, ())
        self.learned_axes = True  # whether the learned space replaces `axes` whenever there is one
        self.step: int | None = None  # in the training's history; None for the latest
        self.pinned: Settings | None = None
        self.lane = Lane(lanes, lambda _message: None)  # The score says why.
        self.anticipate: Callable[[View, Job], None] = lambda _view, _job: None  # the last step of each job
        self.lanes, self.trainer = lanes, trainer
        self._document, self._selection, self._predictors = document, selection, predictors
        self._request: Request | None = None
        self._dataset: Dataset | None = None
        self._shown = False
        trainer.started.connect(self._watch_training)
        document.opened.connect(self._forget)
        for signal in (document.changed, trainer.changed, selection.changed):
            signal.connect(self._follow)

    @property
    def stale(self) -> bool:
        return self.view is None or self.view.request != self._request

    @property
    def experiment(self) -> Experiment:
        if self.side is not Side.BEFORE:
            return self._predictors.experiment()
        return self._predictors.experiment(
            suited(self.pinned or self._document.settings.euclidean(), self._document.dataset)
        )

    def set_shown(self, shown: bool) -> None:
        self._shown = shown
        self._follow()

    def choose_axes(self, axes: AxisChoice) -> None:
        if not axes.exist_in(self._document.dataset):  # They were chosen on a picture of the columns before.
            return
        if axes.kind is not AxisKind.LEARNED:
            self.axes = axes
        if self.view and self.view.settings.learned:
            self.learned_axes = axes.kind is AxisKind.LEARNED
        self._follow()

    def scrub(self, step: int | None) -> None:
        self.step = step
        self._follow()

    def pin(self, settings: Settings | None) -> None:
        self.pinned = settings
        self._follow()
        self.changed.emit()

    def _forget(self) -> None:
        self.pinned = self._dataset = None

    def _watch_training(self) -> None:
        self.learned_axes, self.step = self._prefers_learned_axes(), None

    def _prefers_learned_axes(self) -> bool:
        """A table to draw on keeps its own axes on Explore, where the metric shows as an ellipse."""
        return self.side is not Side.EXPLORE or not can_draw_on(self._document.dataset)

    def _follow(self) -> None:
        if not self._document.is_open:
            return
        old, dataset = self._dataset, self._document.dataset
        if old is None or [(each.column, each.kind) for each in old.features] != [
            (each.column, each.kind) for each in dataset.features
        ]:
            self.axes, self.learned_axes = AxisChoice.suited_to(dataset), self._prefers_learned_axes()
        self._dataset = dataset
        if not self._shown:
            return
        last, experiment = self._request, self.experiment
        if last is None or experiment.metric is not last.experiment.metric:
            self.step = None
        axes = replace(self.axes, kind=AxisKind.LEARNED) if self.learned_axes and experiment.metric else self.axes
        request = Request(experiment, axes, self._selection.subject, self.step)
        if request != last:
            self._request = request
            # A drag or a training sends requests faster than they can be met, and some must get through.
            patient = last is not None and last.experiment.dataset.table.as_read is dataset.table.as_read
            self.lane.start(lambda job: self._look(request, job), self._accept, patient)

    def _accept(self, view: View) -> None:
        self.view = view
        self.changed.emit()

    def _look(self, request: Request, job: Job) -> View:
        """On a worker thread."""
        experiment, subject, previous, work = request.experiment, request.subject, self.view, job.work
        row = subject if isinstance(subject, int) else None
        # While the folds are not trained, the picture is of the metric so far, and the results pane has the answer.
        if self.side is Side.EXPLORE and not (experiment.metric and experiment.test_metrics is None):
            chosen = self._predictors.for_row(experiment, row, work)
        else:
            chosen = self._predictors.of_all_rows(experiment, work, request.step)
        dataset, search, settings = experiment.dataset, chosen.predictor.search, chosen.settings
        drawn = previous and (previous.scene.search, previous.request.axes, previous.settings.unit)
        if previous and drawn == (search, request.axes, settings.unit):
            scene = previous.scene
        else:
            held_out = chosen.split.test[: 0 if chosen.fold is None else None]
            earlier = previous.scene if previous else None
            scene = build_scene(dataset, search, request.axes, settings.unit, held_out, earlier, work)
        explanation = lesson = None
        if subject is not None:
            with suppress(Refusal):  # The results pane says why.
                explanation = placed(chosen.explain(dataset, subject, work), scene)
        current, final = (metric.linear if metric else None for metric in (chosen.metric, experiment.metric))
        if self.side is Side.AFTER and row is not None and current and final and np.isin(final.rows, search.rows).all():
            lesson = row_lesson(search, current, final, row, settings)
        anchor = explanation.values if explanation else typical_values(dataset)
        view = View(request, chosen, scene, Slice(scene, anchor), explanation, lesson)
        self.anticipate(view, job)
        return view
