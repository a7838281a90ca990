"""The rows of the Table page: filtered, searched and sorted."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.edits.edit import Action
from knn_gui.data.roles import Task
from knn_gui.data.table import Column
from knn_gui.data.values.categories import NONE
from knn_gui.language import later
from knn_gui.learning.inspection.reliance import Reliance
from knn_gui.learning.view.rows import copy_rows, rows_holding, sort_keys
from knn_gui.session.results.outcome import Outcome
from knn_gui.session.results.selection import Group, rows_of
from knn_gui.work import Work

ROW, ACTUAL, PREDICTED, VOTE, MISS, RANGE, REMARKS, VOTES_FOR, MISLEADS, FIRST_OWN = range(10)  # the columns


NEAREST, DISTANCE = PREDICTED, VOTE  # in their places, while no row has a class


class Filter(Enum):
    ALL = later("All rows")
    WRONG = later("Wrong")
    MISSES = later("Largest misses")
    FIXED = later("Fixed")
    BROKEN = later("Broken")
    GIVEN = later("Given")
    GUESSED = later("Guessed")
    UNUSUAL = later("Most unusual")
    NEAR_COPIES = later("Near copies")
    UNSURE = later("Not sure")
    DOUBTFUL = later("Doubtful")
    NEW = later("New rows")
    NEW_UNUSUAL = later("New and unusual")
    NEW_COPIES = later("New, with a near copy")
    MISSING = later("Missing cells")
    COPIES = later("Copies")
    EDITED = later("Edited")
    SELECTED = later("Selected")


@dataclass(frozen=True)
class Query:
    filter: Filter = Filter.ALL
    actual: str | None = None
    predicted: str | None = None
    text: str = ""
    column: int = ROW
    descending: bool = False
    selected: tuple[int, ...] = ()


def filters_for(dataset: Dataset) -> list[Filter]:
    new = [Filter.NEW] if dataset.second else []
    if not dataset.is_being_labelled:
        of_target = [Filter.MISSES] if dataset.number else [Filter.WRONG, Filter.FIXED, Filter.BROKEN, Filter.DOUBTFUL]
        own = [*of_target, Filter.UNSURE, Filter.NEW, Filter.COPIES]
    elif len(dataset.labelled):
        own = [Filter.GIVEN, Filter.GUESSED, Filter.UNSURE, *new]
    else:
        own = [Filter.UNUSUAL, Filter.NEAR_COPIES, *new, *(new and [Filter.NEW_UNUSUAL, Filter.NEW_COPIES])]
    return [each for each in Filter if each in (Filter.ALL, *own, Filter.MISSING, Filter.EDITED, Filter.SELECTED)]


def idle_columns(outcome: Outcome) -> tuple[int, ...]:
    dataset = outcome.dataset
    if not dataset.is_being_labelled:
        return (VOTE, MISLEADS) if dataset.number else (MISS, RANGE)
    of_score = MISS, RANGE, VOTES_FOR, MISLEADS
    if dataset.roles.task is Task.NOTHING:
        return (*of_score, ACTUAL) if len(dataset.own_rows) < len(dataset.table) else (*of_score, ACTUAL, REMARKS)
    return (*of_score, VOTE) if len(dataset.labelled) and outcome.project.settings.k == 1 else of_score


def own_columns(dataset: Dataset) -> list[tuple[int, bool]]:
    """The user's columns, each with whether only the second file has it."""
    own = [(at, False) for at in range(len(dataset.table.columns)) if at != dataset.roles.label or dataset.roles.cuts]
    if second := dataset.second:
        own += [(at, True) for at in range(len(second.table.columns)) if at not in second.matches]
    return [(at, in_second) for at, in_second in own if _has_cells(dataset, at, in_second)]


def column_of(dataset: Dataset, at: int, in_second: bool) -> Column:
    return dataset.inputs[1 if in_second else 0].columns[at]


def _has_cells(dataset: Dataset, at: int, in_second: bool) -> bool:
    """A column that was withheld may still have them in the second file."""
    if not column_of(dataset, at, in_second).withheld:
        return True
    match = dataset.second.matches[at] if dataset.second and not in_second else None
    return match is not None and _has_cells(dataset, match, True)


def list_rows(results: Outcome, query: Query, work: Work) -> Ints:
    dataset, winners = results.dataset, np.where(results.answers.declined, NONE, results.answers.predicted)
    rows = _filtered(results, query, work)
    rows = rows[dataset.in_focus[rows]]
    is_guessed = (dataset.labels == NONE) & dataset.is_being_labelled
    for name, labels in ((query.actual, np.where(is_guessed, winners, dataset.labels)), (query.predicted, winners)):
        if name in dataset.classes and not dataset.number:
            rows = rows[labels[rows] == dataset.classes.index(name)]
    if query.text:
        rows = rows[rows_holding(dataset, query.text, work)[rows]]
    if query.column == ROW or query.column >= FIRST_OWN + len(own_columns(dataset)):
        return rows[::-1] if query.descending else rows
    keys = _keys(results, query.column)[rows]
    return rows[np.argsort(-keys if query.descending else keys, kind="stable")]


def _filtered(results: Outcome, query: Query, work: Work) -> Ints:
    dataset, answers = results.dataset, results.answers
    everyone = np.arange(len(dataset))
    if query.filter not in filters_for(dataset):  # It was chosen for another target.
        return everyone
    if query.filter.name in Group.__members__:
        return rows_of(Group[query.filter.name], results)
    if query.filter in (Filter.GIVEN, Filter.GUESSED):
        return dataset.labelled if query.filter is Filter.GIVEN else dataset.unlabelled
    if query.filter is Filter.UNSURE:
        return np.flatnonzero(answers.unsure)
    if query.filter is Filter.NEW:  # The file that was just classified comes first.
        blank = np.flatnonzero((dataset.labels[: len(dataset.table)] == NONE) & (not dataset.is_being_labelled))
        return np.append(everyone[len(dataset.table) :], blank)
    if query.filter is Filter.MISSING:
        return np.flatnonzero(dataset.known_counts(everyone) < len(dataset.features))
    if query.filter is Filter.COPIES:
        return copy_rows(dataset, work)[0]
    if query.filter is Filter.ALL:
        return everyone
    edited = [row for edit in dataset.table.edits if edit.action is not Action.DRAW for row in edit.rows]
    return everyone[np.isin(everyone, query.selected if query.filter is Filter.SELECTED else edited)]


def _keys(results: Outcome, column: int) -> Floats:
    dataset, answers = results.dataset, results.answers
    if column >= FIRST_OWN:
        return sort_keys(dataset, *own_columns(dataset)[column - FIRST_OWN])
    if not len(dataset.labelled):
        return answers.nearest_distances
    if column in (VOTES_FOR, MISLEADS):
        reliance = results.reliance or Reliance.of(answers)
        return (reliance.votes_for if column == VOTES_FOR else reliance.misleads).astype(float)
    remarks = 8.0 * answers.wrong + 4 * answers.far + 2 * answers.declined + answers.tied
    shares = np.where(answers.far, 0, answers.share)  # The vote on a far row is not shown.
    actual, predicted = dataset.target.values, np.where(answers.predicted == NONE, np.nan, answers.values)
    keys = {ACTUAL: actual, VOTE: shares, MISS: dataset.target.misses(predicted, actual), REMARKS: -remarks}
    return np.asarray(keys.get(column, predicted), float)
