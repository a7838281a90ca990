"""The learned metrics in a project."""

from contextlib import suppress
from dataclasses import replace

from knn_gui.data.dataset import Dataset, build_dataset
from knn_gui.learning.learners import Trained
from knn_gui.learning.lmnn.learned import Learned
from knn_gui.learning.store import Key, Store
from knn_gui.messages import Refusal
from knn_gui.project.codec import Json, Reader, Writer, require
from knn_gui.work import Work


def dump_store(writer: Writer, store: Store) -> list[Json]:
    return [writer.dump(key) | {"learned": writer.dump(metrics)} for key, metrics in store.entries]


def load_store(reader: Reader, stored: list[Json], dataset: Dataset, work: Work) -> Store:
    return _with_fingerprints([_load_entry(reader, dict(entry), dataset) for entry in stored], dataset, work)


def _load_entry(reader: Reader, stored: Json, dataset: Dataset) -> tuple[Key, tuple[Trained, ...]]:
    learned = stored.pop("learned")
    key = reader.load(Key, stored)
    require(len(learned) == (key.protocol.folds if key.protocol and key.protocol.kind == "folds" else 1))
    metrics = tuple(reader.load(key.settings.learner.result, metric) for metric in learned)
    for metric in metrics:
        is_of_other_rows = key.fingerprint not in (None, dataset.fingerprint)
        require(metric.rows.min() >= 0 and (is_of_other_rows or metric.rows.max() < len(dataset.table)))
        if isinstance(metric, Learned):
            metric.check()
    return key, metrics


def _with_fingerprints(entries: list[tuple[Key, tuple[Trained, ...]]], dataset: Dataset, work: Work) -> Store:
    """Format 1 had no edits, so a metric with no fingerprint was learned from this table under its own roles."""
    fingerprints = {Key.of(dataset.roles, key.settings).roles: dataset.fingerprint for key, _ in entries[:1]}
    store = Store()
    for key, metrics in entries:
        with suppress(Refusal):  # Roles that give no dataset can never be the present ones again.
            if key.fingerprint is None and key.roles not in fingerprints:
                fingerprints[key.roles] = build_dataset(dataset.table, key.roles, None, work.aside()).fingerprint
            store = store.adding(replace(key, fingerprint=key.fingerprint or fingerprints[key.roles]), metrics)
    return store
