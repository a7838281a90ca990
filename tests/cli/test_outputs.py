"""What the commands may replace, and what a project that they hand on holds."""

import shutil
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from PIL import Image

from knn_gui.cli import train
from knn_gui.project.archive import load_project, save_project
from knn_gui.project.handing_on import handed_on
from tests.tables import FORMAT_2, blobs

POINTS, LABELS = blobs(40, 2)
LINES = [
    f'{x:.3f},person{at}@example.org,{y:.3f},"98,{701 + at}",{"abc"[label]}'
    for at, ((x, y), label) in enumerate(zip(POINTS, LABELS, strict=True))
]


@pytest.fixture
def staff(tmp_path):
    (path := tmp_path / "payroll office" / "staff.csv").parent.mkdir()
    path.write_text("\n".join(["x,email,y,salary,class", *LINES]))
    return path


def bytes_in(path):
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def test_a_model_holds_no_unused_cell_and_no_folder_and_answers_alike(report, staff, tmp_path):
    flags, model = ("--ignore", "salary", "--metric", "lmnn"), tmp_path / "model.knn"
    result = report("train", staff, *flags, "-o", model)
    assert result["withheld"] == ["email", "salary"]
    content = bytes_in(model)
    for secret in ("98,7", "98701", "98.701", "example.org", "payroll", tmp_path.name):
        assert secret.encode() not in content
    assert np.float64(98701).tobytes() not in content and np.float64(98.701).tobytes() not in content
    assert (
        report("evaluate", model)["predictions"] == report("evaluate", staff, *flags, "--name", "none")["predictions"]
    )


def test_a_notice_that_quotes_an_unused_cell_stays_behind(report, write, tmp_path):
    table = write("x;salary;class\n" + "".join(f"{at * 7 % 12};98,{701 + at};{'ab'[at % 2]}\n" for at in range(12)))
    assert "98,701" in " ".join(report("train", table, "--ignore", "salary", "-o", tmp_path / "m.knn")["notices"])
    assert b"98,701" not in bytes_in(tmp_path / "m.knn")


def test_the_other_columns_keep_their_places_for_a_file_with_no_header(report, staff, write, tmp_path):
    report("train", staff, "--ignore", "salary", "-k", 1, "-o", tmp_path / "model.knn")
    rows = report("predict", tmp_path / "model.knn", write("\n".join(LINES[:9])), "--no-header")["predictions"]
    assert [row["neighbors"] for row in rows] == [[number] for number in range(1, 10)]


def test_a_withheld_column_is_refused_by_name_until_the_table_is_given(report, refusal, staff, tmp_path):
    report("train", staff, "--ignore", "salary", "-o", model := tmp_path / "model.knn")
    assert "holds no cells of salary" in (message := refusal("evaluate", model, "--use", "salary"))
    assert "--data" in message and "salary" in report("evaluate", model, "--use", "salary", "--data", staff)["features"]
    for again in ([], ["--data", staff]):
        for output in (model, tmp_path / "other.knn"):
            report("train", model, *again, "-o", output)
            assert b"98,7" not in bytes_in(output) and tmp_path.name.encode() not in bytes_in(output)


def test_a_model_that_is_trained_again_on_less_holds_less(report, staff, tmp_path):
    report("train", staff, "-o", model := tmp_path / "model.knn")
    assert b"98,7" in bytes_in(model)
    report("train", model, "--ignore", "salary", "-o", model)
    assert b"98,7" not in bytes_in(model)


def test_a_models_source_is_not_overwritten_though_its_folder_is_unknown(report, refusal, staff, write, tmp_path):
    report("train", staff, "-o", tmp_path / "model.knn")
    new = write(staff.read_text(), "new.csv")
    assert "input files" in refusal("predict", tmp_path / "model.knn", new, "-o", staff, "--overwrite")


def test_pictures_lose_their_folders_and_unused_ones_are_left_behind(report, write, tmp_path):
    for at in range(12):
        Image.new("L", (4, 4), 200 * (at % 2) + at).save(tmp_path / f"{at}.png")
    table = write("file,size,class\n" + "".join(f"{tmp_path}/{at}.png,{at // 2}.5,{at % 2}\n" for at in range(12)))
    report("train", table, "-o", tmp_path / "sizes.knn")
    report("train", table, "--use", "file", "-o", tmp_path / "pictures.knn")
    assert b"PNG" not in bytes_in(tmp_path / "sizes.knn") and b"PNG" in bytes_in(tmp_path / "pictures.knn")
    assert tmp_path.name.encode() not in bytes_in(tmp_path / "pictures.knn")


