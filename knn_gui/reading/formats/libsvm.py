"""LIBSVM's sparse lines: a class, then index:value pairs."""

import io
import re
from collections.abc import Iterator

from knn_gui import limits
from knn_gui.data.table import Declared, Kind, Reading, Table
from knn_gui.messages import Code
from knn_gui.reading.source import Line, Source, as_text, library_faults

_LINE = re.compile(r"[-+]?[\d.]+([eE][-+]?\d+)?(\s+qid:\d+)?(?P<pairs>(\s+\d{1,10}:[-+\d.eE]+)*)\s*(#.*)?")
_NAME = re.compile(r"feature (\d{1,4})")


def is_libsvm(head: list[str], first: Table | None) -> bool:
    lines = [line for line in map(str.strip, head) if line and not line.startswith("#")][:20]
    matches = list(map(_LINE.fullmatch, lines))
    indices = [list(map(int, re.findall(r"(\d+):", match["pairs"]))) for match in matches if match]
    if not (all(matches) and any(indices)):
        return False
    # A number and a time of day would look the same, but for how low the indices start.
    return max(map(len, indices)) > 1 or max(map(max, filter(None, indices))) < 3 or bool(_indices_of(first))


def read_libsvm(text: str, reading: Reading, first: Table | None) -> Source:
    """A second file has every index of the `first`, whether or not a line of its own names it."""
    from sklearn.datasets import load_svmlight_file

    with library_faults(Code.BAD_LIBSVM, ValueError, OverflowError):
        values, labels = load_svmlight_file(io.BytesIO(text.encode()), zero_based=True)
    known = _indices_of(first)
    lowest, end = min([int(values.indices.min(initial=1)), *known]), max([values.shape[1] - 1, *known]) + 1
    limits.check_shape(values.shape[0], end + 1)

    def lines() -> Iterator[Line]:
        yield 0, ["class", *(f"feature {index}" for index in range(lowest, end))]
        for row, label in enumerate(labels.tolist()):
            cells = ["0"] * end
            own = slice(values.indptr[row], values.indptr[row + 1])
            for index, value in zip(values.indices[own].tolist(), values.data[own].tolist(), strict=True):
                cells[index] = as_text(value)
            yield row + 1, [as_text(label), *cells[lowest:]]

    used = Reading(True, None, ".", reading.encoding)
    return Source(lines(), len(labels), used, {0: Declared(Kind.CATEGORY, is_class=True)})


def _indices_of(table: Table | None) -> list[int]:
    return [int(match[1]) for name in (table.as_read.names if table else ()) if (match := _NAME.fullmatch(name))]
