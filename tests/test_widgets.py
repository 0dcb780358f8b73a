import math
import re
import sys
from types import SimpleNamespace

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
import pytest

from knn_course import datasets, widgets

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


@pytest.fixture
def page(monkeypatch):
    """A stand-in for a notebook, holding the outputs and widgets of the figure shown last."""
    page = SimpleNamespace(outputs=[])
    make_box = ipywidgets.VBox

    def keep_box(children):
        *page.controls, page.picture, page.style = children
        return make_box(children)

    monkeypatch.setattr(ipywidgets, "VBox", keep_box)
    monkeypatch.setattr(widgets.live_figure, "get_ipython", object)
    monkeypatch.setattr(
        widgets.live_figure, "display", lambda bundle, raw: page.outputs.append(bundle)
    )
    return page


def caption(page):
    return re.search(r"<p.*?>(.*)</p>", page.picture.value, re.DOTALL)[1]


def accuracy(page):
    return float(re.search(r"k = 5: (\d\.\d+)", caption(page))[1])


def draw_line(ax, slope):
    ax.plot([0, 1], [0, 1 / slope])
    return f"<b>{slope}</b>"


def test_moving_a_control_changes_the_picture_its_alt_text_and_its_caption(page):
    open_figures = plt.get_fignums()
    widgets.live(draw_line, "A line.", slope=widgets.slider("steepness", range(4), start=2))
    first = page.outputs[1]["image/png"]
    assert first in page.picture.value
    page.controls[0].value = "3"
    assert first not in page.picture.value
    assert 'alt="A line. (steepness: 3)"' in page.picture.value
    assert caption(page) == "&lt;b&gt;3&lt;/b&gt;"
    assert plt.get_fignums() == open_figures


def test_the_still_picture_is_its_own_output_which_the_running_widget_hides(page):
    widgets.live(draw_line, "A line.", slope=widgets.choice("slope", {"gentle": 9, "steep": 1}))
    view, still = page.outputs
    assert WIDGET_VIEW in view
    assert WIDGET_VIEW not in still
    hidden = re.search(r"\.(\S+) \{display: none\}", page.style.value)[1]
    assert still["text/html"].startswith(f'<div class="{hidden}"><img')


def test_a_setting_that_fails_says_why_and_the_figure_recovers(page):
    widgets.live(draw_line, "A line.", slope=widgets.slider("slope", range(4), start=2))
    page.controls[0].value = "0"
    assert "division by zero" in page.picture.value
    page.controls[0].value = "1"
    assert "<img" in page.picture.value


def test_outside_a_notebook_the_figure_is_drawn_once_and_not_shown(page, monkeypatch):
    monkeypatch.setattr(widgets.live_figure, "get_ipython", lambda: None)
    drawn = []
    widgets.live(lambda axes: drawn.append(len(axes)), "Two panels.", panels=2)
    assert (drawn, page.outputs) == ([2], [])


