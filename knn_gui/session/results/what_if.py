"""What would give the selected row another class: other values, or other settings."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from knn_gui.data.values.categories import NONE
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.inspection.case import Case, Subject, row_behind
from knn_gui.learning.inspection.flip import Flip, find_flip
from knn_gui.learning.metrics import LEARNERS
from knn_gui.learning.settings import Settings
from knn_gui.session.document.document import Document
from knn_gui.session.jobs.lanes import Job, Lanes
from knn_gui.session.jobs.on_demand import OnDemand
from knn_gui.session.results.inspector import Inspector
from knn_gui.session.results.predictors import Predictors

USUAL_KS = (1, 3, 5, 9, 15, 25)
USUAL_METRICS = ("euclidean", "manhattan", "cosine")


class FlipQuestion(NamedTuple):
    case: Case
    wanted: int | None  # the class to reach; None for any other
    locked: frozenset[str]


class SettingsQuestion(NamedTuple):
    subject: Subject
    experiments: tuple[Experiment, ...]  # one for each metric


@dataclass(frozen=True)
class OtherAnswers:
    """Under one metric."""

    settings: Settings
    by_k: dict[int, float]  # the label or the number, for each k that there are enough rows for


class WhatIf(QObject):
    changed = Signal()

    def __init__(self, lanes: Lanes, document: Document, inspector: Inspector, predictors: Predictors) -> None:
        super().__init__(lanes)
        self.locked: frozenset[str] = frozenset()  # features, by name
        self._asked: tuple[Subject, str | None] | None = None  # the class that the user chose to reach, and for whom
        self._document, self._inspector, self._predictors = document, inspector, predictors
        self.flip = OnDemand(lanes, self._for_flip, _flip, inspector.changed, self.changed)
        self.settings = OnDemand(lanes, self._for_settings, self._other_answers, inspector.changed, document.changed)
        document.opened.connect(self._forget)

    @property
    def wanted(self) -> int | None:
        """Until the user chooses, a row that gets a wrong class is to reach its own."""
        if (inspection := self._inspector.inspection) is None:
            return None
        explanation, dataset = inspection.explanation, inspection.dataset
        label = explanation.actual
        if self._asked and self._asked[0] == explanation.case.subject:
            label = dataset.classes.index(self._asked[1]) if self._asked[1] in dataset.classes else NONE
        return label if label != explanation.predicted and label in dataset.classes_in_use else None

    def reach(self, name: str | None) -> None:
        if inspection := self._inspector.inspection:
            self._asked = inspection.explanation.case.subject, name
            self.changed.emit()

    def lock(self, names: frozenset[str]) -> None:
        self.locked = names
        self.changed.emit()

    def _forget(self) -> None:
        self.locked, self._asked = frozenset(), None
        self.flip.forget()
        self.settings.forget()

    def _for_flip(self) -> FlipQuestion | None:
        inspection = self._inspector.inspection
        return (
            FlipQuestion(inspection.explanation.case, self.wanted, self.locked)
            if inspection and inspection.explanation.has_vote and not inspection.dataset.number
            else None
        )

    def _for_settings(self) -> SettingsQuestion | None:
        """The usual metrics, the present one, and the learners that need no more training."""
        inspection, settings = self._inspector.inspection, self._document.settings
        if (
            inspection is None
            or inspection.dataset is not self._document.dataset
            or not inspection.explanation.has_vote
        ):
            return None
        metrics = dict.fromkeys([*USUAL_METRICS, *([] if settings.learned else [settings.metric]), *LEARNERS])
        experiments = (self._predictors.experiment(settings.changed(metric=metric)) for metric in metrics)
        ready = tuple(each for each in experiments if not each.awaits_training)
        return SettingsQuestion(inspection.explanation.case.subject, ready)

    def _other_answers(
        self, question: SettingsQuestion, job: Job, _show: Callable[[list[OtherAnswers]], None]
    ) -> list[OtherAnswers]:
        lines = []
        for experiment in question.experiments:
            chosen = self._predictors.for_row(experiment, row_behind(question.subject), job.work)
            if chosen.settings == experiment.settings:
                ks = sorted({*USUAL_KS, chosen.settings.k})
                found = chosen.case(experiment.dataset, question.subject).nearest(ks[-1], job.work)
                rules = (replace(chosen.predictor.rule, k=k) for k in ks if k <= found.depth)
                lines.append(
                    OtherAnswers(chosen.settings, {rule.k: rule.decide(found).predicted[0].item() for rule in rules})
                )
        return lines


def _flip(question: FlipQuestion, job: Job, _show: Callable[[Flip | None], None]) -> Flip | None:
    case, wanted, names = question
    locked = [at for at, feature in enumerate(case.dataset.features) if feature.name in names]
    return find_flip(case, wanted, locked, job.work)
