"""Themes, languages, the layout and the keyboard."""

import re

import pytest
from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QHeaderView,
    QLabel,
    QMenu,
    QSlider,
    QToolTip,
    QWidget,
)

from knn_gui.ui.commands.actions import PAGES
from knn_gui.ui.scatter.display import Mode
from knn_gui.ui.teaching.lessons import LESSONS
from tests.tables import as_csv, blobs
from tests.ui.clipping import clipping, visible
from tests.ui.driver import SIZE, pixels


def every_page(app):
    for page in PAGES:
        app.show(page)
        yield page
    app.show("explore")
    app.click("show_neighbors")
    yield "neighbors"
    app.click("show_3d")


def test_the_3d_view_has_45_percent_of_a_small_window(app):
    assert app.volume.width() * app.volume.height() >= 0.45 * SIZE[0] * SIZE[1]


def test_a_change_of_looks_keeps_the_work_the_layout_the_page_and_the_selection(app):
    app.click("train")
    app.select(5)
    app.workspace.docks["data"].close()
    app.show("evaluate")
    score, size = app.text("score"), app.find("error_curve").size()
    app.trigger(app.actions.themes.actions()[2])
    assert (app.text("score"), app.text("row_title"), app.find("error_curve").size()) == (score, "Row 6", size)
    assert app.workspace.docks["data"].isHidden() and pixels(app.window.grab().toImage()).mean() < 80
    app.show("explore")
    assert pixels(app.volume.grabFramebuffer()).mean() < 80


def test_a_workspace_that_awaits_deletion_follows_nothing(app):
    old, display = app.workspace, app.scatter.points.display
    app.window._rebuild()  # directly, so that no turn of the event loop deletes the old one
    display.change(page="table")
    assert "table" in app.workspace.pages and "table" not in old.pages
    resets = []
    display.camera_moved.connect(lambda: resets.append(True))
    app.session.document.opened.emit()
    assert len(resets) == 1


def test_in_chinese_no_english_word_is_left_on_screen(start, write):
    text = as_csv(*blobs(30, 2, classes=2), "甲乙").replace("x0,x1,class", "长,宽,类别")
    app = start(write(text, "表"))
    app.trigger(app.actions.languages.actions()[2])
    app.click("train")
    app.trigger(app.actions.compare)
    app.select(3)
    texts = [action.text() for menu in app.window.findChildren(QMenu) for action in menu.actions()]
    for _ in every_page(app):
        texts += [widget.text() for widget in visible(app.window, QLabel, QAbstractButton)]
        texts += [widget.toolTip() + widget.accessibleName() for widget in visible(app.window, QWidget)]
    words = set(re.findall("[A-Za-z]{3,}", re.sub(r"<[^>]*>|&\w+;", "", " ".join(texts))))
    assert words <= {"LMNN", "NCA", "ROC", "UTF", "English", "knn", "gui", "Python", "Shift", "Ctrl", "Alt"}


@pytest.mark.parametrize("text", ["normal", "large"])
@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_no_text_is_clipped_or_overlapped_on_any_page_in_either_theme(start, write, language, text):
    app = start(write(as_csv(*blobs(45, 4))), language=language, text=text, theme="light")
    app.click("train")
    app.trigger(app.actions.compare)
    for row in (None, 3):
        app.select(row)
        for page in every_page(app):
            assert app.window.size().toTuple() == SIZE and clipping(app.window, app.state.dataset) == [], page
        app.trigger(app.actions.themes.actions()[2])


