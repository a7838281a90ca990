"""What both views draw over the points: the selection, its neighbors, and LMNN's targets and impostors."""

from collections.abc import Callable
from html import escape

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from knn_gui.arrays import Floats, Ints
from knn_gui.data.categories import NONE
from knn_gui.language import tr
from knn_gui.ui.common.symbols import Style, class_color, class_html, draw_symbol
from knn_gui.ui.common.theme import scaled, theme
from knn_gui.ui.common.words import row_title, shortened
from knn_gui.ui.scatter.stage import Stage

ToScreen = Callable[[Ints], Floats]  # rows to logical pixels; NaN for one that cannot be seen
MOST_ANNOTATED = 200
MOST_HOVERED = 12
PICK_PIXELS = 9


def draw_annotations(painter: QPainter, stage: Stage, to_screen: ToScreen, new_point: Floats | None) -> None:
    view, sprites = stage.view, stage.sprites
    if view is None or sprites is None or view.explanation is None:
        return
    explanation, size = view.explanation, max(sprites.size, scaled(7))
    row = explanation.row
    at = new_point if row is None else to_screen(np.array([row]))[0]
    if at is None or not np.isfinite(at).all():
        return
    center = QPointF(*at)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def places(rows: Ints) -> list[tuple[int, QPointF]]:
        pairs = zip(stage.labels[rows[:MOST_ANNOTATED]].tolist(), to_screen(rows[:MOST_ANNOTATED]), strict=True)
        return [(label, QPointF(*place)) for label, place in pairs if np.isfinite(place).all()]

    def ring(place: QPointF, radius: float, color: str, width: float, dashed: bool = False) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(color), width, Qt.PenStyle.DotLine if dashed else Qt.PenStyle.SolidLine))
        painter.drawEllipse(place, radius, radius)

    neighbors = places(explanation.neighbors)
    for label, place in neighbors:
        painter.setPen(QPen(class_color(label), 2 if len(neighbors) <= 15 else 1))
        painter.drawLine(center, place)
    for label, place in neighbors:
        draw_symbol(painter, place, label, 1.35 * size)
    if lesson := view.lesson:
        for _, place in places(lesson.before.impostors[~np.isin(lesson.before.impostors, lesson.after.impostors)]):
            ring(place, 1.1 * size, theme().bad, 1.5, dashed=True)
        for rows, color in ((lesson.after.impostors, theme().bad), (lesson.rows[lesson.is_target], theme().good)):
            for _, place in places(rows):
                ring(place, 1.2 * size, color, 2)
    has_class = row is not None and explanation.actual != NONE
    label, style = (explanation.actual, Style.SOLID) if has_class else (explanation.predicted, Style.HOLLOW)
    draw_symbol(painter, center, label, 1.35 * size, style)
    ring(center, 1.4 * size, theme().paper, 4.5)
    ring(center, 1.4 * size, theme().ink, 2.2)


def row_at(stage: Stage, to_screen: ToScreen, position: QPointF) -> int | None:
    if stage.sprites is None or not len(rows := stage.sprites.rows):
        return None
    squares = np.nan_to_num(((to_screen(rows) - (position.x(), position.y())) ** 2).sum(axis=1), nan=np.inf)
    nearest = int(squares.argmin())
    return int(rows[nearest]) if squares[nearest] <= scaled(PICK_PIXELS) ** 2 else None


def hover_html(stage: Stage, row: int, flat: bool) -> str:
    assert stage.view is not None
    dataset, label = stage.view.dataset, int(stage.labels[row])
    heading = f"<b>{escape(row_title(dataset, row))}</b>"
    if label != NONE:
        guessed = f" ({tr('predicted')})" * bool(dataset.labels[row] == NONE)
        heading += f" &nbsp;{class_html(label, dataset.classes[label])}{guessed}"
    order = list(dict.fromkeys([*stage.projection(flat).features, *range(len(dataset.features))]))
    lines = [
        f"<tr><td>{escape(shortened(feature.name, 30))}&nbsp;</td>"
        f"<td align=right>{escape(shortened(dataset.cell(row, feature.column), 30))}</td></tr>"
        for feature in (dataset.features[at] for at in order[:MOST_HOVERED])
    ]
    more = tr("and {count:,} more", count=len(order) - MOST_HOVERED) if len(order) > MOST_HOVERED else ""
    return f"<p style='white-space:pre'>{heading}</p><table>{''.join(lines)}</table>{more}"
