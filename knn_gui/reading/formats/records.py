"""JSON and JSON Lines, by rows or by columns. Numbers stay as they were written."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from knn_gui import limits
from knn_gui.arrays import blocks
from knn_gui.data.guessing import is_class_name
from knn_gui.data.table import Reading, Table
from knn_gui.messages import Code, Message, Refusal
from knn_gui.reading.formats.nested import Flattener
from knn_gui.reading.source import Source
from knn_gui.work import Work

Record = dict[str, Any]
_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:')
_SPACE = re.compile(r"\s*")
ROWS_AT_ONCE = 1000


class _Number(str):
    """As it was written, and yet to be told from a string."""

    __slots__ = ()


def is_json(name: str, head: list[str]) -> bool:
    return name.lower().endswith((".json", ".jsonl", ".ndjson")) or _START.match("".join(head)[:1000]) is not None


def read_json(text: str, reading: Reading, work: Work, first: Table | None) -> Source:
    finder = _RowFinder(first.names if first else None)
    try:
        documents = list(_documents(text, work))
    except json.JSONDecodeError as fault:
        raise Refusal(Code.BAD_JSON(line=fault.lineno)) from fault
    except RecursionError as fault:
        raise Refusal(Code.TOO_DEEP(limit=limits.NESTING)) from fault
    if not documents:
        raise Refusal(Code.EMPTY())
    records = finder.rows_in(documents[0] if len(documents) == 1 else documents)
    used = Reading(True, None, reading.decimal or ".", reading.encoding)
    if _all_are(list, records):  # The first may be the header, as in any text file.
        lines = enumerate(([_as_text(cell) for cell in row] for row in records), 1)
        return Source(lines, len(records), Reading(reading.header, None, used.decimal, used.encoding))
    limits.check_shape(len(records), 1)
    flattener = Flattener(_as_text)
    for rows in blocks(len(records), ROWS_AT_ONCE):
        work.check()
        batch = records[rows]
        names = dict.fromkeys(name for record in batch for name in record)
        limits.check_shape(0, len(names))
        flattener.add(((name, [record.get(name) for record in batch]) for name in names), len(batch))
    return flattener.source(used, finder.notices)


def _documents(text: str, work: Work) -> Iterator[Any]:
    def checked(record: Record) -> Record:
        work.check()
        return record

    decoder = json.JSONDecoder(parse_float=_Number, parse_int=_Number, parse_constant=_Number, object_hook=checked)
    place = 0
    while (space := _SPACE.match(text, place)) and space.end() < len(text):
        document, place = decoder.raw_decode(text, space.end())
        yield document


def _as_text(value: Any) -> str:
    return "" if value is None else json.dumps(value) if isinstance(value, bool) else value.replace("\0", "")


class _RowFinder:
    """Finds the table in a document."""

    def __init__(self, known: Collection[str] | None) -> None:
        """In a second file, the training table's names are `known`, and settle what a list is."""
        self._known = known
        self.notices: list[Message] = []

    def rows_in(self, content: Any, depth: int = 0) -> list[Any]:
        """Records, or lists of cells."""
        if depth > limits.NESTING:
            raise Refusal(Code.TOO_DEEP(limit=limits.NESTING))
        if _are_plain_rows(content):
            return list(content)
        if _all_are(dict, content) and len(content) > 1:
            return self._of_records(content)
        if isinstance(content, list) and len(content) == 1:
            return self.rows_in(content[0], depth + 1)
        if not isinstance(content, dict):
            raise Refusal(Code.NOT_RECORDS())
        return self._rows_in_object(content, depth)

    def _rows_in_object(self, content: Record, depth: int) -> list[Any]:
        """It is one record, or holds a table's rows or columns, or is wrapped around what does."""
        lists, inner = _fields_of(list, content), _fields_of(dict, content)
        if not (lists or inner) or any(self._is_one_value(*field) for field in (lists | inner).items()):
            return [content]
        if "columns" in lists and _all_are(list, content.get("data")):
            return _of_split(content)
        if tables := [name for name, items in lists.items() if _all_are(dict, items)]:
            if len(tables) > 1:
                raise Refusal(Code.SEVERAL_TABLES(names=tables))
            if len(lists) == 1 or not _are_parallel(lists):
                return self._of_records(lists[tables[0]])
        if len(lists) > 1 or (lists and len(content) == 1):
            return _of_parallel_lists(content)
        if wrapped := _wrapped_table(inner):
            return self.rows_in(wrapped, depth + 1)
        if len(inner) == len(content) or len(inner) > 1:  # Plain fields beside them are about the file.
            return _of_records_by_key(inner)
        if lists and self._known is None:
            return self.rows_in(next(iter(lists.values())), depth + 1)
        return [content]

    def _is_one_value(self, field: str, value: Any) -> bool:
        """Whether the training table has columns from within this field, and here it holds them for just one row."""
        if _all_are(list, value) or _all_are(dict, value):
            return False
        first_name = f"{field}.{next(iter(value), '') if isinstance(value, dict) else 1}."
        return any(f"{name}.".startswith(first_name) for name in self._known or ())

    def _of_records(self, records: list[Record]) -> list[Record]:
        if not self._hold_rows(records):
            return records
        self.notices.append(Code.ITEMS_AS_ROWS(columns=list(_fields_of(list, records[0]))))
        return [row for record in records for row in _of_parallel_lists(record)]

    def _hold_rows(self, records: list[Record]) -> bool:
        """Whether each record's lists are columns, side by side, rather than values of one row."""
        lists = _fields_of(list, records[0])
        if len(lists) < 2 or not all(_are_parallel(_fields_of(list, record)) for record in records):
            return False
        if self._known is not None:
            return any(name in self._known for name in lists)
        others = records[0].keys() - lists.keys()
        # Records that are cases have a class, which some of them share.
        shared = [name for name in others if 1 < len({str(record.get(name)) for record in records}) < len(records)]
        lengths = {len(items) for record in records for items in _fields_of(list, record).values()}
        if len(lengths) == 1 and all(_all_are(_Number, items) for items in lists.values()):
            return not shared or any(map(is_class_name, lists))
        return len(others) < 2 or not any(map(is_class_name, shared))


