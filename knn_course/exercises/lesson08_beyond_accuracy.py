"""Exercises of lesson 08: beyond accuracy."""

import numpy as np

from knn_course.exercises.judge.exercise import Exercise, Symptom, Trial
from knn_course.exercises.judge.slips import close


def _same_shape(trial: Trial) -> bool:
    return bool(trial.got.shape == trial.want.shape)


CONFUSION_COUNTS = Exercise(
    "confusion_counts",
    returns="a table of counts, with true classes as rows and predicted classes as columns",
    hints=(
        "Take one cell of the table. Which two things must be true of a case for it to count?",
        "Labels can be strings, so they are not positions. `enumerate(classes)` gives you each "
        "class together with its position.",
        "Start with a square table of zeros. For each pair of classes, count the cases whose true "
        "label is the first and whose prediction is the second, and store that in their cell.",
    ),
    symptoms=(
        Symptom(
            "Your table is the wrong size. It has one row and one column for each of `classes`, "
            "whatever the cases are.",
            lambda t: t.got.ndim == 2 and not _same_shape(t),
        ),
        Symptom(
            "No case reaches your table. Do your tests on the labels ever come out true, and are "
            "the counts stored in the table that you return?",
            lambda t: not t.got.any(),
        ),
        Symptom(
            "Some cells are never filled in, and stay at 0. Check that your loops reach every "
            "pair of classes, and that each count is stored inside them.",
            lambda t: (
                _same_shape(t) and t.got.dtype.kind != "U" and not t.got[t.got != t.want].any()
            ),
        ),
        Symptom(
            "Your counts add up to more than the number of cases. Each case belongs in exactly "
            "one cell, and each cell's count starts at 0.",
            lambda t: _same_shape(t) and t.got.sum() > t.want.sum(),
        ),
    ),
)

PRECISION_RECALL = Exercise(
    "precision_recall",
    returns="the precision and then the recall, with 0 in place of 0/0",
    parts=("precision", "recall"),
    hints=(
        "Both ratios have the same top: the catches. What goes underneath each?",
        "Catches and false alarms together are all the flagged cases. Catches and misses "
        "together are all the real positives. Either total can be 0.",
        "Count the cases that are 1 in both arrays. Divide by the number flagged for precision, "
        "and by the number really positive for recall. Check each total before you divide by it.",
    ),
    symptoms=(
        Symptom(
            "When nothing is flagged or nothing is really positive, you work out 0/0 and get NaN. "
            "That ratio should be 0.",
            lambda t: np.isnan(t.got).any() and close(np.nan_to_num(t.got), t.want),
        ),
        Symptom(
            "Your ratios are right until nothing is flagged, or nothing is really positive. Then "
            "both should be 0.",
            lambda t: np.shape(t.got) == (2,) and not all(map(np.any, t.inputs.values())),
        ),
        Symptom(
            "Your recall is right, but your precision is not. It is the catches, out of all the "
            "flagged cases and no others.",
            lambda t: np.shape(t.got) == (2,) and close(t.got[1], t.want[1]),
        ),
        Symptom(
            "Your precision is right, but your recall is not. It is the catches, out of all the "
            "real positives and no others.",
            lambda t: np.shape(t.got) == (2,) and close(t.got[0], t.want[0]),
        ),
    ),
)

THRESHOLD_FOR_RECALL = Exercise(
    "threshold_for_recall",
    returns="the highest score that gives a recall of at least `target` as a threshold",
    hints=(
        "For one given threshold, how would you find the recall? Now, which thresholds are worth "
        "trying?",
        "Recall can only grow as the threshold falls, so think about the order in which to try "
        "them. Both of your comparisons have to allow equality.",
        "Go through the scores from highest to lowest. For each, flag the cases that reach it and "
        "find the recall. Return the first score whose recall reaches the target.",
    ),
    symptoms=(
        Symptom(
            "Your threshold is too high: its recall falls short of the target.",
            lambda t: t.got.ndim == 0 and t.got in t.inputs["scores"] and t.got > t.want,
        ),
        Symptom(
            "Your threshold reaches the target, but a higher score does too.",
            lambda t: t.got.ndim == 0 and t.got in t.inputs["scores"] and t.got < t.want,
        ),
        Symptom(
            "You return something beside the threshold. Return just that one score.",
            lambda t: t.got.shape == (2,) and t.want in t.got,
        ),
    ),
)

REBALANCE_SHARES = Exercise(
    "rebalance_shares",
    returns="a table of the same shape as `shares`, in which each row adds up to 1",
    hints=(
        "Follow the table above the exercise. There are two divisions: what is each one by?",
        "The first division uses one number for each column, and the second one number for each "
        "row. Print the shapes: row totals have to be (m, 1), not (m,).",
        "Divide each class's column by that class's count. Add up each row of the new table, "
        "stand those totals upright, and divide the new table by them.",
    ),
    symptoms=(
        Symptom(
            "The shares within each row are in the right proportions, but they do not add up to 1.",
            lambda t: (
                (t.got.sum(axis=1) > 0).all()
                and close(t.got * t.want[:, :1], t.want * t.got[:, :1], 1e-12)
            ),
        ),
        Symptom(
            "With one query your shares are right, but flat. The result is always a table.",
            lambda t: len(t.want) == 1 and close(t.got, t.want[0]),
        ),
        Symptom(
            "Most of your shares are NaN, which is what 0/0 gives. Do the corrected shares lose "
            "their fractions, through `//` or in an array of integers?",
            lambda t: _same_shape(t) and np.isnan(t.got).mean() > 0.5,
        ),
        Symptom(
            "Your code is written for exactly two classes. There can be more.",
            lambda t: t.got.shape == (len(t.want), 2) != t.want.shape,
        ),
        Symptom(
            "Your rows add up to 1, but the classes are in the wrong proportions. Each share is "
            "divided by the count of its own class, and nothing else is done to it first.",
            lambda t: (
                _same_shape(t)
                and np.allclose(t.got.sum(axis=1), 1)
                and not close(t.got, t.want, 1e-3)
            ),
        ),
    ),
)
