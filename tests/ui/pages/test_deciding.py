"""Costs, curves, importance, cuts and the caveats beside the score."""

import numpy as np
from PySide6.QtWidgets import QAbstractSpinBox
from sklearn.neighbors import KNeighborsClassifier

from knn_gui.learning.caveats.picks import Picked
from knn_gui.ui.pages.evaluate import EvaluatePage
from tests.tables import as_csv, blobs, min_max


def test_a_cost_changes_the_decisions_and_the_headline(start, write):
    points, labels = blobs(200, 2, classes=2, spread=0.4)
    app = start(write(as_csv(points, labels)))
    app.choose("test", "First rows")
    app.type("k", 9)
    app.show("evaluate")
    app.type("cost_1", 5)
    scaled = min_max(points, np.arange(40, 200))
    shares = KNeighborsClassifier(9).fit(scaled[40:], labels[40:]).predict_proba(scaled[:40])
    costs = np.array([1, 5])
    decided = (shares * costs).argmax(axis=1)
    assert app.text("score").startswith(f"{(costs[labels[:40]] * (decided != labels[:40])).mean():.2f} cost per row")
    app.select(int(np.argmax(decided != shares.argmax(axis=1))))
    assert "the costs overturned it" in app.text("vote_details")


def test_dragging_on_the_curve_sets_a_cost_and_marks_the_score(start, write):
    app = start(write(as_csv(*blobs(200, 2, classes=2, spread=0.4))))
    app.type("k", 15)
    app.show("evaluate")
    app.click("show_roc")
    curve = app.find("trade_curve")
    app.drag(curve, curve.rect().center().toTuple(), (curve.width() * 0.8, 30))
    app.settle()
    assert app.state.settings.costs[0][1] > 1 and "optimistic" in app.caveats().lower()


def test_a_curve_from_before_an_edit_sets_no_cost(start, write):
    app = start(write(as_csv(*blobs(200, 2, classes=2, spread=0.4))))
    app.show("evaluate")
    app.click("show_roc")
    curve = app.find("trade_curve")
    app.session.analyses.curves.watch(id(app.window.findChild(EvaluatePage)), False)  # as if the new one were slow
    app.session.editor.relabel([0, 1], "another")
    app.settle()
    app.drag(curve, curve.rect().center().toTuple(), (curve.width() * 0.8, 30))
    assert app.state.settings.costs == ()


def test_one_click_unticks_the_features_that_do_nothing(start, write):
    points, labels = np.random.default_rng(1).random((150, 3)), np.arange(150) % 2
    points[:, 0] += 3 * labels
    app = start(write(as_csv(points, labels)))
    app.show("evaluate")
    app.click("untick_idle")
    assert [feature.name for feature in app.state.dataset.features] == ["x0"]
    assert "optimistic" in app.caveats().lower()


def test_one_feature_that_does_nothing_is_spoken_of_in_the_singular(start, write):
    points, labels = np.random.default_rng(1).random((60, 2)), np.arange(60) % 2
    points[:, 0] += 3 * labels
    app = start(write(as_csv(points, labels)))
    app.show("evaluate")
    assert app.find("untick_idle").text() == "Untick the one that does nothing"


def test_a_measurement_is_cut_into_classes(start, write):
    random = np.random.default_rng(0)
    grades = random.integers(3, 10, 150)
    lines = [f"{grade + random.normal():.2f},{random.random():.2f},{grade}" for grade in grades]
    app = start(write("\n".join(["a,b,quality", *lines])))
    app.trigger(app.actions.classes)
    app.type("cuts", "7")
    dataset = app.state.dataset
    assert dataset.classes == ("< 7", "≥ 7") and np.array_equal(dataset.labels, grades >= 7)


def test_a_picked_cost_comes_into_view_and_flatters_for_as_long_as_it_stands(start, monkeypatch):
    monkeypatch.setattr("knn_gui.session.document.document.ONE_GESTURE_SECONDS", 0)
    app = start("digits")
    app.show("evaluate")
    app.session.document.change_settings(Picked.COST, costs=(("9", 5.0),))
    app.settle()
    assert app.find("cost_class").currentText() == "9" and app.find("cost_0").value() == 5
    app.choose("cost_class", "5")
    app.find("cost_0").setFocus()
    app.type("cost_0", 7)
    assert dict(app.state.settings.costs) == {"9": 5, "5": 7} and "the cost was picked" in app.caveats()
    app.show("table")
    assert not isinstance(app.window.focusWidget(), QAbstractSpinBox)
