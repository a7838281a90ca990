"""Applies roles to a table, and to a second file beside it, and gathers what there is to say about them."""

import operator
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from knn_gui import limits
from knn_gui.arrays import Floats, Ints
from knn_gui.data.both_files import BothFiles
from knn_gui.data.classes import focus_of, read_classes
from knn_gui.data.converting import converted_values, foreign_units, units_of
from knn_gui.data.dataset import Dataset, lacking_their_picture
from knn_gui.data.features import Feature, Remarks, codes_as_values, read_values
from knn_gui.data.guessing import guess_roles, guess_task, left_out_notices, role_notices
from knn_gui.data.matching import SecondFile
from knn_gui.data.media.content import Content
from knn_gui.data.media.english import Language, language_of
from knn_gui.data.media.features import grid_feature, likely_grid, picture_feature, text_feature
from knn_gui.data.missing import sure_codes, without_category_marks
from knn_gui.data.roles import Roles, Task
from knn_gui.data.table import Column, Kind, Table
from knn_gui.data.target import NumberTarget, Target
from knn_gui.data.values.categories import NONE
from knn_gui.data.values.compact import Compact
from knn_gui.data.values.numbers import is_number
from knn_gui.messages import Code, Message, Refusal
from knn_gui.work import UNWATCHED, Work

# A saved project must open, and stay open to edits, even if a later release would have refused its input.
Excuse = Callable[[Message], bool]


def never(_objection: Message) -> bool:
    return False


def build_dataset(
    table: Table,
    roles: Roles,
    second: SecondFile | None = None,
    work: Work = UNWATCHED,
    excused: Excuse = never,
    earlier: Dataset | None = None,
) -> Dataset:
    """Input that would give wrong answers is refused or, if it is `excused`, gets that message as a notice.

    It shares the features of an `earlier` dataset if they are the same, so that giving a class encodes nothing again.
    """
    roles, second = roles.for_width(len(table.columns)), second and second.for_width(len(table.columns))
    named = [] if roles.name is None else [roles.name]
    if withheld := [table.columns[at].name for at in (*roles.needed, *named) if table.columns[at].withheld]:
        raise Refusal(Code.WITHHELD(columns=withheld))
    roles = replace(roles, task=_task(table, roles))
    builder = _Builder(table, roles, second, work, excused)
    target = builder.target()
    classes, labels = target.names, target.labels
    groups = builder.groups()
    if not roles.features:
        raise Refusal(_why_no_features(table, roles))
    if second:
        second.check(table, roles)
    if earlier and _has_same_features(earlier, table, roles, second):
        features, remarks = earlier.features, earlier.feature_remarks
    else:
        features, remarks = _Builder(table, roles, second, work, excused).features_with_remarks()
    if len(labels) * sum(feature.width for feature in features if not feature.content) > limits.CELLS:
        widest = max(features, key=lambda feature: len(feature.categories))
        raise Refusal(Code.TOO_MANY_EXPANDED(limit=limits.CELLS, column=widest.name))
    is_constant = all(feature.span[0] == feature.span[1] and not feature.is_category for feature in features)
    if is_constant and not table.drawn:
        raise Refusal(Code.ALL_CONSTANT())

    notices = [*table.notices, *role_notices(table, roles), *builder.notices, *remarks.own]
    for code in dict.fromkeys([*builder.coded_gaps, *remarks.coded_gaps]):
        names = [*builder.coded_gaps.get(code, ()), *remarks.coded_gaps.get(code, ())]
        notices.append(Code.CODE_IS_MISSING(code=code, columns=names))
    if roles.keep_codes and not table.drawn:
        notices.append(Code.MARKS_KEPT())
    gaps = {feature: feature.gaps for feature in features if feature.gaps}
    if numbers := [feature.name for feature in gaps if feature.kind in (Kind.NUMBER, Kind.DATE)]:
        notices.append(Code.MISSING_NUMBERS(columns=numbers))
    if counts := [f"{feature.name} ({count:,})" for feature, count in gaps.items() if feature.is_category]:
        notices.append(Code.MISSING_CATEGORIES(columns=counts))
    if blank := len(lacking_their_picture(features, len(table))):
        notices.append(Code.ROWS_WITHOUT_PICTURE(count=blank))
    if 0 < (unlabelled := int((labels[: len(table)] == NONE).sum())) < len(table):
        wording = Code.ROWS_TO_PREDICT if roles.task is Task.NUMBER else Code.UNLABELLED_ROWS
        notices.append(wording(count=unlabelled))
    if second:
        if second.by_position:
            notices.append(Code.BY_POSITION(file=second.table.name))
        found = [*builder.second_notices, *remarks.second, *second.table.notices]
        present = (feature for feature in features if second.matches[feature.column] is not None)
        if empty := [feature.name for feature in present if np.isnan(feature.values[len(table) :]).all()]:
            found.append(Code.EMPTY_COLUMNS(columns=empty))
        notices[:0] = [Code.IN_FILE(file=second.table.name, notice=notice) for notice in found]
    if focus := focus_of(classes, labels, table, roles.only):
        notices.append(Code.FOCUSED(names=[classes[label] for label in focus]))
    return Dataset(table, roles, second, features, target, tuple(notices), groups, remarks, focus)


