"""What every format hands to the table builder."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from knn_gui.data.table import Declared, Reading
from knn_gui.data.values.cells import Cells
from knn_gui.messages import Code, Message, Refusal
from knn_gui.reading.formats.delimited.bulk import Bulk
from knn_gui.work import Stopped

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
    columns: list[Cells] | None = None  # of a format that is read by columns; `lines` is then the header alone
    found: list[Message] = field(default_factory=list)  # notices that turn up as the lines are read
    missing: tuple[str, ...] = ()  # the format's own marks for a missing value


def as_text(value: object) -> str:
    """A typed value, as a spreadsheet would write it."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds()), 3), 60)
        sign = "-" if value < timedelta(0) else ""
        fraction = f"{seconds % 1:.3f}"[1:].rstrip(".0")
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{int(seconds):02}{fraction}"
    return "" if value is None else str(value).replace("\0", "")


@contextmanager
def library_faults(wording: Code, *kinds: type[Exception]) -> Iterator[None]:
    """Turns those errors into a refusal, and likewise a Rust library's panic, which is no Exception."""
    try:
        yield
    except (Refusal, Stopped, MemoryError):
        raise
    except BaseException as fault:
        if not (isinstance(fault, kinds) or type(fault).__name__ == "PanicException"):
            raise
        raise Refusal(wording(reason=str(fault))) from fault
