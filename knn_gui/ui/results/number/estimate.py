"""One model's number for the selected row: the answer, its range, and the comparable rows behind it."""

import math
from collections.abc import Sequence
from html import escape

from PySide6.QtWidgets import QWidget

from knn_gui.data.target import NumberTarget
from knn_gui.language import later, tr
from knn_gui.learning.inspection.explanation import Estimate, Explanation
from knn_gui.session import Session
from knn_gui.ui.common.layouts import column
from knn_gui.ui.common.widgets import LinkText, label, large_figure, rule, show_text, styled
from knn_gui.ui.common.words import range_words, shortened, tooltip
from knn_gui.ui.results.number.comparables import Comparables

MOST_UNFOLDED = 100


class EstimateBlock(QWidget):
    def __init__(self, session: Session, name: str, most_shown: int) -> None:
        super().__init__()
        self._most_shown, self._is_unfolded = most_shown, False
        self._explanation: Explanation | None = None
        self._figure, self._range = label(rich=True, name=f"{name}_figure"), label(rich=True, name=f"{name}_range")
        self._range.setToolTip(
            tooltip(tr("Set from the misses on tested rows. It is wider where the neighbors disagree."))
        )
        self._far = styled(label(tr("Unlike any row that it knows"), strong=True, name=f"{name}_far"), "doubt")
        self._far.setToolTip(tooltip(tr("19 in 20 training rows have a nearer neighbor. The number is only a guess.")))
        self._actual = label(name=f"{name}_actual")
        self._list = Comparables(f"{name}_comparables")
        self._list.clicked.connect(session.selection.pick)
        self._fold = LinkText(f"{name}_more", self._toggle_folding)
        self._details = label(muted=True, name=f"{name}_details")
        top = column(self._figure, self._range, self._far, self._actual)
        top.setSpacing(2)
        self.setLayout(column(top, rule(), self._list, self._fold, self._details))

    def show_estimate(
        self, explanation: Explanation, ends: tuple[float, float] | None, details: Sequence[str] = ()
    ) -> None:
        dataset, estimate = explanation.case.dataset, explanation.estimate
        number = dataset.number
        assert number is not None and estimate is not None
        self._explanation = explanation
        figure = large_figure(number.with_unit(explanation.predicted_text))
        self._figure.setText(
            f"{figure}&nbsp; " + tr("predicted {column}", column=escape(shortened(dataset.label_name, 24)))
        )
        ranged = tr("9 times in 10: {range}", range=f"<b>{escape(range_words(number, ends))}</b>") if ends else ""
        show_text(self._range, ranged)
        self._far.setVisible(explanation.far)
        show_text(self._actual, _actual_words(number, estimate, ends))
        show_text(self._details, " ".join(details))
        self._list_neighbors(explanation)

    def _list_neighbors(self, explanation: Explanation) -> None:
        count = len(explanation.neighbors)
        has_more = count > self._most_shown + 1
        self._list.show_working(explanation, self._most_shown if has_more and not self._is_unfolded else MOST_UNFOLDED)
        self._fold.show_links({"fold": tr("Fewer") if self._is_unfolded else tr("List them")} if has_more else {})

    def _toggle_folding(self, _link: str) -> None:
        self._is_unfolded = not self._is_unfolded
        if self._explanation:
            self._list_neighbors(self._explanation)


def _actual_words(number: NumberTarget, estimate: Estimate, ends: tuple[float, float] | None) -> str:
    if math.isnan(estimate.actual):
        return ""
    miss = abs(round(estimate.predicted, number.decimals) - round(estimate.actual, number.decimals))
    words = later("It really is {actual}: off by {miss}.")
    if ends and not ends[0] <= estimate.actual <= ends[1] and miss:
        words = later("It really is {actual}: off by {miss}, and outside the range.")
    return tr(words, actual=number.text(estimate.actual), miss=number.text(miss))
