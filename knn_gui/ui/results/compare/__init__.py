"""The Compare tab: which settings to use, and whether LMNN helped."""

from html import escape

from knn_gui.language import tr
from knn_gui.learning.compare.ranking import Ranking
from knn_gui.learning.compare.trials import WITNESS_K
from knn_gui.messages import Code
from knn_gui.session import Session
from knn_gui.ui.actions import Actions
from knn_gui.ui.common.fields import Choice
from knn_gui.ui.common.layouts import column, holding, row, scrolling
from knn_gui.ui.common.pages import Pages
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import ActionButton, button, label, progress_bar
from knn_gui.ui.results.compare.ranking import IntervalPlot, RankingGrid, SuspectsGrid, findings


class CompareTab(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        comparer = session.comparer
        super().__init__(session, comparer.changed, comparer.lane.changed, session.document.changed)
        self._actions = actions
        self._ranking: Ranking | None = None
        tip = tr("Balanced error is the mean of the classes' errors, so a small class counts as much as a large one.")
        self._measure = Choice(tr("Rank by"), tip, {False: tr("By error"), True: tr("By balanced error")}, "rank_by")
        self._measure.chosen.connect(comparer.set_balanced)
        self._bar = progress_bar(tr("Compare progress"))
        self._findings = label(rich=True)
        self._findings.setObjectName("verdict")
        self._apply = button(tr("Use the recommended settings"), self._use_recommended, object_name="use_recommended")
        self._grid, self._plot, self._suspects = RankingGrid(session), IntervalPlot(), SuspectsGrid(session)
        self._plot.clicked.connect(comparer.apply)
        self.pages = Pages({tr("Ranking"): self._grid, tr("Plot"): self._plot, tr("Doubtful rows"): self._suspects})
        self.pages.currentChanged.connect(self.mark_dirty)
        self._hint = label(muted=True)

        start, stop = (
            ActionButton(actions.compare, tr("Compare"), "compare"),
            ActionButton(actions.stop_compare, tr("Stop"), "stop_compare"),
        )
        words = scrolling(holding(column(self._findings, None)))
        left = holding(
            column(row(start, stop, self._measure, grow=self._measure), self._bar, words, self._apply, grow=words)
        )
        left.setFixedWidth(scaled(305))
        outputs = (
            ActionButton(actions.report, tr("Save report…"), "report"),
            ActionButton(actions.copy_command, tr("Copy as command")),
        )
        right = column(row(*self.pages.buttons, None, *outputs), self.pages, self._hint, grow=self.pages)
        self.setLayout(row(left, right, grow=right, margin=4))
        actions.compare.triggered.connect(comparer.start)
        actions.stop_compare.triggered.connect(comparer.lane.stop)
        comparer.lane.changed.connect(self._enable)
        self._enable()

    def refresh(self) -> None:
        comparer = self.session.comparer
        ranking, busy = comparer.ranking, comparer.lane.busy
        self._measure.show_value(comparer.balanced)
        self._bar.setValue(100 if comparer.complete else round(100 * comparer.lane.progress * busy))
        self._apply.setEnabled(ranking is not None)
        if ranking is not self._ranking:
            self._ranking = ranking
            for view in (self._grid, self._plot, self._suspects):
                view.show_ranking(ranking)
        self._grid.mark_current()
        hints = (
            tr("Click a row to use it. ≈: the data cannot tell it from the best. ★: recommended."),
            tr("The best setting of each metric and scaling, with its 95% interval. Click one to use it."),
            tr("Outvoted at k = {k} under nearly all good metrics. Click one, then F8 for the next.", k=WITNESS_K),
        )
        self._hint.setText(hints[self.pages.currentIndex()] if ranking else "")
        if ranking is None:
            self._findings.setText(
                tr(
                    "Compare tries k, votes, scalings, metrics and LMNN on the same folds,"
                    " and recommends a simple setting."
                )
            )
            return
        if ranking.duel:
            verdict = ranking.duel.sentence()
        elif comparer.complete:
            verdict = str(Code.NO_TARGETS())
        else:
            verdict = tr("Results so far. LMNN comes last.") if busy else tr("Stopped before LMNN was tried.")
        lines = [f"<b>{escape(verdict)}</b>", *map(escape, findings(ranking))]
        self._findings.setText("".join(f"<p style='margin:0 0 3px 0'>{line}</p>" for line in lines))

    def _enable(self) -> None:
        self._actions.compare.setEnabled(not self.session.comparer.lane.busy)
        self._actions.stop_compare.setEnabled(self.session.comparer.lane.busy)

    def _use_recommended(self) -> None:
        if ranking := self.session.comparer.ranking:
            self.session.comparer.apply(ranking.recommended.settings)
