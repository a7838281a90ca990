"""What the pages work out beyond the score."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from knn_gui.arrays import Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.learners.metric import LinearMap
from knn_gui.learning.model.search import Search
from knn_gui.learning.scoring.curves import Curve, class_curve
from knn_gui.learning.scoring.importance import Importance, feature_importance
from knn_gui.learning.scoring.score import Score
from knn_gui.learning.settings import Settings
from knn_gui.learning.view.clusters import Clusters, lay_out
from knn_gui.learning.view.lesson import MetricLesson, metric_lesson
from knn_gui.session.document.document import Document
from knn_gui.session.jobs.lanes import Job, Lanes
from knn_gui.session.jobs.on_demand import OnDemand
from knn_gui.session.results.listing import Query, list_rows
from knn_gui.session.results.predictors import Predictors
from knn_gui.session.results.scorer import Results, Scorer
from knn_gui.session.results.viewer import Viewer


@dataclass(frozen=True, eq=False)
class Curves:
    curve: Curve | None
    training_cost_by_k: Floats | None = None


class MetricInView(NamedTuple):
    dataset: Dataset
    search: Search
    metric: LinearMap
    settings: Settings


class Analyses:
    def __init__(
        self, lanes: Lanes, document: Document, scorer: Scorer, predictors: Predictors, before: Viewer, after: Viewer
    ) -> None:
        self.curve_class: str | None = None  # None for the rarest
        self.query = Query()
        self._document, self._scorer, self._predictors = document, scorer, predictors
        self._before, self._after = before, after
        self.curves = OnDemand(lanes, self._for_curves, _curves, scorer.changed)
        self.importance = OnDemand(lanes, self._for_importance, _importance, scorer.changed)
        self.lesson = OnDemand(lanes, self._for_lesson, _lesson, after.changed)
        self.clusters = OnDemand(lanes, self._for_clusters, self._clusters, document.changed)
        self.pinned_score = OnDemand(
            lanes, self._for_pinned_score, self._pinned_score, document.changed, before.changed
        )
        self.listing = OnDemand(lanes, self._for_listing, _listing, scorer.changed)
        document.opened.connect(self._forget)

    def choose_curve(self, name: str) -> None:
        self.curve_class = name
        self.curves.follow()

    def ask(self, query: Query) -> None:
        self.query = query
        self.listing.follow()

    def _forget(self) -> None:
        self.curve_class, self.query = None, Query()
        for analysis in (self.curves, self.importance, self.lesson, self.clusters, self.pinned_score, self.listing):
            analysis.forget()

    def _for_curves(self) -> tuple[Results, int] | None:
        if (results := self._scorer.current) is None:
            return None
        classes = results.dataset.classes
        return results, classes.index(self.curve_class) if self.curve_class in classes else results.score.rarest_class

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
        project = self._document.project.as_far_as_trained()
        return Experiment(project.dataset, project.settings.for_search(), live=project.metric)

    def _clusters(self, experiment: Experiment, job: Job, show: Callable[[Clusters], None]) -> Clusters:
        last, about = self.clusters.result, self.clusters.input
        same_rows = about and about.dataset.table.as_read is experiment.dataset.table.as_read
        search = self._predictors.of_all_rows(experiment, job.work).predictor.search
        for clusters in lay_out(experiment.dataset, search, last.places if last and same_rows else None, job.work):
            show(clusters)
        return clusters

    def _for_pinned_score(self) -> Experiment | None:
        return self._before.experiment if self._before.pinned else None

    def _pinned_score(self, experiment: Experiment, job: Job, _show: Callable[[Score], None]) -> Score:
        return experiment.score(job.work, self._predictors.cache)

    def _for_listing(self) -> tuple[Results, Query] | None:
        return (self._scorer.results, self.query) if self._scorer.results else None


def _importance(experiment: Experiment, job: Job, _show: Callable[[Importance], None]) -> Importance:
    return feature_importance(experiment, job.work)


def _curves(wanted: tuple[Results, int], job: Job, show: Callable[[Curves], None]) -> Curves:
    results, label = wanted
    curves = Curves(class_curve(results.score, label))
    if results.score.count > 3000:
        show(curves)
    return replace(curves, training_cost_by_k=results.score.training_cost_by_k(results.project.test_metrics, job.work))


def _lesson(wanted: MetricInView, job: Job, show: Callable[[MetricLesson], None]) -> MetricLesson:
    """Counting wrong-class neighbors takes two whole searches, so it comes last."""
    quick = metric_lesson(*wanted, False, job.work)
    if not wanted.metric.finished:
        return quick
    show(quick)
    return metric_lesson(*wanted, True, job.work)


def _listing(wanted: tuple[Results, Query], job: Job, _show: Callable[[Ints], None]) -> Ints:
    return list_rows(*wanted, job.work)
