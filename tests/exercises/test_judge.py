"""The mechanisms that every exercise shares, tried on answers that no known mistake covers."""

import functools
import warnings
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KDTree

from knn_course import KNNRegressor, check, hint, progress

NOTEBOOK_ROWS = np.arange(12.0).reshape(6, 2)


def right(X, x):
    return np.linalg.norm(X - x, axis=1)


def changes_its_input(X, x):
    X -= x
    return right(X, 0)


def remembers(X, x, found=[]):  # noqa: B006
    found.extend(right(X, x))
    return found


def prints(X, x):
    print(right(X, x))


def endless(X, x):
    while True:
        pass


def noisy(X, x):
    print("debugging")
    warnings.warn("careful", stacklevel=1)
    return right(X, x)


@pytest.mark.parametrize(
    "answer",
    [
        noisy,
        functools.partial(right),
        lambda X, x: pd.Series(right(X, x), index=range(5, 5 + len(X))),
        lambda X, x: list(map(Decimal, right(X, x))),
        lambda X, x: (d for d in right(X, x)),
        lambda *both: tuple(right(*both).astype(object)),
    ],
)
def test_any_style_passes_quietly(answer, capsys):
    assert check("euclidean_distances", answer).passed
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("answer", "says"),
    [
        (prints, "prints something but returns None"),
        (changes_its_input, "changed its input `X_train`"),
        (remembers, "two different results"),
        (endless, "ran too long"),
        (lambda X, x: right(NOTEBOOK_ROWS, x), "variable `NOTEBOOK_ROWS`"),
        (lambda X, x: right(X, 1), "ignores `x`"),
        (lambda X, x: [1.0, 2.0], "same answer for every input"),
        (lambda X, x: right(X, x)[:, None], "extra axis"),
        (lambda X, x: np.linalg.norm(X - x, axis=0), "for each column"),
        (lambda X, x: right(X, x).astype(int), "lost its fractions"),
        (lambda X, x: right(X, x).round(3), "rounded"),
        (lambda X, x: right(X, x) * 3, "3 times"),
        (lambda X, x: right(X, x) + 1, "1 too large"),
        (lambda X, x: right(X, x) ** 0.5, "square root of the right value"),
        (lambda X, x: np.log(-right(X, x) - 1), "NaN"),
        (lambda X: X, "does not take the arguments"),
        (lambda X, x: KDTree(X).query([x], len(X))[0], "scikit-learn"),
        (lambda X, x: KNNRegressor().fit(X, X[:, 0]), "hands its work to"),
        (right(NOTEBOOK_ROWS, 0), "leave out the round brackets"),
    ],
)
def test_a_general_mistake_is_named(answer, says):
    verdict = check("euclidean_distances", answer)
    assert not verdict.passed and verdict.named
    assert says in verdict.reason


def test_an_unknown_mistake_gets_the_broken_property_and_the_smallest_input():
    verdict = check("euclidean_distances", lambda X, x: np.sin(right(X, x)) + 2)
    assert not verdict.named and "straight-line distance" in verdict.reason
    assert list(verdict.details) == ["Smallest input that shows it", "Expected", "Came back"]


def test_an_exception_points_to_the_students_line_alone():
    def answer(X, x):
        return np.linalg.norm(X - x, axis=7)

    verdict = check("euclidean_distances", answer)
    assert verdict.details["Your line"].endswith("return np.linalg.norm(X - x, axis=7)")
    assert "knn_course" not in verdict.message and "site-packages" not in verdict.message


def test_a_wrong_earlier_answer_is_blamed_and_progress_counts():
    notebook = {"np": np}
    exec(
        "def euclidean_distances(X, x): return abs(X - x).sum(1)\n"
        "def nearest_neighbors(X, x, k): return np.arange(k), euclidean_distances(X, x)[:k]\n"
        "def majority_vote(labels): return min(__import__('statistics').multimode(labels))",
        notebook,
    )
    assert (
        "your `euclidean_distances`"
        in check("nearest_neighbors", notebook["nearest_neighbors"]).reason
    )
    shown = progress("01_five_points", notebook).message
    assert "1 of 4" in shown and "voting_weights: not attempted" in shown


def test_a_panel_keeps_the_students_text_as_text():
    assert "<b>" not in check("majority_vote", lambda labels: print("<b>") or "<b>")._repr_html_()


def test_hints_come_one_at_a_time():
    titles = [hint("voting_weights").title for _ in range(4)]
    assert [title[-6] for title in titles] == ["1", "2", "3", "3"]


def test_a_mistyped_name_gets_a_suggestion():
    with pytest.raises(ValueError, match="Did you mean 'majority_vote'"):
        check("majority_votes", min)
