"""Each way in which the window could lose work, overwrite it, or give it away."""

import shutil
import sys
import threading
import zipfile
from contextlib import contextmanager
from unittest.mock import patch

import pytest
import shiboken6
from PIL import Image
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox, QWidget

from knn_gui.project import revising
from knn_gui.project.archive import load_project
from knn_gui.session.document import origin
from knn_gui.session.results.listing import FIRST_OWN
from knn_gui.ui.commands import opening
from knn_gui.ui.commands import rows as row_commands
from knn_gui.ui.report import page as report_page
from tests.tables import FORMAT_2, SHARED, needs_shared
from tests.ui.driver import Answer, answering, right_click

LINES = [f"{at % 7}.0,{at * 3 % 11}.5,secret {at},{'ab'[at % 2]}" for at in range(30)]
X = FIRST_OWN


def as_text(lines):
    return "\n".join(["x,y,note,class", *lines])


@pytest.fixture
def table(start, write):
    app = start(write(as_text(LINES)))
    app.show("table")
    return app


@pytest.fixture
def saved(table, tmp_path):
    table.trigger(table.actions.save, tmp_path / "work.knn")
    return table


@contextmanager
def held(module, name):
    """The function does not start before the block ends, as on a large table or a slow disk."""
    gate, function = threading.Event(), getattr(module, name)
    with patch.object(module, name, lambda *arguments: gate.wait(60) and function(*arguments)):
        try:
            yield
        finally:
            gate.set()


def x_cells(path):
    return list(load_project(path).dataset.table.columns[0].cells)


def test_an_edit_that_is_still_being_worked_out_shows_is_asked_about_and_is_saved(saved, tmp_path):
    with held(revising, "build_dataset"), answering(button=Answer.Cancel):
        saved.type_in_cell(3, X, "77")
        saved.wait_until(lambda: saved.cells("rows")[3][X] == "77", 5)
        assert saved.window.isWindowModified() and not saved.window.close()
        QMessageBox.question.assert_called_once()
        saved.actions.save.trigger()
    saved.settle()
    assert x_cells(tmp_path / "work.knn")[3] == "77" and not saved.window.isWindowModified()


def test_typing_the_old_value_back_before_the_first_edit_lands_is_an_edit_too(table):
    with held(revising, "build_dataset"):
        for text in ("77", "3.0"):
            table.type_in_cell(3, X, text)
            table.wait_until(lambda text=text: table.cells("rows")[3][X] == text, 5)
    table.settle()
    assert table.state.dataset.cell(3, 0) == "3.0"


def test_a_value_that_is_still_being_typed_is_in_the_save(saved, tmp_path):
    QTest.keySequence(saved.type_in_cell(3, X, "77", key=None), "Ctrl+S")
    saved.settle()
    box = saved.find("k")
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "9")
    QTest.keySequence(box, "Ctrl+S")
    saved.settle()
    assert x_cells(tmp_path / "work.knn")[3] == "77" and load_project(tmp_path / "work.knn").settings.k == 9
    assert box.hasFocus() and not saved.window.isWindowModified()


def test_a_save_straight_after_enter_has_the_edit_once(saved, tmp_path, qtlog):
    QTest.keyClick(saved.type_in_cell(3, X, "77", key=None), Qt.Key.Key_Return)
    saved.trigger(saved.actions.save)
    assert len(load_project(tmp_path / "work.knn").dataset.table.edits) == 1 and qtlog.records == []


def test_a_typed_slip_is_not_hidden_behind_saved(saved):
    QTest.keySequence(saved.type_in_cell(3, X, "7o", key=None), "Ctrl+S")
    saved.settle()
    assert "is not a number" in saved.message and "Saved" in saved.message and saved.cells("rows")[3][X] == "3.0"


def test_a_new_score_does_not_wipe_the_cell_that_is_being_typed_in(table):
    with held(revising, "build_dataset"):
        table.type_in_cell(3, X, "77")
        editor = table.type_in_cell(4, X, "88", key=None)
    table.settle()
    QTest.keyClick(editor, Qt.Key.Key_Return)
    table.settle()
    assert [line[X] for line in table.cells("rows")[3:5]] == ["77", "88"]


def test_an_export_and_a_training_wait_for_the_edit(table, tmp_path):
    with held(revising, "build_dataset"), answering(tmp_path / "cleaned.csv"):
        table.type_in_cell(3, X, "77")
        table.actions.export_cleaned.trigger()
        table.actions.train.trigger()
    table.settle()
    assert "\n77," in (tmp_path / "cleaned.csv").read_text("utf-8-sig") and table.score.settings.learned


