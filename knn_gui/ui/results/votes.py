"""One model's vote on the selected row: the count for each class, and the nearest few neighbors."""

import math
from html import escape
from itertools import groupby
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from knn_gui.data.dataset import Dataset
from knn_gui.data.media.words import folded, word_spans, words_of
from knn_gui.data.values.categories import NONE
from knn_gui.language import later, tr, tr_count
from knn_gui.learning.inspection.explanation import Explanation
from knn_gui.session import Session
from knn_gui.ui.charts.figure import RIGHT, Figure, fill, width_of, write
from knn_gui.ui.common.layouts import column
from knn_gui.ui.common.layouts import row as side_by_side
from knn_gui.ui.common.symbols import class_color, class_html, draw_symbol
from knn_gui.ui.common.theme import Size, blend, font, scaled, theme
from knn_gui.ui.common.widgets import LinkText, label, show_text, styled
from knn_gui.ui.common.words import distance_text, percent, row_name, shortened, tooltip
from knn_gui.ui.results.row_list import TILE_COLUMNS, NeighborList

MOST_UNFOLDED = 100
MOST_COUNTED, TALLY_LINE = 4, 18
MOST_TEXTS, LONGEST_TEXT, LONGEST_FOLDED = 3, 140, 400


class Count(NamedTuple):
    label: int
    name: str
    share: float
    votes: int | None  # None where they are weighted
    is_far: bool  # A share of the vote on such a row would pass for confidence.

    @property
    def figure(self) -> str:
        if self.votes is None:
            return "" if self.is_far else percent(self.share, 0)
        return tr_count("{count:,} vote", "{count:,} votes", self.votes)


class Tally(Figure):
    """A line for each class: a marker for each of its votes or, where those cannot be counted off, a bar."""

    def __init__(self, object_name: str) -> None:
        super().__init__(tr("The vote"), object_name)
        self.title, self.saves = "", False
        self.counts: list[Count] = []

    def show_vote(self, dataset: Dataset, explanation: Explanation) -> None:
        shares, settings = explanation.class_shares, explanation.settings

        def count(label: int, name: str, share: float) -> Count:
            votes = round(share * settings.k) if settings.weights == "uniform" else None
            return Count(label, name, share, votes, explanation.far)

        order = sorted(np.flatnonzero(shares).tolist(), key=lambda at: (-shares[at], at != explanation.predicted))
        self.counts = [count(at, dataset.classes[at], float(shares[at])) for at in order]
        lines = [f"{each.name}: {each.figure}".removesuffix(": ") for each in self.counts]
        self.setAccessibleDescription(", ".join(lines))
        self.setToolTip(tooltip("\n".join(lines[:20])))
        if len(order) > MOST_COUNTED:
            self.counts[MOST_COUNTED - 1 :] = [
                count(NONE, tr("others"), float(shares[order[MOST_COUNTED - 1 :]].sum()))
            ]
        self.setFixedHeight(scaled(TALLY_LINE) * len(self.counts))
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if not self.counts:
            return
        height, size = scaled(TALLY_LINE), scaled(10)
        right = max(width_of(painter, each.figure, strong=True) for each in self.counts) + 8
        left = min(max(width_of(painter, each.name) for each in self.counts), area.width() - right - scaled(60)) + 8
        room, most = area.width() - left - right, max(each.share for each in self.counts)
        step = min(1.45 * size, room / max(each.votes or math.inf for each in self.counts))
        for number, each in enumerate(self.counts):
            line = QRectF(area.left(), area.top() + number * height, area.width(), height)
            write(painter, QRectF(line.left(), line.top(), left - 8, height), each.name, theme().ink)
            write(painter, line, each.figure, theme().ink, RIGHT, strong=True)
            start, middle = line.left() + left + size / 2, line.center().y()
            if each.votes and step >= 0.7 * size:
                for vote in range(each.votes):
                    draw_symbol(painter, QPointF(start + vote * step, middle), each.label, min(size, 0.85 * step))
            else:
                draw_symbol(painter, QPointF(start, middle), each.label, size)
                length = max(2.0, (room - 1.5 * size) * each.share / most)
                fill(
                    painter, QRectF(start + size, middle - 0.35 * size, length, 0.7 * size), class_color(each.label), 3
                )


