"""The two images that make up the Map: its regions and its markers."""

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from knn_gui.arrays import Floats, Ints
from knn_gui.ui.common.symbols import DISTINCT_LOOKS, blank_image, class_color
from knn_gui.ui.common.theme import blend
from knn_gui.ui.scatter.sprites import Sprites

REGION_TINT, BORDER_TINT = 0.22, 0.45
MOST_STAMPED = 6000


def region_image(classes: Ints) -> QImage:
    """`classes` has its lowest row first. Borders are darker, since two neighboring classes can share a color."""
    looks = range(min(DISTINCT_LOOKS, int(classes.max()) + 1))
    tints = np.array([[blend(class_color(look), tint).rgb() for look in looks] for tint in (REGION_TINT, BORDER_TINT)])
    border = np.zeros(classes.shape, np.intp)
    if classes.size > 5000:
        border[1:] |= classes[1:] != classes[:-1]
        border[:, 1:] |= classes[:, 1:] != classes[:, :-1]
    pixels = tints[border, classes % DISTINCT_LOOKS][::-1].astype(np.uint32)
    return QImage(pixels.tobytes(), classes.shape[1], classes.shape[0], QImage.Format.Format_RGB32).copy()


def marker_layer(sprites: Sprites, places: Floats, area: QRectF, ratio: float) -> QImage:
    """`places` are those of the first rows of the sprites, in logical pixels."""
    image = blank_image(math.ceil(area.right() * ratio), math.ceil(area.bottom() * ratio), 1)
    inside = ((places >= (area.left(), area.top())) & (places <= (area.right(), area.bottom()))).all(axis=1)
    shown = _uncovered(places, np.flatnonzero(inside), area)
    sheet, cell = sprites.sheet(ratio), math.ceil(sprites.side * ratio)
    stamps = [
        sheet.copy(number % sprites.across * cell, number // sprites.across * cell, cell, cell)
        for number in range(len(sprites.kinds))
    ]
    corners = np.round(places[shown] * ratio - cell / 2).astype(int).tolist()
    with QPainter(image) as painter:
        for (x, y), sprite in zip(corners, sprites.sprite[shown].tolist(), strict=True):
            painter.drawImage(x, y, stamps[sprite])
    image.setDevicePixelRatio(ratio)
    return image


def _uncovered(places: Floats, shown: Ints, area: QRectF) -> Ints:
    """Where markers pile up, the last in each small square hides the others anyway. A lone row is always kept."""
    square = 1.5
    while len(shown) > MOST_STAMPED:
        squares = (places[shown] / square).astype(np.intp)
        last = np.full((int(area.right() / square) + 1, int(area.bottom() / square) + 1), -1)
        last[squares[:, 0], squares[:, 1]] = shown
        shown, square = np.sort(last[last >= 0]), square * 1.3
    return shown
