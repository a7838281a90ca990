"""The tour: each lesson sets the window up with one click, and says what to look at."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QWidget

from knn_gui.data.roles import Roles, guess_roles
from knn_gui.data.samples import sample_path
from knn_gui.data.table import GUESS, Table
from knn_gui.language import later, tr
from knn_gui.learning.settings import Settings
from knn_gui.session import Session
from knn_gui.session.lanes import Job
from knn_gui.session.state import Origin
from knn_gui.ui.actions import Actions
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.theme import blend, theme
from knn_gui.ui.common.widgets import button, label, tinted


@dataclass(frozen=True)
class Lesson:
    title: str
    text: str
    sample: str
    features: tuple[str, ...]
    settings: Settings
    on_map: bool = True
    row: int | None = None


_FLAT_WINE = ("alcohol", "malic acid")
LESSONS = (
    Lesson(
        later("k too small"),
        later(
            "With k = 1 every stray row claims an island of its own: the model has learned the noise."
            " Raise k to 9, and watch the islands and the error shrink."
        ),
        "wine",
        _FLAT_WINE,
        Settings(k=1),
    ),
    Lesson(
        later("k too large"),
        later(
            "With k = 125 most of the table votes on every row, so the smallest class is swallowed."
            " Click a lower k in the plot of error against k."
        ),
        "wine",
        _FLAT_WINE,
        Settings(k=125),
    ),
    Lesson(
        later("Why scaling matters"),
        later(
            "Proline runs into the thousands and flavanoids only to 5, so proline alone decides: the regions are"
            " stripes. Set Scaling to Min-max, and both get a say."
        ),
        "wine",
        ("flavanoids", "proline"),
        Settings(k=5, scaling="none"),
    ),
    Lesson(
        later("What p does"),
        later(
            "The shape reaches to this row's last neighbor. At p = 1 it is an octahedron. Slide p up: 2 makes a sphere,"
            " and a large p nearly a cube. Drag to look around it."
        ),
        "wine",
        ("alcohol", "flavanoids", "color intensity"),
        Settings(k=15, metric="minkowski", p=1),
        on_map=False,
        row=130,
    ),
    Lesson(
        later("What LMNN does"),
        later(
            "Each class is a thin sheet, so a row's nearest neighbors often lie on the next one. Press Train:"
            " LMNN stretches the gaps and shrinks the rest. Then press ▶, click a point, and open the Learning tab."
        ),
        "sheets",
        (),
        Settings(),
        on_map=False,
    ),
)


class Tour(QWidget):
    def __init__(self, session: Session, actions: Actions, guarded: Callable[[Callable[[], object]], None]) -> None:
        super().__init__()
        self._session, self._actions, self._guarded = session, actions, guarded
        self.number = 0
        self._awaited: Origin | None = None
        self._text = label(rich=True)
        self._text.setObjectName("lesson")
        self._back = button(tr("Back"), lambda: self.begin(self.number - 1), object_name="previous_lesson")
        self._next = button(tr("Next"), lambda: self.begin(self.number + 1), object_name="next_lesson")
        buttons = column(row(self._back, self._next), button(tr("End the tour"), self._end, object_name="end_tour"))
        self.setLayout(row(self._text, buttons, grow=self._text, margin=5))
        tinted(self, blend(theme().accent, 0.14))
        self.hide()
        for number, lesson in enumerate(LESSONS):
            actions.tour_menu.addAction(f"{number + 1}. {tr(lesson.title)}", partial(self.begin, number))
        session.document.changed.connect(self._arrange)
        session.document.opened.connect(self._end)

    def begin(self, number: int) -> None:
        lesson = LESSONS[number]
        origin = Origin.of(sample_path(lesson.sample))

        def read(job: Job) -> tuple[Table, Roles]:
            table = origin.read(GUESS, job.work)
            roles = guess_roles(table)
            if lesson.features:
                roles = roles.with_use(roles.features, False).with_use(map(table.find, lesson.features), True)
            return table, roles.with_label(roles.label)

        def start() -> None:
            self.number, self._awaited = number, origin
            self._session.document.open_as(origin, read, lesson.settings)

        self._guarded(start)

    def show_lesson(self, number: int) -> None:
        self.number, lesson = number, LESSONS[number]
        self._text.setText(f"<b>{number + 1}/{len(LESSONS)} · {tr(lesson.title)}</b><br>{tr(lesson.text)}")
        self._back.setEnabled(number > 0)
        self._next.setEnabled(number < len(LESSONS) - 1)
        self.show()

    def _end(self) -> None:
        if not self.isHidden():
            self._actions.even_map.setChecked(True)
            self.hide()

    def _arrange(self) -> None:
        if self._awaited is not None and self._awaited is self._session.document.origin:
            lesson, self._awaited = LESSONS[self.number], None
            (self._actions.show_map if lesson.on_map else self._actions.show_3d).trigger()
            self._actions.results.actions()[0].trigger()
            self._actions.even_map.setChecked(not lesson.on_map)
            self._session.selection.select_row(lesson.row)
            if lesson.row is not None:
                self._actions.zoom_in.trigger()
            self.show_lesson(self.number)
