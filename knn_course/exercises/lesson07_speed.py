"""Exercises of lesson 07: from loops to matrices."""

from collections.abc import Callable
from typing import Any

import numpy as np

from knn_course.exercises.judge.exercise import Exercise, Symptom, Trial
from knn_course.exercises.judge.slips import close

SHORTCUT_TOLERANCE = 1e-6
SMALL = 0.05
HUGE = 1e6


def _right_where(trial: Trial, entries: np.ndarray) -> bool:
    return close(trial.got[entries], trial.want[entries], SHORTCUT_TOLERANCE)


def _apart(trial: Trial) -> np.ndarray:
    return trial.want > SHORTCUT_TOLERANCE


def _a_whole_line_is_right(trial: Trial) -> bool:
    """A row or a column, or all but the first of each: more than chance would get right."""
    if trial.got.shape != trial.want.shape:
        return False
    right = abs(trial.got - trial.want) < SHORTCUT_TOLERANCE
    if (trial.want[~right] < SMALL).all():
        return False
    return bool(right.all(axis=0).any() or right.all(axis=1).any() or right[1:, 1:].all())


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
        "them, take away twice the table of dot products, make negatives 0, and take the root.",
    ),
    symptoms=(
        Symptom(
            "You get NaN where two rows are the same, or nearly. Rounding can leave their squared "
            "distance just below 0, so deal with that before you take the root.",
            lambda t: _right_where(t, _apart(t)) and np.isnan(t.got).any(),
        ),
        Symptom(
            "You get NaN for a row of zeros. Do you divide by a row's length?",
            lambda t: (
                np.isnan(t.got[~t.inputs["A"].any(axis=1)]).any()
                and _right_where(t, t.inputs["A"].any(axis=1))
            ),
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
        Symptom(
            "Small distances are all raised to the same value. Only negative squares need mending.",
            lambda t: close(t.got, t.want.clip(t.got.min()), SHORTCUT_TOLERANCE),
        ),
        Symptom(
            "Only the distances between identical or very close rows are wrong. They need no "
            "special treatment, beyond making negative squares 0.",
            lambda t: _right_where(t, t.want > SMALL),
        ),
        Symptom(
            "Part of your table is right, but not all of it. Check that your loops reach every "
            "pair of rows, and that each distance is worked out and stored inside them.",
            _a_whole_line_is_right,
        ),
    ),
)


def _picked(trial: Trial, columns: np.ndarray) -> np.ndarray:
    return np.take_along_axis(trial.inputs["D"], columns.astype(int), axis=1)


def _ties_differ(trial: Trial) -> bool:
    return np.array_equal(_picked(trial, trial.got), _picked(trial, trial.want))


def _repeats_a_column(trial: Trial) -> bool:
    return any(len(set(row)) < len(row) for row in trial.got)


def _in_every_row(holds: Callable[[np.ndarray, np.ndarray], Any]) -> Callable[[Trial], bool]:
    """Compare the distances picked with the right ones, in rows that may differ in length."""
    return lambda t: all(
        holds(row[got.astype(int)], row[want])
        for row, got, want in zip(t.inputs["D"], t.got, t.want, strict=True)
    )


