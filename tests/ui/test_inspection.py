"""Why a row got its class: the selection, the ball, the Map and the new point."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDoubleSpinBox, QToolTip
from scipy.spatial import ConvexHull
from sklearn.neighbors import KNeighborsClassifier

from knn_gui.ui.common.symbols import class_color
from knn_gui.ui.common.theme import blend
from knn_gui.ui.scatter.layers import REGION_TINT
from tests.tables import as_csv, blobs, brute_neighbors, min_max
from tests.ui.driver import LEFT, pixels, point


@pytest.mark.parametrize("metric", ["Euclidean", "Manhattan", "Minkowski", "Chebyshev", "Cosine", "LMNN"])
def test_the_drawn_ball_holds_exactly_the_neighbors(start, write, metric):
    app = start(write(as_csv(*blobs(120, 3))))
    app.type("k", 9)
    if metric == "LMNN":
        app.click("train")
    elif metric == "Minkowski":
        app.type("p", 3.5)
    else:
        app.choose("metric", metric)
    app.show_results(1)
    for row in (0, 41, 77):
        app.click_cell("rows", row)
        [mesh] = [item for item in app.scatter.volume.items if hasattr(item, "setMeshData") and item.visible()]
        walls = ConvexHull(mesh.opts["meshdata"].vertexes()).equations
        train = app.session.viewer.view.scene.model.rows
        heights = (app.scatter.stage.in_volume(train) @ walls[:, :3].T + walls[:, 3]).max(axis=1)
        assert set(train[heights < 1e-5]) == {int(line[0]) - 1 for line in app.cells("neighbors")[1:]}


@pytest.mark.parametrize(("k", "p"), [(1, 2), (7, 1), (15, 4)])
def test_the_colors_of_the_map_are_the_classifiers(start, write, k, p):
    points, labels = blobs(50, 2, classes=2, spread=0.7)
    app = start(write(as_csv(points, labels)))
    app.show_map()
    app.type("k", k)
    app.type("p", p)
    view, low, span = app.scatter.map, points.min(axis=0), np.ptp(points, axis=0)
    oracle = KNeighborsClassifier(k, p=p).fit((points - low) / span, app.state.dataset.labels)
    picture, ratio = pixels(view.grab().toImage()), view.devicePixelRatio()
    places = np.random.default_rng(0).random((300, 2))
    spots = np.array([view.box.mapViewToScene(QPointF(*place)).toTuple() for place in low + places * span]) * ratio
    seen = picture[spots[:, 1].astype(int), spots[:, 0].astype(int)]
    tints = np.array([blend(class_color(label), REGION_TINT).getRgb()[:3] for label in range(2)])
    matches = np.abs(seen[:, None] - tints).max(axis=2) <= 2
    plain = matches.any(axis=1)  # neither a marker nor a border
    assert plain.sum() > 200 and np.mean(matches.argmax(axis=1)[plain] == oracle.predict(places)[plain]) > 0.98


def test_a_new_point_is_placed_dragged_and_typed(start, write):
    points, labels = blobs(60, 2)
    app = start(write(as_csv(points, labels)))
    app.show_map()
    view, rows = app.scatter.map, np.arange(60)

    def assert_explained(values):
        placed = app.session.selection.point
        assert placed == pytest.approx(values, abs=0.05)
        scaled = min_max(np.vstack([points, placed]), rows)
        listed = [int(line[0]) - 1 for line in app.cells("neighbors")[1:]]
        assert listed == brute_neighbors(scaled, rows, scaled[-1], 3).tolist()

    here, there = view.project(np.array([[0.0, 0.0], [1.0, -1.0]]))
    QTest.mouseDClick(view.viewport(), LEFT, pos=point(here))
    QTest.mouseRelease(view.viewport(), LEFT, pos=point(here))
    app.settle()
    assert_explained([0, 0])
    here, there = view.project(np.array([[0.0, 0.0], [1.0, -1.0]]))
    app.drag(view, here, there)
    app.settle()
    assert_explained([1, -1])
    assert "far from all" not in app.text("why")
    app.workspace.docks["point"].findChild(QDoubleSpinBox).setObjectName("first_value")
    app.type("first_value", 50)
    assert_explained([50, -1])
    assert "far from all" in app.text("why")


def test_a_confusion_cell_selects_its_rows_and_a_key_steps_through_them(app):
    count = int(app.cells("confusion")[1][0])
    app.click_cell("confusion", 1, 0)
    app.show_results(1)
    lines = app.cells("rows")
    assert len(lines) == count > 1 and {tuple(line[1:3]) for line in lines} == {app.state.dataset.classes[1::-1]}
    for line in lines:
        assert app.text("why").startswith(f"Row {line[0]} gets {line[2]}") and "Wrong" in app.text("why")
        app.press("F8")


def test_rows_sort_by_a_feature_and_the_neighbors_copy(app):
    app.show_results(1)
    header = app.find("rows").horizontalHeader()
    app.click_at(header, (header.sectionViewportPosition(5) + 15, 8))
    values = [float(line[5]) for line in app.cells("rows")]
    assert values == sorted(values)
    app.click_cell("rows", 0)
    app.click("copy_neighbors")
    copied = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert copied[1:] == app.cells("neighbors") and len(copied) == 5


def test_hover_shows_a_rows_values_with_its_class_as_text(start, write):
    points, labels = blobs(20, 3, classes=2)
    app = start(write(as_csv(points.round(2), labels, ["<=50K", "<b>R&D"])))
    view, row = app.scatter.volume, int(np.argmax(labels == 1))
    at = point(view.to_screen(np.array([row]))[0])
    QApplication.sendEvent(view, QHelpEvent(QEvent.Type.ToolTip, at, view.mapToGlobal(at)))
    assert "&lt;b&gt;R&amp;D" in QToolTip.text() and f"{points[row, 2].round(2)}" in QToolTip.text()
    app.click_at(view, at.toTuple())
    assert "<b>R&D" in app.text("why")
