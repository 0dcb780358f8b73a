"""What lesson 04 says about its results."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_course import KNNClassifier, cross_validate_k, datasets


def shown(value, places=2):
    return pytest.approx(value, abs=0.5 * 10**-places)


def experiment(ran, data, weights="uniform"):
    model = make_pipeline(StandardScaler(), KNNClassifier(weights=weights))
    ks = ran.ks[ran.ks < 0.8 * len(data.y)]
    return cross_validate_k(model, data.X, data.y, ks, cv=ran.splitter)


def test_one_neighbour_wins_on_the_training_rows_whatever_the_labels(ran):
    assert (len(ran.train.y), len(ran.test.y)) == (455, 114)
    assert ran.training_scores[0] == 1 > max(ran.training_scores[1:])
    shuffled = np.random.default_rng(0).permutation(ran.train.y)
    assert ran.scaled_knn(1).fit(ran.train.X, shuffled).score(ran.train.X, shuffled) == 1


def test_a_huge_k_gives_malignant_ground_to_the_majority(ran):
    malignant = ran.train.X[ran.train.y == "malignant"]
    models = [ran.scaled_knn(k).fit(ran.train.X, ran.train.y) for k in (25, 301)]
    moderate, huge = (np.mean(model.predict(malignant) == "benign") for model in models)
    assert huge > 0.5 > 2 * moderate


def test_the_hospitals_trade_variance_for_bias(ran):
    models, disagreements, errors = zip(*ran.comparisons.values())
    assert disagreements[0] == max(disagreements) and disagreements[-1] == 0
    assert all(set(model.predict(ran.train.X)) == {"benign"} for model in models[-1])
    assert min(errors) + 0.05 < errors[0] < errors[-1]


def test_the_map_is_greyest_with_one_neighbour_and_all_benign_at_the_end(ran):
    grey = {k: np.mean(votes == 1) for k, votes in ran.malignant_votes.items()}
    assert grey[1] > max(0.08, grey[25])
    assert not ran.malignant_votes[201].any()


def test_single_splits_disagree_about_k(ran):
    assert len(ran.held.y) == 91
    assert len(set(ran.single_split_winners)) >= 5


def test_unshuffled_folds_hold_out_every_chinstrap(ran):
    assert ran.penguins.y.tolist() == ["Adelie"] * 151 + ["Gentoo"] * 123 + ["Chinstrap"] * 68
    assert ran.in_file_order[-1] == 0
    assert ran.shuffled.mean() == pytest.approx(0.99, abs=0.01)


def test_the_answers_agree_with_scikit_learn(ran):
    theirs = list(KFold(5).split(np.zeros(17)))
    assert [len(held) for _, held in theirs] == [4, 4, 3, 3, 3]
    np.testing.assert_equal(ran.k_fold_indices(17, 5), theirs)
    assert ran.mine == pytest.approx(ran.theirs)
    X, y = ran.train.X[:30], ran.train.y[:30]
    left_out = cross_val_predict(KNNClassifier(1), X, y, cv=LeaveOneOut())
    assert (ran.leave_one_out_predictions(cdist(X, X), y) == left_out).all()


def test_the_validation_curve_peaks_in_the_middle(ran):
    means, errors = ran.table.mean(axis=1), ran.table.sem(axis=1)
    assert ran.result.best_k == 35
    assert [means[1], means[35]] == shown([0.85, 0.90])
    assert means[301] < 0.8 and ran.training_scores[-1] < 0.8
    assert all(means[35] - errors[35] < means[k] + errors[k] for k in (25, 51))


def test_the_penguin_curve_starts_at_its_top(ran):
    means = ran.penguin_result.scores.mean(axis=1)
    assert ran.penguin_result.best_k <= 3
    assert means[0] == shown(0.99) and means[0] == shown(means.max(), 3) and means[-1] < 0.85
    assert 0.8 * (ran.penguin_train.y == "Chinstrap").sum() == shown(43, 0)


def test_five_voters_can_tie_among_three_classes(ran):
    assert ran.tied.predict_proba([[0]]).tolist() == [[0.4, 0.2, 0.4]]


def test_reshuffling_moves_both_choices_along_one_plateau(ran):
    for choices in ([deal.best_k for deal in ran.deals], ran.rule_choices):
        assert len(set(choices)) >= 3 and min(choices) >= 25 and max(choices) <= 101
    plateau = (ran.ks >= 25) & (ran.ks <= 101)
    assert all(np.ptp(deal.scores[plateau].mean(axis=1)) < 0.025 for deal in ran.deals)


def test_skipping_the_first_neighbour_keeps_the_row_itself(ran):
    assert ran.twin_order.tolist() == [0, 1, 2]


def test_the_rule_chooses_75_and_the_test_rows_bear_it_out(ran):
    assert ran.one_standard_error_k(ran.ks, ran.result.scores) == ran.rule_choices[0] == 75
    assert ran.test_accuracy == shown(0.886, 3)
    assert (ran.table.loc[75].mean() - ran.test_accuracy) * 114 == shown(1, 0)


def test_selecting_before_the_folds_finds_a_pattern_in_noise(ran):
    assert [ran.leaky_score, ran.honest_score] == shown([0.81, 0.51])
    assert ran.new_score == pytest.approx(0.5, abs=0.03)


def test_worked_examples(ran):
    np.testing.assert_equal(ran.k_fold_indices(5, 2), [([3, 4], [0, 1, 2]), ([0, 1, 2], [3, 4])])
    scores = np.array([[0.80, 0.90], [0.88, 0.96], [0.89, 0.89], [0.84, 0.88]])
    assert scores[1].std(ddof=1) == shown(0.057, 3)
    assert ran.one_standard_error_k(np.array([1, 5, 9, 15]), scores) == 9
    predictions = ran.leave_one_out_predictions(ran.between * 1.0, np.array(list("aabb")))
    assert predictions.tolist() == list("aaab")


def test_experiment_all_features_score_higher_with_a_smaller_k(ran):
    assert (ran.my_result.scores == ran.result.scores).all()
    result = experiment(ran, datasets.breast_cancer().split()[0])
    assert result.best_k < 15 and result.scores.mean(axis=1).max() > 0.95


def test_experiment_fewer_rows_spoil_a_large_k_and_widen_the_bars(ran):
    result = experiment(ran, ran.train.rows(slice(100)))
    means = dict(zip(result.ks, result.scores.mean(axis=1)))
    assert means[51] < max(means.values()) - 0.05
    assert result.scores[:6].std(axis=1).mean() > 1.3 * ran.result.scores[:6].std(axis=1).mean()


def test_experiment_weighted_votes_survive_a_huge_k(ran):
    assert experiment(ran, ran.train, "distance_squared").scores[-1].mean() > 0.85
