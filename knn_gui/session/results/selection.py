"""The one selection that every view shares. It is outside undo."""

from enum import Enum
from itertools import chain

import numpy as np
from PySide6.QtCore import QObject, Signal

from knn_gui.arrays import Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.edits.reloading import has_same_cells
from knn_gui.data.media.content import Album, Texts
from knn_gui.data.media.pictures import Pixels
from knn_gui.data.missing import sure_codes
from knn_gui.data.table import Kind
from knn_gui.language import later
from knn_gui.learning.inspection.case import NewPoint, Subject
from knn_gui.learning.scoring.number.misses import largest_misses
from knn_gui.session.document.document import Document
from knn_gui.session.jobs.lanes import Job, Lane, Lanes
from knn_gui.session.results.outcome import Guesses, Outcome, Results
from knn_gui.session.results.scorer import Scorer
from knn_gui.session.results.walk import Walk


class Group(Enum):
    """Why some rows are selected together."""

    CHOSEN = later("selected")
    CELL = later("in this cell")
    PAIR = later("mixed up")
    VOTED_FOR = later("that {name} votes for")
    MISLED = later("that {name} misleads")
    WRONG = later("wrong")
    MISSES = later("largest misses")  # of a number
    FIXED = later("fixed")
    BROKEN = later("broken")
    DOUBTFUL = later("doubtful")
    ASKED = later("in this round")  # the rows whose class would teach the most
    DRAWN = later("drawn at random")  # to check the guesses by
    UNUSUAL = later("most unusual")
    NEAR_COPIES = later("near copies")
    NEW_UNUSUAL = later("most unusual new rows")
    NEW_COPIES = later("new rows with a near copy")
    DECLINED = later("not sure")  # tested rows, under a promise
    LEFT_TO_PERSON = later("unsure rows")  # new rows


QUESTIONS = Group.ASKED, Group.DRAWN
REVIEWED = Group.DOUBTFUL, Group.LEFT_TO_PERSON, *QUESTIONS  # Each of their rows awaits a decision.
STANDOUTS = (Group.UNUSUAL, Group.NEAR_COPIES), (Group.NEW_UNUSUAL, Group.NEW_COPIES)  # of each file


def rows_of(group: Group, outcome: Outcome) -> Ints:
    if group is Group.LEFT_TO_PERSON:
        return outcome.left_to_person
    if isinstance(outcome, Results):
        return _scored_rows(group, outcome)
    assert isinstance(outcome, Guesses)
    for groups, standouts in zip(STANDOUTS, outcome.standouts, strict=False):
        if group in groups:
            return standouts.unusual if group is groups[0] else standouts.copies
    return np.empty(0, np.intp)


def _scored_rows(group: Group, results: Results) -> Ints:
    if group is Group.DOUBTFUL:
        return np.array([doubt.row for doubt in results.doubts], np.intp)
    if group is Group.WRONG:
        return np.asarray(results.score.rows[results.score.wrongly_answered])
    if group is Group.MISSES:
        return np.asarray(results.score.rows[largest_misses(results.score.losses)])
    if group is Group.DECLINED:
        return np.asarray(results.score.rows[~results.score.answered])
    if results.gain is None or group not in (Group.FIXED, Group.BROKEN):
        return np.empty(0, np.intp)
    return results.gain.fixed if group is Group.FIXED else results.gain.broken


def mistakes(dataset: Dataset) -> Group:
    """The rows to step through when no others are selected."""
    if dataset.is_being_labelled:
        return Group.UNUSUAL
    return Group.MISSES if dataset.number else Group.WRONG


