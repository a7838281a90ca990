"""A start with no classes, in the real window: similar rows, questions, the check, the gallery and the folders."""

import csv
import shutil
import zipfile
from unittest.mock import patch

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from knn_gui.data.media import content
from knn_gui.project.archive import load_project
from knn_gui.ui.common.symbols import Style, class_color
from knn_gui.ui.common.theme import theme
from tests.tables import as_csv, blobs, brute_neighbors, flat_folder, min_max, partly_labelled
from tests.ui.clipping import clipping
from tests.ui.driver import LEFT, SIZE, Answer, answering, count_color, point, right_click

POINTS, LABELS = blobs(60, 4, spread=5)


@pytest.fixture
def truth(tmp_path):
    return flat_folder(tmp_path / "photos", 60)


@pytest.fixture
def photos(start, truth, tmp_path):
    return start(tmp_path / "photos")


def press(app, text="", key=Qt.Key.Key_Return, modifier=Qt.KeyboardModifier.NoModifier):
    """To whatever has the keys."""
    QTest.keyClicks(QApplication.focusWidget(), text)
    if key:
        QTest.keyClick(QApplication.activePopupWidget() or QApplication.focusWidget(), key, modifier)
    app.settle()


def answer(app, truth, count):
    """As a person would: Enter for a guess that is right."""
    for _ in range(count):
        name = truth[app.state.dataset.name(app.session.selection.row)]
        press(app, "" if app.session.editor.likeliest[:1] == [name] else name)


def given(app):
    dataset = app.state.dataset
    return {row: dataset.actual_text(row) for row in dataset.labelled.tolist()}


def is_shown(app, name):
    return any(each.isVisible() for each in app.window.findChildren(QWidget, name))


def sorted_files(folder):
    return {path.name: path.parent.name for path in folder.glob("*/*")}


def test_a_flat_folder_is_labelled_checked_and_sorted_with_no_picture_encoded_again(photos, truth, tmp_path):
    app = photos
    assert app.find("label").currentText() == "Nothing: find similar rows" and not is_shown(app, "train")
    with patch.object(content.Album, "prepare", side_effect=AssertionError):
        app.click("start_labelling")
        assert app.text("labelled_count") == "0 of 60 have a class"
        answer(app, truth, 7)
        assert app.text("labelled_count") == "7 of 60 have a class" and not is_shown(app, "score")
        assert app.state.settings.k == 1 and app.text("stepper") == "3 of 5 in this round"
        app.click("check_guesses")
        answer(app, truth, 18)
        press(app, "blue" if app.session.editor.likeliest[0] != "blue" else "red")
        wrongly = app.state.dataset.name(app.state.dataset.table.edits[-1].rows[0])
        app.click("skip")
    assert app.text("check_estimate").startswith("Last check: 18 of 19 right. So 73% to 100% of all")
    assert "1 row got no answer" in app.text("check_estimate")
    (tmp_path / "photos" / "000.png").unlink()
    with answering(tmp_path):
        app.click("sort_pictures")
    copied = sorted_files(tmp_path / "photos sorted")
    assert "Copied 59 pictures" in app.message and "000.png" in app.message
    assert {name for name in truth if copied.get(name) != truth[name]} == {"000.png", wrongly}


def test_keys_choose_skip_and_undo_and_a_typed_name_sets_off_no_shortcut(photos):
    app, selection = photos, photos.session.selection
    app.press("Ctrl+U")
    rows = selection.rows.tolist()
    press(app, "black kale")
    press(app, "Lack")
    press(app, "1", key=None)
    app.wait_until(lambda: len(given(app)) == 3)
    app.settle()
    assert given(app) == dict(zip(rows, ["black kale", "Lack", "black kale"], strict=False))
    press(app, key=Qt.Key.Key_Z, modifier=Qt.KeyboardModifier.ControlModifier)
    assert selection.row == rows[2] and rows[2] not in given(app)
    press(app, "LACK")
    app.click("skip")
    app.click("rival_1")
    assert app.state.dataset.classes == ("black kale", "Lack") and rows[3] not in [*given(app), *selection.rows]
    press(app, "2nd", key=Qt.Key.Key_Escape)
    assert len(given(app)) == 4 and selection.is_questioning
    app.press("Esc")
    assert not is_shown(app, "class_name") and app.find("start_labelling").text() == "Go on labelling"


