"""One step of changing a table. The table as it was read, with its steps in order, is the table in use."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum


class Action(StrEnum):
    WRITE = "write"  # new cells in rows that exist; a new class is a new cell in the class column
    ADD = "add"
    LEAVE_OUT = "leave out"
    BRING_BACK = "bring back"
    KEEP = "keep"  # a doubtful row was looked at and found right
    RENAME = "rename"


@dataclass(frozen=True)
class Edit:
    """Rows and columns are positions from 0, which no edit ever shifts."""

    action: Action
    rows: tuple[int, ...] = ()
    columns: tuple[int, ...] = ()
    cells: tuple[tuple[str, ...], ...] = ()  # for each row, one per column. To rename, one line of names.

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
