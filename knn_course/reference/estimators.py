"""The two estimators. They store and search alike, and differ only in their vote."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import validate_data

from . import validation
from .search import Index
from .voting import Ballots


class KNNBase(BaseEstimator):
    """Everything but the vote."""

    _outcome: str  # What `explain` calls the values of y.

    def __init__(
        self,
        n_neighbors: int = 5,
        weights: str = "uniform",
        metric: str | Callable[[np.ndarray, np.ndarray], float] = "euclidean",
        p: float = 2,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.metric = metric
        self.p = p

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store the training rows. There is nothing to learn: the work comes with the queries.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            A table of more than 250,000 numbers may be used where it is, without a copy. Fit
            again if you change it.
        y : array-like of shape (n_samples,)

        Returns
        -------
        self
        """
        validation.check_k(self.n_neighbors)
        validation.check_weights(self.weights)
        metric = validation.check_metric(self.metric, self.p)
        table = validation.check_table(X)
        self._store_y(validation.check_y(y, len(table)))
        self._match_columns(X, table, reset=True)
        # A table stored by columns, as a DataFrame is, is worth a larger copy: rows read faster.
        copy = table.size <= (250_000 if table.flags.c_contiguous else 20_000_000)
        self._index = Index(table.copy() if copy else table, metric)
        self.n_samples_fit_ = len(table)
        return self

    def kneighbors(
        self,
        X: ArrayLike | None = None,
        n_neighbors: int | None = None,
        return_distance: bool = True,
    ) -> Any:
        """Find each query's nearest training rows: nearest first, equal distances in row order.

        Parameters
        ----------
        X : array-like of shape (n_queries, n_features), optional
            By default each training row is a query, and is not its own neighbour.
        n_neighbors : int, optional
            The estimator's own by default.
        return_distance : bool, default=True

        Returns
        -------
        distances : ndarray of shape (n_queries, n_neighbors)
            Left out if `return_distance` is False.
        rows : ndarray of shape (n_queries, n_neighbors)
            Positions in the training data, counted from 0.
        """
        self._check_fitted()
        own_rows = X is None
        queries = self._index.X if X is None else self._check_queries(X)
        k = self.n_neighbors if n_neighbors is None else n_neighbors
        k = validation.check_k(k, self.n_samples_fit_ - own_rows)
        found = self._index.search(queries, k + own_rows, lambda *neighbors: neighbors)
        distances, rows = map(np.concatenate, zip(*found))
        if own_rows:
            others = rows != np.arange(len(rows))[:, None]
            others[others.all(axis=1), -1] = False  # Earlier copies of the row crowded it out.
            distances, rows = distances[others].reshape(-1, k), rows[others].reshape(-1, k)
        return (distances, rows) if return_distance else rows

    def explain(self, x: ArrayLike) -> pd.DataFrame:
        """Tabulate the neighbours behind one prediction, nearest first.

        Parameters
        ----------
        x : array-like of shape (n_features,) or (1, n_features)

        Returns
        -------
        DataFrame
            Columns `row`, `distance`, `weight`, and `label` (`target` for a regressor). Weights
            too large or small for a float are all multiplied by one factor.
        """
        query: Any = x
        if isinstance(x, pd.Series) and hasattr(self, "feature_names_in_"):
            query = x.to_frame().T  # Keeps the names, so that they are checked.
        distances, rows = self.kneighbors(query if np.ndim(query) >= 2 else [np.ravel(query)])
        if len(rows) != 1:
            raise ValueError(f"explain takes one query, not {len(rows)}. Pass a single row.")
        ballots = Ballots(distances, rows, validation.check_weights(self.weights))
        table = {"row": rows[0], "distance": distances[0], "weight": ballots.true_weights()[0]}
        return pd.DataFrame(table | {self._outcome: self._y[rows[0]]})

    def _poll(
        self,
        X: ArrayLike,
        count: Callable[[Ballots], np.ndarray],
        width: int = 1,
        running: bool = False,
    ) -> np.ndarray:
        """Search, then `count` the ballots. A `running` count takes them nearest first."""
        queries = self._check_queries(X)
        k = validation.check_k(self.n_neighbors, self.n_samples_fit_)
        power = validation.check_weights(self.weights)
        results = self._index.search(
            queries,
            k,
            lambda distances, rows: count(Ballots(distances, rows, power)),
            ranked=running or power > 0,
            width=width * k if running else width,
        )
        return np.concatenate(results)

    def _check_queries(self, X: ArrayLike) -> np.ndarray:
        self._check_fitted()
        queries = validation.check_table(X)
        self._match_columns(X, queries, reset=False)
        return queries

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit(X, y).")

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_index")

    def _match_columns(self, X: ArrayLike, table: np.ndarray, reset: bool) -> None:
        """Record the columns' number and names, or compare them with those recorded."""
        validate_data(
            self, X if hasattr(X, "columns") else table, reset=reset, skip_check_array=True
        )

    def _store_y(self, y: np.ndarray) -> None:
        raise NotImplementedError


