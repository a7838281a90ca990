"""A project with other data: edits, roles, a second file, or its table read again.

The user makes a change on the table that is `shown`. If that has been read again by the time the change is applied,
the change follows its rows and columns as an earlier one would have.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from knn_gui.data.building import build_dataset
from knn_gui.data.dataset import Dataset
from knn_gui.data.edits.added import USUAL_NAME, with_added_columns_of, with_blank_column, without_unused_column
from knn_gui.data.edits.adopting import adopting, check_adopted
from knn_gui.data.edits.applying import edited
from knn_gui.data.edits.edit import Action, Edit
from knn_gui.data.edits.reloading import CarryOver, Place, differing_from_file, has_same_cells, written_cells
from knn_gui.data.matching import SecondFile
from knn_gui.data.missing import with_missing
from knn_gui.data.roles import Roles, Task
from knn_gui.data.table import Table
from knn_gui.learning.costs import suited
from knn_gui.learning.labelling.guesses import starting_k
from knn_gui.learning.scoring.subjects import build_with_subject
from knn_gui.messages import Code, Refusal
from knn_gui.project.contents import HandAnswer, Project
from knn_gui.project.sources import SourceFile
from knn_gui.work import Work


def on_table(project: Project, table: Table, source: SourceFile | None, work: Work) -> Project:
    """Next week's table under the same settings and columns, with the edits whose rows can be recognized."""
    old, edits = project.dataset, project.dataset.table.edits
    carry = CarryOver(old.table, old.roles, table, work)
    dataset = build_with_subject(
        carry.table(), carry.roles(), old.second and carry.second(old.second), work, old.excuses
    )
    contested = [*carry.changed_by_file(written_cells(edits)), *carry.places(project.conflicts).values()]
    conflicts = tuple(differing_from_file(dataset.table, contested))
    lost_rows = tuple(carry.lost_rows(edits))
    moved = replace(project, source=source, conflicts=conflicts, lost_rows=lost_rows, bookmark=None)
    return _with_dataset(moved, dataset)


def with_edit(project: Project, edit: Edit, shown: Dataset, work: Work) -> Project:
    """Writing over a cell that is in conflict settles it."""
    table = with_added_columns_of(shown.table, project.dataset.table)
    placed: Edit | None = edit
    contested: list[Place] = []
    if not has_same_cells(shown.table, table):
        carry = CarryOver(edited(shown.table, (*shown.table.edits, edit)), shown.roles, table, work)
        placed, contested = carry.edit(edit), carry.changed_by_file(written_cells([edit]))
        project = replace(project, lost_rows=tuple(sorted({*project.lost_rows, *carry.lost_rows([edit])})))
    if placed is None:
        return project
    if placed.action is Action.ADD:  # after any rows that were still on their way
        placed = Edit.add(len(table), placed.columns, placed.cells)
    unsettled = set(project.conflicts) - written_cells([placed])
    return _with_edits(project, (*table.edits, placed), [*unsettled, *contested], work, table)


def without_edit(project: Project, edit: Edit, shown: Dataset, work: Work) -> Project:
    table = project.dataset.table
    if has_same_cells(shown.table, table):
        # The very one, since the same edit may have been made twice.
        kept = [other for other in table.edits if other is not edit]
    else:
        placed = CarryOver(shown.table, shown.roles, table, work).edit(edit)
        kept = [other for other in table.edits if other != placed]
    return _with_edits(project, kept, project.conflicts, work)


def with_class_renamed(project: Project, old: str, new: str, work: Work) -> Project:
    """The edits that gave the old name give the new one instead, so the class keeps its color and its checks."""
    dataset, at = project.dataset, project.dataset.roles.label
    if old not in dataset.classes:
        return project
    rows = np.flatnonzero(dataset.labels[: len(dataset.table)] == dataset.classes.index(old)).tolist()
    spellings, written = {old, *(dataset.cell(row, at) for row in rows)}, written_cells(dataset.table.edits)
    edits = [edit.rewording(at, spellings, new) for edit in dataset.table.edits]
    if in_file := [row for row in rows if row < len(dataset.table.as_read) and (row, at) not in written]:
        edits.append(Edit.fill(in_file, at, new))
    column = dataset.table.as_read.names[at]
    answers = (each._replace(name=new) if each[1:] == (column, old) else each for each in project.hand_answers)
    costs = tuple((new if name == old else name, cost) for name, cost in project.settings.costs)
    settings = project.settings if new in dataset.classes else replace(project.settings, costs=costs)
    project = replace(project, hand_answers=tuple(answers), settings=settings)
    return _with_edits(project, edits, project.conflicts, work)


def without_edits(project: Project, work: Work) -> Project:
    return _with_edits(project, (), (), work)


def with_conflicts_settled(
    project: Project, cells: Collection[Place], keep_edits: bool, shown: Dataset, work: Work
) -> Project:
    """The user's values stay in these cells, or else give way to the file's."""
    table = project.dataset.table
    if not has_same_cells(shown.table, table):
        cells = CarryOver(shown.table, shown.roles, table, work).places(cells).values()
    settled = set(cells) & set(project.conflicts)
    conflicts = tuple(cell for cell in project.conflicts if cell not in settled)
    if keep_edits:
        return replace(project, conflicts=conflicts)
    return _with_edits(project, [part for edit in table.edits for part in edit.sparing(settled)], conflicts, work)


