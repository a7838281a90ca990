"""The Neighbors view: who the selected row is like, how it differs from them, and what would change its class."""

from PySide6.QtCore import QMarginsF, QRectF, QSize, Qt
from PySide6.QtGui import QHideEvent, QPainter, QShowEvent

from knn_gui.data.values.categories import NONE
from knn_gui.language import tr
from knn_gui.learning.inspection.differences import Differences
from knn_gui.session import Session
from knn_gui.session.results.inspector import Inspection
from knn_gui.session.results.selection import Group, mistakes, rows_of
from knn_gui.ui.charts.figure import Drawable, write
from knn_gui.ui.charts.strips import StripChart
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.layouts import column, holding, row, scrolling
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.theme import Size, scaled, theme
from knn_gui.ui.common.thumbnails import subject_image
from knn_gui.ui.common.widgets import ActionButton, Veil, described, label, rule
from knn_gui.ui.common.words import shortened
from knn_gui.ui.neighbors.flip import FlipPanel
from knn_gui.ui.neighbors.other_settings import OtherSettings
from knn_gui.ui.neighbors.ring import Ring
from knn_gui.ui.scatter.display import Mode

LOWER_HEIGHT = 160


class NeighborsView(Panel, Drawable):
    mode = Mode.NEIGHBORS

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.inspector.changed, session.scorer.changed)
        described(self, tr("Neighbors"), "", "neighbors")
        self.needs(session.what_if.settings)
        self.insets = QMarginsF()
        self._shown: Inspection | None = None
        self._ring, self._strips = Ring(session), StripChart(tr("Where it differs from them"), "strips")
        self._key = label(muted=True, name="strips_key")
        self._scroll = scrolling(holding(column(self._strips, None)))
        title = label(self._strips.accessibleName(), strong=True)
        title.setFixedHeight(scaled(19))
        differences = column(title, self._key, self._scroll, grow=self._scroll)
        differences.setSpacing(2)
        self._flip, self._settings = FlipPanel(session), OtherSettings()
        self._settings.chosen.connect(lambda metric, k: session.document.change_settings(metric=metric, k=k))
        self._veil = Veil(self._settings)
        for part in (self._flip, self._settings):
            part.setFixedHeight(min(scaled(LOWER_HEIGHT), 215))
        self._flipping = holding(column(rule(), self._flip))
        self._voting = holding(column(rule(), self._settings))
        sides = row()
        sides.setSpacing(18)
        sides.addWidget(holding(column(self._ring, self._flipping, grow=self._ring)), 11)
        sides.addWidget(holding(column(differences, self._voting, grow=differences)), 10)
        self._content = holding(sides)
        self._why_empty = label(name="neighbors_empty")
        self._why_empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._wrong = ActionButton(actions.next_row, tr("Start with a wrong one"), "start_with_wrong")
        find = ActionButton(actions.find, tr("Find a row"), "start_with_find")
        for each in (find, self._wrong):  # A click leaves the keys where they are, since the button is about to go.
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        starts = row(None, find, self._wrong, None)
        self._empty = holding(column(None, self._why_empty, starts, None))
        self.setLayout(column(self._content, self._empty))

    def minimumSizeHint(self) -> QSize:
        """The same with and without a row, so that selecting one never resizes the window's parts."""
        return QSize(160, 120)

    def follow(self) -> None:
        self.setContentsMargins(14, round(self.insets.top()) + 6, 14, 0)

    def refresh(self) -> None:
        session, inspection, others = self.session, self.session.inspector.inspection, self.session.what_if.settings
        self._content.setVisible(inspection is not None)
        self._empty.setVisible(inspection is None)
        if inspection is None:
            invitation = tr("Select a row in any view, to see who it is like and how it differs from them.")
            self._why_empty.setText(str(session.inspector.refusal or invitation))
            results, is_stepping = session.scorer.outcome, session.selection.rows is not None
            first = {
                Group.MISSES: tr("Start with the largest miss"),
                Group.WRONG: tr("Start with a wrong one"),
                Group.UNUSUAL: tr("Start with an unusual one"),
            }[mistakes(session.document.dataset)]
            self._wrong.setText(tr("Start with a selected one") if is_stepping else first)
            self._wrong.setVisible(is_stepping or bool(results and len(rows_of(mistakes(results.dataset), results))))
            self._shown = None
            return
        case = inspection.explanation.case
        if inspection is not self._shown:
            if self._shown is None or self._shown.explanation.case.subject != case.subject:
                self._scroll.verticalScrollBar().setValue(0)
            self._shown = inspection
            self._ring.show_inspection(inspection)
            self._strips.show_differences(inspection.differences, subject_image(case))
            self._key.setText(_key(inspection.differences))
            dataset = inspection.dataset
            has_choice = inspection.explanation.has_vote and not dataset.lack_of_classes
            self._flipping.setVisible(has_choice and bool(dataset.varying_columns) and not dataset.number)
            self._voting.setVisible(has_choice)
        is_of_row = (
            others.input is not None
            and others.input.subject == case.subject
            and others.input.experiments[0].dataset is case.dataset
        )
        if inspection.explanation.has_vote:
            self._settings.show_answers(inspection.explanation, others.result if others.result and is_of_row else [])
        self._veil.set_stale(others.stale and is_of_row)

    def draw_for_file(self, painter: QPainter, area: QRectF) -> None:
        left = QRectF(area.left(), area.top(), 0.53 * area.width(), area.height())
        self._ring.draw_for_file(painter, left)
        right = area.adjusted(left.width() + 18, 0, 0, 0)
        line = QRectF(right.left(), right.top(), right.width(), scaled(19))
        write(painter, line, self._strips.accessibleName(), theme().ink, size=Size.BODY, strong=True)
        write(painter, line.translated(0, line.height()), self._key.text(), theme().muted)
        painter.save()
        painter.setClipRect(right)
        self._strips.draw_for_file(painter, right.adjusted(0, 2 * line.height() + 4, 0, 0))
        painter.restore()

    def showEvent(self, event: QShowEvent) -> None:
        self.session.inspector.watch_details(id(self), True)
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.inspector.watch_details(id(self), False)
        super().hideEvent(event)


def _key(differences: Differences | None) -> str:
    if differences is None:
        return " "
    if not differences.strips:
        return (
            tr("This picture, each neighbor, and where their pixels differ.")
            if any(differences.pixels)
            else tr("This picture beside each of its neighbors.")
        )
    if differences.dataset.number:
        name = shortened(differences.dataset.label_name, 16)
        return tr("The bar is this row. Bands: the fifths with the lowest and the highest {column}.", column=name)
    if differences.groups == (NONE,):
        return tr("The bar is this row. The band shows where most rows lie.")
    if all(strip.ends for strip in differences.strips):
        return tr("The bar is this row. Bands are each class's middle half.")
    return tr("The bar is this row. Bands show where each class lies.")
