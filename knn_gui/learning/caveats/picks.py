"""Choices that were made by looking at the tested rows, and so flatter the score for as long as they stand."""

from dataclasses import dataclass
from enum import StrEnum

from knn_gui.data.dataset import Dataset
from knn_gui.learning.settings import Settings, Validation
from knn_gui.messages import Code, Message

NEAR_K = 1.5


class Picked(StrEnum):
    SETTINGS = "settings"  # from Compare's ranking
    K = "k"  # from the curve of error against k
    COST = "cost"  # by dragging along a curve
    FEATURES = "features"  # by their importance


_WARNINGS = {
    Picked.SETTINGS: Code.PICKED_SETTINGS,
    Picked.K: Code.PICKED_K,
    Picked.COST: Code.PICKED_COST,
    Picked.FEATURES: Code.PICKED_FEATURES,
}


@dataclass(frozen=True)
class Pick:
    what: Picked
    settings: Settings  # as they stood once it was made
    features: tuple[int, ...]  # likewise
    on_second_file: bool  # rather than on the table's own rows

    @staticmethod
    def of(what: Picked, dataset: Dataset, settings: Settings, validation: Validation) -> "Pick":
        return Pick(what, settings, tuple(dataset.roles.features), validation.kind == "file")

    def stands(self, dataset: Dataset, settings: Settings, validation: Validation) -> bool:
        now = Pick.of(self.what, dataset, settings, validation)
        # A k close to Compare's, or another cost, still rides on the luck of its pick.
        is_near = self.what is not Picked.SETTINGS or 1 / NEAR_K <= settings.k / self.settings.k <= NEAR_K
        is_same_test = now.on_second_file == self.on_second_file
        is_among_more = self.what is Picked.COST and not set(self.settings.costs).isdisjoint(settings.costs)
        return is_near and (is_among_more or now._choice() == self._choice()) and is_same_test

    def _choice(self) -> object:
        return {
            Picked.SETTINGS: self.settings.for_search(),
            Picked.K: self.settings.k,
            Picked.COST: self.settings.costs,
            Picked.FEATURES: self.features,
        }[self.what]

    def warning(self) -> Message:
        return _WARNINGS[self.what]()
