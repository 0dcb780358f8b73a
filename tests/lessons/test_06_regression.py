"""What lesson 06 says about its own results."""

import numpy as np
from pytest import approx
from sklearn.linear_model import LinearRegression

from knn_course import KNNRegressor, datasets


def on_the_tray(ran, ages, k, weights="uniform"):
    return KNNRegressor(k, weights=weights).fit(ran.tray_ages, ran.tray_heights).predict(ages)


def error_of(ran, k, **settings):
    return ran.fold_errors(ran.scaled(KNNRegressor(k, **settings))).mean()


def test_the_first_seedling(ran):
    assert ran.three_nearest["target"].tolist() == [10, 18, 5]
    assert ran.three_nearest["weight"].tolist() == [1, 0.5, 0.25]
    assert ran.height_at_ten == approx(20.25 / 1.75) == approx(11.6, abs=0.05)


def test_k_shapes_the_curve(ran):
    truth = ran.true_height(ran.age_grid)
    missed = {k: ran.rmse(truth, on_the_tray(ran, ran.age_grid, k)) for k in (1, 5, 40)}
    assert missed[5] < missed[1] < missed[40]
    assert on_the_tray(ran, ran.age_grid, 40) == approx(ran.tray_heights.mean())
    for k, weights in [(1, "uniform"), (5, "distance"), (40, "distance_squared")]:
        assert on_the_tray(ran, ran.tray_ages, k, weights) == approx(ran.tray_heights)


def test_only_the_line_extrapolates(ran):
    line = LinearRegression().fit(ran.tray_ages, ran.tray_heights)
    assert 19 < ran.tray_ages.max() < 20
    assert 26 < ran.by_knn[-1] < 30
    assert on_the_tray(ran, [[20], [350]], 5) == approx(ran.by_knn[-1])
    assert line.coef_[0] == approx(1.4, abs=0.1)
    assert ran.by_line[-1] == approx(50, abs=3)
    assert line.predict([[365]])[0] == approx(500, abs=40)


def test_rising_sales_are_forecast_too_low(ran):
    years, sales = np.arange(10)[:, None], 100 + 10 * np.arange(10)
    assert ran.MyRegressor(3).fit(years, sales).predict([[10]]) == approx(sales[-3:].mean())
    assert ran.MyRegressor(1).fit(years, sales).predict([[10]]) == sales[-1]


def test_one_big_miss_costs_more(ran):
    assert [ran.rmse(np.zeros(4), errors) for errors in ran.misses.values()] == [2, 4]


def test_knn_beats_the_mean_but_not_the_line(ran):
    error = dict(zip(ran.ks, ran.knn_errors.mean(axis=1)))
    assert [round(error[k]) for k in (1, 15, 25, 51, 201)] == [82, 59, 59, 59, 69]
    assert (round(ran.mean_error), round(ran.line_error), ran.best_k) == (78, 55, 25)
    assert np.percentile(datasets.diabetes().y, [0, 100]).tolist() == [25, 346]


def test_held_out_predictions_are_pulled_to_the_middle(ran):
    errors = (ran.predicted - ran.test.y)[ran.test.y.argsort()]
    assert round(ran.rmse(ran.test.y, ran.predicted)) == 55
    assert (errors[:10] > 0).all() and (errors[-10:] < 0).all()


def test_the_subclasses_match_scikit_learn_where_it_is_not_perfect(ran):
    assert ran.my_errors == approx(ran.their_errors)
    assert ran.my_accuracies == approx(ran.their_accuracies)
    assert ran.their_accuracies.mean() < 0.98


def test_worked_examples(ran):
    modes = ["uniform", "distance", "distance_squared"]
    two, three = np.array([[10, 40], [1, 2]]), np.array([[10, 40, 20], [0, 2, 0]])
    ballot = np.array(["Gentoo", "Adelie", "Adelie"]), np.array([1, 2, 4])
    assert [ran.regression_prediction(*two, mode) for mode in modes] == approx([25, 20, 16])
    assert [ran.regression_prediction(*three, mode) for mode in modes[1:]] == [15, 15]
    assert ran.rmse(np.array([10, 20]), np.array([11, 13])) == 5
    assert ran.Penguin().greet() == "Honk, nice to meet you!"
    assert ran.MyRegressor(weights="distance").vote(*two) == 20
    assert [ran.MyClassifier(weights=m).vote(*ballot) for m in modes[:2]] == ["Adelie", "Gentoo"]


def test_a_new_subclass_needs_only_a_vote(ran):
    class Echo(ran.KNNBase):
        def vote(self, targets, distances):
            return [targets, distances]

    model = Echo(2).fit([[0], [4], [9]], [10, 20, 30])
    assert model.predict([[3]]).tolist() == [[[20, 10], [1, 3]]]


def test_experiments_change_the_error(ran):
    assert ran.fold_errors(KNNRegressor(15)).mean() > error_of(ran, 15) + 3
    assert error_of(ran, 201, weights="distance_squared") < error_of(ran, 201) - 3
    by_age, by_mass = (
        error_of(ran, 15, metric=lambda a, b, column=column: abs(a[column] - b[column]))
        for column in (0, 2)
    )
    assert by_mass + 10 < ran.mean_error < by_age


def test_no_seedling_has_a_negative_height(ran):
    assert ran.tray_heights.min() > 0
