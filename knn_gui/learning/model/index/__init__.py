"""Exact nearest-neighbor search. A fast nominator proposes candidates, and one exact formula ranks them."""

from knn_gui.learning.model.index.exact import Index, Neighbors

__all__ = ["Index", "Neighbors"]
