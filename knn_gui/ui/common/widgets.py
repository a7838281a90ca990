"""Small widgets and layout helpers. Controls report only what the user did, never what the code showed."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent, QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QFrame,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSlider,
    QSpinBox,
    QWidget,
)

from knn_gui.ui.common.theme import scaled, theme
from knn_gui.ui.common.words import shortened, tooltip

Part = QWidget | QLayout | None  # None is a stretch
Widget = TypeVar("Widget", bound=QWidget)
SLIDER_STEPS = 200


def described(widget: Widget, name: str, tip: str = "", object_name: str = "") -> Widget:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(tooltip(tip))
    widget.setObjectName(object_name)
    return widget


def label(text: str = "", *, muted: bool = False, rich: bool = False, wrap: bool = True) -> QLabel:
    """Plain text unless `rich`, in which case the caller escapes the user's words."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.RichText if rich else Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    if wrap:
        made.setMinimumWidth(1)  # One long word must not widen the window.
    if muted:
        made.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return made


def show_text(target: QLabel, text: str) -> None:
    target.setText(text)
    target.setVisible(bool(text))


def button(text: str, clicked: Callable[[], object], tip: str = "", object_name: str = "") -> QPushButton:
    made = described(QPushButton(text), text, tip, object_name)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: clicked())
    return made


class ActionButton(QPushButton):
    """Does what a menu's action does, and is enabled when that is."""

    def __init__(self, action: QAction, text: str, object_name: str = "") -> None:
        super().__init__(text)
        described(self, text, action.statusTip(), object_name)
        self.setEnabled(action.isEnabled())
        action.enabledChanged.connect(self.setEnabled)
        self.clicked.connect(action.trigger)


def check_box(text: str, clicked: Callable[[bool], object], tip: str = "", object_name: str = "") -> QCheckBox:
    made = described(QCheckBox(text), text, tip, object_name)
    made.clicked.connect(lambda: clicked(made.isChecked()))
    return made


def progress_bar(name: str) -> QProgressBar:
    bar = described(QProgressBar(), name)
    bar.setTextVisible(False)
    bar.setFixedHeight(scaled(8))
    bar.setValue(0)
    return bar


def row(*parts: Part, grow: Part = None, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, grow, margin)


def column(*parts: Part, grow: Part = None, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, grow, margin)


def _box(direction: QBoxLayout.Direction, parts: Iterable[Part], grow: Part, margin: int) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(5)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, part is grow)
        else:
            layout.addLayout(part, part is grow)
    return layout


def form(*fields: QWidget) -> QFormLayout:
    """Each field is captioned with its accessible name."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setVerticalSpacing(4)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for field in fields:
        caption = label(shortened(field.accessibleName(), 22), wrap=False)
        caption.setToolTip(field.toolTip())
        layout.addRow(caption, field)
    return layout


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def tinted(widget: QWidget, color: QColor | str) -> None:
    palette = widget.palette()
    palette.setColor(QPalette.ColorRole.Window, QColor(color))
    widget.setPalette(palette)
    widget.setAutoFillBackground(True)


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    widget.setAutoFillBackground(False)
    area.viewport().setAutoFillBackground(False)
    return area


class _Unwheeled(QObject):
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
        _Unwheeled(self)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(5)
        self.setMaxVisibleItems(20)
        self._titles: dict[Any, str] = {}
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

    def _report(self) -> None:
        self.chosen.emit(self.value)


class _DecimalBox(QDoubleSpinBox):
    """Shows 1.5 rather than 1.500."""

    def textFromValue(self, value: float) -> str:
        text, mark = super().textFromValue(value), self.locale().decimalPoint()
        return text.rstrip("0").removesuffix(mark) if mark in text else text


def _spin_box(decimals: int) -> Any:
    return _DecimalBox(decimals=decimals) if decimals else QSpinBox()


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
        self.spin.valueChanged.connect(self._report)
        self.slider = described(QSlider(Qt.Orientation.Horizontal), name, tip)
        self.slider.setRange(0, SLIDER_STEPS)
        self.slider.valueChanged.connect(self._slid)
        self.setLayout(row(self.spin, self.slider, grow=self.slider))
        self.slider.setVisible(slide is not None)
        for control in (self.spin, self.slider):
            _Unwheeled(control)
        # The spin box takes the keys, so the slider would only be a second stop for the same value.
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.spin.setMinimumWidth(scaled(66))
        if slide:
            self.spin.setFixedWidth(scaled(66))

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
        return math.log(value) if self._logarithmic else value

    def _slid(self, position: int) -> None:
        low, high = map(self._warp, self._slide)
        value = low + (high - low) * position / SLIDER_STEPS
        value = math.exp(value) if self._logarithmic else value
        self.spin.setValue(round(value) if self._whole else float(f"{value:.2g}") if self._logarithmic else value)

    def _report(self) -> None:
        self.chosen.emit(self.spin.value())


class Veil(QWidget):
    """Pales a result that no longer matches the controls. The short delay keeps quick updates from flickering."""

    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setGeometry(0, 0, 16_000, 16_000)
        self.hide()
        self._delay = QTimer(self, singleShot=True, interval=120)
        self._delay.timeout.connect(self.show)

    def set_stale(self, stale: bool) -> None:
        if not stale:
            self._delay.stop()
            self.hide()
        elif self.isHidden() and not self._delay.isActive():
            self.raise_()
            self._delay.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        color = QColor(theme().window)
        color.setAlphaF(0.62)
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), color)
