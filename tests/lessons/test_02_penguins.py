"""What lesson 02 says about its results."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from knn_course import KNNClassifier


def accuracy(ran, k=5, weights="uniform", stored=273, labels=None):
    labels = ran.train.y if labels is None else labels
    model = KNNClassifier(k, weights=weights).fit(ran.Z_train[:stored], labels[:stored])
    return round(model.score(ran.Z_test, ran.test.y), 3)


def map_of(ran, k, weights="uniform"):
    axes = np.linspace(ran.train.X.min(axis=0), ran.train.X.max(axis=0), 120).T
    grid = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    return ran.penguin_model(k, weights).predict(grid).reshape(120, 120)


def test_the_data_and_its_split(ran):
    assert len(ran.penguin_table) == 344 and np.isnan(ran.penguin_table["bill_length_mm"][3])
    assert (len(ran.bills.y), len(ran.train.y), len(ran.test.y)) == (342, 273, 69)
    assert np.unique(ran.train.y, return_counts=True)[1].tolist() == [121, 54, 98]
    assert ran.scaler.scale_[0] > 2 * ran.scaler.scale_[1]
    assert ran.bills.X[:, 0].max() < 60


def test_bill_shapes(ran):
    X, y = ran.bills.X, ran.bills.y
    long_and_deep = [(X[y == name].mean(axis=0) > X.mean(axis=0)).tolist() for name in np.unique(y)]
    assert long_and_deep == [[False, True], [True, True], [True, False]]


def test_one_neighbour_remembers_every_row(ran):
    assert ran.memory_score == 1


def test_held_out_scores(ran):
    assert accuracy(ran) == accuracy(ran, weights="distance") == round(66 / 69, 3) == 0.957
    assert (accuracy(ran, 1), accuracy(ran, 25)) == (0.942, 0.957)


def test_row_0_is_easy(ran):
    table = ran.uniform.explain(ran.Z_test[0])
    assert table["distance"].round(3).tolist() == [0.018, 0.053, 0.088, 0.1, 0.128]
    assert set(table["label"]) == {"Adelie"}


def test_contested_rows(ran):
    rows = [7, 55, 63]
    shares = ran.uniform.predict_proba(ran.Z_test[rows])
    assert_allclose(shares, [[0, 0.6, 0.4], [0, 0.4, 0.6], [0, 0.4, 0.6]])
    assert ran.test.y[rows].tolist() == ["Gentoo", "Chinstrap", "Gentoo"]
    assert ran.test.X[63].tolist() == [46.8, 16.1]


def test_row_63_with_distance_weights_and_with_one_neighbour(ran):
    table = ran.weighted.explain(ran.Z_test[63])
    assert table["distance"].round(2).tolist() == [0.2, 0.25, 0.26, 0.31, 0.31]
    assert table["label"].tolist() == ["Chinstrap"] * 2 + ["Gentoo"] * 3
    assert ran.weighted.predict_proba(ran.Z_test[[63]])[0, 2].round(2) == 0.53
    assert ran.penguin_model(1).predict_proba(ran.test.X[[63]]).tolist() == [[0, 1, 0]]


def test_the_boundary_shortens_as_k_grows(ran):
    maps = [map_of(ran, 1), map_of(ran, 5, "distance"), map_of(ran, 5), map_of(ran, 25)]
    lengths = [(m[1:] != m[:-1]).sum() + (m[:, 1:] != m[:, :-1]).sum() for m in maps]
    assert lengths[0] > lengths[1] > lengths[2] > lengths[3]


def test_chinstraps_vanish_first_and_then_gentoos(ran):
    assert set(map_of(ran, 201).flat) == {"Adelie", "Gentoo"}
    assert set(map_of(ran, 273).flat) == {"Adelie"}
    assert accuracy(ran, 273) == round(np.mean(ran.test.y == "Adelie"), 3) == 0.435


def test_a_training_row_as_the_query(ran):
    query = ran.Z_train[[210]]
    assert ran.train.y[210] == "Chinstrap"
    assert_allclose(ran.uniform.predict_proba(query), [[0.8, 0.2, 0]])
    assert_allclose(ran.weighted.predict_proba(query), [[0, 1, 0]])
    assert round(ran.uniform.score(ran.Z_train, ran.train.y), 3) == 0.971
    assert ran.weighted.score(ran.Z_train, ran.train.y) == 1


def test_only_the_copy_is_safe(ran):
    assert (ran.kept[0], ran.copied[0]) == (99, 1)


def test_the_three_classifiers_agree(ran):
    assert list(ran.comparison.values()) == [(pytest.approx(66 / 69), [7, 22, 55], True)] * 6


def test_logistic_regression_is_small_and_nearly_as_good(ran):
    assert ran.n_parameters == 9
    assert ran.logistic.score(ran.test.X, ran.test.y) == pytest.approx(65 / 69)


def test_the_pelican_is_certainly_a_chinstrap(ran):
    assert ran.uniform.predict_proba(ran.pelican).tolist() == [[0, 1, 0]]
    assert ran.uniform.kneighbors(ran.pelican)[0].min() > 10


def test_worked_examples(ran):
    birds, labels = np.array(["auk", "emu", "owl"]), np.array(["owl", "auk", "owl"])
    assert_allclose(ran.vote_probabilities(labels, np.array([1, 2, 5]), birds), [0.25, 0, 0.75])
    rows = [[1, 2], [3, 4], [5, 6]]
    assert ran.KNNMemory(2).fit(rows, labels).classes_.tolist() == ["auk", "owl"]
    with pytest.raises(ValueError, match="n_neighbors"):
        ran.KNNMemory(4).fit(rows, labels)
    shares = {"uniform": [[0.5, 0.5, 0]] * 2, "distance": [[0.75, 0.25, 0], [0, 1, 0]]}
    for weights, expected in shares.items():
        model = ran.KNNVoter(2, weights).fit([[0], [4], [9]], birds)
        assert_allclose(model.predict_proba(np.array([[1], [4]])), expected)
    model = ran.MyKNN(2).fit([[0], [4], [9]], birds)
    model.predict_proba = lambda X: np.array([[0.2, 0.2, 0.6], [0, 0.5, 0.5]])
    assert model.predict(None).tolist() == ["owl", "emu"]
    assert model.score(None, np.array(["owl", "owl"])) == 0.5


def test_experiment_weights_rescue_a_huge_k(ran):
    assert accuracy(ran, 273, "distance") > 0.85


def test_experiment_fewer_penguins(ran):
    assert accuracy(ran, stored=20) > 0.9 > accuracy(ran, stored=10) > accuracy(ran, stored=5)
    assert accuracy(ran, 1, stored=5) > accuracy(ran, stored=5) + 0.25


def test_experiment_spoilt_labels_hurt_a_small_k(ran):
    labels = ran.train.y.copy()
    labels[:60] = np.random.default_rng(0).choice(ran.uniform.classes_, 60)
    assert accuracy(ran, 1, labels=labels) < 0.85 < 0.93 < accuracy(ran, 15, labels=labels)


def test_experiment_unscaled_queries_all_look_like_the_pelican(ran):
    assert set(ran.uniform.predict(ran.test.X)) == {"Chinstrap"}
    assert ran.uniform.score(ran.test.X, ran.test.y) < 0.25
