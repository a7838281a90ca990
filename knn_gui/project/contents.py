"""What a project holds."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.data.edits.reloading import Place
from knn_gui.learning.caveats.picks import Picked
from knn_gui.learning.costs import suited
from knn_gui.learning.experiment import NO_CACHE, Cache, Experiment
from knn_gui.learning.scoring.compare.ranking import Ranking
from knn_gui.learning.scoring.compare.trials import Plan
from knn_gui.learning.scoring.score import Score
from knn_gui.learning.settings import Settings
from knn_gui.messages import MOST_LISTED, Code, Message
from knn_gui.project.bookmark import Bookmark
from knn_gui.project.sources import SourceFile
from knn_gui.work import UNWATCHED, Work


@dataclass(frozen=True)
class Subject:
    """Whatever Compare's ranking depends on: the rows, their classes, the costs and the rule for copies."""

    fingerprint: str
    costs: tuple[tuple[str, float], ...]
    balanced: bool
    copies_together: bool | None


@dataclass(frozen=True, eq=False)
class Comparison:
    """Compare's results, and what they are about."""

    ranking: Ranking
    subject: Subject
    balanced: Ranking | None  # the same trials, ranked by balanced error
    complete: bool


@dataclass(frozen=True, eq=False)
class Encoded:
    """A pretrained model's vectors, so that the project opens without the model."""

    encoder: str
    digests: Ints  # of the texts or pictures
    vectors: Floats


class HandAnswer(NamedTuple):
    """The class that a person gave to a row of the second file."""

    row: int  # in that file
    column: str  # that was being predicted, by its name as read
    name: str


@dataclass(frozen=True)
class Handover:
    """How the user wants the results to look when they are handed to someone else."""

    title: str = ""  # of the report
    cost_unit: str = ""  # such as EUR
    columns: tuple[tuple[str, str], ...] = ()  # of exported rows, as in `export/columns.py`; empty for the usual ones


@dataclass(frozen=True)
class Project(Experiment):
    comparison: Comparison | None = None
    notes: str = ""  # the user's, for the report
    handover: Handover = field(default_factory=Handover)
    hand_answers: tuple[HandAnswer, ...] = ()
    pinned: Settings | None = None  # to hold the present ones against, in the place of Euclidean distance
    bookmark: Bookmark | None = None  # as the project was opened; the window takes a new one whenever it saves
    source: SourceFile | None = None  # of the table
    second_source: SourceFile | None = None
    conflicts: tuple[Place, ...] = ()  # edited cells that the source has since changed too, until the user chooses
    lost_rows: tuple[int, ...] = ()  # of the table before the last reload, whose edits found no place; not saved

    @property
    def subject(self) -> Subject:
        return Subject(
            self.dataset.fingerprint, self.settings.costs, self.settings.balanced, self.validation.copies_together
        )

    @property
    def by_hand(self) -> dict[int, str]:
        """The classes that a person gave for the present column, by the dataset's rows."""
        dataset, merged = self.dataset, dict(self.dataset.roles.merges)
        column = dataset.table.as_read.names[dataset.roles.label]
        answers = [each for each in self.hand_answers if each.column == column]
        if dataset.number:  # The name of a range that it was once cut into is no answer now.
            answers = [each for each in answers if not each.name.startswith(("<", "≥"))]
        return {len(dataset.table) + each.row: merged.get(each.name, each.name) for each in answers}

    @property
    def open_rows(self) -> Ints:
        """Those of the second file that a person may answer: all that are not there to be tested."""
        rows = np.arange(len(self.dataset.table), len(self.dataset))
        return np.setdiff1d(rows, self.dataset.second_labelled) if self.validation.kind == "file" else rows

    @property
    def ranking(self) -> Ranking | None:
        """Compare's, if it is about the present rows and costs."""
        return self.comparison.ranking if self.comparison and self.comparison.subject == self.subject else None

    @property
    def fair_loss(self) -> float | None:
        """Compare's estimate of the cost per row, if the settings are its pick and the test is on the same rows.

        It is about answering every row, and so says nothing of a promise.
        """
        if self.comparison is None or self.ranking is None or self.validation.kind == "file" or self.promise:
            return None
        flags = self.settings.in_unit_of(Settings()).flags()
        rankings = list(filter(None, (self.comparison.ranking, self.comparison.balanced)))
        choices = [(ranking, ranking.recommended) for ranking in rankings]
        if any(pick.what is Picked.SETTINGS and self.stands(pick) for pick in self.picks):
            # One that the data cannot tell from the best has the same prospects.
            choices += [(ranking, entry) for ranking in rankings for entry in ranking.entries if entry.like_best]
        return next((ranking.fair_cost for ranking, entry in choices if entry.settings.flags() == flags), None)

    def baseline(self) -> Experiment | None:
        """What the present settings are held against: the pinned ones, or else Euclidean distance. None if the same.

        Either is under the present costs, so that their scores can be compared.
        """
        settings = self.settings
        other = (
            suited(replace(self.pinned, costs=settings.costs, balanced=settings.balanced), self.dataset)
            if self.pinned
            else settings.euclidean()
        )
        return None if other.flags() == settings.flags() else replace(self, settings=other).essentials()

    def plan(self, work: Work = UNWATCHED) -> Plan:
        """For Compare."""
        return Plan(self.dataset, self.validation.seed, self.settings, work, self.validation.copies_together)

    def lost_edits_notice(self) -> Message | None:
        return Code.NOT_ALL_EDITS(rows=[row + 1 for row in self.lost_rows]) if self.lost_rows else None

    def conflict_notices(self, most: int = MOST_LISTED) -> list[Message]:
        table, notices = self.dataset.table, []
        for row, at in self.conflicts[:most]:
            mine, theirs = table.columns[at].cells[row], table.as_read.columns[at].cells[row]
            notices.append(Code.CONFLICT(row=row + 1, column=table.columns[at].name, mine=mine, theirs=theirs))
        if len(self.conflicts) > most:
            notices.append(Code.MORE_CONFLICTS(count=len(self.conflicts) - most))
        return notices

    def reload_notices(self) -> list[Message]:
        return [*filter(None, [self.lost_edits_notice()]), *self.conflict_notices()]

    def notices(self, score: Score | None = None, work: Work = UNWATCHED, cache: Cache = NO_CACHE) -> list[Message]:
        notices = super().notices(score, work, cache)
        if score and score.settings == self.settings and (fair := self.fair_loss) is not None:
            notices = [notice for notice in notices if notice.code not in (Code.PICKED_SETTINGS, Code.PICKED_K)]
            notices.append(Code.FAIR_ESTIMATE(figure=score.loss.figure(fair)))
        return self.reload_notices() + notices

    def input_paths(self) -> list[Path]:
        """The files that the data came from. Nothing may overwrite them."""
        remembered = [source.path for source in (self.source, self.second_source) if source]
        return [*remembered, *(table.path for table in self.dataset.inputs if table.path)]
