"""Saves the project, and asks the one question that guards unsaved work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from knn_gui.language import tr
from knn_gui.messages import Message
from knn_gui.project.archive import SUFFIX
from knn_gui.session import Session
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.banner import Banner
from knn_gui.ui.common.fields import finish_typing
from knn_gui.ui.dialogs.saving import ask_where_to_save
from knn_gui.ui.shell.preferences import Preferences

Buttons = QMessageBox.StandardButton


class Saving(QObject):
    def __init__(
        self, window: QWidget, session: Session, actions: Actions, banner: Banner, preferences: Preferences
    ) -> None:
        super().__init__(actions)
        self._window, self._session, self._banner, self._preferences = window, session, banner, preferences
        self._document, self._saver = session.document, session.saver
        self._after_saving: Callable[[], object] | None = None
        actions.save.triggered.connect(lambda: self._save(self._document.path))
        actions.save_as.triggered.connect(lambda: self._save(None))
        self._document.opened.connect(self._withdraw_choice)
        self._saver.saved.connect(self._note_saved)
        self._saver.contested.connect(self._offer_choice)
        self._saver.lane.changed.connect(self._note_end)
        session.lanes.refused.connect(self._forget_plans)

    def guarded(self, proceed: Callable[[], object]) -> None:
        """Go on at once, or once whatever would be lost has been saved or given up."""
        finish_typing()
        if self._saver.busy:
            self._after_saving = partial(self.guarded, proceed)
            return
        if not self._session.has_unsaved_work:
            proceed()
            return
        question = tr("Your work has not been saved. Save it as a project first?")
        answer = QMessageBox.question(
            self._window, "knn-gui", question, Buttons.Save | Buttons.Discard | Buttons.Cancel, Buttons.Save
        )
        if answer == Buttons.Discard:
            proceed()
        elif answer == Buttons.Save:
            self._session.trainer.stop()  # Both keep what they have so far.
            self._session.comparer.lane.stop()
            if self._save(self._document.path):
                self._after_saving = partial(self._proceed_unless_changed, proceed, self._document.revision)

    def _proceed_unless_changed(self, proceed: Callable[[], object], revision: int) -> None:
        finish_typing()
        if self._document.revision == revision:
            proceed()
        else:
            self.guarded(proceed)

    def _save(self, path: Path | None, ending: str = "") -> bool:
        self._banner.move_on()
        path = path or ask_where_to_save(
            self._window, self._document, self._preferences, tr("Save project"), ending, {SUFFIX: tr("Projects")}
        )
        if path:
            self._saver.save(path)
        return path is not None

    def _note_saved(self, path: Path) -> None:
        self._preferences.note_recent(path)
        self._withdraw_choice()
        # A warning since the save began is about a change that was refused, and so is not in the file.
        self._banner.tell(tr("Saved {file}.", file=path.name), keep_warning=True)
        if proceed := self._after_saving:
            self._after_saving = None
            proceed()

    def _offer_choice(self, message: Message, path: Path) -> None:
        self._banner.stand(
            "contested",
            str(message),
            (tr("Save as a copy…"), lambda: self._save(None, "copy")),
            (tr("Replace it"), lambda: self._saver.save(path, regardless=True)),
        )

    def _withdraw_choice(self) -> None:
        self._banner.withdraw("contested")

    def _note_end(self) -> None:
        """A save that failed or was stopped leads nowhere."""
        if not self._saver.busy:
            self._forget_plans()

    def _forget_plans(self) -> None:
        self._after_saving = None
