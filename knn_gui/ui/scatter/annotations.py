"""What every view draws over the points: thumbnails, the selected row with its neighbors, and the lasso."""

from collections.abc import Callable, Sequence
from html import escape
from itertools import islice

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter, QPolygonF

from knn_gui.arrays import Floats, Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.values.categories import NONE
from knn_gui.language import tr
from knn_gui.learning.inspection.explanation import Explanation
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.ui.charts.figure import stroke
from knn_gui.ui.common.symbols import Style, class_html, draw_symbol
from knn_gui.ui.common.theme import scaled, see_through, theme
from knn_gui.ui.common.thumbnails import draw_thumbnail, thumbnail, thumbnail_html
from knn_gui.ui.common.words import cell_text, numbered_row, row_name, row_title, shortened
from knn_gui.ui.scatter.labels import Labels
from knn_gui.ui.scatter.points import Points
from knn_gui.ui.scatter.sprites import style_without_class

ToScreen = Callable[[Ints], Floats]  # rows to logical pixels; NaN for one that cannot be seen
MOST_ANNOTATED = 200
MOST_HOVERED = 12
MOST_NAMED, LONGEST_NAME = 9, 22
PICK_PIXELS = 9
THUMBNAIL, THUMBNAIL_CANDIDATES, MOST_THUMBNAILS = 34, 1500, 60


def draw_annotations(
    painter: QPainter, points: Points, to_screen: ToScreen, area: QRectF, new_point: Floats | None
) -> dict[str, QRectF]:
    """Returns the names that it wrote, and where."""
    view, sprites = points.view, points.sprites
    if view is None or sprites is None:
        return {}
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    explanation, size = view.explanation, max(sprites.size, scaled(8))
    if explanation is None:
        _draw_thumbnails(painter, points, to_screen, area, np.empty((0, 2)))
        return {}
    row = explanation.row
    at = new_point if row is None else to_screen(np.array([row]))[0]
    rows = explanation.neighbors[:MOST_ANNOTATED]
    pairs = zip(rows.tolist(), to_screen(rows), strict=True)
    neighbors = {other: QPointF(*place) for other, place in pairs if np.isfinite(place).all()}
    center = QPointF(*at) if at is not None and np.isfinite(at).all() else None
    marked = [place.toTuple() for place in (*neighbors.values(), center) if place is not None]
    _draw_thumbnails(painter, points, to_screen, area, np.reshape(marked, (-1, 2)))
    stroke(painter, see_through(theme().ink, 0.85 if len(neighbors) <= 15 else 0.35), 1.1)
    if center is not None:
        painter.drawLines([QLineF(center, place) for place in neighbors.values()])
        draw_selected(painter, center, *own_marker(explanation), size)
    for other, place in neighbors.items():  # over the selected row's halo, which would hide the nearest
        draw_symbol(painter, place, int(points.labels[other]), 1.3 * size)
    if center is None:
        return {}
    label, style = own_marker(explanation)
    draw_symbol(painter, center, label, 1.25 * size, style)
    if not points.shows_names:
        return {}
    labels = Labels(painter, area)
    labels.keep_clear(center, 1.4 * size)
    for place in neighbors.values():
        labels.keep_clear(place, 0.7 * size)
    crowd = sum(neighbors.values(), QPointF()) / max(1, len(neighbors))
    if row is not None:
        labels.put(row_name(view.dataset, row, LONGEST_NAME), center, 1.4 * size, center - crowd, strong=True)
    for other, place in islice(neighbors.items(), MOST_NAMED):
        labels.put(row_name(view.dataset, other, LONGEST_NAME), place, 0.7 * size, place - center)
    return labels.written


def own_marker(explanation: Explanation) -> tuple[int, Style]:
    """A row with no class of its own shows the one that it gets."""
    if explanation.actual == NONE and explanation.has_vote:
        return explanation.predicted, style_without_class(explanation.case.dataset)
    return explanation.actual, Style.SOLID


def draw_selected(painter: QPainter, center: QPointF, label: int, style: Style, size: float) -> None:
    stroke(painter, theme().ink, 2)
    painter.setBrush(see_through(theme().paper, 0.85))
    painter.drawEllipse(center, 1.35 * size, 1.35 * size)
    draw_symbol(painter, center, label, 1.25 * size, style)


