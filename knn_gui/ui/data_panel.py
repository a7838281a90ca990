"""The Data dock: opening, the class column, a tick per feature, how the file was read, and notices."""

from html import escape

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QPushButton, QSplitter, QTreeWidget, QTreeWidgetItem

from knn_gui.data.dataset import Dataset
from knn_gui.data.features import Feature
from knn_gui.data.samples import SAMPLES, is_sample
from knn_gui.data.table import Kind, Table
from knn_gui.language import tr
from knn_gui.messages import Code, Message
from knn_gui.session import Session
from knn_gui.ui.actions import Actions
from knn_gui.ui.common.fields import Choice, form
from knn_gui.ui.common.layouts import column, holding, row, scrolling
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.theme import scaled, theme
from knn_gui.ui.common.widgets import ActionButton, described, label, tinted
from knn_gui.ui.common.words import reading_words, shortened, tooltip


class DataPanel(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, session.document.changed, session.scorer.changed)
        self._table: Table | None = None
        self._dataset: Dataset | None = None
        samples = described(QPushButton(tr("Samples")), tr("Samples"), tr("Small tables to learn with."), "samples")
        samples.setMenu(actions.samples_menu)
        self._title = label(rich=True)
        self._title.setObjectName("data_title")
        self._label = Choice(tr("Class column"), tr("The column to predict."), object_name="label")
        self._label.chosen.connect(self._choose_label)
        self._features = described(QTreeWidget(), tr("Features"), "", "features")
        self._features.setHeaderLabels([tr("Feature"), tr("Range")])
        self._features.setRootIsDecorated(False)
        self._features.setUniformRowHeights(True)
        self._features.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._features.header().setStretchLastSection(False)
        self._features.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._features.setColumnWidth(1, scaled(96))
        self._features.setMinimumHeight(scaled(60))
        self._features.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._features.addActions([actions.all_features, actions.no_features])
        self._features.itemChanged.connect(self._tick)
        self._reading = label(muted=True)
        self._notices = label(rich=True)
        self._notices.setObjectName("notices")
        self._notices.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._notice_area = described(scrolling(holding(column(self._notices, None, margin=4))), tr("Notices"))
        self._notice_area.setMinimumHeight(scaled(24))
        self._notice_area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        tinted(self._notice_area, theme().note)

        reading = row(self._reading, ActionButton(actions.reread, tr("Change…"), "reread"), grow=self._reading)
        self._splitter = QSplitter(Qt.Orientation.Vertical)
        self._splitter.setChildrenCollapsible(False)
        self._splitter.addWidget(holding(column(self._features, reading, grow=self._features)))
        self._splitter.addWidget(self._notice_area)
        opening = row(ActionButton(actions.open, tr("Open…"), "open"), samples)
        self.setLayout(column(opening, self._title, form(self._label), self._splitter, grow=self._splitter, margin=5))
        actions.all_features.triggered.connect(self._tick_all)
        actions.no_features.triggered.connect(self._tick_current)

    def refresh(self) -> None:
        document, scored = self.session.document, self.session.scorer.scored
        dataset = document.state.dataset
        with QSignalBlocker(self._features):
            if dataset.table is not self._table:
                self._list_columns(dataset.table)
            if dataset is not self._dataset:
                self._describe(dataset)
            for at in range(len(dataset.table.columns)):
                ticked = at in document.roles.used
                self._item(at).setCheckState(0, Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
        self._label.show_value(document.roles.label)
        advice = scored.notices if scored and scored.state.dataset is dataset else ()
        self._show_notices([*advice, *dataset.notices])

    def _item(self, at: int) -> QTreeWidgetItem:
        item = self._features.topLevelItem(at)
        assert item is not None
        return item

    def _list_columns(self, table: Table) -> None:
        self._table = table
        self._label.offer(dict(enumerate(table.names)))
        self._reading.setText(reading_words(table.reading))
        self._features.clear()
        for name in table.names:
            QTreeWidgetItem(self._features, [shortened(name, 80)]).setToolTip(0, tooltip(name))

    def _describe(self, dataset: Dataset) -> None:
        self._dataset, table = dataset, dataset.table
        name = tr(SAMPLES[table.path.stem]) if table.path and is_sample(table.path) else table.name
        counts = tr("{rows:,} rows · {classes:,} classes", rows=len(table), classes=len(dataset.classes))
        lines = [f"<b>{escape(shortened(name, 30))}</b> · {counts}"]
        if second := dataset.second:
            rows = tr("{rows:,} new rows", rows=len(second.table))
            lines.append(f"+ {escape(shortened(second.table.name, 30))} · {rows}")
        self._title.setText("<br>".join(lines))
        ranges = {feature.column: _range(feature) for feature in dataset.features}
        for at in range(len(table.columns)):
            item = self._item(at)
            item.setText(1, ranges.get(at, tr("not used")))
            item.setToolTip(1, tooltip(item.text(1)))
            item.setHidden(at == dataset.roles.label)

    def _show_notices(self, notices: list[Message]) -> None:
        notices.sort(key=lambda notice: notice.code is Code.GUESSED_CLASS)
        html = "".join(f"<p style='margin:0 0 4px 0'>{escape(str(notice))}</p>" for notice in notices)
        self._notice_area.setVisible(bool(notices))
        if html != self._notices.text():
            self._notices.setText(html)
            self._notice_area.verticalScrollBar().setValue(0)
            total = self._splitter.height()
            wanted = min(self._notices.heightForWidth(self.width() - 36) + 12, round(0.45 * total))
            self._splitter.setSizes([total - wanted, wanted])

    def _choose_label(self, at: int) -> None:
        self.session.document.change_roles(self.session.document.roles.with_label(at))

    def _tick(self, item: QTreeWidgetItem) -> None:
        document, ticked = self.session.document, item.checkState(0) == Qt.CheckState.Checked
        document.change_roles(document.roles.with_use([self._features.indexOfTopLevelItem(item)], ticked))

    def _tick_all(self) -> None:
        roles = self.session.document.roles
        self.session.document.change_roles(roles.with_use(range(len(roles.kinds)), True))

    def _tick_current(self) -> None:
        roles, current = self.session.document.roles, self._features.currentIndex().row()
        kept = roles.features[0] if current in (-1, roles.label) else current
        self.session.document.change_roles(roles.with_use(roles.features, False).with_use([kept], True))


def _range(feature: Feature) -> str:
    if feature.is_category:
        return tr("{count:,} values", count=len(feature.categories))
    ends = (
        feature.text(end)
        if feature.kind is Kind.DATE or abs(end) >= 1e4
        else f"{end:.{3 if feature.span[0] < 0 and abs(end) < 100 else 4}g}"
        for end in feature.span
    )
    return " – ".join(ends)
