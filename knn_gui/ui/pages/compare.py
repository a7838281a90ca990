"""Compare: which settings should I use?"""

from collections.abc import Iterable
from html import escape

import numpy as np
from PySide6.QtGui import QResizeEvent

from knn_gui.data.dataset import Dataset
from knn_gui.export.description import settings_words
from knn_gui.language import tr
from knn_gui.learning.metrics import LEARNERS
from knn_gui.learning.scoring.compare.ranking import Ranking
from knn_gui.learning.scoring.compare.trials import FOLDS, families, possible_ks
from knn_gui.learning.scoring.loss import Loss
from knn_gui.learning.settings import SCALINGS, WEIGHTS, Settings
from knn_gui.messages import Code
from knn_gui.session import Session
from knn_gui.ui.charts.ranking import BestChart, ranking_line, ranking_titles
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.fields import Choice
from knn_gui.ui.common.grid import Cell, Grid
from knn_gui.ui.common.layouts import column, holding, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.sentences import duel_line, fair_sentence
from knn_gui.ui.common.theme import Size, font, scaled, theme
from knn_gui.ui.common.widgets import (
    ActionButton,
    button,
    card,
    heading,
    label,
    progress_bar,
    section,
    show_text,
    styled,
)
from knn_gui.ui.common.words import time_left, tooltip
from knn_gui.ui.dialogs.notices import all_notices

# The notices that hold for Compare's own folds too.
ABOUT_ITS_FOLDS = (
    *(Code.GIVEAWAY, Code.RELABELLED, Code.PICKED_FEATURES, Code.PERHAPS_SUBJECTS, Code.PERHAPS_COPIES),
    *(Code.GROUPED, Code.NOT_GROUPED, Code.COPIES_TOGETHER, Code.COPIES_VOTE),
)


