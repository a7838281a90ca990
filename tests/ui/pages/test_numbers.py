"""A number to predict, by clicks."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QComboBox, QWidget

from knn_gui.cli import main
from knn_gui.data.target import FIRST_SHADE
from knn_gui.export.command import evaluate_command
from knn_gui.reading.samples import sample_path
from knn_gui.session.results.listing import ACTUAL, MISS, PREDICTED, RANGE
from knn_gui.ui.charts.files import Page, as_image
from knn_gui.ui.common.symbols import class_color
from knn_gui.ui.common.theme import blend
from knn_gui.ui.dialogs.classes import typed_cuts
from knn_gui.ui.scatter.flat.map import SURFACE_TINT
from tests.shell import shell_words
from tests.tables import priced, priced_csv
from tests.ui.clipping import clipping
from tests.ui.driver import answering, count_color, pixels


def figure(text):
    return float(text.replace(",", ""))


def is_shown(app, name):
    return any(widget.isVisible() for widget in app.window.findChildren(QWidget, name))


@pytest.fixture
def rents(start):
    return start("rents")


def test_the_score_is_the_command_lines_and_adjusting_lowers_it(rents, report):
    for flags in ([], ["--no-adjust"]):
        expected = report("evaluate", sample_path("rents"), "--loo", *flags)
        assert rents.text("score") == f"off by {expected['mae']:#.3g} on average".replace(". on", " on")
        assert [(bar.name, bar.value) for bar in rents.find("baselines").bars] == [
            ("Euclidean", pytest.approx(expected["mae"])),
            ("The median", pytest.approx(expected["baseline_mae"])),
        ]
        rents.click("adjust")


@pytest.mark.parametrize(("k", "votes", "test"), [(3, "Equal", "Leave-one-out"), (20, "By distance", "5 folds")])
def test_the_lines_add_up_to_the_answer_that_the_score_counts(rents, k, votes, test):
    rents.type("k", k)
    rents.choose("weights", votes)
    rents.choose("test", test)
    rents.follow("score_rows")
    row, working = rents.session.selection.row, rents.find("estimate_comparables")
    assert row == rents.score.losses.argmax() and "outside the range" in rents.text("estimate_actual")
    shown = np.array([list(map(figure, working.figures(line))) for line in working.lines])
    assert (shown[:, 0] + shown[:, 1] == shown[:, 2]).all()
    answer = figure(rents.text("estimate_figure").split()[0])
    assert shown[:, 2] @ [line.share for line in working.lines] == pytest.approx(answer, abs=1)
    assert answer == round(rents.score.answers.predicted[row])
    low, high = rents.score.answers.ends[row]
    assert rents.text("estimate_range") == f"9 times in 10: {low:,.0f} to {high:,.0f}"
    neighbor = working.rows[0]
    rents.click_at(working, working.place_of(0).center().toTuple())
    assert rents.session.selection.row == neighbor


def test_the_map_has_the_colors_of_the_predicted_surface(start, write):
    points = priced(150)[0][:, :2]
    app = start(write(priced_csv(points, (10 * points[:, 0]).round(2))))
    app.click("show_map")
    view, number = app.scatter.map, app.state.dataset.number
    app.wait_until(lambda: view.is_refined)
    image = pixels(view.grab().toImage())
    for across in (1, 5, 9):
        x, top = view.project(np.array([[across, 9.0]]))[0].astype(int)
        seen = np.median(image[top : top + 200, x, :3], axis=0)
        look = int(number.looks_of(np.array([10.0 * across]))[0])
        assert seen == pytest.approx(blend(class_color(look), SURFACE_TINT).getRgb()[:3], abs=5)
    legend = app.find("legend").grab().toImage()
    assert all(count_color(legend, class_color(FIRST_SHADE + shade)) for shade in (3, 30, 60))


def test_evaluate_shows_the_misses_and_a_click_selects_one(rents):
    rents.show("evaluate")
    score, worst = rents.score, int(rents.score.losses.argmax())
    misses = [abs(figure(line[1])) for line in rents.cells("largest_misses")]
    assert misses == pytest.approx(np.sort(score.losses)[::-1][:24], abs=1)
    chart = rents.find("predicted_against_actual")
    rents.click_at(chart, chart.axes.at(score.actual[worst], score.answers.predicted[worst]).toTuple())
    assert rents.session.selection.row == worst
    assert (
        rents.find("importance").bars[0].name == "area" and rents.find("error_curve").title == "Average miss against k"
    )


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_every_page_fits_and_shows_no_control_for_classes(start, language):
    app = start("rents", language=language)
    app.click("train")
    app.select(7)
    for_classes = "promise_on", "balanced", "pick_classes", "class_filter", "relabel", "show_matrix", "show_roc", "flip"
    for name in ("show_map", "show_neighbors", "page_learn", "page_evaluate", "page_compare", "page_table"):
        app.click(name)
        assert clipping(app.window, app.state.dataset) == []
        assert not [each for each in for_classes if is_shown(app, each)]


def test_the_switch_cuts_a_measurement_and_undo_brings_the_number_back(rents):
    before = rents.text("score")
    rents.click("task_classes")
    assert np.bincount(rents.state.dataset.labels) == pytest.approx([80] * 3, abs=15) and "of 240" in rents.text(
        "score"
    )
    assert not is_shown(rents, "adjust")
    rents.click("promise_on")
    rents.click("task_number")
    assert rents.text("score") == before and rents.state.promise is None
    rents.click("cut")
    rents.click("cut_in_2")
    assert len(rents.state.dataset.classes) == 2 and rents.state.dataset.number is None
    rents.session.document.undo()
    rents.settle()
    assert rents.text("score") == before


def test_a_link_left_from_classes_starts_no_review_of_a_number(rents):
    rents.select(1)
    with answering(typed=" "):
        rents.click("renumber")
    rents.actions.label_rows.trigger()
    rents.settle()
    assert not rents.session.selection.is_reviewing


def test_a_number_is_edited_blanked_and_saved_and_a_word_is_refused(rents, tmp_path):
    rents.show("table")
    rents.type_in_cell(0, ACTUAL, "lots")
    rents.settle()
    assert "lots" in rents.message and not rents.state.dataset.table.edits
    rents.type_in_cell(0, ACTUAL, "5000")
    rents.settle()
    line = rents.cells("rows")[0]
    assert figure(line[PREDICTED]) - 5000 == figure(line[MISS]) and "You changed rent in 1 row" in rents.caveats()
    rents.select(1)
    with answering(typed=" "):
        rents.click("renumber")
    line = rents.cells("rows")[1]
    assert "You changed rent in 2 rows" in rents.caveats()
    assert rents.score.count == 239 and (line[ACTUAL], line[MISS]) == ("", "")
    assert rents.text("estimate_range").endswith(line[RANGE]) and rents.text("estimate_figure").startswith(
        line[PREDICTED]
    )
    score = rents.text("score")
    rents.trigger(rents.actions.save, tmp_path / "rents.knn")
    rents.open(tmp_path / "rents.knn")
    assert rents.text("score") == score


def test_new_rows_are_exported_as_predict_gives_them(rents, write, report, tmp_path):
    new = write("area,km out,rooms,built,balcony\n70,3,3,1990,yes\n45,8,2,1960,no\n", "new.csv")
    rents.trigger(rents.actions.classify, new)
    rents.confirm()
    rents.export(tmp_path / "window.csv")
    rents.trigger(rents.actions.save, tmp_path / "rents.knn")
    report("predict", tmp_path / "rents.knn", new, "-o", tmp_path / "command.csv")
    assert (tmp_path / "window.csv").read_text() == (tmp_path / "command.csv").read_text()


def test_the_report_and_the_command_are_about_the_miss(rents, tmp_path, capsys):
    rents.click("adjust")
    rents.trigger(rents.actions.report)
    rents.click("report_rows")
    rents.confirm(tmp_path / "report.html")
    text = re.sub(r"<style.*</style>|<[^>]*>", " ", (tmp_path / "report.html").read_text(), flags=re.DOTALL)
    assert f"off by {rents.score.loss.figure(rents.score.cost)} on average" in text and "The largest misses" in text
    assert "class" not in text
    assert main([*shell_words(evaluate_command(rents.state, None))[1:], "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["mae"] == pytest.approx(rents.score.cost)


@pytest.mark.parametrize(
    ("text", "cuts"), [("10,000, 30,000", [10_000, 30_000]), ("5,7", [5, 7]), ("100,200", [100, 200]), ("", [])]
)
def test_typed_cuts_may_part_their_thousands(text, cuts):
    assert typed_cuts(text, 60_000) == cuts


def test_a_typed_row_has_a_wider_range_the_less_is_known_and_none_if_it_is_far(rents):
    def width(values):
        rents.session.selection.place_point(np.array(values, float))
        rents.settle()
        if not is_shown(rents, "estimate_range"):
            return None
        low, high = map(figure, rents.text("estimate_range").split(": ")[1].split(" to "))
        return high - low

    assert width([np.nan, 3, np.nan, 1990, 0]) > 2 * width([70, 3, 3, 1990, 0])
    assert width([900, 3, 3, 1990, 0]) is None and is_shown(rents, "estimate_far")


def test_every_field_of_a_new_point_is_in_sight(rents):
    rents.press("Ctrl+N")
    rents.session.selection.place_point(np.array([70, 3, 3, 1990, 0.0]))
    rents.settle()
    fields = rents.find("remove_point").parentWidget().findChildren(QComboBox)
    assert fields and all(field.visibleRegion().boundingRect().size() == field.size() for field in fields)


def test_a_persons_number_for_a_new_row_is_exported_and_can_train(rents, write, tmp_path):
    rents.trigger(rents.actions.classify, write("area,km out,rooms,built,balcony\n300,1,9,2020,yes\n", "new.csv"))
    rents.confirm()
    rents.type_in_cell(0, ACTUAL, "4200")
    rents.settle()
    rents.export(tmp_path / "out.csv")
    assert ",4200,,,yes,person," in (tmp_path / "out.csv").read_text()
    rents.trigger(rents.actions.adopt)
    assert rents.state.dataset.target.values[rents.state.dataset.labelled[-1]] == 4200
    assert rents.session.scorer.results.to_adopt == 0


def test_a_saved_picture_has_the_color_scale(rents):
    rents.click("show_map")
    image = as_image(rents.scatter, Page(QSize(800, 450)))
    assert all(count_color(image.copy(0, 400, 800, 50), class_color(FIRST_SHADE + shade)) for shade in (3, 30, 60))


def test_the_notebook_repeats_the_miss(rents, tmp_path):
    rents.trigger(rents.actions.notebook, tmp_path / "rents.ipynb")
    cells = json.loads((tmp_path / "rents.ipynb").read_text("utf-8"))["cells"]
    code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert f"off by {round(rents.score.cost, 3)} on average, in 240 rows" in run.stdout


def test_the_plots_open_on_the_columns_that_tell_most(rents):
    plane = rents.session.viewer.view.scene.plane
    # The rooms go more with the rent than the place does, but say little that the area does not.
    assert [rents.state.dataset.features[at].name for at in plane.features] == ["area", "km out"]
