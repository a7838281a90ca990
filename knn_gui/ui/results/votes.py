"""One model's vote on the selected row: a bar of the classes' shares, and the nearest few neighbors."""

import math
from html import escape
from itertools import groupby
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from knn_gui.data.dataset import Dataset
from knn_gui.data.media.words import folded, word_spans, words_of
from knn_gui.data.values.categories import NONE
from knn_gui.language import tr
from knn_gui.learning.view.explanation import Explanation
from knn_gui.session import Session
from knn_gui.ui.charts.figure import RIGHT, Figure, fill, width_of, write
from knn_gui.ui.common.layouts import column
from knn_gui.ui.common.layouts import row as side_by_side
from knn_gui.ui.common.symbols import class_color, class_html, draw_symbol
from knn_gui.ui.common.theme import Size, blend, font, scaled, theme
from knn_gui.ui.common.thumbnails import draw_thumbnail, thumbnail, thumbnail_html
from knn_gui.ui.common.widgets import label, show_text, styled
from knn_gui.ui.common.words import percent, row_title, tooltip

MOST_SHOWN = 5
MOST_TEXTS, LONGEST_TEXT = 3, 140


class Part(NamedTuple):
    label: int
    share: float
    votes: str
    text: str


class VoteBar(Figure):
    def __init__(self, object_name: str) -> None:
        super().__init__(tr("The vote"), object_name)
        self.title, self.saves = "", False
        self.parts: list[Part] = []
        self.setFixedHeight(scaled(18))

    def show_vote(self, dataset: Dataset, explanation: Explanation) -> None:
        shares, k = explanation.class_shares, len(explanation.neighbors)
        self.parts = []
        for at in sorted(np.flatnonzero(shares).tolist(), key=lambda at: (-shares[at], at != explanation.predicted)):
            votes = round(shares[at] * k) if explanation.settings.weights == "uniform" else percent(shares[at], 0)
            text = tr("{votes} for {name}", votes=votes, name=dataset.classes[at])
            self.parts.append(Part(at, float(shares[at]), str(votes), text))
        self.setAccessibleDescription(", ".join(part.text for part in self.parts))
        self.setToolTip(tooltip("\n".join(part.text for part in self.parts[:12])))
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        left = area.left()
        for at, share, votes, text in self.parts:
            place, color = QRectF(left, area.top(), max(1.0, share * area.width() - 2), area.height()), class_color(at)
            fill(painter, place, color, 3)
            fitting = [each for each in (text, votes) if width_of(painter, each, strong=True) < place.width() - 8]
            ink = "#14161c" if color.lightnessF() > 0.55 or color.greenF() > 0.62 else "#ffffff"
            shown = text if place.width() > 70 else "".join(fitting[:1])
            write(painter, place.adjusted(5, 0, 0, 0), shown, ink, strong=True)
            left += share * area.width()


