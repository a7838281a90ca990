"""Why a column is neither class nor feature until the user says so."""

import re

import numpy as np

from knn_gui.data.table import Column, Kind, Table
from knn_gui.messages import Code, MediaCode, Wording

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


def reason_to_leave_out(table: Table, at: int) -> Wording | None:
    column = table.columns[at]
    if column.withheld:
        return Code.LEFT_OUT_WITHHELD
    if column.kind is Kind.PICTURE:
        return MediaCode.THUMBNAILS_ONLY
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
