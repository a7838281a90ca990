"""Text cells as categories or classes: names as written, with spellings that differ only in case merged."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Ints
from knn_gui.data.values.cells import Cells

NONE = -1
LONGEST_CODE = 2


@dataclass(frozen=True, eq=False)
class Categories:
    names: tuple[str, ...]
    codes: Ints  # per row, a position in `names`, or NONE
    merged: tuple[str, ...] = ()  # spellings that were folded into a commoner one

    @staticmethod
    def of(cells: Cells) -> "Categories":
        """Every different text, in order of appearance."""
        code_of: dict[str, int] = {"": NONE, "?": NONE}
        parts = [np.empty(0, np.int32)]
        for page in cells.pages():
            here = {cell: code_of.setdefault(_tidy(cell), len(code_of) - 2) for cell in dict.fromkeys(page)}
            parts.append(np.fromiter(map(here.__getitem__, page), np.int32, len(page)))
        return Categories(tuple(code_of)[2:], np.concatenate(parts))

    def counts(self) -> Ints:
        return np.bincount(self.codes[self.codes != NONE], minlength=len(self.names))

    def without(self, marks: Collection[str]) -> "Categories":
        """With the rows of these names as missing."""
        is_kept = np.array([*(name not in marks for name in self.names), False])
        recode = np.where(is_kept, np.cumsum(is_kept) - 1, NONE).astype(np.int32)
        return Categories(tuple(name for name in self.names if name not in marks), recode[self.codes])

    def tidied(self, keep_case: bool) -> "Categories":
        """In natural order, and with letter case merged unless it is meant."""
        shown = {name: name for name in self.names}
        if self._folds(keep_case):
            commonest: dict[str, str] = {}
            for name, _ in Counter(dict(zip(self.names, self.counts().tolist(), strict=True))).most_common():
                shown[name] = commonest.setdefault(name.casefold(), name)
        names = sorted(set(shown.values()), key=natural_order)
        return self._recoded(names, shown)

    def extended(self, other: "Categories", keep_case: bool, are_classes: bool = False) -> "Categories":
        """The other's rows under these names, with the names that only it has added at the end.

        A new name is the one known name that it differs from only in a closing full stop, in width or in case.
        Short codes keep their case unless they are classes.
        """
        fold = str.casefold if self._folds(keep_case) else str
        known = {fold(name): name for name in self.names}
        loosely = str.casefold if are_classes and not keep_case else fold
        by_value: dict[float | None, list[str]] = {}
        by_letters: dict[str, list[str]] = {}
        for name in self.names:
            by_value.setdefault(_value(name), []).append(name)
            by_letters.setdefault(loosely(_letters(name)), []).append(name)
        # 1.0 is the class 1, unless the names are codes: the table has 01 beside 1, or this file uses both.
        theirs = Counter(map(_value, other.names))
        shown = {}
        for name in other.names:
            value = _value(name)
            same = by_value.get(value, []) if value is not None else by_letters.get(loosely(_letters(name)), [])
            is_alias = fold(name) not in known and len(same) == 1 and not (_is_padded(name) and theirs[value] > 1)
            shown[name] = same[0] if is_alias else known.setdefault(fold(name), name)
        return other._recoded(list(known.values()), shown)

    def in_order(self, names: list[str]) -> "Categories":
        return self._recoded(names, {name: name for name in self.names})

    def lookalikes(self) -> list[str]:
        """Names that differ from another only in a closing full stop, in spaces, or in the width of their letters."""
        bare = ["".join(_letters(name).split()) for name in self.names]
        counts = Counter(bare)
        return [name for name, letters in zip(self.names, bare, strict=True) if counts[letters] > 1]

    def _folds(self, keep_case: bool) -> bool:
        # Short words of a script without case, such as 好瓜, are the same either way.
        return not keep_case and any(len(name) > LONGEST_CODE for name in self.names)

    def _recoded(self, names: list[str], shown: dict[str, str]) -> "Categories":
        position = {name: code for code, name in enumerate(names)}
        recode = np.array([*(position[shown[name]] for name in self.names), NONE], np.int32)
        return Categories(tuple(names), recode[self.codes], tuple(name for name in shown if shown[name] != name))


def _value(name: str) -> float | None:
    """What a name means as a number, with TRUE as 1 and FALSE as 0."""
    if re.fullmatch(r"[-+]?\d{1,15}([.,]0*|\.\d+)?", name):
        return float(name.replace(",", "."))
    return {"true": 1.0, "false": 0.0}.get(name.casefold())


def _letters(name: str) -> str:
    return unicodedata.normalize("NFKC", name).rstrip(".。")


def _is_padded(name: str) -> bool:
    return re.match(r"0\d", name) is not None


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).replace("\N{NO-BREAK SPACE}", " ").strip()


def natural_order(name: str) -> tuple[list[tuple[str, int]], str]:
    """Sorts "class 2" before "class 10"."""
    return [(text, int(digits or -1)) for text, digits in re.findall(r"(\D*)(\d{0,18})", name.casefold())], name
