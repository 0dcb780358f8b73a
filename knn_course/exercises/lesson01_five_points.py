"""Exercises of lesson 01: one prediction by hand."""

import numpy as np

from knn_course.exercises.judge.exercise import Exercise, Symptom, Trial
from knn_course.exercises.judge.slips import close


def _is_one_value_repeated(trial: Trial) -> bool:
    return trial.got.shape == trial.want.shape and np.ptp(trial.got) == 0


def _is_wrong_only_beside_zero_gaps(trial: Trial) -> bool:
    is_shared = trial.inputs["X_train"] == trial.inputs["x"]
    is_partial = is_shared.any(axis=1) & ~is_shared.all(axis=1)
    return close(trial.got[~is_partial], trial.want[~is_partial])


def _has_exact_match(trial: Trial) -> bool:
    return trial.inputs["mode"] != "uniform" and 0 in trial.inputs["distances"]


SAME_FOR_EVERY_ROW = Symptom(
    "Every row gets the same distance. Does each turn of your loop use its own row?",
    _is_one_value_repeated,
)
NOTHING_STORED = Symptom(
    "Your result is empty. Is each distance stored? A list's `.append` works in place, but "
    "`np.append` returns a new array.",
    lambda t: t.got.shape == (0,),
)
REPEATS_LOST = Symptom(
    "Your code goes wrong only when two rows are equal. Do you look rows up by their values, or "
    "keep them in a set or a dictionary? Each needs its own place in the result.",
    lambda t: len(np.unique(t.inputs["X_train"], axis=0)) < len(t.want),
)
APPENDED_TO_FILLER = Symptom(
    "The right distances come after some extra values. Appending adds to the end: start from an "
    "empty list, or else fill your array by position.",
    lambda t: len(t.got) > len(t.want) and close(t.got[-len(t.want) :], t.want),
)
ZERO_GAP = Symptom(
    "Your code goes wrong only for rows that equal the query in some features but not in all. "
    "A gap of 0 adds nothing, and the other gaps still count.",
    _is_wrong_only_beside_zero_gaps,
)
# Lesson 03's Manhattan distance invites these too.
DISTANCE_SYMPTOMS = (SAME_FOR_EVERY_ROW, NOTHING_STORED, APPENDED_TO_FILLER, REPEATS_LOST, ZERO_GAP)

EUCLIDEAN_DISTANCES = Exercise(
    "euclidean_distances",
    returns="one distance for each row of `X_train`, in row order",
    hints=(
        "Work out one row on paper first. Which four things do you do, and in what order?",
        "NumPy subtracts `x` from every row at once. Print the shape after each step: you start "
        "with (n, d) and must end with (n,).",
        "Subtract the query, square every gap, add up within each row (that is `axis=1`), and "
        "take the root of each total.",
    ),
    symptoms=(
        Symptom(
            "You return a value for every feature of every row, and each row should give just "
            "one. Is a line inside the inner loop that belongs after it?",
            lambda t: t.got.shape == (t.inputs["X_train"].size,) != t.want.shape,
        ),
        *DISTANCE_SYMPTOMS,
        Symptom(
            "Your result holds NaN, as the root of a negative number gives. A sum of squares is "
            "never negative: is each whole gap squared, with brackets round the subtraction?",
            lambda t: t.got.shape == t.want.shape and np.isnan(t.got).any(),
        ),
    ),
)

