"""Brings the JSON of an earlier format up to the present one, a version at a time.

Each step spells out the names and defaults of its own time, and imports none, so that the code is free to change.
"""

from ast import literal_eval
from collections.abc import Callable, Iterator
from typing import Any

from knn_gui.project.forms import Json

VERSION = 3


def migrated(manifest: Json) -> Json:
    for version in range(manifest["version"], VERSION):
        _STEPS[version](manifest)
    return manifest | {"version": VERSION}


def _inputs(manifest: Json) -> Iterator[Json]:
    """Each has a `table` and a `source`."""
    return filter(None, (manifest, manifest["second"]))


def _from_1(manifest: Json) -> None:
    manifest |= {"picks": [], "comparison": None, "notes": "", "vectors": []}
    for holder in _inputs(manifest):
        table = holder["table"]
        # It knew a source by name alone, which is enough to keep an export from overwriting one beside the project.
        holder["source"] = {"relative": table["name"], "absolute": None, "digest": ""}
        table |= {"sheets": [], "overruled": [], "edits": [], "meanings": [None] * len(table["columns"])}
        table["reading"] |= {"missing": None, "transpose": None, "keep_totals": None}
        for column in table["columns"]:
            column |= {"missing": [], "pictures": None}
            column["declared"]["date_format"] = None
    for holder in (manifest, *manifest["metrics"]):
        holder["roles"] |= {"group": None, "cuts": [], "merges": [], "grid": None, "straighten": False}
        holder["roles"] |= {"picture_encoder": "pixels", "text_encoder": "words"}
        holder["settings"] |= {"extra": [], "costs": [], "balanced": False}
        if holder["protocol"]:
            holder["protocol"]["copies_together"] = False
    for entry in manifest["metrics"]:
        entry["fingerprint"] = None
        for metric in entry["learned"]:
            for step in filter(None, (metric["before"], *metric["steps"])):
                step |= {"pull": None, "crowded_rows": None}


_OPTIONS_IN_2 = {"margin": 1.0, "push": 1.0, "targets": 3, "passes": 1, "decay": 1.0, "trees": 300, "randomness": 0.0}
_SETTINGS_IN_2: Json = {
    **{"k": 3, "metric": "euclidean", "p": 2.0, "weights": "uniform", "scaling": "minmax"},
    **{"strength": 1.0, "dims": None, "sample": None, "costs": [], "balanced": False},
}
_WHOLE_IN_2 = ("k", "dims", "sample", "targets", "passes", "trees")
# Of the notices with more than one value.
_VALUES_IN_2 = {
    "FAR_CELL": ("sheet", "cell"),
    "SWALLOWED_ROWS": ("line", "count"),
    "GUESSED_ENCODING": ("encoding",),
    "UNSURE_DELIMITER": ("chosen", "other"),
    "UNSURE_DECIMAL": ("column", "cell", "value"),
    "OTHER_SHEETS": ("sheet", "sheets"),
    "NO_LABELS": ("file", "example"),
}


def _from_2(manifest: Json) -> None:
    manifest |= {"made_by": None, "stands_in_for": None, "conflicts": [], "pinned": None, "bookmark": None}
    manifest |= {"promise": None, "hand_answers": [], "handover": {"title": "", "cost_unit": "", "columns": []}}
    for holder in _inputs(manifest):
        table = holder["table"]
        table["notices"] = [_notice_from_2(notice["code"], notice["values"]) for notice in table["notices"]]
        for column in table["columns"]:
            column["withheld"] = column["declared"]["is_added"] = False
            if column["pictures"]:
                column["pictures"]["levels"] = None
        table["drawn"] = False
        for edit in table["edits"]:
            edit["pictures"] = []
        for meaning in filter(None, table["meanings"]):
            if meaning["numbers"]:
                meaning["numbers"]["bound_rows"] = []
    if manifest["second"]:
        manifest["second"]["partial"] = False
    for holder in (manifest, *manifest["metrics"]):
        holder["settings"] = _settings_from_2(holder["settings"])
        holder["roles"] |= {"keep_codes": False, "group_guessed": False}
        holder["roles"] |= {"name": None, "name_guessed": True, "only": [], "task": "classes", "color": None}
    # What the user did not ask for becomes automatic. Each metric keeps the rules that it was learned under.
    manifest["roles"]["group_guessed"] = manifest["roles"]["group"] is None
    manifest["protocol"]["copies_together"] = manifest["protocol"]["copies_together"] or None
    manifest["picks"] = [_pick_from_2(pick) for pick in manifest["picks"]]
    if comparison := manifest["comparison"]:
        fingerprint, costs, balanced = literal_eval(comparison["subject"])
        comparison["subject"] = {"fingerprint": fingerprint, "costs": [*map(list, costs)], "balanced": balanced}
        comparison["subject"]["copies_together"] = True  # as Compare then always had them
        for ranking in filter(None, (comparison["ranking"], comparison["balanced"])):
            del ranking["duel"]
            for measured in (ranking, *ranking["duels"]):
                measured["measure"] = "cost" if measured.pop("by_cost") else "error"
            for duel in ranking["duels"]:
                duel["loss_with"], duel["loss_without"] = duel.pop("lmnn_error"), duel.pop("other_error")
            for entry in (*ranking["entries"], ranking["recommended"]):
                entry["settings"] = _settings_from_2(entry["settings"])


def _notice_from_2(code: str, values: Json) -> Json:
    return {"name": code.lower().replace("_", " "), "values": [values[name] for name in _VALUES_IN_2.get(code, values)]}


def _settings_from_2(settings: Json) -> Json:
    """LMNN's options stood among the settings, and the other learners' in `extra` unless they were the defaults."""
    given = _SETTINGS_IN_2 | _OPTIONS_IN_2 | settings | dict(settings.get("extra", ()))
    options = {name: value for name, value in given.items() if name not in (*_SETTINGS_IN_2, "extra")}
    options |= {name: int(value) for name, value in options.items() if name in _WHOLE_IN_2}
    return {name: given[name] for name in _SETTINGS_IN_2} | {"options": options, "adjust": True}


def _pick_from_2(pick: Json) -> Json:
    """Its value was Python's `repr` of the one thing that was picked."""
    what, value = pick["what"], literal_eval(pick["value"])
    settings: Json = {}
    if what == "settings":
        settings = _settings_of_flags(value)
    elif what == "k":
        settings = {"k": value}
    elif what == "cost":
        settings = {"costs": [*map(list, value)]}
    return {
        "what": what,
        "settings": _settings_from_2(settings),
        "features": value if what == "features" else [],
        "on_second_file": pick["on_second_file"],
    }


def _settings_of_flags(flags: list[str]) -> Json:
    words = [word for flag in flags for word in (flag.split("=", 1) if flag.startswith("--cost=") else [flag])]
    settings: dict[str, Any] = {"costs": []}
    for flag, text in zip(words[::2], words[1::2], strict=True):
        name = flag.lstrip("-")
        if (name, text) == ("cost", "balanced"):
            settings["balanced"] = True
        elif name == "cost":
            class_name, _, cost = text.rpartition("=")
            settings["costs"].append([class_name, float(cost)])
        elif name in ("metric", "weights", "scaling"):
            settings[name] = text
        else:
            settings[name] = int(text) if name in _WHOLE_IN_2 else float(text)
    return settings


_STEPS: dict[int, Callable[[Json], None]] = {1: _from_1, 2: _from_2}
