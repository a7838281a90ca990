"""How a shelf's header, a picture and a drag look."""

from functools import cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from knn_gui.data.values.categories import NONE
from knn_gui.language import tr
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.learning.view.shelves import UNSURE, Shelf, own_classes
from knn_gui.ui.charts.figure import CENTER, RIGHT, fill, stroke, width_of, write
from knn_gui.ui.common.icons import glyph_image
from knn_gui.ui.common.symbols import class_color, draw_symbol
from knn_gui.ui.common.theme import Size, blend, scaled, see_through, theme
from knn_gui.ui.common.words import shortened
from knn_gui.ui.pages.gallery.plan import GAP, Placed


@cache
def _tick(color: str) -> QImage:
    return glyph_image("check-bold", QColor(color), 48)


class ShelfDrawing:
    def __init__(self, answers: RowAnswers) -> None:
        self.answers, self._dataset = answers, answers.dataset
        has_colors = self._dataset.scale or self._dataset.color_column
        self._frames = self._dataset.looks if has_colors else own_classes(answers)

    def title_of(self, shelf: Shelf) -> tuple[str, str]:
        """Its name, and its counts."""
        if shelf.label < 0:
            return tr("Not sure") if shelf.label == UNSURE else tr("No class"), f"{len(shelf.rows):,}"
        counts = [tr("{count:,} given", count=shelf.given)] if shelf.given else []
        if guessed := len(shelf.rows) - shelf.given:
            counts.append(tr("{count:,} guessed", count=guessed))
        return self._dataset.classes[shelf.label], " · ".join(counts)

    def header(self, painter: QPainter, placed: Placed) -> None:
        shelf, line = placed.shelf, placed.header.adjusted(GAP / 2, 4, -GAP, 0)
        name, counts = self.title_of(shelf)
        if placed.can_fold:
            link = tr("Show all") if placed.is_folded else tr("Show fewer")
            write(painter, line, link, theme().accent, RIGHT)
            line.setRight(line.right() - width_of(painter, link) - GAP)
        if shelf.label >= 0:
            draw_symbol(painter, QPointF(line.left() + scaled(6), line.center().y()), shelf.label, scaled(10))
            line.setLeft(line.left() + scaled(18))
        width = min(width_of(painter, name, Size.BODY, True), line.width() - width_of(painter, counts) - 2 * GAP)
        title = QRectF(line.left(), line.top(), width, line.height())
        write(painter, title, name, theme().ink, size=Size.BODY, strong=True)
        write(painter, line.adjusted(width + 2 * GAP, 0, 0, 0), counts, theme().muted)

    def tile(
        self, painter: QPainter, place: QRectF, row: int, shelf: Shelf, image: QImage | None, is_marked: bool
    ) -> None:
        if is_marked:
            fill(painter, place.adjusted(-2, -2, 2, 2), theme().accent, 6)
            place = place.adjusted(4, 4, -4, -4)
        painter.setOpacity(1.0 if self._dataset.in_use[row] else 0.25)
        if image:
            side = min(image.width(), image.height())
            painter.drawImage(place, image, QRectF((image.width() - side) / 2, (image.height() - side) / 2, side, side))
        else:
            fill(painter, place, blend(theme().ink, 0.06), 4)
        painter.setOpacity(1.0)
        if (frame := int(self._frames[row])) != NONE:
            stroke(painter, class_color(frame), 3)
            painter.drawRoundedRect(place.adjusted(1, 1, -1, -1), 3, 3)
        if is_marked:  # The accent alone could be taken for a class's frame.
            tick = QRectF(place.left() - 4, place.top() - 4, scaled(18), scaled(18))
            fill(painter, tick, theme().accent, 5)
            painter.drawImage(tick.adjusted(3, 3, -3, -3), _tick(theme().on_accent))
        guess = NONE if self._dataset.number else int(self.answers.predicted[row])
        if guess not in (NONE, shelf.label, frame):  # which its shelf does not tell
            badge = QRectF(0, 0, scaled(16), scaled(16))
            badge.moveCenter(place.bottomRight() - QPointF(scaled(10), scaled(10)))
            fill(painter, badge, theme().paper, 5)
            draw_symbol(painter, badge.center(), guess, scaled(10))

    def drag(self, painter: QPainter, at: QPointF, count: int, target: Placed | None) -> None:
        text = f"{count:,} → {shortened(self.title_of(target.shelf)[0], 24)}" if target else f"{count:,}"
        place = QRectF(at.x() + 12, at.y() + 12, width_of(painter, text, strong=True) + 16, scaled(22))
        fill(painter, place, see_through(theme().accent, 0.92), 6)
        write(painter, place, text, theme().on_accent, CENTER, strong=True)
