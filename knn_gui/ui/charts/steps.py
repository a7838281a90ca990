"""The training step by step: the cost closing on its bound, and the rows that still have an impostor."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from knn_gui.arrays import Floats
from knn_gui.language import tr
from knn_gui.learning.learners.metric import LinearMap
from knn_gui.learning.settings import Settings
from knn_gui.ui.charts.axes import Axes, Line, Scale, round_values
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

    def line(self, name: str, values: Floats, color: str, dashed: bool = False) -> Line:
        assert self.learned is not None
        return Line(name, self.learned.first_number + np.arange(len(values)), values, color, dashed)

    def plot(self, painter: QPainter, area: QRectF, up: Scale, lines: list[Line]) -> None:
        last = max(1.0, float(lines[0].xs[-1]))
        ticks = [(value, f"{value:g}") for value in round_values(0, last, 5) if value % 1 == 0]
        axes = Axes(painter, area, Scale(0, last, ticks, tr("step")), up, lines)
        if self.step is not None:
            axes.mark_x(float(lines[0].xs[min(self.step, len(lines[0].xs) - 1)]))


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
        lines = [self.line(tr("cost"), costs, theme().accent)]
        if self.settings.learner.has_targets and np.isfinite(pulls).all():
            lines.append(self.line(tr("pull"), pulls, theme().ink))
            lines.append(self.line(tr("push"), costs - pulls, blend(theme().accent, 0.45).name()))
        if self.settings.learner.has_bound:
            lines.append(self.line(tr("proven lowest"), bounds.clip(min=0), theme().muted, dashed=True))
        self.plot(painter, area, Scale.holding(max(1e-9, costs.max()), costs[-1], "{:,.6g}".format), lines)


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
            up = Scale.up_to(max(3.0, 1.08 * counts.max()), "{:,.6g}".format, most=3)
            self.plot(painter, area, up, [self.line("", counts, theme().accent)])
