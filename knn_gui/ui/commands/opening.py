"""Everything that brings data in."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileInfo, QObject
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from knn_gui.data.dataset import Dataset
from knn_gui.data.matching import SecondFile
from knn_gui.data.media.content import Album
from knn_gui.data.media.pictures import Pixels, is_picture_name
from knn_gui.data.media.pretrained import models_in, use_folder
from knn_gui.data.table import GUESS, Table
from knn_gui.language import tr
from knn_gui.messages import Code, Message
from knn_gui.project.archive import SUFFIX, title_of
from knn_gui.reading.samples import is_sample
from knn_gui.session import Session
from knn_gui.session.document.origin import Origin
from knn_gui.session.jobs.lanes import Job
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.commands.rebuilding import present
from knn_gui.ui.common.banner import Banner
from knn_gui.ui.common.thumbnails import pixels_of
from knn_gui.ui.common.words import menu_text, shortened
from knn_gui.ui.dialogs.columns import ColumnsDialog
from knn_gui.ui.dialogs.gallery import GalleryDialog
from knn_gui.ui.dialogs.matching import MatchingDialog
from knn_gui.ui.dialogs.saving import agrees
from knn_gui.ui.results.pad import like_album
from knn_gui.ui.shell.preferences import Preferences

# No separator, encoding or type of column could mend these.
BEYOND_REPAIR = (
    *(Code.UNREADABLE, Code.TOO_BIG, Code.BAD_WORKBOOK, Code.TOO_MANY_ROWS, Code.FOREIGN_FORMAT, Code.BAD_ARCHIVE),
    *(Code.NOT_ONE_TABLE, Code.DAMAGED_PROJECT, Code.NEWER_PROJECT, Code.NO_PICTURES, Code.TOO_MANY_PICTURES),
    *(Code.OVERSIZED_PICTURES, Code.TOO_LONG_TEXT, Code.BAD_ARRAY, Code.LABELS_DIFFER, Code.NO_WORDS),
    *(Code.NOT_ONE_LABEL, Code.BAD_PARQUET, Code.PARTS_DIFFER, Code.NOTHING_IN_FOLDER, Code.UNUSABLE_COLUMNS),
    *(Code.NOT_RECORDS, Code.SEVERAL_TABLES, Code.UNEVEN_LISTS, Code.TOO_DEEP, Code.NOT_PICTURES),
)


class Opening(QObject):
    def __init__(
        self,
        window: QWidget,
        session: Session,
        actions: Actions,
        banner: Banner,
        preferences: Preferences,
        guarded: Callable[[Callable[[], object]], None],
    ) -> None:
        """`guarded` carries out a step that would discard unsaved work, if the user agrees."""
        super().__init__(actions)
        self._window, self._session, self._actions, self._banner = window, session, actions, banner
        self._document, self._preferences, self._guarded = session.document, preferences, guarded
        carried_out = {
            actions.open: lambda: self._ask(tr("Open a table or a project"), False, self.open),
            actions.open_folder: lambda: self._ask(tr("Open a folder"), True, self.open),
            actions.samples: lambda: GalleryDialog(window, self.open_sample).open(),
            actions.paste: self._paste,
            actions.reread: self._reread,
            actions.replace_data: lambda: self._ask(
                tr("Choose the new table"), False, lambda path: self._document.reload(Origin.of(path))
            ),
            actions.classify: lambda: self._ask(tr("Classify a file"), False, self._classify_file),
            actions.classify_folder: lambda: self._ask(tr("Classify a folder"), True, self._classify_file),
            actions.drop_second: self._drop_second,
            actions.model_folder: lambda: self._ask(tr("Choose the model's folder"), True, self._use_model_folder),
        }
        for action, act in carried_out.items():
            action.triggered.connect(lambda _=False, act=act: act())
        actions.recent_menu.aboutToShow.connect(self._list_recent)
        self._document.opened.connect(self._note_opened)
        self._document.touched.connect(self._withdraw_paste)
        self._document.open_refused.connect(self._explain_refusal)
        self._document.open_held.connect(self._offer_held)
        session.paster.read.connect(self._use_pasted)
        self._follow_recovery()

    def open(self, path: Path) -> None:
        """A single picture is a new row, if the rows are pictures."""
        if is_picture_name(path.name) and self._picture_feature() is not None:
            origin, first = Origin.of(path), self._document.dataset.table
            self._session.chores.start(lambda job: origin.read(GUESS, job.work, first), self._show_picture_of)
        else:
            self._guarded(partial(self._document.open, Origin.of(path)))

    def open_sample(self, name: str) -> None:
        self._guarded(partial(self._document.open, Origin.of_sample(name)))

    def _follow_recovery(self) -> None:
        recovery = self._session.recovery
        if recovery.offered is None:
            self._banner.withdraw("recovery")
            return

        def discard() -> None:
            recovery.discard_offer()
            self._follow_recovery()

        written = QFileInfo(recovery.offered).lastModified().toString("yyyy-MM-dd HH:mm")
        text = tr(
            "knn-gui did not close properly. Your unsaved work on {file} is still here, as it stood on {time}.",
            file=shortened(title_of(recovery.offered) or recovery.offered.name, 40),
            time=written,
        )
        recover = tr("Recover it"), lambda: self._guarded(recovery.recover)
        self._banner.stand("recovery", text, recover, (tr("Discard it"), discard))

    def _offer_held(self, origin: Origin, adopt: Callable[[], None]) -> None:
        text = tr("{file} is ready, but you have worked on this table meanwhile.", file=shortened(origin.title, 40))
        self._banner.withdraw("held")
        self._banner.stand("held", text, (tr("Open it"), lambda: self._guarded(adopt)))

    def _ask(self, title: str, folder: bool, use: Callable[[Path], object]) -> None:
        start = str(self._preferences.last_folder)
        if folder:
            name = QFileDialog.getExistingDirectory(self._window, title, start)
        else:
            name, _ = QFileDialog.getOpenFileName(
                self._window, title, start, f"{tr('All files')} (*);;{tr('Projects')} (*{SUFFIX})"
            )
        if name:
            self._preferences.note_folder_of(Path(name))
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
            self._session.paster.paste(text)
        elif not (image := clipboard.image()).isNull() and self._picture_feature() is not None:
            self._try_picture(pixels_of(image))
        else:
            self._banner.warn(tr("The clipboard holds no text. Copy some cells in a spreadsheet first."))

    def _use_pasted(self, origin: Origin, rows: SecondFile | None, shown: Dataset | None) -> None:
        """Rows that fit the open table are classified, with a way to open them as a table after all."""
        open_as_table = partial(self._guarded, partial(self._document.open, replace(origin, name=tr("Pasted table"))))
        if rows is None and isinstance(origin.source, bytes) and len(origin.source.strip().splitlines()) < 2:
            self._banner.warn(
                tr("The clipboard holds no table, nor a row of this one. To paste into a cell, double-click it first.")
            )
        elif rows is None or shown is None:
            open_as_table()
        elif any(rows.matches[at] is None for at in shown.roles.features):
            self._classify(origin)
        else:
            self._document.change_second(rows, shown=shown)
            added = self._document.history.past[-1]

            def instead() -> None:
                self._withdraw_paste()
                if self._document.history.past[-1:] == [added]:
                    self._document.undo()
                open_as_table()

            text = tr("The pasted rows fit this table, so they were taken as rows to classify.")
            if shown.second:
                text += " " + tr("Undo brings back those from {file}.", file=shortened(shown.second.table.name, 40))
            self._banner.stand("pasted", text, (tr("Open them as a table instead"), instead), is_good=True)

    def _withdraw_paste(self) -> None:
        self._banner.withdraw("pasted")

    def _picture_feature(self) -> int | None:
        features = self._document.dataset.features if self._document.is_open else ()
        return next((at for at, feature in enumerate(features) if isinstance(feature.content, Album)), None)

    def _show_picture_of(self, table: Table) -> None:
        if pictures := table.columns[0].pictures:
            self._try_picture(pictures.pixels(0))

    def _try_picture(self, pixels: Pixels) -> None:
        if (at := self._picture_feature()) is not None:
            album = self._document.dataset.features[at].content
            assert isinstance(album, Album)
            self._session.selection.set_content(at, like_album(pixels, album))

    def _reread(self) -> None:
        self._session.preview.begin(self._document.origin, self._document.dataset.table, self._document.roles)
        ColumnsDialog(self._window, self._session, self._guarded).open()

    def _read_another_way(self, origin: Origin) -> None:
        self._session.preview.begin(origin)
        ColumnsDialog(self._window, self._session, self._guarded).open()

    def _explain_refusal(self, message: Message, origin: Origin) -> None:
        text, remedies = str(message), []
        if origin.name not in message.values.values():
            text = tr("{file} was not opened. {reason}", file=shortened(origin.name, 40), reason=text)
        if not (origin.project_path or origin.is_folder or message.code in BEYOND_REPAIR):
            remedies.append((tr("Read it another way…"), partial(self._read_another_way, origin)))
        if self._document.is_open:
            self._banner.warn(text, *remedies)
        else:  # A sample opens in its place, which would wipe a warning away.
            self._banner.stand("first_file", text, *remedies)

    def _classify_file(self, path: Path) -> None:
        """A folder leaves nothing to choose, and so needs no dialog."""
        if not self._may_drop_answers():
            return
        if (origin := Origin.of(path)).is_folder:
            self._document.read_second(origin)
        else:
            self._classify(origin)

    def _drop_second(self) -> None:
        if self._may_drop_answers():
            self._document.change_second(None)

    def _may_drop_answers(self) -> bool:
        """A person's answers go with their file. Asks, unless all of them are training rows by now."""
        second, results = self._document.dataset.second, self._session.scorer.current_outcome
        if not (second and self._document.project.by_hand) or (results and not results.to_adopt):
            return True
        question = tr(
            "Your answers on {file} are not among the training rows, and will go with that file. Go on?",
            file=shortened(second.table.name, 40),
        )
        return agrees(self._window, tr("Close the second file"), question)

    def _classify(self, origin: Origin) -> None:
        self._session.preview.begin(origin, first=self._document.dataset.table)
        MatchingDialog(self._window, self._session).open()

    def _use_model_folder(self, folder: Path) -> None:
        needed = "meaning" if self._document.dataset.text_feature else "photos"

        def check(_: Job) -> None:
            for encoder in models_in(folder) or [needed]:
                use_folder(encoder, folder)

        self._session.chores.start(check, lambda _: self._note_model_folder(folder))

    def _note_model_folder(self, folder: Path) -> None:
        present(self._window, Banner).tell(tr("The model in {folder} will be used.", folder=folder.name))
        self._session.try_again()

    def _note_opened(self) -> None:
        path = self._document.path or self._document.dataset.table.path
        if path and not is_sample(path):
            self._banner.withdraw("first_file")
            self._preferences.note_recent(path)
        self._banner.withdraw("held")
        self._withdraw_paste()
        self._follow_recovery()
