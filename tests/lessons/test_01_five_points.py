"""What lesson 01 says about its results."""

from itertools import permutations, product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from knn_course import KNNClassifier


def predict(ran, query, k=3, mode="uniform", order=slice(None)):
    model = KNNClassifier(k, weights=mode).fit(ran.X_train[order], ran.y_train[order])
    return model.predict([query])[0]


def test_the_gaps_of_row_1_cancel(ran):
    assert (ran.X_train[1] - ran.query).tolist() == [-0.5, 0.5]


def test_distances_hold_two_exact_ties(ran):
    distances = ran.everyone["distance"]
    assert ran.everyone["row"].tolist() == [1, 2, 0, 3, 4]
    assert ran.everyone["label"].tolist() == [0, 1, 0, 1, 1]
    assert distances.round(3).tolist() == [0.707, 0.707, 2.121, 2.121, 3.536]
    assert distances[0] == distances[1] and distances[2] == distances[3]
    assert distances[2] == pytest.approx(3 * distances[0])


def test_numpy_practice_answers(ran):
    assert ran.marks.sum(axis=1).tolist() == [14, 13, 14]
    assert ran.marks.sum(axis=0).tolist() == [22, 19] and ran.marks.sum() == 41
    assert np.argsort(ran.seconds).tolist() == [1, 3, 0, 2]
    assert np.argsort(ran.seconds).argsort().tolist() == [2, 0, 3, 1]


def test_averaging_cats_and_fish_elects_a_dog(ran):
    assert round(ran.pets.mean()) == 1 and 1 not in ran.pets


def test_only_k_5_predicts_class_1(ran):
    assert ran.by_k == {1: 0, 2: 0, 3: 0, 4: 0, 5: 1}


def test_the_model_answers_make_the_same_prediction(ran):
    assert ran.my_rows.tolist() == [1, 2, 0]
    assert ran.my_prediction == ran.model.predict([ran.query])[0] == 0


@pytest.mark.parametrize("across", [2.55, 2.6])
def test_a_step_to_the_right_swaps_row_0_for_row_3(ran, across):
    assert set(ran.model.explain([across, 2.5])["row"]) == {1, 2, 3}
    assert predict(ran, [across, 2.5]) == 1


def test_reversing_the_rows_flips_the_prediction(ran):
    assert ran.backwards.predict([ran.query])[0] == 1


def test_row_order_matters_only_for_k_1_and_3(ran):
    orders = [list(order) for order in permutations(range(5))][::7]
    varies = [
        k for k in range(1, 6) if len({predict(ran, ran.query, k, order=o) for o in orders}) > 1
    ]
    assert varies == [1, 3]


def test_flipper_lengths_repeat(ran):
    lengths, counts = np.unique(ran.flippers, return_counts=True)
    assert (lengths % 1 == 0).all() and np.median(counts) >= 3
    assert (lengths[counts.argmax()], counts.max()) == (190, 22)


@pytest.mark.parametrize(
    ("mode", "totals"),
    [("uniform", [2, 1]), ("distance", [1.886, 1.414]), ("distance_squared", [2.222, 2])],
)
def test_weighted_totals(ran, mode, totals):
    assert_allclose(ran.ballots[mode].groupby("label")["weight"].sum(), totals, atol=5e-4)


def test_the_small_number_decides_the_winner():
    assert [1 / small > 2 / (0.001 + small) for small in (0.01, 0.000001)] == [False, True]


def test_an_exact_match_wins_only_the_weighted_vote(ran):
    assert ran.on_row_1 == {"uniform": 1, "distance": 0}


def test_the_mean_is_the_least_squares_guess(ran):
    assert ran.rain == pytest.approx(1 / 3)
    assert ran.guesses[ran.costs.argmin()] == pytest.approx(ran.rain)


def test_worked_examples(ran):
    origin = np.zeros(2)
    assert_allclose(ran.euclidean_distances(np.array([[3, 4], [0, 1]]), origin), [5, 1])
    rows = np.array([[0, 5], [2, 0], [0, 2]])
    assert_allclose(ran.nearest_neighbors(rows, origin, 2), [[1, 2], [2, 2]])
    assert ran.majority_vote(np.array([7, 2, 7])) == 7
    assert ran.majority_vote(np.array(["owl", "bee", "owl", "bee", "ant"])) == "bee"
    weights = [
        ran.voting_weights(np.array(distances), mode).tolist()
        for distances, mode in product([[2, 4], [3, 0, 0]], ran.ballots)
    ]
    assert weights == [[1, 1], [0.5, 0.25], [0.25, 0.0625], [1, 1, 1], [0, 1, 1], [0, 1, 1]]


def test_experiment_weights_rescue_the_smaller_class(ran):
    assert [predict(ran, [1.5, 1.5], 5, mode) for mode in ("uniform", "distance")] == [1, 0]


def test_experiment_a_wrong_label_fools_only_k_1(ran):
    X, y = [*ran.my_points, [1.5, 1.6]], [*ran.my_labels, 1]
    assert [KNNClassifier(k).fit(X, y).predict([[1.5, 1.5]])[0] for k in (1, 3)] == [1, 0]
