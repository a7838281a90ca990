"""Brings a project from before the automatic rules under them. Unlike `migrations.py`, this needs its rows."""

from dataclasses import replace

from knn_gui.data.building import build_dataset
from knn_gui.data.dataset import Dataset
from knn_gui.learning.caveats.copies import MANY_REPEATS
from knn_gui.learning.scoring.copies import judge_copies
from knn_gui.learning.scoring.subjects import with_subject
from knn_gui.learning.store import Key, Store
from knn_gui.messages import Code
from knn_gui.project.contents import Comparison, Project
from knn_gui.work import Work

FIRST_VERSION = 3  # of the format, with those rules


def under_automatic_rules(old: Project, work: Work) -> Project:
    """What it learned and compared stays in use wherever the rules come to the same, and is otherwise stale."""
    old = replace(old, dataset=_as_saved(old.dataset, work))
    new = replace(old, dataset=with_subject(old.dataset, work))
    store = Store(tuple((_key(key, old, new, work), metrics) for key, metrics in old.store.entries))
    return replace(new, store=store, comparison=old.comparison and _comparison(old.comparison, new, work))


def _as_saved(dataset: Dataset, work: Work) -> Dataset:
    """Its cells keep their meaning, on which its metrics rest. A line beside the score offers the new one."""
    if not any(notice.code in (Code.CODE_IS_MISSING, Code.MARK_IS_NO_CLASS) for notice in dataset.notices):
        return dataset
    return build_dataset(dataset.table, replace(dataset.roles, keep_codes=True), dataset.second, work, dataset.excuses)


def _key(key: Key, old: Project, new: Project, work: Work) -> Key:
    before, after = old.dataset, new.dataset
    if key.validation is None:  # The metric of all rows does not depend on their groups.
        is_current = key == Key.of(before.roles, key.settings, None, before.fingerprint)
        is_same_model = before.roles.features == after.roles.features
        return Key.of(after.roles, key.settings, None, after.fingerprint) if is_current and is_same_model else key
    is_unasked = new.validation.copies_together is None and not key.validation.copies_together
    if is_unasked and key.fingerprint == after.fingerprint and judge_copies(after, work).together is None:
        return replace(key, validation=replace(key.validation, copies_together=None))
    return key


def _comparison(comparison: Comparison, project: Project, work: Work) -> Comparison:
    """Keeping copies together misled it only where many rows repeat honestly."""
    if project.validation.copies_together or judge_copies(project.dataset, work).honest >= MANY_REPEATS:
        return comparison
    return replace(comparison, subject=replace(comparison.subject, copies_together=None))
