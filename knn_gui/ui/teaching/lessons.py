"""The tour's lessons: how each sets the window up, what it says, and which control it points at."""

from dataclasses import dataclass

from knn_gui.language import later
from knn_gui.learning.settings import Settings
from knn_gui.ui.scatter.display import Mode, Tool


@dataclass(frozen=True)
class Lesson:
    title: str
    text: str
    control: str  # its object name
    sample: str
    settings: Settings
    features: tuple[str, ...] = ()
    mode: Mode = Mode.MAP
    page: str = "explore"
    tool: Tool = Tool.SELECT
    row: int | None = None


LESSONS = (
    Lesson(
        later("k too small"),
        later(
            "With k = 1 every stray point claims an island: the model has learned the noise. Click among the other"
            " class to add a point, and see one appear. Then raise k to 15, and the islands and the error shrink."
        ),
        "k",
        "moons",
        Settings(k=1),
        tool=Tool.ADD,
    ),
    Lesson(
        later("k too large"),
        later("With k = 125 most of the table votes on every row, so the smallest class is swallowed. Lower k again."),
        "k",
        "wine",
        Settings(k=125),
        ("alcohol", "malic acid"),
    ),
    Lesson(
        later("Why scaling matters"),
        later(
            "Proline runs into the thousands and flavanoids only to 5, so proline alone decides: the regions are"
            " stripes. Set Scaling to Min-max, and both get a say."
        ),
        "scaling",
        "wine",
        Settings(k=5, scaling="none"),
        ("flavanoids", "proline"),
    ),
    Lesson(
        later("What p does"),
        later(
            "The shape reaches to this row's last neighbor. At p = 1 it is an octahedron. Slide p up: 2 makes a sphere,"
            " and a large p nearly a cube. Drag to look around it."
        ),
        "p",
        "wine",
        Settings(k=15, metric="minkowski", p=1),
        ("alcohol", "flavanoids", "color intensity"),
        Mode.VOLUME,
        row=130,
    ),
    Lesson(
        later("What LMNN does"),
        later(
            "A row's targets are its nearest classmates. The margin is a ring just beyond them, and a row of another"
            " class inside it is an impostor. Press Train: LMNN pulls the targets in and pushes the impostors out."
        ),
        "train",
        "stripes",
        Settings(k=5),
        page="learn",
        row=25,
    ),
    Lesson(
        later("Pictures as rows"),
        later(
            "Each row is a handwritten digit, and its neighbors are the digits most like it. Click a point to see"
            " them. Then choose “Try a new picture”, and draw a digit of your own."
        ),
        "try_point",
        "digits",
        Settings(k=5),
        mode=Mode.CLUSTERS,
    ),
)