class KNNClassifier(ClassifierMixin, KNNBase):
    """Predict the label that wins the vote of the k nearest training rows.

    Parameters
    ----------
    n_neighbors : int, default=5
        How many neighbours vote. Equal distances go in training-row order.
    weights : {"uniform", "distance", "distance_squared"}, default="uniform"
        A vote counts 1, 1/d or 1/d². In the last two, if exact matches exist, only they vote.
    metric : {"euclidean", "manhattan", "chebyshev", "minkowski", "cosine"} or callable
        Euclidean by default. A callable takes two rows and returns their distance.
    p : float, default=2
        The power for `metric="minkowski"`.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. A tied vote goes to the first.

    Examples
    --------
    >>> X, y = [[1, 1], [2, 3], [3, 3], [4, 4], [5, 5]], ["red", "red", "blue", "blue", "blue"]
    >>> model = KNNClassifier(n_neighbors=3).fit(X, y)
    >>> model.predict([[2.5, 2.5]]).tolist()
    ['red']
    >>> model.explain([2.5, 2.5])
       row  distance  weight label
    0    1  0.707107     1.0   red
    1    2  0.707107     1.0  blue
    2    0  2.121320     1.0   red
    """

    _outcome = "label"

    def _store_y(self, y: np.ndarray) -> None:
        self.classes_, self._codes = validation.check_labels(y)
        self._y = y.copy()

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the winning label for each row of X."""
        self._check_fitted()
        # argmax takes the first of equal totals, which is the smallest label.
        winners = self._poll(
            X, lambda ballots: self._tally(ballots).argmax(axis=1), len(self.classes_)
        )
        return self.classes_[winners]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return the shares of the vote: one row a query, one column for each of `classes_`."""
        totals = self._poll(X, self._tally)
        totals /= totals.sum(axis=1, keepdims=True)
        return totals

    def _tally(self, ballots: Ballots) -> np.ndarray:
        return ballots.tally(self._codes, len(self.classes_))

    def _predict_each(self, X: ArrayLike, ks: np.ndarray) -> np.ndarray:
        """One column of predictions for each k, none above `n_neighbors`."""
        n = len(self.classes_)
        winners = self._poll(
            X, lambda b: b.running_tally(self._codes, n)[ks - 1].argmax(axis=2).T, n, running=True
        )
        return self.classes_[winners]


class KNNRegressor(RegressorMixin, KNNBase):
    """Predict the weighted mean of the targets of the k nearest training rows.

    Parameters
    ----------
    n_neighbors, weights, metric, p
        As for `KNNClassifier`.

    Examples
    --------
    >>> model = KNNRegressor(n_neighbors=2).fit([[0], [1], [2], [3]], [0, 10, 20, 30])
    >>> model.predict([[1.25], [100]])
    array([15., 25.])
    >>> model.set_params(weights="distance").predict([[1.25]])
    array([12.5])
    """

    _outcome = "target"

    def _store_y(self, y: np.ndarray) -> None:
        self._y = validation.check_targets(y)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the neighbours' weighted mean for each row of X."""
        return self._poll(X, lambda ballots: ballots.mean(self._y))

    def _predict_each(self, X: ArrayLike, ks: np.ndarray) -> np.ndarray:
        """One column of predictions for each k, none above `n_neighbors`."""
        return self._poll(X, lambda b: b.running_mean(self._y)[ks - 1].T, running=True)
