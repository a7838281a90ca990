"""Which marker each row gets, and one sheet of small images that holds them all."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from knn_gui.arrays import Ints, scramble
from knn_gui.data.dataset import Dataset
from knn_gui.data.values.categories import NONE
from knn_gui.session import Session
from knn_gui.session.results.viewer import View
from knn_gui.ui.common.symbols import STYLES, Style, blank_image, draw_symbol, plain_looks
from knn_gui.ui.common.theme import scaled, theme
from knn_gui.ui.scatter.display import Display


@dataclass(frozen=True, eq=False)
class Sprites:
    rows: Ints  # those to draw, shuffled, so that any first part is a fair sample and no class covers the others
    sprite: Ints  # for each of them, a position in `kinds`
    kinds: list[tuple[int, Style, bool]]  # class, style, and whether it is ringed as an error
    size: float

    @property
    def side(self) -> int:
        """Of the square that one sprite takes up."""
        return math.ceil(self.size * (2 if any(ringed for _, _, ringed in self.kinds) else 1.3)) + 2

    @property
    def across(self) -> int:
        """Sprites along each edge of the sheet."""
        return max(1, math.ceil(math.sqrt(len(self.kinds))))

    def sheet(self, ratio: float) -> QImage:
        cell = math.ceil(self.side * ratio)
        image = blank_image(cell * self.across, cell * self.across, 1)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(ratio, ratio)
            for number, (label, style, ringed) in enumerate(self.kinds):
                center = QPointF(number % self.across + 0.5, number // self.across + 0.5) * cell / ratio
                draw_symbol(painter, center, label, self.size, style)
                if ringed:
                    painter.setPen(QPen(QColor(theme().ink), 1.2))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawEllipse(center, 0.92 * self.size, 0.92 * self.size)
        return image


def shown_labels(session: Session, view: View) -> Ints:
    """Their looks. A row with no class or number of its own shows the one predicted for it."""
    dataset, outcome = view.dataset, session.scorer.outcome
    if outcome is None or dataset.color_column:
        return dataset.looks
    # While a class is being given, the guesses so far stay until the next ones come, or every row would flash gray.
    old = outcome.dataset
    is_earlier = old.features is dataset.features and old.classes == dataset.classes[: len(old.classes)]
    if old is dataset or (is_earlier and old.is_being_labelled and old.roles.label == dataset.roles.label):
        return np.where(dataset.looks == NONE, outcome.answers.predicted, dataset.looks)
    return dataset.looks


def style_without_class(dataset: Dataset) -> Style:
    return Style.PALE if dataset.is_being_labelled else Style.HOLLOW


def choose_sprites(session: Session, display: Display, view: View, labels: Ints) -> Sprites:
    """Selecting dims the rest. The selected row and its neighbors are drawn over these."""
    dataset, results, chosen = view.dataset, session.scorer.results, session.selection.rows
    style = np.full(len(dataset), Style.HOLLOW)
    style[dataset.unlabelled] = style_without_class(dataset) if len(dataset.labelled) else Style.SOLID
    style[dataset.labelled] = Style.SOLID
    if view.kept_from_voting is not None:
        style[view.kept_from_voting] = Style.HOLLOW
    if view.explanation:
        # Beside pale guesses nothing is dimmed, or a given class would pass for one.
        style |= Style.SOLID if dataset.is_being_labelled and len(dataset.labelled) else Style.FADED
    elif chosen is not None:
        style[~np.isin(np.arange(len(dataset)), chosen)] |= Style.FADED
    ringed = np.zeros(len(dataset), bool)
    if results and results.dataset is dataset and display.mark_errors and session.viewer.view is view:
        ringed = results.answers.wrong

    rows = np.argsort(scramble(np.arange(len(dataset))))
    hidden = [label for label, name in enumerate(dataset.colors.names) if name in display.hidden]
    rows = rows[dataset.in_use[rows] & ~np.isin(labels[rows], hidden)]
    if dataset.is_being_labelled:  # The few that have a class lie on top.
        rows = rows[np.argsort(dataset.labels[rows] != NONE, kind="stable")]
    looks = plain_looks(labels) - NONE
    codes = ((looks * STYLES + style) * 2 + ringed)[rows]
    present = np.flatnonzero(np.bincount(codes))
    kinds = [(code // 2 // STYLES - 1, Style(code // 2 % STYLES), bool(code % 2)) for code in present.tolist()]
    count = np.count_nonzero(dataset.in_focus)
    size = next((size for most, size in ((600, 9), (3000, 6.5), (30_000, 5)) if count <= most), 3.5)
    return Sprites(rows, np.searchsorted(present, codes), kinds, scaled(10 * size) / 10)
