import numpy as np
import pytest
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_course import datasets

SHAPES = {
    datasets.five_points: (5, 2),
    datasets.penguin_bills: (342, 2),
    datasets.penguins: (342, 4),
    datasets.wine: (178, 13),
    datasets.digits: (1797, 64),
    datasets.breast_cancer: (569, 30),
    datasets.diabetes: (442, 10),
}


@pytest.mark.parametrize("load", SHAPES)
def test_rows_labels_and_names_line_up(load):
    data = load()
    assert data.X.shape == SHAPES[load] == (len(data.y), len(set(data.feature_names)))
    assert data.X.dtype == float
    assert np.isfinite(data.X).all()


@pytest.mark.parametrize("load", SHAPES)
def test_changing_loaded_data_does_not_change_the_next_load(load):
    load().X[:] = -1
    assert (load().X >= 0).all()


def test_the_penguin_split_is_scikit_learns_and_scores_as_the_lesson_says():
    data = datasets.penguin_bills()
    train, test = data.split()
    expected = train_test_split(data.X, data.y, test_size=0.2, random_state=42, stratify=data.y)
    for ours, theirs in zip([train.X, test.X, train.y, test.y], expected):
        np.testing.assert_array_equal(ours, theirs)
    model = make_pipeline(StandardScaler(), KNeighborsClassifier()).fit(train.X, train.y)
    assert (len(train.y), len(test.y)) == (273, 69)
    assert model.score(test.X, test.y) == pytest.approx(0.957, abs=5e-4)


def test_regression_targets_split_without_strata():
    assert [len(part.y) for part in datasets.diabetes().split(test_size=0.5)] == [221, 221]


def test_columns_keep_their_names():
    data = datasets.penguins().columns(3, 0)
    assert data.feature_names == ["body mass (g)", "bill length (mm)"]
    assert data.X[0].tolist() == [3750, 39.1]


def test_the_raw_table_keeps_its_missing_values():
    table = datasets.penguin_table()
    assert len(table) == 344
    assert table[["bill_length_mm", "sex"]].isna().sum().tolist() == [2, 11]


def test_malignant_is_the_rarer_diagnosis():
    assert (datasets.breast_cancer().y == "malignant").sum() == 212
