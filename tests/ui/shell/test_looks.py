"""Themes, languages, the layout and the keyboard."""

import re
from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QMenu,
    QPushButton,
    QScrollArea,
    QSlider,
    QWidget,
)

from knn_gui.ui.commands.actions import PAGES
from knn_gui.ui.scatter.display import Mode
from tests.tables import as_csv, blobs
from tests.ui.driver import SIZE, pixels


def visible(app, *kinds):
    return [widget for kind in kinds for widget in app.window.findChildren(kind) if widget.isVisible()]


def every_page(app):
    for page in PAGES:
        app.show(page)
        yield page
    app.show("explore")
    app.click("show_neighbors")
    yield "neighbors"
    app.click("show_3d")


def clipped_or_overlapping(app):
    """The texts that have too little room, or that lie on one another."""
    faults, places = [], []
    for label in visible(app, QLabel):
        too_low = label.wordWrap() and label.heightForWidth(label.width()) > label.height() + 1
        too_narrow = not label.wordWrap() and label.sizeHint().width() > label.width() + 1
        faults += [label.text()] * (bool(label.text()) and (too_low or too_narrow))
    for button in visible(app, QPushButton):
        faults += [button.text()] * (button.fontMetrics().horizontalAdvance(button.text()) > button.width())
    for widget in visible(app, QLabel, QAbstractButton, QComboBox, QAbstractSpinBox):
        seen = widget.visibleRegion().boundingRect()
        if not seen.isEmpty() and (text := widget.accessibleName() or widget.text()):
            places.append((text, QRect(widget.mapTo(app.window, QPoint()) + seen.topLeft(), seen.size())))
    faults += [(one, other) for (one, here), (other, there) in combinations(places, 2) if here.intersects(there)]
    wide = [area for area in visible(app, QScrollArea) if area.widget().width() > area.viewport().width()]
    return faults + [area.parent().objectName() for area in wide]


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
        texts += [widget.text() for widget in visible(app, QLabel, QAbstractButton)]
        texts += [widget.toolTip() + widget.accessibleName() for widget in visible(app, QWidget)]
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
            assert app.window.size().toTuple() == SIZE and clipped_or_overlapping(app) == [], page
        app.trigger(app.actions.themes.actions()[2])


@pytest.mark.parametrize("looks", [{}, {"language": "zh_CN"}, {"text": "large"}])
def test_many_classes_and_long_names_fit_a_small_screen(start, write, looks):
    names = [f"{at} " + "a very long class name " * 6 for at in range(26)]
    text = as_csv(*blobs(130, 3, 26), names).replace("x0", "long_name_" * 20)
    app = start(write(text, "long " * 30 + ".csv"), **looks)
    app.click("train")
    app.select(3)
    for page in every_page(app):
        assert app.window.size().toTuple() == SIZE and clipped_or_overlapping(app) == [], page


def test_every_control_has_a_name_and_no_shortcut_is_used_twice(app):
    app.click("train")
    app.click("more_settings")
    for _ in every_page(app):
        for control in visible(app, QAbstractButton, QAbstractSpinBox, QComboBox, QSlider, QAbstractItemView):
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


def test_presenting_leaves_the_page_and_a_strip_that_works(app):
    app.press("F11")
    assert not any(dock.isVisible() for dock in app.workspace.docks.values())
    app.type("presented_k", 9)
    app.click("presented_train")
    assert (app.score.settings.k, app.score.settings.metric) == (9, "lmnn")
    app.click("end_presenting")
    assert app.find("k").value() == 9


def test_the_layout_is_remembered_and_can_be_reset(start):
    first = start()
    first.workspace.docks["results"].close()
    first.window.close()
    second = start()
    assert second.workspace.docks["results"].isHidden()
    second.trigger(second.actions.reset_layout)
    assert second.workspace.docks["results"].isVisible()


def test_every_lesson_can_be_done_while_presenting(app):
    app.trigger(app.actions.present)
    for number in range(len(app.actions.tour_menu.actions())):
        app.trigger(app.actions.tour_menu.actions()[number])
        app.wait_until(app.workspace.tour.ring.isVisible, 10)
        assert sum(dock.isVisible() for dock in app.workspace.docks.values()) == (number in (2, 3, 5))