class RowStrip(Figure):
    """Some rows as thumbnails or, without pictures, as lines. A click goes to one."""

    clicked = Signal(int)

    def __init__(self, object_name: str) -> None:
        super().__init__(tr("Neighbors"), object_name)
        self.title, self.saves = "", False
        self._dataset: Dataset | None = None
        self.rows: list[int] = []
        self._notes: list[str] = []
        self._images: list[QImage | None] = []
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_rows(self, dataset: Dataset, rows: list[int], notes: list[str]) -> None:
        self._dataset, self.rows, self._notes = dataset, rows, notes
        self._images = [thumbnail(dataset, row) for row in rows] if dataset.has_pictures else []
        self.setFixedHeight(math.ceil(len(rows) / MOST_SHOWN) * scaled(62) if self._images else len(rows) * scaled(17))
        self.update()

    def _places(self) -> list[QRectF]:
        if not self._images:
            return [QRectF(0, at * scaled(17), self.width(), scaled(17)) for at in range(len(self.rows))]
        step = self.width() / MOST_SHOWN
        return [
            QRectF(at % MOST_SHOWN * step, at // MOST_SHOWN * scaled(62), step - 3, scaled(62))
            for at in range(len(self.rows))
        ]

    def draw(self, painter: QPainter, _area: QRectF) -> None:
        for at, (row, place) in enumerate(zip(self.rows, self._places(), strict=True)):
            assert self._dataset is not None
            own, line = int(self._dataset.labels[row]), QRectF(place)
            name = "" if own == NONE else self._dataset.classes[own]
            if self._images:
                side = min(place.width(), scaled(45))
                if image := self._images[at]:
                    draw_thumbnail(painter, QRectF(place.left() + 1, place.top() + 1, side - 1, side - 1), image)
                line = QRectF(place.left(), place.top() + side, place.width(), scaled(16))
            else:
                note = f"{row_title(self._dataset, row)} · {self._notes[at]}"
                write(painter, line, note, theme().muted, RIGHT)
                line.setWidth(line.width() - width_of(painter, note) - 4)
            draw_symbol(painter, QPointF(line.left() + scaled(6), line.center().y()), own, scaled(8))
            write(painter, line.adjusted(scaled(14), 0, 0, 0), name, theme().ink)

    def _row_at(self, at: QPointF) -> int | None:
        return next((row for row, place in zip(self.rows, self._places(), strict=True) if place.contains(at)), None)

    def tip_at(self, at: QPointF) -> str:
        if (row := self._row_at(at)) is None or (dataset := self._dataset) is None:
            return ""
        own = int(dataset.labels[row])
        name = "" if own == NONE else class_html(own, dataset.classes[own], 60)
        picture = thumbnail_html(dataset, row, scaled(128))
        return f"<p style='white-space:pre'>{row_title(dataset, row)} {name}</p>{picture}"

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (row := self._row_at(event.position())) is not None:
            self.clicked.emit(row)


class VoteBlock(QWidget):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session = session
        self._dataset: Dataset | None = None
        self._title, self._mark = (
            label(strong=True, name=f"{name}_title"),
            styled(label(wrap=False, name=f"{name}_verdict"), "good"),
        )
        self._mark.setFont(font(Size.SMALL, strong=True))
        self._bar, self._strip = VoteBar(f"{name}_bar"), RowStrip(f"{name}_neighbors")
        self._texts = label(rich=True, name=f"{name}_texts")
        self._texts.setFont(font(Size.SMALL))
        self._texts.linkActivated.connect(lambda row: self._visit(int(row)))
        self._strip.clicked.connect(self._visit)
        self.setLayout(
            column(side_by_side(self._title, self._mark, grow=self._title), self._bar, self._strip, self._texts)
        )

    def show_vote(self, dataset: Dataset, explanation: Explanation, title: str, is_test: bool) -> None:
        self._dataset = dataset
        self._title.setText(title)
        is_right = explanation.actual == explanation.predicted
        mark = tr("right") if is_right else tr("wrong")
        show_text(styled(self._mark, "good" if is_right else "bad"), mark if is_test else "")
        self._bar.show_vote(dataset, explanation)
        rows, as_texts = explanation.neighbors[:MOST_SHOWN].tolist(), dataset.text_feature and not dataset.has_pictures
        self._strip.setVisible(not as_texts)
        self._strip.show_rows(dataset, rows, [f"{distance:.3g}" for distance in explanation.distances[:MOST_SHOWN]])
        show_text(self._texts, _texts_html(dataset, explanation) if dataset.text_feature else "")

    def _visit(self, row: int) -> None:
        if self._dataset:
            self._session.selection.pick(self._dataset, row)


def subject_text(dataset: Dataset, explanation: Explanation) -> str:
    feature = dataset.text_feature
    if feature is None or np.isnan(value := explanation.values[dataset.features.index(feature)]):
        return ""
    return feature.text(value)


def _texts_html(dataset: Dataset, explanation: Explanation) -> str:
    assert dataset.text_feature is not None
    shared, lines = set(words_of(subject_text(dataset, explanation))), []
    for row in explanation.neighbors[:MOST_TEXTS].tolist():
        own, text = int(dataset.labels[row]), dataset.cell(row, dataset.text_feature.column)
        name = class_html(own, dataset.classes[own], 30)
        name = f"<a href='{row}' style='text-decoration:none; color:{theme().muted}'>{name}</a>"
        lines.append(f"<p style='margin:0 0 4px 0'>{name}<br>{highlighted(text, shared)}</p>")
    return "".join(lines)


def highlighted(text: str, words: set[str]) -> str:
    """As rich text, with those words marked."""
    shown, paper, parts = text[:LONGEST_TEXT], blend(theme().accent, 0.2).name(), []
    spans = [range(start, end) for start, end in word_spans(shown) if folded(shown[start:end]) in words]
    marked = set().union(*spans)
    for is_marked, places in groupby(range(len(shown)), marked.__contains__):
        piece = escape("".join(shown[at] for at in places))
        parts.append(f"<span style='background:{paper}'>{piece}</span>" if is_marked else piece)
    return "".join(parts) + ("…" if len(text) > LONGEST_TEXT else "")
