"""One model's vote on the selected row: a bar of the classes' shares, and the nearest few neighbors."""

from html import escape
from itertools import groupby
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from knn_gui.data.dataset import Dataset
from knn_gui.data.media.words import folded, word_spans, words_of
from knn_gui.language import later, tr
from knn_gui.learning.inspection.explanation import Explanation
from knn_gui.session import Session
from knn_gui.ui.charts.figure import Figure, fill, width_of, write
from knn_gui.ui.common.layouts import column
from knn_gui.ui.common.layouts import row as side_by_side
from knn_gui.ui.common.symbols import class_color, class_html
from knn_gui.ui.common.theme import Size, blend, font, scaled, theme
from knn_gui.ui.common.widgets import LinkText, label, show_text, styled
from knn_gui.ui.common.words import distance_text, percent, row_name, shortened, tooltip
from knn_gui.ui.results.row_list import RowList

MOST_UNFOLDED = 100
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
        shares, k = explanation.class_shares, explanation.settings.k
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
            shown = text if place.width() > scaled(130) else "".join(fitting[:1])
            write(painter, place.adjusted(5, 0, 0, 0), shown, ink, strong=True)
            left += share * area.width()


class VoteBlock(QWidget):
    """All that it says is about its own list."""

    def __init__(self, session: Session, name: str, most_shown: int) -> None:
        super().__init__()
        self._session, self._most_shown = session, most_shown
        self._explanation: Explanation | None = None
        self._is_unfolded = False
        self._title, self._mark = (
            label(strong=True, name=f"{name}_title"),
            styled(label(wrap=False, name=f"{name}_verdict"), "good"),
        )
        self._mark.setFont(font(Size.SMALL, strong=True))
        self._bar, self._list = VoteBar(f"{name}_bar"), RowList(tr("Neighbors"), f"{name}_neighbors")
        self._texts = label(rich=True, name=f"{name}_texts")
        self._texts.setFont(font(Size.SMALL))
        self._texts.linkActivated.connect(self._visit)
        self._list.clicked.connect(session.selection.pick)
        self._fold = LinkText(f"{name}_more", self._toggle_folding)
        self._details = label(muted=True, name=f"{name}_details")
        top = side_by_side(self._title, self._mark, grow=self._title)
        self.setLayout(column(top, self._bar, self._list, self._texts, self._fold, self._details))

    def show_vote(self, explanation: Explanation, title: str, is_test: bool) -> None:
        self._explanation = explanation
        self._title.setText(title)
        is_right = explanation.actual == explanation.predicted
        mark = tr("right") if is_right else tr("wrong")
        show_text(styled(self._mark, "good" if is_right else "bad"), mark if is_test else "")
        self._bar.show_vote(explanation.case.dataset, explanation)
        self._list_neighbors(explanation)
        show_text(self._details, " ".join(_details(explanation)))

    def _list_neighbors(self, explanation: Explanation) -> None:
        dataset, voters = explanation.case.dataset, len(explanation.neighbors)
        as_texts = dataset.text_feature is not None and not dataset.has_pictures
        usual = min(self._most_shown, MOST_TEXTS) if as_texts else self._most_shown
        rows = explanation.neighbors[: MOST_UNFOLDED if self._is_unfolded else usual].tolist()
        self._list.show_rows(
            dataset, [] if as_texts else rows, list(map(distance_text, explanation.distances[: len(rows)]))
        )
        show_text(self._texts, _texts_html(explanation, rows) if as_texts else "")
        more = tr("Fewer") if self._is_unfolded else tr("and {count:,} more", count=voters - usual)
        unlisted = (
            tr("and {count:,} more", count=voters - len(rows)) if self._is_unfolded and voters > len(rows) else ""
        )
        self._fold.show_links({"fold": more} if voters > usual else {}, unlisted)

    def _toggle_folding(self, _link: str) -> None:
        self._is_unfolded = not self._is_unfolded
        if self._explanation:
            self._list_neighbors(self._explanation)

    def _visit(self, row: str) -> None:
        if self._explanation:
            self._session.selection.pick(self._explanation.case.dataset, int(row))


def _details(explanation: Explanation) -> list[str]:
    dataset, parts = explanation.case.dataset, []
    if explanation.majority != explanation.predicted:
        name = shortened(dataset.classes[explanation.majority], 20)
        parts.append(tr("The vote went to {name}, but the costs overturned it.", name=name))
    if explanation.tied:
        parts.append(tr("The vote is tied, so the nearest neighbor decides."))
    if len(explanation.neighbors) < explanation.settings.k and not explanation.distances[0]:
        parts.append(tr("With votes by distance, only the rows at distance 0 vote."))
    if explanation.no_known_word:
        parts.append(tr("No training row has any of its words, so this is a guess."))
    elif explanation.far:
        parts.append(tr("It is far from all training rows, so this is a guess."))
    shares = explanation.feature_shares
    leading = [at for at in np.argsort(-shares, kind="stable")[:3] if shares[at] >= 0.005]
    listed = ", ".join(f"{shortened(dataset.features[at].name, 22)} ({percent(shares[at], 0)})" for at in leading)
    if leading and len(shares) > 1:
        by_splits = explanation.case.search.space is not None
        words = (
            later("Splits shared with them: {features}.")
            if by_splits
            else later("Its distance from them comes most from {features}.")
        )
        parts.append(tr(words, features=listed))
    return parts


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
        own, text = int(dataset.labels[row]), dataset.cell(row, dataset.text_feature.column)
        name = f"<a href='{row}' style='text-decoration:none'>{escape(row_name(dataset, row, 20))}</a>"
        about = f"{class_html(own, dataset.classes[own], 24)} · {distance_text(distance)}"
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
