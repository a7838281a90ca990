"""Saving the report: its title, the user's note and what it may show, beside a preview."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QTextBrowser, QWidget

from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.session.results.outcome import Results
from knn_gui.ui.common.fields import Choice, form
from knn_gui.ui.common.layouts import column, holding, row
from knn_gui.ui.common.theme import font, scaled, theme
from knn_gui.ui.common.widgets import check_box, described, label
from knn_gui.ui.dialogs.base import Dialog
from knn_gui.ui.report.files import INK, PAPER, as_html, as_pdf, fill_document
from knn_gui.ui.report.page import CHART_WIDTH, Draft, Findings, Report, usual_title

PRINTED_PIXELS = 14  # of the letters in a PDF, whatever their size on screen


class ReportDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        results: Results,
        command: str | None,
        ask_path: Callable[[str], Path | None],
    ) -> None:
        """What is typed is kept in the project however the dialog is closed: Cancel is about the file."""
        super().__init__(parent, tr("Save a report"), tr("Save…"))
        self._session, self._ask_path = session, ask_path
        self._report: Report | None = None
        project = session.document.project
        self._title = described(QLineEdit(project.handover.title), tr("Title"), "", "report_title")
        self._title.setPlaceholderText(usual_title(results.dataset))
        self._title.setMaxLength(200)
        self._unit = described(QLineEdit(project.handover.cost_unit), tr("Costs are in"), "", "cost_unit")
        self._unit.setPlaceholderText(tr("EUR, hours, …"))
        self._unit.setMaxLength(30)
        self._notes = described(QPlainTextEdit(project.notes), tr("Your note"), "", "report_notes")
        self._notes.setPlaceholderText(tr("It follows the first paragraph, and is kept in the project."))
        self._notes.setTabChangesFocus(True)
        tip = tr("With their values. Without this, the report shows no row of the table.")
        listing = tr("List the largest misses") if results.score.misses else tr("List the doubtful rows")
        self._rows = check_box(listing, lambda _: self._redraw(), tip, "report_rows")
        self._kind = Choice(tr("Format"), "", {".html": "HTML", ".pdf": "PDF"}, "report_format")
        self._preview = described(QTextBrowser(), tr("Preview"), "", "report_preview")
        self._preview.setOpenLinks(False)
        self._preview.setStyleSheet(
            f"QTextBrowser {{ background: {PAPER}; color: {INK}; border: 1px solid {theme().line} }}"
        )
        self._preview.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._preview.document().setDocumentMargin(16)
        self._preview.setPlainText(tr("Preparing the report…"))
        self._redraw_soon = QTimer(self, singleShot=True, interval=200)
        self._redraw_soon.timeout.connect(self._redraw)
        for field in (self._title, self._unit, self._notes):
            field.textChanged.connect(self._keep_words)

        entries = form(self._title, self._unit, self._kind)
        fields = holding(column(entries, label(tr("Your note")), self._notes, self._rows, grow=self._notes))
        entries.setRowVisible(self._unit, bool(results.score.settings.costs))
        self._rows.setVisible(bool(results.doubts or results.score.misses))
        fields.setFixedWidth(scaled(290))
        sides = row(self._preview, fields, grow=self._preview)
        sides.setSpacing(16)
        self.lay_out(sides, grow=sides, size=(1060, 660))
        self.confirm.setEnabled(False)
        self._notes.setFocus()

        known = session.analyses.importance
        importance = None if known.stale else known.result
        session.chores.start(
            lambda job: Findings.of(results, importance, job.work),
            lambda found: self._prepare(Report(found, session.comparer.ranking, command)),
        )

    @property
    def settled(self) -> bool:
        return not self._redraw_soon.isActive()

    def accept(self) -> None:
        if (draft := self._draft()) and (path := self._ask_path(suffix := self._kind.value)):
            letters = font()
            letters.setPixelSize(PRINTED_PIXELS)
            self._session.exporter.content(
                path, lambda _: as_pdf(draft, letters) if suffix == ".pdf" else as_html(draft)
            )
            super().accept()

    def done(self, result: int) -> None:
        if self._report is None:
            self._session.chores.stop()
        super().done(result)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a field saves nothing."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def _prepare(self, report: Report) -> None:
        turns = self._session.lanes.turns
        for chart in report.charts:
            turns.add(chart.draw, self)
        turns.add(partial(self._show, report), self)

    def _show(self, report: Report) -> None:
        self._report = report
        self.confirm.setEnabled(True)
        self._redraw()

    def _keep_words(self) -> None:
        document = self._session.document
        handover = replace(
            document.project.handover, title=self._title.text().strip(), cost_unit=self._unit.text().strip()
        )
        document.attach(notes=self._notes.toPlainText(), handover=handover)
        self._redraw_soon.start()

    def _draft(self) -> Draft | None:
        project = self._session.document.project
        return self._report.draft(project.handover, project.notes, self._rows.isChecked()) if self._report else None

    def _redraw(self) -> None:
        if draft := self._draft():
            bar = self._preview.verticalScrollBar()
            top, width = bar.value(), min(CHART_WIDTH, self._preview.viewport().width() - 40)
            fill_document(self._preview.document(), draft, width)
            bar.setValue(top)
