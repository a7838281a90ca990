"""The light and the dark theme. Widgets read the current one when they are built."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from knn_gui.language import later

THEME_TITLES = {"system": later("As the system"), "light": later("Light"), "dark": later("Dark")}
LARGE_TEXT = 1.3


@dataclass(frozen=True)
class Theme:
    dark: bool
    window: str
    paper: str
    button: str
    ink: str
    muted: str
    grid: str
    accent: str
    good: str
    bad: str
    learned: str
    note: str


LIGHT = Theme(
    dark=False,
    window="#f1f2f4",
    paper="#ffffff",
    button="#f7f7f8",
    ink="#1b1e23",
    muted="#5d646e",
    grid="#dcdfe4",
    accent="#1c68b8",
    good="#1a7a45",
    bad="#c0281e",
    learned="#7a35a8",
    note="#fdf3d3",
)
DARK = Theme(
    dark=True,
    window="#2a2d32",
    paper="#1b1d21",
    button="#3b3f46",
    ink="#e8eaed",
    muted="#a4abb5",
    grid="#3d424a",
    accent="#6cb0f5",
    good="#6bd099",
    bad="#ff8a80",
    learned="#cc9cf0",
    note="#4a4020",
)

_current = LIGHT
_scale = 1.0


def theme() -> Theme:
    return _current


def scaled(pixels: float) -> int:
    """A length that grows with the text."""
    return round(pixels * _scale)


def blend(color: str | QColor, share: float) -> QColor:
    """That share of the color, on paper."""
    ours, paper = QColor(color), QColor(_current.paper)
    channels = ((ours.red(), paper.red()), (ours.green(), paper.green()), (ours.blue(), paper.blue()))
    return QColor(*(round(share * one + (1 - share) * other) for one, other in channels))


def use_theme(choice: str, large_text: bool) -> None:
    global _current, _scale
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _current = DARK if choice == "dark" or (choice != "light" and system_is_dark) else LIGHT
    _scale = LARGE_TEXT if large_text else 1.0
    # Fusion obeys the palette on every platform.
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("fusion")
    palette = _palette(_current)
    QApplication.setPalette(palette)
    # Fusion outlines a tick box in a darker shade of the window, which would vanish in the dark.
    if _current.dark:
        palette.setColor(QPalette.ColorRole.Window, QColor(_current.muted))
    for kind in ("QCheckBox", "QListWidget", "QTreeView"):
        QApplication.setPalette(palette, kind)  # type: ignore[arg-type]  # The stub wants bytes; Qt takes a str.
    font = QFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont))
    font.setPointSizeF(font.pointSizeF() * _scale)
    QApplication.setFont(font)


def _palette(colors: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colors.button), QColor(colors.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    shades = {
        colors.ink: texts,
        colors.paper: (role.Base, role.ToolTipBase, role.HighlightedText),
        colors.window: (role.AlternateBase,),
        colors.accent: (role.Highlight, role.Accent, role.Link, role.LinkVisited),
        colors.muted: (role.PlaceholderText,),
    }
    for color, roles in shades.items():
        for each in roles:
            palette.setColor(each, QColor(color))
    disabled = QPalette.ColorGroup.Disabled
    for each in (*texts, role.Highlight, role.Accent):
        palette.setColor(disabled, each, blend(colors.ink, 0.42))
    palette.setColor(disabled, role.Base, QColor(colors.window))
    return palette
