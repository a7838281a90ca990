"""What each column is for: the target, a feature, or nothing."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from knn_gui.data.table import Kind


class Task(StrEnum):
    CLASSES = "classes"
    NUMBER = "number"
    NOTHING = "nothing"  # The column to predict is a blank one, until a row is given a class.


@dataclass(frozen=True)
class Roles:
    label: int
    used: frozenset[int]  # the ticked columns; the class column is no feature even if it is among them
    kinds: tuple[Kind, ...]
    keep_case: bool = False
    keep_codes: bool = False  # A far-out -999 stays a number, and NA a class.
    label_guessed: bool = False
    group: int | None = None  # a column whose rows are always tested together; it is no feature
    group_guessed: bool = True  # Whether there is one is judged from the table, until the user says.
    cuts: tuple[float, ...] = ()  # ascending; they turn the numbers of the class column into ranges
    merges: tuple[tuple[str, str], ...] = ()  # a class, and the name that it goes by
    grid: tuple[int, int] | None = None  # the width and height of the picture whose pixels the number features are
    picture_encoder: str | None = None  # until one is chosen, "pixels" serves for all but photographs
    text_encoder: str = "words"
    straighten: bool = False  # the slant of handwriting, for the encoder "pixels"
    name: int | None = None  # the column that the user chose to name the rows; without one they go by number
    name_guessed: bool = True  # Until the user chooses, the column is judged from the table.
    only: tuple[str, ...] = ()  # the classes to focus on, if not all; the rows of the others are set aside
    task: Task | None = None  # None until the column is judged, which it has been in a dataset's roles

    color: int | None = None  # the column that colors the rows while none has a class

    @property
    def features(self) -> list[int]:
        return sorted(self.used - {self.label, self.group})

    @property
    def needed(self) -> list[int]:
        """Every column that the model or its test reads."""
        return [*self.features, self.label, *([] if self.group is None else [self.group])]

    def for_features(self) -> tuple[object, ...]:
        """All that decides how the features are read."""
        kinds = [(at, self.kinds[at]) for at in self.features]
        return (
            kinds,
            self.keep_case,
            self.keep_codes,
            self.grid,
            self.picture_encoder,
            self.text_encoder,
            self.straighten,
        )

    def for_width(self, columns: int) -> "Roles":
        """After a blank class column was added to the table, or taken from it."""
        if columns == len(self.kinds):
            return self
        kinds = (*self.kinds, *[Kind.CATEGORY] * columns)[:columns]
        return replace(self, kinds=kinds, used=frozenset(at for at in self.used if at < columns))

    def with_label(self, column: int) -> "Roles":
        if column == self.label:
            return replace(self, label_guessed=False)
        group = None if self.group == column else self.group
        roles = self.with_guessed_name() if self.name == column else self
        return replace(roles, label=column, label_guessed=False, group=group).with_task(None)

    def with_task(self, task: Task | None, cuts: tuple[float, ...] = ()) -> "Roles":
        """The classes that there were are gone, and so is all that was said of them."""
        return replace(self, task=task, cuts=cuts, merges=(), only=())

    def with_group(self, column: int | None) -> "Roles":
        return replace(self, group=column, group_guessed=False)

    def with_name(self, column: int | None) -> "Roles":
        return replace(self, name=column, name_guessed=False)

    def with_guessed_name(self) -> "Roles":
        return replace(self, name=None, name_guessed=True)

    def with_use(self, columns: Iterable[int], used: bool) -> "Roles":
        return replace(self, used=self.used.union(columns) if used else self.used.difference(columns))

    def with_kind(self, column: int, kind: Kind) -> "Roles":
        return replace(self, kinds=(*self.kinds[:column], kind, *self.kinds[column + 1 :]))

    def cell_for(self, name: str) -> str:
        """A merged class is written as one of its members, so that it outlasts the merging."""
        return next((member for member, merged in self.merges if merged == name), name)
