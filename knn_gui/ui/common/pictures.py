"""What makes a widget a plot that can be saved or copied as an image."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter
from PySide6.QtWidgets import QApplication

from knn_gui.ui.common.symbols import blank_image, draw_symbol
from knn_gui.ui.common.theme import theme
from knn_gui.ui.common.words import shortened

RATIO = 2  # of an image's size to the plot's on screen


class Pictured:
    """The window finds the visible ones, and lists them in its menus by their accessible names."""

    def picture(self) -> QImage:
        raise NotImplementedError


def paper(width: int, height: int) -> QImage:
    image = blank_image(width, height, RATIO)
    image.fill(QColor(theme().paper))
    return image


def with_legend(plot: QImage, entries: Sequence[tuple[int, str]], caption: str = "") -> QImage:
    """The plot with a caption, and every class named below it in as many lines as that takes."""
    metrics = QFontMetrics(QApplication.font())
    width, height, line = plot.width() // RATIO, plot.height() // RATIO, metrics.height() + 4
    flags = Qt.TextFlag.TextWordWrap
    top = height + (metrics.boundingRect(0, 0, width - 16, 0, flags, caption).height() + 4 if caption else 0)
    places, x, y = [], 8, top
    for label, name in entries:
        length = metrics.horizontalAdvance(shortened(name, 40)) + line + 14
        if x + length > width and x > 8:
            x, y = 8, y + line
        places.append((label, shortened(name, 40), QRectF(x + line, y, length, line)))
        x += length
    image = paper(width, y + line + 4)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.drawImage(QPoint(0, 0), plot)
        painter.setPen(QColor(theme().ink))
        painter.drawText(QRectF(8, height, width - 16, top - height), flags, caption)
        for label, name, place in places:
            draw_symbol(painter, QPointF(place.left() - line / 2, place.center().y()), label, line / 2)
            painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, name)
    return image
