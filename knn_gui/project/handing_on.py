"""Cuts a project down to what its model and its score need, for one that is made to be given to others."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import PureWindowsPath

from knn_gui.data.building import build_dataset
from knn_gui.data.dataset import Dataset
from knn_gui.data.edits.edit import Action, Edit
from knn_gui.data.missing import class_marks
from knn_gui.data.table import Column, Kind, Table
from knn_gui.data.values.cells import END, Cells
from knn_gui.learning.costs import suited
from knn_gui.learning.store import Store
from knn_gui.messages import Message
from knn_gui.project.contents import Handover, Project
from knn_gui.work import UNWATCHED, Work


def handed_on(project: Project, work: Work = UNWATCHED, name: int | None = None) -> Project:
    """It gives the same answers, with no cell of an unused column, no absolute path, and no notes.

    The rows' names may be private, and stay only if their column is given as `name`.
    """
    old, second, validation = project.dataset, project.dataset.second, project.validation
    roles = old.roles.with_guessed_name() if name is None else old.roles.with_name(name)
    roles = replace(roles, color=None)
    kept = roles.needed if name is None else [*roles.needed, name]
    anonymous = {} if name == roles.group else _anonymous_groups(old)
    if second and validation.kind == "file":
        matched = {at for at in (second.matches[at] for at in kept) if at is not None}
        places = {at: match for at in anonymous if (match := second.matches[at]) is not None}
        renamed = {match: anonymous[at][len(old.table) :] for at, match in places.items()}
        second = replace(
            second, table=_keeping(second.table, matched, {}, renamed, None if name is None else second.matches[name])
        )
    else:
        second = None
    # A column that is withheld may be the one that showed a class to be a mark for missing.
    table = _keeping(old.table, kept, {roles.label: class_marks(old.table, roles)}, anonymous, name)
    for at in anonymous:
        roles = roles.with_use([at], False).with_kind(at, Kind.CATEGORY)
    dataset = build_dataset(table, roles, second, work, old.excuses)
    # A metric of other roles has learned from other columns.
    entries = tuple(
        (replace(key, fingerprint=dataset.fingerprint), metrics)  # Without a second file, groups may be renumbered.
        for key, metrics in project.essentials().store.entries
    )
    source, second_source = project.source, project.second_source if second else None
    return Project(
        dataset,
        suited(project.settings, dataset),
        validation,
        Store(entries),
        project.picks,
        promise=project.promise,
        handover=Handover(columns=project.handover.columns),
        source=source and replace(source, private=True),
        second_source=second_source and replace(second_source, private=True),
        conflicts=tuple((row, at) for row, at in project.conflicts if at in kept),
    )


def _anonymous_groups(dataset: Dataset) -> dict[int, list[str]]:
    """New cells for a group that the user never chose, which may hold patients' ids. The test needs no names."""
    if dataset.groups is None or dataset.roles.group is None or not dataset.roles.group_guessed:
        return {}
    numbers: dict[int, int] = {}
    return {
        dataset.roles.group: [
            f"group {numbers.setdefault(group, len(numbers) + 1)}" for group in dataset.groups.tolist()
        ]
    }


def _keeping(
    table: Table,
    kept: Collection[int],
    marks: Mapping[int, Sequence[str]],
    rewritten: Mapping[int, list[str]],
    name: int | None,
) -> Table:
    """The other columns keep their names and places, so that a file with no header still matches."""
    names = [table.as_read.names[at] for at in kept if at not in rewritten]

    def cut_down(version: Table) -> Table:
        empty = Cells(END.encode() * len(version))
        columns = [
            _without_paths(column.marking(marks.get(at, ())), keep_names=at == name)
            if at in kept
            else Column(column.name, empty, withheld=True)
            for at, column in enumerate(version.columns)
        ]
        for at in rewritten:
            columns[at] = Column(columns[at].name, Cells(Cells.pack(rewritten[at][: len(version)])))
        notices = tuple(notice for notice in version.notices if _quotes_only(names, notice))
        return replace(version, columns=tuple(columns), notices=notices, sheets=(), path=None)

    rows, columns = (
        {row: row for edit in table.edits for row in edit.rows},
        {at: at for at in kept if at not in rewritten},
    )
    edits = tuple(
        filter(None, (edit if edit.action is Action.RENAME else edit.moved(rows, columns) for edit in table.edits))
    )
    original = cut_down(table.as_read)
    if not edits:
        return original
    present = cut_down(table)
    return replace(present, original=original, edits=tuple(_with_cells_of(present, edit) for edit in edits))


def _with_cells_of(table: Table, edit: Edit) -> Edit:
    """An added picture's path gives way like the others."""
    if not edit.pictures:
        return edit
    columns = [table.columns[at] for at in edit.columns]
    lines = (
        tuple(column.cells[row] if column.pictures else cell for column, cell in zip(columns, line, strict=True))
        for row, line in zip(edit.rows, edit.cells, strict=True)
    )
    return replace(edit, cells=tuple(lines))


def _without_paths(column: Column, keep_names: bool) -> Column:
    """The project holds the pictures themselves, so a path to one can give way to its name, or to a number."""
    if column.pictures is None:
        return column
    if not keep_names:
        return replace(column, cells=Cells(Cells.pack(str(row + 1) for row in range(len(column.cells)))))
    paths = ((cell, PureWindowsPath(cell.strip())) for cell in column.cells)  # which reads either kind of slash
    return replace(column, cells=Cells(Cells.pack(path.name if path.anchor else cell for cell, path in paths)))


def _quotes_only(columns: Collection[str], notice: Message) -> bool:
    """Whether the notice is about one of these columns, or repeats no text of the file at all."""
    values = [item for value in notice.values.values() for item in (value if isinstance(value, list) else [value])]
    return notice.values.get("column") in columns or not any(isinstance(item, str) for item in values)
