"""Classifies the part of a Map that is on screen, coarsely first and then finely."""

import math
import time

import numpy as np
from PySide6.QtCore import QObject, Signal

from knn_gui.learning.view.regions import Regions, Window, classify_window
from knn_gui.messages import Message
from knn_gui.session.jobs.lanes import Job, Lane
from knn_gui.session.results.trainer import MOST_SELF_TRAINING, can_draw_on
from knn_gui.session.results.viewer import View, Viewer

COARSE_CELLS, FINE_CELLS = 2_500, 90_000
# Cells times numbers per cell, which keep the coarse pass to a moment and the fine one to a few seconds.
COARSE_PRODUCTS, FINE_PRODUCTS = 1e8, 2e10
REST_SECONDS = 0.06


class Mapper(QObject):
    changed = Signal()

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer)
        self.regions: Regions | None = None
        self.drawn_for: View | None = None
        self.stale = True
        self.lane = Lane(viewer.lanes, self._clear)
        self._refining = Lane(viewer.lanes, self._clear)
        self._viewer = viewer
        self._asked: tuple[View, Window, float] | None = None
        self._refined: object = None
        self._ahead: tuple[tuple[View, Window, float], Regions] | None = None
        viewer.anticipate = self._anticipate
        viewer.trainer.lane.changed.connect(self._refine)

    @property
    def busy(self) -> bool:
        return self.lane.busy or self._refining.busy

    def show(self, window: Window | None, aspect: float = 1.0) -> None:
        """`aspect` is the window's width over its height on screen. None while the Map is hidden."""
        view, asked = self._viewer.view, self._asked
        if view is None or window is None or not view.has_regions:
            self._asked = None
            self.lane.stop()
            self._refining.stop()
            self._clear()
        elif not (asked and asked[1:] == (window, aspect) and _same_regions(asked[0], view)):
            asked = self._asked = view, window, aspect
            self.stale = self.drawn_for is None or not _same_regions(self.drawn_for, view)
            self._refining.stop()
            ahead, self._ahead = self._ahead, None
            if ahead and ahead[0] == asked and not self.lane.busy:
                self._accept((view, ahead[1]))
            else:
                self.lane.start(lambda job: _classify(*asked, fine=False, job=job), self._accept, patient=True)
                self.changed.emit()

    def _anticipate(self, view: View, job: Job) -> None:
        """On the viewer's thread, so that in a small drawing a dragged point and its regions arrive together."""
        asked = self._asked
        is_small = can_draw_on(view.dataset) and len(view.dataset) <= MOST_SELF_TRAINING and view.has_regions
        if asked and is_small and not _same_regions(asked[0], view):
            self._ahead = (view, *asked[1:]), _classify(view, *asked[1:], fine=False, job=job)[1]

    def _refine(self) -> None:
        """Only once the picture is at rest: during a training it would take the cores from it."""
        asked, trainer = self._asked, self._viewer.trainer
        if asked and asked is not self._refined and not (self.lane.busy or trainer.lane.busy):
            self._refined = asked
            self._refining.start(lambda job: _refined(*asked, job), self._accept)

    def _accept(self, result: tuple[View, Regions]) -> None:
        (self.drawn_for, self.regions), self.stale = result, False
        self._refine()
        self.changed.emit()

    def _clear(self, _why: Message | None = None) -> None:
        self.drawn_for, self.regions, self.stale, self._refined = None, None, True, self._asked
        self.changed.emit()


def _refined(view: View, window: Window, aspect: float, job: Job) -> tuple[View, Regions]:
    time.sleep(REST_SECONDS)  # The coarse picture is painted first, and in a drag the next move ends this job.
    job.work.check()
    return _classify(view, window, aspect, True, job)


def _classify(view: View, window: Window, aspect: float, fine: bool, job: Job) -> tuple[View, Regions]:
    """On a worker thread."""
    predictor = view.chosen.predictor
    search, k = predictor.search, predictor.rule.k
    rows, width = search.points.shape
    per_cell = 100_000 if search.space else rows * width + 300 * width * (1 + k / 4)
    if fine:
        affordable = min(FINE_PRODUCTS / (per_cell * 10 if search.space else per_cell), 2e6 / k)
        cells = min(FINE_CELLS, max(3 * COARSE_CELLS, affordable))
    else:
        cells = min(COARSE_CELLS, max(100, COARSE_PRODUCTS / per_cell))
    across = max(1, round(math.sqrt(cells * aspect)))
    up = max(1, round(cells / across))
    return view, classify_window(predictor, view.section, window, across, up, job.work)


def _same_regions(one: View, other: View) -> bool:
    """A point that moves within the slice, as in a drag, leaves the slice as it was."""
    if one.scene is not other.scene or one.settings != other.settings:
        return False
    probe = one.scene.plane.low[None]
    ours, theirs = one.section.values_at(probe), other.section.values_at(probe)
    spans = np.array([feature.span[1] - feature.span[0] for feature in one.dataset.features])
    return bool(np.all((np.abs(ours - theirs) <= 1e-9 * spans) | (np.isnan(ours) & np.isnan(theirs))))
