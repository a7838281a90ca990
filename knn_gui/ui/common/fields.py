"""The fields of a form. They report only what the user did, never what the code showed."""

import math
from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QKeySequence, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolTip,
    QWidget,
)

from knn_gui.ui.common.layouts import row
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import described, label
from knn_gui.ui.common.words import shortened, tooltip

SLIDER_STEPS = 200


class Unwheeled(QObject):
    """Scrolling a panel must not turn the controls that pass under the pointer."""

    def __init__(self, control: QWidget) -> None:
        super().__init__(control)
        control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        control.installEventFilter(self)

    def eventFilter(self, control: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent) and isinstance(control, QWidget) and not control.hasFocus():
            event.ignore()
            return True
        return False


class Choice(QComboBox):
    chosen = Signal(object)

    def __init__(
        self, name: str, tip: str = "", titles: Mapping[Any, str] | None = None, object_name: str = ""
    ) -> None:
        super().__init__()
        described(self, name, tip, object_name)
        Unwheeled(self)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(5)
        self.setMaxVisibleItems(20)
        self._titles: dict[Any, str] = {}
        self.brief_titles: dict[Any, str] = {}  # for the closed box, of values whose titles it would cut
        self.offer(titles or {})
        self.currentIndexChanged.connect(self._report)

    @property
    def value(self) -> Any:
        return list(self._titles)[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, titles: Mapping[Any, str]) -> None:
        if list(titles.items()) != list(self._titles.items()):
            self._titles = dict(titles)
            with QSignalBlocker(self):
                self.clear()
                self.addItems([shortened(title, 60) for title in titles.values()])
            self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)

    def show_value(self, value: Any) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(list(self._titles).index(value) if value in self._titles else -1)

    @property
    def is_cut(self) -> bool:
        """Whether the chosen title is wider than the box."""
        return self.fontMetrics().horizontalAdvance(self._closed_title()) > self._room()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt's own would chop a long title off in the middle of a letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        title = self._closed_title() if self.currentIndex() >= 0 else self.placeholderText()
        option.currentText = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, self._room() + 1)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self.is_cut:
            QToolTip.showText(event.globalPos(), f"<p>{tooltip(self._titles[self.value])}</p>{self.toolTip()}", self)
            return True
        return super().event(event)

    def _closed_title(self) -> str:
        return self.brief_titles.get(self.value) or self.currentText()

    def _room(self) -> int:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        parts = QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField
        icon = 0 if self.itemIcon(self.currentIndex()).isNull() else self.iconSize().width() + 4
        return self.style().subControlRect(*parts, self).width() - icon

    def _report(self) -> None:
        self.chosen.emit(self.value)


class _DecimalBox(QDoubleSpinBox):
    """Shows 1.5 rather than 1.500."""

    def textFromValue(self, value: float) -> str:
        text, mark = super().textFromValue(value), self.locale().decimalPoint()
        return text.rstrip("0").removesuffix(mark) if mark in text else text


def _spin_box(decimals: int) -> Any:
    box = _DecimalBox(decimals=decimals) if decimals else QSpinBox()
    box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    return box


class Number(QWidget):
    """A spin box, with a slider over the useful part of its range if `slide` gives one."""

    chosen = Signal(object)

    def __init__(
        self,
        name: str,
        tip: str,
        limits: tuple[float, float],
        *,
        decimals: int = 0,
        step: float = 1,
        slide: tuple[float, float] | None = None,
        logarithmic: bool = False,
        object_name: str = "",
    ) -> None:
        super().__init__()
        described(self, name, tip)
        self._slide, self._logarithmic, self._whole = slide or limits, logarithmic, not decimals
        self.spin: Any = _spin_box(decimals)
        described(self.spin, name, tip, object_name)
        self.spin.setRange(*limits)
        self.spin.setSingleStep(step)
        self.spin.setKeyboardTracking(False)
        self.spin.setSizePolicy(
            QSizePolicy.Policy.Ignored if not slide else QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed
        )
        self.spin.valueChanged.connect(self._report)
        self.spin.installEventFilter(self)
        self.slider = described(QSlider(Qt.Orientation.Horizontal), name, tip)
        self.slider.setRange(0, SLIDER_STEPS)
        self.slider.valueChanged.connect(self._slid)
        self.setLayout(row(self.spin, self.slider, grow=self.slider if slide else self.spin))
        self.slider.setVisible(slide is not None)
        for control in (self.spin, self.slider):
            Unwheeled(control)
        # The spin box takes the keys, so the slider would only be a second stop for the same value.
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.spin.setMinimumWidth(scaled(50))
        if slide:
            self.spin.setFixedWidth(scaled(50))

    def eventFilter(self, box: QObject, event: QEvent) -> bool:
        """Once a number is entered, Undo and Redo belong to the window's history and not to the box's text."""
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
            return False
        is_entered: bool = self.spin.cleanText() == self.spin.textFromValue(self.spin.value())
        return is_entered and any(map(event.matches, (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)))

    def slide_between(self, low: float, high: float) -> None:
        self._slide = low, high

    def show_value(self, value: float) -> None:
        with QSignalBlocker(self.spin), QSignalBlocker(self.slider):
            if self.spin.value() != value:
                self.spin.setValue(value)
            low, high, place = map(self._warp, (*self._slide, value))
            if not self.slider.isSliderDown() and high > low:
                self.slider.setValue(round(SLIDER_STEPS * min(1, max(0, (place - low) / (high - low)))))

    def _warp(self, value: float) -> float:
        return math.log(max(value, 1e-300)) if self._logarithmic else value

    def _slid(self, position: int) -> None:
        low, high = map(self._warp, self._slide)
        value = low + (high - low) * position / SLIDER_STEPS
        value = math.exp(value) if self._logarithmic else value
        self.spin.setValue(round(value) if self._whole else float(f"{value:.2g}") if self._logarithmic else value)

    def _report(self) -> None:
        self.chosen.emit(self.spin.value())


def finish_typing() -> None:
    """A value that is still being typed counts as entered, as it would if the user clicked elsewhere."""
    field = QApplication.focusWidget()
    if isinstance(field, QAbstractSpinBox | QLineEdit):
        around = field.parentWidget()
        field.clearFocus()
        (field if field.isVisible() or around is None else around).setFocus()  # A cell's editor has closed.


def form(*fields: QWidget) -> QFormLayout:
    """Each field is captioned with its accessible name."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for field in fields:
        caption = label(shortened(field.accessibleName(), 22), wrap=False)
        caption.setMinimumWidth(scaled(62))
        caption.setToolTip(field.toolTip())
        layout.addRow(caption, field)
    return layout
