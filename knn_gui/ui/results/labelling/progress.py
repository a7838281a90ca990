"""In the place of the score: how many rows have a class, and what a check of the guesses found."""

import math

from knn_gui.data.roles import Task
from knn_gui.language import tr, tr_count
from knn_gui.learning.labelling.checking import CHECKED_ROWS, Check, rows_left
from knn_gui.session import Session
from knn_gui.session.results.selection import Group
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.widgets import ActionButton, as_link, card, label, large_figure, show_text, styled
from knn_gui.ui.common.words import shortened, tooltip


class ProgressCard(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        signals = session.document.changed, session.scorer.changed, session.selection.changed, session.questions.changed
        super().__init__(session, *signals)
        self._count, self._about = label(rich=True, name="labelled_count"), label(muted=True, name="labelled_about")
        self._estimate = label(name="check_estimate")
        tip = tr("An exact 95% interval. Each answer counts against the guess that its row had until then.")
        self._estimate.setToolTip(tooltip(tip))
        self._check = as_link(ActionButton(actions.check_guesses, "", "check_guesses"))
        self._start = ActionButton(actions.label_rows, "", "start_labelling")
        self.setLayout(column(card(self._count, self._about, self._estimate, row(self._check, None), self._start)))

    def refresh(self) -> None:
        session = self.session
        dataset, selection, guesses = session.document.dataset, session.selection, session.scorer.guesses
        given, left = len(dataset.labelled), len(dataset.unlabelled)
        is_idle = not (session.questions.is_asking or selection.all_rows or selection.point is not None)
        is_checking = selection.is_questioning and selection.group is Group.DRAWN
        if dataset.roles.task is Task.NOTHING and not session.questions.is_asking:
            self._count.setText(f"<b>{tr('Nothing to predict')}</b>")
        else:
            counted = tr_count("of {rows:,} has a class", "of {rows:,} have a class", given, rows=given + left)
            self._count.setText(f"{large_figure(f'{given:,}')}&nbsp; {counted}")
        show_text(self._about, self._about_words(is_idle))
        check = guesses.check if guesses and not is_checking else None
        show_text(self._estimate, _check_words(check) if check else "")
        if unchecked := len(rows_left(dataset)):
            self._check.setText(tr("Go on with the check ({count:,} left)", count=unchecked))
        else:
            self._check.setText(tr("Check {count:,} at random", count=min(CHECKED_ROWS, left)))
        self._check.setVisible(left > 0 and not (dataset.lack_of_classes or is_checking))
        self._start.setText(tr("Go on labelling") if given else tr("Label by example"))
        styled(self._start, "primary" if is_idle else "")
        self._start.setVisible(left > 0 and not session.questions.is_asking and (is_idle or given > 0))
        for each in (self._check, self._start):
            each.setAccessibleName(each.text())

    def _about_words(self, is_idle: bool) -> str:
        dataset, guesses = self.session.document.dataset, self.session.scorer.guesses
        if not len(dataset.labelled):
            return tr("Give a few rows a class, and the others get a guess.") if is_idle else ""
        if dataset.lack_of_classes:
            name = shortened(dataset.actual_text(int(dataset.labelled[0])), 24)
            return tr("The only class so far is {name}. Guesses mean something once there are two.", name=name)
        words = [
            tr_count(
                "The other one is guessed from them.",
                "The other {count:,} are guessed from them.",
                len(dataset.unlabelled),
            )
        ]
        if guesses and guesses.changed == 0:
            words.append(tr("Your last answer changed no guess."))
        elif guesses and (changed := guesses.changed):
            words.append(
                tr_count(
                    "Your last answer changed {count:,} guess.", "Your last answer changed {count:,} guesses.", changed
                )
            )
        return " ".join(words)


def _check_words(check: Check) -> str:
    """The interval is rounded outwards."""
    ends = {"low": f"{math.floor(100 * check.low)}%", "high": f"{math.ceil(100 * check.high)}%"}
    words = tr(
        "Last check: {right:,} of {answered:,} right. So {low} to {high} of all guesses were probably right.",
        right=check.right,
        answered=check.answered,
        **ends,
    )
    if check.skipped:
        words += " " + tr_count(
            "{count:,} row got no answer. If it was a hard one, that flatters.",
            "{count:,} rows got no answer. If they were the hard ones, that flatters.",
            check.skipped,
        )
    return words
