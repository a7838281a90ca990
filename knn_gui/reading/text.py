"""Bytes to lines of text."""

import io
import re
from collections.abc import Iterator
from itertools import chain

from charset_normalizer import from_bytes

from knn_gui.arrays import blocks
from knn_gui.messages import Code, Message, Refusal

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "cp1252", "cp932", "cp949", "cp1251"]
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
# A byte-order mark can sit mid-file where files were joined; Ctrl-Z ends files from DOS.
_INVISIBLE = re.compile("[\ufeff\u200b\x1a]")


def choose_encoding(content: bytes) -> tuple[str, tuple[Message, ...]]:
    """With a notice unless it is Unicode, since a short file is valid in several encodings."""
    fitting = from_bytes(content, cp_isolation=ENCODINGS, threshold=2.0, preemptive_behaviour=False)
    # Other text is hardly ever valid UTF-8 by accident, but the library's own order can rank "élevé" as Chinese.
    best = min(fitting, key=lambda match: not (match.encoding == "utf_8" and match.multi_byte_usage), default=None)
    if best is None:
        raise Refusal(Code.BINARY())
    if best.encoding.startswith("utf") or content.isascii():
        return best.encoding, ()
    others = [match.encoding for match in fitting if match is not best and not match.encoding.startswith("utf")]
    return best.encoding, (Code.GUESSED_ENCODING(encoding=best.encoding, others=others or ["–"]),)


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
