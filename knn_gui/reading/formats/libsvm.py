"""LIBSVM's sparse lines: a class, then index:value pairs."""

import io
import re
from collections.abc import Iterator

from knn_gui import limits
from knn_gui.data.table import Declared, Kind, Reading
from knn_gui.messages import Code
from knn_gui.reading.source import Line, Source, as_text, library_faults

_LINE = re.compile(r"[-+]?[\d.]+(\s+qid:\d+)?(?P<pairs>(\s+\d+:[-+\d.eE]+)*)\s*(#.*)?")


def is_libsvm(head: list[str]) -> bool:
    matches = [_LINE.fullmatch(line) for line in map(str.strip, head[:20]) if line and not line.startswith("#")]
    indices = [list(map(int, re.findall(r"(\d+):", match["pairs"]))) for match in matches if match]
    # A number and a time of day would look the same, but for how low the indices start.
    return all(matches) and any(indices) and (max(map(len, indices)) > 1 or max(map(max, filter(None, indices))) < 3)


def read_libsvm(text: str, reading: Reading) -> Source:
    from sklearn.datasets import load_svmlight_file

    with library_faults(Code.BAD_LIBSVM, ValueError, OverflowError):
        values, labels = load_svmlight_file(io.BytesIO(text.encode()), zero_based=True)
    limits.check_shape(values.shape[0], values.shape[1] + 1)
    first = min(1, int(values.indices.min(initial=1)))

    def lines() -> Iterator[Line]:
        yield 0, ["class", *(f"feature {index}" for index in range(first, values.shape[1]))]
        for row, label in enumerate(labels.tolist()):
            cells = ["0"] * values.shape[1]
            own = slice(values.indptr[row], values.indptr[row + 1])
            for index, value in zip(values.indices[own].tolist(), values.data[own].tolist(), strict=True):
                cells[index] = as_text(value)
            yield row + 1, [as_text(label), *cells[first:]]

    used = Reading(True, None, ".", reading.encoding)
    return Source(lines(), len(labels), used, {0: Declared(Kind.CATEGORY, is_class=True)})
