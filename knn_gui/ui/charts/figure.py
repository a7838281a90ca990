"""The base of every flat drawing. It draws itself at any size, on the screen or into a PNG, SVG or PDF file."""

from collections.abc import Generator

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from knn_gui.data.target import NumberTarget
from knn_gui.learning.settings import Settings
from knn_gui.ui.common.symbols import Style
from knn_gui.ui.common.theme import Size, font, scaled, theme
from knn_gui.ui.common.widgets import described
from knn_gui.ui.common.words import tooltip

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

    def classes_shown(self) -> list[tuple[int, Style, str]]:
        """For a legend: each marker's look and style, and its words."""
        return []

    def scale_shown(self) -> tuple[str, NumberTarget] | None:
        """The name and the number that its colors stand for, if they stand for one."""
        return None

    @property
    def is_animated(self) -> bool:
        return False

    def frames(self) -> Generator[int | None, None, None]:
        """Goes to each frame, and yields its milliseconds; or None, to be asked again. Closing it puts all back."""
        yield from ()


class _Painter(QPainter):
    """Notes the texts that had to be cut, and where they stand."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self.cut_texts: list[tuple[QRectF, str]] = []


class Figure(QWidget, Drawable):
    def __init__(self, title: str, object_name: str = "") -> None:
        super().__init__()
        described(self, title, "", object_name)
        self.title, self.subtitle = title, ""
        self.hint = ""  # says how to work it, and so stays out of files
        self.for_file = False
        self.cut_texts: list[tuple[QRectF, str]] = []  # as last painted; each is whole in a tooltip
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
        painter = _Painter(self)
        with painter:
            self._draw_all(painter, QRectF(self.rect()))
        self.cut_texts = painter.cut_texts

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            at = QPointF(event.pos())
            whole = next((tooltip(text) for place, text in self.cut_texts if place.contains(at)), "")
            QToolTip.showText(event.globalPos(), self.tip_at(at) or whole or self.toolTip(), self)
            return True
        return super().event(event)

    def _draw_all(self, painter: QPainter, area: QRectF) -> None:
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        area = QRectF(area)
        below = " ".join(filter(None, [self.subtitle, "" if self.for_file else self.hint]))
        for text, color, size in ((self.title, theme().ink, Size.BODY), (below, theme().muted, Size.SMALL)):
            if text:
                area.setTop(area.top() + write_lines(painter, area, text, color, size, strong=size is Size.BODY))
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
    """One line of plain text. It is cut in the middle to fit, since long names often differ only at the end."""
    painter.setFont(font(size, strong))
    painter.setPen(QColor(color))
    whole = " ".join(text.split())
    line = painter.fontMetrics().elidedText(whole, Qt.TextElideMode.ElideMiddle, int(place.width()) + 1)
    painter.drawText(place, align | Qt.TextFlag.TextDontClip, line)
    if line != whole and isinstance(painter, _Painter):
        painter.cut_texts.append((painter.transform().mapRect(place), whole))


def write_lines(
    painter: QPainter, area: QRectF, text: str, color: str | QColor, size: Size = Size.SMALL, strong: bool = False
) -> float:
    """Plain text, wrapped, at the top of the area. Returns the height that it took."""
    painter.setFont(font(size, strong))
    painter.setPen(QColor(color))
    flags, gap = Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextDontClip, scaled(2)
    painter.drawText(area.translated(0, gap), flags, text)
    return painter.boundingRect(area, flags, text).height() + 2 * gap


def sharpness(painter: QPainter) -> float:
    """Pixels to a unit of the page, for a part of a file that is an image. A vector file may be enlarged."""
    return max(2.0, painter.deviceTransform().m11())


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
