"""Carries out the actions that select and edit rows, and keeps every action enabled only while it can act."""

from functools import partial
from itertools import zip_longest

from PySide6.QtCore import QObject, QPoint
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QInputDialog, QPushButton, QWidget

from knn_gui.data.edits.edit import Action, Edit
from knn_gui.export.folders import can_sort
from knn_gui.export.results import neighbor_lines
from knn_gui.export.sheets import as_pasted
from knn_gui.language import later, tr
from knn_gui.learning.view.rows import copy_rows
from knn_gui.messages import Code
from knn_gui.session import Session
from knn_gui.session.results.selection import Group
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.commands.rebuilding import present
from knn_gui.ui.common.banner import Banner
from knn_gui.ui.common.symbols import class_icon
from knn_gui.ui.common.words import menu_text
from knn_gui.ui.dialogs.classes import ClassesDialog, ask_new_name
from knn_gui.ui.dialogs.edits import EditsDialog

NOTHING_TO_REVIEW = {
    Group.DOUBTFUL: later("No row's class looks doubtful."),
    Group.LEFT_TO_PERSON: later("No new row is left for you to answer."),
}


class RowCommands(QObject):
    def __init__(self, window: QWidget, session: Session, actions: Actions, banner: Banner) -> None:
        super().__init__(actions)
        self._window, self._session, self._actions, self._banner = window, session, actions, banner
        document, selection, editor = session.document, session.selection, session.editor
        carried_out = {
            actions.undo: document.undo,
            actions.redo: document.redo,
            actions.edits: lambda: EditsDialog(window, session).show(),
            actions.classes: lambda: ClassesDialog(window, session).show(),
            actions.copy_neighbors: self._copy_neighbors,
            actions.back: partial(selection.retrace, False),
            actions.forward: partial(selection.retrace, True),
            actions.all_classes: lambda: document.focus_on(()),
            actions.pin: lambda: document.attach(pinned=document.settings),
            actions.new_point: selection.place_point,
            actions.leave_out: lambda: editor.mark(Action.LEAVE_OUT, selection.acted_on),
            actions.bring_back: lambda: editor.mark(Action.BRING_BACK, selection.acted_on),
            actions.renumber: self._renumber,
            actions.drop_copies: self._drop_copies,
            actions.review_doubtful: partial(self._review, Group.DOUBTFUL),
            actions.label_rows: session.questions.start,
            actions.check_guesses: session.questions.check,
            actions.review_unsure: partial(self._review, Group.LEFT_TO_PERSON),
            actions.adopt: editor.adopt_answers,
            actions.other_class: self._offer_classes,
            **{action: partial(self._choose, at) for at, action in enumerate(actions.choices)},
            actions.accept: partial(editor.review, Action.WRITE),
            actions.keep: partial(editor.review, Action.KEEP),
            actions.discard: partial(editor.review, Action.LEAVE_OUT),
            actions.next_row: partial(selection.step, True),
            actions.previous_row: partial(selection.step, False),
            actions.deselect: self._deselect,
            actions.more_k: lambda: document.change_settings(k=document.settings.k + 1),
            actions.less_k: lambda: document.change_settings(k=max(1, document.settings.k - 1)),
            actions.train: session.trainer.start,
            actions.stop: session.trainer.stop,
            actions.compare: session.comparer.start,
            actions.stop_compare: session.comparer.lane.stop,
        }
        for action, act in carried_out.items():
            action.triggered.connect(lambda _=False, act=act: act() if document.is_open else None)
        actions.relabel_menu.aboutToShow.connect(self._list_classes)
        actions.rename_menu.aboutToShow.connect(self._list_names)
        for part in (document, selection, session.scorer, session.inspector, session.trainer, session.comparer):
            part.changed.connect(self._enable)
        document.touched.connect(self._enable)
        session.questions.ran_out.connect(self._note_no_questions)
        self._enable()

    def _enable(self) -> None:
        actions, session, document = self._actions, self._session, self._session.document
        project = document.project if document.is_open else None
        rows = session.selection.acted_on if project else []
        left_out = project.dataset.table.left_out if project else frozenset()
        is_linear = bool(project and project.settings.linear and project.metric)
        is_training = session.trainer.lane.busy and not session.trainer.automatic
        has_answers = project and not project.dataset.needs_more_points
        is_number = bool(project and project.dataset.number)
        can_review = session.scorer.current and not is_number  # A link can still reach a hidden action.
        outcome, dataset = session.scorer.current_outcome, project.dataset if project else None
        can_learn = has_answers and dataset and not dataset.lack_of_classes
        is_scored = has_answers and dataset and not dataset.is_being_labelled
        can_label = dataset and not (is_number or dataset.open_question)
        conditions = [
            (project, (actions.save, actions.save_as, actions.replace_data)),
            (project and not project.dataset.table.drawn, (actions.reread,)),
            (has_answers, (actions.classify, actions.classify_folder, actions.export_menu.menuAction())),
            (has_answers, (actions.new_point,)),
            (has_answers and dataset and dataset.classes, (actions.classes,)),
            (is_scored, (actions.report, actions.notebook, actions.copy_command)),
            (can_label, (actions.label_rows,)),
            (dataset and dataset.can_rename_classes, (actions.rename_menu.menuAction(),)),
            (
                can_label and can_learn and dataset and len(dataset.unlabelled) and not is_scored,
                (actions.check_guesses,),
            ),
            (can_label and can_learn and dataset and can_sort(dataset), (actions.sort_pictures,)),
            (document.history.past, (actions.undo,)),
            (document.history.future, (actions.redo,)),
            (project and project.source, (actions.reload,)),
            (project and project.dataset.second, (actions.drop_second,)),
            (project and project.dataset.has_pictures, (actions.thumbnails,)),
            (is_linear, (actions.export_l, actions.export_m, actions.export_table, actions.replay)),
            (is_linear and not session.trainer.lane.busy, (actions.save_animation,)),
            (session.selection.walk.behind, (actions.back,)),
            (session.selection.walk.ahead, (actions.forward,)),
            (session.inspector.inspection, (actions.copy_neighbors,)),
            (project and project.dataset.focus, (actions.all_classes,)),
            (project and project.dataset.can_focus, (actions.pick_classes,)),
            (project and project.pinned != project.settings and not project.dataset.is_being_labelled, (actions.pin,)),
            (project and session.selection.to_classify, (actions.relabel_menu.menuAction(), actions.renumber)),
            (not left_out.issuperset(rows), (actions.leave_out,)),
            (not left_out.isdisjoint(rows), (actions.bring_back,)),
            (session.selection.is_reviewing, (actions.accept, actions.keep, actions.other_class)),
            (session.selection.is_reviewing and rows, (actions.discard,)),
            (can_review, (actions.review_doubtful,)),
            (outcome and not is_number and dataset and dataset.second and dataset.classes, (actions.review_unsure,)),
            (outcome and outcome.to_adopt, (actions.adopt,)),
            (can_learn and not is_training, (actions.train,)),
            (is_training, (actions.stop,)),
            (is_scored and not session.comparer.lane.busy, (actions.compare,)),
            (session.comparer.lane.busy, (actions.stop_compare,)),
        ]
        for condition, governed in conditions:
            for action in governed:
                action.setEnabled(bool(condition))
        actions.renumber.setVisible(is_number)
        actions.export_classes.setVisible(bool(dataset and dataset.is_being_labelled and dataset.classes))
        actions.sort_pictures.setVisible(bool(dataset and can_sort(dataset)))
        for action in actions.for_classes:
            action.setVisible(not is_number)
        actions.mark_errors.setText(tr("Ring the rows outside their range") if is_number else tr("Ring the wrong rows"))
        actions.conflicts.setVisible(bool(project and project.conflicts))
        for action, name in zip_longest(actions.choices, session.editor.choices):
            action.setVisible(name is not None)
            action.setText(menu_text(name or ""))

    def _list_classes(self) -> None:
        menu, session = self._actions.relabel_menu, self._session
        menu.clear()
        for label, name in enumerate(session.document.dataset.classes if session.document.is_open else ()):
            menu.addAction(class_icon(label), menu_text(name), partial(session.editor.give_class, name))
        for name in session.editor.new_classes if session.document.is_open else ():
            menu.addAction(menu_text(name), partial(session.editor.give_class, name))
        menu.addSeparator()
        menu.addAction(tr("New class…"), self._relabel_anew)
        menu.addAction(tr("No class"), partial(session.editor.give_class, ""))

    def _list_names(self) -> None:
        menu, session = self._actions.rename_menu, self._session
        menu.clear()
        for label, name in enumerate(session.document.dataset.classes if session.document.is_open else ()):
            menu.addAction(class_icon(label), f"{menu_text(name)}…", partial(ask_new_name, self._window, session, name))

    def _offer_classes(self) -> None:
        """Beside the button, since the row that is being judged stands below it. A question has a field instead."""
        if self._session.questions.is_asking or self._session.document.dataset.is_being_labelled:
            return
        self._list_classes()
        menu = self._actions.relabel_menu
        buttons = [each for each in self._window.findChildren(QPushButton, "other_class") if each.isVisible()]
        menu.popup(buttons[0].mapToGlobal(QPoint(-menu.sizeHint().width(), 0)) if buttons else QCursor.pos())

    def _choose(self, at: int) -> None:
        if at < len(names := self._session.editor.choices):
            self._session.editor.give_class(names[at])

    def _relabel_anew(self) -> None:
        if name := QInputDialog.getText(self._window, tr("New class"), tr("Name"))[0].strip():
            self._session.editor.give_class(name)

    def _renumber(self) -> None:
        session = self._session
        dataset, rows = session.document.dataset, session.selection.to_classify
        text = dataset.cell(rows[0], dataset.roles.label) if len(rows) == 1 else ""
        prompt = tr("A number, or nothing to have it predicted")
        text, is_given = QInputDialog.getText(self._window, tr("Change number"), prompt, text=text)
        if is_given:
            session.editor.relabel(rows, text.strip(), shown=dataset)

    def _review(self, group: Group) -> None:
        self._session.selection.select_group(group)
        if self._session.selection.rows is None:
            self._banner.tell(tr(NOTHING_TO_REVIEW[group]))
        else:
            self._window.setFocus()  # out of any field, which would take the review's keys for typing

    def _deselect(self) -> None:
        self._session.questions.stop()
        self._session.selection.select_row(None)

    def _note_no_questions(self) -> None:
        has_skipped = len(self._session.document.dataset.unlabelled) > 0
        self._banner.tell(tr("Only the rows that you skipped are left.") if has_skipped else str(Code.ALL_LABELLED()))

    def _copy_neighbors(self) -> None:
        if inspection := self._session.inspector.inspection:
            QApplication.clipboard().setText(as_pasted(neighbor_lines(inspection.explanation)))
            self._banner.tell(tr("The row and its neighbors were copied."))

    def _drop_copies(self) -> None:
        session = self._session
        dataset, opened_from = session.document.dataset, session.document.opened_from

        def leave_out(rows: list[int]) -> None:
            if session.document.opened_from is opened_from:
                session.editor.apply(Edit.mark(Action.LEAVE_OUT, rows), shown=dataset)
                present(self._window, Banner).tell(tr("Copies left out: {count:,}.", count=len(rows)))

        if (guesses := session.scorer.guesses) and guesses.standouts and guesses.dataset is dataset:
            leave_out(guesses.standouts[0].spare.tolist())
        elif len(dataset.labelled):
            session.chores.start(lambda job: copy_rows(dataset, job.work)[1].tolist(), leave_out)
