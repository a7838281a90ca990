"""Messages and the progress of reading and writing, in place below the page."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.widgets import button, label, link, progress_bar, styled
from knn_gui.ui.common.words import time_left

Remedy = tuple[str, Callable[[], object]]
NEWS_MS = 6000
PATIENCE_MS = 300


class _Strip(QWidget):
    """One message, with a button for each remedy."""

    def __init__(self, name: str, is_good: bool = False) -> None:
        super().__init__()
        self.setObjectName(f"{name}_message")
        self.words = label()
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._is_good = is_good
        self._remedies: Sequence[Remedy] = ()
        self._buttons = [
            button("", partial(self._apply, at), object_name=name) for at, name in enumerate(("remedy", "other_remedy"))
        ]
        for each in self._buttons:  # A click leaves the keys where they are, since the button is about to go.
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(row(self.words, *self._buttons, link(tr("Close"), self.hide), grow=self.words, margin=8))
        self.hide()

    def say(self, text: str, remedies: Sequence[Remedy] = ()) -> None:
        self.words.setText(text)
        self._remedies = remedies
        for at, each in enumerate(self._buttons):
            each.setVisible(at < len(remedies))
            each.setText(remedies[at][0] if at < len(remedies) else "")
            each.setAccessibleName(each.text())
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), blend(theme().good if self._is_good else theme().bad, 0.14))

    def _apply(self, at: int) -> None:
        self._remedies[at][1]()


class Banner(QWidget):
    """The latest news, the latest warning, and the messages that stand until they are dealt with."""

    def __init__(self) -> None:
        super().__init__()
        self._news, self._warning = _Strip("news", is_good=True), _Strip("warning")
        self._standing: dict[str, _Strip] = {}
        self._expiry = QTimer(self, singleShot=True, interval=NEWS_MS)
        self._expiry.timeout.connect(self._news.hide)
        self._strips = column(self._warning, self._news)
        self._strips.setSpacing(1)
        self.setLayout(self._strips)

    @property
    def text(self) -> str:
        strips = (*self._standing.values(), self._warning, self._news)
        return " ".join(strip.words.text() for strip in strips if not strip.isHidden())

    def tell(self, text: str, keep_warning: bool = False) -> None:
        """Good news, which goes away by itself."""
        if not keep_warning:
            self.move_on()
        self._news.say(text)
        self._expiry.start()

    def warn(self, text: str, remedy: Remedy | None = None) -> None:
        """It stays until the next change that works, or until its remedy is used."""
        self._news.hide()
        self._warning.say(text, [(remedy[0], partial(self._use, remedy[1]))] if remedy else [])

    def move_on(self) -> None:
        self._warning.hide()

    def stand(self, subject: str, text: str, *remedies: Remedy, is_good: bool = False) -> None:
        """It stays until it is withdrawn or closed. Once closed, it comes back only with other words."""
        if subject not in self._standing:
            self._standing[subject] = _Strip(subject, is_good)
            self._strips.insertWidget(len(self._standing) - 1, self._standing[subject])
        if text != self._standing[subject].words.text():
            self._standing[subject].say(text, remedies)

    def withdraw(self, subject: str) -> None:
        if strip := self._standing.get(subject):
            strip.words.clear()
            strip.hide()

    def _use(self, remedy: Callable[[], object]) -> None:
        self.move_on()
        remedy()


class Transfers(QWidget):
    """Shows itself only once a file has kept the user waiting."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        document = session.document
        self._lanes = {
            document.loading: tr("Reading the file…"),
            document.history.lane: tr("Preparing the data…"),
            session.saver.lane: tr("Saving the project…"),
            session.exporter.lane: tr("Writing the file…"),
        }
        self._text, self._bar = label(wrap=False), progress_bar(tr("Progress"))
        self._bar.setMinimumWidth(scaled(60))
        stop = button(tr("Stop"), self._stop, object_name="stop_transfer")
        self.setLayout(row(self._text, self._bar, stop, grow=self._bar, margin=5))
        styled(self, "note")
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self.show)
        for lane in self._lanes:
            lane.changed.connect(self._follow)
        self.hide()
        self._follow()

    def _follow(self) -> None:
        lane = next((lane for lane in self._lanes if lane.busy), None)
        if lane is None:
            self._patience.stop()
            self.hide()
            return
        self._text.setText(f"{self._lanes[lane]} {time_left(lane)}")
        self._bar.setValue(round(100 * lane.progress))
        if self.isHidden() and not self._patience.isActive():
            self._patience.start()

    def _stop(self) -> None:
        for lane in self._lanes:
            if lane.busy:
                lane.stop()
                return
