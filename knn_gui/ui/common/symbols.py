"""The color and marker shape of a class, or of a shade of the number scale. They are the same everywhere."""

import base64
import cmath
import math
from enum import IntFlag
from functools import lru_cache
from html import escape

import numpy as np
from PySide6.QtCore import QBuffer, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QIcon,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
    QTransform,
)

from knn_gui.arrays import Ints
from knn_gui.data.target import FIRST_SHADE, SHADES
from knn_gui.data.values.categories import NONE
from knn_gui.ui.common.theme import Theme, blend, scaled, theme
from knn_gui.ui.common.words import shortened

# Okabe and Ito's colors, then Paul Tol's. Both sets are made for color-blind readers.
_COLORS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"]
_COLORS += ["#882255", "#999933", "#332288", "#44aa99", "#8c613c", "#aa4499"]
_ON_DARK = {"#0072b2": "#2f8fd8", "#882255": "#c2477f", "#332288": "#8577e0", "#56b4e9": "#a5dcf7"}
_SHAPES = 11  # Two classes of one shape then have neighboring colors, and those are unlike.
DISTINCT_LOOKS = len(_COLORS) * _SHAPES
# Viridis, by van der Walt and Smith. Each theme leaves off the end that its paper would swallow.
_SCALE = ["#440154", "#472d7b", "#3b528b", "#2c728e", "#21918c", "#28ae80", "#5ec962", "#addc30", "#fde725"]
_SCALE_ON_LIGHT, _SCALE_ON_DARK = (0.0, 0.95), (0.2, 1.0)


class Style(IntFlag):
    SOLID = 0
    FADED = 1  # beside a selection
    HOLLOW = 2  # a row that has no vote
    PALE = 4  # a row whose class is only a guess


LEAST_OUTLINED = 5.2
STYLES = 8  # with those that are several


def plain_looks(looks: Ints) -> Ints:
    """The same for two classes that look the same."""
    return np.where((looks == NONE) | (looks >= FIRST_SHADE), looks, looks % DISTINCT_LOOKS)


def class_color(label: int) -> QColor:
    """Of any look."""
    if label >= FIRST_SHADE:
        return _shade((label - FIRST_SHADE) / (SHADES - 1))
    color = theme().muted if label == NONE else _COLORS[label % len(_COLORS)]
    return QColor(_ON_DARK.get(color, color) if theme().dark else color)


def draw_symbol(painter: QPainter, at: QPointF, label: int, size: float, style: Style = Style.SOLID) -> None:
    color = class_color(label)
    painter.save()
    if Style.FADED in style:
        # Thinned on a dark ground, a color turns to mud. There a marker shrinks instead.
        opacity, share = (0.9, 0.66) if theme().dark else (0.5, 0.85)
        painter.setOpacity(max(opacity, 0.75) if Style.HOLLOW in style else opacity)
        size *= 0.85 if Style.HOLLOW in style else share
    if Style.PALE in style:
        has_outline = size >= LEAST_OUTLINED  # A smaller marker would be all outline, and so not pale.
        painter.setPen(QPen(blend(color, 0.85), size / 12) if has_outline else Qt.PenStyle.NoPen)
        painter.setBrush(blend(color, 0.35 if has_outline else 0.45))
        size *= 0.85
    elif Style.HOLLOW in style:
        painter.setPen(QPen(color, max(1.2, size / 6)))
        painter.setBrush(QColor(theme().paper))
    else:
        painter.setPen(QPen(QColor(theme().paper), min(0.7, size / 14)))
        painter.setBrush(color)
    place = QTransform.fromTranslate(at.x(), at.y()).scale(size / 2, size / 2)
    painter.drawPath(place.map(_shape(label % _SHAPES if 0 <= label < FIRST_SHADE else 0)))
    painter.restore()


def blank_image(width: int, height: int, ratio: float) -> QImage:
    image = QImage(math.ceil(width * ratio), math.ceil(height * ratio), QImage.Format.Format_RGBA8888_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    return image


def class_icon(label: int, size: float = 11, style: Style = Style.SOLID) -> QIcon:
    """`size` is the symbol's, in an icon of 16."""
    return _icon(label, size, style, theme())


def class_html(label: int, name: str, longest: int = 28) -> str:
    return f"<nobr>{_symbol_html(label, theme(), scaled(13))}&nbsp;{escape(shortened(name, longest))}</nobr>"


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    QPixmap.fromImage(image).save(buffer, "PNG")
    return bytes(buffer.data().data())


def png_address(image: QImage) -> str:
    return "data:image/png;base64," + base64.b64encode(png_bytes(image)).decode()


def _shade(share: float) -> QColor:
    start, end = _SCALE_ON_DARK if theme().dark else _SCALE_ON_LIGHT
    place = (start + share * (end - start)) * (len(_SCALE) - 1)
    at = min(int(place), len(_SCALE) - 2)
    low, high = (np.array(QColor(color).getRgb()) for color in _SCALE[at : at + 2])
    return QColor(*(low + (place - at) * (high - low)).round().astype(int).tolist())


def _symbol_image(label: int, ratio: float = 3, size: float = 11, style: Style = Style.SOLID) -> QImage:
    image = blank_image(16, 16, ratio)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_symbol(painter, QPointF(8, 8), label, size, style)
    return image


@lru_cache(maxsize=512)
def _icon(label: int, size: float, style: Style, _theme: Theme) -> QIcon:
    pixmap = QPixmap.fromImage(_symbol_image(label, 5, size, style))
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon


@lru_cache(maxsize=512)
def _symbol_html(label: int, _theme: Theme, size: int) -> str:
    # Rich text scales an image without smoothing it.
    image = _symbol_image(label, size / 16 * QGuiApplication.primaryScreen().devicePixelRatio())
    return f'<img src="{png_address(image)}" width="{size}" height="{size}" style="vertical-align:middle">'


@lru_cache
def _shape(number: int) -> QPainterPath:
    """About as much ink each, within a radius of 1.3."""
    path = QPainterPath()
    if number == 0:
        path.addEllipse(QRectF(-1, -1, 2, 2))
        return path
    arm = [(0.4, 0.4), (1.15, 0.4), (1.15, -0.4)]
    plus = [corner for turn in (1, -1j, -1, 1j) for corner in (complex(*point) * turn for point in arm)]
    square = [complex(x, y) * 0.88 for x, y in ((1, 1), (1, -1), (-1, -1), (-1, 1))]
    triangle = [-1.15j, 1.15 + 0.85j, -1.15 + 0.85j]
    eighth = complex(1, 1) / math.sqrt(2)
    star = [-1j * cmath.rect(0.58 if at % 2 else 1.3, at * math.pi / 5) for at in range(10)]
    hourglass = [complex(x, y) for x, y in ((-1, -1), (1, -1), (0.2, 0), (1, 1), (-1, 1), (-0.2, 0))]
    half_turn = [at * math.pi / 12 for at in range(13)]
    dome = [0.7j + complex(1.15 * math.cos(turn), -1.5 * math.sin(turn)) for turn in half_turn]
    outlines = [(square, 1), (triangle, 1), (square, eighth), (triangle, -1), (plus, 1), (plus, eighth)]
    outlines += [(star, 1), (hourglass, 1), (dome, 1), (triangle, 1j)]
    corners, turn = outlines[number - 1]
    path.addPolygon(QPolygonF([QPointF((corner * turn).real, (corner * turn).imag) for corner in corners]))
    path.closeSubpath()
    return path
