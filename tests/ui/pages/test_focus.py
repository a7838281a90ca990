"""Only some classes, the pairs that are confused, and how a group of rows differs."""

import numpy as np
import pytest

from tests.tables import SHARED, as_csv, blobs, needs_shared
from tests.ui.driver import pixels, point


@pytest.fixture
def app(start, write):
    return start(write(as_csv(*blobs(400, 4, classes=5, spread=0.9))))


def click_class(app, name):
    legend = app.find("legend")
    app.click_at(legend, legend.entries(legend.width())[app.state.dataset.classes.index(name)].center().toTuple())


def test_hidden_classes_become_a_focus_which_is_no_edit_and_one_click_back(app):
    score = app.text("score")
    for name in "ac":
        click_class(app, name)
    app.click("only_shown")
    assert app.text("data_counts") == "240 rows · 3 classes" and "of 240" in app.text("score")
    assert (
        len(app.scatter.points.sprites.rows) == 240
        and np.abs(app.scatter.points.in_volume(app.state.dataset.labelled)).max() > 0.9
    )
    assert not app.state.dataset.table.edits and not app.window.isWindowModified()
    app.show("evaluate")
    app.click("show_classes")
    assert [line[0] for line in app.cells("class_table")] == ["b", "d", "e"]
    app.show("table")
    assert {line[1] for line in app.cells("rows")} == {"b", "d", "e"}
    app.follow("remedy_focused")
    assert app.text("score") == score


def test_the_most_confused_pair_leads_to_its_columns_and_to_a_focus(app):
    app.show("evaluate")
    counts = app.score.confusion
    pairs = sorted(
        ((counts[i, j] + counts[j, i], i, j) for i in range(5) for j in range(i + 1, 5)), key=lambda pair: -pair[0]
    )
    count, one, other = pairs[0][0], *("abcde"[at] for at in pairs[0][1:])
    assert app.text("confused_pairs").startswith(f"Most confused: {one} ↔ {other} ({count})")
    app.follow("confused_pairs")
    assert (app.text("group_title"), app.text("contrast_title")) == (f"{count} ROWS", f"What tells {one} from {other}")
    app.click("only_these")
    assert app.state.dataset.roles.only == (one, other) and app.score.count == 160


def test_more_mistakes_are_shaded_darker_and_a_cell_offers_its_classes(app):
    app.show("evaluate")
    chart, counts = app.find("confusion"), app.score.confusion * (1 - np.eye(5, dtype=int))
    image = pixels(chart.grab().toImage())
    cells = [np.argwhere(counts == count)[0] for count in (counts[counts > 0].min(), counts.max())]
    few, many = (
        image[at.y(), at.x(), 1]
        for at in (point(chart.cell(*cell).topLeft().toTuple()) + point((6, 6)) for cell in cells)
    )
    assert few - many > 60
    app.click_at(chart, chart.cell(*cells[1]).center().toTuple())
    app.click("only_these")
    assert app.state.dataset.focus == tuple(sorted(cells[1]))


def test_selected_rows_say_how_they_differ_from_the_rest(app):
    values = app.state.dataset.features[2].values[:]
    app.session.selection.select_rows(np.flatnonzero(values > 1))
    app.settle()
    first = app.find("contrast").differences.strips[0]
    medians = [float(text) for text in first.text.split(" vs ")]
    assert (app.text("contrast_title"), first.name) == ("How they differ from the rest", "x2")
    assert medians == pytest.approx([np.median(values[values > 1]), np.median(values[values <= 1])], abs=0.03)


@needs_shared
def test_five_clicks_learn_a_metric_for_three_letters(start):
    app = start(SHARED / "letter-recognition.data")
    app.click("pick_classes")
    for name in "OQD":
        click_class(app, name)
    app.click("train")
    assert app.score.count == len(app.state.metric.rows) == 753 + 783 + 805
    assert app.score.errors < app.session.scorer.results.baseline.errors