def _of_parallel_lists(record: Record) -> list[Record]:
    """A row for each place in its lists. Its other fields hold for every row."""
    lists = _fields_of(list, record)
    if not _are_parallel(lists):
        raise Refusal(Code.UNEVEN_LISTS(lengths=[f"{name} ({len(items):,})" for name, items in lists.items()]))
    limits.check_shape(max(map(len, lists.values())), len(record))
    return [record | dict(zip(lists, items, strict=True)) for items in zip(*lists.values(), strict=True)]


def _of_split(content: Record) -> list[Record]:
    """As pandas writes it with orient="split": the names once, and then the rows."""
    names = [".".join(map(str, name)) if isinstance(name, list) else str(name) for name in content["columns"]]
    if len(set(names)) < len(names) or any(len(row) != len(names) for row in content["data"]):
        raise Refusal(Code.NOT_RECORDS())
    records = [dict(zip(names, row, strict=True)) for row in content["data"]]
    index = content.get("index")
    return _with_index(records, index) if isinstance(index, list) and len(index) == len(records) else records


def _wrapped_table(inner: dict[str, Record]) -> Record | None:
    """The only one of the objects that holds more than plain values, unless the others have its keys."""
    holders = [each for each in inner.values() if _fields_of(list, each) or _fields_of(dict, each)]
    if len(holders) != 1 or all(map(str.isdecimal, holders[0])):
        return None
    [holder] = holders
    others = (other for other in inner.values() if other is not holder)
    return holder if all(other.keys().isdisjoint(holder) for other in others) else None


def _of_records_by_key(content: dict[str, Record]) -> list[Record]:
    """Each inner object is a column, as pandas writes it by default, or else a row."""
    keys = list(dict.fromkeys(key for each in sorted(content.values(), key=len, reverse=True) for key in each))
    limits.check_shape(*sorted((len(keys), len(content)), reverse=True))
    turned = {key: {name: each.get(key) for name, each in content.items()} for key in keys}
    rows = turned if _are_columns(content, turned) else content
    return _with_index(list(rows.values()), list(rows))


def _are_columns(content: dict[str, Record], turned: dict[str, Record]) -> bool:
    """A column keeps to one type. Where that tells nothing, rows go by numbers, and else there are more of them."""

    def likeness_to_columns(candidates: dict[str, Record], others: dict[str, Record]) -> tuple[float, bool, int]:
        mixed = sum(_is_mixed(each.values()) for each in candidates.values()) / (len(candidates) or 1)
        return -mixed, all(map(str.isdecimal, others)), len(others)

    return likeness_to_columns(content, turned) >= likeness_to_columns(turned, content)


def _with_index(records: list[Record], index: Sequence[Any]) -> list[Record]:
    """The rows' keys are kept as a first column, unless they only count."""
    if all(key == str(row) for row, key in enumerate(index)):
        return records
    return [{"index": key} | record for key, record in zip(index, records, strict=True)]


def _fields_of(kind: type, record: Record) -> Record:
    return {name: value for name, value in record.items() if isinstance(value, kind)}


def _all_are(kind: type, items: Any) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(item, kind) for item in items)


def _are_plain_rows(content: Any) -> bool:
    return _all_are(list, content) and not any(isinstance(cell, list | dict) for row in content for cell in row)


def _are_parallel(lists: Record) -> bool:
    return len(set(map(len, lists.values()))) == 1


def _is_mixed(values: Collection[Any]) -> bool:
    return len({type(value) for value in values if value is not None}) > 1
