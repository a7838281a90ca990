"""What the commands' reports share: JSON-ready values, and then those as text for people."""

import sys
from collections.abc import Collection, Iterable, Sequence
from gettext import ngettext
from typing import Any

import numpy as np

from knn_gui.arrays import Ints, Values
from knn_gui.cli.hints import with_hint
from knn_gui.data.dataset import Dataset
from knn_gui.data.guessing import label_candidates
from knn_gui.data.roles import Task
from knn_gui.data.values.categories import NONE
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.model.rule import Answers, NoVote
from knn_gui.learning.training import suggested_sample, too_wide_to_learn
from knn_gui.messages import Code, Message

Report = dict[str, Any]


LONGEST_TEXT = 60


def overview(experiment: Experiment, notices: Iterable[Message]) -> Report:
    dataset = experiment.dataset
    names = dataset.table.names
    return {
        "notices": list(dict.fromkeys(map(with_hint, [*dataset.notices, *notices]))),
        "rows": len(dataset.labelled),
        "label": dataset.label_name,
        "label_candidates": [names[at] for at in label_candidates(dataset.table)],
        "features": [dataset.features[at].name for at in dataset.varying],
        **task_keys(dataset),
        "only": [dataset.classes[label] for label in dataset.focus],
        "reading": {name: value for name, value in vars(dataset.table.reading).items() if value is not None},
        "model": experiment.flags(),
    }


def table_keys(experiment: Experiment, notices: Iterable[Message], idle: Collection[Code]) -> Report:
    """The `overview` of a table that need not have a column to predict, less the notices that are `idle` here."""
    dataset = experiment.dataset
    kept = (notice for notice in (*dataset.notices, *notices) if notice.code not in idle)
    report = overview(experiment, ()) | {"rows": len(dataset.own_rows), "notices": list(map(with_hint, kept))}
    del report["label_candidates"]
    return report | {"label": None} if dataset.roles.task is Task.NOTHING else report


def task_keys(dataset: Dataset) -> Report:
    return {"task": str(dataset.roles.task), "classes": () if dataset.number else dataset.classes}


def prediction_rows(dataset: Dataset, rows: Ints, answers: Answers, unit: float, **more: Values) -> list[Report]:
    """`more` holds further keys, each with an array of one value per row."""
    has_answers = not isinstance(answers.rule, NoVote)
    columns = {
        "row": dataset.numbers(rows),
        **({"predicted": dataset.target.as_given(answers.predicted)} if has_answers else {}),
        "neighbors": answers.neighbors.rows + 1,
        "distances": answers.neighbors.distances * unit,
        **({**_working(answers), "far": answers.far} if has_answers else {}),
        **({} if answers.cut is None else {"sure": answers.sure}),
        "columns_used": dataset.known_counts(rows),
        **more,
    }
    if dataset.name_columns[-1] or dataset.name_columns[0]:
        columns["name"] = np.array([dataset.name(row) or None for row in rows.tolist()], dtype=object)
    if dataset.name_columns[0]:
        columns["neighbor_names"] = np.vectorize(dataset.name, [object])(answers.neighbors.rows)
    actual = dataset.target.as_given(dataset.target.values[rows]).tolist()
    lines = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [
        dict(zip(columns, line, strict=True)) | ({} if label == NONE else {"actual": value})
        for line, label, value in zip(lines, dataset.labels[rows].tolist(), actual, strict=True)
    ]


def text_keys(dataset: Dataset, rows: Ints) -> dict[str, Values]:
    """Where rows are texts, their numbers alone say nothing."""
    if (feature := dataset.text_feature) is None:
        return {}
    return {"text": np.array([dataset.cell(row, feature.column) for row in rows.tolist()], object)}


def start_of(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else f"{text[: LONGEST_TEXT - 1]}…"


def _working(answers: Answers) -> dict[str, Values]:
    """The vote, or else what each neighbor counts as and the range."""
    if answers.neighbors.counts_as is None:
        return {"vote_share": answers.share, "shares": answers.shares(), "tie": answers.tied}
    low, high = np.full((2, len(answers.predicted)), None) if answers.ends is None else answers.ends.T
    return {"adjusted": answers.neighbors.counts_as, "low": low, "high": high}


def warn_if_slow(experiment: Experiment) -> list[Message]:
    """On standard error at once, since the report would come too late."""
    if wide := too_wide_to_learn(experiment.dataset):
        notice = Code.TOO_MANY_VALUES(column=wide.name, count=len(wide.categories))
    elif sample := suggested_sample(experiment.dataset, experiment.settings):
        notice = Code.SLOW_TRAINING(rows=len(experiment.dataset.labelled), sample=sample)
    else:
        return []
    print(f"\r{with_hint(notice)}", file=sys.stderr)
    return [notice]


def overview_lines(report: Report) -> list[str]:
    reading = ", ".join(f"{name} {value!r}" for name, value in report["reading"].items() if name != "header")
    header = "a header" if report["reading"].get("header") else "no header"
    features = counted(len(report["features"]), "feature", "features")
    classes = report["only"] or report["classes"]
    target = "a number" if report["task"] == Task.NUMBER else counted(len(classes), "class", "classes")
    target = f"{target} in {report['label']}" if report["label"] else "nothing to predict"
    lines = [
        f"Data: {report['rows']} rows, {features}, {target}",
        f"Read with {header}, {reading}" if reading else f"Read with {header}",
    ]
    if "model" in report:
        lines.append(f"Model: {' '.join(report['model'])}")
    return lines


def counted(count: int, one: str, several: str) -> str:
    return f"{count} {ngettext(one, several, count)}"


def with_notices(lines: list[str], report: Report) -> str:
    notes = [f"Note: {notice}" for notice in report["notices"]]
    return "\n".join([*lines, "", *notes] if notes else lines)


def table_lines(rows: Sequence[Sequence[object]]) -> list[str]:
    cells = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in cells]
