"""Brings a project from before the automatic rules under them. Unlike `migrations.py`, this needs its rows."""

from dataclasses import replace
from functools import cache

from knn_gui.data.building import build_dataset
from knn_gui.data.dataset import Dataset
from knn_gui.data.media.words import unicode_pattern
from knn_gui.data.missing import category_marks
from knn_gui.data.roles import Roles
from knn_gui.data.table import Kind
from knn_gui.learning.caveats.copies import MANY_REPEATS
from knn_gui.learning.scoring.copies import copy_groups, find_copies, judge_copies
from knn_gui.learning.scoring.splits import groups_across_files
from knn_gui.learning.scoring.subjects import with_subject
from knn_gui.learning.store import Key, Store
from knn_gui.messages import Code
from knn_gui.project.contents import Comparison, Project
from knn_gui.work import Work

FIRST_VERSION = 3  # of the format, with those rules
STALE = "outdated"  # as a fingerprint, which no rows have
# Where earlier versions found other words: at a sign on a letter, at Turkish's two i, and in some unspaced scripts.
_OTHER_WORDS = (
    r"[\p{L}\p{N}][\p{M}\u200c\u200d]|[ıİ\p{Line_Break=Complex_Context}゛゜゠・]|['’][぀-ヿ㐀-鿿]"
    r"|[[\p{Han}\p{Hiragana}\p{Katakana}]--[぀-ヿ㐀-鿿]]"
)


def under_automatic_rules(old: Project, work: Work) -> Project:
    """What it learned and compared stays in use wherever the rules come to the same, and is otherwise stale."""
    old = replace(old, dataset=_as_saved(old.dataset, work))
    new = replace(old, dataset=with_subject(old.dataset, work))
    store = Store(tuple((_key(key, old, new, work), metrics) for key, metrics in old.store.entries))
    new = replace(new, store=store, comparison=old.comparison and _comparison(old.comparison, new, work))
    return _stale_where_words_differ(new)


def _as_saved(dataset: Dataset, work: Work) -> Dataset:
    """Its cells keep their meaning, on which its metrics rest. A line beside the score offers the new one."""
    has_codes = any(notice.code in (Code.CODE_IS_MISSING, Code.MARK_IS_NO_CLASS) for notice in dataset.notices)
    categories = (dataset.table.columns[feature.column] for feature in dataset.features if feature.is_category)
    if not (has_codes or any(category_marks(column, column) for column in categories)):
        return dataset
    return build_dataset(dataset.table, replace(dataset.roles, keep_codes=True), dataset.second, work, dataset.excuses)


def _key(key: Key, old: Project, new: Project, work: Work) -> Key:
    before, after = old.dataset, new.dataset
    if key.validation is None:  # The metric of all rows does not depend on their groups.
        is_current = key == Key.of(before.roles, key.settings, None, before.fingerprint)
        is_same_model = before.roles.features == after.roles.features
        return Key.of(after.roles, key.settings, None, after.fingerprint) if is_current and is_same_model else key
    if key.validation.copies_together and _second_file_joined_groups(before, work):
        return replace(key, fingerprint=STALE)
    is_unasked = new.validation.copies_together is None and not key.validation.copies_together
    if is_unasked and key.fingerprint == after.fingerprint and judge_copies(after, work).together is None:
        return replace(key, validation=replace(key.validation, copies_together=None))
    return key


def _second_file_joined_groups(dataset: Dataset, work: Work) -> bool:
    """Those versions let a second file's copies shape the table's own folds."""
    if dataset.second is None or dataset.groups is None:
        return False
    own, joined = copy_groups(dataset, find_copies(dataset, work).near), groups_across_files(dataset, work)
    return len(set(own[dataset.labelled])) > len(set(joined[dataset.labelled]))


def _comparison(comparison: Comparison, project: Project, work: Work) -> Comparison:
    """Keeping copies together misled it only where many rows repeat honestly."""
    if project.validation.copies_together or judge_copies(project.dataset, work).honest >= MANY_REPEATS:
        return comparison
    return replace(comparison, subject=replace(comparison.subject, copies_together=None))


def _stale_where_words_differ(project: Project) -> Project:
    """A metric has a coordinate for each word."""
    columns = project.dataset.table.columns

    @cache
    def differ(roles: Roles) -> bool:
        texts = (columns[at] for at in roles.features if roles.kinds[at] is Kind.TEXT and roles.text_encoder == "words")
        return any(unicode_pattern(_OTHER_WORDS).search(name) for text in texts for name in text.categories.names)

    entries = project.store.entries
    store = Store(tuple((replace(key, fingerprint=STALE) if differ(key.roles) else key, each) for key, each in entries))
    comparison = project.comparison
    if comparison and differ(project.dataset.roles):
        comparison = replace(comparison, subject=replace(comparison.subject, fingerprint=STALE))
    return replace(project, store=store, comparison=comparison)