@pytest.mark.parametrize("page", ["explore", "table", "learn"])
def test_no_button_inherits_the_keys_when_the_questions_end(photos, truth, page):
    photos.click("start_labelling")
    answer(photos, truth, 4)
    photos.show(page)
    photos.find("class_name").setFocus()
    press(photos, key=Qt.Key.Key_Escape)
    assert not photos.session.questions.is_asking and is_shown(photos, "sort_pictures")
    assert not isinstance(QApplication.focusWidget(), QAbstractButton)


def test_the_first_button_says_what_enter_will_do_and_a_name_may_begin_with_a_digit(photos):
    photos.press("Ctrl+U")
    for name in ("pepper", "lemon"):
        press(photos, name)
    press(photos, "pe", key=None)
    assert photos.find("accept").text() == "New class: pe (Enter)"
    press(photos, key=Qt.Key.Key_Down)
    assert photos.find("accept").text() == "pepper (Enter)"
    press(photos)
    press(photos, "le", key=Qt.Key.Key_Escape)
    assert QApplication.activePopupWidget() is None and photos.session.selection.is_questioning
    press(photos, "?")
    press(photos, "2 for 1")
    assert sorted(given(photos).values()) == ["2 for 1", "lemon", "pepper", "pepper"]


def test_a_check_goes_on_in_a_saved_project_and_outlasts_renaming_a_class(photos, start, truth, tmp_path):
    photos.press("Ctrl+U")
    answer(photos, truth, 5)
    photos.click("check_guesses")
    answer(photos, truth, 8)
    photos.trigger(photos.actions.save, tmp_path / "work.knn")
    app = start(tmp_path / "work.knn")
    first, *others = app.state.dataset.classes
    app.actions.rename_menu.aboutToShow.emit()
    with answering(typed="renamed"):
        app.actions.rename_menu.actions()[0].trigger()
    app.settle()
    assert app.state.dataset.classes == ("renamed", *others) and "12 left" in app.find("check_guesses").text()
    app.click("check_guesses")
    answer(app, {file: "renamed" if name == first else name for file, name in truth.items()}, 12)
    assert (
        app.text("check_estimate") == "Last check: 20 of 20 right. So 83% to 100% of all guesses were probably right."
    )


def test_answers_are_recovered_after_a_crash(photos, start, truth, tmp_path):
    photos.click("start_labelling")
    answer(photos, truth, 4)

    def whole_copies():
        return [file for file in tmp_path.glob("recovery/*.knn") if len(load_project(file).dataset.labelled) == 4]

    photos.wait_until(whole_copies, 20)
    [file] = whole_copies()
    shutil.copy(file, file.with_stem("killed"))
    app = start()
    app.click("remedy")
    assert given(app) == given(photos) and app.text("labelled_count") == "4 of 60 have a class"


def test_a_dropped_picture_finds_those_like_it(photos, truth, tmp_path):
    app, content = photos, QMimeData()
    Image.new("RGB", (40, 40), (30, 30, 220)).save(tmp_path / "new.png")
    content.setUrls([QUrl.fromLocalFile(tmp_path / "new.png")])
    app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, LEFT, Qt.KeyboardModifier.NoModifier))
    app.wait_until(lambda: app.session.inspector.inspection)
    app.settle()
    found = app.session.inspector.inspection.explanation.nearest.rows[0, :5].tolist()
    assert [truth[app.state.dataset.name(row)] for row in found] == ["blue"] * 5 and is_shown(app, "nearest_title")


def test_classes_that_are_digits_are_typed_not_picked(photos):
    photos.press("Ctrl+U")
    for name in "721":
        press(photos, name)
    assert photos.state.dataset.classes == ("7", "2", "1")


def test_guesses_are_pale_move_no_point_and_are_kept_apart_in_a_project_and_an_export(start, write, tmp_path):
    app = start(write(as_csv(POINTS, LABELS)))
    with answering(typed="kind"):
        app.choose("label", "New classes…")
    places = app.session.viewer.view.scene.positions
    for _ in range(3):
        press(app, "xyz"[LABELS[app.session.selection.row]])
    app.press("Esc")
    sprites, classes = app.scatter.points.sprites, given(app)
    styles = {row: sprites.kinds[kind][1] for row, kind in zip(sprites.rows.tolist(), sprites.sprite, strict=True)}
    assert styles == {row: Style.SOLID if row in classes else Style.PALE for row in range(60)}
    assert app.session.viewer.view.scene.positions is places
    for page in ("evaluate", "compare"):
        app.show(page)
        assert app.text("needs_title") == "There is no fair score yet"
    app.trigger(app.actions.save, tmp_path / "work.knn")
    again = start(tmp_path / "work.knn")
    again.export(tmp_path / "out.csv")
    for at, row in enumerate(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())):
        assert (row["kind"], row["predicted"]) == (classes.get(at, ""), "xyz"[LABELS[at]])
        assert (row["answered by"] == "person") is (at in classes)


