"""Where the user was when a project was saved. None of it changes a result."""

import math
from dataclasses import dataclass, field

from knn_gui.arrays import Floats, Ints
from knn_gui.learning.view.projection import AxisKind
from knn_gui.learning.view.scene import AxisChoice
from knn_gui.project.forms import FLAG, NUMBER, TEXT, WHOLE, array, list_of, maybe, one_of, pair, record, require


@dataclass(eq=False)
class Camera:
    """Views that share one turn and zoom together."""

    azimuth: float = -62
    elevation: float = 14
    zoom: float = 1.0
    center: tuple[float, float, float] = (0, 0, 0)  # of the part in view, in the box of all rows
    flat_zoom: float = 1.0
    flat_shift: tuple[float, float] = (0, 0)  # in widths and heights of the unzoomed picture
    dimensions: int = field(default=3, repr=False)

    def __post_init__(self) -> None:
        numbers = self.azimuth, self.elevation, self.zoom, self.flat_zoom, *self.center, *self.flat_shift
        require(all(map(math.isfinite, numbers)) and self.zoom >= 1 and self.flat_zoom > 0)


@dataclass(frozen=True, eq=False)
class Screen:
    """What the window shows."""

    page: str
    mode: str
    learn_mode: str
    hidden: frozenset[str]  # classes
    cameras: tuple[Camera, ...]


@dataclass(frozen=True, eq=False)
class Bookmark:
    screen: Screen | None
    axes: AxisChoice
    learned_axes: bool
    row: int | None
    rows: Ints | None
    point: Floats | None
    origin: int | None  # the row that the new point is a change of
    locked: frozenset[str]  # the features that a flip must leave alone


_CAMERA = record(
    Camera,
    {
        "azimuth": NUMBER,
        "elevation": NUMBER,
        "zoom": NUMBER,
        "center": pair(NUMBER, NUMBER, NUMBER),
        "flat_zoom": NUMBER,
        "flat_shift": pair(NUMBER, NUMBER),
        "dimensions": WHOLE,
    },
)
_SCREEN = record(
    Screen,
    {"page": TEXT, "mode": TEXT, "learn_mode": TEXT, "hidden": list_of(TEXT, frozenset), "cameras": list_of(_CAMERA)},
)
_AXES = record(
    AxisChoice,
    {"kind": one_of({"features": AxisKind.FEATURES, "components": AxisKind.COMPONENTS}), "features": list_of(WHOLE)},
)
BOOKMARK = record(
    Bookmark,
    {
        "screen": maybe(_SCREEN),
        "axes": _AXES,
        "learned_axes": FLAG,
        "row": maybe(WHOLE),
        "rows": maybe(array("i")),
        "point": maybe(array("f", finite=False)),
        "origin": maybe(WHOLE),
        "locked": list_of(TEXT, frozenset),
    },
)
