"""What a linear metric learned, in brief."""

import numpy as np

from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.charts.axes import Bar
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.theme import theme
from knn_gui.ui.common.widgets import card, label, section, show_text
from knn_gui.ui.common.words import percent
from knn_gui.ui.results.bars import Bars

MOST_LISTED = 6


class LearnedSection(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.after.changed)
        self.needs(session.analyses.lesson)
        self._row, self._wrong = label(name="row_figures"), label(muted=True, name="wrong_neighbors")
        self._caption = label(
            tr("Each feature's share of the learned distance. Evaluate shows which ones matter."), muted=True
        )
        self._bars = Bars(tr("Share of the learned distance"), "feature_bars")
        self.setLayout(section(tr("What was learned"), card(self._row, self._wrong, self._caption, self._bars)))

    def refresh(self) -> None:
        analysis, view = self.session.analyses.lesson, self.session.after.view
        own = view.lesson if view else None
        text = (
            tr(
                "This row's impostors: {before:,} → {after:,}",
                before=len(own.before.impostors),
                after=len(own.after.impostors),
            )
            if own
            else ""
        )
        show_text(self._row, text)
        if (lesson := analysis.result) is None or analysis.input is None:
            return
        order = np.argsort(-lesson.feature_shares, kind="stable")[
            : MOST_LISTED if len(lesson.feature_shares) > 1 else 0
        ]
        shares, features = lesson.feature_shares, analysis.input.dataset.features
        self._bars.show_bars(
            [Bar(features[at].name, shares[at], percent(shares[at], 0), theme().accent) for at in order]
        )
        self._caption.setVisible(len(order) > 0)
        counts = lesson.wrong_neighbors
        text = (
            tr(
                "Neighbors of another class, over all training rows: {before:,} → {after:,}.",
                before=counts[0],
                after=counts[1],
            )
            if counts
            else ""
        )
        show_text(self._wrong, text)
