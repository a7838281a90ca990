"""A made-up row: a control for each feature, a pad to draw on, or a box to type in."""

import math

import numpy as np
from PySide6.QtCore import QDate, QSignalBlocker, Signal
from PySide6.QtWidgets import QDateEdit, QLineEdit, QPlainTextEdit, QWidget

from knn_gui.data.dataset import Dataset
from knn_gui.data.features import Feature
from knn_gui.data.media.content import Album
from knn_gui.data.table import Kind
from knn_gui.language import tr
from knn_gui.limits import CHARACTERS, MAGNITUDE
from knn_gui.session import Session
from knn_gui.ui.common.fields import Choice, Number
from knn_gui.ui.common.layouts import clear, column, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import card, described, label, link, section
from knn_gui.ui.common.words import shortened
from knn_gui.ui.results.pad import Pad

MOST_CONTROLS = 4
EPOCH = QDate(1970, 1, 1)


class _Date(QDateEdit):
    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        described(self, name, name)
        self.setDisplayFormat("yyyy-MM-dd")
        self.setButtonSymbols(QDateEdit.ButtonSymbols.NoButtons)
        self.setKeyboardTracking(False)
        self.dateChanged.connect(lambda: self.chosen.emit(EPOCH.daysTo(self.date())))

    def show_value(self, days: float) -> None:
        with QSignalBlocker(self):
            self.setDate(EPOCH.addDays(round(min(max(days, -1e6), 1e6))))


class _Text(QPlainTextEdit):
    def __init__(self, name: str) -> None:
        super().__init__()
        described(self, name, "", "new_text")
        self.setPlaceholderText(tr("Type here"))
        self.setTabChangesFocus(True)
        self.setFixedHeight(scaled(62))


class NewPointSection(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selection.changed)
        self._listed: tuple[Dataset, str, bool] | None = None
        self._controls: dict[int, QWidget] = {}
        self._shows_all = False
        self._search = described(QLineEdit(), tr("Find a feature"))
        self._search.setPlaceholderText(tr("Find a feature"))
        self._search.textChanged.connect(self.mark_dirty)
        self._fields = column()
        self._all = link(tr("All features"), self._show_all, object_name="all_features")
        remove = link(tr("Remove"), lambda: session.selection.select_row(None), object_name="remove_point")
        self.setLayout(section(tr("New point"), card(self._search, self._fields, row(self._all, None)), beside=remove))

    def refresh(self) -> None:
        selection, dataset = self.session.selection, self.session.document.dataset
        if selection.point is None:
            return
        self._search.setVisible(self._shows_all and len(dataset.features) > 10)
        self._all.setVisible(not self._shows_all and len(dataset.features) > MOST_CONTROLS)
        listed = dataset, self._search.text().casefold() if self._search.isVisibleTo(self) else "", self._shows_all
        if listed != self._listed:
            self._listed = listed
            self._list(dataset, listed[1])
        for at, control in self._controls.items():
            value, feature = selection.point[at], dataset.features[at]
            if isinstance(control, Choice):
                control.show_value(None if np.isnan(value) else int(value))
            elif isinstance(control, Number | _Date) and not np.isnan(value):
                control.show_value(value)
            elif isinstance(control, Pad) and not np.isnan(value):
                control.show_item(int(value))
            elif isinstance(control, _Text) and not control.hasFocus():
                with QSignalBlocker(control):
                    control.setPlainText("" if np.isnan(value) else feature.text(value))
                control.setFocus()
                control.selectAll()

    def _show_all(self) -> None:
        self._shows_all = True
        self.mark_dirty()

    def _list(self, dataset: Dataset, wanted: str) -> None:
        media = [at for at, feature in enumerate(dataset.features) if feature.content]
        order = dict.fromkeys([*media, *self.session.viewer.axes.features, *range(len(dataset.features))])
        found = [at for at in order if wanted in dataset.features[at].name.casefold()][
            : 40 if self._shows_all else MOST_CONTROLS
        ]
        clear(self._fields)
        self._controls = {at: self._control(at, dataset.features[at]) for at in found}
        for at, control in self._controls.items():
            if dataset.features[at].content:
                self._fields.addWidget(control)
            else:
                control.setFixedWidth(scaled(150))
                caption = label(shortened(dataset.features[at].name, 22), muted=True)
                self._fields.addLayout(row(caption, control, grow=caption))

    def _control(self, at: int, feature: Feature) -> QWidget:
        selection = self.session.selection
        if isinstance(feature.content, Album):
            pad = Pad(feature.content)
            pad.drawn.connect(lambda pixels: selection.set_content(at, pixels))
            return pad
        if feature.content:
            text = _Text(feature.name)
            text.textChanged.connect(lambda: selection.set_content(at, text.toPlainText()[:CHARACTERS]))
            return text
        control = _plain_control(feature)
        control.chosen.connect(lambda value: selection.set_value(at, np.nan if value is None else value))
        return control


def _plain_control(feature: Feature) -> Number | Choice | _Date:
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
        feature.name,
        feature.name,
        limits,
        decimals=max(1, 3 - power),
        step=10.0 ** (power - 1),
        slide=slide,
        object_name=f"value_{feature.column}",
    )
    number.spin.setFixedWidth(scaled(66))
    return number
