"""Learn: what did the metric change? Before and after side by side, or the charts of the training."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent

from knn_gui.language import tr
from knn_gui.session import Session
from knn_gui.ui.charts.matrix import MatrixChart
from knn_gui.ui.charts.steps import CostChart, ImpostorChart
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.layouts import column, holding, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.widgets import Segments, button, label, tool_button
from knn_gui.ui.common.words import tooltip
from knn_gui.ui.scatter.captions import model_caption, show_caption
from knn_gui.ui.scatter.display import Display, Mode
from knn_gui.ui.scatter.legend import Legend
from knn_gui.ui.scatter.pair import Pair, about_row
from knn_gui.ui.scatter.replay import Replay


class LearnPage(Panel):
    def __init__(self, session: Session, actions: Actions, display: Display) -> None:
        signals = session.after.changed, session.before.changed, session.scorer.changed, session.trainer.changed
        super().__init__(session, *signals, session.document.changed, display.changed)
        self.needs(session.analyses.lesson)
        self._display = display

        titles = {Mode.VOLUME: tr("3D"), Mode.MAP: tr("Map"), Mode.CLOSE_UP: tr("Close-up"), Mode.CHARTS: tr("Charts")}
        self._modes = Segments(
            {mode: tool_button(title, text=title, object_name=f"learn_{mode}") for mode, title in titles.items()}
        )
        self._modes.chosen.connect(lambda mode: display.change(learn_mode=Mode(mode)))
        self._legend = Legend(display)
        tip = tr("Keep the present settings on the left, and change those on the right: k = 1 beside k = 25, say.")
        self._pin = button(tr("Pin on the left"), self._toggle_pin, tip, "pin")

        self.pair = Pair(session, display)
        self._caption = label(muted=True, name="learn_caption")
        self._pictures = holding(column(self.pair, self._caption, grow=self.pair))
        for canvas in self.pair.canvases:
            actions.reset_view.triggered.connect(canvas.map.refit)
        actions.zoom_in.triggered.connect(self.pair.after.canvas.zoom_to_selection)

        self._cost, self._impostors, self._matrix = CostChart(), ImpostorChart(), MatrixChart()
        charts, steps = row(margin=6), column()
        charts.setSpacing(24)
        steps.addWidget(self._cost, 3)
        steps.addWidget(self._impostors, 2)
        charts.addLayout(steps, 1)
        charts.addWidget(self._matrix, 1)
        self._charts = holding(charts)
        self.replay = Replay(session)

        top = row(self._modes, self._legend, self._pin, grow=self._legend)
        top.setAlignment(self._legend, Qt.AlignmentFlag.AlignVCenter)
        keeping_room = self._legend.sizePolicy()
        keeping_room.setRetainSizeWhenHidden(True)
        self._legend.setSizePolicy(keeping_room)
        layout = column(top)
        for part in (self._pictures, self._charts):
            layout.addWidget(part, 1)
        layout.addWidget(self.replay)
        layout.setContentsMargins(12, 10, 12, 6)
        self.setLayout(layout)

    def showEvent(self, event: QShowEvent) -> None:
        self.session.after.watch(id(self), True)  # also while its own picture is hidden
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.after.watch(id(self), False)
        super().hideEvent(event)

    def refresh(self) -> None:
        session, view = self.session, self.session.after.view
        settings, pinned = session.document.settings, session.document.project.pinned
        metric = session.trainer.metric if settings.learned else None
        linear = metric.linear if metric else None
        offered = {
            Mode.VOLUME: Mode.VOLUME in self.pair.before.canvas.views,
            Mode.MAP: True,
            Mode.CLOSE_UP: settings.learner.has_targets and pinned is None,
            Mode.CHARTS: linear is not None,
        }
        for each, is_offered in offered.items():
            self._modes.buttons[each].setVisible(is_offered)
        mode = self._display.learn_mode if offered.get(self._display.learn_mode) else Mode.MAP
        self._modes.show_value(mode)
        self._pin.setText(tr("Unpin") if pinned else tr("Pin on the left"))

        for part in (self._pictures, self._legend, self._pin):
            part.setVisible(mode is not Mode.CHARTS)
        self._charts.setVisible(mode is Mode.CHARTS)
        self.replay.setVisible(linear is not None)
        if mode is not Mode.CHARTS:
            self.pair.show_mode(mode)
        elif linear:
            self._impostors.setVisible(settings.learner.has_targets)
            for chart in (self._cost, self._impostors):
                chart.show_steps(linear, settings, session.after.step)
            self._matrix.show_lesson(session.analyses.lesson.result)
        if view:
            has_silent_rows = view.kept_from_voting is not None and mode in (Mode.VOLUME, Mode.MAP)
            self._legend.show_classes(view.dataset, has_silent_rows)
            self._caption.setToolTip(tooltip(model_caption(view, mode)))
            show_caption(
                self._caption, view, mode, f"{about_row(view)} ·" if mode is Mode.CLOSE_UP and view.lesson else ""
            )

    def _toggle_pin(self) -> None:
        document = self.session.document
        document.attach(pinned=None if document.project.pinned else document.settings)
