"""Cross-validate many values of k for the price of one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import check_cv
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing


@dataclass(frozen=True)
class KScores:
    """Validation scores: one row a k, one column a fold."""

    ks: np.ndarray
    scores: np.ndarray

    @property
    def best_k(self) -> int:
        means = self.scores.mean(axis=1)
        return int(self.ks[means == means.max()].min())


def cross_validate_k(estimator: Any, X: Any, y: Any, ks: Any, cv: Any = 5) -> KScores:
    """Score every k in `ks` on every fold, with one neighbour search a fold."""
    ks = np.array(list(ks))
    score = accuracy_score if is_classifier(estimator) else r2_score
    columns = []
    for train, test in check_cv(cv, y, classifier=is_classifier(estimator)).split(X, y):
        model = clone(estimator).fit(_safe_indexing(X, train), _safe_indexing(y, train))
        queries, truth = _safe_indexing(X, test), _safe_indexing(y, test)
        if isinstance(model, Pipeline):
            queries = model[:-1].transform(queries) if len(model) > 1 else queries
            model = model[-1]
        distances, rows = model.kneighbors(queries, ks.max())
        columns.append([score(truth, model._decide(distances[:, :k], rows[:, :k])) for k in ks])
    return KScores(ks, np.transpose(columns))