class NearestRows(QWidget):
    """A row's nearest ones, by name, as tiles or as texts. A long list is folded."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session, self._is_unfolded = session, False
        self._shown: tuple[Explanation, int, int, bool] | None = None
        self._list = NeighborList(tr("Neighbors"), f"{name}_neighbors")
        self._list.clicked.connect(session.selection.pick)
        self._texts = label(rich=True, name=f"{name}_texts")
        self._texts.setFont(font(Size.SMALL))
        self._texts.linkActivated.connect(self._visit)
        self._fold = LinkText(f"{name}_more", self._toggle_folding)
        self.setLayout(column(self._list, self._texts, self._fold))

    def show_nearest(self, explanation: Explanation, count: int, most_shown: int, by_class: bool = False) -> None:
        """`by_class` puts each one's class under its picture, in the place of its distance."""
        self._shown, dataset = (explanation, count, most_shown, by_class), explanation.case.dataset
        as_texts = dataset.text_feature is not None and not dataset.has_pictures
        usual = min(most_shown, MOST_TEXTS) if as_texts and explanation.has_vote else most_shown
        if dataset.has_pictures:
            usual -= usual % TILE_COLUMNS
        rows = explanation.nearest.rows[0, : min(count, MOST_UNFOLDED if self._is_unfolded else usual)].tolist()
        notes = (
            map(dataset.actual_text, rows)
            if by_class and dataset.has_pictures
            else map(distance_text, explanation.distances[: len(rows)])
        )
        self._list.show_rows(dataset, [] if as_texts else rows, list(notes))
        show_text(self._texts, _texts_html(explanation, rows) if as_texts else "")
        more = tr("Fewer") if self._is_unfolded else tr("and {count:,} more", count=count - usual)
        unlisted = tr("and {count:,} more", count=count - len(rows)) if self._is_unfolded and count > len(rows) else ""
        self._fold.show_links({"fold": more} if count > usual else {}, unlisted)
        self.setVisible(count > 0)

    def _toggle_folding(self, _link: str) -> None:
        self._is_unfolded = not self._is_unfolded
        if self._shown:
            self.show_nearest(*self._shown)

    def _visit(self, row: str) -> None:
        if self._shown:
            self._session.selection.pick(self._shown[0].case.dataset, int(row))