def test_nothing_to_predict_shows_the_nearest_rows_in_every_view_and_leads_back(start, write):
    app = start(write(as_csv(POINTS, LABELS)))
    score = app.text("score")
    app.choose("label", "Nothing: find similar rows")
    app.choose("metric", "Manhattan")
    scaled = min_max(POINTS, slice(None))
    nearest = brute_neighbors(scaled, np.arange(1, 60), scaled[0], 5, 1).tolist()
    app.select(0)
    for mode in ("map", "clusters", "3d", "neighbors"):
        app.click(f"show_{mode}")
        assert app.find("nearest_neighbors").rows == nearest
    around = app.find("ring").drawn.surroundings
    assert around.rows[around.votes].tolist() == nearest
    app.press("Esc")
    app.show_map()
    assert app.find("color_by").currentText() == "class" and count_color(
        app.find("map").grab().toImage(), class_color(2)
    )
    app.choose("color_by", "x1")
    assert not count_color(app.find("map").grab().toImage(), class_color(1))
    assert app.scatter.points.labels.argmax() in np.argsort(POINTS[:, 1])[-3:]
    app.follow("standouts")
    assert app.text("stepper") == "1 of 12 most unusual"
    app.show("learn")
    assert "choose it under Predict" in app.text("needs_classes")
    app.show("table")
    assert app.cells("rows")[0][2] == f"Row {nearest[0] + 1}"
    app.choose("metric", "Euclidean")
    app.choose("label", "class")
    assert app.text("score") == score and len(app.state.dataset.table.columns) == 5


def test_a_lassoed_group_takes_a_typed_class_and_the_questions_begin(start, write):
    app = start(write(partly_labelled(POINTS, LABELS, ())))
    app.show_map()
    app.click("tool_lasso")
    view, members = app.find("map"), np.flatnonzero(LABELS == 0)
    (left, top), (right, bottom) = (
        end(view.to_screen(members), axis=0) + pad for end, pad in ((np.min, -4), (np.max, 4))
    )
    QTest.mousePress(view, LEFT, pos=point((left, top)))
    for corner in ((right, top), (right, bottom), (left, bottom)):
        QTest.mouseMove(view, point(corner))
    QTest.mouseRelease(view, LEFT, pos=point((left, bottom)))
    app.settle()
    app.type("group_class_name", "<b>one")
    assert given(app) == dict.fromkeys(members.tolist(), "<b>one") and app.session.selection.is_questioning
    assert "The only class so far is <b>one." in app.text("labelled_about")


def test_messages_wrap_can_be_read_whole_and_a_typed_one_finds_its_own(start, write):
    long = "my parcel is late, and " * 30 + "that is the end"
    lines = [
        long,
        *(
            f"question number {word}, about the {topic}"
            for word in ("one", "two", "three")
            for topic in ("invoice", "new card")
        ),
    ]
    app = start(write("\n".join(lines), "messages.txt"))
    app.show("table")
    grid = app.find("rows")
    assert grid.wordWrap() and grid.rowHeight(0) > 2 * grid.fontMetrics().height()
    assert grid.horizontalHeader().logicalIndex(1) == grid.model().columnCount() - 1
    app.click_cell("rows", 0)
    app.follow("row_text_more")
    assert app.text("row_text") == long
    app.press("Ctrl+N")
    press(app, "two invoice", key=None)
    assert app.text("nearest_texts").startswith("Row 4")


def test_a_second_file_finds_its_copies_in_a_zip_with_no_classes(start, truth, tmp_path):
    with zipfile.ZipFile(tmp_path / "flat.zip", "w") as archive:
        for name in list(truth)[2:]:
            archive.write(tmp_path / "photos" / name, name)
    app = start(tmp_path / "flat.zip")
    app.trigger(app.actions.classify_folder, tmp_path / "photos")
    assert "58 with a near copy" in app.text("new_standouts")
    app.follow("new_standouts", 1)
    assert app.text("row_title") == "002.png" and app.find("nearest_neighbors").rows[0] == 0


