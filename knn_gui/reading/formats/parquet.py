"""Parquet, a batch of rows at a time."""

import io
from collections.abc import Iterator

from knn_gui import limits
from knn_gui.data.table import Reading
from knn_gui.messages import Code
from knn_gui.reading.source import Line, Source, as_text, library_faults


def is_parquet(content: bytes) -> bool:
    return content.startswith(b"PAR1") and b"\0" in content[:4096]


def read_parquet(content: bytes) -> Source:
    from arro3.io import read_parquet as batches_of

    def lines() -> Iterator[Line]:
        size = rows = 0
        with library_faults(Code.BAD_PARQUET, Exception):
            batches = batches_of(io.BytesIO(content))
            yield 0, list(batches.schema.names)
            for batch in batches:
                size += batch.nbytes
                limits.check_bytes(size)
                columns = [[as_text(value) for value in column.to_pylist()] for column in batch.columns]
                yield from enumerate(map(list, zip(*columns, strict=True)), rows + 1)
                rows += batch.num_rows

    return Source(lines(), 1 + len(content) // 20, Reading(True, None, "."), {})
