"""What lesson 03 says about its results."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from knn_course import KNNClassifier, datasets


def shown(value, places=3):
    return pytest.approx(value, abs=0.5 * 10**-places)


def accuracy(ran, transform):
    model = KNNClassifier(5).fit(transform(ran.train.X), ran.train.y)
    return model.score(transform(ran.test.X), ran.test.y)


def test_four_raw_measurements_do_worse_than_two_scaled_ones(ran):
    train, test = datasets.penguin_bills().split()
    bills = make_pipeline(StandardScaler(), KNNClassifier(5)).fit(train.X, train.y)
    assert bills.score(test.X, test.y) == shown(0.96, 2)
    assert ran.raw_accuracy == shown(0.739)


def test_the_three_birds_are_real_and_mass_misleads(ran):
    query, adelie, chinstrap = ran.trio.to_numpy()
    assert (ran.test.X[12] == query).all() and ran.test.y[12] == "Chinstrap"
    assert ran.raw_model.predict([query]) == ["Adelie"]
    for bird, species in [(adelie, "Adelie"), (chinstrap, "Chinstrap")]:
        assert ran.train.y[(bird == ran.train.X).all(axis=1)].tolist() == [species]
    assert 10 < ran.apart[0, 2] / ran.apart[0, 1] < 11
    assert ran.apart[0, 2] ** 2 == pytest.approx(10_009.37)
    assert ran.distance_shares(query, chinstrap)[3] == shown(0.999)


def test_kilograms_help_and_centring_does_nothing(ran):
    assert ran.kilogram_accuracy == shown(0.986)
    assert ran.centred_accuracy == ran.raw_accuracy


def test_mass_supplies_nearly_all_of_the_average_squared_distance(ran):
    X, y = ran.train.X, ran.train.y
    assert ran.percentages["body mass (g)"] == shown(99.96, 2)
    assert np.allclose(((X[:, None] - X) ** 2).mean(axis=(0, 1)), 2 * ran.variances)
    assert X[y == "Adelie", 3].mean() == pytest.approx(X[y == "Chinstrap", 3].mean(), rel=0.03)
    assert (X.std(axis=0)[3] > 50 * X.std(axis=0)[:3]).all()


def test_a_stretched_feature_blinds_the_model_to_the_other(ran):
    assert ran.made_up_accuracy["same unit"] > ran.made_up_accuracy["height × 1,000"] + 0.05
    changed = []
    for points, _ in ran.versions.values():
        model = KNNClassifier(5).fit(points[:150], ran.classes[:150])
        changed.append(np.mean(model.predict(points) != model.predict(points + [2, 0])))
    assert changed[0] > 0.15 and changed[1] < 0.02


def test_standardising_gets_every_test_penguin_right(ran):
    assert len(ran.test.y) == 69
    assert ran.scaled_accuracy == ran.pipeline_accuracy == 1
    assert np.allclose(ran.standardize(ran.train.X, ran.test.X)[1], ran.test_z)


def test_a_colony_scaled_by_itself_is_misread(ran):
    assert len(ran.colony) == 25
    assert ran.called_gentoo == {"the training scaler": 25, "their own scaler": 5}


@pytest.mark.parametrize(("factor", "unheard"), [(1000, [5, 0]), (0.001, [0, 2])])
def test_the_slider_silences_one_feature_unless_standardised(ran, factor, unheard):
    train, _ = datasets.penguin_bills().split()
    queries = train.X + np.random.default_rng(0).normal(0, 0.3, train.X.shape)
    unit = np.array([1, factor])
    model = KNNClassifier(5).fit(train.X * unit, train.y)
    moved = model.predict((queries + unheard) * unit)
    assert np.mean(model.predict(queries * unit) == moved) > 0.8
    stretched = ran.standardize(train.X * unit, queries * unit)[1]
    assert np.allclose(stretched, ran.standardize(train.X, queries)[1])


def test_a_typo_inflates_the_range_more_than_the_deviation(ran):
    assert ran.squeezed[0, 3] == pytest.approx(1) and ran.squeezed[1:, 3].max() < 0.1
    typo, clean = ran.with_typo[:, 3], ran.train.X[:, 3]
    assert 1 < typo.std() / clean.std() < np.ptp(typo) / np.ptp(clean)


def test_forgetting_to_scale_makes_every_bird_a_gentoo(ran):
    assert set(ran.forgetful_predictions) == {"Gentoo"}


def test_holes_are_refused_and_the_median_fills_them_a_little_better(ran):
    with pytest.raises(ValueError, match="NaN"):
        KNNClassifier(5).fit(ran.holed.X, ran.holed.y)
    assert ran.holes.any(axis=1).mean() == pytest.approx(1 / 3, abs=0.03)
    zero, median = ran.filled_accuracy.values()
    assert 0.9 < zero < median < ran.comparison.loc["penguins", "standardised"]


def test_scaling_helps_penguins_and_wine_but_not_digits(ran):
    assert ran.comparison.loc["penguins"].tolist() == shown([0.78, 0.99], 2)
    assert ran.comparison.loc["wine"].tolist() == shown([0.67, 0.97], 2)
    assert ran.comparison.loc["digits"].tolist() == shown([0.985, 0.976])
    wine = ran.data_sets["wine"]
    assert wine.X.var(axis=0)[wine.feature_names.index("proline")] > 0.99 * wine.X.var(axis=0).sum()


def test_side_pixels_hardly_vary(ran):
    deviations = ran.pixel_deviations
    assert np.median(deviations[1:7, 2:6]) == shown(6, 0)
    assert (deviations == 0).sum() == 3
    assert ((deviations > 0) & (deviations < 0.1))[:, [0, 7]].sum() >= 3


def test_the_metric_changes_the_nearest_row(ran):
    assert ran.nearest_by == {"manhattan": "A", "euclidean": "B"}
    captions = [ran.draw_balls(Figure().subplots(1, 2), p) for p in (1, 1.6, 1.8, np.inf)]
    assert [caption[-2] for caption in captions] == list("AABB")


def test_scaling_matters_more_than_the_metric(ran):
    assert ran.by_metric["as measured"].tolist() == pytest.approx([0.75] * 3, abs=0.02)
    assert ran.by_metric["standardised"].min() > 0.98


def test_worked_examples(ran):
    array = np.array
    assert np.allclose(ran.distance_shares(array([1, 2, 5]), array([4, 6, 5])), [0.36, 0.64, 0])
    scaled = ran.standardize(array([[1, 7], [5, 7]]), array([[6, 9]]))
    assert np.vstack(scaled).tolist() == [[-1, 0], [1, 0], [1.5, 2]]
    scaled = ran.min_max_scale(array([[2, 7], [6, 7], [3, 7]]), array([[8, 5]]))
    assert np.vstack(scaled).tolist() == [[0, 0], [1, 0], [0.25, 0], [1.5, -2]]
    assert ran.manhattan_distances(array([[4, -1], [1, 1]]), array([1, 1])).tolist() == [5, 0]


@pytest.mark.parametrize("units", [[1, 1000, 1, 1], [1, 1, 0.1, 0.001]])
def test_experiment_units_move_only_the_unscaled_accuracy(ran, units):
    assert abs(accuracy(ran, lambda X: X * units) - ran.before) > 0.02
    ruler = StandardScaler().fit(ran.train.X * units)
    assert accuracy(ran, lambda X: ruler.transform(X * units)) == ran.after


def test_experiment_a_leaky_scaler_changes_nothing_but_one_row_undoes_scaling(ran):
    assert accuracy(ran, StandardScaler().fit(ran.penguins.X).transform) == ran.after
    assert accuracy(ran, StandardScaler().fit(ran.train.X[:1]).transform) == ran.before


def test_experiment_min_max_scaling_spares_the_digits(ran):
    model = make_pipeline(MinMaxScaler(), KNNClassifier(5))
    assert ran.mean_accuracy(model, ran.digits) >= ran.comparison.loc["digits", "as measured"]
