"""The window gives the right number at once, says what it did, and has a way back."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget
from sklearn.neighbors import KNeighborsClassifier

from knn_gui.session.results.listing import REMARKS
from tests.shell import shell_words
from tests.tables import as_csv, blobs, min_max, patients, photo_folder
from tests.ui.driver import Answer

POINTS, LABELS = blobs(90, 12, classes=2, spread=0.8)
NOISE = np.random.default_rng(0).random((60, 4)), np.arange(60) % 2


def with_codes():
    points, labels = blobs(60, 2, spread=1.5)
    points[[3, 20], [0, 1]] = -9999
    return as_csv(points, labels)


@pytest.mark.parametrize(
    ("text", "done", "overruled"),
    [
        (as_csv(np.tile(NOISE[0], (4, 1)), np.tile(NOISE[1], 4)), "copies_together", "copies_vote"),
        (patients(), "grouped", "not_grouped"),
        (with_codes(), "code_is_missing", "marks_kept"),
    ],
    ids=["copies", "subjects", "codes"],
)
def test_a_quiet_line_says_what_was_done_and_leads_back_and_forth(start, write, report, text, done, overruled):
    app = start(path := write(text))
    honest, line = app.score.answers.neighbors.rows, app.quiet_lines()
    assert app.find("test").currentText() == "Leave-one-out" and app.caveats() == ""
    assert f"{report('evaluate', path, '--loo')['errors']} of {len(honest)}" in app.text("score")
    app.follow(f"remedy_{done}")
    assert not np.array_equal(app.score.answers.neighbors.rows, honest) and app.quiet_lines() != line
    app.trigger(app.actions.copy_command)
    assert report(*shell_words(QApplication.clipboard().text())[1:])["errors"] == app.score.errors
    app.follow(f"remedy_{overruled}")
    assert np.array_equal(app.score.answers.neighbors.rows, honest) and app.quiet_lines() == line


def test_after_compare_there_is_one_figure_in_the_window_and_the_report(start, write, tmp_path):
    app = start(write(as_csv(*NOISE)))
    app.show("compare")
    app.click("compare")
    app.click("use_recommended")
    ranking = app.session.comparer.ranking
    fair = f"{ranking.fair_error:.1%}"
    assert ranking.fair_error > app.score.cost
    assert app.text("score").startswith(fair) and fair in app.text("fair_estimate") and app.caveats() == ""
    assert bool(app.window.findChild(QWidget, "why_not_first").text()) is (ranking.recommended != ranking.entries[0])
    app.trigger(app.actions.report)
    app.confirm(tmp_path / "report.html")
    conclusion = (tmp_path / "report.html").read_text()
    assert f"Expect {1 - ranking.fair_error:.1%} of its answers" in conclusion and "In a test it got" not in conclusion
    assert f"The estimate for new rows, {fair}," in conclusion and "p-value" not in conclusion
    app.type("k", 2)
    assert f"{app.score.errors} of 60" in app.text("score") and "fair" not in app.text("score_sentence")


def test_a_typed_row_is_compared_on_what_was_typed_and_outlasts_stray_clicks(start, write):
    app = start(write(as_csv(POINTS, LABELS)))
    app.select(7)
    app.trigger(app.actions.new_point)
    assert app.find("value_0").text() == "" and "Type the values" in app.text("point_hint")
    assert app.find("value_0").hasFocus()
    for at, value in enumerate([0.123456, -1, 5]):
        app.type(f"value_{at}", value)
    app.find("value_2").selectAll()
    QTest.keyClick(app.find("value_2"), Qt.Key.Key_Delete)
    app.type("value_1", "12o3")
    assert "“12o3” is no value for x1" in app.message
    app.type("value_3", -999)
    app.click_at(app.scatter.current, (4, 200))
    assert [app.find(f"value_{at}").text() for at in range(4)] == ["0.123456", "-1", "", ""]

    scaled = min_max(np.vstack([POINTS[:, :2], [0.123456, -1]]), np.arange(90))
    peer = KNeighborsClassifier(3).fit(scaled[:90], LABELS)
    assert [int(line[0]) - 1 for line in app.neighbors()[1:]] == peer.kneighbors(scaled[90:])[1][0].tolist()
    error = np.mean(peer.predict(None) != LABELS)
    assert app.text("why_gaps") == f"Rests on 2 of the 12 columns. Tested with only those: {error:.1%} wrong."

    app.select(7)
    app.trigger(app.actions.new_point)
    assert app.find("value_1").text() == "-1"
    app.click("copy_row")
    assert float(app.find("value_3").text()) == pytest.approx(POINTS[7, 3], rel=1e-5)
    app.click("remove_point")
    app.trigger(app.actions.new_point)
    assert app.find("value_1").text() == ""


def test_the_map_under_a_row_with_gaps_has_its_class(start, write):
    app = start(write(as_csv(POINTS, LABELS)))
    app.show_map()
    app.trigger(app.actions.new_point)
    for row in range(6):
        app.type("value_5", round(POINTS[row, 5], 3))
        view = app.session.viewer.view
        under = view.chosen.predictor.answer(view.section.values_at(view.in_plane.at[None]))
        assert under.neighbors.rows[0].tolist() == app.session.inspector.inspection.explanation.neighbors.tolist()


def test_a_file_that_lacks_columns_is_classified_on_those_that_it_has_and_reopens_so(start, write, tmp_path):
    app = start(write(as_csv(POINTS[:70], LABELS[:70])))
    app.trigger(app.actions.classify, write(as_csv(POINTS[70:, :3], LABELS[70:]), "new.csv"))
    assert app.find("confirm").text() == "Classify on 3 of 12 columns"
    app.click("confirm")
    scaled = min_max(POINTS[:, :3], np.arange(70))
    expected = ["ab"[label] for label in KNeighborsClassifier(3).fit(scaled[:70], LABELS[:70]).predict(scaled[70:])]
    lines = app.cells("rows")
    assert [line[2] for line in lines] == expected and all("3 of 12 columns" in line[REMARKS] for line in lines)
    assert "20 new rows rest on 3 of the 12 columns. Tested with only those" in (said := app.quiet_lines())
    app.trigger(app.actions.save, tmp_path / "work.knn")
    app.open_sample("iris")
    app.open(tmp_path / "work.knn")
    assert app.quiet_lines() == said


def test_photographs_get_no_score_until_one_click_chooses_how_to_compare_them(app, hub, tmp_path):
    app.show("evaluate")
    app.trigger(app.actions.open_folder, photo_folder(tmp_path / "photos"), Answer.Discard)
    assert "88 MB" in app.text("encoder_question") and app.session.scorer.results is None and not hub.requests
    assert not app.window.findChild(QWidget, "score").isVisible() and app.scatter.isVisible() and app.message == ""
    app.click("use_photo_model")
    assert "0 of 12" in app.text("score") and app.state.dataset.features[0].content.is_pretrained
    app.click("undo")
    app.click("use_pixels")
    assert "0 of 12" in app.text("score") and "by their pixels" in app.quiet_lines()