def test_the_gallery_groups_selects_moves_and_sizes(photos, truth):
    app = photos
    app.show("table")
    app.click("start_labelling")
    answer(app, truth, 6)
    app.click("end_review")
    view = app.find("shelves")
    titles = dict(map(view.title_of, view.shelves))
    counts = [list(given(app).values()).count(name) for name in titles]
    assert list(titles.values()) == [f"{count} given · {20 - count} guessed" for count in counts] and len(titles) == 3
    first, second, _ = view.shelves
    rows = first.rows[3:7].tolist()

    def click(row, modifier):
        QTest.mouseClick(view.viewport(), LEFT, modifier, view.place_of(row).center().toPoint())
        app.settle()

    click(rows[0], Qt.KeyboardModifier.NoModifier)
    click(rows[3], Qt.KeyboardModifier.ShiftModifier)
    click(rows.pop(1), Qt.KeyboardModifier.ControlModifier)
    assert app.session.selection.all_rows == sorted(rows)
    assert count_color(view.viewport().grab().toImage(), QColor(theme().accent)) > 3000
    start = view.place_of(rows[0]).center().toTuple()
    app.drag(view, start, view.header_of(second).center().toTuple())
    app.settle()
    assert [given(app).get(row) for row in rows] == [view.title_of(second)[0]] * 3
    app.press("Ctrl+Z")
    view.setFocus()
    press(app, "k", key=None)
    press(app, "iwi")
    assert [given(app).get(row) for row in rows] == ["kiwi"] * 3
    app.press("Ctrl+Z")
    assert len(given(app)) == 6 and view.place_of(int(view.shelves[0].rows[-1])) is None
    app.click_at(view, view.header_of(view.shelves[0]).center().toTuple())
    width = view.place_of(int(view.shelves[0].rows[-1])).width()
    QTest.keyClick(app.find("gallery_size"), Qt.Key.Key_Home)
    assert view.place_of(rows[0]).width() < width / 2
    right_click(view.viewport(), view.place_of(int(view.shelves[2].rows[0])).center().toTuple())
    assert app.session.selection.all_rows == [view.shelves[2].rows[0]]
    QApplication.activePopupWidget().close()


def test_a_scrolled_gallery_shows_each_picture_where_a_click_or_an_arrow_finds_it(photos, truth):
    app = photos
    app.show("table")
    view = app.find("shelves")
    QTest.keyClick(app.find("gallery_size"), Qt.Key.Key_End)
    across = view.viewport().width() // int(view.place_of(1).left() - view.place_of(0).left())
    view.reveal(40)
    app.click_at(view, view.place_of(40).center().toTuple())
    assert view.verticalScrollBar().value() > 1000 and app.session.selection.row == 40
    for key, row in ((Qt.Key.Key_Right, 41), (Qt.Key.Key_Down, 41 + across), (Qt.Key.Key_Left, 40 + across)):
        QTest.keyClick(view, key)
        app.settle()
        color = view.viewport().grab().toImage().pixelColor(view.place_of(row).center().toPoint())
        strongest = ("red", "green", "blue")[np.argmax(color.getRgb()[:3])]
        assert app.session.selection.row == row and strongest == truth[app.state.dataset.name(row)]


def test_a_table_with_a_score_gets_the_questions_too_until_every_row_has_a_class(start, write):
    app = start(write(partly_labelled(POINTS, LABELS, range(57))))
    app.follow("unlabelled_rows")
    for _ in range(3):
        press(app)
    assert list(given(app).values()) == ["abc"[label] for label in LABELS]
    assert app.message == "Every row has a class." and "0 of 60" in app.text("score")


def test_a_metric_can_be_learned_from_the_given_rows(start, write):
    app = start(write(partly_labelled(POINTS, LABELS, range(12))))
    app.click("train")
    app.select(30)
    assert app.session.inspector.inspection.explanation.settings.learned and "Trained" in app.text("training_status")
    app.show("learn")
    assert not is_shown(app, "needs_classes") and not is_shown(app, "score")


@pytest.mark.parametrize(("language", "text"), [("en", "normal"), ("en", "large"), ("zh_CN", "large")])
def test_nothing_is_clipped_while_labelling(start, truth, tmp_path, write, language, text):
    app = start(tmp_path / "photos", language=language, text=text)

    def check_pages():
        for page in ("evaluate", "table", "explore"):
            app.show(page)
            assert app.window.size().toTuple() == SIZE and clipping(app.window, app.state.dataset) == [], page

    check_pages()
    app.press("Ctrl+U")
    answer(app, {name: f"a long name for {color} things" for name, color in truth.items()}, 4)
    check_pages()
    app.press("Esc")
    check_pages()
    app.open_sample("digits", Answer.Discard)
    check_pages()
    app.open(write(partly_labelled(POINTS, LABELS, ())), Answer.Discard)
    app.select(3)
    check_pages()
