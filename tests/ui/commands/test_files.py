"""Tables in, predictions and reports out, and projects."""

import csv
import json
import os
import shutil
import subprocess
import sys
from datetime import date

import numpy as np
import pytest
from PySide6.QtGui import QFileOpenEvent, QImage
from PySide6.QtWidgets import QApplication
from sklearn.neighbors import KNeighborsClassifier

from knn_gui.cli import main
from knn_gui.reading.samples import sample_path
from knn_gui.ui.shell.main_window import FinderRequests
from tests.shell import shell_words
from tests.tables import as_csv, blobs, min_max
from tests.ui.driver import Answer, answering

POINTS, LABELS = blobs(60, 2, classes=2, spread=0.6)


@pytest.fixture
def own(start, write):
    return start(write(as_csv(POINTS[:40], LABELS[:40], ["好", "=1+1"])))


def test_a_second_file_is_matched_by_hand_classified_inspected_and_exported(own, write, tmp_path):
    lines = [f"{y!r};{x!r}" for x, y in POINTS[40:].tolist()]
    own.trigger(own.actions.classify, write("\n".join([" X1;first", *lines]), "new.csv"))
    assert (
        "no column named x0" in own.text("dialog_status") and own.find("confirm").text() == "Classify on 1 of 2 columns"
    )
    own.choose("column_choice", "first")
    assert own.find("confirm").text() == "Classify"
    own.click("confirm")
    scaled = min_max(POINTS, np.arange(40))
    expected = KNeighborsClassifier(3).fit(scaled[:40], LABELS[:40]).predict(scaled[40:])
    assert [line[2] for line in own.cells("rows")] == [["好", "=1+1"][label] for label in expected]
    own.click_cell("rows", 4)
    assert own.text("why") == f"Gets {['好', '=1+1'][expected[4]]}"

    own.export(tmp_path / "out.csv")
    written = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [";".join(line[:2]) for line in written[1:]] == lines
    assert [line[2] for line in written[1:]] == [["好", "'=1+1"][label] for label in expected]
    before = (tmp_path / "new.csv").read_bytes()
    own.export(tmp_path / "new.csv")
    assert "one of the input files" in own.message and (tmp_path / "new.csv").read_bytes() == before


def test_a_second_file_can_be_the_test_set(own, write):
    own.trigger(own.actions.classify, write(as_csv(POINTS[40:], LABELS[40:], ["好", "=1+1"]), "test.csv"))
    own.click("as_test")
    own.click("confirm")
    scaled = min_max(POINTS, np.arange(40))
    wrong = KNeighborsClassifier(3).fit(scaled[:40], LABELS[:40]).predict(scaled[40:]) != LABELS[40:]
    assert own.text("score").endswith(f" {wrong.sum()} of 20")


def test_a_guess_is_changed_over_the_preview(start, write):
    app = start(write("size;kind\n" + "".join(f"{1 + at % 5},{100 + 7 * at};{'ab'[at % 2]}\n" for at in range(12))))
    assert "can be read two ways" in app.caveats() + app.notices()
    app.click("reread")
    assert app.cells("preview")[1][0] == "2.107"
    app.choose("decimal", "Decimal point")
    assert app.cells("preview")[1][0] == "2107"
    app.click("confirm")
    assert app.state.dataset.features[0].values[1] == 2107


def test_pasted_cells_open(app):
    QApplication.clipboard().setText(as_csv(POINTS, LABELS).replace(",", "\t"))
    app.trigger(app.actions.paste)
    assert (app.text("data_title"), app.text("data_counts")) == ("Pasted table", "60 rows · 2 classes")


def test_undo_and_redo_cover_settings_and_column_roles(app):
    scores = [app.text("score")]
    app.choose("scaling", "None")
    scores.append(app.text("score"))
    app.tick_feature(app.state.dataset.table.find("proline"))
    scores.append(app.text("score"))
    assert len(set(scores)) == 3
    for action, expected in [
        (app.actions.undo, 1),
        (app.actions.undo, 0),
        (app.actions.redo, 1),
        (app.actions.redo, 2),
    ]:
        app.trigger(action)
        assert app.text("score") == scores[expected]


def test_unsaved_training_is_guarded_and_its_project_reopens_without_the_table(own, tmp_path):
    own.click("train")
    score = own.text("score")
    own.open(sample_path("iris"), Answer.Cancel)
    own.trigger(own.actions.quit, button=Answer.Cancel)
    own.trigger(own.actions.quit, tmp_path / "absent" / "work.knn", Answer.Save)
    assert "Cannot write" in own.message and own.window.isVisible() and own.text("score") == score
    own.click("samples")
    with answering(tmp_path / "work", Answer.Save):
        own.click("sample_iris")
    assert own.text("data_title").startswith("Iris")
    (tmp_path / "table.csv").unlink()
    own.open(tmp_path / "work.knn")
    assert own.text("score") == score and own.text("training_status").startswith("Trained")


