"""A row's picture, for the screen."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap
from PySide6.QtWidgets import QLabel

from knn_gui.data.dataset import Dataset
from knn_gui.data.media.content import Album
from knn_gui.data.media.pictures import Pixels
from knn_gui.data.values.categories import NONE
from knn_gui.learning.inspection.case import Case, row_behind
from knn_gui.reading.formats.images import KEPT_SIDE, small_and_opaque
from knn_gui.ui.charts.figure import stroke
from knn_gui.ui.common.symbols import class_color, png_address
from knn_gui.ui.common.theme import blend, scaled, theme


def image_of(pixels: Pixels, like: Pixels | None = None) -> QImage:
    """Small gray pictures on black, such as digits, are shown as ink on white. A set goes by one that it is `like`."""
    height, width, channels = pixels.shape
    if is_ink(pixels if like is None else like):
        pixels = 255 - pixels
    kind = QImage.Format.Format_Grayscale8 if channels == 1 else QImage.Format.Format_RGB888
    return QImage(pixels.tobytes(), width, height, width * channels, kind).copy()


def is_ink(pixels: Pixels) -> bool:
    return pixels.shape[2] == 1 and max(pixels.shape) <= 32 and bool(np.median(pixels[:, [0, -1]]) < 8)


def pixels_of(image: QImage) -> Pixels:
    """Small and opaque, as a picture from a file is."""
    from PIL import Image

    bounds = image.size().scaled(KEPT_SIDE, KEPT_SIDE, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
    small = image.scaled(image.size().boundedTo(bounds), mode=Qt.TransformationMode.SmoothTransformation)
    small = small.convertToFormat(QImage.Format.Format_RGBA8888)
    values = np.array(small.constBits()).reshape(small.height(), small.width(), 4)
    return np.asarray(small_and_opaque(Image.fromarray(values)))


def thumbnail(dataset: Dataset, row: int) -> QImage | None:
    pixels = dataset.picture(row) if dataset.has_pictures else None
    return None if pixels is None else image_of(pixels, dataset.first_picture)


def subject_image(case: Case) -> QImage | None:
    """That of the row, or the one that a new point was given."""
    dataset = case.dataset
    if (row := row_behind(case.subject)) is not None:
        return thumbnail(dataset, row)
    for feature, item in zip(dataset.features, case.values.tolist(), strict=True):
        if isinstance(feature.content, Album) and not np.isnan(item):
            pixels = feature.content.pixels(int(item))
            return None if pixels is None else image_of(pixels, dataset.first_picture)
    return None


def thumbnail_html(dataset: Dataset, row: int, side: int) -> str:
    if (image := thumbnail(dataset, row)) is None:
        return ""
    image = image.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation)
    return f'<img src="{png_address(image)}" alt="">'


def draw_thumbnail(painter: QPainter, place: QRectF, image: QImage, label: int = NONE, is_guess: bool = False) -> None:
    """Cropped to a square, in a frame of its class's color. That of a guess is pale."""
    side = min(image.width(), image.height())
    source = QRectF((image.width() - side) / 2, (image.height() - side) / 2, side, side)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(place.adjusted(1, 1, -1, -1), image, source)
    color = theme().line if label == NONE else blend(class_color(label), 0.4 if is_guess else 1)
    stroke(painter, color, 1 if label == NONE else 1.8)
    painter.drawRoundedRect(place, 3, 3)


def show_thumbnail(label: QLabel, dataset: Dataset, row: int | None) -> None:
    """The label hides itself where there is none."""
    image = None if row is None else thumbnail(dataset, row)
    label.setVisible(image is not None)
    if image:
        side, smooth = round(scaled(60) * label.devicePixelRatioF()), Qt.TransformationMode.SmoothTransformation
        pixmap = QPixmap.fromImage(image.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio, smooth))
        pixmap.setDevicePixelRatio(label.devicePixelRatioF())
        label.setPixmap(pixmap)
