"""A column's cells as they were written, packed so that millions of them cost little."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from knn_gui.arrays import Ints, blocks

END = "\0"
# Python holds its lock while it splits or converts a page, so a page must take well under a frame.
PAGE = 16_384


class Cells:
    """UTF-8 text with a NUL after every cell."""

    def __init__(self, packed: bytes) -> None:
        self.packed = packed

    @staticmethod
    def pack(cells: Iterable[str]) -> bytes:
        return END.join([*cells, ""]).encode(errors="replace")

    @cached_property
    def starts(self) -> Ints:
        """Where each cell begins in `packed`, and then where the next would."""
        ends = np.flatnonzero(np.frombuffer(self.packed, np.uint8) == 0)
        return np.concatenate([[0], ends + 1]).astype(np.int32)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> str:
        return self.packed[self.starts[row] : self.starts[row + 1] - 1].decode()

    def __iter__(self) -> Iterator[str]:
        for page in self.pages():
            yield from page

    def between(self, rows: slice) -> list[str]:
        return self.packed[self.starts[rows.start] : self.starts[rows.stop] - 1].decode().split(END)

    def pages(self) -> Iterator[list[str]]:
        return map(self.between, blocks(len(self), PAGE))

    def sample(self, size: int) -> list[str]:
        """Up to `size` cells from all over the column, without surrounding spaces."""
        rows = np.linspace(0, len(self) - 1, min(size, len(self)), dtype=int)
        bounds = zip(self.starts[rows].tolist(), self.starts[rows + 1].tolist(), strict=True)
        return [self.packed[start : end - 1].decode().strip() for start, end in bounds]

    def without(self, marks: Sequence[str]) -> "Cells":
        """With the cells that are one of the marks emptied. The mark -999 also stands for -999.0."""
        if not self.holds(*marks):
            return self
        spellings = [rf"{mark}(?:[.,]0*)?" if re.fullmatch(r"-?\d+", mark) else re.escape(mark) for mark in marks]
        return self.rewritten(re.compile(rf"(?<![^\0]) *(?:{'|'.join(spellings)}) *(?=\0)".encode()), b"")

    def rewritten(self, pattern: re.Pattern[bytes], replacement: bytes) -> "Cells":
        pages = (self.packed[self.starts[rows.start] : self.starts[rows.stop]] for rows in blocks(len(self), PAGE))
        return Cells(b"".join(pattern.sub(replacement, page) for page in pages))

    def holds(self, *marks: str) -> bool:
        return any(mark.encode() in self.packed for mark in marks)
