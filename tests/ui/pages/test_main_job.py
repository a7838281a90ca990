"""Open a table, see it, score it and train LMNN."""

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from sklearn.neighbors import KNeighborsClassifier

from knn_gui.reading.samples import sample_path
from knn_gui.ui.common.symbols import class_color
from tests.tables import SHARED, as_csv, blobs, min_max, needs_shared
from tests.ui.driver import LEFT, Answer, answering, count_color, in_color


def test_training_by_a_click_keeps_the_event_loop_running_and_draws_every_class(app):
    app.open(sample_path("sheets"))
    assert app.score.errors > 100
    turns, timer = [], QTimer(interval=0)
    timer.timeout.connect(lambda: turns.append(app.session.trainer.lane.busy))
    timer.start()
    app.click("train")
    timer.stop()
    assert sum(turns) > 1
    assert app.text("training_status").startswith("Trained") and app.text("score").endswith(" 0 of 240")
    assert app.find("axes").currentText() == "Learned space"
    picture = app.volume.grabFramebuffer()
    assert all(in_color(picture, class_color(label)).sum() > 100 for label in range(3))


def test_the_legend_hides_a_class(app):
    legend = app.find("legend")
    app.click_at(legend, legend.entries(legend.width())[1].center().toTuple())
    picture = app.volume.grabFramebuffer()
    assert [count_color(picture, class_color(label)) > 0 for label in range(3)] == [True, False, True]


@needs_shared
def test_the_textbook_result(app):
    app.open(SHARED / "datingTestSet2.txt")
    app.choose("test", "First rows")
    assert app.text("score") == "8.0% wrong 16 of 200"
    app.choose("scaling", "None")
    assert app.text("score") == "24.0% wrong 48 of 200"
    assert "alone makes up" in app.caveats()


def test_the_controls_give_the_score_that_scikit_learn_gives(start, write):
    points, labels = blobs(200, 4, classes=2, spread=0.5)
    app = start(write(as_csv(points, labels)))
    app.choose("test", "First rows")
    app.type("share", 25)
    app.type("k", 7)
    app.type("p", 3)
    app.choose("weights", "By distance")
    app.tick_feature(0)
    scaled = min_max(points, np.arange(50, 200))[:, 1:]
    oracle = KNeighborsClassifier(7, weights="distance", p=3).fit(scaled[50:], labels[50:])
    wrong = np.flatnonzero(oracle.predict(scaled[:50]) != labels[:50])
    assert app.text("score").endswith(f" {len(wrong)} of 50")
    app.show("table")
    app.choose("filter", "Wrong")
    assert [int(line[0]) - 1 for line in app.cells("rows")] == wrong.tolist()


def test_a_click_on_the_error_curve_sets_k_and_marks_the_score(app):
    app.show("evaluate")
    curve = app.find("error_curve")
    app.click_at(curve, curve.rect().center().toTuple())
    assert app.find("k").value() == app.score.settings.k > 3 and "optimistic" in app.caveats().lower()
    app.type("k", 4)
    assert "optimistic" not in app.caveats().lower()


@pytest.mark.parametrize("features", [1, 2])
def test_one_or_two_features_are_drawn_in_both_views(start, write, features):
    app = start(write(as_csv(*blobs(60, features, spread=3))))
    pictures = [app.volume.grabFramebuffer()]
    app.show_map()
    pictures.append(app.scatter.map.grab().toImage())
    app.select(3)
    assert all(count_color(picture, class_color(label)) for picture in pictures for label in range(3))


def test_a_dropped_file_opens_and_is_remembered(app, write):
    path, content = write(as_csv(*blobs(30, 2))), QMimeData()
    content.setUrls([QUrl.fromLocalFile(path)])
    app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, LEFT, Qt.KeyboardModifier.NoModifier))
    app.wait_until(lambda: len(app.state.dataset) == 30)
    assert app.preferences.recent == [path]


def test_during_training_the_view_turns_and_k_changes_and_stop_keeps_the_best_so_far(start, slow_table):
    app = start(slow_table)
    app.click("train", wait=False)
    app.wait_until(lambda: app.session.trainer.metric is not None)
    azimuth = app.scatter.points.camera.azimuth
    app.drag(app.volume, (200, 200), (300, 200))
    app.type("k", 9, wait=False)
    assert app.session.trainer.lane.busy and app.scatter.points.camera.azimuth != azimuth
    app.click("stop")
    assert app.text("training_status").startswith(("Stopped", "Learned on all rows"))
    assert app.text("score_note").startswith("Euclidean result") and app.score.settings.k == 9


def test_another_file_in_mid_training_gets_nothing_of_it(start, slow_table):
    app = start(slow_table)
    app.click("train", wait=False)
    app.wait_until(lambda: app.session.trainer.metric is not None)
    app.open(sample_path("iris"), Answer.Discard)
    assert app.text("score").endswith("of 150") and app.session.trainer.metric is None


def test_closing_in_mid_training_ends_every_job(start, slow_table):
    app = start(slow_table)
    app.click("train", wait=False)
    assert app.session.lanes.busy
    with answering(button=Answer.Discard):
        assert app.window.close() and not app.session.lanes.busy


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (bytes(range(256)), "binary"), ("x,class\n1.5,a\n2.5,a\n", "only one class"), (None, "no such")],
)
def test_a_bad_file_is_named_and_the_screen_stays(app, write, tmp_path, content, cause):
    app.click("train")
    score = app.text("score")
    app.open(tmp_path / "absent.csv" if content is None else write(content), Answer.Discard)
    assert cause in app.message and app.text("score") == score and app.text("training_status").startswith("Trained")


def test_an_impossible_k_is_named_and_undo_goes_back(app):
    score = app.text("score")
    app.type("k", 5000)
    assert "k is 5000" in app.message and "k is 5000" in app.text("score_note")
    app.trigger(app.actions.undo)
    assert (app.message, app.text("score"), app.find("k").value()) == ("", score, 3)
