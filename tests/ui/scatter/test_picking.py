"""Real clicks on points. test_display.py runs this file again at device pixel ratio 2."""

import os

import numpy as np
import pytest
from scipy.ndimage import center_of_mass

from knn_gui.ui.common.symbols import class_color
from tests.tables import as_csv, blobs, brute_neighbors, min_max
from tests.ui.driver import in_color

POINTS, LABELS = blobs(40, 3, classes=2)
LONERS = [5, 17, 30]  # each in a class of its own, so that its color shows where it was drawn
LABELS[LONERS] = 2, 3, 4


@pytest.mark.parametrize("flat", [False, True])
def test_a_click_on_a_drawn_marker_lists_the_neighbors_that_brute_force_finds(start, write, flat):
    app = start(write(as_csv(POINTS, LABELS)))
    ratio = app.window.devicePixelRatio()
    assert ratio == float(os.environ.get("QT_SCALE_FACTOR", ratio))
    app.type("k", 5)
    if flat:
        app.show_map()
    view = app.scatter.current
    for row in LONERS:
        app.press("Esc")
        picture = view.grab().toImage() if flat else view.grabFramebuffer()
        y, x = center_of_mass(in_color(picture, class_color(int(app.state.dataset.labels[row]))))
        app.click_at(view, (x / ratio, y / ratio))
        everyone = np.arange(len(POINTS))
        scaled = min_max(POINTS, everyone)
        expected = brute_neighbors(scaled, np.delete(everyone, row), scaled[row], 5)
        lines = app.neighbors()
        assert [int(line[0]) - 1 for line in lines] == [row, *expected]
        distances = np.linalg.norm(scaled[expected] - scaled[row], axis=1)
        assert [float(line[2]) for line in lines[1:]] == pytest.approx(distances, rel=1e-3)


def test_a_click_on_the_picture_of_the_previous_table_selects_nothing(app, write):
    volume = app.volume
    at = volume.to_screen(np.array([170]))[0]
    app.session.document.changed.connect(lambda: app.click_at(volume, at, wait=False))
    app.open(write(as_csv(POINTS, LABELS)))
    assert len(app.state.dataset) == 40 and app.session.selection.row is None
