"""A table with its roles applied: features and a target, ready to learn from."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PureWindowsPath

import numpy as np

from knn_gui.arrays import Bools, Floats, Ints
from knn_gui.data.features import Feature, Remarks
from knn_gui.data.matching import SecondFile
from knn_gui.data.media.content import Album, Content
from knn_gui.data.media.pictures import Pixels
from knn_gui.data.naming import guess_name
from knn_gui.data.roles import Roles
from knn_gui.data.table import Column, Kind, Table
from knn_gui.data.target import NumberTarget, Target, coloring
from knn_gui.data.values.categories import NONE
from knn_gui.messages import Code, Message, Refusal

FEW_TO_A_CLASS = 10  # rows
NEARLY_ALL = 0.9


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows are indexed from 0 through the table, and then on through the second file if there is one."""

    table: Table
    roles: Roles
    second: SecondFile | None
    features: tuple[Feature, ...]
    target: Target
    notices: tuple[Message, ...]
    groups: Ints | None  # for each row, a number that it shares with the rows of its group
    feature_remarks: Remarks
    focus: tuple[int, ...] = ()  # the only classes whose rows are in use, if not all

    def __len__(self) -> int:
        return len(self.labels)

    def __bool__(self) -> bool:
        """That of a blank sheet is a dataset too."""
        return True

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.names

    @property
    def labels(self) -> Ints:
        """For each row, a position in `classes`, or NONE."""
        return self.target.labels

    @property
    def color_column(self) -> Column | None:
        """Once a row has a class, colors mean classes."""
        return None if self.roles.color is None or self.classes else self.table.columns[self.roles.color]

    @cached_property
    def colors(self) -> Target:
        """What the rows' colors stand for."""
        return coloring(self.color_column, len(self)) if self.color_column else self.target

    @property
    def scale(self) -> tuple[str, NumberTarget] | None:
        """The name and the numbers behind the colors, if those are a scale."""
        name = self.color_column.name if self.color_column else self.label_name
        return (name, self.colors) if isinstance(self.colors, NumberTarget) else None

    @property
    def looks(self) -> Ints:
        return self.colors.looks

    @property
    def number(self) -> NumberTarget | None:
        """The target, if it is one."""
        return self.target if isinstance(self.target, NumberTarget) else None

    def check_classes(self, what: str) -> None:
        """For what means nothing for a number."""
        if self.number:
            raise Refusal(Code.NEEDS_CLASSES(what=what, column=self.label_name))

    @property
    def label_name(self) -> str:
        return self.table.columns[self.roles.label].name

    @property
    def width(self) -> int:
        return sum(feature.width for feature in self.features)

    @property
    def classes_in_use(self) -> list[int]:
        """The others keep their places in `classes`, and so their colors."""
        return list(self.focus or range(len(self.classes)))

    @property
    def can_adjust(self) -> bool:
        """Texts and pictures adjust no neighbor's number."""
        return bool(self.number and self.varying_columns)

    @property
    def can_rename_classes(self) -> bool:
        """Ranges and merged classes get their names from the roles, which also name those in focus."""
        return bool(self.classes) and not (self.number or self.roles.cuts or self.roles.merges or self.focus)

    @property
    def can_focus(self) -> bool:
        return len(self.classes) > 2 and self.number is None and not self.is_being_labelled

    @cached_property
    def in_focus(self) -> Bools:
        """A row with no class always is."""
        return np.isin(self.labels, [*self.focus, NONE]) if self.focus else np.ones(len(self), bool)

    @cached_property
    def in_use(self) -> Bools:
        """False for the rows that are out of focus or left out, and for those of the table that lack their picture."""
        in_use = self.in_focus.copy()
        in_use[lacking_their_picture(self.features, len(self.table))] = False
        in_use[list(self.table.left_out)] = False
        return in_use

    @cached_property
    def labelled(self) -> Ints:
        """The rows that can train."""
        return np.flatnonzero(((self.labels != NONE) & self.in_use)[: len(self.table)])

    @cached_property
    def own_rows(self) -> Ints:
        """Those of the table that are in use, with a class or without."""
        return np.flatnonzero(self.in_use[: len(self.table)])

    @cached_property
    def unlabelled(self) -> Ints:
        """Those of them that have none."""
        return np.flatnonzero(((self.labels == NONE) & self.in_use)[: len(self.table)])

    @cached_property
    def is_mostly_unlabelled(self) -> bool:
        """The few rows with a class then say too little about the columns, and scaling goes by all rows."""
        return not (self.number or self.table.drawn) and len(self.unlabelled) > len(self._with_class)

    @property
    def fitted_rows(self) -> Ints:
        """Those that scaling and vocabulary come from, outside a test."""
        return self.own_rows if self.is_mostly_unlabelled else self.labelled

    @cached_property
    def lack_of_classes(self) -> Message | None:
        """Why there is nothing to tell apart, if so. A drawing has its own way to ask for more."""
        present = np.flatnonzero(np.bincount(self.labels[self._with_class]))
        if len(present) > 1 or self.number or self.table.drawn:
            return None
        if len(present):
            return Code.ONE_CLASS(column=self.label_name, name=self.classes[present[0]])
        if lacking := [notice for notice in self.table.notices if notice.code is Code.NO_LABELS]:
            return lacking[0]
        if self.table.is_only_pictures:
            return Code.NO_CLASS_FOLDERS()
        is_added = self.table.columns[self.roles.label].declared.is_added
        return Code.NOTHING_TO_PREDICT() if is_added else Code.NO_CLASSES(column=self.label_name)

    @cached_property
    def has_chosen_rows(self) -> bool:
        """Whether most classes were given by hand, to rows that are far from all. Those are no fair sample."""
        given = self._with_class
        if self.number or self.table.drawn or len(given) >= NEARLY_ALL * (len(given) + len(self.unlabelled)):
            return False
        codes = self.table.as_read.columns[self.roles.label].categories.codes
        return 2 * int(np.count_nonzero(codes[given[given < len(codes)]] == NONE)) > len(given)

    @cached_property
    def is_being_labelled(self) -> bool:
        """The window then shows how many rows have a class, and no score."""
        has_few = self.is_mostly_unlabelled and len(self._with_class) < FEW_TO_A_CLASS * len(self.classes)
        return has_few or self.has_chosen_rows or self.lack_of_classes is not None

    @cached_property
    def _with_class(self) -> Ints:
        """As `labelled`, whatever the focus."""
        return self.labelled if not self.focus else replace(self, focus=()).labelled

    @cached_property
    def new_rows(self) -> Ints:
        """The rows to classify: the second file's, or else those with no class."""
        if self.second:
            return np.arange(len(self.table), len(self))
        return np.flatnonzero((self.labels == NONE) & self.in_use)

    @cached_property
    def second_labelled(self) -> Ints:
        """The second file's rows that have a class, and so can be tested."""
        return len(self.table) + np.flatnonzero(((self.labels != NONE) & self.in_focus)[len(self.table) :])

    @cached_property
    def varying(self) -> list[int]:
        """The features that are not constant among the `fitted_rows`."""
        return [at for at, feature in enumerate(self.features) if feature.varies_in(self.fitted_rows)]

    @property
    def varying_columns(self) -> list[int]:
        """Those of them that have a value to plot or to change, as a text or a picture has not."""
        return [at for at in self.varying if self.features[at].content is None]

    @cached_property
    def fingerprint(self) -> str:
        """Of all that a metric is learned from: which rows can train, and their values, classes and groups."""
        rows, digest = self.labelled, hashlib.sha256()
        for numbers in (rows, self.labels[rows], *([] if self.groups is None else [self.groups[rows]])):
            digest.update(numbers.astype("<i8").tobytes())
        if self.number:
            digest.update(self.number.numbers[rows].astype("<f8").tobytes())
        for feature in self.features:
            digest.update(feature.as_bytes(rows))
        if self.is_mostly_unlabelled:
            for feature in self.features:
                digest.update(feature.digest(self.own_rows, self.own_rows_key))
        return digest.hexdigest()

    @cached_property
    def own_rows_key(self) -> bytes:
        """Equal for two datasets with the same `own_rows`."""
        return hashlib.sha256(self.own_rows.tobytes()).digest()

    @property
    def inputs(self) -> list[Table]:
        return [self.table, self.second.table] if self.second else [self.table]

    def values(self, rows: Ints) -> Floats:
        """Shape (rows, features), in the data's own units."""
        values = np.empty((len(self.features), len(rows)))
        for at, feature in enumerate(self.features):
            values[at] = feature.values[rows]
        return values.T

    def identities(self, rows: Ints) -> Floats:
        """As `values`, but equal for two rows whose texts or pictures are the same."""
        values = self.values(rows)
        for at, feature in enumerate(self.features):
            if feature.content:
                values[:, at] = feature.content.first_alike(values[:, at])
        return values

    def picture(self, row: int) -> Pixels | None:
        """That of a feature, or else of a column that only shows pictures."""
        for feature in self.features:
            if isinstance(feature.content, Album):
                return None if np.isnan(item := feature.values[row]) else feature.content.pixels(int(item))
        table, row = (self.inputs[-1], row - len(self.table)) if self.is_second(row) else (self.table, row)
        pictures = next((column.pictures for column in table.columns if column.pictures), None)
        return pictures.pixels(row) if pictures and pictures.has(row) else None

    @cached_property
    def first_picture(self) -> Pixels | None:
        return next((pixels for row in range(len(self)) if (pixels := self.picture(row)) is not None), None)

    @cached_property
    def has_pictures(self) -> bool:
        return bool(self.roles.grid) or any(column.pictures for column in self.table.columns)

    @cached_property
    def text_feature(self) -> Feature | None:
        return next((feature for feature in self.features if feature.kind is Kind.TEXT), None)

    @property
    def pretrained_contents(self) -> list[Content]:
        return [feature.content for feature in self.features if feature.content and feature.content.is_pretrained]

    @property
    def open_question(self) -> Message | None:
        """What the user must settle before any row gets an answer."""
        return next((each for each in self.notices if each.code in (Code.CHOOSE_ENCODER, Code.DRAW_MORE)), None)

    @property
    def needs_encoder(self) -> bool:
        return any(notice.code is Code.CHOOSE_ENCODER for notice in self.notices)

    @property
    def needs_more_points(self) -> bool:
        """Whether it is a drawing with nothing to tell apart yet."""
        return any(notice.code is Code.DRAW_MORE for notice in self.notices)

    def check_settled(self) -> None:
        if question := self.open_question:
            raise Refusal(question)

    def check_learnable(self) -> None:
        """For training and testing."""
        if reason := self.lack_of_classes or self.open_question:
            raise Refusal(reason)

    def excuses(self, objection: Message) -> bool:
        """For building the next dataset from the same input."""
        return objection in self.notices

    def known_counts(self, rows: Ints) -> Ints:
        """How many of the features each row has a value for."""
        return np.asarray(sum(~np.isnan(feature.values[rows]) for feature in self.features))

    def is_second(self, row: int) -> bool:
        return row >= len(self.table)

    def numbers(self, rows: Ints) -> Ints:
        """What people call these rows: their numbers from 1, each in its own file."""
        return np.where(rows < len(self.table), rows, rows - len(self.table)) + 1

    @cached_property
    def name_column(self) -> int | None:
        roles = self.roles
        return guess_name(self.table, roles.label, roles.used - {roles.group}) if roles.name_guessed else roles.name

    @cached_property
    def name_columns(self) -> list[Column | None]:
        """For each of the `inputs`. A second file that lacks the table's column is judged for itself."""
        places = [self.name_column]
        if second := self.second:
            match = None if self.name_column is None else second.matches[self.name_column]
            if match is None and self.roles.name_guessed:
                features = {second.matches[at] or 0 for at in self.roles.features if second.matches[at] is not None}
                match = guess_name(second.table, second.matches[self.roles.label], features)
            places.append(match)
        return [None if at is None else table.columns[at] for table, at in zip(self.inputs, places, strict=True)]

    def name(self, row: int) -> str:
        """Empty for a row that has none. A picture goes by its file's name, without the folders."""
        is_second = self.is_second(row)
        if (column := self.name_columns[is_second]) is None:
            return ""
        cell = column.cells[row - is_second * len(self.table)].strip()
        return PureWindowsPath(cell).name if column.pictures else cell

    def actual_text(self, row: int) -> str:
        """Its class or its number. Empty for a row that has none."""
        return self.target.text(self.target.values[row])

    def color_text(self, row: int) -> str:
        """What its color stands for."""
        if self.roles.color is not None and self.color_column and self.scale:
            return self.cell(row, self.roles.color)
        return self.colors.text(self.colors.values[row])

    def cell(self, row: int, column: int) -> str:
        """As written, in whichever file holds the row."""
        if self.second is None or not self.is_second(row):
            return self.table.columns[column].cells[row].strip()
        match = self.second.matches[column]
        return "" if match is None else self.second.table.columns[match].cells[row - len(self.table)].strip()


def lacking_their_picture(features: Sequence[Feature], rows: int) -> Ints:
    """Where it is the only feature. Such rows are all alike, and would vote for each other."""
    only = features[0]
    return np.flatnonzero(np.isnan(only.values[:rows]) if len(features) == 1 and only.kind is Kind.PICTURE else [])


def about_rows(dataset: Dataset, wording: Code, rows: Ints) -> list[Message]:
    """A notice for each file that holds some of the rows."""
    in_first = rows < len(dataset.table)
    own, added = (dataset.numbers(part).tolist() for part in (rows[in_first], rows[~in_first]))
    notices = [wording(rows=own)] if own else []
    if added:
        notices.append(Code.IN_FILE(file=dataset.inputs[-1].name, notice=wording(rows=added)))
    return notices
