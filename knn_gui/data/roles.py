"""What each column is for: the class, a feature, or nothing. The first answer is a guess."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from knn_gui.data.layout import CLASS_NAMES
from knn_gui.data.table import Column, Kind, Table
from knn_gui.messages import Code, Message, Wording

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|guid)|id[\W_].*|index|idx|row(\W?(no|num|number|id))?|(.*\s)?(no|nr)\.|(.*\s)?#"
    r"|(customer|user|patient|passenger|student|order|sample|record|item|product|client)id|unnamed: 0"
    r"|.*(编号|序号|学号|工号))|.*[a-z一-鿿]I[Dd]"
)
FEW_VALUES = 30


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

    @property
    def features(self) -> list[int]:
        return sorted(self.used - {self.label, self.group})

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
    allowed = sorted(set(range(len(table.columns))).difference(ignored))
    reasons = {at: _reason_to_leave_out(table, at) for at in allowed}
    used = [at for at in allowed if reasons[at] is None]
    chosen = _guess_label(table, allowed or [len(table.columns) - 1], used) if label is None else label
    if not set(used) - {chosen}:
        # The only feature of a made-up example may well run 1, 2, 3.
        used += [at for at in allowed if reasons[at] is Code.LEFT_OUT_COUNTER]
    return Roles(chosen, frozenset(used), tuple(column.kind for column in table.columns), False, label is None)


def role_notices(table: Table, roles: Roles) -> list[Message]:
    left_out: dict[Wording, list[str]] = {}
    for at, column in enumerate(table.columns):
        if at not in roles.used and at != roles.label and (reason := _reason_to_leave_out(table, at)):
            left_out.setdefault(reason, []).append(column.name)
    guess = [Code.GUESSED_CLASS(column=table.columns[roles.label].name)] if roles.label_guessed else []
    return guess + [reason(columns=names) for reason, names in left_out.items()]


def _reason_to_leave_out(table: Table, at: int) -> Code | None:
    column = table.columns[at]
    if column.declared.ignored:
        return Code.LEFT_OUT_DECLARED
    if column.is_empty:
        return Code.LEFT_OUT_EMPTY
    if column.kind is Kind.DATE:
        return Code.LEFT_OUT_DATES
    if _ID_NAME.fullmatch(column.name):
        return Code.LEFT_OUT_ID
    if column.kind is Kind.CATEGORY:
        return Code.LEFT_OUT_UNIQUE if _nearly_unique(column) else None
    unnamed = bool(table.reading.header) and column.name == "column 1"
    return Code.LEFT_OUT_COUNTER if _counts_rows(column, at == 0, unnamed) else None


def _nearly_unique(column: Column) -> bool:
    filled = int(column.categories.counts().sum())
    return filled >= 20 and len(column.categories.names) > 0.7 * filled


def _counts_rows(column: Column, first: bool, unnamed: bool) -> bool:
    values = column.numbers.values
    if not (values[:50] == np.round(values[:50])).all() or column.distinct_numbers < len(values):
        return False
    steps = np.diff(values)
    if unnamed or (len(values) >= 8 and (steps == 1).all() and (first or values[0] in (0, 1))):
        return bool((values == np.round(values)).all())
    # A counter is still one after its rows were sorted another way, or a few of them deleted.
    return first and len(values) >= 20 and values.min() in (0, 1) and bool(values.max() <= 1.1 * len(values))


def _guess_label(table: Table, allowed: list[int], used: list[int]) -> int:
    columns = table.columns
    declared = [at for at in allowed if columns[at].declared.is_class]
    named = [at for pattern in CLASS_NAMES for at in reversed(allowed) if pattern.fullmatch(columns[at].name)]
    if declared or named:
        return (declared + sorted(named, key=lambda at: at not in used))[0]
    usable = used or allowed
    texts = [at for at in usable if columns[at].kind is Kind.CATEGORY]
    few = [at for at in usable if _has_few_values(columns[at])]
    few_texts = [at for at in texts if at in few]
    if usable[-1] in texts:
        return usable[-1]
    if len(few_texts) == 1:
        return few_texts[0]
    return next((at for at in (usable[-1], usable[0], *reversed(few_texts), *reversed(few)) if at in few), usable[-1])


def _has_few_values(column: Column) -> bool:
    rows = len(column.cells)
    if column.kind is Kind.NUMBER:
        return column.distinct_numbers <= min(FEW_VALUES, max(2, rows / 2))
    return len(column.categories.names) <= max(2, rows / 2)
