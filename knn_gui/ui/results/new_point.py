"""A made-up row: a control for each feature, a pad to draw on, or a box to type in."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLabel, QLineEdit, QPlainTextEdit, QWidget

from knn_gui.data.dataset import Dataset
from knn_gui.data.features import Feature
from knn_gui.data.media.content import Album
from knn_gui.language import tr
from knn_gui.limits import CHARACTERS
from knn_gui.messages import Code
from knn_gui.session import Session
from knn_gui.session.jobs.turns import soon
from knn_gui.ui.common.fields import Choice
from knn_gui.ui.common.layouts import clear, column, holding, row, scrolling
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import card, described, label, link, section, show_text, styled
from knn_gui.ui.common.words import menu_text, numbered_row, row_title, shortened, tooltip, whole_names
from knn_gui.ui.results.pad import Pad
from knn_gui.ui.results.value_field import ValueField

CAPTION_WIDTH = 96
MOST_CONTROLS, SHOWN_CONTROLS = 60, 5


class _Text(QPlainTextEdit):
    def __init__(self, name: str) -> None:
        super().__init__()
        described(self, name, "", "new_text")
        self.setPlaceholderText(tr("Type here"))
        self.setTabChangesFocus(True)
        self.setFixedHeight(scaled(62))


class NewPointSection(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selection.changed, even_hidden=True)
        selection = session.selection
        self._listed: tuple[tuple[Feature, ...], str] | None = None
        self._controls: dict[int, QWidget] = {}
        self._search = described(QLineEdit(), tr("Find a feature"), "", "find_feature")
        self._search.setPlaceholderText(tr("Find a feature"))
        self._search.textChanged.connect(self.mark_dirty)
        self._fields = column()
        self._list = scrolling(holding(self._fields), whole_fields=True)
        self._hint = label(muted=True, name="point_hint")
        self._copy = link("", selection.copy_source_row, object_name="copy_row")
        remove = link(tr("Remove"), selection.remove_point, object_name="remove_point")
        content = card(self._search, self._list, self._hint, row(self._copy, None))
        self.setLayout(section(tr("New point"), content, beside=remove))

    def refresh(self) -> None:
        selection, dataset = self.session.selection, self.session.document.dataset
        if selection.point is None:
            self._listed = None  # so that the next point starts with a clean pad
            return
        self._search.setVisible(len(dataset.features) > 10)
        listed = dataset.features, self._search.text().casefold() if self._search.isVisibleTo(self) else ""
        is_new = self._listed is None
        if listed != self._listed:
            self._listed = listed
            self._fill(dataset, listed[1])
        is_blank, source = selection.subject is None, selection.source_row
        if is_new and is_blank:  # Else the typing would go to whichever setting had the keys.
            soon(self, self._take_keys)
        asks = is_blank and not all(feature.content for feature in dataset.features)
        show_text(self._hint, tr("Type the values that you know. The rest can stay blank.") if asks else "")
        self._copy.setVisible(source is not None)
        if source is not None:
            self._copy.setText(
                tr(
                    "Fill in from {row}",
                    row=menu_text(row_title(dataset, source, 24))
                    if dataset.name(source)
                    else numbered_row(dataset, source).lower(),
                )
            )
            self._copy.setAccessibleName(self._copy.text())
            self._copy.setToolTip(whole_names(self._copy.text()))
        for at, control in self._controls.items():
            value, feature = selection.point[at], dataset.features[at]
            if isinstance(control, Choice):
                control.show_value(None if np.isnan(value) else int(value))
            elif isinstance(control, ValueField):
                control.show_value(value)
            elif isinstance(control, Pad):
                control.show_item(None if np.isnan(value) else int(value))
            elif isinstance(control, _Text) and not control.hasFocus():
                with QSignalBlocker(control):
                    control.setPlainText("" if np.isnan(value) else feature.text(value))

    def _take_keys(self) -> None:
        if typed_in := [control for control in self._controls.values() if not isinstance(control, Pad)]:
            typed_in[0].setFocus()

    def _fill(self, dataset: Dataset, wanted: str) -> None:
        features = dataset.features
        selection, is_changed = self.session.selection, np.zeros(len(features), bool)
        if selection.origin is not None and selection.point is not None:
            is_changed = ~np.isclose(selection.point, dataset.values(np.array([selection.origin]))[0], 0, 0, True)
        order = sorted(range(len(features)), key=lambda at: (not is_changed[at], features[at].content is None))
        found = [at for at in order if wanted in features[at].name.casefold()][:MOST_CONTROLS]
        clear(self._fields)
        self._controls = {at: self._control(features[at]) for at in found}
        heights = []
        for at, control in self._controls.items():
            height = 0
            if features[at].content:
                self._fields.addWidget(control)
            else:
                control.setFixedWidth(scaled(124))
                caption = _caption(features[at].name, bool(is_changed[at]))
                self._fields.addLayout(row(caption, control, grow=caption))
                height = caption.heightForWidth(scaled(100))  # A long name takes two lines.
            control.show()  # Only now does it have its style, and so its height.
            height = max(height, min(control.sizeHint().height(), control.maximumHeight()))
            heights.append(height + self._fields.spacing())
        # A change of a row shows little more than what was changed, which leaves its new class in sight.
        shown = min(SHOWN_CONTROLS, int(is_changed.sum()) + 1) if is_changed.any() else SHOWN_CONTROLS
        self._list.setFixedHeight(sum(heights[:shown] if len(heights) > shown + 1 else heights))

    def _control(self, feature: Feature) -> QWidget:
        selection = self.session.selection

        def give(setter: Callable[[int, Any], None], value: object) -> None:
            """The features can change a turn before their fields do, and a field that goes hands in what is typed."""
            for at, present in enumerate(self.session.document.dataset.features):
                if (present.name, present.kind) == (feature.name, feature.kind):
                    setter(at, value)

        if isinstance(feature.content, Album):
            pad = Pad(feature.content)
            pad.drawn.connect(lambda pixels: give(selection.set_content, pixels))
            return pad
        if feature.content:
            text = _Text(feature.name)
            text.textChanged.connect(
                lambda: give(selection.set_content, text.toPlainText()[:CHARACTERS].strip() or None)
            )
            return text
        control: Choice | ValueField
        if feature.is_category:
            control = Choice(feature.name, feature.name, {None: tr("(unknown)"), **dict(enumerate(feature.categories))})
        else:
            control = ValueField(feature, self.session.document.dataset.table.columns[feature.column].decimal)
            control.refused.connect(lambda text: self._refuse(feature, text))
        control.chosen.connect(lambda value: give(selection.set_value, np.nan if value is None else value))
        return control

    def _refuse(self, feature: Feature, text: str) -> None:
        self.session.document.refuse(
            Code.NOT_A_VALUE(text=text, column=feature.name, example=feature.text(feature.span[1]))
        )


def _caption(name: str, is_changed: bool) -> QLabel:
    """On two lines if need be, since long names often differ only in one word."""
    caption, width, lines = label(muted=True, strong=is_changed), scaled(CAPTION_WIDTH), [shortened(name, 80)]
    letters = caption.fontMetrics()
    breaks = [match.end() for match in re.finditer(r"[\W_]", lines[0][:-1])]
    if breaks and letters.horizontalAdvance(lines[0]) > width:
        middle = min(breaks, key=lambda at: abs(2 * at - len(lines[0])))
        lines = [lines[0][:middle].rstrip(), lines[0][middle:]]
    caption.setText("\n".join(letters.elidedText(line, Qt.TextElideMode.ElideMiddle, width) for line in lines))
    caption.setToolTip(tooltip(name))
    return styled(caption, "") if is_changed else caption


def new_point_words(dataset: Dataset) -> str:
    if not any(feature.content for feature in dataset.features):
        return tr("Make up a new row")
    if dataset.text_feature:
        return tr("Type a new text")
    return tr("Try another picture") if dataset.pretrained_contents else tr("Draw a new picture")
