"""Table: which rows? Search, sort, filter and edit."""

from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint, QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QInputDialog, QLineEdit, QMenu

from knn_gui.arrays import Ints
from knn_gui.data.dataset import Dataset
from knn_gui.data.edits.edit import Edit
from knn_gui.data.edits.reloading import has_same_cells, written_cells
from knn_gui.data.table import Kind
from knn_gui.data.values.categories import NONE
from knn_gui.export.description import brief_words
from knn_gui.language import later, tr
from knn_gui.session import Session
from knn_gui.session.results.listing import (
    ACTUAL,
    FIRST_OWN,
    MISLEADS,
    MISS,
    NEAREST,
    PREDICTED,
    REMARKS,
    ROW,
    VOTES_FOR,
    Filter,
    Query,
    column_of,
    filters_for,
    idle_columns,
    own_columns,
)
from knn_gui.session.results.outcome import Outcome, Results
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.fields import Choice
from knn_gui.ui.common.grid import Cell, Grid, SteadyGrid
from knn_gui.ui.common.layouts import column, holding, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.theme import blend, scaled, theme
from knn_gui.ui.common.widgets import ActionButton, LinkText, Segments, Veil, as_link, described, label, tool_button
from knn_gui.ui.common.words import shortened
from knn_gui.ui.pages.gallery.panel import GalleryPanel
from knn_gui.ui.pages.table_cells import answer_cell, header_cells, own_cell, text_lines
from knn_gui.ui.scatter.display import Display

MOST_COUNTED = 8
MOST_MEASURED = 5  # rows with each remark, to find the width of that column


