"""Writes predictions, learned matrices, images and reports to files."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from knn_gui.data.export import Sheet, write_sheet
from knn_gui.data.files import replacing
from knn_gui.learning.model import Model
from knn_gui.learning.prediction import predict, prediction_sheet
from knn_gui.learning.settings import Settings
from knn_gui.session.document import Document
from knn_gui.session.lanes import Job, Lane, Lanes
from knn_gui.session.trainer import Trainer
from knn_gui.work import Work


class Exporter(QObject):
    written = Signal(object)  # the Path

    def __init__(self, lanes: Lanes, document: Document, trainer: Trainer) -> None:
        super().__init__(lanes)
        self.lane = Lane(lanes)
        self._document, self._trainer = document, trainer

    def predictions(self, path: Path) -> None:
        def sheet(model: Model, settings: Settings, work: Work) -> Sheet:
            return prediction_sheet(predict(model, model.dataset.new_rows, settings, work))

        self._from_model(path, sheet)

    def learned(self, path: Path, sheet: Callable[[Model, float], Sheet]) -> None:
        self._from_model(path, lambda model, settings, _: sheet(model, settings.unit))

    def content(self, path: Path, content: bytes) -> None:
        inputs = self._inputs()

        def write(_: Job) -> Path:
            with replacing(path, inputs) as draft:
                draft.write_bytes(content)
            return path

        self.lane.start(write, self.written.emit, patient=True)

    def _from_model(self, path: Path, sheet: Callable[[Model, Settings, Work], Sheet]) -> None:
        state, metric, inputs = self._document.state, self._trainer.metric, self._inputs()

        def write(job: Job) -> Path:
            model = Model(state.dataset, state.dataset.labelled, state.settings, metric, job.work)
            write_sheet(path, sheet(model, state.settings, job.work.between(0, 0.3)), inputs, job.work.between(0.3, 1))
            return path

        self.lane.start(write, self.written.emit, patient=True)

    def _inputs(self) -> list[Path]:
        paths = [self._document.path, *(table.path for table in self._document.state.dataset.inputs)]
        return [path for path in paths if path]
