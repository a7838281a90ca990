"""Makes other classes: cuts a column of numbers on its histogram, merges classes, or sets one against the rest."""

import math
import re
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QInputDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from knn_gui.arrays import Floats
from knn_gui.data.guessing import holds_numbers
from knn_gui.data.roles import Task
from knn_gui.data.target import proposed_cuts
from knn_gui.data.values.categories import NONE
from knn_gui.language import later, tr
from knn_gui.session import Session
from knn_gui.ui.charts.axes import Axes, Scale, round_values
from knn_gui.ui.charts.figure import Figure, fill, stroke
from knn_gui.ui.common.layouts import column, holding, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.symbols import class_color, class_icon
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.widgets import button, described, label
from knn_gui.ui.common.words import shortened
from knn_gui.ui.dialogs.base import Dialog

BINS = 40
PROPOSALS = {2: later("Halves"), 3: later("Thirds"), 4: later("Quarters"), 5: later("Fifths")}


def typed_cuts(text: str, highest: float) -> list[float]:
    """In 10,000 the comma parts thousands, if the column reaches that far. Elsewhere it parts two cuts."""
    cuts: list[float] = []
    for word in re.split(r"[,;]?\s+|;", text.strip()):
        is_one = re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", word) and float(word.replace(",", "")) <= highest
        cuts += map(float, word.replace(",", "" if is_one else " ").split())
    return list(filter(math.isfinite, cuts))


class Histogram(Figure):
    cut = Signal(object)

    def __init__(self) -> None:
        super().__init__(tr("Cut the numbers into classes"), "histogram")
        self.hint = tr("Click to add a cut, drag to move one, and right-click to remove it.")
        self.values: Floats = np.zeros(1)
        self.cuts: list[float] = []
        self.axes: Axes | None = None
        self._held: int | None = None
        self.setMinimumHeight(scaled(190))

    def draw(self, painter: QPainter, area: QRectF) -> None:
        low, high = float(self.values.min()), float(self.values.max())
        is_whole = high - low <= BINS and not (self.values % 1).any()
        edges = np.arange(low, high + 2) if is_whole else np.linspace(low, high + (high == low), BINS + 1)
        counts = np.histogram(self.values, edges)[0]
        across = Scale(edges[0], edges[-1], [(value, f"{value:g}") for value in round_values(edges[0], edges[-1], 8)])
        axes = self.axes = Axes(painter, area, across, Scale.up_to(max(4, counts.max()), "{:,.0f}".format, tr("rows")))
        for start, end, count in zip(edges, edges[1:], counts, strict=False):
            label = int(np.searchsorted(sorted(self.cuts), start, "right"))
            color = class_color(label) if self.cuts else blend(theme().muted, 0.6)
            fill(painter, QRectF(axes.at(start, count), axes.at(end, 0) - QPointF(1, 0)), color)
        stroke(painter, theme().ink, 2)
        for cut in self.cuts:
            painter.drawLine(axes.at(cut, 0), axes.at(cut, axes.up.high))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.axes is None:
            return
        near = [at for at, cut in enumerate(self.cuts) if abs(self.axes.at(cut, 0).x() - event.position().x()) < 8]
        if event.button() != Qt.MouseButton.LeftButton:
            self.cuts = [cut for at, cut in enumerate(self.cuts) if at not in near[:1]]
            return
        self.cuts += [] if near else [0.0]
        self._held = near[0] if near else len(self.cuts) - 1
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.axes and self._held is not None and self._held < len(self.cuts):
            stops = np.array(round_values(self.axes.across.low, self.axes.across.high, 200))
            stops = stops if (self.values % 1).any() else np.unique(stops.round())
            self.cuts[self._held] = float(f"{stops[np.abs(stops - self.axes.x_at(event.position())).argmin()]:.10g}")
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None
        self.cut.emit(self.cuts)


