"""What the user has chosen to see in the pictures. It outlasts a change of theme or language."""

from dataclasses import dataclass, field
from enum import StrEnum

from PySide6.QtCore import QObject, Signal


class Mode(StrEnum):
    VOLUME = "3d"
    MAP = "map"
    CLUSTERS = "clusters"
    CLOSE_UP = "close_up"


class Tool(StrEnum):
    SELECT = "select"
    LASSO = "lasso"
    ADD = "add"
    SPRAY = "spray"
    RELABEL = "relabel"
    ERASE = "erase"


@dataclass(eq=False)
class Camera:
    """Views that share one turn and zoom together."""

    azimuth: float = -62
    elevation: float = 14
    zoom: float = 1.0
    center: tuple[float, float, float] = (0, 0, 0)
    flat_zoom: float = 1.0
    flat_shift: tuple[float, float] = (0, 0)  # in widths and heights of the unzoomed picture
    dimensions: int = field(default=3, repr=False)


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
        self.mark_errors = False
        self.thumbnails = True
        self.true_proportions = True
        self.lesson: int | None = None
        self.cameras = Camera(), Camera()  # of Explore, and of both sides of Learn

    def change(self, **choices: object) -> None:
        if any(getattr(self, name) != value for name, value in choices.items()):
            for name, value in choices.items():
                setattr(self, name, value)
            self.changed.emit()

    def reset_cameras(self) -> None:
        for camera in self.cameras:
            reset(camera)
        self.camera_moved.emit()


def reset(camera: Camera) -> None:
    face_on = {"azimuth": -90, "elevation": 0} if camera.dimensions < 3 else {}
    vars(camera).update(vars(Camera(dimensions=camera.dimensions)) | face_on)