class WholeText(QWidget):
    """A row's text. A long one is folded, and one click shows it all."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._text, self._is_unfolded = "", False
        self._words, self._fold = label(name=name), LinkText(f"{name}_more", self._toggle_folding)
        self._words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._words.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(self._words, self._fold))

    def show_text(self, text: str) -> None:
        self._text, self._is_unfolded = text, self._is_unfolded and text == self._text
        is_long = len(text) > LONGEST_FOLDED
        self._words.setText(f"{text[:LONGEST_FOLDED]}…" if is_long and not self._is_unfolded else text)
        self._fold.show_links({"fold": tr("Less") if self._is_unfolded else tr("Read it all")} if is_long else {})
        self.setVisible(bool(text))

    def _toggle_folding(self, _link: str) -> None:
        self._is_unfolded = not self._is_unfolded
        self.show_text(self._text)


class VoteBlock(QWidget):
    """All that it says is about its own list."""

    def __init__(self, session: Session, name: str, most_shown: int, brief: bool = False, warns: bool = True) -> None:
        """A `brief` one, for a hall, ends its count with the answer and leaves the small print out.

        One that stands below another leaves it to that one to say that the row is far.
        """
        super().__init__()
        self._most_shown, self._is_brief, self._warns = most_shown, brief, warns
        self._far = styled(label(tr("Unlike any row that it knows"), strong=True, name=f"{name}_far"), "doubt")
        self._far.setToolTip(tooltip(tr("19 in 20 training rows have a nearer neighbor. The vote is only a guess.")))
        self._title, self._mark = (
            label(strong=True, name=f"{name}_title"),
            styled(label(wrap=False, name=f"{name}_verdict"), "good"),
        )
        self._mark.setFont(font(Size.SMALL, strong=True))
        self._answer = label(rich=True, strong=True, name=f"{name}_answer")
        self._tally, self._nearest = Tally(f"{name}_tally"), NearestRows(session, name)
        self._details = label(muted=True, name=f"{name}_details")
        marked = self._answer if brief else self._title
        line = side_by_side(marked, self._mark, grow=marked)
        line.setAlignment(self._mark, Qt.AlignmentFlag.AlignVCenter)
        head = (self._title, self._tally, line) if brief else (line, self._tally, self._answer)
        self.setLayout(column(self._far, *head, self._nearest, self._details))

    def show_vote(self, explanation: Explanation, title: str, is_test: bool, is_declined: bool = False) -> None:
        self._title.setText(title)
        is_right = explanation.actual == explanation.predicted
        mark = tr("right") if is_right else tr("wrong")
        if is_declined:
            show_text(styled(self._mark, "doubt"), tr("not sure"))
        else:
            show_text(styled(self._mark, "good" if is_right else "bad"), mark if is_test else "")
        self._far.setVisible(explanation.far and self._warns)
        dataset = explanation.case.dataset
        self._tally.show_vote(dataset, explanation)
        gets = class_at_end(dataset, explanation.predicted, 3)
        is_guess = is_declined or (explanation.far and not is_test)
        words = later("Best guess: {gets}") if is_guess else later("So it gets {gets}")
        show_text(self._answer, tr(words, gets=gets) if self._is_brief else "")
        is_unlisted = self._is_brief and dataset.table.drawn  # Its points have no names, and the Map has lines to them.
        self._nearest.show_nearest(explanation, 0 if is_unlisted else len(explanation.neighbors), self._most_shown)
        details = _details(explanation, is_declined) + ([] if self._is_brief else main_features(explanation))
        show_text(self._details, " ".join(details))


def class_at_end(dataset: Dataset, label: int, room: int, most: int = 14) -> str:
    """A name of more letters than that takes a new line. Left to wrap by itself, it would part from its symbol."""
    name = dataset.classes[label]
    return ("<br>" if len(name) > room else "") + class_html(label, name, most)


def _details(explanation: Explanation, is_declined: bool) -> list[str]:
    dataset, parts = explanation.case.dataset, []
    if is_declined and not explanation.far and np.count_nonzero(explanation.class_shares) == 1:
        parts.append(tr("The vote is clear, but its wider neighborhood is not clear enough for the promise."))
    if explanation.majority != explanation.predicted:
        name = shortened(dataset.classes[explanation.majority], 20)
        parts.append(tr("The vote went to {name}, but the costs overturned it.", name=name))
    if explanation.tied:
        parts.append(tr("The vote is tied, so the nearest neighbor decides."))
    if len(explanation.neighbors) < explanation.settings.k and not explanation.distances[0]:
        parts.append(tr("With votes by distance, only the rows at distance 0 vote."))
    if explanation.no_known_word:
        parts.append(tr("No training row has any of its words, so this is a guess."))
    return parts


def main_features(explanation: Explanation) -> list[str]:
    dataset, shares = explanation.case.dataset, explanation.feature_shares
    leading = [at for at in np.argsort(-shares, kind="stable")[:3] if shares[at] >= 0.005]
    listed = ", ".join(f"{shortened(dataset.features[at].name, 22)} ({percent(shares[at], 0)})" for at in leading)
    if leading and len(shares) > 1:
        by_splits = explanation.case.search.space is not None
        words = (
            later("Splits shared with them: {features}.")
            if by_splits
            else later("Its distance from them comes most from {features}.")
        )
        return [tr(words, features=listed)]
    return []


def subject_text(dataset: Dataset, explanation: Explanation) -> str:
    feature = dataset.text_feature
    if feature is None or np.isnan(value := explanation.values[dataset.features.index(feature)]):
        return ""
    return feature.text(value)


def _texts_html(explanation: Explanation, rows: list[int]) -> str:
    dataset = explanation.case.dataset
    assert dataset.text_feature is not None
    shared, lines = set(words_of(subject_text(dataset, explanation))), []
    for row, distance in zip(rows, explanation.distances, strict=False):
        own, text = int(dataset.looks[row]), dataset.cell(row, dataset.text_feature.column)
        name = f"<a href='{row}' style='text-decoration:none'>{escape(row_name(dataset, row, 20))}</a>"
        about = distance_text(distance)
        about = f"· {about}" if own == NONE else f"{class_html(own, dataset.color_text(row), 24)} · {about}"
        about = f"<span style='color:{theme().muted}'>{about}</span>"
        lines.append(f"<p style='margin:0 0 4px 0'>{name} {about}<br>{highlighted(text, shared)}</p>")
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
