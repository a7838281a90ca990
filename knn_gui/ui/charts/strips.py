"""Columns as strips, one below the other: a row and its neighbors on each, and the ranges of whole groups."""

import re
from collections import Counter
from html import escape

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from knn_gui.data.values.categories import NONE
from knn_gui.language import tr
from knn_gui.learning.inspection.differences import CHOSEN, Differences
from knn_gui.learning.inspection.strips import Strip
from knn_gui.ui.charts.figure import CENTER, LEFT, RIGHT, Figure, fill, stroke, width_of, write
from knn_gui.ui.charts.picture_pairs import draw_picture_pairs, picture_pairs_height
from knn_gui.ui.common.symbols import class_color, class_html, draw_symbol
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.words import cell_text, row_name, shortened

NAME, TRACK, LANE, SLOT_NAMES, GAP = 16, 11, 4, 14, 7  # the heights of a strip's parts
END_WIDTH = 46
MOST_LISTED = 12


def group_color(group: int) -> QColor:
    return QColor(theme().accent) if group == CHOSEN else class_color(group)


class StripChart(Figure):
    def __init__(self, name: str, object_name: str) -> None:
        super().__init__(name, object_name)
        self.title, self.saves = "", False
        self.differences: Differences | None = None
        self._own_image: QImage | None = None
        self._places: list[QRectF] = []

    def show_differences(self, differences: Differences | None, own_image: QImage | None = None) -> None:
        self.differences, self._own_image = differences, own_image
        strips = differences.strips if differences else ()
        self.setAccessibleDescription("; ".join(f"{strip.name}: {strip.text}" for strip in strips))
        height = sum(map(self._height, strips))
        self.setFixedHeight(
            height + picture_pairs_height(differences) + scaled(NAME) * bool(differences.unlisted) if differences else 0
        )
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if (differences := self.differences) is None:
            return
        draw_picture_pairs(painter, area, differences, self._own_image)
        top, self._places = area.top() + picture_pairs_height(differences), []
        in_sight = area if self.for_file else QRectF(self.visibleRegion().boundingRect())
        for strip in differences.strips:
            place = QRectF(area.left(), top, area.width() - 2, self._height(strip))
            if in_sight.contains(place) if self.for_file else in_sight.intersects(place):
                self._draw_strip(painter, place, strip, differences)
            self._places.append(place)
            top = place.bottom()
        if differences.unlisted and not self.for_file:
            write(
                painter,
                QRectF(area.left(), top, area.width(), scaled(NAME)),
                tr("and {count:,} more", count=differences.unlisted),
                theme().muted,
            )

    def tip_at(self, at: QPointF) -> str:
        differences = self.differences
        found = [
            strip
            for strip, place in zip(differences.strips if differences else (), self._places, strict=False)
            if place.contains(at)
        ]
        if not (differences and found):
            return ""
        dataset, strip = differences.dataset, found[0]
        bands = (
            tr("A band spans the middle half of its rows.")
            if strip.ends
            else tr("A band is as long as the share of its rows with that value.")
        )
        name, text = (escape(shortened(each, 60)) for each in (strip.name, strip.text))
        lines = [f"<tr><td><b>{name}</b>&nbsp;</td><td align=right><b>{text}</b></td></tr>"]
        for row, text in list(zip(differences.marked.tolist(), strip.other_texts, strict=True))[:MOST_LISTED]:
            name = class_html(int(dataset.looks[row]), row_name(dataset, row))
            lines.append(f"<tr><td>{name}&nbsp;</td><td align=right>{escape(shortened(text, 60))}</td></tr>")
        return f"<table style='white-space:pre'>{''.join(lines)}</table>{bands}"

    def _height(self, strip: Strip) -> int:
        lanes = len(self.differences.groups) if self.differences else 0
        return scaled(NAME + TRACK + LANE * lanes + SLOT_NAMES * bool(strip.slots) + GAP)

    def _draw_strip(self, painter: QPainter, place: QRectF, strip: Strip, differences: Differences) -> None:
        heading, text = QRectF(place.left(), place.top(), place.width(), scaled(NAME)), cell_text(strip.text)
        width = min(width_of(painter, text, strong=True), 0.6 * heading.width())
        start = min(width_of(painter, f"{strip.name}:") + 6, heading.width() - width)
        write(painter, heading.adjusted(0, 0, start - 5 - heading.width(), 0), f"{strip.name}:", theme().ink)
        write(painter, heading.adjusted(start, 0, 0, 0), text, theme().ink, strong=True)
        track = QRectF(place.left(), heading.bottom(), place.width(), scaled(TRACK + LANE * len(differences.groups)))
        if strip.ends:
            low, high = (_brief(end) for end in strip.ends)
            room = max(scaled(END_WIDTH), *(width_of(painter, end) + 6 for end in (low, high)))
            write(painter, track, low, theme().muted, LEFT)
            write(painter, track, high, theme().muted, RIGHT)
            track.adjust(room, 0, -room, 0)
        line = track.top() + scaled(TRACK) / 2
        stroke(painter, theme().line)
        painter.drawLine(QPointF(track.left(), line), QPointF(track.right(), line))
        for number, name in enumerate(strip.slots):
            width = track.width() / len(strip.slots)
            left = track.left() + number * width
            stroke(painter, theme().line)
            painter.drawLine(QPointF(left + 0.5, track.top()), QPointF(left + 0.5, track.bottom() + scaled(SLOT_NAMES)))
            write(painter, QRectF(left + 3, track.bottom(), width - 6, scaled(SLOT_NAMES)), name, theme().muted, CENTER)
        for group, low_end, high_end in strip.bands:
            top = track.top() + scaled(TRACK + LANE * differences.groups.index(group))
            band = QRectF(
                track.left() + low_end * track.width(),
                top,
                max(3.0, (high_end - low_end) * track.width()),
                scaled(LANE) - 0.5,
            )
            fill(painter, band, blend(group_color(group), 0.45 if len(differences.marked) else 0.8), 1.5)
        self._draw_marks(painter, track, line, strip, differences)

    def _draw_marks(
        self, painter: QPainter, track: QRectF, line: float, strip: Strip, differences: Differences
    ) -> None:
        """Neighbors with one value stand side by side in a slot, and are piled a little on a scale."""
        sizes, done = Counter(strip.others.tolist()), Counter[float]()
        for row, share in zip(differences.marked.tolist(), strip.others.tolist(), strict=True):
            if np.isnan(share):
                continue
            at = QPointF(track.left() + share * track.width(), line)
            if strip.slots:
                step = min(scaled(9), (track.width() / len(strip.slots) - 16) / (sizes[share] + 1))
                at.setX(at.x() + step * (done[share] // 2 + 1) * (-1) ** done[share])
            else:
                at.setY(line + min(3.0, 8 / sizes[share]) * (done[share] - (sizes[share] - 1) / 2))
            done[share] += 1
            draw_symbol(painter, at, int(differences.dataset.looks[row]), scaled(8))
        if not np.isnan(strip.own):
            fill(
                painter,
                QRectF(track.left() + strip.own * track.width() - 1.25, track.top() - 1, 2.5, track.height() + 1),
                theme().ink,
                1,
            )


def groups_html(differences: Differences) -> str:
    """A key to the bands' colors."""
    titles = {CHOSEN: tr("these"), NONE: tr("the rest")}
    names = (titles.get(group) or shortened(differences.dataset.classes[group], 16) for group in differences.groups)
    return " ".join(
        f"<span style='color:{group_color(group).name()}'>▬</span>&nbsp;{escape(name)}"
        for group, name in zip(differences.groups, names, strict=True)
    )


def _brief(end: str) -> str:
    """Three digits are enough to read a scale by."""
    return f"{float(f'{float(end):.3g}'):g}" if re.fullmatch(r"-?\d*\.\d+(e.*)?", end) else end
