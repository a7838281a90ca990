"""Where a table starts: which of a file's first lines are titles, which is the header, and what that names."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from knn_gui.data.guessing import is_class_name
from knn_gui.data.values.cells import Cells
from knn_gui.data.values.dates import is_date
from knn_gui.data.values.numbers import is_missing, is_number, read_number
from knn_gui.data.values.units import is_unit
from knn_gui.messages import Code, Message
from knn_gui.reading.source import Line

# What a laboratory writes where a number belongs.
_NO_READING = re.compile(r"[<>≤≥~]=?\s*[\d.,]+|[\d.,]+\+|n\.?d\.?|bdl|<?lo[dq]|trace|[.*]|-+", re.IGNORECASE)
MOST_TITLES = 40
JUDGED_COLUMNS = 60


@dataclass(frozen=True)
class Layout:
    header: list[str] | None
    start: int  # the position, among the lines, of the first data row
    width: int
    numeric: list[int]  # some of the columns that hold numbers or dates
    skipped: list[int]
    notices: list[Message]


class HeaderGuess(NamedTuple):
    is_header: bool
    is_sure: bool


def find_layout(lines: list[Line], header: bool | None) -> Layout:
    """`lines` are the first few hundred that hold anything. `header` is None to guess."""
    rows = [cells for _, cells in lines]
    body = rows[min(MOST_TITLES, len(rows) // 2) :]
    width = max(Counter(map(len, body)).items(), key=lambda pair: (pair[1], pair[0]))[0]
    body = [row for row in body if len(row) == width]
    judged = sorted({*range(min(width, JUDGED_COLUMNS)), width - 1})
    numeric = [column for column in judged if _holds_numbers([row[column] for row in body[-40:]])]
    typical = sorted(map(_filled, body))[len(body) // 2]

    # Above the first row with numbers where they belong stand the titles, the header, and perhaps a row of units.
    top = range(min(MOST_TITLES, len(rows)))
    start = next((at for at in top if not _is_title(rows[at], numeric, typical) and _fits(rows[at], numeric)), 0)
    above = [
        at for at in range(start) if not _is_title(rows[at], numeric, typical) or _names(rows[at]) >= width - 1 > 1
    ]
    while above and above[-1] == start - 1 and not (header and len(above) == 1):
        if not _is_data_with_words(rows[start - 1], rows[start:], numeric, judged, [rows[at] for at in above[:-1]]):
            break
        start = above.pop()
    notices: list[Message] = []
    if above:
        naming = [at for at in above if at == above[0] or not _are_units(rows[at], numeric)]
        names_at: int | None = max(
            naming, key=lambda at: (min(_names(rows[at]), width), -abs(len(rows[at]) - width), at)
        )
        if header is False:
            names_at, start = None, above[0]
    else:
        if header is None:
            guess = _guess_header(rows[start], rows[start + 1 :], numeric, judged)
            header = guess.is_header
            if not guess.is_sure:
                notices.append(Code.UNSURE_HEADER() if header else Code.UNSURE_NO_HEADER())
        names_at, start = (start, start + 1) if header else (None, start)
    skipped = [lines[at][0] for at in range(start) if at != names_at]
    names = None if names_at is None else [" ".join(name.split()) for name in rows[names_at]]
    if names and names[0].startswith(("#", "%")) and len(names) > width and len(names[0]) == 1:
        names = names[1:]  # numpy writes its header as a comment
    return Layout(names, start, width, numeric, skipped, notices)


def is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _names(row: list[str]) -> int:
    return len({cell.strip() for cell in row} - {""})


def _are_units(row: list[str], numeric: list[int]) -> bool:
    cells = [row[column] for column in numeric if column < len(row) and row[column].strip()]
    return bool(cells) and 2 * sum(map(is_unit, cells)) >= len(cells)


def _holds_numbers(cells: list[str]) -> bool:
    filled = [cell for cell in cells if not is_missing(cell)]
    return 2 * sum(map(is_value, filled)) > len(filled)


def _is_title(row: list[str], numeric: list[int], typical: int) -> bool:
    """A comment, or a line too sparse to be a row of the table that does not look like one either."""
    if re.match(r"\s*(#|%|//|;;)", row[0]) and not is_missing(row[0]) and len(row) < typical:
        return True
    cells = {column: cell for column, cell in enumerate(row) if not is_missing(cell)}
    sparse = 2 * _filled(row) <= typical or (typical == 3 and _filled(row) == 2 and row[0].strip().endswith(":"))
    in_place = all(is_value(cell) == (column in numeric) for column, cell in cells.items() if column < JUDGED_COLUMNS)
    return sparse and not (in_place and any(column in numeric for column in cells) and len(row) >= typical)


def _fits(row: list[str], numeric: list[int]) -> bool:
    cells = [row[column] for column in numeric if column < len(row)]
    words = sum(not is_value(cell) and not is_missing(cell) for cell in cells)
    return not numeric or (bool(cells) and 2 * words < len(cells))


def _is_data_with_words(
    row: list[str], rest: list[list[str]], numeric: list[int], judged: list[int], earlier: list[list[str]]
) -> bool:
    """Whether a row with words where numbers belong is the first row of data, rather than names or units."""
    cells = [row[column].strip() for column in numeric if column < len(row)]
    has_number, has_mark = any(map(is_value, cells)), any(map(_NO_READING.fullmatch, cells))
    texts = [column for column in judged if column not in numeric and column < len(row) and row[column].strip()]
    below = [{other[column].strip() for other in rest if column < len(other) and other != row} for column in texts]
    is_member = any(row[column].strip() in values for column, values in zip(texts, below, strict=True))
    if any(map(is_class_name, row)) and not is_member:
        return False
    if any(_names(other) >= _names(row) - 1 for other in earlier):  # One of those is the header.
        return has_number or is_member or (has_mark and all(map(_NO_READING.fullmatch, cells)))
    return has_number + has_mark + is_member >= 2


def _are_positions(first: list[str], rest: list[list[str]], numeric: list[int]) -> bool:
    """Whether the first row's numbers are names such as wavelengths: in order, and unlike the values below them."""
    names, outside = [], 0
    for column in numeric:
        cells = [read_number(row[column]) if column < len(row) else None for row in (first, *rest[:100])]
        if (name := cells[0]) and len(values := [number.value(".") for number in cells[1:] if number]) > 2:
            low, high = min(values), max(values)
            names.append(name.value("."))
            outside += not 2 * low - high <= names[-1] <= 2 * high - low
    ordered = sorted(set(names))
    return len(names) > 2 and names in (ordered, ordered[::-1]) and outside >= 0.75 * len(names)


