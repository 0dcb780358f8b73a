"""What lesson 05 says about its own results."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from pytest import approx
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.preprocessing import StandardScaler

from knn_course import KNNClassifier, widgets


def prints_as(value):
    return approx(value, abs=0.00501)


def test_noise_drags_accuracy_towards_the_baseline(ran):
    accuracy = dict(zip(ran.noise_counts, ran.accuracies))
    assert [accuracy[n] for n in (0, 5, 50, 200)] == prints_as([0.97, 0.91, 0.62, 0.56])
    assert ran.accuracies == sorted(ran.accuracies, reverse=True)
    assert 0 < accuracy[200] - ran.baseline < (accuracy[0] - accuracy[200]) / 3


def test_contrast_falls_although_the_gap_does_not(ran):
    few, many = ran.random_distances(2), ran.random_distances(1000)
    assert np.ptp(many) > np.ptp(few)
    assert ran.relative_contrast(few) > 20
    assert ran.relative_contrast(many) == approx(0.1, abs=0.04)


def test_live_noise_lowers_contrast_and_accuracy(ran, monkeypatch):
    drawings = []
    monkeypatch.setattr(widgets.LiveFigure, "show", lambda figure: drawings.append(figure.draw))
    widgets.add_noise(relative_contrast=ran.relative_contrast)
    figures = []
    for noise in (0, 20, 200):
        words = drawings[0](Figure().subplots(), noise).split()
        figures.append([float(w.rstrip(".")) for w in words if w[0].isdigit() and "." in w])
    assert np.shape(figures) == (3, 2) and (np.diff(figures, axis=0) < 0).all()


def test_counted_cube_edges_follow_the_formula(ran):
    assert [ran.edges[d] for d in (1, 10, 100)] == prints_as([0.01, 0.63, 0.96])
    assert ran.edges == approx({d: ran.cube_edge(0.01, d) for d in ran.edges}, abs=0.01)
    for rows, d in [(500, 2), (5_000, 3), (50_000_000_000, 10)]:
        assert ran.cube_edge(5 / rows, d) == approx(0.1)


def test_digits_escape_the_curse(ran):
    assert ran.digit_accuracy == prints_as(0.98)
    assert ran.pca_accuracy[10] == prints_as(0.96)
    assert ran.pca_accuracy[21] == approx(ran.digit_accuracy, abs=0.01)
    assert max(ran.pca_accuracy.values()) < ran.digit_accuracy + 0.01
    assert ran.components_needed(ran.digit_pca.explained_variance_, 0.9) == 21


def test_the_components_share_out_the_variance_of_the_pixels(ran):
    assert (ran.digits.X.min(), ran.digits.X.max()) == (0, 16)
    assert ran.digit_pca.explained_variance_.sum() == approx(ran.train.X.var(0, ddof=1).sum())


def test_separation_ranks_columns_as_select_k_best_does(ran):
    scores = ran.separation_scores(ran.noisy, ran.bills.y)
    assert [ran.length_score, ran.depth_score] == prints_as([0.71, 0.68])
    assert max(ran.noise_scores) < 0.04
    assert (scores.argsort() == f_classif(ran.noisy, ran.bills.y)[0].argsort()).all()


def test_selection_cures_noise_and_pca_does_not(ran):
    assert [ran.all_columns, ran.best_two] == prints_as([0.62, 0.97])
    assert ran.first_two_components == approx(0.5, abs=0.04)
    components = PCA(2).fit(StandardScaler().fit_transform(ran.noisy)).components_
    assert ((components[:, :2] ** 2).sum(axis=1) < 0.5).all()


def test_only_forward_selection_passes_over_a_copy(ran):
    assert ran.kept["one by one"] == ["length (mm)", "length (inches)"]
    own = ran.names[ran.forward_selection(ran.accuracy_with, 5, 2)]
    for pair in (own, ran.kept["forward"]):
        assert sorted(name.split()[0] for name in pair) == ["depth", "length"]
    assert ran.pair_accuracy["forward"] > ran.pair_accuracy["one by one"] + 0.2


def test_pca_keeps_or_loses_the_classes(ran):
    assert min(ran.squeezed["end to end"]) > 0.98
    assert ran.squeezed["side by side"] == approx((1, 0.5), abs=0.04)


def test_all_components_change_no_neighbour(ran):
    Z = StandardScaler().fit_transform(ran.noisy)
    plain, turned = (
        KNNClassifier().fit(X, ran.bills.y).kneighbors(X)[1] for X in (Z, PCA().fit_transform(Z))
    )
    assert (plain == turned).all()


def test_worked_examples(ran):
    table = {(0,): 0.7, (1,): 0.6, (2,): 0.75, (2, 0): 0.76, (2, 1): 0.95}
    column, labels = np.array([[1.0], [3], [8]]), np.array(["a", "a", "b"])
    assert ran.relative_contrast(np.array([4, 2, 7])) == 2.5
    assert ran.cube_edge(0.125, 3) == approx(0.5)
    assert ran.separation_scores(column, labels) == approx([24 / 26])
    assert ran.forward_selection(lambda columns: table[tuple(columns)], 3, 2) == [2, 1]
    assert ran.components_needed(np.array([2, 5, 1]), 0.8) == 2


@pytest.mark.parametrize(
    ("steps", "k", "low", "high"),
    [
        ([StandardScaler()], 25, 0.65, 0.75),
        ([], 5, 0.85, 0.92),
        ([StandardScaler(), SelectKBest(k=20)], 5, 0.7, 0.8),
    ],
)
def test_each_experiment_wins_back_part_of_the_accuracy(ran, steps, k, low, high):
    assert low < ran.cv_accuracy(ran.noisy, ran.bills.y, *steps, k=k) < high


def test_bill_length_has_a_spread_of_about_five(ran):
    assert round(ran.bills.X[:, 0].std()) == 5


def test_a_constant_column_scores_0_even_if_its_mean_is_rounded(ran):
    assert ran.separation_scores(np.full((3, 1), 0.1), np.array([0, 0, 1])) == 0
