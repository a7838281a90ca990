"""Why a row got its class: the selection, the ball, the Map and the new point."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip, QWidget
from scipy.spatial import ConvexHull, KDTree
from sklearn.neighbors import KNeighborsClassifier

from knn_gui.session.results.listing import FIRST_OWN
from knn_gui.ui.common.symbols import class_color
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
    for row in (0, 41, 77):
        app.select(row)
        [mesh] = [item for item in app.volume.items if hasattr(item, "setMeshData") and item.visible()]
        walls = ConvexHull(mesh.opts["meshdata"].vertexes()).equations
        train = np.setdiff1d(app.session.viewer.view.scene.search.rows, [row])
        heights = (app.scatter.points.in_volume(train) @ walls[:, :3].T + walls[:, 3]).max(axis=1)
        assert set(train[heights < 1e-5]) == {int(line[0]) - 1 for line in app.neighbors()[1:]}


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
    spots = view.project(low + places * span) * ratio
    seen = picture[spots[:, 1].astype(int), spots[:, 0].astype(int)]
    # A region is its class's color, thinned with white by how unclear the vote is.
    inks, seen = 255 - np.array([class_color(label).getRgb()[:3] for label in range(2)]), 255 - seen
    likeness = seen @ inks.T / np.linalg.norm(inks, axis=1) / np.maximum(1, np.linalg.norm(seen, axis=1))[:, None]
    plain = (likeness.max(axis=1) > 0.99) & (seen.max(axis=1) < 128)  # neither a marker nor a border
    assert plain.sum() > 200 and np.mean(likeness.argmax(axis=1)[plain] == oracle.predict(places)[plain]) > 0.97


def test_a_new_point_is_placed_dragged_and_typed(start, write):
    points, labels = blobs(60, 2)
    app = start(write(as_csv(points, labels)))
    app.show_map()
    view, rows = app.scatter.map, np.arange(60)

    def assert_explained(values):
        placed = app.session.selection.point
        assert placed == pytest.approx(values, abs=0.05)
        scaled = min_max(np.vstack([points, placed]), rows)
        listed = [int(line[0]) - 1 for line in app.neighbors()[1:]]
        assert listed == brute_neighbors(scaled, rows, scaled[-1], 3).tolist()

    here, there = view.project(np.array([[0.0, 0.0], [1.0, -1.0]]))
    QTest.mouseDClick(view, LEFT, pos=point(here))
    QTest.mouseRelease(view, LEFT, pos=point(here))
    app.settle()
    assert_explained([0, 0])
    here, there = view.project(np.array([[0.0, 0.0], [1.0, -1.0]]))
    app.drag(view, here, there)
    app.settle()
    assert_explained([1, -1])
    far = app.window.findChild(QWidget, "vote_far")
    assert not far.isVisible()
    app.type("value_0", 50)
    assert_explained([50, -1])
    assert far.isVisible() and far.text() == "Unlike any row that it knows"


def test_a_confusion_cell_selects_its_rows_and_a_key_steps_through_them(app):
    app.show("evaluate")
    matrix, score = app.find("confusion"), app.score
    app.click_at(matrix, matrix.cell(1, 0).center().toTuple())
    app.show("table")
    app.choose("filter", "Selected")
    lines = app.cells("rows")
    assert len(lines) == score.confusion[1, 0] > 1
    assert {tuple(line[1:3]) for line in lines} == {app.state.dataset.classes[1::-1]}
    for line in lines:
        app.press("F8")
        assert app.text("row_title") == f"Row {line[0]}" and app.text("why") == f"Is {line[1]}, gets {line[2]}"


def test_rows_sort_and_are_searched_and_the_neighbors_copy(app):
    app.show("table")
    header = app.find("rows").horizontalHeader()
    app.click_at(header, (header.sectionViewportPosition(FIRST_OWN) + 15, 8))
    values = [float(line[FIRST_OWN]) for line in app.cells("rows")]
    assert values == sorted(values)
    app.type("search", "14.23")
    assert [line[0] for line in app.cells("rows")] == ["1"]
    app.click_cell("rows", 0)
    app.press("Ctrl+Shift+N")
    copied = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert [int(line[0]) - 1 for line in copied[1:]] == [0, *app.find("vote_neighbors").rows]
    assert dict(zip(*copied[:2], strict=True))["alcohol"] == "14.23"


@pytest.mark.parametrize("mode", ["3d", "map", "clusters"])
def test_a_lasso_selects_the_rows_inside_it_and_dims_the_rest(app, mode):
    app.click(f"show_{mode}")
    app.click("tool_lasso")
    view = app.scatter.current
    places = view.to_screen(np.arange(178))
    (left, top), (right, bottom) = np.quantile(places, [0.1, 0.7], axis=0).round()
    before = pixels(view.grab().toImage()).mean()
    QTest.mousePress(view, LEFT, pos=point((left, top)))
    for corner in ((right, top), (right, bottom), (left, bottom)):
        QTest.mouseMove(view, point(corner))
    QTest.mouseRelease(view, LEFT, pos=point((left, bottom)))
    app.settle()
    inside = ((places > (left, top)) & (places < (right, bottom))).all(axis=1)
    assert app.session.selection.rows.tolist() == np.flatnonzero(inside).tolist() != []
    assert pixels(view.grab().toImage()).mean() > before


def test_clusters_show_what_was_learned(start):
    def agreement():
        places, labels = app.scatter.current.to_screen(np.arange(240)), app.state.dataset.labels
        return np.mean(labels[KDTree(places).query(places, 2)[1][:, 1]] == labels)

    app = start("sheets")
    app.click("show_clusters")
    assert agreement() < 0.7
    app.click("train")
    assert agreement() > 0.95


def test_hover_shows_a_rows_values_with_its_class_as_text(start, write):
    points, labels = blobs(20, 3, classes=2)
    app = start(write(as_csv(points.round(2), labels, ["<=50K", "<b>R&D"])))
    view, row = app.volume, int(np.argmax(labels == 1))
    at = point(view.to_screen(np.array([row]))[0])
    QApplication.sendEvent(view, QHelpEvent(QEvent.Type.ToolTip, at, view.mapToGlobal(at)))
    assert "&lt;b&gt;R&amp;D" in QToolTip.text() and f"{points[row, 2].round(2)}" in QToolTip.text()
    app.click_at(view, at.toTuple())
    assert "<b>R&D" in app.text("why")
