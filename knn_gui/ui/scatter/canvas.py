"""One picture of the rows, in whichever view is chosen, with room for controls to lie over its edges."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QMarginsF, QRectF
from PySide6.QtGui import QHideEvent, QOffscreenSurface, QOpenGLContext, QPainter, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QStackedLayout, QWidget

from knn_gui.data.target import NumberTarget
from knn_gui.data.values.categories import NONE
from knn_gui.learning.settings import Settings
from knn_gui.session import Session
from knn_gui.session.results.viewer import Side, Viewer
from knn_gui.ui.charts.figure import Drawable
from knn_gui.ui.common.layouts import holding
from knn_gui.ui.common.symbols import Style
from knn_gui.ui.neighbors.close_up import CloseUp
from knn_gui.ui.neighbors.view import NeighborsView
from knn_gui.ui.scatter.captions import blanks_caption, model_caption, picture_caption
from knn_gui.ui.scatter.display import Display, Mode
from knn_gui.ui.scatter.flat.clusters import ClustersView
from knn_gui.ui.scatter.flat.map import Map
from knn_gui.ui.scatter.flat.view import FlatView
from knn_gui.ui.scatter.legend import key_of
from knn_gui.ui.scatter.points import Points

if TYPE_CHECKING:
    from knn_gui.ui.scatter.volume.view import Volume


@cache
def has_opengl() -> bool:
    """A 3D view made without it would turn the whole window black, and raise nothing."""
    context, surface = QOpenGLContext(), QOffscreenSurface()
    surface.create()
    if not (context.create() and context.makeCurrent(surface)):
        return False
    context.doneCurrent()
    return context.isOpenGLES() or (context.format().majorVersion(), context.format().minorVersion()) >= (2, 1)


class Canvas(QWidget, Drawable):
    def __init__(
        self,
        session: Session,
        viewer: Viewer,
        display: Display,
        centered: Callable[[Points], CloseUp | NeighborsView],
        top: QLayout | None,
        bottom: QLayout | None,
    ) -> None:
        """`centered` makes the view that has the selected row at its center."""
        super().__init__()
        self.points = points = Points(self, session, viewer, display)
        self.mode = Mode.VOLUME
        suffix = "" if viewer.side is Side.EXPLORE else f"_{viewer.side.name.lower()}"
        self.map = Map(points, f"map{suffix}")
        around_row = centered(points)
        self.views: dict[Mode, Volume | FlatView | CloseUp | NeighborsView] = {
            Mode.MAP: self.map,
            around_row.mode: around_row,
        }
        if has_opengl():
            from knn_gui.ui.scatter.volume import view as volume

            self.views[Mode.VOLUME] = volume.Volume(points, f"scatter{suffix}")
        if viewer.side is Side.EXPLORE:
            self.views[Mode.CLUSTERS] = ClustersView(points)
        self._stack = QStackedLayout(self)
        for view in self.views.values():
            view.saves = False  # The canvas saves it, with a legend.
            self._stack.addWidget(view)
        self._strips = [holding(layout) for layout in (top, bottom) if layout]
        for strip in self._strips:
            strip.setParent(self)
        self.show_mode(Mode.VOLUME)

    @property
    def current(self) -> "Volume | FlatView | CloseUp | NeighborsView":
        return self.views[self.mode]

    def show_mode(self, mode: Mode) -> None:
        self.mode = mode if mode in self.views else Mode.MAP
        had_keys = any(view.hasFocus() for view in self.views.values())
        self._stack.setCurrentWidget(self.current)
        if had_keys:
            self.current.setFocus()
        for strip in self._strips[1:]:  # The Neighbors view has captions of its own.
            strip.setVisible(self.mode is not Mode.NEIGHBORS)
        self.setAccessibleName(self.current.accessibleName())
        self.arrange()

    def arrange(self) -> None:
        """The strips lie over the view, which keeps its rows clear of them."""
        heights = []
        for number, strip in enumerate(self._strips):
            height = strip.heightForWidth(self.width()) if strip.hasHeightForWidth() else strip.sizeHint().height()
            strip.setGeometry(0, number and self.height() - height, self.width(), height)
            strip.raise_()
            heights.append(0 if strip.isHidden() else height)
        insets = QMarginsF(0, sum(heights[:1]), 0, sum(heights[1:]))
        for view in self.views.values():
            if view.insets != insets:
                view.insets = insets
                view.follow()

    def zoom_to_selection(self) -> None:
        view, current, chosen = self.points.view, self.current, self.points.session.selection.rows
        if view and not isinstance(current, CloseUp | NeighborsView):
            if explanation := view.explanation:
                current.zoom_to(
                    np.append(explanation.neighbors, [] if explanation.row is None else explanation.row).astype(np.intp)
                )
            elif chosen is not None:
                current.zoom_to(chosen)

    def draw_for_file(self, painter: QPainter, area: QRectF) -> None:
        self.views[self._mode_for_file()].draw_for_file(painter, area)

    def caption(self) -> str:
        view, mode = self.points.view, self._mode_for_file()
        blanks = blanks_caption(self.points.session.mappers[self.points.viewer], mode)
        return f"{model_caption(view, mode)} {picture_caption(view, mode)} {blanks}".rstrip() if view else ""

    def settings_shown(self) -> Settings | None:
        return self.points.view.settings if self.points.view else None

    def classes_shown(self) -> list[tuple[int, Style, str]]:
        if (view := self.points.view) is None:
            return []
        dataset, names = view.dataset, () if view.dataset.scale else view.dataset.colors.names
        shown = (
            label for label in dataset.focus or range(len(names)) if names[label] not in self.points.display.hidden
        )
        classes = [(label, Style.SOLID, names[label]) for label in shown]
        shows_all_rows = self._mode_for_file() not in (Mode.NEIGHBORS, Mode.CLOSE_UP)
        key = key_of(dataset, view.kept_from_voting is not None) if shows_all_rows else None
        return [*classes, (NONE, key.style, key.text)] if key else classes

    def scale_shown(self) -> tuple[str, NumberTarget] | None:
        return self.points.view.dataset.scale if self.points.view else None

    def _mode_for_file(self) -> Mode:
        """With no row selected the Neighbors view is empty, and all rows stand in for it."""
        if self.mode is Mode.NEIGHBORS and not self.points.session.inspector.inspection:
            return Mode.VOLUME if Mode.VOLUME in self.views else Mode.MAP
        return self.mode

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def showEvent(self, event: QShowEvent) -> None:
        self.points.viewer.watch(id(self), True)
        self.arrange()

    def hideEvent(self, event: QHideEvent) -> None:
        self.points.viewer.watch(id(self), False)
