"""Exercises of lesson 04: choosing k."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from scipy.spatial.distance import cdist

from knn_course.exercises.judge.exercise import Exercise, Symptom, Trial
from knn_course.exercises.judge.slips import close

_FAR_TOO_MANY = 50  # No case has more than 11 folds.


def _cut(answer: Callable[..., Any], n_samples: int, n_folds: int) -> Any:
    """A list that grows with every call is only counted, since comparing it gets ever slower."""
    folds = answer(n_samples, n_folds)
    too_long = isinstance(folds, list) and len(folds) > _FAR_TOO_MANY
    return f"a list of {len(folds)} items" if too_long else folds


def _halves(folds: Any, which: int) -> list[list[int]]:
    """The training (0) or validation (1) rows of every fold."""
    return [[*(train, validation)[which]] for train, validation in folds]


def _sizes(folds: Any) -> list[int]:
    return [len(rows) for rows in _halves(folds, 1)]


def _validation_is_right(trial: Trial) -> bool:
    return _halves(trial.got, 1) == _halves(trial.want, 1)


def _validated(trial: Trial) -> list[int]:
    return [row for rows in _halves(trial.got, 1) for row in rows]


def _gives_ends(trial: Trial) -> bool:
    ends = [[[rows[0], rows[-1] + past] for rows in _halves(trial.want, 1)] for past in (0, 1)]
    return _halves(trial.got, 1) in ends and not _validation_is_right(trial)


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
    call=_cut,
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
            "Each fold is a dictionary. It has to be a pair: (train, validation).",
            lambda t: isinstance(t.got[0], dict),
        ),
        Symptom(
            "You give only the two ends of each validation fold. List all its row numbers.",
            _gives_ends,
        ),
        Symptom(
            "Your folds are right, but the training rows are not in increasing order.",
            lambda t: (
                _validation_is_right(t)
                and [sorted(rows) for rows in _halves(t.got, 0)] == _halves(t.want, 0)
            ),
        ),
        Symptom(
            "Your training rows are right, but they come in separate pieces. Join them into one "
            "flat array or list.",
            lambda t: (
                _validation_is_right(t)
                and [np.hstack(rows).tolist() for rows in _halves(t.got, 0)] == _halves(t.want, 0)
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
            "Your folds have the right sizes, but not the right rows. The first starts at row 0, "
            "and each of the others where the one before it stopped.",
            lambda t: _sizes(t.got) == _sizes(t.want),
        ),
        Symptom(
            "Your folds run past the last row. Their sizes should add up to `n_samples`.",
            lambda t: max(_validated(t)) >= t.inputs["n_samples"],
        ),
        Symptom(
            "Your validation folds overlap. Each should start where the one before it stopped.",
            lambda t: len(set(_validated(t))) < len(_validated(t)),
        ),
        Symptom(
            "You do not return `n_folds` pairs. Check where your loop starts and ends, and that "
            "it stores one pair in each round.",
            lambda t: len(_halves(t.got, 1)) != len(t.want),
        ),
        Symptom(
            "Your folds have the wrong sizes. Print them for 17 rows and 5 folds, where they "
            "should be 4, 4, 3, 3, 3.",
            lambda t: _sizes(t.got) != _sizes(t.want),
        ),
    ),
)


_NOT_A_TABLE = "the model was not given a table of features"
_UNMATCHED = "the model was not given one label for each row"


class _Misuse(ValueError):
    """The answer gave the model the wrong kind of argument."""


def _table(X: Any) -> np.ndarray:
    if np.ndim(X) != 2:
        raise _Misuse(_NOT_A_TABLE)
    return np.asarray(X)


def _matching(X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
    if _table(X).shape[:1] != np.shape(y):
        raise _Misuse(_UNMATCHED)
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
        return self.classes_[cdist(_table(X), self.centres_).argmin(axis=1)]

    def score(self, X: Any, y: Any) -> float:
        X, y = _matching(X, y)
        return float(np.mean(self.predict(X) == y))


def _has_column(table: np.ndarray, values: np.ndarray) -> bool:
    return any(close(column, values) for column in table.T)


def _with_a_model(answer: Callable[..., Any], X: Any, y: Any, folds: Any) -> Any:
    try:
        return answer(NearestCentre(), X, y, [tuple(pair) for pair in folds])
    except _Misuse as misuse:
        return str(misuse)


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
    symptoms=(
        Symptom(
            "Where the model needs a table of features, you give it something else, such as row "
            "numbers, labels or predictions. `fit` and `score` both take rows of `X` first, and "
            "`score` makes its own predictions.",
            lambda t: t.got.item() == _NOT_A_TABLE,
        ),
        Symptom(
            "The labels that you give the model do not match its rows. Pick from `X` and from `y` "
            "with the same row numbers.",
            lambda t: t.got.item() == _UNMATCHED,
        ),
        Symptom(
            "You return something else beside each validation accuracy. Each fold needs just "
            "that one number.",
            lambda t: t.got.ndim == 2 and t.got.shape[1] > 1 and _has_column(t.got, t.want),
        ),
        Symptom(
            "Some folds get no score. Every pair in `folds` needs one, whatever its size or its "
            "result.",
            lambda t: (
                t.got.ndim == 1 and 1 != len(t.got) < len(t.want) and np.isin(t.got, t.want).all()
            ),
        ),
        Symptom(
            "Each score is added to those before it. Every fold has a score of its own.",
            lambda t: close(t.got, t.want.cumsum()),
        ),
        Symptom(
            "Each entry is the mean of the scores so far. Every fold has a score of its own.",
            lambda t: close(t.got, t.want.cumsum() / np.arange(1, len(t.want) + 1)),
        ),
        Symptom(
            "Some folds get their score, and the others stay at 0. Does your loop visit every "
            "pair, and store each score in its own position?",
            lambda t: (
                t.got.shape == t.want.shape
                and (t.got.any() or len(t.got) == 1)
                and t.got.dtype.kind == "f"
                and all(score == 0 or np.isclose(score, t.want).any() for score in t.got)
                and (t.got == 0).any()
            ),
        ),
    ),
)


def _mean_of(trial: Trial, k: np.ndarray) -> float:
    return trial.inputs["scores"][trial.inputs["ks"].tolist().index(k.item())].mean()


def _gaps_between_means(trial: Trial) -> np.ndarray:
    return np.diff(np.sort(trial.inputs["scores"].mean(axis=1)))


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
    symptoms=(
        Symptom(
            "You return a score or a threshold. Return the k that it leads to.",
            lambda t: t.got.ndim == 0 and 0 < t.got < 1,
        ),
        Symptom(
            "You are right only when `ks` is in increasing order. The largest k that qualifies "
            "can be anywhere, and each row of `scores` has to stay with its own k.",
            lambda t: (np.diff(t.inputs["ks"]) < 0).any(),
        ),
        Symptom(
            "You are right except when two values of k have the same mean. Looking a k up by its "
            "mean finds only one of them.",
            lambda t: t.got != t.want and _mean_of(t, t.got) == _mean_of(t, t.want),
        ),
        Symptom(
            "You are right except when a mean is very close to the threshold. Compare the two as "
            "they are, with no rounding and no extra margin.",
            lambda t: 0 < _gaps_between_means(t).min() < 1e-4,
        ),
        Symptom(
            "You accept a k whose mean is below the threshold. Is your margin too wide? Print "
            "your SE and threshold for the worked example, where they are 0.04 and 0.88.",
            lambda t: _mean_of(t, t.got) < _mean_of(t, t.want) and t.got > t.want,
        ),
        Symptom(
            "Your k qualifies, but so does a larger one. Is your margin too narrow, or is the "
            "largest not the one that you keep? In the worked example, the threshold is 0.88.",
            lambda t: _mean_of(t, t.got) >= _mean_of(t, t.want),
        ),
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
            "You are right except when distances are large. Does a fixed number stand in for "
            "'very far'? Real distances can be larger: use `np.inf`.",
            lambda t: t.inputs["distances"].max() > 500,
        ),
        Symptom(
            "No row ever becomes the nearest, so every label is None. Can a real distance beat "
            "the value that your search starts from, and is the comparison the right way round?",
            lambda t: set(t.got) == {None},
        ),
        Symptom(
            "You are right except when distances have fractions. Do you round them, turn them into "
            "integers, or treat close ones as equal?",
            lambda t: (t.inputs["distances"] % 1).any(),
        ),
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
        Symptom(
            "You return more labels than there are rows. Store a row's label once, after all the "
            "other rows have been compared.",
            lambda t: t.got.ndim == 1 and len(t.got) > len(t.want),
        ),
        Symptom(
            "Only row 0 gets the wrong label. Does your search start from the first entry of the "
            "line? For row 0, that is its distance to itself.",
            lambda t: len(t.want) > 1 and close(t.got[1:], t.want[1:]),
        ),
        Symptom(
            "Only the last row gets the wrong label. Check where your loops end.",
            lambda t: t.got.shape == t.want.shape and close(t.got[:-1], t.want[:-1]),
        ),
    ),
)