def _count_along_the_shortlist(trial: Trial) -> bool:
    return all(
        close(row[row <= row[want[-1]]][got.astype(int)], row[want])
        for row, got, want in zip(trial.inputs["D"], trial.got, trial.want, strict=True)
    )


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
            "Your result is empty. Are the columns that you find ever added to it?",
            lambda t: t.got.size == 0,
        ),
        Symptom(
            "You return True and False for every column. Return the numbers of the columns.",
            lambda t: t.got.dtype == bool and t.got.shape == t.inputs["D"].shape,
        ),
        Symptom(
            "The same column appears more than once. Looking a distance up by its value always "
            "finds the first of several tied columns.",
            lambda t: _ties_differ(t) and _repeats_a_column(t),
        ),
        Symptom(
            "When distances are huge, you pick a column more than once. Do you mark it as taken "
            "with a large number? A real distance can be larger still.",
            lambda t: t.inputs["D"].min() > HUGE and _repeats_a_column(t),
        ),
        Symptom(
            "You pick the right distances, but equal ones are not taken in column order. Neither "
            "a partition nor NumPy's default sort keeps the tie rule.",
            _ties_differ,
        ),
        Symptom(
            "Distances that differ only slightly come out in the wrong order. Compare them as "
            "they are, with no rounding, tolerance or small amount added.",
            lambda t: t.got.shape == t.want.shape and np.ptp(t.inputs["D"]) < 1 / HUGE,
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
        Symptom(
            "You return positions within the shortlist. Turn them back into column numbers of `D`.",
            _count_along_the_shortlist,
        ),
        Symptom(
            "You keep the first `n_neighbors` rows of the table. Keep that many columns of every "
            "row.",
            lambda t: close(
                np.take_along_axis(t.inputs["D"][: t.want.shape[1]], t.got, axis=1),
                np.sort(t.inputs["D"][: t.want.shape[1]]),
            ),
        ),
        Symptom(
            "You return one column for each query. Each needs a row of `n_neighbors` columns.",
            lambda t: t.got.shape == (len(t.want),) and (t.got == t.want.T).any(axis=0).all(),
        ),
        Symptom(
            "You return the distances as well as their columns. Keep only the columns.",
            lambda t: t.got.ndim == 3 and (t.got == t.want[:, :, None]).all(axis=(0, 1)).any(),
        ),
        Symptom(
            "You pick each query's nearest column again and again. Once taken, it has to be out "
            "of the running.",
            lambda t: t.got.shape == t.want.shape and (t.got == t.want[:, :1]).all(),
        ),
        Symptom(
            "Every query gets the neighbours of one and the same query. Does your loop use the "
            "row that it has reached?",
            lambda t: any(close(t.got, [t.want[i]] * len(t.want)) for i in (0, -1)),
        ),
        Symptom(
            "Your rows start with the nearest columns, but some stop short of `n_neighbors`. "
            "Check your slice, and whether your cut-off really is the k-th smallest distance.",
            _in_every_row(lambda got, want: close(got, want[: len(got)])),
        ),
        Symptom(
            "Your rows start with the nearest columns, but some run on past `n_neighbors`.",
            _in_every_row(lambda got, want: close(got[: len(want)], want)),
        ),
        Symptom(
            "You leave out the nearest columns, and keep only those at the cut-off or beyond it. "
            "Check the direction of your comparison or your slice.",
            _in_every_row(lambda got, want: got.ndim == 1 and (got >= want[-1]).all()),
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
    symptoms=(
        Symptom(
            "You return a dictionary for each query. Return rows of counts, with a place for "
            "every class.",
            lambda t: isinstance(t.got[0], dict),
        ),
        Symptom(
            "With one query your counts are right, but flat. The result is always a table.",
            lambda t: len(t.want) == 1 and close(t.got, t.want[0]),
        ),
        Symptom(
            "You mark which neighbours have each label, but never add up the marks.",
            lambda t: t.got.ndim == 3 and t.got.max() == 1,
        ),
        Symptom(
            "You return the counts of one class only. Are the others overwritten, or is `return` "
            "inside the loop?",
            lambda t: any(close(t.got.ravel(), t.want[:, c]) for c in (0, -1)),
        ),
        Symptom(
            "Your table has a row for each neighbour, not for each query. Is a row added inside "
            "the inner loop?",
            lambda t: (
                t.got.shape == (t.inputs["neighbor_labels"].size, t.want.shape[1]) != t.want.shape
            ),
        ),
        Symptom(
            "No vote reaches your result. Does your test for a label ever come out true, and is "
            "the count stored in the table that you return?",
            lambda t: not t.got.any(),
        ),
        Symptom(
            "Some counts are never filled in, and stay at 0. Check that your loops reach every "
            "query and class, and that the table is made once, before them.",
            lambda t: t.got.shape == t.want.shape and not t.got[t.got != t.want].any(),
        ),
        Symptom(
            "A query's counts add up to more than its number of neighbours. Each neighbour has "
            "one vote, for one class, and the counters start at 0.",
            lambda t: t.got.shape == t.want.shape and (t.got.sum(1) > t.want.sum(1)).any(),
        ),
    ),
)

RESULT, CALLS, OVERSIZED = "result", "calls to search", "chunks that were too large"
EMPTY, FOREIGN = "chunks that were empty", "chunks that were not rows of queries"


def _watch_chunks(answer: Callable[..., Any], queries: np.ndarray, chunk_size: int) -> Any:
    seen = dict.fromkeys([CALLS, OVERSIZED, EMPTY, FOREIGN], 0)
    rows = set(map(tuple, queries.tolist()))

    def search(chunk: Any) -> np.ndarray:
        chunk = np.atleast_2d(chunk) if np.shape(chunk) != (0,) else queries[:0]
        seen[CALLS] += 1
        if chunk.ndim > 2 or not rows.issuperset(map(tuple, chunk.tolist())):
            seen[FOREIGN] += 1
            return np.zeros((len(chunk), 1 if queries.shape[1] == 1 else 3), int)
        seen[OVERSIZED] += len(chunk) > chunk_size
        seen[EMPTY] += len(chunk) == 0
        return chunk / 4 if queries.shape[1] == 1 else chunk[:, :1].astype(int) * [1, 10, 100]

    result = answer(search, queries, chunk_size)
    return None if result is None else {RESULT: result} | seen


def _rows_of(observed: dict[str, Any]) -> set[tuple[float, ...]]:
    return set(map(tuple, observed[RESULT].tolist()))


def _rows_are_missing(trial: Trial) -> bool:
    got, want = _rows_of(trial.got), _rows_of(trial.want)
    return got < want or (got == want and len(trial.got[RESULT]) < len(trial.want[RESULT]))


SEARCH_IN_CHUNKS = Exercise(
    "search_in_chunks",
    returns="one table with a row of results for each query, in order",
    call=_watch_chunks,
    shown_as="# Here, search gives each query's first feature times 1, 10 and 100,\n"
    "# or a quarter of it if there is only one feature.\n"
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
            "You give `search` something other than whole rows of `queries`. Print what you "
            "pass to it: is it row numbers, say, or a slice of the columns?",
            lambda t: t.got[FOREIGN],
        ),
        Symptom(
            "You give `search` an empty chunk. Print where each chunk starts and stops, and "
            "compare that with the number of queries.",
            lambda t: t.got[EMPTY],
        ),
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
            "Your result is right, but your chunks are the wrong size. It is set by `chunk_size`.",
            lambda t: close(t.got[RESULT], t.want[RESULT]),
        ),
        Symptom(
            "Some queries are missing from your result. Does every row fall in a chunk, and is "
            "every chunk searched and kept?",
            _rows_are_missing,
        ),
        Symptom(
            "Your result has the right rows, but not in the order of `queries`. A chunk is a run "
            "of neighbouring rows.",
            lambda t: close(np.sort(t.got[RESULT], axis=0), np.sort(t.want[RESULT], axis=0)),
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
