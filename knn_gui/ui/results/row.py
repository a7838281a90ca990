"""Why the selected row, or the new point, got its class, and what can be done with it."""

from html import escape

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLabel

from knn_gui.data.values.categories import NONE
from knn_gui.language import later, tr
from knn_gui.learning.view.explanation import Explanation
from knn_gui.session import Session
from knn_gui.session.results.inspector import Inspection
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.layouts import column, holding, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.symbols import class_html
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.thumbnails import thumbnail
from knn_gui.ui.common.widgets import ActionButton, as_link, card, heading, label, rule, show_text, styled
from knn_gui.ui.common.words import menu_text, percent, row_title, shortened
from knn_gui.ui.results.group import EditButtons, Stepper
from knn_gui.ui.results.votes import VoteBlock, subject_text


class RowSection(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.inspector.changed, session.selection.changed, session.scorer.changed)
        self._shown: Inspection | None = None
        self._heading, self._picture = heading(""), QLabel()
        self._heading.setObjectName("row_title")
        self._why, self._source = label(rich=True, strong=True, name="why"), label(muted=True, name="why_source")
        self._gaps = label(muted=True, name="why_gaps")
        self._text, self._details = label(name="row_text"), label(muted=True, name="why_details")
        self._vote, self._baseline = VoteBlock(session, "vote"), VoteBlock(session, "baseline")
        self._without = holding(column(rule(), self._baseline))
        self._accept = styled(ActionButton(actions.accept, tr("Accept the suggestion"), "accept"), "primary")
        self._accept.setMinimumWidth(1)
        keep, discard = (
            ActionButton(actions.keep, tr("Keep (K)"), "keep"),
            ActionButton(actions.discard, tr("Leave out (L)"), "discard"),
        )
        self._review = holding(column(self._accept, row(keep, discard)))
        words = column(self._why, self._source)
        words.setSpacing(2)
        more = row(as_link(ActionButton(actions.neighbors, tr("All neighbors…"), "all_neighbors")), None)
        content = card(
            row(self._picture, words, grow=words),
            self._gaps,
            self._text,
            rule(),
            self._vote,
            self._without,
            self._details,
            more,
        )
        top = row(self._heading, None, Stepper(session, actions))
        self.setLayout(column(top, self._review, content, EditButtons(session, actions)))

    def refresh(self) -> None:
        inspection, selection = self.session.inspector.inspection, self.session.selection
        dataset, suggestion = self.session.document.dataset, self.session.editor.suggestion
        self._review.setVisible(selection.is_reviewing)
        if suggestion != NONE:
            self._accept.setText(tr("Make it {name} (A)", name=menu_text(dataset.classes[suggestion], 18)))
        self._heading.setText((tr("Its class") if selection.row is None else row_title(dataset, selection.row)).upper())
        if inspection is None:
            self._why.setText(escape(str(self.session.inspector.refusal or "…")))
            for part in (self._picture, self._source, self._gaps, self._text, self._vote, self._without, self._details):
                part.hide()
        elif inspection is not self._shown:
            self._show(inspection)
        self._shown = inspection

    def _show(self, inspection: Inspection) -> None:
        dataset, explanation, is_test = inspection.dataset, inspection.explanation, inspection.chosen.is_test
        gets = class_html(explanation.predicted, dataset.classes[explanation.predicted], 22)
        if explanation.actual == NONE:
            self._why.setText(tr("Gets {gets}", gets=gets))
        else:
            actual = class_html(explanation.actual, dataset.classes[explanation.actual], 22)
            self._why.setText(tr("Is {actual}, gets {gets}", actual=actual, gets=gets))
        show_text(self._source, _source(inspection))
        show_text(self._gaps, _gaps(inspection))
        show_text(self._text, "" if explanation.row is None else subject_text(dataset, explanation)[:400])
        image = None if explanation.row is None else thumbnail(dataset, explanation.row)
        self._picture.setVisible(image is not None)
        if image:
            side = round(scaled(60) * self.devicePixelRatioF())
            pixmap = QPixmap.fromImage(
                image.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation)
            )
            pixmap.setDevicePixelRatio(self.devicePixelRatioF())
            self._picture.setPixmap(pixmap)
        title = explanation.settings.short_title()
        self._vote.show_vote(
            dataset, explanation, tr("With {learner}", learner=title) if inspection.baseline else title, is_test
        )
        self._vote.show()
        self._without.setVisible(inspection.baseline is not None)
        if inspection.baseline:
            self._baseline.show_vote(dataset, inspection.baseline, tr("Euclidean"), is_test)
        show_text(self._details, " ".join(_details(inspection, explanation)))


def _source(inspection: Inspection) -> str:
    row, dataset = inspection.explanation.row, inspection.dataset
    if inspection.chosen.is_test:
        return tr("Tested without its own class known")
    if row is not None and not dataset.in_use[row]:
        return tr("Left out: it neither votes nor is tested")
    if row is not None and row in inspection.chosen.predictor.search.rows:
        return tr("Not tested: the model has seen this row")
    return tr("By the model of all rows")


def _gaps(inspection: Inspection) -> str:
    known = ~np.isnan(inspection.explanation.values)
    if known.all():
        return ""
    text = tr("Rests on {known:,} of the {features:,} columns.", known=int(known.sum()), features=len(known))
    error = inspection.error_with_gaps
    return text if error is None else f"{text} " + tr("Tested with only those: {share} wrong.", share=percent(error))


def _details(inspection: Inspection, explanation: Explanation) -> list[str]:
    dataset, parts = inspection.dataset, []
    if explanation.majority != explanation.predicted:
        name = shortened(dataset.classes[explanation.majority], 20)
        parts.append(tr("The vote went to {name}, but the costs overturned it.", name=name))
    if explanation.tied:
        parts.append(tr("The vote is tied, so the nearest neighbor decides."))
    if explanation.no_known_word:
        parts.append(tr("No training row has any of its words, so this is a guess."))
    elif explanation.far:
        parts.append(tr("It is far from all training rows, so this is a guess."))
    shares = explanation.feature_shares
    leading = [at for at in np.argsort(-shares, kind="stable")[:3] if shares[at] >= 0.005]
    listed = ", ".join(f"{shortened(dataset.features[at].name, 22)} ({percent(shares[at], 0)})" for at in leading)
    if leading and len(shares) > 1:
        by_splits = inspection.chosen.predictor.search.space is not None
        words = (
            later("Splits shared with them: {features}.")
            if by_splits
            else later("It differs from them in: {features}.")
        )
        parts.append(tr(words, features=listed))
    return parts
