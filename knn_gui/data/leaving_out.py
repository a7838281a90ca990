"""Which columns say nothing about the class, or give it away, and so are left out until the user ticks them."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from knn_gui.arrays import Floats
from knn_gui.data.media.words import count_words
from knn_gui.data.table import SAMPLE, Column, Kind, Table
from knn_gui.data.values.answers import is_answer
from knn_gui.messages import Code

ID_NAME = re.compile(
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
_LINK = re.compile(r"[a-z][a-z\d+]*://\S+|www\.\S+|[\w.-]+\.[a-z]{2,}/\S*|[\w.+-]+@[\w.-]+\.[a-z]{2,}", re.IGNORECASE)
_PATH = re.compile(
    r"(\.{0,2}/|[a-z]:\\)\S+|[!-~]+\.[a-z][a-z\d]{1,4}|([a-z]:|[\w.-]*)([/\\][\w .()-]+)+\.[a-z][a-z\d]{1,3}",
    re.IGNORECASE,
)
_COUNT_NAME = re.compile(
    r"\b(counts?|cnt|words?|chars?|characters|tokens|sentences|paragraphs)\b|^(n|nb|num|no of|number of)\b|[字词次]数"
)
FEW_LINKS = 10
LONGEST_JUDGED = 300  # characters of a cell
JUDGED_ROWS = 500
MOST_GAPS = 0.1  # in a counter


def reason_to_leave_out(table: Table, at: int) -> Code | None:
    """Why a column is neither class nor feature until the user says so."""
    column = table.columns[at]
    if column.withheld:
        return Code.LEFT_OUT_WITHHELD
    if column.kind is Kind.PICTURE:
        return Code.THUMBNAILS_ONLY
    if column.declared.ignored:
        return Code.LEFT_OUT_DECLARED
    if is_answer(column.name, (each.name for each in table.columns)):
        return Code.LEFT_OUT_ANSWERS
    if column.is_empty:
        return Code.LEFT_OUT_EMPTY
    if column.kind is Kind.DATE:
        return Code.LEFT_OUT_DATES
    if _marks_split(column):
        return Code.LEFT_OUT_SPLIT
    if ID_NAME.fullmatch(column.name):
        return Code.LEFT_OUT_ID
    if _mostly_differs(column) and column.names_pictures:
        return Code.LEFT_OUT_NO_PICTURES
    if _holds_links(column):
        return Code.LEFT_OUT_LINKS
    if column.kind is Kind.CATEGORY:
        return Code.LEFT_OUT_UNIQUE if _nearly_unique(column) else None
    unnamed = at == 0 and bool(table.reading.header) and column.name == "column 1"
    return Code.LEFT_OUT_COUNTER if _counts_rows(column, at == 0, unnamed) else None


def is_free_text(column: Column, least_words: int = 3) -> bool:
    """Whether its cells are mostly different, and mostly several words long."""
    if not _mostly_differs(column) or _holds_links(column) or column.names_pictures:
        return False
    return _is_mostly(column, lambda cell: count_words(cell) >= least_words)


def _mostly_differs(column: Column) -> bool:
    return column.kind is Kind.CATEGORY and 2 * len(column.categories.names) > column.categories.counts().sum()


def _holds_links(column: Column) -> bool:
    """A link or a path often has the class in it, as the name of a folder. A few that repeat are categories."""
    if _mostly_differs(column) and _is_mostly(column, _PATH.fullmatch):
        return True
    has_many = column.kind is Kind.CATEGORY and (len(column.categories.names) > FEW_LINKS or _mostly_differs(column))
    return has_many and _is_mostly(column, lambda cell: all(map(_LINK.fullmatch, cell.split())))


def _is_mostly(column: Column, holds: Callable[[str], object]) -> bool:
    cells = [cell[:LONGEST_JUDGED] for cell in column.cells.sample(SAMPLE) if cell]
    return 2 * sum(bool(holds(cell)) for cell in cells) > len(cells)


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
    if np.nan_to_num(values[:50] % 1).any():
        return False
    rows = np.flatnonzero(~np.isnan(values))
    if len(values) - len(rows) > max(1, MOST_GAPS * len(values)):
        return False
    values = values[rows]
    if unnamed:  # An index repeats where tables were joined.
        return bool((values == np.round(values)).all()) and 10 * column.distinct_numbers > len(values)
    if column.distinct_numbers < len(values):
        return False
    steps = np.diff(values)  # A blank cell may have had a number, or may have been passed over.
    counts_up = len(values) >= 8 and ((steps == 1) | (steps == np.diff(rows))).all()
    if counts_up and (first or 0 <= values[0] <= rows[0] + 1):
        return True
    # A counter is still one after its rows were sorted another way, or a few of them deleted.
    return first and len(values) >= 20 and values.min() in (0, 1) and bool(values.max() <= 1.1 * len(column.cells))


def only_counts(column: Column, texts: Sequence[Column]) -> bool:
    """Whether it holds whole numbers that are named like a count, or that follow the length of one of the texts."""
    if column.kind is not Kind.NUMBER:
        return False
    rows = np.flatnonzero(~np.isnan(column.numbers.values))
    rows = rows[:: 1 + len(rows) // JUDGED_ROWS]
    values = column.numbers.values[rows]
    if (values < 0).any() or (values % 1).any():
        return False
    if _COUNT_NAME.search(words_in_name(column.name)):
        return True
    lengths = ([len(text.cells[row]) for row in rows.tolist()] for text in texts)
    return any(_rise_together(values, np.array(own, np.float64)) for own in lengths)


def _rise_together(one: Floats, other: Floats) -> bool:
    return bool(np.ptp(one) and np.ptp(other) and np.corrcoef(one / one.max(), other)[0, 1] > 0.8)


def words_in_name(name: str) -> str:
    """In small letters, with a space between each two, however the name joins them."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).casefold()
