"""The textbook picture of LMNN for the selected row, before and after, at true distances."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from knn_gui.arrays import Floats
from knn_gui.language import tr
from knn_gui.learning.view.lesson import RowLesson, Surroundings
from knn_gui.session import Session
from knn_gui.session.viewer import View
from knn_gui.ui.common.layouts import column, holding, row, scrolling
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.pictures import Pictured, paper, with_legend
from knn_gui.ui.common.symbols import draw_symbol
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.widgets import described, label
from knn_gui.ui.common.words import row_title


class BeforeAndAfter(QWidget, Pictured):
    def __init__(self) -> None:
        super().__init__()
        described(self, tr("One row, before and after"), "", "surroundings")
        self.setMinimumSize(scaled(240), scaled(70))
        self.view: View | None = None

    def picture(self) -> QImage:
        image = paper(self.width(), self.height())
        with QPainter(image) as painter:
            self._draw(painter)
        view = self.view
        if view is None or view.lesson is None:
            return image
        labels = np.unique(view.dataset.labels[view.lesson.rows]).tolist()
        return with_legend(image, [(at, view.dataset.classes[at]) for at in labels], _key())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._draw(painter)

    def _draw(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), QColor(theme().paper))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        view = self.view
        if view is None or (lesson := view.lesson) is None:
            return
        # One scale for both sides, or the pull could not be seen.
        reach = 1.18 * max(lesson.before.shell_radius, lesson.after.shell_radius)
        step = view.step_number
        titles = tr("Before"), tr("After") if step is None else tr("At step {step}", step=step)
        for side, (title, state) in enumerate(zip(titles, (lesson.before, lesson.after), strict=True)):
            area = QRectF(side * self.width() / 2, 0, self.width() / 2, self.height()).adjusted(4, 2, -4, -2)
            per_unit = min(area.width(), area.height()) / 2 / reach
            painter.setClipRect(area)
            _draw_side(painter, view, lesson, state, area, per_unit)
            _draw_words(painter, title, area, per_unit)
        painter.setClipping(False)
        painter.setPen(QColor(theme().grid))
        painter.drawLine(self.width() // 2, 0, self.width() // 2, self.height())


def _draw_side(
    painter: QPainter, view: View, lesson: RowLesson, state: Surroundings, area: QRectF, per_unit: float
) -> None:
    center, size = area.center(), scaled(8)
    for radius, fill in (
        (state.shell_radius, blend(theme().bad, 0.13)),
        (state.target_radius, blend(theme().good, 0.16)),
    ):
        painter.setPen(QPen(blend(theme().ink, 0.35), 1))
        painter.setBrush(fill)
        painter.drawEllipse(center, radius * per_unit, radius * per_unit)
    offsets: Floats = np.column_stack([np.cos(lesson.angles), np.sin(lesson.angles)]) * state.distances[:, None]
    for at, offset in enumerate((offsets * per_unit).clip(-1e5, 1e5)):
        place = center + QPointF(*offset)
        if lesson.is_target[at] or state.is_impostor[at]:
            painter.setPen(QPen(QColor(theme().good if lesson.is_target[at] else theme().bad), 1.6))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(place, 0.95 * size, 0.95 * size)
            if lesson.is_target[at]:
                painter.drawLine(center, place)
        draw_symbol(painter, place, int(view.dataset.labels[lesson.rows[at]]), size)
    draw_symbol(painter, center, int(view.dataset.labels[lesson.row]), 1.2 * size)
    painter.setPen(QPen(QColor(theme().ink), 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(center, size, size)


def _draw_words(painter: QPainter, title: str, area: QRectF, per_unit: float) -> None:
    backing = QColor(theme().paper)
    backing.setAlphaF(0.8)

    def write(text: str, corner: Qt.AlignmentFlag) -> QRectF:
        place = painter.boundingRect(area, corner, text)
        painter.fillRect(place, backing)
        painter.drawText(area, corner, text)
        return place

    painter.setPen(QColor(theme().ink))
    write(title, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
    length = 10.0 ** math.floor(math.log10(60 / per_unit))
    length *= next(size for size in (5, 2, 1) if size * length * per_unit <= 60.01)
    painter.setPen(QColor(theme().muted))
    place = write(f"{length:g}", Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight)
    end = QPointF(place.left() - 4, place.center().y())
    painter.drawLine(end, end - QPointF(length * per_unit, 0))


def _key() -> str:
    return tr(
        "Green: the targets, its nearest classmates before learning. Red: the margin, and impostors of other classes."
        " Distances from the center are true; directions mean nothing."
    )


class RowPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.viewer.changed)
        self._picture = BeforeAndAfter()
        self._figures, self._key = label(rich=True), label(muted=True)
        self._figures.setObjectName("row_figures")
        words = scrolling(holding(column(self._figures, self._key, None)))
        words.setFixedWidth(scaled(270))
        self.setLayout(row(self._picture, words, grow=self._picture))

    def refresh(self) -> None:
        view = self._picture.view = self.session.viewer.view
        self._picture.update()
        lesson = view.lesson if view else None
        self._key.setText(_key() + " " + tr("In the scatter, a dotted ring marks a former impostor.") if lesson else "")
        if view is None or lesson is None:
            selected = self.session.selection.row is not None
            no_targets = tr(
                "This row has no target neighbors: LMNN did not learn from it, or it is alone in its class."
            )
            self._figures.setText(no_targets if selected else tr("Click a point to see what LMNN did around it."))
            return
        sides = lesson.before, lesson.after
        lines = {
            tr("Farthest target"): [f"{side.target_radius:.3g}" for side in sides],
            tr("Impostors"): [f"{len(side.impostors):,}" for side in sides],
            tr("Wrong-class neighbors"): [f"{side.wrong_neighbors:,}" for side in sides],
        }
        rows = "".join(
            f"<tr><td>{name}&nbsp;&nbsp;</td><td>{one} → {other}</td></tr>" for name, (one, other) in lines.items()
        )
        cut = any(side.is_impostor.sum() < len(side.impostors) for side in sides)
        note = tr("Only the nearest impostors are drawn.") * cut
        self._figures.setText(f"<b>{row_title(view.dataset, lesson.row)}</b><table>{rows}</table>{note}")
