"""Bytes to lines of text."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain

from knn_gui import limits
from knn_gui.arrays import blocks
from knn_gui.messages import Code, Refusal

_UNICODE = ("ascii", "utf-8", "utf-8-sig")
_EAST_ASIAN = ("gb18030", "big5", "cp932", "cp949")
# With every encoding that there is to choose from, a table's few words are taken for rare ones more often.
OF_FILES = (*_UNICODE, "utf-16", "utf-16-le", "utf-16-be", *_EAST_ASIAN, *(f"cp{page}" for page in range(1250, 1255)))
OF_ZIP_NAMES = (*_UNICODE, *_EAST_ASIAN, "cp850", "cp852", "cp857", "cp866")  # Windows zips with DOS's code pages.
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
# A byte-order mark can sit mid-file where files were joined; Ctrl-Z ends files from DOS.
_INVISIBLE = re.compile("[\ufeff\u200b\x1a]")


def detect_encoding(content: bytes, among: Sequence[str]) -> str | None:
    """None if it is no text in any of them. It looks at all of the content, since the first accent may come late."""
    import chardet

    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=among, no_match_encoding=None)
    return found["encoding"]


def text_lines(content: bytes, encoding: str) -> Iterator[str]:
    return chain.from_iterable(_pages(content, encoding))


def _pages(content: bytes, encoding: str) -> Iterator[list[str]]:
    try:
        stream = io.TextIOWrapper(io.BytesIO(content), encoding)
        for number, lines in enumerate(iter(lambda: stream.readlines(100_000), [])):
            text = "".join(lines)
            if "\0" in text or (number == 0 and any(map(_CONTROL.search, lines[:100]))):
                raise Refusal(Code.BINARY())
            yield lines if text.isascii() and "\x1a" not in text else [_INVISIBLE.sub("", line) for line in lines]
    except (UnicodeError, LookupError) as fault:
        raise Refusal(Code.WRONG_ENCODING(encoding=encoding)) from fault


def count_lines(content: bytes) -> int:
    end = b"\n" if b"\n" in content else b"\r"
    return sum(content.count(end, part.start, part.stop) for part in blocks(len(content), 1_000_000)) + 1


def check_line_lengths(content: bytes) -> None:
    """Cutting a line into cells takes twenty times its size."""
    start, most = 0, limits.LINE_MEGABYTES * 1_000_000
    while start + most < len(content):
        end = max(content.rfind(mark, start, start + most + 1) for mark in (b"\n", b"\r"))
        if end < 0:
            line = count_lines(content[:start])
            raise Refusal(Code.HUGE_LINE(line=line, limit=limits.LINE_MEGABYTES, columns=limits.COLUMNS))
        start = end + 1
