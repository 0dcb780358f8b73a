"""The two estimators: store the rows, search them, vote."""

from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

POWERS = {"uniform": 0, "distance": 1, "distance_squared": 2}
ORDERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}


class _Neighbors(BaseEstimator):
    _outcome: str

    def __init__(
        self,
        n_neighbors: int = 5,
        weights: str = "uniform",
        metric: Any = "euclidean",
        p: float = 2,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.metric = metric
        self.p = p

    def _store(self, X: Any, y: Any) -> np.ndarray:
        if self.weights not in POWERS:
            raise ValueError(f"weights must be one of {list(POWERS)}, not {self.weights!r}.")
        self._X, self._y = validate_data(self, X, y, dtype=np.float64, order="C", copy=True)
        self.n_samples_fit_ = len(self._X)
        return self._y

    def _distances(self, x: np.ndarray) -> np.ndarray:
        if callable(self.metric) or self.metric == "cosine":
            return cdist([x], self._X, self.metric)[0]
        order = self.p if self.metric == "minkowski" else ORDERS[self.metric]
        return np.linalg.norm(self._X - x, ord=order, axis=1)

    def kneighbors(self, X: Any, n_neighbors: Any = None, return_distance: bool = True) -> Any:
        """Return the distances to each query's neighbours, then their row numbers."""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        k = self.n_neighbors if n_neighbors is None else n_neighbors
        if isinstance(k, bool) or not isinstance(k, Integral) or not 0 < int(k) <= len(self._X):
            raise ValueError(f"n_neighbors must be a whole number from 1 to {len(self._X)}.")
        distances, rows = np.empty((len(X), k)), np.empty((len(X), k), dtype=np.intp)
        for i, x in enumerate(X):
            everything = self._distances(x)
            rows[i] = np.argsort(everything, kind="stable")[:k]
            distances[i] = everything[rows[i]]
        return (distances, rows) if return_distance else rows

    def _weigh(self, distances: np.ndarray) -> np.ndarray:
        if self.weights == "uniform":
            return np.ones_like(distances)
        with np.errstate(divide="ignore"):
            weights = 1 / distances ** POWERS[self.weights]
        return np.where(distances[:, :1] == 0, distances == 0, weights)

    def explain(self, x: Any) -> pd.DataFrame:
        """Tabulate the neighbours behind one prediction."""
        if isinstance(x, pd.Series):
            x = x.to_frame().T
        distances, rows = self.kneighbors(x if np.ndim(x) == 2 else [x])
        table = {"row": rows[0], "distance": distances[0], "weight": self._weigh(distances)[0]}
        return pd.DataFrame(table | {self._outcome: self._y[rows[0]]})


class KNNClassifier(ClassifierMixin, _Neighbors):
    """Predict the label that wins the vote of the nearest training rows."""

    _outcome = "label"

    def fit(self, X: Any, y: Any) -> Self:
        y = self._store(X, y)
        check_classification_targets(y)
        self.classes_, self._codes = np.unique(y, return_inverse=True)
        return self

    def _votes(self, distances: np.ndarray, rows: np.ndarray) -> np.ndarray:
        votes = np.zeros((len(rows), len(self.classes_)))
        np.add.at(votes, (np.arange(len(rows))[:, None], self._codes[rows]), self._weigh(distances))
        return votes

    def _decide(self, distances: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return self.classes_[self._votes(distances, rows).argmax(axis=1)]

    def predict_proba(self, X: Any) -> np.ndarray:
        votes = self._votes(*self.kneighbors(X))
        return votes / votes.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> np.ndarray:
        return self._decide(*self.kneighbors(X))


class KNNRegressor(RegressorMixin, _Neighbors):
    """Predict the weighted mean of the nearest training rows' targets."""

    _outcome = "target"

    def fit(self, X: Any, y: Any) -> Self:
        self._y = self._store(X, y).astype(float)
        return self

    def _decide(self, distances: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return np.average(self._y[rows], weights=self._weigh(distances), axis=1)

    def predict(self, X: Any) -> np.ndarray:
        return self._decide(*self.kneighbors(X))