@pytest.mark.parametrize("name", ["lmnn", "nca", "forest", "photos", "grid", "meaning"])
def test_a_project_that_is_handed_on_scores_as_before_with_no_training(name, tmp_path):
    whole = load_project(FORMAT_2 / f"{name}.knn")
    save_project(handed_on(whole), tmp_path / "handed.knn")
    handed = load_project(tmp_path / "handed.knn")
    np.testing.assert_array_equal(
        handed.score().held_out.neighbors.distances, whole.score().held_out.neighbors.distances
    )
    assert (handed.score().errors, handed.picks) == (whole.score().errors, whole.picks)
    assert not (handed.notes or handed.comparison) and len(handed.store.entries) <= 2
    assert (handed.dataset.second is not None) == (name == "nca") and b"/srv" not in bytes_in(tmp_path / "handed.knn")


def test_train_replaces_its_own_project_but_not_one_that_a_window_has_saved(report, refusal, staff, tmp_path):
    for k in (3, 3, 5):
        report("train", staff, "-k", k, "-o", path := tmp_path / "work.knn")
    save_project(replace(load_project(path), notes="Mine"), path)
    assert "--overwrite" in refusal("train", staff, "-o", path) and load_project(path).notes == "Mine"
    report("train", staff, "-o", path, "--overwrite")
    assert load_project(path).notes == ""


def test_a_project_trained_in_place_keeps_all_and_stays_guarded(report, refusal, staff, tmp_path):
    path = shutil.copy(FORMAT_2 / "lmnn.knn", tmp_path)
    for more in ([], ["--data", FORMAT_2 / "plants.csv"]):
        report("train", path, "-k", 9, *more, "-o", path)
        project = load_project(tmp_path / "lmnn.knn")
        assert project.notes and len(project.dataset.table.edits) == 7 and project.dataset.cell(0, 0) == "P000"
    assert "--overwrite" in refusal("train", staff, "-o", path)


def test_a_project_trained_into_another_file_is_copied_whole_and_says_so(report, tmp_path):
    for _ in range(2):
        notices = report("train", FORMAT_2 / "lmnn.knn", "-o", tmp_path / "copy.knn")["notices"]
    assert "unused columns too" in notices[-1] and load_project(tmp_path / "copy.knn").notes


def test_of_the_releases_projects_only_the_same_training_is_replaced(report, refusal, tmp_path):
    trained, worked_on = (shutil.copy(FORMAT_2 / name, tmp_path) for name in ("trained.knn", "lmnn.knn"))
    command = "train", FORMAT_2 / "plants.csv", "--ignore", "bed", "-k", 5, "--metric", "lmnn", "-o"
    assert "--overwrite" in refusal(*command, worked_on) and "--overwrite" in refusal(*command, trained, "-k", 7)
    assert report(*command, trained)["output"] == trained


def test_a_file_that_is_no_project_is_not_replaced(refusal, staff, write):
    assert "--overwrite" in refusal("train", staff, "-o", path := write("my only copy", "odd.knn"))
    assert path.read_text() == "my only copy"


@pytest.mark.parametrize("exists", [True, False])
def test_a_project_that_is_saved_during_the_training_is_not_replaced(report, refusal, staff, monkeypatch, exists):
    path, overview = staff.with_name("work.knn"), train.overview
    if exists:
        report("train", staff, "-o", path)

    def save_meanwhile(*arguments):
        shutil.copy(FORMAT_2 / "lmnn.knn", path)
        return overview(*arguments)

    monkeypatch.setattr(train, "overview", save_meanwhile)
    assert "has changed work.knn" in refusal("train", staff, "-o", path) and load_project(path).notes


@pytest.mark.parametrize("command", ["evaluate", "predict"])
def test_a_workbook_is_replaced_only_while_it_is_as_we_wrote_it(report, refusal, staff, tmp_path, command):
    report("train", staff, "-o", tmp_path / "model.knn")
    words = [command, tmp_path / "model.knn", *([staff] if command == "predict" else []), "-o"]
    path = shutil.copy(FORMAT_2 / "rows.xlsx", tmp_path)
    for _ in range(2):
        report(*words, path)
    book = openpyxl.load_workbook(path)
    book.worksheets[0]["Z2"] = "checked"
    book.save(path)
    assert "--overwrite" in refusal(*words, path) and openpyxl.load_workbook(path).worksheets[0]["Z2"].value
    report(*words, path, "--overwrite")
    assert not openpyxl.load_workbook(path).worksheets[0]["Z2"].value


def test_another_programs_workbook_is_refused_even_if_it_used_our_library(refusal, staff, tmp_path):
    from xlsxwriter import Workbook

    with Workbook(tmp_path / "book.xlsx", {"constant_memory": True}) as book:
        for name in ("Budget", "Notes"):
            book.add_worksheet(name).write(0, 0, name)
    assert "--overwrite" in refusal("evaluate", staff, "-o", tmp_path / "book.xlsx")
