"""Why the selected row, or the new point, got its answer, and what can be done with it."""

from html import escape

import numpy as np
from PySide6.QtWidgets import QLabel

from knn_gui.data.dataset import Dataset
from knn_gui.data.values.categories import NONE
from knn_gui.export.description import brief_words
from knn_gui.language import later, tr, tr_count
from knn_gui.learning.inspection.case import row_behind
from knn_gui.learning.inspection.explanation import Explanation
from knn_gui.learning.scoring.loss import Loss
from knn_gui.session import Session
from knn_gui.session.results.inspector import Inspection
from knn_gui.session.results.selection import Group
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.layouts import column, holding, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.symbols import class_html
from knn_gui.ui.common.thumbnails import show_thumbnail
from knn_gui.ui.common.widgets import LinkText, card, label, rule, show_text, styled
from knn_gui.ui.common.words import loss_phrase, number_beside_name, row_title, shortened
from knn_gui.ui.results.group import EditButtons, Stepper
from knn_gui.ui.results.number.estimate import EstimateBlock
from knn_gui.ui.results.row_list import RowList
from knn_gui.ui.results.sure.review import ReviewButtons
from knn_gui.ui.results.votes import VoteBlock, WholeText, class_at_end, main_features, subject_text
from knn_gui.ui.results.without_vote import WithoutVote
from knn_gui.ui.scatter.display import Display

MOST_LISTED, MOST_IN_BASELINE, MOST_COMPARABLES = 7, 5, 5


