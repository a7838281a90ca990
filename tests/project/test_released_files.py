"""What a release saved opens whole, and gives the answers that it gave then."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from knn_gui.data.edits.edit import Action, Edit
from knn_gui.data.media import vectors
from knn_gui.data.table import Declared, Kind, Reading
from knn_gui.learning.settings import Settings, Validation
from knn_gui.messages import Code
from knn_gui.project.archive import load_project, save_project
from tests.tables import FORMAT_2, codes

ANSWERS = json.loads((FORMAT_2 / "answers.json").read_text(encoding="utf-8"))
UNTESTED = ["recovery.knn", "trained.knn"]  # They hold no metrics for their test, which must learn them anew.


@pytest.fixture(autouse=True)
def _no_pretrained_model(monkeypatch):
    monkeypatch.setattr(vectors, "_vectors", {})
    monkeypatch.setattr(vectors, "model_files", lambda *_: pytest.fail("the project needed its model"))


@pytest.fixture(params=["as released", "saved again"])
def path_of(request, tmp_path):
    def path(name):
        if request.param == "as released":
            return FORMAT_2 / name
        save_project(load_project(FORMAT_2 / name), tmp_path / name)
        vectors._vectors.clear()
        return tmp_path / name

    return path


@pytest.fixture
def opened(path_of):
    return lambda name: load_project(path_of(name))


def assert_same_answers(report, expected):
    rows = report["predictions"]
    assert [[row["row"], row["predicted"], row["neighbors"]] for row in rows] == [line[:3] for line in expected]
    assert [row["distances"][-1] for row in rows] == pytest.approx([line[3] for line in expected], rel=1e-5)


@pytest.mark.parametrize("name", sorted({path.name for path in FORMAT_2.glob("*.knn")} - {*UNTESTED}))
def test_the_tested_rows_get_the_same_answers(name, path_of, report):
    result = report("evaluate", path_of(name))
    # The release filled in a row's gaps, however many. Such a row is now compared on what it has.
    gapped = [row for row in result["predictions"] if row["columns_used"] < len(result["features"])]
    then = {line[0]: line for line in ANSWERS[name]["tested"]}
    moved = sum((row["predicted"] != row["actual"]) - (then.pop(row["row"])[1] != row["actual"]) for row in gapped)
    assert len(gapped) <= 2 and result["errors"] == ANSWERS[name]["errors"] + moved
    whole = [row for row in result["predictions"] if row not in gapped]
    assert_same_answers({"predictions": whole}, list(then.values()))


@pytest.mark.parametrize("name", UNTESTED)
def test_metrics_learned_anew_give_nearly_the_same_answers(name, path_of, report):
    """Where LMNN stops within its tolerance turns on the processor's rounding, which reorders near ties."""
    path = path_of(name)
    assert load_project(path).awaits_training
    result, then = report("evaluate", path), ANSWERS[name]["tested"]
    assert [row["row"] for row in result["predictions"]] == [line[0] for line in then]
    pairs = zip(result["predictions"], then, strict=True)
    whole = [(row, line) for row, line in pairs if row["columns_used"] == len(result["features"])]
    assert len(whole) >= len(then) - 2
    assert sum(row["predicted"] != line[1] for row, line in whole) <= 1
    assert all(len({*row["neighbors"]} ^ {*line[2]}) <= 2 for row, line in whole)
    assert [row["distances"][-1] for row, _ in whole] == pytest.approx([line[3] for _, line in whole], rel=0.03)


def test_new_rows_get_the_same_answers(path_of, report):
    result = report("predict", path_of("lmnn.knn"), FORMAT_2 / "to-classify.csv")
    assert_same_answers(result, ANSWERS["lmnn.knn"]["classified"])


def test_the_table_and_edits_of_every_action(opened):
    table = opened("lmnn.knn").dataset.table
    lines = (FORMAT_2 / "plants.csv").read_text().splitlines()[2:]
    as_read = [table.as_read.names, *zip(*(column.cells for column in table.as_read.columns), strict=True)]
    assert [",".join(cells) for cells in as_read] == lines
    assert table.edits == (
        Edit.fill([2], 1, "14.5"),
        Edit.fill([4, 5], 7, "ash"),
        Edit.mark(Action.LEAVE_OUT, [8, 9]),
        Edit.mark(Action.BRING_BACK, [9]),
        Edit.mark(Action.KEEP, [10]),
        Edit.add(72, [1, 2, 4, 5, 7], [["11.0", "4.5", "sand", "2024-06-01", "birch"]]),
        Edit.rename(2, "breadth"),
    )
    assert (table.name, table.reading.missing, table.overruled) == ("plants.csv", "-999", {"missing"})
    assert table.columns[2].missing == ("-999",)
    meanings = [column.saved for column in table.columns]
    assert meanings[1].numbers.values[2] == 14.5 and meanings[5].days[72] == 19875
    assert set(meanings[4].categories.names) == {"clay", "sand", "loam"}


def test_the_sources_the_second_file_and_the_notes(opened):
    project = opened("lmnn.knn")
    second = project.dataset.second
    assert (second.table.names[1], second.matches, len(second.table)) == ("tallness", tuple(range(8)), 12)
    assert (project.source.path, project.second_source.path) == (FORMAT_2 / "plants.csv", FORMAT_2 / "new-plants.csv")
    assert project.source.digest and not project.source.has_changed()
    assert project.notes == "Checked against the nursery's list.\n<b>好</b> & more"


