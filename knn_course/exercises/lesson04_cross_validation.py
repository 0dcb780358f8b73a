"""Exercises of lesson 04: choosing k."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from scipy.spatial.distance import cdist

from knn_course.exercises.judge.exercise import Exercise, Symptom, Trial
from knn_course.exercises.judge.slips import close


def _halves(folds: Any, which: int) -> list[list[int]]:
    """The training (0) or validation (1) rows of every fold."""
    return [[*(train, validation)[which]] for train, validation in folds]


def _validation_is_right(trial: Trial) -> bool:
    return _halves(trial.got, 1) == _halves(trial.want, 1)


def _validated(trial: Trial) -> list[int]:
    return [row for rows in _halves(trial.got, 1) for row in rows]


def _is_shuffled(trial: Trial) -> bool:
    rows = _validated(trial)
    return rows != sorted(rows) == [*range(trial.inputs["n_samples"])]


def _picks_equally_near_rows(trial: Trial) -> bool:
    labels, table = list(trial.inputs["y"]), trial.inputs["distances"]
    return len(set(labels)) == len(labels) and all(
        line[labels.index(got)] == line[labels.index(want)]
        for line, got, want in zip(table, trial.got, trial.want, strict=True)
    )


K_FOLD_INDICES = Exercise(
    "k_fold_indices",
    returns="a list of (train, validation) row numbers, one pair for each fold",
    hints=(
        "Start with the sizes. For 17 rows and 5 folds, how do `//` and `%` lead to 4, 4, 3, 3, 3?",
        "Each block starts where the one before it stopped, so keep track of that position. The "
        "training rows are those before the block and those after it.",
        "For each fold: work out its size, with one more if it is among the first few; take that "
        "many rows for validation; join the rows on either side for training; store the pair; "
        "and move the start along.",
    ),
    symptoms=(
        Symptom(
            "Your folds are right, but the training rows are not in increasing order.",
            lambda t: (
                _validation_is_right(t)
                and [sorted(rows) for rows in _halves(t.got, 0)] == _halves(t.want, 0)
            ),
        ),
        Symptom(
            "Your validation rows are right, but the training rows are not. They should be all "
            "the rows outside that fold, each once.",
            _validation_is_right,
        ),
        Symptom(
            "Every row is validated once, but not in order. Do not shuffle: each fold is the next "
            "block of consecutive rows.",
            _is_shuffled,
        ),
        Symptom(
            "Every row is validated once, but the folds have the wrong sizes. The rows left over "
            "go one each to the first folds.",
            lambda t: (
                len(t.got) == len(t.want)
                and _validated(t) == [*range(t.inputs["n_samples"])]
                and not _validation_is_right(t)
            ),
        ),
        Symptom(
            "Some row numbers have fractions. `/` gives a float, and a fold's size has to be a "
            "whole number.",
            lambda t: any(row % 1 for row in _validated(t)),
        ),
        Symptom(
            "Your folds run past the last row. Their sizes should add up to `n_samples`.",
            lambda t: max(_validated(t)) >= t.inputs["n_samples"],
        ),
        Symptom(
            "Your validation folds overlap. Each should start where the one before it stopped.",
            lambda t: len(set(_validated(t))) < len(_validated(t)),
        ),
    ),
)


def _matching(X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
    if len(X) != len(y):
        raise ValueError(f"The model was given {len(X)} rows but {len(y)} labels.")
    return np.asarray(X), np.asarray(y)


class NearestCentre:
    """Predicts the class whose mean is nearest. It fits much faster than a pipeline."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:  # Lets an answer `clone` it.
        return {}

    def fit(self, X: Any, y: Any) -> Self:
        X, y = _matching(X, y)
        self.classes_ = np.unique(y)
        self.centres_ = [X[y == label].mean(axis=0) for label in self.classes_]
        return self

    def predict(self, X: Any) -> np.ndarray:
        if not hasattr(self, "centres_"):
            raise ValueError("The model has not been fitted. Call `fit` before using it.")
        return self.classes_[cdist(X, self.centres_).argmin(axis=1)]

    def score(self, X: Any, y: Any) -> float:
        X, y = _matching(X, y)
        return float(np.mean(self.predict(X) == y))


def _with_a_model(answer: Callable[..., Any], X: Any, y: Any, folds: Any) -> Any:
    return answer(NearestCentre(), X, y, [tuple(pair) for pair in folds])


FOLD_SCORES = Exercise(
    "fold_scores",
    returns="one validation accuracy for each pair in `folds`, in order",
    hints=(
        "Do it for one pair first. Which rows may the model learn from, and which is it marked on?",
        "A `for` loop can unpack each pair into two names. Both hold row numbers, which pick from "
        "`X` and from `y` alike.",
        "Start an empty list. For each pair, fit on the features and labels of its training rows, "
        "score on those of its validation rows, and add the score to the list. Return after the "
        "loop.",
    ),
    call=_with_a_model,
    shown_as="fold_scores(model, X, y, folds)  # model predicts the class with the nearest mean",
    forbidden=("sklearn.model_selection", "knn_course.reference"),
)

ONE_STANDARD_ERROR_K = Exercise(
    "one_standard_error_k",
    returns="the largest k whose mean score is at least the best mean minus its standard error",
    hints=(
        "Follow the three steps of the rule, and print each result for the worked example.",
        "You need a mean for every row, but a standard error for the best row only. The number of "
        "folds is the number of columns, and the deviation divides by one less than that.",
        "Average each row and find the position of the highest mean. Work out that row's standard "
        "error, and from it the threshold. Keep the entries of `ks` whose means reach it, and "
        "return the largest.",
    ),
)

LEAVE_ONE_OUT_PREDICTIONS = Exercise(
    "leave_one_out_predictions",
    returns="for each row, the label of its nearest other row",
    hints=(
        "In line `i` of the table, exactly one entry is out of bounds. Is it known by its value "
        "or by its position?",
        "Removing that entry would shift the later positions. Could you change it instead, in a "
        "copy, so that it can never be the smallest?",
        "Copy the table and make each row's distance to itself infinite. Find the position of "
        "the first smallest entry in each line, and look those positions up in `y`.",
    ),
    symptoms=(
        Symptom(
            "You go wrong only where distances are equal. The row itself must be left out by its "
            "position, and then the lowest row number wins. An ordinary sort promises neither.",
            _picks_equally_near_rows,
        ),
        Symptom(
            "Your labels are cut short. An array of strings has a fixed width, set when it is "
            "made: collect the labels in a list, or pick them from `y`.",
            lambda t: t.got.dtype.kind == "U" and close(t.got, t.want.astype(t.got.dtype)),
        ),
    ),
)