def _guess_header(first: list[str], rest: list[list[str]], numeric: list[int], judged: list[int]) -> HeaderGuess:
    """Whether a row that could be data is the header after all."""
    words = strangers = members = 0
    for column in (column for column in judged if column < len(first) and not is_missing(first[column])):
        cell = first[column].strip().casefold()
        below = Counter(row[column].strip().casefold() for row in rest if column < len(row))
        if column in numeric:
            words += not is_value(cell)
        elif cell in below:
            members += 1
        else:
            strangers += 2 * len(below) <= below.total()
    named = any(map(is_class_name, first))
    numbers = [first[column].strip() for column in numeric if column < len(first) and is_number(first[column])]
    if _count_up(numbers) and (strangers or words or (len(numbers) > 2 and numbers[0] == "0" and not members)):
        return HeaderGuess(is_header=True, is_sure=named)
    if not members and _are_positions(first, rest, numeric):
        return HeaderGuess(is_header=True, is_sure=bool(named or strangers or words))
    if members and named and strangers:
        return HeaderGuess(is_header=True, is_sure=False)
    if members:
        return HeaderGuess(is_header=False, is_sure=members >= strangers + words)
    if not numeric:
        is_sure = named or strangers > 1
        return HeaderGuess(is_header=is_sure or _names(first) == len(first), is_sure=is_sure)
    if named or (words and strangers):
        return HeaderGuess(is_header=True, is_sure=named)
    # A first row that is the only one of its class, as in a table sorted by class, is rare enough to mention.
    return HeaderGuess(is_header=False, is_sure=not words and not (strangers and len(rest) > 20))


def _count_up(numbers: list[str]) -> bool:
    """Whether these are names such as 0, 1, 2 or 2019, 2020."""
    if len(numbers) < 2 or not all(number.isdecimal() and len(number) < 6 for number in numbers):
        return False
    return [int(number) - int(numbers[0]) for number in numbers] == list(range(len(numbers)))


def name_columns(layout: Layout, columns: list[Cells]) -> tuple[list[str | None], list[Message]]:
    """A different name for each column, or None where the file gives it none."""
    names = list(layout.header or [])
    notices = []
    if names and len(names) == len(columns) - 1 and any(columns[-1].sample(200)):
        first = _first_is_unnamed(names, columns, layout)
        names.insert(0 if first else len(names), "")
        notices.append(Code.HEADER_SHORT(column=1 if first else len(names)))
    elif extra := [name for name in names[layout.width :] if name]:
        notices.append(Code.HEADER_LONG(columns=extra))
    names += [""] * (len(columns) - len(names))

    unique: list[str | None] = []
    taken = set(names)
    seen = set()
    for name in names:
        if name and name in seen:
            name = next(other for copy in range(2, len(names) + 2) if (other := f"{name} ({copy})") not in taken)
        unique.append(name or None)
        seen.add(name)
        taken.add(name)
    if renamed := [new for new, old in zip(unique, names, strict=True) if new and new != old]:
        notices.append(Code.SAME_NAMES(columns=renamed))
    return unique, notices


def _first_is_unnamed(names: list[str], columns: list[Cells], layout: Layout) -> bool:
    """R leaves its row names unnamed, in the first column. Otherwise people forget to name the class, in the last."""
    if is_class_name(names[-1]):
        return True
    first = columns[0].sample(200)
    counts_rows = len(set(first)) == len(first) and all(map(str.isdecimal, first)) and first[0] in ("0", "1")
    return 0 not in layout.numeric or counts_rows or len(set(first)) < min(20, len(set(columns[-1].sample(200))) / 2)