NEAREST_NEIGHBORS = Exercise(
    "nearest_neighbors",
    returns="the nearest rows' indices and their distances, nearest first",
    parts=("indices", "distances"),
    hints=(
        "You can already find the distance to every row. What you need now is their order.",
        "`np.sort` gives sorted values; `np.argsort` gives the positions they came from. Its "
        "`kind` argument decides what happens to equal values.",
        "Find all the distances, order their positions with a stable sort, keep the first "
        "`n_neighbors`, and return those positions with the distances found at them.",
    ),
    symptoms=(
        Symptom(
            "Your code is right until a row is very far away. Does a fixed number such as 999 "
            "stand for infinity? `np.inf` is larger than any distance.",
            lambda t: t.want[1].max() > 1e6,
        ),
        Symptom(
            "Your code is right until the distances are tiny. Do you round them, or treat close "
            "ones as equal?",
            lambda t: 0 < t.want[1].max() < 1e-4,
        ),
        Symptom(
            "The same row appears more than once. Looking a distance up by its value always "
            "finds the first of several tied rows. And if you rule out a chosen row by changing "
            "its distance, the new value has to be larger than all the others.",
            lambda t: close(t.got[1], t.want[1]) and len(set(t.got[0])) < len(t.want[0]),
        ),
        Symptom(
            "Your distances are right, but rows at equal distances are not in row order. "
            "Is your sort stable, and does nothing else break the tie?",
            lambda t: (
                close(t.got[1], t.want[1])
                and set(t.got[0][(sure := t.want[1] < t.want[1][-1])]) == set(t.want[0][sure])
            ),
        ),
        Symptom(
            "You found the right neighbours, but they are not ordered nearest first.",
            lambda t: close(np.sort(t.got[1]), t.want[1]) and not close(t.got[1], t.want[1]),
        ),
        Symptom(
            "You pick the nearest row again and again. Once chosen, a row has to be ruled out.",
            lambda t: len(t.got[0]) > 1 and (t.got[0] == t.want[0][0]).all(),
        ),
        Symptom(
            "You return the distances twice. The first result should be the row numbers.",
            lambda t: close(t.got[0], t.want[1]) and close(t.got[1], t.want[1]),
        ),
        Symptom(
            "You return the row numbers twice. The second result should be the distances found "
            "at those rows.",
            lambda t: close(t.got[0], t.got[1]) and t.got[0].dtype.kind == "i",
        ),
        Symptom(
            "Your indices are right, but their distances are infinite. Do you overwrite a chosen "
            "distance before you have kept it?",
            lambda t: close(t.got[0], t.want[0]) and np.isinf(t.got[1]).all(),
        ),
    ),
)

MAJORITY_VOTE = Exercise(
    "majority_vote",
    returns="the commonest label, and the smallest such label if several tie",
    hints=(
        "There are two steps: count the votes for each label, then pick a winner.",
        "Labels can be strings or negative numbers, so they cannot serve as positions. Look up "
        "what `np.unique` returns with `return_counts=True`, and in what order.",
        "List the distinct labels in sorted order with their counts, find the position of the "
        "first largest count, and return the label at that position.",
    ),
    symptoms=(
        Symptom(
            "You find a label with the most votes, but in a tie it has to be the smallest one. "
            "Compare all the tied labels, whatever order they come in.",
            lambda t: (
                t.got.ndim == 0
                and (t.inputs["labels"] == t.got).sum() == (t.inputs["labels"] == t.want).sum()
            ),
        ),
    ),
)

VOTING_WEIGHTS = Exercise(
    "voting_weights",
    returns="one weight for each distance, in the same order",
    hints=(
        "Take the three modes one at a time. In which of them is a distance of 0 a problem?",
        "`distances == 0` is an array of True and False, and `.any()` says whether it holds a "
        "True. As numbers, True is 1 and False is 0.",
        "Deal with the uniform mode first. Then, if any distance is exactly 0, mark those with 1 "
        "and the others with 0. Only after that, divide.",
    ),
    symptoms=(
        Symptom(
            "You divide by a distance of 0, which gives an infinite weight. Exact matches have a "
            "rule of their own, in both weighted modes.",
            lambda t: _has_exact_match(t) and np.isinf(t.got).any(),
        ),
        Symptom(
            "Your weights are right except when there is an exact match. Then every neighbour "
            "still gets a weight: 1 if its distance is 0, and 0 if it is not.",
            _has_exact_match,
        ),
        Symptom(
            "Only uniform mode is wrong. There, each neighbour gets one weight, which is 1, and no "
            "other rule applies. Does the code for another mode run as well?",
            lambda t: t.inputs["mode"] == "uniform",
        ),
        Symptom(
            "You return a single weight, and each neighbour needs its own. Is `return` inside a "
            "loop?",
            lambda t: t.got.ndim == 0 and t.got.dtype.kind in "biuf",
        ),
        Symptom(
            "Some neighbours get more than one weight. Do two of your `if` branches both run, "
            "where the second should be an `elif`?",
            lambda t: t.got.ndim == 1 and len(t.got) > len(t.want),
        ),
        Symptom(
            "Your weights are in the right proportions, but rescaled. Return them as they are.",
            lambda t: (
                t.got.shape == t.want.shape and close(t.got / t.got.sum(), t.want / t.want.sum())
            ),
        ),
        Symptom(
            "Only distance_squared mode is wrong. It is distance mode with each distance squared, "
            "and it has the same rule for exact matches.",
            lambda t: t.inputs["mode"] == "distance_squared",
        ),
    ),
)
