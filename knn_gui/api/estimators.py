"""scikit-learn estimators over the array cores. They leave scaling to the pipeline."""

from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from types import UnionType
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from knn_gui.arrays import Floats, Ints
from knn_gui.learning.encoders.principal import standard_units
from knn_gui.learning.learners.lmnn.fit import fit_lmnn
from knn_gui.learning.learners.metric import LinearMap
from knn_gui.learning.learners.nca.fit import fit_nca
from knn_gui.learning.metrics import METRICS
from knn_gui.learning.model.index.exact import Index
from knn_gui.learning.model.rule import Answers, Neighbors, Rule
from knn_gui.learning.settings import Settings
from knn_gui.learning.training import finish
from knn_gui.messages import Refusal

_KIND_WORDS: dict[object, str] = {
    Integral: "a whole number",
    Integral | None: "a whole number or None",
    Real: "a number",
    str: "a name",
}


class _WrongType(ValueError, TypeError):
    """All bad input here is a ValueError. scikit-learn's own checks expect a TypeError for this kind."""


@contextmanager
def _as_value_errors() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise ValueError(str(refusal.message)) from refusal
    except TypeError as fault:
        raise _WrongType(str(fault)) from fault


def _check_kind(name: str, value: object, kind: type | UnionType) -> None:
    if not isinstance(value, kind):
        raise ValueError(f"{name} must be {_KIND_WORDS[kind]}; it was {value!r}.")


class _Estimator(BaseEstimator):  # type: ignore[misc]
    _kinds: ClassVar[dict[str, type | UnionType]] = {}

    def _check_arguments(self) -> None:
        for name, kind in self._kinds.items():
            _check_kind(name, getattr(self, name), kind)

    def _check(self, X: Any, y: Any, least: int, **settings: Any) -> tuple[Floats, Any, Ints]:
        """The points, the classes, and each row's position among those."""
        with _as_value_errors():
            Settings().changed(**settings)
            X, y = validate_data(self, X, y, dtype=np.float64, ensure_min_samples=least)
            check_classification_targets(y)
            return X, *np.unique(y, return_inverse=True)

    def _queries(self, X: Any) -> Floats:
        check_is_fitted(self)
        with _as_value_errors():
            return np.asarray(validate_data(self, X, dtype=np.float64, reset=False))


class _LinearMap(ClassNamePrefixFeaturesOutMixin, TransformerMixin, _Estimator):  # type: ignore[misc]
    _kinds: ClassVar[dict[str, type | UnionType]] = {"strength": Real, "n_components": Integral | None}
    n_components: int | None
    strength: float

    def transform(self, X: Any) -> Floats:
        """Shape (rows, components). Euclidean distance between these is the learned distance."""
        return self._queries(X) @ self.components_.T

    def _learn(self, X: Any, y: Any, unit: float, **settings: Any) -> LinearMap:
        points, _, labels = self._check(X, y, 2, strength=self.strength, dims=self.n_components, **settings)
        try:
            learned = self._fit(points, labels)
        except Refusal as refusal:
            raise ValueError(f"{refusal.message} It cannot learn from 1 class.") from refusal
        self.components_: Floats = learned.mapping(self.strength, self.n_components) * unit
        self.objective_ = learned.last.objective * unit**2
        self.n_iter_ = len(learned.steps)
        self._n_features_out = len(self.components_)
        return learned

    def _fit(self, points: Floats, labels: Ints) -> LinearMap:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class LMNN(_LinearMap):
    """Large margin nearest neighbor metric learning, solved to a proven optimum.

    `n_neighbors` is the number of targets. After `fit`, `components_` is the map, `objective_` its cost, and no map
    costs less than `lower_bound_`.
    """

    _kinds: ClassVar = {"n_neighbors": Integral, "margin": Real, "push": Real, "passes": Integral, **_LinearMap._kinds}

    def __init__(
        self,
        n_neighbors: int = 3,
        *,
        margin: float = 1.0,
        push: float = 1.0,
        passes: int = 1,
        strength: float = 1.0,
        n_components: int | None = None,
    ) -> None:
        self.n_neighbors, self.margin, self.push, self.passes = n_neighbors, margin, push, passes
        self.strength, self.n_components = strength, n_components

    def fit(self, X: Any, y: Any) -> Self:
        self._check_arguments()
        settings = {"targets": self.n_neighbors, "margin": self.margin, "push": self.push, "passes": self.passes}
        learned = self._learn(X, y, abs(self.margin) ** 0.5, **settings)
        self.lower_bound_ = learned.last.bound * self.margin
        return self

    def _fit(self, points: Floats, labels: Ints) -> LinearMap:
        return finish(fit_lmnn(points, labels, self.push, self.n_neighbors, self.passes))


