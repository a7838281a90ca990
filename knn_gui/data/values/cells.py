"""A column's cells as they were written, packed so that millions of them cost little."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from knn_gui.arrays import Ints, blocks

END = "\0"
# Python holds its lock while it splits or converts a page, so a page must take well under a frame.
PAGE = 16_384


STRIDE = 16  # Where every cell begins would take more room than most cells do, so only that of some is kept.


class Cells:
    """UTF-8 text with a NUL after every cell."""

    def __init__(self, packed: bytes) -> None:
        self.packed = packed

    @staticmethod
    def pack(cells: Iterable[str]) -> bytes:
        return END.join([*cells, ""]).encode(errors="replace")

    @cached_property
    def _outline(self) -> tuple[int, Ints]:
        """How many cells there are; and where every STRIDE-th begins, and then where they end."""
        starts = starts_in(self.packed)
        return len(starts) - 1, np.append(starts[:-1:STRIDE], starts[-1]).astype(np.int32)

    def __len__(self) -> int:
        return self._outline[0]

    def __getitem__(self, row: int) -> str:
        count, starts = self._outline
        if not 0 <= row < count:
            raise IndexError(row)
        stride, place = divmod(row, STRIDE)
        return self.packed[starts[stride] : starts[stride + 1]].split(b"\0")[place].decode()

    def __iter__(self) -> Iterator[str]:
        for page in self.pages():
            yield from page

    def between(self, rows: slice) -> list[str]:
        return self.packed_between(rows)[:-1].decode().split(END)

    def packed_between(self, rows: slice) -> bytes:
        return self.packed[self._start_of(rows.start) : self._start_of(rows.stop)]

    def pages(self) -> Iterator[list[str]]:
        return map(self.between, blocks(len(self), PAGE))

    def sample(self, size: int) -> list[str]:
        """Up to `size` cells from all over the column, without surrounding spaces."""
        rows = np.linspace(0, len(self) - 1, min(size, len(self)), dtype=int)
        cells = self.between(slice(0, len(self))) if 0 < len(self) <= STRIDE * size else self
        return [cells[row].strip() for row in rows.tolist()]

    def without(self, marks: Sequence[str]) -> "Cells":
        """With the cells that are one of the marks emptied. The mark -999 also stands for -999.0."""
        if not self.holds(*marks):
            return self
        spellings = [rf"{mark}(?:[.,]0*)?" if re.fullmatch(r"-?\d+", mark) else re.escape(mark) for mark in marks]
        return self.rewritten(re.compile(rf"(?<![^\0]) *(?:{'|'.join(spellings)}) *(?=\0)".encode()), b"")

    def rewritten(self, pattern: re.Pattern[bytes], replacement: bytes) -> "Cells":
        pages = map(self.packed_between, blocks(len(self), PAGE))
        return Cells(b"".join(pattern.sub(replacement, page) for page in pages))

    def holds(self, *marks: str) -> bool:
        return any(mark.encode() in self.packed for mark in marks)

    def _start_of(self, row: int) -> int:
        stride, place = divmod(row, STRIDE)
        start = int(self._outline[1][stride])
        for _ in range(place):
            start = self.packed.index(0, start) + 1
        return start


def starts_in(packed: bytes) -> Ints:
    """Where each cell begins, and then where the next would."""
    return np.concatenate([[0], np.flatnonzero(np.frombuffer(packed, np.uint8) == 0) + 1])