def test_stop_and_a_refusal_take_no_other_change_with_them(table):
    document = table.session.document
    with held(revising, "build_dataset"):
        document.declare_missing("0.0")
        document.change_roles(document.roles.with_use([0, 1], False))
        table.type_in_cell(3, X, "77")
        table.wait_until(lambda: table.window.findChild(QWidget, "stop_transfer").isVisible())
        table.click("stop_transfer", wait=False)
    table.settle()
    dataset = table.state.dataset
    assert (dataset.cell(3, 0), dataset.table.reading.missing, len(dataset.features)) == ("77", None, 2)
    assert "No feature is left" in table.message


def test_an_edit_made_while_reload_runs_follows_its_row(table, write):
    write(as_text(LINES[::-1]))
    with held(origin, "read_table"):
        table.actions.reload.trigger()
        table.type_in_cell(3, X, "77")
    table.settle()
    assert table.cells("rows")[26][X:] == ["77", "9.5", "secret 3"]


def test_a_reload_that_ends_in_the_midst_of_typing_leaves_the_cell_open(table, write):
    write(as_text(LINES[:1:-1]))
    with held(origin, "read_table"):
        table.actions.reload.trigger()
        editor = table.type_in_cell(3, X, "7", key=None)
    table.settle()
    QTest.keyClicks(editor, "8\r")
    table.settle()
    assert table.cells("rows")[26][X:] == ["78", "9.5", "secret 3"]


def test_a_file_that_arrives_after_new_work_waits_for_it(table, write):
    with held(origin, "read_table"):
        table.window.open(write(as_text(LINES[:20]), "other.csv"))
        table.type_in_cell(3, X, "77", key=None)
    table.settle()
    assert "other.csv is ready" in table.message and table.state.dataset.cell(3, 0) == "77"
    for answer, rows in ((Answer.Cancel, 30), (Answer.Discard, 20)):
        with answering(button=answer):
            table.click("remedy")
        assert len(table.state.dataset) == rows
    assert table.message == ""


def test_a_project_that_another_window_has_saved_is_not_replaced_unasked(saved, start, tmp_path):
    path = tmp_path / "work.knn"
    other = start(path)
    for app, row in ((saved, 1), (other, 2)):
        app.session.editor.write(row, 0, "77")
        app.press("Ctrl+S")
    assert "has changed work.knn" in other.message and x_cells(path)[1:3] == ["77", "2.0"]
    other.trigger(other.actions.quit, button=Answer.Save)
    assert other.window.isVisible() and other.window.isWindowModified()
    other.click("other_remedy")
    assert x_cells(path)[1:3] == ["1.0", "77"] and other.message == "Saved work.knn."
    saved.press("Ctrl+S")
    with answering(tmp_path / "mine"):
        saved.click("remedy")
    assert x_cells(tmp_path / "mine.knn")[1:3] == ["77", "2.0"] and x_cells(path)[1:3] == ["1.0", "77"]


def test_a_changed_source_is_noticed_and_a_cell_that_both_changed_is_the_users_choice(table, write):
    for row in (3, 4, 5):
        table.type_in_cell(row, X, "77")
    table.settle()
    write(
        as_text([line.replace(".0,", ",") for line in (*LINES[:3], "8" + LINES[3][1:], "9" + LINES[4][1:], *LINES[5:])])
    )
    table.wait_until(lambda: "table.csv has changed" in table.message, 10)
    table.type("k", 5)
    table.click("remedy")
    assert table.message.startswith("In row 4, you set x to “77”, and the file has changed it to “8”.")
    table.click("remedy")
    assert table.cells("conflicts") == [["4", "x", "77", "8"], ["5", "x", "77", "9"]]
    table.click_cell("conflicts", 1)
    table.click("take_theirs")
    assert not table.find("take_theirs").isEnabled()  # so a double click takes no more
    table.click("select_all")
    table.click("keep_mine")
    assert [line[X] for line in table.cells("rows")[3:6]] == ["77", "9", "77"] and table.message == ""
    table.press("Ctrl+Z")
    assert "In row 4" in table.message


def test_undoing_another_table_brings_back_the_title_and_the_dropped_edit(table, write):
    table.type_in_cell(29, X, "77")
    table.trigger(table.actions.replace_data, write(as_text(LINES[:20]), "later.csv"))
    assert table.text("data_title") == "later.csv" and "in the old one: 30." in table.message
    table.press("Ctrl+Z")
    assert table.text("data_title") == "table.csv" and table.window.windowTitle().startswith("table.csv")
    assert table.state.dataset.cell(29, 0) == "77" and table.message == ""
    assert "Before the reload" not in table.text("score_sentence")


