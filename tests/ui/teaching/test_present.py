"""Present, the samples, the blank sheet and the digit pad."""

from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from knn_gui.data.edits.edit import Action
from knn_gui.ui.scatter.display import Mode
from tests.ui.driver import Answer, pixels

SCREEN = 1366, 768


def present(app):
    app.press("F11")
    app.window.resize(*SCREEN)  # No window manager does it here.
    app.settle()


def draw_a_seven(app):
    pad = app.find("pad")
    corners = np.array([(0.2, 0.15), (0.8, 0.15), (0.4, 0.9)]) * pad.width()
    for start, end in pairwise(corners):
        app.drag(pad, start, end)
        app.settle()


def ink(app):
    return pixels(app.find("pad").grab().toImage()).max(axis=2) < 60


def test_a_lesson_on_k_p_scaling_lmnn_and_digits_never_leaves_present(app):
    present(app)
    app.open_sample("moons")
    app.type("k", 9)
    app.type("p", 1)
    app.choose("scaling", "Standard")
    assert app.score.settings.flags() == ["-k", "9", "--metric", "minkowski", "-p", "1", "--scaling", "standard"]
    assert f"{app.score.errors} of 150" in app.text("score")
    view = app.scatter.map
    app.click("tool_add")
    app.click_at(view, view.area().center().toTuple())
    assert "arrow tool" in app.text("present_hint") and app.find("undo").isEnabled()
    app.click("tool_select")
    app.click_at(view, view.to_screen(np.array([150]))[0])
    assert app.text("brief_title") == "The 9 nearest vote" and app.session.selection.row == 150

    app.open_sample("sheets", Answer.Discard)
    app.click("train")
    assert app.text("after_title") == "After: LMNN" and "0 of 240" in app.text("score")
    QTest.keyClick(app.window.focusWidget() or app.window, Qt.Key.Key_Space)
    app.select(3)
    assert app.text("brief_title").endswith("(LMNN)") and app.text("brief_baseline").startswith("Euclidean gives")
    app.choose("view", "3D")
    assert app.volume.isVisible()

    app.open_sample("digits")
    app.click("try_point")
    draw_a_seven(app)
    tiles = app.find("brief_neighbors")
    assert app.text("brief_answer").endswith(" 7") and tiles.visibleRegion().boundingRect().height() > 80
    assert app.window.display.presenting and list(app.workspace.docks) == ["results"]
    app.press("Esc")
    assert not app.window.display.presenting and app.text("why").endswith(" 7")


@pytest.mark.parametrize("name", ["wine", "moons"])
def test_plots_get_larger(app, name):
    def sizes():
        found = []
        for page, mode in (("explore", Mode.VOLUME), ("explore", Mode.MAP), ("learn", Mode.MAP)):
            app.window.display.change(page=page, mode=mode, learn_mode=mode)
            app.settle()
            view = (app.scatter if page == "explore" else app.workspace.page("learn").pair.before.canvas).current
            found.append(np.ptp(view.to_screen(app.state.dataset.labelled), axis=0))
        return np.array(found)

    app.open_sample(name)
    usual = sizes()
    present(app)
    assert (sizes() >= usual).all()


def test_a_sample_opens_on_the_page_and_view_that_show_it_and_enter_opens_the_focused_one(app):
    display = app.window.display
    for name, page, mode in (
        ("sheets", "learn", Mode.VOLUME),
        ("moons", "explore", Mode.MAP),
        ("iris", "explore", Mode.VOLUME),
    ):
        app.show("table")
        app.click("samples")
        app.find(f"sample_{name}").setFocus()
        QTest.keyClick(app.find(f"sample_{name}"), Qt.Key.Key_Return)
        app.settle()
        assert (app.session.document.title.lower(), display.page, display.mode) == (name, page, mode)


def test_the_blank_sheet_is_blank_and_has_a_score_only_once_there_is_one(app, tmp_path):
    def says():
        return " ".join(label.text() for label in app.window.findChildren(QLabel) if label.isVisible())

    app.open_sample("blank")
    view = app.scatter.map
    inside = view.area().adjusted(3, 3, -3, -3).toRect()
    assert len(app.state.dataset) == 0 and not np.ptp(pixels(view.grab(inside).toImage()), axis=(0, 1)).any()
    assert "%" not in says() and not app.window.isWindowModified()
    window = np.array(view.window_shown())

    app.click("tool_add")
    for count, (name, at) in enumerate((("B", (200, 200)), ("A", (500, 200)), ("A", (500, 200)), ("B", (210, 230))), 1):
        assert "%" not in says() and not app.message
        app.choose("brush", name)
        app.click_at(view, at)
        assert view.to_screen(np.array([count - 1]))[0] == pytest.approx(at, abs=1.5)
    assert app.text("score").endswith(" of 4") and app.state.dataset.classes == ("A", "B")
    assert np.array(view.window_shown()) == pytest.approx(window)
    app.click("tool_relabel")
    app.choose("brush", "C")
    app.click_at(view, (200, 200))
    assert not (app.message or app.caveats() or app.quiet_lines() or "Notices" in says())

    for rows in (4, 0):  # A drawing is saved whole, however little there is of it.
        app.trigger(app.actions.save_as, tmp_path / f"{rows}.knn")
        while app.actions.undo.isEnabled():
            app.press("Ctrl+Z")
    for rows in (4, 0):
        app.open(tmp_path / f"{rows}.knn")
        assert len(app.state.dataset) == rows and not app.caveats()
    app.click_at(view, (300, 300))
    assert len(app.state.dataset) > 1  # It is ready to spray.


def test_a_drawing_can_be_erased_to_nothing_and_the_command_line_then_says_so(app, tmp_path, refusal):
    app.open_sample("moons")
    app.select(3)
    app.session.editor.mark(Action.LEAVE_OUT, range(150))
    app.settle()
    assert app.text("score_note").startswith("Draw points") and not app.message
    app.trigger(app.actions.save_as, tmp_path / "empty.knn")
    assert "Draw points" in refusal("evaluate", tmp_path / "empty.knn")


def test_the_pad_keeps_what_is_drawn_over_an_old_digit_and_clear_takes_the_verdict_away(start):
    app = start("digits")
    app.press("F8")
    app.press("Ctrl+N")
    draw_a_seven(app)
    seven = ink(app)
    for clears in (True, False):
        app.click("copy_row")
        assert not app.text("why").endswith(" 7") and (ink(app) != seven).any()
        if clears:
            verdict = app.find("why")
            app.click("clear_pad")
            assert not verdict.isVisible() and not ink(app).any()
        draw_a_seven(app)
        assert (ink(app) == seven).all() and app.text("why").endswith(" 7")
    assert app.find("vote_neighbors").place_of(0).width() >= 75


def test_digits_open_on_clusters_whose_thumbnails_outlast_a_selection(app, monkeypatch):
    app.open_sample("digits")
    drawn = []
    monkeypatch.setattr("knn_gui.ui.scatter.annotations.draw_thumbnail", lambda _, place, *__: drawn.append(place))
    app.find("clusters").grab()
    before = list(drawn)
    app.select(0)
    drawn.clear()
    app.find("clusters").grab()
    assert len(drawn) >= len(before) - 2 >= 8 and all(place in before for place in drawn)
