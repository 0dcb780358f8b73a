"""Cross-validate many values of k for the price of one.

The 3 nearest neighbours are the first 3 of the 51 nearest. So one search a fold, for the largest
k, holds every smaller k's neighbours, and a running total of the votes gives every prediction.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.metrics import r2_score
from sklearn.model_selection import check_cv
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing

from .estimators import KNNClassifier, KNNRegressor
from .validation import check_k, check_targets, check_y


@dataclass(frozen=True, eq=False)
class KScores:
    """What `cross_validate_k` found.

    Attributes
    ----------
    ks : ndarray of shape (n_ks,)
        The values of k, in the order given.
    scores : ndarray of shape (n_ks, n_folds)
        Validation accuracy for a classifier, R² for a regressor.
    """

    ks: np.ndarray
    scores: np.ndarray

    @property
    def best_k(self) -> int:
        """The k with the highest mean score, or the smallest of several."""
        means = self.scores.mean(axis=1)
        if np.isnan(means).any():
            raise ValueError("R² needs at least two rows in each validation fold. Use fewer folds.")
        return int(self.ks[means == means.max()].min())


def cross_validate_k(
    estimator: KNNClassifier | KNNRegressor | Pipeline,
    X: ArrayLike,
    y: ArrayLike,
    ks: Iterable[int],
    cv: Any = 5,
) -> KScores:
    """Score every k on every fold, as `GridSearchCV` would, with one neighbour search a fold.

    Parameters
    ----------
    estimator : KNNClassifier, KNNRegressor, or a Pipeline that ends in one
        It is left as it is. A pipeline's earlier steps are fitted afresh in each fold.
    X : array-like of shape (n_samples, n_features)
    y : array-like of shape (n_samples,)
    ks : iterable of int
    cv : int, splitter or iterable of (train, validation) indices, default=5
        As in scikit-learn: a number gives unshuffled folds, stratified for a classifier.

    Returns
    -------
    KScores
        With `ks`, `scores` (one row a k, one column a fold) and `best_k`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> result = cross_validate_k(KNNClassifier(), X, y, ks=[1, 11, 101])
    >>> result.scores.shape, result.best_k
    ((3, 5), 11)
    """
    *transformers, knn = _steps(estimator)
    if not isinstance(knn, KNNClassifier | KNNRegressor):
        raise TypeError(
            "cross_validate_k takes a KNNClassifier or KNNRegressor, or a Pipeline that ends in "
            f"one, such as KNNClassifier(). It was given {knn!r}."
        )
    values = np.array([check_k(k) for k in ks] if np.iterable(ks) else [])
    if not len(values):
        raise ValueError(f"ks must list at least one k, such as [1, 3, 5], not {ks!r}.")
    knn = clone(knn).set_params(n_neighbors=int(values.max()))
    classifies = isinstance(knn, KNNClassifier)
    y = check_y(y, np.shape(X)[0])

    folds = []
    for train, validation in check_cv(cv, y, classifier=classifies).split(X, y):
        X_train, queries = _rows(X, train), _rows(X, validation)
        for transformer in map(clone, transformers):
            if hasattr(transformer, "fit_transform"):  # As a Pipeline does it.
                X_train = transformer.fit_transform(X_train, y[train])
            else:
                X_train = transformer.fit(X_train, y[train]).transform(X_train)
            queries = transformer.transform(queries)
        predicted = knn.fit(X_train, y[train])._predict_each(queries, values)
        truth = np.broadcast_to(y[validation, None], predicted.shape)
        if classifies:
            folds.append((predicted == truth).mean(axis=0))
        else:
            folds.append(r2_score(check_targets(truth), predicted, multioutput="raw_values"))
    if not folds:
        raise ValueError("cv gave no folds. If it is a generator, it may have been used up.")
    return KScores(values, np.column_stack(folds))


def _steps(estimator: Any) -> list[Any]:
    """List what an estimator does, in order, looking inside pipelines."""
    if isinstance(estimator, Pipeline):
        *earlier, last = (step for _, step in estimator.steps)
        return [step for step in earlier if step not in (None, "passthrough")] + _steps(last)
    return [estimator]


def _rows(X: Any, indices: np.ndarray) -> Any:
    return X[indices] if isinstance(X, np.ndarray) else _safe_indexing(X, indices)
