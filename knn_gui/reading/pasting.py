"""Tells whether pasted text is more rows for the open table, rather than a table of its own."""

from contextlib import suppress

from knn_gui.data.dataset import Dataset
from knn_gui.data.matching import SecondFile, match_columns
from knn_gui.data.table import GUESS, Kind, Reading, Table, name_key
from knn_gui.messages import Code, Refusal
from knn_gui.reading.reader import parse_table
from knn_gui.work import Work


def as_new_rows(name: str, content: bytes, dataset: Dataset, work: Work) -> SecondFile | None:
    """Rows under the table's own headers, which may still lack a feature; or rows with none that fit its columns."""
    first = dataset.table
    with suppress(Refusal):
        table = parse_table(name, content, GUESS, work, first)
        if first.reading.header:
            # A few rows of words do not show by themselves that the first is a header.
            headed = table if table.reading.header else parse_table(name, content, Reading(True), work, first)
            if _has_its_headers(headed, dataset):
                return match_columns(first, dataset.roles, headed)
        if table.reading.header and not any(notice.code is Code.UNSURE_HEADER for notice in table.notices):
            return None
        bare = parse_table(name, content, Reading(False), work, first)
        second = match_columns(first, dataset.roles, bare)
        return second if _fits_by_position(second, dataset) else None
    return None


def _has_its_headers(table: Table, dataset: Dataset) -> bool:
    """Every feature's, or else mostly names of its columns."""
    theirs, names = set(map(name_key, table.names)), list(map(name_key, dataset.table.names))
    has_features = all(names[at] in theirs for at in dataset.roles.features)
    return has_features or 2 * len(theirs.intersection(names)) > len(theirs)


def _fits_by_position(second: SecondFile, dataset: Dataset) -> bool:
    """It has a place for every feature, with numbers just where the table has them."""
    for at in dataset.roles.features:
        if (match := second.matches[at]) is None:
            return False
        ours, theirs = dataset.table.columns[at], second.table.columns[match]
        if not theirs.is_empty and (ours.kind is Kind.NUMBER) != (theirs.kind is Kind.NUMBER):
            return False
    return True
