"""The file's names are its own: those of the manual, whatever the code calls things."""

import ast
import json
import re
import zipfile
from dataclasses import dataclass, replace

import numpy as np
import pytest

from knn_gui.learning.caveats.picks import Pick, Picked
from knn_gui.learning.metrics import LEARNERS
from knn_gui.learning.settings import Settings
from knn_gui.messages import Code
from knn_gui.project.archive import load_project, save_project
from knn_gui.project.choices import PICK
from knn_gui.project.forms import WHOLE, record
from knn_gui.project.migrations import _pick_from_2, migrated
from knn_gui.project.notices import NOTICES
from tests.tables import FORMAT_2, ROOT

RELEASED = sorted(FORMAT_2.glob("*.knn"))


def manifest_of(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("project.json"))


def with_arrays(stored, archive):
    """With each array's values in the place of its name."""
    if isinstance(stored, dict):
        return {key: with_arrays(item, archive) for key, item in stored.items()}
    if isinstance(stored, list):
        return [with_arrays(item, archive) for item in stored]
    if isinstance(stored, str) and stored.startswith("arrays/"):
        with archive.open(stored) as member:
            values = np.load(member)
        return values.shape, values.tobytes()
    return stored


def keys_with_values(stored):
    """Every key that holds something other than null or nothing, at any depth."""
    if isinstance(stored, dict):
        own = {key for key, item in stored.items() if item not in (None, [], "")}
        return own.union(*map(keys_with_values, stored.values()))
    return set().union(*map(keys_with_values, stored)) if isinstance(stored, list) else set()


def all_keys(stored):
    items = stored.values() if isinstance(stored, dict) else stored if isinstance(stored, list) else ()
    return set(stored if isinstance(stored, dict) else ()).union(*map(all_keys, items))


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_saving_writes_just_what_the_migration_gives(path, tmp_path):
    """So no part is dropped on the way in or out, and no key follows a renamed field."""
    save_project(load_project(path), tmp_path / "again.knn")
    versions = []
    for file in (path, tmp_path / "again.knn"):
        with zipfile.ZipFile(file) as archive:
            manifest = with_arrays(migrated(manifest_of(file)), archive)
        for holder in filter(None, (manifest, manifest["second"])):
            holder["source"] = holder["source"]["digest"]  # The paths follow the file.
        for holder in (*manifest["metrics"], manifest["comparison"] or {}):  # These two follow from the rows.
            (holder.get("protocol") or holder.get("subject") or {}).pop("copies_together", None)
        del manifest["roles"]["keep_codes"]
        versions.append(manifest | {"written_by": "", "made_by": ""})
    assert versions[0] == versions[1]


def test_the_released_files_fill_every_key_of_their_format():
    manifests = list(map(manifest_of, RELEASED))
    # A stored meaning is from before the spellings were merged, so that list is always empty.
    assert all_keys(manifests) - keys_with_values(manifests) == {"merged", "stray_rows"}


def test_the_manual_names_every_key(tmp_path):
    keys = set()
    for path in RELEASED:
        save_project(load_project(path), tmp_path / "again.knn")
        keys |= all_keys(manifest_of(tmp_path / "again.knn"))
    page = (ROOT / "docs" / "project-format.md").read_text(encoding="utf-8")
    assert keys - set(re.findall(r"`([a-z_]+)`", page)) == set() and len(keys) > 100
    assert all(f"`{name}`" in page for name in NOTICES)


def test_a_renamed_field_keeps_its_key():
    @dataclass
    class Renamed:
        count: int

    form = record(Renamed, {"n": WHOLE}, count="n")
    assert form.write(Renamed(4), None) == {"n": 4} and form.read({"n": 4}, None) == Renamed(4)


def test_a_new_default_does_not_change_a_saved_option(tmp_path, monkeypatch):
    save_project(load_project(FORMAT_2 / "words.knn"), tmp_path / "again.knn")
    trees, *others = LEARNERS["forest"].options
    monkeypatch.setitem(LEARNERS, "forest", replace(LEARNERS["forest"], options=(replace(trees, default=50), *others)))
    for path in (FORMAT_2 / "words.knn", tmp_path / "again.knn"):
        assert load_project(path).settings.option("trees") == 300 != Settings().option("trees")


def test_a_pick_of_awkward_settings_migrates():
    flags = "-k 9 --metric minkowski -p inf --cost balanced --cost=-1=2.5 --cost a=b=3".split()  # noqa: SIM905
    pick = PICK.read(_pick_from_2({"what": "settings", "value": repr(flags), "on_second_file": False}), None)
    settings = Settings(9, "minkowski", np.inf, costs=(("-1", 2.5), ("a=b", 3)), balanced=True)
    assert pick == Pick(Picked.SETTINGS, settings, (), False) and settings.flags() == flags


def test_every_notice_that_reading_can_leave_on_a_table_has_a_name():
    modules = (ROOT / "knn_gui" / "reading").rglob("*.py")
    calls = [node for path in modules for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
    refused = [part for call in calls if getattr(call.func, "id", "") == "Refusal" for part in ast.walk(call)]
    made = {getattr(call.func, "attr", "") for call in calls if call not in refused} & set(Code.__members__)
    assert made == {code.name for code, _ in NOTICES.values()}
