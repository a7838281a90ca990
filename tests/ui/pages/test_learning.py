"""Watching a metric being learned, the tour, and Compare."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from knn_gui.ui.charts.axes import Axes
from knn_gui.ui.common.playback import PlayButton
from knn_gui.ui.common.symbols import class_color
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


def halves(app):
    return [app.find(f"close_up_{side}") for side in ("before", "after")]


def test_the_close_up_shows_the_impostors_that_brute_force_finds(sheets):
    row, dataset = 7, sheets.state.dataset
    sheets.show("learn")
    sheets.select(row)
    sheets.click("learn_close_up")
    splits = sheets.state.splits()
    fold = next(number for number, split in enumerate(splits) if row in split.test)
    points = min_max(np.column_stack([feature.values for feature in dataset.features]), splits[fold].fitted)
    same = dataset.labels == dataset.labels[row]
    scaled = min_max(dataset.values(dataset.labelled), dataset.labelled)
    plain = ((scaled - scaled[row]) ** 2).sum(axis=1)
    targets = np.flatnonzero(same)[np.argsort(plain[same])[1:4]]
    learned = (((points - points[row]) @ sheets.state.test_metrics[fold].mapping().T) ** 2).sum(axis=1)
    lesson, (before, after) = sheets.session.after.view.lesson, halves(sheets)
    impostors = set(np.flatnonzero(~same & (learned < learned[targets].max() + 1)))
    assert set(lesson.rows[lesson.after.is_impostor]) == impostors and lesson.before.impostors > len(impostors)
    for half, squares in ((before, plain), (after, learned)):
        assert half.key()[0].startswith(f"3 targets, within {np.sqrt(squares[targets].max()):#.3g} (")
    # The results pane lists the same distances, in the same units.
    listed = float(sheets.neighbors()[1][2])
    assert listed == pytest.approx(lesson.after.distances[lesson.after.votes].min(), rel=2e-3)
    QTest.keyClick(sheets.find("step"), Qt.Key.Key_Home)
    sheets.settle()
    assert sheets.text("after_title").startswith("At step 0") and sheets.score.errors == 0
    assert before.key()[:2] == after.key()[:2]


def test_each_target_and_impostor_is_in_both_halves_and_in_the_same_direction(sheets):
    sheets.show("learn")
    sheets.click("learn_close_up")
    before, after = halves(sheets)
    lesson = before.lesson
    followed = lesson.is_target | lesson.before.is_impostor
    steps = [(half.places - half.center.toTuple())[followed] @ (1, 1j) / half.shell for half in (before, after)]
    assert lesson.before.is_impostor.sum() == lesson.before.impostors > 3
    assert np.angle(steps[0] / steps[1]) == pytest.approx(0, abs=0.06)
    is_target = lesson.is_target[followed]
    assert (abs(steps[0]) < 1).all() and (abs(steps[1][~is_target]) >= 1).all()
    assert abs(steps[1][is_target]).max() < abs(steps[0][is_target]).max()
    sheets.click_at(after, after.places[lesson.before.is_impostor][0])
    assert sheets.session.selection.row == lesson.rows[lesson.before.is_impostor][0]


def test_before_training_learn_shows_the_task_and_training_leaves_before_as_it_was(app):
    app.open_sample("sheets")
    assert app.text("after_title") == "What Train will do" and "impostors" in app.text("invitation")
    task = app.find("close_up_after").key()
    assert int(task[2].split()[0]) > 3
    app.click("train")
    app.click("learn_close_up")
    assert app.find("close_up_before").key() == task and app.text("after_title") == "After: LMNN"


def test_each_page_has_one_train_button_and_at_most_one_live_play_slider(app):
    def shown(kind):
        return [each for each in app.window.findChildren(kind) if each.isVisible()]

    for expected in (0, 1):
        for page in ("explore", "learn"):
            app.show(page)
            assert [each.isEnabled() for each in shown(PlayButton)] == [True] * expected
            assert sum(each.text().startswith("Train") for each in shown(QPushButton)) == 1
        app.click("train")


def test_curves_stay_inside_their_charts(sheets, monkeypatch):
    drawn, make = [], Axes.__init__

    def noting(axes, painter, area, across, up, lines=()):
        make(axes, painter, area, across, up, lines)
        drawn.extend((axes.box.adjusted(-0.5, -0.5, 0.5, 0.5), axes.places(line.xs, line.ys)) for line in lines)

    monkeypatch.setattr(Axes, "__init__", noting)
    sheets.show("learn")
    sheets.click("learn_charts")
    sheets.show("evaluate")
    assert len(drawn) >= 10
    assert all(box.contains(*place) for box, places in drawn for place in places.tolist())


def test_compare_says_what_it_then_tries(start, write):
    app = start(write(as_csv(*blobs(30, 2, classes=2, spread=2))))
    app.show("compare")
    plan, ks = app.text("compare_plan"), app.state.plan().ks
    assert f"k {', '.join(map(str, ks))} Metric" in plan
    assert all(word in plan for word in ("Manhattan", "Quartiles", "LMNN", "NCA", "Forest", "5 folds"))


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
    for page in ("explore", "learn", "charts", "evaluate"):
        sheets.click("learn_charts") if page == "charts" else sheets.show(page)
        sheets.actions.save_image_menu.aboutToShow.emit()
        for action in menu.actions():
            action.trigger()
            copied[action.text()] = QApplication.clipboard().image()
    assert len(copied) >= 10 and copied["3D view"].width() == 2 * sheets.volume.width()
    assert all(in_color(copied["3D view"], class_color(label)).sum() > 400 for label in range(3))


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
