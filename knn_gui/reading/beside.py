"""What the training table settles about a second file's layout, where a few rows with gaps cannot."""

from dataclasses import dataclass, replace
from typing import Self

from knn_gui.data.table import Column, Kind, Table, name_key
from knn_gui.reading.layout import MOST_TITLES, Layout
from knn_gui.reading.source import Line


@dataclass(frozen=True)
class KnownHeader:
    """A line that mostly holds the training table's names."""

    position: int  # among the lines
    columns: list[Column | None]  # the training table's, for each of its cells

    @classmethod
    def find(cls, lines: list[Line], width: int, first: Table) -> Self | None:
        by_name = {name_key(column.name): column for column in first.columns if first.reading.header}
        for position, (_, cells) in enumerate(lines[:MOST_TITLES]):
            columns = [by_name.get(name_key(cell)) for cell in cells]
            is_comment = cells[0].lstrip().startswith(("#", "%"))  # as numpy writes it, which `find_layout` knows
            if not is_comment and 2 * len(list(filter(None, columns))) > max(len(cells), width):
                return cls(position, columns)
        return None

    def is_row(self, cells: list[str]) -> bool:
        """Whether it has a known category in its place, however sparse or wordy it is otherwise."""
        return len(cells) == len(self.columns) and any(
            column and column.kind is Kind.CATEGORY and cell.strip() in column.categories.names
            for column, cell in zip(self.columns, cells, strict=True)
        )

    def settle(self, layout: Layout, lines: list[Line]) -> Layout:
        """With this as the header, and with the rows below it that were taken for titles or units."""
        below = self.position + 1
        start = next((at for at in range(below, layout.start) if self.is_row(lines[at][1])), max(below, layout.start))
        return replace(
            layout,
            header=[" ".join(name.split()) for name in lines[self.position][1]],
            start=start,
            skipped=[lines[at][0] for at in range(start) if at != self.position],
            notices=[],
        )
