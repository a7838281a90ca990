"""Watching a metric being learned, the tour, and Compare."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from knn_gui.ui.common.symbols import class_color
from knn_gui.ui.scatter.display import Mode
from knn_gui.ui.teaching.lessons import LESSONS
from tests.tables import as_csv, blobs, min_max
from tests.ui.driver import in_color


@pytest.fixture
def sheets(start):
    app = start("sheets")
    app.euclidean_errors = app.score.errors
    app.click("train")
    return app


def test_strength_runs_from_the_euclidean_score_to_the_learned_one(sheets):
    QTest.keyClick(sheets.find("strength"), Qt.Key.Key_Home)
    sheets.settle()
    assert sheets.score.errors == sheets.euclidean_errors
    sheets.click("play")
    sheets.wait_until(lambda: not sheets.find("play").isChecked())
    sheets.settle()
    assert (sheets.state.settings.strength, sheets.score.errors) == (1, 0)


@pytest.mark.parametrize("learner", ["NCA", "Forest"])
def test_the_other_learners_train_explain_and_reopen(app, tmp_path, learner):
    app.choose("metric", f"Learned: {learner}")
    app.choose("weights", "Soft")
    app.click("train")
    app.select(60)
    assert app.score.settings.metric == learner.lower() and app.score.errors < 8
    assert any(name in app.text("vote_details") for name in app.state.dataset.table.names)
    score = app.text("score")
    app.trigger(app.actions.save, tmp_path / "work.knn")
    app.open_sample("iris")
    app.open(tmp_path / "work.knn")
    assert app.text("score") == score and app.text("training_status").startswith("Trained")


def test_the_margin_scales_distances_and_needs_no_training(sheets):
    sheets.select(7)
    before = sheets.neighbors()[1:]
    sheets.type("margin", 4)
    after = sheets.neighbors()[1:]
    assert [line[0] for line in after] == [line[0] for line in before]
    assert [float(line[2]) for line in after] == pytest.approx([2 * float(line[2]) for line in before], rel=2e-3)
    assert sheets.text("training_status").startswith("Trained")
    sheets.type("push", 3)
    assert sheets.text("training_status") == "Train to apply LMNN."


def test_the_close_up_shows_the_impostors_that_brute_force_finds(sheets):
    row, dataset = 7, sheets.state.dataset
    sheets.show("learn")
    sheets.select(row)
    assert [canvas.mode for canvas in sheets.workspace.page("learn").canvases] == [Mode.CLOSE_UP] * 2
    splits = sheets.state.splits()
    fold = next(number for number, split in enumerate(splits) if row in split.test)
    points = min_max(np.column_stack([feature.values for feature in dataset.features]), splits[fold].fitted)
    same = dataset.labels == dataset.labels[row]
    scaled = min_max(dataset.values(dataset.labelled), dataset.labelled)
    plain = ((scaled - scaled[row]) ** 2).sum(axis=1)
    targets = np.flatnonzero(same)[np.argsort(plain[same])[1:4]]
    learned = (((points - points[row]) @ sheets.state.test_metrics[fold].mapping().T) ** 2).sum(axis=1)
    lesson = sheets.session.after.view.lesson
    assert set(lesson.after.impostors) == set(np.flatnonzero(~same & (learned < learned[targets].max() + 1)))
    assert len(lesson.before.impostors) > len(lesson.after.impostors)
    QTest.keyClick(sheets.find("step"), Qt.Key.Key_Home)
    sheets.settle()
    assert sheets.text("after_title").startswith("At step 0") and sheets.score.errors == 0


def test_pinned_settings_stay_on_the_left(app):
    app.type("k", 1)
    errors = app.score.errors
    app.show("learn")
    app.click("pin")
    app.type("k", 60)
    assert app.text("before_title").endswith("k = 1") and app.text("after_title").endswith("k = 60")
    assert app.text("before_score").startswith(f"{errors} of 178") and app.score.errors != errors


def test_l_m_and_the_learned_space_agree(sheets, tmp_path):
    def exported(action, columns):
        sheets.trigger(action, tmp_path / "out.csv")
        return np.loadtxt(tmp_path / "out.csv", delimiter=",", skiprows=1, usecols=columns, encoding="utf-8-sig")

    map_l, matrix_m = exported(sheets.actions.export_l, (1, 2, 3)), exported(sheets.actions.export_m, (1, 2, 3))
    assert map_l.T @ map_l == pytest.approx(matrix_m)
    places = exported(sheets.actions.export_table, (0, 1, 2))
    points = min_max(np.column_stack([each.values for each in sheets.state.dataset.features]), np.arange(240))
    assert places - places[0] == pytest.approx((points - points[0]) @ map_l.T, abs=1e-6)


def test_every_plot_in_sight_copies_at_twice_its_size(sheets):
    menu, copied = sheets.actions.copy_image_menu, {}
    for page in ("explore", "learn", "evaluate"):
        sheets.show(page)
        menu.aboutToShow.emit()
        for action in menu.actions():
            action.trigger()
            copied[action.text()] = QApplication.clipboard().image()
    assert len(copied) >= 10 and copied["3D view"].width() == 2 * sheets.volume.width()
    assert all(in_color(copied["3D view"], class_color(label)).sum() > 400 for label in range(3))


def test_what_the_tour_says_is_so_and_its_ring_is_around_the_control(start):
    app = start(welcomed="no")

    def go_on(button):
        app.click(button)
        ring, control = app.workspace.tour.ring, LESSONS[app.window.display.lesson].control
        center = app.find(control).mapTo(app.window, app.find(control).rect().center())
        app.wait_until(lambda: ring.isVisible() and ring.geometry().contains(center), 5)
        return app.score.errors

    too_small = go_on("take_tour")
    app.type("k", 15)
    assert app.score.errors < too_small and app.scatter.mode is Mode.MAP
    too_large = go_on("next_lesson")
    app.type("k", 9)
    assert app.score.errors < too_large
    unscaled = go_on("next_lesson")
    app.choose("scaling", "Min-max")
    assert app.score.errors < unscaled / 2
    go_on("next_lesson")
    assert "octahedron" in app.text("lesson") and app.session.viewer.view.in_volume.ball
    untrained = go_on("next_lesson")
    app.click("train")
    assert app.score.errors < untrained / 2
    go_on("next_lesson")
    assert app.state.dataset.has_pictures and not app.find("next_lesson").isEnabled()


def test_compare_recommends_and_one_click_applies_a_row_and_a_project_keeps_it(start, write, tmp_path):
    app = start(write(as_csv(*blobs(30, 2, classes=2, spread=2))))
    app.show("compare")
    app.click("compare")
    assert all(name in app.text("verdict") for name in ("LMNN", "NCA", "Forest"))
    assert [line[0] for line in app.cells("ranking")].count("★") == 1 and app.window.isWindowModified()
    entries, fair = app.session.comparer.ranking.entries, app.text("fair_estimate")
    app.click_cell("ranking", next(at for at, each in enumerate(entries) if each.settings.metric == "manhattan"), 1)
    assert app.find("metric").currentText() == "Manhattan" and "fair estimate" in app.text("score_sentence")
    app.trigger(app.actions.save, tmp_path / "work.knn")
    app.open_sample("iris")
    app.open(tmp_path / "work.knn")
    assert app.text("fair_estimate") == fair and "fair estimate" in app.text("score_sentence")


def test_a_stopped_compare_keeps_its_results_and_names_what_it_did_not_try(start, slow_table):
    app = start(slow_table)
    app.show("compare")
    app.click("compare", wait=False)
    app.wait_until(lambda: app.session.comparer.ranking)
    app.click("stop_compare")
    assert app.cells("ranking") and "Not tried:" in app.text("verdict")
