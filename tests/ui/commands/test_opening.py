"""Files and folders by way of the toolbar, and what the window says of them."""

import shutil
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QPushButton, QWidget

from knn_gui.reading.samples import sample_path
from knn_gui.ui.common.thumbnails import thumbnail
from tests.tables import ROOT, as_csv, blobs
from tests.ui.driver import LEFT, answering


@pytest.fixture
def swatches(tmp_path):
    for at in range(12):
        name, color = ("red", (200 + at, at, 0)) if at % 2 else ("blue", (at, 0, 200 + at))
        for part in ("known", "new")[: 1 + (at < 4)]:
            (tmp_path / part / name).mkdir(parents=True, exist_ok=True)
            Image.new("RGB", (8, 8), color if part == "known" else (color[0], 40, color[2])).save(
                tmp_path / part / name / f"{at}.png"
            )
    return tmp_path


def pick_folder(app, tool, folder):
    """By the arrow beside a button of the toolbar."""
    button = app.find(tool)
    menu = button.menu()
    QTimer.singleShot(0, lambda: QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[1]).center()))
    with answering(folder):
        QTest.mouseClick(button, LEFT, pos=QPoint(button.width() - 8, button.height() // 2))
        app.settle()


def shown(app, *names):
    return [name for name in names if any(map(QWidget.isVisible, app.window.findChildren(QWidget, name)))]


def test_the_toolbar_opens_and_classifies_folders_with_no_dialog(app, swatches):
    pick_folder(app, "open", swatches / "known")
    assert app.text("data_title") == "known" and "0 of 12" in app.text("score")
    pick_folder(app, "classify", swatches / "new")
    assert not shown(app, "confirm") and [line[2] for line in app.cells("rows")] == ["blue", "blue", "red", "red"]


def test_a_folder_that_is_refused_offers_no_separators_and_loses_nothing(app, swatches):
    before = app.state.dataset
    (swatches / "bare").mkdir()
    pick_folder(app, "open", swatches / "bare")
    assert "holds no picture" in app.message and not shown(app, "remedy")
    pick_folder(app, "classify", swatches / "new")
    assert "new holds only pictures" in app.message and app.state.dataset is before


def test_pictures_get_no_controls_for_text(start, swatches, write):
    controls = "header", "delimiter", "decimal", "encoding", "missing", "transpose"
    app = start(swatches / "known")
    app.click("reread")
    assert shown(app, *controls, "columns") == ["columns"]
    app.click("close_dialog")
    for path, wanted in (
        (shutil.make_archive(swatches / "new", "zip", swatches / "new"), []),
        (sample_path("iris"), controls),
    ):
        app.trigger(app.actions.classify, path)
        assert shown(app, *controls, "matches") == [*wanted, "matches"]
        app.click("close_dialog")


def test_a_set_of_small_gray_pictures_is_shown_all_one_way(start, tmp_path):
    for at in range(6):
        (tmp_path / "set" / "ab"[at % 2]).mkdir(parents=True, exist_ok=True)
        Image.new("L", (8, 8), 20 - 4 * at).save(tmp_path / "set" / "ab"[at % 2] / f"{at}.png")
    dataset = start(tmp_path / "set").state.dataset
    assert [thumbnail(dataset, row).pixelColor(0, 0).red() for row in range(6)] == [20, 12, 4, 16, 8, 0]


def test_a_phones_photo_becomes_the_new_point(start, swatches):
    app = start(swatches / "known")
    app.open(ROOT / "tests" / "fixtures" / "red-left-blue-right.heic")
    [item] = app.session.selection.point
    assert app.state.dataset.features[0].content.pixels(int(item)).shape == (16, 32, 3)
    assert app.text("why").startswith("Best guess") and app.find("vote_far").isVisible()  # No swatch has two colors.


def test_the_file_dialogs_start_in_the_last_folder(app, tmp_path):
    def start_of(action):
        with answering(), patch.object(QFileDialog, dialogs[action], return_value=("", "")) as dialog:
            action.trigger()
        return dialog.call_args.args[2]

    dialogs = {app.actions.open: "getOpenFileName", app.actions.save_as: "getSaveFileName"}
    (folder := tmp_path / "elsewhere").mkdir()
    app.trigger(app.actions.classify, shutil.copy(sample_path("wine"), folder))
    app.click("close_dialog")
    assert start_of(app.actions.open) == str(folder) and start_of(app.actions.save_as) == str(folder / "wine.knn")
    app.export(tmp_path / "rows.csv")
    assert start_of(app.actions.open) == str(tmp_path)


def test_the_encoding_is_named_and_can_be_changed(start, write):
    lines = (f"{at}.5,{('jabloň', 'třešeň')[at % 2]}\n" for at in range(12))
    app = start(write("".join(["šířka,třída\n", *lines]).encode("cp1250")))
    assert app.state.dataset.classes == ("jabloň", "třešeň") and "Windows-1250" in app.quiet_lines()
    app.click("reread")
    assert app.find("encoding").currentText() == "Central European (Windows-1250) (guessed)"
    app.choose("encoding", "Western (Windows-1252)")
    assert app.cells("preview")[0][1] == "jabloò"


def test_rows_with_missing_cells_are_listed_from_the_filter_and_from_the_notice(start):
    wanted = [str(row + 1) for row in np.flatnonzero(pd.read_csv(sample_path("penguins")).isna().any(axis=1))]
    app = start("penguins")
    app.click("notices")
    app.click("remedy_missing_categories")
    assert not shown(app, "close_dialog")
    assert [line[0] for line in app.cells("rows")] == wanted
    app.choose("filter", "All rows")
    app.choose("filter", "Missing cells")
    assert [line[0] for line in app.cells("rows")] == wanted and len(wanted) == 11


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_a_banner_never_moves_the_table(start, write, share):
    def place_of_rows():
        return grid.viewport().mapToGlobal(QPoint(0, grid.rowViewportPosition(0))).y()

    app = start(write(as_csv(*blobs(200, 3))))
    app.show("table")
    grid, empty = app.find("rows"), write("", "empty.csv")
    [close] = [
        each
        for each in app.window.findChild(QWidget, "warning_message").findChildren(QPushButton)
        if each.text() == "Close"
    ]
    for change in (
        lambda: app.open(empty),
        lambda: app.click_at(close, (3, 3)),
        lambda: app.open(empty),
        lambda: app.type("k", 5),
    ):
        grid.verticalScrollBar().setValue(round(share * grid.verticalScrollBar().maximum()))
        app.settle()
        before, height = place_of_rows(), grid.height()
        change()
        assert grid.height() != height and place_of_rows() == before
