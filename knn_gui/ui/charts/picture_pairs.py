"""Where pictures differ: two side by side and, if they are compared by their pixels, a map of the difference."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from knn_gui.data.values.categories import NONE
from knn_gui.learning.inspection.differences import Differences
from knn_gui.learning.inspection.strips import PixelDifference
from knn_gui.ui.charts.figure import write
from knn_gui.ui.common.theme import scaled, theme
from knn_gui.ui.common.thumbnails import draw_thumbnail, image_of, thumbnail
from knn_gui.ui.common.words import row_name

SIDE, GAP, NAME_WIDTH = 60, 6, 66


def picture_pairs_height(differences: Differences) -> int:
    has_means = any(differences.pixels)
    return scaled(SIDE + GAP) * (len(differences.pixels) if len(differences.marked) or has_means else 0)


def draw_picture_pairs(painter: QPainter, area: QRectF, differences: Differences, own_image: QImage | None) -> None:
    """A line for the row beside each of its nearest neighbors, or else one for the mean pictures of two groups."""
    room = area.width() - (scaled(NAME_WIDTH) if len(differences.marked) else 0)
    dataset, step = differences.dataset, min(scaled(SIDE + GAP), room / 3)
    side = step - scaled(GAP)
    rows = differences.marked.tolist() or [None]
    for number, (pixels, row) in enumerate(zip(differences.pixels, rows, strict=False)):
        if row is not None:
            pictures = [(own_image, NONE), (thumbnail(dataset, row), int(dataset.looks[row]))]
        elif pixels:
            means = (
                image_of((255 * each).round().astype(np.uint8), dataset.first_picture)
                for each in (pixels.ours, pixels.theirs)
            )
            pictures = [(mean, max(group, NONE)) for mean, group in zip(means, differences.groups, strict=True)]
        else:
            continue
        pictures += [(_difference_image(pixels), NONE)] if pixels else []
        top = area.top() + number * step
        for at, (image, label) in enumerate(pictures):
            if image:
                draw_thumbnail(painter, QRectF(area.left() + 1 + at * step, top + 1, side, side), image, label)
        if row is not None:
            words = QRectF(area.left() + len(pictures) * step + 4, top, area.width() - len(pictures) * step - 4, side)
            write(painter, words.adjusted(0, 0, 0, -scaled(17)), row_name(dataset, row), theme().ink)
            write(painter, words.adjusted(0, scaled(17), 0, 0), dataset.actual_text(row), theme().muted)


def _difference_image(pixels: PixelDifference) -> QImage:
    sizes = np.abs(pixels.ours - pixels.theirs).mean(axis=2, keepdims=True)
    paper, mark = (np.array(QColor(color).getRgbF())[:3] for color in (theme().paper, theme().bad))
    return image_of((255 * (paper + np.sqrt(sizes) * (mark - paper))).round().astype(np.uint8))
