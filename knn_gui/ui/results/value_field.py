"""One number or date of a made-up row. Unlike a spin box it can be blank, and takes any number of decimals."""

import math

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QSlider, QWidget

from knn_gui.data.features import Feature
from knn_gui.data.table import Kind
from knn_gui.data.values.dates import read_days
from knn_gui.data.values.numbers import read_number
from knn_gui.language import tr
from knn_gui.limits import MAGNITUDE
from knn_gui.ui.common.fields import SLIDER_STEPS, Unwheeled
from knn_gui.ui.common.layouts import row
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import described, styled


class ValueField(QWidget):
    chosen = Signal(object)  # NaN for a blank
    refused = Signal(str)

    def __init__(self, feature: Feature, decimal: str) -> None:
        super().__init__()
        self._feature, self._value = feature, math.nan
        self._entered = math.nan  # before the typing that is under way
        self._decimal = decimal if feature.kind is Kind.NUMBER else "."
        low, high = feature.span
        spread = high - low or abs(high) or 1.0
        self._ends = low - spread / 4, high + spread / 4
        self._places = 0 if feature.kind is Kind.DATE and spread > 30 else 2 - math.floor(math.log10(spread))
        tip = tr(
            "{name}: the table has {low} to {high}. Leave it blank if you do not know it.",
            name=feature.name,
            low=self._text(low),
            high=self._text(high),
        )
        self._box = described(QLineEdit(), feature.name, tip, f"value_{feature.column}")
        self._box.setFixedWidth(scaled(88 if feature.kind is Kind.DATE else 64))
        self._box.textEdited.connect(self._typed)
        self._box.editingFinished.connect(self._finish)
        self._slider = described(QSlider(Qt.Orientation.Horizontal), feature.name, tip)
        self._slider.setRange(0, SLIDER_STEPS)
        self._slider.valueChanged.connect(self._slid)
        Unwheeled(self._slider)
        self._slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFocusProxy(self._box)
        self.setLayout(row(self._box, self._slider, grow=self._slider))

    def show_value(self, value: float) -> None:
        self._value, (low, high) = value, self._ends
        # What counts as blank may be on its way to a value, as -99 is to -995.
        is_as_typed = math.isnan(value) or self._read(self._box.text()) == value
        if not (self._box.hasFocus() and is_as_typed):
            self._tidy()
        with QSignalBlocker(self._slider):
            if not self._slider.isSliderDown():
                place = 0.5 if math.isnan(value) else min(1, max(0, (value - low) / (high - low)))
                self._slider.setValue(round(SLIDER_STEPS * place))
        styled(self._slider, "blank" if math.isnan(value) else "")

    def _text(self, value: float) -> str:
        return "" if math.isnan(value) else self._feature.text(value).replace(".", self._decimal)

    def _read(self, text: str) -> float | None:
        """NaN for a blank, and None for what is no value, or not yet."""
        if not text.strip():
            return math.nan
        if self._feature.kind is Kind.DATE:
            days = read_days([text.strip()])
            return None if days is None else float(days[0])
        number = read_number(text)
        return value if number and abs(value := number.value(self._decimal)) <= MAGNITUDE else None

    def _typed(self, text: str) -> None:
        """While the text is no value the field counts as blank, so that no answer rests on a part of it."""
        value = self._read(text)
        self._value = math.nan if value is None else value
        self.chosen.emit(self._value)

    def _finish(self) -> None:
        """A slip of the finger loses nothing."""
        if self._read(text := self._box.text()) is None:
            self._value = self._entered
            self._tidy()
            self.chosen.emit(self._value)
            self.refused.emit(text)
        self._tidy()

    def _tidy(self) -> None:
        self._entered = self._value
        if self._read(self._box.text()) != self._value:
            self._box.setText(self._text(self._value))
            self._box.setCursorPosition(0)

    def _slid(self, position: int) -> None:
        low, high = self._ends
        self._value = round(low + (high - low) * position / SLIDER_STEPS, self._places)
        self._tidy()
        self.chosen.emit(self._value)
