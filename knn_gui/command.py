"""The command line that reproduces a score."""

import shlex
import subprocess
import sys
from pathlib import Path

from knn_gui.data.dataset import Dataset
from knn_gui.data.flags import data_flags
from knn_gui.data.matching import match_columns
from knn_gui.learning.settings import Protocol, Settings


def evaluate_command(dataset: Dataset, settings: Settings, protocol: Protocol, project: Path | None) -> str | None:
    """On the original file if flags can say all that was done to it, else on the project. None if neither will do."""
    data = data_flags(dataset) if _flags_suffice(dataset, protocol) else None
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


def _test_flags(protocol: Protocol) -> list[str]:
    return {
        "folds": ["--folds", str(protocol.folds), "--seed", str(protocol.seed)],
        "holdout": ["--holdout", str(protocol.share), "--seed", str(protocol.seed)],
        "first": ["--holdout", str(protocol.share), "--first"],
        "loo": ["--loo"],
        "file": [],
    }[protocol.kind]
