"""Everything that brings a table in or saves the project, with the one question that guards unsaved training."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from knn_gui.data.samples import is_sample, sample_path
from knn_gui.language import tr
from knn_gui.messages import Code, Message
from knn_gui.project import SUFFIX
from knn_gui.session import Session
from knn_gui.session.state import Origin
from knn_gui.ui.actions import Actions
from knn_gui.ui.banner import Banner
from knn_gui.ui.common.saving import ask_where_to_save
from knn_gui.ui.common.words import shortened
from knn_gui.ui.dialogs.columns import ColumnsDialog
from knn_gui.ui.dialogs.matching import MatchingDialog
from knn_gui.ui.preferences import Preferences

TABLES = "*.csv *.tsv *.txt *.data *.dat *.tab *.arff *.xlsx *.xlsm *.xls *.ods"
BEYOND_REPAIR = (Code.UNREADABLE, Code.TOO_BIG, Code.BAD_WORKBOOK, Code.TOO_MANY_ROWS)
Buttons = QMessageBox.StandardButton


class Opening(QObject):
    classified = Signal()

    def __init__(
        self, window: QWidget, session: Session, actions: Actions, banner: Banner, preferences: Preferences
    ) -> None:
        super().__init__(actions)
        self._window, self._session, self._actions, self._banner = window, session, actions, banner
        self._document, self._preferences = session.document, preferences
        self._after_saving: Callable[[], object] | None = None
        actions.open.triggered.connect(self._choose_file)
        actions.samples.triggered.connect(self._open_sample)
        actions.recent_menu.aboutToShow.connect(self._list_recent)
        actions.paste.triggered.connect(self._paste)
        actions.reread.triggered.connect(self._reread)
        actions.classify.triggered.connect(self._classify)
        actions.drop_second.triggered.connect(self._drop_second)
        actions.save.triggered.connect(self._save)
        actions.save_as.triggered.connect(self._save_as)
        self._document.opened.connect(self._note_recent)
        self._document.saved.connect(self._note_saved)
        self._document.saving.changed.connect(self._forget_plans)
        self._document.open_refused.connect(self._explain_refusal)

    def open(self, path: Path) -> None:
        self.guarded(partial(self._document.open, Origin.of(path)))

    def guarded(self, proceed: Callable[[], object]) -> None:
        """Go on at once, or once a trained model of the user's own data has been saved or given up."""
        if not (self._document.history and self._document.has_unsaved_training):
            proceed()
            return
        answer = QMessageBox.question(
            self._window,
            "knn-gui",
            tr("The trained metric has not been saved. Save it as a project first?"),
            Buttons.Save | Buttons.Discard | Buttons.Cancel,
            Buttons.Save,
        )
        if answer == Buttons.Discard:
            proceed()
        elif answer == Buttons.Save and self._save():
            self._after_saving = proceed

    def _folder(self) -> Path:
        return next((path.parent for path in self._preferences.recent), Path.cwd())

    def _ask_for_file(self, title: str, patterns: str) -> Path | None:
        filters = f"{tr('Tables')} ({patterns});;{tr('All files')} (*)"
        name, _ = QFileDialog.getOpenFileName(self._window, title, str(self._folder()), filters)
        return Path(name) if name else None

    def _choose_file(self) -> None:
        if path := self._ask_for_file(tr("Open a table or a project"), f"{TABLES} *{SUFFIX}"):
            self.open(path)

    def _open_sample(self, action: QAction) -> None:
        self.open(sample_path(action.data()))

    def _list_recent(self) -> None:
        menu = self._actions.recent_menu
        menu.clear()
        for path in self._preferences.recent:
            menu.addAction(shortened(str(path), 70).replace("&", "&&"), partial(self.open, path))
        if menu.isEmpty():
            menu.addAction(tr("(none)")).setEnabled(False)

    def _paste(self) -> None:
        content = QApplication.clipboard().mimeData()
        if content and content.hasUrls() and content.urls()[0].isLocalFile():
            self.open(Path(content.urls()[0].toLocalFile()))
        elif text := QApplication.clipboard().text():
            self.guarded(partial(self._document.open, Origin(tr("Pasted table"), text.encode("utf-8-sig", "replace"))))
        else:
            self._banner.warn(tr("The clipboard holds no text. Copy some cells in a spreadsheet first."))

    def _reread(self) -> None:
        self._session.draft.begin(self._document.origin, self._document.state.dataset.table, self._document.roles)
        ColumnsDialog(self._window, self._session, self.guarded).open()

    def _read_another_way(self, origin: Origin) -> None:
        self._session.draft.begin(origin)
        ColumnsDialog(self._window, self._session, self.guarded).open()

    def _explain_refusal(self, message: Message, origin: Origin | None) -> None:
        if origin is None or message.code in BEYOND_REPAIR:
            self._banner.warn(str(message))
        else:
            text = tr("{file} was not opened. {reason}", file=shortened(origin.name, 40), reason=message)
            self._banner.warn(text, (tr("Read it another way…"), partial(self._read_another_way, origin)))

    def _classify(self) -> None:
        if path := self._ask_for_file(tr("Classify a file"), TABLES):
            self._session.draft.begin(Origin.of(path))
            dialog = MatchingDialog(self._window, self._session)
            dialog.accepted.connect(self.classified)
            dialog.open()

    def _drop_second(self) -> None:
        self._document.change_second(None)

    def _save(self) -> bool:
        if self._document.path is None:
            return self._save_as()
        self._document.save(self._document.path)
        return True

    def _save_as(self) -> bool:
        path = ask_where_to_save(self._window, self._document, tr("Save project"), "", {SUFFIX: tr("Projects")})
        if path:
            self._document.save(path)
        return path is not None

    def _note_recent(self) -> None:
        path = self._document.path or self._document.state.dataset.table.path
        if path and not is_sample(path):
            self._preferences.note_recent(path)

    def _note_saved(self) -> None:
        assert self._document.path is not None
        self._note_recent()
        self._banner.tell(tr("Saved {file}.", file=self._document.path.name))
        proceed, self._after_saving = self._after_saving, None
        if proceed:
            proceed()

    def _forget_plans(self) -> None:
        # A save that failed or was stopped must not be followed by what it was meant to make safe.
        if not self._document.saving.busy:
            self._after_saving = None
