"""What each column is for: the class, a feature, or nothing. The first answer is a guess."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from knn_gui.data.evidence import CLEAR_LEAD, weigh_columns
from knn_gui.data.leaving_out import is_free_text, reason_to_leave_out
from knn_gui.data.table import Kind, Table
from knn_gui.messages import Code, MediaCode, Message, Wording

MOST_CANDIDATES = 10


@dataclass(frozen=True)
class Roles:
    label: int
    used: frozenset[int]  # the ticked columns; the class column is no feature even if it is among them
    kinds: tuple[Kind, ...]
    keep_case: bool = False
    label_guessed: bool = False
    group: int | None = None  # a column whose rows are always tested together; it is no feature
    cuts: tuple[float, ...] = ()  # ascending; they turn the numbers of the class column into ranges
    merges: tuple[tuple[str, str], ...] = ()  # a class, and the name that it goes by
    grid: tuple[int, int] | None = None  # the width and height of the picture whose pixels the number features are
    picture_encoder: str = "pixels"
    text_encoder: str = "words"
    straighten: bool = False  # the slant of handwriting, for the encoder "pixels"

    @property
    def features(self) -> list[int]:
        return sorted(self.used - {self.label, self.group})

    @property
    def needed(self) -> list[int]:
        """Every column that the model or its test reads."""
        return [*self.features, self.label, *([] if self.group is None else [self.group])]

    def with_label(self, column: int) -> "Roles":
        if column == self.label:
            return replace(self, label_guessed=False)
        group = None if self.group == column else self.group
        return replace(self, label=column, label_guessed=False, group=group, cuts=(), merges=())

    def with_use(self, columns: Iterable[int], used: bool) -> "Roles":
        return replace(self, used=self.used.union(columns) if used else self.used.difference(columns))

    def with_kind(self, column: int, kind: Kind) -> "Roles":
        return replace(self, kinds=(*self.kinds[:column], kind, *self.kinds[column + 1 :]))


def guess_roles(table: Table, label: int | None = None, ignored: Iterable[int] = ()) -> Roles:
    ignored = frozenset(ignored)
    reasons = {at: reason for at, reason in enumerate(_reasons(table)) if at not in ignored}
    used = [at for at, reason in reasons.items() if reason is None]
    chosen = next(iter(_points(table, ignored))) if label is None else label
    kinds = [column.kind for column in table.columns]
    others = [at for at in reasons if at != chosen]
    texts = [at for at in others if reasons[at] in (None, Code.LEFT_OUT_UNIQUE) and is_free_text(table.columns[at])]
    if not set(used) - {chosen, *texts}:
        pictures = [at for at in others if kinds[at] is Kind.PICTURE]
        # The only feature of a made-up example may well run 1, 2, 3.
        used += [*texts, *pictures] or [at for at in others if reasons[at] is Code.LEFT_OUT_COUNTER]
        kinds = [Kind.TEXT if at in texts else kind for at, kind in enumerate(kinds)]
    return Roles(chosen, frozenset(used), tuple(kinds), False, label is None)


def label_candidates(table: Table, ignored: Iterable[int] = ()) -> list[int]:
    """The columns that could be the one to predict, best first."""
    points = _points(table, frozenset(ignored))
    return [at for place, at in enumerate(points) if place == 0 or points[at] > -3][:MOST_CANDIDATES]


def label_rivals(table: Table, roles: Roles) -> list[int]:
    """One or two columns to ask about, if the class column is a guess and not a clear one."""
    if not roles.label_guessed:
        return []
    points = _points(table, frozenset())
    others = [at for at in label_candidates(table) if at != roles.label and points[at] >= 0]
    return others[:2] if others and points[roles.label] - points[others[0]] < CLEAR_LEAD else []


def role_notices(table: Table, roles: Roles) -> list[Message]:
    left_out: dict[Wording, list[str]] = {}
    offers = []
    for at, (column, reason) in enumerate(zip(table.columns, _reasons(table), strict=True)):
        if reason and at not in roles.used and at not in (roles.label, roles.group):
            if reason is Code.LEFT_OUT_UNIQUE and is_free_text(column):
                offers.append(MediaCode.FREE_TEXT(column=column.name))
            else:
                left_out.setdefault(reason, []).append(column.name)
    guess = [Code.GUESSED_CLASS(column=table.columns[roles.label].name)] if roles.label_guessed else []
    return guess + [reason(columns=names) for reason, names in left_out.items()] + offers


@lru_cache(maxsize=1)
def _reasons(table: Table) -> list[Wording | None]:
    return [reason_to_leave_out(table, at) for at in range(len(table.columns))]


@lru_cache(maxsize=1)
def _points(table: Table, ignored: frozenset[int]) -> dict[int, float]:
    reasons = _reasons(table)
    allowed = [at for at in range(len(reasons)) if at not in ignored] or [len(reasons) - 1]
    usable = [at for at in allowed if reasons[at] is None] or allowed
    return weigh_columns(table, allowed, usable, {at for at in allowed if reasons[at] is Code.LEFT_OUT_SPLIT})
