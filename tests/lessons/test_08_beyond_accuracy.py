"""What lesson 08 says about its results."""

import numpy as np
from pytest import approx
from scipy.stats import norm
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import cross_val_predict

from knn_course import datasets


def rates(ran, threshold):
    return ran.precision_recall(ran.is_malignant, ran.risk >= threshold)


def accuracy_and_recall(ran, malignant_rows, k):
    data = ran.make_rare(datasets.breast_cancer(), "malignant", malignant_rows)
    right = cross_val_predict(ran.scaled_knn(k), data.X, data.y, cv=ran.folds) == data.y
    return right.mean(), right[data.y == "malignant"].mean()


def test_malignant_lumps_are_larger_but_some_are_inside_the_crowd(ran):
    radius = ran.cancer.X[:, 0]
    benign, malignant = radius[~ran.is_malignant], radius[ran.is_malignant]
    assert np.median(malignant) > np.quantile(benign, 0.95)
    assert (malignant < np.quantile(benign, 0.9)).sum() >= 2
    assert (ran.cancer.split()[1].y == "malignant").sum() == 4


def test_accuracy_hardly_beats_the_baseline_and_hides_the_misses(ran):
    assert (round(ran.knn_accuracy, 3), round(ran.baseline_accuracy, 3)) == (0.960, 0.947)
    assert confusion_matrix(ran.cancer.y, ran.lazy_diagnoses).tolist() == [[357, 0], [20, 0]]
    assert confusion_matrix(ran.cancer.y, ran.diagnoses).tolist() == [[357, 0], [15, 5]]


def test_the_majority_vote_is_a_threshold_of_one_half(ran):
    assert np.array_equal(ran.risk >= 0.5, ran.diagnoses == "malignant")
    assert rates(ran, 0.5) == (1, 0.25)
    for train, _ in ran.folds.split(ran.cancer.X, ran.cancer.y):
        assert ran.is_malignant[train].sum() == 16


def test_a_threshold_at_the_prevalence_buys_recall_with_precision(ran):
    assert round(ran.prevalence, 3) == 0.053
    counts = confusion_matrix(ran.is_malignant, ran.risk >= ran.prevalence)
    assert counts.tolist() == [[351, 6], [1, 19]]
    assert rates(ran, ran.prevalence) == (0.76, 0.95)


def test_the_ends_of_the_curves(ran):
    assert ran.risk[ran.is_malignant].min() == 0
    assert rates(ran, 0) == (ran.prevalence, 1)
    assert rates(ran, ran.risk.max())[0] == 1
    assert (np.diff(ran.precisions) >= 0).all() and (np.diff(ran.recalls) <= 0).all()


def test_the_clinics_threshold_is_the_highest_that_meets_its_target(ran):
    assert rates(ran, ran.clinic_threshold)[1] >= 0.9 > rates(ran, ran.clinic_threshold + 1e-9)[1]


def test_worked_examples(ran):
    pets = np.array(["cat", "dog"])
    counts = ran.confusion_counts(pets[[0, 0, 1, 0]], pets[[0, 1, 1, 1]], pets)
    assert counts.tolist() == [[1, 2], [0, 1]]
    assert ran.precision_recall(np.array([1, 1, 1, 1, 0]), np.array([1, 0, 0, 0, 1])) == (0.5, 0.25)
    scores = np.array([0.2, 0.7, 0.9, 0.6])
    assert ran.threshold_for_recall(np.array([1, 0, 1, 1]), scores, 0.5) == 0.6
    shares = ran.rebalance_shares(np.array([[0.75, 0.25], [1, 0]]), np.array([90, 10]))
    assert shares == approx(np.array([[0.25, 0.75], [1, 0]]))


def test_rare_chinstraps_vanish_until_the_vote_is_rebalanced(ran):
    assert ran.species_counts.tolist() == [90, 10, 74]
    plain, fair = (confusion_matrix(ran.test.y, g) for g in (ran.plain_guesses, ran.fair_guesses))
    assert plain[1].sum() == 27 and not plain[:, 1].any()
    assert fair[:, 1].tolist() == [2, 25, 5]


def test_the_figures_winners_are_those_of_the_rebalanced_shares(ran):
    shares = ran.rebalance_shares(ran.penguin_model.predict_proba(ran.test.X), ran.species_counts)
    assert np.array_equal(ran.species[shares.argmax(axis=1)], ran.fair_guesses)


def test_rebalancing_two_classes_is_a_threshold_at_the_prevalence(ran):
    shares = ran.rebalance_shares(ran.fold_shares, np.array([357, 20]))
    assert np.array_equal(shares[:, 1] >= 0.5, ran.risk >= ran.prevalence)


def test_one_neighbour_stays_between_the_bayes_error_and_twice_it(ran):
    assert round(ran.bayes_error, 3) == 0.159
    assert np.trapezoid(np.minimum(*ran.bells), ran.line) == approx(ran.bayes_error, abs=1e-3)
    assert all(ran.bayes_error + 0.05 < error < 2 * ran.bayes_error for error in ran.errors_one)
    assert ran.errors_one[2:] == approx([0.23] * 4, abs=0.01)
    assert ran.errors_many[-2:] == approx([ran.bayes_error] * 2, abs=0.01)


def test_experiment_fewer_neighbours_move_recall_more_than_accuracy(ran):
    accuracy, recall = accuracy_and_recall(ran, 20, k=5)
    assert recall == 0.75 and abs(accuracy - ran.knn_accuracy) < 0.03


def test_experiment_a_rarer_disease_is_never_flagged_yet_accuracy_rises(ran):
    accuracy, recall = accuracy_and_recall(ran, 10, k=25)
    assert recall == 0 and accuracy > ran.knn_accuracy


def test_experiment_a_better_feature_helps_more_than_more_rows(ran):
    assert norm.cdf(-2) < ran.simulated_error(1000, 1, gap=4) < 2 * norm.cdf(-2) < 0.05


def test_a_threshold_a_little_above_the_prevalence_catches_as_many_with_no_false_alarm(ran):
    at_prevalence, higher = ran.risk >= ran.prevalence, ran.risk >= 0.12
    assert (higher == (at_prevalence & ran.is_malignant)).all()
