"""Classifies the part of a Map that is on screen, coarsely first and then finely."""

import math
import time
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from knn_gui.learning.experiment import Cache
from knn_gui.learning.model.predictor import Predictor
from knn_gui.learning.model.sureness import WIDE
from knn_gui.learning.view.regions import Regions, Window, classify_window
from knn_gui.messages import Message
from knn_gui.session.jobs.lanes import Job, Lane
from knn_gui.session.results.scorer import Scorer
from knn_gui.session.results.trainer import MOST_SELF_TRAINING, can_draw_on
from knn_gui.session.results.viewer import Side, View, Viewer

COARSE_CELLS, FINE_CELLS = 2_500, 90_000
# Cells times numbers per cell, which keep the coarse pass to a moment and the fine one to a few seconds.
COARSE_PRODUCTS, FINE_PRODUCTS = 1e8, 2e10
REST_SECONDS = 0.06


class _Request(NamedTuple):
    view: View
    window: Window
    aspect: float
    is_graded: bool  # whether each place's sureness is wanted


class Mapper(QObject):
    changed = Signal()

    def __init__(self, viewer: Viewer, scorer: Scorer, cache: Cache) -> None:
        super().__init__(viewer)
        self.regions: Regions | None = None  # blank where a promise gives no answer
        self.drawn_for: View | None = None
        self.stale = True
        self.lane = Lane(viewer.lanes, self._clear)
        self._refining = Lane(viewer.lanes, self._clear)
        self._viewer, self._scorer, self._cache = viewer, scorer, cache
        self._whole: Regions | None = None
        self._cut: float | None = None
        self._asked: _Request | None = None
        self._refined: object = None
        self._ahead: tuple[_Request, Regions] | None = None
        viewer.anticipate = self._anticipate
        viewer.trainer.lane.changed.connect(self._refine)
        scorer.changed.connect(self._follow_promise)

    @property
    def busy(self) -> bool:
        return self.lane.busy or self._refining.busy

    @property
    def has_blanks(self) -> bool:
        """Learn's pictures are about the metric, and have none."""
        return self._cut is not None

    def show(self, window: Window | None, aspect: float = 1.0) -> None:
        """`aspect` is the window's width over its height on screen. None while the Map is hidden."""
        view, last = self._viewer.view, self._asked
        if view is None or window is None or not view.has_regions:
            self._asked = None
            self.lane.stop()
            self._refining.stop()
            self._clear()
            return
        asked = _Request(view, window, aspect, self.has_blanks)
        if last and last[1:] == asked[1:] and _same_regions(last.view, view):
            return
        self._asked = asked
        self.stale = self.drawn_for is None or not _same_regions(self.drawn_for, view)
        self._refining.stop()
        ahead, self._ahead = self._ahead, None
        if ahead and ahead[0] == asked and not self.lane.busy:
            self._accept((view, ahead[1]))
        else:
            self.lane.start(lambda job: self._classify(asked, False, job), self._accept, patient=True)
            self.changed.emit()

    def _follow_promise(self) -> None:
        """Another cut only blanks other places, and needs no search."""
        results = self._scorer.results if self._viewer.side is Side.EXPLORE else None
        cut = results.score.promise.cut if results and results.score.promise else None
        if cut == self._cut:
            return
        self._cut = cut
        self._blank()
        if asked := self._asked:
            self.show(asked.window, asked.aspect)
        self.changed.emit()

    def _blank(self) -> None:
        self.regions = self._whole if self._whole is None or self._cut is None else self._whole.sure_from(self._cut)

    def _anticipate(self, view: View, job: Job) -> None:
        """On the viewer's thread, so that in a small drawing a dragged point and its regions arrive together."""
        asked = self._asked
        is_small = can_draw_on(view.dataset) and len(view.dataset) <= MOST_SELF_TRAINING and view.has_regions
        if asked and is_small and not _same_regions(asked.view, view):
            ahead = asked._replace(view=view)
            self._ahead = ahead, self._classify(ahead, False, job)[1]

    def _refine(self) -> None:
        """Only once the picture is at rest: during a training it would take the cores from it."""
        asked, trainer = self._asked, self._viewer.trainer
        if asked and asked is not self._refined and not (self.lane.busy or trainer.lane.busy):
            self._refined = asked
            self._refining.start(lambda job: self._classify(asked, True, job), self._accept)

    def _accept(self, result: tuple[View, Regions]) -> None:
        (self.drawn_for, self._whole), self.stale = result, False
        self._blank()
        self._refine()
        self.changed.emit()

    def _clear(self, _why: Message | None = None) -> None:
        self.drawn_for, self.regions, self._whole, self.stale, self._refined = None, None, None, True, self._asked
        self.changed.emit()

    def _classify(self, asked: _Request, fine: bool, job: Job) -> tuple[View, Regions]:
        """On a worker thread."""
        if fine:
            time.sleep(REST_SECONDS)  # The coarse picture is painted first, and in a drag the next move ends this job.
            job.work.check()
        view, predictor = asked.view, asked.view.chosen.predictor
        if asked.is_graded:
            predictor = replace(predictor, far_test=view.request.experiment.far_test(job.work, self._cache))
        cells = _affordable_cells(predictor, fine)
        across = max(1, round(math.sqrt(cells * asked.aspect)))
        up = max(1, round(cells / across))
        return view, classify_window(predictor, view.section, asked.window, across, up, job.work)


def _affordable_cells(predictor: Predictor, fine: bool) -> float:
    search, k = predictor.search, max(predictor.rule.k, WIDE if predictor.far_test else 1)
    rows, width = search.points.shape
    per_cell = 100_000 if search.space else rows * width + 300 * width * (1 + k / 4)
    if fine:
        affordable = min(FINE_PRODUCTS / (per_cell * 10 if search.space else per_cell), 2e6 / k)
        return min(FINE_CELLS, max(3 * COARSE_CELLS, affordable))
    return min(COARSE_CELLS, max(100, COARSE_PRODUCTS / per_cell))


def _same_regions(one: View, other: View) -> bool:
    """A point that moves within the slice, as in a drag, leaves the slice as it was."""
    if one.scene is not other.scene or one.settings != other.settings:
        return False
    probe = one.scene.plane.low[None]
    ours, theirs = one.section.values_at(probe), other.section.values_at(probe)
    spans = np.array([feature.span[1] - feature.span[0] for feature in one.dataset.features])
    return bool(np.all((np.abs(ours - theirs) <= 1e-9 * spans) | (np.isnan(ours) & np.isnan(theirs))))
