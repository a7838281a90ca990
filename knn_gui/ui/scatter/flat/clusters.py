"""Clusters: the rows laid out by t-SNE."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QHideEvent, QPainter, QShowEvent

from knn_gui.arrays import Floats, Ints
from knn_gui.language import tr
from knn_gui.ui.scatter.flat.view import FlatView
from knn_gui.ui.scatter.points import Points


class ClustersView(FlatView):
    def __init__(self, points: Points) -> None:
        super().__init__(points, tr("Clusters"), "clusters")
        self._analysis = points.session.analyses.clusters
        self._analysis.changed.connect(self.update)

    def _layout(self) -> Floats | None:
        """The last one stays in sight for as long as its rows are those in view."""
        result, about, view = self._analysis.result, self._analysis.input, self.points.view
        same_rows = view and about and about.dataset.table.as_read is view.dataset.table.as_read
        return result.places if result and view and same_rows and len(result.places) == len(view.dataset) else None

    def bounds(self) -> tuple[Floats, Floats, float | None]:
        if (layout := self._layout()) is None:
            return np.zeros(2), np.ones(2), 1.0
        low, high = np.nanmin(layout, axis=0), np.nanmax(layout, axis=0)
        pad = 0.04 * (high - low) + 1e-12
        return low - pad, high + pad, None

    def places(self, rows: Ints) -> Floats:
        layout = self._layout()
        return np.full((len(rows), 2), np.nan) if layout is None else layout[rows]

    def layer_key(self) -> object:
        return self._analysis.result

    def draw(self, painter: QPainter, _area: QRectF) -> None:
        view, new_point = self.points.view, None
        if view and view.explanation:
            nearest = self.to_screen(view.explanation.neighbors[:3])
            known = nearest[np.isfinite(nearest).all(axis=1)]
            new_point = np.median(known, axis=0) + np.array([8, -8]) if len(known) else None
        if not self.area().isEmpty():
            self.draw_rows(painter, new_point)

    def showEvent(self, event: QShowEvent) -> None:
        self._analysis.watch(id(self), True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._analysis.watch(id(self), False)
