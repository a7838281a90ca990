"""From values in the data's own units to the scaled points that distances are measured between."""

from dataclasses import dataclass

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks
from knn_gui.data.dataset import Dataset
from knn_gui.messages import Code, Refusal
from knn_gui.work import UNWATCHED, Work


@dataclass(frozen=True, eq=False)
class Encoder:
    """Each array has one entry per coordinate: a numeric feature, or one value of a category."""

    feature: Ints
    category: Ints  # -1 for a number
    median: Floats
    offset: Floats
    scale: Floats

    def __len__(self) -> int:
        return len(self.feature)

    def encode(self, values: Floats) -> Floats:
        points = np.ascontiguousarray(values[:, self.feature])
        if (self.category >= 0).any():
            points = np.where(self.category < 0, points, points == self.category)
        np.copyto(points, self.median, where=np.isnan(points))
        points -= self.offset
        points /= self.scale
        return points

    def points(self, dataset: Dataset, rows: Ints, work: Work = UNWATCHED) -> Floats:
        points = np.empty((len(rows), len(self)))
        for block in blocks(len(rows), 400_000 // max(len(self), len(dataset.features))):
            work.check()
            points[block] = self.encode(dataset.values(rows[block]))
        return points

    def names(self, dataset: Dataset) -> list[str]:
        features = (dataset.features[at] for at in self.feature)
        pairs = zip(features, self.category, strict=True)
        return [
            f"{feature.name} = {feature.categories[code]}" if code >= 0 else feature.name for feature, code in pairs
        ]

    def per_feature(self, amounts: Floats, dataset: Dataset) -> Floats:
        """Add up an amount per coordinate into an amount per feature."""
        return np.bincount(self.feature, amounts, len(dataset.features)).astype(float)


def fit_encoder(dataset: Dataset, rows: Ints, scaling: str, work: Work = UNWATCHED) -> Encoder:
    """Everything is learned from `rows` alone. A coordinate that is constant on them is dropped."""
    coordinates: list[tuple[int, int, float, float, float]] = []
    for at, feature in enumerate(dataset.features):
        work.check()
        values = feature.values[rows]
        known = values[~np.isnan(values)]
        if feature.is_category:
            counts = np.bincount(known.astype(np.intp))
            coordinates += [(at, int(code), 0, 0, 1) for code in np.flatnonzero((counts > 0) & (counts < len(rows)))]
        elif len(known) and (low := known.min()) < (high := known.max()):
            known.sort()
            median = (known[(len(known) - 1) // 2] + known[len(known) // 2]) / 2
            offset, scale = (0.0, 1.0) if scaling == "none" else (low, high - low)
            if scaling == "standard":
                # Taken on a 0-to-1 scale, so that neither tiny units nor a large offset can spoil the deviation.
                unit = (np.where(np.isnan(values), median, values) - low) / scale
                offset, scale = low + unit.mean() * scale, unit.std() * scale
            coordinates.append((at, -1, median, offset, scale))
    if not coordinates:
        raise Refusal(Code.ALL_CONSTANT())
    table = np.array(coordinates).T
    return Encoder(table[0].astype(np.intp), table[1].astype(np.intp), table[2], table[3], table[4])
