"""The window's state and its worker threads. Widgets call these parts, and hear back from them by signal."""

from pathlib import Path

from PySide6.QtCore import QObject

from knn_gui.session.document.document import Document
from knn_gui.session.document.preview import Paster, ReadingPreview
from knn_gui.session.document.recovery import Recovery
from knn_gui.session.document.saver import Saver
from knn_gui.session.document.watcher import SourceWatcher
from knn_gui.session.editor import Editor
from knn_gui.session.exporter import Exporter
from knn_gui.session.jobs.lanes import Lane, Lanes
from knn_gui.session.questions import Questions
from knn_gui.session.results.analyses import Analyses
from knn_gui.session.results.bookmarks import Bookmarks
from knn_gui.session.results.comparer import Comparer
from knn_gui.session.results.inspector import Inspector
from knn_gui.session.results.mapper import Mapper
from knn_gui.session.results.predictors import Predictors
from knn_gui.session.results.scorer import Scorer
from knn_gui.session.results.selection import Selection
from knn_gui.session.results.trainer import Trainer
from knn_gui.session.results.viewer import Side, Viewer
from knn_gui.session.results.what_if import WhatIf


class Session(QObject):
    def __init__(self, parent: QObject | None = None, recovery_folder: Path | None = None) -> None:
        super().__init__(parent)
        # Signals reach the parts in this order, so each may rely on those above it being up to date.
        self.lanes = lanes = Lanes(self)
        self.document = document = Document(lanes)
        self.saver = Saver(lanes, document)
        self.watcher = SourceWatcher(lanes, document)
        self.trainer = trainer = Trainer(lanes, document)
        self.predictors = predictors = Predictors(document, trainer)
        self.scorer = scorer = Scorer(lanes, document, trainer, predictors.cache)
        self.selection = selection = Selection(lanes, document, scorer)
        self.inspector = Inspector(lanes, document, trainer, selection, predictors)
        self.questions = Questions(lanes, document, selection, self.inspector, predictors.cache)
        self.editor = Editor(document, scorer, selection, self.questions)
        self.what_if = WhatIf(lanes, document, self.inspector, predictors)
        self.viewer, self.before, self.after = (
            Viewer(lanes, document, trainer, selection, predictors, side) for side in Side
        )
        self.mappers = {
            viewer: Mapper(viewer, scorer, predictors.cache) for viewer in (self.viewer, self.before, self.after)
        }
        self.comparer = Comparer(lanes, document, trainer)
        self.analyses = Analyses(lanes, document, scorer, predictors, selection, self.after)
        self.bookmarks = Bookmarks(document, selection, self.viewer, self.what_if)
        self.exporter = Exporter(lanes, document)
        self.chores = Lane(lanes)  # for small jobs of the window's own
        self.paster = Paster(lanes, document)
        self.preview = ReadingPreview(lanes)
        self.recovery = Recovery(lanes, document, self.saver, recovery_folder)

    @property
    def has_unsaved_work(self) -> bool:
        """A training or a Compare on the user's own data counts while it runs."""
        document = self.document
        is_running = self.trainer.lane.busy or self.comparer.lane.busy
        return document.is_open and (document.modified or (is_running and not document.is_sample))

    def promise(self, share: float | None) -> None:
        """A learner that was tested on a second file has no folds yet, from which a promise takes its cut."""
        was_trained = not self.document.project.awaits_training
        self.document.change_promise(share)
        if was_trained and self.document.project.awaits_training:
            self.trainer.start()

    def try_again(self) -> None:
        """What was refused for want of a pretrained model, now that it can be had."""
        self.document.try_again()
        self.selection.try_again()

    def close(self) -> None:
        self.lanes.close()
        self.recovery.close()
