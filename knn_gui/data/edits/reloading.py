"""Carries the columns' roles, the edits and a second file over to next week's table."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from knn_gui.data.edits.added import with_added_columns_of
from knn_gui.data.edits.applying import edited
from knn_gui.data.edits.edit import Action, Edit
from knn_gui.data.edits.recognizing import meanings, recognize_rows
from knn_gui.data.matching import SecondFile, match_columns
from knn_gui.data.roles import Roles
from knn_gui.data.table import Reading, Table
from knn_gui.messages import Code, Refusal
from knn_gui.work import UNWATCHED, Work

Place = tuple[int, int]  # of a cell: its row and its column


def as_asked(table: Table) -> Reading:
    """The choices that the user made in reading it. The rest is guessed afresh."""
    return Reading(**{name: getattr(table.reading, name) for name in table.overruled})


def has_same_cells(one: Table, other: Table) -> bool:
    """Whether both come from one reading of a file, so that a position means the same in each."""
    return one.as_read.columns[0].cells is other.as_read.columns[0].cells


def written_cells(edits: Iterable[Edit]) -> set[Place]:
    return {(row, at) for edit in edits if edit.action is Action.WRITE for row in edit.rows for at in edit.columns}


def differing_from_file(table: Table, cells: Iterable[Place]) -> list[Place]:
    """Those of the cells that edits have given another meaning than they have in the file."""
    return _differing(table, table.as_read, {cell: cell for cell in cells})


class CarryOver:
    """From an old table, with its roles and edits, to a new one. Columns are found by name, and rows by their cells."""

    def __init__(self, old: Table, roles: Roles, new: Table, work: Work = UNWATCHED) -> None:
        if roles.group_guessed:  # The new table is judged for itself, and need not have that column.
            roles = replace(roles, group=None)
        self._old, self._roles, self._new = old, roles, with_added_columns_of(old, new.as_read)
        before = old.as_read
        matches = match_columns(before, roles, self._new).matches
        if lacking := [before.names[at] for at in roles.needed if matches[at] is None]:
            raise Refusal(Code.SECOND_LACKS(file=new.name, columns=lacking))
        self._columns = {at: match for at, match in enumerate(matches) if match is not None}
        written = defaultdict(set)
        for row, at in written_cells(old.edits):
            written[row].add(at)
        self._rows = recognize_rows(before, self._new, self._columns, written, work) if old.edits else {}
        self._rows |= {row: row - len(before) + len(self._new) for row in range(len(before), len(old))}

    def roles(self) -> Roles:
        """A column that is new stays unticked."""
        roles, place = self._roles, self._columns
        if roles.name is not None:
            roles = roles.with_name(place[roles.name]) if roles.name in place else roles.with_guessed_name()
        kinds = {match: roles.kinds[at] for at, match in place.items()}
        return replace(
            roles,
            label=place[roles.label],
            used=frozenset(place[at] for at in roles.used if at in place),
            kinds=tuple(kinds.get(at, column.kind) for at, column in enumerate(self._new.columns)),
            group=None if roles.group is None else place[roles.group],
            color=None if roles.color is None else place.get(roles.color),
        )

    def edit(self, edit: Edit) -> Edit | None:
        return edit.moved(self._rows, self._columns)

    def table(self) -> Table:
        return edited(self._new, [moved for edit in self._old.edits if (moved := self.edit(edit))])

    def second(self, second: SecondFile) -> SecondFile:
        """Its columns stay matched as they were, perhaps by hand. A new column finds its match by name."""
        kept = {place: second.matches[at] for at, place in self._columns.items()}
        by_name = {}
        if not second.by_position:
            by_name = {name: at for at, name in enumerate(second.table.names) if at not in kept.values()}
        matches = tuple(kept.get(at, by_name.get(name)) for at, name in enumerate(self._new.names))
        return replace(second, matches=matches)

    def lost_rows(self, edits: Sequence[Edit]) -> list[int]:
        """Of the old table: those for which one of the edits finds no place."""
        lost = {row for edit in edits for row in edit.rows if row not in self._rows}
        return sorted(lost | {row for row, at in written_cells(edits) if at not in self._columns})

    def changed_by_file(self, cells: Iterable[Place]) -> list[Place]:
        """The new places of those of the cells that mean something else in the new file than in the old."""
        return _differing(self._old.as_read, self._new, self.places(cells))

    def places(self, cells: Iterable[Place]) -> dict[Place, Place]:
        """The new place of each that has one."""
        rows, columns = self._rows, self._columns
        return {(row, at): (rows[row], columns[at]) for row, at in cells if row in rows and at in columns}


def _differing(one: Table, other: Table, places: dict[Place, Place]) -> list[Place]:
    """`places` leads from the one table's cells to the other's. Returns the latter, where the meanings differ."""
    rows_by_columns = defaultdict(list)
    for (row, at), (other_row, other_at) in places.items():
        if row < len(one) and other_row < len(other):
            rows_by_columns[at, other_at].append((row, other_row))
    found = []
    for (at, other_at), rows in rows_by_columns.items():
        ours, theirs = meanings(one.columns[at], other.columns[other_at])
        found += [(other_row, other_at) for row, other_row in rows if ours[row] != theirs[other_row]]
    return sorted(found)
