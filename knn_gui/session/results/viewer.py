"""Keeps one picture's scene, and the selection's place in it, up to date for as long as the picture is shown."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np
from PySide6.QtCore import QObject, Signal

from knn_gui.arrays import Ints
from knn_gui.data.dataset import Dataset
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.inspection.case import Subject, row_behind
from knn_gui.learning.inspection.explanation import Explanation, explain
from knn_gui.learning.inspection.margin import RowLesson, euclidean_start, row_lesson, targets_of
from knn_gui.learning.labelling.similar import search_of_all
from knn_gui.learning.model.predictor import Predictor
from knn_gui.learning.model.search import Search
from knn_gui.learning.predictors import build_rule
from knn_gui.learning.scoring.splits import Split
from knn_gui.learning.settings import Settings
from knn_gui.learning.view.placing import Place, place_in
from knn_gui.learning.view.projection import AxisKind
from knn_gui.learning.view.regions import Slice, typical_values
from knn_gui.learning.view.scene import AxisChoice, Scene, build_scene, sheet_search
from knn_gui.messages import Refusal
from knn_gui.session.document.document import Document
from knn_gui.session.jobs.lanes import Job, Lane, Lanes
from knn_gui.session.results.predictors import ChosenPredictor, Predictors
from knn_gui.session.results.selection import Selection
from knn_gui.session.results.trainer import Trainer, can_draw_on
from knn_gui.work import Work


class Side(Enum):
    EXPLORE = auto()
    BEFORE = auto()  # Euclidean, or the pinned settings
    AFTER = auto()


@dataclass(frozen=True)
class Request:
    experiment: Experiment
    axes: AxisChoice
    learned_axes: bool  # whether the learned space stands in for them
    subject: Subject | None
    step: int | None
    with_lesson: bool


@dataclass(frozen=True, eq=False)
class View:
    """The scene is of the model of all rows, so that selecting a row moves no point."""

    request: Request
    chosen: ChosenPredictor
    scene: Scene
    section: Slice
    explanation: Explanation | None = None  # by the model that gave the vote
    in_volume: Place | None = None
    in_plane: Place | None = None
    is_tested: bool = False  # whether those are by the model that tested the row
    kept_from_voting: Ints | None = None  # the rows that train, but not that model; None if there are none
    differs_from_region: bool = False  # whether the model in view gives the row's place another class than its vote
    lesson: RowLesson | None = None  # about the selected row, or else an example

    @property
    def dataset(self) -> Dataset:
        return self.request.experiment.dataset

    @property
    def settings(self) -> Settings:
        return self.chosen.settings

    @property
    def has_regions(self) -> bool:
        return (
            self.section.exists
            and not (self.dataset.needs_more_points or self.dataset.lack_of_classes)
            and self.settings.k <= len(self.scene.search.rows)
        )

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
        self.lane = Lane(lanes, lambda _message: None)  # The score says why.
        self.anticipate: Callable[[View, Job], None] = lambda _view, _job: None  # the last step of each job
        self.lanes, self.trainer = lanes, trainer
        self._document, self._selection, self._predictors = document, selection, predictors
        self._request: Request | None = None
        self._dataset: Dataset | None = None
        self._watchers: dict[object, bool] = {}  # and whether each wants the lesson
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
        project = self._document.project
        return project.baseline() or project.essentials()

    def watch(self, watcher: object, watching: bool, with_lesson: bool = False) -> None:
        if watching:
            self._watchers[watcher] = with_lesson
        else:
            self._watchers.pop(watcher, None)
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

    def take_axes(self, axes: AxisChoice, learned: bool) -> None:
        """As they were when the project was saved."""
        if axes.exist_in(self._document.dataset):
            self.axes, self.learned_axes = axes, learned
            self._follow()

    def _forget(self) -> None:
        self._dataset = None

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
        elif old.varying != dataset.varying and not can_draw_on(dataset):  # A drawing keeps its sheet.
            self.axes = AxisChoice.suited_to(dataset)
        self._dataset = dataset
        if not self._watchers:
            return
        last, experiment = self._request, self.experiment
        if last is None or experiment.metric is not last.experiment.metric:
            self.step = None
        learned_axes = self.learned_axes and experiment.metric is not None
        with_lesson = (
            any(self._watchers.values()) and experiment.settings.learner.has_targets and not dataset.lack_of_classes
        )
        request = Request(experiment, self.axes, learned_axes, self._selection.subject, self.step, with_lesson)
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
        experiment, work = request.experiment, job.work
        if experiment.dataset.needs_more_points:
            return self._sheet(request)
        chosen = self._predictors.of_all_rows(experiment, work, request.step)
        scene = self._scene(request, chosen, work)
        view = self._with_subject(request, chosen, scene, work)
        view = view or View(request, chosen, scene, Slice(scene, typical_values(experiment.dataset)))
        if request.with_lesson:
            with suppress(Refusal):  # The score says why.
                view = replace(view, lesson=self._lesson(request, chosen, work))
        self.anticipate(view, job)
        return view

    def _sheet(self, request: Request) -> View:
        dataset, settings = request.experiment.dataset, request.experiment.settings.euclidean()
        search = sheet_search(dataset)
        scene = build_scene(dataset, search, AxisChoice.suited_to(dataset), 1.0)
        nobody = Split(dataset.labelled[:0], dataset.labelled[:0])
        chosen = ChosenPredictor(Predictor(search, build_rule(dataset, settings)), settings, None, nobody, None, False)
        return View(request, chosen, scene, Slice(scene, np.zeros(len(dataset.features))))

    def _scene(self, request: Request, chosen: ChosenPredictor, work: Work) -> Scene:
        dataset, search, last = request.experiment.dataset, chosen.predictor.search, self.view
        unit = chosen.settings.unit
        drawn = last and (last.scene.search, last.request.axes, last.request.learned_axes, last.settings.unit)
        if last and drawn == (search, request.axes, request.learned_axes, unit):
            return last.scene if last.dataset is dataset else replace(last.scene, dataset=dataset)
        if not dataset.is_mostly_unlabelled:
            return self._new_scene(request, search, unit, work)
        # The axes are those of all rows, so that giving a class moves no point.
        if (
            last
            and drawn
            and drawn[1:] == (request.axes, False, unit)
            and _has_same_points(last.scene, dataset, search)
        ):
            return replace(last.scene, dataset=dataset, search=search)
        fitted = search_of_all(Experiment(dataset, chosen.settings, live=chosen.metric), work, self._predictors.cache)
        return replace(self._new_scene(request, fitted, unit, work), search=search)

    def _new_scene(self, request: Request, search: Search, unit: float, work: Work) -> Scene:
        dataset = request.experiment.dataset
        if not request.learned_axes:
            return build_scene(dataset, search, request.axes, unit, work=work)
        # Turned like the picture before learning, so that its orientation does not depend on what was shown last.
        plain = self._predictors.of_all_rows(request.experiment.euclidean(), work).predictor.search
        guide = self._predictors.cache.get(
            ("guide", plain, request.axes),
            lambda: build_scene(dataset, plain, request.axes, 1.0, work=work),
            8 * len(dataset),
        )
        return build_scene(dataset, search, replace(request.axes, kind=AxisKind.LEARNED), unit, guide, work)

    def _voting(self, request: Request, drawn: ChosenPredictor, row: int | None, work: Work) -> ChosenPredictor:
        """Until the folds are trained, and in a replay, only the metric of all rows is there to be shown."""
        experiment = request.experiment
        awaits_folds = (
            experiment.metric and experiment.test_metrics is None and not experiment.dataset.is_being_labelled
        )
        is_settled = request.step is None and not awaits_folds
        return self._predictors.for_row(experiment, row, work) if is_settled else drawn

    def _with_subject(self, request: Request, drawn: ChosenPredictor, scene: Scene, work: Work) -> View | None:
        if (subject := request.subject) is None:
            return None
        dataset, voting = scene.dataset, self._voting(request, drawn, row_behind(subject), work)
        try:
            case = voting.case(dataset, subject)
            explanation = explain(case, work)
        except Refusal:  # The results pane says why.
            return None
        in_volume, in_plane = (place_in(scene, each, explanation) for each in (scene.volume, scene.plane))
        silent = dataset.labelled[~case.may_vote()[dataset.labelled] & (dataset.labelled != row_behind(subject))]
        section, kept_from_voting = Slice(scene, case.values), silent if len(silent) else None
        view = View(request, drawn, scene, section, explanation, in_volume, in_plane, voting.is_test, kept_from_voting)
        in_region = dataset.target.looks_of(drawn.predictor.answer(case.values[None], work=work).predicted)[0]
        return replace(view, differs_from_region=explanation.has_vote and bool(in_region != explanation.predicted))

    def _lesson(self, request: Request, drawn: ChosenPredictor, work: Work) -> RowLesson | None:
        experiment, predictors = request.experiment, self._predictors
        dataset, plain, options = experiment.dataset, experiment.euclidean(), experiment.settings.own_options()
        everyone, count, push = predictors.of_all_rows(plain, work), int(options["targets"]), options["push"]
        search = everyone.predictor.search
        start = predictors.cache.get(("start", search, count, push), lambda: euclidean_start(search, count, push, work))
        row = request.subject if isinstance(request.subject, int) else start.example
        voting = drawn if dataset.is_being_labelled else self._voting(request, drawn, row, work)
        before = (everyone if voting is drawn else predictors.for_row(plain, row, work)).case(dataset, row)
        final = experiment.metric if voting is drawn else voting.metric
        if not len(targets := targets_of(before, count, final.linear if final else None, work)):
            return None
        lesson = row_lesson(before, voting.case(dataset, row) if voting.metric else None, targets, start.margin, work)
        is_at_start = final and final.linear and final.linear.before and request.step == 0
        return replace(lesson, after=lesson.before) if is_at_start else lesson


def _has_same_points(scene: Scene, dataset: Dataset, search: Search) -> bool:
    """Under a fixed metric. Two datasets share an encoder only if they have the same features and rows."""
    is_fixed = not (search.distance.is_learned or scene.search.distance.is_learned)
    return is_fixed and scene.search.encoder is search.encoder and len(scene.dataset) == len(dataset)
