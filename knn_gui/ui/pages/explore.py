"""Explore: what do the rows look like?"""

from dataclasses import replace
from string import ascii_uppercase

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QInputDialog

from knn_gui.language import tr
from knn_gui.learning.view.projection import AxisKind
from knn_gui.session import Session
from knn_gui.session.jobs.turns import soon
from knn_gui.session.results.trainer import can_draw_on
from knn_gui.session.results.viewer import View
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.fields import Choice
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.symbols import class_icon
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import Segments, action_tool, label, link, progress_bar, tool_button
from knn_gui.ui.common.words import time_left, tooltip
from knn_gui.ui.neighbors.view import NeighborsView
from knn_gui.ui.scatter.canvas import Canvas
from knn_gui.ui.scatter.captions import blanks_caption, model_caption, show_caption
from knn_gui.ui.scatter.display import EXPLORE_MODES, Display, Mode, Tool
from knn_gui.ui.scatter.flat.drawing import BRUSHES, brushes_for
from knn_gui.ui.scatter.focus import ClassBar

NEW_CLASS = object()


class ExplorePage(Panel):
    def __init__(self, session: Session, actions: Actions, display: Display) -> None:
        clusters = session.analyses.clusters
        super().__init__(
            session,
            session.viewer.changed,
            session.scorer.changed,
            display.changed,
            clusters.changed,
            clusters.lane.changed,
        )
        self._display, self._zoom_wanted = display, False
        titles = {mode: tr(title) for mode, title in EXPLORE_MODES.items()}
        self._modes = Segments(
            {mode: tool_button(title, text=title, object_name=f"show_{mode}") for mode, title in titles.items()}
        )
        self._modes.chosen.connect(lambda mode: display.change(mode=Mode(mode)))
        tools = {
            Tool.SELECT: ("cursor", tr("Click to select a row. On the Map of two features, drag one to move it.")),
            Tool.LASSO: ("selection", tr("Lasso: drag around rows to select them.")),
            Tool.ADD: ("plus", tr("Add a point with each click.")),
            Tool.SPRAY: ("dots-nine", tr("Spray points.")),
            Tool.RELABEL: ("paint-brush", tr("Paint points with another class.")),
            Tool.ERASE: ("eraser", tr("Erase points.")),
        }
        self._tools = Segments(
            {tool: tool_button(tip, glyph, object_name=f"tool_{tool}") for tool, (glyph, tip) in tools.items()}
        )
        self._tools.chosen.connect(lambda tool: display.change(tool=Tool(tool)))
        self._brush = Choice(tr("Class to draw"), tr("Class to draw"), object_name="brush")
        self._brush.setMinimumWidth(scaled(90))
        self._brush.chosen.connect(self._choose_brush)
        tip = tr("Chosen features, the principal components, or the learned space. It changes no result.")
        self._axis_kind = Choice(tr("Axes"), tip, object_name="axes")
        self._axis_kind.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self._axis_kind.chosen.connect(
            lambda kind: session.viewer.choose_axes(replace(session.viewer.axes, kind=AxisKind(kind)))
        )
        names = (tr("First axis"), tr("Second axis"), tr("Third axis"))
        self._features = [Choice(name, name, object_name=f"axis_{at}") for at, name in enumerate(names, 1)]
        self._reset = action_tool(actions.reset_view, "frame-corners", object_name="reset_view")
        for at, choice in enumerate(self._features):
            choice.setMaximumWidth(scaled(140))
            choice.setMinimumWidth(1)
            choice.chosen.connect(lambda feature, axis=at: self._choose_feature(axis, feature))
        self._classes = ClassBar(session, actions, display)
        axes, drawing = (self._axis_kind, *self._features), (self._brush, self._tools, self._reset)
        # The presenter's strip chooses the view, which leaves room for the legend on the one line.
        if display.presenting:
            undo = action_tool(actions.undo, "arrow-counter-clockwise", object_name="undo")
            controls = row(self._classes, *axes, *drawing, undo)
            controls.setStretchFactor(self._classes, 20)
            controls.setAlignment(self._classes, Qt.AlignmentFlag.AlignVCenter)
            self._modes.setParent(self)
            self._modes.hide()
            top = column(controls)
        elif scaled(100) > 100:  # In larger type one line cannot hold them all.
            controls = row(self._modes, *axes, None)
            top = column(controls, row(self._classes, *drawing, grow=self._classes))
        else:
            controls = row(self._modes, *axes, None, *drawing)
            top = column(controls, self._classes)
        for choice in self._features:
            controls.setStretchFactor(choice, 10)
        self._caption = label(muted=True, name="caption")
        self._bar = progress_bar(tr("Progress"))
        self._bar.setFixedWidth(scaled(90))
        self._stop = link(tr("Stop"), clusters.stop, object_name="stop_clusters")
        self._again = link(tr("Lay out again"), clusters.restart, object_name="restart_clusters")
        bottom = row(self._caption, self._bar, self._stop, self._again, grow=self._caption)
        top.setContentsMargins(14, 10, 14, 0)
        bottom.setContentsMargins(14, 0, 14, 0)
        self.canvas = Canvas(session, session.viewer, display, lambda _: NeighborsView(session, actions), top, bottom)
        self.canvas.show_mode(display.mode)
        self.setLayout(column(self.canvas))
        actions.zoom_in.triggered.connect(self._zoom_in)
        actions.reset_view.triggered.connect(self.canvas.map.refit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.mark_dirty()

    def refresh(self) -> None:
        viewer, display, clusters = self.session.viewer, self._display, self.session.analyses.clusters
        self.canvas.show_mode(display.mode)
        mode = self.canvas.mode
        self._modes.show_value(mode)
        for each, button in self._modes.buttons.items():
            button.setEnabled(
                each in self.canvas.views and (each is Mode.MAP or not self.session.document.dataset.needs_more_points)
            )
        on_clusters = mode is Mode.CLUSTERS
        for part in (self._bar, self._stop):
            part.setVisible(on_clusters and clusters.lane.busy)
        self._again.setVisible(on_clusters and clusters.stopped)
        self._bar.setValue(round(100 * clusters.lane.progress))
        if (view := viewer.view) is None:
            return
        if self._zoom_wanted and not viewer.stale:
            self._zoom_wanted = False
            self.canvas.zoom_to_selection()
        self._classes.catch_up()
        self._show_axes(view, mode)
        self._show_tools(view, mode)
        is_sample = on_clusters and clusters.result and clusters.result.sampled
        blanks = blanks_caption(self.session.mappers[self.session.viewer], mode)
        show_caption(self._caption, view, mode, f"{tr('A sample of the rows.') if is_sample else ''} {blanks}")
        if on_clusters and clusters.lane.busy:
            self._caption.setText(f"{tr('Laying out the rows…')} {time_left(clusters.lane)}")
        self._caption.setToolTip(tooltip(model_caption(view, mode)))
        soon(self, self.canvas.arrange)

    def _show_axes(self, view: View, mode: Mode) -> None:
        names = {at: view.dataset.features[at].name for at in view.dataset.varying_columns}
        has_axes = mode in (Mode.VOLUME, Mode.MAP)
        kinds = {AxisKind.FEATURES: tr("Features")} if names else {}
        kinds |= {AxisKind.COMPONENTS: tr("Components")} | (
            {AxisKind.LEARNED: tr("Learned space")} if view.settings.learned else {}
        )
        projection = view.scene.plane if mode is Mode.MAP else view.scene.volume
        self._axis_kind.offer(kinds)
        self._axis_kind.show_value(projection.kind)
        is_sheet = view.dataset.table.drawn and projection.kind is AxisKind.FEATURES and not view.settings.learned
        self._axis_kind.setVisible(has_axes and len(kinds) > 1 and not is_sheet)
        for at, choice in enumerate(self._features):
            is_shown = has_axes and at < len(projection.features) and len(names) > 2
            choice.setVisible(is_shown)
            if is_shown:
                choice.offer(names)
                choice.show_value(projection.features[at])

    def _show_tools(self, view: View, mode: Mode) -> None:
        display, labels = self._display, view.dataset.classes_in_use
        classes = [view.dataset.classes[label] for label in labels]
        for part in (self._tools, self._reset):
            part.setVisible(mode is not Mode.NEIGHBORS)
        can_draw = mode is Mode.MAP and can_draw_on(view.dataset) and bool(view.scene.plane.features)
        brushes = brushes_for(view.dataset) if can_draw else ()
        for tool in BRUSHES:
            self._tools.buttons[tool].setVisible(tool in brushes)
        tool = display.tool if display.tool in brushes or display.tool not in BRUSHES else Tool.SELECT
        self._tools.show_value(tool)
        self._brush.setVisible(tool in BRUSHES and tool is not Tool.ERASE)
        if not classes:
            return
        spare = next((letter for letter in ascii_uppercase if letter not in view.dataset.classes), None)
        names = list(
            dict.fromkeys(
                [*classes, display.brush or classes[0], *([spare] if spare and view.dataset.table.drawn else [])]
            )
        )
        self._brush.offer({name: name for name in names} | {NEW_CLASS: tr("New class…")})
        for at, label_at in enumerate(labels):
            self._brush.setItemIcon(at, class_icon(label_at))
        self._brush.show_value(display.brush or classes[0])

    def _choose_brush(self, name: object) -> None:
        if name is NEW_CLASS:
            name = QInputDialog.getText(self, tr("New class"), tr("Name"))[0].strip() or self._display.brush
        self._display.change(brush=name)
        self.mark_dirty()

    def _zoom_in(self) -> None:
        """Once the selection has been explained."""
        self._zoom_wanted = self.isVisible()
        self.mark_dirty()

    def _choose_feature(self, axis: int, feature: int) -> None:
        """Choosing a feature that is on another axis swaps the two."""
        viewer = self.session.viewer
        if viewer.view and viewer.view.dataset is self.session.document.dataset:
            old = viewer.axes.features
            features = [old[axis] if shown == feature else shown for shown in old]
            features[axis] = feature
            viewer.choose_axes(replace(viewer.axes, kind=AxisKind.FEATURES, features=tuple(features)))
