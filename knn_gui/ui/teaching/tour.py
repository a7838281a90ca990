"""The tour: each lesson sets the window up with one click, says what to do, and rings the control that it names."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractSpinBox, QWidget

from knn_gui.data.roles import Roles
from knn_gui.data.table import GUESS, Table
from knn_gui.language import later, tr
from knn_gui.learning.scoring.score import Score
from knn_gui.session import Session
from knn_gui.session.document.origin import Origin
from knn_gui.session.jobs.lanes import Job
from knn_gui.ui.charts.figure import stroke
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.commands.saving import Saving
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.theme import Size, font, theme
from knn_gui.ui.common.widgets import button, card, label, link, styled
from knn_gui.ui.common.words import loss_words
from knn_gui.ui.scatter.display import Display
from knn_gui.ui.teaching.lessons import LESSONS, Lesson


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
        control = self.window().findChild(QWidget, self._name) if self._name else None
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


class Tour(Panel):
    """The lesson's card."""

    def __init__(self, window: QWidget, session: Session, actions: Actions, display: Display, saving: Saving) -> None:
        signals = display.changed, session.document.changed, session.selection.changed, session.scorer.changed
        super().__init__(session, *signals, even_hidden=True)
        self._display, self._saving = display, saving
        self._awaited: tuple[Origin, int] | None = None
        self.ring = Ring(window)

        self._place = label(muted=True, name="lesson_number")
        self._title, self._text = label(strong=True, name="lesson_title"), label(name="lesson")
        self._text.setFont(font(Size.SMALL if display.presenting else Size.BODY))
        self._task = label(strong=True, name="lesson_task")
        self._back = button(tr("Back"), lambda: self._step(-1), object_name="previous_lesson")
        self._next = button(tr("Next"), lambda: self._step(1), object_name="next_lesson")
        for each in (self._back, self._next):  # A click leaves the keys where they are, since either may go.
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        top = row(self._place, link(tr("End the tour"), self._end, object_name="end_tour"), grow=self._place)
        content = card(top, self._title, self._text, self._task, row(self._back, None, self._next), role="lesson")
        self.setLayout(column(content))
        self.setContentsMargins(14, 0, 14, 10)

        for number, lesson in enumerate(LESSONS):
            actions.tour_menu.addAction(f"{number + 1}. {tr(lesson.title)}", partial(self.begin, number))
        session.document.changed.connect(self._arrange)
        session.document.opened.connect(self._end)
        self.hide()

    def begin(self, number: int) -> None:
        lesson, document = LESSONS[number], self.session.document
        origin = replace(lesson.origin)  # a new one, by which its arrival is told from any other

        def read(job: Job) -> tuple[Table, Roles]:
            table, roles = origin.first_roles(origin.read(GUESS, job.work))
            if lesson.features:
                roles = roles.with_use(roles.features, False).with_use(map(table.find, lesson.features), True)
            return table, roles

        def start() -> None:
            self._awaited = origin, number
            document.open_as(origin, read, lesson.settings, lesson.validation)

        self._saving.guarded(start)

    def refresh(self) -> None:
        number = self._display.lesson
        self.setVisible(number is not None)
        if number is None:
            self.ring.point_at("")
            return
        lesson, is_last = LESSONS[number], number == len(LESSONS) - 1
        is_done = bool(lesson.is_done(self.session))
        self.ring.point_at("" if is_done else lesson.control)
        self._place.setText(tr("Lesson {number} of {count}", number=number + 1, count=len(LESSONS)))
        self._title.setText(tr(lesson.title))
        self._text.setText(tr(lesson.text))
        results = self.session.scorer.current
        if not is_done:
            styled(self._task, "task").setText(tr(lesson.task))
            if results and self._display.first_error is None:
                self._display.first_error = results.score.cost
        elif results:
            styled(self._task, "done").setText(f"✓ {self._outcome(lesson, results.score)}")
        self._back.setEnabled(number > 0)
        styled(self._next, "primary" if is_done else "again").setText(tr("Finish") if is_last else tr("Next"))

    def _outcome(self, lesson: Lesson, score: Score) -> str:
        """What the task did to the score, as it was measured, unless the lesson is about something else."""
        if lesson.outcome or (first := self._display.first_error) is None:
            return tr(lesson.outcome or lesson.task)
        words = (
            later("The average miss went from {before} to {now}.")
            if score.misses
            else later("The error went from {before} to {now}.")
        )
        return tr(words, before=loss_words(first, score.loss), now=loss_words(score.cost, score.loss))

    def _step(self, by: int) -> None:
        number = (self._display.lesson or 0) + by
        if number < len(LESSONS):
            self.begin(number)
        else:
            self._end()

    def _end(self) -> None:
        if self._display.lesson is not None:
            self._display.change(lesson=None, true_proportions=True)

    def _arrange(self) -> None:
        if self._awaited and self._awaited[0] is self.session.document.origin:
            number, self._awaited = self._awaited[1], None
            lesson = LESSONS[number]
            mode = {"learn_mode" if lesson.page == "learn" else "mode": lesson.mode}
            self._display.change(
                lesson=number, first_error=None, page=lesson.page, true_proportions=not lesson.features, **mode
            )
            self.session.selection.select_row(lesson.row)
