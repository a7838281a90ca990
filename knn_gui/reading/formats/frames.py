"""A pandas DataFrame, whose names and cells need no guessing."""

from typing import TYPE_CHECKING

from knn_gui import limits
from knn_gui.data.missing import split_marks
from knn_gui.data.table import Column, Reading, Table
from knn_gui.data.values.cells import END, Cells
from knn_gui.messages import Code, Refusal

if TYPE_CHECKING:
    from pandas import DataFrame


def is_frame(rows: object) -> bool:
    """Without importing pandas, which a plain install lacks."""
    return all(hasattr(rows, name) for name in ("to_csv", "items", "ndim", "notna"))


def read_frame(frame: "DataFrame", first: Table) -> Table:
    """As a second file beside the `first`, whose marks for missing values it shares."""
    frame = frame.to_frame() if frame.ndim == 1 else frame  # One column by itself is a Series.
    limits.check_shape(*frame.shape)
    if frame.empty:
        raise Refusal(Code.EMPTY())
    columns = []
    for name, values in frame.items():
        texts = values.astype(str).where(values.notna(), "").tolist()
        cells = Cells(Cells.pack(text.replace(END, "") for text in texts))
        columns.append(Column(" ".join(str(name).split()), cells, missing=split_marks(first.reading.missing)))
    return Table("DataFrame", tuple(columns), Reading(header=True, decimal="."))
