"""Applies roles to a table, and to a second file beside it, and gathers what there is to say about them."""

from collections.abc import Callable

import numpy as np

from knn_gui import limits
from knn_gui.arrays import Floats, Ints
from knn_gui.data.classes import check_cut, cut_into_classes, merged
from knn_gui.data.converting import converted_values, foreign_units, units_of
from knn_gui.data.dataset import Dataset
from knn_gui.data.features import Feature, codes_as_values, read_values
from knn_gui.data.guessing import role_notices
from knn_gui.data.matching import SecondFile
from knn_gui.data.media.content import Content
from knn_gui.data.media.english import Language, language_of
from knn_gui.data.media.features import grid_feature, likely_grid, picture_feature, text_feature
from knn_gui.data.missing import class_marks, far_out_code, sure_codes
from knn_gui.data.roles import Roles
from knn_gui.data.table import Column, Kind, Table
from knn_gui.data.values.categories import NONE, Categories
from knn_gui.data.values.numbers import is_missing, is_number
from knn_gui.messages import Code, Message, Refusal
from knn_gui.work import UNWATCHED, Work

# A saved project must open, and stay open to edits, even if a later release would have refused its input.
Excuse = Callable[[Message], bool]


def never(_objection: Message) -> bool:
    return False


def build_dataset(
    table: Table, roles: Roles, second: SecondFile | None = None, work: Work = UNWATCHED, excused: Excuse = never
) -> Dataset:
    """Input that would give wrong answers is refused or, if it is `excused`, gets that message as a notice."""
    if withheld := [table.columns[at].name for at in roles.needed if table.columns[at].withheld]:
        raise Refusal(Code.WITHHELD(columns=withheld))
    builder = _Builder(table, roles, second, work, excused)
    classes, labels = builder.classes()
    groups = builder.groups()
    if not roles.features:
        raise Refusal(Code.NO_FEATURES())
    if second:
        second.check(table, roles)
    features = builder.features(builder.feature)
    if not roles.grid and (grid := likely_grid(features)):
        builder.notices.append(Code.LOOKS_LIKE_PIXELS(width=grid[0], height=grid[1]))
    if len(labels) * sum(feature.width for feature in features if not feature.content) > limits.CELLS:
        widest = max(features, key=lambda feature: len(feature.categories))
        raise Refusal(Code.TOO_MANY_EXPANDED(limit=limits.CELLS, column=widest.name))
    if all(feature.span[0] == feature.span[1] and not feature.is_category for feature in features):
        raise Refusal(Code.ALL_CONSTANT())

    notices = [*table.notices, *role_notices(table, roles), *builder.notices]
    notices += [Code.CODE_IS_MISSING(code=code, columns=names) for code, names in builder.coded_gaps.items()]
    if roles.keep_codes:
        notices.append(Code.MARKS_KEPT())
    gaps = {feature: count for feature in features if (count := int(np.isnan(feature.values).sum()))}
    if numbers := [feature.name for feature in gaps if feature.kind in (Kind.NUMBER, Kind.DATE)]:
        notices.append(Code.MISSING_NUMBERS(columns=numbers))
    if counts := [f"{feature.name} ({count:,})" for feature, count in gaps.items() if feature.is_category]:
        notices.append(Code.MISSING_CATEGORIES(columns=counts))
    if unlabelled := int((labels[: len(table)] == NONE).sum()):
        notices.append(Code.UNLABELLED_ROWS(count=unlabelled))
    if second:
        if second.by_position:
            notices.append(Code.BY_POSITION(file=second.table.name))
        found = [*builder.second_notices, *second.table.notices]
        present = (feature for feature in features if second.matches[feature.column] is not None)
        if empty := [feature.name for feature in present if np.isnan(feature.values[len(table) :]).all()]:
            found.append(Code.EMPTY_COLUMNS(columns=empty))
        notices[:0] = [Code.IN_FILE(file=second.table.name, notice=notice) for notice in found]
    return Dataset(table, roles, second, features, classes, labels, tuple(notices), groups)


def new_features(dataset: Dataset, second: SecondFile, work: Work = UNWATCHED) -> tuple[Feature, ...]:
    """Of a second file's rows alone, in the dataset's codes and units, and with texts and pictures of their own."""
    second.check(dataset.table, dataset.roles)
    builder = _Builder(dataset.table, dataset.roles, second, work, never)
    known = {feature.column: feature.content for feature in dataset.features}
    return builder.features(lambda at: builder.new_feature(at, known.get(at)))


