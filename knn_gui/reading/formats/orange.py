"""Orange's headers: three lines of names, types and flags, or one line of names such as cD#species or Dc#species."""

import re
from dataclasses import replace
from itertools import chain, islice

from knn_gui.data.table import Declared, Kind
from knn_gui.reading.source import Source

_TYPES = {
    **dict.fromkeys(["c", "continuous", "n", "numeric"], Kind.NUMBER),
    **dict.fromkeys(["d", "discrete", "categorical", "s", "string", "text"], Kind.CATEGORY),
    **dict.fromkeys(["t", "time"], Kind.DATE),
}
_MISSING = ("~", ".", "NA", "nan")  # and ? and nothing, as everywhere
_STRINGS = {"s", "string", "text"}
_FLAGS = re.compile(r"((class|c|meta|m|ignore|i|weight|w|\S+=(\\ |\S)*)( +|$))*")
_PREFIX = re.compile(r"([cmiw][CDST]?|[CDST][cmiw]?)#(.+)")


def with_orange_header(source: Source, is_tab_file: bool) -> Source:
    """The source with its columns declared if it starts as Orange's files do, else as it was."""
    head = list(islice(source.lines, 3))
    rows = [[cell.strip() for cell in cells] for _, cells in head]
    if len(rows) == 3 and _are_types(rows[1], is_tab_file or _has_roles(rows[2])) and _are_flags(rows[2]):
        names = rows[0]
        types, flags = ([*row, *[""] * len(names)][: len(names)] for row in rows[1:])
        head = head[:1]
    elif len(rows) > 1 and _has_prefixes(rows[0], rows[1], is_tab_file):
        parts = list(map(_parts_of, rows[0]))
        flags, types, names = ([part[field] for part in parts] for field in range(3))
        head[0] = (1, names)
    else:
        return replace(source, lines=chain(head, source.lines))
    declared = dict(enumerate(map(_declared, types, flags)))
    reading = replace(source.reading, header=True)
    return replace(source, lines=chain(head, source.lines), declared=declared, reading=reading, missing=_MISSING)


def _parts_of(name: str) -> tuple[str, str, str]:
    """Its flag, which is a small letter; its type, which is a capital; and the name itself."""
    prefix, bare = match.groups() if (match := _PREFIX.fullmatch(name)) else ("", name)
    return "".join(filter(str.islower, prefix)), "".join(filter(str.isupper, prefix)), bare


def _has_prefixes(names: list[str], next_row: list[str], is_tab_file: bool) -> bool:
    """Elsewhere than in a .tab file, one C# could be a note, a language or an order number."""
    prefixed = [_parts_of(name) for name in names if _PREFIX.fullmatch(name)]
    if is_tab_file or any(map(_PREFIX.fullmatch, next_row)):
        return bool(prefixed) and is_tab_file
    return any(flag for flag, _, _ in prefixed) or sum(name[0].isalpha() for _, _, name in prefixed) > 1


def _are_flags(cells: list[str]) -> bool:
    return all(map(_FLAGS.fullmatch, cells))


def _has_roles(cells: list[str]) -> bool:
    return bool({"class", "meta", "ignore", "weight"} & set(cells))


def _are_types(cells: list[str], is_orange: bool) -> bool:
    # A type can also be the list of a category's values. With no other sign of Orange, c and d could be data.
    named = [cell for cell in cells if cell in _TYPES and (is_orange or len(cell) > 1)]
    return bool(named) and all(cell in _TYPES or not cell or " " in cell for cell in cells)


def _declared(kind: str, flags: str) -> Declared:
    words = set(flags.split())
    ignored = kind.lower() in _STRINGS or bool(words & {"meta", "m", "ignore", "i", "weight", "w"})
    return Declared(_TYPES.get(kind.lower(), Kind.CATEGORY if kind else None), bool(words & {"class", "c"}), ignored)
