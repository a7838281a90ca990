"""The working of a predicted number: each neighbor's own number, its adjustment, and their mean."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from knn_gui.data.target import NumberTarget
from knn_gui.language import later, tr
from knn_gui.learning.inspection.differences import value_text
from knn_gui.learning.inspection.explanation import Explanation
from knn_gui.ui.charts.figure import RIGHT, fill, stroke, width_of, write
from knn_gui.ui.common.symbols import draw_symbol
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.words import cell_text, distance_text, percent, row_name, row_title, shortened
from knn_gui.ui.results.row_list import RowList

LINE = 16
MOST_REASONS, MOST_IN_TIP = 2, 12


class Line(NamedTuple):
    name: str
    own: float
    counts_as: float
    share: float  # of the answer
    reasons: tuple[str, ...] = ()


class Comparables(RowList):
    """The neighbors that are not listed share one line, so that the lines always add up to the answer."""

    def __init__(self, object_name: str) -> None:
        super().__init__(tr("Comparable rows"), object_name)
        self.lines: list[Line] = []
        self._explanation: Explanation | None = None
        self._is_adjusted = self._is_weighted = False

    def show_working(self, explanation: Explanation, most: int) -> None:
        estimate, dataset = explanation.estimate, explanation.case.dataset
        assert estimate is not None
        rows = explanation.neighbors.tolist()
        shares, rest = explanation.vote_shares[: len(rows)], slice(most, None)
        self.lines = [
            Line(
                row_name(dataset, row),
                estimate.own_numbers[at],
                estimate.counts_as[at],
                shares[at],
                _reasons(explanation, at),
            )
            for at, row in enumerate(rows[:most])
        ]
        if len(rows) > most:
            own, counts_as = (
                float(np.average(each[rest], weights=shares[rest]))
                for each in (estimate.own_numbers, estimate.counts_as)
            )
            self.lines.append(
                Line(
                    tr("{count:,} more", count=len(rows) - most),
                    own,
                    counts_as,
                    float(shares[rest].sum()),
                    (tr("their mean"),),
                )
            )
        self._explanation, self._is_adjusted = explanation, estimate.reasons is not None
        self._is_weighted = bool(np.ptp(shares) > 1e-9)
        self.show_rows(dataset, rows[:most])
        self.setAccessibleDescription("; ".join(" ".join([line.name, *self.figures(line)]) for line in self.lines))

    def figures(self, line: Line) -> list[str]:
        """As they are shown, the first two add up to the third."""
        number = self._number
        own, counts_as = round(line.own, number.decimals), round(line.counts_as, number.decimals)
        adjustment = number.text(counts_as - own, "+") if counts_as != own else "0"
        return [number.text(own), adjustment, number.text(counts_as)] if self._is_adjusted else [number.text(own)]

    def place_of(self, at: int) -> QRectF:
        height = scaled(LINE * (2 if self._is_weighted or any(line.reasons for line in self.lines) else 1) + 3)
        return QRectF(0, scaled(LINE + 2) + at * height, self.width(), height)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if (explanation := self._explanation) is None:
            return
        dataset, height = explanation.case.dataset, scaled(LINE)
        titles = (
            [tr("Its own"), tr("Adjust"), tr("Counts as")] if self._is_adjusted else [shortened(dataset.label_name, 14)]
        )
        table = [titles, *map(self.figures, self.lines)]
        widths = [max(width_of(painter, text) for text in column) + scaled(7) for column in zip(*table, strict=True)]

        def write_figures(top: float, texts: Sequence[str], colors: Sequence[str]) -> None:
            for at, (text, color) in enumerate(zip(texts, colors, strict=False)):
                write(painter, QRectF(0, top, area.width() - sum(widths[at + 1 :]), height), text, color, RIGHT)

        names = QRectF(0, 0, area.width() - sum(widths), height)
        # Where the figures leave no room for a name, it goes above them, before its reasons.
        longest = max(width_of(painter, line.name) for line in self.lines) + scaled(14)
        is_stacked = self._is_adjusted and names.width() < longest
        write(painter, names, "" if is_stacked else tr("Neighbor"), theme().muted)
        write_figures(0, titles, [theme().muted] * 3)
        for at, line in enumerate(self.lines):
            place = self.place_of(at)
            if at < len(self.rows):
                if at == self.current and self.hasFocus():
                    fill(painter, place, blend(theme().accent, 0.12), 4)
                look = int(dataset.looks[self.rows[at]])
                draw_symbol(painter, QPointF(scaled(5), place.top() + height / 2), look, scaled(9))
            name = names.adjusted(scaled(14), place.top(), 0, place.top())
            small_print = QRectF(name.left(), name.bottom(), area.width() - name.left(), height)
            if is_stacked:
                name.setWidth(min(width_of(painter, line.name), 0.4 * area.width()))
                small_print = QRectF(name.right() + 6, name.top(), area.width() - name.right() - 6, height)
            write(painter, name, line.name, theme().accent if at < len(self.rows) else theme().ink)
            write_figures(place.top() + is_stacked * height, table[at + 1], [theme().ink, theme().muted, theme().ink])
            self._draw_small_print(painter, small_print, line)

        total = QRectF(0, self.place_of(len(self.lines)).top() + 3, area.width(), height)
        stroke(painter, theme().line)
        painter.drawLine(QPointF(0, total.top() - 2), QPointF(total.right(), total.top() - 2))
        write(
            painter,
            total,
            tr("Their weighted mean") if self._is_weighted else tr("Their mean"),
            theme().ink,
            strong=True,
        )
        write(painter, total, explanation.predicted_text, theme().ink, RIGHT, strong=True)

    def tip_at(self, at: QPointF) -> str:
        if (place := self._place_at(at)) is None or self._explanation is None:
            return ""
        explanation, row = self._explanation, self.rows[place]
        dataset = explanation.case.dataset
        heading = tr(
            "{row}, at distance {distance}",
            row=row_title(dataset, row),
            distance=distance_text(explanation.distances[place]),
        )
        lines = [[tr("Column"), tr("It has"), tr("Against"), tr("Adjust")]]
        for feature, amount in _parts(explanation, place)[:MOST_IN_TIP]:
            column = dataset.features[feature]
            cells = (
                column.name,
                cell_text(dataset.cell(row, column.column)),
                cell_text(value_text(explanation.case, feature)),
            )
            lines.append([*(shortened(cell, 24) for cell in cells), self._number.text(amount, "+")])
        body = "".join(
            "<tr>" + "".join(f"<td>{escape(cell)}&nbsp;&nbsp;</td>" for cell in line) + "</tr>" for line in lines
        )
        table = f"<table style='white-space:pre'>{body}</table>" if len(lines) > 1 else ""
        return f"<b>{escape(heading)}</b>{table}"

    @property
    def _number(self) -> NumberTarget:
        assert self._dataset is not None and self._dataset.number is not None
        return self._dataset.number

    def _fit(self) -> None:
        self.setFixedHeight(round(self.place_of(len(self.lines)).top()) + scaled(LINE) + 4)

    def _draw_small_print(self, painter: QPainter, place: QRectF, line: Line) -> None:
        """As many reasons as fit whole, and the line's share of the answer."""
        if self._is_weighted:
            share = f"× {percent(line.share, 0)}"
            write(painter, place, share, theme().muted, RIGHT)
            place = place.adjusted(0, 0, -width_of(painter, share) - 6, 0)
        texts = [", ".join(line.reasons[:count]) for count in range(MOST_REASONS, 0, -1)]
        write(
            painter,
            place,
            next((text for text in texts if width_of(painter, text) <= place.width()), texts[-1]),
            theme().muted,
        )


