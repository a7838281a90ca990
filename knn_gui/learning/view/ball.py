"""The ball that just holds a point's k neighbors, in a metric space of up to three dimensions.

Its vertices lie on the true surface, and some lie straight behind the neighbors. Being convex, the drawn shape
therefore holds every neighbor and no other training row.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from knn_gui.arrays import Floats, Ints
from knn_gui.learning.model.distances import norm

_TURN = np.linspace(0, 2 * np.pi, 97)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


@dataclass(frozen=True, eq=False)
class Ball:
    vertices: Floats  # in order around the outline, in two dimensions
    faces: Ints  # triangles; only in three dimensions
    lines: Floats  # shape (segments, 2, dimensions)

    def mapped(self, matrix: Floats, offset: Floats) -> "Ball":
        return Ball(self.vertices @ matrix + offset, self.faces, self.lines @ matrix + offset)


def norm_ball(steps: Floats, p: float) -> Ball | None:
    """Around the origin. `steps` lead from the point to each of its neighbors."""
    lengths = norm(steps, p)
    if not lengths.any():
        return None

    def on_surface(directions: Floats) -> Floats:
        return np.asarray(directions / norm(directions, p)[..., None] * lengths.max())

    dimensions = steps.shape[1]
    if dimensions < 3:
        directions = _CIRCLE if dimensions == 2 else np.array([[-1.0], [1.0]])
        return _outline(on_surface(np.vstack([directions, steps[lengths > 0]])), np.zeros(dimensions))
    # Seen from its center, a cube's grid passes through the edges of both the cube and the octahedron.
    grid = np.array(list(product(np.linspace(-1, 1, 13), repeat=3)))
    vertices = on_surface(np.vstack([grid[np.abs(grid).max(axis=1) == 1], steps[lengths > 0]]))
    if p <= 2:
        curves = [np.insert(_CIRCLE, axis, 0.0, axis=1) for axis in range(3)]
    else:
        corners = product(range(3), product((-1.0, 1.0), repeat=2))
        curves = [np.insert(np.tile(corner, (13, 1)), axis, np.linspace(-1, 1, 13), axis=1) for axis, corner in corners]
    return _solid(vertices, [on_surface(curve) for curve in curves])


def cone(point: Floats, neighbors: Floats) -> Ball | None:
    """For cosine distance, with its tip at the origin. None if it is a line, or wider than a half-space."""
    lengths = norm(np.vstack([point, neighbors]), 2)
    if len(point) == 1 or not lengths.all():
        return None
    axis, rays, reach = point / lengths[0], neighbors / lengths[1:, None], 1.15 * lengths.max()
    angle = 2 * np.arcsin(min(1.0, norm(rays - axis, 2).max() / 2))
    if not 1e-6 < angle < np.pi / 2 - 1e-6:
        return None
    across = np.linalg.svd(axis[None])[2][1:]
    around = _CIRCLE @ across if len(point) == 3 else np.vstack([across, -across])
    rings = [reach * (np.cos(part) * axis + np.sin(part) * around) for part in np.linspace(angle, 0, 8, endpoint=False)]
    vertices = np.vstack([np.zeros(len(point)), *rings, reach * axis, reach * rays])
    if len(point) == 2:
        return _outline(vertices, reach * axis / 2)
    return _solid(vertices, [rings[0], *(np.vstack([np.zeros(3), rim]) for rim in rings[0][:-1:12])])


def _outline(vertices: Floats, inside: Floats) -> Ball:
    offsets = vertices - inside
    ordered = vertices[np.argsort(np.arctan2(offsets[:, -1], offsets[:, 0]))]
    return Ball(ordered, np.empty((0, 3), np.intp), np.stack([ordered, np.roll(ordered, -1, axis=0)], axis=1))


def _solid(vertices: Floats, curves: list[Floats]) -> Ball:
    from scipy.spatial import ConvexHull

    faces = ConvexHull(vertices / np.abs(vertices).max(), qhull_options="QJ").simplices
    return Ball(vertices, faces, np.concatenate([np.stack([curve[:-1], curve[1:]], axis=1) for curve in curves]))
