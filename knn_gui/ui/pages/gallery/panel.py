"""The listed rows as pictures, with the controls that group, order and size them."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QSlider

from knn_gui.arrays import Ints
from knn_gui.language import tr
from knn_gui.learning.view.shelves import Grouping, Order, shelves_of
from knn_gui.session import Session
from knn_gui.ui.common.fields import Choice, Unwheeled
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import described, label
from knn_gui.ui.dialogs.classes import ask_new_name
from knn_gui.ui.pages.gallery.view import ShelfView

SIDES, USUAL_SIDE = (40, 224), 88


class GalleryPanel(Panel):
    def __init__(self, session: Session, row_menu: QMenu) -> None:
        super().__init__(session, session.analyses.listing.changed, session.selection.changed)
        self._arranged: tuple[object, ...] = ()
        self._grouping = Choice(tr("Groups"), "", {each: tr(each.value) for each in Grouping}, "grouping")
        self._order = Choice(tr("Order"), "", {each: tr(each.value) for each in Order}, "gallery_order")
        for choice in (self._grouping, self._order):
            choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
            choice.chosen.connect(self.mark_dirty)
        self._view = view = ShelfView(scaled(USUAL_SIDE))
        view.picked.connect(self._pick)
        view.moved.connect(self._move)
        view.menu_wanted.connect(row_menu.popup)
        view.class_menu_wanted.connect(self._offer_renaming)
        size = described(QSlider(Qt.Orientation.Horizontal), tr("Size"), "", "gallery_size")
        size.setRange(*SIDES)
        size.setValue(USUAL_SIDE)
        size.setSingleStep(8)
        size.setMaximumWidth(scaled(120))
        size.valueChanged.connect(lambda side: view.set_side(scaled(side)))
        Unwheeled(size)
        controls = row(self._grouping, self._order, None, label(tr("Size"), muted=True, wrap=False), size)
        self.setLayout(column(controls, view, grow=view))

    @property
    def hint(self) -> str:
        dataset = self.session.document.dataset
        if dataset.number or not dataset.classes:
            return tr("Ctrl or Shift selects several pictures.")
        return tr(
            "A frame marks a given class. Ctrl or Shift selects several. Drag them onto another class to move them."
        )

    def refresh(self) -> None:
        listing, selection = self.session.analyses.listing, self.session.selection
        if listing.input is None or listing.result is None:
            self._view.show_shelves(None, [])
            self._arranged = ()
            return
        answers, rows = listing.input[0].answers, listing.result
        has_classes = len(answers.dataset.labelled) > 0 and not answers.dataset.number
        for choice in (self._grouping, self._order):
            choice.setVisible(has_classes)
        arranged = answers, listing.input[1], self._grouping.value, self._order.value
        if arranged != self._arranged:
            is_new_list, self._arranged = arranged[1:] != self._arranged[1:], arranged
            self._view.show_shelves(answers, shelves_of(answers, rows, *arranged[2:]), from_top=is_new_list)
        # A list that is being stepped through marks only the row in view.
        marked = selection.all_rows if selection.row is None else [selection.row]
        self._view.mark(marked, follow=not selection.is_questioning)

    def _pick(self, rows: Ints) -> None:
        shown, selection = self._view.dataset, self.session.selection
        if shown and len(rows) < 2:
            selection.pick(shown, int(rows[0]) if len(rows) else None)
        elif shown and self._is_of_present_rows():
            selection.select_rows(rows)

    def _move(self, rows: Ints, label: int) -> None:
        if shown := self._view.dataset:
            self.session.editor.relabel(rows.tolist(), shown.classes[label], shown=shown)

    def _offer_renaming(self, at: QPoint, label: int) -> None:
        if (shown := self._view.dataset) and shown.can_rename_classes:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction(tr("Rename…"), partial(ask_new_name, self, self.session, shown.classes[label]))
            menu.popup(at)

    def _is_of_present_rows(self) -> bool:
        shown, now = self._view.dataset, self.session.document.dataset
        return shown is now or (shown is not None and shown.features is now.features)
