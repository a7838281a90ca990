"""The selected row's vote and no more, for a lesson or a hall."""

from html import escape

from PySide6.QtWidgets import QLabel

from knn_gui.data.values.categories import NONE
from knn_gui.language import tr, tr_count
from knn_gui.learning.metrics import METRICS
from knn_gui.session import Session
from knn_gui.session.results.inspector import Inspection
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.symbols import class_html
from knn_gui.ui.common.thumbnails import show_thumbnail
from knn_gui.ui.common.widgets import Veil, card, label, show_text
from knn_gui.ui.common.words import row_title
from knn_gui.ui.results.number.estimate import EstimateBlock
from knn_gui.ui.results.votes import VoteBlock, class_at_end
from knn_gui.ui.scatter.display import Display

MOST_SHOWN = 3  # neighbors


class BriefVote(Panel):
    def __init__(self, session: Session, display: Display) -> None:
        super().__init__(
            session, session.inspector.changed, session.after.changed, session.scorer.changed, display.changed
        )
        self._display = display
        self._shown: tuple[Inspection | None, bool, object] = None, False, None
        self._baseline = label(muted=True, rich=True, name="brief_baseline")
        self._about, self._picture = label(rich=True, name="brief_row"), QLabel()
        self._vote = VoteBlock(session, "brief", MOST_SHOWN, brief=True)
        self._estimate = EstimateBlock(session, "brief_estimate", MOST_SHOWN)
        self._card = card(row(self._picture, self._about, grow=self._about), self._vote, self._estimate, self._baseline)
        self._veil = Veil(self._card)
        self.setLayout(column(self._card))

    def refresh(self) -> None:
        inspection = self.session.inspector.inspection
        if inspection and not inspection.explanation.has_vote:
            inspection = None
        self._card.setVisible(inspection is not None)
        self._veil.set_stale(self._display.page == "learn" and self.session.after.step is not None)
        results = self.session.scorer.results
        is_declined = bool(inspection and results and results.declines(inspection.explanation))
        ends = results.range_of(inspection.explanation, inspection.with_gaps) if inspection and results else None
        if inspection and (inspection, is_declined, ends) != self._shown:
            self._show(inspection, is_declined, ends)
        self._shown = inspection, is_declined, ends

    def _show(self, inspection: Inspection, is_declined: bool, ends: tuple[float, float] | None) -> None:
        dataset, explanation = inspection.dataset, inspection.explanation
        at, actual = explanation.row, explanation.actual
        name = "" if at is None else tr("This point") if dataset.table.drawn else escape(row_title(dataset, at, 20))
        if name and actual != NONE and not dataset.number:
            name = tr("{row} is {actual}", row=name, actual=class_at_end(dataset, actual, 9))
        show_text(self._about, name)
        show_thumbnail(self._picture, dataset, at)
        title = tr_count("The nearest one votes", "The {count:,} nearest vote", len(explanation.neighbors))
        text = ""
        if baseline := inspection.baseline:
            title = f"{title} ({tr(METRICS[explanation.settings.metric].title)})"
            other = tr("Pinned") if inspection.is_pinned else tr("Euclidean")
            gets = class_html(baseline.predicted, baseline.predicted_text, 14)
            text = tr("{metric} gives {gets}", metric=other, gets=gets)
        show_text(self._baseline, text)
        self._vote.setVisible(explanation.estimate is None)
        self._estimate.setVisible(explanation.estimate is not None)
        if explanation.estimate:
            self._estimate.show_estimate(explanation, ends)
        else:
            self._vote.show_vote(explanation, title, inspection.chosen.is_test and actual != NONE, is_declined)
