"""The tour: each lesson sets the window up with one click, says what to look at, and rings the control it names."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractSpinBox, QWidget

from knn_gui.data.roles import Roles
from knn_gui.data.table import GUESS, Table
from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.session.document.origin import Origin
from knn_gui.session.jobs.lanes import Job
from knn_gui.ui.charts.figure import stroke
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.commands.opening import Opening
from knn_gui.ui.commands.saving import Saving
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.theme import scaled, theme
from knn_gui.ui.common.widgets import button, card, label, link, section, styled
from knn_gui.ui.dialogs.gallery import gallery
from knn_gui.ui.scatter.display import Display
from knn_gui.ui.shell.preferences import Preferences
from knn_gui.ui.teaching.lessons import LESSONS


class Ring(QWidget):
    """Lies around a control, and follows it."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("ring")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._name = ""
        self._timer = QTimer(self, interval=200)
        self._timer.timeout.connect(self._follow)
        self.hide()

    def point_at(self, name: str) -> None:
        self._name = name
        (self._timer.start if name else self._timer.stop)()
        self._follow()

    def _follow(self) -> None:
        names = (f"presented_{self._name}", self._name) if self._name else ()
        control = next(filter(None, (self.window().findChild(QWidget, name) for name in names)), None)
        control = control.parentWidget() if isinstance(control, QAbstractSpinBox) else control  # with its slider
        self.setVisible(control is not None and control.isVisible() and control.window() is self.window())
        if control and self.isVisible():
            self.setGeometry(QRect(control.mapTo(self.window(), QPoint()), control.size()).adjusted(-5, -4, 5, 4))
            self.raise_()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            stroke(painter, theme().accent, 2.5)
            painter.drawRoundedRect(self.rect().adjusted(2, 2, -2, -2), 8, 8)


class Tour(QWidget):
    def __init__(self, window: QWidget, session: Session, actions: Actions, display: Display, saving: Saving) -> None:
        super().__init__()
        self._session, self._actions, self._display, self._saving = session, actions, display, saving
        self._awaited: tuple[Origin, int] | None = None
        self.ring = Ring(window)
        self._text = label(rich=True, name="lesson")
        self._back = button(tr("Back"), lambda: self.begin((display.lesson or 0) - 1), object_name="previous_lesson")
        self._next = button(tr("Next"), lambda: self.begin((display.lesson or 0) + 1), object_name="next_lesson")
        buttons = column(row(self._back, self._next), link(tr("End the tour"), self._end, object_name="end_tour"))
        styled(self, "note").setLayout(row(self._text, buttons, grow=self._text, margin=10))
        for number, lesson in enumerate(LESSONS):
            actions.tour_menu.addAction(f"{number + 1}. {tr(lesson.title)}", partial(self.begin, number))
        session.document.changed.connect(self._arrange)
        session.document.opened.connect(self._end)
        display.changed.connect(self._follow)
        self.hide()
        QTimer.singleShot(0, self, self._follow)

    def begin(self, number: int) -> None:
        lesson = LESSONS[number]
        origin = Origin.of_sample(lesson.sample)

        def read(job: Job) -> tuple[Table, Roles]:
            table = origin.read(GUESS, job.work)
            roles = origin.first_roles(table)
            if lesson.features:
                roles = roles.with_use(roles.features, False).with_use(map(table.find, lesson.features), True)
            return table, roles

        def start() -> None:
            self._awaited = origin, number
            self._session.document.open_as(origin, read, lesson.settings)

        # What was drawn because a lesson asked for it is not worth a question.
        if self._display.lesson is not None and self._session.document.is_sample:
            start()
        else:
            self._saving.guarded(start)

    def _follow(self) -> None:
        number = self._display.lesson
        self.setVisible(number is not None)
        self.ring.point_at("" if number is None else LESSONS[number].control)
        if number is not None:
            lesson = LESSONS[number]
            self._text.setText(f"<b>{number + 1}/{len(LESSONS)} · {tr(lesson.title)}</b><br>{tr(lesson.text)}")
            self._back.setEnabled(number > 0)
            self._next.setEnabled(number < len(LESSONS) - 1)

    def _end(self) -> None:
        if self._display.lesson is not None:
            self._display.change(lesson=None, true_proportions=True)

    def _arrange(self) -> None:
        if self._awaited and self._awaited[0] is self._session.document.origin:
            number, self._awaited = self._awaited[1], None
            lesson = LESSONS[number]
            views = {
                "page": lesson.page,
                "mode": lesson.mode,
                "tool": lesson.tool,
                "true_proportions": not lesson.features,
            }
            self._display.change(lesson=number, **views)
            self._session.selection.select_row(lesson.row)
            if lesson.row is not None and lesson.page == "explore":
                self._actions.zoom_in.trigger()


def welcome(preferences: Preferences, session: Session, tour: Tour, opening: Opening) -> QWidget:
    """On the first start, beside the scored sample rather than over it."""
    made = QWidget()
    if preferences.choice("welcomed") == "yes":
        made.hide()
        return made

    def dismiss() -> None:
        preferences.keep("welcomed", "yes")
        made.hide()

    def start(act: Callable[[], object]) -> None:
        dismiss()
        act()

    begin = styled(
        button(tr("Take the tour"), lambda: start(partial(tour.begin, 0)), object_name="take_tour"), "primary"
    )
    samples = gallery(
        ("digits", "moons", "penguins"),
        3,
        QSize(scaled(62), scaled(46)),
        lambda name: start(partial(opening.open_sample, name)),
    )
    close = link(tr("Close"), dismiss, object_name="close_welcome")
    made.setLayout(section(tr("New here?"), card(begin, samples, margin=10), beside=close))
    return made
