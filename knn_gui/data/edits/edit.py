"""One step of changing a table. The table as it was read, with its steps in order, is the table in use."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum


class Action(StrEnum):
    WRITE = "write"  # new cells in rows that exist; a new class is a new cell in the class column
    ADD = "add"
    LEAVE_OUT = "leave out"
    BRING_BACK = "bring back"
    KEEP = "keep"  # a doubtful row was looked at and found right
    RENAME = "rename"

    DRAW = "draw"  # rows were drawn at random, to check the guesses by
    CHECK = "check"  # one of those was answered or skipped; its cell is the guess that it had until then


@dataclass(frozen=True)
class Edit:
    """Rows and columns are positions from 0, which no edit ever shifts."""

    action: Action
    rows: tuple[int, ...] = ()
    columns: tuple[int, ...] = ()
    cells: tuple[tuple[str, ...], ...] = ()  # for each row, one per column. To rename, one line of names.
    pictures: tuple[tuple[bytes, ...], ...] = ()  # of added rows, if they have any: an image file or nothing per cell

    @staticmethod
    def fill(rows: Iterable[int], column: int, cell: str) -> "Edit":
        places = tuple(map(int, rows))
        return Edit(Action.WRITE, places, (column,), ((cell,),) * len(places))

    @staticmethod
    def add(first_row: int, columns: Sequence[int], lines: Sequence[Sequence[str]]) -> "Edit":
        rows = tuple(range(first_row, first_row + len(lines)))
        return Edit(Action.ADD, rows, tuple(columns), tuple(map(tuple, lines)))

    @staticmethod
    def mark(action: Action, rows: Iterable[int]) -> "Edit":
        return Edit(action, tuple(map(int, rows)))

    @staticmethod
    def rename(column: int, name: str) -> "Edit":
        return Edit(Action.RENAME, (), (column,), ((name,),))

    def sparing(self, cells: Collection[tuple[int, int]]) -> list["Edit"]:
        """Edits that do the same, but write none of these cells, each a row and a column."""
        spared = {row for row in self.rows if any((row, column) in cells for column in self.columns)}
        if self.action is not Action.WRITE or not spared:
            return [self]
        columns = {column: column for column in self.columns}
        parts = [self.moved({row: row for row in self.rows if row not in spared}, columns)]
        parts += [
            self.moved({row: row}, {at: at for at in columns if (row, at) not in cells}) for row in sorted(spared)
        ]
        return [part for part in parts if part]

    def rewording(self, column: int, old: Collection[str], new: str) -> "Edit":
        """With the new text wherever it has one of the old ones for that column."""
        if column not in self.columns or self.action is Action.RENAME:
            return self
        at = self.columns.index(column)
        lines = ((*line[:at], new, *line[at + 1 :]) if line[at].strip() in old else line for line in self.cells)
        return replace(self, cells=tuple(lines))

    def moved(self, rows: Mapping[int, int], columns: Mapping[int, int]) -> "Edit | None":
        """To the positions that these give, without the rows and columns that they lack. None if nothing is left."""
        kept_rows = [at for at, row in enumerate(self.rows) if row in rows]
        kept_columns = [at for at, column in enumerate(self.columns) if column in columns]
        if (self.rows and not kept_rows) or (self.columns and not kept_columns):
            return None
        lines = [self.cells[at] for at in kept_rows] if self.rows and self.cells else self.cells
        return Edit(
            self.action,
            tuple(rows[self.rows[at]] for at in kept_rows),
            tuple(columns[self.columns[at]] for at in kept_columns),
            tuple(tuple(line[at] for at in kept_columns) for line in lines),
            tuple(tuple(self.pictures[row][at] for at in kept_columns) for row in kept_rows) if self.pictures else (),
        )
