"""The 3D view's box. It keeps its place and size: zooming narrows the ranges of its axes, as in any chart."""

from itertools import product

import numpy as np

from knn_gui.arrays import Floats
from knn_gui.data.dataset import Dataset
from knn_gui.learning.view.projection import Projection
from knn_gui.project.bookmark import Camera
from knn_gui.ui.scatter.ticks import axis_makeup, axis_name, axis_ticks


class Frame:
    def __init__(self, dataset: Dataset, projection: Projection, camera: Camera) -> None:
        self.count = count = projection.dimensions
        self.half = np.zeros(3)  # from the center to each wall
        self.half[:count] = projection.sides
        leeway = self.half * (1 - 1 / camera.zoom)
        self.center, self.zoom = np.clip(camera.center, -leeway, leeway), camera.zoom
        lows, highs = projection.from_box(self.center + np.outer([-1, 1], self.half) / self.zoom)
        if count == 1:
            self.half[1] = 0.12
        self.titles = [
            (axis_name(dataset, projection, axis), axis_makeup(dataset, projection, axis)) for axis in range(count)
        ]
        self.ticks: list[list[tuple[float, str]]] = [[], [], []]
        for axis, (low, high, side) in enumerate(zip(lows, highs, projection.sides, strict=False)):
            ticks = axis_ticks(dataset, projection, axis, low, high, round(2.5 + 3.5 * side))
            self.ticks[axis] = [((2 * (value - low) / (high - low) - 1) * side, text) for value, text in ticks]

    def zoomed(self, places: Floats) -> Floats:
        """From the box of all rows into this one."""
        return places if self.zoom == 1 else ((places - self.center) * self.zoom).astype(np.float32)

    def in_view(self, places: Floats) -> Floats:
        """The same, with NaN for those that the zoom leaves outside."""
        places = self.zoomed(places)
        if self.zoom > 1:
            places[(np.abs(places) > self.half + 1e-4).any(axis=1)] = np.nan
        return places

    def corners(self) -> Floats:
        return np.asarray(np.array(list(product((-1, 1), repeat=3))) * self.half)

    def grid(self, eye: Floats) -> Floats:
        """The two ends of every line, on the walls behind the points."""
        ends = []
        for wall in range(3) if self.count == 3 else (2,):
            for along, across in ((wall - 1, wall - 2), (wall - 2, wall - 1)):
                places = [-self.half[along], self.half[along], *(place for place, _ in self.ticks[along])]
                for place, side in product(places, (-1, 1)):
                    end = -np.copysign(self.half, eye)
                    end[along], end[across] = place, side * self.half[across]
                    ends.append(end)
        return np.array(ends, np.float32)

    def outline(self, azimuths: Floats, elevation: float, distance: float) -> tuple[float, float, float]:
        """How far it reaches sideways, down and up from any of these directions, per unit of focal length."""
        (x, y, z), turn, tilt = self.corners().T, np.radians(azimuths + 90)[:, None], np.radians(elevation)
        across, toward = x * np.cos(turn) - z * np.sin(turn), x * np.sin(turn) + z * np.cos(turn)
        up, depth = y * np.cos(tilt) - toward * np.sin(tilt), distance - y * np.sin(tilt) - toward * np.cos(tilt)
        return float(np.abs(across / depth).max()), float((up / depth).min()), float((up / depth).max())
