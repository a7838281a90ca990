import json
import subprocess
import sys
import zipfile
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knn_gui.data.values.cells import Cells
from knn_gui.data.values.numbers import read_numbers
from knn_gui.learning.metrics import METRICS
from knn_gui.learning.settings import Settings, Validation
from knn_gui.learning.store import Store
from knn_gui.messages import Code, Refusal
from knn_gui.project.archive import load_project, save_project
from knn_gui.project.contents import Project
from tests.tables import ROOT, as_csv, blobs, dataset_of

VERSION_1 = ROOT / "tests" / "fixtures" / "version-1.knn"
VERSION_2 = ROOT / "tests" / "fixtures" / "version-2.knn"


def neighbors_of(project):
    return project.score().held_out


@settings(max_examples=15)
@given(
    seed=st.integers(0, 99),
    chosen=st.builds(
        Settings,
        st.integers(1, 5),
        st.sampled_from([*METRICS, "lmnn", "nca", "forest"]),
        st.sampled_from([1.5, np.inf]),
        strength=st.floats(0, 1),
    ),
    validation=st.builds(
        Validation, st.sampled_from(["folds", "holdout", "first"]), st.integers(2, 4), seed=st.integers(0, 9)
    ),
)
def test_a_project_reopens_to_the_same_results(tmp_path, seed, chosen, validation):
    dataset, store = dataset_of(as_csv(*blobs(30, 3, seed=seed), ["<é>", "=瓜", "01"])), Store()
    chosen = chosen.changed(trees=10)
    save_project(saved := Project(dataset, chosen, validation, store).trained_for_test(), tmp_path / "work.knn")
    opened = load_project(tmp_path / "work.knn")
    assert (opened.settings, opened.validation, opened.dataset.classes) == (chosen, validation, dataset.classes)
    np.testing.assert_array_equal(neighbors_of(opened).neighbors.distances, neighbors_of(saved).neighbors.distances)


def test_a_version_1_file_opens_whole():
    project = load_project(VERSION_1)
    dataset = project.dataset
    assert project.settings == Settings(k=5, metric="lmnn", weights="distance", strength=0.75).changed(
        margin=2, passes=2
    )
    assert (len(dataset.table), len(dataset.second.table), dataset.label_name) == (344, 3, "species")
    assert "year" not in [feature.name for feature in dataset.features]
    assert project.metric.finished
    assert neighbors_of(project).score(project.settings).errors == 3


def test_a_newer_file_says_so(tmp_path):
    with zipfile.ZipFile(tmp_path / "new.knn", "w") as archive:
        archive.writestr("project.json", json.dumps({"format": "knn-gui project", "version": 99}))
    with pytest.raises(Refusal) as refusal:
        load_project(tmp_path / "new.knn")
    assert refusal.value.message.code is Code.NEWER_PROJECT


@given(st.floats(0, 0.999), st.booleans())
def test_a_damaged_file_is_refused_or_unharmed(tmp_path, where, cut):
    content = bytearray(VERSION_1.read_bytes())
    at = int(where * len(content))
    content[at] ^= 0x55
    (tmp_path / "damaged.knn").write_bytes(content[:at] if cut else content)
    try:
        project = load_project(tmp_path / "damaged.knn")
    except Refusal as refusal:
        assert refusal.message.code in (Code.DAMAGED_PROJECT, Code.TOO_BIG)
    else:
        assert neighbors_of(project).score(project.settings).errors == 3


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        manifest = json.loads(old.read("project.json"))
        change(manifest)
        for name in old.namelist():
            new.writestr(name, json.dumps(manifest) if name == "project.json" else old.read(name))
    return target


@pytest.mark.parametrize("setting", [{"dims": 2.5}, {"k": True}, {"extra": [["nonsense", 1]]}])
def test_a_setting_of_the_wrong_type_is_damage(tmp_path, setting):
    edited = rewritten(VERSION_2, tmp_path / "edited.knn", lambda manifest: manifest["settings"].update(setting))
    with pytest.raises(Refusal, match="is damaged"):
        load_project(edited)


def test_a_version_1_file_saves_in_the_present_format_with_the_same_results(tmp_path):
    save_project(old := load_project(VERSION_1), tmp_path / "new.knn")
    new = load_project(tmp_path / "new.knn")
    np.testing.assert_array_equal(new.score().held_out.neighbors.distances, old.score().held_out.neighbors.distances)
    assert new.score().errors == 3


def test_a_version_2_file_opens_whole():
    project = load_project(VERSION_2)
    assert (project.settings.metric, project.settings.costs, project.notes) == ("forest", (("B", 3.0),), "A note")
    assert len(project.dataset.table.edits) == 2 and project.dataset.table.left_out == {4}
    assert project.ranking.duels and not project.awaits_training and project.score().errors == 4


def test_a_better_reader_never_changes_a_saved_result(tmp_path):
    save_project(saved := Project(dataset_of(as_csv(*blobs(30, 2)))), tmp_path / "work.knn")
    saved_errors = saved.score().errors
    with patch(
        "knn_gui.data.table.read_numbers", lambda cells, *rest: read_numbers(Cells(Cells.pack(sorted(cells))), *rest)
    ):
        assert Project(dataset_of(as_csv(*blobs(30, 2)))).score().errors != saved_errors
        assert load_project(tmp_path / "work.knn").score().errors == saved_errors


def test_a_save_that_is_killed_leaves_the_project_as_it_was(tmp_path):
    save_project(load_project(VERSION_1), path := tmp_path / "work.knn")
    before = path.read_bytes()
    code = "import os, sys, pathlib; from knn_gui.files import replacing\n"
    code += "with replacing(pathlib.Path(sys.argv[1])) as draft: draft.write_bytes(b'half'); os._exit(9)"
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == 9 and path.read_bytes() == before
