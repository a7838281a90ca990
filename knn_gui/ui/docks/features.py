"""The button "From", and the list that drops from it: a tick for each column."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QMenu, QPushButton, QTreeWidget, QTreeWidgetItem, QWidgetAction

from knn_gui.data.dataset import Dataset
from knn_gui.data.features import Feature
from knn_gui.data.guessing import using
from knn_gui.data.roles import Roles
from knn_gui.data.table import Kind, Table
from knn_gui.language import tr, tr_count
from knn_gui.session import Session
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import described, link, styled
from knn_gui.ui.common.words import KIND_TITLES, menu_text, shortened, tooltip


class FeaturesButton(QPushButton):
    def __init__(self, session: Session) -> None:
        super().__init__()
        styled(described(self, tr("From"), tr("The columns that distance is measured on."), "from"), "field")
        self.setMinimumWidth(1)
        self.setMenu(QMenu(self))
        entry = QWidgetAction(self)
        entry.setDefaultWidget(FeatureList(session))
        self.menu().addAction(entry)

    def show_features(self, dataset: Dataset) -> None:
        self.setText(" " + menu_text(_features(dataset), 19))


class FeatureList(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.document.changed)
        self._table: Table | None = None
        self._dataset: Dataset | None = None
        self._items: list[QTreeWidgetItem] = []
        self._list = described(QTreeWidget(), tr("Features"), "", "features")
        self._list.setHeaderLabels([tr("Column"), tr("Range")])
        self._list.setRootIsDecorated(False)
        self._list.setUniformRowHeights(True)
        self._list.header().setStretchLastSection(False)
        self._list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._list.setColumnWidth(1, scaled(130))
        self._list.itemChanged.connect(self._tick)
        every = link(tr("Tick all"), self._tick_all, object_name="tick_all")
        only = link(tr("Only the highlighted one"), self._tick_current, object_name="tick_one")
        self.setLayout(column(self._list, row(every, None, only), margin=6))
        self.setFixedSize(scaled(340), scaled(340))
        self.setFocusProxy(self._list)

    def refresh(self) -> None:
        document = self.session.document
        dataset, roles = document.dataset, document.roles
        with QSignalBlocker(self._list):
            if self._table is None or dataset.table.names != self._table.names:
                self._list.clear()
                self._items = [QTreeWidgetItem(self._list, [shortened(name, 80)]) for name in dataset.table.names]
            ranges = None
            if dataset is not self._dataset:
                ranges = {feature.column: _range(feature) for feature in dataset.features}
            self._table, self._dataset = dataset.table, dataset
            for at, item in enumerate(self._items):
                item.setCheckState(0, Qt.CheckState.Checked if at in roles.used else Qt.CheckState.Unchecked)
                if ranges is not None:
                    item.setText(1, ranges.get(at, "" if at in dataset.roles.used else tr("not used")))
                    item.setToolTip(0, tooltip(dataset.table.names[at]))
                    item.setHidden(at in (roles.label, roles.group) or dataset.table.columns[at].withheld)

    def _tick(self, item: QTreeWidgetItem) -> None:
        document, at = self.session.document, self._list.indexOfTopLevelItem(item)
        if item.checkState(0) == Qt.CheckState.Checked:
            self._use(document.roles, [at])
        else:
            document.change_roles(document.roles.with_use([at], False))

    def _use(self, roles: Roles, columns: list[int]) -> None:
        document = self.session.document
        added = [at for at in columns if at not in document.roles.used]
        document.change_roles(using(document.dataset.table, roles.with_use(columns, True), added))

    def _tick_all(self) -> None:
        document = self.session.document
        offered = [at for at, each in enumerate(document.dataset.table.columns) if not each.withheld]
        self._use(document.roles, offered)

    def _tick_current(self) -> None:
        roles, current = self.session.document.roles, self._list.currentIndex().row()
        kept = roles.features[0] if current in (-1, roles.label) else current
        self._use(roles.with_use(roles.features, False), [kept])


def _range(feature: Feature) -> str:
    if feature.is_category:
        return tr_count("{count:,} value", "{count:,} values", len(feature.categories))
    if feature.content:
        return tr(KIND_TITLES[feature.kind])
    return " – ".join(
        feature.text(end) if feature.kind is Kind.DATE or abs(end) >= 1e4 else f"{end:.4g}" for end in feature.span
    )


def _features(dataset: Dataset) -> str:
    names = ", ".join(feature.name for feature in dataset.features)
    if grid := dataset.roles.grid:
        return tr("{width} × {height} pixels", width=grid[0], height=grid[1])
    offered = len(dataset.table.columns) - 1
    if len(names) <= 16:
        return names
    return tr_count(
        "{used:,} of {count:,} column", "{used:,} of {count:,} columns", offered, used=len(dataset.features)
    )
