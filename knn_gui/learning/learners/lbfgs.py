"""Limited-memory BFGS in compact form.

SciPy's costs more per step than our whole objective on small tables, holds Python's lock meanwhile, takes half a
second to import, and forgets its curvature pairs between calls. The solver needs none of its bounds.
Products are written with `dot`, which on arrays this small takes half the time of `@`.
"""

import math
from collections.abc import Callable

import numpy as np

from knn_gui.arrays import Floats

Objective = Callable[[Floats], tuple[float, Floats]]


class Lbfgs:
    def __init__(self, size: int, memory: int = 12) -> None:
        self._history = np.zeros((2 * memory, size))  # steps, then the changes of gradient; both are rings
        self._memory = memory
        self.forget()

    def forget(self) -> None:
        memory = self._memory
        self._history[:] = 0
        self._inverse = np.zeros((memory, memory))  # of the triangular matrix of step·change products
        self._changes = np.zeros((memory, memory))  # change·change products
        self._curvature = np.zeros(memory)
        self._scale = 0.0
        self._next = 0

    def minimize(self, objective: Objective, start: Floats, steps: int, flat: float) -> tuple[Floats, bool]:
        """Take up to `steps` steps. Also return whether it settled: ten steps gained less than the share `flat`."""
        point = start
        value, gradient = objective(point)
        values = [value]
        for _ in range(steps):
            direction = self._direction(gradient.ravel(), value).reshape(point.shape)
            slope, length = float(np.vdot(direction, gradient)), 1.0
            for _ in range(25):
                trial = point + length * direction
                trial_value, trial_gradient = objective(trial)
                if slope < 0 and trial_value <= value + 1e-4 * length * slope:
                    break
                if 0 < -slope * length < flat * abs(value):  # What is left to gain is lost in rounding.
                    return point, True
                excess = trial_value - value - length * slope
                length *= min(0.5, max(0.1, -slope * length / (2 * excess))) if excess > 0 else 0.1
            else:
                self.forget()
                return point, True
            self._remember((trial - point).ravel(), (trial_gradient - gradient).ravel())
            point, value, gradient = trial, trial_value, trial_gradient
            values.append(value)
            if len(values) > 10 and values[-11] - value <= flat * abs(value):
                return point, True
        return point, False

    def _direction(self, gradient: Floats, value: float) -> Floats:
        if not self._scale:
            return -gradient * (0.1 * value / max(float(gradient @ gradient), 1e-300))
        memory, along = self._memory, self._history.dot(gradient)
        inner = self._inverse.dot(along[:memory])
        outer = (self._scale * (along[memory:] - self._changes.dot(inner)) - self._curvature * inner).dot(self._inverse)
        direction: Floats = np.concatenate([outer, self._scale * inner]).dot(self._history)
        return direction - self._scale * gradient

    def _remember(self, step: Floats, change: Floats) -> None:
        curvature, size = float(step.dot(change)), float(change.dot(change))
        if curvature <= 1e-10 * math.sqrt(size * step.dot(step)):
            self._scale *= 2  # The slope did not flatten, so the step could have been longer.
            return
        slot, self._next = self._next, (self._next + 1) % self._memory
        self._history[slot], self._history[self._memory + slot] = step, change
        along = self._history.dot(change)
        self._inverse[slot, :] = self._inverse[:, slot] = 0
        self._inverse[:, slot] = self._inverse.dot(along[: self._memory]) / -curvature
        self._inverse[slot, slot] = 1 / curvature
        self._changes[slot, :] = self._changes[:, slot] = along[self._memory :]
        self._curvature[slot], self._scale = curvature, curvature / size
