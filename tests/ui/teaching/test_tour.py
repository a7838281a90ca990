"""The tour, done by clicks, in the usual window and in Present."""

import re

import numpy as np
import pytest

from knn_gui.ui.teaching.lessons import LESSONS
from tests.tables import as_csv, blobs
from tests.ui.clipping import clipping
from tests.ui.driver import SIZE, pixels


def is_whole(widget):
    return widget.visibleRegion().boundingRect().size() == widget.size()


def click_near_the_line(app):
    view, borders = app.scatter.map, app.session.mappers[app.session.viewer].regions.borders[:, 0]
    places = view.places(np.arange(150))
    nearest = np.linalg.norm(places[:, None] - borders, axis=2).min(axis=1).argmin()
    app.click_at(view, view.project(places)[nearest])
    assert app.text("brief_title") == "The 7 nearest vote" and is_whole(app.find("brief_answer"))
    assert sum(count.votes for count in app.find("brief_tally").counts) == 7


def set_p(app):
    def roundness():
        place = app.session.viewer.view.in_plane
        radii = np.linalg.norm(
            app.scatter.map.project(place.ball.vertices) - app.scatter.map.project(place.at[None]), axis=1
        )
        return radii.min() / radii.max()

    answer = app.text("brief_answer")
    assert roundness() == pytest.approx(1, abs=0.01)
    app.type("p", 1)
    assert roundness() == pytest.approx(0.5**0.5, abs=0.01)
    assert app.text("brief_answer") != answer


def lower_k(app):
    regions = app.session.mappers[app.session.viewer].regions
    assert (regions.classes == 1).all()  # "The inner class wins everywhere."
    app.type("k", 7)


def tick_all(app):
    menu = app.find("from").menu()
    menu.popup(app.find("from").mapToGlobal(app.find("from").rect().center()))
    app.settle()
    app.click("tick_all")
    menu.close()
    assert len(app.state.dataset.features) == 10


def train_in_the_close_up(app):
    targets, margin, impostors, _ = app.find("close_up_before").key()
    assert (targets[:9], margin[:6], impostors) == ("3 targets", "Margin", "9 impostors")
    app.click("train")
    assert app.find("close_up_after").key()[2].startswith("0 impostors")


def train_for_unseen_rows(app):
    assert len(app.session.before.view.kept_from_voting) == 150 // 5 - 1  # "A fifth of them" are hollow.
    app.click("train")
    assert "wrong when tested" in app.text("before_score") and "0 of 150" in app.text("after_score")


def adjust(app):
    explanation, before = app.session.inspector.inspection.explanation, app.score.cost
    areas = app.state.dataset.features[0].values
    assert (areas[explanation.neighbors] < areas[explanation.row]).all()  # "These are all smaller than it."
    assert not explanation.far
    app.click("adjust")
    adjusted = app.session.inspector.inspection.explanation.estimate
    assert abs(adjusted.predicted - adjusted.actual) < abs(explanation.estimate.predicted - adjusted.actual) / 2
    assert app.score.cost < before and is_whole(app.find("brief_estimate_figure"))
    assert app.text("lesson_task") == f"✓ The average miss went from {before:.1f} to {app.score.cost:.1f}."


# What to do, and by how many points in a hundred it must move the error.
TASKS = (
    (click_near_the_line, 0),
    (lambda app: app.type("k", 15), -8),
    (lower_k, -40),
    (set_p, 0),
    (lambda app: app.choose("scaling", "Min-max"), -15),
    (tick_all, 35),
    (train_in_the_close_up, -45),
    (train_for_unseen_rows, -25),
    (adjust, 0),
)


@pytest.mark.parametrize("presenting", [False, True])
def test_each_lesson_can_be_done_and_plainly_changes_the_picture_or_the_score(start, presenting):
    app = start(welcomed="no")
    if presenting:
        app.press("F11")
        app.window.resize(*SIZE)
        app.settle()
    app.click("take_tour")
    for lesson, (do, change) in zip(LESSONS, TASKS, strict=True):
        assert len(re.findall(r"\.(?: |$)", app.text("lesson"))) == 2 and app.text("lesson_task") == lesson.task
        if lesson.control:
            ring, control = app.workspace.tour.ring, app.find(lesson.control)
            center = control.mapTo(app.window, control.rect().center())
            app.wait_until(lambda ring=ring, center=center: ring.isVisible() and ring.geometry().contains(center), 5)
            assert is_whole(control)
        before, picture = app.score.errors / app.score.count, pixels(app.window.centralWidget().grab().toImage())
        do(app)
        app.settle()
        now = app.score.errors / app.score.count
        assert (picture != pixels(app.window.centralWidget().grab().toImage())).any(axis=2).mean() > 0.02
        assert app.text("lesson_task").startswith("✓") and clipping(app.window, app.state.dataset) == []
        if change:
            assert 100 * (now - before) / change >= 1
            assert app.text("lesson_task") == f"✓ The error went from {before:.1%} to {now:.1%}."
        app.click("next_lesson")
    assert app.window.display.lesson is None and app.window.display.presenting == presenting


def test_a_lesson_opens_the_docks_that_it_needs(app):
    for dock in app.workspace.docks.values():
        dock.close()
    app.trigger(app.actions.tour_menu.actions()[1])
    assert is_whole(app.find("lesson")) and is_whole(app.find("k"))


def test_the_welcome_goes_for_good_once_ones_own_data_is_open(start, write):
    app = start(welcomed="no")
    app.open_sample("iris")
    button = app.find("take_tour")
    app.open(write(as_csv(*blobs(30, 2))))
    assert not button.isVisible() and app.preferences.choice("welcomed") == "yes"
