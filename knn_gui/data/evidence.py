"""Which column is the one to predict: a table of evidence, each line worth some points."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from knn_gui.data.table import Column, Kind, Table

CLASS_NAMES = (
    re.compile(r"(.*[\W_])?(class(es)?|labels?|target)|类别|分类|标签|类标|klasse|classe|clase", re.IGNORECASE),
    re.compile(r"species|diagnosis|outcome|variety|cultivar|survived|churn|class[\W_].*|种类|品种", re.IGNORECASE),
)
FEW_VALUES = 30
CLEAR_LEAD = 3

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


def weigh_columns(table: Table, allowed: Sequence[int], usable: Sequence[int], splits: set[int]) -> dict[int, float]:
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
