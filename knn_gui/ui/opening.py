"""Everything that brings data in or saves the project, with the one question that guards unsaved work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QImage, QImageReader
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from knn_gui.data.media.content import Album
from knn_gui.data.media.pictures import SUFFIXES
from knn_gui.data.media.pretrained import MODELS, use_folder
from knn_gui.data.samples import is_sample
from knn_gui.language import tr
from knn_gui.messages import Code, MediaCode, Message, Refusal
from knn_gui.project import SUFFIX
from knn_gui.session import Session
from knn_gui.session.origin import Origin
from knn_gui.ui.actions import Actions
from knn_gui.ui.banner import Banner
from knn_gui.ui.common.saving import ask_where_to_save
from knn_gui.ui.common.thumbnails import pixels_of
from knn_gui.ui.common.words import in_window_words, menu_text, shortened
from knn_gui.ui.dialogs.columns import ColumnsDialog
from knn_gui.ui.dialogs.gallery import GalleryDialog
from knn_gui.ui.dialogs.matching import MatchingDialog
from knn_gui.ui.preferences import Preferences
from knn_gui.ui.results.pad import like_album

BEYOND_REPAIR = (
    *(Code.UNREADABLE, Code.TOO_BIG, Code.BAD_WORKBOOK, Code.TOO_MANY_ROWS, Code.FOREIGN_FORMAT, Code.BAD_ARCHIVE),
    *(Code.NOT_ONE_TABLE, Code.DAMAGED_PROJECT, Code.NEWER_PROJECT, *MediaCode),
)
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
        self._awaits_second = False
        carried_out = {
            actions.open: lambda: self._ask(tr("Open a table or a project"), False, self.open),
            actions.open_folder: lambda: self._ask(tr("Open a folder of pictures"), True, self.open),
            actions.samples: lambda: GalleryDialog(window, self.open_sample).open(),
            actions.paste: self._paste,
            actions.reread: self._reread,
            actions.reload: self._reload,
            actions.replace_data: lambda: self._ask(
                tr("Choose the new table"), False, lambda path: self._document.reload(Origin.of(path))
            ),
            actions.classify: lambda: self._ask(tr("Classify a file"), False, self._classify),
            actions.classify_folder: lambda: self._ask(tr("Classify a file"), True, self._classify),
            actions.drop_second: lambda: self._document.change_second(None),
            actions.model_folder: lambda: self._ask(tr("Choose the model's folder"), True, self._use_model_folder),
            actions.save: self._save,
            actions.save_as: self._save_as,
        }
        for action, act in carried_out.items():
            action.triggered.connect(lambda _=False, act=act: act())
        actions.recent_menu.aboutToShow.connect(self._list_recent)
        self._document.opened.connect(self._note_opened)
        self._document.changed.connect(self._note_second)
        self._document.saved.connect(self._note_saved)
        self._document.saving.changed.connect(self._forget_plans)
        self._document.open_refused.connect(self._explain_refusal)
        QGuiApplication.instance().applicationStateChanged.connect(self._check_source)  # type: ignore[union-attr]

    def open(self, path: Path) -> None:
        """A single picture is a new row, if the rows are pictures."""
        if not (path.suffix.lower() in SUFFIXES and self._try_picture(_read_image(path))):
            self.guarded(partial(self._document.open, Origin.of(path)))

    def open_sample(self, name: str) -> None:
        self.guarded(partial(self._document.open, Origin.of_sample(name)))

    def guarded(self, proceed: Callable[[], object]) -> None:
        """Go on at once, or once whatever would be lost has been saved or given up."""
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
            if self._save():
                self._after_saving = proceed

    def offer_recovery(self) -> None:
        recovery = self._session.recovery
        if recovery.find_orphan():
            text = tr("knn-gui did not close properly last time. Your unsaved work is still here.")
            recover = tr("Recover it"), lambda: self.guarded(recovery.recover)
            self._banner.warn(text, recover, lasting=True, other=(tr("Discard it"), recovery.discard_offer))

    def _ask(self, title: str, folder: bool, use: Callable[[Path], object]) -> None:
        start = str(next((path.parent for path in self._preferences.recent), Path.cwd()))
        if folder:
            name = QFileDialog.getExistingDirectory(self._window, title, start)
        else:
            name, _ = QFileDialog.getOpenFileName(
                self._window, title, start, f"{tr('All files')} (*);;{tr('Projects')} (*{SUFFIX})"
            )
        if name:
            use(Path(name))

    def _list_recent(self) -> None:
        menu = self._actions.recent_menu
        menu.clear()
        for path in self._preferences.recent:
            menu.addAction(menu_text(str(path), 70), partial(self.open, path))
        if menu.isEmpty():
            menu.addAction(tr("(none)")).setEnabled(False)

    def _paste(self) -> None:
        clipboard = QApplication.clipboard()
        content = clipboard.mimeData()
        if content and content.hasUrls() and content.urls()[0].isLocalFile():
            self.open(Path(content.urls()[0].toLocalFile()))
        elif text := clipboard.text():
            self.guarded(partial(self._document.open, Origin(tr("Pasted table"), text.encode("utf-8-sig", "replace"))))
        elif not self._try_picture(clipboard.image()):
            self._banner.warn(tr("The clipboard holds no text. Copy some cells in a spreadsheet first."))

    def _try_picture(self, image: QImage) -> bool:
        features = self._document.dataset.features if self._document.is_open and not image.isNull() else ()
        for at, feature in enumerate(features):
            if isinstance(feature.content, Album):
                self._session.selection.set_content(at, like_album(pixels_of(image), feature.content))
                return True
        return False

    def _reread(self) -> None:
        self._session.preview.begin(self._document.origin, self._document.dataset.table, self._document.roles)
        ColumnsDialog(self._window, self._session, self.guarded).open()

    def _read_another_way(self, origin: Origin) -> None:
        self._session.preview.begin(origin)
        ColumnsDialog(self._window, self._session, self.guarded).open()

    def _reload(self) -> None:
        if source := self._document.project.source:
            self._document.reload(Origin.of(source.path))

    def _check_source(self) -> None:
        document = self._document
        if document.is_open and (source := document.project.source) and not self._session.chores.busy:
            self._session.chores.start(lambda _: source.has_changed() and source, self._offer_reload)

    def _offer_reload(self, changed: object) -> None:
        if changed and (source := self._document.project.source) is changed and source:
            text = tr("{file} has changed since it was read.", file=shortened(source.path.name, 40))
            self._banner.warn(text, (tr("Reload"), self._reload))

    def _explain_refusal(self, message: Message, origin: Origin | None) -> None:
        if origin is None or origin.project_path or message.code in BEYOND_REPAIR:
            self._banner.warn(in_window_words(message))
        else:
            text = tr(
                "{file} was not opened. {reason}", file=shortened(origin.name, 40), reason=in_window_words(message)
            )
            self._banner.warn(text, (tr("Read it another way…"), partial(self._read_another_way, origin)))

    def _classify(self, path: Path) -> None:
        self._session.preview.begin(Origin.of(path), first=self._document.dataset.table)
        dialog = MatchingDialog(self._window, self._session)
        dialog.accepted.connect(self._await_second)
        dialog.open()

    def _await_second(self) -> None:
        self._awaits_second = True

    def _note_second(self) -> None:
        if self._awaits_second and not self._document.rebuilding.busy:
            self._awaits_second = False
            if self._document.dataset.second:
                self.classified.emit()

    def _use_model_folder(self, folder: Path) -> None:
        fitting = [name for name, model in MODELS.items() if (folder / model.files[-1]).is_file()]
        try:
            use_folder(
                fitting[0] if fitting else "meaning" if self._document.dataset.text_feature else "photos", folder
            )
        except Refusal as refusal:
            self._banner.warn(str(refusal.message))
        else:
            self._banner.tell(tr("The model in {folder} will be used.", folder=folder.name))
            self._document.try_again()

    def _save(self) -> bool:
        if path := self._document.path:
            self._document.save(path)
        return path is not None or self._save_as()

    def _save_as(self) -> bool:
        if path := ask_where_to_save(self._window, self._document, tr("Save project"), "", {SUFFIX: tr("Projects")}):
            self._document.save(path)
        return path is not None

    def _note_opened(self) -> None:
        path = self._document.path or self._document.dataset.table.path
        if path and not is_sample(path):
            self._preferences.note_recent(path)
        if self._document.origin is None:
            self._check_source()

    def _note_saved(self) -> None:
        assert self._document.path is not None
        self._preferences.note_recent(self._document.path)
        self._banner.tell(tr("Saved {file}.", file=self._document.path.name))
        if proceed := self._after_saving:
            self._after_saving = None
            proceed()

    def _forget_plans(self) -> None:
        """A save that failed leads nowhere."""
        if not self._document.saving.busy:
            self._after_saving = None


def _read_image(path: Path) -> QImage:
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)
    return reader.read()
