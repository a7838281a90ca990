"""Present: one strip of controls over the page, and one pane with the score and the vote beside it."""

from PySide6.QtCore import Qt

from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.commands.actions import PAGES, Actions
from knn_gui.ui.commands.remedies import Remedies
from knn_gui.ui.common.fields import Choice
from knn_gui.ui.common.layouts import column, holding, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import ActionButton, action_tool, button, label, show_text
from knn_gui.ui.common.words import tooltip
from knn_gui.ui.docks.features import FeaturesButton
from knn_gui.ui.docks.settings import ModelControls, adjust_box
from knn_gui.ui.docks.training import TrainButtons
from knn_gui.ui.results.brief_vote import BriefVote
from knn_gui.ui.results.finder import Finder
from knn_gui.ui.results.labelling.card import LabellingCard
from knn_gui.ui.results.new_point import NewPointSection, new_point_words
from knn_gui.ui.results.score import ScoreCard
from knn_gui.ui.results.worth import selecting_hint
from knn_gui.ui.scatter.canvas import has_opengl
from knn_gui.ui.scatter.display import EXPLORE_MODES, Display, Mode
from knn_gui.ui.teaching.lessons import LESSONS


class PresenterStrip(Panel):
    def __init__(self, session: Session, actions: Actions, display: Display) -> None:
        super().__init__(session, session.document.changed, display.changed)
        self._display, self._model = display, ModelControls(session)
        model = self._model
        self._samples = action_tool(actions.samples, "squares-four", tr("Samples"), "samples")
        views = {mode: tr(title) for mode, title in EXPLORE_MODES.items() if mode is not Mode.VOLUME or has_opengl()}
        pages = {page: tr(title) for page, title in PAGES.items() if page != "explore"}
        self._view = Choice(tr("View"), tr("What to show."), views | pages, "view")
        self._view.chosen.connect(self._choose_view)
        self._scaling = holding(row(label(tr("Scaling"), wrap=False), model.scaling))
        for choice in (self._view, model.metric, model.scaling):
            widest = max(choice.fontMetrics().horizontalAdvance(choice.itemText(at)) for at in range(choice.count()))
            choice.setFixedWidth(widest + scaled(36))
        for number in (model.k, model.p):
            number.spin.setFixedWidth(scaled(38))
            number.slider.setMinimumWidth(scaled(36))
            number.setMaximumWidth(scaled(190))
        k, p = (label(name, wrap=False) for name in "kp")
        leave = action_tool(actions.present, "corners-in", object_name="end_presenting")
        leave.setToolTip(tooltip(tr("Leave Present (Esc).")))
        leave.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Or a stray space bar would end the lecture.
        settings = k, model.k, model.metric, p, model.p, self._scaling, TrainButtons(session, actions)
        layout = row(self._samples, self._view, None, *settings, leave, margin=4)
        layout.setSpacing(10)
        for number in (model.k, model.p):
            layout.setStretchFactor(number, 20)
        self.setLayout(layout)

    def refresh(self) -> None:
        display = self._display
        self._view.show_value(display.mode if display.page == "explore" else display.page)
        self._view.setEnabled(self.session.document.dataset.open_question is None)
        self._model.refresh()
        self._scaling.setVisible(self._model.has_scaling)

    def _choose_view(self, view: str) -> None:
        if isinstance(view, Mode):
            self._display.change(page="explore", mode=view)
        else:
            self._display.change(page=view)


class PresenterPane(Panel):
    def __init__(self, session: Session, actions: Actions, display: Display, remedies: Remedies) -> None:
        signals = session.selection.changed, session.document.changed, session.questions.changed, display.changed
        super().__init__(session, *signals, even_hidden=True)
        self._display = display
        self._features = FeaturesButton(session)
        self._from = holding(row(label(tr("From"), wrap=False), self._features, grow=self._features))
        self._finder, self._point = Finder(session, actions), NewPointSection(session)
        self._adjust = adjust_box(session)
        self._vote = BriefVote(session, display)
        self._card = LabellingCard(session, actions, display)
        self._hint = label(muted=True, name="present_hint")
        self._new = ActionButton(actions.new_point, tr("New point"), "try_point")
        self._tour = button(tr("Take the tour"), actions.tour_menu.actions()[0].trigger, object_name="take_tour")
        for each in (self._new, self._tour):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        parts = (
            self._from,
            self._adjust,
            self._finder,
            self._point,
            self._vote,
            self._card,
            self._hint,
            self._new,
            self._tour,
        )
        layout = column(ScoreCard(session, actions, remedies, display), *parts, None)
        layout.setContentsMargins(14, 12, 14, 8)
        layout.setSpacing(10)
        self.setLayout(layout)
        for part in parts:
            part.hide()
        session.selection.changed.connect(self._finder.hide)  # It is there only from Ctrl+F until a row is found.

    def refresh(self) -> None:
        dataset, selection = self.session.document.dataset, self.session.selection
        number = self._display.lesson
        has_choice = len(dataset.table.columns) > 3 and not any(feature.content for feature in dataset.features)
        self._from.setVisible(has_choice and (number is None or LESSONS[number].control == "from"))
        self._features.show_features(dataset)
        self._adjust.setVisible(dataset.can_adjust)
        self._adjust.setChecked(self.session.document.settings.adjust)
        self._point.setVisible(selection.point is not None)
        has_card = self.session.questions.is_asking or (selection.subject is not None and dataset.is_being_labelled)
        self._card.setVisible(has_card and dataset.open_question is None)
        self._vote.setVisible(selection.subject is not None and not has_card)
        is_free = number is None and selection.point is None and dataset.open_question is None
        show_text(self._hint, selecting_hint(self._display, dataset) if is_free and selection.row is None else "")
        self._new.setVisible(is_free and not dataset.table.drawn)  # There a double click on the Map places one.
        self._tour.setVisible(is_free and selection.row is None)
        self._new.setText(new_point_words(dataset))
