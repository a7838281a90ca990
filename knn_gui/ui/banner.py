"""Messages and the progress of reading and writing, in place above the scatter."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.common.layouts import row
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.widgets import button, label, progress_bar, tinted

NEWS_MS = 6000
PATIENCE_MS = 300


class Banner(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._text = label()
        self._text.setObjectName("message")
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._remedy: Callable[[], object] | None = None
        self._remedy_button = button("", self._apply_remedy, object_name="remedy")
        self.lasting = False
        self._expiry = QTimer(self, singleShot=True, interval=NEWS_MS)
        self._expiry.timeout.connect(self.hide)
        self.setLayout(row(self._text, self._remedy_button, button(tr("Close"), self.hide), grow=self._text, margin=5))
        self.hide()

    @property
    def text(self) -> str:
        return "" if self.isHidden() else self._text.text()

    def tell(self, text: str) -> None:
        """Good news, which goes away by itself."""
        self._show(text, blend(theme().good, 0.18), None, False)
        self._expiry.start()

    def warn(self, text: str, remedy: tuple[str, Callable[[], object]] | None = None, lasting: bool = False) -> None:
        """It stays until the next change that works, or if `lasting` until it is closed."""
        self._show(text, blend(theme().bad, 0.18), remedy, lasting)

    def move_on(self) -> None:
        if not self.lasting and not self._expiry.isActive():
            self.hide()

    def _show(self, text: str, color: QColor, remedy: tuple[str, Callable[[], object]] | None, lasting: bool) -> None:
        self._expiry.stop()
        self._text.setText(text)
        title, self._remedy = remedy or ("", None)
        self._remedy_button.setText(title)
        self._remedy_button.setAccessibleName(title)
        self._remedy_button.setVisible(remedy is not None)
        self.lasting = lasting
        tinted(self, color)
        self.show()

    def _apply_remedy(self) -> None:
        if self._remedy:
            self._remedy()


class Transfers(QWidget):
    """Shows itself only once a file has kept the user waiting."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        document = session.document
        self._lanes = {
            document.loading: tr("Reading the file…"),
            document.rebuilding: tr("Preparing the columns…"),
            document.saving: tr("Saving the project…"),
            session.exporter.lane: tr("Writing the file…"),
        }
        self._text, self._bar = label(wrap=False), progress_bar(tr("Progress"))
        self._bar.setMinimumWidth(scaled(60))
        stop = button(tr("Stop"), self._stop, object_name="stop_transfer")
        self.setLayout(row(self._text, self._bar, stop, grow=self._bar, margin=5))
        tinted(self, theme().note)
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
        self._text.setText(self._lanes[lane])
        self._bar.setValue(round(100 * lane.progress))
        if self.isHidden() and not self._patience.isActive():
            self._patience.start()

    def _stop(self) -> None:
        for lane in self._lanes:
            if lane.busy:
                lane.stop()
                return
