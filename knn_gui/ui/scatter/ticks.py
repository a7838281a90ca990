"""Names and ticks for a projection's axes, in the data's own units."""

import math

from knn_gui.data.dataset import Dataset
from knn_gui.data.table import Kind
from knn_gui.learning.view.projection import Projection
from knn_gui.ui.charts.axes import round_values
from knn_gui.ui.common.words import shortened


def axis_name(dataset: Dataset, projection: Projection, axis: int) -> str:
    return shortened(projection.axis_name(dataset, axis), 30)


def axis_makeup(dataset: Dataset, projection: Projection, axis: int) -> str:
    """The columns that weigh most in an axis that mixes them."""
    heaviest = projection.heaviest[axis] if projection.heaviest else ()
    return ", ".join(shortened(dataset.features[at].name, 24) for at in heaviest)


def axis_title(dataset: Dataset, projection: Projection, axis: int) -> str:
    return ": ".join(filter(None, [axis_name(dataset, projection, axis), axis_makeup(dataset, projection, axis)]))


def axis_ticks(
    dataset: Dataset, projection: Projection, axis: int, low: float, high: float, most: int
) -> list[tuple[float, str]]:
    feature = dataset.features[projection.features[axis]] if projection.features else None
    if feature and feature.is_category:
        names = ["?", *feature.categories]
        places = range(max(0, math.ceil(low)), min(len(names) - 1, math.floor(high)) + 1)
        return [(place, shortened(names[place], 14)) for place in places[:: 1 + len(places) // (2 * most)]]
    values = round_values(low, high, most)
    if feature and feature.kind is Kind.DATE:
        return [(value, feature.text(value)) for value in values]
    return [(value, f"{value + 0.0:.12g}") for value in values]
