"""Where the selected row, and the ball that holds its neighbors, are in a picture of all rows."""

from dataclasses import dataclass, replace

import numpy as np

from knn_gui.arrays import Floats
from knn_gui.learning.inspection.case import row_behind
from knn_gui.learning.inspection.explanation import Explanation
from knn_gui.learning.model.search import Search
from knn_gui.learning.view.ball import Ball, cone, norm_ball
from knn_gui.learning.view.projection import AxisKind, Projection
from knn_gui.learning.view.scene import Scene, way_back

MOST_STRETCH = 2


@dataclass(frozen=True, eq=False)
class Place:
    at: Floats
    ball: Ball | None


def place_in(scene: Scene, projection: Projection, explanation: Explanation) -> Place:
    """The picture is of the model of all rows. The ball is that of the model that voted, which may be a fold's."""
    case, drawn = explanation.case, scene.search
    own = row_behind(case.subject)
    at = projection.place(
        scene.fitted.filled(drawn.encoder.queries(case.values[None]), None if own is None else np.array([own]))[0]
    )
    search, point = case.search, case.point[0]
    seen = projection if search is drawn else _for_other_scaling(projection, drawn, search)
    back = way_back(search, seen) if seen else None
    # Where gaps are left out of the distance, no ball around the point's place holds just its neighbors.
    if seen is None or back is None or np.isnan(point).any():
        return Place(at, None)
    # In the learned space a ball should be round. Under a fold's metric that is much unlike it, it would be a needle.
    if projection.kind is AxisKind.LEARNED and search is not drawn and np.linalg.cond(back) > MOST_STRETCH:
        return Place(at, None)
    neighbors = search.points_of(explanation.neighbors)
    if search.distance.angular:
        ball, center = cone(point, neighbors), seen.offset
    else:
        ball, center = norm_ball(search.distance.mapped(neighbors - point), search.distance.p), seen.place(point)
    return Place(at, ball and ball.mapped(back, center))


def _for_other_scaling(projection: Projection, drawn: Search, search: Search) -> Projection | None:
    """The same picture from the points of another model. None unless those are the drawn ones, scaled anew."""
    ours, theirs = drawn.encoder, search.encoder
    is_same_layout = np.array_equal(ours.feature, theirs.feature) and np.array_equal(ours.category, theirs.category)
    is_plain = ours.ramps is None and not ours.expanded and projection.lift is None
    # Cut to fewer dimensions, two learned maps keep different ones.
    is_whole = search.distance.transform is None or len(search.distance.transform) == len(theirs)
    if not (is_same_layout and is_plain and is_whole):
        return None
    matrix = (theirs.scale / ours.scale)[:, None] * projection.matrix
    return replace(projection, matrix=matrix, offset=projection.place((theirs.offset - ours.offset) / ours.scale))
