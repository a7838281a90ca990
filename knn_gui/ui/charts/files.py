"""A drawing as the bytes of a PNG, SVG, PDF or GIF file, with its title, its classes and its caption."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QPointF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPageSize, QPainter, QPdfWriter

from knn_gui.ui.charts.figure import Drawable, write, write_lines
from knn_gui.ui.common.symbols import blank_image, draw_symbol, png_bytes
from knn_gui.ui.common.theme import Size, font, scaled, theme
from knn_gui.ui.common.words import shortened
from knn_gui.ui.scatter.color_scale import draw_color_scale
from knn_gui.work import Work

if TYPE_CHECKING:
    from PIL import Image

MARGIN = 12
PAGE = 800, 450  # A larger picture is this page enlarged, so that its words stay legible on a slide.


@dataclass(frozen=True)
class Page:
    size: QSize  # in pixels
    caption: str = ""
    title: str = ""
    zoom: float | None = None  # of the words and markers; by the size unless it is given

    @property
    def scale(self) -> float:
        fitting = min(self.size.width() / scaled(PAGE[0]), self.size.height() / scaled(PAGE[1]))
        return self.zoom or max(fitting, 100 / scaled(100))


def as_image(drawing: Drawable, page: Page) -> QImage:
    image = blank_image(page.size.width(), page.size.height(), 1)
    with QPainter(image) as painter:
        _draw_page(painter, drawing, page)
    return image


def as_picture(image: QImage) -> "Image.Image":
    """One from `as_image`, for Pillow."""
    from PIL import Image

    return Image.frombytes("RGBA", image.size().toTuple(), bytes(image.constBits())).convert("RGB")


def as_gif(frames: Sequence[tuple[QImage, int]], work: Work) -> bytes:
    """Each frame has its milliseconds. It may run on a worker."""
    from PIL import Image

    # One palette for all frames lets each store only what changed.
    ends = np.vstack([np.asarray(as_picture(frames[at][0])) for at in (0, -1)])
    palette, pictures = Image.fromarray(ends).quantize(255, Image.Quantize.MAXCOVERAGE), []
    for done, (image, _) in enumerate(frames):
        work.progress(done / len(frames))
        pictures.append(as_picture(image).quantize(palette=palette, dither=Image.Dither.NONE))
        # Pillow matches colors only roughly, which would tint the paper.
        colors, paper = pictures[-1].getpalette() or [], 3 * int(np.asarray(pictures[-1])[0, 0])
        colors[paper : paper + 3] = ends[0, 0].tolist()
        pictures[-1].putpalette(colors)
    buffer, durations = io.BytesIO(), [milliseconds for _, milliseconds in frames]
    pictures[0].save(buffer, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0)
    return buffer.getvalue()


def as_file(drawing: Drawable, page: Page, suffix: str) -> bytes:
    if suffix == ".png":
        return png_bytes(as_image(drawing, page))
    from PySide6.QtSvg import QSvgGenerator

    size, buffer = page.size, QBuffer()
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
        _draw_page(painter, drawing, page)
    return bytes(buffer.data().data())


def _draw_page(painter: QPainter, drawing: Drawable, page: Page) -> None:
    painter.fillRect(QRect(QPoint(), page.size), QColor(theme().paper))
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    painter.scale(page.scale, page.scale)
    area = QRectF(QPointF(), QSizeF(page.size) / page.scale).adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
    if page.title:
        area.setTop(area.top() + write_lines(painter, area, page.title, theme().ink, Size.TITLE, strong=True) + 4)

    metrics, line = QFontMetrics(font(Size.SMALL)), scaled(18)
    scale, entries, x = drawing.scale_shown(), [], 0
    y = line if scale else 0
    for label, style, name in drawing.classes_shown()[:60]:
        length = metrics.horizontalAdvance(shortened(name, 30)) + line + 12
        x, y = (0, y + line) if x and x + length > area.width() else (x, y)
        entries.append((label, style, shortened(name, 30), QRectF(MARGIN + x + line, y, length, line)))
        x += length
    words = metrics.boundingRect(area.toRect(), Qt.TextFlag.TextWordWrap, page.caption).height() if page.caption else 0
    bottom = area.bottom() - words - (y + line if entries else y)

    drawing.draw_for_file(painter, QRectF(area.left(), area.top(), area.width(), max(60, bottom - area.top() - 4)))
    if scale:
        draw_color_scale(painter, QRectF(area.left(), bottom, area.width(), line), *scale)
    for label, style, name, place in entries:
        place.translate(0, bottom)
        draw_symbol(painter, QPointF(place.left() - line / 2, place.center().y()), label, line / 2, style)
        write(painter, place, name, theme().ink)
    write_lines(painter, area.adjusted(0, area.height() - words, 0, 0), page.caption, theme().muted)
