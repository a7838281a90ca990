"""What the pages work out beyond the score."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.learning.model.search import Model
from knn_gui.learning.scoring.curves import Curve, class_curve
from knn_gui.learning.scoring.importance import Importance, feature_importance
from knn_gui.learning.scoring.score import Score
from knn_gui.learning.settings import Settings
from knn_gui.learning.view.clusters import Clusters, lay_out
from knn_gui.learning.view.lesson import MetricLesson, metric_lesson
from knn_gui.project.contents import Project
from knn_gui.session.document.document import Document
from knn_gui.session.jobs.lanes import Job, Lanes
from knn_gui.session.jobs.on_demand import OnDemand
from knn_gui.session.results.listing import Query, list_rows
from knn_gui.session.results.models import Models, Setup
from knn_gui.session.results.scorer import Results, Scorer
from knn_gui.session.results.viewer import Viewer


@dataclass(frozen=True, eq=False)
class Curves:
    curve: Curve | None
    training_cost_by_k: Floats | None = None


class Analyses:
    def __init__(
        self, lanes: Lanes, document: Document, scorer: Scorer, models: Models, before: Viewer, after: Viewer
    ) -> None:
        self.curve_class: str | None = None  # None for the costliest or rarest
        self.query = Query()
        self._document, self._scorer, self._models, self._before, self._after = document, scorer, models, before, after
        self.curves = OnDemand(lanes, self._for_curves, _curves, scorer.changed)
        self.importance = OnDemand(lanes, self._for_importance, self._importance, scorer.changed)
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
        classes, score = results.dataset.classes, results.score
        if self.curve_class in classes:
            return results, classes.index(self.curve_class)
        sizes = score.confusion.sum(axis=1)
        return results, int(np.where(sizes > 0, sizes, np.inf).argmin())

    def _for_importance(self) -> Setup | None:
        results = self._scorer.current
        if results and len(results.dataset.features) < 2:
            return None
        return replace(Setup.of(results.project), settings=results.score.settings, metric=None) if results else None

    def _importance(self, setup: Setup, job: Job, _show: Callable[[Importance], None]) -> Importance:
        return feature_importance(_project_of(setup), job.work)

    def _for_lesson(self) -> tuple[Model, Settings] | None:
        view = self._after.view
        return (view.scene.model, view.settings) if view and view.settings.linear else None

    def _for_clusters(self) -> Setup | None:
        setup = Setup.of(self._document.project)
        setup = setup if setup.metric else setup.euclidean() if setup.settings.learned else setup
        return Setup(setup.dataset, setup.settings.for_search(), Project(setup.dataset).validation, setup.metric)

    def _clusters(self, setup: Setup, job: Job, show: Callable[[Clusters], None]) -> Clusters:
        last, about = self.clusters.result, self.clusters.input
        same_rows = about and about.dataset.table.as_read is setup.dataset.table.as_read
        for clusters in lay_out(
            self._models.of_all_rows(setup, job.work).model, last.places if last and same_rows else None, job.work
        ):
            show(clusters)
        return clusters

    def _for_pinned_score(self) -> Setup | None:
        return self._before.setup if self._before.pinned else None

    def _pinned_score(self, setup: Setup, job: Job, _show: Callable[[Score], None]) -> Score:
        return _project_of(setup).score(job.work, self._models.cache)

    def _for_listing(self) -> tuple[Results, Query] | None:
        return (self._scorer.results, self.query) if self._scorer.results else None


def _project_of(setup: Setup) -> Project:
    project = Project(setup.dataset, setup.settings, setup.validation)
    return project.keeping(project.key(for_test=True), setup.test_metrics) if setup.test_metrics else project


def _curves(wanted: tuple[Results, int], job: Job, show: Callable[[Curves], None]) -> Curves:
    results, label = wanted
    curves = Curves(class_curve(results.score, label))
    if results.score.count > 3000:
        show(curves)
    return replace(curves, training_cost_by_k=results.score.training_cost_by_k(results.project.test_metrics, job.work))


def _lesson(wanted: tuple[Model, Settings], job: Job, show: Callable[[MetricLesson], None]) -> MetricLesson:
    """Counting wrong-class neighbors takes two whole searches, so it comes last."""
    model, settings = wanted
    quick = metric_lesson(model, settings, False, job.work)
    if not (model.learned and model.learned.finished):
        return quick
    show(quick)
    return metric_lesson(model, settings, True, job.work)


def _listing(wanted: tuple[Results, Query], job: Job, _show: Callable[[Ints], None]) -> Ints:
    return list_rows(*wanted, job.work)
