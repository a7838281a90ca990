"""Released names that now serve every learner, from `knn_gui.learning.store`."""

from knn_gui.learning.store import MOST_KEPT, Key, Store

__all__ = ["MOST_KEPT", "Key", "Store"]
