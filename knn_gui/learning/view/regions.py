"""The Map's background: the answer for every place on a flat slice through the data."""

from dataclasses import dataclass, replace

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks
from knn_gui.data.dataset import Dataset
from knn_gui.data.values.categories import NONE
from knn_gui.learning.model.predictor import Predictor
from knn_gui.learning.model.sureness import WIDE
from knn_gui.learning.view.borders import borders_of
from knn_gui.learning.view.projection import AxisKind
from knn_gui.learning.view.scene import Scene
from knn_gui.work import UNWATCHED, Work


@dataclass(frozen=True)
class Window:
    """A rectangle of the Map, in the units of its axes."""

    left: float
    bottom: float
    width: float
    height: float


@dataclass(frozen=True, eq=False)
class Regions:
    window: Window
    classes: Ints  # shape (up, across); for a number, the looks of the answers
    shares: Floats  # of the vote, for those classes
    borders: Floats  # between the classes, in the Map's units: shape (segments, 2 ends, 2)
    sureness: Floats | None = None  # of each place, if that was asked for

    def sure_from(self, cut: float) -> "Regions":
        """With NONE for the class of each place that is less sure."""
        if self.sureness is None:
            return self
        classes = np.where(self.sureness >= cut, self.classes, NONE)
        return replace(self, classes=classes, borders=_borders(classes, self.window))


def typical_values(dataset: Dataset) -> Floats:
    """The median of each number and the commonest of each category."""
    rows = dataset.fitted_rows[:: 1 + len(dataset.fitted_rows) * len(dataset.features) // 1_000_000]
    typical = np.full(len(dataset.features), np.nan)
    for at, feature in enumerate(dataset.features):
        known = feature.values[rows][~np.isnan(feature.values[rows])]
        if len(known) and feature.content:
            typical[at] = known[0]
        elif len(known):
            typical[at] = np.bincount(known.astype(np.intp)).argmax() if feature.is_category else np.median(known)
    return typical


class Slice:
    """The values that each place on the Map stands for: those of an anchor, moved just so as to land there."""

    def __init__(self, scene: Scene, anchor: Floats) -> None:
        search, plane = scene.fitted, scene.plane
        self._plane, self._features = plane, scene.dataset.features
        self.dimensions, self.dataset = plane.dimensions, scene.dataset
        numeric = np.flatnonzero(search.encoder.plain_numbers)
        columns = search.encoder.feature[numeric]
        encoder, query = search.encoder, search.encoder.queries(anchor[None])
        point = search.filled(query)
        guesses = point[0, numeric] * encoder.scale[numeric] + encoder.offset[numeric]
        self._anchor = anchor.copy()
        self._anchor[columns] = np.where(np.isnan(anchor[columns]), guesses, anchor[columns])
        # An anchor that is compared on what it has keeps its gaps, or the color under it would not be its class.
        self._gaps = np.setdiff1d(encoder.feature[np.isnan(query[0])], plane.features).astype(np.intp)
        self._origin = plane.place(point)[0]
        self._moves = np.zeros((plane.dimensions, len(anchor)))
        self.exists = plane.kind is AxisKind.FEATURES
        if not self.exists and len(numeric) and plane.lift is None:
            # Move the numbers as they vary with the axes in the data. Categories cannot move, and stay the anchor's.
            points = search.points[:: 1 + search.points.size // 500_000 if len(search.points) > 1000 else 1, numeric]
            points = points - points.mean(axis=0)
            reached = points @ plane.matrix[numeric]
            moves, _, rank, _ = np.linalg.lstsq(reached, points, rcond=1e-9)
            self._moves[:, columns] = moves * search.encoder.scale[numeric]
            # Where categories spread the rows, a surface of the numbers alone would contradict the points on it.
            is_of_numbers = reached.var(axis=0) > 0.5 * plane.coordinates[search.rows].var(axis=0)
            self.exists = bool(rank == plane.dimensions and (is_of_numbers.all() or not scene.dataset.number))

    def values_at(self, places: Floats) -> Floats:
        """`places` has shape (count, 2). With one axis, the second number is ignored."""
        places = places[:, : self.dimensions]
        values = self._anchor + (places - self._origin) @ self._moves
        for axis, at in enumerate(self._plane.features):
            names = self._features[at].categories
            values[:, at] = (places[:, axis].round() - 1).clip(0, len(names) - 1) if names else places[:, axis]
        values[:, self._gaps] = np.nan
        return np.asarray(values)


def classify_window(
    predictor: Predictor, section: Slice, window: Window, across: int, up: int, work: Work = UNWATCHED
) -> Regions:
    """With sureness, if the predictor has a far test."""
    encoder, is_graded = predictor.search.encoder, predictor.far_test is not None
    up = up if section.dimensions == 2 else 1
    xs = window.left + (np.arange(across) + 0.5) / across * window.width
    ys = window.bottom + (np.arange(up) + 0.5) / up * window.height
    places = np.column_stack([np.tile(xs, up), np.repeat(ys, across)])
    classes, shares, sureness = np.empty(len(places), np.int16), np.empty(len(places)), np.empty(len(places))
    depth = max(predictor.rule.k, WIDE if is_graded else 1)
    for block in blocks(len(places), 1_000_000 // max(encoder.feature_count, len(encoder), depth)):
        answers = predictor.predict(section.values_at(places[block]), work=work.aside(), depth=depth)
        classes[block], shares[block] = section.dataset.target.looks_of(answers.predicted), answers.share
        if is_graded:
            sureness[block] = answers.sureness
    grid = classes.reshape(up, across)
    graded = sureness.reshape(up, across) if is_graded else None
    borders = np.empty((0, 2, 2)) if section.dataset.number else _borders(grid, window)
    return Regions(window, grid, shares.reshape(up, across), borders, graded)


def _borders(classes: Ints, window: Window) -> Floats:
    cell = np.array([window.width, window.height]) / classes.shape[::-1]
    return np.asarray((borders_of(classes) + 0.5) * cell + (window.left, window.bottom))
