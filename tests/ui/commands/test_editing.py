"""Cleaning a table, drawing one, and reloading it."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.tables import as_csv, blobs
from tests.ui.driver import Answer

POINTS, LABELS = blobs(90, 2, classes=2, spread=6)
PLANTED = [11, 40, 71]
WRONG = np.where(np.isin(np.arange(90), PLANTED), 1 - LABELS, LABELS)


@pytest.fixture
def dirty(start, write):
    return start(write(as_csv(POINTS, WRONG)))


def test_doubtful_rows_are_reviewed_from_the_keyboard_and_the_source_stays(dirty, tmp_path):
    source, seen = (tmp_path / "table.csv").read_text("utf-8"), []
    dirty.press("Ctrl+D")
    for key in "AKL":
        seen.append(dirty.session.selection.row)
        dirty.press(key)
    assert sorted(seen) == PLANTED and dirty.text("score").endswith(" 1 of 89")
    assert "original" in dirty.caveats() and dirty.window.isWindowModified()
    dirty.trigger(dirty.actions.export_cleaned, tmp_path / "cleaned.csv")
    labels = np.where(np.arange(90) == seen[0], LABELS, WRONG)
    expected = as_csv(np.delete(POINTS, seen[2], axis=0), np.delete(labels, seen[2]))
    assert (tmp_path / "cleaned.csv").read_text("utf-8-sig").split() == expected.split()
    assert (tmp_path / "table.csv").read_text("utf-8") == source
    dirty.trigger(dirty.actions.edits)
    dirty.click("revert_all")
    assert dirty.text("score").endswith(" 3 of 90")


def test_a_cell_is_typed_over_and_a_reload_finds_its_row_again(dirty, write):
    dirty.show("table")
    dirty.click_cell("rows", 11, 1)
    dirty.type_in_cell(11, 1, "ab"[LABELS[11]])
    dirty.wait_until(lambda: dirty.score.errors == 2, 10)
    write(as_csv(POINTS[5:], WRONG[5:]))
    dirty.press("Ctrl+R")
    assert dirty.text("score").endswith(" 2 of 85") and "Before the reload" in dirty.text("score_sentence")
    assert [edit.rows for edit in dirty.state.dataset.table.edits] == [(6,)]


def test_edits_are_guarded_and_a_turned_k_is_not(dirty):
    dirty.type("k", 5)
    assert not dirty.window.isWindowModified()
    dirty.select(3)
    dirty.click("leave_out")
    dirty.open_sample("iris", Answer.Cancel)
    dirty.trigger(dirty.actions.tour_menu.actions()[0], button=Answer.Cancel)
    dirty.trigger(dirty.actions.quit, button=Answer.Cancel)
    assert dirty.window.isVisible() and dirty.state.dataset.table.left_out == {3}


def test_points_are_added_dragged_painted_and_erased_on_the_map(app):
    app.open_sample("moons")
    view, rows = app.scatter.map, len(app.state.dataset)

    def values():
        return np.array([feature.values[rows] for feature in app.state.dataset.features])

    here, there = view.area().bottomLeft().toTuple() + np.array([[60, -40], [160, -50]])
    app.click("tool_add")
    app.click_at(view, here)
    assert len(app.state.dataset) == rows + 1 and view.project(values()[None])[0] == pytest.approx(here, abs=2)
    app.click("tool_select")
    app.drag(view, here, there)
    app.settle()
    assert view.project(values()[None])[0] == pytest.approx(there, abs=2)
    app.click("tool_relabel")
    app.choose("brush", app.state.dataset.classes[1])
    app.click_at(view, there)
    assert app.state.dataset.labels[rows] == 1
    app.click("tool_erase")
    app.click_at(view, there)
    assert app.text("score").endswith(f" of {rows}")
    for _ in range(4):
        app.press("Ctrl+Z")
    assert len(app.state.dataset) == rows


def test_the_rows_box_remakes_a_shape_and_leaves_the_next_table_alone(app):
    app.open_sample("moons")
    app.type("shape_rows", 60)
    assert len(app.state.dataset) == 60
    box = app.find("shape_rows")
    app.open_sample("iris")
    iris = app.state.dataset
    box.setValue(80)  # as a key would that arrives before the dock has caught up
    app.settle()
    assert app.state.dataset is iris


def test_a_slip_in_a_number_is_refused_and_a_number_or_a_blank_is_not(app):
    for text, edits in (("4o.1", 0), ("4o", 0), ("12,5", 1), ("", 2)):
        app.session.editor.write(3, 0, text)
        app.settle()
        assert len(app.state.dataset.table.edits) == edits and ("is not a number" in app.message) == (not edits)


def test_undo_in_a_number_box_takes_back_its_typing_first_and_then_the_last_step(dirty):
    box, document = dirty.find("k"), dirty.window.session.document
    box.setFocus()
    dirty.type("k", 7)
    QTest.keyClick(box, Qt.Key.Key_End)
    QTest.keyClicks(box, "1")
    for keys, k in (("Ctrl+Z", 7), ("Ctrl+Z", 3), ("Ctrl+Shift+Z", 7)):
        QTest.keySequence(box, keys)
        dirty.settle()
        assert (box.text(), document.settings.k) == (str(k), k)
