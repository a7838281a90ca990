"""A desktop tool for k-nearest-neighbor classification and metric learning. docs/python.md has its interface."""

from importlib import import_module
from typing import Any

__version__ = "0.3.0"

# Imported when first asked for, since scikit-learn would slow the window's start.
_PUBLIC = {
    **dict.fromkeys(("KNNClassifier", "KNNRegressor", "LMNN", "NCA"), "knn_gui.api.estimators"),
    "load": "knn_gui.api.saved",
    "Refusal": "knn_gui.messages",
}


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_PUBLIC[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *_PUBLIC]
