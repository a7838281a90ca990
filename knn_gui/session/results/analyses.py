"""What the pages work out beyond the score."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.values.categories import NONE
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.inspection.differences import CHOSEN, Differences, contrast_of
from knn_gui.learning.learners.metric import LinearMap
from knn_gui.learning.model.search import Search
from knn_gui.learning.scoring.curves import Curve, Trade, class_curve, trade_of
from knn_gui.learning.scoring.importance import Importance, feature_importance
from knn_gui.learning.settings import Settings
from knn_gui.learning.view.clusters import Clusters, lay_out
from knn_gui.learning.view.lesson import MetricLesson, metric_lesson
from knn_gui.learning.view.rows import rows_named
from knn_gui.session.document.document import Document
from knn_gui.session.jobs.lanes import Job, Lanes
from knn_gui.session.jobs.on_demand import OnDemand
from knn_gui.session.results.listing import Query, list_rows
from knn_gui.session.results.outcome import Outcome, Results
from knn_gui.session.results.predictors import Predictors
from knn_gui.session.results.scorer import Scorer
from knn_gui.session.results.selection import Selection
from knn_gui.session.results.viewer import Viewer

MOST_FOUND = 6


@dataclass(frozen=True, eq=False)
class Curves:
    curve: Curve | None
    trade: Trade | None
    training_cost_by_k: Floats | None = None


class MetricInView(NamedTuple):
    dataset: Dataset
    search: Search
    metric: LinearMap
    settings: Settings


class Contrasted(NamedTuple):
    """Two classes, or else some rows and the rest."""

    dataset: Dataset
    pair: tuple[int, int] | None
    rows: bytes


class Analyses:
    def __init__(
        self,
        lanes: Lanes,
        document: Document,
        scorer: Scorer,
        predictors: Predictors,
        selection: Selection,
        after: Viewer,
    ) -> None:
        self.curve_class: str | None = None  # None for the rarest
        self.query = Query()
        self.sought = ""  # the text that a row is to be found by
        self._laid_out: Experiment | None = None
        self._document, self._scorer, self._predictors = document, scorer, predictors
        self._selection, self._after = selection, after
        self.curves = OnDemand(lanes, self._for_curves, self._curves, scorer.changed)
        self.importance = OnDemand(lanes, self._for_importance, _importance, scorer.changed)
        self.lesson = OnDemand(lanes, self._for_lesson, _lesson, after.changed)
        self.clusters = OnDemand(lanes, self._for_clusters, self._clusters, document.changed)
        self.contrast = OnDemand(lanes, self._for_contrast, _contrast, selection.changed)
        self.listing = OnDemand(lanes, self._for_listing, _listing, scorer.changed)
        self.found = OnDemand(lanes, self._for_found, _found, document.changed)
        document.opened.connect(self._forget)

    def choose_curve(self, name: str) -> None:
        self.curve_class = name
        self.curves.follow()

    def ask(self, query: Query) -> None:
        self.query = query
        self.listing.follow()

    def seek(self, text: str) -> None:
        self.sought = text
        self.found.follow()

    def _forget(self) -> None:
        self.curve_class, self.query, self.sought, self._laid_out = None, Query(), "", None
        for analysis in (
            self.curves,
            self.importance,
            self.lesson,
            self.clusters,
            self.contrast,
            self.listing,
            self.found,
        ):
            analysis.forget()

    def _for_curves(self) -> tuple[Results, int] | None:
        if (results := self._scorer.current) is None:
            return None
        if results.dataset.number:
            return results, NONE
        labels = {results.dataset.classes[label]: label for label in results.dataset.classes_in_use}
        return results, labels.get(self.curve_class or "", results.score.rarest_class)

    def _curves(self, wanted: tuple[Results, int], job: Job, show: Callable[[Curves], None]) -> Curves:
        results, label = wanted
        score, metrics = results.score, results.project.test_metrics
        curves = Curves(None, None) if score.misses else Curves(class_curve(score, label), trade_of(score))
        if score.count > 3000:
            show(curves)
        key = "training curve", score.held_out, replace(score.settings, k=1)
        by_k = self._predictors.cache.get(key, lambda: score.training_cost_by_k(metrics, job.work))
        return replace(curves, training_cost_by_k=by_k)

    def _for_importance(self) -> Experiment | None:
        results = self._scorer.current
        return results.experiment if results and len(results.dataset.features) > 1 else None

    def _for_lesson(self) -> MetricInView | None:
        view = self._after.view
        metric = view.chosen.metric if view else None
        if view and metric and metric.linear:
            return MetricInView(view.dataset, view.scene.search, metric.linear, view.settings)
        return None

    def _for_clusters(self) -> Experiment:
        """While most rows have no class, giving one moves no row, and so the layout stays."""
        project = self._document.project.as_far_as_trained()
        wanted, last = Experiment(project.dataset, project.settings.for_search(), live=project.metric), self._laid_out
        if not (last and _points_of(last) == _points_of(wanted)):
            self._laid_out = last = wanted
        return last

    def _clusters(self, experiment: Experiment, job: Job, show: Callable[[Clusters], None]) -> Clusters:
        last, about = self.clusters.result, self.clusters.input
        same_rows = about and about.dataset.table.as_read is experiment.dataset.table.as_read
        search = self._predictors.of_all_rows(experiment, job.work).predictor.search
        for clusters in lay_out(experiment.dataset, search, last.places if last and same_rows else None, job.work):
            show(clusters)
        return clusters

    def _for_contrast(self) -> Contrasted | None:
        rows, pair = self._selection.rows, self._selection.pair
        return None if rows is None else Contrasted(self._document.dataset, pair, rows.astype(np.intp).tobytes())

    def _for_found(self) -> tuple[Dataset, str] | None:
        return (self._document.dataset, self.sought) if self.sought else None

    def _for_listing(self) -> tuple[Outcome, Query] | None:
        return (self._scorer.outcome, self.query) if self._scorer.outcome else None


def _points_of(experiment: Experiment) -> object:
    """Equal for two whose rows lie alike."""
    dataset = experiment.dataset
    rows = (dataset.table.as_read, dataset.features, dataset.own_rows_key) if dataset.is_mostly_unlabelled else dataset
    return rows, experiment.settings, experiment.live


def _importance(experiment: Experiment, job: Job, _show: Callable[[Importance], None]) -> Importance:
    return feature_importance(experiment, job.work)


def _lesson(wanted: MetricInView, job: Job, show: Callable[[MetricLesson], None]) -> MetricLesson:
    """Counting wrong-class neighbors takes two whole searches, so it comes last."""
    quick = metric_lesson(*wanted, False, job.work)
    if not wanted.metric.finished:
        return quick
    show(quick)
    return metric_lesson(*wanted, True, job.work)


def _listing(wanted: tuple[Outcome, Query], job: Job, _show: Callable[[Ints], None]) -> Ints:
    if wanted[0].dataset.has_pictures and not wanted[0].dataset.number:
        _ = wanted[0].answers.doubt  # for the gallery: here, rather than on the main thread
    return list_rows(*wanted, job.work)


def _contrast(wanted: Contrasted, job: Job, _show: Callable[[Differences], None]) -> Differences:
    dataset, labelled = wanted.dataset, wanted.dataset.labelled
    if wanted.pair:
        members = {label: labelled[dataset.labels[labelled] == label] for label in wanted.pair}
    else:
        rows = np.frombuffer(wanted.rows, np.intp)
        members = {CHOSEN: rows, NONE: np.setdiff1d(np.flatnonzero(dataset.in_use), rows)}
    return contrast_of(dataset, members, job.work)


def _found(wanted: tuple[Dataset, str], job: Job, _show: Callable[[list[int]], None]) -> list[int]:
    return rows_named(*wanted, MOST_FOUND, job.work)
