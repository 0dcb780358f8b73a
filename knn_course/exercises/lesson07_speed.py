"""Exercises of lesson 07: from loops to matrices."""

from collections.abc import Callable
from typing import Any

import numpy as np

from knn_course.exercises.judge.exercise import Exercise, Symptom, Trial
from knn_course.exercises.judge.slips import close

SHORTCUT_TOLERANCE = 1e-6


def _right_where(trial: Trial, entries: np.ndarray) -> bool:
    return close(trial.got[entries], trial.want[entries], SHORTCUT_TOLERANCE)


def _apart(trial: Trial) -> np.ndarray:
    return trial.want > SHORTCUT_TOLERANCE


PAIRWISE_DISTANCES = Exercise(
    "pairwise_distances",
    returns="a table of distances, with a row for each row of `A` and a column for each row of `B`",
    tolerance=SHORTCUT_TOLERANCE,
    hints=(
        "The three `overlaps` functions fill a table of the right shape. What belongs in each "
        "entry this time?",
        "The shortcut has three terms. Their shapes have to be (m, 1), (n,) and (m, n) for "
        "broadcasting to make one table of them.",
        "Find each row's sum of squares in both arrays, and stand the first lot upright. Add "
        "them, take away twice the table of dot products, raise negatives to 0, and take the root.",
    ),
    symptoms=(
        Symptom(
            "You get NaN where two rows are the same, or nearly. Rounding can leave their squared "
            "distance just below 0, so deal with that before you take the root.",
            lambda t: _right_where(t, _apart(t)) and np.isnan(t.got).any(),
        ),
        Symptom(
            "Identical rows come out slightly apart. Do you add a small constant, set a floor "
            "above 0, or work in 32-bit floats?",
            lambda t: close(t.got, t.want, 0.02) and not _right_where(t, ~_apart(t)),
        ),
        Symptom(
            "None of your distances is above 0. Do you cap the squares at 0, as `np.minimum` "
            "does, or have their signs the wrong way round?",
            lambda t: t.got.shape == t.want.shape and not (t.got > SHORTCUT_TOLERANCE).any(),
        ),
        Symptom(
            "You return only the largest distance in each column. `np.max` picks one value along "
            "an axis, while `np.maximum` works entry by entry.",
            lambda t: close(t.got, t.want.max(axis=0), SHORTCUT_TOLERANCE),
        ),
        Symptom(
            "Your table is transposed. Each row of `A` gets a row, and each row of `B` a column.",
            lambda t: close(t.got.T, t.want, SHORTCUT_TOLERANCE),
        ),
    ),
)


def _picked(trial: Trial, columns: np.ndarray) -> np.ndarray:
    return np.take_along_axis(trial.inputs["D"], columns.astype(int), axis=1)


def _ties_differ(trial: Trial) -> bool:
    return close(_picked(trial, trial.got), _picked(trial, trial.want))


SELECT_NEAREST = Exercise(
    "select_nearest",
    returns="the column numbers of each row's smallest distances, nearest first",
    hints=(
        "Solve it for one row of `D`, following the table above the exercise. Then loop.",
        "Positions start at 0, so where does the k-th smallest value sit? And after you sort a "
        "shortlist, do you hold column numbers, or positions within the shortlist?",
        "For each row: find the cut-off, list the columns at or below it, put those in order of "
        "distance with a stable sort, and keep the first `n_neighbors`.",
    ),
    symptoms=(
        Symptom(
            "The same column appears more than once. Looking a distance up by its value always "
            "finds the first of several tied columns.",
            lambda t: _ties_differ(t) and any(len(set(row)) < len(row) for row in t.got),
        ),
        Symptom(
            "You pick the right distances, but equal ones are not taken in column order. Neither "
            "a partition nor NumPy's default sort keeps the tie rule.",
            _ties_differ,
        ),
        Symptom(
            "You pick the smallest distances, but they are not ordered nearest first. A partition "
            "or a shortlist still has to be sorted.",
            lambda t: close(np.sort(_picked(t, t.got)), _picked(t, t.want)),
        ),
        Symptom(
            "You return the distances themselves. Return the columns where they are found.",
            lambda t: close(np.sort(t.got), _picked(t, t.want)),
        ),
        Symptom(
            "You pick the largest distances. The nearest neighbours have the smallest.",
            lambda t: close(
                np.sort(_picked(t, t.got)), np.sort(t.inputs["D"])[:, -t.inputs["n_neighbors"] :]
            ),
        ),
        Symptom(
            "You skip each query's nearest column. Positions start at 0.",
            lambda t: (
                t.got.size == 0
                or close(_picked(t, t.got), np.sort(t.inputs["D"])[:, 1 : t.want.shape[1] + 1])
            ),
        ),
        Symptom(
            "You return every column. Keep only the first `n_neighbors` of each row.",
            lambda t: close(_picked(t, t.got), np.sort(t.inputs["D"])),
        ),
    ),
)

TALLY_VOTES = Exercise(
    "tally_votes",
    returns="a table of counts, with a row for each query and a column for each class",
    hints=(
        "Start with one column of the result. How many neighbours of each query have label 0?",
        "Comparing the whole table with one label gives True and False in shape (m, k). Along "
        "which axis do you add them to get one count for each query?",
        "Make a table of zeros with m rows and `n_classes` columns. For each class, mark the "
        "labels that equal it, count the marks in each row, and store them in that class's column.",
    ),
)

RESULT, CALLS, OVERSIZED = "result", "calls to search", "chunks that were too large"


def _watch_chunks(answer: Callable[..., Any], queries: np.ndarray, chunk_size: int) -> Any:
    sizes = []

    def search(chunk: Any) -> np.ndarray:
        chunk = np.atleast_2d(chunk)
        if chunk.size == 0:
            raise ValueError("search was given an empty chunk.")
        sizes.append(len(chunk))
        return chunk[:, :1].astype(int) * [1, 10, 100]

    result = answer(search, queries, chunk_size)
    oversized = sum(size > chunk_size for size in sizes)
    return None if result is None else {RESULT: result, CALLS: len(sizes), OVERSIZED: oversized}


SEARCH_IN_CHUNKS = Exercise(
    "search_in_chunks",
    returns="one table with a row of results for each query, in order",
    call=_watch_chunks,
    shown_as="# Here, search gives each query's first feature times 1, 10 and 100.\n"
    "result = search_in_chunks(search, queries, chunk_size)",
    hints=(
        "With 10 queries and chunks of 4, write down where each chunk starts and where it stops.",
        "`range` with a step gives the starts. Each chunk stops `chunk_size` rows after its own "
        "start, and the short last chunk needs no special care.",
        "Begin with an empty list. For each start, slice out a chunk, search it, and add the "
        "result to the list. After the loop, stack the list into one table.",
    ),
    symptoms=(
        Symptom(
            "Your result is right, but `search` gets more than `chunk_size` queries at a time.",
            lambda t: close(t.got[RESULT], t.want[RESULT]) and t.got[OVERSIZED] > 0,
        ),
        Symptom(
            "Your result is right, but you call `search` more often than you need to. Fill the "
            "chunks, and search each one once.",
            lambda t: close(t.got[RESULT], t.want[RESULT]) and t.got[CALLS] > t.want[CALLS],
        ),
        Symptom(
            "Some queries appear more than once in your result. Check where each chunk stops.",
            lambda t: (
                t.got[RESULT].shape[1:] == t.want[RESULT].shape[1:]
                and len(t.got[RESULT]) > len(t.want[RESULT])
                and set(t.got[RESULT].flat) == set(t.want[RESULT].flat)
            ),
        ),
    ),
)
