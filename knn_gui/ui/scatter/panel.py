"""Puts the two views together with their legend, axes chooser and captions."""

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QOffscreenSurface, QOpenGLContext, QPalette
from PySide6.QtWidgets import QStackedWidget, QTabBar

from knn_gui.language import tr
from knn_gui.learning.view.projection import Space
from knn_gui.session import Session
from knn_gui.ui.actions import Actions
from knn_gui.ui.common.fields import Choice
from knn_gui.ui.common.layouts import column, holding, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.pictures import Pictured, with_legend
from knn_gui.ui.common.theme import scaled
from knn_gui.ui.common.widgets import ActionButton, check_box, described, label
from knn_gui.ui.common.words import tooltip
from knn_gui.ui.scatter.captions import model_caption, picture_caption
from knn_gui.ui.scatter.legend import Legend
from knn_gui.ui.scatter.map import Map
from knn_gui.ui.scatter.stage import Stage
from knn_gui.ui.scatter.strength import StrengthBar

if TYPE_CHECKING:
    from knn_gui.ui.scatter.volume import Volume

VOLUME, MAP = 0, 1


@cache
def has_opengl() -> bool:
    """A 3D view made without it would turn the whole window black, and raise nothing."""
    context, surface = QOpenGLContext(), QOffscreenSurface()
    surface.create()
    if not (context.create() and context.makeCurrent(surface)):
        return False
    context.doneCurrent()
    return context.isOpenGLES() or (context.format().majorVersion(), context.format().minorVersion()) >= (2, 1)


