"""What a view draws right now: a viewer's scene, part of the way from the one before, and each row's marker."""

import numpy as np
from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation, Signal

from knn_gui.arrays import Floats, Ints
from knn_gui.data.values.categories import NONE
from knn_gui.session import Session
from knn_gui.session.results.viewer import Side, View, Viewer
from knn_gui.ui.scatter.display import Display
from knn_gui.ui.scatter.sprites import Sprites, choose_sprites, shown_labels

GLIDE_MS = 450
MOVING_ROWS = 5000  # how many are drawn while the picture moves


class Points(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, session: Session, viewer: Viewer, display: Display) -> None:
        super().__init__(parent)
        self.session, self.viewer, self.display = session, viewer, display
        self.camera = display.cameras[viewer.side is not Side.EXPLORE]
        self.view: View | None = None
        self.sprites: Sprites | None = None
        self.labels: Ints = np.empty(0, np.intp)
        # Each row's place in the box of the 3D view, and of the Map: shape (2, rows, 3).
        self._start = self._end = np.empty((2, 0, 3), np.float32)
        self._looks: tuple[object, ...] = ()
        self._rows: Ints | None = None
        self._held: float | None = None
        self._glide = QVariantAnimation(self)
        self._glide.setStartValue(0.0)
        self._glide.setEndValue(1.0)
        self._glide.setDuration(GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self.changed)
        self._glide.finished.connect(self.changed)
        for signal in (viewer.changed, display.changed, session.scorer.changed, session.selection.changed):
            signal.connect(self._follow)
        self._follow()

    @property
    def gliding(self) -> bool:
        return self._held is not None or self._glide.state() == QVariantAnimation.State.Running

    @property
    def progress(self) -> float:
        """How far it is on its way from the scene before."""
        if self._held is not None:
            return self._held
        return float(self._glide.currentValue()) if self.gliding else 1.0

    @property
    def shows_names(self) -> bool:
        """The points of a drawing have none, and a hall could not read them."""
        return not (self.display.presenting or (self.view and self.view.dataset.table.drawn))

    def hold(self, progress: float | None) -> None:
        """Stand still on the way, for a frame of a recording. With None, go to the end."""
        self._held = progress
        self._glide.stop()
        self.changed.emit()

    def in_volume(self, rows: Ints) -> Floats:
        return self._places(0, rows)

    def in_plane(self, rows: Ints) -> Floats:
        """In the units of the Map's axes, shape (rows, 2)."""
        assert self.view is not None
        return self.view.scene.plane.from_box(self._places(1, rows))[:, :2]

    def pick(self, row: int | None) -> None:
        if self.view:
            self.session.selection.pick(self.view.dataset, row)

    def pick_many(self, rows: Ints) -> None:
        if self.view and self.view.dataset is self.session.document.dataset:
            self.session.selection.select_rows(np.sort(rows))

    def _places(self, which: int, rows: Ints) -> Floats:
        end = self._end[which].take(rows, axis=0)
        return self._on_the_way(self._start[which].take(rows, axis=0), end) if self.gliding else end

    def _on_the_way(self, start: Floats, end: Floats) -> Floats:
        return end + (1 - self.progress) * (start - end) if self.gliding else end

    def _follow(self) -> None:
        session, old, view, display = self.session, self.view, self.viewer.view, self.display
        if view is None:
            return
        if old is None or old.scene is not view.scene:
            end = np.stack([view.scene.positions, view.scene.plane.to_box(view.scene.plane.coordinates)])
            same_rows = old is not None and old.dataset.table is view.dataset.table and end.shape == self._end.shape
            self._start = self._on_the_way(self._start, self._end) if same_rows else end
            self._glide.stop()
            self._end, self.view = end, view
            if np.abs(self._start - end).max(initial=0) > 1e-3:
                self._glide.start()
        self.view = view
        results, rows = session.scorer.outcome, session.selection.rows
        shows_answers = display.mark_errors or (view.dataset.labels == NONE).any()
        marks = display.hidden, display.mark_errors, results if shows_answers else None
        silent = None if view.kept_from_voting is None else view.kept_from_voting.tobytes()
        looks = view.dataset, view.explanation is None, silent, *marks
        if looks != self._looks or rows is not self._rows:
            self._looks, self._rows, self.labels = looks, rows, shown_labels(session, view)
            self.sprites = choose_sprites(session, display, view, self.labels)
        self.changed.emit()
