"""The table of two columns that stands for a set of pictures."""

from collections.abc import Iterable

from knn_gui.data.media.pictures import Pictures
from knn_gui.data.table import Column, Declared, Kind, Reading, Table
from knn_gui.data.values.cells import Cells


def picture_table(title: str, names: Iterable[str], pictures: Pictures, classes: Iterable[str]) -> Table:
    named = Column("picture", Cells(Cells.pack(names)), declared=Declared(Kind.PICTURE), pictures=pictures)
    return Table(title, (named, class_column(classes)), Reading(header=True))


def class_column(classes: Iterable[str]) -> Column:
    return Column("class", Cells(Cells.pack(classes)), declared=Declared(Kind.CATEGORY, is_class=True))
