"""scikit-learn estimators over the array cores. They leave scaling to the pipeline."""

from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from types import UnionType
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    RegressorMixin,
    TransformerMixin,
)
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from knn_gui.arrays import Floats, Ints
from knn_gui.learning.encoders.principal import standard_units
from knn_gui.learning.learners.lmnn.fit import fit_lmnn
from knn_gui.learning.learners.metric import LinearMap
from knn_gui.learning.learners.nca.fit import fit_nca
from knn_gui.learning.metrics import METRICS
from knn_gui.learning.model.adjustment import Appraiser, choose_terms
from knn_gui.learning.model.index.exact import Index
from knn_gui.learning.model.rule import Answers, MeanRule, Neighbors, Rule, Weighting
from knn_gui.learning.settings import Settings
from knn_gui.learning.training import finish
from knn_gui.messages import Refusal

_KIND_WORDS: dict[object, str] = {
    Integral: "a whole number",
    Integral | None: "a whole number or None",
    Real: "a number",
    str: "a name",
    bool | np.bool_: "True or False",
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


class _Neighbors(_Estimator):
    """Exact k-NN. Of equally near rows the earlier wins."""

    _kinds: ClassVar[dict[str, type | UnionType]] = {"n_neighbors": Integral, "weights": str, "metric": str, "p": Real}
    n_neighbors: int
    weights: str
    metric: str
    p: float

    def kneighbors(self, X: Any, n_neighbors: int | None = None) -> tuple[Floats, Ints]:
        """The distances and the positions of the training rows, each of shape (rows, k), nearest first."""
        found = self._search(self._queries(X), self.n_neighbors if n_neighbors is None else n_neighbors)
        return found.distances, found.rows

    def _keep(self, points: Floats, labels: Ints) -> None:
        self._points, self._labels, self.n_samples_fit_ = points.copy(), labels, len(points)

    @property
    def _weighting(self) -> Weighting:
        return Settings(metric="nca", weights=self.weights).weighting  # Soft votes are NCA's.

    def _settings(self, k: int) -> Settings:
        """Checked at each use, since `set_params` may have come after `fit`."""
        self._check_arguments()
        _check_kind("n_neighbors", k, Integral)
        if self.metric in METRICS and METRICS[self.metric].learned:
            raise ValueError(f"Put a learner before this estimator in a Pipeline; metric was {self.metric!r}.")
        weights = {} if self.weights == "soft" else {"weights": self.weights}
        with _as_value_errors():
            return Settings().changed(k=k, metric=self.metric, p=self.p, **weights)

    def _search(self, queries: Floats, k: int) -> Neighbors:
        settings = self._settings(k)
        if k > len(self._points):
            raise ValueError(f"n_neighbors is {k}, but n_samples = {len(self._points)}.")
        found = Index(self._points, settings.order, settings.angular).search(queries, k)
        return Neighbors(found.rows, found.distances, self._labels[found.rows])


class KNNClassifier(ClassifierMixin, _Neighbors):  # type: ignore[misc]
    """Exact k-NN. Of equally near rows the earlier wins, and a tied vote goes to the class with the nearest row.

    `weights` is "uniform", "distance", or "soft" for exp(−distance), which belongs after NCA.
    """

    def __init__(
        self, n_neighbors: int = 3, *, weights: str = "uniform", metric: str = "minkowski", p: float = 2
    ) -> None:
        self.n_neighbors, self.weights, self.metric, self.p = n_neighbors, weights, metric, p

    def fit(self, X: Any, y: Any) -> Self:
        self._settings(self.n_neighbors)
        points, self.classes_, labels = self._check(X, y, 1)
        self._keep(points, labels)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the vote. A tie's winner gets a hair more, so that the largest is the prediction."""
        return self._answers(X).untied_shares()

    def predict(self, X: Any) -> Any:
        predicted = self._answers(X).predicted
        return self.classes_[predicted]

    def _answers(self, X: Any) -> Answers:
        found = self._search(self._queries(X), self.n_neighbors)
        return Rule(self.n_neighbors, len(self.classes_), self._weighting).decide(found)


class KNNRegressor(RegressorMixin, _Neighbors):  # type: ignore[misc]
    """The weighted mean of the nearest rows' numbers. The other arguments are those of `KNNClassifier`.

    With `adjust`, an additive model first corrects each of those numbers for how its row differs from the query.
    """

    _kinds: ClassVar = {**_Neighbors._kinds, "adjust": bool | np.bool_}

    def __init__(
        self,
        n_neighbors: int = 3,
        *,
        weights: str = "uniform",
        metric: str = "minkowski",
        p: float = 2,
        adjust: bool = True,
    ) -> None:
        self.n_neighbors, self.weights, self.metric, self.p, self.adjust = n_neighbors, weights, metric, p, adjust

    def fit(self, X: Any, y: Any) -> Self:
        self._settings(self.n_neighbors)
        with _as_value_errors():
            points, numbers = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        self._keep(points, np.zeros(len(points), np.int16))
        numbers, rows, columns = np.array(numbers, float), np.arange(len(points)), list(self._points.T)
        terms = choose_terms(columns, range(len(columns)), (), rows) if self.adjust else []
        self._appraiser = Appraiser.fit(columns, terms, numbers, rows)
        return self

    def predict(self, X: Any) -> Floats:
        queries = self._queries(X)
        found = self._search(queries, self.n_neighbors)
        return MeanRule(self.n_neighbors, 0, self._weighting).decide(self._appraiser.appraise(found, queries)).predicted
