"""Finds the words of a text, in any script, by Unicode's properties of its characters."""

import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regex import Pattern

# Two families of scripts put no spaces between words. One ideograph says much, and one letter little.
_IDEOGRAPH = r"[[\p{Han}\p{Hiragana}\p{Katakana}ー]&&\p{L}]"
_UNSPACED_LETTER = r"[\p{Line_Break=Complex_Context}&&\p{L}]"  # Thai, Lao, Khmer and Burmese
_SPACED = rf"[[\p{{L}}\p{{N}}]--{_IDEOGRAPH}--{_UNSPACED_LETTER}]"
_SIGN = r"[\p{M}\u200c\u200d]"  # which belongs to the letter before it, as a vowel sign does in Hindi
_RUN = rf"{_SPACED}[{_SPACED}{_SIGN}]*"
_WORD = rf"{_RUN}(?:['’]{_RUN})?|(?P<ideograph>{_IDEOGRAPH}{_SIGN}*)+|(?P<letter>{_UNSPACED_LETTER}{_SIGN}*)+"
# For each: how many in a row stand in for a word, and about how many a true word has.
_STAND_INS = {"ideograph": (1, 2), "letter": (2, 3)}
_USUAL_LENGTH = {"ideograph": 2, "letter": 4}


@cache
def unicode_pattern(pattern: str) -> "Pattern[str]":
    """With Unicode's properties and sets of them, which `re` lacks. A table with no text never loads the library."""
    import regex

    return regex.compile(pattern, regex.V1)


def words_of(text: str) -> list[str]:
    text = folded(text)
    return [text[start:end] for start, end in word_spans(text)]


def word_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where there are no spaces, each short run of characters counts, and so the spans overlap."""
    for match in unicode_pattern(_WORD).finditer(text):
        if (family := match.lastgroup) is None:
            yield match.span()
            continue
        starts, ends = match.starts(family), match.ends(family)
        for length in sorted({min(length, len(starts)) for length in _STAND_INS[family]}):
            yield from zip(starts, ends[length - 1 :], strict=False)


def folded(text: str) -> str:
    """In small letters. Turkish pairs I with ı and İ with i, so all four count as one letter."""
    return unicodedata.normalize("NFC", text).casefold().replace("i\N{COMBINING DOT ABOVE}", "i").replace("ı", "i")


def count_words(text: str) -> int:
    """Roughly, and not counting numbers."""
    return sum(
        len(match.starts(family)) // _USUAL_LENGTH[family] if (family := match.lastgroup) else not match[0].isnumeric()
        for match in unicode_pattern(_WORD).finditer(text)
    )
