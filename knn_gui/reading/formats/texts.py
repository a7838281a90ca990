"""A file with one text on each line, commas and all."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from knn_gui.data.media.words import count_words
from knn_gui.data.table import Declared, Kind, Reading, Table, name_key
from knn_gui.data.values.numbers import is_number
from knn_gui.messages import Code
from knn_gui.reading.formats.delimited.splitting import ALIGNED, DELIMITERS, SNIFFED_LINES, SPACE, sniffed_rows
from knn_gui.reading.source import Line, Source

NO_SEPARATOR = "none"
USUAL_NAME = "text"
MOST = 0.75  # of the lines
LEAST_WORDS, LONGEST_JUDGED = 3, 300
_HEADER = re.compile(
    r"((customer|user|full|raw)[\W_])?(text|message|comment|review|question|sentence|tweet|post|note|feedback|answer"
    r"|description|title|headline|subject|body|content|utterance|request|response|complaint|ticket|email)s?([\W_]text)?"
    r"|query|queries|文本|内容|消息|评论|问题|留言",
    re.IGNORECASE,
)
# A spreadsheet wraps a cell in quotes if it holds a comma, a quote or a line break. Any other is part of the text.
_CELL = re.compile(r'^(?:"((?:[^"]|"")*+)"[ \t]*|(.*))$', re.MULTILINE)
_ONE_LINE_CELL = re.compile(r'^(?:"((?:[^"\n]|"")*+)"[ \t]*|(.*))$', re.MULTILINE)
_PUNCTUATION = re.compile(r"[,;:] |，|(?<=\d)[,:](?=\d)|  +")  # separators, where prose has them too


def holds_texts(head: list[str]) -> bool:
    """Whether most lines are prose, and no separator cuts them into a table."""
    lines = [line for line in head if line.strip()][:SNIFFED_LINES]
    below = lines[1:] or lines  # The first may be a name.
    if not below or sum(map(_is_prose, below)) < 0.6 * len(below):
        return False
    return not any(_is_table(lines, delimiter) for delimiter in DELIMITERS)


def read_texts(name: str, text: str, reading: Reading, first: Table | None) -> Source:
    cells = list(_cells(text, _CELL if name.lower().endswith(".csv") else _ONE_LINE_CELL))
    top = cells[0][1][0].strip() if cells else ""
    header, notices = reading.header, []
    if header is None:
        is_known = first is not None and name_key(top) in map(name_key, first.names)
        header = is_known or bool(_HEADER.fullmatch(top))
        if not header and re.fullmatch(r"\w+( \w+)?", top) and count_words(top) < LEAST_WORDS:
            notices.append(Code.UNSURE_NO_HEADER())
    lines = cells if header else [(0, [USUAL_NAME]), *cells]
    used = replace(reading, header=header, delimiter=NO_SEPARATOR)
    return Source(iter(lines), len(lines), used, {0: Declared(Kind.TEXT)}, notices=tuple(notices))


def _cells(text: str, pattern: re.Pattern[str]) -> Iterator[Line]:
    for number, found in enumerate(pattern.finditer(text), 1):
        cell = found[2] if found[1] is None else found[1].replace('""', '"')
        if cell.strip():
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
    width, count = Counter(map(len, cut)).most_common(1)[0]
    is_even = count >= MOST * len(rows)
    if delimiter == SPACE:
        return is_even and any(_is_a_column([row[at] for row in cut if len(row) == width], True) for at in (0, -1))
    bare = (_PUNCTUATION.sub(" ", line) for line in lines[len(lines) // 4 :])
    if delimiter not in (ALIGNED, ":") and sum(delimiter in line for line in bare) >= MOST * len(rows):
        return True
    # A text with stray separators of its own still has its class at the end.
    ends = (0, -1) if is_even else () if delimiter == ":" else (-1,)
    return any(_is_a_column([row[at] for row in cut], is_even) for at in ends)


def _is_a_column(cells: list[str], is_even: bool) -> bool:
    """Rather than the first or last words of sentences."""
    if sum(map(is_number, cells)) >= MOST * len(cells):
        return True
    is_short = sum(count_words(cell[:LONGEST_JUDGED]) < LEAST_WORDS for cell in cells) >= MOST * len(cells)
    return is_short and (is_even or 2 * len(set(cells)) <= len(cells))
