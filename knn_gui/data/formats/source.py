"""What every format hands to the table builder."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from knn_gui.data.formats.bulk import Bulk
from knn_gui.data.table import Declared, Reading
from knn_gui.messages import Message

Line = tuple[int, list[str]]  # the number of a line in the file, and its cells


@dataclass(frozen=True)
class Source:
    lines: Iterator[Line]
    line_count: int  # only for progress, so it may be rough
    reading: Reading
    declared: dict[int, Declared] | None = None  # if given, the first line is the header and the rest are data
    sheets: tuple[str, ...] = ()
    notices: tuple[Message, ...] = ()
    true_fractions: set[int] = field(default_factory=set)  # columns so far in which a workbook has one, not as text
    bulk: Bulk | None = None  # a quicker way to the lines that `lines` has not reached yet
