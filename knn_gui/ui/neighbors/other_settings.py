"""Does the answer hold? The selected row's class or number by k and metric. A click takes that setting."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from knn_gui.language import tr
from knn_gui.learning.inspection.explanation import Explanation
from knn_gui.session.results.what_if import OtherAnswers
from knn_gui.ui.charts.figure import ARROWS, CENTER, Figure, fill, stroke, width_of, write
from knn_gui.ui.common.symbols import class_color, draw_symbol
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.words import briefly, range_words, shortened, tooltip

Setting = tuple[str, int]  # a metric and k


class OtherSettings(Figure):
    chosen = Signal(str, int)

    def __init__(self) -> None:
        super().__init__(tr("With other settings"), "other_settings")
        self.saves = False
        self.answers: dict[Setting, float] = {}
        self.cells: dict[Setting, QRectF] = {}  # as last drawn
        self._titles: dict[str, str] = {}
        self._explanation: Explanation | None = None
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_answers(self, explanation: Explanation, lines: list[OtherAnswers]) -> None:
        self._explanation = explanation
        self._titles = {line.settings.metric: line.settings.short_title() for line in lines}
        self.answers = {(line.settings.metric, k): label for line in lines for k, label in line.by_k.items()}
        self.subtitle = self._summary(explanation) if self.answers else tr("Looking…")
        self.hint = tr("Click one to take it.") if lines else ""
        self.setAccessibleDescription(self.subtitle)
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        self.cells = {}
        if not (self.answers and self._explanation):
            return
        ks, present, target = (
            sorted({k for _, k in self.answers}),
            self._present(),
            self._explanation.case.dataset.target,
        )
        is_number = self._explanation.estimate is not None
        left = min(0.4 * area.width(), max(width_of(painter, title) for title in self._titles.values()) + 10)
        if is_number:  # Fewer values of k, rather than figures that are cut.
            needed = max(width_of(painter, briefly(each)) for each in self.answers.values()) + 4
            others = [k for k in (*ks[1::2], *ks[::2]) if k != self._explanation.settings.k]
            while len(ks) > 2 and needed * len(ks) > area.width() - left - 2:
                ks.remove(others.pop(0))
        width, height = (
            min(scaled(46), (area.width() - left - 2) / len(ks)),
            min(scaled(22), (area.height() - 2) / (len(self._titles) + 1)),
        )
        # Colors tell a few classes apart. Short names do it better for many, as with letters.
        are_named = len(target.names) > 3 and all(
            width_of(painter, target.text(label)) < width - scaled(20) for label in set(self.answers.values())
        )
        is_tight = is_number and any(width_of(painter, target.text(each)) > width - 4 for each in self.answers.values())
        write(painter, QRectF(area.left(), area.top(), left, height), "k", theme().muted)
        for at, k in enumerate(ks):
            write(
                painter,
                QRectF(area.left() + left + at * width, area.top(), width, height),
                f"{k:,}",
                theme().muted,
                CENTER,
            )
        for line, (metric, title) in enumerate(self._titles.items(), 1):
            write(painter, QRectF(area.left(), area.top() + line * height, left, height), title, theme().ink)
            for at, k in enumerate(ks):
                if (label := self.answers.get((metric, k))) is None:
                    continue
                cell = self.cells[metric, k] = QRectF(
                    area.left() + left + at * width, area.top() + line * height, width, height
                )
                if (metric, k) == present:
                    fill(painter, cell, blend(theme().accent, 0.12), 5)
                    stroke(painter, theme().accent, 2 if self.hasFocus() else 1)
                    painter.drawRoundedRect(cell, 5, 5)
                look, text = int(target.looks_of(np.array([label]))[0]), target.text(label)
                if is_number:
                    fill(painter, cell.adjusted(2, 2, -2, -2), blend(class_color(look), 0.3), 3)
                    write(painter, cell, briefly(label) if is_tight else text, theme().ink, CENTER)
                    continue
                shift = (width_of(painter, text) + 2) / 2 if are_named else 0
                draw_symbol(painter, cell.center() - QPointF(shift, 0), look, scaled(10))
                if are_named:
                    write(painter, cell.adjusted(width / 2 - shift + scaled(8), 0, 0, 0), text, theme().ink)

    def _summary(self, explanation: Explanation) -> str:
        answers = list(self.answers.values())
        if number := explanation.case.dataset.number:
            return tr("They give {range}.", range=range_words(number, (min(answers), max(answers))))
        agreeing, name = answers.count(explanation.predicted), shortened(explanation.predicted_text, 16)
        return tr("{agreeing} of {count} give {name}.", agreeing=agreeing, count=len(answers), name=name)

    def _present(self) -> Setting | None:
        return (self._explanation.settings.metric, self._explanation.settings.k) if self._explanation else None

    def _setting_at(self, at: QPointF) -> Setting | None:
        return next(
            (setting for setting, cell in self.cells.items() if cell.contains(at) and setting in self.answers), None
        )

    def tip_at(self, at: QPointF) -> str:
        if self._explanation is None or (setting := self._setting_at(at)) is None:
            return ""
        name = self._explanation.case.dataset.target.text(self.answers[setting])
        return tooltip(f"{self._titles[setting[0]]}, k = {setting[1]}: {name}")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (setting := self._setting_at(event.position())):
            self.chosen.emit(*setting)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step, present = ARROWS.get(Qt.Key(event.key())), self._present()
        if step is None or present is None or (cell := self.cells.get(present)) is None:
            event.ignore()
        elif setting := self._setting_at(cell.center() + QPointF(step[0] * cell.width(), step[1] * cell.height())):
            self.chosen.emit(*setting)
