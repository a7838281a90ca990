"""Icons from the Phosphor font that QtAwesome ships. Importing that package would load a dozen more fonts."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QImage, QPainter, QPixmap

from knn_gui.ui.common.theme import blend, scaled, theme


@cache
def _phosphor() -> tuple[str, dict[str, str]]:
    package = find_spec("qtawesome")
    assert package is not None and package.submodule_search_locations
    folder = Path(package.submodule_search_locations[0], "fonts")
    number = QFontDatabase.addApplicationFont(str(next(folder.glob("phosphor*.ttf"))))
    codes = json.loads(next(folder.glob("phosphor*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(number)[0], codes


def glyph_image(name: str, color: QColor, side: int) -> QImage:
    family, codes = _phosphor()
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    glyphs = QFont(family)
    glyphs.setPixelSize(side)
    glyphs.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    with QPainter(image) as painter:
        painter.setFont(glyphs)
        painter.setPen(color)
        painter.drawText(image.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
    return image


def icon(name: str, checked: str = "") -> QIcon:
    made = QIcon()
    for state, glyph in ((QIcon.State.Off, name), (QIcon.State.On, checked or name)):
        for mode, color in ((QIcon.Mode.Normal, QColor(theme().ink)), (QIcon.Mode.Disabled, blend(theme().ink, 0.3))):
            made.addPixmap(QPixmap.fromImage(glyph_image(glyph, color, 2 * scaled(16))), mode, state)
    return made