def test_on_another_table_save_asks_for_a_name_and_leaves_the_project_alone(saved, write, tmp_path):
    with held(origin, "read_table"), answering(write(as_text(LINES[:20]), "later.csv"), save_as=tmp_path / "later"):
        saved.actions.replace_data.trigger()
        saved.actions.save.trigger()
    saved.settle()
    assert [len(x_cells(tmp_path / name)) for name in ("work.knn", "later.knn")] == [30, 20]
    assert saved.window.windowTitle().startswith("later.knn") and not saved.window.isWindowModified()


def test_notes_outlast_esc_and_a_report_quotes_no_unused_cell(table, write, tmp_path):
    table.type_in_cell(3, X + 2, "secret of mine")
    write(as_text([*LINES[:3], LINES[3].replace("secret 3", "secret of theirs"), *LINES[4:]]))
    table.press("Ctrl+R")
    assert "secret of theirs" in table.message
    table.trigger(table.actions.report)
    QTest.keyClicks(table.find("report_notes"), "For the board")
    QTest.keyClick(table.find("report_notes"), Qt.Key.Key_Escape)
    table.trigger(table.actions.report)
    table.confirm(tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text("utf-8")
    assert "For the board" in html and "secret" not in html


def test_a_recovered_project_knows_its_file_and_is_private_meanwhile(saved, start, tmp_path):
    saved.type_in_cell(3, X, "77")
    saved.wait_until(lambda: list(tmp_path.glob("recovery/*.knn")), 10)
    [file] = tmp_path.glob("recovery/*.knn")
    assert sys.platform == "win32" or (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (
        0o600,
        0o700,
    )
    orphan = shutil.copy(file, file.with_stem("killed"))
    app = start()
    app.type("k", 200)  # Another message does not push the offer out.
    assert "Your unsaved work on work.knn" in app.message
    app.click("remedy")
    assert app.window.windowTitle().startswith("work.knn") and app.window.isWindowModified()
    app.press("Ctrl+S")
    assert x_cells(tmp_path / "work.knn")[3] == "77"
    app.wait_until(lambda: not orphan.exists(), 10)


@pytest.mark.parametrize(
    "text",
    [
        "x\ty\tnote\tclass\n1\t3.5\tnew\t\n2\t6.5\tnew\t\n0\t0.5\tnew\t",
        "Y\tX\n3.5\t1\n6.5\t2\n0.5\t0",
        "1\t3.5\n2\t6.5\n0\t0.5",
    ],
)
def test_pasted_rows_that_fit_are_classified(saved, text):
    saved.type("k", 1)
    QApplication.clipboard().setText(text)
    saved.press("Ctrl+V")
    assert [line[:3:2] for line in saved.cells("rows")] == [["new 1", "b"], ["new 2", "a"], ["new 3", "a"]]
    assert saved.window.windowTitle().startswith("work.knn") and len(saved.state.dataset.table) == 30


def test_pasted_rows_can_open_as_a_table_after_all_and_a_missing_column_is_asked_for(table):
    QApplication.clipboard().setText("5.5\n")
    table.press("Ctrl+V")
    assert "double-click it first" in table.message
    QApplication.clipboard().setText("x\tnote\n1\tnew\n2\tother")
    table.press("Ctrl+V")
    assert "no column named y" in table.text("dialog_status")
    table.click("close_dialog")
    QApplication.clipboard().setText(as_text(LINES[:12]))
    table.press("Ctrl+V")
    table.click("remedy")
    assert (table.text("data_title"), len(table.state.dataset), table.message) == ("Pasted table", 12, "")


def test_the_rows_menu_can_be_left_by_esc_and_used_again(table):
    grid = table.find("rows")
    for k in (5, 7):
        right_click(grid.viewport(), grid.visualRect(grid.model().index(2, 1)).center().toTuple())
        QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Escape)
        table.settle()
        table.type("k", k)
    right_click(grid.viewport(), grid.visualRect(grid.model().index(2, 1)).center().toTuple())
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(QApplication.activePopupWidget(), key)
    table.settle()
    assert table.state.dataset.cell(2, 3) == "b"


def test_a_notebook_asks_before_it_replaces_a_project_and_hands_on_only_what_it_needs(saved, write, tmp_path):
    beside = write("someone's work", "study-data.knn")
    saved.trigger(saved.actions.notebook, tmp_path / "study.ipynb", Answer.No)
    assert beside.read_text() == "someone's work" and not (tmp_path / "study.ipynb").exists()
    saved.trigger(saved.actions.notebook, tmp_path / "study.ipynb", Answer.Yes)
    for path, is_whole in ((beside, False), (tmp_path / "work.knn", True)):
        with zipfile.ZipFile(path) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
        assert (b"secret" in content, tmp_path.name.encode() in content) == (is_whole, is_whole)
    saved.open(beside)
    assert (
        len(saved.cells("rows")[0]) == FIRST_OWN + 2 and "holds no cells of the unused columns: note" in saved.notices()
    )
    QApplication.clipboard().setText(as_text(LINES[:2]))
    saved.press("Ctrl+V")
    assert saved.cells("rows")[1][-1] == "secret 1"


@pytest.mark.parametrize("edits", [0, 1])
def test_the_report_names_no_folder(table, write, tmp_path, edits):
    table.trigger(table.actions.classify, write(as_text(LINES[:9]), "test.csv"))
    table.click("as_test")
    table.click("confirm")
    if edits:
        table.session.editor.write(1, 0, "77")
        table.trigger(table.actions.save, tmp_path / "work.knn")
    table.trigger(table.actions.report)
    table.confirm(tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text("utf-8")
    assert f"knn-gui evaluate {'work.knn' if edits else 'table.csv'} " in html and tmp_path.name not in html


def change_looks(app):
    """Without waiting for the jobs, but until the old widgets are gone."""
    banner = app.workspace.banner
    app.actions.large_text.trigger()
    app.wait_until(lambda: app.workspace.banner is not banner)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not shiboken6.isValid(banner)


def test_a_reports_note_outlasts_a_change_of_looks(app, tmp_path):
    with held(report_page, "class_curve"):
        app.actions.report.trigger()
        app.wait_until(lambda: app.window.findChild(QDialog))
        app.find("report_notes").setPlainText("Half a thought")
        change_looks(app)
    app.settle()
    app.trigger(app.actions.report)
    app.confirm(tmp_path / "report.html")
    assert "Half a thought" in (tmp_path / "report.html").read_text("utf-8")


def test_leaving_out_copies_outlasts_a_change_of_looks(start, write):
    app = start(write(as_text([*LINES, *LINES[:4]])))
    with held(row_commands, "copy_rows"):
        app.actions.drop_copies.trigger()
        change_looks(app)
    app.settle()
    assert (app.message, len(app.state.dataset.table.left_out)) == ("Copies left out: 4.", 4)


def test_a_command_that_waits_for_an_edit_outlasts_a_change_of_looks(table):
    with held(revising, "with_edit"):
        table.type_in_cell(0, X, "3.5")
        table.actions.copy_command.trigger()
        change_looks(table)
    table.settle()
    assert table.message.startswith("A command needs a file to read.")


def test_choosing_a_folder_of_models_outlasts_a_change_of_looks(app, tmp_path):
    with patch.object(opening, "use_folder"):
        with held(opening, "models_in"), answering(tmp_path):
            app.actions.model_folder.trigger()
            change_looks(app)
        app.settle()
    assert app.message == f"The model in {tmp_path.name} will be used."


def test_the_window_downloads_only_after_a_click_and_then_goes_on(hub, start, tmp_path):
    app = start(FORMAT_2 / "photos.knn")
    Image.new("RGB", (9, 9), (200, 10, 10)).save(tmp_path / "new.png")
    app.open(tmp_path / "new.png")
    assert app.message.endswith("(88 MB, Apache-2.0), which is not here yet.") and hub.requests == []
    app.click("remedy")
    assert hub.requests and app.session.selection.point[0] >= len(app.state.dataset)  # a picture of its own


@needs_shared
def test_letter_is_edited_trained_and_saved_in_mid_training(start, tmp_path):
    app = start(SHARED / "letter-recognition.data")
    app.show("table")
    for row in (3, 19_999):
        app.type_in_cell(row, X, "14")
    app.type_in_cell(7, 1, "Q", key=None)
    app.click("train", wait=False)
    app.wait_until(lambda: app.session.trainer.metric)
    with answering(tmp_path / "letter.knn"):
        app.actions.save.trigger()
    assert app.session.trainer.lane.busy
    app.wait_until(lambda: not app.session.saver.busy)
    app.session.trainer.stop()
    dataset = start(tmp_path / "letter.knn").state.dataset
    assert [dataset.cell(*place) for place in ((3, 1), (19_999, 1), (7, 0))] == ["14", "14", "Q"]
