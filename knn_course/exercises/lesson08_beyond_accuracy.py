"""Exercises of lesson 08: beyond accuracy."""

import numpy as np

from knn_course.exercises.judge.exercise import Exercise, Symptom
from knn_course.exercises.judge.slips import close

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
                t.got.any(axis=1).all()
                and close(t.got * t.want[:, :1], t.want * t.got[:, :1], 1e-12)
            ),
        ),
    ),
)
