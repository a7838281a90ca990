"""Notes where the user is whenever the project is saved, and goes back there when it is opened."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from knn_gui.data.features import Feature
from knn_gui.project.bookmark import Bookmark, Screen
from knn_gui.session.document.document import Document
from knn_gui.session.results.selection import Selection
from knn_gui.session.results.viewer import Viewer
from knn_gui.session.results.what_if import WhatIf


class Bookmarks(QObject):
    def __init__(self, document: Document, selection: Selection, viewer: Viewer, what_if: WhatIf) -> None:
        super().__init__(document)
        self.screen: Callable[[], Screen | None] = lambda: None  # The window knows its own part.
        self._document, self._selection, self._viewer, self._what_if = document, selection, viewer, what_if
        self._waiting: Bookmark | None = None
        document.take_bookmark = self._take
        document.opened.connect(self._note)
        document.changed.connect(self._go_back)

    def _take(self) -> Bookmark:
        selection, viewer = self._selection, self._viewer
        # A typed text or a drawn picture is in no table, and so is not saved.
        has_content = any(feature.content for feature in self._document.dataset.features)
        point = None if has_content else selection.point
        return Bookmark(
            self.screen(),
            viewer.axes,
            viewer.learned_axes,
            selection.row,
            None if selection.is_questioning else selection.rows,
            point,
            selection.origin,
            self._what_if.locked,
        )

    def _note(self) -> None:
        self._waiting = self._document.project.bookmark

    def _go_back(self) -> None:
        """Once the other parts have the new dataset. The command line may have changed it since the bookmark."""
        bookmark, self._waiting = self._waiting, None
        if bookmark is None:
            return
        dataset, selection = self._document.dataset, self._selection
        every_row = range(len(dataset))
        self._viewer.take_axes(bookmark.axes, bookmark.learned_axes)
        self._what_if.lock(bookmark.locked)
        rows, point = bookmark.rows, bookmark.point
        if rows is not None and rows.ndim == 1 and rows.min(initial=0) >= 0 and rows.max(initial=0) < len(dataset):
            selection.select_rows(rows)
        if bookmark.row is not None and bookmark.row in every_row:
            selection.select_row(bookmark.row)
        elif (
            point is not None
            and point.shape == (len(dataset.features),)
            and all(map(Feature.can_have, dataset.features, point.tolist()))
        ):
            selection.place_point(point.astype(float), bookmark.origin if (bookmark.origin or 0) in every_row else None)