def _task(table: Table, roles: Roles) -> Task:
    """There is nothing to predict only until a row is given a class."""
    if roles.task is Task.NOTHING and table.columns[roles.label].categories.names:
        return Task.CLASSES
    return roles.task or usual_task(table, roles)


def _has_same_features(earlier: Dataset, table: Table, roles: Roles, second: SecondFile | None) -> bool:
    def source(second: SecondFile | None) -> object:
        return second and (second.table, [second.matches[at] for at in roles.features])

    def is_same(one: Column, other: Column) -> bool:
        """An edited column is made anew with every edit."""
        parts = ((each.name, each.cells.packed, each.missing, each.saved, each.pictures) for each in (one, other))
        return one is other or operator.eq(*parts)

    return (
        earlier.roles.for_features() == roles.for_features()
        and source(earlier.second) == source(second)
        and all(is_same(earlier.table.columns[at], table.columns[at]) for at in roles.features)
    )


def usual_task(table: Table, roles: Roles) -> Task:
    """Going by the file, so that no edit changes it. Whoever cuts, merges or picks classes wants classes."""
    column = table.as_read.columns[roles.label]
    if table.columns[roles.label].declared.is_added and not table.columns[roles.label].categories.names:
        return Task.NOTHING
    is_retyped = roles.kinds[roles.label] not in (Kind.NUMBER, column.kind)
    has_classes = table.drawn or roles.cuts or roles.merges or roles.only or is_retyped
    return Task.CLASSES if has_classes else guess_task(column)


def _why_no_features(table: Table, roles: Roles) -> Message:
    reasons = left_out_notices(table, roles)
    if not reasons or guess_roles(table, roles.label).features:
        return Code.NO_FEATURES()  # by the user's own choice
    if lost := next((column for column in table.columns if column.names_pictures), None):
        return Code.NOT_PICTURES(column=lost.name, example=next(iter(lost.categories.names)))
    return Code.ALL_LEFT_OUT(reasons=reasons)


def new_features(dataset: Dataset, second: SecondFile, work: Work = UNWATCHED) -> tuple[Feature, ...]:
    """Of a second file's rows alone, in the dataset's codes and units, and with texts and pictures of their own."""
    second.check(dataset.table, dataset.roles)
    builder = _Builder(dataset.table, dataset.roles, second, work, never)
    known = {feature.column: feature.content for feature in dataset.features}
    return builder.features(lambda at: builder.new_feature(at, known.get(at)))


