"""Finds a table's columns in a second file."""

from dataclasses import dataclass, replace

from knn_gui.data.leaving_out import is_free_text
from knn_gui.data.roles import Roles
from knn_gui.data.table import Kind, Table, name_key
from knn_gui.messages import Code, Refusal


@dataclass(frozen=True, eq=False)
class SecondFile:
    """Rows to test on or to classify. They never train."""

    table: Table
    matches: tuple[int | None, ...]  # for each column of the first table, its position here
    by_position: bool = False
    partial: bool = False  # The user has agreed that the features that it lacks count as gaps.

    def for_width(self, columns: int) -> "SecondFile":
        """After a blank class column was added to the first table, or taken from it."""
        if columns == len(self.matches):
            return self
        return replace(self, matches=(*self.matches, *[None] * columns)[:columns])

    def lacking(self, roles: Roles) -> list[int]:
        return [at for at in roles.features if self.matches[at] is None]

    def can_be_partial(self, roles: Roles) -> bool:
        """Whether its rows have something to be compared on, and lack no text or picture."""
        lacking = self.lacking(roles)
        lacks_content = roles.grid or any(roles.kinds[at] in (Kind.TEXT, Kind.PICTURE) for at in lacking)
        return len(lacking) < len(roles.features) and not lacks_content

    def check(self, first: Table, roles: Roles) -> None:
        if self.partial and self.can_be_partial(roles):
            return
        lacking = [first.columns[at].name for at in self.lacking(roles)]
        if lacking and self.table.is_only_pictures:
            raise Refusal(Code.SECOND_ONLY_PICTURES(file=self.table.name, columns=lacking))
        if lacking and self.by_position:
            found, expected = len(self.table.columns), len(first.columns)
            raise Refusal(Code.SECOND_WIDTH(file=self.table.name, count=found, expected=expected))
        if lacking:
            raise Refusal(Code.SECOND_LACKS(file=self.table.name, columns=lacking))


def match_columns(first: Table, roles: Roles, second: Table) -> SecondFile:
    """By name, ignoring case, spaces and order; by position only where a file has no header."""
    if first.reading.header and second.reading.header:
        matches = [_by_name(name, first, second) for name in first.names]
        # A folder's columns have no names of the user's.
        if second.is_only_pictures and (pictures := [at for at in roles.features if roles.kinds[at] is Kind.PICTURE]):
            matches = [{pictures[0]: 0, roles.label: 1}.get(at) for at in range(len(matches))]
        return SecondFile(second, tuple(matches))
    everything = list(range(len(first.columns)))
    if first.columns[0].kind is Kind.TEXT and not first.reading.header:  # Bare lines have no position to go by.
        texts = (at for at, each in enumerate(second.columns) if each.kind is Kind.TEXT or is_free_text(each, 2))
        others = (_by_name(name, first, second) for name in first.names[1:])
        return SecondFile(second, (next(texts, 0 if len(second.columns) == 1 else None), *others))
    in_file = [at for at in everything if not first.columns[at].declared.is_added]
    layouts = [
        everything if second.columns[-1].declared.is_added else in_file,
        [at for at in in_file if at != roles.label],
        sorted([*roles.features, roles.label]),
        roles.features,
    ]
    fitting = next((layout for layout in layouts if len(layout) == len(second.columns)), [])
    position = {column: at for at, column in enumerate(fitting)}
    return SecondFile(second, tuple(map(position.get, everything)), by_position=True)


def _by_name(name: str, first: Table, second: Table) -> int | None:
    names = second.names
    if name in names:
        return names.index(name)
    # A name that is exactly another column's belongs to that column.
    alike = [at for at, other in enumerate(names) if name_key(other) == name_key(name) and other not in first.names]
    if len(alike) > 1:
        raise Refusal(Code.SECOND_AMBIGUOUS(file=second.name, column=name))
    return alike[0] if alike else None
