"""A file with one text on each line, commas and all."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from knn_gui.data.leaving_out import is_free_text
from knn_gui.data.media.words import count_words
from knn_gui.data.table import Declared, Kind, Reading, Table, name_key
from knn_gui.data.values.numbers import is_number
from knn_gui.messages import Code
from knn_gui.reading.formats.delimited.splitting import ALIGNED, DELIMITERS, SNIFFED_LINES, SPACE, sniffed_rows
from knn_gui.reading.source import Line, Source

NO_SEPARATOR = "none"
USUAL_NAME = "text"
MOST = 0.75  # of the lines
LEAST_WORDS, LONGEST_JUDGED, MOST_TITLES = 3, 300, 4
_HEADER = re.compile(
    r"((customer|user|full|raw)[\W_])?(text|message|comment|review|question|sentence|tweet|post|note|feedback|answer"
    r"|description|title|headline|subject|body|content|utterance|request|response|complaint|ticket|email)s?([\W_]text)?"
    r"|query|queries|文本|内容|消息|评论|问题|留言",
    re.IGNORECASE,
)
# A spreadsheet wraps a cell in quotes if it holds a comma, a quote or a line break. Any other is part of the text.
_CELL = re.compile(r'^(?:"((?:[^"]|"")*+)"[ \t]*|(.*))$', re.MULTILINE)
_ONE_LINE_CELL = re.compile(r'^(?:"((?:[^"\n]|"")*+)"[ \t]*|(.*))$', re.MULTILINE)
_UNPADDED_END = re.compile(r"[^,;\n]$", re.MULTILINE)
_PUNCTUATION = re.compile(r"[,;:] |，|(?<=\d)[,:](?=\d)|  +")  # separators, where prose has them too


def holds_texts(head: list[str], first: Table | None) -> bool:
    """Whether most lines are prose, and no separator cuts them into a table. A `first` file must have texts too."""
    lines = [line for line in _without_padding("".join(head)).splitlines(keepends=True) if line.strip()][:SNIFFED_LINES]
    below = lines[1:] or lines  # The first may be a name.
    if not below or sum(map(_is_prose, below)) < 0.6 * len(below):
        return False
    if first and not any(each.kind is Kind.TEXT or is_free_text(each, 2) for each in first.columns):
        return False
    # Beside a file of texts, only a tab or that file's own header makes a table of prose.
    if first and first.reading.delimiter == NO_SEPARATOR:
        top = [name_key(cell).strip('"') for cell in re.split("[,;|]", lines[0])]
        is_headed = len(top) > 1 and not set(top).isdisjoint(map(name_key, first.names))
        return not (is_headed or _is_table(lines, "\t"))
    return not any(_is_table(lines, delimiter) for delimiter in DELIMITERS)


def read_texts(name: str, text: str, reading: Reading, first: Table | None) -> Source:
    """A first line is the header only if it is a usual name for texts, or one of the `first` file's."""
    cells = list(_cells(_without_padding(text), _CELL if name.lower().endswith(".csv") else _ONE_LINE_CELL))
    known = set(map(name_key, first.names if first else ()))
    tops = [line[0].strip() for _, line in cells[:MOST_TITLES]]
    named = next((at for at, top in enumerate(tops) if name_key(top) in known or _HEADER.fullmatch(top)), None)
    header, notices = named is not None if reading.header is None else reading.header, []
    if header and named:
        notices.append(Code.SKIPPED_LINES(lines=[number for number, _ in cells[:named]]))
    elif (
        reading.header is None
        and not header
        and tops
        and re.fullmatch(r"\w+( \w+)?", tops[0])
        and not _is_prose(tops[0])
    ):
        notices.append(Code.UNSURE_NO_HEADER())
    lines = cells[named or 0 :] if header else [(0, [USUAL_NAME]), *cells]
    used = replace(reading, header=header, delimiter=NO_SEPARATOR)
    return Source(iter(lines), len(lines), used, {0: Declared(Kind.TEXT)}, notices=tuple(notices))


def _without_padding(text: str) -> str:
    """A spreadsheet ends every line with a separator for each empty column."""
    return text if _UNPADDED_END.search(text) else re.sub(r"[,;]+$", "", text, flags=re.MULTILINE)


def _cells(text: str, pattern: re.Pattern[str]) -> Iterator[Line]:
    for number, found in enumerate(pattern.finditer(text), 1):
        cell = found[2] if found[1] is None else found[1].replace('""', '"')
        if cell.strip() and not re.fullmatch(r"```\w*", cell):
            yield number, [cell.replace("\0", "")]


def _is_prose(line: str) -> bool:
    line = line[:LONGEST_JUDGED]
    pieces = line.split()
    is_spaced = len(pieces) >= LEAST_WORDS or not line.isascii()
    return is_spaced and 2 * sum(map(is_number, pieces[:20])) < len(pieces[:20]) and count_words(line) >= LEAST_WORDS


def _is_table(lines: list[str], delimiter: str) -> bool:
    rows = sniffed_rows(lines, delimiter)
    rows = rows[len(rows) // 4 :]  # below any title
    cut = [[cell.strip() for cell in row] for row in rows if len(row) > 1]
    if not cut or len(cut) < MOST * len(rows):
        return False
    bare = (_PUNCTUATION.sub(" ", line) for line in lines[len(lines) // 4 :])
    if delimiter not in (SPACE, ALIGNED, ":") and sum(delimiter in line for line in bare) >= MOST * len(rows):
        return True
    width, count = Counter(map(len, cut)).most_common(1)[0]
    if count >= MOST * len(rows):
        columns = list(zip(*(row for row in cut if len(row) == width), strict=True))
        repeating = sum(len(set(column)) < len(column) for column in columns)
        is_plain = 2 * repeating > width if delimiter == SPACE else all(map(_are_short, columns))
        return is_plain or any(map(_is_a_column, columns))
    # A text with stray separators of its own still has its class at one end. "Hello," begins only some lines.
    ends = (0, -1) if len(cut) == len(rows) else (-1,)
    return delimiter not in (SPACE, ":") and any(_is_a_column([row[at] for row in cut]) for at in ends)


def _is_a_column(cells: Sequence[str]) -> bool:
    """Of numbers or of a few names, rather than the first or last words of sentences."""
    return sum(map(is_number, cells)) >= MOST * len(cells) or (2 * len(set(cells)) <= len(cells) and _are_short(cells))


def _are_short(cells: Sequence[str]) -> bool:
    return sum(count_words(cell[:LONGEST_JUDGED]) < LEAST_WORDS for cell in cells) >= MOST * len(cells)
