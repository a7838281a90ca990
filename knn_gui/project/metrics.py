"""The learned metrics in a project."""

from contextlib import suppress
from dataclasses import replace

from knn_gui.data.building import build_dataset
from knn_gui.data.dataset import Dataset
from knn_gui.data.roles import Roles
from knn_gui.learning.learners.forest.proximity import Forest
from knn_gui.learning.learners.metric import LearnedMetric, LinearMap, TrainingStep
from knn_gui.learning.store import Key, Store
from knn_gui.messages import Refusal
from knn_gui.project.choices import ROLES, SETTINGS, VALIDATION
from knn_gui.project.forms import FLAG, NUMBER, TEXT, WHOLE, Arrays, Form, Json, array, list_of, maybe, record, require
from knn_gui.work import Work

_FLOATS, _INTS = array("f"), array("i")
_STEP = record(
    TrainingStep,
    {
        "transform": _FLOATS,
        "objective": NUMBER,
        "bound": NUMBER,
        "impostors": WHOLE,
        "pass_number": WHOLE,
        "pull": maybe(NUMBER),
        "crowded_rows": maybe(WHOLE),
    },
)
# By the type of a learner's result.
METRIC_FORMS: dict[type[LearnedMetric], Form] = {
    LinearMap: record(
        LinearMap,
        {
            "rows": _INTS,
            "finished": FLAG,
            "steps": list_of(_STEP),
            "before": maybe(_STEP),
            "targets": _INTS,
            "spread": _FLOATS,
            "reduction": maybe(_FLOATS),
        },
    ),
    Forest: record(
        Forest,
        {
            "rows": _INTS,
            "finished": FLAG,
            "roots": _INTS,
            "coordinate": _INTS,
            "threshold": _FLOATS,
            "right": _INTS,
            "low": _FLOATS,
            "span": _FLOATS,
        },
    ),
}
# Through `Key.of`, so that a stored key is found again whatever the defaults of the settings that it ignores.
_KEY = record(
    Key.of,
    {"roles": ROLES, "settings": SETTINGS, "protocol": maybe(VALIDATION), "fingerprint": maybe(TEXT)},
    validation="protocol",
)


def write_store(store: Store, arrays: Arrays) -> list[Json]:
    return [
        _KEY.write(key, arrays) | {"learned": _learned(key).write(metrics, arrays)} for key, metrics in store.entries
    ]


def read_store(stored: list[Json], dataset: Dataset, arrays: Arrays, work: Work) -> Store:
    return _with_fingerprints([_read_entry(entry, dataset, arrays) for entry in stored], dataset, work)


def _learned(key: Key) -> Form:
    return list_of(METRIC_FORMS[key.settings.learner.result])


def _read_entry(stored: Json, dataset: Dataset, arrays: Arrays) -> tuple[Key, tuple[LearnedMetric, ...]]:
    key = _KEY.read(stored, arrays)
    metrics = _learned(key).read(stored["learned"], arrays)
    splits = key.validation.folds if key.validation and key.validation.kind == "folds" else 1
    require(min(2, splits) <= len(metrics) <= splits)  # Leave-one-out on a few rows or groups takes fewer folds.
    for metric in metrics:
        is_of_other_rows = key.fingerprint not in (None, dataset.fingerprint)
        require(metric.rows.min() >= 0 and (is_of_other_rows or metric.rows.max() < len(dataset.table)))
        metric.check()
    return key, metrics


def _with_fingerprints(entries: list[tuple[Key, tuple[LearnedMetric, ...]]], dataset: Dataset, work: Work) -> Store:
    """Format 1 had no edits and kept every code, so a metric with no fingerprint was learned from that very table."""
    fingerprints: dict[Roles, str] = {}
    store = Store()
    for key, metrics in entries:
        with suppress(Refusal):  # Roles that give no dataset can never be the present ones again.
            if key.fingerprint is None and key.roles not in fingerprints:
                fingerprints[key.roles] = build_dataset(
                    dataset.table, replace(key.roles, keep_codes=True), None, work.aside()
                ).fingerprint
            store = store.adding(replace(key, fingerprint=key.fingerprint or fingerprints[key.roles]), metrics)
    return store