class _Builder(BothFiles):
    """Makes the groups, the features and the target."""

    def __init__(self, table: Table, roles: Roles, second: SecondFile | None, work: Work, excused: Excuse) -> None:
        super().__init__(table, roles, second)
        self.work, self.excused = work, excused
        self.coded_gaps: dict[int, list[str]] = {}  # for a code such as -999, the table's columns that hold it

    def target(self) -> Target:
        if self.roles.task is Task.NOTHING:
            return Target((), np.full(len(self.table) + (len(self.second.table) if self.second else 0), NONE, np.int32))
        return self._number_target() if self.roles.task is Task.NUMBER else Target(*read_classes(self))

    def features_with_remarks(self) -> tuple[tuple[Feature, ...], Remarks]:
        features = self.features(self.feature)
        if not self.roles.grid and (grid := likely_grid(features)):
            self.notices.append(Code.LOOKS_LIKE_PIXELS(width=grid[0], height=grid[1]))
        return features, Remarks(self.notices, self.second_notices, self.coded_gaps)

    def groups(self) -> Ints | None:
        """A row with an empty cell is a group by itself."""
        if (at := self.roles.group) is None:
            return None
        if at == self.roles.label:
            raise Refusal(Code.GROUP_IS_CLASS(column=self.table.columns[at].name))
        both = self.categories(self.table.columns[at], self.match(at))[1]
        return np.where(both.codes == NONE, len(both.names) + np.arange(len(both.codes)), both.codes)

    def features(self, feature_at: Callable[[int], Feature]) -> tuple[Feature, ...]:
        """With a grid, the numbers are the pixels of one feature, which comes first."""
        features = tuple(self.work.alone().each(feature_at, self.roles.features))
        if not self.roles.grid:
            return features
        pixels = [feature for feature in features if feature.kind is Kind.NUMBER]
        others = [feature for feature in features if feature.kind is not Kind.NUMBER]
        return grid_feature(pixels, self.table, self.roles, self.work), *others

    def feature(self, at: int) -> Feature:
        column, kind = self.table.columns[at], self.roles.kinds[at]
        columns = [column, other] if (other := self.match(at)) else [column]
        if kind is Kind.TEXT:
            if not any(each.categories.names for each in columns):
                raise Refusal(Code.NO_WORDS(column=column.name))
            if self.roles.text_encoder == "meaning":
                self._check_english(column)
            return text_feature(columns, at, self.roles, self.work)
        if kind is Kind.PICTURE:
            return picture_feature(columns, at, self.roles, self.notices, self.work)
        if kind is Kind.CATEGORY:
            own, both = self.categories(*self._without_marks(column, other))
            numbers = own.counts()[:200] @ np.array([is_number(name) for name in own.names[:200]], bool)
            if column.kind is kind and not column.declared.kind and len(column.cells) < 5 * numbers:
                codes = column.clashing_codes
                self.notices.append(
                    Code.CODES_KEPT_APART(column=column.name, codes=codes)
                    if codes
                    else Code.MIXED_COLUMN(column=column.name)
                )
            if unseen := both.names[len(own.names) :]:
                self.second_notices.append(Code.UNSEEN_CATEGORIES(column=column.name, names=unseen))
            return Feature(column.name, at, kind, codes_as_values(both), both.names)
        values = self._measurements(at, kind)
        is_as_read = kind is Kind.NUMBER and np.array_equal(values, column.numbers.values, equal_nan=True)
        return Feature(column.name, at, kind, column.numbers.compact if is_as_read else Compact(values))

    def _number_target(self) -> NumberTarget:
        """It is read as a feature's numbers are."""
        column, numbers = self.table.columns[self.roles.label], self._measurements(self.roles.label, Kind.NUMBER)
        kept = np.delete(numbers[: len(self.table)], list(self.table.left_out))
        training = kept[~np.isnan(kept)]
        if not len(training) or training.min() == training.max():
            raise Refusal(Code.ONE_NUMBER(column=column.name))
        units = units_of(column)
        return NumberTarget.of(numbers, training, units[0] if len(units) == 1 else "")

    def _measurements(self, at: int, kind: Kind) -> Floats:
        """Numbers or dates, of both files."""
        column, other = self.table.columns[at], self.match(at)
        values = read_values(column, kind, self.notices)
        if kind is Kind.NUMBER:
            for code in self._sure_codes(column, column):
                values = np.where(values == code, np.nan, values)
                self.coded_gaps.setdefault(code, []).append(column.name)
            if unsure := self.unsure_code(values):
                self.notices.append(Code.MISSING_CODE(column=column.name, code=unsure))
        if self.second:
            more = self._new_values(at, other, kind) if other else np.full(len(self.second.table), np.nan)
            values = np.concatenate([values, more])
        return values

    def new_feature(self, at: int, known: Content | None) -> Feature:
        """Of the second file alone. `known` is the first file's content in that column."""
        column, kind, other = self.table.columns[at], self.roles.kinds[at], self.match(at)
        assert other is not None
        if kind is Kind.TEXT:
            return text_feature([other], at, self.roles, self.work)
        if kind is Kind.PICTURE:
            return picture_feature([other], at, self.roles, [], self.work, like=known)
        if kind is Kind.CATEGORY:
            ours, theirs = (each.categories for each in self._without_marks(column, other) if each)
            more = ours.tidied(self.roles.keep_case).extended(theirs, self.roles.keep_case)
            return Feature(column.name, at, kind, codes_as_values(more), more.names)
        return Feature(column.name, at, kind, Compact(self._new_values(at, other, kind)))

    def _without_marks(self, column: Column, other: Column | None) -> tuple[Column, Column | None]:
        """A category's column in both files, with NA and its like as missing cells."""
        if self.roles.keep_codes:
            return column, other
        return without_category_marks(column, column), other and without_category_marks(other, column)

    def _new_values(self, at: int, other: Column, kind: Kind) -> Floats:
        assert self.second is not None
        column = self.table.columns[at]
        values = converted_values(column, other, kind, self.second_notices)
        if kind is not Kind.NUMBER:
            return values
        if units := foreign_units(column, other):
            file = self.second.table.name
            self._object(Code.OTHER_UNITS(file=file, column=other.name, units=units, usual=units_of(column)))
        # A code is written as it is, whatever the unit.
        codes = self._sure_codes(other, column)
        self.second_notices += [Code.CODE_IS_MISSING(code=code, columns=[other.name]) for code in codes]
        values = np.where(np.isin(other.numbers.values, codes), np.nan, values)
        if unsure := self.unsure_code(values):
            self.second_notices.append(Code.MISSING_CODE(column=other.name, code=unsure))
        return values

    def _sure_codes(self, column: Column, training: Column) -> list[int]:
        return [] if self.roles.keep_codes else sure_codes(column.numbers.values, training.numbers.values)

    def _check_english(self, column: Column) -> None:
        match language_of(column.categories.names):
            case Language.FOREIGN:
                self._object(Code.NOT_ENGLISH(column=column.name))
            case Language.UNCLEAR:
                self.notices.append(Code.PERHAPS_NOT_ENGLISH(column=column.name))

    def _object(self, objection: Message) -> None:
        if not self.excused(objection):
            raise Refusal(objection)
        self.notices.append(objection)
