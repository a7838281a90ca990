"""The command line that reproduces a score."""

from dataclasses import replace
from pathlib import Path

from knn_gui.data.dataset import Dataset
from knn_gui.data.guessing import guess_roles, guess_task, using
from knn_gui.data.matching import match_columns
from knn_gui.data.roles import Task
from knn_gui.data.table import Table
from knn_gui.export.quoting import command_line
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.settings import Validation


def evaluate_command(experiment: Experiment, project: Path | None, with_folders: bool = True) -> str | None:
    """On the original file if flags can say all that was done to it, else on the project. None if neither will do.

    A command for other people's eyes names its files without their folders.
    """
    dataset, validation = experiment.dataset, experiment.validation

    def named(path: Path | None) -> str:
        assert path is not None
        if with_folders:
            return str(path)
        return path.name if path.name[:1].isalnum() else f"./{path.name}"

    if _flags_suffice(dataset, validation):
        test = _test_flags(validation)
        if validation.kind == "file" and dataset.second:
            test.insert(1, named(dataset.second.table.path))
        words = [named(dataset.table.path), *_data_flags(dataset), *experiment.flags(), *test]
    elif project:
        # Whatever a flag leaves unsaid would come from the project, whose own settings may differ.
        test = _test_flags(validation)
        words = [named(project), *experiment.flags(complete=True), *test]
    else:
        return None
    return command_line(["knn-gui", "evaluate", *words])


def _flags_suffice(dataset: Dataset, validation: Validation) -> bool:
    if dataset.table.path is None or dataset.table.edits:
        return False
    if validation.kind != "file" or dataset.second is None:
        return True
    table = dataset.second.table
    guessed = table.path is not None and not table.overruled and not dataset.second.lacking(dataset.roles)
    return guessed and match_columns(dataset.table, dataset.roles, table).matches == dataset.second.matches


def _test_flags(validation: Validation) -> list[str]:
    flags = {
        "folds": ["--folds", str(validation.folds), "--seed", str(validation.seed)],
        "holdout": ["--holdout", str(validation.share), "--seed", str(validation.seed)],
        "first": ["--holdout", str(validation.share), "--first"],
        "loo": ["--loo"],
        "file": ["--test"],
    }[validation.kind]
    if validation.copies_together is None:
        return flags
    return [*flags, "--copies-together" if validation.copies_together else "--no-copies-together"]


def _data_flags(dataset: Dataset) -> list[str]:
    table, roles = dataset.table, dataset.roles
    guessed = guess_roles(table, roles.label)
    added = set(roles.features) - set(guessed.features)
    flags = ["--header" if table.reading.header else "--no-header"]
    reading = replace(table.reading, delimiter="tab" if table.reading.delimiter == "\t" else table.reading.delimiter)
    named = [name for name in ("sheet", "delimiter", "decimal", "encoding", "missing") if name in table.overruled]
    flags += [f"--{name}={getattr(reading, name)}" for name in named]
    switches = {"--transpose": reading.transpose, "--keep-totals": reading.keep_totals}
    flags += [flag for flag, is_on in switches.items() if is_on]
    flags.append(f"--label={_reference(table, roles.label)}")
    changes = {"ignore": set(guessed.features) - set(roles.features), "use": added}
    kinds = using(table, guessed, added).kinds
    for at in roles.features:
        if roles.kinds[at] is not kinds[at]:
            changes.setdefault(f"as-{roles.kinds[at]}", set()).add(at)
    for name, columns in changes.items():
        if columns:
            flags.append(f"--{name}=" + ",".join(_reference(table, at) for at in sorted(columns)))
    if roles.group is not None:
        flags.append(f"--group={_reference(table, roles.group)}")
    elif not roles.group_guessed:
        flags.append("--group=none")
    if not (dataset.number or roles.cuts) and guess_task(table.columns[roles.label]) is Task.NUMBER:
        flags.append("--task=classes")
    if roles.cuts:
        flags.append("--cut=" + ",".join(f"{cut:.12g}" for cut in roles.cuts))
    flags += [f"--merge={name}={new}" for name, new in roles.merges]
    flags += [f"--only={dataset.classes[label]}" for label in dataset.focus]
    if roles.grid:
        flags.append("--picture={}x{}".format(*roles.grid))
    encoders = (feature.content.encoder for feature in dataset.features if feature.content)
    flags += [f"--encoder={encoder}" for encoder in dict.fromkeys(encoders)]
    switches = {"--straighten": roles.straighten, "--keep-case": roles.keep_case, "--keep-codes": roles.keep_codes}
    return flags + [flag for flag, is_on in switches.items() if is_on]


def _reference(table: Table, at: int) -> str:
    name = table.names[at]
    return str(at + 1) if ("," in name or not table.reading.header) and str(at + 1) not in table.names else name
