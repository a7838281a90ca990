"""Rows, columns and scrolling areas."""

from collections.abc import Callable, Iterable
from itertools import pairwise

from PySide6.QtCore import QEvent, QPoint, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QBoxLayout,
    QComboBox,
    QFrame,
    QLayout,
    QLineEdit,
    QScrollArea,
    QWidget,
)

from knn_gui.session.jobs.turns import soon

Part = QWidget | QLayout | None  # None is a stretch


def row(*parts: Part, grow: Part = None, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, grow, margin)


def column(*parts: Part, grow: Part = None, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, grow, margin)


def _box(direction: QBoxLayout.Direction, parts: Iterable[Part], grow: Part, margin: int) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(6)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, part is grow)
        else:
            layout.addLayout(part, part is grow)
    return layout


def clear(layout: QLayout) -> None:
    while layout.count() and (item := layout.takeAt(0)):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
            inner.deleteLater()


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class Unbuilt(QWidget):
    """Holds the place of a part that is built only once it is to be shown, which keeps the start quick."""

    def __init__(self, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self._build = build
        self.hide()

    def show_if(self, is_wanted: bool) -> None:
        if is_wanted and self.layout() is None:
            self.setLayout(column(part := self._build()))
            self._take_tab_stops(part)
        self.setVisible(is_wanted)

    def _take_tab_stops(self, part: QWidget) -> None:
        """Qt has put them after all the others in the window."""
        stops: list[QWidget] = [self]
        each = part.nextInFocusChain()
        while each is not None and part.isAncestorOf(each):
            if each.focusPolicy() & Qt.FocusPolicy.TabFocus and not each.focusProxy():
                stops.append(each)
            each = each.nextInFocusChain()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # Only a stop can be followed by another.
        for earlier, later in pairwise(stops):
            QWidget.setTabOrder(earlier, later)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)


class _UpAndDown(QScrollArea):
    """Never so narrow that its scroll bar would cover the content."""

    def minimumSizeHint(self) -> QSize:
        content = self.widget()
        return QSize(content.minimumSizeHint().width() + 9 if content else 0, 40)

    def sizeHint(self) -> QSize:
        content = self.widget()
        return content.sizeHint() if content else super().sizeHint()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().viewportEvent(event)


class _WholeFields(_UpAndDown):
    """It ends between two fields, so that none is half hidden behind what stands below."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        soon(self, self._trim)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            soon(self, self._trim)
        return super().viewportEvent(event)

    def _trim(self) -> None:
        if (content := self.widget()) is None:
            return
        fields = [
            each
            for kind in (QAbstractSpinBox, QComboBox, QAbstractButton, QLineEdit)
            for each in content.findChildren(kind)
        ]
        spans = [(each.mapTo(content, QPoint()).y(), each.height()) for each in fields if each.isVisible()]
        end = min((top for top, height in spans if top < self.height() < top + height), default=self.height())
        self.setViewportMargins(0, 0, 0, self.height() - end)


def scrolling(widget: QWidget, whole_fields: bool = False) -> QScrollArea:
    area = _WholeFields() if whole_fields else _UpAndDown()
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    widget.setAutoFillBackground(False)
    area.viewport().setAutoFillBackground(False)
    return area


def scroll_to(widget: QWidget) -> None:
    for area in widget.window().findChildren(QScrollArea):
        if area.isAncestorOf(widget):
            area.ensureWidgetVisible(widget)