class Selection(QObject):
    changed = Signal()

    def __init__(self, lanes: Lanes, document: Document, scorer: Scorer) -> None:
        super().__init__(lanes)
        self.row: int | None = None
        self.point: Floats | None = None  # the values of a new point, selected instead of a row
        self.origin: int | None = None  # the row that the new point is a change of, which has no vote on it
        self.source_row: int | None = None  # selected before the new point was, and so one that it may start from
        self._typed: Floats | None = None  # the new point, which outlasts a look at other rows
        self.rows: Ints | None = None  # selected together; `row`, if any, is one of them
        self.group = Group.CHOSEN
        self.anchor: int | None = None  # the row that the selected ones rely on
        self.pair: tuple[int, int] | None = None  # the two classes that they are mixed up between
        self.walk = Walk()
        self.suggestions: dict[int, int] = {}  # for doubtful rows, as they stood when the review began
        self.lane = Lane(lanes)
        self._unencoded: tuple[int, str | Pixels] | None = None  # what the new point was given last, until it has it
        self._document, self._scorer = document, scorer
        self._dataset: Dataset | None = None
        document.changed.connect(self._carry_over)
        scorer.changed.connect(self._drop_outdated)

    @property
    def subject(self) -> Subject | None:
        """What is to be explained, in a form that can be compared."""
        if self._dataset is not self._document.dataset:  # Another part heard of the new dataset first.
            return None
        if self.point is None:
            return self.row
        return None if np.isnan(self.point).all() else NewPoint(self.point.tobytes(), self.origin)

    @property
    def is_reviewing(self) -> bool:
        return self.rows is not None and self.row is not None and self.group in REVIEWED

    @property
    def is_questioning(self) -> bool:
        return self.is_reviewing and self.group in QUESTIONS

    @property
    def all_rows(self) -> list[int]:
        if self.rows is not None:
            return list(self.rows.tolist())
        return [] if self.row is None else [self.row]

    @property
    def acted_on(self) -> list[int]:
        """The rows that an edit would change: the one in view, or else all that are selected."""
        rows = self.all_rows if self.row is None else [self.row]
        return [row for row in rows if not self._document.dataset.is_second(row)]

    @property
    def to_classify(self) -> list[int]:
        """Those, and the second file's rows that a person may answer."""
        rows = np.array(self.all_rows if self.row is None else [self.row], np.intp)
        is_open = np.isin(rows, self._document.project.open_rows)
        return list(rows[is_open | (rows < len(self._document.dataset.table))].tolist())

    def select_row(self, row: int | None) -> None:
        self.walk.note(self.subject, row)
        self._go_to(row)

    def retrace(self, forward: bool) -> None:
        """Back to the row that was in view before, or forward again."""
        if (subject := self.walk.retrace(self.subject, forward)) is not None:
            self._go_to(subject)

    def pick(self, shown: Dataset, row: int | None) -> None:
        """From a view, which may still show the dataset before this one. A click on nothing spares a new point."""
        now = self._document.dataset
        if row is None and self.point is not None:
            return
        if shown is now or (
            shown.table.as_read is now.table.as_read and (row or 0) < min(len(shown.table), len(now.table))
        ):
            self.select_row(row)

    def select_rows(self, rows: Ints, group: Group = Group.CHOSEN, pair: tuple[int, int] | None = None) -> None:
        if not len(rows) and self.point is not None:
            return
        if len(rows) < 2 and group is Group.CHOSEN:
            self.rows = None
            self.select_row(int(rows[0]) if len(rows) else None)
            return
        row = int(rows[0]) if len(rows) and group not in (Group.CHOSEN, Group.CELL, Group.PAIR) else None
        self.walk.note(self.subject, row)
        self.rows, self.group, self.pair = rows if len(rows) else None, group, pair
        self.row, self.point = row, None
        self.changed.emit()

    def select_relying(self, group: Group) -> None:
        """The rows that the one in view votes for, or misleads."""
        results = self._scorer.current
        if results and results.reliance and self.row is not None:
            self.anchor = self.row
            self.select_rows(results.reliance.rows_relying_on(self.row, group is Group.MISLED), group)

    def select_group(self, group: Group) -> None:
        if results := self._scorer.current:
            self.suggestions = {doubt.row: doubt.suggested for doubt in results.doubts}
        if outcome := self._scorer.current_outcome:
            self.select_rows(rows_of(group, outcome), group)

    def step(self, forward: bool) -> None:
        """To the next of the selected rows or, with none, to the next wrong one. It wraps around."""
        if self.rows is None and (results := self._scorer.current_outcome):
            wrong = rows_of(group := mistakes(results.dataset), results)
            self.rows, self.group, self.pair = wrong if len(wrong) else None, group, None
        if self.rows is None:
            return
        rows = self.rows if forward else self.rows[::-1]
        if self.row is None:
            place = 0
        elif self.row in rows:
            place = int(np.argmax(rows == self.row)) + 1
        else:
            place = int(np.count_nonzero(rows < self.row if forward else rows > self.row))
        self.select_row(int(rows[place % len(rows)]))

    def place_point(self, values: Floats | None = None, origin: int | None = None) -> None:
        """With no values, it is the point that was typed last, or else a blank one."""
        if values is None:
            values = np.full(len(self._document.dataset.features), np.nan) if self._typed is None else self._typed
            origin = None if self._typed is None else self.origin
        if self.point is None:
            self.source_row = self.row
            self.walk.note(self.subject, None)
        self.row, self.rows = None, None
        self.point = self._typed = values
        self.origin = origin
        self.changed.emit()

    def remove_point(self) -> None:
        """A change of a row gives way to that row again."""
        origin, self._typed, self.point = self.origin, None, None
        self.select_row(origin)

    def copy_source_row(self) -> None:
        if self.source_row is not None:
            self.place_point(self._document.dataset.values(np.array([self.source_row]))[0], self.origin)

    def set_value(self, at: int, value: float) -> None:
        dataset = self._document.dataset
        if self.point is not None:
            feature = dataset.features[at]
            if feature.kind is Kind.NUMBER and not dataset.roles.keep_codes:  # as it would be in a file
                training = dataset.table.columns[feature.column].numbers.values
                value = np.nan if sure_codes(np.array([value]), training) else value
            self.place_point(np.where(np.arange(len(self.point)) == at, value, self.point), self.origin)

    def set_content(self, at: int, item: str | Pixels | None) -> None:
        """Give the new point a text or a picture, which a worker encodes, or take it away."""
        content = self._document.dataset.features[at].content
        self.place_point()
        if item is None:
            self._unencoded = None
            self.lane.stop()
            self.set_value(at, np.nan)
            return

        def add(job: Job) -> int:
            if isinstance(item, str):
                assert isinstance(content, Texts)
                return content.add(item, job.work)
            assert isinstance(content, Album)
            return content.add(item, job.work)

        def use(number: int) -> None:
            self._unencoded = None
            self.set_value(at, number)

        self._unencoded = at, item
        self.lane.start(add, use, patient=True)

    def try_again(self) -> None:
        if self._unencoded and self.point is not None:
            self.set_content(*self._unencoded)

    def _go_to(self, subject: Subject | None) -> None:
        if isinstance(subject, NewPoint):
            self.row, self.rows, self.origin = None, None, subject.origin
            self.point = self._typed = subject.values
        else:
            if subject is None or (self.rows is not None and subject not in self.rows):
                self.rows = None
            self.row, self.point = subject, None
        self.lane.stop()
        self.changed.emit()

    def _carry_over(self) -> None:
        """To another dataset, in which only a row of the same file still means the same."""
        old, new = self._dataset, self._document.dataset
        if new is old:
            return
        self._dataset, self._unencoded = new, None
        same_rows = len(new)
        if old is None or old.table.as_read is not new.table.as_read:
            same_rows, self.rows = 0, None
        elif old.second is not new.second or len(old) != len(new):
            same_rows, self.rows = min(len(old.table), len(new.table)), None
        elif _classes(old) != _classes(new) and not (
            self._is_about_rows_alone(new) and old.roles.label == new.roles.label
        ):
            self.rows = None
        self.row, self.origin = (
            row if row is not None and row < same_rows else None for row in (self.row, self.origin)
        )
        self.walk.keep_rows_below(same_rows)
        keeps_meaning = old is not None and has_same_cells(old.table, new.table) and _columns(old) == _columns(new)
        has_new_content = any(feature.content for feature in new.features) and not (
            old and old.features is new.features
        )
        if not keeps_meaning or has_new_content:
            self.point = self._typed = None
        self.source_row = None
        self.lane.stop()
        self.changed.emit()

    def _is_about_rows_alone(self, dataset: Dataset) -> bool:
        """Whether the selected rows mean the same once there is a new class."""
        return self.group in QUESTIONS or (self.group is Group.CHOSEN and dataset.is_being_labelled)

    def _drop_outdated(self) -> None:
        # Such a group comes from one score, and means nothing beside the next.
        # One who steps through the unusual rows or the copies may leave some out on the way.
        is_of_score = self.group not in (Group.CHOSEN, *REVIEWED, *chain(*STANDOUTS))
        if self.rows is not None and self._scorer.stale and is_of_score:
            self.rows = None
            self.changed.emit()


def _classes(dataset: Dataset) -> object:
    """A number's fifths move with every edit, and mean nothing to a selection."""
    return dataset.roles.label if dataset.number else (dataset.classes, dataset.focus)


def _columns(dataset: Dataset) -> list[tuple[str, Kind, tuple[str, ...]]]:
    """All that gives a new point's values their meaning."""
    return [(feature.name, feature.kind, feature.categories) for feature in dataset.features]
