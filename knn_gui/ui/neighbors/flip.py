"""What would change the answer: the class to reach, the changes, and the columns that must stay as they are."""

from functools import partial
from html import escape

from PySide6.QtWidgets import QMenu, QPushButton

from knn_gui.language import tr, tr_count
from knn_gui.learning.inspection.case import Case, row_behind
from knn_gui.learning.inspection.differences import value_text
from knn_gui.learning.inspection.flip import Flip
from knn_gui.session import Session
from knn_gui.ui.common.fields import Choice
from knn_gui.ui.common.layouts import column, holding, row, scrolling
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.symbols import class_html
from knn_gui.ui.common.theme import scaled, theme
from knn_gui.ui.common.widgets import Veil, as_link, described, label, link
from knn_gui.ui.common.words import cell_text, menu_text, shortened

MOST_LOCKABLE = 300


class FlipPanel(Panel):
    def __init__(self, session: Session) -> None:
        what_if = session.what_if
        super().__init__(session, session.inspector.changed, what_if.changed)
        self.needs(what_if.flip)
        self._wanted = Choice(
            tr("Class to reach"), tr("The class that the changes are to give it."), object_name="flip_class"
        )
        self._wanted.setFixedWidth(scaled(130))
        self._wanted.chosen.connect(what_if.reach)
        self._changes = label(rich=True, name="flip")
        self._changes.linkActivated.connect(lambda at: self._toggle_lock(int(at)))
        self._veil = Veil(self._changes)
        tip = tr("Make a new row with these changes. The row itself stays as it is, and has no vote on the new one.")
        self._try = link(tr("Try it as a new row"), self._try_it, tip, "try_flip")
        self._locks = as_link(
            described(QPushButton(), tr("Lock columns"), tr("Those that cannot be changed, such as age."), "locks")
        )
        self._locks.setMenu(QMenu(self))
        self._locks.menu().aboutToShow.connect(self._list_columns)
        title = label(tr("What would change the answer"), strong=True)
        changes = scrolling(holding(column(self._changes, None)))
        layout = column(
            row(title, self._wanted, grow=title),
            changes,
            row(self._try, None, self._locks),
            label(tr("This describes the model, not causes."), muted=True),
            grow=changes,
        )
        layout.setSpacing(2)
        self.setLayout(layout)

    def refresh(self) -> None:
        what_if, inspection = self.session.what_if, self.session.inspector.inspection
        if inspection is None:
            return
        dataset, flip = inspection.dataset, what_if.flip
        others = [
            dataset.classes[label] for label in dataset.classes_in_use if label != inspection.explanation.predicted
        ]
        self._wanted.offer({None: tr("To any class")} | {name: tr("To {name}", name=name) for name in others})
        self._wanted.show_value(None if what_if.wanted is None else dataset.classes[what_if.wanted])
        self._wanted.setVisible(len(others) > 1)
        locked = [feature.name for feature in dataset.features if feature.name in what_if.locked]
        text = tr("Locked: {names}", names=menu_text(", ".join(locked), 26)) if locked else tr("Lock columns")
        self._locks.setText(f"{text}     ")
        self._try.setEnabled(not flip.stale and flip.result is not None)
        self._veil.set_stale(flip.stale)
        # Another row's changes would mislead, even for a moment.
        if flip.input is None or flip.input.case.subject != inspection.explanation.case.subject:
            self._changes.setText(tr("Looking…"))
        elif flip.result:
            self._changes.setText(_changes_html(flip.input.case, flip.result))
        elif locked:
            self._changes.setText(tr("No small change was found that leaves the locked columns alone."))
        else:
            self._changes.setText(tr("No small change was found that would do it."))

    def _try_it(self) -> None:
        flip = self.session.what_if.flip
        if flip.input and flip.result and not flip.stale and flip.input.case.dataset is self.session.document.dataset:
            self.session.selection.place_point(flip.result.values, row_behind(flip.input.case.subject))

    def _list_columns(self) -> None:
        menu, dataset, locked = self._locks.menu(), self.session.document.dataset, self.session.what_if.locked
        menu.clear()
        if locked:
            menu.addAction(tr("Unlock all"), partial(self.session.what_if.lock, frozenset()))
            menu.addSeparator()
        for at in dataset.varying_columns[:MOST_LOCKABLE]:
            action = menu.addAction(menu_text(dataset.features[at].name), partial(self._toggle_lock, at))
            action.setCheckable(True)
            action.setChecked(dataset.features[at].name in locked)

    def _toggle_lock(self, at: int) -> None:
        what_if, features = self.session.what_if, self.session.document.dataset.features
        if at < len(features):  # The changes on show may be of the columns before.
            what_if.lock(what_if.locked ^ {features[at].name})


def _changes_html(case: Case, flip: Flip) -> str:
    dataset, lines = case.dataset, []
    for change in flip.changes:
        feature = dataset.features[change.feature]
        cells = value_text(case, change.feature), dataset.cell(change.source, feature.column)
        old, new = map(cell_text, cells)
        if old == new:  # They differ past the digits that are usually shown.
            old, new = cells
        old, new = (escape(shortened(text, 18)) for text in (old, new))
        lock = f"<a href='{change.feature}' style='text-decoration:none'>{tr('lock')}</a>"
        lines.append(
            f"<tr><td>{escape(shortened(feature.name, 24))}&nbsp;&nbsp;</td>"
            f"<td><span style='color:{theme().muted}'>{old} →</span> <b>{new}</b></td>"
            f"<td>&nbsp;&nbsp;{lock}</td></tr>"
        )
    name = f"<b>{class_html(flip.label, dataset.classes[flip.label], 22)}</b>"
    sentence = tr_count(
        "It would get {name} with one change:", "It would get {name} with {count} changes:", len(lines), name=name
    )
    return f"{sentence}<table cellspacing=0 style='margin-top:2px'>{''.join(lines)}</table>"
