"""The classes or the color scale, over the picture. A click hides or shows a class or, while picking, picks it."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QMenu, QSizePolicy

from knn_gui.data.dataset import Dataset
from knn_gui.data.target import NumberTarget
from knn_gui.data.values.categories import NONE
from knn_gui.language import tr
from knn_gui.ui.charts.figure import Figure, fill, stroke, width_of, write
from knn_gui.ui.common.symbols import Style, class_icon, draw_symbol
from knn_gui.ui.common.theme import Size, blend, font, scaled, see_through, theme
from knn_gui.ui.common.words import menu_text, row_count, shortened, tooltip
from knn_gui.ui.scatter.color_scale import draw_color_scale
from knn_gui.ui.scatter.display import Display

MOST_LINES, MOST_ENTRIES = 2, 60
MORE, KEY = -1, -2


class Key(NamedTuple):
    """What the markers that are not solid stand for."""

    style: Style
    text: str
    tip: str


def key_of(dataset: Dataset, has_silent_rows: bool) -> Key | None:
    if dataset.is_being_labelled and len(dataset.labelled) and len(dataset.unlabelled):
        return Key(Style.PALE, tr("pale: guessed"), tr("These rows have only a guess, and do not vote."))
    if dataset.color_column and (dataset.looks[dataset.own_rows] == NONE).any():
        return Key(Style.SOLID, tr("other or none"), tr("These rows have a rare value, or none."))
    if has_silent_rows:
        tip = tr("The test keeps these rows from voting on the selected one, however near they are.")
        return Key(Style.HOLLOW, tr("hollow: no vote in this test"), tip)
    return None


class Legend(Figure):
    picked = Signal()

    def __init__(self, display: Display) -> None:
        super().__init__(tr("Legend"), "legend")
        self.title, self.saves, self._display = "", False, display
        self._classes: tuple[str, ...] = ()
        self._labels: list[int] = []
        self._sizes: list[int] = []
        self._key: Key | None = None
        self._scale: tuple[str, NumberTarget] | None = None
        self.setMinimumSize(1, scaled(20))
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        display.changed.connect(self.update)

    def show_classes(self, dataset: Dataset, has_silent_rows: bool) -> None:
        self._key, self._scale = key_of(dataset, has_silent_rows), dataset.scale
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus if self._scale else Qt.FocusPolicy.TabFocus)
        labels, self._classes = dataset.colors.labels[: len(dataset.table)], dataset.colors.names
        is_narrowed = dataset.focus and self._display.picking is None
        self._labels = dataset.classes_in_use if is_narrowed else list(range(len(self._classes)))
        self._labels = [] if self._scale else self._labels
        counted = labels[(labels != NONE) & (dataset.in_use | ~dataset.in_focus)[: len(labels)]]
        self._sizes = np.bincount(counted, minlength=len(self._classes)).tolist()
        self.updateGeometry()
        self.update()

    def entries(self, width: float) -> dict[int, QRectF]:
        """Where each class goes. MORE stands for those that there is no room for.

        KEY comes and goes with the selection, and so never takes a line of its own.
        """
        if not self._labels:
            return {}
        places, line = self._lay_out(self._labels, width, MOST_LINES), scaled(20)
        if self._key is None:
            return places
        lines = round(max(place.bottom() for place in places.values()) / line)
        return self._lay_out([*self._labels, KEY], width, lines)

    def _lay_out(self, labels: list[int], width: float, lines: int) -> dict[int, QRectF]:
        measure, line = QFontMetrics(font(Size.SMALL)).horizontalAdvance, scaled(20)
        lengths = {label: measure(self._text(label)) + line + scaled(6) for label in (*labels, MORE)}
        for count in range(min(len(labels), MOST_ENTRIES), 0, -1):
            last = [MORE, *(label for label in labels[-1:] if label == KEY)] if count < len(labels) else []
            x, y, places = 0.0, 0, {}
            for label in (*labels[:count], *last):
                x, y = (0.0, y + line) if x and x + lengths[label] > width else (x, y)
                places[label] = QRectF(x, y, lengths[label], line)
                x += lengths[label]
            if y < lines * line:
                break
        return places

    def heightForWidth(self, width: int) -> int:
        return round(max((place.bottom() for place in self.entries(width).values()), default=scaled(20)))

    def sizeHint(self) -> QSize:
        return QSize(200, scaled(20))

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if self._scale:
            self._draw_scale(painter, QRectF(0, 0, area.width(), scaled(20)), *self._scale)
        for label, place in self.entries(area.width()).items():
            picking, name = self._display.picking, None if label < 0 else self._classes[label]
            hidden = picking is None and name in self._display.hidden
            if picking is None:
                fill(painter, place, see_through(theme().paper, 0.8))
            else:
                shade = blend(theme().accent, 0.28) if name in picking else blend(theme().ink, 0.05)
                fill(painter, place.adjusted(0, 1, -2, -1), shade, 5)
            at = QPointF(place.left() + scaled(9), place.center().y())
            if label == KEY and self._key:
                draw_symbol(painter, at, NONE, scaled(9), self._key.style)
            elif label != MORE:
                draw_symbol(painter, at, label, scaled(9), Style.FADED if hidden else Style.SOLID)
            color = theme().accent if label == MORE else see_through(theme().ink, 0.35 if hidden else 1)
            write(painter, place.adjusted(scaled(18), 0, 0, 0), self._text(label), color)
        if self.hasFocus():
            stroke(painter, theme().accent)
            painter.drawRoundedRect(area.adjusted(1, 1, -1, -1), 4, 4)

    def tip_at(self, at: QPointF) -> str:
        if (label := self._at(at)) == KEY and self._key:
            return tooltip(self._key.tip)
        if label is None or label == MORE:
            return ""
        name, rows = self._classes[label], row_count(self._sizes[label])
        text = tr("{name}: {rows}. Click to hide or show it. Its rows still vote.", name=name, rows=rows)
        return tooltip(text if self._display.picking is None else f"{name}: {rows}")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (label := self._at(event.position())) == MORE:
            self._list_all()
        elif label is not None and label != KEY:
            self._toggle(self._classes[label])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return):
            self._list_all()
        else:
            event.ignore()

    def _draw_scale(self, painter: QPainter, line: QRectF, name: str, number: NumberTarget) -> None:
        line.setLeft(draw_color_scale(painter, line, name, number) + scaled(8))
        if self._key and width_of(painter, self._text(KEY)) + scaled(14) < line.width():
            draw_symbol(painter, QPointF(line.left() + scaled(5), line.center().y()), NONE, scaled(9), self._key.style)
            write(painter, line.adjusted(scaled(14), 0, 0, 0), self._text(KEY), theme().ink)

    def _text(self, label: int) -> str:
        if label == KEY and self._key:
            return self._key.text
        return tr("More…") if label == MORE else shortened(self._classes[label], 22)

    def _at(self, at: QPointF) -> int | None:
        return next((label for label, place in self.entries(self.width()).items() if place.contains(at)), None)

    def _toggle(self, name: str) -> None:
        display = self._display
        if display.picking is None:
            display.change(hidden=display.hidden ^ {name})
        else:
            display.change(picking=display.picking ^ {name})
            self.picked.emit()

    def _list_all(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for label in self._labels:
            name, picking = self._classes[label], self._display.picking
            mark = (
                tr("hidden") * (name in self._display.hidden) if picking is None else tr("picked") * (name in picking)
            )
            text = menu_text(name) + (f" ({mark})" if mark else "")
            menu.addAction(class_icon(label), text, lambda name=name: self._toggle(name))
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
