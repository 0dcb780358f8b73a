"""`cross_validate_k` gives what `GridSearchCV` gives."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.exceptions import DataConversionWarning
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import GridSearchCV, KFold, LeaveOneOut, ShuffleSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from knn_course.reference import KNNClassifier, KNNRegressor, cross_validate_k
from knn_course.reference.search import Index

KS = [1, 2, 4, 9, 30]


class Doubler(BaseEstimator):
    """A step with no `fit_transform`."""

    def fit(self, X, y):
        return self

    def transform(self, X):
        return X * [2, 1, 1]


@pytest.fixture
def data(rng):
    X = rng.integers(5, size=(90, 3))  # Many ties and exact matches.
    return X, (X[:, 0] + rng.integers(3, size=90)) // 3


def assert_same_as_grid_search(estimator, X, y, cv=5, peer=None):
    result = cross_validate_k(estimator, X, y, KS, cv)
    name = next(name for name in estimator.get_params() if name.endswith("n_neighbors"))
    search = GridSearchCV(estimator if peer is None else peer, {name: KS}, cv=cv).fit(X, y)
    folds = [search.cv_results_[f"split{i}_test_score"] for i in range(search.n_splits_)]
    assert_allclose(result.scores, np.transpose(folds), atol=1e-12)
    assert result.best_k == search.best_params_[name]


@pytest.mark.parametrize("kind", [KNNClassifier, KNNRegressor])
@pytest.mark.parametrize("weights", ["uniform", "distance", "distance_squared"])
def test_with_ties(data, kind, weights):
    assert_same_as_grid_search(kind(weights=weights), *data)


@pytest.mark.parametrize(
    "cv",
    [
        3,
        KFold(4, shuffle=True, random_state=0),
        ShuffleSplit(2, random_state=0),
        [(np.arange(60), np.arange(60, 90))],
    ],
)
def test_kinds_of_cv_with_lists_and_strings(data, cv):
    X, y = data
    assert_same_as_grid_search(KNNClassifier(), X.tolist(), ["cab"[i] for i in y], cv)


@pytest.mark.parametrize(
    "pipeline",
    [
        make_pipeline(KNNClassifier()),
        make_pipeline(StandardScaler(), SelectKBest(k=2), KNNClassifier(metric="manhattan")),
        make_pipeline(Doubler(), make_pipeline(StandardScaler(), KNNRegressor())),
        Pipeline([("skip", "passthrough"), ("none", None), ("knn", KNNClassifier())]),
    ],
)
def test_pipelines(data, pipeline):
    assert_same_as_grid_search(pipeline, *data)


def test_a_data_frame_with_text_and_a_shuffled_index(data, rng):
    X, y = data
    table = pd.DataFrame(
        {"size": X[:, 0], "island": rng.choice(["a", "b"], 90)}, rng.permutation(90)
    )
    encoder = make_column_transformer((OneHotEncoder(), ["island"]), remainder=StandardScaler())
    assert_same_as_grid_search(
        make_pipeline(encoder, KNNClassifier()), table, pd.Series(y, table.index)
    )


def test_against_scikit_learns_own_knn(data, rng):
    X, y = data
    assert_same_as_grid_search(KNNClassifier(), rng.normal(X), y, peer=KNeighborsClassifier())


def test_one_search_a_fold_and_the_estimator_is_left_alone(monkeypatch, data):
    asked, search = [], Index.search

    def spy(index, queries, k, *args, **options):
        asked.append(k)
        return search(index, queries, k, *args, **options)

    monkeypatch.setattr(Index, "search", spy)
    model = KNNClassifier()
    cross_validate_k(model, *data, KS)
    assert asked == [30] * 5
    assert vars(model) == vars(KNNClassifier())


def test_ks_keep_their_order_and_a_tie_goes_to_the_smallest():
    X, y = np.r_[0:10, 100:110][:, None], [0] * 10 + [1] * 10
    result = cross_validate_k(KNNClassifier(), X, y, iter([5, 3, 16, 7]))
    assert result.ks.tolist() == [5, 3, 16, 7]
    assert result.scores.mean(axis=1).tolist() == [1, 1, 0.5, 1]
    assert result.best_k == 3


def test_a_column_shaped_y(data):
    X, y = data
    with pytest.warns(DataConversionWarning):
        result = cross_validate_k(KNNClassifier(), X, y[:, None], KS)
    assert_array_equal(result.scores, cross_validate_k(KNNClassifier(), X, y, KS).scores)


@pytest.mark.parametrize(
    ("ks", "message"),
    [
        ([], "at least one"),
        (5, "such as"),
        ([1, True], "integer"),
        ([2.0], "integer"),
        ([80], "72 or fewer"),
    ],
)
def test_bad_ks(data, ks, message):
    with pytest.raises(ValueError, match=message):
        cross_validate_k(KNNClassifier(), *data, ks)


@pytest.mark.parametrize(
    "estimator", [KNeighborsClassifier(), KNNClassifier, make_pipeline(StandardScaler())]
)
def test_other_estimators(data, estimator):
    with pytest.raises(TypeError, match="takes a KNNClassifier or KNNRegressor"):
        cross_validate_k(estimator, *data, KS)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.UndefinedMetricWarning")
def test_no_best_k_is_named_when_the_scores_are_undefined(data):
    result = cross_validate_k(KNNRegressor(), *data, KS, LeaveOneOut())
    with pytest.raises(ValueError, match="two rows in each validation fold"):
        _ = result.best_k
