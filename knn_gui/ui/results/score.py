"""The score beside its baselines, one sentence on it, and whatever puts it in doubt."""

from html import escape

from PySide6.QtWidgets import QLabel

from knn_gui.language import later, tr
from knn_gui.learning.caveats.score import CAVEATS, QUIET_LINES
from knn_gui.learning.metrics import METRICS
from knn_gui.session import Session
from knn_gui.session.results.outcome import Results
from knn_gui.session.results.selection import Group, rows_of
from knn_gui.ui.charts.axes import Bar
from knn_gui.ui.charts.bars import Bars
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.commands.remedies import Remedies
from knn_gui.ui.common.layouts import column, holding, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.sentences import baselines, fair_count, headline_loss, promise_sentence, score_sentence
from knn_gui.ui.common.theme import Size, blend, scaled, theme
from knn_gui.ui.common.widgets import (
    LinkText,
    Veil,
    button,
    card,
    label,
    large_figure,
    link,
    progress_bar,
    show_text,
    styled,
)
from knn_gui.ui.common.words import (
    answered_count,
    error_count,
    loss_words,
    percent,
    row_count,
    shortened,
    time_left,
    tooltip,
)
from knn_gui.ui.dialogs.notices import NoticeList, QuietLines, all_notices
from knn_gui.ui.results.labelling.progress import ProgressCard
from knn_gui.ui.scatter.display import Display


