"""Carries the columns' roles and the edits over to next week's table."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from knn_gui.data.editing import edited
from knn_gui.data.edits import Action, Edit
from knn_gui.data.leaving_out import reason_to_leave_out
from knn_gui.data.matching import match_columns
from knn_gui.data.roles import Roles
from knn_gui.data.table import Reading, Table
from knn_gui.messages import Code, Refusal


@dataclass(frozen=True, eq=False)
class Reloaded:
    table: Table
    roles: Roles
    lost_rows: list[int]  # of the old table: those with edits that could not be carried over


def as_asked(table: Table) -> Reading:
    """The choices that the user made in reading it. The rest is guessed afresh."""
    return Reading(**{name: getattr(table.reading, name) for name in table.overruled})


def carry_over(old: Table, roles: Roles, new: Table) -> Reloaded:
    """Columns are found by name. A column that is new stays unticked."""
    before = old.as_read
    matches = match_columns(before, roles, new).matches
    needed = [*roles.features, roles.label, *([] if roles.group is None else [roles.group])]
    if lacking := [before.names[at] for at in needed if matches[at] is None]:
        raise Refusal(Code.SECOND_LACKS(file=new.name, columns=lacking))
    place = {at: match for at, match in enumerate(matches) if match is not None}
    kinds = {match: roles.kinds[at] for at, match in place.items()}
    moved = replace(
        roles,
        label=place[roles.label],
        used=frozenset(place[at] for at in roles.used if at in place),
        kinds=tuple(kinds.get(at, column.kind) for at, column in enumerate(new.columns)),
        group=None if roles.group is None else place[roles.group],
    )
    rows = _recognized(old, new, place) if old.edits else {}
    rows |= {row: row - len(before) + len(new) for row in range(len(before), len(old))}
    edits = [moved_edit for edit in old.edits if (moved_edit := _moved(edit, rows, place))]
    lost = sorted({row for edit in old.edits for row in edit.rows if row not in rows})
    return Reloaded(edited(new, edits), moved, lost)


def _recognized(old: Table, new: Table, place: dict[int, int]) -> dict[int, int]:
    """By an id, else by all their cells, else by the cells that no edit touched. Copies go in order."""
    before = old.as_read
    written = {column for edit in old.edits if edit.action is Action.WRITE for column in edit.columns}
    ids = [at for at in place if reason_to_leave_out(before, at) is Code.LEFT_OUT_ID]
    # A counter is numbered afresh whenever rows come or go, and so tells nothing.
    telling = [at for at in place if reason_to_leave_out(before, at) is not Code.LEFT_OUT_COUNTER]
    ids = [at for at in ids if list(before.columns[at].cells)[:3] not in (["1", "2", "3"], ["0", "1", "2"])]
    contents = [at for at in telling if reason_to_leave_out(before, at) is not Code.LEFT_OUT_ID]
    found: dict[int, int] = {}
    for columns in filter(None, (telling, ids, contents, [at for at in contents if at not in written])):
        ours = _keys(before, columns, lambda at: at, set(found))
        theirs = _keys(new, columns, place.__getitem__, set(found.values()))
        found |= {row: theirs[key] for key, row in ours.items() if key in theirs}
    return found


def _keys(table: Table, columns: list[int], place: Callable[[int], int], taken: set[int]) -> dict[object, int]:
    """Each row that is not yet taken, under its cells and its number among their copies."""
    seen: Counter[object] = Counter()
    keys: dict[object, int] = {}
    lines = zip(*(map(str.strip, table.columns[place(at)].cells) for at in columns), strict=True)
    for row, cells in enumerate(lines):
        if row not in taken:
            seen[cells] += 1
            keys[cells, seen[cells]] = row
    return keys


def _moved(edit: Edit, rows: dict[int, int], place: dict[int, int]) -> Edit | None:
    columns = [at for at, column in enumerate(edit.columns) if column in place]
    kept = [at for at, row in enumerate(edit.rows) if row in rows]
    if (edit.rows and not kept) or (edit.columns and not columns):
        return None
    lines = edit.cells if edit.action is Action.RENAME else [edit.cells[at] for at in kept if edit.cells]
    return Edit(
        edit.action,
        tuple(rows[edit.rows[at]] for at in kept),
        tuple(place[edit.columns[at]] for at in columns),
        tuple(tuple(line[at] for at in columns) for line in lines),
    )