class _Builder:
    """Reads one column at a time from both files, gathering what there is to say about each."""

    def __init__(self, table: Table, roles: Roles, second: SecondFile | None, work: Work, excused: Excuse) -> None:
        self.table, self.roles, self.second, self.work, self.excused = table, roles, second, work, excused
        self.coded_gaps: dict[int, list[str]] = {}  # for a code such as -999, the table's columns that hold it
        self.notices: list[Message] = []
        self.second_notices: list[Message] = []

    def classes(self) -> tuple[tuple[str, ...], Ints]:
        column, other = self._class_columns()
        too_many = Refusal(Code.TOO_MANY_CLASSES(column=column.name, limit=limits.CLASSES))
        if not self.roles.cuts and len(column.categories.names) > 10 * limits.CLASSES:
            raise too_many
        own, both = (
            self._ranges(column, other) if self.roles.cuts else self._categories(column, other, are_classes=True)
        )
        own, both = merged(own, self.roles.merges), merged(both, self.roles.merges)
        if len(both.names) > limits.CLASSES:
            raise too_many
        kept = np.delete(own.codes, list(self.table.left_out))
        present = np.flatnonzero(np.bincount(kept[kept != NONE]))
        if not len(present):
            if lacking := [notice for notice in self.table.notices if notice.code is Code.NO_LABELS]:
                raise Refusal(lacking[0])
            raise Refusal(Code.NO_CLASSES(column=column.name))
        if len(present) == 1:
            raise Refusal(Code.ONE_CLASS(column=column.name, name=own.names[present[0]]))
        if all(map(is_number, own.names)) and (code := self._unsure_code(column.numbers.values)):
            self.notices.append(Code.MISSING_CLASS(column=column.name, code=code))
        if unseen := both.names[len(own.names) :]:
            self.second_notices.append(Code.UNSEEN_CLASSES(names=unseen))
        return both.names, both.codes

    def groups(self) -> Ints | None:
        """A row with an empty cell is a group by itself."""
        if (at := self.roles.group) is None:
            return None
        if at == self.roles.label:
            raise Refusal(Code.GROUP_IS_CLASS(column=self.table.columns[at].name))
        both = self._categories(self.table.columns[at], self._match(at))[1]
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
        columns = [column, other] if (other := self._match(at)) else [column]
        if kind is Kind.TEXT:
            if not any(each.categories.names for each in columns):
                raise Refusal(Code.NO_WORDS(column=column.name))
            if self.roles.text_encoder == "meaning":
                self._check_english(column)
            return text_feature(columns, at, self.roles, self.work)
        if kind is Kind.PICTURE:
            return picture_feature(columns, at, self.roles, self.notices, self.work)
        if kind is Kind.CATEGORY:
            own, both = self._categories(column, other)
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
        values = read_values(column, kind, self.notices)
        if kind is Kind.NUMBER:
            for code in self._sure_codes(column, column):
                values = np.where(values == code, np.nan, values)
                self.coded_gaps.setdefault(code, []).append(column.name)
            if unsure := self._unsure_code(values):
                self.notices.append(Code.MISSING_CODE(column=column.name, code=unsure))
        if self.second:
            more = self._new_values(at, other) if other else np.full(len(self.second.table), np.nan)
            values = np.concatenate([values, more])
        return Feature(column.name, at, kind, values)

    def new_feature(self, at: int, known: Content | None) -> Feature:
        """Of the second file alone. `known` is the first file's content in that column."""
        column, kind, other = self.table.columns[at], self.roles.kinds[at], self._match(at)
        assert other is not None
        if kind is Kind.TEXT:
            return text_feature([other], at, self.roles, self.work)
        if kind is Kind.PICTURE:
            return picture_feature([other], at, self.roles, [], self.work, like=known)
        if kind is Kind.CATEGORY:
            more = column.categories.tidied(self.roles.keep_case).extended(other.categories, self.roles.keep_case)
            return Feature(column.name, at, kind, codes_as_values(more), more.names)
        return Feature(column.name, at, kind, self._new_values(at, other))

    def _new_values(self, at: int, other: Column) -> Floats:
        assert self.second is not None
        column, kind = self.table.columns[at], self.roles.kinds[at]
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
        if unsure := self._unsure_code(values):
            self.second_notices.append(Code.MISSING_CODE(column=other.name, code=unsure))
        return values

    def _sure_codes(self, column: Column, training: Column) -> list[int]:
        return [] if self.roles.keep_codes else sure_codes(column.numbers.values, training.numbers.values)

    def _unsure_code(self, values: Floats) -> str | None:
        return None if self.roles.keep_codes else far_out_code(values)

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

    def _class_columns(self) -> tuple[Column, Column | None]:
        """Of both files, with the marks that stand for no class emptied."""
        column, other = self.table.columns[self.roles.label], self._match(self.roles.label)
        if marks := class_marks(self.table, self.roles):
            self.notices.append(Code.MARK_IS_NO_CLASS(column=column.name, marks=marks))
        if other and not self.roles.keep_codes:
            known = set(map(str.casefold, column.categories.names))
            unknown = [name for name in other.categories.names if is_missing(name) and name.casefold() not in known]
            other = other.marking([*marks, *unknown])
        return column.marking(marks), other

    def _ranges(self, column: Column, other: Column | None) -> tuple[Categories, Categories]:
        own = cut_into_classes(column, self.roles.cuts)
        check_cut(column, own)
        more = np.full(len(self.second.table) if self.second else 0, NONE, np.int32)
        if other:
            more = cut_into_classes(other, self.roles.cuts).codes
        return own, Categories(own.names, np.concatenate([own.codes, more]))

    def _match(self, at: int) -> Column | None:
        match = self.second.matches[at] if self.second else None
        return None if self.second is None or match is None else self.second.table.columns[match]

    def _categories(
        self, column: Column, other: Column | None, are_classes: bool = False
    ) -> tuple[Categories, Categories]:
        """The table's own, and those of both files together."""
        own = column.categories.tidied(self.roles.keep_case)
        if own.merged:
            self.notices.append(Code.MERGED_CASE(column=column.name, names=own.merged))
        if alike := own.lookalikes():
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
