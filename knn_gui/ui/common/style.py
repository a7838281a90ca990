"""Dresses Qt's own widgets in the theme."""

from pathlib import Path

from PySide6.QtCore import QTemporaryDir
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from knn_gui.ui.common.icons import glyph_image
from knn_gui.ui.common.theme import Theme, blend, font, scaled, set_theme, theme

_folder: QTemporaryDir | None = None


def use_theme(colors: Theme, scale: float) -> str:
    """Returns the style sheet for the window."""
    set_theme(colors, scale)
    # Fusion obeys the palette on every platform.
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("fusion")
    QApplication.setPalette(_palette(colors))
    QApplication.setFont(font())
    return _style_sheet()


def _palette(colors: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colors.paper), QColor(colors.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    shades = {
        colors.ink: texts,
        colors.paper: (role.Base, role.ToolTipBase),
        colors.window: (role.AlternateBase,),
        colors.accent: (role.Highlight, role.Accent, role.Link, role.LinkVisited),
        colors.muted: (role.PlaceholderText,),
    }
    for color, roles in shades.items():
        for each in roles:
            palette.setColor(each, QColor(color))
    palette.setColor(role.HighlightedText, QColor(colors.on_accent))
    for each in (*texts, role.Highlight, role.Accent):
        palette.setColor(QPalette.ColorGroup.Disabled, each, blend(colors.ink, 0.4))
    return palette


def _image(name: str, color: str) -> str:
    """A style sheet takes its images from files."""
    global _folder
    _folder = _folder or QTemporaryDir()
    path = Path(_folder.path(), f"{name}-{color[1:]}.png")
    if not path.exists():
        glyph_image(name, QColor(color), 48).save(str(path))
    return f'url("{path.as_posix()}")'


def _style_sheet() -> str:
    t, s = theme(), scaled
    soft, hover, faint = blend(t.accent, 0.13).name(), blend(t.ink, 0.07).name(), blend(t.ink, 0.4).name()
    knob = 2 * s(7)
    return f"""
    QMainWindow::separator {{ background: {t.line}; width: 1px; height: 1px }}
    QMenuBar {{ background: {t.paper} }}
    QMenuBar::item {{ padding: 2px 9px }}
    QMenuBar::item:selected, QMenu::item:selected {{ background: {soft}; color: {t.ink} }}
    QMenu {{ background: {t.paper}; border: 1px solid {t.line}; padding: 4px; menu-scrollable: 1 }}
    QMenu::item {{ padding: {s(4)}px {s(20)}px {s(4)}px {s(8)}px }}
    QToolBar {{ background: {t.paper}; border: 0; border-bottom: 1px solid {t.line}; padding: 0 4px 2px }}
    QToolTip {{ background: {t.paper}; color: {t.ink}; border: 1px solid {t.line}; padding: 4px }}
    [role=page] {{ background: {t.paper} }}
    [role=card] {{ background: {t.paper}; border: 1px solid {t.line}; border-radius: 8px }}
    [role=lesson] {{ background: {t.paper}; border: 2px solid {t.accent}; border-radius: 8px }}
    [role=note] {{ background: {t.note}; border-radius: 6px }}
    [role=rule] {{ background: {t.line} }}
    [role=segments] {{ background: {hover}; border-radius: 8px }}
    QLabel[role=muted] {{ color: {t.muted} }}
    QLabel[role=task] {{ color: {t.accent} }}
    QLabel[role=done] {{ color: {t.good} }}
    QLabel[role=good], QLabel[role=bad], QLabel[role=doubt] {{ border-radius: {s(7)}px; padding: 1px {s(8)}px }}
    QLabel[role=doubt] {{ background: {t.note} }}
    QLabel[role=good] {{ color: {t.good}; background: {blend(t.good, 0.13).name()} }}
    QLabel[role=bad] {{ color: {t.bad}; background: {blend(t.bad, 0.13).name()} }}

    QPushButton, QComboBox, QAbstractSpinBox, QLineEdit {{
        background: {t.paper}; border: 1px solid {t.line}; border-radius: 6px;
        padding: 0 {s(7)}px; min-height: {s(24)}px
    }}
    QPlainTextEdit {{ background: {t.paper}; border: 1px solid {t.line}; border-radius: 6px }}
    QAbstractSpinBox {{ padding: 0 {s(4)}px }}
    QPushButton {{ padding: 0 {s(10)}px }}
    QPushButton:hover, QComboBox:hover, QAbstractSpinBox:hover {{ border-color: {faint} }}
    QPushButton:pressed {{ background: {hover} }}
    QPushButton:focus, QComboBox:focus, QAbstractSpinBox:focus, QLineEdit:focus, QPlainTextEdit:focus {{
        border-color: {t.accent}
    }}
    QPushButton:disabled, QComboBox:disabled, QAbstractSpinBox:disabled {{ background: {t.window}; color: {faint} }}
    QPushButton[role=primary] {{
        background: {t.accent}; color: {t.on_accent}; border-color: {t.accent}; font-weight: 600; min-height: {s(28)}px
    }}
    QPushButton[role=primary]:hover {{ background: {blend(t.accent, 0.88).name()} }}
    QPushButton[role=primary]:focus {{ border-color: {t.ink} }}
    QPushButton[role=primary]:disabled {{ background: {t.line}; border-color: {t.line}; color: {faint} }}
    QPushButton[role=link] {{ background: none; border: 0; padding: 0; min-height: {s(18)}px; color: {t.accent} }}
    QPushButton[role=link]:hover, QPushButton[role=link]:focus {{ text-decoration: underline }}
    QPushButton[role=link]:disabled {{ color: {faint} }}
    QPushButton[role=choice] {{ padding: 0 {s(2)}px; min-height: {s(22)}px }}
    QPushButton[role=field] {{ text-align: left; padding: 0 {s(7)}px }}
    QComboBox {{ combobox-popup: 0 }}
    QComboBox::drop-down {{ border: 0; width: {s(20)}px }}
    QComboBox::down-arrow, QPushButton::menu-indicator, QToolButton::menu-arrow {{
        image: {_image("caret-down", t.muted)}; width: {s(12)}px; height: {s(12)}px
    }}
    QPushButton::menu-indicator {{ subcontrol-position: center right; right: {s(4)}px }}
    QComboBox QAbstractItemView {{ background: {t.paper}; border: 1px solid {t.line}; outline: 0 }}

    QToolButton {{ border: 1px solid transparent; border-radius: 6px; padding: {s(3)}px {s(4)}px }}
    QToolButton:hover {{ background: {hover} }}
    QToolButton:focus {{ border-color: {t.accent} }}
    QToolButton::menu-indicator {{ image: none }}
    QToolButton[role=split] {{ padding-right: {s(14)}px }}
    QToolButton::menu-button {{ border: 0; border-radius: 6px; width: {s(16)}px }}
    QToolButton::menu-button:hover {{ background: {t.line} }}
    QToolButton:checked {{ background: {soft} }}
    QToolButton[role=tab] {{ padding: {s(4)}px {s(9)}px; font-weight: 500 }}
    QToolButton[role=tab]:checked {{ color: {t.accent} }}
    QToolButton[role=segment] {{ color: {t.muted}; padding: {s(2)}px {s(4)}px }}
    QToolButton[role=segment]:checked {{ background: {t.paper}; border-color: {t.line}; color: {t.ink} }}
    QToolButton[role=segment]:focus {{ border-color: {t.accent} }}
    QToolButton:disabled {{ color: {faint} }}

    QSlider {{ min-height: {knob + 4}px }}
    QSlider::groove:horizontal {{ height: 4px; background: {t.line}; border-radius: 2px }}
    QSlider::sub-page:horizontal {{ background: {t.accent}; border-radius: 2px }}
    QSlider::handle:horizontal {{
        background: {t.paper}; border: 2px solid {t.accent}; width: {knob - 4}px; margin: -{knob // 2 - 2}px 0;
        border-radius: {knob // 2}px
    }}
    QSlider::handle:horizontal:focus, QSlider::handle:horizontal:hover {{ background: {soft} }}
    QSlider::sub-page:horizontal:disabled, QSlider[role=blank]::sub-page:horizontal {{ background: {t.line} }}
    QSlider::handle:horizontal:disabled, QSlider[role=blank]::handle:horizontal {{ border-color: {t.line} }}
    QProgressBar {{ background: {t.line}; border: 0; border-radius: 2px }}
    QProgressBar::chunk {{ background: {t.accent}; border-radius: 2px }}
    QCheckBox::indicator, QTreeView::indicator, QListView::indicator {{
        width: {s(13)}px; height: {s(13)}px; border: 1px solid {faint}; border-radius: 3px; background: {t.paper}
    }}
    QCheckBox::indicator:checked, QTreeView::indicator:checked, QListView::indicator:checked {{
        background: {t.accent}; border-color: {t.accent}; image: {_image("check-bold", t.on_accent)}
    }}
    QCheckBox::indicator:focus {{ border-color: {t.ink} }}

    QTableView, QTreeView, QListView {{
        background: {t.paper}; border: 1px solid {t.line}; selection-background-color: {soft}; selection-color: {t.ink}
    }}
    QHeaderView {{ background: {t.paper} }}
    QHeaderView::section, QTableCornerButton::section {{
        background: {t.paper}; color: {t.muted}; border: 0; border-bottom: 1px solid {t.line}; padding: 3px 5px
    }}
    QHeaderView::up-arrow, QHeaderView::down-arrow {{ width: 0 }}
    QScrollBar {{ background: transparent; width: 9px; height: 9px }}
    QScrollBar::handle {{ background: {blend(t.ink, 0.25).name()}; border-radius: 3px; margin: 1px }}
    QScrollBar::handle:vertical {{ min-height: 24px }}
    QScrollBar::handle:horizontal {{ min-width: 24px }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0 }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none }}
    """
