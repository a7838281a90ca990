"""Labels, buttons, cards and other small widgets, each with its accessible name and tooltip."""

from collections.abc import Callable, Mapping
from html import escape
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QCheckBox,
    QFrame,
    QLabel,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from knn_gui.language import tr
from knn_gui.ui.common.icons import icon
from knn_gui.ui.common.layouts import Part, column, row
from knn_gui.ui.common.theme import Size, font, scaled, see_through, theme
from knn_gui.ui.common.words import tooltip, whole_names

Widget = TypeVar("Widget", bound=QWidget)


def described(widget: Widget, name: str, tip: str = "", object_name: str = "") -> Widget:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(tooltip(tip))
    widget.setObjectName(object_name)
    return widget


def styled(widget: Widget, role: str) -> Widget:
    """The style sheet knows the roles."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)
    return widget


class _Label(QLabel):
    """Unless it has a tooltip of its own, that gives in full the names that its text shortens."""

    _names = ""

    def setText(self, text: str) -> None:
        super().setText(text)
        if (names := whole_names(text)) != self._names and self.toolTip() == self._names:
            self._names = names
            self.setToolTip(names)


def label(
    text: str = "", *, muted: bool = False, rich: bool = False, wrap: bool = True, strong: bool = False, name: str = ""
) -> QLabel:
    """Plain text unless `rich`, in which case the caller escapes the user's words. Muted text is small."""
    made = _Label()
    made.setText(text)
    made.setObjectName(name)
    made.setTextFormat(Qt.TextFormat.RichText if rich else Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    made.setFont(font(Size.SMALL if muted else Size.BODY, strong))
    if wrap:
        made.setMinimumWidth(1)  # One long word must not widen the window.
    return styled(made, "muted") if muted else made


def show_text(target: QLabel, text: str) -> None:
    target.setText(text)
    target.setVisible(bool(text))


def large_figure(text: str) -> str:
    """As rich text."""
    return f"<span style='font-size:{scaled(Size.FIGURE.value)}px; font-weight:700'>{escape(text)}</span>"


def heading(text: str) -> QLabel:
    return label(text.upper(), muted=True, strong=True, wrap=False)


def rule() -> QWidget:
    made = styled(QWidget(), "rule")
    made.setFixedHeight(1)
    return made


def card(*parts: Part, role: str = "card", margin: int = 12) -> QFrame:
    made = styled(QFrame(), role)
    made.setLayout(column(*parts, margin=margin))
    return made


def section(title: str, *parts: Part, beside: QWidget | None = None) -> QBoxLayout:
    return column(row(heading(title), None, *filter(None, [beside])), *parts)


def button(text: str, clicked: Callable[[], object], tip: str = "", object_name: str = "") -> QPushButton:
    made = described(QPushButton(text.replace("&", "&&")), text, tip, object_name)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: clicked())
    return made


def as_link(made: QPushButton) -> QPushButton:
    made.setFont(font(Size.SMALL))
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return styled(made, "link")


def link(text: str, clicked: Callable[[], object], tip: str = "", object_name: str = "") -> QPushButton:
    return as_link(button(text, clicked, tip, object_name))


class More(QPushButton):
    """A link that shows and hides the rare options."""

    def __init__(self, rare: QWidget, object_name: str) -> None:
        super().__init__(tr("More"))
        as_link(described(self, tr("More"), "", object_name)).setCheckable(True)
        self._rare = rare
        rare.hide()
        self.toggled.connect(self._disclose)

    def _disclose(self, shown: bool) -> None:
        self.setText(tr("Less") if shown else tr("More"))
        self._rare.setVisible(shown)


class LinkText(_Label):
    """A small sentence with links in it. It hides itself when there are none."""

    def __init__(self, object_name: str, clicked: Callable[[str], object]) -> None:
        super().__init__()
        self.setObjectName(object_name)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setWordWrap(True)
        self.setMinimumWidth(1)
        self.setFont(font(Size.SMALL))
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.linkActivated.connect(clicked)
        self.hide()

    def show_links(self, links: Mapping[str, str], before: str = "", between: str = "", sentence: str = "") -> None:
        """They follow `before`, inside a `sentence` with the field {links} if one is given. All else is plain text."""
        anchors = (
            f"<a href='{key}' style='text-decoration:none; white-space:nowrap'>{escape(title)}</a>"
            for key, title in links.items()
        )
        listed = between.join(anchors)
        text = f"{escape(before)} {tr(sentence, links=listed) if sentence else listed}"
        show_text(self, text.strip() if links else "")


class _Proxy(QObject):
    """Makes a button stand for an action. PySide leaks a little with each connection straight to a slot of Qt's."""

    def __init__(self, button: QAbstractButton, action: QAction) -> None:
        super().__init__(button)
        self._button, self._action = button, action
        action.enabledChanged.connect(self._follow)
        button.clicked.connect(self._trigger)
        self._follow()

    def _follow(self) -> None:
        self._button.setEnabled(self._action.isEnabled())

    def _trigger(self) -> None:
        self._action.trigger()


class ActionButton(QPushButton):
    """Does what a menu's action does, and is enabled when that is."""

    def __init__(self, action: QAction, text: str, object_name: str = "") -> None:
        super().__init__(text)
        described(self, text, action.statusTip(), object_name)
        self.setAutoDefault(False)
        _Proxy(self, action)


def tool_button(name: str, glyph: str = "", text: str = "", tip: str = "", object_name: str = "") -> QToolButton:
    made = described(QToolButton(), name, tip or ("" if text else name), object_name)
    made.setText(text)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if glyph:
        made.setIcon(icon(glyph))
        made.setIconSize(QSize(scaled(16), scaled(16)))
    both = Qt.ToolButtonStyle.ToolButtonTextBesideIcon
    alone = Qt.ToolButtonStyle.ToolButtonTextOnly if text else Qt.ToolButtonStyle.ToolButtonIconOnly
    made.setToolButtonStyle(both if glyph and text else alone)
    return made


def action_tool(action: QAction, glyph: str, text: str = "", object_name: str = "") -> QToolButton:
    made = tool_button(action.text(), glyph, text, action.statusTip(), object_name)
    _Proxy(made, action)
    return made


class Segments(QFrame):
    """Buttons of which one is down."""

    chosen = Signal(object)

    def __init__(self, buttons: Mapping[Any, QToolButton], tabs: bool = False) -> None:
        super().__init__()
        self.buttons = dict(buttons)
        for key, each in self.buttons.items():
            styled(each, "tab" if tabs else "segment").setCheckable(True)
            each.setAutoExclusive(True)
            each.clicked.connect(lambda _=False, key=key: self.chosen.emit(key))
        layout = row(*self.buttons.values(), margin=2)
        layout.setSpacing(4 if tabs else 0)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        styled(self, "" if tabs else "segments").setLayout(layout)

    def show_value(self, key: object) -> None:
        self.buttons[key].setChecked(True)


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
    bar.setFixedHeight(4)
    bar.setValue(0)
    return bar


class Veil(QWidget):
    """Pales a result that no longer matches the controls. The short delay keeps quick updates from flickering."""

    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setGeometry(0, 0, 16_000, 16_000)
        self.hide()
        self._delay = QTimer(self, singleShot=True, interval=150)
        self._delay.timeout.connect(self.show)

    def set_stale(self, stale: bool) -> None:
        if not stale:
            self._delay.stop()
            self.hide()
        elif self.isHidden() and not self._delay.isActive():
            self.raise_()
            self._delay.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), see_through(theme().paper, 0.62))
