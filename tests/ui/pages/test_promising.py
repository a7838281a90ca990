"""Far rows and the promise in the window."""

import re
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest

from knn_gui.data.values.categories import NONE
from knn_gui.learning.model.search import Search
from knn_gui.project.archive import load_project
from knn_gui.session.results.listing import REMARKS, VOTE
from knn_gui.ui.common.symbols import class_color
from knn_gui.ui.common.theme import blend
from tests.tables import as_csv, blobs
from tests.ui.driver import pixels

POINTS, LABELS = blobs(500, 2, classes=2, spread=2.6, seed=1)


@pytest.fixture
def table(write):
    return write(as_csv(POINTS[:400], LABELS[:400]))


@pytest.fixture
def promising(start, table):
    app = start(table)
    app.show("evaluate")
    assert app.state.promise is None
    app.click("promise_on")
    return app


def is_shown(app, name):
    return any(label.isVisible() for label in app.window.findChildren(type(app.find("score")), name))


def test_the_pane_and_the_matrix_agree_with_the_command_line(promising, report, table, tmp_path):
    app, expected = promising, report("evaluate", table, "--loo", "--sure", 0.95)
    answered, errors = expected["answered"], expected["answered_errors"]
    assert 0 < errors < expected["errors"] and f"{answered} of 400" in app.text("score")
    assert app.text("score_right") == f"{1 - errors / answered:.1%} of those are right ({errors} wrong)."
    assert app.text("score_sentence").count("new rows like the training rows") == 1
    assert app.text("score_rows") == f"Step through: {400 - answered} not sure · {errors} wrong"
    matrix, cells = app.find("confusion"), {}
    for line, at in np.ndindex(2, 3):
        app.click_at(matrix, matrix.cell(line, at).center().toTuple())
        cells[line, at] = app.session.selection.all_rows
    assert sorted(row for rows in cells.values() for row in rows) == list(range(400))
    assert sorted(cells[0, 2] + cells[1, 2]) == [
        at for at, row in enumerate(expected["predictions"]) if not row["sure"]
    ]
    app.follow("score_rows")
    assert app.text("vote_verdict") == "not sure" and "best guess" in app.text("why")
    app.trigger(app.actions.save, tmp_path / "saved.knn")
    assert load_project(tmp_path / "saved.knn").promise == 0.95
    app.press("Ctrl+Z")
    assert "wrong" in app.text("score") and not app.find("promise_on").isChecked() and app.window.isWindowModified()


def test_dragging_the_point_sets_the_promise_with_no_search(promising):
    app, chart = promising, promising.find("sureness_curve")

    def drag_to(share):
        axes = chart.axes
        app.drag(chart, axes.at(app.score.answered_count / 400, 1).toTuple(), axes.at(share, 1).toTuple())
        app.settle()

    with patch.object(Search, "neighbors", side_effect=AssertionError):
        for share in (0.9, 0.6):
            drag_to(share)
            assert abs(app.score.answered_count / 400 - share) < 0.1
            assert app.find("promise").value() == pytest.approx(100 * app.state.promise)
    drag_to(1)
    assert app.state.promise is None


def test_a_promise_that_is_too_high_names_the_best_and_a_click_takes_it(promising):
    promising.type("promise", 99.9)
    best = float(re.search(r"can keep is ([\d.]+)%", promising.caveats())[1])
    assert "0 of 400" in promising.text("score")
    promising.click("remedy_promise_too_high")
    assert promising.find("promise").value() == best and promising.score.answered_count > 0


def test_the_map_is_blank_just_where_a_new_row_is_not_sure(promising):
    app = promising
    app.show("explore")
    app.show_map()
    flat = app.scatter.map
    app.wait_until(lambda: flat.is_refined)
    regions = app.session.mappers[app.session.viewer].regions
    window, (up, across) = regions.window, regions.classes.shape
    cells = np.random.default_rng(0).integers((across, up), size=(300, 2))
    places = (cells + 0.5) / (across, up) * (window.width, window.height) + (window.left, window.bottom)
    answers = replace(app.state.predictor(), far_test=app.state.far_test()).predict(places, depth=25)
    sure = answers.sureness >= app.state.promised().cut
    assert np.array_equal(regions.classes[cells[:, 1], cells[:, 0]], np.where(sure, answers.predicted, NONE))
    assert "Blank places are not sure" in app.text("caption")

    def colors(chosen):
        x, y = flat.project(places[chosen]).round().astype(int).T
        return np.median(pixels(flat.grab().toImage())[y, x], axis=0)

    assert (colors(~sure) == 255).all()
    assert np.abs(colors(sure & (answers.predicted == 0)) - blend(class_color(0), 0.2).getRgb()[:3]).max() < 4
    app.click("promise_on")
    app.wait_until(lambda: flat.is_refined)
    assert (colors(~sure) < 255).any()


def test_a_far_row_says_so_above_its_vote_and_shows_no_share(start, table, write):
    app = start(table)
    app.choose("weights", "By distance")
    app.trigger(app.actions.classify, write(f"x0,x1\n{POINTS[0, 0]},{POINTS[0, 1] + 0.01}\n500,300\n", "new.csv"))
    app.click("confirm")
    near, far = app.cells("rows")
    assert near[3].endswith("%") and [far[VOTE], far[REMARKS]] == ["–", "unlike any known row"]
    app.click_cell("rows", 0)
    assert not is_shown(app, "vote_far") and "%" in app.find("vote_tally").accessibleDescription()
    app.click_cell("rows", 1)
    assert app.text("vote_far") == "Unlike any row that it knows" and app.text("why").startswith("Best guess")
    assert app.find("vote_far").y() < app.find("vote_tally").y()
    assert "%" not in app.find("vote_tally").accessibleDescription()
    app.press("F11")
    assert app.text("brief_far") == "Unlike any row that it knows"


def test_a_promise_on_a_tested_file_trains_the_folds_that_it_needs(start, table, write, report):
    app, new = start(table), write(as_csv(POINTS[400:], LABELS[400:]), "new.csv")
    app.trigger(app.actions.classify, new)
    app.click("as_test")
    app.click("confirm")
    app.click("train")
    app.click("promise_on")
    expected = report("evaluate", table, "--test", new, "--metric", "lmnn", "--sure", 0.95)
    assert app.score.settings.learned and f"{expected['answered']} of 100" in app.text("score")