def test_the_copied_command_reproduces_the_score_and_the_report_stands_alone(start, write, tmp_path, capsys):
    app = start(write(as_csv(POINTS, LABELS, ["<script>", "a&b"]), "it's $HOME.csv"))
    app.type("k", 8)
    app.type("p", 1.5)
    app.trigger(app.actions.copy_command)
    assert main([*shell_words(QApplication.clipboard().text())[1:], "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["errors"] == app.session.scorer.results.score.errors > 0
    app.trigger(app.actions.report)
    app.find("report_notes").setPlainText("For <the board>")
    app.confirm(tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text("utf-8")
    assert "<script>" not in html and "&lt;script&gt;" in html and "knn-gui evaluate" in html
    assert "For &lt;the board&gt;" in html and str(date.today().year) in html
    assert html.count("<img") == html.count('src="data:image/png') >= 2


def test_rows_with_no_class_can_be_exported_after_a_second_file(start, write, tmp_path):
    app = start(write(as_csv(POINTS[:40], LABELS[:40]).rstrip() + "\n0.5,0.5,\n"))
    app.trigger(app.actions.classify, write("x0,x1\n0.1,0.2\n900,900\n", "new.csv"))
    app.click("confirm")
    assert [line[0] for line in app.cells("rows")] == ["new 1", "new 2", "41"]
    assert "In new.csv: These rows are unlike any training row, so their answer is only a guess: 2." in app.notices()
    app.trigger(app.actions.export)
    app.choose("exported_rows", "All of table.csv (41)")
    app.confirm(tmp_path / "first.csv")
    written = list(csv.reader((tmp_path / "first.csv").read_text("utf-8-sig").splitlines()))
    assert [bool(line[3]) for line in written[1:]] == [True] * 41


def test_an_unclear_class_column_is_asked_about_beside_the_score(start, write):
    lines = [f"{at * 0.37 % 1:.2f},{'xy'[at % 2]},{'pqr'[at % 3]},{at * 0.11 % 1:.2f}" for at in range(60)]
    app = start(write("\n".join(["size,shade,shape,weight", *lines])))
    first = app.state.dataset.label_name
    assert app.text("label_question").startswith(f"Predicting {first}. Did you mean")
    app.follow("label_question")
    assert {first, app.state.dataset.label_name} == {"shade", "shape"}


def test_the_notebook_reproduces_the_score_from_another_folder(own, tmp_path):
    own.type("k", 5)
    own.click("train")
    own.trigger(own.actions.notebook, tmp_path / "score.ipynb")
    moved = shutil.copytree(tmp_path, tmp_path / "moved")
    (tmp_path / "table.csv").unlink()
    cells = json.loads((moved / "score.ipynb").read_text("utf-8"))["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    assert str(tmp_path) not in code
    drawn = "print([len(dots.get_offsets()) for dots in plt.gca().collections[-3:]], plt.gca().get_xlabel())"
    for k in (5, 19):
        own.type("k", k)
        changed = code.replace("\nk = 5\n", f"\nk = {k}\n") + "\n" + drawn
        run = subprocess.run([sys.executable, "-c", changed], cwd=moved, capture_output=True, text=True, check=True)
        assert f"{own.score.errors} of 40" in run.stdout and f", {own.score.errors}] " in run.stdout


@pytest.mark.parametrize(("kind", "magic"), [("PNG", b"\x89PNG"), ("SVG", b"<?xml"), ("PDF", b"%PDF")])
def test_a_plot_saves_at_a_chosen_size_with_its_settings(app, tmp_path, kind, magic):
    app.show("evaluate")
    menu, path = app.actions.save_image_menu, tmp_path / f"plot.{kind.lower()}"
    menu.aboutToShow.emit()
    [action] = [each for each in menu.actions() if each.text() == app.find("error_curve").accessibleName()]
    app.trigger(action)
    app.choose("picture_format", kind)
    app.find("picture_width").setValue(900)
    app.confirm(path)
    assert path.read_bytes().startswith(magic)
    if kind == "PNG":
        assert QImage(str(path)).width() == 900
    if kind == "SVG":
        assert "k = 3" in path.read_text("utf-8") and "click" not in path.read_text("utf-8").lower()


def test_a_file_that_the_finder_sends_opens(app, write):
    FinderRequests(app.window).eventFilter(app.window, QFileOpenEvent(str(write(as_csv(*blobs(30, 2))))))
    app.settle()
    assert app.text("score").endswith(" of 30")


@pytest.mark.parametrize("has_3d", [True, False])
def test_the_self_test_fails_only_without_the_3d_view(has_3d):
    if not has_3d and sys.platform != "linux":
        pytest.skip("only X11 can be told to offer no OpenGL")
    environment = os.environ | ({} if has_3d else {"QT_XCB_GL_INTEGRATION": "none", "QT_QPA_PLATFORM": "xcb"})
    run = subprocess.run(
        [sys.executable, "-m", "knn_gui", "--self-test"], env=environment, capture_output=True, text=True
    )
    assert (run.returncode, run.stdout.count("ok: "), "FAILED: The 3D" in run.stdout) == (
        not has_3d,
        5 + has_3d,
        not has_3d,
    )
