"""What the user has chosen to see in the pictures. It outlasts a change of theme or language."""

from collections.abc import Collection
from dataclasses import replace
from enum import StrEnum

from PySide6.QtCore import QObject, Signal

from knn_gui.language import later
from knn_gui.project.bookmark import Camera, Screen


class Mode(StrEnum):
    VOLUME = "3d"
    MAP = "map"
    CLUSTERS = "clusters"
    NEIGHBORS = "neighbors"
    CLOSE_UP = "close_up"
    CHARTS = "charts"


EXPLORE_MODES = {
    Mode.VOLUME: later("3D"),
    Mode.MAP: later("Map"),
    Mode.CLUSTERS: later("Clusters"),
    Mode.NEIGHBORS: later("Neighbors"),
}


class Tool(StrEnum):
    SELECT = "select"
    LASSO = "lasso"
    ADD = "add"
    SPRAY = "spray"
    RELABEL = "relabel"
    ERASE = "erase"


class Display(QObject):
    changed = Signal()
    camera_moved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.page = "explore"
        self.mode, self.learn_mode = Mode.VOLUME, Mode.VOLUME
        self.tool = Tool.SELECT
        self.brush: str | None = None  # the class to draw
        self.hidden: frozenset[str] = frozenset()  # classes
        self.picking: frozenset[str] | None = (
            None  # the classes picked so far, while the legend picks those to focus on
        )
        self.gallery = False  # whether Table shows pictures so, rather than as rows
        self.mark_errors = False
        self.thumbnails = True
        self.true_proportions = True
        self.presenting = False
        self.lesson: int | None = None
        self.first_error: float | None = None  # of that lesson, before its task was done
        self.cameras = Camera(), Camera()  # of Explore, and of both sides of Learn

    @property
    def shows_neighbors(self) -> bool:
        return (self.page, self.mode) == ("explore", Mode.NEIGHBORS)

    def change(self, **choices: object) -> None:
        if any(getattr(self, name) != value for name, value in choices.items()):
            for name, value in choices.items():
                setattr(self, name, value)
            self.changed.emit()

    def screen(self) -> Screen:
        return Screen(self.page, self.mode, self.learn_mode, self.hidden, tuple(map(replace, self.cameras)))

    def restore(self, screen: Screen, pages: Collection[str]) -> None:
        """Whatever this release does not know stays as it is."""
        for camera, saved in zip(self.cameras, screen.cameras, strict=False):
            vars(camera).update(vars(saved))
        modes = {mode.value: mode for mode in Mode}
        self.change(
            page=screen.page if screen.page in pages else self.page,
            mode=modes.get(screen.mode, self.mode),
            learn_mode=modes.get(screen.learn_mode, self.learn_mode),
            hidden=screen.hidden,
        )
        self.camera_moved.emit()

    def reset_cameras(self) -> None:
        for camera in self.cameras:
            reset(camera)
        self.camera_moved.emit()


def reset(camera: Camera) -> None:
    face_on = {"azimuth": -90, "elevation": 0} if camera.dimensions < 3 else {}
    vars(camera).update(vars(Camera(dimensions=camera.dimensions)) | face_on)
