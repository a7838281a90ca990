"""Inspecting one row by clicks: finding it, walking from it, and the Neighbors view."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from knn_gui.learning.experiment import Experiment
from knn_gui.session.results.listing import MISLEADS, VOTES_FOR
from knn_gui.ui.charts.files import Page, as_image
from knn_gui.ui.common.symbols import class_color
from tests.tables import SHARED, as_csv, blobs, needs_shared, patients
from tests.ui.driver import count_color, pixels, point


def named(points, labels):
    header, *lines = as_csv(points.round(2), labels).splitlines()
    return "\n".join([f"id,{header}", *(f"{7000 + 3 * at},{line}" for at, line in enumerate(lines))])


@pytest.fixture
def app(start, write):
    app = start(write(named(*blobs(120, 5, spread=0.7))))
    app.click("show_neighbors")
    return app


def find(app, text):
    app.press("Ctrl+F")
    assert app.find("find_row").hasFocus()
    app.type("find_row", text)


def click_listed(app, name, at):
    listed = app.find(name)
    app.click_at(listed, listed.place_of(at).center().toTuple())


def voters(app, row):
    return app.score.answers.neighbors.rows[np.searchsorted(app.score.rows, row)].tolist()


def assert_ring_is_true(app):
    row, drawn = app.session.selection.row, app.find("ring").drawn
    radii = np.hypot(*(drawn.places - drawn.center.toTuple()).T)
    assert drawn.surroundings.rows[radii < drawn.ring].tolist() == voters(app, row)
    distances = app.score.answers.neighbors.distances[np.searchsorted(app.score.rows, row)]
    beside_center = 17
    expected = (distances * app.score.settings.unit * drawn.per_unit).clip(min=beside_center)
    np.testing.assert_allclose(radii[: len(distances)], expected, atol=1.6)


def test_a_row_is_found_from_any_page_and_the_walk_is_retraced(app):
    app.show("evaluate")
    find(app, "7030")
    assert (app.text("row_title"), app.text("row_number")) == ("id 7030", "row 11")
    second = voters(app, 10)[1]
    click_listed(app, "vote_neighbors", 1)
    assert app.text("row_title") == f"id {7000 + 3 * second}"
    third = app.find("next_nearest").rows[0]
    click_listed(app, "next_nearest", 0)
    trail = []
    for step in ("back", "back", "forward"):
        app.click(step)
        trail.append(app.session.selection.row)
    app.press("Alt+Right")
    assert [*trail, app.session.selection.row] == [second, 10, second, third] and not app.find("forward").isEnabled()


def test_the_finder_lists_matches_and_says_when_there_is_none(app):
    field = app.find("find_row")
    app.press("Ctrl+F")
    QTest.keyClicks(field, "703")
    app.settle()
    assert app.find("found_rows").rows == [10, 11, 12, 13]
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(field, key)
    app.settle()
    find(app, "nobody")
    assert app.find("none_found")
    QTest.keyClick(field, Qt.Key.Key_Escape)
    app.settle()
    assert (field.text(), app.session.selection.row) == ("", 11)


def test_the_names_can_be_changed_and_a_learned_metric_stays(app):
    app.click("train")
    app.select(10)
    app.choose("name", "Row number")
    assert app.text("row_title") == "Row 11" and app.score.settings.learned


@pytest.mark.parametrize("metric", ["manhattan", "cosine", "lmnn", "forest"])
def test_the_ring_holds_exactly_the_voters_at_their_true_distances(app, metric):
    app.session.document.change_settings(metric=metric, k=5, trees=40, margin=4)
    app.session.document.change_validation(kind="folds")
    if app.state.settings.learned:
        app.click("train")
    app.select(10)
    assert_ring_is_true(app)
    ring, nearest = app.find("ring"), voters(app, 10)
    assert set(ring.names) == {str(7000 + 3 * row) for row in nearest}
    color = pixels(ring.grab().toImage())[point(ring.drawn.places[2]).y(), point(ring.drawn.places[2]).x()]
    assert color.tolist() == list(class_color(int(app.state.dataset.labels[nearest[2]])).getRgb()[:3])
    app.click_at(ring, ring.drawn.places[2])
    assert app.session.selection.row == nearest[2]
    assert_ring_is_true(app)
    assert (
        count_color(
            as_image(app.scatter, Page(app.scatter.size() * 2, zoom=2)),
            class_color(int(app.state.dataset.labels[nearest[2]])),
        )
        > 100
    )


def test_the_card_says_what_kept_a_nearer_row_out(start, write):
    app = start(write(patients(20, 5)))
    app.select(0)
    assert "having the same patient_id: Row" in app.text("kept_out_group")
    app.follow("kept_out_group")
    assert app.session.selection.row in range(1, 5)

    header, *lines = named(*blobs(60, 4)).splitlines()
    app.open(write("\n".join([header, *lines, *("9" + line for line in lines[:20])]), "copies.csv"))
    app.select(3)
    assert "a copy of it: 97009 (0)" in app.text("kept_out_copy")

    app.open(write(named(*blobs(60, 4)), "plain.csv"))
    by_all = {row: voters(app, row) for row in range(60)}
    app.session.document.change_validation(kind="folds")
    app.settle()
    folds = app.score.held_out.folds
    row = next(row for row in range(60) if folds[by_all[row][0]] == folds[row])
    app.select(row)
    assert f"same fold: {7000 + 3 * by_all[row][0]} (" in app.text("kept_out_fold")


def test_each_explanation_stands_under_its_own_list(app):
    app.select(10)
    plain = app.text("vote_details")
    app.click("train")
    assert app.text("baseline_details") == plain != app.text("vote_details")
    tops = [
        app.find(name).mapTo(app.window, point((0, 0))).y()
        for name in ("vote_neighbors", "vote_details", "baseline_neighbors", "baseline_details")
    ]
    assert tops == sorted(tops)
    assert f"most from {app.find('strips').differences.strips[0].name} (" in app.text("vote_details")


def test_a_flip_can_be_aimed_locked_and_tried(app):
    app.select(row := int(app.score.rows[app.score.wrong][0]))
    classes, actual = app.state.dataset.classes, app.state.dataset.labels[row]
    assert app.text("flip").startswith(f"It would get {classes[actual]} with")
    wanted = classes[3 - actual - app.score.answers.predicted[row]]
    app.choose("flip_class", f"To {wanted}")
    assert app.text("flip").startswith(f"It would get {wanted} with")
    first = app.state.dataset.features[app.session.what_if.flip.result.changes[0].feature].name
    app.follow("flip")
    assert first not in app.text("flip") and first in app.find("locks").text()
    app.click("try_flip")
    assert app.text("why") == f"Gets {wanted}" and "The original does not vote" in app.text("why_source")
    assert row not in app.find("ring").drawn.surroundings.rows and not app.state.dataset.table.edits
    app.click("back")
    assert app.session.selection.row == row


def test_the_grid_gives_each_settings_own_answer_and_a_click_takes_it(app):
    app.click("train")
    app.press("F8")
    grid, row, state = app.find("other_settings"), app.session.selection.row, app.state
    assert len(grid.answers) == 4 * 6 and len(set(grid.answers.values())) > 1
    for (metric, k), label in grid.answers.items():
        score = Experiment(
            state.dataset, state.settings.changed(metric=metric, k=k), state.validation, state.store
        ).score()
        assert label == score.answers.predicted[row]
    expected = state.dataset.classes[grid.answers["cosine", 15]]
    app.click_at(grid, grid.cells["cosine", 15].center().toTuple())
    assert (app.state.settings.metric, app.state.settings.k) == ("cosine", 15) and app.text("why").endswith(
        f"gets {expected}"
    )


def test_the_rows_that_rely_on_one_are_stepped_through_and_sorted_by(app):
    app.show("table")
    header = app.find("rows").horizontalHeader()
    app.click_at(header, (header.sectionViewportPosition(MISLEADS) + 20, 8))
    cells = app.cells("rows")
    counts, row = [int(line[MISLEADS]) for line in cells], int(cells[0][0]) - 1
    assert counts == sorted(counts, reverse=True) and sum(int(line[VOTES_FOR]) for line in cells) == 3 * 120
    app.click_cell("rows", 0)
    assert app.text("relying") == f"It votes for {cells[0][VOTES_FOR]} other rows and misleads {counts[0]}."
    app.follow("relying", 1)
    assert app.text("stepper") == f"1 of {counts[0]} that {7000 + 3 * row} misleads"
    assert app.find("relying_rows").rows == app.session.selection.rows.tolist()
    for _ in range(counts[0]):
        assert row in app.find("vote_neighbors").rows and app.text("vote_verdict") == "wrong"
        app.press("F8")


def test_pictures_appear_as_pictures(start):
    app = start("digits")
    app.click("show_neighbors")
    app.click("start_with_wrong")
    ring = app.find("ring")
    image = pixels(ring.grab().toImage())
    for x, y in ring.drawn.places[:3].astype(int):
        assert (image[y - 12 : y + 12, x - 12 : x + 12].max(axis=2) < 110).sum() > 60  # ink, which no marker has
    assert app.find("strips").height() > 150 and not app.find("strips").differences.strips


@needs_shared
def test_the_close_up_shows_the_model_that_gave_the_vote(start):
    app = start(SHARED / "segmentation.data")
    app.click("train")
    app.show("learn")
    app.select(66)
    app.click("learn_close_up")
    for side, listed in (("before", "baseline_neighbors"), ("after", "vote_neighbors")):
        half = app.find(f"close_up_{side}")
        nearest = np.argsort(np.hypot(*(half.places - half.center.toTuple()).T), kind="stable")[:3]
        assert set(half.lesson.rows[nearest]) == set(app.find(listed).rows)


@needs_shared
def test_one_patient_is_explained_in_a_few_clicks(start):
    app = start(SHARED / "kaggle_breast_cancer_data.csv")
    find(app, "855167")
    app.follow("see_neighbors")
    assert (app.text("row_title"), app.text("why")) == ("id 855167", "Is M, gets B")
    assert set(app.find("ring").names) == {"857156", "91227", "863270"}
    assert len(app.find("strips").differences.strips) == 30 and app.text("flip").startswith("It would get M")
    assert app.find("other_settings").subtitle.endswith("of 18 give B.")
