"""Messages and the progress of reading and writing, in place above the page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.common.layouts import row
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.widgets import button, label, link, progress_bar, styled
from knn_gui.ui.common.words import time_left

Remedy = tuple[str, Callable[[], object]]
NEWS_MS = 6000
PATIENCE_MS = 300


class Banner(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._text = label()
        self._text.setObjectName("message")
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._remedies: list[Remedy] = []
        self._buttons = [
            button("", partial(self._apply, at), object_name=name) for at, name in enumerate(("remedy", "other_remedy"))
        ]
        self.lasting, self._color = False, QColor()
        self._expiry = QTimer(self, singleShot=True, interval=NEWS_MS)
        self._expiry.timeout.connect(self.hide)
        self.setLayout(row(self._text, *self._buttons, link(tr("Close"), self.hide), grow=self._text, margin=8))
        self.hide()

    @property
    def text(self) -> str:
        return "" if self.isHidden() else self._text.text()

    def tell(self, text: str) -> None:
        """Good news, which goes away by itself."""
        self._show(text, blend(theme().good, 0.14), [], False)
        self._expiry.start()

    def warn(self, text: str, remedy: Remedy | None = None, lasting: bool = False, other: Remedy | None = None) -> None:
        """It stays until the next change that works, or if `lasting` until it is closed."""
        self._show(text, blend(theme().bad, 0.14), [*filter(None, (remedy, other))], lasting)

    def move_on(self) -> None:
        if not self.lasting and not self._expiry.isActive():
            self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._color)

    def _show(self, text: str, color: QColor, remedies: list[Remedy], lasting: bool) -> None:
        self._expiry.stop()
        self._text.setText(text)
        self._remedies, self._color, self.lasting = remedies, color, lasting
        for at, each in enumerate(self._buttons):
            each.setVisible(at < len(remedies))
            each.setText(remedies[at][0] if at < len(remedies) else "")
            each.setAccessibleName(each.text())
        self.update()
        self.show()

    def _apply(self, at: int) -> None:
        self.hide()
        self._remedies[at][1]()


class Transfers(QWidget):
    """Shows itself only once a file has kept the user waiting."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        document = session.document
        self._lanes = {
            document.loading: tr("Reading the file…"),
            document.rebuilding: tr("Preparing the data…"),
            document.saving: tr("Saving the project…"),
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
