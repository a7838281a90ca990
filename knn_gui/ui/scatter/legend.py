"""The list of classes beside the scatter. A tick shows or hides one."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QAbstractItemView, QFrame, QListWidget, QListWidgetItem

from knn_gui.data.categories import NONE
from knn_gui.data.dataset import Dataset
from knn_gui.language import tr
from knn_gui.session.viewer import Viewer
from knn_gui.ui.common.symbols import class_icon
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import described
from knn_gui.ui.common.words import shortened, tooltip


class Legend(QListWidget):
    def __init__(self, viewer: Viewer) -> None:
        super().__init__()
        described(self, tr("Legend"), "", "legend")
        self._viewer = viewer
        self._dataset: Dataset | None = None
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setIconSize(QSize(scaled(15), scaled(15)))
        self.setFixedWidth(scaled(100))
        self.itemChanged.connect(self._report)

    def show_classes(self, dataset: Dataset) -> None:
        with QSignalBlocker(self):
            if dataset is not self._dataset:
                self._list(dataset)
            for label in range(self.count()):
                hidden = label in self._viewer.hidden_classes
                self.item(label).setCheckState(Qt.CheckState.Unchecked if hidden else Qt.CheckState.Checked)

    def _list(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self.clear()
        sizes = np.bincount(dataset.labels[dataset.labels != NONE], minlength=len(dataset.classes))
        for label, (name, size) in enumerate(zip(dataset.classes, sizes.tolist(), strict=True)):
            item = QListWidgetItem(class_icon(label), f"{shortened(name, 60)} ({size:,})", self)
            item.setCheckState(Qt.CheckState.Checked)
            item.setToolTip(tooltip(name + "\n" + tr("Untick to hide this class. Its rows still vote.")))
        self.setFixedWidth(min(scaled(190), self.sizeHintForColumn(0) + 20))

    def _report(self) -> None:
        hidden = [at for at in range(self.count()) if self.item(at).checkState() == Qt.CheckState.Unchecked]
        self._viewer.hide_classes(frozenset(hidden))
