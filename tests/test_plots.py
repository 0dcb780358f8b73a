from base64 import b64decode
from io import BytesIO

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_course import datasets, plots

FIVE, BILLS = datasets.five_points(), datasets.penguin_bills()


@pytest.fixture
def ax():
    return Figure().subplots()


def test_each_class_has_its_own_colour_marker_and_legend_entry(ax):
    plots.scatter(BILLS.X, BILLS.y, BILLS.feature_names, ax=ax)
    assert len({to_hex(points.get_facecolor()) for points in ax.collections}) == 3
    assert len({points.get_paths()[0].vertices.tobytes() for points in ax.collections}) == 3
    assert [text.get_text() for text in ax.get_legend().texts] == ["Adelie", "Chinstrap", "Gentoo"]
    assert [ax.get_xlabel(), ax.get_ylabel()] == ["bill length (mm)", "bill depth (mm)"]


def test_a_subset_keeps_its_colours_when_given_the_classes(ax):
    gentoo = BILLS.rows(BILLS.y == "Gentoo")
    plots.scatter(gentoo.X, gentoo.y, gentoo.feature_names, ax=ax, classes=BILLS.y)
    (drawn,) = [points for points in ax.collections if len(points.get_offsets())]
    assert to_hex(drawn.get_facecolor()) == plots.COLOURS[2].lower()


def test_the_query_is_joined_to_the_given_rows(ax):
    plots.neighbours(FIVE.X, FIVE.y, FIVE.feature_names, [2.5, 2.5], [[1, 4]], ax=ax)
    (lines,) = [drawn for drawn in ax.collections if hasattr(drawn, "get_segments")]
    np.testing.assert_array_equal(
        lines.get_segments(), [[[2.5, 2.5], [2, 3]], [[2.5, 2.5], [5, 5]]]
    )


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("table", [np.asarray, lambda X: pd.DataFrame(X, columns=["a", "b"])])
def test_regions_lie_under_their_points_in_the_same_colour_and_original_units(ax, table):
    X, y = table([[0, 1000], [10, 1000], [0, 9000]]), np.array(["pear", "apple", "fig"])
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(1)).fit(X, y)
    plots.decision_boundary(model, X, y, ["a", "b"], ax=ax, resolution=20)
    left, right, bottom, top = ax.images[0].get_extent()
    for points in ax.collections:
        ((across, up),) = points.get_offsets()
        cell = int(20 * (up - bottom) / (top - bottom)), int(20 * (across - left) / (right - left))
        tint, colour = ax.images[0].get_array()[cell][:3], points.get_facecolor()[0][:3]
        assert np.corrcoef(tint, colour)[0, 1] == pytest.approx(1)


def test_a_boundary_needs_only_predict_and_names_classes_absent_from_the_points(ax):
    class AlwaysSeven:
        def predict(self, X):
            return [7] * len(X)

    plots.decision_boundary(AlwaysSeven(), FIVE.X, FIVE.y, FIVE.feature_names, ax=ax)
    assert ax.get_legend_handles_labels()[1] == ["class 0", "class 1", "class 7"]


def test_curves_show_the_mean_and_one_standard_error(ax):
    plots.validation_curve([1, 3], [[0.6, 0.8], [0.9, 0.9]], ax=ax)
    plots.validation_curve([1, 3], [1.0, 0.95], ax=ax, label="training")
    validation, training = ax.containers
    bars = validation.lines[2][0].get_segments()
    np.testing.assert_allclose(np.asarray(validation[0].get_ydata(), float), [0.7, 0.9])
    np.testing.assert_allclose(bars, [[[1, 0.6], [1, 0.8]], [[3, 0.9], [3, 0.9]]])
    assert not training.has_yerr
    assert training[0].get_marker() != validation[0].get_marker()


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (lambda: plots.scatter(np.ones((5, 3)), FIVE.y, ["a", "b"]), "exactly 2 columns"),
        (lambda: plots.scatter(FIVE.X * np.nan, FIVE.y, ["a", "b"]), "missing"),
        (lambda: plots.scatter(FIVE.X, FIVE.y[:, None], ["a", "b"]), "one label for each"),
        (lambda: plots.scatter(FIVE.X, FIVE.y, ["a"]), "name the 2 axes"),
        (lambda: plots.scatter(FIVE.X, FIVE.y, ["a", "b"], classes=[0]), r"leaves out \[1\]"),
        (lambda: plots.scatter(BILLS.X, np.arange(342), ["a", "b"]), "342 classes"),
        (lambda: plots.neighbours(FIVE.X, FIVE.y, ["a", "b"], [1, 2, 3], [0]), "one point"),
        (lambda: plots.validation_curve([1, 3], np.ones((5, 2))), "one row for each"),
        (lambda: plots.show(Figure(), " "), "alt must"),
    ],
)
def test_bad_input_names_its_cause(draw, cause):
    with pytest.raises(ValueError, match=cause):
        draw()


def test_show_sends_an_opaque_picture_with_escaped_alt_text(monkeypatch):
    sent = []
    monkeypatch.setattr(plots, "get_ipython", object)
    monkeypatch.setattr(plots, "display", lambda bundle, **options: sent.append(bundle))
    plots.show(Figure(facecolor="none"), 'A "b" <c>')
    (bundle,) = sent
    assert 'alt="A &quot;b&quot; &lt;c&gt;"' in bundle["text/html"]
    assert (plt.imread(BytesIO(b64decode(bundle["image/png"]))) == 1).all()


def test_outside_a_notebook_show_only_closes_the_figure(monkeypatch, capsys):
    monkeypatch.setattr(plots, "get_ipython", lambda: None)
    ax = plots.scatter(FIVE.X, FIVE.y, FIVE.feature_names)
    plots.show(ax, "Five points.")
    assert not plt.fignum_exists(ax.figure.number)
    assert capsys.readouterr().out == ""