class ScoreCard(Panel):
    def __init__(self, session: Session, actions: Actions, remedies: Remedies, display: Display) -> None:
        super().__init__(
            session,
            session.scorer.changed,
            session.scorer.lane.changed,
            session.trainer.changed,
            session.document.touched,
            session.document.changed,
            session.selection.changed,
            display.changed,
            even_hidden=True,
        )
        self._display = display
        self._results: Results | None = None
        self._lesson: int | None = None  # that those are shown for
        self._score: QLabel = label(rich=True, name="score")
        self._bars = Bars(tr("The score beside its baselines"), "baselines")
        self._right = label(rich=True, name="score_right")
        self._sentence = label(muted=True, name="score_sentence")
        self._groups = LinkText("score_rows", lambda name: session.selection.select_group(Group[name]))
        self._pinned = LinkText("score_pinned", lambda _: session.document.attach(pinned=None))
        self._bar = progress_bar(tr("Scoring progress"))
        self._note = label(name="score_note")
        self._question = LinkText("label_question", self._predict)
        self._done, self._caveats = (
            QuietLines(remedies, "muted", "quiet_lines"),
            NoticeList(remedies, "note", "caveats"),
        )
        self._ask = label(name="encoder_question")
        photos = button(tr("Use the photo model"), remedies.use_photo_model, object_name="use_photo_model")
        pixels = link(tr("Compare by pixels anyway"), remedies.use_pixels, object_name="use_pixels")
        once = label(tr("It is downloaded once, unless you have it. No picture leaves this computer."), muted=True)
        self._asking = card(self._ask, once, styled(photos, "primary"), row(pixels, None))
        self._small_print = holding(column(self._sentence)), holding(column(self._done))
        self._figures = card(self._score, self._right, self._bars, self._small_print[0], self._groups, self._pinned)
        self._veil = Veil(self._figures)
        self._progress = ProgressCard(session, actions)
        self._noted = card(self._note, role="note", margin=8)
        self.setLayout(
            column(
                self._noted,
                self._asking,
                self._figures,
                self._progress,
                self._bar,
                self._question,
                self._small_print[1],
                self._caveats,
            )
        )
        self._asking.hide()
        self._progress.hide()

    @property
    def _is_taught(self) -> bool:
        return self._display.presenting or self._display.lesson is not None

    def refresh(self) -> None:
        scorer, results = self.session.scorer, self.session.scorer.results
        self._veil.set_stale(scorer.stale)
        self._bar.setVisible(scorer.stale and 0 < scorer.lane.progress < 1 and scorer.lane.busy)
        self._bar.setValue(round(100 * scorer.lane.progress))
        dataset = self.session.document.dataset
        self._ask.setText(str(dataset.open_question or ""))
        self._asking.setVisible(dataset.needs_encoder)
        self._asking.setEnabled(self.session.document.is_settled)
        is_refused = results is None and scorer.refusal is not None
        is_unscored = dataset.open_question is not None or dataset.is_being_labelled or is_refused
        self._figures.setVisible(not is_unscored)
        self._progress.setVisible(dataset.is_being_labelled and dataset.open_question is None)
        show_text(self._note, "" if dataset.needs_encoder else self._standing_in())
        styled(self._noted, "card" if is_unscored and dataset.table.drawn else "note")
        self._noted.setVisible(bool(self._note.text()))
        if results is None:
            self._score.setText("" if scorer.refusal else tr("Scoring…"))
            self._bars.show_bars(())
            for text in (self._right, self._sentence, self._groups, self._pinned, self._question):
                show_text(text, "")
            self._show_notices(dataset.is_being_labelled)
        elif results is not self._results or self._lesson != self._display.lesson:
            self._show(results)
        elif results.dataset.focus != self.session.document.dataset.focus:  # Its line must not outlast it.
            self._show_notices()
        self._results, self._lesson = results, self._display.lesson
        selection = self.session.selection
        is_group = selection.rows is not None and selection.row is None
        is_brief = self._display.shows_neighbors or is_group or self._is_taught
        # Beside the Neighbors view, above a group of rows or in a lesson, the selection needs the room.
        # What puts the score in doubt stays.
        for holder, content in zip(self._small_print, (self._sentence.text(), self._done.texts), strict=True):
            holder.setVisible(bool(content) and not is_brief)

    def _standing_in(self) -> str:
        scorer = self.session.scorer
        if question := self.session.document.dataset.open_question:
            return str(question)
        if scorer.refusal:
            return str(scorer.refusal)
        if not (scorer.results and scorer.results.awaits_training and not scorer.stale):
            return time_left(scorer.lane) if scorer.stale else ""
        learner = scorer.results.project.settings.short_title()
        if self.session.trainer.lane.busy:
            return tr("Euclidean result, while {learner} trains.", learner=learner)
        return tr("Euclidean result. Train to apply {learner}.", learner=learner)

    def _show(self, results: Results) -> None:
        score = results.score
        (self._show_answered if score.promise else self._show_loss)(results)
        test = results.project.validation.title() if results.fair_loss is None else tr("Compare's nested folds")
        self._score.setToolTip(tooltip(test))
        sentence = promise_sentence(score) if score.promise else score_sentence(results)
        if old := self.session.scorer.before_reload:
            loss, count = loss_words(old.cost, old.loss), row_count(old.count) if old.misses else error_count(old)
            sentence += " " + tr("Before the reload: {loss} ({count}).", loss=loss, count=count)
        show_text(self._sentence, sentence)
        links, stepping = _groups_to_step_through(results)
        self._groups.show_links({} if self._is_taught else links, between=" · ", sentence=stepping)
        self._pinned.show_links({"unpin": tr("Unpin")} if results.project.pinned else {}, _about_pin(results))
        rivals = {str(at): shortened(results.dataset.table.names[at], 24) for at in results.rivals}
        guess = tr("Predicting {column}.", column=shortened(results.dataset.label_name, 24))
        self._question.show_links(rivals, guess, tr(" or "), later("Did you mean {links}?"))
        self._show_notices()

    def _show_loss(self, results: Results) -> None:
        score, is_taught = results.score, self._is_taught
        figure = loss_words(headline_loss(results), score.loss)
        if number := results.dataset.number:
            before, _, after = score.loss.phrase("\0").partition("\0")
            self._score.setText(
                f"{before}&nbsp;{large_figure(number.with_unit(figure))}&nbsp; <nobr>{after.strip()}</nobr>"
            )
        else:
            self._show_class_figure(results, figure)
        colors = blend(theme().accent, 1), *(blend(theme().muted, strength) for strength in (0.6, 0.3, 0.3))
        lines = list(zip(baselines(results), colors, strict=False))
        if is_taught:  # Only what it is being held against.
            own = (tr(METRICS[score.settings.metric].title), score.cost), colors[0]
            lines = [own, lines[1]] if results.baseline and results.fair_loss is None else []
        self._bars.show_bars([Bar(name, loss, loss_words(loss, score.loss), color) for (name, loss), color in lines])
        self._right.hide()

    def _show_class_figure(self, results: Results, figure: str) -> None:
        score, by_cost = results.score, results.score.costs is not None
        count = tr("{count} wrong", count=error_count(score)) if by_cost else error_count(score)
        if results.fair_loss is not None:
            count = fair_count(results)
        if self._is_taught and results.fair_loss is None and results.project.validation.kind == "loo":
            count = tr("{count} · each left out once", count=count)
        self._show_figure(figure, tr("cost per row") if by_cost else tr("wrong"), count, below=by_cost)

    def _show_answered(self, results: Results) -> None:
        score = results.score
        answered, errors = score.answered_count, score.answered_errors
        self._show_figure(percent(answered / score.count, 0), tr("answered"), answered_count(score))
        self._bars.show_bars(())
        right = f"<b>{escape(percent(1 - errors / answered))}</b>" if answered else ""
        show_text(
            self._right, right and tr("{share} of those are right ({count:,}\xa0wrong).", share=right, count=errors)
        )

    def _show_figure(self, figure: str, measure: str, count: str, below: bool = False) -> None:
        small = f"<span style='font-size:{scaled(Size.SMALL.value)}px; color:{theme().muted}'>"
        gap = "<br>" if below or self._is_taught else "&nbsp;&nbsp; "
        count = count if self._is_taught else f"<nobr>{count}</nobr>"
        self._score.setText(f"{large_figure(figure)}&nbsp; {measure}{gap}{small}{count}</span>")

    def _show_notices(self, are_known: bool = True) -> None:
        """A lesson itself says what is amiss."""
        notices = all_notices(self.session) if are_known and self._display.lesson is None else []
        self._done.show_notices(notice for notice in notices if notice.code in QUIET_LINES)
        self._caveats.show_notices(notice for notice in notices if notice.code in CAVEATS)

    def _predict(self, at: str) -> None:
        document = self.session.document
        if self._results and self._results.dataset is document.dataset:
            document.change_roles(document.roles.with_label(int(at)))


def _groups_to_step_through(results: Results) -> tuple[dict[str, str], str]:
    """Their links, and the sentence that holds those."""
    score, stepping = results.score, later("Step through: {links}")
    if score.misses:
        return {Group.MISSES.name: tr("the largest misses")} if score.cost else {}, stepping
    if results.fair_loss is not None:  # Their numbers are those of the test that the estimate stands in for.
        return {Group.WRONG.name: tr("Step through its mistakes")} if score.errors else {}, ""
    groups = (Group.DECLINED, Group.WRONG) if score.promise else (Group.WRONG, Group.FIXED, Group.BROKEN)
    sizes = {group: len(rows_of(group, results)) for group in groups}
    return {group.name: f"{size:,} {tr(group.value)}" for group, size in sizes.items() if size}, stepping


def _about_pin(results: Results) -> str:
    """Why the score is held against nothing, though some settings are pinned."""
    if (baseline := results.project.baseline()) is None:
        return tr("These settings are pinned. Change one to compare.")
    return tr("The pinned metric is not trained on these rows.") if baseline.awaits_training else ""
