"""The icons in resources/icons, in the theme's colors."""

from importlib.resources import files

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QIcon, QImage, QImageReader, QPainter, QPixmap

from knn_gui.ui.common.theme import blend, scaled, theme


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
    made = QIcon()
    for state, glyph in ((QIcon.State.Off, name), (QIcon.State.On, checked or name)):
        for mode, color in ((QIcon.Mode.Normal, QColor(theme().ink)), (QIcon.Mode.Disabled, blend(theme().ink, 0.3))):
            made.addPixmap(QPixmap.fromImage(glyph_image(glyph, color, 2 * scaled(16))), mode, state)
    return made
