"""Exercises of lesson 03: distance depends on units."""

import numpy as np

from knn_course.exercises.judge.exercise import Exercise, Symptom, Trial
from knn_course.exercises.judge.slips import close


def _constant(trial: Trial) -> np.ndarray:
    rows = trial.inputs["X_train"]
    return (rows == rows[0]).all(axis=0)


def _right_where_training_rows_vary(trial: Trial) -> bool:
    varies = ~_constant(trial)
    return not varies.all() and all(
        close(got[:, varies], want[:, varies])
        for got, want in zip(trial.got, trial.want, strict=True)
    )


_SCALING_SYMPTOMS = (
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
)
