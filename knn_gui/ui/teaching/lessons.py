"""The tour's lessons: how each sets the window up, its two sentences, and its one thing to do."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from knn_gui.language import later
from knn_gui.learning.settings import Settings, Validation
from knn_gui.reading.shapes import Shape
from knn_gui.session import Session
from knn_gui.session.document.origin import LEAVE_ONE_OUT, Origin
from knn_gui.ui.scatter.display import Mode


@dataclass(frozen=True)
class Lesson:
    title: str
    text: str
    task: str
    is_done: Callable[[Session], object]
    control: str  # the object name of the one that the task needs, if it needs one
    origin: Origin
    settings: Settings
    features: tuple[str, ...] = ()  # of a real table, the two to show
    page: str = "explore"
    mode: Mode = Mode.MAP
    row: int | None = None
    validation: Validation = LEAVE_ONE_OUT
    outcome: str = ""  # what to say once it is done, in the place of the change in the score


def _shape(name: str, **options: Any) -> Origin:
    return Origin(name, Shape(name, **options))


def _unscaled(k: int) -> Settings:
    return Settings(k=k, scaling="none")


def _is_trained(session: Session) -> bool:
    return bool(session.scorer.current and session.scorer.current.score.settings.learned)


LESSONS = (
    Lesson(
        later("The nearest points vote"),
        later(
            "Each point is a row of a table, and its color shows its class: the kind of thing that it is. To guess a"
            " point's class, its k nearest neighbors vote, and here k is 7."
        ),
        later("Click a point near the line."),
        lambda session: session.selection.row is not None,
        "",
        _shape("moons"),
        _unscaled(7),
        outcome=later("The most votes win. The line shows where the winner changes."),
    ),
    Lesson(
        later("k too small"),
        later(
            "With k = 1 a single neighbor decides, so every stray point claims an island. The figure above says how"
            " many points get the wrong class from the others."
        ),
        later("Raise k to 15."),
        lambda session: session.document.settings.k >= 9,
        "k",
        _shape("moons", rows=120, noise=0.25),
        _unscaled(1),
    ),
    Lesson(
        later("k too large"),
        later(
            "With k = 100, most of the 150 points vote every time, even far ones. So the inner class wins everywhere,"
            " and the ring around it is lost."
        ),
        later("Lower k to 7."),
        lambda session: session.document.settings.k <= 15,
        "k",
        _shape("circles"),
        _unscaled(100),
    ),
    Lesson(
        later("p and the shape of “near”"),
        later(
            "At p = 2, distance is measured in a straight line, so the nearest points lie in the dashed circle. At"
            " p = 1 you may only go sideways and up or down, as on city streets."
        ),
        later("Set p to 1."),
        lambda session: session.document.settings.order < 1.3,
        "p",
        _shape("moons"),
        _unscaled(21),
        row=145,
        outcome=later("The circle is now a diamond. It holds other points, so the vote has changed."),
    ),
    Lesson(
        later("Scaling"),
        later(
            "Of these two measurements of wine, proline runs past 1000 and flavanoids only to 5, so proline alone"
            " decides what is near: hence the stripes. Min-max scaling makes both run from 0 to 1."
        ),
        later("Set Scaling to Min-max."),
        lambda session: session.document.settings.scaling != "none",
        "scaling",
        Origin.of_sample("wine"),
        _unscaled(5),
        ("flavanoids", "proline"),
    ),
    Lesson(
        later("Useless features"),
        later(
            "The columns that distance is measured on are the features: here x and y. This table also has 8 columns"
            " of random numbers, which would count just as much."
        ),
        later("Open From, and click Tick all."),
        lambda session: len(session.document.dataset.features) > 2,
        "from",
        _shape("circles", useless=8),
        _unscaled(7),
        row=68,
    ),
    Lesson(
        later("Targets, impostors and the margin"),
        later(
            "The center's targets (ringed) are its nearest classmates, and other classes inside the dashed margin are"
            " impostors (boxed). LMNN, or large margin nearest neighbor, learns a distance that pushes them out."
        ),
        later("Press Train LMNN."),
        _is_trained,
        "train",
        Origin.of_sample("sheets"),
        Settings(k=3),
        page="learn",
        mode=Mode.CLOSE_UP,
    ),
    Lesson(
        later("Did it help on unseen rows?"),
        later(
            "A distance might suit only the rows that it was learned from. So the test hides a fifth of them (hollow)"
            " from LMNN and guesses their classes, until each has had its turn."
        ),
        later("Press Train LMNN, and compare Before with After."),
        _is_trained,
        "train",
        _shape("stripes"),
        _unscaled(5),
        page="learn",
        row=14,
        validation=Validation("folds"),
    ),
    Lesson(
        later("Predicting a number"),
        later(
            "To price a flat, take the mean rent of its nearest neighbors. But these are all smaller than it, so an"
            " appraiser would first adjust each rent for the difference."
        ),
        later("Tick Adjust for differences."),
        lambda session: session.document.settings.adjust,
        "adjust",
        Origin.of_sample("rents"),
        Settings(adjust=False),
        ("area", "km out"),
        row=90,
    ),
)
