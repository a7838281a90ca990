"""Everything that takes results out: predictions, the learned metric, images, the report and the command."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from knn_gui.command import evaluate_command
from knn_gui.data.export import Sheet
from knn_gui.language import tr
from knn_gui.learning.model import Model
from knn_gui.learning.prediction import matrix_sheet, transformed_sheet
from knn_gui.messages import Code
from knn_gui.session import Session
from knn_gui.ui.actions import Actions
from knn_gui.ui.banner import Banner
from knn_gui.ui.common.pictures import Pictured
from knn_gui.ui.common.saving import ask_where_to_save
from knn_gui.ui.common.symbols import png_bytes
from knn_gui.ui.report import report_html
from knn_gui.ui.scatter.panel import ScatterPanel


class Exporting(QObject):
    def __init__(
        self, window: QWidget, session: Session, actions: Actions, banner: Banner, scatter: ScatterPanel
    ) -> None:
        super().__init__(actions)
        self._window, self._session, self._actions, self._banner = window, session, actions, banner
        self._scatter = scatter
        self._left_behind: Path | None = None  # the export that does not hold the first file's new rows
        actions.export.triggered.connect(self._predictions)
        actions.export_l.triggered.connect(lambda: self._learned("L", partial(matrix_sheet, squared=False)))
        actions.export_m.triggered.connect(lambda: self._learned("M", partial(matrix_sheet, squared=True)))
        actions.export_table.triggered.connect(lambda: self._learned("learned", transformed_sheet))
        actions.report.triggered.connect(self._report)
        actions.copy_command.triggered.connect(self._copy_command)
        actions.save_image_menu.aboutToShow.connect(self._list_plots)
        actions.copy_image_menu.aboutToShow.connect(self._list_plots)
        session.exporter.written.connect(self._note_written)
        for plot in self._plots():
            plot.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            plot.customContextMenuRequested.connect(self._offer_image)

    def _plots(self) -> list[QWidget]:
        """The scatter panel stands for both of its views, since it adds their legend."""
        found = self._window.findChildren(QWidget)
        return [plot for plot in found if isinstance(plot, Pictured) and plot is not self._scatter.map]

    def _ask(self, title: str, ending: str, kinds: dict[str, str] | None = None) -> Path | None:
        kinds = kinds or {".csv": "CSV", ".xlsx": tr("Excel workbook")}
        return ask_where_to_save(self._window, self._session.document, title, ending, kinds)

    def _predictions(self) -> None:
        state, metric = self._session.document.state, self._session.trainer.metric
        if not len(state.dataset.new_rows):
            self._banner.warn(str(Code.NOTHING_TO_CLASSIFY()), (tr("Classify a file…"), self._actions.classify.trigger))
        elif state.settings.learned and not (metric and metric.finished):
            self._banner.warn(
                tr("LMNN has not finished training for these settings. Train it, or choose another metric.")
            )
        elif path := self._ask(tr("Export predictions"), "predictions"):
            both = state.dataset.second and len(state.dataset.labelled) < len(state.dataset.table)
            self._left_behind = path if both else None
            self._session.exporter.predictions(path)

    def _learned(self, ending: str, sheet: Callable[[Model, float], Sheet]) -> None:
        if path := self._ask(tr("Export the learned metric"), ending):
            self._session.exporter.learned(path, sheet)

    def _command(self) -> str | None:
        document, scored = self._session.document, self._session.scorer.scored
        state = document.state
        settings = scored.score.settings if scored and scored.state == state else state.settings
        return evaluate_command(state.dataset, settings, state.protocol, document.matching_project)

    def _copy_command(self) -> None:
        if command := self._command():
            QApplication.clipboard().setText(command)
            self._banner.tell(tr("Copied the command that reproduces the score."))
        else:
            text = tr("A command needs a file to read. Save the project, then copy the command.")
            self._banner.warn(text, (tr("Save project"), self._actions.save.trigger))

    def _report(self) -> None:
        path, scorer = self._ask(tr("Save report"), "report", {".html": "HTML"}), self._session.scorer
        if path and (scorer.scored is None or scorer.stale):
            self._banner.warn(tr("There is no score for the present settings yet, so no report was saved."))
        elif path and scorer.scored:
            html = report_html(self._session, scorer.scored, self._scatter.picture(), self._command())
            self._session.exporter.content(path, html.encode(errors="replace"))

    def _list_plots(self) -> None:
        for menu, act in (
            (self._actions.save_image_menu, self._save_image),
            (self._actions.copy_image_menu, self._copy_image),
        ):
            menu.clear()
            for plot in filter(QWidget.isVisible, self._plots()):
                menu.addAction(plot.accessibleName(), partial(act, plot))

    def _offer_image(self) -> None:
        plot, menu = self.sender(), QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(tr("Copy image"), partial(self._copy_image, plot))
        menu.addAction(tr("Save image…"), partial(self._save_image, plot))
        menu.popup(QCursor.pos())

    def _copy_image(self, plot: object) -> None:
        assert isinstance(plot, Pictured)
        image = plot.picture()
        image.setDevicePixelRatio(1)
        QApplication.clipboard().setImage(image)

    def _save_image(self, plot: object) -> None:
        assert isinstance(plot, Pictured)
        if path := self._ask(tr("Save image"), "plot", {".png": "PNG"}):
            self._session.exporter.content(path, png_bytes(plot.picture()))

    def _note_written(self, path: Path) -> None:
        text = tr("Saved {file}.", file=path.name)
        if path is self._left_behind:
            more = tr("It holds the second file. Close that to export the first file's rows that have no class.")
            self._banner.warn(f"{text} {more}", (tr("Close the second file"), self._actions.drop_second.trigger))
        else:
            self._banner.tell(text)
