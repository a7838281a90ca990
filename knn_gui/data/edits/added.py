"""The class column that the program adds to a table which has nothing to predict, for the user to fill."""

from dataclasses import replace
from itertools import chain, count

from knn_gui.data.edits.applying import edited
from knn_gui.data.roles import Roles
from knn_gui.data.table import Column, Declared, Kind, Table, name_key
from knn_gui.data.values.cells import END, Cells

USUAL_NAME = "class"
ADDED = Declared(Kind.CATEGORY, is_class=True, is_added=True)


def with_blank_column(table: Table, name: str = USUAL_NAME) -> Table:
    """As its last. It takes the place of one that nothing was ever written in, and a name that is still free."""
    table = without_blank_column(table)
    original, taken = table.as_read, set(map(name_key, [*table.names, *table.as_read.names]))
    names = chain([name], (f"{name} ({copy})" for copy in count(2)))
    free = next(each for each in names if name_key(each) not in taken)
    blank = Column(free, Cells(END.encode() * len(original)), declared=ADDED)
    return _with_columns(table, (*original.columns, blank))


def without_blank_column(table: Table) -> Table:
    return _with_columns(table, table.as_read.columns[:-1]) if table.ends_in_blank_column else table


def without_unused_column(table: Table, roles: Roles) -> Table:
    """A blank column is there only while it is the one to predict."""
    return table if roles.label >= len(table.columns) - 1 else without_blank_column(table)


def with_added_columns_of(other: Table, table: Table) -> Table:
    """For a table that was read again. If its file has a column of that name by now, that one serves."""
    names = [column.name for column in other.as_read.columns if column.declared.is_added]
    if set(names) <= set(table.as_read.names):
        return table
    table = without_blank_column(table)
    own, blank = set(map(name_key, table.as_read.names)), Cells(END.encode() * len(table.as_read))
    lacking = (Column(name, blank, declared=ADDED) for name in names if name_key(name) not in own)
    return _with_columns(table, (*table.as_read.columns, *lacking))


def _with_columns(table: Table, columns: tuple[Column, ...]) -> Table:
    return edited(replace(table.as_read, columns=columns), table.edits)