class _Classes(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.document.changed)
        self._histogram = Histogram()
        self._histogram.cut.connect(self._cut)
        self._typed = described(QLineEdit(), tr("Cuts"), tr("Numbers with commas between, such as 5, 7."), "cuts")
        self._typed.editingFinished.connect(self._read_typed)
        proposals = [
            button(tr(title), partial(self._propose, parts), object_name=f"cut_in_{parts}")
            for parts, title in PROPOSALS.items()
        ]
        proposing = row(label(tr("Cut into even"), wrap=False), *proposals, None)
        self._numbers = holding(column(self._histogram, proposing, row(label(tr("Cuts"), wrap=False), self._typed)))
        self._list = described(QListWidget(), tr("Classes"), "", "class_list")
        self._list.setSelectionMode(QListWidget.SelectionMode.MultiSelection)
        self._list.itemSelectionChanged.connect(self._enable)
        self._merge = button(tr("Merge these"), lambda: self._merge_into(True), object_name="merge")
        self._versus = button(tr("These against the rest"), lambda: self._merge_into(False), object_name="versus")
        self._undo = button(tr("Separate all"), lambda: self._set_merges(()), object_name="separate")
        title = label(tr("Click classes to choose them"), strong=True)
        self._merging = holding(column(title, self._list, row(self._merge, self._versus, self._undo, None)))
        self._uncut = label(tr("With no cuts, it is predicted as a number."), muted=True)
        self.setLayout(column(self._numbers, self._uncut, self._merging))

    def refresh(self) -> None:
        dataset = self.session.document.dataset
        own = dataset.table.columns[dataset.roles.label]
        has_numbers = bool(dataset.number or dataset.roles.cuts or holds_numbers(own))
        self._numbers.setVisible(has_numbers)
        if has_numbers:
            values = own.numbers.values
            self._histogram.values = values[~np.isnan(values) & (dataset.labels[: len(values)] != NONE)]
            self._histogram.cuts = list(dataset.roles.cuts)
            self._histogram.update()
            if not self._typed.isModified():
                self._typed.setText(", ".join(f"{cut:.12g}" for cut in dataset.roles.cuts))
        self._merging.setVisible(dataset.number is None)
        self._uncut.setVisible(dataset.number is not None)
        self._list.clear()
        sizes = np.bincount(dataset.labels[dataset.labelled], minlength=len(dataset.classes))
        for at, name in enumerate(dataset.classes):
            QListWidgetItem(class_icon(at), f"{shortened(name, 60)} ({sizes[at]:,})", self._list)
        self._enable()

    def _enable(self) -> None:
        chosen, count = len(self._list.selectedItems()), self._list.count()
        self._merge.setEnabled(1 < chosen < count)
        self._versus.setEnabled(0 < chosen < count - 1)
        self._undo.setEnabled(bool(self.session.document.roles.merges))

    def _cut(self, cuts: list[float]) -> None:
        if (wanted := tuple(sorted(set(cuts)))) != self.session.document.roles.cuts:
            self.session.document.change_roles(
                self.session.document.roles.with_task(Task.CLASSES if wanted else None, wanted)
            )

    def _propose(self, parts: int) -> None:
        if np.ptp(values := self._histogram.values):
            self._cut(list(proposed_cuts(values, parts)))

    def _read_typed(self) -> None:
        self._typed.setModified(False)
        try:
            self._cut(typed_cuts(self._typed.text(), float(self._histogram.values.max())))
        except ValueError:
            self.mark_dirty()

    def _merge_into(self, only_chosen: bool) -> None:
        classes, roles = self.session.document.dataset.classes, self.session.document.roles
        chosen = [
            classes[at] for at in sorted(index.row() for index in self._list.selectedIndexes()) if at < len(classes)
        ]
        joined = " + ".join(chosen)
        names = {
            name: joined if name in chosen else name if only_chosen else tr("not {name}", name=joined)
            for name in classes
        }
        earlier = {member: names.get(merged, merged) for member, merged in roles.merges}
        own = {name: new for name, new in names.items() if name not in dict(roles.merges).values()}
        self._set_merges(tuple((name, new) for name, new in (own | earlier).items() if name != new))

    def _set_merges(self, merges: tuple[tuple[str, str], ...]) -> None:
        document = self.session.document
        document.change_roles(replace(document.roles, merges=merges))


class ClassesDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Cut or merge classes"))
        content = _Classes(session)
        self.lay_out(content, grow=content, size=(520, 540))


def ask_new_name(parent: QWidget, session: Session, name: str) -> None:
    new, is_given = QInputDialog.getText(parent, tr("Rename a class"), tr("Name"), text=name)
    if is_given and session.document.dataset.can_rename_classes:
        session.editor.rename_class(name, " ".join(new.split()))
