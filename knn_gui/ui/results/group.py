"""Several selected rows: stepping through them, their pictures, and editing them."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from knn_gui.arrays import Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.target import NumberTarget
from knn_gui.data.values.categories import NONE
from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.charts.axes import Bar
from knn_gui.ui.charts.bars import Bars
from knn_gui.ui.charts.strips import StripChart, groups_html
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.symbols import class_color
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import (
    ActionButton,
    Veil,
    action_tool,
    as_link,
    button,
    card,
    described,
    heading,
    label,
    show_text,
)
from knn_gui.ui.common.words import row_count, row_name, shortened
from knn_gui.ui.results.labelling.class_field import ClassField
from knn_gui.ui.results.row_list import Gallery

MOST_PICTURES, MOST_CLASSES, MOST_TEXTS = 20, 6, 4


class Stepper(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.selection.changed, session.questions.changed)
        self._place = label(muted=True, name="stepper")
        self._place.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._parts = (
            action_tool(actions.previous_row, "caret-left"),
            self._place,
            action_tool(actions.next_row, "caret-right"),
        )
        self._done = as_link(ActionButton(actions.deselect, tr("Done"), "end_review"))
        layout = row(*self._parts, self._done, grow=self._place)
        layout.setSpacing(0)
        self.setLayout(layout)

    def refresh(self) -> None:
        selection, is_choosing = self.session.selection, self.session.questions.is_choosing
        for part in self._parts:
            part.setVisible(selection.rows is not None or is_choosing)
        self._done.setVisible(selection.is_reviewing or is_choosing)
        if (rows := selection.rows) is not None:
            place = 0 if selection.row is None else int(np.argmax(rows == selection.row)) + 1
            dataset, anchor = self.session.document.dataset, selection.anchor
            name = row_name(dataset, anchor, 18) if anchor is not None and anchor < len(dataset) else ""
            counted = f"{len(rows):,} {tr(selection.group.value, name=name)}"
            self._place.setText(tr("{place:,} of {rows}", place=place, rows=counted) if place else tr("One by one"))


class EditButtons(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.selection.changed, session.document.changed)
        self._relabel = described(QPushButton(tr("Change class") + "   "), tr("Change class"), "", "relabel")
        self._relabel.setMenu(actions.relabel_menu)
        self._leave_out = ActionButton(actions.leave_out, tr("Leave out"), "leave_out")
        self._bring_back = ActionButton(actions.bring_back, tr("Bring back"), "bring_back")
        self._renumber = ActionButton(actions.renumber, tr("Change number…"), "renumber")
        self.setLayout(row(self._relabel, self._renumber, self._leave_out, self._bring_back, None))

    def refresh(self) -> None:
        selection, left_out = self.session.selection, self.session.document.dataset.table.left_out
        rows = selection.acted_on
        is_out = bool(rows) and left_out.issuperset(rows)
        is_answering = selection.is_reviewing and not rows  # The review has a button of its own for that.
        can_change, is_number = bool(selection.to_classify), self.session.document.dataset.number is not None
        has_classes = bool(self.session.document.dataset.classes) and not is_number
        self._relabel.setVisible(can_change and has_classes and not is_answering)
        self._renumber.setVisible(can_change and is_number)
        self._leave_out.setVisible(bool(rows) and not is_out and not selection.is_reviewing)
        self._bring_back.setVisible(is_out)


class GroupSection(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.selection.changed, session.document.changed)
        self.needs(session.analyses.contrast)
        self._heading = heading("")
        self._heading.setObjectName("group_title")
        self._classes, self._pictures = (
            Bars(tr("Their classes"), "group_classes"),
            Gallery(tr("Their pictures"), "gallery"),
        )
        self._pictures.clicked.connect(session.selection.pick)
        self._only = button(tr("Only these classes"), self._focus, actions.pick_classes.statusTip(), "only_these")
        self._contrast_title, self._key = (
            label(strong=True, name="contrast_title"),
            label(muted=True, rich=True, name="contrast_key"),
        )
        self._strips = StripChart(tr("What tells them apart"), "contrast")
        self._contrast = card(self._contrast_title, self._key, self._strips)
        self._veil = Veil(self._contrast)
        stepper = Stepper(session, actions)
        stepper.setFixedWidth(scaled(130))
        self._field = ClassField(session, "group_class_name")
        self._texts = label(muted=True, name="group_texts")
        content = card(self._field, self._classes, self._texts, self._pictures, self._only)
        self.setLayout(
            column(row(self._heading, None, stepper), content, EditButtons(session, actions), self._contrast)
        )

    def refresh(self) -> None:
        dataset, rows = self.session.document.dataset, self.session.selection.rows
        if rows is None:
            return
        self._heading.setText(row_count(len(rows)).upper())
        self._field.setVisible(dataset.is_being_labelled and bool(self.session.selection.acted_on))
        self._field.offer(dataset.classes, tr("Type a class for them…"))
        self._classes.setVisible(bool(dataset.classes))
        self._classes.show_bars(
            _number_bars(dataset, dataset.number, rows) if dataset.number else _class_bars(dataset, rows)
        )
        self._pictures.show_rows(dataset, rows[:MOST_PICTURES].tolist() if dataset.has_pictures else [])
        feature, some = dataset.text_feature, rows[:: 1 + (len(rows) - 1) // MOST_TEXTS].tolist()
        texts = [f"• {shortened(dataset.cell(at, feature.column), 90)}" for at in some] if feature else []
        show_text(self._texts, "\n".join(texts))
        pair = self.session.selection.pair
        self._only.setVisible(pair is not None and len(dataset.classes_in_use) > 2)
        self._show_contrast()

    def _show_contrast(self) -> None:
        analysis = self.session.analyses.contrast
        contrast = analysis.result
        self._veil.set_stale(analysis.stale)
        self._contrast.setVisible(contrast is not None and bool(contrast.strips or any(contrast.pixels)))
        if contrast is None or analysis.input is None:
            return
        title = tr("How they differ from the rest")
        if pair := analysis.input.pair:
            one, other = (shortened(contrast.dataset.classes[label], 16) for label in pair)
            title = tr("What tells {one} from {other}", one=one, other=other)
        self._contrast_title.setText(title)
        note = tr("Figures: medians. Bands: middle half.") if any(strip.ends for strip in contrast.strips) else ""
        note = note if contrast.strips else tr("Their mean pictures, and where those differ.")
        self._key.setText(f"{groups_html(contrast)}<br>{note}".removesuffix("<br>"))
        self._strips.show_differences(contrast)

    def _focus(self) -> None:
        document = self.session.document
        document.focus_on([document.dataset.classes[label] for label in sorted(self.session.selection.pair or ())])


def _class_bars(dataset: Dataset, rows: Ints) -> list[Bar]:
    labels, sizes = np.unique(dataset.labels[rows], return_counts=True)
    largest = sorted(zip(labels.tolist(), sizes.tolist(), strict=True), key=lambda pair: -pair[1])[:MOST_CLASSES]
    return [Bar(dataset.target.text(at) or tr("(none)"), size, f"{size:,}", class_color(at)) for at, size in largest]


def _number_bars(dataset: Dataset, number: NumberTarget, rows: Ints) -> list[Bar]:
    """A bar runs from the least of all numbers, since they may be negative."""
    known = {tr("Their median"): rows[dataset.labels[rows] != NONE], tr("Median of all"): dataset.labelled}
    medians = {name: number.guess(some) for name, some in known.items() if len(some)}
    start, looks = min(0.0, float(np.nanmin(number.numbers))), number.looks_of(np.array([*medians.values()]))
    return [
        Bar(name, median - start, number.text(median), class_color(look))
        for (name, median), look in zip(medians.items(), looks.tolist(), strict=True)
    ]
