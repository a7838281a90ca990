"""Words as one line that the user's shell passes on as they are. On Windows it may be cmd or PowerShell."""

import re
import shlex
import sys

_PLAIN = re.compile(r"[\w.:\\/=-]*")
_VARIABLE_MARK = re.compile(r"([$%])")


def command_line(words: list[str], windows: bool = sys.platform == "win32") -> str:
    if not windows:
        return shlex.join(words)
    joined: list[str] = []
    for word in words:
        if _VARIABLE_MARK.search(word) and joined and re.fullmatch(r"--[\w-]+", joined[-1]):
            joined[-1] += f"={word}"  # PowerShell joins the pieces of a word only if the first has no quotes.
        else:
            joined.append(word)
    return " ".join(map(_for_windows, joined))


def _for_windows(word: str) -> str:
    """PowerShell expands $name inside quotes and cmd %name%, but neither does where a quote follows the mark."""
    if word and _PLAIN.fullmatch(word):
        return word
    if not (_VARIABLE_MARK.search(word) or word.endswith("\\")):
        return _quoted(word)
    start = re.split(r"[^\w.:/=-]", word)[0]
    pieces = _VARIABLE_MARK.split(word.removeprefix(start))
    return start + "".join(piece if at % 2 else _quoted(piece) for at, piece in enumerate(pieces) if piece)


def _quoted(text: str) -> str:
    """A backslash before the last quote would escape it, so it goes behind."""
    inside = text.rstrip("\\")
    return '"' + inside.replace('"', '""') + '"' + text.removeprefix(inside)
