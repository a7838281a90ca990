"""The training step by step: the cost closing on its bound, and the rows that still have an impostor."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from knn_gui.arrays import Floats
from knn_gui.language import tr
from knn_gui.learning.learners.metric import LinearMap
from knn_gui.learning.settings import Settings
from knn_gui.ui.charts.axes import Axes, Scale, round_values
from knn_gui.ui.charts.figure import Figure
from knn_gui.ui.common.theme import blend, theme
from knn_gui.ui.common.words import tooltip


class _StepChart(Figure):
    def __init__(self, title: str, object_name: str) -> None:
        super().__init__(title, object_name)
        self.learned: LinearMap | None = None
        self.settings = Settings()
        self.step: int | None = None

    def show_steps(self, metric: LinearMap, settings: Settings, step: int | None) -> None:
        self.learned, self.settings, self.step = metric, settings, step
        self.update()

    def values(self, name: str) -> Floats:
        """NaN where an older project did not keep it."""
        assert self.learned is not None
        return np.array([getattr(step, name) for step in self.learned.history], float)

    def axes(self, painter: QPainter, area: QRectF, highest: float) -> tuple[Axes, Floats]:
        assert self.learned is not None
        numbers = self.learned.first_number + np.arange(len(self.learned.history), dtype=float)
        last = max(1.0, numbers[-1])
        across = Scale(
            0, last, [(value, f"{value:g}") for value in round_values(0, last, 4) if value % 1 == 0], tr("step")
        )
        axes = Axes(painter, area, across, Scale.up_to(highest, "{:,.6g}".format, most=3))
        if self.step is not None:
            axes.mark_x(self.learned.first_number + self.step)
        return axes, numbers


class CostChart(_StepChart):
    def __init__(self) -> None:
        super().__init__(tr("Cost = pull + push"), "objective")

    def show_steps(self, metric: LinearMap, settings: Settings, step: int | None) -> None:
        if settings.learner.has_targets:
            self.title, self.subtitle = tr("Cost = pull + push"), "Σ d(i,j) + c Σ [m + d(i,j) − d(i,l)]₊"
            tip = tr(
                "d is the squared distance from a row i to a target j or to a row l of another class;"
                " m is the margin, and c is Push."
            )
        else:
            self.title, self.subtitle, tip = tr("Cost"), "", tr(settings.learner.purpose)
        self.setToolTip(tooltip(tip))
        super().show_steps(metric, settings, step)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if self.learned is None:
            return
        costs, pulls, bounds = (
            self.values(name) * self.settings.squared_unit for name in ("objective", "pull", "bound")
        )
        # The first steps can cost many times the optimum, which would flatten the rest.
        axes, steps = self.axes(painter, area, max(1e-9, 1.08 * min(costs.max(), 2.5 * costs[-1])))
        lines = [(costs, tr("cost"), theme().accent, False, 0.3)]
        if self.settings.learner.has_bound:
            lines.append((bounds, tr("proven lowest"), theme().muted, True, 0.75))
        if self.settings.learner.has_targets and np.isfinite(pulls).all():
            lines += [
                (pulls, tr("pull"), theme().ink, False, 0.45),
                (costs - pulls, tr("push"), blend(theme().accent, 0.55).name(), False, 0.8),
            ]
        drawn = [axes.line(steps, values, color, dashed) for values, _, color, dashed, _ in lines]
        for places, (_, name, color, dashed, along) in zip(drawn, lines, strict=True):
            axes.name(places, name, color, along, above=not dashed and name != tr("push"))


class ImpostorChart(_StepChart):
    def __init__(self) -> None:
        super().__init__(tr("Rows with an impostor"), "impostors")
        self.setToolTip(tooltip(tr("An impostor is a row of another class inside a row's margin.")))

    def show_steps(self, metric: LinearMap, settings: Settings, step: int | None) -> None:
        first, shown = (
            metric.history[0].crowded_rows,
            (metric if step is None else metric.up_to(step)).last.crowded_rows,
        )
        if first is None or shown is None:
            self.subtitle = tr("Train again to count them.")
        else:
            self.subtitle = tr("{before:,} → {after:,} of {count:,}", before=first, after=shown, count=len(metric.rows))
        super().show_steps(metric, settings, step)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if self.learned is not None and np.isfinite(counts := self.values("crowded_rows")).all():
            axes, steps = self.axes(painter, area, max(3.0, 1.08 * counts.max()))
            axes.line(steps, counts, theme().accent)