class NCA(_LinearMap):
    """Neighborhood components analysis with plain distances and weight decay. `components_` is the map."""

    _kinds: ClassVar = {"decay": Real, **_LinearMap._kinds}

    def __init__(self, n_components: int | None = None, *, decay: float = 1.0, strength: float = 1.0) -> None:
        self.n_components, self.decay, self.strength = n_components, decay, strength

    def fit(self, X: Any, y: Any) -> Self:
        self._check_arguments()
        self._learn(X, y, 1.0, decay=self.decay)
        return self

    def _fit(self, points: Floats, labels: Ints) -> LinearMap:
        units = np.where(np.isin(points, (0, 1)).all(axis=0), 1.0, standard_units(points))  # Flags stay 0 and 1.
        return finish(fit_nca(points / units, labels, self.decay)).in_units(units)


class KNNClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """Exact k-NN. Of equally near rows the earlier wins, and a tied vote goes to the class with the nearest row.

    `weights` is "uniform", "distance", or "soft" for exp(−distance), which belongs after NCA.
    """

    _kinds: ClassVar = {"n_neighbors": Integral, "weights": str, "metric": str, "p": Real}

    def __init__(
        self, n_neighbors: int = 3, *, weights: str = "uniform", metric: str = "minkowski", p: float = 2
    ) -> None:
        self.n_neighbors, self.weights, self.metric, self.p = n_neighbors, weights, metric, p

    def fit(self, X: Any, y: Any) -> Self:
        self._settings(self.n_neighbors)
        points, self.classes_, self._labels = self._check(X, y, 1)
        self._points, self.n_samples_fit_ = points.copy(), len(points)
        return self

    def kneighbors(self, X: Any, n_neighbors: int | None = None) -> tuple[Floats, Ints]:
        """The distances and the positions of the training rows, each of shape (rows, k), nearest first."""
        found = self._search(X, self.n_neighbors if n_neighbors is None else n_neighbors)
        return found.distances, found.rows

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the vote. A tie's winner gets a hair more, so that the largest is the prediction."""
        return self._answers(X).untied_shares()

    def predict(self, X: Any) -> Any:
        predicted = self._answers(X).predicted
        return self.classes_[predicted]

    def _answers(self, X: Any) -> Answers:
        found = self._search(X, self.n_neighbors)
        weighting = Settings(metric="nca", weights=self.weights).weighting  # Soft votes are NCA's.
        return Rule(self.n_neighbors, len(self.classes_), weighting).decide(found)

    def _settings(self, k: int) -> Settings:
        """Checked at each use, since `set_params` may have come after `fit`."""
        self._check_arguments()
        _check_kind("n_neighbors", k, Integral)
        if self.metric in METRICS and METRICS[self.metric].learned:
            raise ValueError(f"Put a learner before the classifier in a Pipeline; metric was {self.metric!r}.")
        weights = {} if self.weights == "soft" else {"weights": self.weights}
        with _as_value_errors():
            return Settings().changed(k=k, metric=self.metric, p=self.p, **weights)

    def _search(self, X: Any, k: int) -> Neighbors:
        queries, settings = self._queries(X), self._settings(k)
        if k > len(self._points):
            raise ValueError(f"n_neighbors is {k}, but n_samples = {len(self._points)}.")
        found = Index(self._points, settings.order, settings.angular).search(queries, k)
        return Neighbors(found.rows, found.distances, self._labels[found.rows])
