"""Cuts runs of plain delimited lines into columns all at once, many times quicker than cell by cell."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice, pairwise

import numpy as np

CELLS_AT_ONCE = 20_000
NEWLINE = ord("\n")


def rows_at_once(width: int) -> int:
    return max(20, CELLS_AT_ONCE // width)


class Bulk:
    """Stands between a file's lines and the CSV reader, which never sees the lines that are taken here."""

    def __init__(self, lines: Iterator[str], delimiter: str, quote: str) -> None:
        self._lines, self._delimiter, self._quote = lines, delimiter, quote
        self._ahead: deque[str] = deque()
        self.taken = 0

    def __iter__(self) -> Iterator[str]:
        while (line := self._ahead.popleft() if self._ahead else next(self._lines, None)) is not None:
            yield line

    def peek(self) -> Iterator[str]:
        """The lines to come, which still come afterwards."""
        yield from self._ahead
        for line in self._lines:
            self._ahead.append(line)
            yield line

    def take(self, width: int, spared: int, is_data: Callable[[list[bytes]], bool]) -> list[bytes] | None:
        """The next run as packed columns, if it is plain and at least `spared` more rows follow it."""
        if len(self._ahead) > spared or len(self._delimiter.encode()) != 1:
            return None
        self._ahead.extend(islice(self._lines, spared + rows_at_once(width)))
        lines = list(self._ahead)
        run, rest = lines[:-spared], lines[-spared:]
        if not run or not all(line.replace(self._delimiter, "").strip() and self._quote not in line for line in rest):
            return None
        columns = self._columns("".join(run), len(run), width)
        if columns is None or not is_data(columns):
            return None
        self._ahead, self.taken = deque(rest), self.taken + len(run)
        return columns

    def _columns(self, text: str, rows: int, width: int) -> list[bytes] | None:
        if self._quote in text:
            return None
        raw = np.frombuffer(text.encode(errors="replace"), np.uint8)
        is_end = (raw == ord(self._delimiter)) | (raw == NEWLINE)
        ends = np.flatnonzero(is_end).astype(np.int32) + 1
        if len(ends) != rows * width or (raw[ends[width - 1 :: width] - 1] != NEWLINE).any():
            return None
        sizes = np.diff(ends, prepend=np.int32(0))
        if " " in text and (raw[ends - sizes] == ord(" ")).any():
            return None  # The CSV reader drops such spaces.
        ends, sizes = (each.reshape(rows, width).T.ravel() for each in (ends, sizes))
        new_ends = np.cumsum(sizes, dtype=np.int32)
        sources = np.repeat(ends - new_ends, sizes) + np.arange(len(raw), dtype=np.int32)
        packed = (raw * ~is_end).take(sources).tobytes()
        return [packed[start:end] for start, end in pairwise([0, *new_ends[rows - 1 :: rows].tolist()])]
