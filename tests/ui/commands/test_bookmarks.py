"""A project opens where it was left."""

from dataclasses import replace

import numpy as np

from knn_gui.learning.experiment import Experiment
from knn_gui.project.archive import load_project, save_project
from knn_gui.ui.scatter.display import Mode


def shown_places(app):
    return app.volume.frame.in_view(app.scatter.points.in_volume(np.arange(178)))


def test_page_view_camera_selection_and_hidden_classes_come_back(start, tmp_path):
    app, path = start(), tmp_path / "wine.knn"
    app.choose("axes", "Features")
    app.choose("axis_1", "proline")
    app.window.display.change(hidden=frozenset({"cultivar 3"}))
    app.drag(app.volume, (300, 300), (380, 330))
    app.select(20)
    app.press("Ctrl+J")
    places, camera = shown_places(app), vars(app.volume.points.camera).copy()
    app.show("table")
    app.trigger(app.actions.save, path)
    app.open_sample("moons")
    app.open(path)
    for each in (app, start(path)):
        assert (each.window.display.page, each.text("row_title")) == (
            "table",
            "Row 21",
        ) and not each.window.isWindowModified()
        each.show("explore")
        assert each.scatter.mode is Mode.VOLUME and each.window.display.hidden == {"cultivar 3"}
        np.testing.assert_array_equal(shown_places(each), places)
        assert vars(each.volume.points.camera) == camera and camera["zoom"] > 1 and camera["elevation"] != 14


def test_before_and_after_keep_one_orientation_also_after_reopening(start, tmp_path):
    app, path = start(), tmp_path / "wine.knn"
    app.show("learn")
    app.click("train")
    app.trigger(app.actions.save, path)
    watched, reopened = (each.session.after.view.scene.positions for each in (app, start(path)))
    np.testing.assert_allclose(reopened, watched, atol=1e-5)
    before = app.session.before.view.scene.positions
    assert all(np.corrcoef(before[:, axis], reopened[:, axis])[0, 1] > 0.7 for axis in range(2))


def test_fixed_and_broke_are_against_the_pinned_settings_which_are_saved(start, tmp_path):
    app, path = start(), tmp_path / "wine.knn"
    app.type("k", 1)
    app.trigger(app.actions.pin)
    app.type("k", 15)
    app.trigger(app.actions.save, path)
    app = start(path)
    pinned = Experiment(app.state.dataset, app.state.settings.changed(k=1), app.state.validation).score()
    fixed, broken = (pinned.wrong & ~app.score.wrong).sum(), (app.score.wrong & ~pinned.wrong).sum()
    assert fixed and f"pinned Euclidean, k = 1, this fixed {fixed} and broke {broken}" in app.text("score_sentence")
    app.follow("score_rows", 1)
    assert [app.text(name) for name in ("vote_verdict", "baseline_verdict", "baseline_title")] == [
        "right",
        "wrong",
        "Pinned: Euclidean, k = 1",
    ]
    app.follow("score_pinned")
    assert "fixed" not in app.text("score_sentence") and app.window.isWindowModified()


def test_a_tried_change_and_its_locks_come_back_and_a_bookmark_that_no_longer_fits_is_passed_over(start, tmp_path):
    app, path = start(), tmp_path / "wine.knn"
    app.click("show_neighbors")
    app.select(20)
    app.follow("flip")
    app.click("try_flip")
    app.trigger(app.actions.save, path)
    again = start(path)
    assert [again.text("why"), again.find("locks").text()] == [app.text("why"), app.find("locks").text()]
    assert again.session.selection.origin == 20 and again.find("ring").drawn

    project = load_project(path)
    screen, axes = (
        replace(project.bookmark.screen, page="gone", mode="gone"),
        replace(project.bookmark.axes, features=(99,)),
    )
    save_project(
        replace(project, bookmark=replace(project.bookmark, screen=screen, axes=axes, row=999, point=np.ones(2))), path
    )
    last = start(path)
    assert (last.window.display.page, last.session.selection.subject) == ("explore", None)


def test_no_other_score_passes_for_that_of_a_pinned_metric_that_is_outdated(app):
    app.click("train")
    app.trigger(app.actions.pin)
    app.choose("metric", "Manhattan")
    app.select(3)
    assert "Pinned" in app.find("baselines").accessibleDescription()
    app.click("leave_out")
    assert "Pinned" not in app.find("baselines").accessibleDescription() and "not trained" in app.text("score_pinned")
    assert app.session.inspector.inspection.baseline is None
