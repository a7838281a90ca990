"""Watching LMNN learn, the tour, and Compare."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from knn_gui.ui.common.symbols import class_color
from knn_gui.ui.scatter.captions import model_caption
from tests.tables import as_csv, blobs
from tests.ui.driver import count_color


def errors(app):
    return app.session.scorer.scored.score.errors


@pytest.fixture
def sheets(start):
    app = start("sheets")
    app.euclidean_errors = errors(app)
    app.click("train")
    return app


def test_strength_runs_from_the_euclidean_score_to_the_learned_one(sheets):
    QTest.keyClick(sheets.find("strength"), Qt.Key.Key_Home)
    sheets.settle()
    assert errors(sheets) == sheets.euclidean_errors
    sheets.click("play")
    sheets.wait_until(lambda: not sheets.find("play").isChecked())
    sheets.settle()
    assert (sheets.state.settings.strength, errors(sheets)) == (1, 0)


def test_the_margin_scales_distances_and_needs_no_training(sheets):
    sheets.session.selection.select_row(7)
    sheets.settle()
    before = sheets.cells("neighbors")[1:]
    sheets.type("margin", 4)
    after = sheets.cells("neighbors")[1:]
    assert [line[0] for line in after] == [line[0] for line in before]
    assert [float(line[2]) for line in after] == pytest.approx([2 * float(line[2]) for line in before], rel=2e-3)
    assert sheets.text("training_status").startswith("Done")
    sheets.type("push", 3)
    assert sheets.text("training_status") == "Train to apply."


def test_scrubbing_back_shows_the_impostors_that_learning_pushed_out(sheets):
    row = 7
    sheets.show_results(2)
    sheets.session.selection.select_row(row)
    sheets.settle()
    lesson = sheets.session.viewer.view.lesson
    assert len(lesson.before.impostors) > len(lesson.after.impostors)
    QTest.keyClick(sheets.find("step"), Qt.Key.Key_Home)
    sheets.settle()
    assert "at step 0" in sheets.text("caption") and errors(sheets) == 0
    assert np.array_equal(sheets.session.viewer.view.lesson.after.impostors, lesson.before.impostors)


def test_the_exported_l_and_m_agree(sheets, tmp_path):
    sheets.trigger(sheets.actions.export_l, tmp_path / "l.csv")
    sheets.trigger(sheets.actions.export_m, tmp_path / "m.csv")
    map_l, matrix_m = (
        np.loadtxt(tmp_path / name, delimiter=",", skiprows=1, usecols=(1, 2, 3), encoding="utf-8-sig")
        for name in ("l.csv", "m.csv")
    )
    assert map_l.T @ map_l == pytest.approx(matrix_m)


def test_every_plot_in_sight_copies_at_twice_its_size(sheets):
    sheets.session.selection.select_row(7)
    sheets.show_results(2)
    menu, copied = sheets.actions.copy_image_menu, {}
    for page in range(3):
        sheets.workspace.learning.pages.show_page(page)
        sheets.settle()
        menu.aboutToShow.emit()
        for action in menu.actions():
            action.trigger()
            copied[action.text()] = QApplication.clipboard().image()
    assert len(copied) == 6 and copied["3D view"].width() == 2 * sheets.scatter.volume.width()
    legend = copied["3D view"].copy(0, copied["3D view"].height() - 50, 800, 50)
    assert all(count_color(legend, class_color(label)) for label in range(3))


def test_what_the_tour_says_is_so(app):
    app.trigger(app.actions.tour_menu.actions()[0])
    too_small = errors(app)
    app.type("k", 9)
    suitable = errors(app)
    app.click("next_lesson")
    assert suitable < too_small < errors(app) and app.scatter.flat
    app.click("next_lesson")
    unscaled = errors(app)
    app.choose("scaling", "Min-max")
    assert errors(app) < unscaled / 2
    app.click("next_lesson")
    assert "octahedron" in app.text("lesson") and app.session.viewer.view.explanation.in_volume.ball
    app.click("next_lesson")
    assert errors(app) > 100 and not app.find("next_lesson").isEnabled()


def test_compare_ranks_and_one_click_applies_a_row(start, write):
    app = start(write(as_csv(*blobs(30, 2, classes=2, spread=2))))
    app.show_results(3)
    app.click("compare")
    assert app.text("verdict").startswith("LMNN made no difference") and "Fair estimate" in app.text("verdict")
    lines = app.cells("ranking")
    assert [line[0] for line in lines].count("★") == 1
    app.click_cell("ranking", next(at for at, line in enumerate(lines) if line[2:4] == ["7", "Manhattan"]), 1)
    assert (app.find("k").value(), app.find("metric").currentText()) == (7, "Manhattan")
    app.show_results(0)
    assert "Optimistic: Compare picked" in app.text("score_context")
    app.type("k", 4)
    assert "Optimistic" not in app.text("score_context")


def test_a_stopped_compare_keeps_its_results_and_gives_no_verdict(start, slow_table):
    app = start(slow_table)
    app.show_results(3)
    app.click("compare", wait=False)
    app.wait_until(lambda: app.session.comparer.ranking)
    app.click("stop_compare")
    assert app.cells("ranking") and app.text("verdict").startswith("Stopped before LMNN")


def test_the_caption_counts_the_steps_of_a_stopped_training_from_one(sheets):
    view = sheets.session.viewer.view
    stopped = replace(view.request.metric, before=None, finished=False)
    assert "at step 1." in model_caption(replace(view, request=replace(view.request, metric=stopped, step=0)))
