"""Everything that takes results out: rows, the learned metric, pictures, the report, a notebook and the command."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, QSize, Qt, QUrl
from PySide6.QtGui import QCursor, QDesktopServices
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QWidget

from knn_gui.arrays import Ints
from knn_gui.export.columns import ExportColumn, Offer
from knn_gui.export.command import evaluate_command
from knn_gui.export.description import settings_words
from knn_gui.export.folders import Sorted, holds_sorting, unsure_folder
from knn_gui.export.results import matrix_sheet, transformed_sheet
from knn_gui.export.sheets import Sheet
from knn_gui.language import tr, tr_count
from knn_gui.learning.experiment import Experiment
from knn_gui.messages import Code
from knn_gui.session import Session
from knn_gui.session.exporter import project_beside
from knn_gui.session.jobs.turns import soon
from knn_gui.session.results.listing import Query
from knn_gui.session.results.outcome import Results
from knn_gui.ui.charts.figure import Drawable
from knn_gui.ui.charts.files import Page, as_image
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.commands.rebuilding import present
from knn_gui.ui.common.banner import Banner
from knn_gui.ui.common.fields import finish_typing
from knn_gui.ui.common.sentences import plain_test_sentence
from knn_gui.ui.common.words import shortened
from knn_gui.ui.dialogs.saving import agrees, ask_where_to_save, may_replace
from knn_gui.ui.scatter.pair import Pair
from knn_gui.ui.shell.preferences import Preferences
from knn_gui.work import Work


class Exporting(QObject):
    def __init__(
        self,
        window: QWidget,
        session: Session,
        actions: Actions,
        banner: Banner,
        preferences: Preferences,
    ) -> None:
        super().__init__(actions)
        self._window, self._session, self._actions, self._banner = window, session, actions, banner
        self._preferences = preferences
        carried_out = {
            actions.export: partial(self._when_settled, Exporting._rows),
            actions.export_classes: partial(self._when_settled, partial(Exporting._rows, of_table=True)),
            actions.export_cleaned: self._cleaned,
            actions.sort_pictures: partial(self._when_settled, Exporting._sort_pictures),
            actions.export_l: partial(self._learned, "L", partial(matrix_sheet, squared=False)),
            actions.export_m: partial(self._learned, "M", partial(matrix_sheet, squared=True)),
            actions.export_table: partial(self._learned, "learned", transformed_sheet),
            actions.report: self._report,
            actions.notebook: self._notebook,
            actions.copy_command: partial(self._when_settled, Exporting._copy_command),
        }
        for action, act in carried_out.items():
            action.triggered.connect(lambda _=False, act=act: act() if session.document.is_open else None)
        actions.save_image_menu.aboutToShow.connect(self._list_plots)
        session.exporter.written.connect(self._note_written)
        session.exporter.copied.connect(self._note_copied)
        session.document.touched.connect(self._withdraw_copied)
        session.document.opened.connect(self._withdraw_copied)

    def offer_pictures_of(self, page: QWidget) -> None:
        for plot in _plots(page):
            plot.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            plot.customContextMenuRequested.connect(self._offer_image)

    def _when_settled(self, act: Callable[["Exporting"], None]) -> None:
        self._session.document.when_settled(lambda: act(present(self._window, Exporting)))

    def _ask(self, title: str, ending: str, kinds: dict[str, str] | None = None) -> Path | None:
        kinds = kinds or {".csv": "CSV", ".xlsx": tr("Excel workbook")}
        return ask_where_to_save(self._window, self._session.document, self._preferences, title, ending, kinds)

    def _results(self) -> Results | None:
        finish_typing()
        results = self._session.scorer.current if self._session.document.is_settled else None
        if results is None:
            self._banner.warn(tr("There is no score for the present settings yet, so nothing was saved."))
        return results

    def _has_answers(self) -> bool:
        """While rows are being labelled, an untrained learner gives way to Euclidean distance, as on the screen."""
        project = self._session.document.project
        if (project.awaits_training or not project.can_predict) and not project.dataset.is_being_labelled:
            text = str(Code.NOT_TRAINED(learner=project.settings.short_title()))
            self._banner.warn(text, (tr("Train"), self._actions.train.trigger))
            return False
        return True

    def _sort_pictures(self) -> None:
        if not self._has_answers():
            return
        title, start = tr("Choose where the folders go"), str(self._preferences.last_folder)
        if not (name := QFileDialog.getExistingDirectory(self._window, title, start)):
            return
        question = tr(
            "{folder} holds an earlier sorting, which stays as it is. Put this one into a new folder within it?",
            folder=Path(name).name,
        )
        if not holds_sorting(Path(name), self._session.document.dataset) or agrees(self._window, title, question):
            self._session.exporter.pictures(Path(name))

    def _rows(self, of_table: bool = False) -> None:
        if not self._has_answers():
            return
        project, listing = self._session.document.project, self._session.analyses.listing
        dataset = project.dataset
        everyone = np.arange(len(dataset))
        sets: dict[str, tuple[str, Ints]] = {}
        if (second := dataset.second) and not of_table:
            sets["second"] = tr("All of {file}", file=shortened(second.table.name, 30)), everyone[len(dataset.table) :]
        sets["first"] = (
            tr("All of {file}", file=shortened(self._session.document.title, 30)),
            everyone[: len(dataset.table)],
        )
        if listing.input and listing.result is not None:
            listed, query = listing.input
            if listed.dataset is dataset and query != Query():
                sets["listed"] = tr("As sorted and filtered on Table"), listing.result

        def save(offer: Offer, columns: list[ExportColumn]) -> bool:
            path = self._ask(tr("Export rows"), "predictions")
            if path and self._session.document.dataset is dataset:
                self._session.exporter.rows(path, offer, columns)
            return path is not None

        is_promised = project.promise is not None and not dataset.is_being_labelled
        has_given = bool(project.by_hand) or dataset.is_being_labelled
        offers = {
            Offer(dataset, rows, is_promised, has_given, len(dataset.labelled) > 0): f"{title} ({len(rows):,})"
            for title, rows in sets.values()
        }
        from knn_gui.ui.dialogs.rows import RowsDialog

        RowsDialog(self._window, self._session, offers, save).open()

    def _cleaned(self) -> None:
        if path := self._ask(tr("Save the cleaned table"), "cleaned"):
            self._session.document.when_settled(partial(self._session.exporter.cleaned_table, path))

    def _learned(self, ending: str, sheet: Callable[[Experiment, Work], Sheet]) -> None:
        if path := self._ask(tr("The learned metric"), ending):
            self._session.document.when_settled(partial(self._session.exporter.learned, path, sheet))

    def _notebook(self) -> None:
        if (results := self._results()) and (path := self._ask(tr("Save a notebook"), "", {".ipynb": "Jupyter"})):
            beside = project_beside(path)
            question = tr(
                "The notebook needs its data beside it, in {file}. That file exists. Replace it?", file=beside.name
            )
            is_open = beside == self._session.document.path  # which is refused, so there is nothing to ask
            if is_open or may_replace(self._window, tr("Save a notebook"), beside, question):
                self._session.exporter.notebook(path, results)

    def _command(self, with_folders: bool = True) -> str | None:
        document = self._session.document
        project = document.project.as_far_as_trained(for_test=True)
        saved = document.matching_project
        return evaluate_command(project, saved, with_folders)

    def _copy_command(self) -> None:
        if command := self._command():
            QApplication.clipboard().setText(command)
            is_fair = self._session.document.project.fair_loss is not None
            copied = tr("Copied the command.") + f" {plain_test_sentence()}"
            self._banner.tell(copied if is_fair else tr("Copied the command that reproduces the score."))
        else:
            text = tr("A command needs a file to read. Save the project, then copy the command.")
            self._banner.warn(text, (tr("Save project"), self._actions.save.trigger))

    def _report(self) -> None:
        from knn_gui.ui.report.dialog import ReportDialog

        if (results := self._results()) is None:
            return
        command = self._command(with_folders=False)

        def ask_path(suffix: str) -> Path | None:
            return self._ask(tr("Save a report"), "report", {suffix: suffix[1:].upper()})

        # Loading its code has been enough for this turn.
        soon(self, lambda: ReportDialog(self._window, self._session, results, command, ask_path).open())

    def _list_plots(self) -> None:
        saving, copying, end = self._actions.save_image_menu, self._actions.copy_image_menu, self._actions.after_plots
        for action in saving.actions()[: saving.actions().index(end)]:
            saving.removeAction(action)
            action.deleteLater()
        copying.clear()
        for plot in filter(QWidget.isVisible, _plots(self._window)):
            saving.insertAction(end, saving.addAction(plot.accessibleName(), partial(self.save_image, plot)))
            copying.addAction(plot.accessibleName(), partial(self._copy_image, plot))
        copying.setEnabled(not copying.isEmpty())

    def _offer_image(self) -> None:
        plot, menu = self.sender(), QMenu(self._window)
        pair = self._window.findChild(Pair)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(tr("Copy the picture"), partial(self._copy_image, plot))
        menu.addAction(tr("Save the picture…"), partial(self.save_image, plot))
        if pair and pair.saves and pair.isVisible():
            menu.addAction(tr("Save before and after…"), partial(self.save_image, pair))
            menu.addAction(self._actions.save_animation)
        menu.popup(QCursor.pos())

    def _caption(self, plot: Drawable) -> str:
        document, results = self._session.document, self._session.scorer.results
        settings = plot.settings_shown() or (results.score.settings if results else document.settings)
        about = f"{shortened(document.title, 40)} · {settings_words(settings)}"
        if not document.dataset.is_being_labelled:
            about += f" · {document.project.validation.title()}"
        return f"{plot.caption()} {about}".strip()

    def _copy_image(self, plot: object) -> None:
        assert isinstance(plot, Drawable) and isinstance(plot, QWidget)
        page = Page(plot.size().expandedTo(QSize(480, 360)) * 2, self._caption(plot), zoom=2)
        QApplication.clipboard().setImage(as_image(plot, page))

    def save_image(self, plot: object, suffix: str = ".png") -> None:
        assert isinstance(plot, Drawable)

        def ask_path(suffix: str) -> Path | None:
            return self._ask(tr("Save a picture"), "plot", {suffix: suffix[1:].upper()})

        caption, write = partial(self._caption, plot), self._session.exporter.content
        from knn_gui.ui.dialogs.picture import PictureDialog

        dialog = PictureDialog(self._window, plot, caption, ask_path, write, suffix)
        self._session.lanes.settled.connect(dialog.follow_plot)
        dialog.open()

    def _note_copied(self, copied: Sorted) -> None:
        text = tr_count(
            "Copied {count:,} picture into {folder}.",
            "Copied {count:,} pictures into {folder}.",
            sum(copied.counts.values()),
            folder=shortened(str(copied.path), 70),
        )
        if unsure := copied.counts.get(unsure_folder()):
            text += " " + tr("In “{folder}”: {count:,}.", folder=unsure_folder(), count=unsure)
        show = tr("Open the folder"), partial(QDesktopServices.openUrl, QUrl.fromLocalFile(copied.path))
        self._banner.withdraw("copied")
        self._banner.stand(
            "copied",
            " ".join([text, *map(str, copied.notices)]),
            *([show] if copied.counts else []),
            is_good=not copied.missing,
        )

    def _withdraw_copied(self) -> None:
        self._banner.withdraw("copied")

    def _note_written(self, path: Path) -> None:
        self._banner.tell(tr("Saved {file}.", file=path.name))


def _plots(parent: QWidget) -> list[QWidget]:
    """Asking for every widget would leave PySide with a wrapper of each for as long as the window lives."""
    plots = parent.findChildren(Drawable)  # type: ignore[type-var]
    return [plot for plot in plots if isinstance(plot, QWidget) and plot.saves]
