"""Names and ticks for a projection's axes, in the data's own units."""

import math

from knn_gui.data.dataset import Dataset
from knn_gui.data.table import Kind
from knn_gui.language import tr
from knn_gui.learning.view.projection import Projection, Space
from knn_gui.ui.common.words import shortened


def axis_name(dataset: Dataset, projection: Projection, axis: int) -> str:
    if projection.space is Space.FEATURES:
        return shortened(dataset.features[projection.features[axis]].name, 30)
    if projection.space is Space.LEARNED:
        return tr("Learned {number}", number=axis + 1)
    return tr("Component {number}", number=axis + 1)


def axis_ticks(
    dataset: Dataset, projection: Projection, axis: int, low: float, high: float, most: int
) -> list[tuple[float, str]]:
    feature = dataset.features[projection.features[axis]] if projection.features else None
    if feature and feature.is_category:
        names = ["?", *feature.categories]
        places = range(max(0, math.ceil(low)), min(len(names) - 1, math.floor(high)) + 1)
        return [(place, shortened(names[place], 14)) for place in places[:: 1 + len(places) // (2 * most)]]
    if not 1e-300 < high - low < math.inf:
        return []
    power = math.floor(math.log10((high - low) / most))
    step = next(size * 10.0**power for size in (1, 2, 5, 10, 20) if (high - low) / (size * 10.0**power) <= most)
    values = [number * step for number in range(math.ceil(low / step), math.floor(high / step) + 1)][: most + 1]
    if feature and feature.kind is Kind.DATE:
        return [(value, feature.text(value)) for value in values]
    digits = max(6, math.ceil(math.log10(max(abs(low), abs(high)))) - power)
    return [(value, f"{value:.{min(digits, 15)}g}") for value in values]