class ComparePage(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        comparer = session.comparer
        super().__init__(session, comparer.changed, session.document.changed, session.scorer.changed)
        self._ranking: Ranking | None = None
        self._start = ActionButton(actions.compare, tr("Compare settings"), "compare")
        self._stop = ActionButton(actions.stop_compare, tr("Stop"), "stop_compare")
        self._status, self._bar = label(muted=True, name="compare_status"), progress_bar(tr("Compare progress"))
        tip = tr("Balanced error is the mean of the classes' errors, so a small class counts as much as a large one.")
        self._measure = Choice(tr("Rank by"), tip, object_name="rank_by")
        self._measure.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self._measure.chosen.connect(comparer.set_balanced)
        self._heading, self._recommended = heading(""), label(strong=True, name="recommended")
        self._fair, self._beware = label(name="fair_estimate"), label(muted=True, name="compare_caveats")
        use = styled(button(tr("Use these settings"), self._use_recommended, object_name="use_recommended"), "primary")
        self._why = label(muted=True, name="why_not_first")
        words = column(self._heading, self._recommended, self._fair)
        self._card = card(row(words, use, grow=words), self._why, self._beware)
        self._verdicts = label(name="verdict")
        self._verdicts.setFont(font(Size.SMALL))
        self._chart, self._grid = BestChart(), Grid(tr("Ranking"), "ranking")
        self._chart.clicked.connect(comparer.apply)
        self._chart.setFixedWidth(scaled(200))
        self._grid.clicked.connect(self._apply)
        self._grid.activated.connect(self._apply)
        self._key = label(muted=True)
        lists = row(column(self._grid, self._key, grow=self._grid), self._chart)
        lists.setSpacing(16)
        self._results = holding(column(self._card, self._verdicts, lists, grow=lists))
        self._plan = label(rich=True, name="compare_plan")
        text = tr(
            "It recommends one setting, says whether each learner helped, and estimates fairly how that will do on"
            " new rows."
        )
        self._invitation = holding(column(section(tr("What Compare will try"), card(self._plan)), label(text), None))
        layout = column(
            row(self._start, self._stop, self._status, self._measure, grow=self._status),
            self._bar,
            self._results,
            self._invitation,
            margin=14,
        )
        self.setLayout(layout)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def refresh(self) -> None:
        comparer, settings = self.session.comparer, self.session.document.settings
        ranking, busy = comparer.ranking, comparer.lane.busy
        styled(self._start, "again" if ranking else "primary").setVisible(not busy)
        self._stop.setVisible(busy)
        self._bar.setVisible(busy)
        self._bar.setValue(round(100 * comparer.lane.progress))
        self._measure.offer(
            {False: tr("By cost per row") if settings.has_costs else tr("By error"), True: tr("By balanced error")}
        )
        self._measure.show_value(comparer.balanced)
        self._invitation.setVisible(ranking is None)  # first, or for a moment both would enlarge the window
        self._results.setVisible(ranking is not None)
        self._measure.setVisible(ranking is not None and ranking.loss is not Loss.MISS)
        tried = tr("{count:,} settings tried.", count=len(ranking.entries) + ranking.dropped) if ranking else ""
        outdated = ranking is None and not busy and self.session.document.project.comparison
        status = f"{tried} {time_left(comparer.lane)}"
        self._status.setText(
            tr("The rows, the costs or the groups have changed. Compare again.") if outdated else status
        )
        if ranking is None:
            self._plan.setText(_plan_html(self.session.document.dataset))
            return
        is_complete = bool(comparer.comparison and comparer.comparison.complete)
        self._heading.setText((tr("Recommended") if is_complete else tr("Best so far")).upper())
        quote = tr("This is the figure to quote.") if is_complete else ""
        self._fair.setText(f"{fair_sentence(ranking)} {quote}".rstrip())
        verdicts = [duel_line(duel) for duel in ranking.duels]
        judged = {duel.learner for duel in ranking.duels}
        untried = [tr(learner.title) for name, learner in LEARNERS.items() if name not in judged]
        if untried:
            names = ", ".join(untried)
            verdicts.append(
                tr("Still to try: {names}.", names=names) if busy else tr("Not tried: {names}.", names=names)
            )
        self._verdicts.setText("\n".join(verdicts))
        self._verdicts.setToolTip(tooltip("\n".join(duel.sentence() for duel in ranking.duels)))
        caveats = [notice for notice in all_notices(self.session) if notice.code in ABOUT_ITS_FOLDS]
        if ranking.lopsided and not ranking.balanced:
            caveats.append(Code.LOPSIDED())
        show_text(self._beware, " ".join(dict.fromkeys(map(str, caveats))))
        if ranking is not self._ranking:
            self._show(ranking)
        if not self._grid.hasFocus():
            current, scrolled = settings.in_unit_of(Settings()), self._grid.verticalScrollBar().value()
            self._grid.show_current(
                next((at for at, entry in enumerate(ranking.entries) if entry.settings == current), None)
            )
            self._grid.verticalScrollBar().setValue(scrolled)

    def _make_room(self) -> None:
        """The table comes first. The chart only repeats some of it."""
        needed = self._grid.horizontalHeader().length() + self._grid.verticalScrollBar().sizeHint().width() + 4
        self._chart.setVisible(needed + self._chart.width() + 16 <= self.width() - 28)

    def _show(self, ranking: Ranking) -> None:
        self._ranking = ranking
        self._recommended.setText(settings_words(ranking.recommended.settings))
        show_text(self._why, ranking.why_not_first())
        shuffles = tr(
            "Each figure is the mean of {repeats} shuffles of the folds, so the score of one can differ.",
            repeats=ranking.repeats,
        )
        key = tr("Click a row to use it. ★: recommended. ≈: the data cannot tell it from the best.")
        self._key.setText(f"{key} {shuffles}" if ranking.repeats > 1 else key)
        self._chart.show_ranking(ranking)

        def cell(line: int, at: int) -> Cell:
            entry = ranking.entries[line]
            ink = None if entry.like_best else theme().muted
            texts = ranking_line(ranking, entry)
            tip = f"{settings_words(entry.settings)}\n{ranking_titles(ranking)[-1]}: {texts[-1]}"
            return Cell(texts[at], ink=ink, tip=tip, bold=entry == ranking.recommended, left=3 <= at <= 5)

        top = [Cell(title, left=3 <= at <= 5) for at, title in enumerate(ranking_titles(ranking)[:-1])]
        self._grid.fill(top, len(ranking.entries), cell)
        self._make_room()

    def _apply(self) -> None:
        if self._ranking is self.session.comparer.ranking and self._ranking:
            self.session.comparer.apply(self._ranking.entries[self._grid.currentIndex().row()].settings)

    def _use_recommended(self) -> None:
        if ranking := self.session.comparer.ranking:
            self.session.comparer.apply(ranking.recommended.settings)


def _plan_html(dataset: Dataset) -> str:
    untrained, learned = families(dataset, Settings())
    ks = possible_ks(np.array([list(map(len, np.array_split(dataset.labelled, FOLDS)))]))
    lines: dict[str, Iterable[str]] = {
        "k": map(str, ks),
        tr("Metric"): (each.short_title() for each in untrained),
        tr("Votes"): map(tr, WEIGHTS.values()),
        tr("Scaling"): (tr(SCALINGS[each.scaling]) for each in untrained),
        **({tr("Adjusted"): [tr("yes"), tr("no")]} if dataset.can_adjust else {}),
        tr("Learned metric"): (own[0].short_title() for own in reversed(learned) if own),
        tr("Test by"): [
            tr(
                "The same {folds} folds of the {rows:,} rows, for every setting",
                folds=FOLDS,
                rows=len(dataset.labelled),
            )
        ],
    }
    cells = (
        f"<tr><td><b><nobr>{name}</nobr></b>&nbsp;&nbsp;</td><td>{escape(', '.join(dict.fromkeys(values)))}</td></tr>"
        for name, values in lines.items()
    )
    return f"<table cellpadding=4>{''.join(cells)}</table>"
