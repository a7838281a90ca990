"""The first guess at the roles: which column to predict, by a table of evidence, as what, and which to leave out."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from knn_gui import limits
from knn_gui.arrays import Ints
from knn_gui.data.edits.added import with_blank_column
from knn_gui.data.leaving_out import is_free_text, only_counts, reason_to_leave_out, words_in_name
from knn_gui.data.roles import Roles, Task
from knn_gui.data.table import SAMPLE, Column, Kind, Table
from knn_gui.data.values.numbers import is_number
from knn_gui.messages import Code, Message

CLASS_NAMES = (
    re.compile(r"(.*[\W_])?(class(es)?|labels?|target)|类别|分类|标签|类标|klasse|classe|clase", re.IGNORECASE),
    re.compile(r"species|diagnosis|outcome|variety|cultivar|survived|churn|class[\W_].*|种类|品种", re.IGNORECASE),
)
FEW_VALUES = 30
CLEAR_LEAD = 3
MOST_CANDIDATES = 10

_EVENT = re.compile(
    r"\b(default(ed)?|left|churn(ed)?|attrition|exited|fraud(ulent)?|spam|bought|purchased?|clicked|converted"
    r"|subscribed|deposit|approved|admit(ted)?|accepted|passed|died|death|stroke|disease|diabetes|chd|cancer|sick"
    r"|result|response|decision|play|failure|success|win|won)\b|结果|是否|好瓜"
)
_OUTCOME = re.compile(
    _EVENT.pattern + r"|\b(status|risk|quality|grade|category|type|intent|sentiment|topic|digit|letter|direction)\b"
)
_TRAIT = re.compile(
    r"\b(gender|sex|age|race|region|country|city|state|job|occupation|education|marital|year|month|day|hour|season"
    r"|embarked|island|colou?r|transmission|fuel|brand|make|count|number)\b|性别|年龄|地区"
)
_AMOUNT = re.compile(
    r"\b(price|saleprice|rent|cost|charges?|expenses?|fare|salary|wage|income|sales|revenue|profit|amount|value|medv"
    r"|yield|strength|mpg|consumption|demand|output|score|preis|prix|precio)\b|价|租金|销量|销售额|工资|收入"
)
_MEASURE = re.compile(r"\b(age|years?|height|weight|length|area|size|duration|temperature|count|percent)\b|年龄")
_CODE = re.compile(r"\b(class(es)?|labels?|code|id|zip|type|category|group|cluster|digit|subject)\b|类别|分类|标签")
FEW_GRADES = 10
OFTEN = 3  # rows, for a code


@dataclass(frozen=True)
class Candidate:
    column: Column
    position: int
    usable: Sequence[int]  # the columns that are not left out
    few_texts: Sequence[int]  # those of them that are text with few values
    few_numbers: Sequence[int]
    is_split: bool
    table: Table

    @property
    def words(self) -> str:
        return words_in_name(self.column.name)

    @property
    def has_two_values(self) -> bool:
        return has_few_values(self.column) and count_values(self.column) == 2

    @property
    def is_last(self) -> bool:
        return self.position in self.usable[-1:]

    @property
    def is_y(self) -> bool:
        """Beside an x, and before other columns, a y is a place."""
        return self.words == "y" and (self.is_last or "x" not in map(str.casefold, self.table.names))

    @property
    def is_amount(self) -> bool:
        return bool(_AMOUNT.search(self.words) or self.is_y) and self.is_measured

    @property
    def is_measured(self) -> bool:
        return not has_few_values(self.column) and guess_task(self.column) is Task.NUMBER

    @property
    def ends_in_a_trait(self) -> bool:
        """Such a table was not laid out with its outcome last."""
        return bool(_TRAIT.search(words_in_name(self.table.names[self.usable[-1]])))

    @property
    def is_beside_an_event(self) -> bool:
        """A yes or no such as `fraud` is a plain class, wherever it stands."""
        others = (self.table.columns[at] for at in (*self.few_texts, *self.few_numbers))
        return any(_EVENT.search(words_in_name(each.name)) and count_values(each) == 2 for each in others)


EVIDENCE: tuple[tuple[str, float, Callable[[Candidate], object]], ...] = (
    ("the file declares it", 100, lambda it: it.column.declared.is_class),
    ("named class, label or target", 54, lambda it: CLASS_NAMES[0].fullmatch(it.column.name)),
    ("named like species or diagnosis", 49, lambda it: CLASS_NAMES[1].fullmatch(it.column.name)),
    ("named y, with few values", 5, lambda it: it.is_y and has_few_values(it.column)),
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
    # These two make up for its many values, but not so far that it beats a plain class.
    ("a measurement named like a price", 15.5, lambda it: it.is_amount),
    ("another final measurement", 8.5, lambda it: it.is_last and it.is_measured and not it.is_amount),
    ("an amount before a final trait", 3, lambda it: it.is_amount and it.ends_in_a_trait),
    ("an amount beside a yes or no", -6, lambda it: it.is_amount and not it.is_y and it.is_beside_an_event),
    ("one value", -14, lambda it: has_few_values(it.column) and count_values(it.column) < 2),
    ("left out", -30, lambda it: it.position not in it.usable),
)


def is_class_name(name: str) -> bool:
    return any(pattern.fullmatch(name.strip()) for pattern in CLASS_NAMES)


def guess_task(column: Column) -> Task:
    """Prices and measurements are numbers. A few grades, or codes that each repeat often, are classes."""
    return Task.NUMBER if holds_numbers(column) and _is_measured(column) else Task.CLASSES


def holds_numbers(column: Column) -> bool:
    """Also if too many remarks, such as "on request", stand among them for a feature to be read as numbers."""
    if column.kind is not Kind.CATEGORY or column.declared.kind:
        return column.kind is Kind.NUMBER
    cells = [cell for cell in column.cells.sample(SAMPLE) if cell]
    is_mostly = 2 * sum(map(is_number, cells)) > len(cells)
    return is_mostly and not column.clashing_codes and 3 * column.distinct_numbers > min(len(column.cells), 300)


def _is_measured(column: Column) -> bool:
    known, words = column.numbers.values[np.isfinite(column.numbers.values)], words_in_name(column.name)
    known = np.sort(known)
    counts = np.diff(np.flatnonzero(np.r_[True, known[1:] != known[:-1], True]))
    is_whole = not (known % 1).any()
    if len(counts) < 3 or (is_whole and _CODE.search(words)):
        return False
    is_named = bool(_AMOUNT.search(words) or _MEASURE.search(words) or column.numbers.units - {""} or column.unit)
    if 2 * len(counts) > len(known):
        return len(counts) > 5 or is_named
    if len(counts) <= FEW_GRADES:
        return False
    return is_named or not is_whole or bool(np.mean(counts < OFTEN) > 0.1) or _has_a_shape(counts)


def _has_a_shape(counts: Ints) -> bool:
    """Whether the counts of neighboring numbers rise and fall together, as those of codes have no reason to."""
    sizes = np.log(counts) - np.log(counts).mean()
    return bool(counts.max() > 5 * counts.min() and sizes[1:] @ sizes[:-1] > 0.6 * sizes @ sizes)


def guess_roles(table: Table, label: int | None = None, ignored: Iterable[int] = ()) -> Roles:
    ignored = frozenset(ignored)
    roles = _roles_around(table, next(iter(_points(table, ignored))) if label is None else label, ignored)
    if label is None and not roles.features and (empty := _empty_class(table, roles.label, ignored)) is not None:
        roles = _roles_around(table, empty, ignored)
    return replace(roles, label_guessed=label is None)


def first_guess(table: Table) -> tuple[Table, Roles]:
    """As `guess_roles`, unless the best column is only an id or a text. Then a blank class column is added."""
    roles = guess_roles(table)
    column = table.columns[roles.label]
    is_content = column.pictures or (is_free_text(column) and not holds_numbers(column))
    is_id = _reasons(table)[roles.label] in (Code.LEFT_OUT_ID, Code.LEFT_OUT_COUNTER)
    if not (is_content or is_id) or column.declared.is_class or is_class_name(column.name):
        return table, roles
    table = with_blank_column(table)
    return table, guess_roles(table, len(table.columns) - 1)


def _roles_around(table: Table, label: int, ignored: frozenset[int]) -> Roles:
    reasons = {at: reason for at, reason in enumerate(_reasons(table)) if at not in ignored}
    used = {at for at, reason in reasons.items() if reason is None}
    kinds = [column.kind for column in table.columns]
    others = [at for at in reasons if at != label]
    texts = [at for at in others if reasons[at] in (None, Code.LEFT_OUT_UNIQUE) and is_free_text(table.columns[at])]
    beside = used - {label, *texts}
    if not (beside or texts or Kind.PICTURE in kinds):  # With nothing else to go by, two words will do.
        texts = [at for at in others if reasons[at] is Code.LEFT_OUT_UNIQUE and is_free_text(table.columns[at], 2)]
    if not beside or beside == set(_counts_beside(table, texts, beside)):
        pictures = [at for at in others if kinds[at] is Kind.PICTURE]
        # The only feature of a made-up example may well run 1, 2, 3.
        added = [*texts, *pictures] or [at for at in others if reasons[at] is Code.LEFT_OUT_COUNTER]
        used = (used - beside).union(added)
        kinds = [Kind.TEXT if at in texts else kind for at, kind in enumerate(kinds)]
    elif table.columns[label].declared.is_added and all(kinds[at] is Kind.CATEGORY for at in beside):
        # A few categories alone would leave most rows equally near.
        used.update(texts, (at for at in others if kinds[at] is Kind.PICTURE))
        kinds = [Kind.TEXT if at in texts else kind for at, kind in enumerate(kinds)]
    return Roles(label, frozenset(used), tuple(kinds))


def _counts_beside(table: Table, texts: Sequence[int], columns: Iterable[int]) -> Iterator[int]:
    """Those of the columns that hold only lengths or counts, if there are texts that could be used instead."""
    own = [table.columns[at] for at in texts]
    if own and all(max(map(len, text.categories.names), default=0) <= limits.CHARACTERS for text in own):
        yield from (at for at in columns if only_counts(table.columns[at], own))


def _empty_class(table: Table, guess: int, ignored: frozenset[int]) -> int | None:
    """Where a guess leaves no feature, the column that is guessed may be the feature, and the class not filled in."""
    column = table.columns[guess]
    if column.declared.is_class or is_class_name(column.name):
        return None
    empty = [at for at, reason in enumerate(_reasons(table)) if reason is Code.LEFT_OUT_EMPTY and at not in ignored]
    return empty[-1] if empty and (empty[-1] > guess or not has_few_values(column)) else None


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
    label = table.columns[roles.label]
    guess = [Code.GUESSED_CLASS(column=label.name)] if roles.label_guessed and not label.declared.is_class else []
    if roles.group is not None and roles.group_guessed:
        guess.append(Code.GROUPED(column=table.columns[roles.group].name))
    return guess + left_out_notices(table, roles)


def left_out_notices(table: Table, roles: Roles) -> list[Message]:
    reasons = {at: reason for at, reason in enumerate(_reasons(table)) if at not in roles.needed}
    texts = [at for at in roles.features if roles.kinds[at] is Kind.TEXT]
    unticked = [at for at, reason in reasons.items() if reason is None]
    reasons |= dict.fromkeys(_counts_beside(table, texts, unticked), Code.LEFT_OUT_COUNTS)
    left_out: dict[Code, list[str]] = {}
    offers = []
    for at, reason in reasons.items():
        column = table.columns[at]
        if reason is Code.LEFT_OUT_UNIQUE and is_free_text(column):
            offers.append(Code.FREE_TEXT(column=column.name))
        elif reason:
            left_out.setdefault(reason, []).append(column.name)
    return [reason(columns=names) for reason, names in left_out.items()] + offers


@lru_cache(maxsize=1)
def _reasons(table: Table) -> list[Code | None]:
    return [reason_to_leave_out(table, at) for at in range(len(table.columns))]


@lru_cache(maxsize=1)
def _points(table: Table, ignored: frozenset[int]) -> dict[int, float]:
    reasons = _reasons(table)
    allowed = [at for at in range(len(reasons)) if at not in ignored] or [len(reasons) - 1]
    usable = [at for at in allowed if reasons[at] is None or _is_untidy_amount(table, at)] or allowed
    return _weigh_columns(table, allowed, usable, {at for at in allowed if reasons[at] is Code.LEFT_OUT_SPLIT})


def _is_untidy_amount(table: Table, at: int) -> bool:
    """It is no feature, since its remarks make it a text, but it can be predicted."""
    column = table.columns[at]
    is_named = _reasons(table)[at] is Code.LEFT_OUT_UNIQUE and _AMOUNT.search(words_in_name(column.name))
    return bool(is_named) and holds_numbers(column)


def _weigh_columns(table: Table, allowed: Sequence[int], usable: Sequence[int], splits: set[int]) -> dict[int, float]:
    """The points of each allowed column, best first. Of equals, the later column leads."""
    few = [at for at in usable if has_few_values(table.columns[at])]
    texts = [at for at in few if table.columns[at].kind is Kind.CATEGORY]
    numbers = [at for at in few if at not in texts]
    points = {}
    for at in allowed:
        candidate = Candidate(table.columns[at], at, usable, texts, numbers, at in splits, table)
        points[at] = sum(worth for _, worth, holds in EVIDENCE if holds(candidate))
    return dict(sorted(points.items(), key=lambda pair: (-pair[1], -pair[0])))


def count_values(column: Column) -> int:
    return column.distinct_numbers if column.kind is Kind.NUMBER else len(column.categories.names)


def has_few_values(column: Column) -> bool:
    if column.kind is Kind.NUMBER and len(set(np.nan_to_num(column.numbers.compact[:100]).tolist())) > FEW_VALUES + 1:
        return False  # which spares sorting the whole column
    most = max(2, len(column.cells) / 2)
    return count_values(column) <= (min(FEW_VALUES, most) if column.kind is Kind.NUMBER else most)
