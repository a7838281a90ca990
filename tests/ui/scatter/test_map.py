"""The Map agrees with the vote beside it."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from knn_gui.ui.common.symbols import Style, blank_image, class_color, draw_symbol
from knn_gui.ui.common.theme import DARK, LIGHT, set_theme
from knn_gui.ui.scatter.legend import KEY
from tests.ui.driver import pixels


@pytest.fixture
def moons(app):
    app.open_sample("moons")
    app.type("k", 15)
    return app


@pytest.mark.parametrize("scaling", ["None", "Min-max"])
@pytest.mark.parametrize("test", ["Leave-one-out", "5 folds", "Random hold-out"])
def test_every_row_in_the_outline_is_a_neighbor_or_hollow_and_a_click_leaves_the_regions(moons, test, scaling):
    moons.choose("test", test)
    moons.choose("scaling", scaling)
    view, mapper, hollow_inside = moons.scatter.map, moons.session.mappers[moons.session.viewer], 0
    regions = mapper.regions.classes
    for row in moons.score.rows[::6][:6].tolist():
        moons.select(row)
        shown, sprites = moons.session.viewer.view, moons.scatter.points.sprites
        center, outline = view.to_screen(np.array([row])), view.project(shown.in_plane.ball.vertices)
        polygon = QPolygonF([QPointF(*place) for place in center + 1.001 * (outline - center)])
        places = view.to_screen(np.arange(150))
        inside = {at for at in range(150) if polygon.containsPoint(QPointF(*places[at]), Qt.FillRule.OddEvenFill)}
        hollow = {
            at for at, kind in zip(sprites.rows, sprites.sprite, strict=True) if Style.HOLLOW in sprites.kinds[kind][1]
        }
        assert inside - hollow - {row} == set(moons.find("vote_neighbors").rows) | set(shown.explanation.neighbors)
        [split] = [each for each in moons.state.splits() if row in each.test]
        assert hollow == (set() if test == "Leave-one-out" else set(split.test) - {row})
        legend = moons.find("legend")
        assert (KEY in legend.entries(legend.width())) == bool(hollow)
        assert np.array_equal(mapper.regions.classes, regions)
        hollow_inside += len(inside & hollow)
    assert (hollow_inside > 0) == (test != "Leave-one-out")


@pytest.mark.parametrize("scaling", ["None", "Min-max"])
def test_the_data_fill_the_plot_and_a_dark_line_parts_the_regions(moons, scaling):
    moons.choose("scaling", scaling)
    view, regions = moons.scatter.map, moons.session.mappers[moons.session.viewer].regions
    assert (np.ptp(view.to_screen(np.arange(150)), axis=0) > 0.8 * np.array(view.area().size().toTuple())).all()
    image = pixels(view.grab().toImage()).max(axis=2)
    places = [
        at for at in view.project(regions.borders.mean(axis=1)) if view.area().adjusted(3, 3, -3, -3).contains(*at)
    ]
    darkest = np.array([image[y - 1 : y + 2, x - 1 : x + 2].min() for x, y in np.round(places).astype(int)])
    assert len(places) > 200 and (darkest < 170).mean() > 0.95


def marker(label, style=Style.SOLID, paper="#ffffff"):
    image = blank_image(40, 40, 1)
    image.fill(QColor(paper))
    with QPainter(image) as painter:
        draw_symbol(painter, QPointF(20, 20), label, 26, style)
    return pixels(image)


def test_the_ten_digits_have_ten_shapes_and_twenty_classes_differ_clearly(qapp):
    set_theme(LIGHT, 1)
    shapes = [(marker(label) < 250).any(axis=2) for label in range(20)]
    for one, other in combinations(range(20), 2):
        overlap = (shapes[one] & shapes[other]).sum() / (shapes[one] | shapes[other]).sum()
        apart = np.linalg.norm(np.subtract(class_color(one).getRgb(), class_color(other).getRgb()))
        assert overlap < 0.9 or (other >= 10 and apart > 120), (one, other)


def test_a_dimmed_marker_keeps_its_color_in_the_dark(qapp):
    set_theme(DARK, 1)
    centers = [(marker(label, Style.FADED, DARK.paper)[20, 20], class_color(label).getRgb()[:3]) for label in range(6)]
    set_theme(LIGHT, 1)
    assert all(np.abs(dimmed - full).max() < 30 for dimmed, full in centers)


def test_the_outline_has_the_color_that_the_row_gets_even_on_an_island_of_its_own(moons):
    moons.type("k", 1)
    moons.press("F8")
    view, shown = moons.scatter.map, moons.session.viewer.view
    assert shown.differs_from_region
    moons.press("Ctrl+J")
    center, outline = view.project(shown.in_plane.at[None])[0], view.project(shown.in_plane.ball.vertices)
    x, y = ((center + 0.6 * (outline - center)).round().astype(int)).T
    red, _, blue = np.median(pixels(view.grab().toImage())[y, x], axis=0)
    assert (red > blue) == (shown.explanation.predicted == 1)
