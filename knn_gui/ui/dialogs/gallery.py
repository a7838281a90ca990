"""The samples, each with a picture of itself."""

import csv
import io
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QGridLayout, QWidget

from knn_gui.language import later, tr
from knn_gui.reading.samples import SAMPLES, sample_path
from knn_gui.reading.shapes import SHAPES, Shape
from knn_gui.ui.common.symbols import blank_image, draw_symbol
from knn_gui.ui.common.theme import Size, font, scaled, theme
from knn_gui.ui.common.thumbnails import draw_thumbnail, image_of
from knn_gui.ui.common.widgets import heading, tool_button
from knn_gui.ui.dialogs.base import Dialog

# The two columns to draw, the class column, and what the sample is good for.
PREVIEWS = {
    "wine": (0, 6, -1, later("178 wines from three growers, by 13 measurements.")),
    "iris": (0, 2, -1, later("150 flowers of three species.")),
    "penguins": (2, 4, 0, later("344 penguins, with categories and missing values.")),
    "sheets": (0, 1, -1, later("Three thin sheets that only a learned metric can tell apart.")),
    "digits": (0, 0, -1, later("1,797 handwritten digits, as pictures.")),
}
SHAPE = 0, 1, -1, later("Made-up points that you can add to, drag and erase on the Map.")


def gallery(names: Iterable[str], across: int, size: QSize, chosen: Callable[[str], object]) -> QGridLayout:
    layout = QGridLayout()
    layout.setSpacing(2)
    for number, name in enumerate(names):
        title = tr((SAMPLES | SHAPES)[name])
        made = tool_button(title, text=title, tip=tr(PREVIEWS.get(name, SHAPE)[3]), object_name=f"sample_{name}")
        made.setIcon(_preview(name, size))
        made.setIconSize(size)
        made.setFont(font(Size.SMALL))
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        made.clicked.connect(partial(lambda name, _=False: chosen(name), name))
        layout.addWidget(made, *divmod(number, across))
    return layout


def _preview(name: str, size: QSize) -> QIcon:
    text = Shape(name).csv().decode() if name in SHAPES else sample_path(name).read_text(encoding="utf-8")
    lines = [line for line in list(csv.reader(io.StringIO(text[:40_000])))[1:-1] if "NA" not in line]
    image = blank_image(size.width(), size.height(), 2)
    image.fill(QColor(theme().paper))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if name == "digits":
            side = size.height() / 2 - 2
            for number, line in enumerate(lines[: 2 * int(size.width() // (side + 1))]):
                pixels = (np.array(line[:-1], float) * 255 / 16).astype(np.uint8).reshape(8, 8, 1)
                place = QRectF(1 + number // 2 * (side + 1), 1 + number % 2 * (side + 1), side, side)
                draw_thumbnail(painter, place, image_of(pixels))
        else:
            across, up, label, _ = PREVIEWS.get(name, SHAPE)
            places = np.array([[line[across], line[up]] for line in lines], float)
            places = (places - places.min(axis=0)) / np.ptp(places, axis=0).clip(min=1e-9)
            labels = np.unique([line[label] for line in lines], return_inverse=True)[1]
            for (x, y), own in zip(places if name != "blank" else (), labels.tolist(), strict=False):
                center = QPointF(6 + x * (size.width() - 12), 6 + (1 - y) * (size.height() - 12))
                draw_symbol(painter, center, own, size.width() / 26)
    return QIcon(QPixmap.fromImage(image))


class GalleryDialog(Dialog):
    def __init__(self, parent: QWidget, chosen: Callable[[str], object]) -> None:
        super().__init__(parent, tr("Samples"))

        def choose(name: str) -> None:
            self.accept()
            chosen(name)

        size = QSize(scaled(120), scaled(90))
        self.lay_out(
            heading(tr("Real data")),
            gallery(SAMPLES, 5, size, choose),
            heading(tr("Draw your own")),
            gallery(SHAPES, 5, size, choose),
        )
