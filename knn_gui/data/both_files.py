"""A table and its second file, read a column at a time, with what there is to say about each file."""

import numpy as np

from knn_gui.arrays import Floats
from knn_gui.data.matching import SecondFile
from knn_gui.data.missing import far_out_code
from knn_gui.data.roles import Roles
from knn_gui.data.table import Column, Table
from knn_gui.data.values.categories import NONE, Categories
from knn_gui.messages import Code, Message


class BothFiles:
    def __init__(self, table: Table, roles: Roles, second: SecondFile | None) -> None:
        self.table, self.roles, self.second = table, roles, second
        self.notices: list[Message] = []
        self.second_notices: list[Message] = []

    def unsure_code(self, values: Floats) -> str | None:
        return None if self.roles.keep_codes else far_out_code(values)

    def match(self, at: int) -> Column | None:
        match = self.second.matches[at] if self.second else None
        return None if self.second is None or match is None else self.second.table.columns[match]

    def categories(
        self, column: Column, other: Column | None, are_classes: bool = False
    ) -> tuple[Categories, Categories]:
        """The table's own, and those of both files together."""
        own = column.categories.tidied(self.roles.keep_case)
        if own.merged:
            self.notices.append(Code.MERGED_CASE(column=column.name, names=own.merged))
        if (alike := own.lookalikes()) and not are_classes:  # Classes may yet be merged.
            self.notices.append(Code.LOOKALIKES(column=column.name, names=alike))
        if self.second is None:
            return own, own
        more = Categories(own.names, np.full(len(self.second.table), NONE, np.int32))
        if other:
            more = own.extended(other.categories, self.roles.keep_case, are_classes)
        folded = {name.casefold() for name in more.names}
        if cased := [name for name in more.merged if name.casefold() in folded]:
            self.second_notices.append(Code.MERGED_CASE(column=column.name, names=cased))
        if respelled := [name for name in more.merged if name not in cased]:
            self.second_notices.append(Code.RESPELLED(column=column.name, names=respelled))
        if new_alike := [name for name in more.lookalikes() if name not in alike]:
            self.second_notices.append(Code.LOOKALIKES(column=column.name, names=new_alike))
        return own, Categories(more.names, np.concatenate([own.codes, more.codes]))
