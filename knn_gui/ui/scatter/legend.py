"""The classes, over the picture. A click shows or hides one."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QMenu, QSizePolicy

from knn_gui.language import tr
from knn_gui.ui.charts.figure import Figure, fill, stroke, write
from knn_gui.ui.common.symbols import Style, class_icon, draw_symbol
from knn_gui.ui.common.theme import Size, font, scaled, see_through, theme
from knn_gui.ui.common.words import menu_text, row_count, shortened, tooltip
from knn_gui.ui.scatter.display import Display

MOST_LINES = 2
MORE = -1


class Legend(Figure):
    def __init__(self, display: Display) -> None:
        super().__init__(tr("Legend"), "legend")
        self.title, self.saves, self._display = "", False, display
        self._classes: tuple[str, ...] = ()
        self._sizes: list[int] = []
        self.setMinimumSize(1, scaled(20))
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        display.changed.connect(self.update)

    def show_classes(self, classes: tuple[str, ...], sizes: list[int]) -> None:
        self._classes, self._sizes = classes, sizes
        self.updateGeometry()
        self.update()

    def entries(self, width: float) -> dict[int, QRectF]:
        """Where each class goes. MORE stands for those that there is no room for."""
        measure, line = QFontMetrics(font(Size.SMALL)).horizontalAdvance, scaled(20)
        spare, x, y = measure(self._text(MORE)) + 2 * line, 0.0, 0
        places: dict[int, QRectF] = {}
        for label in range(len(self._classes)):
            length = measure(self._text(label)) + line + scaled(6)
            is_last_line = y == line * (MOST_LINES - 1)
            may_be_cut = is_last_line and label < len(self._classes) - 1
            if x and x + length > (width - spare if may_be_cut else width):
                if is_last_line:
                    return places | {MORE: QRectF(x, y, spare, line)}
                x, y = 0, y + line
            places[label] = QRectF(x, y, length, line)
            x += length
        return places

    def heightForWidth(self, width: int) -> int:
        return round(max((place.bottom() for place in self.entries(width).values()), default=scaled(20)))

    def sizeHint(self) -> QSize:
        return QSize(200, scaled(20))

    def draw(self, painter: QPainter, area: QRectF) -> None:
        for label, place in self.entries(area.width()).items():
            hidden = label != MORE and self._classes[label] in self._display.hidden
            fill(painter, place, see_through(theme().paper, 0.8))
            if label != MORE:
                at = QPointF(place.left() + scaled(9), place.center().y())
                draw_symbol(painter, at, label, scaled(9), Style.FADED if hidden else Style.SOLID)
            color = theme().accent if label == MORE else see_through(theme().ink, 0.35 if hidden else 1)
            write(painter, place.adjusted(scaled(18), 0, 0, 0), self._text(label), color)
        if self.hasFocus():
            stroke(painter, theme().accent)
            painter.drawRoundedRect(area.adjusted(1, 1, -1, -1), 4, 4)

    def tip_at(self, at: QPointF) -> str:
        if (label := self._at(at)) in (None, MORE) or label is None:
            return ""
        name, rows = self._classes[label], row_count(self._sizes[label])
        text = tr("{name}: {rows}. Click to hide or show it. Its rows still vote.", name=name, rows=rows)
        return tooltip(text)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (label := self._at(event.position())) == MORE:
            self._list_all()
        elif label is not None:
            self._toggle(self._classes[label])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return):
            self._list_all()
        else:
            event.ignore()

    def _text(self, label: int) -> str:
        return tr("All classes…") if label == MORE else shortened(self._classes[label], 22)

    def _at(self, at: QPointF) -> int | None:
        return next((label for label, place in self.entries(self.width()).items() if place.contains(at)), None)

    def _toggle(self, name: str) -> None:
        self._display.change(hidden=self._display.hidden ^ {name})

    def _list_all(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for label, name in enumerate(self._classes):
            hidden = f" ({tr('hidden')})" if name in self._display.hidden else ""
            menu.addAction(class_icon(label), menu_text(name) + hidden, lambda name=name: self._toggle(name))
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