class TablePage(Panel):
    def __init__(self, session: Session, actions: Actions, display: Display) -> None:
        signals = session.selection.changed, session.scorer.changed, session.document.changed, display.changed
        super().__init__(session, *signals)
        self._display = display
        self.needs(session.analyses.listing)
        self._rows: Ints = np.empty(0, np.intp)
        self._results: Outcome | None = None
        self._typed: dict[tuple[int, int], str] = {}  # by row and by column here, until the listing has caught up
        self._search = described(QLineEdit(), tr("Search"), "", "search")
        self._search.setPlaceholderText(tr("Search"))
        self._search.textEdited.connect(lambda text: self._ask(text=text.strip()))
        self._filter = Choice(tr("Show"), tr("Which rows to list."), object_name="filter")
        self._filter.chosen.connect(self._choose_filter)
        self._class = Choice(tr("Class"), tr("List only the rows of one class."), object_name="class_filter")
        self._class.chosen.connect(lambda name: self._ask(actual=name))
        self._count = label(muted=True, wrap=False, name="row_count")
        self._predicted = LinkText("predicted_counts", self._choose_predicted)
        self._copies = ActionButton(actions.drop_copies, tr("Keep one of each"), "drop_copies")
        self._edits = as_link(ActionButton(actions.edits, tr("List the edits…"), "list_edits"))
        self._grid = grid = SteadyGrid(tr("Rows"), "rows")
        grid.editable = True
        grid.setSelectionMode(Grid.SelectionMode.ExtendedSelection)
        grid.setEditTriggers(Grid.EditTrigger.DoubleClicked | Grid.EditTrigger.EditKeyPressed)
        grid.picked.connect(self._pick)
        grid.typed.connect(self._write)
        grid.typing_ended.connect(self.mark_dirty)
        self._row_menu = QMenu(self)
        self._row_menu.addActions(
            [
                actions.relabel_menu.menuAction(),
                actions.renumber,
                actions.leave_out,
                actions.bring_back,
                actions.neighbors,
            ]
        )
        self._header = header = grid.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._sort)
        for part, menu in ((grid, self._offer_rows), (header, self._offer_column)):
            part.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            part.customContextMenuRequested.connect(menu)
        self._gallery = GalleryPanel(session, self._row_menu)
        self._views = Segments(
            {
                is_gallery: tool_button(title, text=title, object_name=name)
                for is_gallery, title, name in ((False, tr("Rows"), "show_rows"), (True, tr("Gallery"), "show_gallery"))
            }
        )
        self._views.chosen.connect(lambda is_gallery: display.change(gallery=is_gallery))
        views = holding(column(grid, self._gallery))
        for optional in (self._gallery, self._views, self._copies):  # All at once, they would push the docks aside.
            optional.hide()
        self._veil = Veil(views)
        for choice in (self._filter, self._class):
            choice.setMinimumWidth(scaled(126))
        top = row(self._views, self._search, self._filter, self._class, self._copies, self._count, grow=self._search)
        self._hint = hint = label(muted=True, name="table_hint")
        self.setLayout(column(top, self._predicted, views, row(hint, self._edits, grow=hint), grow=views, margin=12))

    def refresh(self) -> None:
        listing, query, selection = self.session.analyses.listing, self.session.analyses.query, self.session.selection
        dataset, is_settled = self.session.document.dataset, self.session.document.is_settled
        if self._grid.is_typed_in:
            return
        self._veil.set_stale(self.session.scorer.stale or listing.stale or not is_settled)
        self._filter.offer({each: tr(each.value) for each in filters_for(dataset)})
        self._filter.show_value(query.filter if query.filter in filters_for(dataset) else Filter.ALL)
        is_gallery = self._display.gallery and dataset.has_pictures
        self._views.setVisible(dataset.has_pictures)
        self._views.show_value(is_gallery)
        self._grid.setVisible(not is_gallery)
        self._gallery.setVisible(is_gallery)
        self._class.setVisible(dataset.number is None and bool(dataset.classes))
        classes = (dataset.classes[label] for label in dataset.classes_in_use)
        self._class.offer({None: tr("All classes")} | {name: name for name in classes})
        self._hint.setText(self._gallery.hint if is_gallery else _hint(query.filter, self.session.scorer.results))
        self._class.show_value(query.actual if query.actual in dataset.classes else None)
        if query.text != self._search.text().strip():
            self._search.setText(query.text)
        with QSignalBlocker(self._header):
            self._header.setSortIndicator(
                query.column, Qt.SortOrder.DescendingOrder if query.descending else Qt.SortOrder.AscendingOrder
            )
        self._edits.setVisible(bool(dataset.table.edits))
        if listing.input is None or listing.result is None:
            self._results = None
            self._grid.fill([], 0, lambda row, column: Cell())
            return
        listed, had_typed = listing.input[0].dataset, bool(self._typed)
        if (is_settled and listed is dataset) or not (
            self._results and _has_same_layout(listed, self._results.dataset)
        ):
            self._typed = {}
        if listing.result is not self._rows or had_typed:
            self._fill(*listing.input, listing.result)
        self._predicted.setVisible(bool(self._predicted.text()) and not is_gallery)
        is_of_copies = query.filter in (Filter.COPIES, Filter.NEAR_COPIES) and query.filter in filters_for(dataset)
        self._copies.setVisible(is_of_copies and len(self._rows) > 0)
        places = np.flatnonzero(self._rows == (-1 if selection.row is None else selection.row))
        if len(places) or selection.rows is None:
            self._grid.show_current(int(places[0]) if len(places) else None)

    def _fill(self, results: Outcome, query: Query, rows: Ints) -> None:
        dataset, own = results.dataset, own_columns(results.dataset)
        written = written_cells(dataset.table.edits) | {(row, dataset.roles.label) for row in results.answers.by_hand}

        def cell(line: int, at: int) -> Cell:
            row = int(rows[line])
            made = answer_cell(results, row, at) if at < FIRST_OWN else own_cell(results, row, *own[at - FIRST_OWN])
            place = dataset.roles.label if at == ACTUAL else own[at - FIRST_OWN][0] if at >= FIRST_OWN else None
            is_written = (row, place) in written
            if (typed := self._typed.get((row, at))) is not None:
                made, is_written = Cell(typed, left=made.left, editable=typed), True
            paper = blend(theme().accent, 0.12) if is_written else None
            return replace(made, struck=not dataset.in_use[row] and at != REMARKS, paper=paper)

        side = scaled(34 if dataset.has_pictures else 13)
        self._grid.setIconSize(QSize(side, side))
        lines = text_lines(dataset)
        self._grid.setWordWrap(lines > 1)
        height = scaled(24) + (lines - 1) * self._grid.fontMetrics().lineSpacing()
        self._grid.verticalHeader().setDefaultSectionSize(max(side + 4, height))
        top = header_cells(results)
        columns = [column_of(dataset, at, in_second) for at, in_second in own]
        top += [Cell(each.name, left=each.kind is not Kind.NUMBER) for each in columns]
        if query.column < len(top) and (query.column != ROW or query.descending):
            top[query.column] = replace(top[query.column], text=f"{top[query.column].text} {'↑↓'[query.descending]}")
        are_all_new = len(rows) > 0 and dataset.is_second(int(rows.min()))  # Such rows vote for none.
        idle = {*idle_columns(results), *((VOTES_FOR, MISLEADS) if are_all_new else ())}
        if top == self._grid.top and idle == self._grid.hidden and np.array_equal(rows, self._rows):
            self._grid.redraw(cell)
        else:
            self._grid.fill(top, len(rows), cell, hidden=idle)
        wrapped = [
            FIRST_OWN + number
            for number, (at, in_second) in enumerate(own)
            if not in_second and dataset.roles.kinds[at] is Kind.TEXT
        ]
        self._grid.lead_with(wrapped[0] if wrapped else None)
        answers = results.answers
        by_hand = np.flatnonzero(np.isin(rows, list(answers.by_hand))).tolist()
        flagged = [
            np.flatnonzero(flag[rows])[:MOST_MEASURED].tolist()
            for flag in (answers.far, answers.declined, answers.wrong)
        ]
        self._grid.make_room(REMARKS, [*by_hand[:MOST_MEASURED], *chain(*flagged)])
        longest = sorted(by_hand, key=lambda line: -len(answers.by_hand[int(rows[line])]))
        self._grid.make_room(ACTUAL, longest[:MOST_MEASURED])
        self._make_room_for_names(results, rows)
        self._results, self._rows = results, rows
        self._count.setText(tr("{shown:,} of {count:,} rows", shown=len(rows), count=int(dataset.in_focus.sum())))
        self._count_predicted(results, rows[:0] if dataset.number else rows)

    def _make_room_for_names(self, results: Outcome, rows: Ints) -> None:
        """While rows are being labelled, the first few have no class, or not the one with the longest name."""
        dataset = results.dataset
        if not dataset.is_being_labelled:
            return
        if dataset.classes:
            lengths = np.array([*map(len, dataset.classes), 0])
            for at, labels in ((ACTUAL, dataset.labels), (PREDICTED, results.answers.predicted)):
                self._grid.make_room(at, np.argsort(-lengths[labels[rows]], kind="stable")[:1].tolist())
        else:
            longest = sorted(range(min(len(rows), 200)), key=lambda line: -len(dataset.name(int(rows[line]))))
            self._grid.make_room(ROW, longest[:MOST_MEASURED])
            self._grid.setColumnWidth(
                NEAREST, max(self._grid.columnWidth(NEAREST), self._grid.columnWidth(ROW) - scaled(24))
            )

    def _count_predicted(self, results: Outcome, rows: Ints) -> None:
        dataset, answers = results.dataset, results.answers
        winners = np.where(answers.declined, NONE, answers.predicted)[rows]
        sizes = np.bincount(winners[winners != NONE], minlength=len(dataset.classes))
        largest = [at for at in np.argsort(-sizes, kind="stable")[:MOST_COUNTED] if sizes[at]]
        links = {str(at): f"{shortened(dataset.classes[at], 18)} ({sizes[at]:,})" for at in largest}
        links |= {"all": tr("any")} if self.session.analyses.query.predicted and not dataset.number else {}
        has_more = np.count_nonzero(sizes) > MOST_COUNTED
        sentence = later("Predicted: {links} …") if has_more else later("Predicted: {links}")
        if dataset.is_being_labelled:
            sentence = later("Guessed: {links} …") if has_more else later("Guessed: {links}")
        self._predicted.show_links(links, between=" · ", sentence=sentence)

    def _ask(self, **changes: Any) -> None:
        self.session.analyses.ask(replace(self.session.analyses.query, **changes))

    def _sort(self, at: int, order: Qt.SortOrder) -> None:
        """Of the misses and the counts, the largest are wanted first."""
        starts_high = at in (MISS, VOTES_FOR, MISLEADS) and at != self.session.analyses.query.column
        self._ask(column=at, descending=starts_high or order == Qt.SortOrder.DescendingOrder)

    def _choose_filter(self, wanted: Filter) -> None:
        chosen = self.session.selection.all_rows
        self._ask(filter=wanted, selected=tuple(chosen) if wanted is Filter.SELECTED else ())

    def _choose_predicted(self, label: str) -> None:
        self._ask(
            predicted=None if label == "all" or self._results is None else self._results.dataset.classes[int(label)]
        )

    def _pick(self, line: int) -> None:
        chosen = self._grid.selectionModel().selection()
        ranges = [np.arange(chosen.at(at).top(), chosen.at(at).bottom() + 1) for at in range(chosen.count())]
        lines = np.unique(np.concatenate(ranges)) if ranges else np.array([line])
        if self._results and len(lines) == 1:
            self.session.selection.pick(self._results.dataset, int(self._rows[lines[0]]))
        elif self._results and self._results.dataset is self.session.document.dataset:
            self.session.selection.select_rows(self._rows[lines])

    def _write(self, line: int, at: int, text: str) -> None:
        if self._results is None:
            return
        row, shown = int(self._rows[line]), self._results.dataset
        self._typed[row, at] = text
        if at == ACTUAL:
            self.session.editor.relabel([row], text, shown=shown)
        else:
            self.session.editor.write(row, own_columns(shown)[at - FIRST_OWN][0], text, shown)

    def _offer_rows(self, at: QPoint) -> None:
        """A right-click selects the row that it acts on, unless that is one of several selected already."""
        index = self._grid.indexAt(at)
        if not index.isValid():
            return
        if not self._grid.selectionModel().isSelected(index):
            self._grid.show_current(index.row())
        self._pick(index.row())
        self._row_menu.popup(self._grid.viewport().mapToGlobal(at))

    def _offer_column(self, at: QPoint) -> None:
        place, dataset = self._header.logicalIndexAt(at), self.session.document.dataset
        own = {FIRST_OWN + number: at for number, (at, in_second) in enumerate(own_columns(dataset)) if not in_second}
        if (own := own | {ACTUAL: dataset.roles.label}).get(place) is not None:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction(tr("Rename…"), lambda: self.rename(own[place]))
            menu.popup(self._header.mapToGlobal(at))

    def rename(self, at: int) -> None:
        shown = self.session.document.dataset
        names = shown.table.names
        name = QInputDialog.getText(self, tr("Rename…"), tr("Name"), text=names[at])[0].strip()
        if name and name not in names:
            self.session.editor.apply(Edit.rename(at, name), shown=shown)


def _hint(shown: Filter, results: Results | None) -> str:
    if shown is Filter.UNSURE and not (results and results.score.promise):
        return tr("These are the rows that are unlike any that it knows.")
    if shown not in (Filter.FIXED, Filter.BROKEN):
        return tr("Double-click a cell to edit it. Right-click a row or a column's name for more.")
    if results is None or results.baseline is None:
        return tr(
            "Choose another metric, or pin these settings and change one, to see which rows that fixes and breaks."
        )
    words = (
        later("Rows that are right now, and wrong with {settings}.")
        if shown is Filter.FIXED
        else later("Rows that are wrong now, and right with {settings}.")
    )
    return tr(words, settings=brief_words(results.baseline.settings))


def _has_same_layout(one: Dataset, other: Dataset) -> bool:
    """Whether a row and a column of the grid mean the same cell in both."""
    same_target = (one.roles.label, one.roles.task) == (other.roles.label, other.roles.task)
    return same_target and own_columns(one) == own_columns(other) and has_same_cells(one.table, other.table)
