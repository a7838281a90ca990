"""Themes, languages, the layout and the keyboard."""

import re

import pytest
from PySide6.QtCore import Qt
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

from tests.tables import as_csv, blobs
from tests.ui.driver import SIZE, pixels


def visible(app, kind):
    return [widget for widget in app.window.findChildren(kind) if widget.isVisible()]


def every_page(app):
    for tab, owner in enumerate((None, None, app.workspace.learning, app.workspace.compare)):
        app.show_results(tab)
        for page in range(3 if owner else 1):
            if owner:
                owner.pages.show_page(page)
                app.settle()
            yield


def test_the_dark_theme_reaches_the_plots_and_keeps_the_work(app):
    app.click("train")
    score = app.text("score")
    app.trigger(app.actions.themes.actions()[2])
    assert app.text("score") == score
    pictures = app.scatter.volume.grabFramebuffer(), app.find("error_curve").picture(), app.window.grab().toImage()
    assert all(pixels(picture).mean() < 80 for picture in pictures)


def test_in_chinese_no_english_word_is_left_on_screen(start, write):
    text = as_csv(*blobs(30, 2, classes=2), "甲乙").replace("x0,x1,class", "长,宽,类别")
    app = start(write(text, "表"))
    app.trigger(app.actions.languages.actions()[2])
    app.click("train")
    app.trigger(app.actions.compare)
    app.session.selection.select_row(3)
    texts = [action.text() for menu in app.window.findChildren(QMenu) for action in menu.actions()]
    for _ in every_page(app):
        texts += [widget.text() for kind in (QLabel, QAbstractButton) for widget in visible(app, kind)]
        texts += [widget.toolTip() + widget.accessibleName() for widget in visible(app, QWidget)]
    words = set(re.findall("[A-Za-z]{3,}", re.sub(r"<[^>]*>|&\w+;", "", " ".join(texts))))
    assert words <= {"LMNN", "UTF", "English", "knn", "gui", "HTML", "CSV", "xlsx", "Shift"}


@pytest.mark.parametrize("looks", [{}, {"language": "zh_CN"}, {"text": "large"}])
def test_many_classes_and_long_names_fit_a_small_screen(start, write, looks):
    names = [f"{at} " + "a very long class name " * 6 for at in range(26)]
    app = start(
        write(as_csv(*blobs(130, 3, 26), names).replace("x0", "long_name_" * 20), "long " * 30 + ".csv"), **looks
    )
    app.click("train")
    app.session.selection.select_row(3)
    for _ in every_page(app):
        assert app.window.size().toTuple() == SIZE
        assert all(area.widget().width() <= area.viewport().width() for area in visible(app, QScrollArea))
        for label in visible(app, QLabel):
            needed = label.heightForWidth(label.width()) if label.wordWrap() else 0
            assert needed <= label.height() + 1, label.text()
        assert all(
            button.width() >= button.fontMetrics().horizontalAdvance(button.text())
            for button in visible(app, QPushButton)
        )


def test_every_control_has_a_name_and_no_shortcut_is_used_twice(app):
    app.click("train")
    app.click("more")
    for _ in every_page(app):
        for kind in (QAbstractButton, QAbstractSpinBox, QComboBox, QSlider, QAbstractItemView):
            for control in visible(app, kind):
                if control.focusPolicy() & Qt.FocusPolicy.TabFocus and not isinstance(control, QHeaderView):
                    assert control.accessibleName(), control
    actions = {action for menu in app.window.findChildren(QMenu) for action in menu.actions()}
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) > 25


def test_the_keyboard_alone_changes_k_trains_and_explains_an_error(app):
    for keys in ("Ctrl+Up", "Ctrl+T", "F8", "Ctrl+2"):
        app.press(keys)
    assert app.state.settings.k == 4 and app.state.settings.learned and app.scatter.flat and "Wrong" in app.text("why")


def test_the_layout_is_remembered_and_can_be_reset(start):
    first = start()
    first.workspace.docks["neighbors"].close()
    first.window.close()
    second = start()
    assert second.workspace.docks["neighbors"].isHidden()
    second.trigger(second.actions.reset_layout)
    assert second.workspace.docks["neighbors"].isVisible()
