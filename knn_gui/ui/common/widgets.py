"""Labels, buttons and other small widgets, each with its accessible name and tooltip."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QCheckBox,
    QLabel,
    QProgressBar,
    QPushButton,
    QWidget,
)

from knn_gui.ui.common.theme import scaled, theme
from knn_gui.ui.common.words import tooltip

Widget = TypeVar("Widget", bound=QWidget)


def described(widget: Widget, name: str, tip: str = "", object_name: str = "") -> Widget:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(tooltip(tip))
    widget.setObjectName(object_name)
    return widget


def label(text: str = "", *, muted: bool = False, rich: bool = False, wrap: bool = True) -> QLabel:
    """Plain text unless `rich`, in which case the caller escapes the user's words."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.RichText if rich else Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    if wrap:
        made.setMinimumWidth(1)  # One long word must not widen the window.
    if muted:
        made.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return made


def show_text(target: QLabel, text: str) -> None:
    target.setText(text)
    target.setVisible(bool(text))


def button(text: str, clicked: Callable[[], object], tip: str = "", object_name: str = "") -> QPushButton:
    made = described(QPushButton(text), text, tip, object_name)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: clicked())
    return made


class ActionButton(QPushButton):
    """Does what a menu's action does, and is enabled when that is."""

    def __init__(self, action: QAction, text: str, object_name: str = "") -> None:
        super().__init__(text)
        described(self, text, action.statusTip(), object_name)
        self.setEnabled(action.isEnabled())
        action.enabledChanged.connect(self.setEnabled)
        self.clicked.connect(action.trigger)


def check_box(text: str, clicked: Callable[[bool], object], tip: str = "", object_name: str = "") -> QCheckBox:
    made = described(QCheckBox(text), text, tip, object_name)
    made.clicked.connect(lambda: clicked(made.isChecked()))
    return made


class _QuietBar(QProgressBar):
    def setValue(self, value: int) -> None:
        """Qt's own repaints the window on the spot, 3D view included. This waits for the next frame."""
        if value != self.value():
            self.setUpdatesEnabled(False)
            super().setValue(value)
            self.setUpdatesEnabled(True)


def progress_bar(name: str) -> QProgressBar:
    bar = described(_QuietBar(), name)
    bar.setTextVisible(False)
    bar.setFixedHeight(scaled(8))
    bar.setValue(0)
    return bar


def tinted(widget: QWidget, color: QColor | str) -> None:
    palette = widget.palette()
    palette.setColor(QPalette.ColorRole.Window, QColor(color))
    widget.setPalette(palette)
    widget.setAutoFillBackground(True)


class Veil(QWidget):
    """Pales a result that no longer matches the controls. The short delay keeps quick updates from flickering."""

    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setGeometry(0, 0, 16_000, 16_000)
        self.hide()
        self._delay = QTimer(self, singleShot=True, interval=120)
        self._delay.timeout.connect(self.show)

    def set_stale(self, stale: bool) -> None:
        if not stale:
            self._delay.stop()
            self.hide()
        elif self.isHidden() and not self._delay.isActive():
            self.raise_()
            self._delay.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        color = QColor(theme().window)
        color.setAlphaF(0.62)
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), color)
