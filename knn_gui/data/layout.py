"""Where a table starts: which of a file's first lines are titles, which is the header, and how wide it is."""

import re
from collections import Counter
from dataclasses import dataclass

from knn_gui.data.dates import is_date
from knn_gui.data.formats.source import Line
from knn_gui.data.numbers import is_missing, is_number
from knn_gui.messages import Code, Message

CLASS_NAMES = (
    re.compile(r"(.*[\W_])?(class(es)?|labels?|target)|类别|分类|标签|类标|klasse|classe|clase", re.IGNORECASE),
    re.compile(r"species|diagnosis|outcome|variety|cultivar|survived|churn|class[\W_].*|种类|品种", re.IGNORECASE),
)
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
    notices: list[Message] = []
    if above:
        names_at: int | None = max(
            above, key=lambda at: (min(_names(rows[at]), width), -abs(len(rows[at]) - width), at)
        )
        if header is False:
            names_at, start = None, above[0]
    else:
        if header is None:
            header, sure = _is_header(rows[start], rows[start + 1 :], numeric, judged)
            if not sure:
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


def _is_header(first: list[str], rest: list[list[str]], numeric: list[int], judged: list[int]) -> tuple[bool, bool]:
    """Whether a row that could be data is the header after all, and whether that is certain."""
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
    named = any(pattern.fullmatch(cell.strip()) for pattern in CLASS_NAMES for cell in first)
    numbers = [first[column].strip() for column in numeric if column < len(first) and is_number(first[column])]
    if _count_up(numbers) and (strangers or words or (len(numbers) > 2 and numbers[0] == "0" and not members)):
        return True, named
    if members:
        return (True, False) if named and strangers else (False, members >= strangers + words)
    if not numeric:
        return (True, True) if named or strangers > 1 else (_names(first) == len(first), False)
    if named or (words and strangers):
        return True, named
    # A first row that is the only one of its class, as in a table sorted by class, is rare enough to mention.
    return False, not words and not (strangers and len(rest) > 20)


def _count_up(numbers: list[str]) -> bool:
    """Whether these are names such as 0, 1, 2 or 2019, 2020."""
    if len(numbers) < 2 or not all(number.isdecimal() and len(number) < 6 for number in numbers):
        return False
    return [int(number) - int(numbers[0]) for number in numbers] == list(range(len(numbers)))
