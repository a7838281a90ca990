"""Finds what a window or a dialog cuts off, covers or shortens without saying the rest."""

import re
from itertools import combinations

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QLabel,
    QPushButton,
    QScrollArea,
    QSlider,
    QToolButton,
)

from knn_gui.ui.charts.figure import Figure
from knn_gui.ui.common.fields import Choice
from knn_gui.ui.common.grid import Grid

CONTROLS = QAbstractButton, QComboBox, QAbstractSpinBox, QSlider


def visible(top, *kinds):
    return [
        widget for kind in kinds for widget in top.findChildren(kind) if widget.isVisible() and widget.window() is top
    ]


def clipping(top, dataset):
    """Only the names of the user's own columns, classes and rows may be shortened, and only with a tooltip."""
    return [*_cramped(top), *_cut_off(top), *_covered(top), *_shortened(top, dataset)]


def _name(widget):
    return widget.objectName() or widget.accessibleName() or widget.text()


def _cramped(top):
    for label in visible(top, QLabel):
        too_low = label.wordWrap() and label.heightForWidth(label.width()) > label.height() + 1
        too_narrow = not label.wordWrap() and label.sizeHint().width() > label.width() + 1
        if label.text() and (too_low or too_narrow):
            yield "cramped", label.text()
    for button in visible(top, QPushButton, QToolButton):
        if button.fontMetrics().horizontalAdvance(button.text()) > button.width():
            yield "cramped", button.text()
    for area in visible(top, QScrollArea):
        if area.widget().width() > area.viewport().width():
            yield "too wide", area.parent().objectName()
    for grid in visible(top, Grid):
        if grid.objectName() in ("ranking", "class_table") and grid.horizontalScrollBar().maximum():
            yield "too wide", grid.objectName()
        if grid.objectName() == "class_table" and grid.columnWidth(0) < 50:
            yield "cramped", "the names of the classes"


def _seen(widget):
    """The part that its parents leave in sight, in the window's pixels."""
    place = QRect(widget.mapTo(widget.window(), QPoint()), widget.size())
    while not widget.isWindow():
        widget = widget.parentWidget()
        place &= QRect(widget.mapTo(widget.window(), QPoint()), widget.size())
    return place


def _cut_off(top):
    """A control may be scrolled out of sight, but not in part."""
    areas = visible(top, QScrollArea)
    for control in visible(top, *CONTROLS):
        seen, is_scrolled = _seen(control), any(area.isAncestorOf(control) for area in areas)
        if seen.size() != control.size() and not (seen.isEmpty() and is_scrolled):
            yield "cut off", _name(control)


def _covered(top):
    places = [(widget, seen) for widget in visible(top, QLabel, *CONTROLS) if not (seen := _seen(widget)).isEmpty()]
    places = [(widget, seen) for widget, seen in places if not isinstance(widget, QLabel) or widget.text()]
    for (one, here), (other, there) in combinations(places, 2):
        if here.intersects(there):
            yield "overlap", _name(one), _name(other)
    for widget, seen in places:
        on_top = top.childAt(seen.center())
        if isinstance(widget, CONTROLS) and on_top is not widget and not widget.isAncestorOf(on_top):
            yield "covered", _name(widget)


def _shortened(top, dataset):
    names = [*dataset.table.names, *dataset.classes, *map(dataset.name, range(len(dataset)))]
    beginnings = {name[:4] for name in names if len(name) > 3}
    for widget in visible(top, QLabel, QAbstractButton):
        if re.search(r"\w…\w", widget.text()) and not widget.toolTip():
            yield "shortened with no tooltip", widget.text()
    for figure in visible(top, Figure):
        figure.grab()
    texts = [text for figure in visible(top, Figure) for _, text in figure.cut_texts]
    texts += [choice.currentText() for choice in visible(top, Choice) if choice.is_cut]
    for text in texts:
        if not any(beginning in text for beginning in beginnings):
            yield "shortened", text
