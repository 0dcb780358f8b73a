"""Exercises of lesson 03: distance depends on units."""

import numpy as np

from knn_course.exercises.judge.exercise import Exercise, Symptom, Trial
from knn_course.exercises.judge.slips import close
from knn_course.exercises.lesson01_five_points import DISTANCE_SYMPTOMS


def _constant(trial: Trial) -> np.ndarray:
    rows = trial.inputs["X_train"]
    return (rows == rows[0]).all(axis=0)


def _right_where_training_rows_vary(trial: Trial) -> bool:
    varies = ~_constant(trial)
    return not varies.all() and all(
        close(got[:, varies], want[:, varies])
        for got, want in zip(trial.got, trial.want, strict=True)
    )


def _is_right_in(table: int, trial: Trial) -> bool:
    varies = ~_constant(trial)
    fits = trial.got[1 - table].shape == trial.want[1 - table].shape
    return fits and close(trial.got[table][:, varies], trial.want[table][:, varies])


def _varying_columns(trial: Trial) -> list[np.ndarray]:
    """The result, the right result and the input, each with its two tables stacked."""
    pairs, varies = (trial.got, trial.want, trial.inputs.values()), ~_constant(trial)
    return [np.vstack([train[:, varies], test[:, varies]]) for train, test in pairs]


def _skips_columns(trial: Trial) -> bool:
    got, want, given = (table.T for table in _varying_columns(trial))
    return all(close(a, b) or close(a, c) for a, b, c in zip(got, want, given, strict=True))


def _is_shifted(trial: Trial) -> bool:
    got, want, _ = _varying_columns(trial)
    return close(got - got[0], want - want[0])


def _is_stretched(trial: Trial) -> bool:
    got, want, _ = _varying_columns(trial)
    factors = (got * want).sum(axis=0) / (want**2).sum(axis=0)
    return factors.all() and close(got / factors, want)


def _loses_rows(trial: Trial) -> bool:
    pairs = list(zip(trial.got, trial.want, strict=True))
    return any(len(got) < len(want) for got, want in pairs) and all(
        not len(got) or close(got, want[: len(got)]) or close(got, want[-len(got) :])
        for got, want in pairs
    )


_SCALING_SYMPTOMS = (
    Symptom(
        "Some rows are missing from your result. Does your loop reach and keep every row of both "
        "tables? They can differ in length, and `zip` stops at the shorter.",
        _loses_rows,
    ),
    Symptom(
        "Your result is wrong only in columns that are constant in the training rows. Those are "
        "shifted like any other column, in both tables, and then divided by 1.",
        _right_where_training_rows_vary,
    ),
    Symptom(
        "You return only the scaled training rows. Return both tables, the training rows first.",
        lambda t: close(t.got, t.want[0]),
    ),
    Symptom(
        "You return only the scaled test rows. Return both tables, the training rows first.",
        lambda t: close(t.got, t.want[1]),
    ),
    Symptom(
        "Some columns come back just as they went in. Does your loop reach every column, and do "
        "you return the scaled tables?",
        _skips_columns,
    ),
    Symptom(
        "Your training rows are right, but the test rows are treated differently. Both tables need "
        "the same formula, with the numbers learned from the original training rows.",
        lambda t: _is_right_in(0, t),
    ),
    Symptom(
        "Your test rows are right, but the training rows are treated differently. Both tables need "
        "the same formula.",
        lambda t: _is_right_in(1, t),
    ),
    Symptom(
        "Each column is divided by the right number, but shifted by the wrong one. Check what you "
        "subtract, and that you do so before dividing.",
        _is_shifted,
    ),
    Symptom(
        "You subtract the right number from each column, but scale it by the wrong one. Print what "
        "you divide by, and compare it with the worked example.",
        _is_stretched,
    ),
)

DISTANCE_SHARES = Exercise(
    "distance_shares",
    returns="one share for each feature, adding up to 1, or all zeros for equal rows",
    hints=(
        "Follow the worked example on paper. Where does 0.36 come from?",
        "The top of the fraction is an array with one entry for each feature. The bottom is a "
        "single number made from that array. When is that number 0?",
        "Square each gap and add the squares up. If the total is 0, give back as many zeros as "
        "there are features. Otherwise divide every square by the total.",
    ),
    symptoms=(
        Symptom(
            "Your shares are right except when the two rows are equal. That case should give "
            "one 0 for each feature.",
            lambda t: not t.want.any(),
        ),
        Symptom(
            "Features with no gap are left out. Each keeps its place, with a share of 0.",
            lambda t: close(t.got, t.want[t.want > 0]),
        ),
        Symptom(
            "Your shares are in the right proportions, but they do not add up to 1. Divide by the "
            "sum of all the squared gaps.",
            lambda t: (
                not t.want.any()
                or (close(t.got / t.got.sum(), t.want) and not close(t.got, t.want, 1e-5))
            ),
        ),
    ),
)

STANDARDIZE = Exercise(
    "standardize",
    returns="both tables, scaled by each column's training mean and standard deviation",
    parts=("Z_train", "Z_test"),
    hints=(
        "First learn two numbers for each column, then apply them. Which table may you learn from?",
        "With `axis=0`, a mean or a deviation has shape (d,), and NumPy applies it to every row "
        "of either table. Deal with deviations of 0 before you divide.",
        "Find the training columns' means and deviations. Replace each deviation that is 0 by 1. "
        "From each table subtract those means, divide by those deviations, and return the pair.",
    ),
    symptoms=_SCALING_SYMPTOMS,
)

MIN_MAX_SCALE = Exercise(
    "min_max_scale",
    returns="both tables, scaled by each column's training minimum and range",
    parts=("scaled_train", "scaled_test"),
    hints=(
        "The plan is that of `standardize`. What takes the place of the mean, and what takes the "
        "place of the deviation?",
        "An array's `min` and `max` methods take an `axis`, which Python's built-in functions do "
        "not. You need one of each for every training column.",
        "Find each training column's lowest value and its range. Replace each range that is 0 by "
        "1. From each table subtract the lowest values, divide by the ranges, and return the pair.",
    ),
    symptoms=_SCALING_SYMPTOMS,
)

MANHATTAN_DISTANCES = Exercise(
    "manhattan_distances",
    returns="one Manhattan distance for each row of `X_train`, in row order",
    hints=(
        "In the example, the gaps to the first row are 3 and -2. How do they make 5 and not 1?",
        "`np.abs` works on a whole array. Print the shape after each step: you start with (n, d) "
        "and must end with (n,).",
        "Subtract the query from every row, drop the sign of each gap, and only then add up "
        "within each row. There is no square and no root.",
    ),
    symptoms=DISTANCE_SYMPTOMS,
)
