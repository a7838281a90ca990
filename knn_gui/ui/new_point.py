"""The New point dock: a control for each feature of a made-up row."""

import math

import numpy as np
from PySide6.QtCore import QDate, QSignalBlocker, Signal
from PySide6.QtWidgets import QDateEdit, QLineEdit

from knn_gui.data.dataset import Dataset
from knn_gui.data.features import Feature
from knn_gui.data.limits import MAGNITUDE
from knn_gui.data.table import Kind
from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.common.fields import Choice, Number
from knn_gui.ui.common.layouts import column, holding, scrolling
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.widgets import button, described, label
from knn_gui.ui.common.words import row_title, shortened

MOST_CONTROLS = 40
EPOCH = QDate(1970, 1, 1)


class _Date(QDateEdit):
    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        described(self, name, name)
        self.setDisplayFormat("yyyy-MM-dd")
        self.setKeyboardTracking(False)
        self.dateChanged.connect(self._report)

    def show_value(self, days: float) -> None:
        with QSignalBlocker(self):
            self.setDate(EPOCH.addDays(round(min(max(days, -1e6), 1e6))))

    def _report(self) -> None:
        self.chosen.emit(EPOCH.daysTo(self.date()))


class NewPointPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selection.changed)
        self._listed: tuple[Dataset, str] | None = None
        self._controls: dict[int, Number | Choice | _Date] = {}
        self._note = label(muted=True)
        self._note.setObjectName("point_note")
        self._search = described(QLineEdit(), tr("Find a feature"))
        self._search.setPlaceholderText(tr("Find a feature"))
        self._search.textChanged.connect(self.mark_dirty)
        self._area = scrolling(holding(column()))
        remove = button(tr("Remove the point"), lambda: session.selection.select_row(None), object_name="remove_point")
        self.setLayout(column(self._note, self._search, self._area, remove, grow=self._area, margin=5))

    def refresh(self) -> None:
        selection, dataset = self.session.selection, self.session.document.state.dataset
        if selection.point is None:
            return
        self._search.setVisible(len(dataset.features) > MOST_CONTROLS)
        listed = dataset, self._search.text().casefold() if len(dataset.features) > MOST_CONTROLS else ""
        if listed != self._listed:
            self._listed = listed
            self._list(*listed)
        began = tr("It began as a typical row: each number's median and each category's commonest value.")
        if selection.copied_row is not None:
            began = tr("{row} gave it its first values.", row=row_title(dataset, selection.copied_row))
        self._note.setText(began + " " + tr("These are all its values, shown on the axes or not. On the Map, drag it."))
        for at, control in self._controls.items():
            value = selection.point[at]
            if isinstance(control, Choice):
                control.show_value(None if np.isnan(value) else int(value))
            else:
                control.show_value(value)

    def _list(self, dataset: Dataset, wanted: str) -> None:
        order = dict.fromkeys([*self.session.viewer.axes.features, *range(len(dataset.features))])
        found = [at for at in order if wanted in dataset.features[at].name.casefold()][:MOST_CONTROLS]
        self._controls = {at: _control(dataset.features[at]) for at in found}
        layout = column()
        layout.setSpacing(1)
        for at, control in self._controls.items():
            control.chosen.connect(lambda value, at=at: self._set(at, value))
            layout.addWidget(label(shortened(dataset.features[at].name, 34)))
            layout.addWidget(control)
            layout.addSpacing(3)
        layout.addStretch()
        self._area.setWidget(holding(layout))

    def _set(self, at: int, value: float | None) -> None:
        selection = self.session.selection
        if selection.point is not None and self._listed and self._listed[0] is self.session.document.state.dataset:
            values = selection.point.copy()
            values[at] = np.nan if value is None else value
            selection.place_point(values)


def _control(feature: Feature) -> Number | Choice | _Date:
    if feature.is_category:
        return Choice(feature.name, feature.name, {**dict(enumerate(feature.categories)), None: tr("(unknown)")})
    if feature.kind is Kind.DATE:
        return _Date(feature.name)
    low, high = feature.span
    spread = high - low or abs(high) or 1.0
    power = math.floor(math.log10(spread))
    limits = max(-MAGNITUDE, low - 1000 * spread), min(MAGNITUDE, high + 1000 * spread)
    slide = low - spread / 4, high + spread / 4
    number = Number(
        feature.name, feature.name, limits, decimals=max(1, 4 - power), step=10.0 ** (power - 1), slide=slide
    )
    number.spin.setFixedWidth(round(1.4 * number.spin.minimumWidth()))
    return number
