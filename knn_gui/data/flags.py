"""The command-line flags that read a file into a given dataset."""

from dataclasses import replace

from knn_gui.data.dataset import Dataset
from knn_gui.data.roles import guess_roles
from knn_gui.data.table import Table


def data_flags(dataset: Dataset) -> list[str]:
    table, roles = dataset.table, dataset.roles
    guessed = guess_roles(table, roles.label)
    flags = ["--header" if table.reading.header else "--no-header"]
    reading = replace(table.reading, delimiter="tab" if table.reading.delimiter == "\t" else table.reading.delimiter)
    flags += [
        f"--{name}={getattr(reading, name)}"
        for name in ("sheet", "delimiter", "decimal", "encoding", "missing")
        if name in table.overruled
    ]
    flags += ["--transpose"] * bool(reading.transpose) + ["--keep-totals"] * bool(reading.keep_totals)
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
    if roles.group is not None:
        flags.append(f"--group={_reference(table, roles.group)}")
    if roles.cuts:
        flags.append("--cut=" + ",".join(f"{cut:.12g}" for cut in roles.cuts))
    flags += [f"--merge={name}={new}" for name, new in roles.merges]
    if roles.grid:
        flags.append("--picture={}x{}".format(*roles.grid))
    encoders = (feature.content.encoder for feature in dataset.features if feature.content)
    flags += [f"--encoder={encoder}" for encoder in dict.fromkeys(encoders)]
    return flags + ["--straighten"] * roles.straighten + ["--keep-case"] * roles.keep_case


def _reference(table: Table, at: int) -> str:
    name = table.names[at]
    return str(at + 1) if ("," in name or not table.reading.header) and str(at + 1) not in table.names else name
