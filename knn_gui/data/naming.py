"""Guesses the column that names the rows: a picture's file, a name or title, or an id."""

import re
from collections.abc import Collection

from knn_gui.data.leaving_out import ID_NAME, words_in_name
from knn_gui.data.media.pictures import is_picture_name
from knn_gui.data.table import Column, Kind, Table
from knn_gui.data.values.answers import is_answer

JUDGED_CELLS = 200
LEAST_DISTINCT = 0.8
LONGEST_NAME = 60  # characters; longer cells are the row's content rather than its name
_NAME = re.compile(r"\b((file|sur)?names?|title|nom|nombre|titel)\b|姓名|名称|名字|标题")
_EXPORTED_INDEX = re.compile(r"unnamed: 0|__index_level_0__|column 1", re.IGNORECASE)


def guess_name(table: Table, label: int | None, features: Collection[int]) -> int | None:
    """Of equally good columns, the first. It looks at a sample, so that it costs nothing on a large table."""
    ranks = {at: _rank(table, at, at in features) for at in range(len(table.columns)) if at != label}
    candidates = sorted((at for at in ranks if ranks[at]), key=lambda at: -ranks[at])
    return next((at for at in candidates if _tells_rows_apart(table.columns[at])), None)


def id_column(table: Table, taken: Collection[int | None]) -> Column | None:
    """The first that is called an id, and that the model has not `taken`. A row's name may be another."""
    free = (column for at, column in enumerate(table.columns) if at not in taken)
    return next((column for column in free if ID_NAME.fullmatch(column.name) and _tells_rows_apart(column)), None)


def _rank(table: Table, at: int, is_feature: bool) -> int:
    """The higher, the better a name. 0 for a column that is none."""
    column = table.columns[at]
    if column.pictures:
        return 4 if any(map(is_picture_name, column.cells.sample(10))) else 0
    if column.kind is Kind.CATEGORY and is_answer(column.name, (each.name for each in table.columns)):
        return 0
    if _NAME.search(words_in_name(column.name)) and column.kind is Kind.CATEGORY:
        return 3
    if is_feature:
        return 0
    if column.kind is Kind.NUMBER and table.reading.header and _EXPORTED_INDEX.fullmatch(column.name):
        return 0  # It is the row's number less one, which would only confuse.
    if ID_NAME.fullmatch(column.name):
        return 2
    is_leading_code = at == 0 and not table.reading.header and all(map(str.isdecimal, column.cells.sample(10)))
    return int(column.kind is Kind.CATEGORY or is_leading_code)


def _tells_rows_apart(column: Column) -> bool:
    cells = column.cells.sample(JUDGED_CELLS)
    short = {cell for cell in cells if cell and (column.pictures or len(cell) <= LONGEST_NAME)}
    return len(short) >= LEAST_DISTINCT * len(cells)
