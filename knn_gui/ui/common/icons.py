"""The icons in resources/icons, in the theme's colors."""

from functools import cache
from importlib.resources import files

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QIcon, QImage, QImageReader, QPainter, QPixmap

from knn_gui.ui.common.theme import Theme, blend, scaled, theme


def icon_path(name: str) -> str:
    return str(files("knn_gui.resources") / "icons" / f"{name}.svg")


def glyph_image(name: str, color: QColor, side: int) -> QImage:
    reader = QImageReader(icon_path(name))
    reader.setScaledSize(QSize(side, side))
    image = reader.read()
    with QPainter(image) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(image.rect(), color)
    return image


def icon(name: str, checked: str = "") -> QIcon:
    return _icon(name, checked, theme(), 2 * scaled(16))


@cache
def _icon(name: str, checked: str, colors: Theme, side: int) -> QIcon:
    made, states = QIcon(), {QIcon.State.Off: name} | ({QIcon.State.On: checked} if checked else {})
    for state, glyph in states.items():
        for mode, color in ((QIcon.Mode.Normal, QColor(colors.ink)), (QIcon.Mode.Disabled, blend(colors.ink, 0.3))):
            made.addPixmap(QPixmap.fromImage(glyph_image(glyph, color, side)), mode, state)
    return made
