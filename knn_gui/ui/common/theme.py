"""The colors and sizes of both themes, in one place. Widgets read the current ones when they are built."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication

from knn_gui.language import later

THEME_TITLES = {"system": later("As the system"), "light": later("Light"), "dark": later("Dark")}
LARGE_TEXT, PRESENTED_TEXT = 1.25, 1.5


@dataclass(frozen=True)
class Theme:
    dark: bool
    window: str  # behind the docks
    paper: str
    ink: str
    muted: str
    line: str
    accent: str
    on_accent: str
    good: str
    bad: str
    note: str


LIGHT = Theme(
    dark=False,
    window="#f3f4f8",
    paper="#ffffff",
    ink="#1b1e28",
    muted="#626a7d",
    line="#dcdfe8",
    accent="#4f46e5",
    on_accent="#ffffff",
    good="#13734a",
    bad="#bd2a20",
    note="#fdf4d9",
)
DARK = Theme(
    dark=True,
    window="#14161c",
    paper="#1e2029",
    ink="#e9ebf2",
    muted="#a0a7b9",
    line="#383c4b",
    accent="#9d98ff",
    on_accent="#14161c",
    good="#6bd0a0",
    bad="#ff8f85",
    note="#3b3520",
)


class Size(Enum):
    """Of type, in pixels."""

    SMALL = 12
    BODY = 13
    TITLE = 20
    FIGURE = 28


_current = LIGHT
_scale = 1.0


def theme() -> Theme:
    return _current


def scaled(pixels: float) -> int:
    """A length that grows with the text."""
    return round(pixels * _scale)


def font(size: Size = Size.BODY, strong: bool = False) -> QFont:
    return QFont(_font(scaled(size.value), strong))


@cache
def _font(pixels: int, strong: bool) -> QFont:
    """Kept, since a chart asks for one with every word that it writes."""
    made = QFont()
    made.setFamilies(["Inter", QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont).family()])
    made.setPixelSize(pixels)
    made.setWeight(QFont.Weight.DemiBold if strong else QFont.Weight.Normal)
    return made


def blend(color: str | QColor, share: float) -> QColor:
    """That share of the color, on paper."""
    ours, paper = QColor(color), QColor(_current.paper)
    channels = ((ours.red(), paper.red()), (ours.green(), paper.green()), (ours.blue(), paper.blue()))
    return QColor(*(round(share * one + (1 - share) * other) for one, other in channels))


def see_through(color: str | QColor, opacity: float) -> QColor:
    made = QColor(color)
    made.setAlphaF(opacity)
    return made


def choose_theme(choice: str) -> Theme:
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return DARK if choice == "dark" or (choice != "light" and system_is_dark) else LIGHT


def set_theme(colors: Theme, scale: float) -> None:
    global _current, _scale
    _current, _scale = colors, scale


@contextmanager
def on_white_paper() -> Iterator[None]:
    """For a chart that is made and drawn for print, whatever the window looks like."""
    before = _current, _scale
    set_theme(LIGHT, 1.0)
    try:
        yield
    finally:
        set_theme(*before)