def _draw_thumbnails(painter: QPainter, points: Points, to_screen: ToScreen, area: QRectF, marked: Floats) -> None:
    """First the most central of each class, then others wherever there is plenty of room.

    One that would hide any of the `marked` places is left out, and the others stay where they are.
    """
    view, sprites = points.view, points.sprites
    if not (view and sprites and view.dataset.has_pictures and points.display.thumbnails) or points.gliding:
        return
    rows = sprites.rows[:THUMBNAIL_CANDIDATES]
    chosen = None if view.explanation else points.session.selection.rows
    rows = rows if chosen is None else chosen[chosen < len(points.labels)][:THUMBNAIL_CANDIDATES]
    places, side = to_screen(rows), scaled(THUMBNAIL)
    low, high = np.array([area.topLeft().toTuple(), area.bottomRight().toTuple()]) + np.array([[side], [-side]]) / 2
    inside = ((places > low) & (places < high)).all(axis=1)
    rows, places = rows[inside], places[inside]
    labels, central = points.labels[rows], []
    for label in np.unique(labels)[:MOST_THUMBNAILS]:
        own = np.flatnonzero(labels == label)
        central.append(int(own[np.abs(places[own] - np.median(places[own], axis=0)).sum(axis=1).argmin()]))
    clearance = np.full(len(rows), np.inf)
    for number in range(MOST_THUMBNAILS):
        roomy = np.flatnonzero(clearance > (1.2 if chosen is not None else 2.8) * side)
        at = central[number] if number < len(central) else roomy[0] if len(roomy) else None
        if at is not None and clearance[at] > 1.1 * side and (image := thumbnail(view.dataset, int(rows[at]))):
            if np.abs(marked - places[at]).max(axis=1).min(initial=np.inf) > side:
                place = QRectF(QPointF(*(places[at] - side / 2)), QSizeF(side, side))
                is_guess = view.dataset.is_being_labelled and view.dataset.looks[rows[at]] == NONE
                draw_thumbnail(painter, place, image, int(labels[at]), bool(is_guess))
            clearance = np.minimum(clearance, np.abs(places - places[at]).max(axis=1))


class Lasso:
    def __init__(self) -> None:
        self.corners: list[QPointF] = []

    def draw(self, painter: QPainter) -> None:
        if self.corners:
            stroke(painter, theme().accent, 1.5, dashed=True)
            painter.setBrush(see_through(theme().accent, 0.08))
            painter.drawPolygon(QPolygonF(self.corners))

    def close(self, points: Points, to_screen: ToScreen) -> None:
        """Selects the rows inside: those from which a ray crosses the outline an odd number of times."""
        corners, self.corners = np.array([corner.toTuple() for corner in self.corners]), []
        if points.sprites is None or len(corners) < 3:
            return
        corners = corners[:: 1 + len(corners) // 150]
        (xs, ys), inside = to_screen(points.sprites.rows).T, np.zeros(len(points.sprites.rows), bool)
        for (x, y), (next_x, next_y) in zip(corners, np.roll(corners, -1, axis=0), strict=True):
            if y != next_y:
                inside ^= ((y > ys) != (next_y > ys)) & (xs < x + (ys - y) * (next_x - x) / (next_y - y))
        points.pick_many(points.sprites.rows[inside])


def rows_near(points: Points, to_screen: ToScreen, position: QPointF, reach: float = PICK_PIXELS) -> list[int]:
    """The nearest first."""
    if points.sprites is None or not len(rows := points.sprites.rows):
        return []
    squares = np.nan_to_num(((to_screen(rows) - (position.x(), position.y())) ** 2).sum(axis=1), nan=np.inf)
    near = np.flatnonzero(squares <= scaled(reach) ** 2)
    return list(map(int, rows[near[np.argsort(squares[near])]]))


def row_at(points: Points, to_screen: ToScreen, position: QPointF) -> int | None:
    return next(iter(rows_near(points, to_screen, position)), None)


def hover_html(points: Points, row: int | None) -> str:
    if points.view is None or row is None:
        return ""
    dataset, results = points.view.dataset, points.session.scorer.outcome
    return row_html(
        dataset,
        row,
        results.answers if results and results.dataset is dataset else None,
        points.view.scene.volume.features,
    )


def row_html(dataset: Dataset, row: int, answers: RowAnswers | None = None, leading: Sequence[int] = ()) -> str:
    """For a tooltip: its name, its class or number (or else its answer), and its values, the `leading` ones first."""
    heading = f"<b>{escape(row_title(dataset, row))}</b>"
    if dataset.name(row):
        heading += f" · {escape(numbered_row(dataset, row).lower())}"
    if dataset.looks[row] != NONE:
        heading += f" &nbsp;{class_html(int(dataset.looks[row]), dataset.color_text(row))}"
    elif answers and answers.text(row):
        source = tr("guessed") if dataset.is_being_labelled else tr("predicted")
        heading += f" &nbsp;{class_html(int(answers.predicted[row]), answers.text(row))} ({source})"
    text = escape(dataset.cell(row, dataset.text_feature.column)[:400]) if dataset.text_feature else ""
    picture = thumbnail_html(dataset, row, scaled(96))
    return f"<p style='white-space:pre'>{heading}</p>{picture}{text}{values_html(dataset, row, MOST_HOVERED, leading)}"


def values_html(dataset: Dataset, row: int, most: int, leading: Sequence[int] = (), longest: int = 30) -> str:
    """A table of its features, other than texts and pictures."""
    plain = [at for at, feature in enumerate(dataset.features) if feature.content is None]
    order = list(dict.fromkeys([*leading, *plain]))
    lines = [
        f"<tr><td>{escape(shortened(feature.name, longest))}&nbsp;</td>"
        f"<td align=right>{escape(shortened(cell_text(dataset.cell(row, feature.column)), longest))}</td></tr>"
        for feature in (dataset.features[at] for at in order[:most])
    ]
    more = tr("and {count:,} more", count=len(order) - most) if len(order) > most else ""
    return f"<table>{''.join(lines)}</table>{more}" if lines else ""
