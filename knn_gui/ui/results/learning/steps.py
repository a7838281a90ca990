"""The training step by step: the objective closing on its bound, the impostors, and a way back through them."""

import math

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from knn_gui.arrays import Ints
from knn_gui.language import tr
from knn_gui.learning.lmnn.learned import Learned
from knn_gui.session import Session
from knn_gui.ui.common.layouts import column, row
from knn_gui.ui.common.panel import Panel
from knn_gui.ui.common.playback import PlayButton
from knn_gui.ui.common.plot import Plot
from knn_gui.ui.common.theme import theme
from knn_gui.ui.common.widgets import described, label
from knn_gui.ui.common.words import at_most

SECONDS_PER_STEP, LONGEST_REPLAY = 0.7, 20.0


class Scrubber(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.viewer.changed, session.trainer.changed)
        tip = tr("Go back to an earlier step. The scatter follows; the score stays that of the finished metric.")
        self._slider = described(QSlider(Qt.Orientation.Horizontal), tr("Training step"), tip, "step")
        self._slider.setPageStep(1)
        self._slider.valueChanged.connect(self._scrub)
        self.play = PlayButton(tr("Replay the training"), self._seconds, self._ready, "replay")
        self.play.reached.connect(self._reach)
        self._place = label(wrap=False)
        self.setLayout(row(self.play, self._slider, self._place, grow=self._slider))

    def refresh(self) -> None:
        metric, step = self.session.trainer.metric, self.session.viewer.step
        self.setEnabled(metric is not None and not self.session.trainer.lane.busy)
        if metric:
            last = len(metric.history) - 1
            step = last if step is None else min(step, last)
            with QSignalBlocker(self._slider):
                self._slider.setRange(0, last)
                self._slider.setValue(step)
            first = metric.first_number
            self._place.setText(tr("Step {step} of {steps}", step=first + step, steps=first + last))

    def _seconds(self) -> float:
        return min(LONGEST_REPLAY, SECONDS_PER_STEP * (self._slider.maximum() + 1))

    def _ready(self) -> bool:
        return not self.session.viewer.lane.busy

    def _reach(self, share: float) -> None:
        self._slider.setValue(math.floor(share * self._slider.maximum()))

    def _scrub(self, step: int) -> None:
        self.session.viewer.scrub(None if step == self._slider.maximum() else step)


class ObjectivePlot(Plot):
    def __init__(self) -> None:
        super().__init__(tr("Objective and bound"), tr("Step"), tr("Cost (log scale)"), "objective")
        self.add_key()

    def show_steps(self, metric: Learned, margin: float, step: int) -> None:
        self.plotItem.clear()
        history = metric.history
        objectives, bounds = (
            np.array([getattr(each, name) for each in history]) * margin for name in ("objective", "bound")
        )
        # A bound far under the optimum says nothing, and would flatten the rest of the picture.
        floor = max(objectives.min(), 1e-300) / 8
        low, high = math.log10(max(floor, bounds.min())) - 0.05, math.log10(max(objectives.max(), floor)) + 0.08
        passes = np.array([each.pass_number for each in history])
        joined = np.r_[passes[1:] == passes[:-1], False]
        for values, color, name in (
            (objectives, theme().learned, tr("Objective")),
            (bounds, theme().good, tr("Proven lower bound")),
        ):
            self.line(_numbers(metric), np.log10(np.maximum(values, floor / 100)), color, name, connect=joined)
        sizes = (1, 2, 5) if high - low < 2.2 else (1,)
        powers = range(math.floor(low), math.ceil(high) + 1, 1 + int((high - low) // 6))
        ticks = [(math.log10(size) + power, f"{size * 10.0**power:,.7g}") for power in powers for size in sizes]
        self.getAxis("left").setTicks([ticks])
        _frame_steps(self, metric, step, (low, high))


class StepsPage(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.viewer.changed, session.trainer.changed)
        self._objective = ObjectivePlot()
        self._impostors = Plot(tr("Impostors by step"), tr("Step"), tr("Impostors"), "impostors")
        self._impostors.add_key()
        self._figures = label()
        self._figures.setObjectName("step_figures")
        plots = row(self._objective, self._impostors)
        plots.setStretch(0, 3)
        plots.setStretch(1, 2)
        self.setLayout(column(plots, self._figures, grow=plots))

    def refresh(self) -> None:
        metric, margin = self.session.trainer.metric, self.session.document.state.settings.margin
        if metric is None:
            return
        history, step = metric.history, self.session.viewer.step
        step = len(history) - 1 if step is None else min(step, len(history) - 1)
        self._objective.show_steps(metric, margin, step)
        counts = np.array([each.impostors for each in history], float)
        self._impostors.plotItem.clear()
        self._impostors.line(_numbers(metric), counts, theme().bad, tr("Pairs of a row and an impostor"))
        self._impostors.whole_ticks(0, max(1, int(counts.max())), "left", most=5)
        _frame_steps(self._impostors, metric, step, (0, 1.08 * max(1, counts.max())))
        shown = history[step]
        figures = {"objective": shown.objective * margin, "bound": shown.bound * margin, "impostors": shown.impostors}
        if shown is metric.before:
            text = tr(
                "Before (Euclidean, at the learned size): objective {objective:,.6g}, impostors {impostors:,}.",
                **figures,
            )
        else:
            text = tr(
                "Objective {objective:,.6g}. No metric can go below {bound:,.6g}: a gap of {gap}."
                " Impostors: {impostors:,}.",
                gap=at_most(shown.gap),
                **figures,
            )
        passes = (
            tr("Pass {number}, with its own targets.", number=shown.pass_number) + " "
            if metric.last.pass_number > 1
            else ""
        )
        self._figures.setText(passes + text)


def _numbers(metric: Learned) -> Ints:
    return metric.first_number + np.arange(len(metric.history))


def _frame_steps(plot: Plot, metric: Learned, step: int, up: tuple[float, float]) -> None:
    last = max(1, int(_numbers(metric)[-1]))
    plot.mark_x(metric.first_number + step)
    plot.whole_ticks(0, last)
    plot.box.setRange(xRange=(-0.01 * last, last * 1.01), yRange=up, padding=0.01)
