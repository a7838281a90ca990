"""With nothing selected: what is worth a look."""

from dataclasses import replace

from knn_gui.data.dataset import Dataset
from knn_gui.data.media.content import Texts
from knn_gui.data.media.english import Language, language_of
from knn_gui.language import later, tr
from knn_gui.learning.caveats.copies import COPIES
from knn_gui.learning.scoring.score import Score
from knn_gui.session import Session
from knn_gui.session.results.listing import Filter
from knn_gui.session.results.outcome import Guesses, Results
from knn_gui.session.results.selection import STANDOUTS, Group
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.commands.remedies import Remedies
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.widgets import LinkText, card, label, section, show_text
from knn_gui.ui.common.words import shortened
from knn_gui.ui.results.new_point import new_point_words
from knn_gui.ui.scatter.display import Display, Mode
from knn_gui.ui.scatter.flat.drawing import BRUSHES


class WorthSection(Panel):
    def __init__(self, session: Session, actions: Actions, remedies: Remedies, display: Display) -> None:
        super().__init__(session, session.scorer.changed, display.changed)
        self._display = display
        self._worst = LinkText("worst_class", self._show_worst)
        self._doubtful = LinkText("doubtful_rows", lambda _: actions.review_doubtful.trigger())
        self._unlabelled = LinkText("unlabelled_rows", lambda _: actions.label_rows.trigger())
        self._blank = LinkText("rows_to_predict", lambda _: remedies.list_rows(Filter.NEW))
        self._copies = LinkText("copy_rows", lambda _: remedies.list_rows(Filter.COPIES))
        self._try = LinkText("try_point", lambda _: actions.new_point.trigger())
        self._meaning = LinkText("try_meaning", self._use_meaning)
        self._hint = label(muted=True)
        self._standouts = [
            LinkText(name, lambda group: session.selection.select_group(Group[group]))
            for name in ("standouts", "new_standouts")
        ]
        self._of_score = self._worst, self._doubtful, self._unlabelled, self._blank, self._copies
        self._lines = *self._standouts, *self._of_score, self._meaning, self._try
        self.setLayout(section(tr("Worth a look"), card(self._hint, *self._lines)))

    def refresh(self) -> None:
        dataset, scorer = self.session.document.dataset, self.session.scorer
        show_text(self._hint, selecting_hint(self._display, dataset))
        for line in self._lines:
            line.hide()
        if scorer.results:
            self._show_about_score(scorer.results)
        if scorer.guesses:
            self._show_standouts(scorer.guesses)
        if scorer.outcome:
            self._show_offers(scorer.outcome.dataset)

    def _show_standouts(self, guesses: Guesses) -> None:
        tables = guesses.dataset.inputs
        for line, groups, standouts, table in zip(self._standouts, STANDOUTS, guesses.standouts, tables, strict=False):
            links = {groups[0].name: tr("the {count:,} most unusual", count=len(standouts.unusual))}
            if count := len(standouts.copies):
                links[groups[1].name] = tr("{count:,} with a near copy", count=count)
            sentence = later("Step through: {links}") if count else later("Step through {links}. No copies were found.")
            line.show_links(links, f"{shortened(table.name, 24)}:" if len(tables) > 1 else "", " · ", sentence)

    def _show_about_score(self, results: Results) -> None:
        dataset = results.dataset
        self._worst.show_links(*_worst_class(results.score))
        text = tr("Rows whose class looks doubtful: {count:,}.", count=len(results.doubts))
        self._doubtful.show_links(
            {"review": tr("Review them")} if results.doubts and not dataset.table.drawn else {}, text
        )
        count = int(dataset.in_use[: len(dataset.table)].sum()) - len(dataset.labelled)
        links = {"list": tr("See their predictions")} if count and dataset.number else {}
        self._blank.show_links(links, tr("Rows with no number: {count:,}.", count=count))
        links = {"label": tr("Start labelling")} if count and not dataset.number else {}
        self._unlabelled.show_links(links, tr("Rows with no class: {count:,}.", count=count))
        has_copies = (
            any(notice.code in COPIES for notice in results.notices) or results.project.validation.copies_together
        )
        self._copies.show_links({"list": tr("List the copies")} if has_copies else {})

    def _show_offers(self, dataset: Dataset) -> None:
        texts = dataset.text_feature.content if dataset.text_feature else None
        by_words = isinstance(texts, Texts) and not texts.is_pretrained
        may_be_english = isinstance(texts, Texts) and language_of(texts.texts) is not Language.FOREIGN
        self._meaning.show_links(
            {"use": tr("Match English by meaning")} if by_words and may_be_english else {},
            tr("Texts are matched by their words."),
        )
        self._try.show_links({"try": new_point_words(dataset)})

    def _use_meaning(self, _link: str) -> None:
        self.session.document.change_roles(replace(self.session.document.roles, text_encoder="meaning"))

    def _show_worst(self, label: str) -> None:
        if results := self.session.scorer.current:
            score = results.score
            self.session.selection.select_rows(
                score.rows[score.wrongly_answered & (score.actual == int(label))], Group.WRONG
            )


def _worst_class(score: Score) -> tuple[dict[str, str], str]:
    """Its link, and the words before that."""
    if score.misses:
        return {}, ""
    confusion = score.answered_confusion
    worst = int(((confusion.sum(axis=1) - confusion.diagonal()) / confusion.sum(axis=1).clip(min=1)).argmax())
    missed, count = int(confusion[worst].sum() - confusion[worst, worst]), int(confusion[worst].sum())
    words = (
        later("{name} is missed most: {missed:,} of the {count:,} that are answered.")
        if score.promise
        else later("{name} is missed most: {missed:,} of {count:,}.")
    )
    text = tr(words, name=shortened(score.dataset.classes[worst], 24), missed=missed, count=count)
    return {str(worst): tr("Show them")} if missed else {}, text


def selecting_hint(display: Display, dataset: Dataset) -> str:
    """Nothing where there is no row to click."""
    if (display.page, display.mode) == ("explore", Mode.MAP) and display.tool in BRUSHES:
        return tr("Take the arrow tool, and click a point to see which neighbors gave it its answer.")
    has_rows = display.page in ("explore", "table") or (
        display.page == "learn" and display.learn_mode is not Mode.CHARTS
    )
    if has_rows and not len(dataset.labelled):
        return tr("Click a point or a row to see the rows that are most like it.")
    return tr("Click a point or a row to see which neighbors gave it its answer.") if has_rows else ""
