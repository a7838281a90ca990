"""The 3D view holds still, and its box and words stay readable however it is turned or zoomed."""

from itertools import combinations, product

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QWheelEvent
from PySide6.QtWidgets import QApplication

from knn_gui.ui.scatter.display import Mode
from tests.ui.driver import NO_BUTTON, PLAIN, pixels


@pytest.mark.parametrize(("view", "learned"), [("3d", False), ("3d", True), ("map", False)])
def test_selecting_a_row_moves_no_point(app, view, learned):
    app.session.document.change_validation(kind="folds")
    app.click(f"show_{view}")
    if learned:
        app.click("train")
    rows, shown = np.arange(178), app.scatter.current
    before = shown.to_screen(rows)
    for row in (3, 70, 150):
        app.select(row)
        np.testing.assert_array_equal(shown.to_screen(rows), before)
        assert set(shown.names) == {f"Row {each + 1}" for each in [row, *app.find("vote_neighbors").rows]}


@pytest.mark.parametrize("page", ["explore", "learn"])
def test_from_every_side_the_box_keeps_clear_and_no_word_is_on_another(app, page):
    app.show(page)
    volume = app.find("scatter" if page == "explore" else "scatter_before")
    room = QRectF(volume.rect()).marginsRemoved(volume.insets)
    camera, scratch = volume.points.camera, QImage(8, 8, QImage.Format.Format_RGB32)
    for camera.azimuth, camera.elevation, camera.zoom in product(range(-170, 180, 37), (-60, 0, 14, 45, 88), (1, 6)):
        volume.follow()
        with QPainter(scratch) as painter:
            volume.draw_overlay(painter)
        assert all(room.contains(QPointF(*corner)) for corner in volume.project(volume.frame.corners()))
        titles, ticks = volume.lettering
        assert len(titles) >= 2 and len(ticks) >= 3
        assert all(room.contains(place) for _, place in (*titles, *ticks))
        assert not any(one.intersects(other) for (_, one), (_, other) in combinations((*titles, *ticks), 2))


def test_the_wheel_narrows_the_axes_around_the_row_under_it(app):
    volume, row = app.volume, np.array([60])
    at, corners = QPointF(*volume.to_screen(row)[0]), volume.project(volume.frame.corners())
    ticks = {text for text, _ in volume.lettering.ticks}
    QApplication.sendEvent(
        volume, QWheelEvent(at, at, QPoint(), QPoint(0, 1200), NO_BUTTON, PLAIN, Qt.ScrollPhase.NoScrollPhase, False)
    )
    app.settle()
    np.testing.assert_allclose(volume.to_screen(row)[0], at.toTuple(), atol=0.5)
    np.testing.assert_allclose(volume.project(volume.frame.corners()), corners)
    assert 1 < np.isfinite(volume.to_screen(np.arange(178))[:, 0]).sum() < 60
    assert len({text for text, _ in volume.lettering.ticks} - ticks) >= 4
    # A tick's number is where the rows with that coordinate are.
    (place, text), *_ = volume.frame.ticks[0]
    coordinate = volume.points.view.scene.volume.coordinates[60, 0]
    (other_place, other_text), x = volume.frame.ticks[0][-1], volume.frame.zoomed(volume.points.in_volume(row))[0, 0]
    assert (x - place) / (other_place - place) == pytest.approx(
        (coordinate - float(text)) / (float(other_text) - float(text)), abs=1e-3
    )


def test_a_far_row_is_smaller_and_paler_than_a_near_one(start, write):
    app = start(write("x,y,z,class\n0,5,0,a\n0,5,10,a\n10,0,5,b\n-10,10,5,b\n1,1,1,b\n"))
    image = pixels(app.volume.grabFramebuffer())
    far, near = (image[y - 8 : y + 9, x - 8 : x + 9] for x, y in app.volume.to_screen(np.arange(2)).round().astype(int))
    blueness = [each[..., 2] - each[..., 0] for each in (far, near)]
    assert blueness[0].max() < 0.8 * blueness[1].max() and (blueness[0] > 40).sum() < 0.7 * (blueness[1] > 40).sum()


def test_a_components_title_names_its_heaviest_columns(app):
    assert app.scatter.mode is Mode.VOLUME
    assert app.volume.lettering.titles[0][0] == "Component 1: OD280/OD315, flavanoids"


def test_a_line_drops_from_the_selected_row_to_the_floor(app):
    app.select(row := int(app.scatter.points.in_volume(np.arange(178))[:, 1].argmax()))
    foot = app.scatter.points.in_volume(np.array([row])) * (1, 0, 1) - (0, app.volume.frame.half[1], 0)
    x, y = app.volume.project(foot)[0].astype(int)
    assert pixels(app.volume.grab().toImage())[y, x].max() < 130
