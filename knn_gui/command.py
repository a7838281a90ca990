"""The command line that reproduces a score."""

import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from knn_gui.data.dataset import Dataset
from knn_gui.data.matching import match_columns
from knn_gui.data.roles import guess_roles
from knn_gui.data.table import Table
from knn_gui.learning.settings import Protocol, Settings


def evaluate_command(dataset: Dataset, settings: Settings, protocol: Protocol, project: Path | None) -> str | None:
    """On the original file if flags can say all that was done to it, else on the project. None if neither will do."""
    data = _data_flags(dataset) if _flags_suffice(dataset, protocol) else None
    test = _test_flags(protocol)
    if data and protocol.kind == "file" and dataset.second and dataset.second.table.path:
        test = ["--test", str(dataset.second.table.path)]
    if data is None and project is None:
        return None
    words = ["knn-gui", "evaluate", *(data or [str(project)]), *settings.flags(), *test]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _flags_suffice(dataset: Dataset, protocol: Protocol) -> bool:
    if dataset.table.path is None:
        return False
    if protocol.kind != "file" or dataset.second is None:
        return True
    table = dataset.second.table
    guessed = table.path is not None and not table.overruled
    return guessed and match_columns(dataset.table, dataset.roles, table).matches == dataset.second.matches


def _data_flags(dataset: Dataset) -> list[str]:
    table, roles = dataset.table, dataset.roles
    guessed = guess_roles(table, roles.label)
    flags = [str(table.path), "--header" if table.reading.header else "--no-header"]
    reading = replace(table.reading, delimiter="tab" if table.reading.delimiter == "\t" else table.reading.delimiter)
    flags += [
        f"--{name}={getattr(reading, name)}"
        for name in ("sheet", "delimiter", "decimal", "encoding")
        if name in table.overruled
    ]
    flags.append(f"--label={_reference(table, roles.label)}")
    changes = {
        "ignore": set(guessed.features) - set(roles.features),
        "use": set(roles.features) - set(guessed.features),
    }
    for at in roles.features:
        if roles.kinds[at] is not guessed.kinds[at]:
            changes.setdefault(f"as-{roles.kinds[at]}", set()).add(at)
    for name, columns in changes.items():
        if columns:
            flags.append(f"--{name}=" + ",".join(_reference(table, at) for at in sorted(columns)))
    return flags + ["--keep-case"] * roles.keep_case


def _reference(table: Table, at: int) -> str:
    name = table.names[at]
    return str(at + 1) if ("," in name or not table.reading.header) and str(at + 1) not in table.names else name


def _test_flags(protocol: Protocol) -> list[str]:
    return {
        "folds": ["--folds", str(protocol.folds), "--seed", str(protocol.seed)],
        "holdout": ["--holdout", str(protocol.share), "--seed", str(protocol.seed)],
        "first": ["--holdout", str(protocol.share), "--first"],
        "loo": ["--loo"],
        "file": [],
    }[protocol.kind]
