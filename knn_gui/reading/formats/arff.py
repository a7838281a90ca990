"""Weka's ARFF, dense or sparse, and KEEL's variant of it. Cells stay text, so class names stay as written."""

import re
from collections.abc import Iterator
from dataclasses import replace

from knn_gui.data.table import Declared, Kind, Reading
from knn_gui.messages import Code, Message, Refusal
from knn_gui.reading.source import Line, Source

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_ROLE = re.compile(r"@(input|output)s?\s+(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^\s,{{}}%]+")
_UNCOMMENTED = re.compile(rf"(?:{_QUOTED}|[^%])*")
_WEIGHT = re.compile(r",?\s*\{\s*[\d.eE+-]+\s*\}$")
# Java's letters for the parts of a date, longest first.
_DATE_PARTS = {
    "yyyy": "%Y",
    "yy": "%y",
    "MM": "%m",
    "M": "%m",
    "dd": "%d",
    "d": "%d",
    "HH": "%H",
    "H": "%H",
    "mm": "%M",
}
_DATE_PARTS |= {"ss": "%S", "SSS": "%f", "Z": "%z", "XXX": "%z"}
_KINDS = {"numeric": Kind.NUMBER, "real": Kind.NUMBER, "integer": Kind.NUMBER, "date": Kind.DATE, "string": None}


def is_arff(head: list[str]) -> bool:
    statements = (line.strip().lower() for line in head)
    return next((line for line in statements if line and not line.startswith("%")), "").startswith("@relation")


def read_arff(text: Iterator[str], line_count: int, reading: Reading) -> Source:
    stripped = ((number, _uncommented(line)) for number, line in enumerate(text, 1))
    statements = ((number, line) for number, line in stripped if line and not line.startswith("%"))
    names: list[str] = []
    zeros: list[str] = []  # what a sparse row means by leaving a cell out
    declared: dict[int, Declared] = {}
    roles: dict[str, list[str]] = {}  # KEEL's lists of the inputs and the outputs
    for number, line in statements:
        if line.lower().startswith("@data"):
            break
        if line.lower().startswith("@relation"):
            continue
        if role := _ROLE.fullmatch(line):
            listed = [_unquoted(name.strip()) for name in role[2].split(",")]
            listed = listed if set(listed) <= set(names) else _values(role[2])
            if not listed or not set(listed) <= set(names):
                raise Refusal(Code.BAD_ARFF(line=number))
            roles.setdefault(role[1].lower(), []).extend(listed)
            continue
        match = _ATTRIBUTE.fullmatch(line)
        kind = re.split(r"\W", match[2].lower())[0] if match else ""
        if match is None or not (match[2].startswith("{") or kind in _KINDS):
            raise Refusal(Code.BAD_ARFF(line=number))
        declared[len(names)] = Declared(_KINDS.get(kind, Kind.CATEGORY), date_format=_date_format(kind, match[2]))
        names.append(_unquoted(match[1]))
        zeros.append("0" if kind else [*_values(match[2]), ""][0])

    found: list[Message] = []

    def lines() -> Iterator[Line]:
        yield 0, names
        for number, weighted in statements:
            line = _WEIGHT.sub("", weighted) if weighted.endswith("}") else weighted
            if line != weighted and not found:
                found.append(Code.ROW_WEIGHTS())
            cells = _spread(_values(line), zeros) if line.startswith("{") else _dense(line, len(names))
            if len(cells) != len(names):
                raise Refusal(Code.BAD_ARFF(line=number))
            yield number, cells

    declared = {at: _with_role(declared[at], name, roles) for at, name in enumerate(names)}
    used = Reading(True, None, ".", reading.encoding)
    return Source(lines(), line_count, used, declared, found=found, missing=("<null>",))


def _with_role(declared: Declared, name: str, roles: dict[str, list[str]]) -> Declared:
    """Of several outputs the first is predicted. The others are no features either."""
    outputs = roles.get("output", [])
    if name in outputs:
        return replace(declared, is_class=name == outputs[0], ignored=name != outputs[0])
    return replace(declared, ignored="input" in roles and name not in roles["input"] and bool(outputs))


def _uncommented(line: str) -> str:
    return (match[0] if "%" in line and (match := _UNCOMMENTED.match(line)) else line).strip()


def _date_format(kind: str, declaration: str) -> str | None:
    """None where the format has words in it, which are left to the usual reader of dates."""
    java = _unquoted(declaration[len(kind) :].strip())
    runs = [match[0] for match in re.finditer(r"'[^']*'|([A-Za-z])\1*|.", java)]
    if kind != "date" or not runs or any(run.isalpha() and run not in _DATE_PARTS for run in runs):
        return None
    return "".join(_DATE_PARTS.get(run, run.strip("'")) for run in runs)


def _dense(line: str, width: int) -> list[str]:
    cells = _values(line)
    # Names with spaces should be quoted, but often are not.
    return cells if len(cells) == width else [_unquoted(cell.strip()) for cell in line.split(",")]


def _spread(pairs: list[str], zeros: list[str]) -> list[str]:
    cells = list(zeros)
    try:
        for position, value in zip(pairs[::2], pairs[1::2], strict=True):
            cells[int(position)] = value
    except (ValueError, IndexError):
        return []
    return cells


def _values(text: str) -> list[str]:
    return [_unquoted(value) for value in _VALUE.findall(text) if not value.startswith("%")]


def _unquoted(value: str) -> str:
    if not value.startswith(("'", '"')):
        return value
    return re.sub(r"\\(.)", lambda escape: {"n": "\n", "t": "\t", "r": "\r"}.get(escape[1], escape[1]), value[1:-1])