class RowSection(Panel):
    def __init__(self, session: Session, actions: Actions, display: Display) -> None:
        super().__init__(
            session, session.inspector.changed, session.selection.changed, session.scorer.changed, display.changed
        )
        self._display = display
        self._shown: tuple[Inspection, bool, object] | None = None
        self._title, self._number = (
            label(strong=True, name="row_title"),
            label(muted=True, wrap=False, name="row_number"),
        )
        self._picture = QLabel()
        self._why, self._source = label(rich=True, strong=True, name="why"), label(muted=True, name="why_source")
        self._gaps, self._text = label(muted=True, name="why_gaps"), WholeText("row_text")
        self._vote, self._baseline = (
            VoteBlock(session, "vote", MOST_LISTED),
            VoteBlock(session, "baseline", MOST_IN_BASELINE, warns=False),
        )
        self._estimate = EstimateBlock(session, "estimate", MOST_COMPARABLES)
        self._other_estimate = label(name="baseline_estimate")
        self._silent = WithoutVote(session)
        self._without = holding(column(rule(), self._baseline, self._other_estimate))
        self._relying = LinkText("relying", lambda name: session.selection.select_relying(Group[name]))
        self._review = ReviewButtons(session, actions)
        self._by_hand = styled(label(strong=True, name="by_hand"), "task")
        words = column(self._by_hand, self._why, self._source)
        top = column(row(self._title, self._number, grow=self._title), row(self._picture, words, grow=words))
        for layout in (words, top):
            layout.setSpacing(2)
        self._more = LinkText("see_neighbors", lambda _: actions.neighbors.trigger())
        self._rule = rule()
        content = card(
            top,
            self._gaps,
            self._text,
            self._estimate,
            self._more,
            self._rule,
            self._vote,
            self._silent,
            self._relying,
            self._without,
        )
        self._stepper = Stepper(session, actions)
        self._relying_rows = RowList(tr("Rows that rely on it"), "relying_rows")
        self._relying_rows.marks_current = True
        self._relying_rows.clicked.connect(session.selection.pick)
        self.setLayout(column(self._stepper, self._relying_rows, self._review, content, EditButtons(session, actions)))

    def refresh(self) -> None:
        inspection, selection = self.session.inspector.inspection, self.session.selection
        dataset, results = self.session.document.dataset, self.session.scorer.results
        if inspection and not inspection.explanation.has_vote:  # It is still that of a table with no classes.
            inspection = None
        self._stepper.setVisible(selection.rows is not None)
        self._list_relying_rows()
        self._review.setVisible(selection.is_reviewing)
        self._more.show_links(
            {} if self._display.shows_neighbors else {"see": tr("See how it differs from its neighbors")}
        )
        if inspection is None:
            self._show_title(dataset, selection.row)
            self._why.setText(escape(str(self.session.inspector.refusal or "…")))
            for part in (self._picture, self._source, self._gaps, self._text, self._vote, self._silent, self._without):
                part.hide()
            self._estimate.hide()
            self._why.show()
            self._shown = None
        else:
            is_declined = bool(results and results.declines(inspection.explanation))
            ends = results.range_of(inspection.explanation, inspection.with_gaps) if results else None
            if (inspection, is_declined, ends) != self._shown:
                self._show(inspection, is_declined, ends)
            self._shown = inspection, is_declined, ends
        name = None if selection.row is None else self.session.document.project.by_hand.get(selection.row)
        show_text(self._by_hand, tr("You answered: {name}", name=shortened(name, 40)) if name else "")
        self._show_relying(inspection)

    def _list_relying_rows(self) -> None:
        """A page of them at a time: the one that holds the row in view."""
        selection, rows = self.session.selection, []
        if selection.rows is not None and selection.group in (Group.VOTED_FOR, Group.MISLED):
            place = int(np.argmax(selection.rows == selection.row))
            rows = selection.rows[place - place % MOST_LISTED :][:MOST_LISTED].tolist()
        self._relying_rows.show_rows(self.session.document.dataset, rows)
        self._relying_rows.current = rows.index(selection.row) if selection.row in rows else 0

    def _show_title(self, dataset: Dataset, row: int | None) -> None:
        self._title.setText(
            row_title(dataset, row) if row is not None else tr("Its number") if dataset.number else tr("Its class")
        )
        show_text(self._number, "" if row is None else number_beside_name(dataset, row))

    def _show(self, inspection: Inspection, is_declined: bool, ends: tuple[float, float] | None) -> None:
        dataset, explanation, baseline = inspection.dataset, inspection.explanation, inspection.baseline
        self._show_title(dataset, explanation.row)
        show_text(self._source, _source(inspection))
        show_text(self._gaps, _gaps(inspection))
        self._text.show_text("" if explanation.row is None else subject_text(dataset, explanation))
        show_thumbnail(self._picture, dataset, explanation.row)
        self._silent.show_inspection(inspection)
        self._without.setVisible(baseline is not None)
        for part in (self._why, self._rule, self._vote, self._baseline):
            part.setVisible(explanation.estimate is None)
        for part in (self._estimate, self._other_estimate):
            part.setVisible(explanation.estimate is not None)
        if explanation.estimate is None:
            self._show_votes(inspection, is_declined)
            return
        hint = [] if explanation.estimate.reasons is None else [tr("Point at a neighbor to see each column's part.")]
        self._estimate.show_estimate(explanation, ends, [*hint, *main_features(explanation)])
        if baseline:
            self._other_estimate.setText(
                tr("{metric} gives {gets}", metric=_baseline_title(inspection, baseline), gets=baseline.predicted_text)
            )

    def _show_votes(self, inspection: Inspection, is_declined: bool) -> None:
        dataset, explanation, baseline = inspection.dataset, inspection.explanation, inspection.baseline
        gets = class_html(explanation.predicted, dataset.classes[explanation.predicted], 22)
        if explanation.actual == NONE:
            is_guess = is_declined or explanation.far
            guess = class_at_end(dataset, explanation.predicted, 14, 26)
            self._why.setText(tr("Best guess: {gets}", gets=guess) if is_guess else tr("Gets {gets}", gets=gets))
        else:
            actual = class_html(explanation.actual, dataset.classes[explanation.actual], 22)
            # Left to wrap by itself, the line would break between a symbol and its name.
            is_long = sum(len(dataset.classes[each]) for each in (explanation.actual, explanation.predicted)) > (
                8 if dataset.has_pictures else 16
            )
            words = (
                later("Is {actual},{gap}best guess {gets}") if is_declined else later("Is {actual},{gap}gets {gets}")
            )
            self._why.setText(tr(words, actual=actual, gets=gets, gap="<br>" if is_long or is_declined else " "))
        title, is_test = explanation.settings.short_title(), inspection.chosen.is_test and explanation.actual != NONE
        self._vote.show_vote(
            explanation, tr("With {learner}", learner=title) if baseline else title, is_test, is_declined
        )
        if baseline:
            self._baseline.show_vote(baseline, _baseline_title(inspection, baseline), is_test)

    def _show_relying(self, inspection: Inspection | None) -> None:
        results, row = self.session.scorer.current, inspection.explanation.row if inspection else None
        is_known = results and inspection and results.dataset is inspection.dataset
        if not (is_known and results and results.reliance) or row is None or row not in results.dataset.labelled:
            self._relying.hide()
            return
        voted_for, misled = int(results.reliance.votes_for[row]), int(results.reliance.misleads[row])
        links = {
            Group.VOTED_FOR.name: tr_count("votes for {count:,} other row", "votes for {count:,} other rows", voted_for)
        }
        links |= {Group.MISLED.name: tr("misleads {count:,}", count=misled)} if misled else {}
        self._relying.show_links(links, between=tr(" and "), sentence=later("It {links}."))
        if not voted_for:
            self._relying.setText(tr("It votes for no other row."))


def _baseline_title(inspection: Inspection, baseline: Explanation) -> str:
    return (
        tr("Pinned: {settings}", settings=brief_words(baseline.settings)) if inspection.is_pinned else tr("Euclidean")
    )


def _source(inspection: Inspection) -> str:
    row, dataset = inspection.explanation.row, inspection.dataset
    origin = row_behind(inspection.explanation.case.subject)
    if row is None and origin is not None:
        return tr("{name} with changes. The original does not vote.", name=row_title(dataset, origin, 24))
    if inspection.chosen.is_test:
        return tr("Tested without its own number known") if dataset.number else tr("Tested without its own class known")
    if row is not None and not dataset.in_focus[row]:
        return tr("Its class is not among those in use")
    if row is not None and not dataset.in_use[row]:
        return tr("Left out: it neither votes nor is tested")
    if row is not None and row in inspection.chosen.predictor.search.rows:
        return tr("Not tested: the model has seen this row")
    return tr("Compared with all training rows")


def _gaps(inspection: Inspection) -> str:
    known = ~np.isnan(inspection.explanation.values)
    if known.all():
        return ""
    text = tr("Rests on {known:,} of the {features:,} columns.", known=int(known.sum()), features=len(known))
    if (retest := inspection.with_gaps) is None:
        return text
    return f"{text} " + tr(
        "Tested with only those: {loss}.", loss=loss_phrase(retest.error, Loss.plain(inspection.dataset))
    )
