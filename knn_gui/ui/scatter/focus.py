"""The legend, with the links beside it that narrow the work to some classes and widen it again."""

from dataclasses import replace

from PySide6.QtCore import Qt

from knn_gui.data.dataset import Dataset
from knn_gui.data.table import Kind
from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.fields import Choice
from knn_gui.ui.common.layouts import holding, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import ActionButton, as_link, label, link
from knn_gui.ui.scatter.display import Display
from knn_gui.ui.scatter.legend import Legend


class ClassBar(Panel):
    def __init__(self, session: Session, actions: Actions, display: Display) -> None:
        super().__init__(session, session.viewer.changed, session.document.changed, display.changed)
        self._display = display
        self._legend = Legend(display)
        self._legend.picked.connect(lambda: self._focus_on(display.picking or frozenset()))
        self._hint = label(tr("Click the classes to keep."), muted=True, wrap=False)
        self._pick = as_link(ActionButton(actions.pick_classes, tr("Only some classes…"), "pick_classes"))
        self._only = link(
            tr("Only these classes"), self._focus_on_shown, actions.pick_classes.statusTip(), "only_shown"
        )
        self._all = as_link(ActionButton(actions.all_classes, tr("All classes"), "all_classes"))
        self._done = link(tr("Done"), self._stop_picking, object_name="done_picking")
        tip = tr("Any column can color the rows, whether distance is measured on it or not.")
        self._color = Choice(tr("Color by"), tip, object_name="color_by")
        self._color.setFixedWidth(scaled(130))
        self._color.chosen.connect(self._color_by)
        self._coloring = holding(row(label(tr("Color by"), muted=True, wrap=False), self._color))
        links = row(self._coloring, self._hint, self._only, self._pick, self._all, self._done)
        links.setSpacing(12)
        self.setLayout(row(self._legend, links, grow=self._legend))
        for part in (self._coloring, self._hint, self._only, self._pick, self._all, self._done):
            links.setAlignment(part, Qt.AlignmentFlag.AlignTop)
        actions.pick_classes.triggered.connect(self._start_picking)
        for signal in (actions.all_classes.triggered, session.trainer.started):
            signal.connect(self._stop_picking)

    def refresh(self) -> None:
        dataset, view, is_picking = (
            self.session.document.dataset,
            self.session.viewer.view,
            self._display.picking is not None,
        )
        self._legend.show_classes(view.dataset if view else dataset, bool(view and view.kept_from_voting is not None))
        columns = {} if dataset.classes else _coloring_columns(dataset)
        self._color.offer({None: tr("Nothing")} | columns)
        self._color.show_value(self.session.document.roles.color)
        self._coloring.setVisible(bool(columns))
        has_hidden = dataset.can_focus and 2 <= len(self._shown()) < len(dataset.classes_in_use)
        self._only.setVisible(has_hidden and not is_picking)
        may_pick = dataset.can_focus and not (self._display.presenting or dataset.needs_more_points)
        self._pick.setVisible(may_pick and not (has_hidden or is_picking))
        self._all.setVisible(bool(dataset.focus) and not is_picking)
        for part in (self._hint, self._done):
            part.setVisible(is_picking)

    def _color_by(self, at: int | None) -> None:
        self._display.change(hidden=frozenset())
        self.session.document.change_roles(replace(self.session.document.roles, color=at))

    def _shown(self) -> frozenset[str]:
        dataset = self.session.document.dataset
        return frozenset(dataset.classes[label] for label in dataset.classes_in_use) - self._display.hidden

    def _focus_on(self, names: frozenset[str]) -> None:
        document = self.session.document
        only = tuple(name for name in document.dataset.classes if name in names) if len(names) > 1 else ()
        if only != document.roles.only:
            document.focus_on(only)

    def _focus_on_shown(self) -> None:
        self._focus_on(self._shown())
        self._display.change(hidden=frozenset())

    def _start_picking(self) -> None:
        dataset = self.session.document.dataset
        picked = frozenset(dataset.classes[label] for label in dataset.focus)
        self._display.change(page="explore", hidden=frozenset(), picking=picked)

    def _stop_picking(self) -> None:
        self._display.change(picking=None)


def _coloring_columns(dataset: Dataset) -> dict[int, str]:
    kinds, columns = dataset.roles.kinds, dataset.table.columns
    plain = (at for at, kind in enumerate(kinds) if kind not in (Kind.TEXT, Kind.PICTURE) and not columns[at].withheld)
    return {at: columns[at].name for at in plain if at != dataset.roles.label}