def test_slider_values_read_without_rounding_noise():
    control = widgets.slider("x", np.arange(-0.3, 0.35, 0.1), start=0.3)
    assert list(control.options) == ["-0.3", "-0.2", "-0.1", "0", "0.1", "0.2", "0.3"]
    assert control.start == "0.3"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: widgets.slider("k", range(1, 9, 2), start=4), "cannot start at 4"),
        (lambda: widgets.live(draw_line, "A line.", slope=(1, 5)), "slope must be made by"),
        (lambda: widgets.move_query(datasets.penguins()), "4 features"),
        (lambda: widgets.stretch_feature(datasets.wine()), "13 features"),
        (lambda: widgets.move_threshold([0, 1], [0.5, 7], 1), "from 0 to 1"),
        (lambda: widgets.move_threshold([0, 1], [0.5, 1], "yes"), "No label"),
    ],
)
def test_bad_input_names_its_cause(make, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        make()


def test_the_query_starts_on_the_worked_example_and_its_vote_can_flip(page):
    widgets.move_query()
    assert "0 gets 2, 1 gets 1. Prediction: 0." in caption(page)
    page.controls[0].value = "4"
    assert "Prediction: 1." in caption(page)


def test_the_query_figure_draws_a_wrong_vote_and_points_it_out(page):
    widgets.move_query(majority_vote=max)
    assert "Prediction: 1.\nDrawn with your majority_vote, which disagrees" in caption(page)


def test_a_right_search_is_not_doubted_when_rounding_breaks_a_tie(page):
    def search(X, x, k):
        distances = [math.dist(row, x) + 1e-14 * -i for i, row in enumerate(X)]
        rows = np.argsort(distances)[:k]
        return rows, [distances[row] for row in rows]

    widgets.move_query(nearest_neighbors=search)
    assert caption(page).endswith("Drawn with your nearest_neighbors.")


def test_the_boundary_runs_from_memorising_to_the_majority_class(page):
    widgets.explore_boundary()
    assert "0.957 on held-out" in caption(page)
    page.controls[0].value = "1"
    assert "1.000 on the training" in caption(page)
    page.controls[0].value = "273"
    assert f"{30 / 69:.3f} on held-out" in caption(page)


def test_stretching_hurts_until_the_features_are_standardised(page):
    widgets.stretch_feature()
    page.controls[0].value = "1000"
    assert accuracy(page) < 0.85
    page.controls[1].value = "standardised"
    assert accuracy(page) == 0.957


def test_noise_columns_ruin_accuracy(page):
    widgets.add_noise()
    assert accuracy(page) == 0.957
    page.controls[0].value = "200"
    assert accuracy(page) < 0.65


def test_a_score_equal_to_the_threshold_is_flagged(page):
    widgets.move_threshold(["ill", "ill", "well", "well"], [0.9, 0.7 - 0.4, 0.4, 0.1], "ill")
    assert "Caught: 1. Missed: 1. False alarms: 0." in caption(page)
    page.controls[0].value = "0.3"
    assert "False alarms: 1. Precision 0.67, recall 1.00." in caption(page)


def unwritten(*args):
    raise NotImplementedError


READY = {
    "nearest_neighbors": widgets.move_query,
    "majority_vote": lambda **own: widgets.move_query(datasets.penguin_bills(), scale=True, **own),
    "standardize": widgets.stretch_feature,
    "relative_contrast": widgets.add_noise,
    "precision_recall": lambda **own: widgets.move_threshold([0, 1], [0.2, 0.8], 1, **own),
}


@pytest.mark.parametrize("name", READY)
@pytest.mark.parametrize("function", [unwritten, lambda *args: None])
def test_each_ready_figure_falls_back_from_an_unusable_function(page, name, function):
    READY[name](**{name: function})
    page.controls[-1].value = page.controls[-1].options[-1]
    assert re.search(f"Your {name} .* so the figure uses the course", caption(page))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("function", "said"),
    [
        (unwritten, "not written yet"),
        (lambda: None, "raised TypeError"),
        (sys.exit, "raised SystemExit"),
        (lambda x: x, "cannot be drawn"),
        (lambda x: "text", "cannot be drawn"),
        (lambda x: ([0], [0.5]), "cannot be drawn"),
        (lambda x: ([0.5, 1], x), "cannot be drawn"),
        (lambda x: ([1e50, 1], x), "cannot be drawn"),
        (lambda x: ([0, 1], x / 0), "cannot be drawn"),
        (lambda x: ([0, 1], x * 1e300), "cannot be drawn"),
        (lambda x: ([0, 1], [10**400, 1]), "cannot be drawn"),
    ],
)
def test_attempt_gives_the_reference_and_a_reason(function, said):
    expected = np.array([0, 1]), np.array([0.5, 2.0])
    result, note = widgets.attempt(function, expected[1], expected=expected, name="f")
    assert result is expected
    assert said in note


def test_attempt_keeps_prints_and_changed_inputs_to_itself(capsys):
    def double(x):
        print("here")
        x *= 2
        return list(x)

    x = np.array([1.0, 2.0])
    result, note = widgets.attempt(double, x, expected=2 * x, name="double")
    assert (result.tolist(), x.tolist(), note) == ([2, 4], [1, 2], "\nDrawn with your double.")
    assert capsys.readouterr().out == ""
