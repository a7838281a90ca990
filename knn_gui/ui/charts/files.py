"""A drawing as the bytes of a PNG, SVG or PDF file, with its caption and its classes below it."""

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPageSize, QPainter, QPdfWriter

from knn_gui.ui.charts.figure import Drawable, write
from knn_gui.ui.common.symbols import blank_image, draw_symbol, png_bytes
from knn_gui.ui.common.theme import Size, font, scaled, theme
from knn_gui.ui.common.words import shortened

RATIO = 2  # pixels of an image to one on the page
MARGIN = 12


def as_image(drawing: Drawable, size: QSize, caption: str) -> QImage:
    image = blank_image(size.width(), size.height(), RATIO)
    with QPainter(image) as painter:
        _draw_page(painter, drawing, size, caption)
    return image


def as_file(drawing: Drawable, size: QSize, caption: str, suffix: str) -> bytes:
    if suffix == ".png":
        return png_bytes(as_image(drawing, size, caption))
    from PySide6.QtSvg import QSvgGenerator

    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    device: QSvgGenerator | QPdfWriter
    if suffix == ".svg":
        device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        device.setOutputDevice(buffer)
        device.setSize(size)
        device.setViewBox(QRect(0, 0, size.width(), size.height()))
    else:
        device = QPdfWriter(buffer)
        device.setPageSize(
            QPageSize(QSizeF(size) * 0.75, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
        )
        device.setPageMargins(QMarginsF())
    device.setResolution(96)
    with QPainter(device) as painter:
        _draw_page(painter, drawing, size, caption)
    return bytes(buffer.data().data())


def _draw_page(painter: QPainter, drawing: Drawable, size: QSize, caption: str) -> None:
    painter.fillRect(QRect(0, 0, size.width(), size.height()), QColor(theme().paper))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    metrics, line, width = QFontMetrics(font(Size.SMALL)), scaled(18), size.width() - 2 * MARGIN
    entries, x, y = [], 0, 0
    for label, name in drawing.classes_shown()[:60]:
        length = metrics.horizontalAdvance(shortened(name, 30)) + line + 12
        x, y = (0, y + line) if x and x + length > width else (x, y)
        entries.append((label, shortened(name, 30), QRectF(MARGIN + x + line, y, length, line)))
        x += length
    caption = " ".join(filter(None, [drawing.caption(), caption]))
    words = metrics.boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, caption).height() if caption else 0
    bottom = size.height() - MARGIN - words - (y + line if entries else 0)
    drawing.draw_for_file(painter, QRectF(MARGIN, MARGIN, width, max(60, bottom - MARGIN - 4)))
    for label, name, place in entries:
        place.translate(0, bottom)
        draw_symbol(painter, QPointF(place.left() - line / 2, place.center().y()), label, line / 2)
        write(painter, place, name, theme().ink)
    painter.setFont(font(Size.SMALL))
    painter.setPen(QColor(theme().muted))
    painter.drawText(QRectF(MARGIN, size.height() - MARGIN - words, width, words), Qt.TextFlag.TextWordWrap, caption)
