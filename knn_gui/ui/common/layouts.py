"""Rows, columns and scrolling areas."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QPoint, QSize, Qt, QTimer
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
        QTimer.singleShot(0, self, self._trim)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            QTimer.singleShot(0, self, self._trim)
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
