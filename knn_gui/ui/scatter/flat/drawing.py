"""Strokes of the mouse on the Map: adding, spraying, moving, relabelling and erasing points."""

import numpy as np
from PySide6.QtCore import QPointF

from knn_gui.arrays import Floats
from knn_gui.data.dataset import Dataset
from knn_gui.data.edits.edit import Action
from knn_gui.session.results.trainer import can_draw_on
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.scatter.annotations import PICK_PIXELS, rows_near
from knn_gui.ui.scatter.display import Tool
from knn_gui.ui.scatter.flat.view import CLICK_PIXELS, FlatView

BRUSHES = (Tool.ADD, Tool.SPRAY, Tool.RELABEL, Tool.ERASE)
SPRAY_PIXELS, SPRAY_GAP, BRUSH_PIXELS = 16, 9, 14


def brushes_for(dataset: Dataset) -> tuple[Tool, ...]:
    """All but one paint with a class."""
    return (Tool.ERASE,) if dataset.number or not dataset.classes else BRUSHES


class Drawing:
    """One stroke is one edit, which grows until the button is let go."""

    def __init__(self, view: FlatView) -> None:
        self._view, self._points = view, view.points
        self._random = np.random.default_rng(0)
        self._stroke: object | None = None
        self._carries_point = False
        self._row: int | None = None
        self._moved = False
        self._last_at = QPointF()
        self._added: list[Floats] = []
        self._touched: dict[int, None] = {}

    @property
    def has_brush(self) -> bool:
        return self._is_possible() and self._points.display.tool in brushes_for(self._points.session.document.dataset)

    @property
    def is_under_way(self) -> bool:
        return self._stroke is not None

    def selection_at(self) -> Floats | None:
        place = self._points.view.in_plane if self._points.view else None
        return None if place is None else np.asarray(self._view.project(place.at[None])[0])

    def values_at(self, position: QPointF) -> Floats | None:
        """The features' values that a place stands for."""
        view = self._points.view
        is_current = view and view.dataset.table.as_read is self._points.session.document.dataset.table.as_read
        if view and is_current and view.section.exists and view.dataset.roles == self._points.session.document.roles:
            return np.asarray(view.section.values_at(self._view.place_at(position)[None])[0])
        return None

    def place_point(self, position: QPointF) -> None:
        if (values := self.values_at(position)) is not None:
            self._points.session.selection.place_point(values)

    def begin(self, at: QPointF) -> None:
        self.end()
        self._last_at, selection = at, self.selection_at()
        is_near = selection is not None and np.hypot(*(selection - at.toTuple())) <= 1.5 * scaled(PICK_PIXELS)
        if self.has_brush:
            self._stroke = object()
            self._paint(at, 5)
        elif self._points.display.tool is Tool.LASSO:
            return
        elif is_near and self._points.session.selection.point is not None:
            self.carry_point()
        elif self._is_possible() and (row := self._view.row_at(at)) is not None and self._own([row]):
            self._stroke, self._row = object(), row

    def carry_point(self) -> None:
        self._stroke, self._carries_point = object(), True

    def go_on(self, at: QPointF) -> bool:
        """Whether a stroke takes the move."""
        distance = (at - self._last_at).manhattanLength()
        if self._carries_point:
            self.place_point(at)
        elif self._row is not None and (self._moved or distance > CLICK_PIXELS):
            if not self._moved:
                self._points.pick(self._row)
            self._moved = True
            if (values := self.values_at(at)) is not None:
                self._points.session.editor.move(self._row, values, self._stroke)
        elif self._stroke and self._row is None and self._points.display.tool is not Tool.ADD and distance > SPRAY_GAP:
            self._last_at = at
            self._paint(at, 1)
        return self._stroke is not None

    def end(self) -> bool:
        """Whether there was a stroke, rather than a click on a row."""
        was_stroke = self._stroke is not None and (self._row is None or self._moved)
        self._stroke, self._row, self._carries_point, self._moved = None, None, False, False
        self._added, self._touched = [], {}
        return was_stroke

    def _paint(self, at: QPointF, sprayed: int) -> None:
        session, display = self._points.session, self._points.display
        dataset = session.document.dataset
        name = display.brush or next((dataset.classes[label] for label in dataset.classes_in_use), "")
        if display.tool in (Tool.ADD, Tool.SPRAY):
            offsets = np.zeros((1, 2))
            if display.tool is Tool.SPRAY:
                offsets = self._random.normal(size=(sprayed, 2)) * scaled(SPRAY_PIXELS)
            found = (self.values_at(at + QPointF(*offset)) for offset in offsets)
            self._added += [values for values in found if values is not None]
            session.editor.add_points(self._added, name, self._stroke)
            return
        near = self._own(rows_near(self._points, self._view.to_screen, at, BRUSH_PIXELS))
        if any(row not in self._touched for row in near):
            self._touched |= dict.fromkeys(near)
            if display.tool is Tool.ERASE:
                session.editor.mark(Action.LEAVE_OUT, list(self._touched), self._stroke)
            else:
                session.editor.relabel(list(self._touched), name, self._stroke)

    def _own(self, rows: list[int]) -> list[int]:
        return [row for row in rows if row < len(self._points.session.document.dataset.table)]

    def _is_possible(self) -> bool:
        view = self._points.view
        is_current = view is not None and self.values_at(QPointF()) is not None
        return is_current and view is not None and can_draw_on(view.dataset) and bool(view.scene.plane.features)