def test_the_settings_and_each_learned_metric(opened):
    project = opened("lmnn.knn")
    roles = project.dataset.roles
    assert (roles.label, roles.group, roles.features) == (7, 6, [1, 2, 4, 5])
    assert project.validation == Validation("folds", 3, seed=4)
    assert project.settings == Settings(k=5, metric="lmnn", weights="distance", scaling="standard").changed(
        margin=2, push=2, targets=2, passes=2, strength=0.5, dims=3, sample=60, costs=(("cedar", 2.5),)
    )
    metric = project.metric
    assert metric.finished and len(metric.rows) == 60 and len(project.test_metrics) == 3
    assert metric.last.pass_number == 2 and 0 < metric.last.pull < metric.last.objective
    assert metric.before.crowded_rows > 0 and metric.last.gap < 0.001
    forest = replace(project, settings=Settings(metric="forest").changed(trees=8)).metric
    assert len(forest.roots) == 8


def test_every_pick_still_stands_and_falls_with_its_choice(opened):
    project = opened("lmnn.knn")
    picked = {Code.PICKED_SETTINGS, Code.PICKED_K, Code.PICKED_COST, Code.PICKED_FEATURES}
    assert picked <= set(codes(project.notices(project.score())))
    other_k = opened("recovery.knn").trained_for_test()
    standing = picked & set(codes(other_k.notices(other_k.score())))
    assert standing == picked - {Code.PICKED_K}  # Its k is still near the one that Compare picked.


def test_compares_results(opened):
    project = opened("lmnn.knn")
    ranking, balanced = project.ranking, project.comparison.balanced
    assert project.comparison.complete and (ranking.repeats, ranking.dropped, ranking.by_cost) == (3, 344, True)
    assert ranking.recommended.settings == Settings(5, "manhattan", 2, "distance", "none", costs=(("cedar", 2.5),))
    assert (ranking.fair_error, ranking.fair_cost) == pytest.approx((0.134259, 0.162037), abs=1e-6)
    assert (balanced.balanced, balanced.recommended.settings.k) == (True, 1)
    assert ranking.entries[0].interval[0] == pytest.approx(0.035793, abs=1e-6)
    assert [duel.learner for duel in ranking.duels] == ["lmnn", "nca", "forest"]
    assert "0.236 cost per row with it, 0.123 without" in ranking.duels[0].sentence()
    assert (ranking.doubts[0].row, ranking.doubts[0].suggested) == (4, 1)


def test_nca_with_cuts_and_a_test_file_matched_by_position(opened):
    project = opened("nca.knn")
    dataset, settings = project.dataset, project.settings
    assert dataset.table.reading == Reading(False, ";", ",", "cp1252") and dataset.second.by_position
    assert (dataset.roles.cuts, dataset.roles.keep_case) == ((3, 6, 9), True) and {"low", "high"} < {*dataset.classes}
    assert (settings.option("decay"), settings.weights, settings.balanced) == (0.5, "soft", True)
    assert project.validation.kind == "file" and not project.awaits_training


def test_a_forest_on_declared_columns(opened):
    project = opened("forest.knn")
    assert project.dataset.table.columns[2].declared == Declared(Kind.DATE, date_format="%d/%m/%Y")
    assert project.validation == Validation("holdout", share=0.3, seed=2, copies_together=True)
    assert len(project.metric.roots) == 6 and project.settings.option("randomness") == 0.5
    assert not project.awaits_training


def test_a_stopped_metric_on_principal_directions(opened):
    project = opened("reduced.knn")
    assert not project.metric.finished and project.metric.reduction.shape == (15, 221)
    assert project.validation.kind == "first" and not project.awaits_training


def test_pictures_of_every_kind(opened):
    photos, stack, grid = (opened(f"{name}.knn") for name in ("photos", "stack", "grid"))
    assert photos.dataset.picture(0).shape == (10, 12, 3) and photos.dataset.roles.picture_encoder == "photos"
    assert stack.dataset.picture(0).shape == (4, 4, 1) and stack.dataset.roles.straighten
    assert stack.settings.p == np.inf and grid.dataset.roles.grid == (4, 4)


def test_every_notice_of_a_table(opened):
    table = opened("notices.knn").dataset.table
    released = [text.replace(" (--keep-totals keeps them)", "") for text in ANSWERS["notices.knn"]["notices"]]
    released[0] = released[0].replace("a note or", "a note, units or")
    released[5] = str(Code.GUESSED_ENCODING(encoding="cp1252"))  # It listed other encodings, as a guess no longer does.
    assert list(map(str, table.notices)) == released
    assert table.sheets == ("Read me", "Data") and table.overruled == {"sheet", "transpose", "keep_totals"}
    assert (table.reading.transpose, table.reading.keep_totals, table.columns[1].declared.ignored) == (True,) * 3


def test_an_exported_notebook_still_runs():
    cells = json.loads((FORMAT_2 / "notebook.ipynb").read_text("utf-8"))["cells"]
    code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    run = subprocess.run([sys.executable, "-c", code], cwd=FORMAT_2, capture_output=True, text=True, check=True)
    assert run.stdout.startswith("19 of 72 rows wrong")
