"""The results pane: the score beside its baselines, then the selection, or else what is worth a look."""

from PySide6.QtWidgets import QAbstractSpinBox, QWidget

from knn_gui.export.folders import can_sort
from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.session.results.selection import Group
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.commands.remedies import Remedies
from knn_gui.ui.common.layouts import Unbuilt, column, holding, scrolling
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.widgets import ActionButton
from knn_gui.ui.results.brief_vote import BriefVote
from knn_gui.ui.results.costs import CostsSection
from knn_gui.ui.results.finder import Finder
from knn_gui.ui.results.group import GroupSection
from knn_gui.ui.results.labelling.card import LabellingCard
from knn_gui.ui.results.labelling.class_field import ClassField
from knn_gui.ui.results.learned import LearnedSection
from knn_gui.ui.results.new_point import NewPointSection
from knn_gui.ui.results.row import RowSection
from knn_gui.ui.results.score import ScoreCard
from knn_gui.ui.results.sure.new_rows import NewRowsSection
from knn_gui.ui.results.sure.promise import PromiseControl
from knn_gui.ui.results.worth import WorthSection
from knn_gui.ui.scatter.display import Display


class _Sections(Panel):
    def __init__(
        self, session: Session, actions: Actions, display: Display, remedies: Remedies, welcome: QWidget
    ) -> None:
        super().__init__(
            session,
            session.selection.changed,
            session.document.changed,
            display.changed,
            session.after.changed,
            session.questions.changed,
            even_hidden=True,
        )
        self._display = display
        self._point = Unbuilt(lambda: NewPointSection(session))
        self._row = Unbuilt(lambda: RowSection(session, actions, display))
        self._card = Unbuilt(lambda: LabellingCard(session, actions, display))
        self._sort = ActionButton(actions.sort_pictures, actions.sort_pictures.text(), "sort_pictures")
        self._export = ActionButton(actions.export_classes, tr("Export the table with its classes…"), "export_classes")
        self._group = Unbuilt(lambda: GroupSection(session, actions))
        self._costs, self._promise = Unbuilt(lambda: CostsSection(session)), PromiseControl(session)
        self._new_rows = Unbuilt(lambda: NewRowsSection(session, actions, remedies))
        self._learned = Unbuilt(lambda: LearnedSection(session))
        self._worth = WorthSection(session, actions, remedies, display)
        self._finder = Finder(session, actions)
        self._welcome = holding(column(welcome))
        self._brief = Unbuilt(lambda: BriefVote(session, display))
        sections = (
            self._point,
            self._row,
            self._card,
            self._brief,
            self._group,
            self._costs,
            self._learned,
            self._worth,
            self._sort,
            self._export,
        )
        above = self._promise, self._new_rows
        self._score = ScoreCard(session, actions, remedies, display)
        layout = column(self._score, *above, self._finder, *sections, self._welcome, None)
        layout.setContentsMargins(14, 0, 14, 8)
        layout.setSpacing(8)
        self.setLayout(layout)
        for each in (*above, *sections):
            each.hide()

    def refresh(self) -> None:
        selection, page, after = self.session.selection, self._display.page, self.session.after.view
        dataset, has_questions = self.session.document.dataset, self.session.questions.is_asking
        has_one = selection.subject is not None or selection.point is not None
        is_asking, in_lesson = dataset.open_question is not None, self._display.lesson is not None
        is_labelling = dataset.is_being_labelled
        # A person who gives answers needs the room for each row's neighbors, and has no use for the test.
        is_answering = has_questions or (selection.is_reviewing and selection.group is Group.LEFT_TO_PERSON)
        self._score.setVisible(is_labelling or not is_answering)
        self._finder.setVisible(not (in_lesson or has_questions or dataset.needs_more_points))
        self._point.show_if(selection.point is not None)
        has_row = selection.subject is not None and not (is_asking or in_lesson)
        self._row.show_if(has_row and not (is_labelling or has_questions))
        self._card.show_if(has_questions or (has_row and is_labelling))
        self._brief.show_if(selection.subject is not None and in_lesson)
        self._group.show_if(selection.rows is not None and not has_one)
        is_voting = dataset.number is None and not is_labelling
        self._costs.show_if(is_voting and page in ("evaluate", "compare"))
        has_map = bool(after and after.settings.linear) and not dataset.lack_of_classes
        self._learned.show_if(page == "learn" and not in_lesson and has_map)
        is_idle = not (has_one or has_questions or in_lesson) and selection.rows is None
        is_browsing = is_idle and page in ("explore", "table") and not is_asking
        self._worth.setVisible(is_browsing)
        self._promise.setVisible(is_voting and (is_browsing or (page == "evaluate" and not in_lesson)))
        has_guesses = len(dataset.labelled) > 0
        self._new_rows.show_if(is_browsing and has_guesses and len(self.session.document.project.open_rows) > 0)
        self._welcome.setVisible(page == "explore" and not self._worth.isHidden() and not is_labelling)
        has_result = is_labelling and not (dataset.lack_of_classes or is_asking)
        self._sort.setVisible(has_result and can_sort(dataset))
        self._export.setVisible(has_result and (is_idle or not can_sort(dataset)))

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Qt passes the keys of a field that goes away to the next control, which a last key would then work."""
        keeper = self.window().focusWidget()
        if isinstance(keeper, ClassField | QAbstractSpinBox) and not keeper.isVisible():
            self.setFocus()
            return True
        return super().focusNextPrevChild(forward)


def results_pane(session: Session, actions: Actions, display: Display, remedies: Remedies, welcome: QWidget) -> QWidget:
    return scrolling(_Sections(session, actions, display, remedies, welcome), whole_fields=True)