def with_roles(project: Project, roles: Roles, shown: Dataset, work: Work) -> Project:
    table = with_added_columns_of(shown.table, project.dataset.table)
    if not has_same_cells(shown.table, table):
        roles = CarryOver(shown.table.as_read, roles, table, work).roles()
    return _with_roles(project, without_unused_column(table, roles), roles, work)


def with_new_column(project: Project, name: str | None, work: Work) -> Project:
    """A blank one to predict, for classes that the user is to give. With no name, there is nothing to predict.

    A number that was predicted becomes a feature like the others. Classes do not, since they would decide alone.
    """
    old = project.dataset
    table = with_blank_column(old.table, name or USUAL_NAME)
    roles = old.roles if old.number else old.roles.with_use([old.roles.label], False)
    roles = roles.for_width(len(table.columns)).with_label(len(table.columns) - 1)
    if old.classes and not old.number:
        roles = replace(roles, color=None if name else old.roles.label)
    return _with_roles(project, table, roles.with_task(Task.CLASSES if name else Task.NOTHING), work)


def with_photo_model(project: Project, work: Work) -> Project:
    """Where nobody is there to click: photographs take the photo model if it can be had, and are otherwise refused."""
    if (question := project.dataset.open_question) is None or not project.dataset.needs_encoder:
        return project
    try:
        return with_roles(project, replace(project.dataset.roles, picture_encoder="photos"), project.dataset, work)
    except Refusal as refusal:
        if refusal.message.code in (Code.MODEL_ABSENT, Code.MODEL_DAMAGED):
            raise Refusal(question) from refusal
        raise


def with_second(project: Project, second: SecondFile | None, as_test: bool, shown: Dataset, work: Work) -> Project:
    dataset, validation = project.dataset, project.validation
    if second and not has_same_cells(shown.table, dataset.table):
        second = CarryOver(shown.table.as_read, shown.roles, dataset.table, work).second(second)
    if as_test or validation.kind == "file":
        validation = replace(validation, kind="file" if as_test else "loo")
    source = SourceFile.of(second.table.path) if second else None
    project = replace(project, validation=validation, second_source=source, hand_answers=())
    return _with_dataset(project, build_dataset(dataset.table, dataset.roles, second, work, dataset.excuses))


def with_hand_answers(project: Project, rows: Collection[int], name: str, shown: Dataset) -> Project:
    """For rows of the second file. An empty name takes their answers back."""
    second = project.dataset.second
    if not (second and shown.second and has_same_cells(second.table, shown.second.table)):
        return project
    column, own_rows = shown.table.as_read.names[shown.roles.label], {row - len(shown.table) for row in rows}
    kept = [each for each in project.hand_answers if each.column != column or each.row not in own_rows]
    given = [HandAnswer(row, column, shown.roles.cell_for(name)) for row in sorted(own_rows) if name]
    return replace(project, hand_answers=(*kept, *given))


def with_answers_adopted(project: Project, work: Work) -> Project:
    """The rows that a person has answered train from now on."""
    old = project.dataset
    edits, added = adopting(old, project.by_hand)
    if not edits:
        return project
    project = _with_edits(project, (*old.table.edits, *edits), project.conflicts, work)
    check_adopted(old, project.dataset, added)
    return project


def with_missing_mark(project: Project, mark: str, work: Work) -> Project:
    dataset = project.dataset
    second = dataset.second and replace(dataset.second, table=with_missing(dataset.second.table, [mark]))
    table = with_missing(dataset.table, [mark])
    return _with_dataset(project, build_dataset(table, dataset.roles, second, work, dataset.excuses))


def _with_roles(project: Project, table: Table, roles: Roles, work: Work) -> Project:
    old = project.dataset
    return _with_dataset(project, build_with_subject(table, roles, old.second, work, old.excuses, old))


def _with_edits(
    project: Project, edits: Sequence[Edit], contested: Collection[Place], work: Work, table: Table | None = None
) -> Project:
    old = project.dataset
    dataset = build_dataset(edited(table or old.table, edits), old.roles, old.second, work, old.excuses, old)
    return replace(_with_dataset(project, dataset), conflicts=tuple(differing_from_file(dataset.table, contested)))


def _with_dataset(project: Project, dataset: Dataset) -> Project:
    old, settings = project.dataset, suited(project.settings, dataset)
    is_new_task = (old.label_name, old.roles.task) != (dataset.label_name, dataset.roles.task)
    if is_new_task and starting_k(old) != starting_k(dataset):
        settings = replace(settings, k=starting_k(dataset))
    if is_new_task and dataset.lack_of_classes and settings.learned:
        settings = settings.euclidean()
    return replace(project, dataset=dataset, settings=settings, promise=None if dataset.number else project.promise)
