"""Classifies the part of the Map that is on screen, coarsely first and then finely."""

import math

import numpy as np
from PySide6.QtCore import QObject, Signal

from knn_gui.learning.view.regions import Regions, Window, classify_window
from knn_gui.messages import Message
from knn_gui.session.lanes import Job, Lane, Lanes
from knn_gui.session.viewer import View, Viewer

COARSE_CELLS, FINE_CELLS = 2_000, 70_000
FINE_PRODUCTS = 2e10  # cells times training numbers, which keeps the fine pass to a few seconds


class Mapper(QObject):
    changed = Signal()

    def __init__(self, lanes: Lanes, viewer: Viewer) -> None:
        super().__init__(lanes)
        self.regions: Regions | None = None
        self.drawn_for: View | None = None
        self.stale = True
        self.lane = Lane(lanes, self._clear)
        self._viewer = viewer
        self._frame: tuple[Window, float] | None = None
        self._asked: tuple[View, tuple[Window, float]] | None = None

    def show(self, window: Window | None, aspect: float = 1.0) -> None:
        """`aspect` is the window's width over its height on screen. None while the Map is hidden."""
        view, self._frame = self._viewer.view, (window, aspect) if window else None
        if view is None or self._frame is None or not view.section.exists:
            self._asked = None
            self.lane.stop()
            self._clear()
        elif not (self._asked and self._asked[1] == self._frame and _same_regions(self._asked[0], view)):
            frame = self._frame
            self._asked, self.stale = (view, frame), self.drawn_for is None or not _same_regions(self.drawn_for, view)
            self.lane.start(lambda job: self._classify(view, *frame, job), self._accept)
            self.changed.emit()

    def _classify(self, view: View, window: Window, aspect: float, job: Job) -> tuple[View, Regions]:
        """On a worker thread."""

        def in_cells(cells: float) -> tuple[View, Regions]:
            across = max(1, round(math.sqrt(cells * aspect)))
            up = max(1, round(cells / across))
            return view, classify_window(view.scene, view.section, view.settings, window, across, up, job.work)

        job.post(self._accept, in_cells(COARSE_CELLS))
        affordable = min(FINE_PRODUCTS / view.scene.model.points.size, 2e6 / view.settings.k)
        return in_cells(min(FINE_CELLS, max(3 * COARSE_CELLS, affordable)))

    def _accept(self, result: tuple[View, Regions]) -> None:
        (self.drawn_for, self.regions), self.stale = result, False
        self.changed.emit()

    def _clear(self, _why: Message | None = None) -> None:
        self.drawn_for, self.regions, self.stale = None, None, True
        self.changed.emit()


def _same_regions(one: View, other: View) -> bool:
    """A point that moves within the slice, as in a drag, leaves the slice as it was."""
    if one.scene is not other.scene or one.settings != other.settings:
        return False
    probe = one.scene.plane.low[None]
    ours, theirs = one.section.values_at(probe), other.section.values_at(probe)
    spans = np.array([feature.span[1] - feature.span[0] for feature in one.dataset.features])
    return bool(np.all((np.abs(ours - theirs) <= 1e-9 * spans) | (np.isnan(ours) & np.isnan(theirs))))
