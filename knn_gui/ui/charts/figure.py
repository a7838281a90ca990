"""The base of every flat drawing. It draws itself at any size, on the screen or into a PNG, SVG or PDF file."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from knn_gui.learning.settings import Settings
from knn_gui.ui.common.theme import Size, font, scaled, theme
from knn_gui.ui.common.widgets import described

Align = Qt.AlignmentFlag
LEFT, RIGHT = Align.AlignLeft | Align.AlignVCenter, Align.AlignRight | Align.AlignVCenter
CENTER = Align.AlignCenter
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class Drawable:
    """The window finds the visible ones, and lists them in its menus by their accessible names."""

    saves = True

    def draw_for_file(self, painter: QPainter, area: QRectF) -> None:
        raise NotImplementedError

    def caption(self) -> str:
        """What a reader of the saved picture needs besides the settings."""
        return ""

    def settings_shown(self) -> Settings | None:
        """If they are not those of the score."""
        return None

    def classes_shown(self) -> list[tuple[int, str]]:
        return []


class Figure(QWidget, Drawable):
    def __init__(self, title: str, object_name: str = "") -> None:
        super().__init__()
        described(self, title, "", object_name)
        self.title, self.subtitle = title, ""
        self.hint = ""  # says how to work it, and so stays out of files
        self.for_file = False
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(scaled(120), scaled(90))

    def draw(self, painter: QPainter, area: QRectF) -> None:
        """Below the title. It may note where things went, for the mouse."""
        raise NotImplementedError

    def tip_at(self, at: QPointF) -> str:
        """As rich text."""
        return ""

    def draw_for_file(self, painter: QPainter, area: QRectF) -> None:
        self.for_file = True
        self._draw_all(painter, area)
        self.for_file = False
        self.repaint()  # The places that the mouse looks for are those on the screen again.

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._draw_all(painter, QRectF(self.rect()))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), self.tip_at(QPointF(event.pos())) or self.toolTip(), self)
            return True
        return super().event(event)

    def _draw_all(self, painter: QPainter, area: QRectF) -> None:
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        area = QRectF(area)
        below = " ".join(filter(None, [self.subtitle, "" if self.for_file else self.hint]))
        for text, color, size in ((self.title, theme().ink, Size.BODY), (below, theme().muted, Size.SMALL)):
            if text:
                line = QRectF(area.left(), area.top(), area.width(), scaled(19))
                write(painter, line, text, color, LEFT, size, strong=size is Size.BODY)
                area.setTop(line.bottom())
        painter.setFont(font(Size.SMALL))
        self.draw(painter, area)
        painter.restore()


def write(
    painter: QPainter,
    place: QRectF,
    text: str,
    color: str | QColor,
    align: Align = LEFT,
    size: Size = Size.SMALL,
    strong: bool = False,
) -> None:
    """One line of plain text, cut to fit."""
    painter.setFont(font(size, strong))
    painter.setPen(QColor(color))
    line = painter.fontMetrics().elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, int(place.width()) + 1)
    painter.drawText(place, align | Qt.TextFlag.TextDontClip, line)


def width_of(painter: QPainter, text: str, size: Size = Size.SMALL, strong: bool = False) -> float:
    painter.setFont(font(size, strong))
    return painter.fontMetrics().horizontalAdvance(" ".join(text.split())) + 1


def fill(painter: QPainter, place: QRectF, color: str | QColor, radius: float = 0) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(color))
    painter.drawRoundedRect(place, radius, radius)


def stroke(painter: QPainter, color: str | QColor, width: float = 1, dashed: bool = False) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    painter.setPen(QPen(QColor(color), width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin))