class ScatterPanel(Panel, Pictured):
    def __init__(self, session: Session, actions: Actions) -> None:
        viewer = session.viewer
        super().__init__(session, viewer.changed, viewer.options_changed)
        self._actions = actions
        self._zoom_wanted = False
        self.stage = Stage(self, session)
        self.map = Map(self.stage)
        self.volume: Volume | None = None
        self._views = QStackedWidget()
        if has_opengl():
            from knn_gui.ui.scatter import volume

            self.volume = volume.Volume(self.stage)
            self.volume.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
            self.volume.customContextMenuRequested.connect(self.customContextMenuRequested)
            self._views.addWidget(self.volume)
        self._views.addWidget(self.map)

        self.tabs = described(QTabBar(), tr("3D view or Map"), "", "views")
        self.tabs.setDrawBase(False)
        self.tabs.setUsesScrollButtons(False)
        for title in (tr("3D"), tr("Map")):
            self.tabs.addTab(title)
        self.tabs.setTabEnabled(VOLUME, self.volume is not None)
        self._space = Choice(
            tr("Axes"),
            tr("Chosen features, the principal components, or the learned space. It changes no result."),
            object_name="axes",
        )
        self._space.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self._space.chosen.connect(self._choose_space)
        names = (tr("First axis"), tr("Second axis"), tr("Third axis"))
        self._features = [Choice(name, name, object_name=f"axis_{at}") for at, name in enumerate(names, 1)]
        for choice in self._features:
            choice.setMaximumWidth(scaled(170))
            choice.chosen.connect(self._choose_features)
        self._errors = check_box(tr("Mark errors"), viewer.set_mark_errors, actions.mark_errors.statusTip(), "errors")
        self._legend = Legend(viewer)
        self._caption = label(muted=True)
        self._caption.setObjectName("caption")
        self._caption.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
        # A caption that changed height would shift the picture under the pointer.
        self._caption.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)

        views = row(self._legend, self._views, grow=self._views)
        canvas = holding(column(views, self._caption, grow=views, margin=4))
        canvas.setBackgroundRole(QPalette.ColorRole.Base)
        canvas.setAutoFillBackground(True)
        reset = ActionButton(actions.reset_view, tr("Reset view"), "reset_view")
        top = row(self.tabs, label(tr("Axes"), wrap=False), self._space, *self._features, None, self._errors, reset)
        for at in range(3, 6):
            top.setStretch(at, 10)
        self.setLayout(column(top, canvas, StrengthBar(session, actions), grow=canvas, margin=2))

        self.tabs.currentChanged.connect(self._switch)
        self.tabs.setCurrentIndex(VOLUME if self.volume else MAP)
        self._switch()
        actions.show_3d.setEnabled(self.volume is not None)
        actions.show_3d.triggered.connect(self.show_3d)
        actions.show_map.triggered.connect(self.show_map)
        actions.reset_view.triggered.connect(self.reset_view)
        actions.zoom_in.triggered.connect(self._zoom_in)
        actions.even_map.toggled.connect(self.map.keep_proportions)
        actions.mark_errors.triggered.connect(self._mark_errors)
        session.document.opened.connect(self.reset_view)

    @property
    def flat(self) -> bool:
        return self._views.currentWidget() is self.map

    def show_3d(self) -> None:
        self.tabs.setCurrentIndex(VOLUME if self.volume else MAP)

    def show_map(self) -> None:
        self.tabs.setCurrentIndex(MAP)

    def reset_view(self) -> None:
        self.map.reset_view()
        if self.volume:
            self.volume.reset_view()

    def picture(self) -> QImage:
        view, hidden = self.stage.view, self.session.viewer.hidden_classes
        image = self.volume.snapshot() if self.volume and not self.flat else self.map.snapshot()
        if view is None:
            return image
        entries = [(at, name) for at, name in enumerate(view.dataset.classes) if at not in hidden]
        return with_legend(image, entries, f"{model_caption(view)} {picture_caption(view, self.flat)}")

    def refresh(self) -> None:
        viewer = self.session.viewer
        self._errors.setChecked(viewer.mark_errors)
        self._actions.mark_errors.setChecked(viewer.mark_errors)
        if (view := viewer.view) is None:
            return
        if self._zoom_wanted and not viewer.stale:
            self._zoom_wanted = False
            if (explanation := view.explanation) and self.volume and not self.flat:
                self.volume.zoom_to(explanation.in_volume.at, explanation.neighbors)
            elif explanation:
                self.map.zoom_to(explanation.in_plane.at, explanation.neighbors)
        self._legend.show_classes(view.dataset)
        spaces = {Space.FEATURES: tr("Features"), Space.COMPONENTS: tr("Components")}
        self._space.offer(spaces | ({Space.LEARNED: tr("Learned space")} if view.settings.learned else {}))
        projection = view.scene.plane if self.flat else view.scene.volume
        self._space.show_value(projection.space)
        names = dict(enumerate(feature.name for feature in view.dataset.features))
        for at, choice in enumerate(self._features):
            choice.setVisible(at < len(projection.features))
            if at < len(projection.features):
                choice.offer(names)
                choice.show_value(projection.features[at])
        caption = f"{model_caption(view)} {picture_caption(view, self.flat)}"
        self._caption.setText(caption)
        self._caption.setToolTip(tooltip(caption))

    def _switch(self) -> None:
        on_map = self.tabs.currentIndex() == MAP or self.volume is None
        self._views.setCurrentIndex(self._views.count() - 1 if on_map else 0)
        self.setAccessibleName(tr("Map") if on_map else tr("3D view"))
        (self._actions.show_map if on_map else self._actions.show_3d).setChecked(True)
        self.mark_dirty()

    def _zoom_in(self) -> None:
        """Once the selection has been explained."""
        self._zoom_wanted = True
        self.mark_dirty()

    def _mark_errors(self) -> None:
        self.session.viewer.set_mark_errors(self._actions.mark_errors.isChecked())

    def _choose_space(self, space: Space) -> None:
        self.session.viewer.choose_axes(replace(self.session.viewer.axes, space=Space(space)))

    def _choose_features(self, feature: int) -> None:
        """Choosing a feature that is on another axis swaps the two."""
        viewer, axis = self.session.viewer, [self.sender() is choice for choice in self._features].index(True)
        if viewer.view and viewer.view.dataset is self.session.document.state.dataset:
            old = viewer.axes.features
            features = [old[axis] if shown == feature else shown for shown in old]
            features[axis] = feature
            viewer.choose_axes(replace(viewer.axes, space=Space.FEATURES, features=tuple(features)))
