"""What a linear metric learned, in brief."""

import numpy as np

from knn_gui.language import later, tr
from knn_gui.session import Session
from knn_gui.ui.charts.axes import Bar
from knn_gui.ui.charts.bars import Bars
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.theme import theme
from knn_gui.ui.common.widgets import card, label, section, show_text
from knn_gui.ui.common.words import percent

MOST_LISTED = 6


class LearnedSection(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.after.changed)
        self.needs(session.analyses.lesson)
        self._wrong = label(muted=True, name="wrong_neighbors")
        self._caption = label(
            tr("Each feature's share of the learned distance. Evaluate shows which ones matter."), muted=True
        )
        self._bars = Bars(tr("Share of the learned distance"), "feature_bars")
        self.setLayout(section(tr("What was learned"), card(self._wrong, self._caption, self._bars)))

    def refresh(self) -> None:
        analysis = self.session.analyses.lesson
        if (lesson := analysis.result) is None or analysis.input is None:
            return
        shares, features = lesson.feature_shares, analysis.input.dataset.features
        order = np.argsort(-shares, kind="stable")[: MOST_LISTED if len(shares) > 1 else 0]
        bars = [Bar(features[at].name, shares[at], percent(shares[at], 0), theme().accent) for at in order]
        self._bars.show_bars(bars)
        self._caption.setVisible(bool(bars))
        text = ""
        if lesson.wrong_neighbors:
            before, after = lesson.wrong_neighbors
            words = later("Neighbors of another class, over all training rows: {before:,} → {after:,}.")
            if analysis.input.dataset.number:
                words = later("Neighbors from another fifth, over all training rows: {before:,} → {after:,}.")
            text = tr(words, before=before, after=after)
        show_text(self._wrong, text)