@pytest.mark.parametrize(("language", "text"), [("en", "large"), ("zh_CN", "large"), ("zh_CN", "normal")])
def test_nothing_is_clipped_in_the_samples_the_lessons_or_the_dialogs(start, language, text):
    app = start(language=language, text=text, theme="dark")

    def check(top=app.window):
        assert app.window.size().toTuple() == SIZE and clipping(top, app.state.dataset) == []

    for name in ("blank", "moons", "penguins"):
        app.open_sample(name)
        check()
        if name != "blank":
            app.click("train")
            app.press("F8")
            for _ in every_page(app):
                check()
    app.show("learn")
    for mode in ("close_up", "charts"):
        app.click(f"learn_{mode}")
        check()
    actions = app.actions
    for action in (
        actions.samples,
        actions.reread,
        actions.edits,
        actions.classes,
        actions.export,
        actions.save_animation,
    ):
        app.trigger(action)
        [dialog] = filter(QDialog.isVisible, app.window.findChildren(QDialog))
        check(dialog)
        assert dialog.width() <= SIZE[0] and dialog.height() <= SIZE[1]
        dialog.reject()
    for is_presenting in (False, True):
        for number in range(len(LESSONS)):
            app.trigger(app.actions.tour_menu.actions()[number])
            check()
        if not is_presenting:
            app.press("F11")
            app.window.resize(*SIZE)


def test_the_check_for_clipping_finds_what_it_is_for(app):
    train, title = app.find("train"), app.find("data_title")
    title.setText("A lo…ame")
    title.setToolTip("")
    cover = QWidget(app.window)
    cover.setGeometry(QRect(train.mapTo(app.window, QPoint()), train.size()))
    cover.show()
    app.find("k").move(-9, 0)
    found = {fault[:2] for fault in clipping(app.window, app.state.dataset)}
    assert found >= {("covered", "train"), ("cut off", "k"), ("shortened with no tooltip", "A lo…ame")}


def test_a_name_that_a_chart_or_a_box_shortens_is_whole_in_its_tooltip(start, write):
    name = "a very long name " * 3
    app = start(write(as_csv(*blobs(45, 2), [f"{name}{at}" for at in range(3)]).replace("class", name + "x")))
    app.show("evaluate")
    chart, box = app.find("confusion"), app.find("label")
    place, text = chart.cut_texts[0]
    for widget, at, whole in ((chart, place.center().toPoint(), text), (box, QPoint(5, 5), name + "x")):
        QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, at, widget.mapToGlobal(at)))
        assert name in whole and whole in QToolTip.text()
    QToolTip.hideText()
    app.select(0)
    assert "…" in app.text("why") and f"{name}{app.state.dataset.labels[0]}" in app.find("why").toolTip()


@pytest.mark.parametrize("looks", [{}, {"language": "zh_CN"}, {"text": "large"}])
def test_many_classes_and_long_names_fit_a_small_screen(start, write, looks):
    names = [f"{at} " + "a very long class name " * 6 for at in range(26)]
    text = as_csv(*blobs(130, 3, 26), names).replace("x0", "long_name_" * 20)
    app = start(write(text, "long " * 30 + ".csv"), **looks)
    app.click("train")
    app.select(3)
    for page in every_page(app):
        assert app.window.size().toTuple() == SIZE and clipping(app.window, app.state.dataset) == [], page


def test_every_control_has_a_name_and_no_shortcut_is_used_twice(app):
    app.click("train")
    app.click("more_settings")
    for _ in every_page(app):
        for control in visible(app.window, QAbstractButton, QAbstractSpinBox, QComboBox, QSlider, QAbstractItemView):
            if control.focusPolicy() & Qt.FocusPolicy.TabFocus and not isinstance(control, QHeaderView):
                assert control.accessibleName(), control
    actions = {action for menu in app.window.findChildren(QMenu) for action in menu.actions()}
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) > 25


def test_the_keyboard_alone_changes_k_trains_and_explains_an_error(app):
    for keys in ("Ctrl+Up", "Ctrl+T", "F8", "Ctrl+7"):
        app.press(keys)
    assert app.state.settings.k == 4 and app.state.settings.learned and app.scatter.mode is Mode.MAP
    actual, given = re.fullmatch("Is (.+), gets (.+)", app.text("why")).groups()
    assert actual != given


def test_the_layout_is_remembered_and_can_be_reset(start):
    first = start()
    first.workspace.docks["results"].close()
    first.window.close()
    second = start()
    assert second.workspace.docks["results"].isHidden()
    second.trigger(second.actions.reset_layout)
    assert second.workspace.docks["results"].isVisible()
