"""The first guess at the roles: which column to predict, by a table of evidence, and which to leave out."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from knn_gui.data.roles import Roles
from knn_gui.data.table import Column, Kind, Table
from knn_gui.messages import Code, Message

CLASS_NAMES = (
    re.compile(r"(.*[\W_])?(class(es)?|labels?|target)|类别|分类|标签|类标|klasse|classe|clase", re.IGNORECASE),
    re.compile(r"species|diagnosis|outcome|variety|cultivar|survived|churn|class[\W_].*|种类|品种", re.IGNORECASE),
)
FEW_VALUES = 30
CLEAR_LEAD = 3
MOST_CANDIDATES = 10

_OUTCOME = re.compile(
    r"\b(default(ed)?|left|churn(ed)?|attrition|exited|fraud(ulent)?|spam|bought|purchased?|clicked|converted"
    r"|subscribed|deposit|approved|admit(ted)?|accepted|passed|died|death|stroke|disease|diabetes|chd|cancer|sick"
    r"|result|response|status|decision|risk|quality|grade|category|type|intent|sentiment|topic|digit|letter|play"
    r"|failure|success|win|won|direction)\b|结果|是否|好瓜"
)
_TRAIT = re.compile(
    r"\b(gender|sex|age|race|region|country|city|state|job|occupation|education|marital|year|month|day|hour|season"
    r"|embarked|island|colou?r|count|number)\b|性别|年龄|地区"
)
_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|guid)|id[\W_].*|index|idx|rows?([\W_]?(no|num|number|id|names?))?|(.*\s)?(no|nr)\.|(.*\s)?#"
    r"|(acct|account|member|membership|customer|cust|user|patient|passenger|student|employee|order|invoice|policy"
    r"|sample|record|item|product|client|serial|case)[\W_]?(id|no|nr|num|nbr|number)|unnamed: 0|__index_level_0__"
    r"|.*(编号|序号|学号|工号|账号))|.*[a-z一-鿿]I[Dd]"
)
_SPLIT_NAME = re.compile(
    r"(is|in)?[\W_]?(train(ing)?|test(ing)?|val(id(ation)?)?|holdout)([\W_]?(set|flag|split|test))?"
    r"|(data)?[\W_]?(split|set|subset|partition)|(?P<fold>(cv|k)?[\W_]?folds?([\W_]?(id|no|number))?)",
    re.IGNORECASE,
)
_PART = re.compile(r"train(ing)?|test(ing)?|val(id(ation)?)?|dev|holdout", re.IGNORECASE)
_FLAG = re.compile(r"[01](\.0)?|true|false|t|f|yes|no", re.IGNORECASE)


@dataclass(frozen=True)
class Candidate:
    column: Column
    position: int
    usable: Sequence[int]  # the columns that are not left out
    few_texts: Sequence[int]  # those of them that are text with few values
    few_numbers: Sequence[int]
    is_split: bool

    @property
    def words(self) -> str:
        return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", self.column.name).casefold()

    @property
    def has_two_values(self) -> bool:
        return has_few_values(self.column) and count_values(self.column) == 2

    @property
    def is_last(self) -> bool:
        return self.position in self.usable[-1:]


EVIDENCE: tuple[tuple[str, float, Callable[[Candidate], object]], ...] = (
    ("the file declares it", 100, lambda it: it.column.declared.is_class),
    ("named class, label or target", 54, lambda it: CLASS_NAMES[0].fullmatch(it.column.name)),
    ("named like species or diagnosis", 49, lambda it: CLASS_NAMES[1].fullmatch(it.column.name)),
    ("named y, with few values", 5, lambda it: it.words == "y" and has_few_values(it.column)),
    ("named like an outcome", 2.5, lambda it: _OUTCOME.search(it.words)),
    ("named like a trait", -2.5, lambda it: _TRAIT.search(it.words)),
    ("the last column", 4, lambda it: it.is_last),
    ("the first column", 1.5, lambda it: it.position in it.usable[:1]),
    ("text", 2, lambda it: it.column.kind is Kind.CATEGORY),
    ("the only text with few values", 2.5, lambda it: list(it.few_texts) == [it.position]),
    ("two values", 1, lambda it: it.has_two_values),
    ("a final 0/1 column", 2.5, lambda it: it.is_last and it.has_two_values and it.column.kind is Kind.NUMBER),
    ("one of many with few numbers", -1.5, lambda it: len(it.few_numbers) > 5 and it.position in it.few_numbers),
    ("marks a split", 24, lambda it: it.is_split),  # Back from being left out, but only ahead of a measurement.
    ("many values", -12, lambda it: not has_few_values(it.column)),
    ("one value", -14, lambda it: has_few_values(it.column) and count_values(it.column) < 2),
    ("left out", -30, lambda it: it.position not in it.usable),
)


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
    return Roles(chosen, frozenset(used), tuple(kinds), label_guessed=label is None)


def using(table: Table, roles: Roles, columns: Collection[int]) -> Roles:
    """With these columns as features. Free text among them is read as text, since as categories it says nothing."""
    for at in columns:
        if roles.kinds[at] is Kind.CATEGORY and is_free_text(table.columns[at]):
            roles = roles.with_kind(at, Kind.TEXT)
    return roles.with_use(columns, True)


def label_candidates(table: Table) -> list[int]:
    """The columns that could be the one to predict, best first."""
    points = _points(table, frozenset())
    return [at for place, at in enumerate(points) if place == 0 or points[at] > -3][:MOST_CANDIDATES]


def label_rivals(table: Table, roles: Roles) -> list[int]:
    """One or two columns to ask about, if the class column is a guess and not a clear one."""
    if not roles.label_guessed:
        return []
    points = _points(table, frozenset())
    others = [at for at in label_candidates(table) if at != roles.label and points[at] >= 0]
    return others[:2] if others and points[roles.label] - points[others[0]] < CLEAR_LEAD else []


def role_notices(table: Table, roles: Roles) -> list[Message]:
    left_out: dict[Code, list[str]] = {}
    offers = []
    for at, (column, reason) in enumerate(zip(table.columns, _reasons(table), strict=True)):
        if reason and at not in roles.used and at not in (roles.label, roles.group):
            if reason is Code.LEFT_OUT_UNIQUE and is_free_text(column):
                offers.append(Code.FREE_TEXT(column=column.name))
            else:
                left_out.setdefault(reason, []).append(column.name)
    guess = [Code.GUESSED_CLASS(column=table.columns[roles.label].name)] if roles.label_guessed else []
    if roles.group is not None and roles.group_guessed:
        guess.append(Code.GROUPED(column=table.columns[roles.group].name))
    return guess + [reason(columns=names) for reason, names in left_out.items()] + offers


@lru_cache(maxsize=1)
def _reasons(table: Table) -> list[Code | None]:
    return [reason_to_leave_out(table, at) for at in range(len(table.columns))]


@lru_cache(maxsize=1)
def _points(table: Table, ignored: frozenset[int]) -> dict[int, float]:
    reasons = _reasons(table)
    allowed = [at for at in range(len(reasons)) if at not in ignored] or [len(reasons) - 1]
    usable = [at for at in allowed if reasons[at] is None] or allowed
    return _weigh_columns(table, allowed, usable, {at for at in allowed if reasons[at] is Code.LEFT_OUT_SPLIT})


def _weigh_columns(table: Table, allowed: Sequence[int], usable: Sequence[int], splits: set[int]) -> dict[int, float]:
    """The points of each allowed column, best first. Of equals, the later column leads."""
    few = [at for at in usable if has_few_values(table.columns[at])]
    texts = [at for at in few if table.columns[at].kind is Kind.CATEGORY]
    numbers = [at for at in few if at not in texts]
    points = {}
    for at in allowed:
        candidate = Candidate(table.columns[at], at, usable, texts, numbers, at in splits)
        points[at] = sum(worth for _, worth, holds in EVIDENCE if holds(candidate))
    return dict(sorted(points.items(), key=lambda pair: (-pair[1], -pair[0])))


def count_values(column: Column) -> int:
    return column.distinct_numbers if column.kind is Kind.NUMBER else len(column.categories.names)


def has_few_values(column: Column) -> bool:
    if column.kind is Kind.NUMBER and len(set(np.nan_to_num(column.numbers.values[:100]).tolist())) > FEW_VALUES + 1:
        return False  # which spares sorting the whole column
    most = max(2, len(column.cells) / 2)
    return count_values(column) <= (min(FEW_VALUES, most) if column.kind is Kind.NUMBER else most)


def reason_to_leave_out(table: Table, at: int) -> Code | None:
    """Why a column is neither class nor feature until the user says so."""
    column = table.columns[at]
    if column.withheld:
        return Code.LEFT_OUT_WITHHELD
    if column.kind is Kind.PICTURE:
        return Code.THUMBNAILS_ONLY
    if column.declared.ignored:
        return Code.LEFT_OUT_DECLARED
    if column.is_empty:
        return Code.LEFT_OUT_EMPTY
    if column.kind is Kind.DATE:
        return Code.LEFT_OUT_DATES
    if _marks_split(column):
        return Code.LEFT_OUT_SPLIT
    if _ID_NAME.fullmatch(column.name):
        return Code.LEFT_OUT_ID
    if column.kind is Kind.CATEGORY:
        return Code.LEFT_OUT_UNIQUE if _nearly_unique(column) else None
    unnamed = at == 0 and bool(table.reading.header) and column.name == "column 1"
    return Code.LEFT_OUT_COUNTER if _counts_rows(column, at == 0, unnamed) else None


def is_free_text(column: Column) -> bool:
    """Whether its cells are mostly different, and mostly several words long."""
    if column.kind is not Kind.CATEGORY or 2 * len(column.categories.names) <= column.categories.counts().sum():
        return False
    cells = [cell for cell in column.cells.sample(60) if cell]
    return 2 * sum(len(re.findall(r"[一-鿿]{2}|[^\W\d_]+", cell)) >= 3 for cell in cells) > len(cells)


def _marks_split(column: Column) -> bool:
    if not (name := _SPLIT_NAME.fullmatch(column.name)) or len(values := column.categories.names) > 20:
        return False
    if name["fold"]:
        return all(re.fullmatch(r"(fold)?[\W_]?-?\d\d?(\.0)?", value, re.IGNORECASE) for value in values)
    return all(map(_PART.fullmatch, values)) or all(map(_FLAG.fullmatch, values))


def _nearly_unique(column: Column) -> bool:
    filled = int(column.categories.counts().sum())
    return filled >= 20 and len(column.categories.names) > 0.7 * filled


def _counts_rows(column: Column, first: bool, unnamed: bool) -> bool:
    values = column.numbers.values
    if not (values[:50] == np.round(values[:50])).all():
        return False
    if unnamed:  # An index repeats where tables were joined.
        return bool((values == np.round(values)).all()) and 10 * column.distinct_numbers > len(values)
    if column.distinct_numbers < len(values):
        return False
    if len(values) >= 8 and (np.diff(values) == 1).all() and (first or values[0] in (0, 1)):
        return True
    # A counter is still one after its rows were sorted another way, or a few of them deleted.
    return first and len(values) >= 20 and values.min() in (0, 1) and bool(values.max() <= 1.1 * len(values))