def _parts(explanation: Explanation, at: int) -> list[tuple[int, float]]:
    """Of one neighbor's adjustment: each feature that has a visible part in it, and that part. The largest first."""
    estimate, number = explanation.estimate, explanation.case.dataset.number
    if estimate is None or number is None or estimate.reasons is None:
        return []
    amounts = estimate.reasons[at].round(number.decimals)
    order = np.argsort(-np.abs(amounts), kind="stable")[: np.count_nonzero(amounts)]
    return list(zip(order.tolist(), amounts[order].tolist(), strict=True))


def _reasons(explanation: Explanation, at: int) -> tuple[str, ...]:
    """How the neighbor differs from the row, in what counts most."""
    estimate, dataset, row = explanation.estimate, explanation.case.dataset, int(explanation.neighbors[at])
    if estimate is None or estimate.reasons is None:
        return ()
    reasons = []
    for place, _ in _parts(explanation, at)[:MOST_REASONS]:
        feature = dataset.features[place]
        theirs, name = feature.values[row], shortened(feature.name, 18)
        if feature.is_category or np.isnan(theirs):
            words = f"{name} {shortened(feature.text(theirs), 16)}"
        else:
            words = tr(
                later("higher {column}") if theirs > explanation.values[place] else later("lower {column}"), column=name
            )
        reasons.append(words)
    if estimate.counts_as[at] == 0 and estimate.own_numbers[at] + estimate.reasons[at].sum() < 0:
        reasons.insert(0, tr("cannot be below 0"))
    return tuple(reasons) or (tr("no difference that counts"),)
