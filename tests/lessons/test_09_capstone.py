"""What lesson 09 says about its results, and the margins around its pass mark."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from autograde_tests.lesson09_capstone import delivery
from knn_course import KNNClassifier
from knn_course.exercises.catalogue import examples_of, read_recordings
from knn_course.exercises.lesson09_capstone import PASS_MARK


def numbers_in(caption):
    words = (word.rstrip(".,") for word in caption.split())
    return [float(word) for word in words if word.replace(".", "").isdigit()]


def test_the_register_is_as_described(ran):
    apples = ran.apples
    real = apples["sugar_pct"][apples["sugar_pct"] > 0]
    assert apples["use"].value_counts().tolist() == [80, 80, 80]
    assert (apples["sugar_pct"] == -999).sum() == 15 == len(apples) / 16
    assert round(apples["sugar_pct"].mean()) == -51
    assert (round(real.min()), round(real.max()), round(real.mean())) == (8, 16, 13)
    assert apples["acid_pct"].count() == 231
    assert apples["skin"].nunique() == 9


def test_sentinels_squash_the_real_readings(ran):
    stripe, clusters = Figure().subplots(1, 2)
    assert numbers_in(ran.draw_stand_in(stripe, -999))[0] < 0.75
    assert numbers_in(ran.draw_stand_in(clusters, 13))[0] > 0.95
    sugar = np.concatenate([points.get_offsets()[:, 0] for points in stripe.collections])
    assert np.ptp(sugar[sugar > -1]) < 0.05


@pytest.mark.parametrize("column", ["apple_id", "price_pence"])
def test_a_leak_separates_the_register_and_fails_on_a_delivery(ran, column):
    ranges = ran.apples.groupby("use")[column].agg(["min", "max"]).to_numpy()
    assert (np.diff(ranges.ravel()) > 0).all()
    promised, delivered = ran.leak_scores.loc[f"with {column}"]
    assert promised == 1
    assert delivered < ran.leak_scores.loc["measurements", "delivery"] - 0.3


def test_the_measurements_keep_their_promise(ran):
    assert ran.leak_scores.loc["measurements"].min() > 0.97


def test_no_fixed_price_rescues_the_leak(ran):
    used = [*ran.measurements, "price_pence"]
    model = clone(ran.scaled_knn).fit(ran.past[used], ran.past["use"])
    assert np.mean(model.predict(ran.delivery[used]) == "cider") > 0.5
    for price in range(0, 61, 5):
        score = model.score(ran.delivery[used].assign(price_pence=price), ran.delivery["use"])
        assert score < ran.leak_scores.loc["measurements", "delivery"]


def test_only_one_hot_colours_are_equally_far_apart(ran):
    assert ran.colour_gaps["numbered 0, 1, 2"][0].tolist() == [0, 1, 2]
    assert ran.colour_gaps["one-hot"] == pytest.approx(2**0.5 * (1 - np.eye(3)))


def test_the_worked_examples(ran):
    row = [1007, 182, -999, 0.85, " Dark Red", 12, "cider"]
    cleaned = ran.clean_table(pd.DataFrame([row], columns=ran.apples.columns))
    assert cleaned.iloc[0].tolist() == pytest.approx([182, np.nan, 0.85, "dark red"], nan_ok=True)
    marks = ran.one_hot(np.array(["green", "pink", "red"]), ["red", "green"])
    assert marks.tolist() == [[0, 1], [0, 0], [1, 0]]
    assert ran.imputer.statistics_ == [4]


def test_a_lorry_must_not_scale_itself(ran):
    assert ran.called_cooking["the register's scaler"] > 0.95
    assert ran.called_cooking["the lorry's own"] < 0.5
    assert len(set(ran.knn.predict(StandardScaler().fit_transform(ran.lorry)))) == 3


def test_k_hardly_matters_until_it_is_huge(ran):
    means = ran.sweep.scores.mean(axis=1)
    assert np.ptp(means[ran.sweep.ks <= 101]) < 0.02
    assert means[ran.sweep.ks <= 101].min() > 0.97 > 0.9 > means[ran.sweep.ks > 101].max()


def test_more_rows_mend_complete_records_but_not_gaps(ran):
    few, many = (numbers_in(ran.draw_mistakes(Figure().subplots(), rows)) for rows in (30, 180))
    assert many[0] < few[0] / 2
    assert many[2] / many[3] > 3 * many[0] / many[1]


def test_the_flawed_study_survives_shuffling_and_the_mended_one_does_not(ran):
    assert ran.claimed_rmse < ran.baseline_rmse / 2
    assert ran.shuffled_rmse < ran.baseline_rmse / 2
    real, shuffled = (
        ran.mended_study(table, "progression", ran.study_ks)[1]
        / table["progression"].tail(110).std(ddof=0)
        for table in (ran.patients, ran.shuffled)
    )
    assert real < 0.8 and 1 <= shuffled < 1.1
    assert ran.mended_study(ran.patients, "progression", ran.study_ks)[1] > 1.5 * ran.claimed_rmse


def test_the_csv_cell_works_as_handed_out_and_other_labels_are_harder(ran):
    assert ran.my_scores.mean() > 0.95
    for label in ("island", "sex"):
        y = ran.mine[label].dropna()
        score = cross_val_score(ran.my_model, ran.my_X.loc[y.index], y, cv=ran.folds).mean()
        assert y.value_counts(normalize=True).max() < score < ran.my_scores.mean() - 0.05


def test_a_lemon_gets_every_vote_from_far_away(ran):
    assert ran.knn.predict_proba(ran.lemon).max() == 1
    assert ran.knn.kneighbors(ran.lemon)[0] == pytest.approx(20, abs=1)


def test_k_means_assigns_rows_as_one_nearest_neighbour_does(ran):
    by_k_means = ran.centre_names[ran.k_means.predict(ran.bills.X)]
    assert ran.nearest_centre.predict(ran.bills.X).tolist() == by_k_means.tolist()


def test_both_smoothers_are_best_in_the_middle(ran):
    left, middle, right = (
        np.array(numbers_in(ran.draw_smoothers(Figure().subplots(1, 2), k, h)))
        for k, h in [(1, 0.05), (5, 0.4), (60, 10)]
    )
    assert (middle < left).all() and (middle < right).all()


def test_word_counts_find_only_shared_words(ran):
    questions = [ran.question, "what swims in cold water", "recipe for fruit pie", "a sour tart"]
    found = ran.library.predict(ran.words.transform(questions).toarray())
    assert [ran.notes.index(note) for note in found] == [1, 2, 1, 0]


def test_without_scaling_mass_takes_over(ran):
    model = KNNClassifier(7).fit(ran.past[ran.measurements], ran.past["use"])
    assert model.score(ran.delivery[ran.measurements], ran.delivery["use"]) < 0.7
    variances = ran.past[ran.measurements].var()
    assert variances["mass_g"] > 0.99 * variances.sum()


@pytest.mark.parametrize("seed", range(5))
def test_the_pass_mark_parts_sound_pipelines_from_unsound_ones_on_any_draw(ran, seed):
    inputs, facts = delivery(np.random.default_rng(seed), ["gap"])
    train, new = inputs["train"], inputs["new"].head(len(facts["use"]))

    def accuracy(scaler, k=7, extra=(), failed=np.nan):
        known, unknown = (
            t[[*ran.measurements, *extra]].replace(-999, failed) for t in (train, new)
        )
        model = make_pipeline(SimpleImputer(), scaler, KNNClassifier(k)).fit(known, train["use"])
        return model.score(unknown, facts["use"])

    sound = [accuracy(scaler, k) for scaler in (StandardScaler(), MinMaxScaler()) for k in (1, 25)]
    unsound = [
        accuracy("passthrough"),
        accuracy(StandardScaler(), extra=["apple_id"]),
        accuracy(StandardScaler(), extra=["price_pence"]),
        accuracy(StandardScaler(), failed=-999),
    ]
    assert max(unsound) < PASS_MARK - 0.03 and min(sound) > PASS_MARK + 0.1


def test_students_do_not_have_the_hidden_apples(ran, root):
    def rows(recordings):
        tables = [t for case in recordings["predict_use"].cases for t in case.inputs().values()]
        return set(pd.concat(tables)[ran.measurements].itertuples(index=False))

    hidden = rows(read_recordings(root / "autograde_tests" / "cases" / "09_capstone.json"))
    # Rounded measurements coincide now and then.
    assert len(hidden & rows(examples_of("09_capstone"))) < 0.05 * len(hidden)
