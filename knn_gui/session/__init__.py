"""The window's state and its worker threads. Widgets call these parts, and hear back from them by signal."""

from PySide6.QtCore import QObject

from knn_gui.session.comparer import Comparer
from knn_gui.session.document import Document
from knn_gui.session.draft import Draft
from knn_gui.session.exporter import Exporter
from knn_gui.session.lanes import Lanes
from knn_gui.session.mapper import Mapper
from knn_gui.session.scorer import Scorer
from knn_gui.session.selection import Selection
from knn_gui.session.trainer import Trainer
from knn_gui.session.tutor import Tutor
from knn_gui.session.viewer import Viewer


class Session(QObject):
    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        # Signals reach the parts in this order, so each may rely on those above it being up to date.
        self.lanes = lanes = Lanes(self)
        self.document = document = Document(lanes)
        self.trainer = Trainer(lanes, document)
        self.scorer = Scorer(lanes, document)
        self.selection = Selection(lanes, document, self.scorer)
        self.viewer = Viewer(lanes, document, self.trainer, self.selection)
        self.mapper = Mapper(lanes, self.viewer)
        self.tutor = Tutor(lanes, self.viewer)
        self.comparer = Comparer(lanes, document, self.trainer)
        self.exporter = Exporter(lanes, document, self.trainer)
        self.draft = Draft(lanes)
