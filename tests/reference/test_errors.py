"""Each mistake raises an error that names it."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.exceptions import NotFittedError

from knn_course.reference import KNNClassifier, KNNRegressor

X = [[1, 1], [2, 3], [3, 3], [4, 4], [5, 5]]
y = [0, 0, 1, 1, 1]
both = pytest.mark.parametrize("kind", [KNNClassifier, KNNRegressor])

BAD_TABLES = [
    ([[1, 2], [3, np.nan]], "NaN .* row 1, column 1"),
    ([[1, None], [3, 4]], "NaN .* row 0, column 1"),
    (pd.DataFrame({"a": [1, pd.NA], "b": [1, 2]}, dtype="Int64"), "NaN .* row 1, column 0"),
    ([[1, 2], [-np.inf, 4]], "infinity, first in row 1, column 0"),
    ([1, 2], r"2D table .* \(2,\)\. Reshape"),
    (np.ones((2, 2, 2)), "2D table"),
    ([[1, 2], [3]], "same length"),
    (np.empty((0, 2)), "0 sample"),
    (pd.DataFrame({"mass": [1, 2], "island": ["Dream", "Biscoe"]}), "only numbers .*Dream"),
]


@both
@pytest.mark.parametrize(("table", "message"), BAD_TABLES)
def test_bad_tables(kind, table, message):
    with pytest.raises(ValueError, match=message):
        kind().fit(table, [0, 1])
    with pytest.raises(ValueError, match=message):
        kind().fit(X, y).predict(table)


@both
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        *(
            ({"n_neighbors": k}, "integer, 1 or more")
            for k in (0, -1, True, np.True_, 3.0, "3", None)
        ),
        ({"weights": "distnce"}, "Did you mean 'distance'"),
        ({"weights": ["uniform"]}, "weights must be one of 'uniform', 'distance'"),
        ({"metric": "Euclidian"}, "Did you mean 'euclidean'"),
        *(({"metric": "minkowski", "p": p}, "above 0") for p in (0, -1, np.nan, "2", True)),
    ],
)
def test_bad_settings(kind, settings, message):
    with pytest.raises(ValueError, match=message):
        kind(**settings).fit(X, y)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_neighbors": 6}, "Use 5 or fewer"),
        ({"n_neighbors": 0}, "1 or more"),
        ({"weights": ""}, "one of"),
    ],
)
def test_bad_settings_after_fit(settings, message):
    with pytest.raises(ValueError, match=message):
        KNNClassifier().fit(X, y).set_params(**settings).predict(X)


@pytest.mark.parametrize(
    ("kind", "values", "message"),
    [
        (KNNClassifier, None, r"Call fit\(X, y\)"),
        (KNNClassifier, [0, 1], "5 rows but y has 2"),
        (KNNClassifier, ["a", "b", np.nan, "a", "b"], "NaN or None, first in row 2"),
        (KNNClassifier, ["a", "b", 1, "a", "b"], "all strings or all numbers"),
        (KNNClassifier, [0.5, 1, 2, 3, 4], "use KNNRegressor"),
        (KNNRegressor, list("abcde"), "use KNNClassifier"),
        (KNNRegressor, [1, 2, 3, 4, np.inf], "y contains infinity"),
        (KNNRegressor, np.ones((5, 2)), "1d array"),
    ],
)
def test_bad_y(kind, values, message):
    with pytest.raises(ValueError, match=message):
        kind().fit(X, values)


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        (lambda a, b: None, "one number for two rows, but it returned None"),
        (lambda a, b: abs(a - b), "one number for two rows"),
        (lambda a, b: np.nan, "returned nan"),
        (lambda a, b: (a - b).sum(), "must be 0 or more"),
    ],
)
def test_bad_metric_functions(metric, message):
    with pytest.raises(ValueError, match=message):
        KNNClassifier(metric=metric).fit(X, y).predict(X)


@pytest.mark.parametrize("method", ["predict", "predict_proba", "kneighbors", "explain"])
def test_asking_before_fitting(method):
    with pytest.raises(NotFittedError, match=r"Call fit\(X, y\)"):
        getattr(KNNClassifier(), method)([[1, 2]])


def test_queries_of_the_wrong_size():
    model = KNNRegressor().fit(X, y)
    with pytest.raises(ValueError, match="X has 3 features, but KNNRegressor is expecting 2"):
        model.predict([[1, 2, 3]])
    with pytest.raises(ValueError, match="one query, not 5"):
        model.explain(X)


def test_sparse_input():
    with pytest.raises(TypeError, match="toarray"):
        KNNClassifier().fit(csr_array(X), y)


def test_a_refused_fit_leaves_the_earlier_one_whole():
    model = KNNClassifier(1).fit(X, y)
    with pytest.raises(ValueError, match="KNNRegressor"):
        model.fit([[1], [2]], [0.5, 1.5])
    assert model.predict(X).tolist() == y
