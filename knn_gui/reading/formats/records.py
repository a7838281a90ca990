"""JSON records, and JSON Lines. Numbers stay as they were written."""

import json
import re
from collections.abc import Iterator
from typing import Any

from knn_gui import limits
from knn_gui.data.table import Reading
from knn_gui.messages import Code, Refusal
from knn_gui.reading.source import Line, Source
from knn_gui.work import Work

_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:')
_SPACE = re.compile(r"\s*")


def is_json(name: str, head: list[str]) -> bool:
    return name.lower().endswith((".json", ".jsonl", ".ndjson")) or _START.match("".join(head)[:1000]) is not None


def read_json(text: str, reading: Reading, work: Work) -> Source:
    try:
        records = [_flat(record) for record in _records(list(_documents(text, work)))]
    except json.JSONDecodeError as fault:
        raise Refusal(Code.BAD_JSON(line=fault.lineno)) from fault
    except RecursionError as fault:
        raise Refusal(Code.NOT_RECORDS()) from fault
    names = list(dict.fromkeys(name for record in records for name in record))
    limits.check_shape(len(records), len(names))

    def lines() -> Iterator[Line]:
        yield 0, names
        for number, record in enumerate(records, 1):
            yield number, [record.get(name, "") for name in names]

    return Source(lines(), len(records), Reading(True, None, reading.decimal or ".", reading.encoding), {})


def _documents(text: str, work: Work) -> Iterator[Any]:
    def checked(record: dict[str, Any]) -> dict[str, Any]:
        work.check()
        return record

    decoder, place = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, object_hook=checked), 0
    while (space := _SPACE.match(text, place)) and space.end() < len(text):
        document, place = decoder.raw_decode(text, space.end())
        yield document


def _records(documents: list[Any]) -> list[dict[str, Any]]:
    """One on each line, or a list, which may be the only list of records in an object."""

    def are_records(value: Any) -> bool:
        return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)

    found: Any = documents
    if len(documents) == 1 and isinstance(documents[0], list):
        found = documents[0]
    elif len(documents) == 1 and isinstance(documents[0], dict):
        lists = [value for value in documents[0].values() if are_records(value)]
        nested = all(isinstance(value, list | dict) for value in documents[0].values())
        found = lists[0] if len(lists) == 1 else None if nested else documents
    if not are_records(found):
        raise Refusal(Code.NOT_RECORDS())
    return list(found)


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    cells: dict[str, str] = {}
    for name, value in record.items():
        if isinstance(value, dict):
            cells |= _flat(value, f"{prefix}{name}.")
        elif isinstance(value, list):
            cells |= _flat({str(number): item for number, item in enumerate(value, 1)}, f"{prefix}{name}.")
        else:
            cells[prefix + name] = "" if value is None else json.dumps(value) if isinstance(value, bool) else value
    return {name: cell.replace("\0", "") for name, cell in cells.items()}
