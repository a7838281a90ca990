"""What the scorer finds: the rows' answers with a score or, while the rows are being labelled, without one."""

from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.values.categories import NONE
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.inspection.explanation import Explanation
from knn_gui.learning.inspection.reliance import Reliance
from knn_gui.learning.labelling.checking import Check
from knn_gui.learning.labelling.similar import Standouts
from knn_gui.learning.scoring.doubts import Doubt
from knn_gui.learning.scoring.gain import Gain
from knn_gui.learning.scoring.retest import Retest
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.learning.scoring.score import Score
from knn_gui.messages import Message
from knn_gui.project.contents import Project


@dataclass(frozen=True, eq=False)
class Outcome:
    """On a large table a first one arrives early, and the fields with defaults follow."""

    project: Project
    answers: RowAnswers
    _: KW_ONLY
    reliance: Reliance | None = None
    notices: tuple[Message, ...] = ()
    to_adopt: int = 0  # of the rows that a person has answered, how many do not train with that class yet
    is_whole: bool = False

    @property
    def dataset(self) -> Dataset:
        return self.project.dataset

    @property
    def left_to_person(self) -> Ints:
        """The second file's rows that are not sure, and have no answer of a person's yet."""
        rows = self.project.open_rows
        return rows[self.answers.unsure[rows]]


@dataclass(frozen=True, eq=False)
class Guesses(Outcome):
    """While the rows are being labelled."""

    standouts: tuple[Standouts, ...] = ()  # of each file, while no row has a class
    check: Check | None = None
    changed: int | None = None  # how many guesses the last answer changed


@dataclass(frozen=True, eq=False)
class Results(Outcome):
    score: Score
    cost_by_k: Floats
    baseline: Score | None = None  # of the pinned settings, or else Euclidean beside another metric
    baseline_by_k: Floats | None = None
    gain: Gain | None = None
    doubts: tuple[Doubt, ...] = ()
    rivals: tuple[int, ...] = ()  # other columns that could be the one to predict

    @property
    def experiment(self) -> Experiment:
        """The one that was scored."""
        return replace(self.project, settings=self.score.settings).essentials()

    @cached_property
    def fair_loss(self) -> float | None:
        """Compare's estimate, where that is the figure to quote in place of the score's own."""
        return None if self.awaits_training else self.project.fair_loss

    @property
    def awaits_training(self) -> bool:
        """Whether the Euclidean score stands in for the learner's."""
        return self.project.settings.learned and not self.score.settings.learned

    def declines(self, explanation: Explanation) -> bool:
        """Whether the promise leaves that row or point without an answer."""
        promise, row = self.score.promise, explanation.row
        if promise is None or not self._is_about(explanation):
            return False
        if row is not None and self.answers.predicted[row] != NONE:
            return bool(self.answers.declined[row])
        return explanation.sureness < promise.cut

    def range_of(self, explanation: Explanation, with_gaps: Retest | None) -> tuple[float, float] | None:
        """Around the number that it predicts. A new point with gaps has none until those have been tested."""
        ranges, row, estimate = self.score.ranges, explanation.row, explanation.estimate
        if ranges is None or estimate is None or not self._is_about(explanation):
            return None
        if row is not None and self.answers.predicted[row] != NONE:
            return self.answers.range_of(row)
        if np.isnan(explanation.values).any():
            ranges = with_gaps.ranges if with_gaps else None
        if ranges is None or explanation.far:
            return None
        low, high = ranges.ends(np.array([estimate.predicted]), np.array([estimate.spread]))[0].tolist()
        return low, high

    def _is_about(self, explanation: Explanation) -> bool:
        return explanation.case.dataset is self.dataset and explanation.settings == self.score.settings
