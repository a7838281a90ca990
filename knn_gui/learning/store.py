"""The metrics learned from one table, kept so that going back to earlier settings needs no training."""

from dataclasses import dataclass, replace

from knn_gui.data.roles import Roles
from knn_gui.data.table import Kind
from knn_gui.learning.learners.metric import LearnedMetric
from knn_gui.learning.settings import Settings, Validation

MOST_KEPT = 24


@dataclass(frozen=True)
class Key:
    roles: Roles
    settings: Settings
    validation: Validation | None  # None for the metric of all rows
    fingerprint: str | None = None  # of the rows and classes that it was learned from

    @staticmethod
    def of(
        roles: Roles, settings: Settings, validation: Validation | None = None, fingerprint: str | None = None
    ) -> "Key":
        """Only what changes the learned metric goes into the key."""
        features = frozenset(roles.features)
        kinds = tuple(kind if at in features else Kind.NUMBER for at, kind in enumerate(roles.kinds))
        # The fingerprint tells whether `keep_codes` has changed a row.
        essential = replace(
            roles, used=features, kinds=kinds, keep_codes=False, label_guessed=False, group_guessed=False, color=None
        )
        essential = replace(essential.with_guessed_name(), picture_encoder=roles.picture_encoder or "pixels")
        return Key(essential, settings.for_training(), validation and validation.for_learning(), fingerprint)

    def on_any_rows(self) -> "Key":
        return replace(self, fingerprint=None)


@dataclass(frozen=True)
class Store:
    entries: tuple[tuple[Key, tuple[LearnedMetric, ...]], ...] = ()

    def adding(self, key: Key, metrics: tuple[LearnedMetric, ...]) -> "Store":
        others = [entry for entry in self.entries if entry[0] != key]
        return Store((*others[1 - MOST_KEPT :], (key, metrics)))

    def only(self, *keys: Key) -> "Store":
        return Store(tuple(entry for entry in self.entries if entry[0] in keys))

    def find(self, wanted: Key) -> tuple[LearnedMetric, ...] | None:
        """A key with no fingerprint finds the latest metrics for its settings, whatever rows they came from."""
        for key, metrics in reversed(self.entries):
            if wanted == (key if wanted.fingerprint else key.on_any_rows()):
                return metrics
        return None
