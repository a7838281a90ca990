"""Who gets what: the confusion matrix, and each class's precision, recall and F1."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent

from knn_gui.arrays import Ints
from knn_gui.data.values.categories import NONE
from knn_gui.language import tr
from knn_gui.learning.scoring.score import Score
from knn_gui.ui.charts.axes import write_upright
from knn_gui.ui.charts.figure import ARROWS, CENTER, LEFT, RIGHT, Figure, fill, stroke, width_of, write
from knn_gui.ui.common.grid import Cell, Grid, class_cell
from knn_gui.ui.common.symbols import draw_symbol
from knn_gui.ui.common.theme import Size, blend, font, scaled, theme
from knn_gui.ui.common.words import percent, tooltip

MOST_CLASSES = 40
FAINTEST, STRONGEST = 0.06, 0.66  # the tints of no mistake and of the most in any cell
FEW_MISTAKES = 5  # Where no cell has more, none is alarming.


class ConfusionChart(Figure):
    picked = Signal(int, int)

    def __init__(self) -> None:
        super().__init__(tr("Who gets what"), "confusion")
        self.hint = tr("Click a cell to see its rows.")
        self.score: Score | None = None
        self._shown: Ints = np.empty(0, np.intp)
        self._columns = self._shown  # those classes and, under a promise, NONE for "not sure"
        self._box = QRectF()
        self._current = 0, 0
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_score(self, score: Score) -> None:
        """With very many classes, those with the most mistakes."""
        self.score, counts = score, score.answered_confusion
        mistakes = counts.sum(axis=0) + counts.sum(axis=1) - 2 * counts.diagonal()
        labels = np.array(score.dataset.classes_in_use)
        self._shown = np.sort(labels[np.argsort(-mistakes[labels], kind="stable")[:MOST_CLASSES]])
        self._columns = np.append(self._shown, NONE) if score.promise else self._shown
        self.subtitle = (
            tr("The {count} most confused classes.", count=MOST_CLASSES) if len(labels) > MOST_CLASSES else ""
        )
        self._current = 0, 0
        self.update()

    def cell(self, line: int, at: int) -> QRectF:
        width, height = self._box.width() / len(self._columns), self._box.height() / len(self._shown)
        return QRectF(self._box.left() + at * width, self._box.top() + line * height, width, height)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if (score := self.score) is None:
            return
        count, line = len(self._columns), scaled(16)
        names = [tr("not sure") if at == NONE else score.dataset.classes[at] for at in self._columns]
        marker = scaled(13)
        widths = [width_of(painter, name) for name in names]
        widest = max(widths)
        left = min(max(widths[: len(self._shown)]), 0.25 * area.width()) + 6 + line + marker
        room = (area.width() - left) / count
        halves = [name.rsplit(maxsplit=1) for name in names]
        in_two = widest > room >= max(width_of(painter, half) for each in halves for half in each)
        upright = widest > max(room, line) and not in_two
        tallest = max([0.25 * area.height(), *widths[len(self._shown) :]])  # "Not sure" is never shortened.
        top = (min(widest, tallest) if upright else line * (1 + in_two)) + 2 + line + marker
        self._box = area.adjusted(left, top, 0, -2)
        self._box.setWidth(min(self._box.width(), count * scaled(130)))
        self._box.setHeight(min(self._box.height(), len(self._shown) * scaled(100)))
        write(painter, QRectF(self._box.left(), area.top(), self._box.width(), line), tr("gets"), theme().muted, CENTER)
        write_upright(painter, QRectF(area.left(), self._box.top(), line, self._box.height()), tr("is"))
        for at, (label, name) in enumerate(zip(self._columns.tolist(), names, strict=True)):
            cell = self.cell(at, at)
            size = min(scaled(8), 0.8 * cell.height(), 0.8 * cell.width())
            if label != NONE:
                draw_symbol(painter, QPointF(self._box.left() - marker / 2 - 1, cell.center().y()), label, size)
                draw_symbol(painter, QPointF(cell.center().x(), self._box.top() - marker / 2 - 1), label, size)
            if label != NONE and at % (1 + int(scaled(10) / cell.height())) == 0:
                beside = QRectF(area.left() + line, cell.top(), left - line - marker - 4, cell.height())
                write(painter, beside, name, theme().ink, RIGHT)
            above = QRectF(cell.left(), area.top() + line, cell.width(), top - line - marker - 2)
            from_end = count - 1 - at if score.promise else at  # If only some are named, "not sure" is one of them.
            if upright and from_end % (1 + int(scaled(10) / cell.width())) == 0:
                write_upright(painter, above, name, LEFT)
            elif in_two:
                for number, half in enumerate(halves[at][::-1], 1):
                    place = QRectF(above.left(), above.bottom() - number * line, above.width(), line)
                    write(painter, place, half, theme().ink, CENTER)
            elif not upright and from_end % (1 + int((widest - 2) / cell.width())) == 0:
                write(painter, above.adjusted(-line, 0, line, 0), name, theme().ink, CENTER)
        self._draw_cells(painter, score)

    def _draw_cells(self, painter: QPainter, score: Score) -> None:
        counts, sizes = _counts(score)[np.ix_(self._shown, self._columns)], score.confusion.sum(axis=1)[self._shown]
        given = counts[:, : len(counts)]
        first = self.cell(0, 0)
        gap, roomy = min(3.0, first.height() / 14), first.height() > scaled(44)
        fill(painter, self._box, blend(theme().muted, 0.04), 4)
        stroke(painter, theme().ink)
        worst = max(FEW_MISTAKES, int((given - np.diag(given.diagonal())).max()))
        most_right = int(given.diagonal().max())
        digit, smaller = width_of(painter, "0") - 1, font(Size.SMALL)
        smaller.setPixelSize(scaled(9))
        for line, at in np.argwhere(counts + roomy).tolist():
            cell, rows = self.cell(line, at).adjusted(0, 0, -gap, -gap), int(counts[line, at])
            share = rows / max(1, sizes[line])
            tint = 0.1 + 0.2 * share if line == at else FAINTEST + (STRONGEST - FAINTEST) * (rows / worst) ** 0.7
            hue = theme().accent if line == at else theme().bad if rows else theme().muted
            if at == len(counts):  # Such rows are no mistakes.
                hue, tint = theme().muted, 0.1 + 0.2 * share
            color = blend(hue, tint if rows else 0.05)
            if roomy:
                fill(painter, cell, color, 2 * gap)
                ink = theme().ink if rows else theme().muted
                write(painter, cell.adjusted(0, 0, 0, -scaled(16)), f"{rows:,}", ink, CENTER, Size.BODY, strong=True)
                write(
                    painter,
                    cell.adjusted(0, scaled(18), 0, 0),
                    percent(share, 0),
                    theme().muted if line == at or not rows else ink,
                    CENTER,
                )
            else:  # There may be a thousand, so these take the fewest calls.
                painter.fillRect(cell, color)
                # Counts on the diagonal come or go together: alone, the smallest would seem the only right ones.
                width = digit * len(str(most_right if line == at else rows))
                if cell.height() >= scaled(10) and width <= cell.width():
                    painter.drawText(cell, CENTER | Qt.TextFlag.TextDontClip, str(rows))
                elif cell.height() >= scaled(10) and 0.75 * width <= cell.width():
                    painter.setFont(smaller)
                    painter.drawText(cell, CENTER | Qt.TextFlag.TextDontClip, str(rows))
                    painter.setFont(font(Size.SMALL))
        if self.hasFocus():
            stroke(painter, theme().ink, 1.5)
            painter.drawRect(self.cell(*self._current))

    def _cell_at(self, at: QPointF) -> tuple[int, int] | None:
        if not self._box.adjusted(0, 0, -0.5, -0.5).contains(at) or not len(self._shown):
            return None
        first = self.cell(0, 0)
        return int((at.y() - first.top()) / first.height()), int((at.x() - first.left()) / first.width())

    def tip_at(self, at: QPointF) -> str:
        if self.score is None or (cell := self._cell_at(at)) is None:
            return ""
        (actual, predicted), classes = self._labels(*cell), self.score.dataset.classes
        rows = _counts(self.score)[actual, predicted]
        if predicted == NONE:
            return tooltip(tr("Rows of {actual} that are not sure: {count:,}", count=rows, actual=classes[actual]))
        names = {"actual": classes[actual], "predicted": classes[predicted]}
        return tooltip(tr("Rows of {actual} that got {predicted}: {count:,}", count=rows, **names))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (cell := self._cell_at(event.position())):
            self.picked.emit(*self._labels(*cell))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (move := ARROWS.get(Qt.Key(event.key()))) is None or not len(self._shown):
            event.ignore()
            return
        line, at = ((np.array(self._current) + move[::-1]) % (len(self._shown), len(self._columns))).tolist()
        self._current = line, at
        self.update()
        self.picked.emit(*self._labels(line, at))

    def _labels(self, line: int, at: int) -> tuple[int, int]:
        return int(self._shown[line]), int(self._columns[at])


def _counts(score: Score) -> Ints:
    """The rows that are not answered make the last column, which is where NONE points."""
    return np.column_stack([score.answered_confusion, score.unanswered_by_class])


class ClassTable(Grid):
    def __init__(self) -> None:
        super().__init__(tr("Each class"), "class_table")
        self._widths = [0]  # what each column would like

    def show_score(self, score: Score) -> None:
        sizes = score.confusion.sum(axis=1)
        last = score.unanswered_by_class / sizes.clip(min=1) if score.promise else score.f1
        shares = score.precision, score.recall, last
        labels = score.dataset.classes_in_use

        def cell(line: int, at: int) -> Cell:
            label = labels[line]
            if at == 0:
                return class_cell(score.dataset, label)
            return Cell(f"{sizes[label]:,}" if at == 1 else percent(shares[at - 2][label], 0))

        top = [
            Cell(tr("Class"), left=True),
            Cell(tr("Rows")),
            Cell(tr("Precision"), tip=tr("Of the rows predicted as this class, the share that are in it.")),
            Cell(tr("Recall"), tip=tr("Of the rows that are in this class, the share predicted as it.")),
            Cell("F1", tip=tr("The harmonic mean of precision and recall.")),
        ]
        if score.promise:
            top[-1] = Cell(tr("Not sure"), tip=tr("These rows lower the recall, and not the precision."))
        self.fill(top, len(labels), cell)
        self.horizontalHeader().setSectionResizeMode(0, self.horizontalHeader().ResizeMode.Stretch)
        self._widths = [self._width(column) for column in range(len(top))]
        self._keep_names_legible()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._keep_names_legible()

    def _keep_names_legible(self) -> None:
        """Where the table is narrow, the counts of rows give way, since the legend has them too."""
        room, (names, *figures) = self.viewport().width(), self._widths
        self.setColumnHidden(1, room - sum(figures) < min(names, room / 4))
