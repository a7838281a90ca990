"""The command line that reproduces a score."""

import re
import shlex
import sys
from pathlib import Path

from knn_gui.data.dataset import Dataset
from knn_gui.data.flags import data_flags
from knn_gui.data.matching import match_columns
from knn_gui.learning.settings import Protocol, Settings


def evaluate_command(
    dataset: Dataset, settings: Settings, protocol: Protocol, project: Path | None, with_folders: bool = True
) -> str | None:
    """On the original file if flags can say all that was done to it, else on the project. None if neither will do.

    A command for other people's eyes names its files without their folders.
    """

    def named(path: Path | None) -> str:
        assert path is not None
        if with_folders:
            return str(path)
        return f"./{path.name}" if path.name.startswith("-") else path.name

    if _flags_suffice(dataset, protocol):
        test = _test_flags(protocol)
        if protocol.kind == "file" and dataset.second:
            test.insert(1, named(dataset.second.table.path))
        words = [named(dataset.table.path), *data_flags(dataset), *settings.flags(), *test]
    elif project:
        # Whatever a flag leaves unsaid would come from the project, whose own settings may differ.
        test = _test_flags(protocol) + ["--no-copies-together"] * (not protocol.copies_together)
        words = [named(project), *settings.flags(complete=True), *test]
    else:
        return None
    return command_line(["knn-gui", "evaluate", *words])


def command_line(words: list[str], windows: bool = sys.platform == "win32") -> str:
    """On Windows, quoted so that cmd and PowerShell both pass on a word such as <=50K or a,b as it is."""
    if not windows:
        return shlex.join(words)
    return " ".join(
        word if re.fullmatch(r"[\w.:\\/=-]+", word) else '"' + word.replace('"', '""') + '"' for word in words
    )


def _flags_suffice(dataset: Dataset, protocol: Protocol) -> bool:
    if dataset.table.path is None or dataset.table.edits:
        return False
    if protocol.kind != "file" or dataset.second is None:
        return True
    table = dataset.second.table
    guessed = table.path is not None and not table.overruled
    return guessed and match_columns(dataset.table, dataset.roles, table).matches == dataset.second.matches


def _test_flags(protocol: Protocol) -> list[str]:
    flags = {
        "folds": ["--folds", str(protocol.folds), "--seed", str(protocol.seed)],
        "holdout": ["--holdout", str(protocol.share), "--seed", str(protocol.seed)],
        "first": ["--holdout", str(protocol.share), "--first"],
        "loo": ["--loo"],
        "file": ["--test"],
    }[protocol.kind]
    return flags + ["--copies-together"] * protocol.copies_together
