"""The samples, each with a picture of itself."""

import csv
import io
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QPainter, QPixmap
from PySide6.QtWidgets import QGridLayout, QToolButton, QWidget

from knn_gui.arrays import Floats, Ints
from knn_gui.data.target import NumberTarget
from knn_gui.language import later, tr
from knn_gui.reading.samples import SAMPLES, sample_path
from knn_gui.reading.shapes import BLANK, SHAPES, Shape
from knn_gui.ui.charts.figure import stroke
from knn_gui.ui.common.symbols import blank_image, draw_symbol
from knn_gui.ui.common.theme import Size, font, scaled, theme
from knn_gui.ui.common.thumbnails import draw_thumbnail, image_of
from knn_gui.ui.common.widgets import described, heading
from knn_gui.ui.dialogs.base import Dialog

# The two columns to draw, the column to predict, and what the sample is good for.
PREVIEWS = {
    "wine": (0, 6, -1, later("178 wines from three growers, by 13 measurements.")),
    "iris": (0, 2, -1, later("150 flowers of three species.")),
    "penguins": (2, 4, 0, later("344 penguins, with categories and missing values.")),
    "sheets": (0, 1, -1, later("Three thin sheets that only a learned metric can tell apart.")),
    "rents": (0, 1, -1, later("240 made-up flats, with a number to predict: the rent.")),
    "digits": (0, 0, -1, later("1,797 handwritten digits, as pictures.")),
}
ABOUT_SHAPES = later("Made-up points that you can add to, drag and erase on the Map.")


class _Sample(QToolButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Qt gives a tool button only the space bar."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def gallery(names: Iterable[str], across: int, size: QSize, chosen: Callable[[str], object]) -> QGridLayout:
    layout = QGridLayout()
    layout.setSpacing(2)
    for number, name in enumerate(names):
        title = tr((SAMPLES | SHAPES)[name])
        made = described(_Sample(), title, tr(ABOUT_SHAPES if name in SHAPES else PREVIEWS[name][3]), f"sample_{name}")
        made.setText(title)
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        made.setIcon(_preview(name, size))
        made.setIconSize(size)
        made.setFont(font(Size.SMALL))
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        made.clicked.connect(partial(lambda name, _=False: chosen(name), name))
        layout.addWidget(made, *divmod(number, across))
    return layout


def _preview(name: str, size: QSize) -> QIcon:
    image = blank_image(size.width(), size.height(), 2)
    image.fill(QColor(theme().paper))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if name == "digits":
            side = size.height() / 2 - 2
            for number, line in enumerate(_lines(name)[: 2 * int(size.width() // (side + 1))]):
                pixels = (np.array(line[:-1], float) * 255 / 16).astype(np.uint8).reshape(8, 8, 1)
                place = QRectF(1 + number // 2 * (side + 1), 1 + number % 2 * (side + 1), side, side)
                draw_thumbnail(painter, place, image_of(pixels))
        elif name == BLANK:
            stroke(painter, theme().muted, 1, dashed=True)
            painter.drawRect(QRectF(6, 6, size.width() - 12, size.height() - 12))
        else:
            places, labels = Shape(name).points() if name in SHAPES else _two_columns(name)
            places = (places - places.min(axis=0)) / np.ptp(places, axis=0).clip(min=1e-9)
            for (x, y), own in zip(places, labels.tolist(), strict=True):
                center = QPointF(6 + x * (size.width() - 12), 6 + (1 - y) * (size.height() - 12))
                draw_symbol(painter, center, own, size.width() / 26)
    return QIcon(QPixmap.fromImage(image))


def _lines(name: str) -> list[list[str]]:
    text = sample_path(name).read_text(encoding="utf-8")
    return [line for line in list(csv.reader(io.StringIO(text[:40_000])))[1:-1] if "NA" not in line]


def _two_columns(name: str) -> tuple[Floats, Ints]:
    (across, up, label, _), lines = PREVIEWS[name], _lines(name)
    places = np.array([[line[across], line[up]] for line in lines], float)
    if name == "rents":
        rents = np.array([line[label] for line in lines], float)
        return places, NumberTarget.of(rents, rents).looks
    return places, np.unique([line[label] for line in lines], return_inverse=True)[1]


class GalleryDialog(Dialog):
    def __init__(self, parent: QWidget, chosen: Callable[[str], object]) -> None:
        super().__init__(parent, tr("Samples"))

        def choose(name: str) -> None:
            self.accept()
            chosen(name)

        size = QSize(scaled(120), scaled(90))
        self.lay_out(
            heading(tr("Tables")),
            gallery(SAMPLES, 6, size, choose),
            heading(tr("Draw your own")),
            gallery(SHAPES, 5, size, choose),
        )
        self.findChildren(_Sample)[0].setFocus()
