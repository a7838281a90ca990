"""The learned matrix M, with its numbers when it is small. For pixels, the weights and directions as pictures."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from knn_gui.arrays import Floats, Ints
from knn_gui.language import tr
from knn_gui.learning.view.lesson import MetricLesson
from knn_gui.ui.charts.axes import write_upright
from knn_gui.ui.charts.figure import CENTER, LEFT, RIGHT, Figure, fill, width_of, write, write_lines
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.thumbnails import draw_thumbnail
from knn_gui.ui.common.words import tooltip


class MatrixChart(Figure):
    def __init__(self) -> None:
        super().__init__(tr("The matrix M"), "heat_map")
        self.lesson: MetricLesson | None = None
        self._kept: Ints = np.empty(0, np.intp)
        self._box = QRectF()

    def show_lesson(self, lesson: MetricLesson | None) -> None:
        self.lesson = lesson
        as_pictures = lesson is not None and lesson.pictures is not None
        self.title = tr("What it looks at") if as_pictures else tr("The matrix M")
        self.subtitle = (
            tr("The weights, then the leading directions") if as_pictures else tr("Weightiest first. Gray is negative.")
        )
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if (lesson := self.lesson) is None:
            return
        area = area.adjusted(0, 4, 0, -2)
        if lesson.pictures is not None:
            side = min(area.width() / 4, area.height() / 2)
            for at, picture in enumerate(lesson.pictures):
                place = QRectF(area.left() + at % 4 * side, area.top() + at // 4 * side, side - 4, side - 4)
                draw_thumbnail(painter, place, _signed_image(picture))
            self._box = QRectF()
            return
        count = min(len(lesson.names), max(2, int(0.7 * min(area.height(), area.width()) / scaled(15))))
        kept = self._kept = np.argsort(-lesson.weights, kind="stable")[:count]
        matrix, names = lesson.matrix[np.ix_(kept, kept)], [lesson.names[at] for at in kept]
        if count < len(lesson.names):
            note = tr("The {count} weightiest rows and columns.", count=count)
            area.setTop(area.top() + write_lines(painter, area, note, theme().muted))
        widest = max(width_of(painter, name) for name in names)
        left = min(widest, 0.35 * area.width()) + 6
        width = min((area.width() - left) / count, scaled(90))
        top = min(widest, 0.3 * area.height()) + 4 if widest > width else scaled(18)
        height = min((area.height() - top) / count, scaled(70))
        self._box = QRectF(area.left() + left, area.top() + top, width * count, height * count)
        for at, name in enumerate(names):
            above = QRectF(self._box.left() + at * width, area.top(), width, top - 3)
            if widest > width:
                write_upright(painter, above, name, LEFT)
            else:
                write(painter, above, name, theme().muted, CENTER)
        largest = float(np.abs(matrix).max()) or 1.0
        texts = [
            [f"{value:.3g}" if abs(value) < 1000 else f"{value:,.0f}" for value in line] for line in matrix.tolist()
        ]
        has_room = len(kept) <= 8 and all(width_of(painter, text) < width for line in texts for text in line)
        for line, name in enumerate(names):
            write(
                painter,
                QRectF(area.left(), self._box.top() + line * height, left - 6, height),
                name,
                theme().muted,
                RIGHT,
            )
            for at, value in enumerate(matrix[line].tolist()):
                cell = QRectF(self._box.left() + at * width, self._box.top() + line * height, width - 1, height - 1)
                strength = 0.04 + (0.42 if has_room else 0.9) * (abs(value) / largest) ** 0.7
                fill(painter, cell, blend(theme().accent if value >= 0 else theme().muted, strength), 2)
                if has_room:
                    write(painter, cell, texts[line][at], theme().ink, CENTER)

    def tip_at(self, at: QPointF) -> str:
        if self.lesson is None or not self._box.contains(at) or self._kept.max() >= len(self.lesson.names):
            return ""
        shares = (at.y() - self._box.top()) / self._box.height(), (at.x() - self._box.left()) / self._box.width()
        one, other = (self._kept[min(len(self._kept) - 1, int(share * len(self._kept)))] for share in shares)
        return tooltip(f"{self.lesson.names[one]} × {self.lesson.names[other]}: {self.lesson.matrix[one, other]:.4g}")


def _signed_image(values: Floats) -> QImage:
    paper, plus, minus = (
        np.array(blend(color, 1).getRgb(), float) for color in (theme().paper, theme().accent, theme().ink)
    )
    shares = (values / (np.abs(values).max() or 1.0))[..., None]
    pixels = (paper + np.abs(shares) * (np.where(shares > 0, plus, minus) - paper)).astype(np.uint8)
    return QImage(pixels.tobytes(), values.shape[1], values.shape[0], QImage.Format.Format_RGBX8888).copy()
