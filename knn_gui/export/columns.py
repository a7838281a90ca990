"""The columns that a file of predictions can have, and the ways to choose among them.

A column is a pair of its source and its title. Projects keep both, so a source's name never changes.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from knn_gui.arrays import Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.naming import id_column
from knn_gui.data.table import Table, name_key
from knn_gui.data.values.answers import ANSWER_TITLES, BESIDE_OWN, SHARE_TITLE
from knn_gui.language import tr
from knn_gui.messages import Code, Refusal

ExportColumn = tuple[str, str]
OF_FILE, SHARE_OF = "file:", "share:"  # before a name, in a source
OF_CLASSES, OF_NUMBERS = ("vote_share", "tie"), ("low", "high")  # the sources that only one kind of target has
OF_SEARCH = "row", "neighbors", "distances", "columns_used", "neighbor_names"  # that need no answer


@dataclass(frozen=True, eq=False)
class Offer:
    """What there is to write about some rows."""

    dataset: Dataset
    rows: Ints
    is_promised: bool = False
    has_hand_answers: bool = False

    has_answers: bool = True  # or else only each row's nearest rows

    @cached_property
    def is_of_second(self) -> bool:
        return len(self.rows) > 0 and self.dataset.is_second(int(self.rows.min()))

    @property
    def table(self) -> Table:
        return self.dataset.inputs[self.is_of_second]

    @cached_property
    def titles(self) -> dict[str, str]:
        """Of every source. The answer's make way for the file's own."""
        dataset, names = self.dataset, self._names
        added = {source: tr(title) for source, title in ANSWER_TITLES.items() if source not in self._idle}
        added |= {SHARE_OF + name: tr(SHARE_TITLE, name=name) for name in self._classes}
        if dataset.name_columns[0] is None:
            del added["neighbor_names"]
        usual = self._usual_answers(shares=True)
        while any(added[source] in names for source in usual):
            added = {source: title + BESIDE_OWN for source, title in added.items()}
        added = {source: title + BESIDE_OWN if title in names else title for source, title in added.items()}
        return {OF_FILE + name: name for name in names} | added

    def usual(self, shares: bool = False) -> list[ExportColumn]:
        sources = [*(OF_FILE + name for name in self._names), *self._usual_answers(shares)]
        return [(source, self.titles[source]) for source in sources]

    def shares(self) -> list[ExportColumn]:
        return [(SHARE_OF + name, self.titles[SHARE_OF + name]) for name in self._classes]

    def id_and_answer(self) -> list[ExportColumn]:
        """Under the name of the column to predict. Rows with no id go by their name, or else their number.

        Under a promise a guess is no answer, and two columns leave no room to say which is which.
        """
        dataset, second = self.dataset, self.dataset.second
        places = [dataset.roles.label, *dataset.roles.features]
        taken = [second.matches[at] for at in places] if second and self.is_of_second else places
        column = id_column(self.table, taken) or dataset.name_columns[self.is_of_second]
        source = OF_FILE + column.name if column else "row"
        columns = [(source, self.titles[source])]
        if not self.has_answers:
            return [*columns, ("neighbors", self.titles["neighbors"])]
        columns.append(("sure_answer" if self.is_promised else "predicted", dataset.label_name))
        is_mixed = self.has_hand_answers and not self.is_of_second and dataset.is_being_labelled
        return [*columns, ("answered_by", self.titles["answered_by"])] if is_mixed else columns

    def lacking(self, columns: Sequence[ExportColumn]) -> list[ExportColumn]:
        return [column for column in columns if self._own(column[0]) is None]

    def fitted(self, columns: Sequence[ExportColumn]) -> list[ExportColumn]:
        """Those of some remembered columns that are on offer, as they are spelled here."""
        return [(own, title) for source, title in columns if (own := self._own(source))]

    def named(self, words: str) -> list[ExportColumn]:
        """From such as "id,predicted=Survived". A column of the file can also be given by its number."""
        columns = []
        for word in map(str.strip, words.split(",")):
            name, is_renamed, title = word.rpartition("=")
            if not is_renamed or self._sources_named(word):
                name, title = word, ""
            source = self._source_named(name.strip())
            columns.append((source, title.strip() or self.titles[source]))
        return columns

    @property
    def _names(self) -> list[str]:
        return self.table.names[:-1] if self.table.ends_in_blank_column else self.table.names

    @property
    def _classes(self) -> list[str]:
        if self.dataset.number or not self.has_answers:
            return []
        return [self.dataset.classes[label] for label in self.dataset.classes_in_use]

    @property
    def _idle(self) -> tuple[str, ...]:
        if not self.has_answers:
            return tuple(source for source in ANSWER_TITLES if source not in OF_SEARCH)
        return "distances", *(OF_CLASSES if self.dataset.number else OF_NUMBERS)

    @cached_property
    def _has_gaps(self) -> bool:
        return bool((self.dataset.known_counts(self.rows) < len(self.dataset.features)).any())

    def _usual_answers(self, shares: bool) -> list[str]:
        sources = ["predicted", "low", "high"]
        if self.is_promised or self.has_hand_answers:
            sources.append("sure")
        if self.has_hand_answers:
            sources.append("answered_by")
        sources += ["vote_share", "neighbors", "distances", "tie", "far"]
        if shares:
            sources += [SHARE_OF + name for name in self._classes]
        if self._has_gaps:
            sources.append("columns_used")
        if self.dataset.name_columns[0] is not None:
            sources.append("neighbor_names")
        return [source for source in sources if source not in self._idle]

    def _own(self, source: str) -> str | None:
        if source in self.titles:
            return source
        return next((own for own in self.titles if name_key(own) == name_key(source)), None)

    def _sources_named(self, name: str) -> list[str]:
        for spelling in (str, name_key):
            found = [
                source
                for source, title in self.titles.items()
                if spelling(name) == spelling(title)
                or (spelling(name) == spelling(source) and not source.startswith(OF_FILE))
            ]
            if found:
                return found
        return []

    def _source_named(self, name: str) -> str:
        names, found = self.table.names, self._sources_named(name)
        if len(found) > 1 and found[0].startswith(OF_FILE) and not found[-1].startswith(OF_FILE):
            number = names.index(self.titles[found[0]]) + 1
            raise Refusal(Code.TWO_EXPORT_COLUMNS(column=name, number=number, other=self.titles[found[-1]]))
        if found:
            return found[0]
        if name.isdecimal() and len(name) < 10 and 1 <= int(name) <= len(names):
            return OF_FILE + names[int(name) - 1]
        answers = [source for source in ANSWER_TITLES if source in self.titles]
        raise Refusal(Code.NO_EXPORT_COLUMN(column=name or '""', columns=names, answers=answers))


def check_titles(columns: Sequence[ExportColumn]) -> None:
    if twice := [title for title, count in Counter(title for _, title in columns).items() if count > 1]:
        raise Refusal(Code.EXPORT_NAMES(column=twice[0]))
